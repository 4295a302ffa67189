"""The posterior over polynomials, as the points arrive in the table's order."""

import math
from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.arrays import Colours, Floats
from bayesgui.caches import remembered
from bayesgui.maths.least_squares.noise import GAUSSIAN
from bayesgui.maths.least_squares.polynomials import Fits
from bayesgui.maths.least_squares.posterior import Evidence, Posterior, posterior, weigh
from bayesgui.notices import Notice
from bayesgui.protocol import latex, palette
from bayesgui.protocol.report import Working
from bayesgui.protocol.topic import Timeline
from bayesgui.topics.least_squares import result
from bayesgui.topics.least_squares.points import Points, fits_of, fitted, round_centre
from bayesgui.topics.least_squares.result import FitResult, Path
from bayesgui.topics.least_squares.spec import LeastSquaresSpec

_SINGLY = 40  # points that arrive one at a time; then each step brings a quarter more
_Z95 = 1.959963984540054
_USUAL_WIDTH = 5  # of the prior, in spreads of y


@dataclass(frozen=True, eq=False, kw_only=True)
class PriorResult(FitResult):
    seen: int
    colours: Colours
    slope_sd: float
    samples: Floats  # (samples, grid)
    band: tuple[Floats, Floats]  # holds a new point with probability 95%
    band_width: float  # its mean over the range of x
    squares_coefficients: Floats | None  # of the ML fit, if the points determine one
    squares_curve: Floats | None
    # The slope in the middle of x; a constant has none.
    slope: tuple[float, float] | None  # its posterior mean and standard deviation
    slope_densities: tuple[Path, Path] | None  # prior and posterior


def arrivals(rows: int) -> list[int]:
    """How many points have been seen at each step."""
    counts = list(range(1, min(rows, _SINGLY) + 1))
    while counts[-1] < rows:
        counts.append(min(counts[-1] * 5 // 4, rows))
    return counts


def solve(spec: LeastSquaresSpec, points: Points) -> PriorResult:
    rows, grid = len(points.x), points.grid
    counts = arrivals(rows)
    step = min(spec.step, len(counts) - 1)
    seen = counts[step]
    sigma = result.sigma_for(spec, points, _usual_sigma(points, spec.degree))
    slope_sd = spec.slope_sd or _USUAL_WIDTH * points.spread / points.reach
    width = slope_sd * points.reach
    points.check_scale("The prior's width", width)
    fits, evidence = _evidence(points, seen, spec.degree)
    belief = posterior(evidence, sigma, width)

    curve, half = belief.curve(grid), _Z95 * np.hypot(belief.spread(grid), sigma)
    across = points.centre + points.reach * np.linspace(-1, 1, 101)
    band_width = 2 * _Z95 * float(np.hypot(belief.spread(across), sigma).mean())
    determined, coefficients, slope = fits.degree == spec.degree, belief.coefficients(), None
    if spec.degree:
        slope = belief.mean[1] / points.reach, math.hypot(*belief.root[:, 1]) / points.reach
    notices = [*points.notices, *result.coefficient_notices(points, coefficients)]
    if not determined:
        text = (
            f"The points so far leave the ML fit underdetermined, with {spec.degree + 1} "
            "coefficients to find; the prior settles the rest."
        )
        notices.insert(0, Notice(text))
    return PriorResult(
        spec=spec,
        working=_working(belief, seen, sigma, width, band_width),
        notices=tuple(notices),
        timeline=Timeline(
            step, len(counts) - 1, seen == rows, f"{seen:,} of {rows:,} points", "Next point"
        ),
        points=points,
        sigma=sigma,
        coefficients=coefficients,
        centred=belief.coefficients(round_centre(points)),
        sse=belief.sse,
        predict=belief.curve,
        seen=seen,
        colours=_colours(points, seen),
        slope_sd=slope_sd,
        samples=points.drawable(
            belief.samples(grid, spec.samples, np.random.default_rng(spec.seed))
        ),
        band=(points.drawable(curve - half), points.drawable(curve + half)),
        band_width=band_width,
        squares_coefficients=fits.coefficients(fits.weights) if determined else None,
        squares_curve=points.drawable(fits.basis.curve(fits.weights, grid)) if determined else None,
        slope=slope,
        slope_densities=_densities(slope_sd, *slope) if slope else None,
    )


@remembered()
def _usual_sigma(points: Points, degree: int) -> float:
    """From all the points, so that it holds still as they arrive, and leaving some to judge by."""
    sse, rows = fits_of(points, degree).sse, len(points.x)
    used = min(len(sse), max(2 * rows // 3, 1))
    return math.sqrt(sse[used - 1] / max(rows - used, 1))


@remembered()
def _evidence(points: Points, seen: int, degree: int) -> tuple[Fits, Evidence]:
    x, y = points.x[:seen], points.y[:seen]
    fits = fits_of(points, degree) if seen == len(points.x) else fitted(x, y, degree)
    return fits, weigh(fits, x, degree, points.centre, points.reach)


@remembered()
def _colours(points: Points, seen: int) -> Colours:
    return np.concatenate([points.colours[:seen], palette.neutral(len(points.x) - seen)])


def _densities(prior_sd: float, mean: float, sd: float) -> tuple[Path, Path]:
    z = np.linspace(-4, 4, 161)
    shape = GAUSSIAN.shape(z) / GAUSSIAN.area
    return (prior_sd * z, shape / prior_sd), (mean + sd * z, shape / sd)


def _working(belief: Posterior, seen: int, sigma: float, width: float, band: float) -> Working:
    size = float(belief.mean[1:] @ belief.mean[1:])
    terms = ((belief.sse, 2 * sigma**2), (size, 2 * width**2))
    return Working(
        "A Gaussian prior adds a penalty",
        f"After {words.counted(seen, 'point')}, the MAP curve has the least squared error plus "
        "squared weights w (those of x scaled to ±1, with prior spread τ). The 95% band for a new "
        f"point is {words.number(band)} tall on average.",
        (
            r"\min_h \frac{\sum (y_i - h(x_i))^2}{2\sigma^2} + \frac{\sum w_k^2}{2\tau^2}",
            "= " + " + ".join(latex.over(*map(latex.number, pair)) for pair in terms),
            f"= {latex.number(sum(top / bottom for top, bottom in terms))}",
        ),
    )
