"""Changes to a table. Each returns a new one, whose derived columns have followed the change."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from bayesgui import words
from bayesgui.arrays import Ints
from bayesgui.data import derived, limits
from bayesgui.data.cells import Cells
from bayesgui.data.formulas.syntax import split_definition
from bayesgui.data.levels import are_counts
from bayesgui.data.table import MISSING, Column, Role, Table, distinct_names, numbers
from bayesgui.errors import InputError


def with_column(table: Table, column: Column) -> Table:
    """Put `column` in place of the one with its key."""
    old = table.column(column.key)
    if (column.cells, column.kind) != (
        old.cells,
        old.kind,
    ) or column.spellings is not old.spellings:
        check_editable(table, old)
    return derived.followed(table, derived.replacing(table, column))


def check_editable(table: Table, column: Column) -> None:
    if column.formula:
        raise InputError(
            f"{words.quoted(column.name)} is worked out by the formula "
            f"{words.clipped(derived.shown(table, column))}. Change the columns that it uses, or "
            "clear the formula in the data panel to edit its values."
        )


def with_values(table: Table, rows: Ints | int, values: Mapping[str, ArrayLike]) -> Table:
    """Set `rows` of the columns with these keys: numbers, or codes for categories."""
    edited = table
    for key, new in values.items():
        column = table.column(key)
        check_editable(table, column)
        edited = derived.replacing(
            edited, replace(column, cells=column.cells.with_values(rows, new))
        )
    return derived.followed(table, edited)


def with_cell(table: Table, row: int, key: str, text: str) -> Table:
    """Set a cell from what was typed. Nothing typed means missing."""
    column, text = table.column(key), text.strip()
    if text == column.cell(row):
        return table
    check_editable(table, column)
    if not text:
        return with_values(table, row, {key: _blank(column)})
    if column.kind == "number":
        return with_values(table, row, {key: column.parse(text)})
    table = with_levels(table, key, [text])
    return with_values(table, row, {key: table.column(key).levels.index(text)})


def with_rows(table: Table, count: int, values: Mapping[str, ArrayLike]) -> Table:
    """Append `count` rows. Columns without `values` are missing there; a weight is 1."""
    limits.check_shape(table.rows + count, len(table.columns))
    for key in values:
        check_editable(table, table.column(key))

    def longer(column: Column) -> Column:
        if column.formula:
            return column
        new = values.get(column.key, 1 if column.role == "weight" else _blank(column))
        return replace(column, cells=column.cells.appended(count, new))

    switches = None if table.switches is None else table.switches.appended(count, False)
    columns = tuple(map(longer, table.columns))
    return derived.followed(table, replace(table, columns=columns, switches=switches))


def taken(table: Table, rows: Ints) -> Table:
    """Keep only these rows, in this order, with the values that derived columns have now."""
    plain = replace(table, columns=tuple(replace(c, formula="") for c in table.columns))
    return _each(plain, lambda cells: Cells(cells.array[rows]))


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
    return derived.followed(
        table, replace(table, switches=switches if switches.array.any() else None)
    )


def disabled_where(table: Table, condition: str) -> Table:
    """Disable the rows in which a typed condition holds."""
    rows = np.flatnonzero(derived.condition(table, condition))
    if not table.enabled[rows].any():
        raise InputError("That is true of no row in use, so none was disabled.")
    return with_enabled(table, rows, False)


def renamed(table: Table, key: str, name: str) -> Table:
    column = table.column(key)
    if " ".join(name.split()) == column.name:
        return table
    column = replace(column, name=_free_name(table, name))
    return derived.retitled(table, with_column(table, column))


def with_derived(table: Table, name: str, typed: str) -> Table:
    """Add a column on the right that a typed formula works out. By default that is its name."""
    limits.check_shape(table.rows, len(table.columns) + 1)
    formula = derived.stored(table, typed, table.columns)
    name = _free_name(table, name.strip() or derived.default_name(table, formula))
    key = distinct_names([*table.by_key, name])[-1]
    column = replace(numbers(key, ()), name=name, formula=formula)
    derived.check((*table.columns, column))
    return replace(table, columns=(*table.columns, derived.worked_out(table, column)))


def with_definitions(table: Table, definitions: Iterable[str]) -> Table:
    """Add a derived column for each `NAME=EXPRESSION`, and note its cells that have no value."""
    for definition in definitions:
        try:
            table = with_derived(table, *split_definition(definition))
        except InputError as error:
            raise InputError(f"{words.quoted(definition)} cannot be derived. {error}") from None
        if note := derived.undefined(table.columns[-1], table.by_key):
            table = replace(table, notes=(*table.notes, note))
    return table


def with_formula(table: Table, key: str, typed: str) -> Table:
    """Give a derived column another formula. Nothing typed leaves its values as plain cells."""
    column = table.column(key)
    if not column.formula:
        raise InputError(f"{words.quoted(column.name)} is not derived, so it has no formula.")
    if not typed.strip():
        column = replace(column, cells=Cells(column.values), formula="")
    else:
        formula = derived.stored(table, typed, table.columns[: table.columns.index(column)])
        if formula == column.formula:
            return table
        column = derived.worked_out(table, replace(column, formula=formula))
    return derived.retitled(table, derived.followed(table, derived.replacing(table, column)))


def without_column(table: Table, key: str) -> Table:
    column = table.column(key)
    kept = tuple(other for other in table.columns if other is not column)
    if users := [other.name for other in kept if key in derived.sources_of(other)]:
        listed = words.listed(map(words.quoted, users), 3)
        raise InputError(
            f"{words.quoted(column.name)} is needed for {listed}. Delete that first, or clear its "
            "formula to keep its values."
        )
    if not kept or kept[0].formula:
        raise InputError("A table needs at least one column that is not derived.")
    return derived.followed(table, replace(table, columns=kept))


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
        added.append(replace(column, key=title, name=title, formula=""))
    return Table(name, (*table.columns, *added), table.switches, credit=table.credit)


def numbered(table: Table, rows: Ints) -> Table:
    """Put first a column of the rows' numbers, counted from 1."""
    *columns, number = beside(table, table.name, [numbers("row", rows + 1)]).columns
    return Table(table.name, (number, *columns))


def _each(table: Table, edit: Callable[[Cells], Cells]) -> Table:
    columns = tuple(c if c.formula else replace(c, cells=edit(c.cells)) for c in table.columns)
    switches = None if table.switches is None else edit(table.switches)
    return derived.followed(table, replace(table, columns=columns, switches=switches))


def _free_name(table: Table, typed: str) -> str:
    name = " ".join(typed.split())
    if not name:
        raise InputError("A column needs a name.")
    if any(other.name == name for other in table.columns):
        raise InputError(f"Another column is already called {words.quoted(name)}.")
    return name


def _blank(column: Column) -> float:
    return np.nan if column.kind == "number" else MISSING
