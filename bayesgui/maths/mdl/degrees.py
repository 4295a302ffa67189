"""Choosing a polynomial's degree: by message length, beside BIC and the held-out error."""

import math
from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.least_squares.polynomials import Basis, fit_degrees, squared_errors
from bayesgui.maths.mdl import polynomials
from bayesgui.maths.mdl.polynomials import Message

_FOLDS = 5
_MOST_HELD_OUT = 20_000


@dataclass(frozen=True, eq=False)
class Comparison:
    """Every degree is fitted and scored. The arrays are (degrees,)."""

    rows: int
    delta: float
    rounded: bool  # whether y had to be rounded to a multiple of delta
    basis: Basis
    weights: Floats  # of least squares
    messages: list[Message]
    data_bits: Floats
    total_bits: Floats
    posterior: Floats
    sse: Floats
    bic: Floats
    bic_bits: Floats
    training: Floats  # root mean squared errors
    held_out: Floats
    held_out_rows: int
    folds: int  # 0 if the held-out rows were given

    @property
    def best(self) -> int:
        return int(self.total_bits.argmin())

    @property
    def best_by_bic(self) -> int:
        """Return the degree of least BIC, or the first perfect fit that has points to spare."""
        exact = np.flatnonzero(self.sse[: self.rows - 1] == 0)
        return int(exact[0] if len(exact) else np.nan_to_num(self.bic, nan=np.inf).argmin())


def compare_degrees(
    x: Floats, y: Floats, delta: float, top: int, test: tuple[Floats, Floats] | None = None
) -> Comparison:
    """Score degrees 0 to `top` on (rows,) points, with y sent in steps of `delta`.

    The held-out error is that on the `test` points, or else is cross-validated.
    """
    rows, sent = len(x), np.rint(y / delta) * delta
    rounded = bool(np.any(np.abs(sent - y) > 1e-3 * delta + 1e-15 * np.abs(sent)))
    y = sent if rounded else y
    if test is None:  # first, so that two sets of basis values are never held at once
        held_out, count, folds = _cross_validate(x, y, top)
    fits = fit_degrees(x, y, top)
    if test is not None:
        count, folds = len(test[0]), 0
        held_out = squared_errors(fits, *test) / count
    messages = polynomials.shortest_messages(fits, delta)
    totals = np.array([message.total_bits for message in messages])
    bic = polynomials.bic(fits.sse, rows)
    return Comparison(
        rows=rows,
        delta=delta,
        rounded=rounded,
        basis=fits.basis,
        weights=fits.weights,
        messages=messages,
        data_bits=np.array([message.data_bits for message in messages]),
        total_bits=totals,
        posterior=polynomials.posterior(totals),
        sse=fits.sse,
        bic=bic,
        bic_bits=polynomials.bic_as_bits(bic, rows, delta),
        training=np.sqrt(fits.sse / rows),
        held_out=np.sqrt(held_out[: fits.degree + 1]),
        held_out_rows=count,
        folds=folds,
    )


def _cross_validate(x: Floats, y: Floats, top: int) -> tuple[Floats, int, int]:
    """Return (top + 1,) mean squared errors, and how many rows and folds were held out.

    An error is NaN where the other rows do not determine a fit.
    """
    rows, sums = len(x), np.zeros(top + 1)
    if rows < 2:
        return sums + math.nan, 0, 0
    rng = np.random.default_rng(0)
    if rows <= _MOST_HELD_OUT:
        folds = np.array_split(rng.permutation(rows), min(_FOLDS, rows))
    else:
        folds = [rng.choice(rows, min(rows // _FOLDS, _MOST_HELD_OUT), replace=False)]
    for fold in folds:
        fits = fit_degrees(np.delete(x, fold), np.delete(y, fold), top)
        sums[: fits.degree + 1] += squared_errors(fits, x[fold], y[fold]).clip(max=1e300)
        sums[fits.degree + 1 :] = math.nan
    count = sum(map(len, folds))
    return sums / count, count, len(folds)
