"""The maximum-likelihood polynomial, under Gaussian or Laplace noise."""

from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import dataset_of
from bayesgui.learners.polynomial import NEEDS, MlPolynomial, padded_to
from bayesgui.maths.least_squares.noise import NOISES
from bayesgui.protocol.report import Fact, Report, Working
from bayesgui.protocol.topic import Mode
from bayesgui.topics.least_squares import derivation, result
from bayesgui.topics.least_squares.points import points_of, round_centre
from bayesgui.topics.least_squares.result import FitResult, Residuals
from bayesgui.topics.least_squares.spec import LeastSquaresSpec

QUESTION = "Which curve makes the points likeliest?"


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveResult(FitResult):
    model: MlPolynomial
    log_likelihood: float
    squares_coefficients: Floats  # (degree + 1,), of the least-squares fit, beside Laplace's
    squares_curve: Floats  # (grid,)
    residuals: Residuals
    profile: tuple[Floats, Floats]  # sigmas, and the log-likelihood at each

    @property
    def laplace(self) -> bool:
        return self.spec.noise == "laplace"

    def describe(self) -> Report:
        spec, model = self.spec, self.model
        columns = {
            "coefficient": self.coefficients,
            "least squares": self.squares_coefficients if self.laplace else None,
        }
        return Report(
            QUESTION,
            givens=[
                *self.points.origins,
                Fact("Degree", spec.degree),
                Fact("Noise", spec.noise.capitalize()),
                *result.no_intercept(spec.intercept),
                *result.given_sigma(spec, self.sigma, model.sigma),
            ],
            answers=[
                *self._trend(),
                *([Fact("Absolute error", model.loss)] if self.laplace else []),
                Fact("Squared error", model.sse),
                result.r_squared(model.anova),
                result.ml_sigma(model.sigma),
                Fact("Log-likelihood", self.log_likelihood),
            ],
            tables=[*self._exports(model.estimates), self._terms(columns, model.estimates)],
            derivation=lambda: [
                *derivation.of_ml(self.points, model),
                *derivation.of_standard_errors(model),
            ],
        )

    def _trend(self) -> list[Fact]:
        """State a line over dates by its slope and a height, since few care about 1970."""
        points, centre = self.points, round_centre(self.points)
        if not points.dated or self.spec.degree != 1:
            return []
        height, slope = self.model.coefficients(centre).tolist()
        shown = points.columns[1].measured(height, points.spread)
        return [
            result.slope("Slope", slope, points),
            Fact(f"Height at {points.at(centre)}", height, shown),
        ]


def solve(spec: LeastSquaresSpec, table: Table) -> CurveResult:
    dataset = dataset_of(table, spec.data, NEEDS)
    points, fit = points_of(dataset), result.fit_of(dataset, spec.curve_options)
    model, squares, noise, rows = fit.model, fit.squares, NOISES[spec.noise], len(points.x)
    sigma, usual = result.sigma_for(spec, points, model.sigma), model.sigma or points.spread / 10
    sigmas = np.geomspace(min(0.45 * usual, 0.8 * sigma), max(4 * usual, 1.15 * sigma), 120)
    by_squares = padded_to(spec.degree, squares.coefficients(squares.weights))
    by_squares[0] = by_squares[0] if spec.intercept else 0
    gaps = squares.residuals_of(model.weights) if result.few(points) else None
    return CurveResult(
        spec=spec,
        working=_working(spec, model.loss, rows, sigma),
        notices=tuple(result.fit_notices(spec, points, fit)),
        dataset=dataset,
        model=model,
        points=points,
        sigma=sigma,
        log_likelihood=float(noise.log_likelihood(model.loss, rows, sigma)),
        squares_coefficients=by_squares,
        squares_curve=points.drawable(squares.basis.curve(squares.weights, points.grid)),
        residuals=result.residuals(points, gaps, noise, sigma),
        profile=(sigmas, noise.log_likelihood(model.loss, rows, sigmas)),
    )


def _working(spec: LeastSquaresSpec, loss: float, rows: int, sigma: float) -> Working:
    title, kind = "Gaussian noise means squared error", "squared"
    moral = "σ only rescales that sum, so changing it cannot move the curve."
    if spec.noise == "laplace":
        title, kind = "Laplace noise means absolute error", "absolute"
        moral = "A far point pulls no harder than a near one, so an outlier barely matters."
    through = "" if spec.intercept else " through the origin"
    return Working(
        title,
        f"The likeliest polynomial of degree {spec.degree}{through} is the one with the least "
        f"{kind} error, {words.number(loss)}. {moral}",
        derivation.log_likelihood(NOISES[spec.noise], loss, rows, sigma),
    )


CURVE = Mode("curve", "Polynomials", solve, NEEDS)
