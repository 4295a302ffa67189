"""The rows to fit, and the one pass over them that every fit is made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.maths.blocks import map_shares, scratch

SAMPLE = 1 << 14
_DEPENDENT = 1e-13  # of a column's sum of squares, left once the earlier ones are taken out
_WORKING_COPIES = 4  # values made per entry of a block, which keeps blocks within the cache


@dataclass(frozen=True, eq=False)
class Design:
    """Weights are the log-odds at `centre`, then a slope per input in its own unit."""

    # A row of ones, then a centred input per row, all negated where the label is 0. So
    # `weights @ matrix` is each row's margin: the log-odds in favour of its true label.
    matrix: Floats
    centre: Floats  # near the medians, which an outlier cannot drag away from the other rows
    reach: Floats  # the largest size in each row of the matrix

    @property
    def rows(self) -> int:
        return int(self.matrix.shape[1])

    @property
    def signs(self) -> Floats:
        signs: Floats = self.matrix[0]
        return signs

    @cached_property
    def mean(self) -> Floats:
        return self.centre + self.matrix[1:] @ self.signs / self.rows

    @cached_property
    def spread(self) -> Floats:
        squares = np.einsum("in,in->i", self.matrix[1:], self.matrix[1:]) / self.rows
        spread: Floats = np.sqrt(squares - (self.mean - self.centre) ** 2)
        return spread

    @cached_property
    def sample(self) -> "Design":
        if self.rows <= 4 * SAMPLE:
            return self
        return replace(self, matrix=self.matrix.take(_scattered(self.rows, SAMPLE), axis=1))

    def only(self, inputs: Ints) -> "Design":
        kept = np.append(0, inputs + 1)
        return Design(self.matrix[kept], self.centre[inputs], self.reach[kept])

    def coefficients(self, weights: Floats) -> Floats:
        """The constant, then the slopes, for inputs as they were given."""
        return np.append(weights[0] - weights[1:] @ self.centre, weights[1:])


@dataclass(frozen=True, eq=False)
class Slopes:
    loss: float
    downhill: Floats  # minus the gradient
    hessian: Floats | None
    wrong: int  # rows whose margin is not above 0


def design(inputs: Sequence[Floats], labels: Bools) -> Design:
    """`inputs` must be finite, and none constant."""
    matrix, some = np.empty((len(inputs) + 1, len(labels))), _scattered(len(labels), 1001)
    centre = np.array([np.sort(values[some])[len(some) // 2] for values in inputs])

    def fill(blocks: Iterable[slice]) -> Floats:
        reach = np.zeros(len(matrix))
        for block in blocks:
            part = matrix[:, block]
            np.subtract(2.0 * labels[block], 1, out=part[0])
            for row, values, middle in zip(part[1:], inputs, centre, strict=True):
                np.subtract(values[block], middle, out=row)
                row *= part[0]
            reach = np.max([reach, part.max(axis=1), -part.min(axis=1)], axis=0)
        return reach

    return Design(matrix, centre, np.max(map_shares(fill, len(labels), len(matrix)), axis=0))


def independent(data: Design) -> Ints:
    """The inputs that are no linear function of those before them."""
    for matrix in dict.fromkeys((data.sample, data)):
        gram, kept = matrix.matrix @ matrix.matrix.T, []
        for index, whole in enumerate(gram.diagonal().copy()):
            if gram[index, index] > _DEPENDENT * whole:
                kept.append(index)
                gram -= np.outer(gram[index], gram[index] / gram[index, index])
        if len(kept) == len(gram):
            break
    return np.array(kept[1:], np.intp) - 1


def slopes(data: Design, weights: Floats, curvature: bool = True) -> Slopes:
    """The cross entropy at `weights`, and its derivatives."""
    size = len(weights)

    def visit(blocks: Iterable[slice]) -> tuple[float, Floats, Floats, int]:
        loss, downhill, hessian, wrong = 0.0, np.zeros(size), np.zeros((size, size)), 0
        for block in blocks:
            part = data.matrix[:, block]
            margins, small, errors = scratch("logistic", 3, part.shape[1])
            np.matmul(weights, part, out=margins)
            wrong += int(np.count_nonzero(margins <= 0))
            np.exp(np.negative(np.abs(margins, out=small), out=small), out=small)
            loss += np.log1p(small, out=errors).sum() - np.minimum(margins, 0, out=errors).sum()
            # The chance given to the wrong label is `small` or 1, over 1 + `small`.
            np.maximum(small, margins < 0, out=errors)
            total = np.add(small, 1, out=margins)
            errors /= total
            downhill += part @ errors
            if curvature:
                np.divide(np.sqrt(small, out=small), total, out=small)
                weighted = np.multiply(part, small, out=scratch("weighted", *part.shape))
                hessian += weighted @ weighted.T
        return loss, downhill, hessian, wrong

    shares = map_shares(visit, data.rows, _WORKING_COPIES * size)
    loss, downhill, hessian, wrong = (np.sum(each, 0) for each in zip(*shares, strict=True))
    return Slopes(float(loss), downhill, hessian if curvature else None, int(wrong))


def _scattered(rows: int, most: int) -> Ints:
    """Up to `most` rows in order, spread so that no repeating pattern in the table is missed."""
    if rows <= most:
        return np.arange(rows)
    places = np.arange(most)
    return ((places + places**2 * 0.6180339887 % 1) * (rows / most)).astype(np.intp)
