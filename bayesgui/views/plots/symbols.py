"""The shapes that go with the palette's colours, so that no class is told by colour alone."""

import math
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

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


@cache
def symbol(shape: int, radius: float) -> QPainterPath:
    """Return a disc for class 0 and for none, else a polygon of about its area, at the origin."""
    path = QPainterPath()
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
    side = 2 * math.ceil((1.5 * radius + 1) * density)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(density, density)
        paint_symbol(painter, shape, radius, QColor.fromRgba(fill), QColor.fromRgba(rim))
    pixmap.setDevicePixelRatio(density)
    return pixmap
