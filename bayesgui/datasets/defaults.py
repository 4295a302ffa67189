"""The label, the positive class and the inputs: those selected, or else the defaults.

Nothing here raises, copies rows or depends on their order, so controls may call it.
"""

import math
from collections.abc import Sequence

import numpy as np

from bayesgui import words
from bayesgui.data import levels, roles
from bayesgui.data.table import Column, Table
from bayesgui.datasets import lineage
from bayesgui.datasets.selection import MOST_CLASSES, Needs, Selection

Omitted = dict[str, list[Column]]  # columns, by why they are left out
THE_LABEL = "the label"  # one such reason

_YES = ("yes", "true", "1", "+", "positive")
_YES_OF_TWO = ("y", "h", "head", "heads", "t")  # among more values these may mean anything
_Y_NAMES = ("y", "target", "response", "outcome")
_NOUNS = {"number": "numbers", "category": "categories", "text": "text"}


def label_of(table: Table, selection: Selection, needs: Needs) -> Column | None:
    """Return the column to predict, as the table holds it."""
    if needs.label is None:
        return None
    if selection.label in table.by_key and table.column(selection.label).role != "weight":
        return table.column(selection.label)
    if needs.label == "number":
        return lineage.newest_scale(table, _response(table, selection, needs))
    if table.label and has_classes(table.label):
        return table.label
    others = [c for c in reversed(table.columns) if c.role == "input" and not c.dated]
    others.sort(key=lambda column: bool(column.formula))
    plain = [c for c in others if c.kind == "category" or levels.count(c, 2) == 2]
    likeliest = next(filter(roles.could_be_label, plain), None) or next(iter(plain), None)
    return likeliest or next(filter(levels.are_codes, others), None)


def positive_of(table: Table, selection: Selection, label: Column) -> str:
    """Return the class selected, or one that reads as yes, or else the rarest."""
    if levels.count(label, MOST_CLASSES) is None:
        return selection.positive
    label = label.as_category
    if selection.positive in label.levels or (selection.positive and len(label.levels) < 2):
        return selection.positive
    by_word = {name.casefold(): name for name in sorted(label.levels)}
    for word in (*_YES, *(_YES_OF_TWO if len(label.levels) <= 2 else ())):
        if word in by_word:
            return by_word[word]
    if table.weight is None and table.switches is None:
        return label.cells.derived(("rarest", label.levels), lambda _: _rarest(table, label))
    return _rarest(table, label)


def _rarest(table: Table, label: Column) -> str:
    """Return the rarest class that has rows; of equals, the later name."""
    counts = None if table.weight is None else np.nan_to_num(table.weight.values) * table.enabled
    counted = table.enabled if counts is None and table.switches is not None else counts
    sizes = np.bincount(label.values + 1, counted, len(label.levels) + 1)[1:].tolist()
    ranked = sorted(zip(label.levels, sizes, strict=True), reverse=True)
    return min(ranked, key=lambda pair: pair[1] or math.inf, default=("", 0))[0]


def inputs_of(table: Table, selection: Selection, needs: Needs) -> tuple[list[Column], Omitted]:
    """Return the inputs as the table holds them, and the other columns by why they are out."""
    label, chosen = label_of(table, selection, needs), selection.inputs
    if table.weight and chosen == (table.weight.key,):
        chosen = None  # the only input has become the counts
    reasons: dict[Column, str] = {}
    candidates = [c for c in table.columns if c is not label and c.role != "weight"]
    for column in candidates:
        if reason := _unusable(column, selection, needs) or (
            _unwanted(column, needs) if chosen is None else _unchosen(column, chosen)
        ):
            reasons[column] = reason
    if needs.label == "number" and not needs.single and len(reasons) == len(candidates):
        reasons = {column: why for column, why in reasons.items() if why != THE_LABEL}  # its groups
    found = [column for column in candidates if column not in reasons]
    if chosen is not None:
        found.sort(key=lambda column: chosen.index(column.key))
    else:
        found, why = lineage.default_inputs(
            table, _x_first(found) if needs.single else found, label
        )
        reasons |= why
    preferred = [c for c in found if kind_of(c, selection, needs) == needs.preferred]
    if chosen is None and preferred:
        reasons |= {c: _passed_over(c, selection, needs) for c in found if c not in preferred}
        found = preferred
    curve = needs.single and needs.label == "number"
    if chosen is None and not curve and not all(column.dated for column in found):
        reasons |= {column: "a date" for column in found if column.dated}
        found = [column for column in found if not column.dated]
    if needs.single:
        return (found if chosen else _x_first(found))[:1], {}
    omitted: Omitted = {}
    for column in candidates if needs.inputs else ():
        if column in reasons:
            omitted.setdefault(reasons[column], []).append(column)
    return found, omitted


