"""Least squares for every degree at once, in polynomials that are orthonormal on the given x.

Each is the last one times x, less its projection on those before (Arnoldi's process). No power of
x is ever formed, so the fit is as accurate at degree 20 on timestamps as for a line near zero.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.blocks import map_shares

MOST_DEGREE = 20
_EPSILON = float(np.finfo(float).eps)
_DRIFT = 1e-14  # the overlap with earlier polynomials that calls for removing it
_SAMPLE = 1000


@dataclass(frozen=True, eq=False)
class Basis:
    """Polynomials q in u = (x - centre) / scale follow the recurrence u q[k] = steps[k] @ q."""

    centre: float
    scale: float
    constant: float  # q[0]
    steps: Floats  # (degree, degree + 1)

    def at(self, x: Floats) -> Floats:
        """Return the (degree + 1, len(x)) values. Far from the data they may overflow."""
        u = (x - self.centre) / self.scale
        return self._recur(np.full(len(x), self.constant), lambda q: u * q)

    def curve(self, weights: Floats, x: Floats) -> Floats:
        """Return the (len(x),) heights of the first polynomials' weighted sum."""
        with np.errstate(all="ignore"):
            heights: Floats = weights @ self.at(x)[: len(weights)]
        return heights

    def powers(self, origin: float = 0.0) -> Floats:
        """Return (degree + 1, degree + 1): row k is q[k] in rising powers of x - `origin`."""
        first = np.zeros(len(self.steps) + 1)
        first[0], shift = self.constant, origin - self.centre
        return self._recur(first, lambda q: (np.append(0, q[:-1]) + shift * q) / self.scale)

    def _recur(self, first: Floats, times_u: Callable[[Floats], Floats]) -> Floats:
        found = np.empty((len(self.steps) + 1, len(first)))
        found[0] = first
        with np.errstate(all="ignore"):
            for k, step in enumerate(self.steps, 1):
                found[k] = (times_u(found[k - 1]) - step[:k] @ found[:k]) / step[k]
        return found


@dataclass(frozen=True, eq=False)
class Fits:
    """The fit of degree d is the first d + 1 `weights` of the basis."""

    basis: Basis
    values: Floats  # (degree + 1, rows): the basis at the data
    weights: Floats  # (degree + 1,)
    residuals: Floats  # (rows,), of the highest degree
    sse: Floats  # by degree; exactly 0 where the rest is rounding

    @property
    def degree(self) -> int:
        """Return the highest that the data determine, up to the one asked for."""
        return len(self.weights) - 1

    @cached_property
    def level(self) -> float:
        """Return the mean of y."""
        return float(self.weights[0] * self.basis.constant)

    def residuals_of(self, weights: Floats) -> Floats:
        """Return the (rows,) residuals of any polynomial in this basis."""
        gap = self.weights - np.pad(weights, (0, len(self.weights) - len(weights)))
        return self.residuals + gap @ self.values if gap.any() else self.residuals

    def coefficients(self, weights: Floats, origin: float = 0.0) -> Floats:
        return in_powers(weights, self.basis.powers(origin)[: len(weights), : len(weights)])

    def standard_errors(self, sigma: float, free: Floats | None = None) -> Floats:
        """Return the (degree + 1,) standard errors of the highest degree's coefficients.

        Under a constraint, `free` holds the orthonormal directions that the weights may take.
        """
        with np.errstate(all="ignore"):
            powers = self.basis.powers() if free is None else free @ self.basis.powers()
            errors: Floats = sigma * np.hypot.reduce(powers, axis=0, initial=0)
        return errors


def in_powers(weights: Floats, powers: Floats) -> Floats:
    """Return `weights @ powers`, with 0 where the terms cancel and NaN beyond a float's range."""
    with np.errstate(all="ignore"):
        sums, sizes = weights @ powers, np.abs(weights) @ np.abs(powers)
    representable = np.isfinite(sizes) & (np.abs(powers).max(axis=0) > 1e-300)
    return np.where(representable, np.where(np.abs(sums) > 4 * _EPSILON * sizes, sums, 0), np.nan)


