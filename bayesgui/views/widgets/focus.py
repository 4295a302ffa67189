"""The Tab key follows what is on screen, not the order in which widgets happened to be made."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def order_by_place(root: QWidget) -> None:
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
