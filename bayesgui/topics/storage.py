"""The .bayes file: a zip of one JSON manifest and the columns' raw values. See docs/format.md."""

import zipfile
import zlib
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from bayesgui import progress
from bayesgui.data import limits
from bayesgui.data.table import MISSING, Column, Kind, Role, Table
from bayesgui.errors import InputError
from bayesgui.files import reason, replacing
from bayesgui.topics import catalogue
from bayesgui.topics.document import Document
from bayesgui.topics.topic import Spec

SUFFIX = ".bayes"
VERSION = 1

_MANIFEST = "document.json"
_DTYPES = {"number": "<f8", "category": "<i4", "text": "<i4"}


class _Column(msgspec.Struct, forbid_unknown_fields=True):
    key: str
    name: str
    kind: Kind
    role: Role
    levels: tuple[str, ...]


class _Table(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    rows: Annotated[int, msgspec.Meta(ge=0)]
    columns: Annotated[list[_Column], msgspec.Meta(min_length=1)]
    has_disabled: bool
    notes: tuple[str, ...]
    credit: str


class _Header(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)]


class _Manifest(_Header, forbid_unknown_fields=True):
    tab: str
    tables: dict[str, _Table]
    specs: dict[str, msgspec.Raw]


def save(document: Document, tab: str, path: Path) -> None:
    """Write the document, which will open on the topic `tab`."""
    document = document.self_contained()
    tables, members = {}, {}
    for index, (key, table) in enumerate(document.tables.items()):
        columns = [_Column(c.key, c.name, c.kind, c.role, c.levels) for c in table.columns]
        disabled = table.disabled is not None
        tables[key] = _Table(table.name, table.rows, columns, disabled, table.notes, table.credit)
        for place, column in enumerate(table.columns):
            members[f"{index}/{place}"] = np.ascontiguousarray(column.values, _DTYPES[column.kind])
        if table.disabled is not None:
            members[f"{index}/disabled"] = table.disabled.astype(np.uint8)
    specs = {name: msgspec.Raw(msgspec.json.encode(spec)) for name, spec in document.specs.items()}
    manifest = msgspec.json.format(msgspec.json.encode(_Manifest(VERSION, tab, tables, specs)))
    size = len(manifest) + sum(values.nbytes for values in members.values())
    limits.check_bytes(size, "The document, with all its tables,")
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(_MANIFEST, manifest, zipfile.ZIP_DEFLATED, 1)
        for done, (name, values) in enumerate(members.items()):
            progress.report(f"Saving {path.name}", done / len(members))
            archive.writestr(name, values.view(np.uint8).data)


def load(path: Path) -> tuple[Document, str]:
    """The document, and the topic that it opens on."""
    try:
        with zipfile.ZipFile(path) as archive:
            limits.check_bytes(sum(m.file_size for m in archive.infolist()), "The document")
            return _read(archive, path.name)
    except OSError as error:
        raise InputError(f"{path.name} could not be read: {reason(error)}.") from error
    except msgspec.ValidationError as error:
        newer = "unknown field" in str(error)
        raise _newer(path.name) if newer else _damaged(path.name, error) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError) as error:
        raise _damaged(path.name, error) from error


def _read(archive: zipfile.ZipFile, name: str) -> tuple[Document, str]:
    text = archive.read(_MANIFEST)
    if msgspec.json.decode(text, type=_Header).version > VERSION:
        raise _newer(name)
    manifest = msgspec.json.decode(text, type=_Manifest)
    if not {*manifest.specs, manifest.tab} <= set(catalogue.TITLES):
        raise _newer(name)
    specs: dict[str, Spec] = {
        topic: msgspec.json.decode(raw, type=type(catalogue.topic(topic).opening))
        for topic, raw in manifest.specs.items()
    }
    if any(spec.table and spec.table not in manifest.tables for spec in specs.values()):
        raise ValueError("a tab uses a table that is not there")
    for stored in manifest.tables.values():
        limits.check_shape(stored.rows, len(stored.columns))
    tables = {
        key: _table(archive, index, stored)
        for index, (key, stored) in enumerate(manifest.tables.items())
    }
    return Document(tables, specs), manifest.tab


def _table(archive: zipfile.ZipFile, index: int, stored: _Table) -> Table:
    def member(name: object, dtype: str) -> np.ndarray:
        values = np.frombuffer(archive.read(f"{index}/{name}"), dtype)
        if len(values) != stored.rows:
            raise ValueError("a column has the wrong length")
        return values

    columns = []
    for place, column in enumerate(stored.columns):
        progress.report("Opening the document", place / len(stored.columns))
        values = member(place, _DTYPES[column.kind])
        if column.kind == "number":
            invalid = np.isinf(values)
        else:
            invalid = (values < MISSING) | (values >= len(column.levels))
        if invalid.any():
            raise ValueError("a column holds an impossible value")
        columns.append(
            Column(column.key, column.name, column.kind, values, column.levels, column.role)
        )
    if len({column.key for column in columns}) < len(columns):
        raise ValueError("two columns share a key")
    disabled = member("disabled", "u1") != 0 if stored.has_disabled else None
    return Table(stored.name, tuple(columns), disabled, stored.notes, stored.credit)


def _newer(name: str) -> InputError:
    return InputError(f"{name} was saved by a newer bayesgui; update this one to open it.")


def _damaged(name: str, error: Exception) -> InputError:
    detail = " ".join(str(error).strip("\"'").split())[:200]
    return InputError(f"{name} is damaged or is not a bayesgui document ({detail}).")
