"""Many points as one image. Their places are found once per view, their colours per frame."""

import math

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage

from bayesgui.arrays import Colours, Floats, Ints
from bayesgui.views.plots.layer import View

_CHUNK = 1 << 15  # keeps the temporaries in cache


class Raster:
    def __init__(self, x: Floats, y: Floats, view: View) -> None:
        self.view = view
        self._width = max(math.ceil(view.rect.width() * view.density), 1)
        self._height = max(math.ceil(view.rect.height() * view.density), 1)
        size = self._width * self._height
        owners = np.full(size + 1, -1, np.int32)  # the last cell takes what is out of view
        counts: Ints = np.zeros(size + 1, np.int32)
        for start in range(0, len(x), _CHUNK):
            cells = self._cells(x[start : start + _CHUNK], y[start : start + _CHUNK])
            owners[cells] = np.arange(start, start + len(cells), dtype=np.int32)
            np.add.at(counts, cells, np.int32(1))
        in_view = len(x) - int(counts[-1])
        side = round(
            view.density
            * (1 if in_view > 300_000 else 2 if in_view > 30_000 else 3 if in_view > 3000 else 5)
        )
        self._owners = self._spread(owners[:-1], side, np.maximum)
        counts = self._spread(counts[:-1], side, np.add).ravel()
        self._inked = np.flatnonzero(counts > 0)
        self._inked_owners = self._owners.ravel()[self._inked].astype(np.intp)
        # Opacity rises with the logarithm of the count, so that a cloud shows where it is dense.
        depth = np.log(counts[self._inked], dtype=np.float32)
        opacity = 255 - 150 * (1 - depth / depth.max()) if depth.any() else np.full(len(depth), 220)
        self._masks = opacity.astype(np.uint32) << 24 | 0xFFFFFF
        self._pixels = np.zeros(size, np.uint32)

    def image(self, colours: Colours) -> QImage:
        self._pixels[self._inked] = colours[self._inked_owners] & self._masks
        image = QImage(self._pixels.data, self._width, self._height, QImage.Format.Format_ARGB32)
        return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)

    def nearest(self, position: QPointF, reach: float) -> int | None:
        """Return the point drawn nearest to `position`, if one is within `reach` pixels."""
        at = (position - self.view.rect.topLeft()) * self.view.density
        x, y, reach = int(at.x()), int(at.y()), int(reach * self.view.density)
        left, top = max(x - reach, 0), max(y - reach, 0)
        patch = self._owners[top : y + reach + 1, left : x + reach + 1]
        rows, columns = np.nonzero(patch >= 0)
        if not len(rows):
            return None
        best = np.hypot(rows + top - y, columns + left - x).argmin()
        return int(patch[rows[best], columns[best]])

    def _cells(self, x: Floats, y: Floats) -> Ints:
        view = self.view
        across = (x - view.x[0]) * (self._width / (view.x[1] - view.x[0]))
        down = (view.y[1] - y) * (self._height / (view.y[1] - view.y[0]))
        seen = (across >= 0) & (across < self._width) & (down >= 0) & (down < self._height)
        places = np.floor(down, out=down)
        places *= self._width
        places += np.floor(across, out=across)
        places[~seen] = self._width * self._height
        return places.astype(np.intp)

    def _spread(self, values: Ints, side: int, combine: np.ufunc) -> Ints:
        """Grow each cell into a square of `side` cells."""
        grid = values.reshape(self._height, self._width)
        for _ in range(2):
            grown = grid.copy(order="K")
            for shift in range(1, side // 2 + 1):
                combine(grown[shift:], grid[:-shift], out=grown[shift:])
                if 2 * shift < side:
                    combine(grown[:-shift], grid[shift:], out=grown[:-shift])
            grid = grown.T
        return grid
