"""Newton's method on the cross entropy, and the fit that it leads to."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats
from bayesgui.maths.cross_entropy.design import Derivatives, Design, derivatives
from bayesgui.maths.cross_entropy.separation import Separation, separation

SETTLED = 1e-5  # a step that changes no row's log-odds by more leaves an error near its square
NO_GAIN = 1e-11  # in nats: where a fit that is running off to a limit is stopped
_UNMOVED = 1e-7  # a step that short changes the standard errors by less than that part
_PATIENCE = 14  # iterations before the rows are tested for separation
MOST_ITERATIONS = 300
_LONGEST = 1e3  # in log-odds: where the loss is flat, Newton's step is astronomical
CERTAIN = 40.0  # log-odds at which a probability rounds to 1


@dataclass(frozen=True, eq=False)
class Fit:
    """The best weights or, if the rows are separated, some that give the limit's probabilities."""

    weights: Floats  # (1 + inputs,)
    loss: float  # without the prior's share
    separation: Separation | None
    converged: bool = True
    hessian: Floats | None = None  # of the loss at the weights, if the last pass gave it


def newton_step(hessian: Floats, negative_gradient: Floats) -> Floats:
    """Return the (n,) step for an (n, n) Hessian, scaled first so that units do not matter."""
    scale = np.sqrt(np.maximum(hessian.diagonal(), 1e-290))
    balanced = hessian / scale / scale[:, None]
    balanced.flat[:: len(scale) + 1] += 1e-15 * len(scale)
    step: Floats = np.linalg.solve(balanced, negative_gradient / scale) / scale
    return step


def line_search(
    evaluate: Callable[[Floats, bool], Derivatives],
    weights: Floats,
    here: Derivatives,
    step: Floats,
    precision: Floats,
    curvature: bool = True,
) -> tuple[Floats, Derivatives]:
    """Take an (n,) step, halved until the loss falls by enough (Armijo's condition).

    `precision` is the prior's, (n, n). Without `curvature`, the last Hessian is kept.
    """
    step = step / max(abs(step[0]) / _LONGEST, 1)
    prior_gradient = precision @ weights
    slope = float((here.negative_gradient - prior_gradient) @ step)
    linear, quadratic = float(prior_gradient @ step), float(step @ precision @ step) / 2
    slack = 1e-13 * (here.loss + float(prior_gradient @ weights) / 2)
    for halvings in range(60):
        length = 0.5**halvings
        moved, penalty = weights + length * step, length * (linear + length * quadratic)
        there = evaluate(moved, curvature)
        if there.loss + penalty <= here.loss + slack - 0.3 * length * slope:
            return moved, there if curvature else replace(there, hessian=here.hessian)
    return weights, here


def fit(data: Design, precision: Floats | None = None) -> Fit:
    """Fit by maximum likelihood, or by MAP given the prior's (inputs,) precisions of slopes."""
    size = len(data.matrix)
    prior = np.zeros(size) if precision is None else np.append(0, precision)
    start = np.zeros(size)
    if data.sample is not data:  # a sample leads most of the way; a weak prior keeps it finite
        share = data.sample.rows / data.rows
        start = _minimise(data.sample, start, share * prior + weak_precision(data), False).weights
    elif precision is None:
        start = _discriminant(data)
    return _minimise(data, start, prior, precision is None)


def _discriminant(data: Design) -> Floats:
    """Return weights to start from, which spare Newton's method its slow first steps.

    For Gaussian classes they are twice the least-squares fit to the signs, over 1 - R². That factor
    is held to 2, since other classes may be far from Gaussian.
    """
    sums = data.matrix.sum(axis=1)
    fitted = newton_step(data.matrix @ data.matrix.T, sums)
    return 2 * fitted / max(1 - float(fitted @ sums) / data.rows, 0.5)


def weak_precision(data: Design) -> Floats:
    """Return the (1 + inputs,) precisions of a prior that just keeps a sample's fit finite."""
    squares: Floats = (data.sample.matrix**2).mean(axis=1) + (1e-3 * data.max_abs) ** 2
    return 0.01 * squares


def _minimise(data: Design, weights: Floats, prior: Floats, may_separate: bool) -> Fit:
    """Run Newton's method from `weights`, under a prior of (1 + inputs,) precisions.

    A Newton step that changes every margin by less than 1 proves that the minimum is finite,
    so the slower test for separation is needed only when the steps stay long.
    """
    evaluate, precision = partial(derivatives, data), np.diag(prior)
    here, last_shift, separated, curvature = evaluate(weights), np.inf, None, True
    for iteration in range(MOST_ITERATIONS):
        progress.report(f"Newton iteration {iteration + 1}")
        if may_separate and not here.wrong and (limit := _separated_limit(data, weights)):
            return limit
        assert here.hessian is not None
        negative_gradient = here.negative_gradient - prior * weights
        step = newton_step(here.hessian + precision, negative_gradient)
        shift, gain = float(np.abs(step) @ data.max_abs), float(negative_gradient @ step) / 2
        if shift >= SETTLED and gain < 1e-13 * here.loss:  # near-copies of an input cancel
            shift = float(np.abs(step @ data.matrix).max())
        if shift < SETTLED and not separated:
            hessian = here.hessian if curvature and shift < _UNMOVED else None
            return Fit(weights + step, here.loss_after(step), None, hessian=hessian)
        flat = gain < (NO_GAIN if separated else 1e-22 * max(here.loss, 1))
        if may_separate and (flat or iteration == _PATIENCE):
            may_separate, (separated, plane) = False, separation(data, weights)
            if separated == "complete" and (limit := _separated_limit(data, plane)):
                return limit
        if flat:
            return Fit(weights, here.loss, separated)
        # Close to the end of a large fit, the Hessian hardly changes and is not worth a pass.
        curvature = (
            data.sample is data or shift > min(0.9, 0.1 * last_shift) or separated is not None
        )
        before, last_shift = weights, shift
        weights, here = line_search(evaluate, weights, here, step, precision, curvature)
        if weights is before:
            break
    return Fit(weights, here.loss, separated, converged=separated is not None)


def _separated_limit(data: Design, weights: Floats) -> Fit | None:
    """Return the limit of scaling up the weights, if they get every row right beyond rounding."""
    margins = weights @ data.matrix
    if (margins <= 1e-10 * (np.abs(weights) @ np.abs(data.matrix))).any():
        return None
    return Fit(weights * (CERTAIN / margins.min()), 0.0, "complete")
