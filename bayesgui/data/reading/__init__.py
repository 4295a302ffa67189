"""From a file or pasted text to a typed table.

A reader per format turns bytes into `RawCells`; `meaning.interpret` alone decides what they mean.
Importing this package loads pandas, so it is imported on first use.
"""

import io
from dataclasses import dataclass, replace
from pathlib import Path

from bayesgui.data.options import Options
from bayesgui.data.reading import arff, foreign, formats, meaning, packed, spills, text, totals
from bayesgui.data.reading.cells import RawCells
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
    options = options or Options()
    if is_document(io.BytesIO(source.data)):
        raise InputError(
            f"{source.name} is a bayesgui document, not a table. Open it in the window, or use "
            "bayesgui predict or bayesgui export."
        )
    cells = _cells(source, options, PREVIEW_ROWS if preview else None)
    if not cells.rows:
        raise InputError(f"{source.name} has no rows of data.")
    laid_out = cells.found.header is not None  # as text and sheets are, by a person
    cells = spills.set_aside(cells) if cells.found.header else cells
    table, found = meaning.interpret(cells, options)
    if laid_out and options.rows is None and not options.empty_rows and not cells.partial:
        rows, notes = totals.find_totals(table)
        if rows is not None:  # read again, since the totals' label has coloured its column
            kept = [column[rows] for column in cells.columns]
            table, found = meaning.interpret(replace(cells, columns=kept), options)
        table = replace(table, notes=(*table.notes, *notes))
    return Reading(table, found, cells.sheets, cells.partial)


def read_table(path: Path, options: Options | None = None) -> Table:
    return read(Source.from_path(path), options).table


def _cells(source: Source, options: Options, most: int | None) -> RawCells:
    foreign.refuse_documents(source.name, source.data)
    inner = packed.unpack(source)
    if reader := formats.reader_for(inner):
        cells = reader(inner, options, most)
    else:
        foreign.refuse(inner.name, inner.data)
        decoded = inner.text(options.encoding)
        foreign.refuse(inner.name, decoded)  # markup may be in UTF-16
        cells = (arff.read if arff.is_arff(decoded) else text.read)(inner, options, most)
    if cells.found.encoding and not options.encoding:
        return replace(cells, notes=[*inner.encoding_notes(), *cells.notes])
    return cells
