"""From a spec and a table to a fit. Each stage remembers its last answer."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayesgui import words
from bayesgui.arrays import Bools, Colours, Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Column, Table
from bayesgui.errors import InputError
from bayesgui.maths.cross_entropy import newton
from bayesgui.maths.cross_entropy.design import Design, design, independent
from bayesgui.notices import Notice
from bayesgui.protocol import palette
from bayesgui.protocol.topic import Result
from bayesgui.topics import inputs
from bayesgui.topics.cross_entropy import labels
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

MOST_INPUTS = 500
_MOST_ENTRIES = 200_000_000


@dataclass(frozen=True, eq=False)
class Input:
    """A numeric column, or 1 where a category has one value and 0 where it has another."""

    column: Column
    level: str | None
    values: Floats

    @property
    def name(self) -> str:
        return self.column.name + ("" if self.level is None else f" = {self.level}")

    @property
    def key(self) -> str:
        return self.column.key + ("" if self.level is None else f" = {self.level}")

    @cached_property
    def extent(self) -> tuple[float, float]:
        return float(self.values.min()), float(self.values.max())


@dataclass(frozen=True, eq=False)
class Labelled:
    """The rows in use, and their labels."""

    label: Column
    positive: str
    rows: Ints
    ones: Bools
    notices: tuple[Notice, ...]

    @property
    def names(self) -> tuple[str, str]:
        """Of label 0 and label 1."""
        others = [level for level in self.label.levels if level != self.positive]
        return others[0] if len(others) == 1 else f"not {self.positive}", self.positive

    @cached_property
    def codes(self) -> Ints:
        return self.ones.astype(np.int8)

    @cached_property
    def hues(self) -> tuple[str, str]:
        """A class keeps the colour that it has on other tabs."""
        return palette.colour(self.classes[0]), palette.colour(self.classes[1])

    @cached_property
    def classes(self) -> tuple[int, int]:
        code = self.label.levels.index(self.positive)
        return 1 - code if len(self.label.levels) == 2 else -1, code

    @property
    def symbols(self) -> tuple[int, int]:
        """Classes that are pooled as label 0 are discs, so label 1 must not be one."""
        return self.classes if self.classes[0] >= 0 else (0, 1)

    @cached_property
    def shapes(self) -> Ints:
        return np.array(self.symbols)[self.codes]

    @cached_property
    def colours(self) -> Colours:
        return palette.packed(np.array(self.classes))[self.codes]


@dataclass(frozen=True, eq=False)
class Model:
    labelled: Labelled
    inputs: tuple[Input, ...]
    data: Design
    fit: newton.Fit
    has_prior: bool

    @property
    def separable(self) -> bool:
        """Of the rows themselves, so with a prior it takes a fit of its own."""
        if not self.has_prior:
            return self.fit.separation is not None
        return newton.fit(self.data.only(independent(self.data))).separation is not None

    @property
    def coefficients(self) -> Floats | None:
        return None if self.fit.separation else self.data.coefficients(self.fit.weights)


@dataclass(frozen=True, eq=False, kw_only=True)
class ModelResult(Result[CrossEntropySpec]):
    model: Model


def usable(spec: CrossEntropySpec, table: Table) -> list[Column]:
    """The inputs on offer by default: the numeric columns, or the categories if there are none."""
    found = labels.find(spec, table)
    key = found.key if found else ""
    numeric = inputs.input_columns(table, None, ["number"], key)[0]
    return numeric or inputs.input_columns(table, None, ["category"], key)[0]


def chosen(spec: CrossEntropySpec, table: Table) -> tuple[str, ...]:
    """The keys of the columns that the mode fits."""
    found, default = labels.find(spec, table), [column.key for column in usable(spec, table)]
    known = [key for key in table.by_key if not found or key != found.key]
    if spec.mode == "map":
        return tuple(default if spec.columns is None else (k for k in spec.columns if k in known))
    return (spec.across,) if spec.across in known else tuple(default[:1])


def labelled(spec: CrossEntropySpec, table: Table) -> Labelled:
    label = labels.label(spec, table)
    return _labelled(table, label, labels.positive(spec, label.levels), ())


def model(spec: CrossEntropySpec, table: Table) -> Model:
    label = labels.label(spec, table)
    prior = spec.prior and spec.mode != "descent"
    by_default = spec.mode == "map" and spec.columns is None
    return _model(
        table,
        label,
        labels.positive(spec, label.levels),
        chosen(spec, table),
        by_default,
        (spec.sigma, spec.per_unit) if prior else None,
    )


@remembered()
def _labelled(table: Table, label: Column, positive: str, needed: tuple[Column, ...]) -> Labelled:
    rows, notices = inputs.complete_rows(table, [label, *needed])
    if not len(rows):
        raise InputError(f"No row has a value for {inputs.names([label, *needed])}.")
    ones = _taken(label.values, rows) == label.levels.index(positive)
    return Labelled(label, positive, rows, ones, tuple(notices))


@remembered()
def _model(
    table: Table,
    label: Column,
    positive: str,
    keys: tuple[str, ...],
    by_default: bool,
    prior: tuple[float, bool] | None,
) -> Model:
    columns, unused = inputs.input_columns(table, keys, ["number", "category"], label.key)
    if by_default and columns:
        unused = inputs.input_columns(table, None, [columns[0].kind], label.key)[1]
    if not columns:
        raise InputError("There is no column of numbers or categories to predict from.")
    seen = _labelled(table, label, positive, tuple(columns))
    if seen.ones.all() or not seen.ones.any():
        raise InputError(
            f"{'Every' if seen.ones[0] else 'No'} row in use has {words.quoted(label.name)} equal "
            f"to {words.quoted(positive)}, and a fit needs rows of both kinds."
        )
    found = _inputs(columns, seen.rows)
    if not found:
        raise InputError(
            f"Every row has the same {inputs.names(columns)}, so nothing can be fitted."
        )
    unused["constant"] = [c for c in columns if all(each.column is not c for each in found)]
    data, notices = design([each.values for each in found], seen.ones), []
    if prior is None and len(kept := independent(data)) < len(found):
        names = [words.quoted(each.name) for i, each in enumerate(found) if i not in kept]
        text = f"Left out, as earlier inputs already determine them: {words.listed(names)}."
        data, found, notices = data.only(kept), [found[i] for i in kept], [Notice(text)]
    precision = None
    if prior:
        precision = (np.ones(len(found)) if prior[1] else data.spread**2) / prior[0] ** 2
    seen = replace(seen, notices=(*notices, *inputs.column_notices(unused), *seen.notices))
    return Model(seen, tuple(found), data, newton.fit(data, precision), prior is not None)


def _inputs(columns: list[Column], rows: Ints) -> list[Input]:
    """A category gives an input for each value but its first. Constant columns give none."""
    levels = {
        column: np.flatnonzero(np.bincount(_taken(column.values, rows)))[1:]
        for column in columns
        if column.kind != "number"
    }
    count = len(columns) - len(levels) + sum(map(len, levels.values()))
    if count > MOST_INPUTS or count * len(rows) > _MOST_ENTRIES:
        raise InputError(
            f"These columns make {count:,} inputs on {len(rows):,} rows, and the limits are "
            f"{MOST_INPUTS} inputs and {_MOST_ENTRIES:,} values. Choose fewer columns."
        )
    found = []
    for column in columns:
        values = _taken(column.values, rows)
        if column in levels:
            found += [Input(column, column.levels[c], (values == c) * 1.0) for c in levels[column]]
        elif inputs.varies(column, slice(None) if values is column.values else rows):
            found.append(Input(column, None, values))
    return found


def _taken(values: Floats, rows: Ints) -> Floats:
    return values if len(values) == len(rows) else values[rows]


def single(spec: CrossEntropySpec, table: Table) -> Model:
    """The model of the one-input modes."""
    found = model(spec, table)
    if len(found.inputs) > 1:
        raise InputError(
            f"{words.quoted(found.inputs[0].column.name)} has more than two categories, so it is "
            "more than one input. Choose the mode for several inputs."
        )
    return found
