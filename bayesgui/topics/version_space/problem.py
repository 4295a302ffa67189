"""A table as examples of a concept: its attributes, their values, and which rows are positive."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui import words
from bayesgui.arrays import Ints
from bayesgui.caches import remembered
from bayesgui.data.table import MISSING, Column, Table
from bayesgui.errors import InputError
from bayesgui.maths.version_space import history
from bayesgui.maths.version_space.history import MOST_LISTED, Examples, Sizes
from bayesgui.maths.version_space.spaces import ANY, Conjunction, Conjunctions
from bayesgui.maths.version_space.subsets import MOST_ATTRIBUTES
from bayesgui.notices import Notice
from bayesgui.topics import inputs, levels
from bayesgui.topics.version_space.attributes import (
    NO_VALUE,
    Attribute,
    attribute_of,
    is_categorical,
    usable,
)
from bayesgui.topics.version_space.spec import VersionSpaceSpec

MOST_SPELLED = 7  # attributes, for a hypothesis to be written with its question marks


@dataclass(frozen=True, eq=False)
class Problem:
    table: Table
    label: Column
    positive: str
    # Those with one value too. They tell no hypotheses apart, so only `attributes` are counted.
    inputs: tuple[Attribute, ...]
    attributes: tuple[Attribute, ...]
    rows: Ints
    examples: Examples
    notices: tuple[Notice, ...]

    @property
    def space(self) -> Conjunctions:
        return self.examples.space

    @cached_property
    def removals(self) -> Ints | None:
        return history.removals(self.examples) if self.space.count <= MOST_LISTED else None

    @cached_property
    def sizes(self) -> Sizes:
        if self.removals is None:
            return history.counted_sizes(self.examples)
        return history.listed_sizes(self.removals, len(self.examples))

    def values(self, hypothesis: Conjunction) -> tuple[str | None, ...]:
        pairs = zip(self.attributes, hypothesis, strict=False)
        return tuple(None if code == ANY else attribute.values[code] for attribute, code in pairs)

    def coded(self, values: Sequence[str | None]) -> Conjunction | None:
        """None if these are not values of the attributes as they now are."""
        if len(values) not in (0, len(self.attributes)):
            return None
        pairs = zip(self.attributes, values, strict=False)
        codes = [ANY if value is None else attribute.code(value) for attribute, value in pairs]
        return None if None in codes else tuple(code for code in codes if code is not None)

    def in_full(self, hypothesis: Conjunction, specific: bool = False) -> list[str]:
        """A value or "?" for every input. An input's only value is spelled out in S alone."""
        if not hypothesis:
            return ["∅"] * len(self.inputs)
        given = dict(zip(self.attributes, self.values(hypothesis), strict=True))
        found = (given.get(each, each.values[0] if specific else None) for each in self.inputs)
        return ["?" if value is None else value for value in found]

    def spelled(self, hypothesis: Conjunction) -> str:
        if not hypothesis:
            return "∅ (nothing is positive)"
        values = [value and words.clipped(value, 20) for value in self.values(hypothesis)]
        if len(values) <= MOST_SPELLED:
            return ", ".join(value or "?" for value in values)
        named = zip(self.attributes, values, strict=True)
        parts = [f"{words.clipped(a.column.name, 20)} = {value}" for a, value in named if value]
        return ", ".join(parts) or "anything"

    def row_name(self, example: int) -> str:
        return f"{self.rows[example] + 1:,}"


def label_of(spec: VersionSpaceSpec, table: Table) -> Column | None:
    return inputs.label_column(table, spec.label, is_categorical)


def positive_of(spec: VersionSpaceSpec, label: Column) -> str:
    """The one chosen, one that reads as yes, or else the first."""
    known = label.as_category.levels
    if spec.positive in known or (spec.positive and spec.label == label.key):
        return spec.positive
    return levels.affirmative(known, most=50) or "".join(known[:1])


def wanted(spec: VersionSpaceSpec, table: Table) -> list[Column]:
    label = label_of(spec, table)
    return usable(table, inputs.still_there(table, spec.columns), label.key if label else "")[0]


def problem_of(spec: VersionSpaceSpec, table: Table) -> Problem:
    label = label_of(spec, table)
    if label is None:
        raise InputError(
            f"A concept needs a column of labels, and {words.quoted(table.name)} has no categories."
        )
    return _prepare(table, label, positive_of(spec, label), spec.columns)


@remembered(2)
def _prepare(table: Table, label: Column, positive: str, chosen: tuple[str, ...] | None) -> Problem:
    columns, unused = usable(table, chosen, label.key)
    rows, notices = inputs.complete_rows(table, [label])
    used = slice(None) if len(rows) == table.rows else rows
    holed = [column for column in columns if column.missing[used].any()]
    found = (attribute_of(column, column in holed) for column in columns)
    every = tuple(attribute for attribute in found if attribute.values)
    attributes = tuple(attribute for attribute in every if len(attribute.values) > 1)
    _check_attributes(table, len(attributes))
    codes = np.empty((len(attributes), len(rows)), np.int16)
    for into, attribute in zip(codes, attributes, strict=True):
        into[:] = attribute.column.values[used]
        if attribute.values[-1] == NO_VALUE:
            into[into == MISSING] = len(attribute.values) - 1
    classes = label.as_category
    code = classes.levels.index(positive) if positive in classes.levels else MISSING
    space = Conjunctions(tuple(len(attribute.values) for attribute in attributes))
    examples = Examples(space, codes, classes.values[used] == code)

    notices += inputs.column_notices(unused)
    if constant := [attribute.column for attribute in every if len(attribute.values) == 1]:
        notices.append(
            Notice(
                f"Only one value is known for {inputs.names(constant)}, so it and “?” count as "
                "one. Declare any others."
            )
        )
    if cut := [attribute.cuts() for attribute in every if attribute.span]:
        more = f"; and {len(cut) - 4} more" * (len(cut) > 4)
        notices.append(Notice(f"Cut into low, middle and high: {'; '.join(cut[:4])}{more}."))
    if holed:
        notices.append(Notice(f"A missing {inputs.names(holed, 'or')} is a value of its own."))
    return Problem(table, label, positive, every, attributes, rows, examples, tuple(notices))


def _check_attributes(table: Table, count: int) -> None:
    if not count:
        raise InputError(
            "Conjunctions need a column with two or more values besides the label, and "
            f"{words.quoted(table.name)} has none to use. Choose other columns or another table."
        )
    if count > MOST_ATTRIBUTES:
        raise InputError(
            f"There are {count:,} attributes, and the limit is {MOST_ATTRIBUTES}. Choose fewer."
        )
