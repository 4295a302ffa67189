"""The label, rows and columns of a table that a classifier learns from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui import words
from bayesgui.arrays import Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Column, Table
from bayesgui.errors import InputError
from bayesgui.maths.naive_bayes.bags import Bags, bag
from bayesgui.maths.naive_bayes.features import Feature, Split
from bayesgui.notices import Notice
from bayesgui.topics import inputs

MOST_CLASSES = 1000
_MOST_VALUES = 50_000_000  # in the table of probabilities, and in that of counts
_GAUSSIAN_VALUES = 20  # what a numeric column takes while it is tallied, per class


@dataclass(frozen=True, eq=False)
class Data:
    """Classes are numbered among those that have rows; `codes` are their codes in the label."""

    table: Table
    label: Column
    codes: Ints
    split: Split
    columns: tuple[Column, ...]
    features: tuple[Feature, ...]
    notices: tuple[Notice, ...]

    @cached_property
    def classes(self) -> list[str]:
        return [self.label.levels[code] for code in self.codes]

    @cached_property
    def rows(self) -> Ints:
        """Those that are learnt from."""
        return np.flatnonzero(self.split.labels < self.split.classes)

    def named(self, index: int) -> str:
        return words.quoted(self.classes[index])

    def check_size(self, models: int = 1) -> None:
        values = sum(
            len(f.bags.vocabulary) if f.bags else f.levels or _GAUSSIAN_VALUES
            for f in self.features
        )
        classes = self.split.classes
        needed = classes * max(models * values, self.table.rows)
        if needed > _MOST_VALUES:
            raise InputError(
                f"{classes:,} classes need {needed:,} numbers here, and the limit is "
                f"{_MOST_VALUES:,}. Use fewer classes, rows, columns or folds."
            )


def wanted(
    table: Table, label: str, chosen: tuple[str, ...] | None
) -> tuple[list[Column], dict[str, list[Column]]]:
    """The columns asked for, before any is found to be useless; and the rest."""
    return inputs.input_columns(
        table, inputs.still_there(table, chosen), ["number", "category", "text"], label
    )


@remembered()
def prepare(table: Table, label_key: str, chosen: tuple[str, ...] | None) -> Data:
    found = inputs.label_column(table, label_key)
    if found is None:
        raise InputError("Naive Bayes needs a column of classes; choose one as the label.")
    label = _as_classes(found)
    rows, notices = inputs.complete_rows(table, [label])
    used = slice(None) if len(rows) == table.rows else rows
    sizes = np.bincount(label.values[used], minlength=len(label.levels))
    codes = np.flatnonzero(sizes)
    _check_classes(label, codes)
    if len(codes) < len(sizes):
        empty = words.listed((words.quoted(label.levels[i]) for i in np.flatnonzero(sizes == 0)), 3)
        notices.append(Notice(f"No row is labelled {empty}, so that is never predicted."))
    labels = np.full(table.rows, len(codes), np.min_scalar_type(len(codes)))
    labels[used] = (np.cumsum(sizes > 0) - 1).astype(labels.dtype).take(label.values[used])

    columns, unused = wanted(table, label.key, chosen)
    features = {}
    for column in columns:
        feature = _feature(column)
        if column.kind == "number" and not _varies(column, rows):
            unused.setdefault("constant", []).append(column)
        elif feature.bags and not feature.bags.vocabulary:
            unused.setdefault("no words of two letters", []).append(column)
        else:
            features[column] = feature
    if not features:
        raise InputError(
            f"No column is left to predict {words.quoted(label.name)} from. "
            "Tick one that varies under “Columns to use”."
        )
    notices[:0] = inputs.column_notices(unused)
    split = Split(labels, len(codes))
    data = Data(table, label, codes, split, (*features,), (*features.values(),), (*notices,))
    data.check_size()
    return data


def _as_classes(column: Column) -> Column:
    if column.kind == "number":  # refuse a measurement before spelling out its every value
        _check_most(column, len(np.unique(column.values[: 20 * MOST_CLASSES])) - 1)
    return column.as_category


def _check_most(label: Column, classes: int) -> None:
    if classes > MOST_CLASSES:
        raise InputError(
            f"{words.quoted(label.name)} has more than {MOST_CLASSES:,} different values, too many "
            "to be classes. Choose another label."
        )


def _check_classes(label: Column, codes: Ints) -> None:
    name = words.quoted(label.name)
    _check_most(label, len(codes))
    if len(codes) == 0:
        raise InputError(f"No row has a value for {name}, so there is nothing to learn from.")
    if len(codes) == 1:
        raise InputError(
            f"Every row's {name} is {words.quoted(label.levels[codes[0]])}, so that would always "
            "be the answer. Add rows of another class, or choose another label."
        )


def _varies(column: Column, rows: Ints) -> bool:
    """A glance nearly always settles it. Values too large to square show up in the fit."""
    some = column.values[rows[:: len(rows) // 100 + 1]]
    return float(np.fmax.reduce(some)) - float(np.fmin.reduce(some)) > 1e-50 or inputs.varies(
        column, rows
    )


def _feature(column: Column) -> Feature:
    if column.kind == "text":
        return Feature(column.values, bags=_bags(column.levels))
    return Feature(column.values, len(column.levels))


@remembered(4)
def _bags(texts: tuple[str, ...]) -> Bags:
    return bag(texts)
