"""Rows at either end of a table that sum up the others, known by their arithmetic."""

import re
from collections.abc import Sequence

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.data.table import Column, Table

_SUMMARY = re.compile(r"(?i)((grand )?totals?|sum|average|mean|median|sd|std|stdev|min|max)[.:]?")
_MOST_ROWS = 3
_COINCIDENCE = 1e-4  # the chance at which a match with the means is taken to be none


def find_totals(table: Table) -> tuple[range, list[str]]:
    """Return the rows that are data, and a note of the others."""
    numeric = [c.values for c in table.columns if c.kind == "number" and not c.dated]
    rows, sums = range(table.rows), np.array([np.nansum(values) for values in numeric])
    counts = np.array([len(values) - np.count_nonzero(np.isnan(values)) for values in numeric])
    ends = [(rows[:-count], rows[-count:]) for count in range(_MOST_ROWS, 0, -1)]
    for data, end in (*ends, (rows[1:], rows[:1])):
        if len(data) < 2 or not numeric:
            continue
        cells = np.array([values[end.start : end.stop] for values in numeric])
        rest = sums - np.nansum(cells, axis=1), counts - (~np.isnan(cells)).sum(axis=1)
        columns = [values[data.start : data.stop] for values in numeric]
        found = [_sums_up(table, row, cells[:, i], *rest, columns) for i, row in enumerate(end)]
        if found[0] and all(
            ok or _is_named(table, row) for ok, row in zip(found, end, strict=True)
        ):
            return data, [
                f"Left out the {'first' if end.start == 0 else 'last'} "
                f"{'row' if len(end) == 1 else words.counted(len(end), 'row')}, "
                f"{_shown(table, end.start)}, as the totals or means of the others. "
                "Choose the rows to keep every one."
            ]
    return rows, [
        f"The row {_shown(table, row)} does not add up to the others, so it is kept as data."
        for row in dict.fromkeys((rows[0], rows[-1]))
        if numeric and _is_named(table, row)
    ]


def _sums_up(
    table: Table, row: int, cells: Floats, sums: Floats, counts: Ints, columns: list[Floats]
) -> bool:
    """Say whether the row's `cells` are the `sums` or the means of `columns`, and not by chance."""
    filled = np.flatnonzero(~np.isnan(cells))
    terms, means, chance = list[int](), 0, 1.0
    for tried, place in enumerate(filled):
        if 3 * (tried - max(len(terms), means)) > 2 * len(filled):
            return False
        cell, total, count, values = cells[place], sums[place], counts[place], columns[place]
        unit, noise = _unit([cell, *values[:20]]), 1e-11 * abs(total)
        rounding = unit * count**0.5 if unit < 1 else 0  # each term may have been rounded
        if abs(cell - total) <= rounding + noise and count and abs(cell) > np.nanmax(abs(values)):
            terms.append(int(np.count_nonzero(np.nan_to_num(values))))
        elif count and abs(cell - total / count) <= _unit([cell]) / 2 + noise / count:
            spread = np.nanmax(values) - np.nanmin(values)
            means, chance = means + 1, chance * min(_unit([cell]) / spread if spread else 1, 1)
    named = _is_named(table, row)
    if not terms:  # the centre of a symmetrical design is a mean too, but has no label
        return means == len(filled) > 0 and (
            named or (chance < _COINCIDENCE and _is_apart(table, row))
        )
    if 3 * len(terms) < len(filled):  # the rest may be rates, which do not add
        return False
    if named or _is_apart(table, row):
        gap = any(column.missing[row] and _is_alone(column, row) for column in table.columns)
        return sum(terms) >= (2 if named else 3 if gap else 4)
    return len(terms) == len(filled) and min(terms) >= 5


def _unit(values: Sequence[float]) -> float:
    """Return the place value of the last digit that any of the numbers shows."""
    texts = (np.format_float_positional(value, 12, fractional=False) for value in values)
    return 10.0 ** -min(max(len(text.partition(".")[2]) for text in texts), 300)


def _is_named(table: Table, row: int) -> bool:
    first = next((column for column in table.columns if not column.missing[row]), None)
    return bool(first and _SUMMARY.fullmatch(first.cell(row)) and _is_alone(first, row))


def _is_apart(table: Table, row: int) -> bool:
    """Say whether the row has a label, or a gap, that no other row has."""
    return any(_is_alone(column, row) for column in table.columns)


def _is_alone(column: Column, row: int) -> bool:
    if column.missing[row]:
        return int(np.count_nonzero(column.missing)) <= _MOST_ROWS
    return column.kind != "number" and np.count_nonzero(column.values == column.values[row]) == 1


def _shown(table: Table, row: int) -> str:
    return words.quoted(" ".join(column.cell(row) for column in table.columns[:8]))
