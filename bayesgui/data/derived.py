"""Columns that a formula works out from those before them, and keeps up to date.

A stored formula names columns by their keys, so a rename leaves it alone.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data.cells import Cells, Computed
from bayesgui.data.formulas import syntax
from bayesgui.data.formulas.program import Constants, Program, summarises
from bayesgui.data.levels import are_counts
from bayesgui.data.table import Column, Kind, Table
from bayesgui.errors import InputError

MOST_DERIVED = 100  # columns of one table

_RESCALINGS = ("log", "log10", "log2", "sqrt", "standardise", "bins", "cut")


class Recipe(Struct, frozen=True):
    """A formula with the constants that it found in one table, so that it suits any other."""

    formula: str
    constants: Constants

    def column(self, like: Column, columns: Mapping[str, Column], rows: int) -> Column:
        """Work it out from `columns`, as the next revision of the column `like`."""
        sources = {key: columns[key] for key in syntax.references(self.formula)}
        levels = Program(self.formula, sources, rows, self.constants).levels
        cells = _Derived(self, sources, rows, like.cells)
        kind: Kind = "number" if levels is None else "category"
        return Column(
            like.key, like.name, kind, cells, levels or (), like.role, formula=self.formula
        )


class _Derived(Computed):
    def __init__(
        self, recipe: Recipe, sources: Mapping[str, Column], rows: int, after: Cells
    ) -> None:
        super().__init__(rows, partial(_cells, recipe, sources, rows), after)
        self.recipe = recipe


def _cells(recipe: Recipe, sources: Mapping[str, Column], rows: int) -> NDArray[Any]:
    # Read first, and held: a chain of columns then recurses little, and none is worked out twice.
    held = {key: replace(column, cells=Cells(column.values)) for key, column in sources.items()}
    return Program(recipe.formula, held, rows, recipe.constants).cells()


def recipe_of(table: Table, column: Column) -> Recipe:
    if isinstance(column.cells, _Derived):
        return column.cells.recipe
    return _fresh_recipe(table, column.formula)


def worked_out(table: Table, column: Column) -> Column:
    """Return the column with the cells that its formula gives in this table."""
    return _fresh_recipe(table, column.formula).column(column, table.by_key, table.rows)


def followed(before: Table, after: Table) -> Table:
    """Work out again each derived column of `after` that the edit from `before` has touched."""
    rows = after.rows
    recounted = _counting(before) != _counting(after)
    for column in after.columns:
        if column.formula and (
            (recounted and summarises(column.formula))
            or any(
                _contents(before.by_key[key]) != _contents(after.by_key[key])
                for key in syntax.references(column.formula)
            )
            or len(column.cells) != rows
        ):
            try:
                after = replacing(after, worked_out(after, column))
            except InputError as error:
                name = words.quoted(column.name)
                raise InputError(f"That would break the formula of {name}. {error}") from None
    return after


def restored(table: Table, recipes: Mapping[str, Recipe]) -> Table:
    """Make plain columns derived again, where their recipes still give the cells that they hold."""
    earlier: dict[str, Column] = {}
    for column in table.columns:
        recipe = recipes.get(column.key)
        if recipe and earlier.keys() >= set(syntax.references(recipe.formula)):
            with suppress(InputError):
                made = recipe.column(column, earlier, table.rows)
                same = np.array_equal(made.values, column.values, equal_nan=True)
                column = made if same and made.levels == column.levels else column
        earlier[column.key] = column
    return replace(table, columns=tuple(earlier.values()))


def replacing(table: Table, column: Column) -> Table:
    """Put `column` in place of the one with its key, and leave the others to be `followed`."""
    return replace(
        table, columns=tuple(column if c.key == column.key else c for c in table.columns)
    )


def stored(table: Table, typed: str, usable: Sequence[Column]) -> str:
    """Check a typed formula over the `usable` columns, and return it with keys for their names."""
    try:
        has_pi = any(column.name == "pi" for column in usable)
        syntax.parse(typed)
        formula = syntax.translated(
            typed, lambda name: syntax.spelled(_key_of(table, usable, name)), has_pi
        )
        Program(formula, table.by_key, 0, typed=True)
    except InputError as error:
        raise InputError(f"{error}{_advice(typed, usable)}") from None
    return formula


def shown(table: Table, column: Column) -> str:
    """Return a column's formula with the names that its sources have now."""
    return syntax.translated(column.formula, lambda key: syntax.spelled(table.by_key[key].name))


def default_name(table: Table, formula: str) -> str:
    """Return what a column is called unless it is given a name: its formula, without brackets."""
    return " ".join(syntax.translated(formula, lambda key: table.by_key[key].name).split())


def retitled(before: Table, after: Table) -> Table:
    """Keep true the names that are formulas, when a formula or a source's name has changed."""
    for old, column in zip(before.columns, after.columns, strict=True):
        if column.formula and column.name == default_name(before, old.formula):
            name = default_name(after, column.formula)
            if len(name) <= syntax.MOST_CHARACTERS and all(c.name != name for c in after.columns):
                after = replacing(after, replace(column, name=name))
    return after


