"""Logistic regression of several classes. The first class's score is held at 0.

Weights are flat: for each later class, its log-odds against the first at the design's centre and
then a slope per input.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats, Ints
from bayesgui.maths.blocks import scratch
from bayesgui.maths.cross_entropy import newton
from bayesgui.maths.cross_entropy.conjugate import conjugate_step
from bayesgui.maths.cross_entropy.design import SAMPLE, Derivatives, Design, totals
from bayesgui.maths.cross_entropy.newton import Fit, line_search, newton_step
from bayesgui.maths.cross_entropy.uncertainty import RULED_OUT, standard_errors
from bayesgui.maths.regression.factor import scattered

_WORKING_COPIES = 2
_LIKELIER = 0.5 + 1e-9
_MOST_SOLVED = 200  # weights under a prior, past which conjugate gradients are quicker


@dataclass(frozen=True, eq=False)
class Labelled:
    """A design that no label has signed, and each row's class."""

    design: Design
    labels: Ints  # (rows,)
    classes: int

    @cached_property
    def sample(self) -> "Labelled":
        if self.design.sample is self.design:
            return self
        labels = self.labels[scattered(self.design.rows, SAMPLE)]
        return Labelled(self.design.sample, labels, self.classes)

    def scores(self, weights: Floats, rows: slice = slice(None)) -> Floats:
        """Return each class's log-odds against the first: (classes, rows)."""
        part = self.design.matrix[:, rows]
        scores = np.empty((self.classes, part.shape[1]))
        scores[0] = 0
        np.matmul(weights.reshape(self.classes - 1, -1), part, out=scores[1:])
        return scores

    def own(self, rows: slice = slice(None)) -> Ints:
        """Return where each row's own class is in its flattened scores: (rows,)."""
        labels = self.labels[rows].astype(np.intp)
        return labels * len(labels) + np.arange(len(labels))


def log_softmax(scores: Floats) -> Floats:
    """Return the log probabilities that have these (classes, ...) scores, exact near 0 too."""
    shifted = scores - scores.max(axis=0)
    behind = shifted < 0
    rest = (np.exp(shifted) * behind).sum(axis=0) + (len(scores) - 1 - behind.sum(axis=0))
    logs: Floats = shifted - np.log1p(rest)
    return logs


def derivatives(data: Labelled, weights: Floats, curvature: bool = True) -> Derivatives:
    """Return the summed cross entropy and its derivatives.

    A row counts as `wrong` unless its own class is likelier than all the others together.
    """
    size = data.classes * len(data.design.matrix)

    def visit(blocks: Iterable[slice]) -> tuple[float, Floats, Floats, int]:
        loss, gradient, wrong = 0.0, np.zeros(len(weights)), 0
        products = np.zeros((size, size) if curvature else 0)
        for block in blocks:
            part, own = data.design.matrix[:, block], data.own(block)
            scores = data.scores(weights, block)
            scores -= scores.max(axis=0)
            loss -= scores.take(own).sum()
            probabilities = np.exp(scores, out=scores)
            sums = probabilities.sum(axis=0)
            loss += np.log(sums).sum()
            probabilities /= sums
            if curvature:
                products += _products(part, probabilities)
            # The other classes' sum keeps the digits that 1 less the own class's would lose.
            probabilities.put(own, 0)
            errors = probabilities.sum(axis=0)
            probabilities.put(own, -errors)
            wrong += int(np.count_nonzero(errors > 1 - _LIKELIER))
            gradient += (probabilities[1:] @ part.T).ravel()
        return loss, gradient, products, wrong

    loss, gradient, products, wrong = totals(visit, data.design.rows, _width(data))
    hessian = _over_pairs(products, data.classes) if curvature else None
    return Derivatives(float(loss), -gradient, hessian, int(wrong))


def overlap(data: Labelled, weights: Floats) -> Floats:
    """Return the Gram matrix of the log-odds between classes that a row has not ruled out."""

    def visit(blocks: Iterable[slice]) -> tuple[Floats]:
        products = np.zeros((data.classes * len(data.design.matrix),) * 2)
        for block in blocks:
            scores = data.scores(weights, block)
            possible = scores - scores.take(data.own(block)) > np.log(RULED_OUT)
            products += _products(data.design.matrix[:, block], possible * 1.0)
        return (products,)

    return _over_pairs(totals(visit, data.design.rows, _width(data))[0], data.classes)


def prior_of(data: Labelled, precision: Floats) -> Floats:
    """Return the weights' precision matrix, when every class's slopes have (inputs,) precisions.

    The first class has its slopes too, so that the fit does not depend on which class that is.
    """
    contrasts = np.eye(data.classes - 1) - 1 / data.classes
    return np.kron(contrasts, np.diag(np.append(0, precision))).astype(float)


