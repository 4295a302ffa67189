"""A polynomial in one input, by least squares or by least absolute error."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data.table import Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.learners.model import FittedModel, Values
from bayesgui.maths.least_squares.absolute import least_absolute
from bayesgui.maths.least_squares.noise import GAUSSIAN, NOISES, NoiseName
from bayesgui.maths.least_squares.polynomials import Basis, Fits, fit_degrees, in_powers
from bayesgui.notices import Notice

NEEDS = Needs("A curve", "number", ("number",), single=True, constants=("number",))
MOST_BASIS_VALUES = 100_000_000
_BLOCK = 20_000

EXACT = Notice("The fit is exact, so the likelihood grows without bound as σ shrinks: no σ is ML.")
_TIE = Notice("It is a tie: other curves have the same absolute error, and are just as likely.")
_UNWRITABLE = Notice(
    "Some coefficients are too large or small to write, though the curve is right.", warning=True
)


@dataclass(frozen=True)
class Options:
    degree: int = 1
    noise: NoiseName = "gaussian"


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


@dataclass(frozen=True, eq=False)
class MlPolynomial(Polynomial):
    """The maximum-likelihood polynomial also estimates the noise around it."""

    options: Options
    loss: float  # squared or absolute, by the noise
    sse: float
    sigma: float  # the ML estimate; 0 for an exact fit
    unbiased_variance: float  # NaN when no row is left over to estimate it
    standard_errors: Floats | None  # (degree + 1,), under Gaussian noise, if the rows give them

    @property
    def underdetermined(self) -> bool:
        return len(self.weights) <= self.options.degree

    def coefficients(self, origin: float = 0.0) -> Floats:
        """Return all (degree + 1,) that were asked for, with 0 for those left undetermined."""
        return padded_to(self.options.degree, super().coefficients(origin))


@dataclass(frozen=True, eq=False)
class Fit:
    model: MlPolynomial
    squares: Fits  # by least squares, whatever the noise, with the basis at every row
    notices: tuple[Notice, ...]


def fit(dataset: Dataset, options: Options) -> Fit:
    """Fit the polynomial that makes the dataset likeliest under the options' noise."""
    (x, y), noise = x_and_y(dataset), NOISES[options.noise]
    squares = least_squares(x, y, options.degree)
    weights, determined = squares.weights, squares.degree == options.degree
    loss = sse = least = float(squares.sse[-1])
    notices = [] if determined else [_underdetermined(options.degree, squares.degree)]
    if noise is not GAUSSIAN and least:
        found = least_absolute(squares.values, y)
        weights, loss = found.weights, found.loss
        sse += float(np.sum((weights - squares.weights) ** 2))
        notices += [_TIE] if found.tied else []
    notices += [] if loss else [EXACT]
    spare = len(x) - squares.degree - 1
    variance = least / spare if spare else math.nan
    estimable = noise is GAUSSIAN and determined and spare
    model = MlPolynomial(
        dataset.schema,
        squares.basis,
        weights,
        options,
        loss=loss,
        sse=sse,
        sigma=noise.ml_sigma(loss, len(x)),
        unbiased_variance=variance,
        standard_errors=squares.standard_errors(math.sqrt(variance)) if estimable else None,
    )
    return Fit(model, squares, (*notices, *unwritable(model)))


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


def padded_to(degree: int, coefficients: Floats) -> Floats:
    """Return (degree + 1,) coefficients, with 0 for the powers that are lacking."""
    return np.pad(coefficients, (0, degree + 1 - len(coefficients)))


def unwritable(model: Polynomial) -> list[Notice]:
    """Say so if a coefficient is beyond a float's range."""
    return [] if np.isfinite(model.coefficients()).all() else [_UNWRITABLE]


def _underdetermined(wanted: int, reached: int) -> Notice:
    text = (
        f"Underdetermined: {wanted + 1} coefficients, but only "
        f"{words.counted(reached + 1, 'distinct x', 'distinct x')}. Endless curves fit equally "
        "well; this is the one of lowest degree."
    )
    return Notice(text, warning=True, advice="Add points, or a prior.")
