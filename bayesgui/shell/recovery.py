"""A copy of unsaved work, kept in the background and offered after a crash.

Each window has a file of its own and holds a lock on it. A file whose lock is free is a crash's.
"""

import os
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from bayesgui import files
from bayesgui.documents import storage
from bayesgui.documents.document import Document
from bayesgui.errors import InputError
from bayesgui.shell.files import Files
from bayesgui.shell.services import Services

_DELAY_MS = 3000
_CELLS_PER_MS = 500  # a large document waits longer, so that the disk is mostly idle


class _Origin(msgspec.Struct):
    """The file that the work belongs to, kept beside the copy."""

    name: bytes | None = None
    stamp: files.Stamp | None = None

    @property
    def path(self) -> Path | None:
        return None if self.name is None else Path(os.fsdecode(self.name))


class Recovery(QObject):
    def __init__(self, services: Services, files: Files) -> None:
        super().__init__(services.window)
        self._services, self._files = services, files
        place = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
        self._folder = Path(place) / "bayesgui" / "recovery"
        self.path = self._folder / f"{os.urandom(8).hex()}{storage.SUFFIX}"
        self._lock = _lock_on(self.path)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.keep)
        services.document.changed.connect(self.follow)

    def keep(self) -> None:
        self._services.runner.submit(
            self, "Keeping a copy for recovery", self._copier(), self._kept, self._failed, False
        )

    def keep_now(self) -> None:
        """Write the copy on this thread, for a process that is about to be ended."""
        if self._services.document.modified:
            with suppress(InputError):
                self._copier()()

    def offer(self) -> None:
        """Offer the newest copy that a crash has left; older ones wait for later launches."""
        files.remove_drafts(self._folder)
        copies = sorted(self._folder.glob(f"*{storage.SUFFIX}"), key=_written, reverse=True)
        for path in copies:
            lock = _lock_on(path)
            if path == self.path or not lock.tryLock(0):
                continue
            origin = _origin_of(path)
            if origin.path:
                files.remove_drafts(origin.path.parent)
            answer = self._services.dialogs.about_recovery(
                origin.path.name if origin.path else "", datetime.fromtimestamp(_written(path))
            )
            if answer == "recover":
                recover = partial(self._recover, path, lock, origin)
                self._services.background("Recovering", partial(storage.load, path), recover)
                return
            if answer == "discard":
                _remove(path)
            lock.unlock()

    def close(self) -> None:
        """Remove the copy at a clean exit, once the runner has stopped."""
        self._timer.stop()
        self._discard()
        self._lock.unlock()

    def follow(self) -> None:
        document = self._services.document
        if not document.modified:
            self._timer.stop()
            self._discard()
        elif not self._timer.isActive():
            cells = sum(table.rows * len(table.columns) for table in document.state.tables.values())
            self._timer.start(_DELAY_MS + cells // _CELLS_PER_MS)

    def _copier(self) -> partial[None]:
        document = self._services.document
        with suppress(OSError):  # saving will say why
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        name = os.fsencode(document.path.absolute()) if document.path else None
        origin = _Origin(name, document.stamp)
        return partial(_copy, document.marked, self._services.tabs.name, origin, self.path)

    def _recover(self, path: Path, lock: QLockFile, origin: _Origin, saved: storage.Saved) -> None:
        def take_over() -> None:
            self._files.begin(saved.document, saved.tab)
            self._lock.unlock()
            self.path, self._lock = path, lock  # so that the work is never without a copy
            self._services.document.mark_saved(None, origin.path, origin.stamp)

        self._files.when_safe(take_over)

    def _kept(self, _: None) -> None:
        if not self._services.document.modified:  # it was saved meanwhile
            self._discard()

    def _failed(self, sentence: str) -> None:
        self._services.announce(f"No copy was kept for recovery. {sentence}")

    def _discard(self) -> None:
        if self._lock.isLocked():
            _remove(self.path)


def _copy(document: Document, tab: str, origin: _Origin, path: Path) -> None:
    storage.save(document, tab, path)
    with files.replacing(path.with_suffix(".json")) as stream:
        stream.write(msgspec.json.encode(origin))


def _origin_of(path: Path) -> _Origin:
    try:
        return msgspec.json.decode(path.with_suffix(".json").read_bytes(), type=_Origin)
    except (OSError, ValueError):
        return _Origin()


def _remove(path: Path) -> None:
    for each in (path.with_suffix(".json"), path):
        each.unlink(missing_ok=True)


def _lock_on(path: Path) -> QLockFile:
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)  # stale only when its process has gone, however long it has run
    return lock


def _written(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0  # another window has just dealt with it
