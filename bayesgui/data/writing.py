"""Tables as delimited text that a spreadsheet reads as data, never as formulas."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np

from bayesgui import progress
from bayesgui.data import dates
from bayesgui.data.table import Column, Table
from bayesgui.files import replacing

# Text that a spreadsheet would run gets a leading apostrophe, which our readers take off again.
# A lone sign and a signed number are not formulas.
FORMULA = re.compile(r"'*(?:[=@\t\r]|[+-](?!$|\.?\d[\d.,]*(?:[eE][+-]?\d+)?%?$))")
_BLOCK_CELLS = 100_000


def write_csv(table: Table, path: Path) -> None:
    with replacing(path) as stream:
        stream.write("\ufeff".encode())  # without it Excel assumes the legacy code page
        for block in delimited(table, ","):
            stream.write(block.encode())


def delimited(table: Table, separator: str) -> Iterator[str]:
    """Yield the header, then the rows in blocks."""
    yield spreadsheet_text([[column.name for column in table.columns]], separator)
    # A lone empty cell would be a blank line, which readers skip.
    blank = "NA" if len(table.columns) == 1 else ""
    spelled = [
        np.array([*(_field(level, separator) for level in column.levels), blank], object)
        for column in table.columns
    ]
    size = _BLOCK_CELLS // len(table.columns) + 1
    for start in range(0, table.rows, size):
        progress.report("Writing the table", start / table.rows)
        rows = slice(start, start + size)
        cells = [
            _numbers(column, rows, blank)
            if column.kind == "number"
            else levels[column.values[rows]].tolist()
            for column, levels in zip(table.columns, spelled, strict=True)
        ]
        yield "\n".join(map(separator.join, zip(*cells, strict=True))) + "\n"


def spreadsheet_text(rows: Iterable[Sequence[str]], separator: str = "\t") -> str:
    return "".join(separator.join(_field(cell, separator) for cell in row) + "\n" for row in rows)


def _field(text: str, separator: str) -> str:
    if FORMULA.match(text):
        text = "'" + text
    if any(mark in text for mark in (separator, '"', "\n", "\r", ";", "\t", "#")):
        return '"' + text.replace('"', '""') + '"'
    return text


def _numbers(column: Column, rows: slice, blank: str) -> list[str]:
    """Write the shortest exact digits. A JSON encoder does so ten times faster than `repr`."""
    if column.dated:
        unit = column.cells.derived("unit", dates.unit_of)
        return [text or blank for text in dates.written(column.values[rows], unit)]
    text = msgspec.json.encode(column.values[rows].tolist()).decode()[1:-1] + ","
    return text.replace(".0,", ",").replace("null", blank).split(",")[:-1]
