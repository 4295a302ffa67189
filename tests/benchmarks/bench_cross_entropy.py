"""Cross entropy: a logistic fit against scikit-learn's fastest solver, and each gesture."""

import warnings

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from bayesgui.data.table import Table, coded, numbers
from bayesgui.datasets.dataset import prepare
from bayesgui.datasets.selection import Selection
from bayesgui.learners import logistic
from tests.benchmarks.gestures import dragging, painted, stepping
from tests.benchmarks.harness import Row, once, peer_timed, timed, window

ACCURACY = 1e-6
SOLVERS = ("newton-cholesky", "lbfgs", "newton-cg")  # the second-order ones, which suit tall tables


def drawn(rows, columns, correlated=False):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, columns))
    if correlated:
        x = x @ rng.normal(size=(columns, columns)) / columns**0.5 + rng.normal(size=columns)
    return x, rng.random(rows) < expit(x @ rng.normal(size=columns) / 2 + 0.3)


def as_table(x, y):
    columns = (numbers(f"x{i}", values) for i, values in enumerate(x.T))
    return Table("drawn", (*columns, coded("y", y, "01", "label")))


def peer(x, y, solver, tolerance):
    with warnings.catch_warnings(action="ignore"):
        found = LogisticRegression(C=np.inf, solver=solver, tol=tolerance, max_iter=500).fit(x, y)
    return np.append(found.intercept_, found.coef_)


def whole_fit(rows, columns, correlated):
    """Ours runs from the table, checks and all. Each peer gets its loosest accurate tolerance."""
    x, y = drawn(rows, columns, correlated)
    table, truth = as_table(x, y), peer(x, y, "newton-cholesky", 1e-13)

    def ours():
        dataset = prepare(Table("fresh", table.columns), Selection(), logistic.NEEDS)
        return logistic.fit(dataset, logistic.Options()).model.coefficients

    error, times = np.abs(ours() - truth).max(), {}
    assert error < ACCURACY
    for solver in SOLVERS:
        for tolerance in 10.0 ** -np.arange(4, 10):
            if np.abs(peer(x, y, solver, tolerance) - truth).max() < ACCURACY:
                times[solver] = peer_timed(lambda s=solver, t=tolerance: peer(x, y, s, t), 0)
                break
    best = min(times, key=times.get)
    kind = "correlated" if correlated else "independent"
    work = f"logistic fit: {rows:,} rows, {columns} {kind} columns"
    return Row(work, timed(ours), times[best], best, 2, f"error {error:.0e}")


def run():
    yield whole_fit(1_000_000, 10, correlated=False)
    yield whole_fit(1_000_000, 10, correlated=True)
    with window("cross-entropy") as app:
        plot = app.page.canvas.plot
        yield painted("drag the midpoint", dragging(app, plot, (3.9, 0.5), (2, 0.5)))
        x, y = drawn(1000, 1)
        app.use(as_table(x, y))
        app.push("Edit")
        start = x[0, 0], app.result.heights[0]
        yield painted("drag a point among 1,000: one input", dragging(app, plot, start, (3, 1)))
        x, y = drawn(1000, 2)
        app.use(as_table(x, y))
        app.push("Move")
        seconds = dragging(app, app.page.canvas.plot, x[0], (2, 2))
        yield painted("drag a point among 1,000: two inputs", seconds)
    with window("cross-entropy", "A constant guess") as app:
        yield painted("drag the constant guess", dragging(app, app.page.plot, (0.5, 1), (0.9, 1)))
    with window("cross-entropy", "Gradient against Newton") as app:
        yield painted("step the descent", stepping(app))
        app.model.change("Step", step=10)
        seconds = dragging(app, app.page.plot, app.model.spec.start, (1, 0))
        yield painted("drag the start, ten steps in", seconds)
    for columns in (10, 1):
        table = as_table(*drawn(1_000_000, columns))
        with window("cross-entropy") as app:
            seconds = once(lambda table=table: app.use(table))
            yield Row(f"table to pixels: 1,000,000 rows by {columns}", seconds)
            if columns == 1:
                start = app.result.yours.midpoint, 0.5
                seconds = dragging(app, app.page.canvas.plot, start, (2, 0.5))
                yield Row("drag the midpoint: 1,000,000 rows", seconds)
