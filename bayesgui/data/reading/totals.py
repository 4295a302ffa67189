"""Rows that sum up the others, known by their arithmetic."""

import re
from enum import IntEnum
from itertools import islice

import numpy as np

from bayesgui import words
from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.data.reading import subtotals
from bayesgui.data.reading.numerals import last_place
from bayesgui.data.table import Column, Table

_SUMMARY = re.compile(r"(?i)((grand )?totals?|sum|average|mean|median|sd|std|stdev|min|max)[.:]?")
_MOST_ROWS = 3
_COINCIDENCE = 1e-4  # the chance at which a match with the means is taken to be none
_AMONG = 1e-3  # and that for a sum that lies among its terms, as gains and losses give
_ROUND = 50  # units; a few terms reach a smaller sum by chance


class _Match(IntEnum):
    NONE = 0
    POSSIBLE = 1
    SURE = 2


def find_totals(table: Table) -> tuple[Ints | slice | None, list[str]]:
    """Return the rows that are data, or None if all are, and a note of the others."""
    if (sums := subtotals.find(table)) is not None:
        return np.flatnonzero(~sums), [
            f"Left out {_counted(table, sums)}, as the totals of their groups. "
            "Choose the rows to keep every one."
        ]
    rows, notes = _at_the_ends(table)
    if (named := subtotals.named(table)).any():
        notes.append(f"Kept as data, though named as subtotals: {_counted(table, named)}.")
    return rows, notes


def _counted(table: Table, marked: Bools) -> str:
    first = _shown(table, int(marked.argmax()))
    return f"{words.counted(int(marked.sum()), 'row')}, such as {first}"


def _at_the_ends(table: Table) -> tuple[slice | None, list[str]]:
    numeric = [c.values for c in table.columns if c.kind == "number" and not c.dated]
    rows, sums = range(table.rows), np.array([np.nansum(values) for values in numeric])
    counts = np.array([len(values) - np.count_nonzero(np.isnan(values)) for values in numeric])
    ends = [(rows[:-count], rows[-count:]) for count in range(_MOST_ROWS, 0, -1)]
    doubts = {
        row: "does not add up to the others, so it is kept as data."
        for row in (rows[0], rows[-1])
        if numeric and _is_named(table, row)
    }
    for data, end in (*ends, (rows[1:], rows[:1])):
        if len(data) < 2 or not numeric:
            continue
        cells = np.array([values[end.start : end.stop] for values in numeric])
        rest = sums - np.nansum(cells, axis=1), counts - (~np.isnan(cells)).sum(axis=1)
        columns = [values[data.start : data.stop] for values in numeric]
        found = [_sums_up(table, row, cells[:, i], *rest, columns) for i, row in enumerate(end)]
        if found == [_Match.POSSIBLE]:
            doubts[end.start] = "may be the sum of the others. Choose the rows to leave it out."
        if found[0] == _Match.SURE and all(
            match or _is_named(table, row) for match, row in zip(found, end, strict=True)
        ):
            return slice(data.start, data.stop), [
                f"Left out the {'first' if end.start == 0 else 'last'} "
                f"{'row' if len(end) == 1 else words.counted(len(end), 'row')}, "
                f"{_shown(table, end.start)}, as the totals or means of the others. "
                "Choose the rows to keep every one."
            ]
    return None, [f"The row {_shown(table, row)} {doubt}" for row, doubt in doubts.items()]


def _sums_up(
    table: Table, row: int, cells: Floats, sums: Floats, counts: Ints, columns: list[Floats]
) -> _Match:
    """Say whether the row's `cells` are the `sums` or the means of `columns`, and not by chance."""
    filled, named = np.flatnonzero(~np.isnan(cells)), _is_named(table, row)
    terms, size, means, chance = list[int](), 1.0, 0, 1.0
    for tried, place in enumerate(filled):
        if 3 * (tried - max(len(terms), means)) > 2 * len(filled):
            return _Match.NONE
        cell, total, count, values = cells[place], sums[place], counts[place], columns[place]
        unit, noise = last_place([cell, *values[:20]]), 1e-11 * abs(total)
        rounding = unit * count**0.5 if unit < 1 else 0  # each term may have been rounded
        adds_up = count and abs(cell - total) <= rounding + noise
        if adds_up and _tells(cell, values, max(unit, 2 * rounding), named):
            terms.append(int(np.count_nonzero(np.nan_to_num(values))))
            size *= min(abs(cell) / unit, _ROUND)
        elif count and abs(cell - total / count) <= last_place([cell]) / 2 + noise / count:
            spread = np.nanmax(values) - np.nanmin(values)
            means, chance = means + 1, chance * min(last_place([cell]) / spread if spread else 1, 1)
    if not terms:  # the centre of a symmetrical design is a mean too, but has no label
        labelled = named or (chance < _COINCIDENCE and _is_apart(table, row))
        return _Match.SURE if means == len(filled) > 0 and labelled else _Match.NONE
    if 3 * len(terms) < len(filled):  # the rest may be rates, which do not add
        return _Match.NONE
    if not named and not _is_apart(table, row):
        return _Match.SURE if len(terms) == len(filled) and min(terms) >= 5 else _Match.NONE
    gap = table.columns[0].missing[row]  # where the other rows have their labels
    if sum(terms) >= (2 if named else 3 if gap else 4 if size >= _ROUND else 6):
        return _Match.SURE
    return _Match.POSSIBLE if sum(terms) >= 3 else _Match.NONE


def _tells(total: float, values: Floats, leeway: float, named: bool) -> bool:
    """Say whether it means anything that the values have this sum, as 0 of 1 and -1 does not."""
    low, high = np.nanmin(values), np.nanmax(values)
    if abs(total) > max(-low, high):
        return True
    return bool(low < 0 < high and (named or (total and leeway < _AMONG * (high - low))))


def _is_named(table: Table, row: int) -> bool:
    worded = (column for column in table.columns if column.kind != "number")
    return any(_SUMMARY.fullmatch(c.cell(row)) and _is_alone(c, row) for c in islice(worded, 3))


def _is_apart(table: Table, row: int) -> bool:
    """Say whether the row has a label, or a gap, that no other row has."""
    return any(_is_alone(column, row) for column in table.columns)


def _is_alone(column: Column, row: int) -> bool:
    if column.missing[row]:
        return int(np.count_nonzero(column.missing)) <= _MOST_ROWS
    return column.kind != "number" and np.count_nonzero(column.values == column.values[row]) == 1


def _shown(table: Table, row: int) -> str:
    return words.quoted(" ".join(column.cell(row) for column in table.columns[:8]))
