"""The two columns that a polynomial is fitted to, here and on the MDL tab."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui import words
from bayesgui.arrays import Colours, Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Column, Table
from bayesgui.errors import InputError
from bayesgui.maths.least_squares.polynomials import Fits, fit_degrees
from bayesgui.notices import Notice
from bayesgui.protocol import palette
from bayesgui.topics import inputs

MOST_BASIS_VALUES = 100_000_000
_SAMPLES = 360  # along a curve
MARGIN = 0.09  # of x's range, on each side of the plot
_WIDEST_RATIO = 1e12

Range = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Points:
    columns: tuple[Column, Column]
    rows: Ints
    x: Floats
    y: Floats
    notices: tuple[Notice, ...]

    @property
    def keys(self) -> tuple[str, str]:
        return self.columns[0].key, self.columns[1].key

    @property
    def names(self) -> tuple[str, str]:
        return self.columns[0].name, self.columns[1].name

    @cached_property
    def x_range(self) -> Range:
        return float(self.x.min()), float(self.x.max())

    @cached_property
    def y_range(self) -> Range:
        return float(self.y.min()), float(self.y.max())

    @property
    def centre(self) -> float:
        return sum(self.x_range) / 2

    @property
    def reach(self) -> float:
        """Half of x's range, and never 0."""
        return _half(self.x_range)

    @cached_property
    def spread(self) -> float:
        """The standard deviation of y, and never 0."""
        low, high = self.y_range
        return float(self.y.std()) if low < high else _half(self.y_range)

    @property
    def far_from_zero(self) -> bool:
        """As years and timestamps are, for which the height at x = 0 means little."""
        return abs(self.centre) > 4 * self.reach

    @cached_property
    def grid(self) -> Floats:
        """Where curves are drawn."""
        return self.centre + self.reach * (1 + 2 * MARGIN) * np.linspace(-1, 1, _SAMPLES)

    @cached_property
    def colours(self) -> Colours:
        return np.broadcast_to(palette.packed(np.array([0])), len(self.x))

    def drawable(self, heights: Floats) -> Floats:
        """Heights, held within what a plot can scale."""
        low, high = self.y_range
        return heights.clip(low - 1e6 * self.spread, high + 1e6 * self.spread)

    def check_scale(self, name: str, size: float, least: float = 1 / _WIDEST_RATIO) -> None:
        """Refuse a choice whose `size`, in y's unit, is out of all proportion to the data."""
        if not least <= size / self.spread <= _WIDEST_RATIO:
            raise InputError(
                f"{name} is out of all proportion to {words.quoted(self.names[1])}, whose spread "
                f"is {words.number(self.spread)}. Choose a value nearer to the data."
            )


def numeric(table: Table) -> list[Column]:
    """The numeric columns, with ids and ignored ones last."""
    columns = (column for column in table.columns if column.kind == "number")
    return sorted(columns, key=lambda column: column.role == "ignored")


def chosen_keys(table: Table, x: str, y: str) -> tuple[str, str]:
    """By default y is the label, if that is a number, and x is the first other column."""
    keys = [column.key for column in numeric(table)]
    if x == y and x in keys:
        return x, y
    if y not in keys and table.label:
        y = table.label.key
    x, y, *_ = *inputs.plotted(keys, x, y), "", ""
    return x, y


@remembered(2)
def prepare(table: Table, x: str, y: str) -> Points:
    keys = chosen_keys(table, x, y)
    if not all(keys):
        raise InputError(
            f"A curve needs two columns of numbers, and {words.quoted(table.name)} has "
            f"{'only one' if any(keys) else 'none'}."
        )
    columns = table.column(keys[0]), table.column(keys[1])
    rows, notices = inputs.complete_rows(table, columns)
    if not len(rows):
        raise InputError(f"No row has a value for both {inputs.names(columns)}.")
    used = slice(None) if len(rows) == table.rows else rows
    for column in columns:
        inputs.varies(column, used)
    return Points(columns, rows, columns[0].values[used], columns[1].values[used], tuple(notices))


def fitted(x: Floats, y: Floats, degree: int) -> Fits:
    if len(x) * (degree + 1) > MOST_BASIS_VALUES:
        raise InputError(
            f"Degree {degree} can be fitted to {MOST_BASIS_VALUES // (degree + 1):,} rows at most; "
            "choose a lower degree or fewer rows."
        )
    return fit_degrees(x, y, degree)


@remembered()
def fits_of(points: Points, degree: int) -> Fits:
    return fitted(points.x, points.y, degree)


def round_centre(points: Points) -> float:
    """A short number near the middle of x."""
    return round(points.centre, -math.floor(math.log10(points.reach)))


def _half(span: Range) -> float:
    return (span[1] - span[0]) / 2 or max(abs(span[0]) / 10, 1.0)
