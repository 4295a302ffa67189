"""Changes to a table. Each returns a new table and leaves the old one as it was."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from bayesgui import words
from bayesgui.arrays import Ints
from bayesgui.data import limits
from bayesgui.data.cells import Cells
from bayesgui.data.levels import are_counts
from bayesgui.data.table import MISSING, Column, Role, Table, numbers
from bayesgui.errors import InputError


def with_column(table: Table, column: Column) -> Table:
    columns = tuple(column if old.key == column.key else old for old in table.columns)
    return replace(table, columns=columns)


def with_values(table: Table, rows: Ints | int, values: Mapping[str, ArrayLike]) -> Table:
    """Set `rows` of the columns with these keys: numbers, or codes for categories."""
    for key, new in values.items():
        column = table.column(key)
        table = with_column(table, replace(column, cells=column.cells.with_values(rows, new)))
    return table


def with_cell(table: Table, row: int, key: str, text: str) -> Table:
    """Set a cell from what was typed. Nothing typed means missing."""
    column, text = table.column(key), text.strip()
    if text == column.cell(row):
        return table
    if not text:
        return with_values(table, row, {key: _blank(column)})
    if column.kind == "number":
        return with_values(table, row, {key: words.parse_number(text)})
    table = with_levels(table, key, [text])
    return with_values(table, row, {key: table.column(key).levels.index(text)})


def with_rows(table: Table, count: int, values: Mapping[str, ArrayLike]) -> Table:
    """Append `count` rows. Columns without `values` are missing there; a weight is 1."""
    limits.check_shape(table.rows + count, len(table.columns))

    def longer(column: Column) -> Column:
        new = values.get(column.key, 1 if column.role == "weight" else _blank(column))
        return replace(column, cells=column.cells.appended(count, new))

    switches = None if table.switches is None else table.switches.appended(count, False)
    return replace(table, columns=tuple(map(longer, table.columns)), switches=switches)


def taken(table: Table, rows: Ints) -> Table:
    """Keep only these rows, in this order."""
    return _each(table, lambda cells: Cells(cells.array[rows]))


def without_rows(table: Table, rows: Ints) -> Table:
    rows = np.unique(rows)
    return _each(table, lambda cells: cells.without(rows)) if len(rows) else table


def moved(table: Table, row: int, to: int) -> Table:
    """Put a row in another place, and shift those in between."""
    if not 0 <= to < table.rows or to == row:
        return table
    span = np.arange(min(row, to), max(row, to) + 1)
    sources = np.roll(span, 1 if to < row else -1)
    return _each(table, lambda cells: cells.with_values(span, cells.array[sources]))


def with_enabled(table: Table, rows: Ints, enabled: bool) -> Table:
    if np.all(table.enabled[rows] == enabled):
        return table
    switches = Cells(np.zeros(table.rows, bool)) if table.switches is None else table.switches
    switches = switches.with_values(rows, not enabled)
    return replace(table, switches=switches if switches.array.any() else None)


def renamed(table: Table, key: str, name: str) -> Table:
    column, name = table.column(key), " ".join(name.split())
    if name == column.name:
        return table
    if not name:
        raise InputError("A column needs a name.")
    if any(other.name == name for other in table.columns):
        raise InputError(f"Another column is already called {words.quoted(name)}.")
    return with_column(table, replace(column, name=name))


def with_role(table: Table, key: str, role: Role) -> Table:
    """There is at most one label and one weight, so the old one becomes an input, or is ignored."""
    column = table.column(key)
    if column.role == role:
        return table
    if role == "weight" and not are_counts(column):
        raise InputError(
            f"{words.quoted(column.name)} cannot count rows: counts are whole numbers from 0 up."
        )
    if old := {"label": table.label, "weight": table.weight}.get(role):
        table = with_column(table, replace(old, role="input" if role == "label" else "ignored"))
    return with_column(table, replace(column, role=role))


def with_levels(table: Table, key: str, levels: Iterable[str]) -> Table:
    """Declare values that a category may take, whether or not a row has them."""
    column = table.column(key)
    typed = dict.fromkeys(filter(None, map(str.strip, levels)))
    new = np.array([level for level in typed if level not in column.levels], object)
    if not len(new):
        return table
    known = column.spellings
    known = known if isinstance(known, Cells) else Cells(np.array(known, object))
    return with_column(table, replace(column, spellings=known.appended(len(new), new)))


def beside(table: Table, name: str, columns: Sequence[Column]) -> Table:
    """`table` with `columns` added on the right, renamed where a name is taken."""
    taken_names = {text for column in table.columns for text in (column.key, column.name)}
    added = []
    for column in columns:
        title = column.name
        while title in taken_names:
            title += "′"
        taken_names.add(title)
        added.append(replace(column, key=title, name=title))
    return Table(name, (*table.columns, *added), table.switches, credit=table.credit)


def numbered(table: Table, rows: Ints) -> Table:
    """Put first a column of the rows' numbers, counted from 1."""
    *columns, number = beside(table, table.name, [numbers("row", rows + 1)]).columns
    return Table(table.name, (number, *columns))


def _each(table: Table, edit: Callable[[Cells], Cells]) -> Table:
    columns = tuple(replace(column, cells=edit(column.cells)) for column in table.columns)
    switches = None if table.switches is None else edit(table.switches)
    return replace(table, columns=columns, switches=switches)


def _blank(column: Column) -> float:
    return np.nan if column.kind == "number" else MISSING
