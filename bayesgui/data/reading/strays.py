"""The few cells of a sheet that lie far below its table, or far to the right."""

import numpy as np

from bayesgui import words
from bayesgui.arrays import Bools, Ints

_GAP = 10  # empty rows or columns
_MOST = 20  # cells


def find(rows: Ints, columns: Ints) -> Bools:
    """Mark the strays among the filled cells at these places."""
    stray = np.zeros(len(rows), bool)
    for lines in (columns, rows):
        used, counts = np.unique(lines[~stray], return_counts=True)
        beyond = np.cumsum(counts[::-1])[::-1]
        for first in np.flatnonzero(np.diff(used) > _GAP) + 1:
            # A line that is about as full as the table's own is data, however far away.
            thin = 2 * counts[first:].max() <= counts[:first].max()
            if thin and beyond[first] <= _MOST:
                stray |= lines >= used[first]
                break
    return stray


def note(rows: Ints, columns: Ints) -> list[str]:
    places = [f"{_letters(column)}{row + 1}" for row, column in zip(rows, columns, strict=True)]
    count = words.counted(len(places), "cell")
    return [f"Left out {count} far from the table: {words.listed(places, 3)}."] if places else []


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)
