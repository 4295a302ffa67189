"""What a column's being derived from another means for the choice of inputs and label."""

from collections.abc import Sequence

from msgspec.structs import replace

from bayesgui.data import derived
from bayesgui.data.table import Column, Table
from bayesgui.datasets.selection import Needs, Selection


def original(table: Table, column: Column) -> Column:
    """Return the column that this one gives on another scale, or else itself."""
    while column.formula and derived.rescaled(column) in table.by_key:
        column = table.by_key[derived.rescaled(column)]
    return column


def oldest_scales(table: Table, columns: Sequence[Column]) -> list[Column]:
    """Keep only the first of those that are the same column on some scale."""
    firsts: dict[Column, Column] = {}
    for column in columns:
        firsts.setdefault(original(table, column), column)
    return list(firsts.values())


def newest_scale(table: Table, column: Column | None) -> Column | None:
    """Return the column of numbers that stands in for this one, such as its log, or else itself."""
    if column is None or column.formula:
        return column
    usable = (c for c in reversed(table.columns) if (c.kind, c.role) == ("number", "input"))
    return next((c for c in usable if original(table, c) is column), column)


def default_inputs(
    table: Table, columns: Sequence[Column], label: Column | None
) -> tuple[list[Column], dict[Column, str]]:
    """Return the inputs among these columns, and why each of the others is left out.

    A column's newest scale takes its place. Nothing that gives the label away is an input, but
    for the label's own source if there is nothing else.
    """
    if not any(column.formula for column in table.columns):
        return list(columns), {}
    reasons = {column: why for column in columns if (why := _betrayal(table, column, label))}
    kept = [c for c in columns if c not in reasons] or [c for c in columns if not c.formula]
    newest = {original(table, c): c for c in table.columns if c in kept}
    inputs = list(dict.fromkeys(newest[original(table, column)] for column in kept))
    reasons |= dict.fromkeys(kept, "used on another scale")
    return inputs, {column: why for column, why in reasons.items() if column not in inputs}


def _betrayal(table: Table, column: Column, label: Column | None) -> str:
    """Say how a column gives away the model's label or the table's, if it does."""
    if not column.formula and not (label and label.formula):
        return ""
    if column.formula and {label, table.label} & set(derived.ancestry(table, [column.key])[:-1]):
        return "derived from the label"
    answers = derived.roots(table, [label.key]) if label else set()
    if answers and answers <= derived.roots(table, [column.key]):
        return "derived from the label's source" if column.formula else "the label's source"
    return ""


def with_rescaled(selection: Selection, old: Table, new: Table, needs: Needs) -> Selection:
    """Where a column has been chosen and is now given a new scale, choose that in its place."""
    added = new.columns[-1]
    source = original(new, added)
    if added.key in old.by_key or source is added:
        return selection
    same = {c.key: added.key for c in new.columns if original(new, c) is source}
    if needs.label == added.kind == "number":
        selection = replace(selection, label=same.get(selection.label, selection.label))
    return _renamed_inputs(selection, same) if added.kind in needs.inputs else selection


def without_deleted(selection: Selection, old: Table, new: Table) -> Selection:
    """Forget a column that is gone. If it was another on a new scale, that one returns."""
    gone = {c.key: derived.rescaled(c) for c in old.columns if c.key not in new.by_key}
    if selection.label in gone:
        selection = replace(selection, label=gone[selection.label], positive="")
    kinds = tuple(pair for pair in selection.kinds if pair[0] not in gone)
    return _renamed_inputs(replace(selection, kinds=kinds), gone)


def successors(
    old: Table, before: Sequence[Column], new: Table, after: Sequence[Column]
) -> dict[str, str]:
    """Return for each input that has gone the key of the one that gives it on another scale."""
    now = {original(new, column).key: column.key for column in after}
    gone = {c.key: original(old, c).key for c in before if c.key not in now.values()}
    return {key: now[source] for key, source in gone.items() if source in now}


def _renamed_inputs(selection: Selection, keys: dict[str, str]) -> Selection:
    """An input with an empty key is dropped, and if that was the last, the defaults return."""
    if not selection.inputs:
        return selection
    inputs = dict.fromkeys(filter(None, (keys.get(key, key) for key in selection.inputs)))
    return replace(selection, inputs=tuple(inputs) or None)
