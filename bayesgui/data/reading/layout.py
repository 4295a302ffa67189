"""Where the table is among the rows of a text file or a sheet, and what heads its columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from bayesgui import words
from bayesgui.data.reading import orange
from bayesgui.data.reading.cells import Heading
from bayesgui.data.reading.header import judge
from bayesgui.data.reading.pattern import Pattern, Row

_TOTAL = re.compile(r"(?i)((grand )?totals?|sum|average|mean):?")
_UNIT = re.compile(r"[(\[].*[)\]]|-+")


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
    """Find the headings and where the data begin.

    `rows` has a filled cell. `above` is the file's first two, if a range left them out.
    """
    pattern = Pattern(rows, exact_width)
    filled = [index for index, row in enumerate(rows) if any(row)]
    declared = orange.three_rows(rows[filled[0] : filled[0] + 3])
    if declared and header is not False:
        return Layout(pattern, filled[0] + 3, declared, True, [])
    top = _top_row(rows, filled, pattern)
    skipped = [rows[index] for index in filled if index < top]
    below = [rows[index] for index in filled if index > top]
    notes = _skipped([row for row in skipped if not row[0].startswith("#")], "above")
    names: Row = ()
    if header is None:
        verdict = judge(rows[top], below, pattern)
        names = _names_elsewhere(skipped[-1:], above, [rows[top], *below], pattern)
        # Over words alone, the file's own first line is better evidence than a few chosen rows.
        header = verdict.names and not (names and above and not pattern.numeric)
        if not verdict.sure and (header or not names):
            notes.append(
                f"The line {words.quoted(', '.join(rows[top]))} is read as "
                f"{'column names' if header else 'data'}; change the header setting if it is not."
            )
    start = top + header
    if header:
        names = _with_row_names(rows[top], below, pattern)
        if below and _is_units(below[0], pattern):
            units = [cell if cell.strip("-") else "" for cell in below[0]]
            names = [" ".join(pair).strip() for pair in zip_longest(names, units, fillvalue="")]
            notes.append(f"The line {words.quoted(', '.join(below[0]))} is read as units.")
            start = filled[filled.index(top) + 1] + 1
    headings = [orange.prefixed(name) for name in names]
    headings += [Heading()] * (pattern.width - len(headings))
    return Layout(pattern, start, headings, bool(names), notes)


def footer(rows: Sequence[Row], pattern: Pattern) -> tuple[int, list[str]]:
    """Count the last rows that are remarks or a total under the table, and give a note of them."""
    kept = len(rows)
    for index in reversed(range(len(rows))):
        row = rows[index]
        if not any(row):
            continue
        numbers, apart = pattern.numbers_in(row)[0], index > 0 and not any(rows[index - 1])
        # In a wide table, a lone cell right above a footnote is part of it.
        joins = kept == index + 1 < len(rows) and sum(map(bool, row)) == 1 and len(pattern.used) > 3
        if _is_footnote(row, pattern, apart) or (joins and not numbers):
            kept = index
        elif numbers or not pattern.is_thin(row):
            break
    remarks = [row for row in rows[kept:] if any(row) and not row[0].startswith("#")]
    return len(rows) - kept, _skipped(remarks, "below")


def _is_footnote(row: Row, pattern: Pattern, apart: bool) -> bool:
    numbers, others = pattern.numbers_in(row)
    text = next(cell for cell in row if cell)
    if pattern.columns[pattern.used[0]].count(text) > 1:
        return False
    if _TOTAL.fullmatch(text):
        return numbers > 0
    if numbers or not (pattern.is_remark(row) or (others and pattern.is_thin(row))):
        return False
    unlike = (apart or len(row) != pattern.width) and not pattern.is_like_data(row)
    return text[0] in "#`*" or others > 0 or bool(re.match(r"\w+: ", text)) or unlike


def _top_row(rows: Sequence[Row], filled: list[int], pattern: Pattern) -> int:
    """Find the header, or else the first row of data, by going upwards from the numbers."""
    first = next((at for at, index in enumerate(filled) if pattern.is_data(rows[index])), None)
    if first is None:
        plain = (i for i in filled if not pattern.is_remark(rows[i]) and rows[i][0][:2] != "# ")
        return next(plain, filled[0])
    top = filled[first]
    for index in reversed(filled[:first]):
        row, (numbers, others) = rows[index], pattern.numbers_in(rows[top])
        if others > numbers:  # the top row so far reads as names, so more may only join it
            prose = _is_prose(row) and (others > 1 or len(row) != pattern.width)
            if pattern.is_remark(row) or row[0][:1] == "#" or index < top - 1 or prose:
                break
        elif pattern.is_remark(row):
            if not pattern.has_gaps(row) and not pattern.is_comment(row):
                break
            if row[0][:1] == "#" or not pattern.is_like_data(row):
                continue  # data only if names turn up above it
        top = index
    return top


def _is_units(row: Row, pattern: Pattern) -> bool:
    """Say whether a row is units: brackets, dashes, or short words over several numeric columns."""
    numbers, others = pattern.numbers_in(row)
    cells = [cell for cell in row if cell]
    if numbers or not pattern.numeric:
        return False
    only_numeric = len(cells) == others == len(pattern.numeric) > 1
    return all(map(_UNIT.fullmatch, cells)) or (only_numeric and max(map(len, cells)) <= 8)


def _is_prose(row: Row) -> bool:
    return any(cell.endswith(":") or " " in cell for cell in row)


def _with_row_names(names: Row, below: Sequence[Row], pattern: Pattern) -> Row:
    """Add a blank name over R's row names, for which R writes none."""
    firsts = [row[0] for row in below]
    short = len(names) == pattern.width - 1 and any(row[-1] for row in pattern.body)
    return ["", *names] if short and len(set(firsts)) == len(firsts) else names


def _names_elsewhere(
    before: Sequence[Row], above: Sequence[Row], data: Sequence[Row], pattern: Pattern
) -> Row:
    """Find names in a comment just over the data, as numpy writes, or above the chosen rows."""
    names = above[0] if len(above) == 2 and len(above[1]) == pattern.width else ()
    if before and before[0][0].startswith("#"):
        first, *rest = before[0]
        first = first if first.startswith("# of ") else first.lstrip("# ")
        names = [first, *rest] if first else rest
    fits = len(names) == pattern.width and all(names[i] for i in pattern.used[1:])
    return names if fits and judge(names, data, pattern).names else ()


def _skipped(rows: Sequence[Row], where: str) -> list[str]:
    if not rows:
        return []
    first = words.quoted(" ".join(filter(None, rows[0])))
    return [f"Skipped {words.counted(len(rows), 'line')} {where} the table, starting {first}."]
