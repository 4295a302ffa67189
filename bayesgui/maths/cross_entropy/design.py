"""The design matrix, and the one pass over it that every fit is made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.maths.blocks import map_shares, scratch
from bayesgui.maths.cross_entropy import losses

SAMPLE = 1 << 14
_DEPENDENT = 1e-13  # of a column's sum of squares, left once the earlier ones are taken out
_WORKING_COPIES = 4  # values made per entry of a block, which keeps blocks within the cache
_TEMPORARIES = 16  # values made per row by the two losses


@dataclass(frozen=True, eq=False)
class Design:
    """A signed design matrix. Its weights are the log-odds at `centre`, then a slope per input."""

    # A row of ones, then a centred input per row, all negated where the label is 0. So
    # `weights @ matrix` is each row's margin: the log-odds in favour of its true label.
    matrix: Floats  # (1 + inputs, rows)
    centre: Floats  # (inputs,) near the medians, which an outlier cannot drag away
    max_abs: Floats  # (1 + inputs,) the largest size in each row of the matrix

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
    def std(self) -> Floats:
        squares = np.einsum("in,in->i", self.matrix[1:], self.matrix[1:]) / self.rows
        std: Floats = np.sqrt(squares - (self.mean - self.centre) ** 2)
        return std

    @cached_property
    def sample(self) -> "Design":
        if self.rows <= 4 * SAMPLE:
            return self
        return replace(self, matrix=self.matrix.take(_scattered(self.rows, SAMPLE), axis=1))

    def only(self, inputs: Ints) -> "Design":
        kept = np.append(0, inputs + 1)
        return Design(self.matrix[kept], self.centre[inputs], self.max_abs[kept])

    def coefficients(self, weights: Floats) -> Floats:
        """Return the constant, then the slopes, for uncentred inputs: (1 + inputs,)."""
        return np.append(weights[0] - weights[1:] @ self.centre, weights[1:])


@dataclass(frozen=True, eq=False)
class Derivatives:
    loss: float
    negative_gradient: Floats  # (1 + inputs,)
    hessian: Floats | None  # (1 + inputs, 1 + inputs)
    wrong: int  # rows whose margin is not above 0


def design(inputs: Sequence[Floats], labels: Bools) -> Design:
    """Return the design of (rows,) labels and inputs, which must be finite and not constant."""
    matrix, some = np.empty((len(inputs) + 1, len(labels))), _scattered(len(labels), 1001)
    centre = np.array([np.sort(values[some])[len(some) // 2] for values in inputs])

    def fill(blocks: Iterable[slice]) -> Floats:
        max_abs = np.zeros(len(matrix))
        for block in blocks:
            part = matrix[:, block]
            np.subtract(2.0 * labels[block], 1, out=part[0])
            for row, values, middle in zip(part[1:], inputs, centre, strict=True):
                np.subtract(values[block], middle, out=row)
                row *= part[0]
            max_abs = np.max([max_abs, part.max(axis=1), -part.min(axis=1)], axis=0)
        return max_abs

    return Design(matrix, centre, np.max(map_shares(fill, len(labels), len(matrix)), axis=0))


def independent(data: Design) -> Ints:
    """Return the places of the inputs that are no linear function of those before them."""
    for matrix in dict.fromkeys((data.sample, data)):
        gram, kept = matrix.matrix @ matrix.matrix.T, []
        for index, whole in enumerate(gram.diagonal().copy()):
            if gram[index, index] > _DEPENDENT * whole:
                kept.append(index)
                gram -= np.outer(gram[index], gram[index] / gram[index, index])
        if len(kept) == len(gram):
            break
    return np.array(kept[1:], np.intp) - 1


def derivatives(data: Design, weights: Floats, curvature: bool = True) -> Derivatives:
    """Return the summed cross entropy at (1 + inputs,) `weights`, and its derivatives."""
    size = len(weights)

    def visit(blocks: Iterable[slice]) -> tuple[float, Floats, Floats, int]:
        loss, negative_gradient, hessian, wrong = 0.0, np.zeros(size), np.zeros((size, size)), 0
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
            negative_gradient += part @ errors
            if curvature:
                np.divide(np.sqrt(small, out=small), total, out=small)
                weighted = np.multiply(part, small, out=scratch("weighted", *part.shape))
                hessian += weighted @ weighted.T
        return loss, negative_gradient, hessian, wrong

    shares = map_shares(visit, data.rows, _WORKING_COPIES * size)
    loss, negative_gradient, hessian, wrong = (
        np.sum(each, 0) for each in zip(*shares, strict=True)
    )
    return Derivatives(float(loss), negative_gradient, hessian if curvature else None, int(wrong))


def row_losses(data: Design, weights: Floats) -> tuple[Floats, float]:
    """Return each row's cross entropy at `weights`, (rows,), and the summed squared error."""
    costs = np.empty(data.rows)

    def visit(blocks: Iterable[slice]) -> float:
        error = 0.0
        for block in blocks:
            margins = weights @ data.matrix[:, block]
            costs[block] = losses.log_loss(margins)
            error += losses.squared_error(margins).sum()
        return error

    return costs, float(sum(map_shares(visit, data.rows, _TEMPORARIES)))


def _scattered(rows: int, most: int) -> Ints:
    """Return up to `most` rows in order, spaced so that no repeating pattern is missed."""
    if rows <= most:
        return np.arange(rows)
    places = np.arange(most)
    return ((places + places**2 * 0.6180339887 % 1) * (rows / most)).astype(np.intp)
