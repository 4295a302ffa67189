"""Formats that are not read, known by their first bytes so that a refusal can name them."""

import re

from bayesgui.errors import InputError

_SAVE = "Save the table as CSV from the program that made it."
_COPY = "Copy the table's cells and paste them, or save them as CSV from a spreadsheet."
_FROM_R = "In R, save the table with write.csv."
_UNPACK = "Unpack it, and open the table."
_LEAD = rb"(?i)\s*+(?><!--.*?-->\s*+)*+"
_FORMATS = (
    (rb"%PDF-\d", "a PDF", _COPY),
    (rb"\x89PNG\r\n", "a PNG image", _SAVE),
    (rb"\xff\xd8\xff", "a JPEG image", _SAVE),
    (rb"GIF8[79]a", "a GIF image", _SAVE),
    (rb"II\*\0|MM\0\*", "a TIFF image", _SAVE),
    (rb"RIFF....WEBP", "a WebP image", _SAVE),
    (rb"BM....\0\0\0\0..\0\0", "a BMP image", _SAVE),
    (rb"RD[ABX][23]\n[ABX]\n", "an RData file", _FROM_R),
    (rb"X\n\0\0\0[\x02\x03]", "an RDS file", _FROM_R),
    (rb"SQLite format 3\0", "an SQLite database", _SAVE),
    (rb"\0\x01\0\0Standard (Jet|ACE) DB", "an Access database", _SAVE),
    (rb"MATLAB \d\.\d MAT-file", "a MATLAB file", _SAVE),
    (rb"\x89HDF\r\n", "an HDF5 file", _SAVE),
    (rb"CDF[\x01\x02\x05]", "a NetCDF file", _SAVE),
    (rb"ARROW1\0|FEA1\0", "a Feather file", _SAVE),
    (rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB", "a SAS file", _SAVE),
    (rb"\x80[\x02-\x05][\x95c(\]}]", "a Python pickle", _SAVE),
    (rb"\{\\rtf", "an RTF document", _COPY),
    (rb"7z\xbc\xaf", "a 7-Zip archive", _UNPACK),
    (rb"Rar!\x1a\x07", "a RAR archive", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "a Zstandard archive", _UNPACK),
    (rb".{257}ustar(\0| +\0)", "a tar archive", _UNPACK),
    (rb"MIME-Version: 1", "an HTML archive (MHTML)", _COPY),
    (_LEAD + rb"<(!doctype html|(html|head|body|meta|style|table|div)[\s>])", "HTML", _COPY),
    (_LEAD + rb"<(\?xml\s|!doctype\s|[\w:]++(\s[^<>]*+)?>(\r?\n\s*+)?<\w)", "XML", _SAVE),
)
_ZIPPED = (  # by a name in the zip's directory
    (b"word/document.xml", "a Word document"),
    (b"ppt/presentation.xml", "a PowerPoint presentation"),
    (b"Index/Document.iwa", "a Numbers or Pages document"),
)


def refuse(name: str, data: bytes) -> None:
    """Raise if the data begin as one of these formats does."""
    start = data[:4096].removeprefix(b"\xef\xbb\xbf")
    for signature, kind, advice in _FORMATS:
        if re.match(signature, start, re.DOTALL):
            raise _refusal(name, kind, advice)


def refuse_documents(name: str, data: bytes) -> None:
    """Raise if the data are an office document, which is a zip much as a workbook is."""
    for member, kind in _ZIPPED:
        if data.startswith(b"PK\x03\x04") and member in data[-(1 << 16) :]:
            raise _refusal(name, kind, _COPY)


def _refusal(name: str, kind: str, advice: str) -> InputError:
    return InputError(f"{name} is {kind}, which bayesgui does not read. {advice}")
