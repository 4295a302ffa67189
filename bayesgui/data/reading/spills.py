"""Cells that a few rows have to the right of the last named column."""

from dataclasses import replace

import numpy as np
import pandas as pd

from bayesgui import words
from bayesgui.data.reading.cells import RawCells
from bayesgui.data.reading.pattern import extent


def set_aside(cells: RawCells) -> RawCells:
    """Keep such columns out of models, and name the first row that has one."""
    headings, spilled = list(cells.headings), np.zeros(cells.rows, bool)
    named = extent([heading.name for heading in headings])
    for place in range(named, len(headings) if named else 0):
        column = cells.columns[place]
        filled = ~pd.isna(column) if column.dtype.kind in "fM" else np.asarray(column != "")
        if 2 * np.count_nonzero(filled) < cells.rows:
            headings[place] = replace(headings[place], role="ignored")
            spilled |= filled
    if not spilled.any():
        return cells
    note = (
        f"Cells spill past the last named column in {words.counted(int(spilled.sum()), 'row')}, "
        f"first in row {spilled.argmax() + 1:,}. They are kept, in columns that are ignored."
    )
    return replace(cells, headings=headings, notes=[*cells.notes, note])
