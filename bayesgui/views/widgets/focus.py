"""The keyboard's focus: the order of the Tab key, and what is being typed."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QLineEdit, QWidget

from bayesgui.views.widgets.inputs import Entry


def commit_typing(window: QWidget) -> None:
    """Take what is typed in the focused field or cell, as Enter would."""
    editor = window.focusWidget()
    if isinstance(editor, Entry):
        editor.commit()
    elif isinstance(editor, QLineEdit):
        viewport = editor.parentWidget()
        if viewport and isinstance(view := viewport.parentWidget(), QAbstractItemView):
            view.commitData(editor)
            view.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)


def order_by_place(root: QWidget) -> None:
    """Make Tab follow what is on screen, not the order in which widgets happened to be made."""
    for before, after in pairwise(_stops(root)):
        QWidget.setTabOrder(before, after)


def _stops(parent: QWidget) -> Iterator[QWidget]:
    """Children in reading order. Not through the layout: PySide's layout items can dangle."""
    children = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    for child in sorted(filter(QWidget.isVisible, children), key=lambda w: (w.y() // 20, w.x())):
        if child.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield child
        elif not child.isWindow():
            yield from _stops(child)
