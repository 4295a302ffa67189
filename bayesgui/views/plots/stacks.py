"""Discs under a scatter that show how many rows share a spot."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from bayesgui.arrays import Colours, Floats, Ints
from bayesgui.views.plots.layer import Layer, View

_GLANCE, _MOST_SPOTS = 4000, 1500
_LEAST_HIDDEN = 0.25  # of the rows, unless they are whole numbers
_LEAST_RADIUS, _MOST_RADIUS, _ONE_ROW = 6.0, 30.0, 5.0  # pixels


class Stacks(Layer):
    """A disc's area is its number of rows, and its colour their average."""

    def __init__(self) -> None:
        super().__init__()
        self._x = self._y = self._places = np.empty(0)
        self._spots: Ints | None = None  # of each point
        self._sizes: Ints = np.empty(0, np.intp)
        self._colours: Colours = np.empty(0, np.uint32)

    def set(self, x: Floats, y: Floats, colours: Colours) -> None:
        if x is not self._x or y is not self._y:
            self._x, self._y, self._spots = x, y, _spots(x, y)
            if self._spots is not None:
                self._sizes = np.bincount(self._spots)
                self._places = np.zeros((2, len(self._sizes)))
                self._places[:, self._spots] = x, y
        self._colours = colours
        self.changed()

    def size_at(self, point: int) -> int:
        """Return how many rows are where a point is, or 1 if no stacks are shown."""
        return 1 if self._spots is None else int(self._sizes[self._spots[point]])

    def paint(self, painter: QPainter, view: View) -> None:
        if self._spots is None:
            return
        some = slice(None, None, len(self._spots) // 50_000 + 1)
        spots, shown, most = self._spots[some], np.flatnonzero(self._sizes > 1), self._sizes.max()
        counts = np.bincount(spots, minlength=len(self._sizes))[shown]
        channels = [
            np.bincount(spots, self._colours[some] >> shift & 255, len(self._sizes))[shown]
            for shift in (16, 8, 0)
        ]
        fills = np.where(counts, channels / counts.clip(1), 140).astype(int).T.tolist()
        # The largest reaches about halfway to its neighbours.
        pixels = view.px(self._places[0]), view.py(self._places[1])
        gaps = [np.diff(np.unique(each[self._sizes > 0])) for each in pixels]
        room = min((float(np.median(gap)) / 2 for gap in gaps if len(gap)), default=_MOST_RADIUS)
        largest = np.clip(min(room, _ONE_ROW * most**0.5), _LEAST_RADIUS, _MOST_RADIUS)
        radii = largest * np.sqrt(self._sizes[shown] / most)
        painter.setPen(Qt.PenStyle.NoPen)
        centres = view.polygon(*self._places[:, shown]).toList()
        for centre, radius, (red, green, blue) in zip(centres, radii, fills, strict=True):
            painter.setBrush(QColor(red, green, blue, 80))
            painter.drawEllipse(centre, radius, radius)


def _spots(x: Floats, y: Floats) -> Ints | None:
    """Number each point by its spot, if there are few spots and enough points share them."""
    some = slice(None, None, len(x) // _GLANCE + 1)
    seen = np.sort(x[some] + 1j * y[some])
    distinct = np.count_nonzero(seen[1:] != seen[:-1]) + 1
    whole = bool(np.all(seen == seen.round()))
    if distinct > min(_MOST_SPOTS, len(seen) - 1 if whole else (1 - _LEAST_HIDDEN) * len(seen)):
        return None
    across, up = (np.unique(values, return_inverse=True)[1] for values in (x, y))
    spots: Ints = np.unique(across * (up.max() + 1) + up, return_inverse=True)[1]
    return spots if spots.max() < 4 * _MOST_SPOTS else None
