"""The immutable typed table. Edits make a new one that shares every untouched column."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesgui import words
from bayesgui.arrays import Bools
from bayesgui.data import dates
from bayesgui.data.cells import Cells
from bayesgui.errors import InputError

Kind = Literal["number", "category", "text"]
ShownKind = Literal["number", "date", "category", "text"]  # to users, dates are a kind
Role = Literal["input", "label", "weight", "ignored"]  # a weight counts its row

MISSING = -1  # the code of a missing category or text


@dataclass(frozen=True, eq=False)
class Column:
    key: str  # what specs call it; a rename changes only the name
    name: str
    kind: Kind
    # Numbers are float64 with NaN for missing; categories and texts are int32 codes into `levels`.
    cells: Cells
    spellings: tuple[str, ...] | Cells = ()  # the levels; cells once an edit has added to them
    role: Role = "input"
    dated: bool = False  # its numbers are days since 1970-01-01, and read as dates
    formula: str = ""  # what derives its cells from the columns before it

    @property
    def values(self) -> NDArray[Any]:
        return self.cells.array

    @property
    def levels(self) -> tuple[str, ...]:
        """What the codes stand for. There may be some that no row has."""
        spellings = self.spellings
        return spellings.derived("levels", tuple) if isinstance(spellings, Cells) else spellings

    @property
    def shown_kind(self) -> ShownKind:
        return "date" if self.dated else self.kind

    @property
    def missing(self) -> Bools:
        return self.cells.derived("missing", np.isnan if self.kind == "number" else _is_missing)

    def holding(self, kind: Kind, values: NDArray[Any], levels: tuple[str, ...] = ()) -> "Column":
        """Return the column of the same name and role with other cells."""
        dated = self.dated and kind == "number"
        return replace(self, kind=kind, cells=Cells(values), spellings=levels, dated=dated)

    def cell(self, row: int) -> str:
        """The cell as text, exactly; empty if missing."""
        value = self.values[row]
        if self.kind == "number":
            return "" if math.isnan(value) else self.exact(value)
        return "" if value == MISSING else self.levels[int(value)]

    def exact(self, value: float) -> str:
        """Write a value on its scale, as a number or a date, so that `parse` gives it back."""
        return dates.exact(value) if self.dated else words.exact(value)

    def measured(self, value: float, spread: float) -> str:
        """Write a value on its scale closely enough to tell it from those `spread` away."""
        return dates.measured(value, spread) if self.dated else words.measured(value, spread)

    def rounded(self, value: float, pixel: float) -> float:
        """Return a value that was pointed at, with no more digits than a `pixel` can tell."""
        if not self.dated:
            return round(value, -math.floor(math.log10(pixel)))
        timed = self.cells.derived("unit", dates.unit_of) != "D"
        return dates.rounded(value, pixel if timed else 1)

    def parse(self, text: str) -> float:
        """Return the value of a typed number, or of a typed date if it holds dates."""
        return dates.parse(text) if self.dated else words.parse_number(text)

    @property
    def as_category(self) -> "Column":
        """The same cells as categories, as a label coded 0/1 or 1/2/3 is meant."""
        if self.kind != "number":
            return self if self.kind == "category" else self._text_as_category
        known_as = self.key, self.name, self.role, self.dated
        return self.cells.derived(known_as, self._numbers_as_category)

    @cached_property
    def _text_as_category(self) -> "Column":
        return replace(self, kind="category")

    def _numbers_as_category(self, values: NDArray[Any]) -> "Column":
        low, high = (end.reduce(values, initial=np.nan) for end in (np.fmin, np.fmax))
        top = values == high
        if low < high and np.all(top | (values == low) | self.missing):  # a flag needs no sorting
            distinct, codes = np.array([low, high]), top.astype(np.int32)
        else:
            distinct = np.unique(values[~self.missing])
            codes = np.searchsorted(distinct, values).astype(np.int32)
        codes[self.missing] = MISSING
        names = dates.written(distinct) if self.dated else map(words.exact, distinct.tolist())
        return self.holding("category", codes, tuple(names))


def _is_missing(codes: NDArray[Any]) -> Bools:
    gaps: Bools = codes == MISSING
    return gaps


def numbers(name: str, values: ArrayLike, role: Role = "input") -> Column:
    return Column(name, name, "number", Cells(np.array(values, dtype=np.float64)), role=role)


def dated(name: str, days: ArrayLike) -> Column:
    return replace(numbers(name, days), dated=True)


def coded(name: str, codes: ArrayLike, levels: Iterable[str], role: Role = "input") -> Column:
    cells = Cells(np.array(codes, dtype=np.int32))
    return Column(name, name, "category", cells, tuple(levels), role)


def categories(
    name: str,
    cells: Iterable[str | None],
    role: Role = "input",
    levels: Sequence[str] = (),
    kind: Kind = "category",
) -> Column:
    """Levels are those declared, then the rest in order of appearance. None is missing."""
    index = {level: code for code, level in enumerate(levels)}
    codes = [MISSING if cell is None else index.setdefault(cell, len(index)) for cell in cells]
    return replace(coded(name, codes, index, role), kind=kind)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    switches: Cells | None = None  # true for the rows that the user has disabled
    notes: tuple[str, ...] = ()  # what the reader wants the user to know
    credit: str = ""

    @property
    def rows(self) -> int:
        return len(self.columns[0].cells) if self.columns else 0

    @property
    def disabled(self) -> Bools | None:
        return None if self.switches is None else self.switches.array

    @property
    def enabled(self) -> Bools:
        if self.switches is not None:
            return self.switches.derived("enabled", np.logical_not)
        if not self.columns:
            return np.ones(0, bool)
        return self.columns[0].cells.derived("every row", lambda cells: np.ones(len(cells), bool))

    @cached_property
    def by_key(self) -> dict[str, Column]:
        return {column.key: column for column in self.columns}

    @property
    def label(self) -> Column | None:
        return next((column for column in self.columns if column.role == "label"), None)

    @property
    def weight(self) -> Column | None:
        return next((column for column in self.columns if column.role == "weight"), None)

    @cached_property
    def unnamed(self) -> bool:
        """Whether it was read without a header. A column of weights may have been given a name."""
        named = (column for column in self.columns if column.role != "weight")
        return all(re.fullmatch(r"column \d+", column.key) for column in named)

    def column(self, key: str) -> Column:
        if key not in self.by_key:
            raise InputError(f"{words.quoted(self.name)} has no column {words.quoted(key)}.")
        return self.by_key[key]

    def find(self, reference: str) -> Column:
        """A column as a person refers to it: by name, or by number from 1."""
        return self.columns[find_column([column.name for column in self.columns], reference)]


def find_column(names: Sequence[str], reference: str) -> int:
    reference = reference.strip()
    if reference in names:
        return names.index(reference)
    if reference.isdecimal() and 1 <= int(reference[:9]) <= len(names):
        return int(reference) - 1
    known = words.listed(map(words.quoted, names), 8)
    raise InputError(f"There is no column {words.quoted(reference)}; the columns are {known}.")


def distinct_names(names: Iterable[str]) -> list[str]:
    """The names, with repeats numbered: a, a (2)."""
    seen: dict[str, int] = {}
    for name in names:
        candidate = name
        while candidate in seen:
            seen[name] += 1
            candidate = f"{name} ({seen[name]})"
        seen[candidate] = 1
    return list(seen)
