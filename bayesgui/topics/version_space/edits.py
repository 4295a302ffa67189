"""What the user can do to the examples of a concept, and to the new instance."""

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.data import edits
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.maths.version_space import boundaries
from bayesgui.maths.version_space.spaces import Conjunction
from bayesgui.maths.version_space.subsets import MOST_GROUPS
from bayesgui.topics.version_space import conjunctions
from bayesgui.topics.version_space.attributes import Attribute
from bayesgui.topics.version_space.conjunctions import ConjunctionResult
from bayesgui.topics.version_space.problem import Problem, problem_of
from bayesgui.topics.version_space.spec import VersionSpaceSpec


def flipped(problem: Problem, row: int) -> Table:
    positive = problem.label.cell(row) != problem.positive
    return edits.with_cell(problem.table, row, problem.label.key, _label_text(problem, positive))


def with_value(table: Table, row: int, attribute: Attribute, value: str) -> Table:
    return edits.with_cell(table, row, attribute.column.key, attribute.cell(value))


def with_answer(result: ConjunctionResult, positive: bool) -> Table:
    """The table with the new instance as its next example."""
    problem = result.problem
    table, last = edits.with_rows(problem.table, 1, {}), problem.table.rows
    values = problem.in_full(result.vote.instance, specific=True)
    for attribute, value in zip(problem.inputs, values, strict=True):
        table = with_value(table, last, attribute, value)
    table = edits.with_cell(table, last, problem.label.key, _label_text(problem, positive))
    return edits.moved(table, last, int(problem.rows[result.step - 1]) + 1 if result.step else 0)


def declared(table: Table, text: str) -> Table:
    """With values that no row has, typed as Wind=Weak or Sky=Cloudy,Foggy."""
    name, _, values = text.rpartition("=")
    if not name or not values.strip():
        raise InputError(f"{words.quoted(text)} is not a column and its values, like Wind=Weak.")
    column = table.find(name)
    if column.kind != "category":
        raise InputError(f"{words.quoted(column.name)} must be categories to declare a value.")
    return edits.with_levels(table, column.key, values.split(","))


def with_pick(result: ConjunctionResult, hypothesis: Conjunction | None) -> VersionSpaceSpec:
    """Picking the same hypothesis again lets it go."""
    if hypothesis is None or hypothesis == result.picked:
        return replace(result.spec, picked=None)
    return replace(result.spec, picked=result.problem.values(hypothesis))


def with_next_value(result: ConjunctionResult, attribute: int) -> VersionSpaceSpec:
    instance = list(result.vote.instance)
    instance[attribute] = (instance[attribute] + 1) % result.problem.space.shape[attribute]
    return _asking(result, tuple(instance))


def with_typed_query(spec: VersionSpaceSpec, table: Table, text: str) -> VersionSpaceSpec:
    """The new instance, from a value for each input."""
    problem, values = problem_of(spec, table), [value.strip() for value in text.split(",")]
    if len(values) != len(problem.inputs):
        needed = words.counted(len(problem.inputs), "value")
        raise InputError(f"The new instance needs {needed}, and has {len(values):,}.")
    given = dict(zip(problem.inputs, values, strict=True))
    for attribute, value in given.items():
        if value not in attribute.values:
            name = words.quoted(attribute.column.name)
            raise InputError(f"{name} has no value {words.quoted(value)}; declare it first.")
    return replace(spec, query=tuple(given[attribute] for attribute in problem.attributes))


def with_best_query(spec: VersionSpaceSpec, table: Table) -> VersionSpaceSpec:
    """The new instance set to one whose label would tell the most."""
    result = conjunctions.solve(spec, table)
    belief, size = result.belief, result.standing.size
    if size in (0, 1) and not spec.noise:
        left = "One hypothesis is" if size else "No hypothesis is"
        raise InputError(f"{left} left, so there is nothing to ask.")
    if belief:
        codes = np.unravel_index(np.abs(belief.shares - 0.5).argmin(), result.problem.space.shape)
        return _asking(result, tuple(map(int, codes)))
    instance = boundaries.best_query(result.standing.telling)
    if instance is None:
        raise InputError(
            "In a space this large, finding the best query needs a positive example and an S of "
            f"at most {MOST_GROUPS} constraints. Step on first."
        )
    return _asking(result, instance)


def _asking(result: ConjunctionResult, instance: tuple[int, ...]) -> VersionSpaceSpec:
    return replace(result.spec, query=tuple(map(str, result.problem.values(instance))))


def _label_text(problem: Problem, positive: bool) -> str:
    if positive:
        return problem.positive
    others = (level for level in problem.label.as_category.levels if level != problem.positive)
    if problem.label.kind == "number":
        return next(others, "1" if problem.positive == "0" else "0")
    return next(others, f"not {problem.positive}")
