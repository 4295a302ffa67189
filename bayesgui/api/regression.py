"""A document's fit to several inputs, as an estimator."""

from collections.abc import Iterable

from bayesgui.api.polynomial import LeastSquares
from bayesgui.learners.regression import Regression
from bayesgui.notices import Notice


def loaded(model: Regression, notices: Iterable[Notice]) -> LeastSquares:
    return LeastSquares.of(model, notices, fit_intercept=model.options.intercept)
