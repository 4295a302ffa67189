"""xlsx, xls and ods, through calamine."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesgui import progress, words
from bayesgui.data import limits
from bayesgui.data.options import Options
from bayesgui.data.reading import layout, numerals
from bayesgui.data.reading.cells import RawCells
from bayesgui.data.reading.source import Source
from bayesgui.errors import InputError

MAGICS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_HEAD_CELLS = 30_000
_TAIL_ROWS = 12
# Filled cells far to the right or far down, in an xlsx sheet.
_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})[0-9]+"[^>]*(?<!/)>')
_ROW = re.compile(rb' r="[A-Z]+([0-9]{1,12})"[^>]*(?<!/)>')


def is_workbook(data: bytes) -> bool:
    """Say whether it is a workbook, or an archive too damaged to tell."""
    if not data.startswith(MAGICS[0]):
        return data.startswith(MAGICS)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return not {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return True


def read(source: Source, options: Options, most: int | None) -> RawCells:
    sheets, name, rows = _sheet(source, options.sheet)
    first, last = options.rows or (1, None)
    above = list(map(_texts, rows[:2])) if first > 1 else []
    rows = rows[first - 1 : last]
    head = (
        [_texts(row) for row in rows[: max(_HEAD_CELLS // max(len(rows[0]), 1), 40)]]
        if rows
        else []
    )
    if not any(map(any, head)):
        raise InputError(f"The sheet {words.quoted(name)} has nothing in the chosen rows.")
    found = layout.find_layout(head, options.header, above=above)
    rows = rows[found.start :]
    count, below = layout.footer([_texts(row) for row in rows[-_TAIL_ROWS:]], found.pattern)
    rows = rows[: len(rows) - count]
    rows = [
        row
        for row in rows
        if row.count("") < len(row)
        and not (str(row[0])[:1] == "#" and found.pattern.is_comment(_texts(row)))
    ]
    columns = [_column(cells, options.decimal) for cells in zip(*rows[:most], strict=True)]
    title = source.title if len(sheets) == 1 else f"{source.title} · {name}"
    used = Options(header=found.header, sheet=name)
    partial = most is not None and len(rows) > most
    return RawCells(title, found.headings, columns, used, found.notes + below, sheets, partial)


def _sheet(source: Source, wanted: str | None) -> tuple[tuple[str, ...], str, list[list[Any]]]:
    """Return the sheets' names, and the wanted sheet (or the first with a table) with its rows."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if not source.sheets:
            _check_size(source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        names = tuple(book.sheet_names)
        shown = [sheet.visible == SheetVisibleEnum.Visible for sheet in book.sheets_metadata]
        candidates = list(compress(names, shown)) if wanted is None else [_named(names, wanted)]
        for name in candidates:
            if name not in source.sheets:
                progress.report(f"Reading the sheet {name}")
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                rows, columns = sheet.end or (0, 0)
                limits.check_shape(rows + 1, columns + 1)
                source.sheets[name] = sheet.to_python(skip_empty_area=False)
            if wanted is not None or _is_table(source.sheets[name]):
                return names, name, source.sheets[name]
        if prose := [name for name in candidates if len(source.sheets[name]) > 1]:
            return names, prose[0], source.sheets[prose[0]]
    except (progress.Cancelled, InputError, MemoryError, KeyboardInterrupt):
        raise
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        ValueError,
        RuntimeError,
    ) as error:
        raise _unreadable(source) from error
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # how calamine gives up on some damage
            raise
        raise _unreadable(source) from error
    raise InputError(f"No sheet of {source.name} has a table.")


def _is_table(rows: list[list[Any]]) -> bool:
    """Say whether a sheet has rows of several cells or of numbers, unlike a sheet of notes."""
    filled = ([cell for cell in row if cell != ""] for row in rows[:200])
    return sum(len(row) > 1 or any(isinstance(c, float) for c in row) for row in filled) > 1


def _unreadable(source: Source) -> InputError:
    return InputError(
        f"{source.name} could not be read as a workbook: it is cut short, damaged, "
        "past the size limits, protected by a password, or another kind of archive."
    )


def _named(names: Sequence[str], wanted: str) -> str:
    if wanted in names:
        return wanted
    if wanted.isdecimal() and 1 <= int(wanted[:9]) <= len(names):
        return names[int(wanted) - 1]
    known = words.listed(map(words.quoted, names), 8)
    raise InputError(f"There is no sheet {words.quoted(wanted)}; the sheets are {known}.")


def _check_size(source: Source) -> None:
    """Refuse a sheet that is too large, since calamine sets aside its cells' whole rectangle."""
    if not source.data.startswith(b"PK"):
        return  # an xls sheet has at most 256 × 65,536 cells
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        limits.check_bytes(sum(m.file_size for m in archive.infolist()), "Unpacked, the workbook")
        for member in archive.namelist():
            if "worksheets/" in member and member.endswith(".xml"):
                _check_sheet(archive, member)


def _check_sheet(archive: zipfile.ZipFile, member: str) -> None:
    rows, columns, carried = 0, 26, b""
    with archive.open(member) as stream:
        while block := stream.read(1 << 20):
            progress.check()
            text, carried = carried + block, block[-200:]
            for letters in set(_FAR_COLUMN.findall(text)):
                columns = max(
                    columns, sum((c - 64) * 26**i for i, c in enumerate(reversed(letters)))
                )
            rows = max([rows, *map(int, _ROW.findall(text[-20_000:]) or _ROW.findall(text))])
            limits.check_shape(rows, columns)


def _column(cells: Sequence[Any], decimal: str | None) -> NDArray[Any]:
    types = set(map(type, cells))
    if types <= {float, int} or (
        types <= {float, int, str} and not any(c for c in cells if isinstance(c, str))
    ):
        return np.array([np.nan if cell == "" else cell for cell in cells], float)
    texts = _texts(cells)
    typed = [cell.strip() for cell in cells if isinstance(cell, str)]
    if (decimal or numerals.decimal_mark(typed)) == ",":
        # Stored numbers are written as the typed ones are, so that one reading suits both.
        pairs = zip(cells, texts, strict=True)
        texts = [
            text.replace(".", ",") if isinstance(cell, float) else text for cell, text in pairs
        ]
    return np.array(texts, object)


def _texts(cells: Sequence[Any]) -> list[str]:
    return [cell.strip() if isinstance(cell, str) else _text(cell) for cell in cells]


def _text(cell: Any) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return words.exact(cell)
    return cell.isoformat(" ") if isinstance(cell, datetime.datetime) else str(cell)
