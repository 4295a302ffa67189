"""A copy of unsaved work, kept in the background and offered after a crash.

Each window has a file of its own and holds a lock on it. A file whose lock is free is a crash's.
"""

import secrets
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from bayesgui.documents import storage
from bayesgui.documents.document import Document
from bayesgui.shell.files import Files
from bayesgui.shell.services import Services

_DELAY_MS = 3000
_CELLS_PER_MS = 500  # a large document waits longer, so that the disk is mostly idle


class Recovery(QObject):
    def __init__(self, services: Services, files: Files) -> None:
        super().__init__(services.window)
        self._services, self._files = services, files
        place = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
        self._folder = Path(place) / "bayesgui" / "recovery"
        self.path = self._folder / f"{secrets.token_hex(8)}{storage.SUFFIX}"
        self._lock = _lock_on(self.path)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.keep)
        services.document.changed.connect(self.follow)

    def keep(self) -> None:
        services = self._services
        with suppress(OSError):  # saving will say why
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        work = partial(storage.save, services.document.state, services.tabs.name, self.path)
        services.runner.submit(
            self, "Keeping a copy for recovery", work, self._kept, self._failed, patient=False
        )

    def offer(self) -> None:
        """The newest copy that a crash has left, if any; older ones wait for later launches."""
        copies = sorted(self._folder.glob(f"*{storage.SUFFIX}"), key=_written, reverse=True)
        for path in copies:
            lock = _lock_on(path)
            if path == self.path or not lock.tryLock(0):
                continue
            answer = self._services.dialogs.about_recovery(datetime.fromtimestamp(_written(path)))
            if answer == "recover":
                self._services.background(
                    "Recovering", partial(storage.load, path), partial(self._recover, path, lock)
                )
                return
            if answer == "discard":
                path.unlink(missing_ok=True)
            lock.unlock()

    def close(self) -> None:
        """For a clean exit, once the runner has stopped."""
        self._timer.stop()
        self._discard()
        self._lock.unlock()

    def _recover(self, path: Path, lock: QLockFile, found: tuple[Document, str]) -> None:
        def adopt() -> None:
            self._files.begin(found[0], tab=found[1])
            self._lock.unlock()
            self.path, self._lock = path, lock  # so that the work is never without a copy
            self._services.document.mark_saved(Document(), None)

        self._files.when_safe(adopt)

    def follow(self) -> None:
        document = self._services.document
        if not document.modified:
            self._timer.stop()
            self._discard()
        elif not self._timer.isActive():
            cells = sum(table.rows * len(table.columns) for table in document.state.tables.values())
            self._timer.start(_DELAY_MS + cells // _CELLS_PER_MS)

    def _kept(self, _: None) -> None:
        if not self._services.document.modified:  # it was saved meanwhile
            self._discard()

    def _failed(self, sentence: str) -> None:
        self._services.announce(f"No copy was kept for recovery. {sentence}")

    def _discard(self) -> None:
        if self._lock.isLocked():
            self.path.unlink(missing_ok=True)


def _lock_on(path: Path) -> QLockFile:
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)  # stale only when its process has gone, however long it has run
    return lock


def _written(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0  # another window has just dealt with it
