"""The terms that a linear model's slopes multiply: numbers, and the values of categories."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import Struct, structs

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data.table import Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.schema import Field, Schema, field_of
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
    usual: float | None = None  # its mean, if that stands in where the cell is unknown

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

        A cell is unknown if it is missing, or has a value that no fitted row had. Its terms then
        take their usual values or, if they have none, make the row's sums NaN.
        """
        cells, unknown = {}, {}
        for field, column in zip(self.schema.inputs, inputs, strict=False):
            unseen = np.isin(column.values, field.unseen) if field.unseen else False
            cells[field.key], unknown[field.key] = column.values, column.missing | unseen
        sums = np.repeat(weights[..., :1], len(inputs[0].values), axis=-1)
        for place, term in enumerate(self.terms):
            centred = term.values(cells[term.column]) - self.centre[place]
            usual = np.nan if term.usual is None else term.usual
            centred[unknown[term.column]] = usual - self.centre[place]
            sums += weights[..., place + 1, None] * centred
        return sums


def features_of(dataset: Dataset, reference: Reference, intercept: bool = True) -> list[Feature]:
    """Return a feature for each number, and for each value of a category but the reference.

    With no intercept to stand for it, the first category's reference has a feature too. A model
    that is tested, in a fold or on rows with gaps, must answer every row, so its terms have means.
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
    if dataset.whole or dataset.needs.holes:
        return [_filled(term, cells[term.column]) for term in terms]
    return [Feature(term, term.values(cells[term.column])) for term in terms]


def _filled(term: Term, cells: Floats) -> Feature:
    """Return the feature whose mean stands in for unknown cells, as it will when predicting."""
    values, gaps = term.values(cells), np.isnan(cells) if term.code is None else cells < 0
    known = values[~gaps] if gaps.any() else values
    # Measured from one value, the mean of equal values is exactly theirs.
    usual = float(known[0] + (known - known[0]).mean()) if len(known) else 0.0
    values = values if known is values else np.where(gaps, usual, values)
    return Feature(structs.replace(term, usual=usual), values)


def references_of(schema: Schema, reference: Reference, intercept: bool = True) -> list[str]:
    """Name the value of each category that its other values are compared with."""
    coding = _coding(schema, reference, intercept)
    return [f"{field.name} = {values[0][1]}" for field, values, first in coding if values and first]


def schema_for(dataset: Dataset, terms: Sequence[Term]) -> Schema:
    """Return the schema of the inputs that the terms use. What a fold lacks is unseen in it."""
    schema, used = dataset.schema, {term.column for term in terms}
    if dataset.whole:
        fields = (field_of(column, dataset.values(column)) for column in dataset.inputs)
        schema = replace(schema, inputs=tuple(fields))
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
