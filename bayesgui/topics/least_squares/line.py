"""The user's line beside the maximum-likelihood one."""

import math
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Colours, Floats
from bayesgui.maths.least_squares.lines import Bowl, bowl
from bayesgui.maths.least_squares.noise import GAUSSIAN
from bayesgui.notices import Notice
from bayesgui.protocol import palette
from bayesgui.protocol.report import Working
from bayesgui.topics.least_squares import result, working
from bayesgui.topics.least_squares.points import Points, Range, fits_of, round_centre
from bayesgui.topics.least_squares.result import FitResult, Residuals
from bayesgui.topics.least_squares.spec import LeastSquaresSpec

_GRIP = 0.7  # of the way from the middle of x to each end, where the handles are
_HANDOUT = Notice(
    "The handout calls this line MAP. With no prior it is ML, and only for independent, zero-mean "
    "errors of one variance."
)


@dataclass(frozen=True)
class Line:
    intercept: float
    slope: float
    height: float  # at the map's anchor
    sse: float
    log_likelihood: float


@dataclass(frozen=True)
class Map:
    """The likelihood of every line, by its height at x = `anchor` and its slope."""

    bowl: Bowl
    anchor: float
    sigma: float

    def distance(self, heights: Floats, slopes: Floats) -> Floats:
        """In standard errors from the ML line: the log-likelihood is lower by half its square."""
        return np.sqrt(self.bowl.excess(self.anchor, heights, slopes[:, None])) / self.sigma

    def shade(self, heights: Floats, slopes: Floats) -> Colours:
        """Darker is likelier. The shading stretches when the peak is too sharp to be seen."""
        distances = self.distance(heights, slopes)
        opacity = 0.8 / (1 + (distances / max(2, distances.max() / 6)) ** 2)
        return palette.washed(palette.colour(0), opacity)

    def line(self, intercept: float, slope: float, best: bool = False) -> Line:
        height = intercept + slope * self.anchor
        sse = self.bowl.sse + (0 if best else self.bowl.excess(self.anchor, height, slope))
        score = float(GAUSSIAN.log_likelihood(sse, self.bowl.rows, self.sigma))
        return Line(intercept, slope, height, sse, score)

    def through(self, height: float, slope: float) -> Line:
        return self.line(height - slope * self.anchor, slope)


@dataclass(frozen=True, eq=False, kw_only=True)
class LineResult(FitResult):
    best: Line
    yours: Line
    your_curve: Floats
    handles: Floats  # (2, 2)
    residuals: Residuals  # of the user's line
    map: Map
    map_ranges: tuple[Range, Range]


def solve(spec: LeastSquaresSpec, points: Points) -> LineResult:
    fits = fits_of(points, 1)
    lines, rows, centre = bowl(fits), len(points.x), round_centre(points)
    sigma = result.sigma_for(spec, points, GAUSSIAN.likeliest_sigma(lines.sse, rows))
    chart = Map(lines, centre if points.far_from_zero else 0.0, sigma)
    coefficients = result.padded_to(1, fits.coefficients(fits.weights))
    best = chart.line(float(coefficients[0]), float(coefficients[1]), best=True)
    intercept, slope = spec.line or _poor_line(points, lines)
    gap = abs(intercept + slope * lines.mean_x - lines.mean_y) + abs(slope) * points.reach
    points.check_scale("Your line", gap, least=0)
    yours = chart.line(intercept, slope, (intercept, slope) == (best.intercept, best.slope))

    def height(x: Floats) -> Floats:
        return yours.height + slope * (x - chart.anchor)

    grips = points.centre + _GRIP * points.reach * np.array([-1, 1])
    misses = points.y - height(points.x) if result.few(points) else None
    height_error, slope_error = lines.standard_errors(chart.anchor, sigma)
    return LineResult(
        spec=spec,
        working=_working(best, yours, rows, sigma),
        notices=(*result.fit_notices(spec, points, fits, 1, lines.sse), _HANDOUT),
        points=points,
        sigma=sigma,
        coefficients=coefficients,
        centred=result.padded_to(1, fits.coefficients(fits.weights, centre)),
        sse=lines.sse,
        predict=lines.height,
        best=best,
        yours=yours,
        your_curve=height(points.grid),
        handles=np.column_stack([grips, height(grips)]),
        residuals=result.residuals(points, misses, GAUSSIAN, sigma),
        map=chart,
        map_ranges=(
            _around(best.height, yours.height, height_error),
            _around(best.slope, yours.slope, slope_error or sigma / points.reach),
        ),
    )


def with_line(spec: LeastSquaresSpec, line: Line) -> LeastSquaresSpec:
    return replace(spec, line=(line.intercept, line.slope))


def with_number(shown: LineResult, power: int, value: float) -> LeastSquaresSpec:
    """Set the intercept, or the slope. Far from zero, a new slope swings about the map's anchor."""
    yours, anchor = shown.yours, shown.map.anchor
    line = (yours.height - value * anchor, value) if power else (value, yours.slope)
    return replace(shown.spec, line=line)


def with_handle(shown: LineResult, handle: int, height: float) -> LeastSquaresSpec:
    """Swing the line about its other handle."""
    (x, _), (pivot_x, pivot_y) = shown.handles[[handle, 1 - handle]].tolist()
    slope = (height - pivot_y) / (x - pivot_x) if x != pivot_x else 0.0
    return replace(shown.spec, line=(pivot_y - slope * pivot_x, slope))


def _poor_line(points: Points, lines: Bowl) -> tuple[float, float]:
    """Plainly not the best, so that there is something to improve."""
    slope = lines.slope - math.copysign(0.8, lines.slope) * points.spread / points.reach
    return lines.mean_y + 0.4 * points.spread - slope * lines.mean_x, slope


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
    formula = working.log_likelihood(GAUSSIAN, yours.sse, rows, sigma)
    return Working("Less squared error is more likelihood", text, formula)
