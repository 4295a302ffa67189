"""The mouse as a tool for selecting and drawing points."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from bayesgui.arrays import Ints
from bayesgui.models.sketch import Sketch
from bayesgui.views import theme
from bayesgui.views.plots.layer import Drag, Hover, Layer, View
from bayesgui.views.plots.points import Points

Tool = Literal["select", "move", "add", "spray", "erase", "edit"]

_RADII = {"spray": 30.0, "erase": 16.0}
_PUFF_PIXELS = 5  # the mouse travels this far between puffs


class Brush(Layer):
    def __init__(
        self, points: Points, boxed: Callable[[Ints], None], row_of: Callable[[int], int]
    ) -> None:
        super().__init__()
        self.tool: Tool = "select"
        self.sketch: Sketch | None = None
        self._points, self._boxed, self._row_of = points, boxed, row_of
        self._at: QPointF | None = None
        self._box: QRectF | None = None

    def grab(self, view: View, position: QPointF, keys: Qt.KeyboardModifier) -> Drag | None:
        if keys & Qt.KeyboardModifier.ShiftModifier:
            return lambda _, to: self._stretch(QRectF(position, to).normalized())
        sketch = self.sketch
        if sketch is None or self.tool == "select":
            return None
        if self.tool == "move":
            index = self._points.nearest(view, position)
            if index is None:
                return None
            row = self._row_of(index)
            return lambda view, to: sketch.move(row, view.data(to), view.pixel)
        if self.tool == "add":
            row = sketch.model.live.table.rows
            sketch.add(view.data(position), view.pixel)
            return lambda view, to: sketch.move(row, view.data(to), view.pixel, "Add point")
        self._at = None
        self._stroke(view, position)
        return self._stroke

    def release(self, view: View) -> None:
        if (box := self._box) is not None:
            self._stretch(None)
            (left, top), (right, bottom) = view.data(box.topLeft()), view.data(box.bottomRight())
            x, y = self._points.x, self._points.y
            self._boxed(np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top)))

    def hover(self, view: View, position: QPointF) -> Hover | None:
        if self.sketch is None or self.tool == "select":
            return None
        if self.tool == "move":
            near = self._points.nearest(view, position) is not None
            return Hover(cursor=Qt.CursorShape.OpenHandCursor) if near else None
        self._at = position
        self.changed()
        return Hover(cursor=Qt.CursorShape.CrossCursor)

    def leave(self) -> None:
        if self._at is not None:
            self._at = None
            self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        painter.setPen(theme.pen("accent", 1.2))
        painter.setBrush(theme.colour("accent", 0.1))
        if self._box is not None:
            painter.drawRect(self._box)
        elif self._at is not None and self.sketch and self.tool in _RADII:
            painter.drawEllipse(self._at, _RADII[self.tool], _RADII[self.tool])

    def _stretch(self, box: QRectF | None) -> None:
        self._box = box
        self.changed()

    def _stroke(self, view: View, position: QPointF) -> None:
        """The tool is put down if another table arrives in mid-stroke."""
        moved = self._at is None or (position - self._at).manhattanLength() >= _PUFF_PIXELS
        if self.sketch and self.tool in _RADII and moved:
            self._at = position
            act = self.sketch.spray if self.tool == "spray" else self.sketch.erase
            act(view.data(position), view.pixel, _RADII[self.tool])
            self.changed()
