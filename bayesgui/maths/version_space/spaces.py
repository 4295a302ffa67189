"""Hypothesis spaces that are small enough to list, as two linear maps and never as a matrix.

Both maps take a vector, or a matrix with one vector in each column.
"""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints

ANY = -1  # a conjunction's "?"
UNKNOWN = -1  # an instance's blank cell, which may hold any of the attribute's values
FOREIGN = -2  # an instance's value that is none of them, and so satisfies only "?"

Conjunction = tuple[int, ...]  # a value's code or ANY for each attribute; () is the empty concept
Rectangle = tuple[int, int, int, int]  # left, right, bottom and top, edges included


class Space(Hashable, Protocol):
    @property
    def shape(self) -> tuple[int, ...]:
        """Return the shape of the array as whose cells the instances are numbered."""

    @property
    def count(self) -> int:
        """Return the number of hypotheses."""

    def cover(self, values: Floats) -> Floats:
        """Sum (instances, ...) values over what each hypothesis covers, to (hypotheses, ...)."""

    def votes(self, weights: Floats) -> Floats:
        """Sum (hypotheses, ...) weights over what covers each instance, to (instances, ...)."""


@dataclass(frozen=True)
class Conjunctions:
    """Every conjunction over attributes with `shape` values each, of which there are two or more.

    Hypotheses are numbered with "?" before each attribute's values, and the empty concept last.
    """

    shape: tuple[int, ...]

    @property
    def count(self) -> int:
        return math.prod(self._digits) + 1

    def cover(self, values: Floats) -> Floats:
        batch, done = values.shape[1:], 1
        for width in self.shape:
            values = values.reshape(done, width, -1)
            values = np.concatenate([values.sum(axis=1, keepdims=True), values], axis=1)
            done *= width + 1
        return np.concatenate([values.reshape(done, *batch), np.zeros((1, *batch))])

    def cells(self, codes: Ints) -> Ints:
        """Return the places for `fold` of (attributes, instances) codes, which may be UNKNOWN."""
        return np.asarray(np.ravel_multi_index(tuple(codes + 1), self._digits))

    def fold(self, values: Ints, combine: np.ufunc, nothing: int, surely: bool) -> Ints:
        """Reduce (hypotheses - 1,) values of `cells` over what each hypothesis covers.

        It covers an instance `surely`, whatever its blank cells hold, or else for some of what
        they may hold. The empty concept gets `nothing`.
        """
        found = np.append(values, nothing)
        done = 1
        for digits in self._digits:
            along = found[:-1].reshape(done, digits, -1)
            every = combine.reduce(along, axis=1)
            if not surely:
                along[:, 1:] = combine(along[:, 1:], along[:, :1])
            along[:, 0] = every
            done *= digits
        return found

    def votes(self, weights: Floats) -> Floats:
        batch, done, sums = weights.shape[1:], 1, weights[:-1]
        for width in self.shape:
            sums = sums.reshape(done, width + 1, -1)
            sums = sums[:, 1:] + sums[:, :1]
            done *= width
        return sums.reshape(done, *batch)

    def votes_at(self, weights: Floats, codes: Ints) -> Floats:
        """Return the votes for (attributes, instances) codes, averaged over what is UNKNOWN."""
        sums = weights[:-1].reshape(self._digits).copy()
        for axis, blank in enumerate((codes == UNKNOWN).any(axis=1)):
            along = np.moveaxis(sums, axis, 0)
            along[1:] += along[:1]
            if blank:
                sums = np.append(sums, np.expand_dims(along[1:].mean(axis=0), axis), axis)
        # The mean is last on its axis, where UNKNOWN finds it, and "?" alone is first.
        votes: Floats = sums[tuple(np.where(codes == UNKNOWN, -1, np.maximum(codes + 1, 0)))]
        return votes

    def hypothesis(self, index: int) -> Conjunction:
        if index == self.count - 1:
            return ()
        return tuple(int(digit) - 1 for digit in np.unravel_index(index, self._digits))

    def index(self, hypothesis: Conjunction) -> int:
        if not hypothesis:
            return self.count - 1
        return int(np.ravel_multi_index([code + 1 for code in hypothesis], self._digits))

    def constraints(self) -> Ints:
        """Return the (hypotheses,) counts of constraints. The empty concept has the most."""
        counts = np.zeros(1, np.intp)
        for digits in self._digits:
            counts = np.add.outer(counts, np.arange(digits) > 0).ravel()
        return np.append(counts, len(self.shape) + 1)

    @property
    def _digits(self) -> tuple[int, ...]:
        return tuple(width + 1 for width in self.shape)


@dataclass(frozen=True)
class Rectangles:
    """The non-empty rectangles on the whole numbers from 0 to `side` - 1. Instances are (x, y)."""

    side: int

    @property
    def shape(self) -> tuple[int, ...]:
        return self.side, self.side

    @property
    def count(self) -> int:
        return len(self._inside) ** 2

    def cover(self, values: Floats) -> Floats:
        return _both_ways(self._inside, values)

    def votes(self, weights: Floats) -> Floats:
        return _both_ways(self._inside.T, weights)

    def covering(self, x: int, y: int) -> Bools:
        """Return a (hypotheses,) mask of the rectangles that hold a point."""
        return np.outer(self._inside[:, x] > 0, self._inside[:, y] > 0).ravel()

    def hypothesis(self, index: int) -> Rectangle:
        low, high = np.triu_indices(self.side)
        x, y = divmod(index, len(low))
        return int(low[x]), int(high[x]), int(low[y]), int(high[y])

    def maximal(self, alive: Bools) -> list[Rectangle]:
        """Return the members of a (hypotheses,) mask that cannot grow by a step on any side."""
        low, high = np.triu_indices(self.side)
        spans = len(low)
        places = np.full((self.side + 1, self.side + 1), spans)  # off the grid: a row of False
        places[low, high] = np.arange(spans)
        padded = np.pad(alive.reshape(spans, spans), (0, 1))
        stuck = padded[:-1, :-1].copy()
        for grown in (places[low - 1, high], places[low, high + 1]):
            stuck &= ~padded[grown, :-1] & ~padded[:-1, grown]
        return list(map(self.hypothesis, np.flatnonzero(stuck).tolist()))

    @cached_property
    def _inside(self) -> Floats:
        """Return (spans, side): 1 where a span along an axis holds a coordinate."""
        (low, high), at = np.triu_indices(self.side), np.arange(self.side)
        inside: Floats = ((low[:, None] <= at) & (at <= high[:, None])).astype(float)
        return inside


@dataclass(frozen=True, eq=False)
class Concepts:
    """A few concepts of any form, each given by its members."""

    shape: tuple[int, ...]
    members: Floats  # (concepts, instances), 0 or 1

    @property
    def count(self) -> int:
        return len(self.members)

    def cover(self, values: Floats) -> Floats:
        return self.members @ values

    def votes(self, weights: Floats) -> Floats:
        return self.members.T @ weights


def _both_ways(matrix: Floats, values: Floats) -> Floats:
    """Multiply (m², ...) values by the Kronecker square of an (n, m) matrix, to (n², ...)."""
    rows, columns = matrix.shape
    across = (matrix @ values.reshape(columns, -1)).reshape(rows, columns, -1)
    return (matrix @ across).reshape(rows * rows, *values.shape[1:])
