"""What the classifiers and the regressors add to an estimator."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayesgui.api import frames
from bayesgui.api.estimator import Estimator, M, one_of, warn, with_vector, within
from bayesgui.arrays import Floats
from bayesgui.data.levels import are_counts
from bayesgui.data.table import Column, Table
from bayesgui.datasets import defaults
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.schema import class_named
from bayesgui.datasets.selection import Selection
from bayesgui.errors import InputError
from bayesgui.evaluation import mode, trials
from bayesgui.evaluation.classification import score_classes
from bayesgui.evaluation.costs import by_name
from bayesgui.evaluation.folds import deal
from bayesgui.evaluation.learner import Learner
from bayesgui.evaluation.regression import score_values
from bayesgui.evaluation.spec import MOST_FOLDS, EvaluatedSpec, Testing
from bayesgui.learners.costs import MOST_COST, Costs
from bayesgui.learners.model import FittedModel, Probabilities, Values, classes_of
from bayesgui.maths.blocks import ONE_BLAS_THREAD
from bayesgui.notices import Notice


class _Fitted(NamedTuple):
    model: FittedModel
    notices: tuple[Notice, ...]


class Supervised(Estimator[M]):
    def cross_validate(
        self,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        *,
        folds: int | Literal["loo"] = 10,
        groups: Any = None,
        random_state: int = 0,
        compare: bool = False,
    ) -> dict[str, Any]:
        """Predict each row from the other folds, and return the scores that `--folds` gives.

        The estimator itself is left as it is, fitted or not.

        Parameters
        ----------
        X, y, sample_weight : as for `fit`.
        folds : their number, or "loo" for leave-one-out. Classes are spread evenly over them.
        groups : (rows,) values, or the name of their column. Rows with one value are held out
            together. By default they are so by an id that repeats; False parts even those.
        random_state : the seed of the folds.
        compare : whether to test the other classifiers on the same folds, under "compared".
        """
        table, group = frames.table_of(X), "" if groups is False else None
        if isinstance(groups, str):
            group = table.find(groups).key
        elif groups is not None and groups is not False:
            table, group = with_vector(table, groups, "groups", "ignored")
        if compare and self._needs().label == "number":
            raise InputError("compare is for classifiers.")
        singly = isinstance(folds, str) and folds == "loo"
        testing = Testing(
            "leave-one-out" if singly else "folds",
            2 if singly else within("folds", folds, 2, MOST_FOLDS, whole=True),
            within("random_state", random_state, 0, 2**32 - 1, whole=True),
            group,
            bool(one_of("compare", compare, (False, True))),
        )
        with ONE_BLAS_THREAD:
            dataset, selection = self._prepared(table, X, y, sample_weight)
            learner = self._learner(dataset)
            fit = learner.fit(dataset, learner.options)
            spec = EvaluatedSpec(data=selection, testing=testing)
            spec = spec.with_testing(costs=self._costs(fit.model))
            trial = trials.cross_validate(dataset, learner, fit, deal(dataset, testing))
            scores, notices = mode.score(spec, dataset, fit.model, trial)
        warn(dict.fromkeys([*dataset.notices, *fit.notices, *mode.notices_of(scores), *notices]))
        return mode.plain(scores)

    def evaluate(self, X: Any, y: Any = None, sample_weight: Any = None) -> dict[str, Any]:
        """Test the fitted model on other rows, and return the scores that `--predict` gives.

        y and sample_weight are as for `fit`. Without y, X must have the label's column.
        """
        model, table = self._model(), self._table(X)
        with ONE_BLAS_THREAD:
            matched, found = model.schema.match(table), self._apply(X)
            truth = matched.label if y is None else frames.column_for(table, y, "y")
            counts = matched.counts
            if sample_weight is not None:
                weight = frames.column_for(table, sample_weight, "sample_weight")
                if not are_counts(weight):
                    raise InputError("sample_weight must hold whole numbers from 0 up.")
                counts = np.nan_to_num(weight.values)
            if truth and y is not None:
                warn(n for n in found.scored(model.schema, truth, counts) if n.kind != "score")
            trial = trials.of_answers(model.schema, table, found, truth, counts)
            if isinstance(found, Values):
                return mode.plain(score_values(trial))
            return mode.plain(score_classes(trial, model.costs, model.schema.positive))

    def _learner(self, dataset: Dataset) -> Learner:
        """Return how to fit any fold of the dataset. By default that is as `fit` does."""

        def fit(fold: Dataset, _: None) -> _Fitted:
            model, notices = self._fit(fold)
            return _Fitted(model, tuple(notices))

        return Learner(fit, None)

    def _costs(self, model: FittedModel) -> Costs:
        return ()

    def _errors(self, X: Any, y: Any, sample_weight: Any) -> tuple[Floats, Floats, Column]:
        """Return the (rows,) errors, their counts, which are 0 where there is none, and y."""
        model, table = self._model(), self._table(X)
        label, found = model.schema.label, self._apply(X)
        assert label is not None
        truth = frames.column_for(table, y, "y")
        errors, counts = found.errors(label, truth), model.schema.match(table).counts
        if sample_weight is not None:
            counts = frames.column_for(table, sample_weight, "sample_weight").values
        warn(
            notice for notice in found.scored(model.schema, truth, counts) if notice.kind != "score"
        )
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
    costs: Any = None  # by a true label, for any mistake, or by a (true, predicted) pair

    def predict(self, X: Any) -> NDArray[Any]:
        """Return each row's likeliest class, or its cheapest under `costs`; None for no answer."""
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

    def _costs(self, model: FittedModel) -> Costs:
        if self.costs is None:
            return ()
        if not isinstance(self.costs, Mapping):
            raise InputError(
                "costs must be a dict by true label, or by (true, predicted) pair, not "
                f"{self.costs!r}."
            )
        entries = []
        for key, cost in self.costs.items():
            true, predicted = key if isinstance(key, tuple) and len(key) == 2 else (key, None)
            answer = None if predicted is None else frames.text_of(predicted)
            cost = within("A cost", cost, -MOST_COST, MOST_COST)
            entries.append((frames.text_of(true), answer, cost))
        return by_name(entries, classes_of(model))

    def _take(self, model: M, notices: Iterable[Notice], X: Any, y: Any) -> None:
        if X is None and model.costs:  # a document's
            self.costs = {(true, predicted): cost for true, predicted, cost in model.costs}
        super()._take(model.with_costs(self._costs(model)), notices, X, y)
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
