"""The posterior over polynomials, as the points arrive in the table's order."""

import math
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Colours, Floats
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import dataset_of
from bayesgui.learners.polynomial import NEEDS, Options, Polynomial, least_squares, unwritable
from bayesgui.maths.least_squares.noise import GAUSSIAN
from bayesgui.maths.least_squares.polynomials import Fits
from bayesgui.maths.least_squares.posterior import (
    Posterior,
    SufficientStatistics,
    posterior,
    sufficient_statistics,
)
from bayesgui.maths.regression.inference import reach_95
from bayesgui.notices import Notice
from bayesgui.protocol import latex, palette
from bayesgui.protocol.report import Fact, Listing, Report, Working, tabulated
from bayesgui.protocol.topic import END, Mode, Timeline
from bayesgui.topics.least_squares import derivation, result
from bayesgui.topics.least_squares.points import Points, points_of
from bayesgui.topics.least_squares.result import FitResult, Path
from bayesgui.topics.least_squares.spec import LeastSquaresSpec

QUESTION = "Which curves are still plausible?"
SLOPE = "Slope in the middle of x"
_SINGLY = 40  # points that arrive one at a time; then each step brings a quarter more
_USUAL_WIDTH = 5  # of the prior, in spreads of y


@dataclass(frozen=True, eq=False, kw_only=True)
class PriorResult(FitResult):
    """The model is the posterior mean, given the points seen."""

    posterior: Posterior
    seen: int
    colours: Colours  # (rows,)
    slope_sd: float
    samples: Floats  # (samples, grid)
    band: tuple[Floats, Floats]  # (grid,) each; holds a new point with probability 95%
    band_width: float  # its mean over the range of x
    squares_coefficients: Floats | None  # (degree + 1,), of the ML fit if the points determine one
    squares_curve: Floats | None  # (grid,)
    # The slope in the middle of x; a constant has none.
    slope: tuple[float, float] | None  # its posterior mean and standard deviation
    slope_densities: tuple[Path, Path] | None  # prior and posterior

    def describe(self) -> Report:
        spec, points, model = self.spec, self.points, self.model
        mean, sd = self.slope or (0.0, 0.0)
        slope = f"{words.measured(mean, sd)} ± {words.number(sd)}{points.per}"
        return Report(
            QUESTION,
            givens=[
                *points.origins,
                Fact("Degree", spec.degree),
                Fact("Noise", "Gaussian"),
                _scale("Noise σ", self.sigma, spec.sigma),
                _scale("Prior slope σ", self.slope_sd, spec.slope_sd),
            ],
            answers=[
                Fact(SLOPE, mean, slope if self.slope else "0, since the degree is 0"),
                Fact("Squared error", self.posterior.sse),
                Fact("Mean height of the 95% band", self.band_width),
            ],
            tables=[
                *self._exports(),
                self._terms({"MAP": self.coefficients, "ML": self.squares_coefficients}),
                Listing("posterior of the weights", self._weights, "step"),
                derivation.residual_rows(points, model, self.seen),
            ],
            derivation=lambda: list(derivation.of_map(points, model, self.sigma, self.slope_sd)),
        )

    def _weights(self) -> Table:
        mean, factor = self.posterior.mean, self.posterior.covariance_factor
        return tabulated(
            "weights",
            ("term", [result.term(power, "z") for power in range(len(mean))]),
            ("mean", mean),
            ("standard deviation", np.hypot.reduce(factor, axis=0, initial=0)),
        )


