"""The maximum-likelihood polynomial, under Gaussian or Laplace noise."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.caches import remembered
from bayesgui.maths.least_squares.absolute import AbsoluteFit, least_absolute
from bayesgui.maths.least_squares.noise import GAUSSIAN, NOISES
from bayesgui.notices import Notice
from bayesgui.protocol.report import Working
from bayesgui.topics.least_squares import result, working
from bayesgui.topics.least_squares.points import Points, fits_of, round_centre
from bayesgui.topics.least_squares.result import FitResult, Residuals
from bayesgui.topics.least_squares.spec import LeastSquaresSpec

_TIE = Notice("It is a tie: other curves have the same absolute error, and are just as likely.")


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveResult(FitResult):
    underdetermined: bool
    loss: float  # squared or absolute, by the noise
    log_likelihood: float
    likeliest_sigma: float  # 0 for a perfect fit
    unbiased_variance: float  # NaN when no row is left over to estimate it
    standard_errors: Floats | None  # under Gaussian noise, where the fit is determined
    squares_coefficients: Floats  # of the least-squares fit, to compare Laplace's with
    squares_curve: Floats
    residuals: Residuals
    profile: tuple[Floats, Floats]  # the log-likelihood, by sigma


def solve(spec: LeastSquaresSpec, points: Points) -> CurveResult:
    fits, noise, rows = fits_of(points, spec.degree), NOISES[spec.noise], len(points.x)
    weights, tied = fits.weights, False
    loss = sse = least = float(fits.sse[-1])
    if noise is not GAUSSIAN and least:
        found = _absolute(points, spec.degree)
        weights, loss, tied = found.weights, found.loss, found.tied
        sse += float(np.sum((weights - fits.weights) ** 2))
    likeliest = noise.likeliest_sigma(loss, rows)
    sigma = result.sigma_for(spec, points, likeliest)
    spare = rows - fits.degree - 1
    variance = least / spare if spare else math.nan
    estimable = noise is GAUSSIAN and fits.degree == spec.degree and spare
    coefficients = result.padded_to(spec.degree, fits.coefficients(weights))
    usual = likeliest or points.spread / 10
    sigmas = np.geomspace(min(0.45 * usual, 0.8 * sigma), max(4 * usual, 1.15 * sigma), 120)
    misses = fits.misses(weights) if result.few(points) else None
    return CurveResult(
        spec=spec,
        working=_working(spec, loss, rows, sigma),
        notices=(
            *result.fit_notices(spec, points, fits, spec.degree, loss),
            *[_TIE] * tied,
            *result.coefficient_notices(points, coefficients),
        ),
        points=points,
        sigma=sigma,
        coefficients=coefficients,
        centred=result.padded_to(spec.degree, fits.coefficients(weights, round_centre(points))),
        sse=sse,
        predict=partial(fits.basis.curve, weights),
        underdetermined=fits.degree < spec.degree,
        loss=loss,
        log_likelihood=float(noise.log_likelihood(loss, rows, sigma)),
        likeliest_sigma=likeliest,
        unbiased_variance=variance,
        standard_errors=fits.standard_errors(math.sqrt(variance)) if estimable else None,
        squares_coefficients=result.padded_to(spec.degree, fits.coefficients(fits.weights)),
        squares_curve=points.drawable(fits.basis.curve(fits.weights, points.grid)),
        residuals=result.residuals(points, misses, noise, sigma),
        profile=(sigmas, noise.log_likelihood(loss, rows, sigmas)),
    )


@remembered()
def _absolute(points: Points, degree: int) -> AbsoluteFit:
    return least_absolute(fits_of(points, degree).values, points.y)


def _working(spec: LeastSquaresSpec, loss: float, rows: int, sigma: float) -> Working:
    title, kind = "Gaussian noise means squared error", "squared"
    moral = "σ only rescales that sum, so changing it cannot move the curve."
    if spec.noise == "laplace":
        title, kind = "Laplace noise means absolute error", "absolute"
        moral = "A far point pulls no harder than a near one, so an outlier barely matters."
    return Working(
        title,
        f"The likeliest polynomial of degree {spec.degree} is the one with the least {kind} error, "
        f"{words.number(loss)}. {moral}",
        working.log_likelihood(NOISES[spec.noise], loss, rows, sigma),
    )
