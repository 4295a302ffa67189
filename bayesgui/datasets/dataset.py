"""The rows, inputs, label and positive class that a fit uses, with what was left out and why."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from dataclasses import replace as altered
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from bayesgui import progress, words
from bayesgui.arrays import Ints
from bayesgui.caches import remembered
from bayesgui.data import derived, levels, limits, roles
from bayesgui.data.table import Column, Table
from bayesgui.datasets import defaults
from bayesgui.datasets.omissions import column_notices, names, row_notices, undefined_notices
from bayesgui.datasets.schema import Field, Schema, derivations_of, field_of
from bayesgui.datasets.selection import Needs, Selection
from bayesgui.errors import InputError
from bayesgui.notices import Notice, Remedy

LARGEST, SMALLEST = 1e100, 1e-100  # a value and a range that can still be squared


@dataclass(frozen=True, eq=False)
class Dataset:
    """Columns are the table's whole ones, in the kind that the model reads; `values` takes rows.

    A row that counts as three is in `rows` three times, so no model needs to know of weights.
    """

    table: Table
    needs: Needs
    rows: Ints  # of the table, in order
    inputs: tuple[Column, ...]
    target: Column | None  # the label, where the model has one
    codes: Ints  # in the label, of the classes that have rows; also their places in the palette
    positive: str
    notices: tuple[Notice, ...]
    omitted: defaults.Omitted = field(default_factory=dict)
    whole: "Dataset | None" = None  # the one that it is a subset of
    _taken: dict[Column, NDArray[Any]] = field(default_factory=dict, init=False, repr=False)

    @property
    def label(self) -> Column:
        assert self.target is not None
        return self.target

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(column.key for column in self.inputs)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.label.levels[code] for code in self.codes)

    @property
    def others(self) -> list[str]:
        """The classes besides the positive one: those with rows, or else any of the label's."""
        with_rows = [name for name in self.classes if name != self.positive]
        return with_rows or [name for name in self.label.levels if name != self.positive]

    @property
    def sides(self) -> tuple[str, str]:
        """The names of the rest and of the positive class, where one is set against the others."""
        others = self.others
        return others[0] if len(others) == 1 else f"not {self.positive}", self.positive

    @cached_property
    def labels(self) -> Ints:
        """Each row's class, as its place in `classes`."""
        places = np.zeros(len(self.label.levels), np.min_scalar_type(len(self.codes)))
        places[self.codes] = np.arange(len(self.codes))
        return places.take(self.values(self.label))

    @cached_property
    def group(self) -> Column | None:
        """An id that several rows share, such as a customer's. No fold may part them."""
        for column in self.table.columns:
            if column.role == "ignored" and roles.is_key(column, column.name):
                known = column.values[~column.missing]
                if len(np.unique(known)) < len(known):
                    return column
        return None

    @cached_property
    def schema(self) -> Schema:
        if self.whole:
            return self.whole.schema

        def seen(column: Column) -> NDArray[Any] | None:
            if self.needs.declared or column.kind != "category":
                return None
            glance = column.values[self.rows[:: len(self.rows) // 5000 + 1]]
            return (
                glance
                if levels.occurring(glance, len(column.levels)).all()
                else self.values(column)
            )

        inputs = tuple(field_of(column, seen(column)) for column in self.inputs)
        label = None if self.target is None else field_of(self.target, self.values(self.target))
        table, weight = self.table, self.table.weight
        as_read = Table(table.name, tuple(c for c in table.columns if not c.formula))
        every, used = tuple(as_read.by_key), derived.roots(table, self.keys)
        answers = derived.roots(table, [label.key] if label else []) - used
        unlabelled = tuple(key for key in every if key not in answers)
        uncounted = tuple(key for key in unlabelled if not weight or key != weight.key)
        layouts = every, unlabelled, uncounted, tuple(key for key in every if key in used)
        counts = Field(weight.key, weight.name, "number") if weight else None
        derivations = derivations_of(table, [f.key for f in (*inputs, label, counts) if f])
        return Schema(
            inputs,
            label,
            counts,
            layouts,
            as_read.unnamed,
            self.needs.holes,
            derivations,
            self._usual(),
            self.positive,
        )

    def subset(self, places: Ints) -> "Dataset":
        """Return the dataset of these places in `rows`, with the same schema and classes."""
        return altered(self, rows=self.rows[places], notices=(), whole=self)

    def values(self, column: Column) -> NDArray[Any]:
        """Return a column's cells in `rows`: the same array each time, and no copy if possible."""
        if column not in self._taken:
            used = self._index
            self._taken[column] = column.values if isinstance(used, slice) else column.values[used]
        return self._taken[column]

    @cached_property
    def _index(self) -> Ints | slice:
        return _used(self.table, self.rows)

    def place_of(self, row: int | None) -> int | None:
        """Return where a row of the table is among `rows`."""
        place = len(self.rows) if row is None else int(np.searchsorted(self.rows, row))
        return place if place < len(self.rows) and self.rows[place] == row else None

    def _usual(self) -> tuple[float, ...]:
        if self.target is None or not len(self.rows):
            return ()
        values = self.values(self.target)
        if self.target.kind == "number":
            return (float(values.mean()),)
        return tuple(np.bincount(values + 1, minlength=len(self.target.levels) + 1)[1:].tolist())


@remembered(2)
def dataset_of(table: Table, selection: Selection, needs: Needs) -> Dataset:
    """As `prepare`, but the same object while nothing changes, so that fits are remembered."""
    return prepare(table, selection, needs)


def prepare(table: Table, selection: Selection, needs: Needs) -> Dataset:
    """Make the dataset, or raise `InputError` with what the table lacks."""
    label = _label(table, selection, needs)
    inputs, omitted = defaults.inputs_of(table, selection, needs)
    if needs.inputs and not inputs:
        raise InputError(_no_inputs(table, selection, needs, label))
    rows, notices = _rows(table, label, inputs, needs)
    if constant := _constant(rows, label, inputs, needs):
        if len(constant) == len(inputs):
            raise InputError(f"Every row has the same {names(inputs)}, so nothing can be fitted.")
        omitted["constant"], inputs = constant, [c for c in inputs if c not in constant]
        rows, notices = _rows(table, label, inputs, needs)
    used = derived.ancestry(table, (column.key for column in (*inputs, label) if column))
    notices = [
        *undefined_notices(used, table.by_key),
        *column_notices(omitted),
        *notices,
        *_offer(inputs, selection, needs),
    ]
    if needs.lone_numbers and len(inputs) == 1:
        selection = replace(selection, kinds=((inputs[0].key, "number"), *selection.kinds))
    inputs = [
        column.as_category if defaults.kind_of(column, selection, needs) == "category" else column
        for column in inputs
    ]
    codes: Ints = np.empty(0, np.intp)
    positive = ""
    if label and needs.label != "number":
        positive = defaults.positive_of(table, selection, label)
        codes = _classes(label, _used(table, rows), needs)
        if len(codes) < len(label.levels) and needs.label == "classes" and needs.inputs:
            absent = np.delete(np.array(label.levels, object), codes)
            listed = words.listed(map(words.quoted, absent), 3)
            notices.append(
                Notice(f"No row is labelled {listed}, so that is never predicted.", "data")
            )
    return Dataset(
        table, needs, rows, tuple(inputs), label, codes, positive, tuple(notices), omitted
    )


def _used(table: Table, rows: Ints) -> Ints | slice:
    """Return an index for the rows, which copies nothing if they are the whole table."""
    return slice(None) if len(rows) == table.rows and table.weight is None else rows


def _label(table: Table, selection: Selection, needs: Needs) -> Column | None:
    if needs.label is None:
        return None
    label, title = defaults.label_of(table, selection, needs), words.quoted(table.name)
    if label is None and needs.label == "number":
        raise InputError(
            f"{needs.name} needs two columns of measurements, and {title} has fewer. Choose x and "
            "y if its ids or class codes will do."
        )
    if label is None:
        raise InputError(f"{needs.name} needs a column of classes, and {title} has none.")
    if needs.label == "number":
        if label.kind != "number":
            raise InputError(f"{words.quoted(label.name)} is not a column of numbers.")
        return label
    if levels.count(label, needs.most_classes) is None:
        raise InputError(
            f"{words.quoted(label.name)} has more than {needs.most_classes:,} different values, "
            "too many to be classes here. Choose another column."
        )
    return label.as_category


def _no_inputs(table: Table, selection: Selection, needs: Needs, label: Column | None) -> str:
    nouns = {"number": "numbers", "category": "categories", "text": "text"}
    kinds = words.listed(nouns[kind] for kind in needs.inputs).replace(" and ", " or ")
    besides = f" besides {words.quoted(label.name)}" if label else ""
    lacking = (
        f", and {words.quoted(table.name)} has none to use."
        if selection.inputs is None
        else "; choose at least one."
    )
    return f"{needs.name} needs a column of {kinds}{besides}{lacking}"


def _rows(
    table: Table, label: Column | None, inputs: Sequence[Column], needs: Needs
) -> tuple[Ints, list[Notice]]:
    """Return the rows that are enabled and have the values needed, each as often as it counts."""
    weight = table.weight
    labelled = None if needs.unlabelled else label
    needed = [c for c in (labelled, *(() if needs.holes else inputs), weight) if c]
    holed = [column for column in needed if defaults.gaps(column)]
    lacking = np.zeros(table.rows, bool)
    for column in holed:
        lacking |= column.missing
    if needs.holes and not labelled:  # a row with no value at all says nothing
        blank = np.ones(table.rows, bool)
        for column in filter(None, (*inputs, label)):
            blank &= column.missing
        holed, lacking = [*(inputs if blank.any() else ()), *holed], lacking | blank
    lacking &= table.enabled
    rows: Ints = np.flatnonzero(table.enabled & ~lacking)
    notices = [
        *row_notices(~table.enabled, "disabled"),
        *row_notices(lacking, f"no value for {names(holed, 'or')}"),
    ]
    if weight:
        rows = _repeated(rows, weight, len(inputs) + 1)
        text = f"Each row counts {words.quoted(weight.name)} times, which makes {len(rows):,}."
        notices.append(Notice(text, "data"))
    if not len(rows) and not needs.empty:
        why = f"has a value for {names(holed)}" if lacking.any() else "is in use"
        raise InputError(f"No row {why}, so there is nothing to learn from.")
    return rows, notices


def _repeated(rows: Ints, weight: Column, width: int) -> Ints:
    name = words.quoted(weight.name)
    if not levels.are_counts(weight):
        raise InputError(f"{name} counts the rows, so it must hold whole numbers from 0 up.")
    counts = weight.values[rows]
    total = int(min(counts.sum(), 1e18))
    if total > limits.MOST_ROWS or total * width > limits.MOST_CELLS:
        raise InputError(
            f"The counts in {name} make {total:,} rows of {width:,} columns, and the limits are "
            f"{limits.MOST_ROWS:,} rows and {limits.MOST_CELLS:,} cells."
        )
    return rows.repeat(counts.astype(np.intp))


def _constant(
    rows: Ints, label: Column | None, inputs: Sequence[Column], needs: Needs
) -> list[Column]:
    """Return the inputs to leave out for having one value. Refuse those that cannot be squared."""
    glance, constant = rows[:: len(rows) // 100 + 1], []
    for column in (*inputs, *([label] if label and label.kind == "number" else [])):
        progress.check()
        if column.kind == "number":
            check_size(column, rows)
        kept = column is label or column.kind in needs.constants
        if not kept and not any(_varies(column, part) for part in (glance, rows)):
            constant.append(column)
    return constant


def _varies(column: Column, rows: Ints) -> bool:
    if len(rows) and column.kind == "number":  # two cells nearly always settle it
        first, last = column.values.item(rows[0]), column.values.item(rows[-1])
        if first < last or last < first:
            return True
    values = column.values[rows]
    known = values[~np.isnan(values) if column.kind == "number" else values >= 0]
    return bool((known != known[:1]).any())


def check_size(column: Column, rows: Ints | slice = slice(None)) -> None:
    """Refuse numbers that cannot be squared. The whole column's range nearly always settles it."""
    if _extreme(*column.cells.derived("ends", _ends)) and _extreme(
        *(used := _ends(column.values[rows]))
    ):
        raise InputError(
            f"{words.quoted(column.name)} runs from {words.number(used[0])} to "
            f"{words.number(used[1])}, which is too extreme to compute with. Rescale it or leave "
            "it out."
        )


def _ends(values: NDArray[Any]) -> tuple[float, float]:
    low, high = (float(end.reduce(values, initial=np.nan)) for end in (np.fmin, np.fmax))
    return low, high


def _extreme(low: float, high: float) -> bool:
    return max(-low, high) > LARGEST or 0 < high - low < SMALLEST


def _classes(label: Column, used: Ints | slice, needs: Needs) -> Ints:
    codes = np.flatnonzero(levels.occurring(label.values[used], len(label.levels)))
    if needs.unlabelled and not len(codes):
        raise InputError(f"No row in use has a value for {words.quoted(label.name)}.")
    if 0 < len(codes) < needs.least_classes:
        raise InputError(
            f"Every row's {words.quoted(label.name)} is {words.quoted(label.levels[codes[0]])}, so "
            "that would always be the answer. Add rows of another class, or choose another label."
        )
    return codes


def _offer(inputs: Sequence[Column], selection: Selection, needs: Needs) -> list[Notice]:
    """Offer to read small whole numbers as categories, unless the user has decided."""
    found = [
        column
        for column in (inputs if needs.offers_categories else ())
        if column.key not in dict(selection.kinds)
        and defaults.kind_of(column, selection, needs) == "number"
        and levels.count(column, 2) is None
        and levels.small_whole_numbers(column) is not None
    ]
    if not found:
        return []
    chosen = replace(selection, kinds=(*selection.kinds, *((c.key, "category") for c in found)))
    flag = "--kind COL=category makes one a category."
    text = f"Read as measurements, though they are a few whole numbers: {names(found)}."
    return [Notice(text, "data", remedy=Remedy("Make them categories", {"data": chosen}, flag))]
