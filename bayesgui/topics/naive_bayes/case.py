"""The one row, point or message whose prediction is worked through, and the edits that pick it."""

from collections.abc import Mapping
from dataclasses import dataclass
from dataclasses import replace as altered

from msgspec.structs import replace

from bayesgui import words
from bayesgui.data.table import categories
from bayesgui.maths.naive_bayes.features import Feature
from bayesgui.topics.naive_bayes.data import Data
from bayesgui.topics.naive_bayes.matching import matched
from bayesgui.topics.naive_bayes.spec import NaiveSpec


@dataclass(frozen=True, eq=False)
class Case:
    """A cell and a feature of one row for each of the model's columns."""

    row: int | None  # None if it was typed
    cells: tuple[str, ...]
    features: tuple[Feature, ...]

    @property
    def name(self) -> str:
        return "the query" if self.row is None else f"row {self.row + 1:,}"


def of_row(data: Data, row: int) -> Case:
    row = min(row, data.table.rows - 1)
    features = (altered(f, values=f.values[row : row + 1]) for f in data.features)
    return Case(row, tuple(column.cell(row) for column in data.columns), tuple(features))


def typed(data: Data, given: Mapping[str, str]) -> Case:
    cells = tuple(given.get(column.key, "") for column in data.columns)
    features = (
        matched(column, feature, categories(column.name, [cell or None]))
        for column, feature, cell in zip(data.columns, data.features, cells, strict=True)
    )
    return Case(None, cells, tuple(features))


def case_of(spec: NaiveSpec, data: Data) -> Case:
    return of_row(data, spec.row) if spec.query is None else typed(data, dict(spec.query))


def with_row(spec: NaiveSpec, row: int) -> NaiveSpec:
    return replace(spec, row=row, query=None)


def with_cell(spec: NaiveSpec, data: Data, place: int, text: str) -> NaiveSpec:
    """Change one cell of the case, which makes it a query. Nothing typed means missing."""
    column, text = data.columns[place], text.strip()
    if text and column.kind == "number":
        text = words.exact(words.parse_number(text))
    cells = zip((c.key for c in data.columns), case_of(spec, data).cells, strict=True)
    query = dict(spec.query or cells) | {column.key: text}
    typed(data, query)  # a value that cannot be used is refused here, with the old one kept
    return replace(spec, query=tuple(query.items()))
