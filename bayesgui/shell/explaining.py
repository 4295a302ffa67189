"""Explaining the glossary's terms on hover, throughout a window."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QRect, QSize
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip, QWidget


class Explainer(QObject):
    """A request for a tooltip rises to the window if no widget has one, and is answered here.

    So widgets need do nothing, and the glossary is not read until the pointer first rests.
    """

    def __init__(self, window: QWidget, section: Callable[[], str]) -> None:
        super().__init__(window)
        self._section = section
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent) or not isinstance(watched, QWidget):
            return False
        from bayesgui.views.hovering import explanation

        widget = watched.childAt(event.pos())
        text = explanation(widget, event.globalPos(), self._section()) if widget else ""
        near = QRect(event.pos(), QSize(1, 1)).adjusted(-24, -10, 24, 10)
        QToolTip.showText(event.globalPos(), text, watched, near)
        return True
