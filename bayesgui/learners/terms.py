"""The terms that a linear model's slopes multiply: numbers, and the values of categories."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import Struct

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data.table import Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.schema import Field, Schema
from bayesgui.errors import InputError
from bayesgui.learners.model import FittedModel
from bayesgui.maths.regression.factor import Dependence
from bayesgui.notices import Notice

MOST_TERMS = 500
CONSTANT = "constant"
_MOST_ENTRIES = 200_000_000
_MOST_EXPLAINED = 3  # collinear terms, in a notice

# Which value of a category has no term: the first by name, as in R, or the first in the file.
Reference = Literal["alphabetical", "first"]


class Term(Struct, frozen=True):
    """What a slope multiplies: a number, or 1 where a category has one value and 0 elsewhere."""

    key: str
    name: str
    column: str  # its key
    code: int | None = None  # of the category's value
    dated: bool = False  # so its slope is per day

    def values(self, cells: Floats) -> Floats:
        return cells if self.code is None else (cells == self.code) * 1.0


@dataclass(frozen=True, eq=False)
class Feature:
    """A term with its values in the fitted rows."""

    term: Term
    values: Floats  # (rows,)

    @cached_property
    def extent(self) -> tuple[float, float]:
        return float(self.values.min()), float(self.values.max())

    @cached_property
    def step(self) -> float:
        """A typical change: a number's standard deviation, or from 0 to 1 for a category."""
        return float(self.values.std()) if self.term.code is None else 1.0


@dataclass(frozen=True, eq=False)
class LinearModel(FittedModel):
    """A model of weighted sums of terms. They are centred, which keeps every digit."""

    terms: tuple[Term, ...]
    centre: Floats  # (terms,)

    @property
    def term_names(self) -> list[str]:
        return [term.name for term in self.terms]

    def sums(self, inputs: Sequence[Column], weights: Floats) -> Floats:
        """Return the (..., rows) sums for (..., 1 + terms) weights, the first at the centre.

        They are NaN in a row with a missing cell, or with a value that no fitted row had.
        """
        cells = {f.key: c.values for f, c in zip(self.schema.inputs, inputs, strict=False)}
        sums = np.repeat(weights[..., :1], len(inputs[0].values), axis=-1)
        for place, term in enumerate(self.terms):
            centred = term.values(cells[term.column]) - self.centre[place]
            sums += weights[..., place + 1, None] * centred
        for field, column in zip(self.schema.inputs, inputs, strict=False):
            sums[..., column.missing] = np.nan
            if field.unseen:
                sums[..., np.isin(column.values, field.unseen)] = np.nan
        return sums


def features_of(dataset: Dataset, reference: Reference, intercept: bool = True) -> list[Feature]:
    """Return a feature for each number, and for each value of a category but the reference.

    With no intercept to stand for it, the first category's reference has a feature too.
    """
    terms = []
    for field, values, first in _coding(dataset.schema, reference, intercept):
        if field.kind == "number":
            terms.append(Term(field.key, field.name, field.key, dated=field.dated))
        for code, level in values[first:]:
            terms.append(Term(f"{field.key} = {level}", f"{field.name} = {level}", field.key, code))
    count, rows = len(terms), len(dataset.rows)
    if count > MOST_TERMS or count * rows > _MOST_ENTRIES:
        raise InputError(
            f"These columns make {count:,} inputs on {rows:,} rows, and the limits are "
            f"{MOST_TERMS} inputs and {_MOST_ENTRIES:,} values. Choose fewer columns."
        )
    cells = {column.key: dataset.values(column) for column in dataset.inputs}
    return [Feature(term, term.values(cells[term.column])) for term in terms]


def references_of(schema: Schema, reference: Reference, intercept: bool = True) -> list[str]:
    """Name the value of each category that its other values are compared with."""
    coding = _coding(schema, reference, intercept)
    return [f"{field.name} = {values[0][1]}" for field, values, first in coding if values and first]


def schema_for(dataset: Dataset, terms: Sequence[Term]) -> Schema:
    """Return the dataset's schema without the inputs that no term uses."""
    schema, used = dataset.schema, {term.column for term in terms}
    if len(used) == len(schema.inputs):
        return schema
    return replace(schema, inputs=tuple(field for field in schema.inputs if field.key in used))


def without_collinear(
    features: Sequence[Feature], dependent: Dependence
) -> tuple[list[Feature], list[Notice]]:
    """Return the features that earlier ones do not determine, and say what determines the rest."""

    def name(place: int) -> str:
        return words.quoted(features[place].term.name)

    def why(place: int) -> str:
        sources = words.listed(map(name, dependent[place]))
        return f"{name(place)} " + (f"follows from {sources}" if sources else "never varies")

    kept = [each for place, each in enumerate(features) if place not in dependent]
    if not dependent:
        return kept, []
    explained, more = list(dependent)[:_MOST_EXPLAINED], list(dependent)[_MOST_EXPLAINED:]
    reasons = [
        *map(why, explained),
        *([f"likewise {words.listed(map(name, more))}"] if more else []),
    ]
    return kept, [Notice(f"Left out as collinear: {'; '.join(reasons)}.", "data")]


def in_order(field: Field, reference: Reference) -> list[tuple[int, str]]:
    """Return the codes and names of a category's values that have rows, the reference first."""
    unseen = set(field.unseen)
    seen = [(code, level) for code, level in enumerate(field.levels) if code not in unseen]
    if reference == "alphabetical":
        seen.sort(key=lambda pair: (pair[1].casefold(), pair[1]))
    return seen


def _coding(
    schema: Schema, reference: Reference, intercept: bool
) -> Iterator[tuple[Field, list[tuple[int, str]], int]]:
    """Yield each input with its values in order, and the place of the first that has a term."""
    for field in schema.inputs:
        values = in_order(field, reference) if field.levels else []
        yield field, values, int(intercept)
        intercept = intercept or bool(values)
