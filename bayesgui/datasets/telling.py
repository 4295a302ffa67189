"""The two columns that show a table's classes best, for a plot to open on."""

import math
from collections.abc import Sequence

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.data import levels
from bayesgui.data.table import Column, Table
from bayesgui.datasets import defaults
from bayesgui.datasets.selection import Needs, Selection
from bayesgui.maths.naive_bayes import information

# A glance is enough to choose a view, and quick enough for the GUI thread.
_MOST_ROWS, _MOST_COLUMNS, _MOST_VALUES = 2000, 100, 30
_STRIPS = 6  # of equal width along an axis, which the eye can tell apart


def glance(rows: int) -> slice:
    """Return the rows that are looked at."""
    return slice(None, None, rows // _MOST_ROWS + 1)


def axes_of(table: Table, selection: Selection, needs: Needs) -> tuple[str, str]:
    """Return the keys of the inputs that say most about the label, numbers before categories."""
    label = defaults.label_of(table, selection, needs)
    if label is None or levels.count(label, _MOST_VALUES) is None:
        return "", ""
    inputs = defaults.inputs_of(table, selection, needs)[0][:_MOST_COLUMNS]
    columns = [c for c in inputs if defaults.kind_of(c, selection, needs) == "number"]
    if len(columns) < 2:
        columns += [c for c in inputs if c not in columns and levels.count(c, _MOST_VALUES)]
    rows = np.arange(table.rows)[glance(table.rows)]
    rows = rows[~label.missing[rows]]
    return telling_pair(columns, rows, label.values[rows])


def telling_pair(columns: Sequence[Column], rows: Ints, classes: Ints | Floats) -> tuple[str, str]:
    """Return the column that says most about the rows' classes, and the one that adds most to it.

    Measurements go before codes and doses, whose points would hide each other. The keys come in the
    columns' order, and are empty if there is nothing to choose.
    """
    found, classes = np.unique(classes, return_inverse=True)
    if len(columns) < 3 or len(found) < 2:
        return "", ""
    columns = columns[:_MOST_COLUMNS]
    measured = [c for c in columns if c.kind == "number" and levels.recurring(c) is None]
    columns = measured if len(measured) > 1 else columns
    binned = [_binned(column, rows) for column in columns]
    alone = [_bits(bins, classes) for bins in binned]
    first = columns.index(measured[0]) if len(measured) == 1 else int(np.argmax(alone))
    both = [_bits(binned[first] * (bins.max() + 1) + bins, classes) for bins in binned]
    both[first] = -math.inf
    across, up = sorted([first, int(np.argmax(both))])
    return columns[across].key, columns[up].key


def _binned(column: Column, rows: Ints) -> Ints:
    """Number each row's category or strip from 1, and a missing cell 0."""
    values = column.values[rows]
    if column.kind != "number":
        return values.astype(np.intp) + 1
    known = values[~np.isnan(values)]
    cuts = np.linspace(known.min(), known.max(), _STRIPS + 1)[1:-1] if len(known) else known
    return np.where(np.isnan(values), 0, 1 + np.searchsorted(cuts, values))


def _bits(bins: Ints, classes: Ints) -> float:
    """Return their mutual information, less Miller and Madow's estimate of what chance gives."""
    width, count = int(bins.max()) + 1, int(classes.max()) + 1
    counts = np.bincount(classes * width + bins, minlength=count * width).reshape(count, width)
    freedom = np.count_nonzero(counts) - np.count_nonzero(counts.any(axis=0)) - count + 1
    return float(information.of_counts(counts.astype(float))) - freedom / (
        2 * len(bins) * math.log(2)
    )
