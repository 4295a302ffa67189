"""Least squares, on several inputs or by a polynomial in one, as a scikit-learn regressor."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

from bayesgui.api import frames
from bayesgui.api.estimator import one_of, within
from bayesgui.api.supervised import Regressor
from bayesgui.arrays import Floats
from bayesgui.data.table import Table
from bayesgui.datasets import defaults
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.omissions import column_notices, names
from bayesgui.datasets.selection import Needs, Selection
from bayesgui.errors import InputError
from bayesgui.learners import polynomial, regression
from bayesgui.learners.estimates import Estimates
from bayesgui.learners.polynomial import MlPolynomial, Options, Polynomial
from bayesgui.learners.regression import Regression
from bayesgui.maths.least_squares.noise import NOISES, NoiseName
from bayesgui.maths.least_squares.polynomials import MOST_DEGREE
from bayesgui.notices import Notice
from bayesgui.topics.least_squares.opening import response_to_several

_EVERY_X = replace(polynomial.NEEDS, single=False, holes=True)  # finds all that could be x
_EVERY_INPUT = replace(regression.NEEDS, holes=True)


class LeastSquares(Regressor[Polynomial | Regression]):
    """Fit a weighted sum of numbers and categories, or a polynomial in one number.

    A category gives a 0/1 term for all but its first value by name. Rows with a missing value are
    left out, and so is a term that earlier ones determine. A polynomial is fitted in a basis that
    is orthonormal on x, so years and timestamps cost `predict` no accuracy. For a frame from `read`
    and no y, one x and y are chosen as in the window.

    Parameters
    ----------
    degree : int from 0 to 20, default 1
        The highest power of x. Any but 1 needs an X with just one column of numbers.
    noise : "gaussian" or "laplace", default "gaussian"
        Gaussian noise means the least squared error. Laplace noise means the least absolute error,
        and needs just one column of numbers too.
    fit_intercept : bool, default True
        Without an intercept, the first category has a term for every value.

    Attributes
    ----------
    coef_ : ndarray of (n_terms,)
        The slopes. One beyond a float's range is NaN.
    terms_ : list of str
        What each multiplies, such as "age", "age²" or "sex = male".
    intercept_ : float
        The height where every term is 0.
    standard_errors_, p_values_ : ndarray of (fit_intercept + n_terms,), or None
        Those of any intercept and then of `coef_`, from the unbiased variance and Student's t. They
        are None under Laplace noise, for an underdetermined curve, and when no row is left over.
    intervals_ : ndarray of (fit_intercept + n_terms, 2), or None
        The ends of their 95% intervals.
    r_squared_ : float or None
        The share of y's variance that is explained; without an intercept, of its sum of squares.
    sigma_ : float or None
        The maximum-likelihood standard deviation of the noise; 0 for an exact fit.

    A curve that `load` takes from the MDL tab, or from under a prior, has None for the last five.
    `Estimator` describes `model_`, `inputs_`, `notices_`, `n_features_in_` and `feature_names_in_`.

    Examples
    --------
    >>> from bayesgui import LeastSquares
    >>> line = LeastSquares().fit([[0], [1], [2], [3], [4]], [1, 3, 2, 5, 4])
    >>> round(line.intercept_, 6), line.coef_.round(6)
    (1.4, array([0.8]))
    >>> line.predict([[10]]).round(6)
    array([9.4])
    """

    def __init__(
        self, degree: int = 1, *, noise: NoiseName = "gaussian", fit_intercept: bool = True
    ) -> None:
        self.degree = degree
        self.noise = noise
        self.fit_intercept = fit_intercept

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Fit the model, and return the estimator.

        Parameters
        ----------
        X : a DataFrame, Series or array of numbers and categories. Ids are left out.
        y : (rows,) values, or the name of their column in X. Only a frame from `read` needs none.
        sample_weight : (rows,) counts, or the name of their column. Weight 3 is three such rows.
        """
        if y is None and not frames.was_read(X):
            raise InputError(
                "LeastSquares needs y: the values, or the name of their column "
                "in X. Only for a frame from bayesgui.read does it choose x and y itself."
            )
        return super().fit(X, y, sample_weight)

    @property
    def coef_(self) -> Floats:
        return self._model().coefficients()[1:]

    @property
    def intercept_(self) -> float:
        return float(self._model().coefficients()[0])

    @property
    def terms_(self) -> list[str]:
        return self._model().term_names

    @property
    def sigma_(self) -> float | None:
        model = self._model()
        return model.sigma if isinstance(model, MlPolynomial | Regression) else None

    @property
    def r_squared_(self) -> float | None:
        model = self._model()
        return model.anova.r_squared if isinstance(model, MlPolynomial | Regression) else None

    @property
    def standard_errors_(self) -> Floats | None:
        return found.standard_errors if (found := self._estimates()) else None

    @property
    def intervals_(self) -> Floats | None:
        return found.intervals if (found := self._estimates()) else None

    @property
    def p_values_(self) -> Floats | None:
        return found.p_values if (found := self._estimates()) else None

    def _estimates(self) -> Estimates | None:
        model = self._model()
        if isinstance(model, MlPolynomial | Regression) and model.estimates.has_errors:
            return model.estimates
        return None

    def _options(self) -> Options:
        return Options(
            within("degree", self.degree, 0, MOST_DEGREE, whole=True),
            one_of("noise", self.noise, NOISES),
            bool(one_of("fit_intercept", self.fit_intercept, (False, True))),
        )

    def _needs(self) -> Needs:
        plain = self.degree == 1 and self.noise == "gaussian"
        return regression.NEEDS if plain else polynomial.NEEDS

    def _selection(self, table: Table, label: str) -> Selection:
        self._options()
        selection, single = Selection(label=label), self._needs().single
        if not (label or single) and (y := response_to_several(table)):
            return Selection(y.key)
        if not label:
            y = defaults.label_of(table, selection, polynomial.NEEDS)
            x = defaults.inputs_of(table, selection, polynomial.NEEDS)[0]
            return Selection(y.key, inputs=(x[0].key,)) if x and y else selection
        if not single and not any(map(defaults.gaps, table.columns)):
            return selection
        usable = defaults.inputs_of(table, selection, _EVERY_X if single else _EVERY_INPUT)[0]
        if single and len(usable) > 1:
            raise InputError(
                f"A polynomial, or a fit under Laplace noise, takes one input, and X has "
                f"{len(usable):,}: {names(usable)}. Pass just the column to fit."
            )
        if len(usable) == 1 and not defaults.inputs_of(table, selection, self._needs())[0]:
            return Selection(label, inputs=(usable[0].key,))  # though it is mostly missing
        return selection

    def _fit(self, dataset: Dataset) -> tuple[Polynomial | Regression, Iterable[Notice]]:
        options = self._options()
        if [column.kind for column in dataset.inputs] != ["number"]:
            several = regression.fit(dataset, regression.Options(options.intercept))
            return several.model, several.notices
        found, chosen = polynomial.fit(dataset, options), Selection(label=dataset.label.key)
        usable, omitted = defaults.inputs_of(dataset.table, chosen, _EVERY_X)
        notices = column_notices(omitted) if dataset.needs.single else []
        if len(usable) > 1:
            text = f"Chose {names(dataset.inputs)} as x and {names([dataset.label])} as y."
            notices.append(Notice(text, "data"))
        return found.model, (*notices, *found.notices)


def loaded(model: Polynomial, notices: Iterable[Notice]) -> LeastSquares:
    """Wrap a document's curve, from the Least squares tab or the MDL tab."""
    options = model.options if isinstance(model, MlPolynomial) else Options(len(model.weights) - 1)
    return LeastSquares.of(
        model, notices, degree=options.degree, noise=options.noise, fit_intercept=options.intercept
    )
