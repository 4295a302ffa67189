"""Keeping users' text as text. Qt reads `<` as markup in tooltips and `&` as a mnemonic."""

import re
from functools import lru_cache

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from bayesgui.views import theme

_LONGEST = 400  # characters, which is more than any line has room for
_NUMBER = re.compile(r"[-+−]?\.?\d+(?:[.,]\d+)*(?:e[-+−]?\d+)?%?")
_faces: dict[int, "Face"] = {}


def tooltip(text: str) -> str:
    escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return f"<p style='white-space: pre-wrap'>{escaped}</p>" if text else ""


def literal(text: str) -> str:
    """Escape text for menus, buttons and tabs, where & would mark a mnemonic."""
    return text.replace("&", "&&")


def elided(metrics: QFontMetrics | QFontMetricsF, text: str, room: float) -> str:
    """Cut text that is wider than `room`, but never within a number: "97…" is not 97032."""
    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(room))
    if shown != text:
        cut = len(shown) - 1
        for number in _NUMBER.finditer(text[:_LONGEST]):
            if number.start() < cut < number.end():
                return f"{text[: number.start()]}…"
    return shown


class Face:
    """Measures lines that are drawn from a point, which is much quicker than within a box."""

    def __init__(self, font: QFont) -> None:
        self.font, self._metrics = font, QFontMetricsF(font)
        self.ascent = self._metrics.ascent()
        self.drop = self.ascent - self._metrics.height() / 2  # from a line's middle to its baseline
        # Wrapping Qt's method itself would have PySide load all its signatures, which is slow.
        self._advance = lru_cache(1024)(lambda text: self._metrics.horizontalAdvance(text))

    def width(self, text: str) -> float:
        return self._advance(text[:_LONGEST])

    def elided(self, text: str, room: float) -> str:
        """Return the text on one line, cut short with an ellipsis if it is wider than `room`."""
        line = " ".join(text[:_LONGEST].splitlines()).replace("\t", " ")
        if self._advance(line) <= room:
            return line
        return elided(self._metrics, line, room)


def face(pixels: int, bold: bool = False, tabular: bool = False) -> Face:
    font = theme.font(pixels, bold, tabular)  # which is shared, and so lasts
    return _faces.get(id(font)) or _faces.setdefault(id(font), Face(font))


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
        shown = elided(self.fontMetrics(), self.text(), area.width() + 1)
        self.setToolTip("" if shown == self.text() else tooltip(self.text()))
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), shown)
