"""Telling columns of a few values from measurements, quickly enough to list them in a control."""

from weakref import WeakKeyDictionary

import numpy as np

from bayesgui.data.table import Column

_SAMPLE = 5000
_YES = ("1", "yes", "y", "true", "+", "positive", "pass", "good", "success", "h", "head", "heads")
_counts: WeakKeyDictionary[Column, int] = WeakKeyDictionary()


def at_least(column: Column) -> int:
    """How many different values it has; in a long numeric column, how many a sample has."""
    if column.kind != "number":
        return len(column.levels)
    if column not in _counts:
        values = column.values
        if len(values) > _SAMPLE:
            values = values[np.random.default_rng(0).integers(len(values), size=_SAMPLE)]
        _counts[column] = len(np.unique(values[~np.isnan(values)]))
    return _counts[column]


def few(column: Column | None, most: int) -> tuple[str, ...]:
    """Its values as categories, or none if there are more than `most`."""
    if column is None or at_least(column) > most:
        return ()
    found = column.as_category.levels
    return found if len(found) <= most else ()


def affirmative(values: tuple[str, ...], most: int = 2) -> str | None:
    """The first value that reads as yes, if there are no more than `most`."""
    return next((v for v in values if v.casefold() in _YES), None) if len(values) <= most else None
