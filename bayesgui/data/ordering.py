"""Rows in the order of a column."""

import numpy as np

from bayesgui.arrays import Ints
from bayesgui.data.table import Column


def ordering(column: Column, descending: bool) -> Ints:
    """Return the rows in sorted order. Equal values keep theirs, and missing ones go last."""
    keys = column.values
    if column.kind != "number":
        ranks = np.full(len(column.levels) + 1, np.nan)  # the last is where MISSING points
        folded = [level.casefold() for level in column.levels]
        ranks[sorted(range(len(folded)), key=folded.__getitem__)] = np.arange(len(folded))
        keys = ranks[keys]
    return np.argsort(-keys if descending else keys, kind="stable")
