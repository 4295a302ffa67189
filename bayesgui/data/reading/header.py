"""Whether a table's top row holds names."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from bayesgui.data.reading import numerals
from bayesgui.data.reading.pattern import Pattern, Row

USUAL_NAME = re.compile(r"(?i)text|message|review|sentence|label|class|name|id|type|category")


class Verdict(NamedTuple):
    names: bool
    sure: bool


def judge(row: Row, below: Sequence[Row], pattern: Pattern) -> Verdict:
    if not below:
        return Verdict(not any(map(numerals.is_number, row)), True)
    numbers, others = pattern.numbers_in(row)
    again, never = _recurrence(row, below, pattern)
    if others > numbers:
        return Verdict(True, others > 1 or never > 0 or not again)
    if numbers:
        return _judge_numbers(row, below, pattern, worded=others > 0 or never > again)
    if pattern.numeric:
        # Only gaps where the numbers go: a row with holes, or the corner over R's row numbers.
        return Verdict(never > again and not row[0], True)
    usual = any(
        USUAL_NAME.fullmatch(cell) and all(cell not in other for other in below) for cell in row
    )
    return Verdict(usual or never >= again, usual or not (again and never))


def _recurrence(row: Row, below: Sequence[Row], pattern: Pattern) -> tuple[int, int]:
    """Count the row's words that come again below, and those that stand alone over repeats.

    A name does not come again.
    """
    again = never = 0
    for place, cell in enumerate(row[: pattern.width]):
        if cell and place not in pattern.numeric:
            cells = [other[place] for other in below if len(other) > place]
            again += cell in cells
            never += cell not in cells and len(set(cells)) < 0.8 * len(cells)
    return again, never


def _judge_numbers(row: Row, below: Sequence[Row], pattern: Pattern, worded: bool) -> Verdict:
    """Judge whether numbers are names: pandas' 0, 1, 2, or years, doses and wavelengths."""
    places = [i for i in pattern.numeric if i < len(row) and numerals.is_number(row[i])]
    if not all(_whole(row[i]) for i in places):
        return Verdict(False, not pattern.numbers_in(row)[1])
    names, values = [int(row[i]) for i in places], [c for i in places for c in pattern.columns[i]]
    fractions = sum(not _whole(value.lstrip("-")) for value in values) > len(values) / 2
    if names == list(range(len(names))) and len(names) >= len(row) - 1:
        if not row[0] and len(row) > 1:  # the corner over a row index
            return Verdict(True, True)
        if len(names) == 2:  # or the first point of a curve that starts at (0, 1)
            firsts = [numerals.parse(other[0], ".") or (0.0, "") for other in below]
            return Verdict(fractions and firsts != sorted(firsts), not fractions)
        if len(names) > 2 and list(row) not in map(list, below):
            return Verdict(True, False)
    steps = {later - earlier for earlier, later in pairwise(names)}
    rising = bool(steps) and min(steps) > 0
    years = rising and max(steps) <= 10 and names[0] >= 1800 and names[-1] <= 2200
    if years and sum(_whole(v) and 1800 <= int(v) <= 2200 for v in values) < len(values) / 4:
        return Verdict(True, worded)
    if pattern.numbers_in(row)[1] or (worded and rising and fractions):
        return Verdict(worded and not _recurrence(row, below, pattern)[0], False)
    return Verdict(False, True)


def _whole(cell: str) -> bool:
    return cell.isascii() and cell.isdecimal() and len(cell) < 10
