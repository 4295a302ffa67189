"""EM against scikit-learn: an iteration, a painted step, and memory."""

import os
import subprocess
import sys
import tracemalloc
import warnings

import numpy as np
import pyqtgraph as pg
from sklearn.mixture import GaussianMixture

from bayesgui.data.table import Table, numbers
from bayesgui.maths.em.expectation import expect
from bayesgui.maths.em.families import FAMILIES
from bayesgui.maths.em.maximisation import maximise
from bayesgui.maths.em.mixture import even_mixture
from bayesgui.maths.em.observations import observe
from bayesgui.topics.em import TOPIC
from bayesgui.topics.em.spec import EmSpec
from tests.benchmarks.harness import Row, matplotlib_redraw, peer_timed, timed, window


def blobs(rows, columns, k, seed=0):
    rng = np.random.default_rng(seed)
    centres = 3 * rng.normal(size=(k, columns))
    return centres[rng.integers(k, size=rows)] + rng.normal(size=(rows, columns)), centres


def as_table(points):
    return Table("blobs", tuple(numbers(f"x{i}", values) for i, values in enumerate(points.T)))


def peer_iteration(points, centres):
    with warnings.catch_warnings(action="ignore"):
        peer = GaussianMixture(
            len(centres), max_iter=1, init_params="random_from_data", means_init=centres
        ).fit(points)
    return lambda: peer._m_step(points, peer._e_step(points)[1])


def iteration(rows, columns, k, target):
    points, centres = blobs(rows, columns, k)
    data = observe(list(points.T))
    mixture = even_mixture(FAMILIES["full"], centres, data.spread)
    for _ in range(3):
        mixture = maximise(data, mixture, expect(data, mixture))
    ours = timed(lambda: maximise(data, mixture, expect(data, mixture)))
    peer = peer_timed(peer_iteration(points, centres))
    return Row(
        f"an iteration: {rows:,} rows, {columns} columns, k = {k}",
        ours,
        peer,
        "scikit-learn",
        target,
    )


def incomplete_iteration(rows, columns=5, k=5, share=0.1):
    points, centres = blobs(rows, columns, k)
    gaps = np.random.default_rng(1).random(points.shape) < share
    gaps[gaps.all(axis=1), 0] = False

    def seconds(cells):
        data = observe(list(cells.T))
        mixture = even_mixture(FAMILIES["full"], centres, data.spread)
        return timed(lambda: maximise(data, mixture, expect(data, mixture)))

    return Row(
        f"an iteration with {share:.0%} of cells missing: {rows:,} rows, {columns} columns",
        seconds(np.where(gaps, np.nan, points)),
        seconds(points),
        "our complete one",
        1 / 4,
    )


def painted_step(rows, target):
    points, centres = blobs(rows, 2, 5)
    with window("em") as app:
        app.use(as_table(points))
        app.model.change("Set up", k=5, tolerance=0)
        app.settle()
        ours = timed(lambda: app.press("Right", 2), 2) / 2
        size = app.page.canvas.plot.size()

    plot, scatter = pg.PlotWidget(), pg.ScatterPlotItem(pen=None, size=2)
    plot.addItem(scatter)
    plot.resize(size)
    brushes = np.array([pg.mkBrush(pg.intColor(i, 5)) for i in range(5)])
    brushes, iterate = brushes[np.arange(rows) % 5], peer_iteration(points, centres)

    def peer_step():
        iterate()
        scatter.setData(*points.T, brush=brushes)
        plot.grab()

    peer = peer_timed(peer_step)
    return Row(
        f"key press to painted step: {rows:,} points", ours, peer, "scikit-learn + scatter", target
    )


def memory(rows, columns, k):
    table, peaks = as_table(blobs(rows, columns, k)[0]), []
    spec = EmSpec(k=k, tolerance=0)
    tracemalloc.start()
    for steps in (20, 200):
        TOPIC.solve(TOPIC.go_to(spec, steps), table)
        peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
    tracemalloc.stop()
    data = rows * columns * 8 / 1e6
    return (
        f"peak memory of a fit on {data:.0f} MB, k = {k}: {peaks[0]:.0f} MB after 20 steps, "
        f"{peaks[1]:.0f} MB after 200 (limit {3 * data + 250:.0f})"
    )


def without_avx512():
    """The iterations again, in a process that imitates the processors of most laptops."""
    flags = {
        "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
        "OPENBLAS_CORETYPE": "Haswell",
    }
    code = f"from {__name__} import *\nfor row in iterations(): print(row)"
    lines = subprocess.check_output([sys.executable, "-c", code], env=os.environ | flags, text=True)
    return [f"AVX2 only: {line}" for line in lines.splitlines()]


def iterations():
    for case in (
        (1_000_000, 2, 5, 20),
        (200_000, 10, 8, 15),
        (10_000, 2, 5, 8),
        (50_000, 50, 10, 5),
        (272, 2, 2, 3),
    ):
        yield iteration(*case)


def run():
    yield from iterations()
    if "AVX512F" in (
        name for name, has in np._core._multiarray_umath.__cpu_features__.items() if has
    ):
        yield from without_avx512()
    for rows in (1_000_000, 100_000, 10_000):
        yield incomplete_iteration(rows)
    with window("em") as app:
        app.model.change("Set up", tolerance=0)
        ours = timed(lambda: app.press("Right", 2)) / 2
    yield Row(
        "key press to painted step: Old Faithful", ours, matplotlib_redraw(), "matplotlib redraw"
    )
    yield painted_step(100_000, 10)
    yield painted_step(1_000_000, 30)
    yield memory(1_000_000, 2, 64)
    yield memory(200_000, 50, 10)
