"""The same sigmoid under squared loss, to compare with."""

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats
from bayesgui.maths.cross_entropy.costs import sigmoid
from bayesgui.maths.cross_entropy.design import Design
from bayesgui.maths.cross_entropy.newton import direction

_MOST_ITERATIONS = 80


def slopes(data: Design, weights: Floats) -> tuple[float, Floats, Floats]:
    """The summed squared error, minus its gradient, and Gauss and Newton's curvature."""
    errors = sigmoid(-(weights @ data.matrix))
    pulls = data.matrix * (errors * (1 - errors))
    return float(errors @ errors), 2 * pulls @ errors, 2 * pulls @ pulls.T


def fit(data: Design, weights: Floats) -> Floats | None:
    """The local minimum downhill of `weights`; None if the curve steepens for ever instead."""
    if data.sample is not data and (rough := fit(data.sample, weights)) is not None:
        weights = rough
    loss, downhill, curvature = slopes(data, weights)
    for _ in range(_MOST_ITERATIONS):
        progress.check()
        step = direction(curvature, downhill)
        if downhill @ step <= 1e-13 * loss:
            return weights if np.abs(step) @ data.reach < 0.1 else None
        for _ in range(40):
            there = slopes(data, weights + step)
            if there[0] < loss:
                break
            step /= 2
        else:
            return None
        weights, (loss, downhill, curvature) = weights + step, there
    return weights if np.abs(step) @ data.reach < 1e-3 else None
