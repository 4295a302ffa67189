"""Where the table is among the rows of a text file or a sheet, and what heads its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bayesgui import words
from bayesgui.data.reading import numerals, orange
from bayesgui.data.reading.cells import Heading

Row = Sequence[str]  # stripped cells

_BODY_ROWS = 60
_BLANKS = numerals.missing_words(None, among_numbers=True)
_TOTAL = re.compile(r"(?i)(grand )?totals?:?|sum:?")
_UNIT_ROW = re.compile(r"[(\[].*[)\]]")


class Pattern:
    """What the rows of data look like, learnt from the later rows, which no title is among."""

    def __init__(self, rows: Sequence[Row], exact_width: bool) -> None:
        rows = [row for row in rows if any(row)]
        plain = [row for row in rows if not row[0].startswith("#")] or rows
        self.body = body = plain[len(plain) > 1 :][-_BODY_ROWS:][-max(len(plain) // 4, 8) :]
        self._exact_width = exact_width
        self.width = max(Counter(map(len, body)).items(), key=lambda item: item[::-1])[0]
        self.columns = [
            [row[i] for row in body if len(row) > i and row[i] not in _BLANKS]
            for i in range(self.width)
        ]
        self.used = [
            i for i in range(self.width) if any(len(row) > i and row[i] for row in body)
        ] or [0]
        self.numeric = [
            i
            for i, cells in enumerate(self.columns)
            if sum(map(numerals.is_number, cells)) > len(cells) / 2
        ]

    def numbers_in(self, row: Row) -> tuple[int, int]:
        """How many numeric columns hold a number in this row, and how many hold other text."""
        cells = [row[i] for i in self.numeric if i < len(row) and row[i] not in _BLANKS]
        numbers = sum(map(numerals.is_number, cells))
        return numbers, len(cells) - numbers

    def is_data(self, row: Row) -> bool:
        numbers, others = self.numbers_in(row)
        return numbers > 0 and not others and not self.is_remark(row)

    def is_comment(self, row: Row) -> bool:
        """Not so a colour such as #ff0000 in a full row, nor a spreadsheet's error."""
        if not row[0].startswith("#") or row[0] in _BLANKS:
            return False
        return (
            0 in self.numeric
            or len(row) != self.width
            or row[0][1:2] in (" ", "#")
            or self._sparse(row)
        )

    def is_remark(self, row: Row) -> bool:
        """A title, a comment or a footnote: neither data nor names."""
        if self.is_comment(row) and row[0] != "#":
            return True
        if self._exact_width:
            return len(row) != self.width and (
                len(row) != self.width - 1 or self.numbers_in(row)[0] > 0
            )
        return self._sparse(row) and (len(row) != self.width or not self.numbers_in(row)[0])

    def is_thin(self, row: Row) -> bool:
        return len(self.used) > 1 and 2 * sum(map(bool, row)) <= len(self.used)

    def _sparse(self, row: Row) -> bool:
        """Thin and starting at the left, unlike a header over all but the row names."""
        return self.is_thin(row) and any(row[: self.used[0] + 1])


@dataclass(frozen=True)
class Layout:
    pattern: Pattern
    start: int  # the first row of data
    headings: list[Heading]
    header: bool
    notes: list[str]


def find_layout(
    rows: Sequence[Row], header: bool | None, exact_width: bool = False, above: Sequence[Row] = ()
) -> Layout:
    """`rows` has a filled cell. `above` is the file's first two, if a range left them out.

    With `exact_width`, as between runs of spaces, a row of another length cannot be data.
    """
    pattern = Pattern(rows, exact_width)
    filled = [index for index, row in enumerate(rows) if any(row)]
    if (
        declared := orange.three_rows(rows[filled[0] : filled[0] + 3])
        if header is not False
        else None
    ):
        return Layout(pattern, filled[0] + 3, declared, True, [])
    top = _top_row(rows, filled, pattern)
    skipped = [index for index in filled if index < top]
    below = [rows[index] for index in filled if index > top]
    if header is None:
        header = _is_header(rows[top], below, pattern)
        names = (
            rows[top]
            if header
            else _names_elsewhere(rows[skipped[-1]] if skipped else (), above, pattern)
        )
    else:
        names = rows[top] if header else ()
    if len(names) == pattern.width - 1:
        firsts = [row[0] for row in below]
        if len(set(firsts)) == len(firsts) and any(row[-1] for row in pattern.body):
            names = ["", *names]  # R leaves out the name over its row names
    start = top + header
    titles = [rows[index] for index in skipped if not rows[index][0].startswith("#")]
    if (
        header
        and below
        and all(_UNIT_ROW.fullmatch(cell) for cell in below[0] if cell)
        and not pattern.is_data(below[0])
        and pattern.numeric
    ):
        names = [
            f"{name} {unit}".strip()
            for name, unit in zip(names, [*below[0], *[""] * len(names)], strict=False)
        ]
        start = filled[filled.index(top) + 1] + 1
    headings = [orange.prefixed(name) for name in names]
    headings += [Heading()] * (pattern.width - len(headings))
    return Layout(pattern, start, headings, bool(names), _skipped(titles, "above"))


