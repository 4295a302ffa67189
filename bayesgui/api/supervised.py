"""What the classifiers and the regressors add to an estimator."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayesgui.api import frames
from bayesgui.api.estimator import Estimator, M
from bayesgui.arrays import Floats
from bayesgui.data.table import Table
from bayesgui.datasets import defaults
from bayesgui.datasets.schema import class_named
from bayesgui.datasets.selection import Selection
from bayesgui.errors import InputError
from bayesgui.learners.model import Probabilities, Values
from bayesgui.notices import Notice


class Classifier(Estimator[M]):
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
        """Return the share of rows that are predicted right. Rows with no label are left out."""
        found = self.predict(X)
        truth = frames.vector(y, "y", len(found))
        right = [frames.text_of(a) == frames.text_of(b) for a, b in zip(found, truth, strict=True)]
        return float(np.average(right, weights=_counted(truth.notna().to_numpy(), sample_weight)))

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
        given = {} if y is None else {frames.text_of(v): v for v in pd.unique(np.ravel(y)).tolist()}
        classes = [given.get(name, name) for name in self._classes(model)]
        alike = len({isinstance(each, str) for each in classes}) == 1
        keys = classes if alike else list(map(str, classes))
        self._order = np.array(sorted(range(len(keys)), key=keys.__getitem__))
        plain = alike and not isinstance(classes[0], str)
        self.classes_ = np.array(classes, None if plain else object)[self._order]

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

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the share of labelled rows that are predicted right, with the rest pooled."""
        label, (rest, positive) = self._model().schema.label, self._classes(self._model())
        pooled = {name: rest for name in (label.levels if label else ()) if name != positive}
        truth = frames.vector(y, "y", len(np.atleast_1d(y))).astype(object)
        named = truth.map(lambda each: pooled.get(frames.text_of(each), each))
        return super().score(X, named, sample_weight)

    def _selection(self, table: Table, label: str) -> Selection:
        column = defaults.label_of(table, Selection(label=label), self._needs())
        if self.positive is None or column is None:
            return Selection(label=label)
        return Selection(label=label, positive=class_named(column, frames.text_of(self.positive)))


class Regressor(Estimator[M]):
    _estimator_type = "regressor"

    def predict(self, X: Any) -> Floats:
        """Return each row's predicted value, or NaN where an input is missing."""
        found = self._apply(X)
        assert isinstance(found, Values)
        return found.values

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return R², over the rows that have both a value and a prediction."""
        found = self.predict(X)
        truth = frames.vector(y, "y", len(found)).to_numpy(float)
        known = ~np.isnan(truth + found)
        weights, truth, found = _counted(known, sample_weight)[known], truth[known], found[known]
        spread = weights @ (truth - np.average(truth, weights=weights)) ** 2
        missed = weights @ (truth - found) ** 2
        return float(1 - missed / spread) if spread else float(not missed)


def _counted(known: NDArray[np.bool_], sample_weight: Any) -> Floats:
    weights: Floats = known * (1.0 if sample_weight is None else np.asarray(sample_weight, float))
    if not weights.any():
        raise InputError("No row can be scored: each lacks a label or a prediction.")
    return weights
