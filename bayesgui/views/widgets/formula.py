"""A formula that wraps between its parts and shrinks to fit."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bayesgui.views import theme, typesetting
from bayesgui.views.typesetting import Outline

_GAP = 5.0


class Formula(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Formula")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # spares all that is behind it
        self.parts: Sequence[str] = ()
        # A new formula takes as long as its tab, whose first frame goes without.
        self._ready = False

    @property
    def latex(self) -> str:
        return " ".join(self.parts)

    def set(self, parts: Sequence[str]) -> None:
        if parts != self.parts:
            self.parts = parts
            self.setAccessibleDescription(self.latex)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, 60)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("card"))
            if self._ready or self.window().testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen):
                self._paint(painter)
            else:
                self._ready = True
                QTimer.singleShot(2, self, self.update)  # one of 0 would go before any input

    def _paint(self, painter: QPainter) -> None:
        outlines = [typesetting.outline(part) for part in self.parts]
        if not outlines:
            return
        # One line, or the break into two that leaves the type largest.
        breaks = [[outlines], *([outlines[:at], outlines[at:]] for at in range(1, len(outlines)))]
        lines = max(breaks, key=lambda lines: self._scale(lines) * (1.3 if len(lines) == 1 else 1))
        scale = self._scale(lines)
        width, height = _size(lines)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate((self.width() - width * scale) / 2, (self.height() - height * scale) / 2)
        painter.scale(scale, scale)
        y, ink = 0.0, theme.colour("ink")
        for line in lines:
            x, baseline = 0.0, y - min(part.box.top() for part in line)
            for part in line:
                painter.fillPath(part.path.translated(x - part.box.left(), baseline), ink)
                x += part.box.width() + _GAP
            y += _size([line])[1] + _GAP

    def _scale(self, lines: list[list[Outline]]) -> float:
        width, height = _size(lines)
        return min(self.width() / width, self.height() / height, 1.1 * theme.zoom())


def _size(lines: list[list[Outline]]) -> tuple[float, float]:
    width = max(sum(part.box.width() + _GAP for part in line) for line in lines)
    heights = (max(p.box.bottom() for p in line) - min(p.box.top() for p in line) for line in lines)
    return width, max(sum(heights) + _GAP * (len(lines) - 1), 1)