def check(columns: Sequence[Column]) -> None:
    """Refuse too many formulas, and any that is malformed or that looks ahead."""
    if sum(bool(column.formula) for column in columns) > MOST_DERIVED:
        raise InputError(f"A table can have at most {MOST_DERIVED} derived columns.")
    earlier: set[str] = set()
    for column in columns:
        if column.formula and not (earlier and earlier.issuperset(sources_of(column))):
            raise InputError(f"{words.quoted(column.name)} uses a column that is not before it.")
        earlier.add(column.key)


def sources_of(column: Column) -> tuple[str, ...]:
    return syntax.references(column.formula)


def ancestry(table: Table, keys: Iterable[str]) -> list[Column]:
    """Return these columns and all that they are worked out from, in the table's order."""
    wanted = set(keys)
    for column in reversed(table.columns):
        if column.formula and column.key in wanted:
            wanted.update(sources_of(column))
    return [column for column in table.columns if column.key in wanted]


def roots(table: Table, keys: Iterable[str]) -> set[str]:
    """Return the keys of the plain columns that these are, or are worked out from."""
    return {column.key for column in ancestry(table, keys) if not column.formula}


def rescaled(column: Column) -> str:
    """Return the key of the column that this one gives on another scale, as log(x + 1) does x."""
    sources = sources_of(column)
    if len(sources) != 1:
        return ""
    last = syntax.parse(column.formula)[-1]
    return sources[0] if last.kind == "call" and last.text in _RESCALINGS else ""


def undefined(column: Column, columns: Mapping[str, Column]) -> str:
    """Count and name the cells that have no value although their sources do, as log(0) has none."""
    if not column.formula or not column.missing.any():
        return ""
    sources, marked = [columns[key] for key in sources_of(column)], column.missing.copy()
    for source in sources:
        marked &= ~source.missing
    rows = np.flatnonzero(marked)
    if not len(rows):
        return ""
    which = words.listed((rows[:5] + 1).tolist(), total=len(rows))
    cause = words.listed(
        (f"{words.quoted(c.name)} is {words.clipped(c.cell(rows[0]))}" for c in sources), 3
    )
    said = f"{words.quoted(column.name)} has no value in {words.counted(len(rows), 'cell')}"
    if len(rows) == 1:
        return f"{said}: row {which}{f', where {cause}' if cause else ''}."
    return f"{said}: rows {which}.{f' In row {rows[0] + 1}, {cause}.' if cause else ''}"


def condition(table: Table, typed: str) -> NDArray[np.bool_]:
    """Mark the rows in which a typed condition holds. Where it has no value, it does not."""
    formula = stored(table, typed, table.columns)
    program = Program(formula, table.by_key, table.rows, counts=partial(_counts, table))
    values = program.cells()
    if program.levels is not None or not np.all((values == 0) | (values == 1) | np.isnan(values)):
        raise InputError("A condition is true or false in each row, as x > 100 is.")
    marked: NDArray[np.bool_] = values == 1
    return marked


def _fresh_recipe(table: Table, formula: str) -> Recipe:
    program = Program(formula, table.by_key, table.rows, counts=partial(_counts, table))
    return Recipe(formula, program.constants)


def _counting(table: Table) -> tuple[Cells | None, Cells | None]:
    """Return what decides how often a row counts. Derived counts would be circular."""
    weight = table.weight
    return table.switches, weight.cells if weight and not weight.formula else None


def _counts(table: Table) -> Floats | None:
    weight = table.weight
    if weight and not weight.formula and are_counts(weight):
        counts: Floats = np.nan_to_num(weight.values) * table.enabled
        return counts
    return None if table.switches is None else table.enabled.astype(float)


def _contents(column: Column) -> tuple[object, ...]:
    return column.cells, column.kind, column.dated, id(column.spellings)


def _key_of(table: Table, usable: Sequence[Column], name: str) -> str:
    found = [c for c in table.columns if c.name == name] or [
        c for c in table.columns if c.name.casefold() == name.casefold()
    ]
    if len(found) != 1:
        known = words.listed((words.quoted(column.name) for column in usable), 8)
        raise InputError(f"There is no column {words.quoted(name)}; the columns are {known}.")
    if found[0] not in usable:
        raise InputError(
            f"A formula uses only the columns before its own, so not {words.quoted(name)}."
        )
    return found[0].key


def _advice(typed: str, columns: Sequence[Column]) -> str:
    """Point out a name that was typed in quotes, or without the brackets that it needs."""
    bare = re.sub(r"\[[^][]*]|`[^`]*`", "", typed[: syntax.MOST_CHARACTERS])
    for name in sorted((column.name for column in columns), key=len, reverse=True):
        quoted = f'"{name}"' in bare or f"'{name}'" in bare
        if quoted or (name in bare and re.search(r"[^\w. ]|^\d+[^\d.]", name)):
            return f" Write that column as {words.clipped(syntax.spelled(name), 60)}."
    return ""
