"""A text file's records, and the separator between their cells."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

import clevercsv

from bayesgui.data import limits
from bayesgui.data.options import SEPARATORS, WHITESPACE
from bayesgui.data.reading import lines as text_lines
from bayesgui.data.reading import numerals
from bayesgui.settings import Borrowed

HEAD_LINES = 1100
_HEAD_CELLS = 30_000
_SAMPLE_LINES = 20
_SAMPLE_CHARACTERS = 20_000
_NO_SEPARATOR = "\x1f"

LONG_FIELDS = Borrowed(lambda: partial(csv.field_size_limit, csv.field_size_limit(1 << 30)))


def records(lines: Sequence[str], separator: str, quote: str) -> Iterator[tuple[list[str], int]]:
    """Yield each record's stripped cells, and the number of lines read by its end."""
    if separator == WHITESPACE:
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    reader = csv.reader(
        (line.replace("\r", "") for line in lines),
        delimiter=parser_separator(separator),
        quotechar=quote or None,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=True,
    )
    return (([cell.strip() for cell in row] or [""], reader.line_num) for row in reader)


def sample(data: bytes, separator: str, quote: str) -> list[tuple[list[str], int]]:
    """Return the first `records`."""
    found, cells = [], 0
    for record in records(text_lines.split(text_lines.first(data, HEAD_LINES)), separator, quote):
        limits.check_shape(0, len(record[0]))
        found.append(record)
        cells += len(record[0])
        if cells > _HEAD_CELLS and len(found) > _SAMPLE_LINES:
            break
    return found


def parser_separator(separator: str) -> str:
    return separator or _NO_SEPARATOR


def find_separator(lines: Sequence[str]) -> str:
    """Find the separator from the last of `lines`, since the first may be titles."""
    lines = [line for line in lines if line.strip()]
    lines = [line for line in lines if not line.startswith("#")] or lines
    if not lines:
        return ""
    start = max(len(lines) - _SAMPLE_LINES, 0)
    if "".join(lines[start:]).count('"') % 2:  # begun inside a cell of several lines
        start = next((i for i in range(start - 1, -1, -1) if lines[i].count('"') % 2), start)
    last = lines[start:]
    width = _SAMPLE_CHARACTERS // len(last)
    candidates = [
        mark for mark in SEPARATORS.values() if mark.strip(" ") and _width(last, mark) > 1
    ]
    if "\t" in candidates and not _spaced_numbers(last, "\t"):
        return "\t"
    if len(candidates) > 1:
        text = "".join(line[:width].rstrip("\r\n") + "\n" for line in last)
        dialect = clevercsv.Detector().detect(text, delimiters=candidates)
        # Commas can part numbers' digits; the other marks have no such second job.
        chosen = (
            dialect.delimiter if dialect and dialect.delimiter in candidates else candidates[-1]
        )
        candidates = [
            ";" if chosen == "," and ";" in candidates and _numbers(last, ";") else chosen
        ]
    spaced = _width(last, WHITESPACE)
    unclaimed = spaced > 1 and (not candidates or _spaced_numbers(last, candidates[0]))
    if unclaimed and (_numbers(last, WHITESPACE) or len(lines[0].split()) == spaced):
        return WHITESPACE
    if candidates == [","] and _one_column_of_numbers(lines):
        return ""
    return candidates[0] if candidates else _ragged_separator(last)


def _rows(lines: Sequence[str], separator: str) -> list[list[str]]:
    """Split the lines as quoted or as unquoted cells, whichever gives more rows of one length."""
    readings = (
        [row for row, _ in records(lines, separator, quote) if any(row)] for quote in ('"', "'", "")
    )
    return max(readings, key=lambda rows: _commonest(rows)[1] / max(len(rows), 2))


def _commonest(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """Return the commonest length of a row, and how many have it."""
    return max(Counter(map(len, rows)).items(), key=lambda item: item[::-1], default=(1, 0))


def _width(lines: Sequence[str], separator: str) -> int:
    """Return the number of cells that most lines have, or 1 if they do not agree."""
    if not any(separator in line for line in lines):
        return 1
    rows = _rows(lines, separator)
    width, count = _commonest(rows)
    return width if count >= (0.75 if len(rows) > 8 else 0.5) * len(rows) else 1


def _numbers(lines: Sequence[str], separator: str) -> bool:
    rows = _rows(lines, separator)
    return sum(any(map(numerals.is_number, row)) for row in rows) >= len(rows) / 2


def _spaced_numbers(lines: Sequence[str], separator: str) -> bool:
    """Say whether this separator leaves cells that are themselves numbers with spaces between."""

    def spaced(cell: str) -> bool:
        parts = cell.split()
        return (
            not numerals.is_number(cell) and len(parts) > 1 and all(map(numerals.is_number, parts))
        )

    rows = _rows(lines, separator)
    return sum(any(map(spaced, row)) for row in rows) >= len(rows) / 2


def _one_column_of_numbers(lines: Sequence[str]) -> bool:
    """Say whether this is one name over cells such as 3,6.

    R's short header is not: its rows count up from 1.
    """
    cells = [line.strip() for line in lines[1:]]
    counted = all(cell.startswith(f"{row},") for row, cell in enumerate(cells, 1))
    numbers = sum(map(numerals.is_number, cells))
    return "," not in lines[0] and not counted and numbers >= 0.8 * len(cells)


def _ragged_separator(lines: Sequence[str]) -> str:
    """Return a mark that every line has, though not equally often."""
    marks = [mark for mark in "\t;,|" if all(len(row) > 1 for row, _ in records(lines, mark, '"'))]
    return marks[0] if marks else ""
