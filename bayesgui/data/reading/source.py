"""The bytes to be read, and those bytes as UTF-8."""

import codecs
import locale
import sys
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import chardet

from bayesgui import progress, words
from bayesgui.data import limits
from bayesgui.errors import InputError
from bayesgui.files import reason

HEAD_BYTES = 1 << 22
_WINDOW, _TELLING = 1 << 16, 1 << 20
_DOS_END = b"\x1a"
_LEGACY = locale.getencoding() if sys.platform == "win32" else "cp1252"
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", _LEGACY)


class Source:
    """Kept while the import dialog is open, so that the file is fetched and examined once."""

    def __init__(self, name: str, data: bytes, encoding: str | None = None) -> None:
        limits.check_bytes(len(data))
        self.name, self.data, self._known_encoding = name, data, encoding
        self.sheets: dict[str, list[list[Any]]] = {}  # a workbook's, as they are loaded
        if not data or data.isspace():
            raise InputError(f"{name} is empty.")

    @classmethod
    def from_path(cls, path: Path) -> Self:
        progress.report(f"Reading {path.name}")
        try:
            limits.check_bytes(path.stat().st_size, path.name)
            with path.open("rb") as stream:
                # Skipped here, since cutting it off later would copy the whole file.
                marked = stream.peek(3).startswith(codecs.BOM_UTF8) and stream.read(3)
                data = stream.read(path.stat().st_size if path.is_file() else limits.MOST_BYTES + 1)
        except OSError as error:
            raise InputError(f"{path.name or path} could not be read: {reason(error)}.") from error
        return cls(path.name.encode(errors="replace").decode(), data, "utf-8" if marked else None)

    @property
    def title(self) -> str:
        return Path(self.name).stem

    @cached_property
    def encoding(self) -> str:
        found = (
            self._known_encoding
            or chardet.detect(
                _telling_parts(self.data),
                max_bytes=2 * _TELLING,
                include_encodings=_ENCODINGS,
                compat_names=False,
                no_match_encoding=None,
            )["encoding"]
        )
        if found is None:
            raise InputError(
                f"{self.name} is not a table that can be read: it is binary, or text in an "
                "unusual encoding, which you can choose."
            )
        return found

    def text(self, encoding: str | None, head: bool = False) -> bytes:
        """Return UTF-8 with no byte-order mark: all of it, or only what the first 4 MB hold."""
        encoding = encoding or self.encoding
        data = self.data[:HEAD_BYTES] if head else self.data
        try:
            data = _as_utf8(data, encoding, complete=len(data) == len(self.data))
        except LookupError:
            raise InputError(f"{words.quoted(encoding)} is not the name of an encoding.") from None
        except ValueError:
            raise InputError(
                f"{self.name} is not all {encoding} text: it is cut short, or has another encoding."
            ) from None
        if b"\0" in data:
            raise InputError(
                f"{self.name} holds zero bytes, so it is binary or damaged, not {encoding} text."
            )
        data = data.removeprefix(codecs.BOM_UTF8).removesuffix(_DOS_END)
        start = data[: 1 << 18]
        return data.replace(b"\r", b"\n") if start.count(b"\r") > 4 * start.count(b"\n") else data


def _telling_parts(data: bytes) -> bytes:
    """Return the start, and the stretches of the whole file that are not plain ASCII.

    Nothing else can tell the candidates apart, and chardet would hold up the window to read it.
    """
    parts, at = list[bytes](), 0
    while at < len(data) and sum(map(len, parts)) < _TELLING:
        window = data[at : data.find(b"\n", at + _WINDOW) + 1 or len(data)]
        if at == 0 and b"\0" in window:
            return data[:_WINDOW]  # UTF-16, which must not be cut at a line's end, or binary
        if at == 0 or not window.isascii():
            parts.append(window)
        at += len(window)
    return b"".join(parts).removesuffix(_DOS_END)


def _as_utf8(data: bytes, encoding: str, complete: bool) -> bytes:
    b"\0\0\0\0".decode(encoding, "ignore")  # refuses codecs that are not for text
    name = codecs.lookup(encoding).name
    if name in ("utf-8", "cp1252") and data.isascii():
        return data
    decoder, parts = codecs.getincrementaldecoder(name)(), []
    for start in range(0, len(data), _TELLING):
        progress.check()
        text = decoder.decode(
            data[start : start + _TELLING], complete and start + _TELLING >= len(data)
        )
        if not name.startswith("utf-8"):
            parts.append(text.encode())
    return data if name.startswith("utf-8") else b"".join(parts)
