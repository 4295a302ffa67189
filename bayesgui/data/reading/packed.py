"""A table inside gzip, bzip2, xz or a zip."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from bayesgui import progress, words
from bayesgui.data import limits
from bayesgui.data.reading import formats
from bayesgui.data.reading.damage import refusing
from bayesgui.data.reading.source import Source
from bayesgui.errors import InputError

_STREAMS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_HIDDEN = re.compile(r"(^|/)(\.[^./]|__MACOSX/|Thumbs\.db$)|/$")
_ABOUT = re.compile(r"(?i)(^|/)(read_?me|licen[cs]e|index$)[^/]*$|\.(names|md|pdf|html?|docx?)$")


def unpack(source: Source) -> Source:
    """Return the one file that the source holds, or the source itself if it is not packed."""
    with refusing(f"{source.name} could not be unpacked: it is cut short, damaged or encrypted."):
        source.unpacked = source.unpacked or _inside(source)
    inner = source.unpacked or source
    if _is_zip(inner) or any(re.match(magic, inner.data) for magic in _STREAMS):
        raise InputError(f"{source.name} is one archive inside another. Unpack it first.")
    return inner


def _is_zip(source: Source) -> bool:
    return source.data.startswith(_ZIP) and not formats.reader_for(source)


def _inside(source: Source) -> Source | None:
    if _is_zip(source):
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            member = _table_in(archive, source.name)
            limits.check_bytes(member.file_size, f"Unpacked, {source.name}")
            with archive.open(member) as stream:
                return Source(PurePosixPath(member.filename).name, stream.read(member.file_size))
    for magic, opened in _STREAMS.items():
        if re.match(magic, source.data):
            # A stream need not state its size truly, so it is measured before it is kept.
            with opened(io.BytesIO(source.data)) as stream:
                while stream.read(1 << 20):
                    progress.report(f"Unpacking {source.name}")
                    if stream.tell() > limits.MOST_BYTES:
                        raise InputError(f"Unpacked, {source.name} is past the limit of 1 GB.")
                stream.seek(0)
                return Source(re.sub(r"(?i)\.(gz|bz2|xz)$", "", source.name), stream.read())
    return None


def _table_in(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    files = [member for member in archive.infolist() if not _HIDDEN.search(member.filename)]
    tables = [member for member in files if not _ABOUT.search(member.filename)] or files
    if len(tables) == 1:
        return tables[0]
    if not tables:
        raise InputError(f"{name} is a zip with no files in it.")
    names = words.listed((words.quoted(member.filename) for member in tables[:3]), 3, len(tables))
    raise InputError(f"{name} is a zip of several files: {names}. Unpack it, and open one.")
