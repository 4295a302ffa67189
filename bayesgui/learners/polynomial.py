"""A polynomial in one input, by least squares or by least absolute error."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.data.table import Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.learners.model import FittedModel, Values
from bayesgui.maths.least_squares.polynomials import Basis, Fits, fit_degrees, in_powers

NEEDS = Needs("A curve", "number", ("number",), single=True, constants=True)
MOST_BASIS_VALUES = 100_000_000
_BLOCK = 20_000


@dataclass(frozen=True, eq=False)
class Polynomial(FittedModel):
    """Weights of polynomials that are orthonormal on the fitted x, which keeps every digit."""

    basis: Basis
    weights: Floats

    def at(self, x: Floats) -> Floats:
        """Return the curve's heights, or NaN where x is missing or they overflow."""
        parts = np.array_split(x, math.ceil(len(x) / _BLOCK) or 1)
        heights = np.concatenate([self.basis.curve(self.weights, part) for part in parts])
        return np.where(np.isfinite(heights) & ~np.isnan(x), heights, np.nan)

    def coefficients(self, origin: float = 0.0) -> Floats:
        """Return the coefficients in powers of x - `origin`, the constant first."""
        count = len(self.weights)
        return in_powers(self.weights, self.basis.powers(origin)[:count, :count])

    def predict(self, inputs: Sequence[Column]) -> Values:
        return Values(self.at(inputs[0].values))


def least_squares(x: Floats, y: Floats, degree: int) -> Fits:
    """Fit every degree up to this one, or up to the highest that the distinct x allow."""
    if len(x) * (degree + 1) > MOST_BASIS_VALUES:
        raise InputError(
            f"Degree {degree} can be fitted to {MOST_BASIS_VALUES // (degree + 1):,} rows at most; "
            "choose a lower degree or fewer rows."
        )
    return fit_degrees(x, y, degree)


def x_and_y(dataset: Dataset) -> tuple[Floats, Floats]:
    return dataset.values(dataset.inputs[0]), dataset.values(dataset.label)
