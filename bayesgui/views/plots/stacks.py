"""Discs under a scatter that show how many rows share a spot."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from bayesgui.arrays import Colours
from bayesgui.protocol.spots import Spots
from bayesgui.views.plots.layer import Layer, View

_LEAST_RADIUS, _MOST_RADIUS, _ONE_ROW = 6.0, 30.0, 5.0  # pixels


class Stacks(Layer):
    """A disc's area is its number of rows, and its colour their average."""

    def __init__(self) -> None:
        super().__init__()
        self._spots: Spots | None = None
        self._colours: Colours = np.empty(0, np.uint32)

    def set(self, spots: Spots | None, colours: Colours) -> None:
        self._spots, self._colours = spots, colours
        self.changed()

    def size_at(self, point: int) -> int:
        """Return how many rows are where a point is, or 1 if no stacks are shown."""
        spots = self._spots
        return 1 if spots is None else int(spots.sizes[spots.of_point[point]])

    def paint(self, painter: QPainter, view: View) -> None:
        if self._spots is None:
            return
        of_point, sizes, places = self._spots
        some = slice(None, None, len(of_point) // 50_000 + 1)
        spots, shown, most = of_point[some], np.flatnonzero(sizes > 1), sizes.max()
        counts = np.bincount(spots, minlength=len(sizes))[shown]
        channels = [
            np.bincount(spots, self._colours[some] >> shift & 255, len(sizes))[shown]
            for shift in (16, 8, 0)
        ]
        fills = np.where(counts, channels / counts.clip(1), 140).astype(int).T.tolist()
        # The largest reaches about halfway to its neighbours.
        pixels = view.px(places[0]), view.py(places[1])
        gaps = [np.diff(np.unique(each[sizes > 0])) for each in pixels]
        room = min((float(np.median(gap)) / 2 for gap in gaps if len(gap)), default=_MOST_RADIUS)
        largest = np.clip(min(room, _ONE_ROW * most**0.5), _LEAST_RADIUS, _MOST_RADIUS)
        radii = largest * np.sqrt(sizes[shown] / most)
        painter.setPen(Qt.PenStyle.NoPen)
        centres = view.polygon(*places[:, shown]).toList()
        for centre, radius, (red, green, blue) in zip(centres, radii, fills, strict=True):
            painter.setBrush(QColor(red, green, blue, 80))
            painter.drawEllipse(centre, radius, radius)
