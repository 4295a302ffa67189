"""Predictions as tables: for the table that was learnt from, and for another."""

from dataclasses import replace

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.data import edits
from bayesgui.data.table import Column, Table, categories, coded, numbers
from bayesgui.errors import InputError
from bayesgui.maths.naive_bayes.categorical import Frequencies
from bayesgui.maths.naive_bayes.model import Model, likeliest, probabilities
from bayesgui.topics import inputs
from bayesgui.topics.naive_bayes import counts, matching
from bayesgui.topics.naive_bayes.evaluate import Evaluated
from bayesgui.topics.naive_bayes.training import NaiveResult, Trained


def predictions(result: NaiveResult, table: Table) -> Table:
    """Every row's prediction by the whole model, the unlabelled ones too."""
    trained = result.trained
    return _beside(table, "predictions", _columns(trained, trained.probabilities, trained.chosen))


def held_out(result: NaiveResult, table: Table) -> Table:
    """Each labelled row's prediction by a model that never saw it."""
    assert isinstance(result, Evaluated)
    tested, rows = result.tested, result.trained.data.rows
    columns = _columns(result.trained, tested.held_out.probabilities[:, rows], tested.chosen[rows])
    if tested.folds is not None:
        columns.insert(0, numbers("fold", tested.folds[rows] + 1))
    return _beside(edits.taken(table, rows), "held-out predictions", columns)


def learnt(result: NaiveResult, table: Table) -> Table:
    """The unsmoothed counts, and the Gaussians' means and standard deviations."""
    trained = result.trained
    lines = counts.lines(trained)
    names = [trained.data.columns[line.place].name if line.place >= 0 else None for line in lines]
    keys = (
        categories("column", names),
        categories("value", [line.detail or "rows" for line in lines]),
    )
    values = np.array([line.values for line in lines]).T
    return _beside(Table(table.name, keys), "counts", [*map(numbers, trained.data.classes, values)])


def predict(trained: Trained, other: Table) -> tuple[Floats, Ints, list[str]]:
    """Another table's probabilities and classes, and what the user should know about them."""
    data, theirs = trained.data, matching.counterparts(trained.data, other)
    if not any(column.key in theirs for column in data.columns):
        raise InputError(
            f"{words.quoted(other.name)} has none of the model's columns, which are "
            f"{inputs.names(data.columns)}. Check its header and its separator."
        )
    notes, features, factors, unusable = [], [], [], []
    if absent := [column for column in data.columns if column.key not in theirs]:
        notes.append(
            f"{words.quoted(other.name)} lacks {inputs.names(absent)}, so the rest decide."
        )
    for column, ours, factor in zip(
        data.columns, data.features, trained.model.factors, strict=True
    ):
        if given := theirs.get(column.key):
            feature = matching.matched(column, ours, given)
            features.append(feature)
            factors.append(factor)
            if isinstance(factor, Frequencies):
                lost = ~np.append(factor.seen, False)[feature.values]
            else:
                lost = np.isnan(feature.values)
            if len(rows := np.flatnonzero(lost & ~given.missing)):
                example = words.quoted(given.cell(int(rows[0])))
                unusable.append(f"{len(rows):,} in {words.quoted(given.name)} (such as {example})")
    if unusable:
        notes.append(
            f"Values that the model does not know give no factor: {words.listed(unusable)}."
        )
    shares = probabilities(Model(trained.model.log_priors, tuple(factors)), features)
    chosen = likeliest(shares)
    if undefined := int(np.count_nonzero(chosen < 0)):
        notes.append(
            f"Every class scored zero for {words.counted(undefined, 'row')}, so the prediction "
            "there is undefined. Try smoothing."
        )
    if (truth := theirs.get(data.label.key)) and not truth.missing.all():
        right = (matching.codes_in(data.label, truth) == data.codes[chosen]) & (chosen >= 0)
        labelled = words.counted(int(np.count_nonzero(~truth.missing)), "labelled row")
        notes.append(f"The model is right about {np.count_nonzero(right):,} of its {labelled}.")
    return shares, chosen, notes


def apply(result: NaiveResult, other: Table) -> Table:
    shares, chosen, notes = predict(result.trained, other)
    table = _beside(other, "predictions", _columns(result.trained, shares, chosen))
    return replace(table, notes=tuple(notes))


def _columns(trained: Trained, shares: Floats, chosen: Ints) -> list[Column]:
    classes = trained.data.classes
    return [
        coded(f"predicted {trained.data.label.name}", chosen, classes),
        *(numbers(f"P({name})", row) for name, row in zip(classes, shares, strict=True)),
    ]


def _beside(table: Table, what: str, columns: list[Column]) -> Table:
    return edits.beside(table, f"{table.name} {what}", columns)