def fit(data: Labelled, precision: Floats | None = None) -> Fit:
    """Fit by maximum likelihood, or by MAP given the prior's (inputs,) precisions of slopes."""
    design, counts = data.design, np.bincount(data.labels, minlength=data.classes)
    prior = prior_of(data, np.zeros(len(design.centre)) if precision is None else precision)
    start = np.outer(np.log(counts[1:] / counts[0]), np.eye(len(design.matrix))[0]).ravel()
    if data.sample is not data:  # a sample leads most of the way; a weak prior keeps it finite
        weak = np.diag(np.tile(newton.weak_precision(design), data.classes - 1))
        share = design.sample.rows / design.rows
        start = _minimise(data.sample, start, share * prior + weak, False).weights
    elif precision is not None and len(start) > _MOST_SOLVED:
        return _minimise_without_hessian(data, start, prior, np.append(0, precision))
    return _minimise(data, start, prior, precision is None)


def _minimise_without_hessian(
    data: Labelled, weights: Floats, prior: Floats, precision: Floats
) -> Fit:
    """Run Newton's method under a prior, whose (1 + inputs,) `precision` every class shares."""
    evaluate = partial(derivatives, data)
    here = evaluate(weights, False)
    for iteration in range(newton.MOST_ITERATIONS):
        progress.report(f"Newton iteration {iteration + 1}")
        probabilities = np.exp(log_softmax(data.scores(weights)))
        negative_gradient = here.negative_gradient - prior @ weights
        step = conjugate_step(data.design.matrix, probabilities, precision, negative_gradient)
        if _shift(data, step) < newton.SETTLED or negative_gradient @ step / 2 < newton.NO_GAIN:
            return Fit(weights + step, evaluate(weights + step, False).loss, None)
        before = weights
        weights, here = line_search(evaluate, weights, here, step, prior, False)
        if weights is before:
            break
    return Fit(weights, here.loss, None, converged=False)


def _shift(data: Labelled, step: Floats) -> float:
    """Bound the change that a step makes to any row's log-odds."""
    return float((np.abs(step).reshape(data.classes - 1, -1) @ data.design.max_abs).max())


def _minimise(data: Labelled, weights: Floats, prior: Floats, may_separate: bool) -> Fit:
    """Run Newton's method until its steps are short, or are long and gain nothing."""
    evaluate, last_shift, gain = partial(derivatives, data), np.inf, np.inf
    here = evaluate(weights)
    for iteration in range(newton.MOST_ITERATIONS):
        progress.report(f"Newton iteration {iteration + 1}")
        if may_separate and not here.wrong:
            return _separated_limit(data, weights)
        assert here.hessian is not None
        negative_gradient = here.negative_gradient - prior @ weights
        step = newton_step(here.hessian + prior, negative_gradient)
        shift = _shift(data, step)
        last_gain, gain = gain, float(negative_gradient @ step) / 2
        flat = gain < newton.NO_GAIN
        # Towards a limit the gain falls by e each step, until the Hessian is singular to rounding.
        diverging = last_gain / 2 < gain < RULED_OUT
        if (flat or diverging) and shift >= newton.SETTLED and may_separate:
            gram = overlap(data, weights)
            if not standard_errors(gram, np.eye(len(gram)), gram)[1].all():
                return Fit(weights, here.loss, "partial")
        if flat or shift < newton.SETTLED:
            return Fit(weights + step, here.loss_after(step), None)
        # Close to the end of a large fit, the Hessian hardly changes and is not worth a pass.
        curvature = data.sample is data or shift > min(3, 0.2 * last_shift)
        before, last_shift = weights, shift
        weights, here = line_search(evaluate, weights, here, step, prior, curvature)
        if weights is before:
            break
    return Fit(weights, here.loss, None, converged=False)


def _separated_limit(data: Labelled, weights: Floats) -> Fit:
    """Return the limit of scaling up weights that get every row right."""
    scores, own = data.scores(weights), data.own()
    margins = scores.take(own) - scores
    margins.put(own, np.inf)
    return Fit(weights * (newton.CERTAIN / margins.min()), 0.0, "complete")


def _width(data: Labelled) -> int:
    return _WORKING_COPIES * data.classes * len(data.design.matrix)


def _products(part: Floats, factors: Floats) -> Floats:
    """Return the Gram matrix of (terms, rows) values times each of (classes, rows) factors."""
    weighted = scratch("weighted", len(factors), *part.shape)
    flat = np.multiply(factors[:, None], part, out=weighted).reshape(-1, part.shape[1])
    return flat @ flat.T


def _over_pairs(products: Floats, classes: int) -> Floats:
    """Sum over pairs of classes the curvature of their log-odds, which cancels no digits."""
    terms, each = len(products) // classes, np.arange(classes)
    blocks = -products.reshape(classes, terms, classes, terms)
    blocks[each, :, each] = 0
    blocks[each, :, each] = -blocks.sum(axis=2)
    return blocks[1:, :, 1:].reshape((len(products) - terms,) * 2)
