"""What the estimators share. They follow scikit-learn's conventions without importing it."""

import inspect
import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
import pandas as pd

from bayesgui import words
from bayesgui.api import frames
from bayesgui.data import edits, roles
from bayesgui.data.table import Column, Role, Table
from bayesgui.datasets.dataset import Dataset, prepare
from bayesgui.datasets.selection import Needs, Selection
from bayesgui.errors import InputError, NotFittedError, NoticeWarning
from bayesgui.learners.model import FittedModel, Predictions
from bayesgui.maths.blocks import ONE_BLAS_THREAD
from bayesgui.notices import Notice

M = TypeVar("M", bound=FittedModel)


class Estimator(Generic[M]):
    """A subclass stores its parameters in `__init__`, unchecked, and defines `_fit`.

    Attributes
    ----------
    model_ : the fitted parameters and the columns that they belong to.
    inputs_ : the names of the columns that were used, in the parameters' order.
    n_features_in_, feature_names_in_ : the columns of X; the names only if X had them.
    notices_ : what was left out or is doubtful, also issued as `NoticeWarning`s.
    """

    _estimator_type: ClassVar[str]
    model_: M

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Fit the model to the rows of X, and return the estimator.

        Parameters
        ----------
        X : a DataFrame or an array of (rows, columns), of any kinds that the model takes.
            NaN and None are missing. Ids are left out, and so is the label of a frame from `read`.
        y : (rows,) labels or values, or the name of the column of X that holds them. For a frame
            from `read` it may be left out, and is then chosen as the window would.
        sample_weight : (rows,) counts, or the name of their column. Weight 3 is three such rows.
        """
        table = frames.table_of(X)
        names, unnamed = [column.name for column in table.columns], table.unnamed
        with ONE_BLAS_THREAD:
            dataset = self._prepared(table, X, y, sample_weight)[0]
            model, notices = self._fit(dataset)
        self._take(model, (*dataset.notices, *notices), X, y)
        self.n_features_in_ = len(names)
        if unnamed:
            self.__dict__.pop("feature_names_in_", None)
        else:
            self.feature_names_in_ = np.array(names, object)
        warn(self.notices_)
        return self

    @classmethod
    def of(cls, model: M, notices: Iterable[Notice] = (), **parameters: Any) -> Self:
        """Wrap a model that is already fitted, as `load` does."""
        estimator = cls(**parameters)
        estimator._take(model, notices, None, None)
        estimator.n_features_in_ = len(model.schema.inputs)
        return estimator

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters that the estimator was made with."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **parameters: Any) -> Self:
        """Change parameters for the next `fit`, and return the estimator."""
        for name, value in parameters.items():
            if name not in self.get_params():
                known = words.listed(self.get_params(), 20)
                raise InputError(f"{type(self).__name__} has no parameter {name}; it has {known}.")
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        usual = inspect.signature(type(self)).parameters
        given = (
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(usual[name].default)
        )
        return f"{type(self).__name__}({', '.join(given)})"

    def __sklearn_is_fitted__(self) -> bool:
        return "model_" in self.__dict__

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so it is there to import."""
        from sklearn import utils  # type: ignore[import-untyped]

        needs, kind = self._needs(), self._estimator_type
        return utils.Tags(
            estimator_type=kind,
            target_tags=utils.TargetTags(required=needs.label is not None),
            classifier_tags=utils.ClassifierTags() if kind == "classifier" else None,
            regressor_tags=utils.RegressorTags() if kind == "regressor" else None,
            input_tags=utils.InputTags(allow_nan=True, string="category" in needs.inputs),
        )

    def _needs(self) -> Needs:
        raise NotImplementedError

    def _prepared(
        self, table: Table, X: Any, y: Any, sample_weight: Any
    ) -> tuple[Dataset, Selection]:
        """Return the dataset of `fit`'s arguments, of which `table` is X's, and its selection."""
        table, label = with_vector(table, y if self._needs().label else None, "y", "label")
        table = with_vector(table, sample_weight, "sample_weight", "weight")[0]
        if sample_weight is None and not frames.was_read(X):
            counts = roles.frequencies([c for c in table.columns if c.role != "ignored"])
            if counts and counts.role == "input":
                table = edits.with_role(table, counts.key, "weight")
        selection = self._selection(table, label)
        return prepare(table, selection, self._needs()), selection

    def _fit(self, dataset: Dataset) -> tuple[M, Iterable[Notice]]:
        """Check the parameters, and return the fitted model with its notices."""
        raise NotImplementedError

    def _selection(self, table: Table, label: str) -> Selection:
        return Selection(label=label)

    def _take(self, model: M, notices: Iterable[Notice], X: Any, y: Any) -> None:
        self.model_ = model
        self.notices_ = tuple(notice for notice in notices if notice.kind != "teaching")
        self.inputs_ = [field.name for field in model.schema.inputs]

    def _model(self) -> M:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet; call fit first.")
        return self.model_

    def _table(self, X: Any) -> Table:
        """An array is taken to have the columns that X had, or else just the inputs."""
        table = frames.table_of(X, needed=self._model().schema.inputs)
        return self._named(table) if table.unnamed and not frames.was_read(X) else table

    def _apply(self, X: Any) -> Predictions:
        model, table = self._model(), self._table(X)
        with ONE_BLAS_THREAD:
            found = model.apply(table)
        warn(notice for notice in found.notices if notice.kind != "score")
        return found

    def _named(self, table: Table) -> Table:
        widths = self.n_features_in_, len(self.inputs_)
        if self._model().schema.unnamed and len(table.columns) in widths:
            return table
        for names in (getattr(self, "feature_names_in_", ()), self.inputs_):
            if len(names) == len(table.columns):
                pairs = zip(table.columns, names, strict=True)
                return replace(table, columns=tuple(replace(c, key=n, name=n) for c, n in pairs))
        raise InputError(
            f"X has {len(table.columns):,} columns without names, and the model was fitted on "
            f"{self.n_features_in_:,}."
        )


