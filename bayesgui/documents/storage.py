"""The .bayes file: a zip of one JSON manifest and the columns' raw values. See docs/format.md."""

import zipfile
import zlib
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from bayesgui import catalogue, progress
from bayesgui.data import limits
from bayesgui.data.table import MISSING, Column, Kind, Role, Table
from bayesgui.documents.document import Document
from bayesgui.errors import InputError
from bayesgui.files import reason, replacing
from bayesgui.protocol.scene import Asking, Scene
from bayesgui.protocol.topic import Spec

SUFFIX = ".bayes"
VERSION = 1

_MANIFEST = "document.json"
_SNAPSHOT = "scene:"  # begins the key of a table that only scenes still use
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


class _Scene(msgspec.Struct, forbid_unknown_fields=True):
    title: str
    topic: str
    spec: msgspec.Raw
    note: str
    table: str  # the key of the table as the scene saw it; empty for a sample or none
    asking: Asking


class _Header(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)]


class _Manifest(_Header, forbid_unknown_fields=True):
    tab: str
    tables: dict[str, _Table]
    specs: dict[str, msgspec.Raw]
    scenes: list[_Scene]


def save(document: Document, tab: str, path: Path) -> None:
    """Write the document, which will open on the topic `tab`."""
    document = document.self_contained()
    keys = {table: key for key, table in document.own_tables().items()}
    earlier = dict.fromkeys(s.table for s in document.scenes if s.table and s.table not in keys)
    snapshots = {f"{_SNAPSHOT}{number}": table for number, table in enumerate(earlier, 1)}
    keys |= {table: key for key, table in snapshots.items()}
    scenes = [
        _Scene(s.title, s.topic, _raw(s.spec), s.note, keys[s.table] if s.table else "", s.asking)
        for s in document.scenes
    ]
    tables, members = {}, {}
    for index, (key, table) in enumerate({**document.tables, **snapshots}.items()):
        columns = [_Column(c.key, c.name, c.kind, c.role, c.levels) for c in table.columns]
        disabled = table.disabled is not None
        tables[key] = _Table(table.name, table.rows, columns, disabled, table.notes, table.credit)
        for place, column in enumerate(table.columns):
            members[f"{index}/{place}"] = np.ascontiguousarray(column.values, _DTYPES[column.kind])
        if table.disabled is not None:
            members[f"{index}/disabled"] = table.disabled.astype(np.uint8)
    specs = {name: _raw(spec) for name, spec in document.specs.items()}
    manifest = msgspec.json.format(
        msgspec.json.encode(_Manifest(VERSION, tab, tables, specs, scenes))
    )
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
    if not {*manifest.specs, manifest.tab, *(s.topic for s in manifest.scenes)} <= set(
        catalogue.TITLES
    ):
        raise _newer(name)
    specs = {topic: _spec(topic, raw) for topic, raw in manifest.specs.items()}
    for stored in manifest.tables.values():
        limits.check_shape(stored.rows, len(stored.columns))
    tables = {
        key: _table(archive, index, stored)
        for index, (key, stored) in enumerate(manifest.tables.items())
    }
    scenes = tuple(
        Scene(
            s.title,
            s.topic,
            _spec(s.topic, s.spec),
            s.note,
            tables[s.table] if s.table else None,
            s.asking,
        )
        for s in manifest.scenes
    )
    tables = {key: table for key, table in tables.items() if not key.startswith(_SNAPSHOT)}
    wanted = [*specs.values(), *(scene.spec for scene in scenes if scene.table is None)]
    if any(spec.table and spec.table not in tables for spec in wanted):
        raise ValueError("a tab uses a table that is not there")
    return Document(tables, specs, scenes), manifest.tab


def _raw(spec: Spec) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(spec))


def _spec(topic: str, raw: msgspec.Raw) -> Spec:
    spec: Spec = msgspec.json.decode(raw, type=type(catalogue.topic(topic).opening))
    return spec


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
