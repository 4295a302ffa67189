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
                data = stream.read(None if path.is_file() else limits.MOST_BYTES + 1)
        except OSError as error:
            raise InputError(f"{path.name or path} could not be read: {reason(error)}.") from error
        return cls(path.name.encode(errors="replace").decode(), data)

    @property
    def title(self) -> str:
        return Path(self.name).stem

    @cached_property
    def encoding(self) -> str:
        data = self.data.removesuffix(b"\x1a")  # the end-of-file mark of old DOS programs
        # Plain ASCII reads the same in all the candidates, so its start speaks for the rest.
        examined = 1 << 14 if data.isascii() else len(data)
        found = (
            self._known_encoding
            or chardet.detect(
                data,
                max_bytes=examined,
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
        """UTF-8 without a byte-order mark: all of it, or only what the first 4 MB hold."""
        encoding = encoding or self.encoding
        data = self.data[:HEAD_BYTES] if head else self.data
        try:
            if not (data.isascii() and encoding in ("utf-8", _LEGACY)):
                b"\0\0\0\0".decode(encoding, "ignore")  # refuses codecs that are not for text
                decoder = codecs.getincrementaldecoder(encoding)()
                data = decoder.decode(data, final=len(data) == len(self.data)).encode()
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
        data = data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
        start = data[: 1 << 18]
        return data.replace(b"\r", b"\n") if start.count(b"\r") > 4 * start.count(b"\n") else data
