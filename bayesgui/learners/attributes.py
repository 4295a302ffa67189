"""A dataset's inputs as the attributes that conjunctions constrain, and conjunctions as words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesgui import words
from bayesgui.arrays import Ints
from bayesgui.data import dates
from bayesgui.data.table import Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.omissions import names
from bayesgui.errors import InputError
from bayesgui.maths.version_space.spaces import ANY, FOREIGN, UNKNOWN, Conjunction, Conjunctions
from bayesgui.maths.version_space.subsets import MOST_ATTRIBUTES
from bayesgui.notices import Notice

MOST_SPELLED = 7  # attributes, for a hypothesis to be written with its question marks
OTHER = "(other)"  # stands for the values that no row shows

_THIRDS = ("low", "middle", "high")


@dataclass(frozen=True, eq=False)
class Attribute:
    key: str
    name: str
    values: tuple[str, ...]
    holed: bool  # whether an example's cell is blank
    opened: bool  # whether the last value is OTHER
    span: tuple[float, float] | None  # of a measurement, which is cut into thirds
    dated: bool = False

    def encode(self, cells: NDArray[Any]) -> Ints:
        """Return the (rows,) codes of a column's cells, whose levels may go on past our values."""
        if self.span:
            thirds = np.searchsorted([self._along(1 / 3), self._along(2 / 3)], cells, "right")
            return np.where(np.isnan(cells), UNKNOWN, thirds)
        width = len(self.values)
        if cells.max(initial=0) < width:
            return cells
        return np.where(cells < width, cells, width - 1 if self.opened else FOREIGN)

    def value_in(self, column: Column, row: int) -> str:
        """Return the value of a row of the attribute's column, or "" if it is missing."""
        text = column.cell(row)
        return self.values[self.encode(column.values[[row]])[0]] if text and self.span else text

    def typed(self, value: str) -> str:
        """Return what to type into the table to give a row this value."""
        if self.span and value in _THIRDS:
            return (dates.exact if self.dated else words.exact)(
                self._along((_THIRDS.index(value) + 0.5) / 3)
            )
        return value

    def cuts(self) -> str:
        width = self._along(1) - self._along(0)
        measured = dates.measured if self.dated else words.measured
        cuts = (measured(self._along(part), width) for part in (1 / 3, 2 / 3))
        return f"{words.quoted(self.name)} at {words.listed(cuts)}"

    def _along(self, part: float) -> float:
        low, high = self.span or (0, 0)
        return low * (1 - part) + high * part


@dataclass(frozen=True, eq=False)
class Attributes:
    """An input with one value tells no hypotheses apart, so only the `varying` have codes."""

    inputs: tuple[Attribute, ...]  # one for each of the dataset's
    varying: tuple[Attribute, ...]

    @property
    def space(self) -> Conjunctions:
        return Conjunctions(tuple(len(attribute.values) for attribute in self.varying))

    @property
    def constant(self) -> list[Attribute]:
        return [attribute for attribute in self.inputs if len(attribute.values) == 1]

    def encode(self, cells: Sequence[NDArray[Any]]) -> Ints:
        """Return (varying, rows) codes, given the (rows,) cells of every input."""
        given = dict(zip(self.inputs, cells, strict=True))
        codes = np.empty((len(self.varying), len(cells[0])), np.int16)
        for into, attribute in zip(codes, self.varying, strict=True):
            into[:] = attribute.encode(given[attribute])
        return codes

    def values(self, hypothesis: Conjunction) -> tuple[str | None, ...]:
        pairs = zip(self.varying, hypothesis, strict=False)
        return tuple(None if code == ANY else attribute.values[code] for attribute, code in pairs)

    def coded(self, values: Sequence[str | None]) -> Conjunction | None:
        """Undo `values`, or return None if these are not values of the attributes."""
        pairs = list(zip(self.varying, values, strict=False))
        known = all(value is None or value in attribute.values for attribute, value in pairs)
        if not known or len(values) not in (0, len(self.varying)):
            return None
        return tuple(ANY if value is None else each.values.index(value) for each, value in pairs)

    def in_full(self, hypothesis: Conjunction, specific: bool = False) -> list[str]:
        """Return a value or "?" for every input. An input's only value is spelled in S alone."""
        if not hypothesis:
            return ["∅"] * len(self.inputs)
        given = dict(zip(self.varying, self.values(hypothesis), strict=True))
        found = (given.get(each, each.values[0] if specific else None) for each in self.inputs)
        return ["?" if value is None else value for value in found]

    def written(self, hypothesis: Conjunction, specific: bool = False) -> str:
        """Write a hypothesis for a report, over every input."""
        values = self.in_full(hypothesis, specific)
        return f"({_written(self.inputs, values, 40)})" if hypothesis else "∅"

    def spelled(self, hypothesis: Conjunction, specific: bool = False) -> str:
        """Write a hypothesis briefly for the screen."""
        values = self.in_full(hypothesis, specific)
        return _written(self.inputs, values, 20) if hypothesis else "∅ (nothing is positive)"

    def notices(self) -> list[Notice]:
        texts = []
        if cut := [each.cuts() for each in self.inputs if each.span]:
            more = f"; and {len(cut) - 4} more" if len(cut) > 4 else ""
            texts.append(f"Cut into low, middle and high: {'; '.join(cut[:4])}{more}.")
        if holed := [each for each in self.inputs if each.holed]:
            texts.append(
                f"A blank {names(holed, 'or')} is unknown, so a hypothesis fits that example if it "
                "does for some value."
            )
        return [Notice(text, "data") for text in texts]


def attributes_of(dataset: Dataset, other_values: bool) -> Attributes:
    """Return the inputs as attributes, or raise `InputError` if too few or too many vary.

    With `other_values`, an input that shows one value can take another.
    """
    inputs = tuple(_attribute(dataset, column, other_values) for column in dataset.inputs)
    varying = tuple(attribute for attribute in inputs if len(attribute.values) > 1)
    if not varying:
        raise InputError(
            "Conjunctions need a column with two or more values besides the label, and "
            f"{words.quoted(dataset.table.name)} has none to use. Choose other columns or another "
            "table."
        )
    if len(varying) > MOST_ATTRIBUTES:
        raise InputError(
            f"There are {len(varying):,} attributes, and the limit is {MOST_ATTRIBUTES}. Choose "
            "fewer."
        )
    return Attributes(inputs, varying)


def _attribute(dataset: Dataset, column: Column, other_values: bool) -> Attribute:
    holed = bool(column.missing.any() and column.missing[dataset.rows].any())
    cells, measured = column.values, column.kind == "number"
    span = (float(np.nanmin(cells)), float(np.nanmax(cells))) if measured else None
    values = _THIRDS if span else column.levels
    # Were there no other value, a blank beside the only one would be known to be that.
    opened = not values or (len(values) == 1 and (holed or other_values))
    if opened:
        values = (*values, f"not {OTHER}" if OTHER in values else OTHER)
    return Attribute(column.key, column.name, values, holed, opened, span, column.dated)


def _written(attributes: Sequence[Attribute], values: Sequence[str], longest: int) -> str:
    """Give a few values in order, or else name the attributes that are constrained."""
    values = [words.clipped(value, longest) for value in values]
    if len(values) <= MOST_SPELLED:
        return ", ".join(values)
    named = zip(attributes, values, strict=True)
    parts = [f"{words.clipped(each.name, longest)} = {v}" for each, v in named if v != "?"]
    return ", ".join(parts) or "anything"
