"""The shape of a table's rows, and so which lines are something else."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from bayesgui.data.reading import numerals

Row = Sequence[str]  # stripped cells

BLANKS = numerals.missing_words(None, among_numbers=True)
_BODY_ROWS = 60
_DIGIT = re.compile(r"\d")
_MOMENT = re.compile(
    r"(\d{1,4}[-/.:]\d\d?[-/.:]|\d\d?\.?[ -][^\W\d]{3,9}\.?[ -]"
    r"|[^\W\d]{3,9}\.? \d\d?, (?=\d{4}))\d\d?[-+/.:\d TZAPM]*"
)
_RULE = re.compile(r"[-=+]{4,}")


def is_value(cell: str) -> bool:
    """Say whether the cell is a number, a date or a time, as a name seldom is."""
    return len(cell) < 60 and _is_value(cell)


@lru_cache(1 << 15)
def _is_value(cell: str) -> bool:
    return bool(_DIGIT.search(cell) and (numerals.is_number(cell) or _MOMENT.fullmatch(cell)))


def extent(row: Row) -> int:
    """Count the cells up to the last filled one."""
    return next((place for place in range(len(row), 0, -1) if row[place - 1]), 0)


class Pattern:
    """Learnt from the paragraph that is most like a table; blank lines part paragraphs.

    With `exact_width`, as between runs of spaces, a row of another length cannot be data.
    """

    def __init__(self, rows: Sequence[Row], exact_width: bool) -> None:
        self.exact_width = exact_width
        filled = [index for index, row in enumerate(rows) if any(row)]
        plain = [index for index in filled if not rows[index][0].startswith("# ")] or filled
        likeness = {b: _likeness(rows[a], rows[b]) for a, b in pairwise(plain)}
        lengths = Counter[int]({len(rows[plain[-1]]): 0})
        for index, alike in likeness.items():
            lengths[len(rows[index])] += alike
        self.length = lengths.most_common(1)[0][0]  # of a line, with any empty cells at its end
        usual = [index for index in plain if len(rows[index]) == self.length]
        weights = {index: likeness.get(index, 0) for index in usual}
        runs = groupby(range(len(rows)), lambda index: any(rows[index]))
        paragraphs = [list(run) for is_filled, run in runs if is_filled]
        best = max(paragraphs, key=lambda run: sum(weights.get(i, 0) for i in run[1:]))
        self.paragraph = best if any(weights.get(i) for i in best[1:]) else filled
        self.body = [rows[index] for index in self.paragraph if index in weights]
        later = self.body[len(self.body) > 1 :]
        later = later[:: len(later) // _BODY_ROWS + 1]
        self.columns = [[r[i] for r in later if r[i] not in BLANKS] for i in range(self.length)]
        # A column that few rows fill, as when one spills, says nothing of their shape.
        fills = [sum(bool(row[i]) for row in later) for i in range(self.length)]
        self.used = [place for place, fill in enumerate(fills) if 3 * fill >= max(fills)]
        self.width = self.used[-1] + 1
        self.numeric = [
            place
            for place in self.used
            if 2 * sum(map(is_value, self.columns[place])) >= len(self.columns[place]) > 0
        ]

    def numbers_in(self, row: Row) -> tuple[int, int]:
        """Count the numeric columns that hold a value in this row, and those that hold words."""
        cells = [row[i] for i in self.numeric if i < len(row) and row[i] not in BLANKS]
        numbers = sum(map(is_value, cells))
        return numbers, len(cells) - numbers

    def is_full(self, row: Row) -> bool:
        """Say whether the row has a cell for each column, and no more."""
        return len(row) >= self.width and extent(row) <= self.length

    def is_thin(self, row: Row) -> bool:
        return len(self.used) > 1 and 2 * sum(map(bool, row)) <= len(self.used)

    def is_data(self, row: Row) -> bool:
        """Say whether the row is surely data: values, and no words, where the numbers go."""
        numbers, words = self.numbers_in(row)
        ragged = not self.exact_width and not self.is_thin(row) and not self.is_comment(row)
        return numbers > 0 and not words and (self.is_full(row) or ragged)

    def is_names(self, row: Row) -> bool:
        """Say whether the row has words, and no values, where the numbers go."""
        numbers, words = self.numbers_in(row)
        return words > 0 and not numbers and not self.is_title(row)

    def is_title(self, row: Row) -> bool:
        """Say whether the row is a few cells at the left, or prose that spaces have split."""
        if self.exact_width:
            return len(row) not in (self.length, self.length - 1)
        return self.is_thin(row) and any(row[: self.used[0] + 1])

    def is_comment(self, row: Row) -> bool:
        """Say whether the row is a ruled line, or begins with # and lacks the table's shape."""
        if not row[0].startswith("#") or row[0] in BLANKS:
            return len(row) == 1 < self.width and _RULE.fullmatch(row[0]) is not None
        spaced = " " in row[0] or row[0].startswith("##") or not any(row[1:])
        if not self.is_full(row) or (self.width == 1 and row[0][1:2] in (" ", "#")):
            return True
        numbers, words = self.numbers_in(row)
        if self.exact_width and row[0] == "#":
            return True
        return spaced and not numbers and (words > 0 or self.is_thin(row))

    def is_like_data(self, row: Row) -> bool:
        """Say whether a row with few or no values begins as the table's rows do."""
        place, text = next((place, cell) for place, cell in enumerate(row) if cell)
        others = self.columns[place] if place < self.length else []
        if others.count(text) > 1 or text in BLANKS:
            return True
        longest = max((len(cell.split()) for cell in others if cell != text), default=0)
        return not re.match(r"[*`(]|\w+:( |$)", text) and len(text.split()) <= longest + 1


def _likeness(above: Row, row: Row) -> int:
    """Score two lines as rows of one table: values count most, and prose not at all."""
    if len(above) != len(row):
        return 0
    pairs = [(a, b) for a, b in zip(above, row, strict=True) if a and b]
    values = sum(is_value(a) and is_value(b) for a, b in pairs)
    terms = sum(not is_value(a) and not is_value(b) and b.count(" ") < 2 for a, b in pairs)
    return 1 + terms + 4 * values if len(row) > 1 else values
