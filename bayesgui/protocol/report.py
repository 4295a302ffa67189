"""A result's givens, answers and tables as named values.

Cards, CSV files, the commands' text and worked solutions are all drawn from it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

import numpy as np
from msgspec import Struct

from bayesgui import words
from bayesgui.data.table import Column, Table, categories, distinct_names, numbers

Value = str | int | float | Fraction
Format = Callable[[float], str]
# Where a worked solution has a table. "step" is at every step of a small example.
Part = Literal["problem", "step", "answer"]


@dataclass(frozen=True)
class Working:
    """What just happened, in words and with the current numbers."""

    title: str
    text: str
    # LaTeX, in parts between which a line may break. Users' text never goes in.
    formula: tuple[str, ...] = ()
    hint: str = ""  # what to click or watch for, which only the window shows


class Fact(Struct, frozen=True):
    name: str  # as it begins a line: "Posterior of cancer"
    value: Value
    shown: str = ""  # how it reads, where the usual digits will not do or it has a unit
    incidental: bool = False  # a given, such as a seed, that serves only to repeat the result

    @classmethod
    def exact(cls, name: str, value: float) -> "Fact":
        """Return a fact that reads with every digit, as a number that was typed should."""
        return cls(name, value, words.exact(value))

    @property
    def text(self) -> str:
        value = self.value
        if self.shown or isinstance(value, str):
            return self.shown or str(value)
        if isinstance(value, Fraction):
            return words.fraction(value)
        return (
            f"{value:,}".replace("-", words.MINUS)
            if isinstance(value, int)
            else words.number(value)
        )


@dataclass(frozen=True, eq=False)
class Listing:
    """A table of the report, made when it is wanted since it may be as long as the data."""

    name: str  # in lower case, as `--results` takes it
    make: Callable[[], Table]
    part: Part | None = "answer"  # None leaves it out of a worked solution
    exported: bool = False  # offered as CSV
    whole: bool = False  # a part of it would mislead, as of a tree, so it is never cut
    formats: Mapping[str, Format] = field(default_factory=dict)  # by column name

    @property
    def title(self) -> str:
        return words.capitalised(self.name)

    def texts(self, table: Table, most: int | None = None) -> list[list[str]]:
        """Return the headings and up to `most` rows of what `make` gave, as they read."""
        cells = [self._texts(column, most) for column in table.columns]
        return [[column.name for column in table.columns], *map(list, zip(*cells, strict=True))]

    def _texts(self, column: Column, most: int | None) -> list[str]:
        values = column.values[:most]
        if column.shown_kind != "number":
            return [column.cell(row) for row in range(len(values))]
        whole = np.all((values == np.floor(values)) & (np.abs(values) < 1e15) | np.isnan(values))
        write = self.formats.get(column.name) or (_whole if whole else words.number)
        return ["" if value != value else write(value) for value in values.tolist()]


class Report(Struct, frozen=True, eq=False):
    question: str  # as the main plot's title asks it
    givens: Sequence[Fact]  # all that the problem states besides its rows
    answers: Sequence[Fact]
    tables: Sequence[Listing] = ()
    # Working that belongs to no one step, such as a closed form. It comes before the steps;
    # a table in it whose part is "step" is for small examples only.
    derivation: Callable[[], Sequence[Working | Listing]] = tuple

    def __getitem__(self, name: str) -> Fact:
        return {fact.name: fact for fact in (*self.givens, *self.answers)}[name]

    def table(self, name: str) -> Listing:
        return {listing.name: listing for listing in self.tables}[name]

    @property
    def essentials(self) -> list[Fact]:
        """Return the givens that a student needs while a scene is asking."""
        return [fact for fact in self.givens if not fact.incidental]

    @property
    def unanswered(self) -> "Report":
        """Return only what the problem states."""
        stated = [listing for listing in self.tables if listing.part == "problem"]
        return Report(self.question, self.givens, (), stated)

    @property
    def exports(self) -> dict[str, Listing]:
        return {listing.name: listing for listing in self.tables if listing.exported}


def tabulated(name: str, *columns: tuple[str, Sequence[Value | None] | np.ndarray]) -> Table:
    """Make a table from titled columns, each of numbers or of text. None is missing."""
    titles = distinct_names(title for title, _ in columns)
    made = []
    for title, (_, cells) in zip(titles, columns, strict=True):
        numeric = isinstance(cells, np.ndarray) and cells.dtype.kind in "biuf"
        if not numeric and any(isinstance(cell, str) for cell in cells):
            made.append(categories(title, [None if cell is None else str(cell) for cell in cells]))
        else:
            made.append(numbers(title, np.array(cells, float)))
    return Table(name, tuple(made))


def out_of(count: int, total: int) -> tuple[int, str]:
    """Return a count as a fact's value, and as it reads: "13 of 14 (92.9%)"."""
    return count, f"{count:,} of {total:,} ({words.percent(count / total)})"


def _whole(value: float) -> str:
    return words.fixed(value, 0)