def warn(notices: Iterable[Notice]) -> None:
    """Issue the notices as warnings, from the line of the caller's own code."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("bayesgui"):
        frame, level = frame.f_back, level + 1
    for notice in notices:
        if notice.warning or notice.kind != "convergence":  # that a run converged is no news
            warnings.warn(NoticeWarning(notice.text, notice.kind), stacklevel=level)


def one_of(name: str, value: Any, allowed: Iterable[Any]) -> Any:
    """Return the parameter if it is one of those allowed."""
    allowed = list(allowed)
    if not isinstance(value, str | int | np.bool_ | None) or value not in allowed:
        raise InputError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {value!r}.")
    return value


def within(name: str, value: Any, low: float, high: float, whole: bool = False) -> Any:
    """Return the parameter as a plain number if it is within the limits."""
    if isinstance(value, bool) or not isinstance(value, int | float | np.integer | np.floating):
        raise InputError(f"{name} must be a number, not {value!r}.")
    return words.parse_within(name, repr(float(value)), (low, high), whole)


def _is_copy(column: Column, source: Column, likely: bool) -> bool:
    """Say whether one column is the other, perhaps recoded or rescaled.

    Any two whose values never repeat are recodings, so that counts only if it was `likely` anyway.
    """
    (ours, distinct), theirs = pd.factorize(column.values), pd.factorize(source.values)[0]
    telling = likely or len(distinct) < len(ours) or np.array_equal(column.values, source.values)
    return telling and np.array_equal(ours, theirs)


def with_vector(table: Table, values: Any, name: str, role: Role) -> tuple[Table, str]:
    """Give the role to the column that `values` names, or to a new one that holds them."""
    if values is None:
        return table, ""
    if isinstance(values, str):
        key = table.find(values).key
        return edits.with_role(table, key, role), key
    title, unnamed = frames.title_of(values), table.unnamed
    column = frames.vector(values, name if title is None else title, table.rows)
    # X may still hold the column that they were taken from, which must not be an input.
    suspects = (c for c in table.columns if c.name == column.name or c.role == role)
    for source in suspects:
        if _is_copy(column, source, title is not None or source.role == role):
            table = edits.with_role(table, source.key, "ignored")
    *columns, column = edits.beside(table, table.name, [column]).columns
    column = replace(column, key=f"column {len(columns) + 1}") if unnamed else column
    return edits.with_role(replace(table, columns=(*columns, column)), column.key, role), column.key
