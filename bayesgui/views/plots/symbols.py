"""The shapes that go with the palette's colours, so that no class is told by colour alone."""

import math
from collections.abc import Callable
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from bayesgui.protocol.palette import NOISE

# Corners, their distance from the centre, the first one's angle, and the inner corners' distance.
_POLYGONS = (
    (3, 1.35, -90, 0.0),
    (4, 1.25, 45, 0.0),
    (4, 1.3, 0, 0.0),
    (3, 1.35, 90, 0.0),
    (5, 1.45, -90, 0.7),
    (4, 1.5, 45, 0.65),
)
SHAPES = len(_POLYGONS) + 1
HOLLOW = -3  # the shape of what is provisional
_RING_WIDTH = 1.6


@cache
def symbol(shape: int, radius: float) -> QPainterPath:
    """Return a disc for class 0 and for none, a cross for noise, else a polygon, at the origin."""
    path = QPainterPath()
    if shape == NOISE:
        for width, height in ((1.15, 0.32), (0.32, 1.15)):
            path.addRect(-width * radius, -height * radius, 2 * width * radius, 2 * height * radius)
        path.setFillRule(Qt.FillRule.WindingFill)
        return path.simplified()
    if shape == HOLLOW:
        path.addEllipse(QPointF(), 0.5 * radius, 0.5 * radius)
    if shape < 0 or shape % SHAPES == 0:
        path.addEllipse(QPointF(), radius, radius)
        return path
    corners, outer, first, inner = _POLYGONS[shape % SHAPES - 1]
    reaches = [outer, inner] * corners if inner else [outer] * corners
    angles = [math.radians(first + 360 * i / len(reaches)) for i in range(len(reaches))]
    points = zip(reaches, angles, strict=True)
    path.addPolygon(
        QPolygonF([QPointF(math.cos(a), math.sin(a)) * (r * radius) for r, a in points])
    )
    path.closeSubpath()
    return path


def paint_symbol(painter: QPainter, shape: int, radius: float, fill: QColor, rim: QColor) -> None:
    painter.setPen(QPen(rim, radius / 6))
    painter.setBrush(fill)
    painter.drawPath(symbol(shape, radius))


@lru_cache(maxsize=4096)
def sprite(shape: int, radius: float, fill: int, rim: int, density: float) -> QPixmap:
    """Draw the symbol, centred in a square pixmap. Colours are 0xAARRGGBB."""
    colours = QColor.fromRgba(fill), QColor.fromRgba(rim)
    return _stamp(1.5 * radius, density, lambda on: paint_symbol(on, shape, radius, *colours))


def paint_ring(painter: QPainter, centre: QPointF, radius: float, colour: int) -> None:
    painter.setPen(QPen(QColor.fromRgba(colour), _RING_WIDTH))
    painter.drawEllipse(centre, radius, radius)


@lru_cache(maxsize=64)
def ring(radius: float, colour: int, density: float) -> QPixmap:
    """Draw a ring, centred in a square pixmap."""
    reach = radius + _RING_WIDTH / 2
    return _stamp(reach, density, lambda on: paint_ring(on, QPointF(), radius, colour))


def _stamp(reach: float, density: float, paint: Callable[[QPainter], None]) -> QPixmap:
    side = 2 * math.ceil((reach + 1) * density)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(density, density)
        paint(painter)
    pixmap.setDevicePixelRatio(density)
    return pixmap
