"""From a file or pasted text to a typed table.

A reader per format turns bytes into `RawCells`; `meaning.interpret` alone decides what they mean.
Importing this package loads pandas, so it is imported on first use.
"""

import io
from dataclasses import dataclass
from pathlib import Path

from bayesgui.data.options import Options
from bayesgui.data.reading import arff, dialect, meaning, npy, text, workbook
from bayesgui.data.reading.source import Source
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.files import is_document

__all__ = ["PREVIEW_ROWS", "Reading", "Source", "read", "read_table"]

PREVIEW_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Reading:
    table: Table
    found: Options  # what was used; None where the format has no such thing
    sheets: tuple[str, ...]
    partial: bool  # a preview that stops short of the file's end


def read(source: Source, options: Options | None = None, preview: bool = False) -> Reading:
    """Read a table. A `preview` is the same reading of the first rows only."""
    options, most = options or Options(), PREVIEW_ROWS if preview else None
    if is_document(io.BytesIO(source.data)):
        raise InputError(
            f"{source.name} is a bayesgui document, not a table. Open it in the window, or use "
            "bayesgui predict or bayesgui export."
        )
    if source.data.startswith(npy.MAGIC):
        cells = npy.read(source, options, most)
    elif source.data.startswith(workbook.MAGICS):
        cells = workbook.read(source, options, most)
    elif arff.is_arff(source.text(options.encoding, head=True)):
        cells = arff.read(source, options, most)
    else:
        with dialect.LONG_FIELDS:
            cells = text.read(source, options, most)
    if not cells.rows:
        raise InputError(f"{source.name} has no rows of data.")
    table, found = meaning.interpret(cells, options)
    return Reading(table, found, cells.sheets, cells.partial)


def read_table(path: Path, options: Options | None = None) -> Table:
    return read(Source.from_path(path), options).table
