"""Telling columns of a few values from measurements, quickly enough for the GUI thread."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesgui.arrays import Bools, Floats, Ints, sorted_set
from bayesgui.data.table import Column

MOST_CODES = 10  # different whole numbers that may be codes for classes
_GLANCE = 256


def distinct(column: Column, most: int) -> Floats | None:
    """Return a numeric column's values in order, or None if there are more than `most`."""
    return column.cells.derived(("distinct", most), partial(_search, most=most))


def _search(values: NDArray[Any], most: int) -> Floats | None:
    found: Floats = np.empty(0)
    while len(values):
        found = sorted_set(np.append(found, values[: _GLANCE + 2 * most]))
        found = found[~np.isnan(found)]
        if len(found) > most:
            return None
        known = np.isnan(values)
        for value in found if len(found) <= MOST_CODES else ():
            known |= values == value
        values = values[~(known if len(found) <= MOST_CODES else known | np.isin(values, found))]
    return found


def count(column: Column, most: int) -> int | None:
    """Return how many different values the column can take, or None if over `most`."""
    found = distinct(column, most) if column.kind == "number" else column.levels
    return None if found is None or len(found) > most else len(found)


def occurring(codes: Ints, count: int) -> Bools:
    """Say which of `count` levels occur among the codes. A glance nearly always finds them all."""
    seen = np.zeros(count + 1, bool)  # the last is where a missing cell points
    for part in (codes[:: len(codes) // 5000 + 1], codes):
        seen[part] = True
        if seen[:-1].all():
            break
    return seen[:-1]


def recurring(column: Column) -> Floats | None:
    """Return a numeric column's values if they are a few that recur, as doses and codes do."""
    found = distinct(column, MOST_CODES) if column.shown_kind == "number" else None
    return found if found is not None and 2 <= len(found) <= max(len(column.cells) / 3, 2) else None


def small_whole_numbers(column: Column) -> Floats | None:
    found = recurring(column)
    return found if found is not None and np.all(found == np.floor(found)) else None


def are_codes(column: Column) -> bool:
    """Say whether a numeric column is numbered classes: any two values, or 0 or 1 and upwards."""
    found = small_whole_numbers(column)
    return found is not None and bool(
        len(found) == 2 or (found[0] in (0, 1) and np.all(np.diff(found) == 1))
    )


def are_counts(column: Column) -> bool:
    """Say whether every value is a whole number that is not negative."""
    return column.shown_kind == "number" and column.cells.derived("counts", _are_counts)


def _are_counts(values: NDArray[Any]) -> bool:
    parts = values[:_GLANCE], values
    return all(np.all(((p >= 0) & (p == np.floor(p))) | np.isnan(p)) for p in parts)
