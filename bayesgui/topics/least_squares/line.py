"""The user's line beside the maximum-likelihood one."""

import math
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Colours, Floats
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import dataset_of
from bayesgui.learners.polynomial import NEEDS, MlPolynomial, Options
from bayesgui.maths.least_squares.lines import ErrorSurface, error_surface
from bayesgui.maths.least_squares.noise import GAUSSIAN
from bayesgui.protocol import palette
from bayesgui.protocol.report import Fact, Listing, Report, Working, tabulated
from bayesgui.protocol.topic import Mode
from bayesgui.topics.least_squares import derivation, result
from bayesgui.topics.least_squares.points import Points, Range, points_of, round_centre
from bayesgui.topics.least_squares.result import FitResult, Residuals
from bayesgui.topics.least_squares.spec import LeastSquaresSpec

QUESTION = "Which line makes the points likeliest?"
BOTH = "the two lines"
_GRIP = 0.7  # of the way from the middle of x to each end, where the handles are


@dataclass(frozen=True)
class Line:
    intercept: float
    slope: float
    height: float  # at the surface's anchor
    sse: float
    log_likelihood: float

    @property
    def figures(self) -> dict[str, float]:
        return {
            "intercept": self.intercept,
            "slope": self.slope,
            "squared error": self.sse,
            "log-likelihood": self.log_likelihood,
        }


@dataclass(frozen=True)
class LikelihoodSurface:
    """This gives the likelihood of every line, by its height at x = `anchor` and its slope."""

    errors: ErrorSurface
    anchor: float
    sigma: float

    def distance(self, heights: Floats, slopes: Floats) -> Floats:
        """Return (slopes, heights) distances from the ML line, in standard errors.

        The log-likelihood is lower by half a distance's square.
        """
        return np.sqrt(self.errors.excess(self.anchor, heights, slopes[:, None])) / self.sigma

    def shade(self, heights: Floats, slopes: Floats) -> Colours:
        """Shade likelier lines darker, and stretch a peak that is too sharp to be seen."""
        distances = self.distance(heights, slopes)
        opacity = 0.8 / (1 + (distances / max(2, distances.max() / 6)) ** 2)
        return palette.washed(palette.colour(0), opacity)

    def line(self, intercept: float, slope: float, best: bool = False) -> Line:
        height = intercept + slope * self.anchor
        sse = self.errors.sse + (0 if best else self.errors.excess(self.anchor, height, slope))
        score = float(GAUSSIAN.log_likelihood(sse, self.errors.rows, self.sigma))
        return Line(intercept, slope, height, sse, score)

    def through(self, height: float, slope: float) -> Line:
        return self.line(height - slope * self.anchor, slope)


@dataclass(frozen=True, eq=False, kw_only=True)
class LineResult(FitResult):
    model: MlPolynomial
    best: Line
    yours: Line
    your_curve: Floats  # (grid,)
    handles: Floats  # (2, 2)
    residuals: Residuals  # of the user's line
    surface: LikelihoodSurface
    surface_ranges: tuple[Range, Range]  # of the heights and the slopes

    def describe(self) -> Report:
        yours, best, sigma = self.yours.figures, self.best.figures, self.model.sigma
        both = [("your line", list(yours.values())), ("ML line", list(best.values()))]
        titles = [name + (self.points.per if name == "slope" else "") for name in best]
        formats = {name: words.number for name, _ in both}
        return Report(
            QUESTION,
            givens=[
                *self.points.origins,
                Fact("Noise", "Gaussian"),
                *result.given_sigma(self.spec, self.sigma, sigma),
                Fact("Your intercept", self.yours.intercept),
                result.slope("Your slope", self.yours.slope, self.points),
            ],
            answers=[
                Fact("Intercept", self.best.intercept),
                result.slope("Slope", self.best.slope, self.points),
                Fact("Squared error", self.best.sse),
                result.r_squared(self.model.anova),
                Fact("Log-likelihood", self.best.log_likelihood),
                result.ml_sigma(sigma),
            ],
            tables=[
                *self._exports(self.model.estimates),
                self._terms({"coefficient": self.coefficients}, self.model.estimates),
                Listing(BOTH, lambda: tabulated(BOTH, ("of", titles), *both), formats=formats),
            ],
            derivation=lambda: [
                *derivation.of_ml(self.points, self.model),
                *derivation.of_standard_errors(self.model),
                self._ml_likelihood(),
            ],
        )

    def _ml_likelihood(self) -> Working:
        formula = derivation.log_likelihood(GAUSSIAN, self.best.sse, len(self.points.x), self.sigma)
        text = f"With σ = {words.number(self.sigma)}, the ML line has this log-likelihood."
        return Working("The highest likelihood", text, formula)


