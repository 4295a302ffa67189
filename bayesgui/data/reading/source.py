"""The bytes to be read, and those bytes as UTF-8."""

import codecs
import locale
import re
import sys
from functools import cached_property
from pathlib import Path
from typing import Self

import chardet

from bayesgui import progress, words
from bayesgui.data import limits
from bayesgui.errors import InputError
from bayesgui.files import reason

_BLOCK = 1 << 20
_DOS_END = b"\x1a"
_LEGACY = locale.getencoding() if sys.platform == "win32" else "cp1252"
# Few, because among more code pages chardet misreads ordinary Western tables.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_CHOOSE = "choose the encoding (--encoding), such as cp1251, shift_jis or gb18030"


class Source:
    """Kept while the import dialog is open, so that the file is fetched and examined once."""

    def __init__(self, name: str, data: bytes, encoding: str | None = None) -> None:
        limits.check_bytes(len(data))
        self.name, self.data, self._known_encoding = name, data, encoding
        self.unpacked: Source | None = None  # an archive's one file, once it is taken out
        self._text: dict[str, bytes] = {}  # by the last encoding that was used
        if not data or data.isspace():
            raise InputError(f"{name} is empty.")

    @classmethod
    def from_path(cls, path: Path) -> Self:
        progress.report(f"Reading {path.name}")
        try:
            limits.check_bytes(path.stat().st_size, path.name)
            with path.open("rb") as stream:
                data = stream.read(path.stat().st_size if path.is_file() else limits.MOST_BYTES + 1)
        except OSError as error:
            raise InputError(f"{path.name or path} could not be read: {reason(error)}.") from error
        return cls(path.name.encode(errors="replace").decode(), data)

    @property
    def title(self) -> str:
        return Path(self.name).stem

    @cached_property
    def encoding(self) -> str:
        found = (
            self._known_encoding
            or chardet.detect(
                self.data.removesuffix(_DOS_END),
                max_bytes=len(self.data),
                include_encodings=(*_UNICODE, _LEGACY),
                compat_names=False,
                no_match_encoding=None,
            )["encoding"]
        )
        if found is None:
            raise InputError(
                f"{self.name} is not in an encoding that can be told from its bytes. If it is "
                f"text, {_CHOOSE}. Otherwise it is binary."
            )
        return found

    def text(self, encoding: str | None) -> bytes:
        """Return the text as UTF-8, with no byte-order mark, and a line feed ending each line."""
        encoding = encoding or self.encoding
        if encoding not in self._text:
            data = self._as_utf8(encoding).removeprefix(codecs.BOM_UTF8).removesuffix(_DOS_END)
            if b"\0" in data:
                raise InputError(
                    f"{self.name} holds zero bytes: it is binary or damaged, not {encoding} text."
                )
            classic_mac = data.count(b"\r", 0, _BLOCK) > 4 * data.count(b"\n", 0, _BLOCK)
            self._text = {encoding: data.replace(b"\r", b"\n") if classic_mac else data}
        return self._text[encoding]

    def encoding_notes(self) -> list[str]:
        """Show a word as it was read, if a code page had to be assumed."""
        text = b"" if self.encoding in _UNICODE else self.text(None)
        if not (found := re.search(rb"[\x80-\xff]", text)):
            return []
        around = text[max(found.start() - 20, 0) : found.start() + 60].decode(errors="ignore")
        word = re.findall(r"[A-Za-z]*[^\0-\x7f][^\0-@]*", around)[0]
        return [
            f"The text is not Unicode, so it is read as {self.encoding}, which gives "
            f"{words.quoted(word)}. If that is garbled, {_CHOOSE}."
        ]

    def _as_utf8(self, encoding: str) -> bytes:
        try:
            b"\0\0\0\0".decode(encoding, "ignore")  # refuses codecs that are not for text
            if encoding == "ascii" and self.data.isascii():
                return self.data
            blocks = (self.data[at : at + _BLOCK] for at in range(0, len(self.data), _BLOCK))
            return b"".join(text.encode() for text in codecs.iterdecode(blocks, encoding))
        except LookupError:
            raise InputError(f"{words.quoted(encoding)} is not the name of an encoding.") from None
        except ValueError:
            raise InputError(
                f"{self.name} is not all {encoding} text: it is cut short, or has another encoding."
            ) from None
