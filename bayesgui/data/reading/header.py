"""Which of a table's top rows are its header, and the names that they give."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from bayesgui.data.reading import numerals
from bayesgui.data.reading.pattern import BLANKS, Pattern, Row, extent

USUAL_NAME = re.compile(r"(?i)text|message|review|sentence|label|class|name|id|type|category")
_UNIT = re.compile(r"[(\[].*[)\]]|-+|\S*[%°µ/$€£]\S*|[kcmn]?(?:[mgslLAVWJNK]|Hz|Pa|mol)|min|sec|h")
_QUESTION = re.compile(r"Q\d[\d_.]*")
_MOST_ROWS = 5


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
    names = [int(row[i]) for i in places]
    values = [r[i] for r in below[:60] for i in places if i < len(r) and r[i] not in BLANKS]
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


def may_open(rows: Sequence[Row], index: int, pattern: Pattern) -> bool:
    """Say whether a table of words may begin at this row."""
    row = rows[index]
    if pattern.is_title(row) or row[0].endswith(":"):
        return False
    return extent(row) <= max(pattern.length, *map(len, [(), *rows[index + 1 :]]))


def continues_up(row: Row, lower: Row, below: Sequence[Row], pattern: Pattern) -> bool:
    """Say whether the row belongs to the header that `lower` is part of, and is not a title."""
    if row[0].endswith(":") or len(row) != len(lower) or pattern.numbers_in(row)[0]:
        return False
    if not any(row[1:]) and pattern.width > 1:
        return False
    if _is_incomplete(lower, pattern) or all(map(_UNIT.fullmatch, filter(None, lower))):
        return True
    if any(cell and cell == under for cell, under in zip(row, lower, strict=True)):
        return _is_heading(lower, below, pattern)  # a name is merged over both rows
    upper = [row[i] for i in pattern.used if i < len(row)]
    if not _is_heading(lower, below, pattern):
        return pattern.width > 1 and all(upper[1:])  # it is data with an odd cell
    upper = upper if row[0] or lower[0] else upper[1:]  # less the corner over the rows' names
    return all(upper) and (len(upper) > 2 or (len(upper) == 2 and " " not in "".join(upper)))


def _is_incomplete(row: Row, pattern: Pattern) -> bool:
    """Say whether the row has gaps or repeats, so that it cannot name the columns alone."""
    cells = [row[i] for i in pattern.used if i < len(row)]
    return "" in cells[1:] or len(set(cells)) < len(cells)


def depth(table: Sequence[Row], pattern: Pattern) -> int:
    """Count the header's rows, given that the first row is one."""
    count, most = 1, min(len(table) - 1, _MOST_ROWS)
    while count < most:
        row, below = table[count], table[count + 1 :]
        years = _is_incomplete(table[count - 1], pattern) and pattern.numbers_in(row)[0]
        heads = judge(row, below, pattern).names if years else _is_heading(row, below, pattern)
        if not heads and not (_names_the_index(count, row) and not table[0][0] + table[1][0]):
            break
        count += 1
    return count


def _names_the_index(place: int, row: Row) -> bool:
    """Say whether a header's row is where pandas names the first column, under names in levels."""
    return place > 1 and extent(row) == 1 < len(row)


def _is_heading(row: Row, below: Sequence[Row], pattern: Pattern) -> bool:
    """Tell a header's later row from a row of data with words in place of its numbers."""
    (numbers, others), cells = pattern.numbers_in(row), [cell for cell in row if cell]
    if numbers or any(re.match(r"[<>≤≥] ?[\d.]", cell) for cell in cells):  # past a limit
        return False
    if pattern.numeric and all(map(_UNIT.fullmatch, cells)):
        return others > 0 or any(cell.startswith("---") for cell in cells)
    again = any(c and c == o for other in below for c, o in zip(row, other, strict=False))
    several = len({row[i] for i in pattern.numeric if i < len(row)} - {""}) > 1
    # With one numeric column, its word may be a slip, unless it is alone or the rest are odd too.
    odd = len(cells) == others < pattern.width or _recurrence(row, below, pattern)[1] > 1
    return others > 0 and not again and (several or odd)


def names(header: Sequence[Row], below: Sequence[Row], pattern: Pattern) -> Row:
    """Name the columns by the first row, adding units and whatever tells a group's apart."""
    if not header:
        return ()
    found = [re.sub(r"^#(?=[^\W\d])", "", header[0][0]), *header[0][1:]]
    for place, row in enumerate(header[1:], 1):
        if _names_the_index(place, row):
            found[0] = row[0]
            continue
        pairs, spread = list(zip_longest(found, row, fillvalue="")), list[str]()
        for upper, lower in pairs:  # a name over merged cells is written in the first only
            spread.append(upper or (spread[-1] if spread and lower else ""))
        counts = Counter(spread)
        units = len(header) == 2 and all(len(c) <= 8 or _UNIT.fullmatch(c) for c in row)
        found = []
        for upper, (_, lower) in zip(spread, pairs, strict=True):
            if lower != upper and (units or not upper or counts[upper] > 1):
                found.append(f"{upper} {lower if lower.strip('-') else ''}".strip())
            else:
                found.append(lower if lower and _QUESTION.fullmatch(upper) else upper)
    firsts = [row[0] for row in below]
    short = len(found) == pattern.width - 1 and len(set(firsts)) == len(firsts)
    return ["", *found] if short else found  # R writes no name over its row names


def without_label(row: Row, pattern: Pattern) -> Row:
    """Drop a word such as Data: from before names that spaces part."""
    labelled = len(row) == pattern.length + 1 and row[0].endswith(":")
    return row[1:] if labelled and pattern.is_names(row[1:]) else row


def commented(row: Row, table: Sequence[Row], pattern: Pattern) -> Row:
    """Return the names in a comment just over the data, as numpy writes them."""
    first = row[0] if row[0].startswith("# of ") else row[0].lstrip("# ")
    found = [first, *row[1:]] if first else row[1:]
    fits = pattern.is_full(found) and all(found[i] for i in pattern.used)
    return found if row[0].startswith("#") and fits and judge(found, table, pattern).names else ()