def solve(spec: LeastSquaresSpec, table: Table) -> LineResult:
    dataset = dataset_of(table, spec.data, NEEDS)
    points, fit = points_of(dataset), result.fit_of(dataset, Options())
    errors, sigma = error_surface(fit.squares), result.sigma_for(spec, points, fit.model.sigma)
    anchor = round_centre(points) if points.far_from_zero else 0.0
    surface = LikelihoodSurface(errors, anchor, sigma)
    ml_intercept, ml_slope = fit.model.coefficients().tolist()
    best = surface.line(ml_intercept, ml_slope, best=True)
    intercept, slope = spec.line or _poor_line(points, errors)
    gap = abs(intercept + slope * errors.mean_x - errors.mean_y) + abs(slope) * points.reach
    points.check_scale("Your line", gap, least=0)
    yours = surface.line(intercept, slope, (intercept, slope) == (ml_intercept, ml_slope))

    def height(x: Floats) -> Floats:
        return yours.height + slope * (x - anchor)

    grips = points.centre + _GRIP * points.reach * np.array([-1, 1])
    gaps = points.y - height(points.x) if result.few(points) else None
    height_error, slope_error = errors.standard_errors(anchor, sigma)
    return LineResult(
        spec=spec,
        working=_working(best, yours, errors.rows, sigma),
        notices=tuple(result.fit_notices(spec, points, fit)),
        dataset=dataset,
        model=fit.model,
        points=points,
        sigma=sigma,
        best=best,
        yours=yours,
        your_curve=height(points.grid),
        handles=np.column_stack([grips, height(grips)]),
        residuals=result.residuals(points, gaps, GAUSSIAN, sigma),
        surface=surface,
        surface_ranges=(
            _around(best.height, yours.height, height_error),
            _around(best.slope, yours.slope, slope_error or sigma / points.reach),
        ),
    )


def with_line(spec: LeastSquaresSpec, line: Line) -> LeastSquaresSpec:
    return replace(spec, line=(line.intercept, line.slope))


def with_number(shown: LineResult, power: int, value: float) -> LeastSquaresSpec:
    """Set the intercept, or the slope. Far from zero, a new slope swings about the anchor."""
    yours, anchor = shown.yours, shown.surface.anchor
    line = (yours.height - value * anchor, value) if power else (value, yours.slope)
    return replace(shown.spec, line=line)


def with_handle(shown: LineResult, handle: int, height: float) -> LeastSquaresSpec:
    """Swing the line about its other handle."""
    (x, _), (pivot_x, pivot_y) = shown.handles[[handle, 1 - handle]].tolist()
    slope = (height - pivot_y) / (x - pivot_x) if x != pivot_x else 0.0
    return replace(shown.spec, line=(pivot_y - slope * pivot_x, slope))


def _poor_line(points: Points, errors: ErrorSurface) -> tuple[float, float]:
    """Return a line that is plainly not the best, so that there is something to improve."""
    slope = errors.slope - math.copysign(0.8, errors.slope) * points.spread / points.reach
    return errors.mean_y + 0.4 * points.spread - slope * errors.mean_x, slope


def _around(best: float, yours: float, error: float) -> Range:
    half = max(4 * error, 1.3 * abs(yours - best))
    return best - half, best + half


def _working(best: Line, yours: Line, rows: int, sigma: float) -> Working:
    extra, drop = yours.sse - best.sse, best.log_likelihood - yours.log_likelihood
    text = (
        f"Your line has {words.number(extra)} more squared error than the ML line, so its "
        f"log-likelihood is lower by that over 2σ², which is {words.number(drop)}. Whatever lowers "
        "one raises the other."
    )
    if extra <= 1e-12 * best.sse:
        text = (
            f"Your line is as good as any: none has a squared error below {words.number(best.sse)}"
            ", and so none has a higher likelihood."
        )
    formula = derivation.log_likelihood(GAUSSIAN, yours.sse, rows, sigma)
    return Working("Less squared error is more likelihood", text, formula)


def _hold_line(spec: LeastSquaresSpec, shown: LineResult | None) -> LeastSquaresSpec:
    """Keep the user's line where it is while the points change."""
    return with_line(spec, shown.yours) if shown else spec


LINE = Mode("line", "Your own line", solve, NEEDS, _hold_line)
