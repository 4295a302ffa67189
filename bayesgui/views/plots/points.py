"""A scatter of any size: symbols for few points, an image for many."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from bayesgui.arrays import Colours, Floats, Ints
from bayesgui.views import theme
from bayesgui.views.plots import symbols
from bayesgui.views.plots.layer import Hover, Layer, View
from bayesgui.views.plots.raster import Raster

MOST_SYMBOLS = 2500
_MOST_DRAWN = 10  # rings; more are stamped, which places them to the nearest pixel
_REACH = 9  # pixels within which the mouse finds a point
_NONE: Floats = np.empty(0)


class Points(Layer):
    """`clicked` gets a point's index, or None for a click beside them all."""

    def __init__(
        self,
        clicked: Callable[[int | None], None] | None = None,
        describe: Callable[[int], str] | None = None,
    ) -> None:
        super().__init__()
        self._clicked, self._describe = clicked, describe
        self.x = self.y = _NONE
        self.opacity = 1.0  # less makes them a background for other marks
        self._colours: Colours = np.empty(0, np.uint32)
        self._shapes: Ints | None = None
        self._before: tuple[Colours, Ints | None] | None = None
        self._raster: Raster | None = None
        self._image: QImage | None = None

    def set(self, x: Floats, y: Floats, colours: Colours, shapes: Ints | None = None) -> None:
        """Show the points. Passing the same `x` and `y` objects while unchanged keeps it fast."""
        moved = x is not self.x or y is not self.y
        recoloured = colours is not self._colours
        self._before = (self._colours, self._shapes) if recoloured and not moved else None
        if moved:
            self._raster = None
        if moved or recoloured:
            self._image = None
        self.x, self.y, self._colours, self._shapes = x, y, colours, shapes
        self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        painter.setOpacity(opacity := self.opacity * painter.opacity())
        if len(self.x) > MOST_SYMBOLS:
            raster = self._raster_for(view)
            if self._image is None:
                self._image = raster.image(self._colours)
            painter.drawImage(view.rect, self._image)
            return
        if view.phase < 1 and self._before:
            painter.setOpacity(opacity * (1 - view.phase**3))
            self._paint_symbols(painter, view, *self._before)
            painter.setOpacity(opacity * view.phase)
        self._paint_symbols(painter, view, self._colours, self._shapes)

    def nearest(self, view: View, position: QPointF) -> int | None:
        if len(self.x) > MOST_SYMBOLS:
            return self._raster_for(view).nearest(position, _REACH)
        distances = np.hypot(view.px(self.x) - position.x(), view.py(self.y) - position.y())
        near = np.flatnonzero(distances <= _REACH)
        return int(near[distances[near].argmin()]) if len(near) else None

    def click(self, view: View, position: QPointF) -> bool:
        if not self._clicked:
            return False
        index = self.nearest(view, position)
        self._clicked(index)
        return index is not None

    def hover(self, view: View, position: QPointF) -> Hover | None:
        index = self.nearest(view, position) if self._describe else None
        if index is None or not self._describe:
            return None
        return Hover(self._describe(index), Qt.CursorShape.PointingHandCursor)

    def _raster_for(self, view: View) -> Raster:
        if self._raster is None or self._raster.view != view:
            self._raster, self._image = Raster(self.x, self.y, view), None
        return self._raster

    def _paint_symbols(
        self, painter: QPainter, view: View, colours: Colours, shapes: Ints | None
    ) -> None:
        count, area = len(self.x), view.rect.adjusted(-8, -8, 8, 8)
        radius = 5.5 if count <= 40 else 4.0 if count <= 600 else 3.0
        x, y = view.px(self.x), view.py(self.y)
        seen = (x > area.left()) & (x < area.right()) & (y > area.top()) & (y < area.bottom())
        # Dropping the colours' lowest bits, which no eye sees, lets blends share their sprites.
        fills = (colours[seen] & 0xFCFCFC | 0xE6000000).tolist()
        kinds = [0] * len(fills) if shapes is None else shapes[seen].tolist()
        rim = theme.colour("card", 0.85)
        if view.vector:
            for at, fill, kind in zip(map(QPointF, x[seen], y[seen]), fills, kinds, strict=True):
                painter.translate(at)
                symbols.paint_symbol(painter, kind, radius, QColor.fromRgba(fill), rim)
                painter.translate(-at)
            return
        looks = list(zip(kinds, fills, strict=True))
        sprites = {
            look: symbols.sprite(look[0], radius, look[1], rim.rgba(), view.density)
            for look in set(looks)
        }
        half = next(iter(sprites.values())).width() / view.density / 2 if sprites else 0
        draw = painter.drawPixmap
        for corner, look in zip(
            view.polygon(self.x[seen], self.y[seen]).translated(-half, -half).toList(),
            looks,
            strict=True,
        ):
            draw(corner, sprites[look])


class Rings(Layer):
    """Marks around some points. Too many to ring are tinted instead."""

    def __init__(self, colour: str = "ink", radius: float = 8.0) -> None:
        super().__init__()
        self._colour, self._radius = colour, radius
        self.x = self.y = _NONE
        self._tinted, self._tint = Points(), 0

    def set(self, x: Floats, y: Floats) -> None:
        self.x, self.y, self._tint = x, y, 0
        self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        x, y, tint = self.x, self.y, theme.colour(self._colour).rgba()
        if not len(x):
            return
        if len(x) > 400:
            if tint != self._tint:
                self._tint = tint
                self._tinted.set(x, y, np.broadcast_to(np.uint32(tint), len(x)))
            painter.setOpacity(0.6)
            self._tinted.paint(painter, view)
            return
        if view.vector or len(x) <= _MOST_DRAWN:
            for centre in view.polygon(x, y).toList():
                symbols.paint_ring(painter, centre, self._radius, tint)
            return
        ring, draw = symbols.ring(self._radius, tint, view.density), painter.drawPixmap
        half = ring.width() / view.density / 2
        for corner in view.polygon(x, y).translated(-half, -half).toList():
            draw(corner, ring)