def footer(rows: Sequence[Row], pattern: Pattern) -> tuple[int, list[str]]:
    """How many of these last rows are remarks or a total under the table, and a note of them."""
    kept = len(rows)
    for index in reversed(range(len(rows))):
        row = rows[index]
        # In a wide table, a lone cell right above a footnote is part of it.
        joins = kept == index + 1 < len(rows) and sum(map(bool, row)) == 1 and len(pattern.used) > 3
        if any(row) and (_is_footnote(row, pattern) or (joins and not pattern.numbers_in(row)[0])):
            kept = index
        elif any(row) and (pattern.numbers_in(row)[0] or not pattern.is_thin(row)):
            break
    remarks = [row for row in rows[kept:] if any(row) and not row[0].startswith("#")]
    return len(rows) - kept, _skipped(remarks, "below")


def _is_footnote(row: Row, pattern: Pattern) -> bool:
    numbers, others = pattern.numbers_in(row)
    text, firsts = next(cell for cell in row if cell), pattern.columns[pattern.used[0]]
    if firsts.count(text) > 1:
        return False
    if _TOTAL.fullmatch(text):
        return numbers > 0
    if numbers or not (pattern.is_remark(row) or (others and pattern.is_thin(row))):
        return False
    # A last row with only its first cell filled is data if that cell looks like those above it.
    longest = max((len(cell.split()) for cell in firsts if cell != text), default=0)
    return text[0] in "#`*" or others > 0 or ": " in text or len(text.split()) > longest


def _top_row(rows: Sequence[Row], filled: list[int], pattern: Pattern) -> int:
    """The header, or the first row of data if there is none."""
    first_data = next(
        (place for place, index in enumerate(filled) if pattern.is_data(rows[index])), None
    )
    if first_data is None:
        return next((index for index in filled if not pattern.is_remark(rows[index])), filled[0])
    top = filled[first_data]
    for index in reversed(filled[:first_data]):
        row, named = (
            rows[index],
            not pattern.numbers_in(rows[top])[0]
            and all(rows[top][i] for i in pattern.numeric if i < len(rows[top])),
        )
        if pattern.is_comment(row) and row[0] != "#" and not named:
            continue
        if pattern.is_remark(row) or (named and (index < top - 1 or _is_prose(row))):
            break
        top = index
    return top


def _is_prose(row: Row) -> bool:
    return (
        any(cell.endswith(":") or len(cell.split()) > 1 for cell in row)
        and len(" ".join(row).split()) > 2
    )


def _is_header(row: Row, below: Sequence[Row], pattern: Pattern) -> bool:
    numbers, others = pattern.numbers_in(row)
    if not below:
        return not any(map(numerals.is_number, row))
    if others > numbers:
        return True
    if numbers and not others and _counts_columns(row, pattern):
        return True
    # Among words, a name is the one that does not come again.
    repeats = []
    for i, cell in enumerate(row[: pattern.width]):
        cells = [other[i] for other in below if len(other) > i]
        if i not in pattern.numeric and cell and len(set(cells)) < 0.8 * len(cells):
            repeats.append(cell in cells)
    if numbers:
        return (
            others > 0
            and not any(repeats)
            and _whole(
                [row[i] for i in pattern.numeric if i < len(row) and numerals.is_number(row[i])]
            )
        )
    return 2 * sum(repeats) < len(repeats) or not repeats


def _whole(cells: Sequence[str]) -> bool:
    return all(cell.isdecimal() and len(cell) < 10 for cell in cells)


def _counts_columns(row: Row, pattern: Pattern) -> bool:
    """Names that are numbers: 0, 1, 2 over fractions, or rising years over other things."""
    cells = [row[i] for i in pattern.numeric if i < len(row) and row[i]]
    if len(cells) < 2 or not _whole(cells):
        return False
    names, values = (
        list(map(int, cells)),
        [cell for i in pattern.numeric for cell in pattern.columns[i]],
    )
    if names == list(range(len(names))):
        return sum(not _whole([value]) for value in values) > len(values) / 2
    years = [_whole([cell]) and 1800 <= int(cell) <= 2200 for cell in (*cells, *values)]
    return (
        names == sorted(set(names))
        and all(years[: len(cells)])
        and sum(years[len(cells) :]) < len(values) / 4
    )


def _names_elsewhere(before: Row, above: Sequence[Row], pattern: Pattern) -> Row:
    """Names in a comment just over the data, as numpy writes them, or above the chosen rows."""
    names = above[0] if len(above) == 2 and pattern.is_data(above[1]) else ()
    if before and before[0].startswith("#"):
        first = before[0].lstrip("# ")
        names = [first, *before[1:]] if first else before[1:]
    numbers, others = pattern.numbers_in(names)
    return names if len(names) == pattern.width and others and not numbers else ()


def _skipped(rows: Sequence[Row], where: str) -> list[str]:
    if not rows:
        return []
    first = words.quoted(" ".join(filter(None, rows[0])))
    return [f"Skipped {words.counted(len(rows), 'line')} {where} the table, starting {first}."]
