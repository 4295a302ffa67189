"""Rows within a table that sum up a group, known by a mark that their arithmetic bears out."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from bayesgui.arrays import Bools, Floats
from bayesgui.data.reading import numerals
from bayesgui.data.table import Column, Table

_TOTAL = re.compile(r"(?i)tota|sum|somm|gesamt|ergebnis|razem|итог|всего|[計计계]")
_SUBTOTAL = re.compile(r"(?i)\bsub-?totals?\b")
_LABELS = 4  # the first columns, in which a report names its groups
_LEAST_TERMS = 4


def find(table: Table) -> Bools | None:
    """Mark the subtotals and any grand total, if each group of rows ends or begins with its sum."""
    numeric = [c.values for c in table.columns if c.kind == "number" and not c.dated]
    for order in (slice(None), slice(None, None, -1)) if numeric else ():
        for marked in _marks(table.columns[:_LABELS], range(table.rows)[order][-1]):
            if _are_sums(marked[order], [values[order] for values in numeric]):
                return marked
    return None


def named(table: Table) -> Bools:
    """Mark the rows that call themselves subtotals."""
    found = np.zeros(table.rows, bool)
    for column in table.columns[:_LABELS]:
        if column.kind == "category" and any(map(_SUBTOTAL.search, column.levels)):
            found |= _saying(column, _SUBTOTAL)
    return found


def _marks(columns: Sequence[Column], end: int) -> Iterator[Bools]:
    """Yield sets of rows that stand out as the one at this `end` does: by a word, or by a gap."""
    worded = [column for column in columns if column.kind != "number"]
    if any(_TOTAL.search(column.cell(end)) for column in worded):
        each = [_saying(column, _TOTAL) for column in worded]
        yield from (rows for rows in (*each, np.logical_or.reduce(each)) if rows[end])
    yield from (column.missing for column in columns if column.missing[end])


def _saying(column: Column, word: re.Pattern[str]) -> Bools:
    found: Bools = np.array([*(bool(word.search(level)) for level in column.levels), False])
    return found.take(column.values)


def _are_sums(marked: Bools, columns: Sequence[Floats]) -> bool:
    """Say whether each marked row is the sum of those since the last. The final row is marked."""
    stops = np.flatnonzero(marked)
    if len(stops) > 1 and stops[-2] == stops[-1] - 1:  # a grand total
        stops = stops[:-1]
    starts = np.append(0, stops[:-1] + 1)
    if len(stops) < 2 or (starts == stops).any():
        return False
    sizes, terms = stops - starts, []
    filled = [values[: stops[-1] + 1] for values in columns if not np.isnan(values[stops]).all()]
    for values in filled:
        known = np.nan_to_num(values)
        parts = np.where(marked[: len(values)], 0, known)
        sums, unit = np.add.reduceat(parts, starts), numerals.last_place(known[:40].tolist())
        rounding = unit * sizes**0.5 if unit < 1 else 0  # each term may have been rounded
        if (np.abs(known[stops] - sums) <= rounding + 1e-11 * np.abs(sums)).all():
            counts = np.add.reduceat(np.abs(parts) > 2 * unit * (unit < 1), starts, dtype=np.intp)
            terms.append(int(counts[counts > 1].sum()))
    # The other columns may be rates, which do not add.
    return 3 * sum(map(bool, terms)) >= len(filled) and sum(terms) >= _LEAST_TERMS