def arrivals(rows: int) -> list[int]:
    """Return how many points have been seen at each step."""
    counts = list(range(1, min(rows, _SINGLY) + 1))
    while counts[-1] < rows:
        counts.append(min(counts[-1] * 5 // 4, rows))
    return counts


def solve(spec: LeastSquaresSpec, table: Table) -> PriorResult:
    dataset = dataset_of(table, spec.data, NEEDS)
    points = points_of(dataset)
    rows, grid = len(points.x), points.grid
    counts = arrivals(rows)
    step = min(spec.step, len(counts) - 1)
    seen = counts[step]
    estimate, freedom = _usual_sigma(points, spec.degree)
    sigma = result.sigma_for(spec, points, estimate)
    # An estimated σ may be too small, and Student's t allows for that.
    reach = reach_95(freedom if spec.sigma is None and estimate else math.inf)
    slope_sd = spec.slope_sd or _USUAL_WIDTH * points.spread / points.reach
    width = slope_sd * points.reach
    points.check_scale("The prior's width", width)
    fits, statistics = _fitted(points, seen, spec.degree)
    found = posterior(statistics, sigma, width)
    model = Polynomial(dataset.schema, found.basis, found.mean)

    curve, half = model.at(grid), reach * np.hypot(found.spread(grid), sigma)
    across = points.centre + points.reach * np.linspace(-1, 1, 101)
    band_width = 2 * reach * float(np.hypot(found.spread(across), sigma).mean())
    determined, slope = fits.degree == spec.degree, None
    if spec.degree:
        spread = math.hypot(*found.covariance_factor[:, 1])
        slope = found.mean[1] / points.reach, spread / points.reach
    notices = [*points.notices, *unwritable(model), *result.cancelling(points, model)]
    if not determined:
        text = (
            f"The points so far leave the ML fit underdetermined, with {spec.degree + 1} "
            "coefficients to find; the prior settles the rest."
        )
        notices.insert(0, Notice(text, "fit"))
    return PriorResult(
        spec=spec,
        working=_working(found, seen, sigma, width, band_width),
        notices=tuple(notices),
        timeline=Timeline(
            step, len(counts) - 1, seen == rows, f"{seen:,} of {rows:,} points", "Next point"
        ),
        dataset=dataset,
        model=model,
        points=points,
        sigma=sigma,
        posterior=found,
        seen=seen,
        colours=_colours(points, seen),
        slope_sd=slope_sd,
        samples=points.drawable(
            found.samples(grid, spec.samples, np.random.default_rng(spec.seed))
        ),
        band=(points.drawable(curve - half), points.drawable(curve + half)),
        band_width=band_width,
        squares_coefficients=fits.coefficients(fits.weights) if determined else None,
        squares_curve=points.drawable(fits.basis.curve(fits.weights, grid)) if determined else None,
        slope=slope,
        slope_densities=_densities(slope_sd, *slope) if slope else None,
    )


def _usual_sigma(points: Points, degree: int) -> tuple[float, int]:
    """Estimate σ from all the points, so that it holds still, and leave some to judge by.

    Returns the estimate and its degrees of freedom.
    """
    sse, rows = result.fit_of(points.dataset, Options(degree)).squares.sse, len(points.x)
    used = min(len(sse), max(2 * rows // 3, 1))
    freedom = max(rows - used, 1)
    return math.sqrt(sse[used - 1] / freedom), freedom


@remembered()
def _fitted(points: Points, seen: int, degree: int) -> tuple[Fits, SufficientStatistics]:
    """Do all the work on the first `seen` points that neither σ nor the prior changes."""
    x, y = points.x[:seen], points.y[:seen]
    if seen == len(points.x):
        fits = result.fit_of(points.dataset, Options(degree)).squares
    else:
        fits = least_squares(x, y, degree)
    return fits, sufficient_statistics(fits, x, degree, points.centre, points.reach)


@remembered()
def _colours(points: Points, seen: int) -> Colours:
    return np.concatenate([points.colours[:seen], palette.neutral(len(points.x) - seen)])


def _densities(prior_sd: float, mean: float, sd: float) -> tuple[Path, Path]:
    z = np.linspace(-4, 4, 161)
    shape = GAUSSIAN.shape(z) / GAUSSIAN.area
    return (prior_sd * z, shape / prior_sd), (mean + sd * z, shape / sd)


def _working(found: Posterior, seen: int, sigma: float, width: float, band: float) -> Working:
    size = float(found.mean[1:] @ found.mean[1:])
    terms = ((found.sse, 2 * sigma**2), (size, 2 * width**2))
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


def _scale(name: str, value: float, chosen: float | None) -> Fact:
    return Fact(name, value, "" if chosen else f"{words.number(value)}, taken from the data")


def _keep_finished(spec: LeastSquaresSpec, shown: PriorResult | None) -> LeastSquaresSpec:
    """Once all the points have arrived, let new ones arrive too."""
    return replace(spec, step=END) if shown and not shown.unfinished else spec


PRIOR = Mode("prior", "A prior", solve, NEEDS, _keep_finished)
