"""Three ways down the loss of one standardised input, a step at a time."""

import threading
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats
from bayesgui.maths.cross_entropy import costs, newton, squared
from bayesgui.maths.cross_entropy.design import Design, slopes

Method = Literal["gradient", "newton", "squared"]

_MOST_EXACT = 120  # more rows than this are pooled to draw the surface
_POOLS = 24  # for each label


@dataclass(frozen=True, eq=False)
class Place:
    weights: Floats
    loss: float  # the mean cross entropy, whatever the method
    downhill: Floats  # minus the gradient of the method's own mean loss


@dataclass(frozen=True, eq=False)
class Surface:
    """The mean loss over intercept and slope, from columns of the design with these shares."""

    matrix: Floats
    shares: Floats
    pooled: bool

    def heights(self, intercepts: Floats, gradients: Floats, use_squares: bool) -> Floats:
        signs, values = self.matrix
        margins = intercepts[:, None] * signs + gradients[:, None, None] * values
        return (costs.squared_error if use_squares else costs.cost)(margins) @ self.shares


class Walk:
    """One method's path, worked out only as far as it is asked for."""

    def __init__(self, data: Design, start: Floats, method: Method, rate: float) -> None:
        self._data, self._method, self._rate = data, method, rate
        self._lock = threading.Lock()
        self._here = slopes(data, start, method == "newton")
        self._places = [self._place(start)]

    def until(self, step: int) -> list[Place]:
        with self._lock:
            while len(self._places) <= step:
                progress.report("Descending", len(self._places) / step)
                self._places.append(self._next(self._places[-1]))
            return self._places[: step + 1]

    def _next(self, last: Place) -> Place:
        data, here = self._data, self._here
        if here.hessian is None:
            weights = last.weights + self._rate * last.downhill
            self._here = slopes(data, weights, False)
            return self._place(weights)
        step = newton.direction(here.hessian, here.downhill)
        if np.abs(step).max() < 1e-10 or here.loss < 1e-100:
            return last
        weights, self._here = newton.advance(data, last.weights, here, step, np.zeros(2))
        return self._place(weights)

    def _place(self, weights: Floats) -> Place:
        data, downhill = self._data, self._here.downhill
        if self._method == "squared":
            downhill = squared.slopes(data, weights)[1]
        return Place(weights, self._here.loss / data.rows, downhill / data.rows)


def standardised(data: Design) -> Design:
    """With its one input at mean 0 and standard deviation 1."""
    values = (data.matrix[1] - data.signs * (data.mean - data.centre)) / data.spread
    reach = np.array([1, np.abs(values).max()])
    return replace(data, matrix=np.array([data.signs, values]), centre=np.zeros(1), reach=reach)


def surface(data: Design) -> Surface:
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
