"""Cross entropy: fits against statsmodels and scikit-learn's fastest solver, and each gesture."""

import os
import time
import warnings
from functools import partial

import numpy as np
import statsmodels.api as sm
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from bayesgui.data.table import Table, coded, numbers
from bayesgui.datasets.dataset import prepare
from bayesgui.datasets.selection import Selection
from bayesgui.learners import logistic, softmax
from bayesgui.maths.blocks import ONE_BLAS_THREAD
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
    return Table("drawn", (*columns, coded("y", y, "0123456789"[: int(y.max()) + 1], "label")))


def drawn_classes(rows, columns, classes):
    rng, x = np.random.default_rng(1), drawn(rows, columns)[0]
    scores = x @ rng.normal(size=(columns, classes)) / columns**0.5
    return x, (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)


def fitted(table):
    """Fit from the table, checks and standard errors and all."""
    with ONE_BLAS_THREAD:
        dataset = prepare(Table("fresh", table.columns), Selection(), softmax.NEEDS)
        return softmax.fit_any(dataset, logistic.Options()).model.estimates


def peer(x, y, solver, tolerance):
    """Return the coefficients against the first class."""
    with warnings.catch_warnings(action="ignore"):
        found = LogisticRegression(C=np.inf, solver=solver, tol=tolerance, max_iter=500).fit(x, y)
    every = np.c_[found.intercept_, found.coef_]
    return every[0] if len(every) == 1 else every[1:] - every[0]


def against_solvers(work, x, y, target):
    """Each solver gets its loosest accurate tolerance, and is dropped once it is far behind."""
    table, truth = as_table(x, y), peer(x, y, "newton-cholesky", 1e-10)
    error, times = np.abs(fitted(table).values - truth).max(), {}
    assert error < ACCURACY
    for solver in SOLVERS:
        for tolerance in 10.0 ** -np.arange(5, 11):
            start = time.perf_counter()
            accurate = np.abs(peer(x, y, solver, tolerance) - truth).max() < ACCURACY
            if (seconds := time.perf_counter() - start) > 0.1 + min(times.values(), default=np.inf):
                break
            if accurate:
                again = partial(peer, x, y, solver, tolerance)
                times[solver] = seconds if seconds > 1 else peer_timed(again, 0.3)
                break
    best = min(times, key=times.get)
    return Row(work, timed(lambda: fitted(table)), times[best], best, target, f"error {error:.0e}")


def whole_fit(rows, columns, correlated):
    kind = "correlated" if correlated else "independent"
    work = f"logistic fit: {rows:,} rows, {columns} {kind} columns"
    with threadpool_limits(os.cpu_count()):
        return against_solvers(work, *drawn(rows, columns, correlated), 2)


def several_classes(rows, columns, classes, target):
    work = f"softmax: {rows:,} rows by {columns}, {classes} classes"
    with threadpool_limits(os.cpu_count()):
        return against_solvers(work, *drawn_classes(rows, columns, classes), target)


def with_errors(rows, columns, target):
    """Ours runs from the table, and statsmodels from the array."""
    x, y = drawn(rows, columns)
    table = as_table(x, y)

    def ours():
        found = fitted(table)
        return found.values, found.standard_errors, found.intervals, found.p_values

    def theirs():
        found = sm.Logit(y, sm.add_constant(x)).fit(disp=0)
        return found.params, found.bse, found.conf_int(), found.pvalues

    error = np.abs(np.c_[ours()] - np.c_[theirs()]).max()
    assert error < ACCURACY
    work = f"logistic with standard errors: {rows:,} rows by {columns}"
    return Row(
        work, timed(ours), peer_timed(theirs, least=1), "statsmodels", target, f"error {error:.0e}"
    )


def run():
    yield with_errors(1_000_000, 20, 5)
    yield with_errors(200, 20, 1)
    yield with_errors(200, 3, 1)
    yield several_classes(500_000, 20, 3, 2)
    yield several_classes(200, 20, 3, 1)
    yield several_classes(200, 3, 3, 1)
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
