"""Keeping users' text as text. Qt reads `<` as markup in tooltips and `&` as a mnemonic."""

import html

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel


def tooltip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def literal(text: str) -> str:
    """Escape text for menus, buttons and tabs, where & would mark a mnemonic."""
    return text.replace("&", "&&")


class Label(QLabel):
    """Plain text. `look` is "title", "muted" or "warning"."""

    def __init__(self, text: str = "", look: str = "", wrap: bool = False) -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("look", look)
        self.setWordWrap(wrap)


class Line(Label):
    """One line of plain text that gives way, with an ellipsis, when there is no room."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        shown = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, area.width() + 1
        )
        self.setToolTip("" if shown == self.text() else tooltip(self.text()))
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), shown)
