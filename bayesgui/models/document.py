"""The open document, its history, and the rows that are selected."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from bayesgui.arrays import Ints
from bayesgui.data import samples
from bayesgui.documents.document import Document

_NO_ROWS: Ints = np.empty(0, np.intp)


class DocumentModel(QObject):
    changed = Signal()
    replaced = Signal()  # by another document altogether
    selection_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.state = self._saved = Document()
        self.path: Path | None = None
        self.history = QUndoStack(self)
        self._gesture = 0
        self._selection = ("", 0, _NO_ROWS)  # the table's key, its length then, and the rows

    @property
    def modified(self) -> bool:
        return self.state is not self._saved

    def commit(self, text: str, state: Document, merge: bool = False) -> None:
        """Make `state` current, as one undoable step called `text`.

        With `merge`, it joins the step before if that has the same text and no gesture has ended.
        """
        if not merge:
            self.end_gesture()
        self.history.push(_Swap(self, text, state, self._gesture))
        if not merge:
            self.end_gesture()

    def browse(self, text: str, state: Document) -> None:
        """`commit` a state that the document can give again, so that it is no unsaved work."""
        if state != self.state:
            if not self.modified:
                self._saved = state
            self.commit(text, state)

    def end_gesture(self) -> None:
        self._gesture += 1

    def reset(self, state: Document, path: Path | None) -> None:
        self._selection = ("", 0, _NO_ROWS)
        self.state = state
        self.history.clear()
        self.replaced.emit()
        self.mark_saved(state, path)
        self.selection_changed.emit()

    def mark_saved(self, state: Document, path: Path | None) -> None:
        """Record that `state`, which may no longer be current, is what is on disk."""
        self._saved, self.path = state, path
        self.end_gesture()
        self.changed.emit()

    def selection(self, key: str) -> Ints:
        """The selected rows of a table, in order."""
        return self._selection[2] if key == self._selection[0] else _NO_ROWS

    def select(self, key: str, rows: Ints) -> None:
        self._selection = (key, self.state.table(key).rows, np.sort(rows))
        self.selection_changed.emit()

    def show(self, state: Document) -> None:
        """Make `state` current without recording it; for the history's use."""
        self.state = state
        key, length, _ = self._selection
        gone = key not in state.tables and not key.startswith(samples.PREFIX)
        if key and (gone or state.table(key).rows != length):
            self._selection = ("", 0, _NO_ROWS)
            self.selection_changed.emit()
        self.changed.emit()


class _Swap(QUndoCommand):
    """The only undo command: documents are immutable, so it holds the one before and after."""

    def __init__(self, model: DocumentModel, text: str, after: Document, gesture: int) -> None:
        super().__init__(text)
        self._model, self._before, self.after, self.gesture = model, model.state, after, gesture

    def id(self) -> int:
        return 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Swap) or (other.gesture, other.text()) != (
            self.gesture,
            self.text(),
        ):
            return False
        self.after = other.after
        return True

    def redo(self) -> None:
        self._model.show(self.after)

    def undo(self) -> None:
        self._model.end_gesture()
        self._model.show(self._before)
