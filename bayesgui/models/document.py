"""The open document, its history, and the rows that are selected."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from bayesgui.arrays import Ints
from bayesgui.data import samples
from bayesgui.documents.document import Document
from bayesgui.files import Stamp
from bayesgui.models.history import History
from bayesgui.protocol.topic import AnyResult

_NO_ROWS: Ints = np.empty(0, np.intp)


class DocumentModel(QObject):
    changed = Signal()
    replaced = Signal()  # by another document altogether
    selection_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History(Document())
        self._saved = [self.state]  # the file's state, and those that it can give again
        self.bookmark = self.state.bookmark  # which is kept out of the history
        self.path: Path | None = None
        self.stamp: Stamp | None = None  # of the file, as this window last read or wrote it
        self.seen: dict[str, AnyResult] = {}  # by topic: the result that its tab last showed
        self._selection = ("", 0, _NO_ROWS)  # the table's key, its length then, and the rows

    @property
    def state(self) -> Document:
        return self.history.state

    @property
    def marked(self) -> Document:
        """The state with the lesson's place in it, to save or to export."""
        return replace(self.state, bookmark=self.bookmark)

    @property
    def modified(self) -> bool:
        return not any(self.state is saved for saved in self._saved)

    def commit(self, text: str, state: Document, merge: bool = False) -> None:
        """Make `state` current, as one undoable step called `text`.

        With `merge`, it joins the step before if that has the same text and no gesture has ended.
        """
        self.history.push(text, state, merge)
        self._show()

    def browse(self, text: str, state: Document) -> None:
        """Commit a state that the document can give again, so that it is no unsaved work."""
        if state != self.state:
            if not self.modified:
                self._saved.append(state)
            self.commit(text, state)

    def end_gesture(self) -> None:
        self.history.gesture = ""

    def undo(self) -> None:
        self.go_to(self.history.place - 1)

    def redo(self) -> None:
        self.go_to(self.history.place + 1)

    def go_to(self, place: int) -> None:
        """Undo or redo until that many steps are done."""
        self.history.go_to(place)
        self._show()

    def reset(self, state: Document, path: Path | None = None, stamp: Stamp | None = None) -> None:
        self._selection = ("", 0, _NO_ROWS)
        self.history, self._saved, self.path, self.stamp = History(state), [state], path, stamp
        self.bookmark = state.bookmark
        self.seen.clear()
        self.replaced.emit()
        self.changed.emit()
        self.selection_changed.emit()

    def mark_saved(self, state: Document | None, path: Path | None, stamp: Stamp | None) -> None:
        """Record what is on disk: `state`, which may no longer be current, or None if unknown."""
        self._saved, self.path, self.stamp = [state] if state else [], path, stamp
        self.end_gesture()
        self.changed.emit()

    def selection(self, key: str) -> Ints:
        """Return the selected rows of a table, in order."""
        return self._selection[2] if key == self._selection[0] else _NO_ROWS

    def select(self, key: str, rows: Ints) -> None:
        self._selection = (key, self.state.table(key).rows, np.sort(rows))
        self.selection_changed.emit()

    def _show(self) -> None:
        state, (key, length, _) = self.state, self._selection
        gone = key not in state.tables and not key.startswith(samples.PREFIX)
        if key and (gone or state.table(key).rows != length):
            self._selection = ("", 0, _NO_ROWS)
            self.selection_changed.emit()
        self.changed.emit()
