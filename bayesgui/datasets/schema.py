"""What a fitted model remembers of its columns, and how a second table is matched to them."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from bayesgui import words
from bayesgui.arrays import Bools, Floats
from bayesgui.data import dates, derived
from bayesgui.data.levels import are_counts, occurring
from bayesgui.data.table import MISSING, Column, Kind, Table, coded, numbers
from bayesgui.datasets.omissions import names, undefined_notices, which_rows
from bayesgui.errors import InputError
from bayesgui.notices import Notice

_LARGEST = 1e100
_TRUTHS = {"true": "1", "false": "0"}


@dataclass(frozen=True)
class Field:
    """A column without its cells."""

    key: str
    name: str
    kind: Kind
    levels: tuple[str, ...] = ()  # of a category, in the order of its codes
    unseen: tuple[int, ...] = ()  # codes that no fitted row had
    dated: bool = False

    def read(self, theirs: Column, largest: float = _LARGEST) -> Column:
        """Return their cells in our terms. What cannot be one of our values is missing.

        Categories match by name; failing that, whatever their case, or as the same number.
        """
        if self.kind == "text":
            return theirs.as_category
        if self.kind == "number":
            values = theirs.values
            if theirs.kind != "number":
                parse = _day if self.dated else _number
                values = np.array([*map(parse, theirs.levels), math.nan])[values]
            elif theirs.dated != self.dated:
                values = np.full(len(values), np.nan)
            far = np.abs(values) > largest
            values = np.where(far, np.nan, values) if far.any() else values
            return replace(theirs.holding("number", values), dated=self.dated)
        theirs, unseen = theirs.as_category, set(self.unseen)
        places = _counterparts(theirs.levels, self.levels)
        codes = [MISSING if place is None or place in unseen else place for place in places]
        recoded = np.array([*codes, MISSING], np.int32)[theirs.values]
        return theirs.holding("category", recoded, self.levels)

    def blank(self, rows: int) -> Column:
        if self.kind == "number":
            return replace(numbers(self.name, np.full(rows, np.nan)), dated=self.dated)
        return coded(self.name, np.full(rows, MISSING), self.levels)


def field_of(column: Column, fitted: NDArray[Any] | None) -> Field:
    """Describe a column. Levels that none of its `fitted` cells has are unseen, if given."""
    if column.kind != "category":
        return Field(column.key, column.name, column.kind, dated=column.dated)
    seen = np.ones(0, bool) if fitted is None else occurring(fitted, len(column.levels))
    unseen = tuple(np.flatnonzero(~seen).tolist())
    return Field(column.key, column.name, "category", column.levels, unseen)


class Derivation(Struct, frozen=True):
    """How a column was worked out, with the first table's constants."""

    field: Field
    recipe: derived.Recipe
    sources: tuple[Field, ...]


def derivations_of(table: Table, keys: Iterable[str]) -> tuple[Derivation, ...]:
    """Describe the derived columns that these are or need, each after its own sources."""
    return tuple(
        Derivation(
            field_of(column, None),
            derived.recipe_of(table, column),
            tuple(field_of(table.column(key), None) for key in derived.sources_of(column)),
        )
        for column in derived.ancestry(table, keys)
        if column.formula
    )


@dataclass(frozen=True, eq=False)
class Matched:
    """A second table in a schema's terms."""

    inputs: tuple[Column, ...]  # one for each of the schema's; an absent one is all missing
    label: Column | None  # theirs, as they hold it
    counts: Floats  # (rows,) how often each row counts
    notices: tuple[Notice, ...]


