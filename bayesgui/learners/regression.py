"""Least squares on several inputs, which may be numbers or categories."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data.table import Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.omissions import names
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.learners import terms
from bayesgui.learners.estimates import Estimates
from bayesgui.learners.model import Values
from bayesgui.learners.terms import CONSTANT, MOST_TERMS, Feature, LinearModel, Reference
from bayesgui.maths.least_squares.linear import LinearFit, fit_linear
from bayesgui.maths.least_squares.noise import GAUSSIAN
from bayesgui.maths.least_squares.variance import Anova
from bayesgui.notices import Notice

# Without an intercept a constant is an input like any other; with one, it is collinear.
NEEDS = Needs(
    "A regression",
    "number",
    ("number", "category"),
    groups=True,
    most_levels=MOST_TERMS + 1,
    constants=("number",),
)
_INFLATED = 100  # a variance inflation factor: the standard error is ten times what it could be


@dataclass(frozen=True)
class Options:
    intercept: bool = True
    reference: Reference = "alphabetical"


@dataclass(frozen=True, eq=False)
class Regression(LinearModel):
    options: Options
    weights: Floats  # (1 + terms,) the height at the centre, then the slopes
    estimates: Estimates  # the constant's first, if there is one
    anova: Anova

    @property
    def sigma(self) -> float:
        """The ML estimate of the noise; 0 for an exact fit."""
        return GAUSSIAN.ml_sigma(self.anova.sse, self.anova.rows)

    def coefficients(self) -> Floats:
        """Return the constant, which is 0 without an intercept, and the slopes: (1 + terms,)."""
        values = self.estimates.values
        return values if self.options.intercept else np.append(0, values)

    def predict(self, inputs: Sequence[Column]) -> Values:
        with np.errstate(all="ignore"):
            heights = self.sums(inputs, self.weights)
        return Values(np.where(np.isfinite(heights), heights, np.nan))


@dataclass(frozen=True, eq=False)
class Fit:
    model: Regression
    features: tuple[Feature, ...]
    notices: tuple[Notice, ...]


def fit(dataset: Dataset, options: Options) -> Fit:
    """Fit the weighted sum of the dataset's terms that has the least squared error."""
    features = terms.features_of(dataset, options.reference, options.intercept)
    y = dataset.values(dataset.label)
    found = fit_linear([each.values for each in features], y, options.intercept)
    features, notices = terms.without_collinear(features, found.dependent)
    if not features and dataset.whole is None:  # a fold still has its mean
        raise InputError(
            f"Every row has the same {names(dataset.inputs)}, so nothing can be fitted."
        )
    used = tuple(each.term for each in features)
    titles = (*([CONSTANT] if options.intercept else []), *(term.name for term in used))
    model = Regression(
        schema=terms.schema_for(dataset, used),
        terms=used,
        centre=found.centre,
        options=options,
        weights=np.append(found.level, found.slopes),
        estimates=Estimates(titles, found.coefficients, found.standard_errors, found.anova.freedom),
        anova=found.anova,
    )
    return Fit(model, tuple(features), (*notices, *_doubts(found, features)))


def _doubts(found: LinearFit, features: Sequence[Feature]) -> list[Notice]:
    """Say why the standard errors are lacking, or are much wider than they could be."""
    anova, inflated = found.anova, np.flatnonzero(found.inflation > _INFLATED).tolist()
    if not anova.freedom:
        text = (
            f"With {words.counted(anova.rows, 'row')} for as many coefficients, any values would "
            "be fitted exactly, and nothing is left to judge the errors by."
        )
        return [Notice(text, "fit", warning=True, advice="Choose fewer columns.")]
    if not anova.sse:
        return [Notice("The fit is exact, so there is no noise to test the coefficients against.")]
    if not inflated or not anova.intercept:
        return []
    text = (
        f"Nearly collinear: {names([features[place].term for place in inflated])}. The other "
        f"inputs widen a standard error up to {words.number(found.inflation.max() ** 0.5, 2)} "
        "times, so these slopes are hard to tell apart."
    )
    return [Notice(text, "fit")]
