"""Discs that can be dragged."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from bayesgui.arrays import Floats
from bayesgui.views import theme
from bayesgui.views.plots.layer import Drag, Hover, Layer, Point, View


class Handles(Layer):
    """`dragged` gets a handle's index and where it is wanted. Only `set` moves it."""

    def __init__(
        self, dragged: Callable[[int, Point], None], radius: float = 11.0, hint: str = ""
    ) -> None:
        super().__init__()
        self._dragged, self._radius, self._hint = dragged, radius, hint
        self.places: Floats = np.empty((0, 2))
        self._before = self.places
        self._looks: list[tuple[str, str]] = []

    def set(
        self, places: Floats, colours: Sequence[str], labels: Sequence[str] | None = None
    ) -> None:
        self._before, self.places = self.places, places
        self._looks = list(zip(colours, labels or [""] * len(colours), strict=True))
        self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        radius = self._radius
        painter.setFont(theme.font(12, bold=True))
        places = view.between(self._before, self.places)
        for centre, (colour, label) in zip(self._centres(view, places), self._looks, strict=True):
            painter.setPen(theme.pen("card", 2))
            painter.setBrush(theme.colour(colour))
            painter.drawEllipse(centre, radius, radius)
            painter.setPen(theme.colour("#FFFFFF" if colour.startswith("#") else "card"))
            box = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, label)

    def grab(self, view: View, position: QPointF, keys: Qt.KeyboardModifier) -> Drag | None:
        index = self._under(view, position)
        if index is None:
            return None
        offset = self._centres(view, self.places)[index] - position
        return lambda view, to: self._dragged(index, view.data(to + offset))

    def hover(self, view: View, position: QPointF) -> Hover | None:
        if self._under(view, position) is None:
            return None
        return Hover(self._hint, Qt.CursorShape.OpenHandCursor)

    def _centres(self, view: View, places: Floats) -> list[QPointF]:
        """Place the handles. One out of view peeks in at the edge, where it can be grabbed."""
        return view.polygon(places[:, 0].clip(*view.x), places[:, 1].clip(*view.y)).toList()

    def _under(self, view: View, position: QPointF) -> int | None:
        for index, centre in reversed(list(enumerate(self._centres(view, self.places)))):
            if np.hypot(centre.x() - position.x(), centre.y() - position.y()) <= self._radius + 3:
                return index
        return None
