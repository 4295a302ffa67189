"""Several inputs: each one's slope with the others held still, and how sure it is."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bayesgui import words
from bayesgui.arrays import Colours, Floats
from bayesgui.caches import remembered
from bayesgui.data import dates
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset, dataset_of
from bayesgui.learners import regression
from bayesgui.learners.regression import Options, Regression
from bayesgui.maths.least_squares.noise import GAUSSIAN
from bayesgui.maths.regression.inference import reach_95
from bayesgui.protocol import coefficients, latex, palette
from bayesgui.protocol.coefficients import Effects
from bayesgui.protocol.report import Fact, Listing, Report, Working
from bayesgui.protocol.spots import Spots, shared_spots
from bayesgui.protocol.topic import Mode, Result
from bayesgui.topics.least_squares import result
from bayesgui.topics.least_squares.spec import LeastSquaresSpec

QUESTION = "What does each input add?"


@dataclass(frozen=True, eq=False, kw_only=True)
class RegressionResult(Result[LeastSquaresSpec]):
    dataset: Dataset
    model: Regression
    heights: Floats  # (rows,) the fitted y
    residuals: Floats  # (rows,)
    spots: Spots | None
    colours: Colours  # (rows,)
    effects: Effects

    @property
    def log_likelihood(self) -> float:
        """It is taken at the ML σ, and grows without bound for an exact fit."""
        anova, sigma = self.model.anova, self.model.sigma
        return float(GAUSSIAN.log_likelihood(anova.sse, anova.rows, sigma)) if sigma else math.inf

    def describe(self) -> Report:
        model, anova, table = self.model, self.model.anova, self.dataset.table
        options, label = model.options, self.dataset.label
        test = anova.f_p_value
        return Report(
            QUESTION,
            givens=[
                *coefficients.givens(model.schema, options.reference, options.intercept),
                *([Fact(f"Unit of {label.name}", dates.ORIGIN)] if label.dated else []),
                *result.no_intercept(options.intercept),
                Fact("Noise", "Gaussian"),
            ],
            answers=[
                result.r_squared(anova),
                Fact("Adjusted R²", anova.adjusted_r_squared),
                Fact("Residual standard error", math.sqrt(anova.variance)),
                Fact("Degrees of freedom", anova.freedom),
                Fact("p-value of all the slopes", test, coefficients.p_value(test)),
                Fact("Squared error", anova.sse),
                Fact("Log-likelihood", self.log_likelihood),
            ],
            tables=[
                coefficients.listing(model.estimates, table.name),
                Listing("residuals", self._residuals, None, exported=True),
            ],
            derivation=self._derivation,
        )

    def _residuals(self) -> Table:
        columns = {column.key: column for column in self.dataset.inputs}
        found = self.model.predict([columns[field.key] for field in self.model.schema.inputs])
        return result.with_residuals(self.dataset, found.values)

    def _derivation(self) -> list[Working]:
        model, anova = self.model, self.model.anova
        terms = words.listed(map(words.quoted, model.estimates.names), 30)
        text = (
            f"X has a row for each of the {anova.rows:,} cases, and a column for each term: "
            f"{terms}. The squared error is least where its derivative in every coefficient is 0."
        )
        if any(term.code is not None for term in model.terms):
            text += (
                " A term that names a category's value is 1 in rows with that value, and else 0."
            )
        errors = (
            "The unbiased variance divides the squared error by the rows that are left after the "
            "coefficients. Each p-value is that of a coefficient over its standard error, under "
            "Student's t."
        )
        variance = latex.over(latex.number(anova.sse), anova.freedom)
        return [
            Working("The normal equations", text, (r"X^\top X\,b = X^\top y",)),
            Working(
                "The standard errors",
                errors,
                (
                    rf"s^2 = {variance} = {latex.number(anova.variance)},",
                    r"\quad \mathrm{se}_j = s \sqrt{[(X^\top X)^{-1}]_{jj}}",
                ),
            ),
        ]


def solve(spec: LeastSquaresSpec, table: Table) -> RegressionResult:
    dataset = dataset_of(table, spec.data, spec.regression_needs)
    return replace(_presented(dataset, spec.regression_options), spec=spec)


@remembered()
def _presented(dataset: Dataset, options: Options) -> RegressionResult:
    """Return the result but for its spec, of which nothing else changes it."""
    fit = regression.fit(dataset, options)
    model, heights = fit.model, np.zeros(len(dataset.rows))
    for feature, centre, slope in zip(fit.features, model.centre, model.weights[1:], strict=True):
        heights += slope * (feature.values - centre)
    heights += model.weights[0]
    residuals = (
        dataset.values(dataset.label) - heights if model.anova.sse else np.zeros_like(heights)
    )
    return RegressionResult(
        spec=LeastSquaresSpec(),
        working=_working(model),
        notices=(*fit.notices, *dataset.notices),
        dataset=dataset,
        model=model,
        heights=heights,
        residuals=residuals,
        spots=shared_spots(heights, residuals),
        colours=np.broadcast_to(palette.packed(np.array([0])), len(heights)),
        effects=coefficients.effects_of(model.estimates, fit.features),
    )


def _working(model: Regression) -> Working:
    anova, title = model.anova, "Each slope holds the other inputs still"
    assert model.schema.label is not None
    y, total = words.quoted(model.schema.label.name), r"\sum y_i^2"
    if not anova.total:
        return Working(title, f"Every row has the same {y}, so there is nothing to explain.")
    spread = f"the sum of the squares of {y}"
    if anova.intercept:
        spread, total = f"the variance of {y}", r"\sum (y_i - \bar{y})^2"
    text = f"The fit explains {words.percent(max(anova.r_squared, 0))} of {spread}."
    if anova.sse:
        text += (
            f" With {words.counted(anova.freedom, 'row')} to spare, a 95% interval reaches "
            f"{words.number(reach_95(anova.freedom))} standard errors each way. One that holds 0 "
            "leaves the slope's sign in doubt."
        )
    share = latex.over(latex.number(anova.sse), latex.number(anova.total))
    formula = (
        rf"R^2 = 1 - \frac{{\sum (y_i - h(x_i))^2}}{{{total}}}",
        f"= 1 - {share} = {latex.number(anova.r_squared)}",
    )
    return Working(title, text, formula)


REGRESSION = Mode("regression", "Several inputs", solve, lambda spec: spec.regression_needs)
