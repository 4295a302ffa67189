"""Polynomial fits against numpy, and a dragged point against matplotlib."""

import warnings
from itertools import cycle

import numpy as np
from PySide6.QtCore import QEvent

from bayesgui.data.table import Table, numbers
from bayesgui.maths.least_squares.absolute import least_absolute
from bayesgui.maths.least_squares.polynomials import fit_degrees
from tests.benchmarks.harness import Row, matplotlib_redraw, peer_timed, timed, window


def noisy_curve(rows):
    rng = np.random.default_rng(0)
    x = rng.normal(size=rows)
    return x, (np.sin(2 * x) + 0.3 * rng.normal(size=rows)).round(3)


def as_table(x, y):
    return Table("curve", (numbers("x", x), numbers("y", y)))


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
