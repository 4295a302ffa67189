"""Which separator and quote mark a text file uses: those that make most of its lines a table."""

import re
from typing import NamedTuple

from bayesgui.data.options import WHITESPACE
from bayesgui.data.reading import lines
from bayesgui.data.reading.grammar import Grammar
from bayesgui.data.reading.pattern import Pattern, Row, is_value

_QUOTE_BYTES = 1 << 18
_STRONG = re.compile(r"[;|\t]")
_MARKS = ("\t", ";", "|", ",")  # ties go to the first, since commas have other jobs


class _Table(NamedTuple):
    separator: str
    rows: list[Row]  # those of the table's length
    above: Row  # the line over the first of them
    numeric: bool
    likely: bool
    torn: bool = False  # whether the separator cuts through the quotes of most lines

    @property
    def score(self) -> float:
        """Count the rows, with more for numbers, and less of that where a separator is left."""
        if _STRONG.search("".join(self.above)):  # the header, which this separator does not split
            return len(self.rows)
        shares = (sum(map(is_value, row)) / len(row) for row in self.rows)
        left = (bool(_STRONG.search("".join(row))) for row in self.rows)
        return sum(1 + share / (1 + mark) for share, mark in zip(shares, left, strict=True))


def find_separator(head: bytes, quote: str | None) -> str:
    """Return the separator, or "" for a single column."""
    tables = [_table(head, mark, quote) for mark in _MARKS if mark.encode() in head]
    best = max((t for t in tables if t.likely), key=lambda table: table.score, default=None)
    if best is None or best.torn or _leaves_lines_out(best, head) or _has_spaced_numbers(best):
        spaced = _table(head, WHITESPACE, quote)
        if spaced.likely and (best is None or _is_better(spaced, best)):
            best = spaced
    return "" if best is None or _is_one_column(best, head) else best.separator


def find_quote(data: bytes, separator: str) -> str:
    """Choose double quotes, unless only single ones are used, or the rows line up with none."""
    head = lines.split(data[: data.rfind(b"\n", 0, _QUOTE_BYTES) + 1 or len(data)])
    mark = '"' if any('"' in line for line in head) else "'"
    text = "".join(line for line in head if mark in line).encode()
    records = Grammar(separator, mark).sample(text)
    strays = sum(record.stray for record in records)
    if mark == "'":
        quoted = any(
            text.count(b"'", r.start, r.end) > "".join(r.cells).count("'") for r in records
        )
        return "'" if quoted and not strays else '"'
    if strays < 2 or data.startswith(b'"'):
        return '"'
    lengths = {len(r.cells) for r in Grammar(separator, "").sample(data) if any(r.row)}
    return "" if len(lengths) == 1 else '"'


def _table(head: bytes, separator: str, quote: str | None) -> _Table:
    grammar = Grammar(separator, find_quote(head, separator) if quote is None else quote)
    records = grammar.sample(head)
    found: list[Row] = [record.row for record in records]
    filled = [row for row in found if any(row) and row[0][:1] != "#"] or list(filter(any, found))
    if not filled:
        return _Table(separator, [], (), False, False)
    pattern = Pattern(found, separator == WHITESPACE)
    rows = [row for row in filled if len(row) == pattern.length > 1]
    most = len(rows) >= (0.75 if len(filled) > 8 else 0.5) * len(filled)
    solid = len(pattern.body) > 2 and 2 * len(pattern.body) >= len(pattern.paragraph)
    if separator == WHITESPACE:  # any prose has spaces
        numbers = len(pattern.numeric)
        likely = numbers > 1 or (numbers > 0 and solid) or (most and filled[0] in rows)
    else:
        ragged = all(len(row) > 1 for row in filled)
        likely = most or ragged or solid or (len(pattern.body) > 1 and bool(pattern.numeric))
    above = filled[filled.index(rows[0]) - 1] if rows and rows[0] != filled[0] else ()
    torn = 2 * sum(record.stray for record in records) > len(filled)
    return _Table(separator, rows, above, bool(pattern.numeric), likely and bool(rows), torn)


def _is_better(spaced: _Table, best: _Table) -> bool:
    return (best.torn and not spaced.torn) or (spaced.numeric and spaced.score > best.score)


def _leaves_lines_out(table: _Table, head: bytes) -> bool:
    return 2 * len(table.rows) < sum(bool(line.strip()) for line in head.split(b"\n"))


def _has_spaced_numbers(table: _Table) -> bool:
    """Say whether most rows have a cell of several numbers, and no header calls it one column."""
    rows = table.rows

    def spaced(cell: str) -> bool:
        return " " in cell and not is_value(cell) and all(map(is_value, cell.split()))

    named = all(re.search(r"[^\W\d]", cell) for cell in rows[0])
    if table.separator == "\t" and any(" " in cell for cell in rows[0]):
        named = False  # spaces and tabs may part the names alike
    return not named and 2 * sum(any(map(spaced, row)) for row in rows) >= len(rows)


def _is_one_column(table: _Table, head: bytes) -> bool:
    """Say whether the lines are single values, such as 3,6 or 12 High St under one name.

    R's short header is not that: its rows count up from 1.
    """
    values = sum(is_value(line.strip()) for line in lines.split(head))
    mark = ", " if table.separator == "," and b", " in head else table.separator
    whole = sum(is_value(mark.join(row)) for row in table.rows)
    last = table.rows[-1]
    wordy = table.separator == WHITESPACE and 2 * sum(map(is_value, last)) < len(last)
    counted = all(row[0] == str(number) for number, row in enumerate(table.rows, 1))
    named = len(table.above) == 1 and not counted
    return (named and (wordy or whole >= 0.8 * len(table.rows))) or values - whole > len(table.rows)
