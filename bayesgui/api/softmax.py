"""A document's softmax fit, as an estimator."""

from collections.abc import Iterable

from bayesgui.api.logistic import Logistic
from bayesgui.learners.softmax import SoftmaxModel
from bayesgui.notices import Notice


def loaded(model: SoftmaxModel, notices: Iterable[Notice]) -> Logistic:
    options = model.options
    return Logistic.of(model, notices, prior_sigma=options.prior_sigma, per_unit=options.per_unit)
