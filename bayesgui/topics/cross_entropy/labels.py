"""Which column is the label, which of its values counts as 1, and edits to it."""

import numpy as np

from bayesgui import words
from bayesgui.data import edits
from bayesgui.data.table import Column, Table
from bayesgui.errors import InputError
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

MOST_VALUES = 200
_YES = ("1", "yes", "y", "true", "+", "positive", "pass", "good")


def could_label(column: Column, most: int = MOST_VALUES) -> bool:
    """Measurements are turned down quickly, on their first rows."""
    if column.kind == "number" and len(np.unique(column.values[:2000])) > most + 1:
        return False
    return 0 < len(column.as_category.levels) <= most


def find(spec: CrossEntropySpec, table: Table) -> Column | None:
    """The one asked for, the table's own, or else the last that has two values or is a category."""
    if spec.label in table.by_key:
        return table.column(spec.label)
    if table.label and could_label(table.label):
        return table.label
    backwards = [column for column in reversed(table.columns) if column.role != "ignored"]
    paired = (c for c in backwards if could_label(c, 2) and len(c.as_category.levels) == 2)
    named = (c for c in backwards if c.kind == "category" and could_label(c))
    return next(paired, None) or next(named, None)


def label(spec: CrossEntropySpec, table: Table) -> Column:
    """The label as categories."""
    column = find(spec, table)
    if column is None:
        raise InputError(
            f"{words.quoted(table.name)} has no column of classes to predict. Choose a label."
        )
    if not could_label(column):
        raise InputError(
            f"A label needs from 1 to {MOST_VALUES} different values, which "
            f"{words.quoted(column.name)} does not have. Choose another."
        )
    return column.as_category


def positive(spec: CrossEntropySpec, levels: tuple[str, ...]) -> str:
    if spec.positive in levels or not levels:
        return spec.positive
    return next((v for v in levels if v.casefold() in _YES and len(levels) <= 2), levels[-1])


def with_label(table: Table, spec: CrossEntropySpec, row: int, is_positive: bool) -> Table:
    """A row that stops being positive takes the first other value."""
    column = label(spec, table)
    wanted = positive(spec, column.levels)
    if not is_positive:
        wanted = next((level for level in column.levels if level != wanted), wanted)
    return edits.with_cell(table, row, column.key, wanted)
