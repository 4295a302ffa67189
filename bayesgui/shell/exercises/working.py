"""Lines of working, set as they are on paper, so that tall formulas keep to their baseline."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from bayesgui.shell.export.pdf.lines import Strip, height_of, paint_column
from bayesgui.shell.export.pdf.strips import strips
from bayesgui.views import theme
from bayesgui.writers.blocks import Note

_PIXELS = 14


class WorkingLines(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The working")
        self._strips: list[Strip] = []

    def show_lines(self, lines: Sequence[str]) -> None:
        self.setAccessibleDescription("\n\n".join(lines))
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_column(painter, self._strips, QRectF(self.rect()))

    def _lay_out(self) -> None:
        note = Note(self.accessibleDescription())
        self._strips = strips(note, max(self.width(), theme.px(100)), theme.px(_PIXELS))
        self.setFixedHeight(math.ceil(height_of(self._strips)) + 2)
        self.update()
