"""The .bayes file: a zip of one JSON manifest and the columns' raw values. See docs/format.md."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from bayesgui import catalogue, progress, words
from bayesgui.data import derived, limits
from bayesgui.data.cells import Cells
from bayesgui.data.table import MISSING, Column, Kind, Role, Table
from bayesgui.datasets.pairs import paired, second_of
from bayesgui.documents.document import Document
from bayesgui.documents.migrations import VERSION, Plain, migrate
from bayesgui.errors import InputError
from bayesgui.files import MANIFEST, Stamp, reason, replacing
from bayesgui.protocol.pose import Guess
from bayesgui.protocol.scene import Asking, Bookmark, Exercise, Scene
from bayesgui.protocol.topic import AnyResult, Index, Spec

SUFFIX = ".bayes"

Author = Literal["window", "command"]

_SNAPSHOT = "scene:"  # begins the key of a table that only scenes still use
_DTYPES = {"number": "<f8", "category": "<i4", "text": "<i4"}


class _Column(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    key: str
    name: str
    kind: Kind
    role: Role
    levels: tuple[str, ...]
    values: str  # the member that holds them
    dated: bool
    formula: str


class _Table(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    rows: Annotated[int, msgspec.Meta(ge=0)]
    columns: Annotated[list[Index], msgspec.Meta(min_length=1)]  # into the manifest's
    disabled: str | None  # the member that marks them
    notes: tuple[str, ...]
    credit: str
    second: "_Table | None" = None  # on which its models are tested


class _Scene(msgspec.Struct, forbid_unknown_fields=True):
    title: str
    topic: str
    spec: Any
    note: str
    table: str  # the key of the table as the scene saw it; empty for a sample or none
    asking: Asking
    walk: bool = False
    guess: Guess | None = None
    after: Any = None
    exercise: Exercise | None = None


class Manifest(msgspec.Struct, forbid_unknown_fields=True):
    version: int
    author: Author
    tab: str
    columns: list[_Column]
    tables: dict[str, _Table]
    specs: dict[str, Any]
    scenes: list[_Scene]
    bookmark: Bookmark = Bookmark()


class _Header(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)]


@dataclass(frozen=True)
class Saved:
    document: Document
    tab: str  # the topic that it opens on
    author: Author

    def finished(self, topic: str | None = None) -> AnyResult:
        """Solve a tab to the end of its run; by default, the one that the document opens on."""
        name = topic or self.tab
        if name not in self.document.specs:
            used = words.listed(self.document.specs, 8)
            raise InputError(f"The document has no work on {name}; it uses {used}.")
        spec = self.document.spec(name)
        return catalogue.topic(name).finished(spec, self.document.table(spec.table))


def save(
    document: Document,
    tab: str,
    path: Path,
    author: Author = "window",
    expected: Stamp | None = None,
) -> None:
    """Write the document, which will open on the topic `tab`, over the `expected` file."""
    document = document.self_contained(tab)
    keys = {table: key for key, table in document.own_tables().items()}
    earlier = dict.fromkeys(s.table for s in document.scenes if s.table and s.table not in keys)
    snapshots = {f"{_SNAPSHOT}{number}": table for number, table in enumerate(earlier, 1)}
    keys |= {table: key for key, table in snapshots.items()}
    scenes = [
        _Scene(
            *(s.title, s.topic, s.spec, s.note, keys[s.table] if s.table else ""),
            *(s.asking, s.walk, s.guess, s.after, s.exercise),
        )
        for s in document.scenes
    ]
    every = {**document.tables, **snapshots}
    with replacing(path, expected) as stream, zipfile.ZipFile(stream, "w") as archive:
        total = len({column.cells for table in every.values() for column in table.columns})
        members, columns = _Members(archive, f"Saving {path.name}", total), dict[_Column, int]()
        tables = {key: _stored(table, members, columns) for key, table in every.items()}
        # A lesson opens at its beginning, unless that would show answers that were hidden.
        bookmark = document.bookmark if document.bookmark.hidden else Bookmark()
        specs = dict(document.specs)
        manifest = Manifest(VERSION, author, tab, [*columns], tables, specs, scenes, bookmark)
        text = msgspec.json.format(msgspec.json.encode(manifest))
        members.make_room(len(text))
        archive.writestr(MANIFEST, text, zipfile.ZIP_DEFLATED, 1)


def load(path: Path) -> Saved:
    """Read a document of this or any earlier version: decode, migrate, and then validate."""
    with _explaining(path.name), zipfile.ZipFile(path) as archive:
        limits.check_bytes(sum(member.file_size for member in archive.infolist()), "The document")
        plain: Plain = msgspec.json.decode(archive.read(MANIFEST))
        if msgspec.convert(plain, _Header).version > VERSION:
            raise InputError(
                f"{path.name} was saved by a newer bayesgui; update this one to open it."
            )

        @cache
        def cells(member: str, dtype: str) -> Cells:
            progress.report(f"Opening {path.name}")
            return Cells(np.frombuffer(archive.read(member), dtype))

        plain = migrate(plain, lambda member, dtype: cells(member, dtype).array)
        manifest = msgspec.convert(plain, Manifest)
        columns = [_column(c, cells(c.values, _DTYPES[c.kind])) for c in manifest.columns]
        tables = {key: _table(stored, columns, cells) for key, stored in manifest.tables.items()}
        return Saved(_document(manifest, tables), _topic(manifest.tab), manifest.author)


class _Members:
    """Writes each distinct array into the archive once."""

    def __init__(self, archive: zipfile.ZipFile, doing: str, total: int) -> None:
        self._archive, self._doing, self._total = archive, doing, total
        self._names: dict[Cells, str] = {}
        self._alike: dict[tuple[str, int, bytes], list[Cells]] = {}  # by type, length and a glimpse
        self._size = 0

    def name(self, cells: Cells, dtype: str) -> str:
        if cells not in self._names:
            progress.report(self._doing, min(len(self._names) / self._total, 1))
            data = _bytes(cells, dtype)
            alike = self._alike.setdefault((dtype, len(data), data[::997].tobytes()), [])
            twin = next((one for one in alike if np.array_equal(_bytes(one, dtype), data)), None)
            self._names[cells] = f"values/{len(self._names)}" if twin is None else self._names[twin]
            if twin is None:
                alike.append(cells)
                self.make_room(len(data))
                self._archive.writestr(self._names[cells], data.data)
        return self._names[cells]

    def make_room(self, size: int) -> None:
        self._size += size
        limits.check_bytes(self._size, "The document, with all its tables,")


def _bytes(cells: Cells, dtype: str) -> NDArray[np.uint8]:
    return np.ascontiguousarray(cells.array, dtype).view(np.uint8)


def _stored(table: Table, members: _Members, columns: dict[_Column, int]) -> _Table:
    places = []
    for c in table.columns:
        values = members.name(c.cells, _DTYPES[c.kind])
        stored = _Column(c.key, c.name, c.kind, c.role, c.levels, values, c.dated, c.formula)
        places.append(columns.setdefault(stored, len(columns)))
    disabled = None if table.switches is None else members.name(table.switches, "u1")
    second = _stored(other, members, columns) if (other := second_of(table)) else None
    return _Table(table.name, table.rows, places, disabled, table.notes, table.credit, second)


def _column(stored: _Column, cells: Cells) -> Column:
    values = cells.array
    if stored.kind == "number":
        invalid = np.isinf(values)
    else:
        invalid = (values < MISSING) | (values >= len(stored.levels))
    if invalid.any() or (stored.dated and stored.kind != "number"):
        raise ValueError("a column holds an impossible value")
    column = Column(stored.key, stored.name, stored.kind, cells, stored.levels, stored.role)
    return replace(column, dated=stored.dated, formula=stored.formula)


def _table(stored: _Table, every: list[Column], read: Callable[[str, str], Cells]) -> Table:
    disabled = read(stored.disabled, "u1") if stored.disabled else None
    limits.check_shape(stored.rows, len(stored.columns))
    columns = tuple(every[place] for place in stored.columns)
    parts = [column.cells for column in columns] + ([] if disabled is None else [disabled])
    if any(len(cells) != stored.rows for cells in parts):
        raise ValueError("a column has the wrong length")
    if len({column.key for column in columns}) < len(columns):
        raise ValueError("two columns share a key")
    progress.check()
    try:
        derived.check(columns)
    except InputError as error:
        raise ValueError(str(error).removesuffix(".")) from None
    switches = None if disabled is None else disabled.derived("marks", lambda a: Cells(a != 0))
    table = Table(stored.name, columns, switches, stored.notes, stored.credit)
    return paired(table, _table(stored.second, every, read)) if stored.second else table


def _document(manifest: Manifest, tables: dict[str, Table]) -> Document:
    specs = {topic: _spec(topic, fields) for topic, fields in manifest.specs.items()}
    scenes = tuple(
        Scene(
            s.title,
            s.topic,
            _spec(s.topic, s.spec),
            s.note,
            tables[s.table] if s.table else None,
            s.asking,
            s.walk,
            s.guess,
            None if s.after is None else _spec(s.topic, s.after),
            s.exercise,
        )
        for s in manifest.scenes
    )
    tables = {key: table for key, table in tables.items() if not key.startswith(_SNAPSHOT)}
    wanted = [*specs.values(), *(spec for scene in scenes for spec in scene.on_samples)]
    if any(spec.table and spec.table not in tables for spec in wanted):
        raise ValueError("a tab uses a table that is not there")
    return Document(tables, specs, scenes, manifest.bookmark)


def _spec(topic: str, fields: Any) -> Spec:
    spec: Spec = msgspec.convert(fields, type(catalogue.topic(_topic(topic)).opening))
    return spec


def _topic(name: str) -> str:
    if name not in catalogue.TITLES:
        raise ValueError(f"there is no topic {name}")
    return name


@contextmanager
def _explaining(name: str) -> Iterator[None]:
    """A migration meets data that is not yet validated, so a wrong type is damage too."""
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{name} could not be read: {reason(error)}.") from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        ValueError,
        TypeError,
        AttributeError,
        RuntimeError,
    ) as error:
        detail = " ".join(str(error).strip("\"'").split())[:200]
        raise InputError(f"{name} is damaged or is not a bayesgui document ({detail}).") from error
