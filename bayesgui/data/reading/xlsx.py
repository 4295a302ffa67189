"""What calamine does not say of a zipped workbook, found in its XML before a sheet is loaded.

calamine sets aside the whole rectangle of a sheet's cells, so its size must be known first.
"""

import io
import posixpath
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from xml.etree import ElementTree

import numpy as np

from bayesgui import progress, words
from bayesgui.data import limits
from bayesgui.data.reading import strays

# Filled cells: those far to the right, any by its row, and any whole.
_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})[0-9]+"[^>]*(?<!/)>')
_ROW = re.compile(rb' r="[A-Z]+([0-9]{1,12})"[^>]*(?<!/)>')
_CELL = re.compile(
    rb'<((?:\w+:)?c)\b[^>]*? r="([A-Z]{1,3})([0-9]{1,12})"[^>]*(?<!/)>.*?</\1>', re.S
)
# A formula's cell, up to its stored value.
_FORMULA = re.compile(
    rb' r="([A-Z]+[0-9]+)"([^>]*)><((?:\w+:)?)f\b[^>]*(?:/>|>[^<]*</\3f>)(?:<\3v>([^<]*))?'
)
_SPANNED = re.compile(rb'number-rows-spanned="(?!1")')
_SMALL = 1_000_000  # cells that cost little, however few are filled


def checked(data: bytes) -> tuple[bytes, dict[str, list[str]]]:
    """Return the workbook without far stray cells, and notes by sheet; "" is for every sheet."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_bytes(sum(m.file_size for m in archive.infolist()), "Unpacked, the workbook")
        notes, trimmed = dict[str, list[str]](), {}
        for member in archive.infolist():
            path = member.filename
            if "worksheets/" in path and path.endswith(".xml"):
                rows, columns, notes[path] = _survey(_blocks(archive, path))
                if rows * columns > max(member.file_size, _SMALL) or columns > limits.MOST_COLUMNS:
                    trimmed[path], rows, columns, note = _without_strays(archive.read(path))
                    notes[path] += note
                limits.check_shape(rows, columns)
        named = {name: notes.get(path, []) for name, path in _sheet_paths(archive).items()}
        if "content.xml" in archive.namelist():
            spanned = any(map(_SPANNED.search, _blocks(archive, "content.xml")))
            remark = "In an ods file, a merged cell gives its value only to its first row."
            named[""] = [remark] if spanned else []
        return _repacked(archive, trimmed) if trimmed else data, named


def _blocks(archive: zipfile.ZipFile, path: str) -> Iterator[bytes]:
    """Yield the XML in pieces that end with a row."""
    pending = b""
    with archive.open(path) as stream:
        while block := stream.read(1 << 20):
            progress.check()
            cut = block.rfind(b"row>") + 1 or max(block.rfind(b"<"), 0)
            yield pending + block[:cut]
            pending = block[cut:]
    yield pending


def _survey(blocks: Iterator[bytes]) -> tuple[int, int, list[str]]:
    """Return the most rows and columns that a sheet may have, and a note on its formulas."""
    rows, columns, values, examples = 0, 26, Counter[str](), dict[str, str]()
    for text in blocks:
        columns = max([columns, *map(_number, set(_FAR_COLUMN.findall(text)))])
        rows = max([rows, *map(int, _ROW.findall(text[-20_000:]) or _ROW.findall(text))])
        for place, marks, _, value in (
            _FORMULA.findall(text) if b"<f" in text or b":f" in text else ()
        ):
            state = "zero" if value == b"0" else "held" if value or b'"str"' in marks else "none"
            values[state] += 1
            examples.setdefault(state, place.decode())
    remedy = "Open the workbook in a spreadsheet program and save it, to have them worked out."
    if values["none"]:
        count = words.counted(values["none"], "formula")
        problem = f"No value is stored for {count}, starting in {examples['none']}"
        return rows, columns, [f"{problem}, so those cells are missing. {remedy}"]
    if values["zero"] > 1 and not values["held"]:  # as XlsxWriter leaves them
        problem = f"Every formula, starting in {examples['zero']}, has the stored value 0"
        return rows, columns, [f"{problem}, which may be a placeholder. {remedy}"]
    return rows, columns, []


def _number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _without_strays(text: bytes) -> tuple[bytes, int, int, list[str]]:
    """Return a sheet's XML without its stray cells, its rows and columns then, and a note."""
    found = (
        (int(cell[3]) - 1, _number(cell[2]) - 1, *cell.span()) for cell in _CELL.finditer(text)
    )
    rows, columns, starts, stops = np.fromiter(found, np.dtype((np.int64, 4))).T
    stray = strays.find(rows, columns)
    pieces = zip([0, *stops[stray]], [*starts[stray], len(text)], strict=True)
    height, width = (int(lines[~stray].max(initial=0)) + 1 for lines in (rows, columns))
    note = strays.note(rows[stray], columns[stray])
    return b"".join(text[start:stop] for start, stop in pieces), height, width, note


def _sheet_paths(archive: zipfile.ZipFile) -> dict[str, str]:
    parts = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
    if not set(parts) <= set(archive.namelist()):
        return {}
    book, links = (ElementTree.fromstring(archive.read(part)) for part in parts)
    paths = {link.get("Id"): posixpath.join("/xl", link.get("Target", ""))[1:] for link in links}
    return {
        sheet.get("name", ""): paths.get(value, "")
        for sheet in book.iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }


def _repacked(archive: zipfile.ZipFile, replaced: dict[str, bytes]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as copy:
        for path in archive.namelist():
            copy.writestr(path, replaced.get(path) or archive.read(path))
    return stream.getvalue()
