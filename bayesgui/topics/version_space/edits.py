"""What the user can do to the examples of a concept, and to the new instance."""

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.data import edits
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset, dataset_of
from bayesgui.errors import InputError
from bayesgui.learners.attributes import Attribute, attributes_of
from bayesgui.learners.concept import NEEDS
from bayesgui.maths.version_space import boundaries
from bayesgui.maths.version_space.spaces import Conjunction
from bayesgui.maths.version_space.subsets import MOST_GROUPS
from bayesgui.topics.version_space import conjunctions
from bayesgui.topics.version_space.conjunctions import ConjunctionResult
from bayesgui.topics.version_space.spec import VersionSpaceSpec


def flipped(dataset: Dataset, row: int) -> Table:
    positive = dataset.label.cell(row) != dataset.positive
    return edits.with_cell(dataset.table, row, dataset.label.key, _label_text(dataset, positive))


def with_value(table: Table, row: int, attribute: Attribute, value: str) -> Table:
    return edits.with_cell(table, row, attribute.key, attribute.typed(value))


def with_answer(result: ConjunctionResult, positive: bool) -> Table:
    """Return the table with the new instance as its next row."""
    dataset = result.dataset
    table, last = edits.with_rows(dataset.table, 1, {}), dataset.table.rows
    values = result.attributes.in_full(result.vote.instance, specific=True)
    for attribute, value in zip(result.attributes.inputs, values, strict=True):
        table = with_value(table, last, attribute, value)
    table = edits.with_cell(table, last, dataset.label.key, _label_text(dataset, positive))
    return edits.moved(table, last, current_row(result) + 1)


def current_row(result: ConjunctionResult) -> int:
    """Return the table's row of the latest example, or -1 before the first."""
    return int(result.dataset.rows[result.step - 1]) if result.step else -1


def step_through(dataset: Dataset, row: int) -> int:
    """Return the step that has seen a row of the table, as often as it counts."""
    return int(np.searchsorted(dataset.rows, row, "right"))


def declared(table: Table, text: str) -> Table:
    """Give a column values that no row has, typed as Wind=Weak or Sky=Cloudy,Foggy."""
    name, _, values = text.rpartition("=")
    if not name or not values.strip():
        raise InputError(f"{words.quoted(text)} is not a column and its values, like Wind=Weak.")
    column = table.find(name)
    if column.kind != "category":
        raise InputError(f"{words.quoted(column.name)} must be categories to declare a value.")
    return edits.with_levels(table, column.key, values.split(","))


def with_pick(result: ConjunctionResult, hypothesis: Conjunction | None) -> VersionSpaceSpec:
    """Pick a hypothesis, or let it go if it is the one already picked."""
    if hypothesis is None or hypothesis == result.picked:
        return replace(result.spec, picked=None)
    return replace(result.spec, picked=result.attributes.values(hypothesis))


def with_next_value(result: ConjunctionResult, attribute: int) -> VersionSpaceSpec:
    instance = list(result.vote.instance)
    instance[attribute] = (instance[attribute] + 1) % result.examples.space.shape[attribute]
    return _with_query(result, tuple(instance))


def with_typed_query(spec: VersionSpaceSpec, table: Table, text: str) -> VersionSpaceSpec:
    """Set the new instance from a value for each input, with commas between."""
    attributes = attributes_of(dataset_of(table, spec.data, NEEDS), spec.other_values)
    values = [value.strip() for value in text.split(",")]
    if len(values) != len(attributes.inputs):
        needed = words.counted(len(attributes.inputs), "value")
        raise InputError(f"The new instance needs {needed}, and has {len(values):,}.")
    given = dict(zip(attributes.inputs, values, strict=True))
    for attribute, value in given.items():
        if value not in attribute.values:
            name = words.quoted(attribute.name)
            raise InputError(f"{name} has no value {words.quoted(value)}; declare it first.")
    return replace(spec, query=tuple(given[attribute] for attribute in attributes.varying))


def with_best_query(spec: VersionSpaceSpec, table: Table) -> VersionSpaceSpec:
    """Set the new instance to one whose label would tell the most."""
    result = conjunctions.solve(spec, table)
    posterior, size = result.posterior, result.size
    if size in (0, 1) and not spec.noise:
        left = "One hypothesis is" if size else "No hypothesis is"
        raise InputError(f"{left} left, so there is nothing to ask.")
    if posterior:
        codes = np.unravel_index(
            np.abs(posterior.predictive - 0.5).argmin(), result.examples.space.shape
        )
        return _with_query(result, tuple(map(int, codes)))
    instance = boundaries.best_query(result.concept.informative)
    if instance is None:
        raise InputError(
            "In a space this large, finding the best query needs a positive example and a single "
            f"S of at most {MOST_GROUPS} constraints. Step on first."
        )
    return _with_query(result, instance)


def _with_query(result: ConjunctionResult, instance: tuple[int, ...]) -> VersionSpaceSpec:
    return replace(result.spec, query=tuple(map(str, result.attributes.values(instance))))


def _label_text(dataset: Dataset, positive: bool) -> str:
    if positive:
        return dataset.positive
    others = (level for level in dataset.label.levels if level != dataset.positive)
    if dataset.table.column(dataset.label.key).kind == "number":
        return next(others, "1" if dataset.positive == "0" else "0")
    return next(others, f"not {dataset.positive}")
