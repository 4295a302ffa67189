"""What the modes share: the remembered fit, and the parts of their results and reports."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.caches import remembered
from bayesgui.data import edits
from bayesgui.data.table import Table, numbers
from bayesgui.datasets.dataset import Dataset
from bayesgui.learners import polynomial
from bayesgui.learners.estimates import Estimates
from bayesgui.learners.polynomial import EXACT, Fit, Options, Polynomial, power_name
from bayesgui.maths.least_squares.noise import Noise
from bayesgui.maths.least_squares.variance import Anova
from bayesgui.notices import Notice
from bayesgui.protocol.coefficients import FORMATS, finite, uncertainty
from bayesgui.protocol.report import Fact, Listing, tabulated
from bayesgui.protocol.topic import Result
from bayesgui.topics.least_squares.points import Points, round_centre
from bayesgui.topics.least_squares.spec import LeastSquaresSpec

TERMS = "coefficients by term"  # the listing that cards and readers get
_MOST_BELLS = 24
_MOST_STEMS = 200

Path = tuple[Floats, Floats]  # x and y; NaN breaks the line


@dataclass(frozen=True, eq=False)
class Residuals:
    """These are drawn while the points are few."""

    stems: Path  # from the curve to each point
    bells: Path  # the noise's density around the curve, on its side
    bases: Floats  # the lower end of each bell, to fill it from
    heights: Path  # the density at each point


@dataclass(frozen=True, eq=False, kw_only=True)
class FitResult(Result[LeastSquaresSpec]):
    dataset: Dataset
    model: Polynomial
    points: Points
    sigma: float  # in use, whether it was set or estimated

    @cached_property
    def coefficients(self) -> Floats:
        """Return the (degree + 1,) coefficients in the user's units, the constant first."""
        return self.model.coefficients()

    @property
    def curve(self) -> Floats:
        """Return the model's heights along the points' grid."""
        return self.points.drawable(self.model.basis.curve(self.model.weights, self.points.grid))

    def _terms(
        self, columns: Mapping[str, Floats | None], estimates: Estimates | None = None
    ) -> Listing:
        """List a row for each power, in digits enough to compute with. None is left out.

        The `estimates`' uncertainty follows the first column.
        """
        first, *others = ((name, values) for name, values in columns.items() if values is not None)
        if _cancels(self.points, self.model):
            others.append(
                (_around(self.points), self.model.coefficients(round_centre(self.points)))
            )
        terms = [term(power, self.points.names[0]) for power in range(len(self.coefficients))]
        if self.points.dated:
            terms[:2] = ["at 1970-01-01", "per day"][: len(terms)]

        def make() -> Table:
            given = (first, *self._uncertainty(estimates), *others)
            return tabulated(TERMS, ("term", terms), *((name, finite(v)) for name, v in given))

        formats = {name: _twelve_digits for name, _ in (first, *others)}
        return Listing(TERMS, make, formats=FORMATS | formats)

    def _exports(self, estimates: Estimates | None = None) -> tuple[Listing, Listing]:
        points, model, dataset = self.points, self.model, self.dataset

        def coefficients() -> Table:
            return tabulated(
                f"{dataset.table.name} coefficients",
                ("power", np.arange(len(self.coefficients))),
                ("coefficient", finite(self.coefficients)),
                (_around(points), finite(model.coefficients(round_centre(points)))),
                *self._uncertainty(estimates),
            )

        def residuals() -> Table:
            return with_residuals(dataset, model.at(points.columns[0].values))

        return (
            Listing("coefficients", coefficients, None, exported=True),
            Listing("residuals", residuals, None, exported=True),
        )

    def _uncertainty(self, estimates: Estimates | None) -> list[tuple[str, Floats]]:
        """Return titled (degree + 1,) columns. A constant that is held at 0 has NaN in them."""
        columns, count = uncertainty(estimates) if estimates else {}, len(self.coefficients)
        return [(name, np.append(np.nan, finite(v))[-count:]) for name, v in columns.items()]


def with_residuals(dataset: Dataset, heights: Floats) -> Table:
    """Return the table with a fitted y, of which it has one for each row, and the residual."""
    table, y = dataset.table, dataset.label
    fitted = replace(numbers("fitted", heights), dated=y.dated)
    columns = [fitted, numbers("residual", y.values - heights)]
    return edits.beside(table, f"{table.name} residuals", columns)


