"""What is drawn over the shading of the decision regions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import Struct
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from bayesgui.topics.naive_bayes.surface import Regions
from bayesgui.views import theme
from bayesgui.views.plots import symbols
from bayesgui.views.plots.clipping import clipped
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.labels import Key
from bayesgui.views.plots.layer import Hover, Layer, View
from bayesgui.views.text import face

MARGIN = 34  # pixels
_GRAIN = 6  # pixels between the places where a boundary is solved for
_MOST_SCORES = 1_000_000
_MOST_PROFILES = 12
_TAB, _INSET, _PADDING = 16, 3, 3  # pixels: a caption's height, and the room around and within it
_SYMBOL = 12  # pixels for a class's symbol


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


class Caption(Struct, frozen=True):
    column: int
    row: int
    winner: Key | None
    probability: str


class Captions(Layer):
    """Each cell's winner and its probability. A symbol stands in where the names do not fit."""

    def __init__(self) -> None:
        super().__init__()
        self._captions: Sequence[Caption] = ()

    def set(self, captions: Sequence[Caption]) -> None:
        self._captions = captions
        self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        room, type_ = 1 / view.pixel[0] - 2 * (_INSET + _PADDING), face(11, bold=True)
        texts = [
            f"{each.winner.text} {each.probability}" if each.winner else each.probability
            for each in self._captions
        ]
        named = all(type_.width(text) <= room for text in texts)
        if not named:
            texts = [each.probability for each in self._captions]
        painter.setFont(type_.font)
        for each, text in zip(self._captions, texts, strict=True):
            mark = None if named else each.winner
            width = type_.width(text) + (_SYMBOL if mark else 0)
            if width > room:
                continue
            # On a tab of its own in the corner, so that its symbol is not taken for a row.
            tab = QRectF(0, 0, width + 2 * _PADDING, _TAB)
            tab.moveTopLeft(view.point(each.column - 0.5, each.row + 0.5) + QPointF(_INSET, _INSET))
            painter.setPen(theme.pen("edge"))
            painter.setBrush(theme.colour("card", 0.9))
            painter.drawRoundedRect(tab, 4, 4)
            start = QPointF(tab.left() + _PADDING, tab.center().y())
            painter.setPen(theme.colour("ink"))
            painter.drawText(start + QPointF(_SYMBOL if mark else 0, type_.drop), text)
            if mark:
                centre = start + QPointF(_SYMBOL / 3, 0)
                painter.translate(centre)
                fill, rim = theme.colour(mark.colour), theme.colour("card")
                symbols.paint_symbol(painter, mark.shape or 0, 4, fill, rim)
                painter.translate(-centre)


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
