"""Seconds from a gesture to its pixels. Each gesture keeps changing, so no cache answers it."""

from itertools import cycle

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QSlider

from tests.benchmarks.harness import Row, matplotlib_redraw, timed
from tests.driver import NONE


def painted(work, seconds):
    return Row(work, seconds, matplotlib_redraw(), "matplotlib redraw", 1)


def dragging(app, plot, start, end):
    before, places = app.result, cycle(np.linspace(start, end, 97)[5:].tolist())
    app.mouse(plot, QEvent.Type.MouseButtonPress, start)
    seconds = timed(lambda: app.mouse(plot, QEvent.Type.MouseMove, next(places)))
    app.mouse(plot, QEvent.Type.MouseButtonRelease, end, NONE)
    assert app.result is not before, "the drag caught nothing"
    return seconds


def sliding(app, name):
    slider, notches = app.find(name, QSlider), cycle(range(300, 900, 7))

    def slide():
        slider.setValue(next(notches))
        app.settle()

    return timed(slide)


def stepping(app):
    """Back and forth over the last steps of the timeline."""
    reach = min(app.result.timeline.last, 40)
    app.do("finish")
    keys = cycle(["Left"] * reach + ["Right"] * reach)
    return timed(lambda: app.press(next(keys)))
