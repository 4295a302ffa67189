"""Polynomials through the origin: least squares under the constraint h(0) = 0."""

from dataclasses import replace

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.least_squares.polynomials import Fits, fit_degrees
from bayesgui.maths.regression.factor import ROUNDING


def fit_through_origin(x: Floats, y: Floats, degree: int) -> tuple[Fits, Floats]:
    """Fit (rows,) y to (rows,) x with no constant term.

    Returns the fit, whose `sse` is for its own degree alone, and the (degree, degree + 1)
    orthonormal directions in which its weights are free. The origin joins the points, which costs
    such a curve nothing and lets the basis count it among the distinct x.
    """
    fits = fit_degrees(np.append(x, 0), np.append(y, 0), degree)
    free = np.linalg.qr(fits.values[:, -1:], "complete")[0][:, 1:].T
    weights = free @ fits.weights @ free
    sse = float(fits.sse[-1] + np.sum((weights - fits.weights) ** 2))
    exact = sse <= (2 * ROUNDING) ** 2 * (y @ y) or len(free) == len(x)
    constrained = replace(
        fits,
        values=fits.values[:, :-1],
        weights=weights,
        residuals=fits.residuals_of(weights)[:-1],
        sse=np.array([0.0 if exact else sse]),
    )
    return constrained, free