def kind_of(column: Column, selection: Selection, needs: Needs) -> str:
    """Return the kind that the model reads an input as."""
    if column.shown_kind != "number" or "category" not in needs.inputs:
        return column.kind
    if kind := dict(selection.kinds).get(column.key):
        return kind if levels.count(column, MOST_CLASSES) is not None else "number"
    few = needs.categories_up_to and levels.count(column, needs.categories_up_to) is not None
    return "category" if few else "number"


def possible_labels(table: Table, needs: Needs) -> list[Column]:
    columns = [column for column in table.columns if column.role != "weight"]
    if needs.label == "number":
        return [column for column in columns if column.kind == "number"]
    return [column for column in columns if levels.count(column, needs.most_classes)]


def possible_inputs(table: Table, needs: Needs) -> list[Column]:
    return [c for c in table.columns if c.kind in needs.inputs and c.role != "weight"]


def suits(table: Table, needs: Needs, selection: Selection | None = None) -> bool:
    """Say whether the selection, or else the defaults, finds the columns that the model needs."""
    selection = selection or Selection()
    label = label_of(table, selection, needs)
    if needs.label and label is None:
        return False
    if label and needs.label != "number":
        classes = levels.count(label, needs.most_classes)
        if classes is None or classes < needs.least_classes:
            return False
    return not needs.inputs or bool(inputs_of(table, selection, needs)[0])


def has_classes(label: Column) -> bool:
    """A label of numbers has classes if they are few, whole and recur; else it is a measurement."""
    if label.kind != "number":
        return True
    found = levels.distinct(label, 3 * levels.MOST_CODES)
    if found is None or len(found) <= 2:
        return found is not None
    return 2 * len(found) <= len(label.cells) and bool(np.all(found == np.floor(found)))


def _response(table: Table, selection: Selection, needs: Needs) -> Column | None:
    """Return the label unless it is class codes, or a column named like y.

    Failing those, return the second measurement, or the only one beside codes such as doses,
    or beside categories if the model takes them. A date is an x, and never a y.
    """
    if table.label and table.label.kind == "number" and not levels.are_codes(table.label):
        return table.label
    numeric = [c for c in table.columns if c.kind == "number" and c.role == "input"]
    inputs = [c for c in table.columns if c.key in (selection.inputs or ())]
    others = _measurements_first(lineage.oldest_scales(table, [*inputs, *numeric]))
    others = [column for column in others if column not in inputs]
    measured = [column for column in others if not column.dated]
    if named := next(filter(names_y, measured), None):
        return named
    grouped = any(c.kind == "category" and c.role in ("input", "label") for c in table.columns)
    if selection.inputs or (len(others) == 1 and grouped and "category" in needs.inputs):
        return next(iter(measured), None)
    if len(others) < 2 or not measured:
        return None
    x = _x_first(others)[0]
    if x.dated or len(measured) < len(others):
        return next((column for column in measured if column is not x), x)
    lone = [levels.recurring(column) is None for column in others[:2]] == [True, False]
    return x if lone and x.name.casefold() != "x" else next(c for c in others if c is not x)


def names_y(column: Column) -> bool:
    return column.name.casefold() in _Y_NAMES


def _x_first(columns: Sequence[Column]) -> list[Column]:
    def rank(column: Column) -> tuple[bool, bool, bool]:
        name = column.name.casefold()
        return name != "x", not column.dated, name in _Y_NAMES

    return sorted(_measurements_first(columns), key=rank)


def _measurements_first(columns: Sequence[Column]) -> list[Column]:
    return sorted(columns, key=lambda column: levels.recurring(column) is not None)


def _unusable(column: Column, selection: Selection, needs: Needs) -> str:
    if column.kind not in needs.inputs:
        return _NOUNS[column.kind]
    most = needs.most_levels
    if most and kind_of(column, selection, needs) == "category" and not levels.count(column, most):
        return f"over {words.counted(most, 'value')}" if len(column.levels) else "empty"
    return "empty" if len(column.cells) and gaps(column) == len(column.cells) else ""


def _unwanted(column: Column, needs: Needs) -> str:
    if column.role == "ignored":
        return "an id, or ignored"
    if column.role == "label" and needs.label in (None, "number") and not needs.groups:
        return THE_LABEL
    costly = not needs.holes and not needs.single and 2 * gaps(column) > len(column.cells)
    return "mostly missing" if costly else ""


def _passed_over(column: Column, selection: Selection, needs: Needs) -> str:
    return "constant" if levels.count(column, 1) else _NOUNS[kind_of(column, selection, needs)]


def _unchosen(column: Column, chosen: Sequence[str]) -> str:
    return "" if column.key in chosen else "not chosen"


def gaps(column: Column) -> int:
    """Count the missing cells, once for each revision of the column."""
    return column.cells.derived("gaps", lambda _: int(np.count_nonzero(column.missing)))
