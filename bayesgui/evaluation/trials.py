"""Predictions for rows whose answers are known: held out by folds, or from a second table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesgui import progress, words
from bayesgui.arrays import Floats, Ints
from bayesgui.data import edits, limits
from bayesgui.data.table import Column, Table, numbers
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.omissions import names
from bayesgui.datasets.schema import Field, Schema
from bayesgui.errors import InputError
from bayesgui.evaluation.folds import Folds
from bayesgui.evaluation.learner import Fit, Learner, QuickFit
from bayesgui.learners.model import FittedModel, Predictions, Probabilities, Values
from bayesgui.notices import Notice

MOST_FITS = 1000


@dataclass(frozen=True, eq=False)
class Trial:
    """Arrays have an entry for each of `rows`, in which one that counts as three is three times."""

    method: str
    schema: Schema
    table: Table
    rows: Ints
    truth: NDArray[Any]  # the label's numbers, or the codes of its values
    predictions: Predictions  # before any costs
    folds: Folds | None = None
    notices: tuple[Notice, ...] = ()
    # What has been measured on it that no cost can change, so that a drag need not measure again.
    measured: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def label(self) -> Field:
        assert self.schema.label is not None
        return self.schema.label

    def listed(self, predictions: Predictions, whole: bool = True) -> Table:
        """Put its fold and its prediction beside each row, or only beside its number and label."""
        label = self.schema.counterparts(self.table).get(self.label.key)
        kept = (c for c in self.table.columns if (c.role != "weight" if whole else c is label))
        table = edits.taken(replace(self.table, columns=tuple(kept)), self.rows)
        if self.folds and self.folds.unit != "row":
            table = edits.beside(table, table.name, [numbers("fold", self.folds.of_rows + 1)])
        table = predictions.beside(table, self.schema, "held-out predictions")
        return table if whole else edits.numbered(table, self.rows)


def on_own_rows(dataset: Dataset, fit: Fit) -> Trial:
    """Predict the rows that the model learnt from."""
    found = fit.own_rows() if isinstance(fit, QuickFit) else predict(fit.model, dataset)
    return _of(dataset, "On its own training rows", found)


def cross_validate(dataset: Dataset, learner: Learner, fit: Fit, folds: Folds) -> Trial:
    """Predict each row by a model that never saw it. `fit` is the learner's to every row."""
    progress.report("Cross-validating")
    if isinstance(fit, QuickFit):
        found, notices = fit.held_out(folds.of_rows, folds.count), list[Notice]()
    else:
        found, notices = _refitted(dataset, learner, fit, folds)
    return replace(_of(dataset, folds.method, found), folds=folds, notices=tuple(notices))


def on_table(model: FittedModel, table: Table, found: Predictions | None = None) -> Trial:
    """Test on the rows of a second table that have a known label and a prediction.

    `found` is what applying the model to the table gave, if that has been done.
    """
    matched, found = model.schema.match(table), found or model.apply(table)
    return of_answers(model.schema, table, found, matched.label, matched.counts)


def of_answers(
    schema: Schema, table: Table, found: Predictions, labelled: Column | None, counts: Floats
) -> Trial:
    """Set a table's predictions beside its labels, which count (rows,) times each."""
    title = words.quoted(table.name)
    assert schema.label is not None
    if labelled is None:
        raise InputError(f"{title} lacks {words.quoted(schema.label.name)}, so it is no test.")
    notices = tuple(notice for notice in found.notices if notice.kind == "match")
    counts = np.where(np.isnan(found.errors(schema.label, labelled)) | ~table.enabled, 0, counts)
    if not counts.any():
        why = " ".join(notice.text for notice in notices if notice.warning)
        raise InputError(f"No row of {title} has a known label and a prediction. {why}".strip())
    if counts.sum() > limits.MOST_ROWS:
        raise InputError(f"The counts in {title} make more than {limits.MOST_ROWS:,} rows.")
    rows = np.arange(table.rows).repeat(counts.astype(np.intp))
    truth, method = schema.label.read(labelled).values[rows], f"On {title}"
    return Trial(method, schema, table, rows, truth, taken(found, rows), notices=notices)


def predict(model: FittedModel, dataset: Dataset) -> Predictions:
    """Predict the rows of a dataset that has the model's columns."""
    columns = {column.key: column for column in dataset.inputs}
    inputs = [columns[field.key] for field in model.schema.inputs] or dataset.inputs[:1]
    held = [c.holding(c.kind, dataset.values(c), c.levels) for c in inputs]
    return model.predict(held)


