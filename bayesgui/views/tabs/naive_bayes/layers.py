"""What is drawn over the shading of the decision regions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from bayesgui.topics.naive_bayes.surface import Regions
from bayesgui.views import theme
from bayesgui.views.plots.clipping import clipped
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.layer import Hover, Layer, View

MARGIN = 34  # pixels
_GRAIN = 6  # pixels between the places where a boundary is solved for
_MOST_SCORES = 1_000_000
_MOST_PROFILES = 12


class Boundaries(Layer):
    """The decision boundaries are traced afresh for every view, and dashed if `full`."""

    def __init__(self, full: bool = False) -> None:
        super().__init__()
        self._full = full
        self._regions: Regions | None = None
        self._drawn: tuple[View, QPolygonF] | None = None

    def set(self, regions: Regions | None) -> None:
        if regions is not self._regions:
            self._regions, self._drawn = regions, None
            self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        if self._regions is None:
            return
        if self._drawn is None or self._drawn[0] != view:
            self._drawn = view, self._trace(self._regions, view)
        painter.setPen(theme.pen("ink", 2.2) if self._full else theme.pen("ink", 1.3, 0.9))
        painter.drawLines(self._drawn[1].toList())

    def _trace(self, regions: Regions, view: View) -> QPolygonF:
        width, height = view.rect.width(), view.rect.height()
        grain = max(_GRAIN, (width * height * len(regions.codes) / _MOST_SCORES) ** 0.5)
        x = regions.across.grid(view.x, int(width / grain) + 2)
        y = regions.up.grid(view.y, int(height / grain) + 2)
        ends = (regions.full_boundaries if self._full else regions.boundaries)(x, y)
        if self._full:  # the pieces are too short for a pen to dash, so some are left out
            pixels = (ends - (view.x[0], view.y[0])) / view.pixel
            along = np.abs(pixels[:, 1] - pixels[:, 0]).argmax(axis=1)
            places = pixels.mean(axis=1)[np.arange(len(ends)), along]
            ends = ends[places // grain % 3 < 2]
        return view.polygon(*ends.reshape(-1, 2).T)


class Margins(Layer):
    """Strips along the bottom and the left show each class's distribution of the two columns."""

    def __init__(self) -> None:
        super().__init__()
        self._regions: Regions | None = None
        self._colours: Sequence[str] = ()

    def set(self, regions: Regions, colours: Sequence[str]) -> None:
        self._regions, self._colours = regions, colours[:_MOST_PROFILES]
        self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        if self._regions is None:
            return
        bottom, left = self._strips(view)
        for strip in (bottom, left):
            painter.fillRect(strip, theme.colour("card"))
        with clipped(painter, bottom.adjusted(left.width(), 0, 0, 0)):
            self._paint_strip(painter, replace(view, rect=bottom), 0)
        if left.width():
            with clipped(painter, left.adjusted(0, 0, 0, -MARGIN)):
                painter.translate(left.bottomLeft())  # the same drawing, mirrored in the diagonal
                painter.rotate(-90)
                painter.scale(1, -1)
                turned = replace(view, rect=QRectF(0, -MARGIN, left.height(), MARGIN), x=view.y)
                self._paint_strip(painter, turned, 1)

    def hover(self, view: View, position: QPointF) -> Hover | None:
        covered = any(strip.contains(position) for strip in self._strips(view))
        return Hover("How each class is spread along this column") if covered else None

    def click(self, view: View, position: QPointF) -> bool:
        return self.hover(view, position) is not None

    def _strips(self, view: View) -> tuple[QRectF, QRectF]:
        area, both = view.rect, bool(self._regions and self._regions.up.column)
        return (
            QRectF(area.left(), area.bottom() - MARGIN, area.width(), MARGIN),
            QRectF(area.left(), area.top(), MARGIN if both else 0, area.height()),
        )

    def _paint_strip(self, painter: QPainter, view: View, axis: int) -> None:
        assert self._regions is not None
        side = self._regions.up if axis else self._regions.across
        at, heights = side.profile(view.x, 120)
        width, fill = (1.0, 0.25) if side.gaussians else (0.0, 0.7)
        curves = Curves()
        curves.set(
            [
                Curve(at, h, hue, width, fill=fill)
                for h, hue in zip(heights, self._colours, strict=False)
            ]
        )
        painter.setBrush(Qt.BrushStyle.NoBrush)
        curves.paint(painter, replace(view, y=(-0.02, 1.12)))
