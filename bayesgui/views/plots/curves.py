"""Lines, filled areas and bars."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from bayesgui.arrays import Floats
from bayesgui.views import theme
from bayesgui.views.plots.layer import Layer, View

_MOST_DOTS = 80


class Curve(Struct, frozen=True, eq=False):
    x: Floats
    y: Floats  # NaN breaks the line
    colour: str = "accent"  # a theme field or "#RRGGBB"
    width: float = 2.0
    opacity: float = 1.0
    dashed: bool = False
    dots: float = 0.0  # the radius of a dot at each vertex, while they are few
    fill: float = 0.0  # the opacity of the area between the curve and `base`
    base: Floats | float = 0.0


class Curves(Layer):
    """With `tween`, curves glide from their last state when the plot animates."""

    def __init__(self, tween: bool = False) -> None:
        super().__init__()
        self._tween = tween
        self._curves: Sequence[Curve] = ()
        self._before: Sequence[Curve] = ()

    def set(self, curves: Sequence[Curve]) -> None:
        self._before = self._curves if self._tween and len(curves) == len(self._curves) else curves
        self._curves = curves
        self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        for before, curve in zip(self._before, self._curves, strict=True):
            x, y = view.between(before.x, curve.x), view.between(before.y, curve.y)
            finite = np.isfinite(x + y)
            if finite.all():
                _paint_piece(painter, view, curve, x, y, curve.base)
                continue
            base = np.broadcast_to(curve.base, y.shape)
            edges = np.flatnonzero(np.diff(finite, prepend=False, append=False))
            for start, stop in edges.reshape(-1, 2):
                _paint_piece(painter, view, curve, x[start:stop], y[start:stop], base[start:stop])


def _paint_piece(
    painter: QPainter, view: View, curve: Curve, x: Floats, y: Floats, base: Floats | float
) -> None:
    line = view.polygon(x, y)
    painter.setPen(Qt.PenStyle.NoPen)
    if curve.fill:
        painter.setBrush(theme.colour(curve.colour, curve.fill))
        back = np.broadcast_to(base, y.shape)[::-1]
        painter.drawPolygon(view.polygon(np.concatenate([x, x[::-1]]), np.concatenate([y, back])))
    if curve.dots and len(curve.x) <= _MOST_DOTS:
        painter.setBrush(theme.colour(curve.colour, curve.opacity))
        for vertex in line.toList():
            painter.drawEllipse(vertex, curve.dots, curve.dots)
    # For a line of no length, Qt writes a path that PDF readers complain of.
    if curve.width and not (view.vector and _is_a_point(line)):
        painter.setPen(theme.pen(curve.colour, curve.width, curve.opacity, curve.dashed))
        painter.drawPolyline(line)


def _is_a_point(line: QPolygonF) -> bool:
    box = line.boundingRect()
    return box.width() + box.height() < 0.01


class Boxes(Struct, frozen=True, eq=False):
    """Rectangles of one colour, between these edges."""

    left: Floats
    right: Floats
    bottom: Floats
    top: Floats
    colour: str = "accent"
    opacity: float = 1.0


class Bars(Layer):
    """Upright, sideways or stacked: each is just its four edges. `gap` is in pixels."""

    def __init__(self, gap: float = 1.0) -> None:
        super().__init__()
        self._gap = gap
        self._groups: Sequence[Boxes] = ()
        self._edges: list[Floats] = []
        self._before: list[Floats] = []

    def set(self, groups: Sequence[Boxes]) -> None:
        edges = [
            np.array(np.broadcast_arrays(g.left, g.right, g.bottom, g.top), float) for g in groups
        ]
        self._before = self._edges if len(edges) == len(self._edges) else edges
        self._groups, self._edges = groups, edges
        self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for group, before, now in zip(self._groups, self._before, self._edges, strict=True):
            left, right, bottom, top = view.between(before, now)
            corners = view.polygon(left, top).toList(), view.polygon(right, bottom).toList()
            boxes = [QRectF(*pair).normalized() for pair in zip(*corners, strict=True)]
            painter.setBrush(theme.colour(group.colour, group.opacity))
            painter.drawRects(
                [box.adjusted(0, 0, -self._gap if box.width() > 3 else 0, 0) for box in boxes]
            )
