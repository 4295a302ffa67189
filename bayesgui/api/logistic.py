"""Logistic regression as an estimator."""

from collections.abc import Iterable
from typing import Any

from bayesgui.api.estimator import one_of, within
from bayesgui.api.supervised import OneAgainstRest
from bayesgui.arrays import Floats
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.learners import logistic
from bayesgui.learners.logistic import LogisticModel
from bayesgui.notices import Notice


class Logistic(OneAgainstRest[LogisticModel]):
    """Logistic regression of one class against the rest, by maximum likelihood or MAP.

    X may mix numbers and categories. A category gives a 0/1 term for all but its first by name.
    Rows with a missing value are left out of the fit, and get no prediction.

    Parameters
    ----------
    prior_sigma : float or None, default None
        The standard deviation of a Gaussian prior on each slope, from 1e-6 to 1e6. The intercept
        has a flat prior. None fits by maximum likelihood, which is a ValueError if the classes
        are separable.
    per_unit : bool, default False
        Whether `prior_sigma` is per unit of each term, and not per standard deviation. It then
        equals the square root of scikit-learn's `C`. Without a prior it has no effect.
    positive : label or None, default None
        The class whose log-odds are fitted. Of two classes it is by default the one that reads as
        yes, true or 1, or else the rarer. With more it must be given, and the others are pooled as
        one class, named "not" and the positive class. Both names are then strings.

    Attributes
    ----------
    coef_ : ndarray of shape (1, n_terms)
        The slopes of the log-odds of `positive_`, in the terms' own units. scikit-learn's are of
        `classes_[1]`, and so have the other sign where that is not the positive class.
    intercept_ : ndarray of shape (1,)
        The log-odds of `positive_` where every term is 0.
    terms_ : list of str
        What each slope multiplies, such as "Age" or "Sex = female". Without a prior, a term that
        earlier ones determine is left out.
    positive_ : label
        The positive class, as it is in `classes_`.
    classes_ : ndarray of shape (2,)
        The two classes, sorted, in the order of `predict_proba`'s columns.
    inputs_, n_features_in_, feature_names_in_, notices_, model_
        As for every estimator.

    Examples
    --------
    >>> from bayesgui import Logistic
    >>> model = Logistic().fit([[1], [2], [3], [4], [5], [6]], [0, 0, 1, 0, 1, 1])
    >>> model.coef_.round(3), model.intercept_.round(3)
    (array([[1.214]]), array([-4.249]))
    >>> model.predict([[2], [5]])
    array([0, 1])
    """

    def __init__(
        self, prior_sigma: float | None = None, per_unit: bool = False, positive: Any = None
    ) -> None:
        self.prior_sigma = prior_sigma
        self.per_unit = per_unit
        self.positive = positive

    @property
    def coef_(self) -> Floats:
        return self._model().coefficients[None, 1:]

    @property
    def intercept_(self) -> Floats:
        return self._model().coefficients[:1]

    @property
    def terms_(self) -> list[str]:
        return [term.name for term in self._model().terms]

    def _needs(self) -> Needs:
        return logistic.NEEDS

    def _fit(self, dataset: Dataset) -> tuple[LogisticModel, Iterable[Notice]]:
        sigma, per_unit = self.prior_sigma, one_of("per_unit", self.per_unit, (False, True))
        if sigma is not None:
            sigma = within("prior_sigma", sigma, *logistic.SIGMAS)
        if self.positive is None:
            logistic.require_two_classes(dataset, "the parameter positive")
        fit = logistic.fit(dataset, logistic.Options(sigma, bool(per_unit)))
        if fit.separation:
            raise InputError(f"{fit.notices[0].text} Set prior_sigma=1 for a finite MAP fit.")
        return fit.model, fit.notices

    def _classes(self, model: LogisticModel) -> tuple[str, ...]:
        return model.classes


def loaded(model: LogisticModel, notices: Iterable[Notice]) -> Logistic:
    """Return a document's model as a fitted estimator."""
    sigma, per_unit = model.options.prior_sigma, model.options.per_unit
    return Logistic.of(
        model, notices, prior_sigma=sigma, per_unit=per_unit, positive=model.classes[1]
    )
