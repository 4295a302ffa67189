"""The design matrix, and the one pass over it that every fit is made of."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add
from typing import Any

import numpy as np

from bayesgui.arrays import Bools, Floats
from bayesgui.maths.blocks import map_shares, scratch
from bayesgui.maths.cross_entropy import losses
from bayesgui.maths.cross_entropy.uncertainty import RULED_OUT
from bayesgui.maths.regression import factor
from bayesgui.maths.regression.factor import Dependence, scattered

SAMPLE = 1 << 14
_DEPENDENT = 3e-7  # of a column's length, left once the earlier ones are taken out
_WORKING_COPIES = 3  # values made per entry of a block, which keeps blocks within the cache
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
        """Return SAMPLE scattered rows of a long design, or else the design itself."""
        if self.rows <= 4 * SAMPLE:
            return self
        return replace(self, matrix=self.matrix.take(scattered(self.rows, SAMPLE), axis=1))

    def without(self, inputs: Collection[int]) -> "Design":
        if not inputs:
            return self
        kept = np.delete(np.arange(len(self.matrix)), [place + 1 for place in inputs])
        return Design(self.matrix[kept], self.centre[kept[1:] - 1], self.max_abs[kept])


@dataclass(frozen=True, eq=False)
class Derivatives:
    """The summed cross entropy at some weights, and its derivatives there."""

    loss: float
    negative_gradient: Floats  # (1 + inputs,)
    hessian: Floats | None  # (1 + inputs, 1 + inputs)
    wrong: int  # rows whose margin is not above 0

    def loss_after(self, step: Floats) -> float:
        """Return the loss after a short (1 + inputs,) step, by its quadratic approximation."""
        assert self.hessian is not None
        return self.loss - float((self.negative_gradient - self.hessian @ step / 2) @ step)


def design(inputs: Sequence[Floats], labels: Bools) -> Design:
    """Return the design of (rows,) labels and inputs, which must be finite and not constant."""
    matrix, centre = np.empty((len(inputs) + 1, len(labels))), factor.middles(inputs)

    def fill(blocks: Iterable[slice]) -> Floats:
        max_abs = np.zeros(len(matrix))
        for block in blocks:
            part = matrix[:, block]
            np.subtract(2.0 * labels[block], 1, out=part[0])
            factor.centre_into(part[1:], inputs, centre, block)
            part[1:] *= part[0]
            max_abs = np.maximum(max_abs, np.maximum(part.max(axis=1), -part.min(axis=1)))
        return max_abs

    shares = map_shares(fill, len(labels), _WORKING_COPIES * len(matrix))
    return Design(matrix, centre, reduce(np.maximum, shares))


def dependent(data: Design) -> Dependence:
    """Find the inputs that are a linear function of those before them."""
    if factor.well_conditioned(data.sample.matrix @ data.sample.matrix.T):
        return {}
    square = factor.triangular_factor(list(data.matrix), np.zeros(len(data.matrix)))
    sizes = np.linalg.norm(square + np.outer(square[:, 0], np.append(0, data.centre)), axis=0)
    return factor.among_inputs(factor.dependence(square, sizes, _DEPENDENT))


def overlap(data: Design, weights: Floats) -> Floats:
    """Return the Gram matrix of the rows whose wrong label the weights have not ruled out."""

    def visit(blocks: Iterable[slice]) -> Floats:
        gram = np.zeros((len(weights), len(weights)))
        for block in blocks:
            part = data.matrix[:, block]
            part = part[:, weights @ part < -np.log(RULED_OUT)]
            gram += part @ part.T
        return gram

    gram: Floats = np.sum(map_shares(visit, data.rows, _WORKING_COPIES * len(weights)), axis=0)
    return gram


def mean_in_doubt(data: Design, weights: Floats) -> Floats:
    """Return the (inputs,) mean of the rows where no class is ruled out, or of all if none is so.

    `weights` are (..., 1 + inputs), with a row for each class after the first.
    """
    scores = np.atleast_2d(weights) @ data.matrix
    in_doubt = scores.max(axis=0, initial=0) - scores.min(axis=0, initial=0) < -np.log(RULED_OUT)
    return replace(data, matrix=data.matrix[:, in_doubt]).mean if in_doubt.any() else data.mean


def totals(
    visit: Callable[[Iterable[slice]], tuple[Any, ...]], rows: int, width: int
) -> tuple[Any, ...]:
    """Add up each of the values that `visit` gives for a share of the rows."""
    return reduce(lambda one, other: tuple(map(add, one, other)), map_shares(visit, rows, width))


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

    loss, negative_gradient, hessian, wrong = totals(visit, data.rows, _WORKING_COPIES * size)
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