def fit_degrees(x: Floats, y: Floats, degree: int) -> Fits:
    """Fit (rows,) y to (rows,) x at every degree up to this one that the distinct x determine."""
    rows = len(x)
    degree = min(degree, _distinct(x, degree + 1) - 1)
    # A value of x and a power of two, so that whole numbers and timestamps lose no digit.
    centre = _middle(x)
    u = x - centre
    scale = 2.0 ** math.frexp(max(u.max(), -u.min()))[1]
    u /= scale

    values, steps = np.empty((degree + 1, rows)), np.zeros((degree, degree + 1))
    values[0] = constant = rows**-0.5
    level = _middle(y)
    residuals, earlier = y - level, np.zeros(rows)
    weights, sse = np.zeros((2, degree + 1))
    for k in range(degree + 1):
        if k and not _extend(values[: k + 1], u, earlier, steps[k - 1, : k + 1]):
            degree = k - 1
            break
        (weights[k],), sse[k] = _remove(values[k : k + 1], residuals)
    size = degree + 1
    weights, sse = weights[:size], sse[:size]
    # Subtracting large terms left rounding in the residuals, some of which the basis can fit.
    weights += _remove(values[:size], residuals)[0]
    weights[0] += level / constant
    noise = 2 * _EPSILON * (math.hypot(*weights) + math.sqrt(sse[-1]))
    weights[1:][np.abs(weights[1:]) < noise / math.sqrt(rows)] = 0
    sse[np.sqrt(sse) < noise * np.sqrt(np.arange(size) + 1)] = 0
    if size == rows:
        sse[-1] = 0
    basis = Basis(centre, scale, constant, steps[:degree, :size])
    return Fits(basis, values[:size], weights, residuals, sse)


def squared_errors(fits: Fits, x: Floats, y: Floats) -> Floats:
    """Return each degree's sum of squared errors, (degree + 1,), on other points."""
    with np.errstate(all="ignore"):
        residuals = y - np.cumsum(fits.weights[:, None] * fits.basis.at(x), axis=0)
        sums: Floats = np.einsum("ij,ij->i", residuals, residuals)
    return np.where(np.isnan(sums), np.inf, sums)


def summed(work: Callable[[slice], Any], rows: int, width: int = 8) -> Any:
    """Return the sum of `work` over blocks of rows."""
    return sum(map_shares(lambda blocks: sum(map(work, blocks)), rows, width))


def _extend(values: Floats, u: Floats, earlier: Floats, step: Floats) -> bool:
    """Fill in the last row of `values` and its `step`; False if rounding leaves nothing of it.

    In theory only the two rows before it overlap it. `earlier`, their running sum, shows in one
    product when rounding has let the others in.
    """
    known, new = values[:-1], values[-1]

    def start(part: slice) -> int:
        np.multiply(u[part], known[-1, part], out=new[part])
        earlier[part] += known[-1, part]
        return 0

    summed(start, len(u))
    step[-3:-1], square = _remove(known[-2:], new)
    for _ in range(3):
        if abs(summed(lambda part: earlier[part] @ new[part], len(u))) <= _DRIFT * square**0.5:
            break
        overlap, square = _remove(known, new)
        step[:-1] += overlap
    step[-1] = math.sqrt(square)
    if step[-1] <= 8 * _EPSILON * np.abs(step).max():
        return False
    new *= 1 / step[-1]
    return True


def _remove(rows: Floats, vector: Floats) -> tuple[Floats, float]:
    """Subtract the projection on orthonormal `rows`. Return its weights, and the square left."""
    weights: Floats = summed(lambda part: rows[:, part] @ vector[part], len(vector))

    def subtract(part: slice) -> float:
        left = vector[part]
        left -= weights[0] * rows[0, part] if len(rows) == 1 else weights @ rows[:, part]
        return float(left @ left)

    return weights, summed(subtract, len(vector))


def _middle(values: Floats) -> float:
    sample = np.sort(values[:: len(values) // _SAMPLE + 1])
    return float(sample[len(sample) // 2])


def _distinct(x: Floats, enough: int) -> int:
    """Count the different values. Any count of at least `enough` may fall short."""
    for part in (x[:_SAMPLE], x):
        count = int(np.count_nonzero(np.diff(np.sort(part)))) + 1
        if count >= enough:
            break
    return count
