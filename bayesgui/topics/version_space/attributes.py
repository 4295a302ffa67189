"""Which of a table's columns can be attributes, and the values that each takes."""

from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.data.table import MISSING, Column, Table
from bayesgui.topics import inputs

MOST_VALUES = 1000
NO_VALUE = "(missing)"

_MOST_NUMERIC_VALUES = 10  # a column of numbers with no more is read as categories
_THIRDS = ("low", "middle", "high")


@dataclass(frozen=True)
class Attribute:
    column: Column  # as categories
    values: tuple[str, ...]
    span: tuple[float, float] | None = None  # of a column of numbers that was cut into thirds

    def code(self, value: str) -> int | None:
        return self.values.index(value) if value in self.values else None

    def cell(self, value: str) -> str:
        """What to type into the table to give a row this value."""
        if self.span and value in _THIRDS:
            return words.exact(_along(self.span, (_THIRDS.index(value) + 0.5) / 3))
        return "" if value == NO_VALUE else value

    def cuts(self) -> str:
        low, high = self.span or (0, 0)
        cuts = (words.measured(_along((low, high), share), high - low) for share in (1 / 3, 2 / 3))
        return f"{words.quoted(self.column.name)} at {words.listed(cuts)}"


def attribute_of(column: Column, holed: bool) -> Attribute:
    span = None
    if not is_categorical(column):
        span = float(np.nanmin(column.values)), float(np.nanmax(column.values))
        codes = np.searchsorted([_along(span, 1 / 3), _along(span, 2 / 3)], column.values, "right")
        codes = np.where(column.missing, MISSING, codes).astype(np.int32)
        column = column.holding("category", codes, _THIRDS)
    column = column.as_category
    return Attribute(column, column.levels + (NO_VALUE,) * holed, span)


def usable(
    table: Table, chosen: tuple[str, ...] | None, label: str
) -> tuple[list[Column], dict[str, list[Column]]]:
    """Measurements are used if they were chosen, or if there is nothing else."""
    columns, unused = inputs.input_columns(table, chosen, ["category", "number"], label)
    many = [column for column in columns if not is_categorical(column)]
    if chosen is not None or len(many) == len(columns):
        many = [column for column in many if column.kind != "number"]
    if many:
        unused["too many values"] = many
    return [column for column in columns if column not in many], unused


def is_categorical(column: Column) -> bool:
    if column.kind == "number":
        few = len(np.unique(column.values[:200])) <= _MOST_NUMERIC_VALUES + 1  # a quick way out
        return few and len(column.as_category.levels) <= _MOST_NUMERIC_VALUES
    return column.kind == "category" and len(column.levels) <= MOST_VALUES


def _along(span: tuple[float, float], share: float) -> float:
    return span[0] * (1 - share) + span[1] * share
