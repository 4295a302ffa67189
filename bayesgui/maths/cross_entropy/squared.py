"""The same sigmoid under squared loss, to compare with."""

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats
from bayesgui.maths.cross_entropy.design import Design
from bayesgui.maths.cross_entropy.losses import sigmoid
from bayesgui.maths.cross_entropy.newton import newton_step

_MOST_ITERATIONS = 80


def derivatives(data: Design, weights: Floats) -> tuple[float, Floats, Floats]:
    """Return the summed squared error, its (n,) negative gradient and (n, n) Gauss-Newton term."""
    errors = sigmoid(-(weights @ data.matrix))
    jacobian = data.matrix * (errors * (1 - errors))
    return float(errors @ errors), 2 * jacobian @ errors, 2 * jacobian @ jacobian.T


def fit(data: Design, weights: Floats) -> Floats | None:
    """Return the local minimum reached from `weights`, or None if the curve steepens for ever."""
    if data.sample is not data and (rough := fit(data.sample, weights)) is not None:
        weights = rough
    loss, negative_gradient, curvature = derivatives(data, weights)
    for _ in range(_MOST_ITERATIONS):
        progress.check()
        step = newton_step(curvature, negative_gradient)
        if negative_gradient @ step <= 1e-13 * loss:
            return weights if np.abs(step) @ data.max_abs < 0.1 else None
        for _ in range(40):
            there = derivatives(data, weights + step)
            if there[0] < loss:
                break
            step /= 2
        else:
            return None
        weights, (loss, negative_gradient, curvature) = weights + step, there
    return weights if np.abs(step) @ data.max_abs < 1e-3 else None
