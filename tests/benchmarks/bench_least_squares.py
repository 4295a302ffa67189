"""Fits against statsmodels and numpy, a dragged point against matplotlib, and edits' memory."""

import gc
import warnings
from itertools import cycle

import numpy as np
import statsmodels.api as sm
from PySide6.QtCore import QEvent

from bayesgui.data import edits
from bayesgui.data.table import Table, numbers
from bayesgui.datasets.dataset import prepare
from bayesgui.datasets.selection import Selection
from bayesgui.learners import regression
from bayesgui.maths.blocks import ONE_BLAS_THREAD
from bayesgui.maths.least_squares.absolute import least_absolute
from bayesgui.maths.least_squares.polynomials import fit_degrees
from tests.benchmarks.harness import (
    Row,
    matplotlib_redraw,
    once,
    peer_timed,
    resident_megabytes,
    timed,
    window,
)


def noisy_curve(rows):
    rng = np.random.default_rng(0)
    x = rng.normal(size=rows)
    return x, (np.sin(2 * x) + 0.3 * rng.normal(size=rows)).round(3)


def as_table(x, y):
    return Table("curve", (numbers("x", x), numbers("y", y)))


def several_inputs(rows, columns, target):
    """Ours runs from the table, checks and all; statsmodels runs from the array."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, columns))
    y = x @ rng.normal(size=columns) + rng.normal(size=rows)
    cells = (*(numbers(f"x{i}", values) for i, values in enumerate(x.T)), numbers("y", y))

    def ours():
        with ONE_BLAS_THREAD:
            dataset = prepare(Table("fresh", cells), Selection("y"), regression.NEEDS)
            found = regression.fit(dataset, regression.Options()).model.estimates
        return found.values, found.standard_errors, found.intervals, found.p_values

    def peer():
        found = sm.OLS(y, sm.add_constant(x)).fit()
        return found.params, found.bse, found.conf_int(), found.pvalues

    error = np.abs(np.c_[ours()] - np.c_[peer()]).max()
    assert error < 1e-8
    work = f"least squares with standard errors: {rows:,} rows by {columns}"
    return Row(work, timed(ours), peer_timed(peer), "statsmodels", target, f"error {error:.0e}")


def cell_edits(mode, count=120, target=150):
    with window("least-squares") as app:
        app.use(as_table(*noisy_curve(1_000_000)))
        app.model.change("Set up", mode=mode)
        app.settle()
        gc.collect()
        before = resident_megabytes()

        def edit():
            for row in range(count):
                app.model.edit_table(
                    "Edit", lambda t, r=row: edits.with_cell(t, r, "xy"[r % 2], "1")
                )
                app.settle()

        seconds, added = once(edit), resident_megabytes() - before
    note = f"adds {added:.0f} MB{', SHORT' * (added > target)}"
    return Row(f"{count} cell edits among 1,000,000 rows: {mode}", seconds, note=note)


def all_degrees(rows):
    x, y = noisy_curve(rows)

    def ours():
        fits = fit_degrees(x, y, 20)
        return [fits.coefficients(fits.weights[: degree + 1]) for degree in range(21)]

    def peer():
        with warnings.catch_warnings(action="ignore"):
            return [np.polynomial.Polynomial.fit(x, y, degree) for degree in range(21)]

    work = f"degrees 0 to 20: {rows:,} rows"
    return Row(work, timed(ours), peer_timed(peer, least=1), "Polynomial.fit", 5)


def dragged_point(topic, name, **fields):
    """Time from the mouse's move to the refitted, painted window."""
    x, y = noisy_curve(1000)
    with window(topic) as app:
        app.use(as_table(x, y))
        app.model.change("Set up", **fields)
        app.settle()
        app.push("Move")
        plot, before = app.page.canvas.plot, app.result
        places = cycle(np.random.default_rng(1).uniform(-1, 1, (500, 2)))
        app.mouse(plot, QEvent.Type.MouseButtonPress, (x[0], y[0]))
        ours = timed(lambda: app.mouse(plot, QEvent.Type.MouseMove, next(places)), 2)
        assert app.result not in (None, before)
    work = f"drag a point among 1,000 to pixels: {name}"
    return Row(work, ours, matplotlib_redraw(), "matplotlib redraw", 1)


def run():
    yield cell_edits("line")
    yield several_inputs(1_000_000, 20, 5)
    yield several_inputs(200, 20, 1)
    yield several_inputs(200, 3, 1)
    yield all_degrees(1_000_000)
    for name, fields in {
        "your own line": {"mode": "line"},
        "degree 9": {"mode": "curve", "degree": 9},
        "degree 9, Laplace": {"mode": "curve", "degree": 9, "noise": "laplace"},
        "degree 9, prior": {"mode": "prior", "degree": 9},
    }.items():
        yield dragged_point("least-squares", name, **fields)
    x, y = noisy_curve(1_000_000)
    values = fit_degrees(x, y, 9).values
    yield Row("Laplace fit of degree 9: 1,000,000 rows", timed(lambda: least_absolute(values, y)))
