"""Least squares on several inputs, all from the triangular factor of the inputs and y."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.least_squares.variance import Anova
from bayesgui.maths.regression.factor import (
    ROUNDING,
    Dependence,
    among_inputs,
    dependence,
    middles,
    square_factor,
    triangular_factor,
)

_DEPENDENT = 1e-9  # of an input's length, left once the earlier ones are taken out


@dataclass(frozen=True, eq=False)
class LinearFit:
    """The arrays are for the inputs that are not `dependent`."""

    dependent: Dependence
    centre: Floats  # (inputs,); 0 without an intercept
    level: float  # the height at the centre
    slopes: Floats  # (inputs,)
    coefficients: Floats  # (parameters,): the constant if there is one, then the slopes
    standard_errors: Floats  # (parameters,); NaN if no row is left over
    inflation: Floats  # (inputs,) the factor by which the other inputs raise a slope's variance
    anova: Anova


def fit_linear(inputs: Sequence[Floats], y: Floats, intercept: bool) -> LinearFit:
    """Fit (rows,) y to finite (rows,) inputs, leaving out those that earlier ones determine."""
    rows, first = len(y), int(intercept)
    centre = np.append(0, middles([*inputs, y]))
    factor = triangular_factor([np.broadcast_to(1.0, rows), *inputs, y], centre)
    uncentred = factor + np.outer(factor[:, 0], centre)
    sizes = np.linalg.norm(uncentred, axis=0)
    if not intercept:
        factor, sizes, centre = square_factor(uncentred[:, 1:]), sizes[1:], 0 * centre[1:]
    dependent = dependence(factor[:-1, :-1], sizes[:-1], _DEPENDENT)
    if dependent:
        kept = np.delete(np.arange(len(factor)), list(dependent))
        factor, sizes, centre = square_factor(factor[:, kept]), sizes[kept], centre[kept]

    inverse, projections = np.linalg.inv(factor[:-1, :-1]), factor[:-1, -1]
    weights, spreads = inverse @ projections, np.linalg.norm(factor[first:], axis=0)
    inflation = np.sum((inverse[first:] * spreads[first:-1, None]) ** 2, axis=1)
    noise = ROUNDING * (sizes[-1] + np.abs(weights[first:]) @ sizes[first:-1])
    sse = float(factor[-1, -1] ** 2) if abs(factor[-1, -1]) > noise and rows > len(weights) else 0.0
    level, coefficients = 0.0, weights.copy()
    if intercept:
        level = float(weights[0] + centre[-1])
        coefficients[0] = level - weights[1:] @ centre[1:-1]
        inverse[0] -= centre[1:-1] @ inverse[1:]
    unit_errors = np.hypot.reduce(inverse, axis=1, initial=0)
    coefficients[np.abs(coefficients) < noise / math.sqrt(rows) * unit_errors] = 0
    anova = Anova(rows, len(weights), intercept, float(spreads[-1] ** 2), sse)
    return LinearFit(
        dependent=among_inputs(dependent) if intercept else dependent,
        centre=centre[first:-1],
        level=level,
        slopes=weights[first:],
        coefficients=coefficients,
        standard_errors=math.sqrt(anova.variance) * unit_errors,
        inflation=inflation,
        anova=anova,
    )
