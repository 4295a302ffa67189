"""Choosing a polynomial's degree: by message length, beside BIC and the held-out error."""

import math
from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.least_squares.polynomials import Basis, fit_degrees, squared_errors
from bayesgui.maths.mdl import polynomials
from bayesgui.maths.mdl.grids import grid_of
from bayesgui.maths.mdl.polynomials import Message

_FOLDS = 5
_MOST_HELD_OUT = 20_000


@dataclass(frozen=True, eq=False)
class Comparison:
    """The fit and the scores of every degree. The arrays are (degrees,)."""

    rows: int
    delta: float
    rounded: bool  # whether y had to be rounded to steps of delta
    basis: Basis
    weights: Floats  # of least squares
    messages: list[Message]
    exact_bits: Floats
    data_bits: Floats
    total_bits: Floats
    posterior: Floats
    sse: Floats
    bic: Floats
    bic_bits: Floats

    @property
    def best(self) -> int:
        return int(self.total_bits.argmin())

    def sigma(self, degree: int) -> float:
        """Return the noise that is sent with a degree, in y's unit."""
        return self.delta * self.messages[degree].sigma

    def sent(self, degree: int) -> Floats:
        """Return a degree's (degree + 1,) weights as the receiver gets them, in y's unit."""
        return np.append(self.weights[0], self.delta * self.messages[degree].weights)

    @property
    def training(self) -> Floats:
        """Return the root mean squared errors."""
        return np.sqrt(self.sse / self.rows)

    @property
    def best_by_bic(self) -> int:
        """Return the degree of least BIC, or the first perfect fit that has points to spare."""
        exact = np.flatnonzero(self.sse[: self.rows - 1] == 0)
        return int(exact[0] if len(exact) else np.nan_to_num(self.bic, nan=np.inf).argmin())


@dataclass(frozen=True, eq=False)
class HeldOut:
    errors: Floats  # (degrees,) root mean squares; NaN where the other rows determine no fit
    rows: int
    folds: int  # 0 if the rows were new points


def compare_degrees(x: Floats, y: Floats, delta: float | None, top: int) -> Comparison:
    """Score degrees 0 to `top` on (rows,) points, with y sent in steps of `delta`.

    The fit is to y's whole steps, which no change of unit or origin alters.
    """
    rows, grid = len(x), grid_of(y, delta)
    fits = fit_degrees(x, grid.steps, top)
    span = int(grid.steps.max())
    messages = polynomials.shortest_messages(fits.weights, fits.sse, rows, grid.total, span)
    totals = np.array([message.total_bits for message in messages])
    weights, sse = grid.step * fits.weights, grid.step**2 * fits.sse
    weights[0] += grid.least / fits.basis.constant
    bic, preamble = polynomials.bic(sse, rows), len(messages[0].fields[0])
    return Comparison(
        rows=rows,
        delta=grid.step,
        rounded=grid.rounded,
        basis=fits.basis,
        weights=weights,
        messages=messages,
        exact_bits=np.array([message.exact_bits for message in messages]),
        data_bits=np.array([message.data_bits for message in messages]),
        total_bits=totals,
        posterior=polynomials.posterior(totals),
        sse=sse,
        bic=bic,
        bic_bits=preamble + polynomials.bic_as_bits(bic, rows, grid.step),
    )


def on_new_points(found: Comparison, x: Floats, y: Floats) -> HeldOut:
    """Measure every degree's least-squares curve on (rows,) points that it has not seen."""
    with np.errstate(all="ignore"):
        misses = y - np.cumsum(found.weights[:, None] * found.basis.at(x), axis=0)
        errors = np.sqrt(np.mean(misses**2, axis=1))
    return HeldOut(np.where(np.isnan(errors), np.inf, errors), len(x), 0)


def cross_validate(x: Floats, y: Floats, top: int) -> HeldOut:
    """Measure degrees 0 to `top` on folds of the (rows,) points; on one fold, if they are many."""
    rows, sums = len(x), np.zeros(top + 1)
    if rows < 2:
        return HeldOut(sums + math.nan, 0, 0)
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
    return HeldOut(np.sqrt(sums / count), count, len(folds))
