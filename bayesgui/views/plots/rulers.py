"""The lines, ticks and titles below a plot's area and to its left."""

import math

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from bayesgui.views import theme
from bayesgui.views.plots.axes import Axis, Ticks
from bayesgui.views.plots.layer import View
from bayesgui.views.text import face

TICK_PIXELS = 12
TITLE_ROOM = 20
_TICK, _LABEL = 4, 7  # pixels out from the area


class Rulers:
    """Laid out once for a view, so that a frame only has to draw them."""

    def __init__(
        self, view: View, height: float, axes: tuple[Axis, Axis], ticks: tuple[Ticks, Ticks]
    ) -> None:
        """`height` is the whole plot's, along whose bottom edge a title goes."""
        area, small, large = view.rect, face(TICK_PIXELS), face(theme.TEXT_PIXELS)
        left, bottom = area.left(), area.bottom()
        self._lines: list[QLineF] = []
        self._labels: list[tuple[QPointF, str]] = []
        if axes[0].names != {}:
            self._lines.append(QLineF(left - 1, bottom + 1, area.right() + 1, bottom + 1))
        if axes[1].names != {}:
            self._lines.append(QLineF(left - 1, area.top() - 1, left - 1, bottom + 1))
        for at, label in ticks[0]:
            x = view.px(at)
            self._lines.append(QLineF(x, bottom, x, bottom + _TICK))
            start = QPointF(x - small.width(label) / 2, bottom + _LABEL + small.ascent)
            self._labels.append((start, label))
        last = math.inf
        for at, label in ticks[1]:
            y = view.py(at)
            if abs(y - last) < 0.8 * TICK_PIXELS:  # its digits would touch the last one's
                continue
            last = y
            self._lines.append(QLineF(left, y, left - _TICK, y))
            start = QPointF(left - _LABEL - small.width(label), y + small.drop)
            self._labels.append((start, label))
        hint = f" · {axes[0].hint}" if axes[0].hint and "hints" not in view.omitted else ""
        across = large.elided(axes[0].title + hint, area.width())
        up = large.elided(axes[1].title, height)  # a short plot's may run on past its axis
        x, y = area.center().x() - large.width(across) / 2, area.center().y() + large.width(up) / 2
        y = max(y, large.width(up))
        self._across = QPointF(x, height - TITLE_ROOM / 2 + large.drop), across
        self._up = QPointF(-y, (TITLE_ROOM - 3) / 2 + large.drop), up  # once turned

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(theme.colour("edge"))
        painter.drawLines(self._lines)
        painter.setPen(theme.colour("muted"))
        painter.setFont(theme.font(TICK_PIXELS))
        draw = painter.drawText
        for label in self._labels:
            draw(*label)
        painter.setFont(theme.font())
        draw(*self._across)
        painter.rotate(-90)
        draw(*self._up)
        painter.rotate(90)
