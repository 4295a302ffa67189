"""xlsx, xls and ods, through calamine."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from bayesgui import progress, words
from bayesgui.data import limits
from bayesgui.data.options import Options
from bayesgui.data.reading import layout, numerals, strays, xlsx
from bayesgui.data.reading.cells import RawCells
from bayesgui.data.reading.damage import refusing
from bayesgui.data.reading.source import Source
from bayesgui.errors import InputError

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_HEAD_CELLS = 30_000
_EDGE_ROWS = 200


@dataclass(frozen=True)
class _Sheet:
    rows: list[list[Any]]
    notes: list[str]


class _Book:
    """An open workbook, which loads each sheet once."""

    def __init__(self, data: bytes) -> None:
        from python_calamine import CalamineWorkbook, SheetVisibleEnum

        # An xls file needs no check, since its sheets have at most 256 × 65,536 cells.
        self._data, self._notes = xlsx.checked(data) if data.startswith(_ZIP) else (data, {})
        about = CalamineWorkbook.from_filelike(io.BytesIO(self._data)).sheets_metadata
        self.names = tuple(sheet.name for sheet in about)
        self.shown = [sheet.name for sheet in about if sheet.visible == SheetVisibleEnum.Visible]
        self._sheets: dict[str, _Sheet] = {}

    def sheet(self, name: str) -> _Sheet:
        from python_calamine import CalamineWorkbook

        if name not in self._sheets:
            progress.report(f"Reading the sheet {name}")
            merges = "" not in self._notes  # calamine does not give those of ods
            book = CalamineWorkbook.from_filelike(io.BytesIO(self._data))
            sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
            height, width = sheet.end or (0, 0)
            limits.check_shape(height + 1, width + 1)
            rows = sheet.to_python(skip_empty_area=False)
            for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else ():
                for row in rows[top + 1 : bottom + 1] if left <= width else ():
                    row[left] = rows[top][left]
            self._sheets[name] = _Sheet(rows, self._notes.get(name, self._notes.get("", [])))
        return self._sheets[name]


_BOOKS = WeakKeyDictionary[Source, _Book]()  # for as long as the import dialog keeps the source


def is_workbook(data: bytes) -> bool:
    """Say whether it is a workbook, or an archive too damaged to tell."""
    if not data.startswith(_ZIP):
        return data.startswith(_XLS)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return not {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return True


def read(source: Source, options: Options, most: int | None) -> RawCells:
    sheets, name, sheet = _sheet(source, options.sheet)
    rows = sheet.rows
    first, last = options.rows or (1, None)
    above = list(map(_texts, rows[: min(first - 1, _EDGE_ROWS)]))
    rows, far = _without_strays(rows[first - 1 : last], first - 1)
    width = len(rows[0]) if rows else 0
    head = list(map(_texts, rows[: max(_HEAD_CELLS // max(width, 1), 40)]))
    if not any(map(any, head)):
        raise InputError(f"The sheet {words.quoted(name)} has nothing in the chosen rows.")
    found = layout.find_layout(head, options, above=above)
    rows = rows[found.start :]
    count, below = layout.footer([_texts(row) for row in rows[-_EDGE_ROWS:]], found)
    rows = rows[: len(rows) - count]
    filled = [row for row in rows if row.count("") < len(row)]
    rows = [r for r in filled if str(r[0])[:1] != "#" or not found.pattern.is_comment(_texts(r))]
    if comments := len(filled) - len(rows):
        below.append(f"Skipped {words.counted(comments, 'comment')} within the table.")
    columns = [_column(cells, options.decimal) for cells in zip(*rows[:most], strict=True)]
    title = source.title if len(sheets) == 1 else f"{source.title} · {name}"
    used = Options(header=found.header, sheet=name)
    partial = most is not None and len(rows) > most
    notes = sheet.notes + far + found.notes + below
    return RawCells(title, found.headings, columns, used, notes, sheets, partial)


def _sheet(source: Source, wanted: str | None) -> tuple[tuple[str, ...], str, _Sheet]:
    """Return the sheets' names, and the wanted sheet (or the first with a table) with its name."""
    with refusing(
        f"{source.name} could not be read as a workbook: it is cut short, damaged, "
        "past the size limits, protected by a password, or another kind of archive."
    ):
        book = _BOOKS[source] = _BOOKS.get(source) or _Book(source.data)
        tables = (name for name in book.shown if _is_table(book.sheet(name).rows))
        prose = (name for name in book.shown if len(book.sheet(name).rows) > 1)
        name = next(chain(tables, prose), None) if wanted is None else _named(book.names, wanted)
        if name is None:
            raise InputError(f"No sheet of {source.name} has a table.")
        return book.names, name, book.sheet(name)


def _without_strays(rows: list[list[Any]], above: int) -> tuple[list[list[Any]], list[str]]:
    if not rows or not rows[0]:
        return rows, []
    down, across = np.nonzero(np.array(rows, object) != "")
    stray = strays.find(down, across)
    if not stray.any():
        return rows, []
    height, width = down[~stray].max() + 1, across[~stray].max() + 1
    return [row[:width] for row in rows[:height]], strays.note(down[stray] + above, across[stray])


def _is_table(rows: list[list[Any]]) -> bool:
    """Say whether a sheet has rows of several cells or of numbers, unlike a sheet of notes."""
    filled = ([cell for cell in row if cell != ""] for row in rows[:200])
    return sum(len(row) > 1 or any(isinstance(c, float) for c in row) for row in filled) > 1


def _named(names: Sequence[str], wanted: str) -> str:
    if wanted in names:
        return wanted
    if wanted.isdecimal() and 1 <= int(wanted[:9]) <= len(names):
        return names[int(wanted) - 1]
    known = words.listed(map(words.quoted, names), 8)
    raise InputError(f"There is no sheet {words.quoted(wanted)}; the sheets are {known}.")


def _column(cells: Sequence[Any], decimal: str | None) -> NDArray[Any]:
    types = set(map(type, cells))
    if types <= {float, int} or (
        types <= {float, int, str} and not any(c for c in cells if isinstance(c, str))
    ):
        return np.array([np.nan if cell == "" else cell for cell in cells], float)
    texts = _texts(cells)
    typed = [cell.strip() for cell in cells if isinstance(cell, str)]
    mark = decimal or numerals.decimal_mark(typed) or "."
    for place, cell in enumerate(cells):
        # Stored numbers take the typed ones' mark, and a form that cannot be thousands.
        if isinstance(cell, float):
            text = texts[place].replace(".", mark)
            texts[place] = text + "0" if text[-4:-3] == mark and "e" not in text else text
    return np.array(texts, object)


def _texts(cells: Sequence[Any]) -> list[str]:
    return [cell.strip() if isinstance(cell, str) else _text(cell) for cell in cells]


def _text(cell: Any) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    return words.exact(cell) if isinstance(cell, float) else str(cell)