@remembered()
def fit_of(dataset: Dataset, options: Options) -> Fit:
    return polynomial.fit(dataset, options)


def sigma_for(spec: LeastSquaresSpec, points: Points, estimate: float) -> float:
    """Return the user's σ, or else the `estimate`; an exact fit has none, and gets y's / 10."""
    if spec.sigma is None:
        return estimate or points.spread / 10
    points.check_scale("σ", spec.sigma)
    return spec.sigma


def given_sigma(spec: LeastSquaresSpec, sigma: float, estimate: float) -> list[Fact]:
    """State the σ of the likelihood, unless it is the estimate and so an answer."""
    if spec.sigma is not None:
        return [Fact("Noise σ", sigma, words.exact(sigma))]
    text = f"{words.number(sigma)}, a tenth of y's spread"
    return [] if estimate else [Fact("Noise σ", sigma, text)]


def slope(name: str, value: float, points: Points) -> Fact:
    return Fact(name, value, words.number(value) + points.per)


def no_intercept(intercept: bool) -> list[Fact]:
    return [] if intercept else [Fact("Intercept", "none")]


def r_squared(anova: Anova) -> Fact:
    about = "" if anova.intercept else f"{words.number(anova.r_squared)}, about 0"
    return Fact("R²", anova.r_squared, about)


def ml_sigma(sigma: float) -> Fact:
    return Fact("ML σ", sigma, "" if sigma else "none, since the fit is exact")


def residuals(points: Points, gaps: Floats | None, noise: Noise, sigma: float) -> Residuals:
    """Draw the (rows,) `gaps` between the points and a curve; they are None if too many."""
    gaps = np.empty(0) if gaps is None else gaps
    x, y = points.x[: len(gaps), None], points.y[: len(gaps), None]
    centres = y - gaps[:, None]
    stems = _joined(x, np.hstack([centres, y]))
    if len(x) > _MOST_BELLS:
        x, y, centres = x[:0], y[:0], centres[:0]
    z, width = np.linspace(-3.2, 3.2, 41), points.reach * min(0.14, 1.4 / len(points.x))
    bells = _joined(x + width * noise.shape(z), centres + sigma * z)
    ends = x + width * noise.shape((y - centres) / sigma) * np.arange(2)
    bases = np.repeat(centres + sigma * z[0], len(z) + 1)
    return Residuals(stems, bells, bases, _joined(ends, y))


def few(points: Points) -> bool:
    return len(points.x) <= _MOST_STEMS


def term(power: int, name: str = "x") -> str:
    return power_name(words.clipped(name, 14), power)


def fit_notices(spec: LeastSquaresSpec, points: Points, fit: Fit) -> list[Notice]:
    advice = f"Until one is set, {words.number(points.spread / 10)} stands in."
    exact = replace(EXACT, advice=advice) if spec.sigma is None else EXACT
    notices = [exact if notice is EXACT else notice for notice in fit.notices]
    return [*notices, *points.notices, *cancelling(points, fit.model)]


def cancelling(points: Points, model: Polynomial) -> list[Notice]:
    """Say so if the coefficients are a poor way to compute the curve."""
    text = (
        "With x so far from 0 the terms nearly cancel; the exported coefficients are also given "
        f"{_around(points)}."
    )
    return [Notice(text, "fit")] if _cancels(points, model) else []


def _cancels(points: Points, model: Polynomial) -> bool:
    return points.far_from_zero and len(model.weights) > 2


def _around(points: Points) -> str:
    return f"around {points.at(round_centre(points))}"


def _twelve_digits(value: float) -> str:
    return f"{value:.12g}".replace("e-0", "e-").replace("-", words.MINUS)


def _joined(x: Floats, y: Floats) -> Path:
    """Return a path with a piece for each row of (pieces, vertices) x and y."""
    x, y = np.broadcast_arrays(x, y)
    gaps = np.full((len(x), 1), np.nan)
    return np.hstack([x, gaps]).ravel(), np.hstack([y, gaps]).ravel()
