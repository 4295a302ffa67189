"""A function of the two axes, as shading or as contours, evaluated for whatever is in view."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter

from bayesgui.arrays import Colours, Floats
from bayesgui.views import theme
from bayesgui.views.plots.layer import Layer, View

# Given x from left to right and y from top to bottom, each returns a (len(y), len(x)) array.
Shade = Callable[[Floats, Floats], Colours]
Height = Callable[[Floats, Floats], Floats]


class Field(Layer):
    """`grain` is the size of a sample in device pixels; coarser ones are smoothed."""

    def __init__(self, grain: float = 1.0) -> None:
        super().__init__()
        self._grain = grain
        self._shade: Shade | None = None
        self._drawn: tuple[View, QImage] | None = None

    def set(self, shade: Shade | None) -> None:
        if shade != self._shade:
            self._shade, self._drawn = shade, None
            self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        if self._shade is None:
            return
        if self._drawn is None or self._drawn[0] != view:
            width, height = _counts(view, self._grain / view.density)
            x = view.x[0] + (view.x[1] - view.x[0]) * (np.arange(width) + 0.5) / width
            y = view.y[1] - (view.y[1] - view.y[0]) * (np.arange(height) + 0.5) / height
            pixels = np.ascontiguousarray(self._shade(x, y), np.uint32)
            image = QImage(pixels.data, width, height, QImage.Format.Format_ARGB32)
            self._drawn = view, image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self._grain > 1)
        painter.drawImage(view.rect, self._drawn[1])


class Contours(Layer):
    """Lines where a smooth function crosses some levels, traced on a grid of `grain` pixels."""

    def __init__(
        self, colour: str = "ink", width: float = 1.0, opacity: float = 1.0, grain: float = 5.0
    ) -> None:
        super().__init__()
        self._look, self._grain = (colour, width, opacity), grain
        self._surface: tuple[Height | None, tuple[float, ...]] = (None, ())
        self._sampled: tuple[Height, View, Floats] | None = None  # outlasts a change of levels
        self._drawn: tuple[View, list[QPointF]] | None = None

    def set(self, height: Height | None, levels: Sequence[float] = (0.0,)) -> None:
        if (height, tuple(levels)) != self._surface:
            self._surface, self._drawn = (height, tuple(levels)), None
            self._sampled = self._sampled if height else None
            self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        height, levels = self._surface
        if height is None or not levels:
            return
        if self._drawn is None or self._drawn[0] != view:
            across, down = _counts(view, self._grain)
            x, y = np.linspace(*view.x, across + 1), np.linspace(*view.y[::-1], down + 1)
            if self._sampled is None or self._sampled[:2] != (height, view):
                self._sampled = height, view, height(x, y)
            ends = crossings(self._sampled[2] - np.reshape(levels, (-1, 1, 1))).reshape(-1, 2)
            lines = view.polygon(
                x[0] + ends[:, 1] * (x[1] - x[0]), y[0] + ends[:, 0] * (y[1] - y[0])
            )
            self._drawn = view, lines.toList()
        painter.setPen(theme.pen(*self._look))
        painter.drawLines(self._drawn[1])


class Borders(Layer):
    """Lines between regions. `trace` takes a grid's x and y, and gives (segments, 2 ends, 2)."""

    def __init__(self, grain: float = 6.0) -> None:
        super().__init__()
        self._grain = grain
        self._trace: Height | None = None
        self._drawn: tuple[View, list[QPointF]] | None = None

    def set(self, trace: Height) -> None:
        if trace != self._trace:
            self._trace, self._drawn = trace, None
            self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        if self._trace is None:
            return
        if self._drawn is None or self._drawn[0] != view:
            across, down = _counts(view, self._grain)
            ends = self._trace(np.linspace(*view.x, across + 1), np.linspace(*view.y, down + 1))
            self._drawn = view, view.polygon(*ends.reshape(-1, 2).T).toList()
        painter.setPen(theme.pen("ink", 1.6))
        painter.drawLines(self._drawn[1])


def crossings(heights: Floats) -> Floats:
    """Trace the zero lines of (surfaces, rows, columns) by marching squares.

    Returns (segments, 2 ends, row and column).
    """
    above = (heights > 0).view(np.int8)
    count = above[:, :-1, :-1] + above[:, :-1, 1:] + above[:, 1:, 1:] + above[:, 1:, :-1]
    surfaces, *cells = np.unravel_index(np.flatnonzero((count > 0) & (count < 4)), count.shape)
    corners = np.column_stack(cells)[:, None] + np.array([[0, 0], [0, 1], [1, 1], [1, 0]])
    values = heights[surfaces[:, None], corners[..., 0], corners[..., 1]]
    values = np.nan_to_num(values, posinf=1e300, neginf=-1e300)
    following, crossed = (
        np.roll(values, -1, axis=1),
        (values > 0) != np.roll(values > 0, -1, axis=1),
    )
    share = values[crossed] / (values[crossed] - following[crossed])
    start, stop = corners[crossed], np.roll(corners, -1, axis=1)[crossed]
    ends: Floats = start + share[:, None] * (stop - start)
    return ends.reshape(-1, 2, 2)  # a cell is crossed on two sides or on four


def _counts(view: View, grain: float) -> tuple[int, int]:
    return max(math.ceil(view.rect.width() / grain), 1), max(
        math.ceil(view.rect.height() / grain), 1
    )
