"""EM against scikit-learn: an iteration, whole fits, the sweep, a painted step, and memory."""

import os
import time
import tracemalloc
import warnings

import numpy as np
import pyqtgraph as pg
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from bayesgui.data.table import Table, numbers
from bayesgui.maths.em.mixture import FAMILIES, even_mixture
from bayesgui.maths.em.observations import observe
from bayesgui.maths.em.steps import expect, maximise
from bayesgui.topics.em import TOPIC, fit, sweep
from bayesgui.topics.em.spec import EmSpec
from tests.benchmarks.harness import Row, matplotlib_redraw, once, peer_timed, timed, window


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


class Impatient(GaussianMixture):
    """Left to finish, scikit-learn would take hours over fits that converge slowly."""

    deadline, highest = np.inf, -np.inf

    def _e_step(self, *arguments, **options):
        per_row, shares = super()._e_step(*arguments, **options)
        self.highest = max(self.highest, per_row)
        if time.perf_counter() > self.deadline:
            raise TimeoutError
        return per_row, shares


def peer_fit(peer, points):
    with warnings.catch_warnings(action="ignore"), threadpool_limits(os.cpu_count()):
        return peer.fit(points)


def side_by_side(work, points, spec, search, models, patience):
    """The peer has as many starts and the same tolerance, and `patience` times our time."""
    table, found = as_table(points), []
    ours = once(lambda: found.append(TOPIC.solve(search(spec, table), table)))
    alike = {"n_init": fit.RESTARTS, "tol": spec.tolerance, "max_iter": spec.most_iterations}
    peers = {(k, f): Impatient(k, covariance_type=f, random_state=0, **alike) for k, f in models}
    start, notes = time.perf_counter(), []
    try:
        for peer in peers.values():
            peer.deadline = start + patience * ours
            peer_fit(peer, points)
    except TimeoutError:
        notes.append("at least, since it was stopped")
    seconds, chosen = time.perf_counter() - start, found[0]
    theirs = peers[chosen.spec.k, chosen.spec.covariance].highest * len(points)
    if np.isfinite(theirs):
        notes.append(
            f"our log-likelihood less its highest: {chosen.run.log_likelihood - theirs:+.3f}"
        )
    return Row(work, ours, seconds, "scikit-learn", 10, "; ".join(notes))


def whole_fit(rows, columns, tolerance, patience=np.inf):
    points, spec = blobs(rows, columns, 5, seed=7)[0], EmSpec(k=5, tolerance=tolerance)
    work = f"a whole fit: {rows:,} rows, {columns} columns, k = 5, tolerance {tolerance:g}"
    return side_by_side(work, points, spec, fit.best_fit, [(5, "full")], patience)


def whole_sweep(rows, tolerance, patience=np.inf):
    points, spec = blobs(rows, 2, 5, seed=7)[0], EmSpec(tolerance=tolerance)
    models = [(k, family) for k in range(1, spec.most_k + 1) for family in FAMILIES]
    work = f"the sweep of {len(models)} models: {rows:,} rows, tolerance {tolerance:g}"
    return side_by_side(work, points, spec, sweep.choose, models, patience)


def drawn_mixture(seed):
    """Tilted groups of unequal size and width that overlap, in columns of unequal units."""
    rng = np.random.default_rng(seed)
    k, columns, rows = rng.integers(2, 9), rng.integers(1, 9), round(10 ** rng.uniform(2.7, 4))
    which = rng.choice(k, rows, p=rng.dirichlet(np.full(k, 3)))
    roots = np.eye(columns) + rng.normal(size=(k, columns, columns)) / (2 * columns**0.5)
    roots *= rng.uniform(0.5, 1.5, (k, 1, 1))
    noise = np.einsum("nij,nj->ni", roots[which], rng.normal(size=(rows, columns)))
    points = rng.uniform(1.5, 4) * rng.normal(size=(k, columns))[which] + noise
    return points * 2 ** rng.uniform(-1, 1, columns), int(k)


def leads(seeds):
    found = []
    for points, k in map(drawn_mixture, seeds):
        table = as_table(points)
        ours = TOPIC.solve(fit.best_fit(EmSpec(k=k), table), table).run.log_likelihood
        found.append(
            ours - peer_fit(GaussianMixture(k, random_state=0), points).score(points) * len(points)
        )
    return np.array(found)


def quality(seeds):
    found = leads(seeds)
    below = np.count_nonzero(found < -1e-6)
    return (
        f"default fits of {len(found)} mixtures: below scikit-learn's log-likelihood on {below} "
        f"(target 0{', SHORT' * bool(below)}), above it by more than 1 on {np.sum(found > 1)}"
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


def run():
    for case in (
        (1_000_000, 2, 5, 20),
        (200_000, 10, 8, 15),
        (10_000, 2, 5, 8),
        (50_000, 50, 10, 5),
        (272, 2, 2, 3),
    ):
        yield iteration(*case)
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
    yield quality(range(9000, 9030))
    usual = EmSpec().tolerance
    yield whole_fit(1_000_000, 5, usual, patience=50)
    yield whole_fit(1_000_000, 2, usual, patience=11)  # these groups overlap, so EM crawls
    yield whole_sweep(100_000, usual, patience=11)
    # At scikit-learn's own tolerance, it can be left to finish.
    yield whole_fit(1_000_000, 5, 1e-3)
    yield whole_sweep(100_000, 1e-3)
