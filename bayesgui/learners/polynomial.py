"""A polynomial in one input, by least squares or by least absolute error."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data.table import Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.learners.estimates import Estimates
from bayesgui.learners.model import FittedModel, Values
from bayesgui.learners.terms import CONSTANT
from bayesgui.maths.least_squares.absolute import least_absolute
from bayesgui.maths.least_squares.noise import GAUSSIAN, NOISES, NoiseName
from bayesgui.maths.least_squares.origin import fit_through_origin
from bayesgui.maths.least_squares.polynomials import Basis, Fits, fit_degrees, in_powers
from bayesgui.maths.least_squares.variance import Anova
from bayesgui.notices import Notice

NEEDS = Needs("A curve", "number", ("number",), single=True, constants=("number",))
MOST_BASIS_VALUES = 100_000_000
_BLOCK = 20_000
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

EXACT = Notice("The fit is exact, so the likelihood grows without bound as σ shrinks: no σ is ML.")
_TIE = Notice("It is a tie: other curves have the same absolute error, and are just as likely.")
_UNWRITABLE = Notice(
    "Some coefficients are too large or small to write, though the curve is right.", warning=True
)


@dataclass(frozen=True)
class Options:
    degree: int = 1
    noise: NoiseName = "gaussian"
    intercept: bool = True  # without one, the curve passes through the origin


@dataclass(frozen=True, eq=False)
class Polynomial(FittedModel):
    """Weights of polynomials that are orthonormal on the fitted x, which keeps every digit."""

    basis: Basis
    weights: Floats

    @property
    def term_names(self) -> list[str]:
        name = self.schema.inputs[0].name
        return [power_name(name, power) for power in range(1, len(self.coefficients()))]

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
    anova: Anova  # of this curve's own squared error
    sigma: float  # the ML estimate; 0 for an exact fit
    unbiased_variance: float  # of the least-squares fit; NaN when no row is left over
    # (degree + 1,); NaN under Laplace noise, or if the rows do not give them.
    standard_errors: Floats

    @property
    def sse(self) -> float:
        return self.anova.sse

    @cached_property
    def estimates(self) -> Estimates:
        """These begin with the constant only if there is an intercept."""
        fitted = slice(0 if self.options.intercept else 1, None)
        names, values = (CONSTANT, *self.term_names), self.coefficients()
        errors = self.standard_errors[fitted]
        return Estimates(names[fitted], values[fitted], errors, self.anova.freedom)

    @property
    def underdetermined(self) -> bool:
        return len(self.weights) <= self.options.degree

    def coefficients(self, origin: float = 0.0) -> Floats:
        """Return all (degree + 1,) that were asked for, with 0 for those left undetermined."""
        found = padded_to(self.options.degree, super().coefficients(origin))
        if not self.options.intercept and not origin:
            found[0] = 0
        return found


@dataclass(frozen=True, eq=False)
class Fit:
    model: MlPolynomial
    squares: Fits  # by least squares, whatever the noise, with the basis at every row
    notices: tuple[Notice, ...]


def fit(dataset: Dataset, options: Options) -> Fit:
    """Fit the polynomial that makes the dataset likeliest under the options' noise."""
    (x, y), noise = x_and_y(dataset), NOISES[options.noise]
    squares, free = (
        (least_squares(x, y, options.degree), None)
        if options.intercept
        else _through_origin(dataset, options.degree)
    )
    weights, determined = squares.weights, squares.degree == options.degree
    loss = sse = least = float(squares.sse[-1])
    notices = [] if determined else [_underdetermined(options, squares.degree)]
    if noise is not GAUSSIAN and least:
        found = least_absolute(
            squares.values if free is None else free @ squares.values, y, free is None
        )
        weights, loss = found.weights if free is None else found.weights @ free, found.loss
        sse += float(np.sum((weights - squares.weights) ** 2))
        notices += [_TIE] if found.tied else []
    notices += [] if loss else [EXACT]
    total = float(squares.sse[0] if options.intercept else y @ y)
    anova = Anova(len(x), squares.degree + options.intercept, options.intercept, total, sse)
    variance, errors = replace(anova, sse=least).variance, np.full(options.degree + 1, np.nan)
    if noise is GAUSSIAN and determined:
        errors = squares.standard_errors(math.sqrt(variance), free)
    model = MlPolynomial(
        dataset.schema,
        squares.basis,
        weights,
        options,
        loss=loss,
        anova=anova,
        sigma=noise.ml_sigma(loss, len(x)),
        unbiased_variance=variance,
        standard_errors=errors,
    )
    return Fit(model, squares, (*notices, *unwritable(model)))


def least_squares(x: Floats, y: Floats, degree: int) -> Fits:
    """Fit every degree up to this one, or up to the highest that the distinct x allow."""
    _check_size(len(x), degree)
    return fit_degrees(x, y, degree)


def power_name(name: str, power: int) -> str:
    """Name a power of a column, such as x²."""
    if power < 2:
        return (CONSTANT, name)[power]
    return (name if name.isidentifier() else f"({name})") + str(power).translate(_SUPERSCRIPTS)


def x_and_y(dataset: Dataset) -> tuple[Floats, Floats]:
    return dataset.values(dataset.inputs[0]), dataset.values(dataset.label)


def padded_to(degree: int, coefficients: Floats) -> Floats:
    """Return (degree + 1,) coefficients, with 0 for the powers that are lacking."""
    return np.pad(coefficients, (0, degree + 1 - len(coefficients)))


def unwritable(model: Polynomial) -> list[Notice]:
    """Say so if a coefficient is beyond a float's range."""
    return [] if np.isfinite(model.coefficients()).all() else [_UNWRITABLE]


def _check_size(rows: int, degree: int) -> None:
    if rows * (degree + 1) > MOST_BASIS_VALUES:
        raise InputError(
            f"Degree {degree} can be fitted to {MOST_BASIS_VALUES // (degree + 1):,} rows at most; "
            "choose a lower degree or fewer rows."
        )


def _through_origin(dataset: Dataset, degree: int) -> tuple[Fits, Floats]:
    x, y = x_and_y(dataset)
    if not degree or not x.any():
        why = f"every {words.quoted(dataset.inputs[0].name)} is 0" if degree else "the degree is 0"
        raise InputError(f"With no intercept there is nothing to fit, since {why}.")
    _check_size(len(x), degree)
    return fit_through_origin(x, y, degree)


def _underdetermined(options: Options, reached: int) -> Notice:
    places = "distinct x" if options.intercept else "distinct x besides 0"
    text = (
        f"Underdetermined: {options.degree + options.intercept} coefficients, but only "
        f"{reached + options.intercept} {places}. Endless curves fit equally well; this is the one "
        "of lowest degree."
    )
    return Notice(text, warning=True, advice="Add points, or a prior.")
