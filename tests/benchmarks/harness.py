"""Timing, and the window to time."""

import math
import os
import re
import statistics
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from threadpoolctl import threadpool_limits


@dataclass
class Row:
    work: str
    ours: float  # seconds
    peer: float | None = None
    peer_name: str = ""
    target: float | None = None  # the least ratio of the peer's time to ours
    note: str = ""

    def __str__(self):
        line = f"{self.work:66}{1000 * self.ours:9.2f} ms"
        if self.peer is not None:
            ratio = self.peer / self.ours
            line += f"{ratio:8.2f}x {self.peer_name}"
            if self.target:
                line += f" (target {self.target:.3g}x{', SHORT' * (ratio < self.target)})"
        return f"{line}  {self.note}".rstrip()


def timed(work, seconds=1.0, least=3):
    """The median time of `work`, after one call to warm up."""
    work()
    times, deadline = [], time.perf_counter() + seconds
    while len(times) < least or time.perf_counter() < deadline:
        times.append(once(work))
    return statistics.median(times)


def once(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def peer_timed(work, seconds=1.0, least=3):
    """The product holds BLAS to one thread; a peer gets every core back."""
    with threadpool_limits(os.cpu_count()):
        return timed(work, seconds, least)


def _megabytes(field):
    status = Path("/proc/self/status")
    found = re.search(rf"{field}:\s*(\d+)", status.read_text()) if status.exists() else None
    return int(found[1]) / 1000 if found else math.nan


def resident_megabytes():
    return _megabytes("VmRSS")


def peak_megabytes(reset=False):
    """The whole process's since the last reset, on Linux."""
    if reset:
        with suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")
    return _megabytes("VmHWM")


@cache
def application():
    from PySide6.QtWidgets import QApplication

    from bayesgui.shell.memory import share_one_heap
    from bayesgui.shell.platform import start_qt

    os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = tempfile.mkdtemp()
    start_qt(offscreen=True)
    share_one_heap()
    return QApplication.instance()


@contextmanager
def window(topic, preset=None):
    """A `Driver` on the real window with its real worker. Animation is off, so that what is
    painted is the finished step."""
    application()
    from bayesgui.views.plots.plot import Plot
    from tests.driver import Driver

    Plot.animated = False
    driver = Driver(synchronous=False)
    driver.window.document.changed.disconnect(driver.window.recovery.follow)  # or it would be timed
    try:
        yield driver.go(topic, preset)
        assert not driver.errors, driver.errors
    finally:
        driver.close()


@cache
def matplotlib_redraw():
    """Seconds to redraw a two-panel figure of 1,000 points at 1280x720, computing nothing."""
    import numpy as np
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    x, y = np.random.default_rng(0).normal(size=(2, 1000))
    figure = Figure((12.8, 7.2), 100)
    left, right = figure.subplots(1, 2)
    left.scatter(x, y)
    right.plot(np.sort(x))
    return timed(FigureCanvasAgg(figure).draw)
