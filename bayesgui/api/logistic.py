"""Logistic regression as an estimator."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from bayesgui.api.estimator import one_of, within
from bayesgui.api.supervised import OneAgainstRest
from bayesgui.arrays import Floats
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.evaluation.learner import Learner
from bayesgui.learners import logistic, softmax
from bayesgui.learners.logistic import LogisticModel, LogOddsModel
from bayesgui.notices import Notice


class Logistic(OneAgainstRest[LogOddsModel]):
    """Logistic regression, by maximum likelihood or MAP. Over two classes are fitted by softmax.

    X may mix numbers and categories. A category gives a 0/1 term for all but its first by name.
    Rows with a missing value are left out of the fit, and get no prediction.

    Parameters
    ----------
    prior_sigma : float or None, default None
        The standard deviation of a Gaussian prior on each slope, from 1e-6 to 1e6. The intercept
        has a flat prior. None fits by maximum likelihood, which is a ValueError if the classes
        are wholly separable. If they are partly so, it warns, predicts by the limit, and has NaN
        for the coefficients that are not finite.
    per_unit : bool, default False
        Whether `prior_sigma` is per unit of each term, and not per standard deviation. It then
        equals the square root of scikit-learn's `C`. Without a prior it has no effect.
    positive : label or None, default None
        The class whose log-odds are fitted. Of two classes it is by default the one that reads as
        yes, true or 1, or else the rarer. With more, giving it pools the others as one class,
        named "not" and the positive class. Both names are then strings.
    costs : dict or None, default None
        What a mistake costs, by its true label or by a (true, predicted) pair; the rest cost 1.
        `predict` then gives the class of least expected cost. `predict_proba` does not change.

    Attributes
    ----------
    coef_ : ndarray of shape (1, n_terms), or (n_classes, n_terms) under softmax
        The slopes of the log-odds of `positive_`, in the terms' own units. scikit-learn's are of
        `classes_[1]`, and so have the other sign where that is not the positive class. Under
        softmax they are each class's log-odds against a reference, whose own row is 0. That is
        the first by name, unless it is separable from all the others.
    intercept_ : ndarray of shape (1,), or (n_classes,) under softmax
        Those log-odds where every term is 0.
    standard_errors_, p_values_, odds_ratios_ : ndarray of shape (1 + n_terms,)
        The intercept's, and then the slopes'. Under softmax there is a row for each of `classes_`,
        and the reference has NaN. Under a prior the standard errors are the posterior's, by
        Laplace's approximation, and the p-values are NaN.
    intervals_ : ndarray of that shape and then 2
        The ends of Wald's 95% intervals.
    terms_ : list of str
        What each slope multiplies, such as "Age" or "Sex = female". Without a prior, a term that
        earlier ones determine is left out.
    positive_ : label
        The positive class, as it is in `classes_`; None under softmax.
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted, in the order of `predict_proba`'s columns.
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
        self,
        prior_sigma: float | None = None,
        per_unit: bool = False,
        positive: Any = None,
        costs: Mapping[Any, float] | None = None,
    ) -> None:
        self.prior_sigma = prior_sigma
        self.per_unit = per_unit
        self.positive = positive
        self.costs = costs

    @property
    def coef_(self) -> Floats:
        return np.atleast_2d(self._by_class(self._model().coefficients, 0))[:, 1:]

    @property
    def intercept_(self) -> Floats:
        return np.atleast_2d(self._by_class(self._model().coefficients, 0))[:, 0]

    @property
    def standard_errors_(self) -> Floats:
        return self._by_class(self._model().estimates.standard_errors)

    @property
    def intervals_(self) -> Floats:
        return self._by_class(self._model().estimates.intervals)

    @property
    def p_values_(self) -> Floats:
        return self._by_class(self._model().estimates.p_values)

    @property
    def odds_ratios_(self) -> Floats:
        return self._by_class(self._model().estimates.odds_ratios)

    @property
    def terms_(self) -> list[str]:
        return self._model().term_names

    @property
    def positive_(self) -> Any:
        return super().positive_ if isinstance(self._model(), LogisticModel) else None

    def _by_class(self, values: Floats, reference: float = np.nan) -> Floats:
        """Under softmax, add a row for the reference class and put the rows as `classes_` are."""
        if isinstance(self._model(), LogisticModel):
            return values
        ordered: Floats = np.insert(values, 0, reference, axis=0)[self._order]
        return ordered

    def _needs(self) -> Needs:
        return softmax.NEEDS if self.positive is None else logistic.NEEDS

    def _fit(self, dataset: Dataset) -> tuple[LogOddsModel, Iterable[Notice]]:
        fit = softmax.fit_any(dataset, self._options())
        if fit.applicable is None:
            raise InputError(f"{fit.notices[0].text} Set prior_sigma=1 for a finite MAP fit.")
        return fit.model, fit.notices

    def _learner(self, dataset: Dataset) -> Learner:
        return Learner(softmax.fit_to_test, self._options())

    def _options(self) -> logistic.Options:
        sigma, per_unit = self.prior_sigma, one_of("per_unit", self.per_unit, (False, True))
        if sigma is not None:
            sigma = within("prior_sigma", sigma, *logistic.SIGMAS)
        return logistic.Options(sigma, bool(per_unit))

    def _classes(self, model: LogOddsModel) -> tuple[str, ...]:
        return model.classes


def loaded(model: LogisticModel, notices: Iterable[Notice]) -> Logistic:
    """Return a document's model as a fitted estimator."""
    sigma, per_unit = model.options.prior_sigma, model.options.per_unit
    return Logistic.of(
        model, notices, prior_sigma=sigma, per_unit=per_unit, positive=model.classes[1]
    )