@dataclass(frozen=True)
class Schema:
    inputs: tuple[Field, ...]
    label: Field | None
    weight: Field | None
    # The keys of the first table's columns: all, and then without those that a second may lack.
    layouts: tuple[tuple[str, ...], ...]
    unnamed: bool  # whether that table had no header
    holes: bool  # whether the model can do without some inputs
    derivations: tuple[Derivation, ...] = ()
    # What a baseline answers from: the fitted rows with each of the label's values, or its mean.
    usual: tuple[float, ...] = ()
    positive: str = ""  # the class that counts as yes

    def counterparts(self, other: Table) -> dict[str, Column]:
        """Return their columns by our keys: by name, or by place if neither has a header."""
        fields = (*self.inputs, *filter(None, (self.label, self.weight)), *self._sources())
        if self.unnamed and other.unnamed:
            layouts = (*self.layouts, tuple(field.key for field in self.inputs))
            keys = next((keys for keys in layouts if len(keys) == len(other.columns)), ())
            return dict(zip(keys, other.columns, strict=False))
        theirs = [column.name for column in other.columns]
        found: dict[str, Column] = {}
        for ours in ([f.name for f in fields], [f.key for f in fields]):  # a key is an old name
            for field, place in zip(fields, _counterparts(ours, theirs, _bare), strict=True):
                if place is not None and other.columns[place] not in found.values():
                    found.setdefault(field.key, other.columns[place])
        return found

    def match(self, other: Table) -> Matched:
        """Read another table's inputs, and say what the predictions will have to do without."""
        theirs, title = self.counterparts(other), words.quoted(other.name)
        notices, unknown = self._derive(theirs, other)
        absent = [field for field in self.inputs if field.key not in theirs]
        lacking = self._lacking(absent, theirs)
        if absent and (len(absent) == len(self.inputs) or not self.holes):
            raise InputError(self._why_unmatched(other, lacking))
        if absent:
            used = f"{len(self.inputs) - len(absent):,} of the model's {len(self.inputs):,} columns"
            text = f"{title} lacks {names(lacking)}, so the predictions rest on {used}."
            notices.append(Notice(text, "match", warning=True))
        inputs, holed = [], []
        incomplete = np.zeros(other.rows, bool)
        for field in self.inputs:
            given = theirs.get(field.key)
            inputs.append(field.read(given) if given else field.blank(other.rows))
            if given and inputs[-1].missing.any():
                holed.append(given)
                incomplete |= inputs[-1].missing
                unknown += _described(given, inputs[-1].missing & ~given.missing)
        if unknown:
            listed = words.listed(dict.fromkeys(unknown))
            text = f"Values that the model does not know count as missing: {listed}."
            notices.append(Notice(text, "match", warning=True))
        if holed:
            outcome = "Fewer columns decide" if self.holes else "There is no prediction"
            text = f"{outcome} where {names(holed, 'or')} is missing: {which_rows(incomplete)}."
            notices.append(Notice(text, "match"))
        label = theirs.get(self.label.key) if self.label else None
        weight = other.weight or (theirs.get(self.weight.key) if self.weight else None)
        counted = weight is not None and are_counts(weight)
        counts = np.nan_to_num(weight.values) if weight and counted else np.ones(other.rows)
        return Matched(tuple(inputs), label, counts, tuple(notices))

    def could_be_cells(self, texts: Sequence[str]) -> bool:
        """Say whether a line of these texts would be a row, and not a header."""
        fields = (*self.inputs, *self._sources())
        values = {_plain(level) for field in fields for level in field.levels}
        parsers = {_day if field.dated else _number for field in fields if field.kind == "number"}
        return any(
            _plain(text) in values or any(not math.isnan(parse(text)) for parse in parsers)
            for text in texts
        )

    def _sources(self) -> list[Field]:
        return [source for each in self.derivations for source in each.sources]

    def _derive(self, theirs: dict[str, Column], other: Table) -> tuple[list[Notice], list[str]]:
        """Add to `theirs` the derived columns, and return notices and the unknown values met.

        A column of the same name is used only for want of the sources, since it may have been
        made with other constants.
        """
        notices, unknown = [], []
        for each in self.derivations:
            ours = each.field
            if all(source.key in theirs for source in each.sources):
                read = {f.key: f.read(theirs[f.key], math.inf) for f in each.sources}
                for key, column in read.items():
                    unknown += _described(theirs[key], column.missing & ~theirs[key].missing)
                theirs[ours.key] = each.recipe.column(ours.blank(0), read, other.rows)
                notices += undefined_notices([theirs[ours.key]], read, "match")
            elif ours.key in theirs:
                text = (
                    f"{words.quoted(other.name)} lacks {names(self._lacking([ours], theirs))}, so "
                    f"its own {words.quoted(ours.name)} is taken to be derived already."
                )
                notices.append(Notice(text, "match", warning=True))
        return notices, unknown

    def _lacking(self, absent: Sequence[Field], theirs: Mapping[str, Column]) -> list[Field]:
        """Return the columns to ask for: in place of a derived one, its absent sources."""
        wanted = {field.key: field for field in absent}
        for each in reversed(self.derivations):
            if wanted.pop(each.field.key, None):
                wanted |= {f.key: f for f in each.sources if f.key not in theirs}
        return list(wanted.values())

    def _why_unmatched(self, other: Table, absent: Sequence[Field]) -> str:
        title = words.quoted(other.name)
        if other.unnamed and self.unnamed:
            return (
                f"Neither table has a header, so columns match by place; but {title} has "
                f"{len(other.columns):,}, and the first table has {len(self.layouts[0]):,}."
            )
        found = [column.name for column in other.columns]
        if other.unnamed or (not self.counterparts(other) and self.could_be_cells(found)):
            return f"{title} has no header, so {names(absent)} cannot be found. Add a row of names."
        if self.unnamed:
            return f"{title} has a header and the first table has none, so no columns match."
        return f"{title} lacks {names(absent)}; its columns are {names(other.columns)}."


def _described(column: Column, marked: Bools) -> list[str]:
    if not marked.any():
        return []
    example = words.quoted(column.cell(int(marked.argmax())))
    return [f"{np.count_nonzero(marked):,} in {words.quoted(column.name)} (such as {example})"]


def _number(text: str) -> float:
    try:
        value = float(_TRUTHS.get(text.strip().casefold(), text))
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan


def _day(text: str) -> float:
    try:
        return dates.parse(text)
    except InputError:
        return math.nan


def _plain(value: str) -> str:
    number = _number(value)
    return value.strip().casefold() if math.isnan(number) else words.exact(number)


def _bare(name: str) -> str:
    """Return a column's name without what R, pandas and people write in different ways."""
    return re.sub(r"[\s._]+", " ", name).strip().casefold()


def _counterparts(
    wanted: Sequence[str], known: Sequence[str], loosely: Callable[[str], str] = _plain
) -> list[int | None]:
    """Return each wanted text's place among those known: exactly, or loosely if that is sure."""
    exact = {text: place for place, text in enumerate(known)}
    loose: dict[str, int | None] = {}
    if not exact.keys() >= set(wanted):
        for text, place in exact.items():
            loose[loosely(text)] = None if loosely(text) in loose else place
    return [exact[text] if text in exact else loose.get(loosely(text)) for text in wanted]


def class_named(label: Column, typed: str) -> str:
    """Return the label's value that was meant, as `--positive` names it."""
    known = label.as_category.levels
    (place,) = _counterparts([typed], known)
    if place is None:
        listed = words.listed(map(words.quoted, known[:9]), 8, len(known)) or "all missing"
        raise InputError(
            f"{words.quoted(label.name)} has no value {words.quoted(typed)}; they are {listed}."
        )
    return known[place]
