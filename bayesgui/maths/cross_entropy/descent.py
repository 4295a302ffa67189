"""Three ways to minimise the loss of one standardised input, a step at a time."""

import threading
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats
from bayesgui.maths.cross_entropy import losses, newton, squared
from bayesgui.maths.cross_entropy.design import Design, derivatives

Method = Literal["gradient", "newton", "squared"]

_MOST_EXACT = 120  # more rows than this are pooled to draw the surface
_POOLS = 24  # for each label


@dataclass(frozen=True, eq=False)
class Iterate:
    weights: Floats  # (2,)
    loss: float  # the mean cross entropy, whatever the method
    negative_gradient: Floats  # (2,) of the method's own mean loss


@dataclass(frozen=True, eq=False)
class Surface:
    """The mean loss over intercept and slope, from points that stand for the design's rows."""

    matrix: Floats  # (2, points), signed as a design's
    fractions: Floats  # (points,) of the rows
    pooled: bool

    def mean_loss(self, intercepts: Floats, slopes: Floats, use_squares: bool) -> Floats:
        """Return the mean loss on a grid: (slopes, intercepts)."""
        signs, values = self.matrix
        margins = intercepts[:, None] * signs + slopes[:, None, None] * values
        return (losses.squared_error if use_squares else losses.log_loss)(margins) @ self.fractions


class Run:
    """One method's path, worked out only as far as it is asked for."""

    def __init__(self, data: Design, start: Floats, method: Method, rate: float) -> None:
        self._data, self._method, self._rate = data, method, rate
        self._lock = threading.Lock()
        self._here = derivatives(data, start, method == "newton")
        self._iterates = [self._iterate(start)]

    def until(self, step: int) -> list[Iterate]:
        """Return the iterates from the start to `step`. Any thread may call this."""
        with self._lock:
            while len(self._iterates) <= step:
                progress.report("Descending", len(self._iterates) / step)
                self._iterates.append(self._next(self._iterates[-1]))
            return self._iterates[: step + 1]

    def _next(self, last: Iterate) -> Iterate:
        data, here = self._data, self._here
        if here.hessian is None:
            weights = last.weights + self._rate * last.negative_gradient
            self._here = derivatives(data, weights, False)
            return self._iterate(weights)
        step = newton.newton_step(here.hessian, here.negative_gradient)
        if np.abs(step).max() < 1e-10 or here.loss < 1e-100:
            return last
        weights, self._here = newton.line_search(
            partial(derivatives, data), last.weights, here, step, np.zeros((2, 2))
        )
        return self._iterate(weights)

    def _iterate(self, weights: Floats) -> Iterate:
        data, negative_gradient = self._data, self._here.negative_gradient
        if self._method == "squared":
            negative_gradient = squared.derivatives(data, weights)[1]
        return Iterate(weights, self._here.loss / data.rows, negative_gradient / data.rows)


def standardised(data: Design) -> Design:
    """Return the design with its one input at mean 0 and standard deviation 1."""
    values = (data.matrix[1] - data.signs * (data.mean - data.centre)) / data.std
    max_abs = np.array([1, np.abs(values).max()])
    return replace(data, matrix=np.array([data.signs, values]), centre=np.zeros(1), max_abs=max_abs)


def surface(data: Design) -> Surface:
    """Return the loss surface of a design with one input, pooling its rows if they are many."""
    if data.rows <= _MOST_EXACT:
        return Surface(data.matrix, np.full(data.rows, 1 / data.rows), False)
    pools = []
    for sign in (-1, 1):
        values = np.sort(data.matrix[1, data.signs == sign])
        for part in np.array_split(values, min(_POOLS, len(values))):
            # Two points with the pool's mean and variance stand for it.
            pools += [(sign, part.mean() + side * part.std(), len(part) / 2) for side in (-1, 1)]
    table = np.array(pools).T
    return Surface(table[:2], table[2] / data.rows, True)
