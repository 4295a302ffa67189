"""What the classifiers and the regressors add to an estimator."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayesgui.api import frames
from bayesgui.api.estimator import Estimator, M, warn
from bayesgui.arrays import Floats
from bayesgui.data.table import Column, Table
from bayesgui.datasets import defaults
from bayesgui.datasets.schema import class_named
from bayesgui.datasets.selection import Selection
from bayesgui.errors import InputError
from bayesgui.learners.model import Probabilities, Values
from bayesgui.notices import Notice


class Supervised(Estimator[M]):
    def _errors(self, X: Any, y: Any, sample_weight: Any) -> tuple[Floats, Floats, Column]:
        """Return the (rows,) errors, their counts, which are 0 where there is none, and y."""
        model, table = self._model(), self._table(X)
        label, found = model.schema.label, self._apply(X)
        assert label is not None
        truth = frames.column_for(table, y, "y")
        errors, counts = found.errors(label, truth), model.schema.match(table).counts
        if sample_weight is not None:
            counts = frames.column_for(table, sample_weight, "sample_weight").values
        warn(notice for notice in found.scored(label, truth, counts) if notice.kind != "score")
        counts = np.where(np.isnan(errors), 0, counts)
        if not counts.any():
            raise InputError("No row can be scored: each lacks a known label or a prediction.")
        return np.nan_to_num(errors), counts, label.read(truth)


class Classifier(Supervised[M]):
    """A classifier predicts classes and their probabilities.

    Attributes
    ----------
    classes_ : the labels that had rows, sorted, and of the type that y held.
    """

    _estimator_type = "classifier"

    def predict(self, X: Any) -> NDArray[Any]:
        """Return each row's likeliest class. A row that has no answer gets None."""
        chosen = self._probabilities(X).chosen
        labels: NDArray[Any] = self.classes_[np.argsort(self._order)][chosen]
        return np.where(chosen < 0, np.array(None), labels) if (chosen < 0).any() else labels

    def predict_proba(self, X: Any) -> Floats:
        """Return (rows, classes) probabilities, in the order of `classes_`; NaN for no answer."""
        return np.ascontiguousarray(self._probabilities(X).probabilities[self._order].T)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the share that is right, of the rows with a known label and a prediction."""
        errors, counts, _ = self._errors(X, y, sample_weight)
        return float(np.average(1 - errors, weights=counts))

    def _classes(self, model: M) -> tuple[str, ...]:
        """Return the classes in the order of the model's probabilities."""
        label = model.schema.label
        assert label is not None
        return tuple(name for code, name in enumerate(label.levels) if code not in label.unseen)

    def _take(self, model: M, notices: Iterable[Notice], X: Any, y: Any) -> None:
        super()._take(model, notices, X, y)
        label = model.schema.label
        assert label is not None
        if X is not None and (y is None or isinstance(y, str)):
            y = pd.DataFrame(X).get(label.name)
        values = _as_numbers(label.levels) if y is None else pd.unique(np.ravel(y)).tolist()
        given, names = {frames.text_of(value): value for value in values}, self._classes(model)
        classes = [given.get(name, name) for name in names]
        as_text = any(isinstance(each, str) for each in classes)
        classes = list(names) if as_text else classes
        self._order = np.array(sorted(range(len(classes)), key=classes.__getitem__))
        self.classes_ = np.array(classes, object if as_text else None)[self._order]

    def _probabilities(self, X: Any) -> Probabilities:
        found = self._apply(X)
        assert isinstance(found, Probabilities)
        return found


class OneAgainstRest(Classifier[M]):
    """A classifier of the class `positive`, for which all the others are one."""

    positive: Any

    @property
    def positive_(self) -> Any:
        self._model()
        return self.classes_[self._order.argmax()]

    def _selection(self, table: Table, label: str) -> Selection:
        column = defaults.label_of(table, Selection(label=label), self._needs())
        if self.positive is None or column is None:
            return Selection(label=label)
        return Selection(label=label, positive=class_named(column, frames.text_of(self.positive)))


class Regressor(Supervised[M]):
    _estimator_type = "regressor"

    def predict(self, X: Any) -> Floats:
        """Return each row's predicted value, or NaN where an input is missing."""
        found = self._apply(X)
        assert isinstance(found, Values)
        return found.values

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return R², over the rows that have both a value and a prediction."""
        errors, counts, truth = self._errors(X, y, sample_weight)
        values = np.nan_to_num(truth.values)
        spread = counts @ (values - np.average(values, weights=counts)) ** 2
        missed = counts @ errors**2
        return float(1 - missed / spread) if spread else float(not missed)


def _as_numbers(levels: Sequence[str]) -> list[float]:
    """Return the numbers that a file's labels stood for, if they all did."""
    try:
        return [float(level) for level in levels]
    except ValueError:
        return []
