"""A grid of coloured tiles, one unit square each, with whole numbers at their centres."""

from collections.abc import Callable, Mapping

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from bayesgui.arrays import Colours, Ints
from bayesgui.views import theme
from bayesgui.views.plots.layer import Hover, Layer, View

Tile = tuple[int, int]  # its row from the top, and its column

_LEAST_GAPPED = 3.5  # pixels; smaller tiles touch
_LEAST_LABELLED = 13


class Tiles(Layer):
    """`describe` and `clicked` are asked only about tiles that are not transparent."""

    def __init__(
        self,
        describe: Callable[[Tile], str] | None = None,
        clicked: Callable[[Tile], None] | None = None,
    ) -> None:
        super().__init__()
        self._describe, self._clicked = describe, clicked
        self._colours: Colours = np.zeros((1, 1), np.uint32)
        self._labels: Mapping[Tile, str] = {}
        self._corner = (0, 0)

    def set(
        self,
        colours: Colours,
        labels: Mapping[Tile, str] | None = None,
        corner: tuple[int, int] = (0, 0),
    ) -> None:
        """Show a grid of colours. `corner` is the centre of the bottom left tile."""
        self._colours, self._labels, self._corner = colours, labels or {}, corner
        self.changed()

    def centre(self, tile: Tile) -> tuple[int, int]:
        return self._corner[0] + tile[1], self._corner[1] + len(self._colours) - 1 - tile[0]

    def paint(self, painter: QPainter, view: View) -> None:
        rows, columns = self._colours.shape
        x, y = self.centre((0, 0))
        area = QRectF(view.point(x - 0.5, y + 0.5), view.point(x + columns - 0.5, y - rows + 0.5))
        area = QRectF(area.toRect())
        down = _spread(rows, area.height(), view.density)
        across = _spread(columns, area.width(), view.density)
        pixels = np.pad(self._colours, (0, 1)).take(across, axis=1).take(down, axis=0)
        image = QImage(pixels.data, len(across), len(down), QImage.Format.Format_ARGB32)
        painter.drawImage(area, image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))

        width, height = area.width() / columns, area.height() / rows
        if min(width, height) >= _LEAST_LABELLED:
            painter.setFont(theme.font(12 if min(width, height) > 24 else 11, tabular=True))
            painter.setPen(theme.colour("ink"))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
            box, draw = QRectF(area.left(), area.top(), width, height), painter.drawText
            for (row, column), label in self._labels.items():
                draw(box.translated(column * width, row * height), flags, label)

    def click(self, view: View, position: QPointF) -> bool:
        tile = self._under(view, position)
        if tile is None or self._clicked is None:
            return False
        self._clicked(tile)
        return True

    def hover(self, view: View, position: QPointF) -> Hover | None:
        tile = self._under(view, position)
        if tile is None or self._describe is None:
            return None
        shapes = Qt.CursorShape
        cursor = shapes.PointingHandCursor if self._clicked else shapes.ArrowCursor
        return Hover(self._describe(tile), cursor)

    def _under(self, view: View, position: QPointF) -> Tile | None:
        (x, y), (left, top) = view.data(position), self.centre((0, 0))
        row, column = round(top - y), round(x - left)
        rows, columns = self._colours.shape
        inside = 0 <= row < rows and 0 <= column < columns
        return (row, column) if inside and self._colours[row, column] else None


def _spread(tiles: int, length: float, density: float) -> Ints:
    """Return the tile under each device pixel; -1 in the gaps between them."""
    pixels = max(round(length * density), 1)
    under = np.arange(pixels) * tiles // pixels
    if length / tiles >= _LEAST_GAPPED:
        following = (np.arange(pixels) + round(density)) * tiles // pixels
        under[following != under] = -1
    return under
