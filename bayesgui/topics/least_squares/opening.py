"""The mode and the y with which a table opens."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from bayesgui.data import levels
from bayesgui.data.samples import PREFIX
from bayesgui.data.table import Column, Table
from bayesgui.datasets import defaults
from bayesgui.datasets.selection import Selection
from bayesgui.learners import polynomial, regression
from bayesgui.maths.least_squares.variance import first_is_better_explained
from bayesgui.topics.least_squares.spec import LeastSquaresSpec

_MOST_ROWS, _MOST_COLUMNS = 2000, 100  # that are looked at, on the GUI thread
_ODD = np.uint64(0x9E3779B97F4A7C15)  # a multiplier that scatters any bits


def opened(spec: LeastSquaresSpec, table: Table) -> LeastSquaresSpec:
    """Turn to the fit that uses what the table has. The user's own line is for the samples."""
    spec = replace(spec, groups=True)
    if spec.mode != "prior" and (y := response_to_several(table)):
        mode = spec.mode if spec.mode == "evaluate" else "regression"
        return replace(spec, mode=mode, tested="regression", data=Selection(y.key))
    kinds = [c.kind for c in defaults.inputs_of(table, Selection(), regression.NEEDS)[0]]
    lone = spec.mode == "regression" and kinds == ["number"]
    if lone or (spec.mode == "line" and not spec.table.startswith(PREFIX)):
        return replace(
            spec, mode="curve", tested="curve", degree=1, noise="gaussian", intercept=True
        )
    return spec


def response_to_several(table: Table, label: str = "") -> Column | None:
    """Return y if the table is one measurement and what may explain it, and is no curve.

    Unless the table's label or the key `label` says which, that takes three measurements, and is
    at one end.
    """
    selection = Selection(label)
    y = defaults.label_of(table, selection, regression.NEEDS)
    if not defaults.suits(table, polynomial.NEEDS, selection):
        return y if defaults.suits(table, regression.NEEDS, selection) else None
    if label or y is table.label:
        return y if len(defaults.inputs_of(table, selection, regression.NEEDS)[0]) > 1 else None
    numeric = [c for c in table.columns if c.kind == "number" and c.role in ("input", "label")]
    measured = [c for c in numeric if levels.recurring(c) is None and not c.formula]
    if len(measured) < 3 or any(column.dated for column in numeric):
        return None
    coordinate = any(column.name.casefold() == "z" for column in numeric)
    if y and defaults.names_y(y) and not coordinate:
        return y
    return _likelier_end([c for c in numeric if c.role == "input" and not c.formula], measured)


def _likelier_end(numeric: Sequence[Column], measured: Sequence[Column]) -> Column:
    """Statisticians put the response first and others last, so the numbers must decide.

    It is measured, not coded or counted off, and the other columns explain it better than an input.
    """
    first, last = measured[0], measured[-1]
    if first is not numeric[0] or not np.ptp(np.diff(np.sort(first.values))):
        return last
    if last is not numeric[-1]:
        return first
    columns = [first, last, *numeric[1:-1][:_MOST_COLUMNS]]
    rows = np.flatnonzero(~first.missing & ~last.missing)
    if len(rows) > _MOST_ROWS:  # chosen by their values, so that their order does not matter
        hashes = (first.values.view(np.uint64) * _ODD ^ last.values.view(np.uint64)) * _ODD
        rows = rows[np.argpartition(hashes[rows], _MOST_ROWS)[:_MOST_ROWS]]
    return first if first_is_better_explained(np.array([c.values[rows] for c in columns])) else last
