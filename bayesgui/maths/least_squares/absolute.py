"""Least absolute errors, the ML fit under Laplace noise, found exactly.

An optimum passes through as many points as it has weights. The simplex method swaps those points
one at a time. With many rows, those far from a first guess are lumped into one row above and one
below, and their sides are checked afterwards (Portnoy and Koenker, 1997).
"""

from contextlib import suppress
from dataclasses import dataclass
from itertools import count

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats, Ints

_FEW_ROWS = 3000
_NUDGE = 1e-9  # of y's spread: parts the points that would lie on one curve and stall the swaps
_SLACK = 1e-9


class _Stalled(Exception):
    """Rounding has led the swaps round in a circle."""


@dataclass(frozen=True, eq=False)
class AbsoluteFit:
    weights: Floats  # (weights,)
    loss: float
    tied: bool  # other weights were found to do just as well


def least_absolute(values: Floats, y: Floats, intercept: bool = True) -> AbsoluteFit:
    """Fit (rows,) y by least absolute error.

    `values` is the (weights, rows) basis: orthonormal, and with an `intercept` its first row
    is constant.
    """
    rng, level = np.random.default_rng(0), np.median(y) if intercept else 0.0
    y = y - level
    spread = np.median(np.abs(y)) or np.abs(y).mean() or 1.0
    for attempt in count():
        nudges = _NUDGE * 10**attempt * spread * rng.uniform(-1, 1, len(y))
        with suppress(_Stalled):
            weights, through = _solve(values, y + nudges, rng)
            break
    tied = False
    if through.min() >= 0:
        edges = np.linalg.inv(values[:, through].T)
        weights[:] = np.linalg.solve(values[:, through].T, y[through])
    residuals = y - weights @ values
    on = np.abs(residuals) <= 1e-12 * spread
    residuals[on] = 0
    if through.min() >= 0:
        # Along each edge, the points off the curve pull and those on it resist.
        pull = np.abs(values @ np.sign(residuals) @ edges)
        resistance = np.abs(edges.T @ values[:, on]).sum(axis=1)
        tied = bool(np.any(np.abs(resistance - pull) < _SLACK * resistance))
    if intercept:
        weights[0] += level / values[0, 0]
    return AbsoluteFit(weights, float(np.abs(residuals).sum()), tied)


def _solve(values: Floats, y: Floats, rng: "np.random.Generator") -> tuple[Floats, Ints]:
    size, rows = values.shape
    kept = int(size**0.5 * rows ** (2 / 3))
    if rows <= max(_FEW_ROWS, 4 * kept):
        return _simplex(values, y, np.zeros(size))
    # A row with much leverage is likelier to be in the sample, and counts for less there.
    reach = np.sqrt(np.einsum("ij,ij->j", values, values))
    chances = np.minimum(reach * (kept / reach.sum()), 1)
    sample = np.flatnonzero(rng.random(rows) < chances)
    weights, _ = _solve(values[:, sample] / chances[sample], y[sample] / chances[sample], rng)
    residuals = y - weights @ values
    distance, sides = np.abs(residuals) / reach, np.sign(residuals)
    while True:
        sides[distance <= np.partition(distance, kept)[kept]] = 0
        near, lumps = np.flatnonzero(sides == 0), np.array([sides > 0, sides < 0], float).T
        found, through = _simplex(
            np.hstack([values[:, near], values @ lumps]), np.append(y[near], y @ lumps), weights
        )
        crossed = sides * (y - found @ values) < 0
        if not crossed.any():
            return found, np.append(near, [-1, -1, -1])[through]
        if crossed.sum() < kept:
            sides[crossed] = 0
        else:
            kept = min(2 * kept, rows - 1)


def _simplex(values: Floats, y: Floats, start: Floats) -> tuple[Floats, Ints]:
    """Return the best (weights,) and the row that fixes each, or -1 if it is still as it began."""
    size = len(values)
    through, corner, heights = np.full(size, -1), np.eye(size), start.copy()
    visited: set[bytes] = set()
    while True:
        progress.report("Minimising the absolute error")
        if through.tobytes() in visited:
            raise _Stalled
        visited.add(through.tobytes())
        edges = np.linalg.inv(corner)
        weights = edges @ heights
        residuals = y - weights @ values
        residuals[through[through >= 0]] = 0
        pulls = values @ np.sign(residuals) @ edges
        gains = np.abs(pulls) - (through >= 0)
        # Weights still as they began go first, even along an edge that is level.
        free = np.flatnonzero(through < 0)
        edge = free[0] if len(free) else np.argmax((gains - _SLACK) / np.linalg.norm(edges, axis=0))
        if not len(free) and gains[edge] <= _SLACK:
            break
        rates = np.copysign(1, pulls[edge]) * edges[:, edge] @ values
        ahead = np.flatnonzero(residuals * rates > 0)
        if not len(ahead):
            break
        row = ahead[
            _turning_point(residuals[ahead] / rates[ahead], np.abs(rates[ahead]), gains[edge])
        ]
        through[edge], corner[edge], heights[edge] = row, values[:, row], y[row]
    return weights, through


def _turning_point(distances: Floats, rates: Floats, gain: float) -> int:
    """Return the point along an edge at which the loss stops falling: usually a near one."""
    few = 256
    while True:
        few = min(few, len(distances))
        nearest = np.argpartition(distances, few - 1)[:few]
        nearest = nearest[np.argsort(distances[nearest])]
        passed = int(np.searchsorted(2 * np.cumsum(rates[nearest]), gain))
        if passed < few or few == len(distances):
            return int(nearest[min(passed, few - 1)])
        few *= 16
