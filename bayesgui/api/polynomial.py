"""A polynomial in one input, as a scikit-learn regressor."""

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
from bayesgui.learners.polynomial import NEEDS, MlPolynomial, Options, Polynomial, fit
from bayesgui.maths.least_squares.noise import NOISES, NoiseName
from bayesgui.maths.least_squares.polynomials import MOST_DEGREE
from bayesgui.notices import Notice

_EVERY_INPUT = replace(NEEDS, single=False, holes=True)  # finds all the columns that could be x


class LeastSquares(Regressor[Polynomial]):
    """Fit the maximum-likelihood polynomial in one numeric input.

    The fit uses polynomials that are orthonormal on x, so years and timestamps cost `predict` no
    accuracy. Rows that lack x or y are left out. An X with several usable columns is a ValueError,
    unless it is a frame from `read` and y is not given: x and y are then chosen as in the window.

    Parameters
    ----------
    degree : int from 0 to 20, default 1
        The highest power of x.
    noise : "gaussian" or "laplace", default "gaussian"
        Gaussian noise means the least squared error, and Laplace noise the least absolute error.

    Attributes
    ----------
    coef_ : ndarray of (degree,)
        The coefficients of x, x², and so on. One beyond a float's range is NaN.
    intercept_ : float
        The curve's height at x = 0.
    sigma_ : float or None
        The maximum-likelihood standard deviation of the noise; 0 for an exact fit.
    standard_errors_ : ndarray of (degree + 1,), or None
        Those of the intercept and then of `coef_`, from the unbiased variance. They are None under
        Laplace noise, for an underdetermined fit, and when no row is left over.

    A curve that `load` takes from the MDL tab, or from under a prior, has None for the last two.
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

    def __init__(self, degree: int = 1, *, noise: NoiseName = "gaussian") -> None:
        self.degree = degree
        self.noise = noise

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Fit the curve, and return the estimator.

        Parameters
        ----------
        X : a DataFrame, Series or array with one column of numbers, besides any ids.
        y : (rows,) values, or the name of their column in X. Only a frame from `read` needs none.
        sample_weight : (rows,) counts, or the name of their column. Weight 3 is three such rows.
        """
        if y is None and not frames.was_read(X):
            raise InputError(
                "LeastSquares takes one input and needs y: the values, or the name of their column "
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
    def sigma_(self) -> float | None:
        model = self._model()
        return model.sigma if isinstance(model, MlPolynomial) else None

    @property
    def standard_errors_(self) -> Floats | None:
        model = self._model()
        return model.standard_errors if isinstance(model, MlPolynomial) else None

    def _needs(self) -> Needs:
        return NEEDS

    def _selection(self, table: Table, label: str) -> Selection:
        selection = Selection(label=label)
        usable = defaults.inputs_of(table, selection, _EVERY_INPUT)[0] if label else []
        if len(usable) > 1:
            raise InputError(
                f"LeastSquares takes one input, and X has {len(usable):,}: {names(usable)}. "
                "Pass just the column to fit."
            )
        return selection

    def _fit(self, dataset: Dataset) -> tuple[Polynomial, Iterable[Notice]]:
        degree = within("degree", self.degree, 0, MOST_DEGREE, whole=True)
        found = fit(dataset, Options(degree, one_of("noise", self.noise, NOISES)))
        chosen = Selection(label=dataset.label.key)
        usable, omitted = defaults.inputs_of(dataset.table, chosen, _EVERY_INPUT)
        notices = column_notices(omitted)
        if len(usable) > 1:
            text = f"Chose {names(dataset.inputs)} as x and {names([dataset.label])} as y."
            notices.append(Notice(text, "data"))
        return found.model, (*notices, *found.notices)


def loaded(model: Polynomial, notices: Iterable[Notice]) -> LeastSquares:
    """Wrap a document's curve, from the Least squares tab or the MDL tab."""
    options = model.options if isinstance(model, MlPolynomial) else Options(len(model.weights) - 1)
    return LeastSquares.of(model, notices, degree=options.degree, noise=options.noise)
