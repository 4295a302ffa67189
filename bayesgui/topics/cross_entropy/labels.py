"""Which column is the label, which of its values counts as 1, and edits to it."""

from bayesgui import words
from bayesgui.data import edits
from bayesgui.data.table import Column, Table
from bayesgui.errors import InputError
from bayesgui.topics import levels
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

MOST_VALUES = 200


def candidates(table: Table) -> list[Column]:
    return [column for column in table.columns if 0 < levels.at_least(column) <= MOST_VALUES]


def find(spec: CrossEntropySpec, table: Table) -> Column | None:
    """The one asked for, the table's own, or else the last that has two values or is a category."""
    if spec.label in table.by_key:
        return table.column(spec.label)
    if levels.few(table.label, MOST_VALUES):
        return table.label
    backwards = [column for column in reversed(candidates(table)) if column.role != "ignored"]
    paired = (column for column in backwards if levels.at_least(column) == 2)
    return next(paired, None) or next((c for c in backwards if c.kind == "category"), None)


def label(spec: CrossEntropySpec, table: Table) -> Column:
    """The label as categories."""
    column = find(spec, table)
    if column is None:
        raise InputError(
            f"{words.quoted(table.name)} has no column of classes to predict. Choose a label."
        )
    if not levels.few(column, MOST_VALUES):
        raise InputError(
            f"A label needs from 1 to {MOST_VALUES} different values, which "
            f"{words.quoted(column.name)} does not have. Choose another."
        )
    return column.as_category


def positive(spec: CrossEntropySpec, known: tuple[str, ...]) -> str:
    if spec.positive in known or not known:
        return spec.positive
    return levels.affirmative(known) or known[-1]


def with_label(table: Table, spec: CrossEntropySpec, row: int, is_positive: bool) -> Table:
    """A row that stops being positive takes the first other value."""
    column = label(spec, table)
    wanted = positive(spec, column.levels)
    if not is_positive:
        wanted = next((level for level in column.levels if level != wanted), wanted)
    return edits.with_cell(table, row, column.key, wanted)
