"""A table as the coded examples that a decision tree is built on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui import progress, words
from bayesgui.arrays import Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Column, Table
from bayesgui.errors import InputError
from bayesgui.maths.mdl.cases import Attribute, Cases, Reach, Split
from bayesgui.notices import Notice
from bayesgui.topics import inputs

MOST_CLASSES = 100
MOST_VALUES = 100  # of a category that is split on
MISSING = "missing"
_SAMPLE = 2000


@dataclass(frozen=True, eq=False)
class Examples:
    label: Column
    classes: tuple[str, ...]  # in alphabetical order, which is the code's
    hues: tuple[int, ...]  # each class's place in the palette, as on other tabs
    columns: tuple[Column, ...]
    # What each attribute's codes stand for: its numbers, or the codes of its levels.
    values: tuple[Floats | Ints, ...]
    rows: Ints
    cases: Cases
    notices: tuple[Notice, ...]

    @cached_property
    def root(self) -> Reach:
        return self.cases.merged().root()

    def threshold(self, split: Split) -> float | None:
        numeric = self.cases.attributes[split.attribute].numeric
        return float(self.values[split.attribute][split.cut]) if numeric else None

    def question(self, split: Split, longest: int) -> str:
        name, threshold = self.columns[split.attribute].name, self.threshold(split)
        return words.clipped(name, longest) + (
            "" if threshold is None else f" ≤ {_short(threshold)}"
        )

    def answer(self, split: Split, branch: int) -> str:
        threshold, codes = self.threshold(split), self.values[split.attribute]
        if threshold is not None:
            return (f"≤ {_short(threshold)}", f"> {_short(threshold)}", MISSING)[branch]
        levels = self.columns[split.attribute].levels
        return words.clipped(levels[int(codes[branch])]) if branch < len(codes) else MISSING


def label_key(table: Table, key: str) -> str:
    """The table's own label is passed over if it is a measurement."""

    def has_classes(label: Column) -> bool:
        return label.kind != "number" or len(np.unique(label.values[:_SAMPLE])) <= 20

    found = inputs.label_column(table, key, trusted=has_classes)
    return found.key if found else ""


def wanted(table: Table, label: str, chosen: tuple[str, ...] | None) -> list[Column]:
    return _inputs(table, label_key(table, label), chosen)[0]


@remembered()
def prepare(table: Table, label: str, chosen: tuple[str, ...] | None) -> Examples:
    key = label_key(table, label)
    if not key:
        raise InputError(
            f"A tree needs a label to predict, and {words.quoted(table.name)} has no column of "
            "categories. Choose a column as the label."
        )
    rows, notices = inputs.complete_rows(table, [table.column(key)])
    used = slice(None) if len(rows) == table.rows else rows
    target = table.column(key)
    present, labels = _ranked(target, used)
    if not 2 <= len(present) <= MOST_CLASSES:
        raise InputError(
            f"A tree needs a label with 2 to {MOST_CLASSES} classes, and "
            f"{words.quoted(target.name)} has {len(present):,} in the rows used."
        )
    target = target.as_category
    hues = np.unique(target.values[used]).tolist()
    order = sorted(range(len(hues)), key=lambda index: target.levels[hues[index]])

    candidates, unused = _inputs(table, key, chosen)
    columns: list[Column] = []
    values, attributes = [], []
    codes = np.empty((len(candidates), len(rows)), np.int32)
    for place, column in enumerate(candidates):
        progress.report("Sorting the columns", place / len(candidates))
        distinct, codes[len(columns)] = _ranked(column, used)
        holed, numeric = bool(column.missing[used].any()), column.kind == "number"
        size = len(distinct) + holed
        if size < 2 or (size > MOST_VALUES and not numeric):
            reason = "constant" if size < 2 else f"over {MOST_VALUES} values"
            unused.setdefault(reason, []).append(column)
            continue
        columns.append(column)
        values.append(distinct)
        attributes.append(Attribute(size, numeric, holed))
    labels = np.argsort(order).astype(np.int32)[labels]
    return Examples(
        target,
        tuple(target.levels[hues[index]] for index in order),
        tuple(hues[index] for index in order),
        tuple(columns),
        tuple(values),
        rows,
        Cases(tuple(attributes), codes[: len(columns)], labels, len(order)),
        (*inputs.column_notices(unused), *notices),
    )


def _inputs(
    table: Table, label: str, chosen: tuple[str, ...] | None
) -> tuple[list[Column], dict[str, list[Column]]]:
    return inputs.input_columns(
        table, inputs.still_there(table, chosen), ["category", "number"], label
    )


def _ranked(column: Column, used: Ints | slice) -> tuple[Floats | Ints, Ints]:
    """The values that occur, in order, and each row's place among them; missing comes last."""
    values = column.values[used]
    if column.kind == "number":
        distinct, places = np.unique(values, return_inverse=True)
        return distinct[~np.isnan(distinct)], places
    occurs = np.bincount(values + 1, minlength=len(column.levels) + 1)[1:] > 0
    return np.flatnonzero(occurs), np.append(occurs.cumsum() - 1, occurs.sum())[values]


def _short(value: float) -> str:
    """Every digit that was typed into a table, but not all of a computed number's."""
    return f"{value:.10g}".replace("-", words.MINUS)
