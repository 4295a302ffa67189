"""Gestures against a matplotlib redraw, and counting against a plain-Python filter."""

import os
from dataclasses import replace
from itertools import cycle, islice, product
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QSlider

from bayesgui.data.reading import read_table
from bayesgui.datasets.selection import Selection
from bayesgui.protocol.topic import END
from bayesgui.topics.version_space import TOPIC
from bayesgui.topics.version_space.spec import VersionSpaceSpec
from tests.benchmarks.harness import Row, matplotlib_redraw, once, timed, window
from tests.version_space.oracle import as_table

_STRIDE = 31  # the peer filters one candidate in this many; an odd stride leaves no attribute out


def against_a_frame(work, ours):
    return Row(work, ours, matplotlib_redraw(), "matplotlib redraw", 1)


def stepping(app, steps):
    """Seconds for each step, going forward from the start and back again."""
    app.do("reset")
    return timed(lambda: (app.press("Right", steps), app.press("Left", steps))) / (2 * steps)


def dragging(app, plot, path):
    app.mouse(plot, QEvent.Type.MouseButtonPress, path[0])
    places = cycle([*path[1:], path[0]])
    return timed(lambda: app.mouse(plot, QEvent.Type.MouseMove, next(places)))


def gestures():
    for preset, steps in (
        ("Four days of sport", 4),
        ("Rectangles", 8),
        ("A suspicious coincidence", 4),
    ):
        with window("version-space", preset) as app:
            yield against_a_frame(f"key press to painted step: {preset}", stepping(app, steps))
    with window("version-space", "Noise forgives it") as app:
        slider, notches = app.find("Label noise", QSlider), cycle(range(50, 950, 7))
        ours = timed(lambda: (slider.setValue(next(notches)), app.settle()))
        yield against_a_frame("drag to pixels: label noise", ours)
    with window("version-space", "Rectangles") as app:
        ours = dragging(app, app.page.plot, [(9, 4), (8, 4), (7, 4), (10, 5)])
        yield against_a_frame("drag to pixels: a point of a rectangle", ours)


def plain_filter(table, positive):
    """Seconds to filter the subsets of the first positive's values, scaled up from a sample."""
    label, *columns = ([c.cell(row) for row in range(table.rows)] for c in table.columns)
    rows = list(zip(*(column for column in columns if len(set(column)) > 1), strict=True))
    anchor = rows[label.index(positive)]
    subsets = product(*(((), ((place, value),)) for place, value in enumerate(anchor)))
    sample = [sum(subset, ()) for subset in islice(subsets, 0, None, _STRIDE)]

    def work():
        alive = sample
        for row, said in zip(rows, label, strict=True):
            alive = [h for h in alive if all(row[i] == v for i, v in h) == (said == positive)]

    return timed(work, least=1) * 2 ** len(anchor) / len(sample)


def mushroom(path):
    table = read_table(path)
    for positive in "pe":
        spec = VersionSpaceSpec(step=END, data=Selection(positive=positive))
        # A copy of the table is new to every cache.
        ours = timed(lambda spec=spec: TOPIC.solve(spec, replace(table)))
        peer = plain_filter(table, positive)
        yield Row(f"all of mushroom, positive = {positive}", ours, peer, "plain Python", 50)
    with window("version-space") as app:
        app.use(table)
        yield against_a_frame("key press to painted step: mushroom", stepping(app, 12))


def large(rows, attributes, values):
    codes = np.random.default_rng(0).integers(values, size=(rows, attributes), dtype=np.int8)
    table = as_table(codes, (codes[:, :3] == 0).all(axis=1), values)
    ours = once(lambda: TOPIC.solve(VersionSpaceSpec(step=END), table))
    return Row(f"every size, S and G: {rows:,} rows, {attributes} attributes", ours)


def run():
    yield from gestures()
    if "BAYESGUI_CORPUS" in os.environ:
        yield from mushroom(Path(os.environ["BAYESGUI_CORPUS"], "text/agaricus-lepiota.data"))
    else:
        yield "mushroom is skipped: BAYESGUI_CORPUS is not set"
    for case in ((100_000, 22, 3), (1_000_000, 22, 3), (1_000_000, 8, 3)):
        yield large(*case)