def taken(found: Predictions, places: Ints) -> Predictions:
    """Return the plain predictions for these of the rows."""
    if isinstance(found, Values):
        return Values(found.values[places])
    assert isinstance(found, Probabilities)
    chances, logs = (
        part.take(places, 1) for part in (found.probabilities, found.log_probabilities)
    )
    return Probabilities(found.classes, chances, found.pooled, logs=logs)


def _of(dataset: Dataset, method: str, found: Predictions) -> Trial:
    truth = dataset.values(dataset.label)
    return Trial(method, dataset.schema, dataset.table, dataset.rows, truth, found)


def _refitted(
    dataset: Dataset, learner: Learner, whole: Fit, folds: Folds
) -> tuple[Predictions, list[Notice]]:
    """Fit a model for each fold. The rows of a fold that leaves no model get no prediction."""
    # The copies of a row that counts several times leave one and the same model when left out.
    alike = np.searchsorted(dataset.rows, dataset.rows) if folds.unit == "row" else folds.of_rows
    distinct = np.unique(alike).tolist()
    if len(distinct) > MOST_FITS:
        raise InputError(
            f"Leaving one out takes {len(distinct):,} fits of this model, and the limit is "
            f"{MOST_FITS:,}. Use k-fold instead."
        )
    parts: list[tuple[Ints, Predictions]] = []
    failures, doubts, said = [], [], {notice.text for notice in whole.notices}
    for done, fold in enumerate(distinct):
        progress.report("Cross-validating", done / len(distinct))
        places, others = np.flatnonzero(alike == fold), np.flatnonzero(folds.of_rows != fold)
        times = len(places) if folds.unit == "row" else 1
        try:
            fit = learner.fit(dataset.subset(others), learner.options)
        except InputError as error:
            failures += [str(error)] * times
            continue
        doubts += [
            n.text.partition(". ")[0].removesuffix(".") + "."
            for n in fit.notices
            if n.warning and n.text not in said
        ][:1] * times
        parts.append((places, predict(fit.model, dataset.subset(places))))
    if not parts:
        raise InputError(f"No fold leaves rows that a model can be fitted to. {failures[0]}")
    notices = [
        *_in_folds(failures, folds, "no model could be fitted"),
        *_in_folds(doubts, folds, "the fit is doubtful"),
        *_novelties(dataset, folds),
    ]
    return _joined(parts, len(dataset.rows)), notices


def _novelties(dataset: Dataset, folds: Folds) -> list[Notice]:
    """Count the rows with a category's value that none of the rows learnt from had."""
    novel, columns = np.zeros(len(dataset.rows), bool), []
    for column in dataset.inputs:
        if column.kind == "category":
            codes = dataset.values(column).astype(np.intp) + 1  # missing is then 0
            confined = folds.confined(codes, len(column.levels) + 1)
            confined[0] = False
            if confined.any():
                novel |= confined[codes]
                columns.append(column)
    if not columns:
        return []
    text = (
        f"In {words.counted(int(novel.sum()), 'held-out row')}, {names(columns, 'or')} has a value "
        "that the other folds lack, which counts as unknown."
    )
    return [Notice(text, "data")]


def _in_folds(sentences: Sequence[str], folds: Folds, what: str) -> list[Notice]:
    where = f"In {len(sentences):,} of {folds.count:,} folds"
    return [Notice(f"{where} {what}. {sentences[0]}", warning=True)] if sentences else []


def _joined(parts: Sequence[tuple[Ints, Any]], rows: int) -> Predictions:
    """Put the folds' predictions in the order of the rows. A class that a fold lacks gets 0."""
    first = parts[0][1]
    if isinstance(first, Values):
        values = np.full(rows, np.nan)
        for places, found in parts:
            values[places] = found.values
        return Values(values)
    classes = _every_class(found.classes for _, found in parts)
    chances, logs = np.full((2, len(classes), rows), np.nan)
    for places, found in parts:
        chances[:, places], logs[:, places] = 0, -np.inf
        at = np.ix_(np.array([classes.index(name) for name in found.classes]), places)
        chances[at], logs[at] = found.probabilities, found.log_probabilities
    return Probabilities(classes, chances, first.pooled, logs=logs)


def _every_class(each: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    fullest_first = sorted(each, key=len, reverse=True)
    return tuple(dict.fromkeys(name for classes in fullest_first for name in classes))
