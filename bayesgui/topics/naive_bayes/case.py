"""The one row, point or message whose prediction is worked through, and the edits that pick it."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from bayesgui.data.table import categories, numbers
from bayesgui.datasets.dataset import check_size
from bayesgui.learners.naive_bayes import Fit
from bayesgui.maths.naive_bayes.features import Feature
from bayesgui.topics.naive_bayes.spec import NaiveSpec


@dataclass(frozen=True, eq=False)
class Case:
    """What is to be classified: a cell, and a feature of one row, for each of the columns."""

    row: int | None  # None if it was typed
    cells: tuple[str, ...]
    features: tuple[Feature, ...]

    @property
    def name(self) -> str:
        return "the query" if self.row is None else f"row {self.row + 1:,}"


def of_row(fit: Fit, row: int) -> Case:
    row = min(row, fit.dataset.table.rows - 1)
    features = (dataclasses.replace(f, values=f.values[row : row + 1]) for f in fit.encoded.whole)
    return Case(row, tuple(column.cell(row) for column in fit.dataset.inputs), tuple(features))


def typed(fit: Fit, given: Mapping[str, str]) -> Case:
    """Read cells that are given by column key, as those of a second table would be read."""
    fields = fit.model.schema.inputs
    cells = tuple(given.get(field.key, "") for field in fields)
    inputs = [
        field.read(categories(field.name, [cell or None]))
        for field, cell in zip(fields, cells, strict=True)
    ]
    return Case(None, cells, fit.model.features(inputs))


def case_of(spec: NaiveSpec, fit: Fit) -> Case:
    return of_row(fit, spec.row) if spec.query is None else typed(fit, dict(spec.query))


def with_row(spec: NaiveSpec, row: int) -> NaiveSpec:
    return replace(spec, row=row, query=None)


def with_cell(spec: NaiveSpec, fit: Fit, place: int, text: str) -> NaiveSpec:
    """Change one cell of the case, which makes it a query. Nothing typed means missing."""
    column, text = fit.dataset.inputs[place], text.strip()
    if text and column.kind == "number":
        value = column.parse(text)
        check_size(numbers(column.name, [value]))  # refuses what is too large to square
        text = column.exact(value)
    cells = zip(fit.dataset.keys, case_of(spec, fit).cells, strict=True)
    query = dict(spec.query or cells) | {column.key: text}
    return replace(spec, query=tuple(query.items()))
