"""The mixture in every pair of columns."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from bayesgui import words
from bayesgui.topics.em.pairs import MARGIN, Pairs
from bayesgui.topics.em.result import EmResult
from bayesgui.views import theme
from bayesgui.views.plots.axes import Axis, Ticks, axis_of
from bayesgui.views.plots.curves import Bars, Boxes, Curve, Curves
from bayesgui.views.plots.labels import Legend
from bayesgui.views.plots.layer import Layer, Point, Pointer, View
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Points
from bayesgui.views.plots.stacks import Stacks
from bayesgui.views.tabs.em.cards import Model
from bayesgui.views.tabs.em.page import FitPage, legend_keys
from bayesgui.views.text import face
from bayesgui.views.widgets.card import Card

_HINT = "Click a pair to open it · ellipses at 2σ"
_LEFT, _BELOW = 0.13, 0.12  # the scales' room, as parts of the grid's width and height
_PIXELS = 11


class PairsPage(FitPage[EmResult]):
    def __init__(self, model: Model) -> None:
        self.frames, self.points, self.outlines = Bars(gap=0), Points(), Curves()
        pointer = Pointer(self._open, self._describe)
        self.scales, self.legend = _Scales(), Legend(right=True)
        self.stacks = Stacks()
        marks = self.stacks, self.points, self.outlines
        layers = self.frames, *marks, self.scales, self.legend, pointer
        self.plot = Plot("Grid of pairs", *layers)
        self.plot.set_axes(Axis(names={}), Axis(names={}))
        super().__init__(model, Card("Grid of pairs", self.plot, hint=_HINT))

    def draw(self, result: EmResult, stepped: bool) -> None:
        pairs = result.pairs
        assert pairs is not None
        (left, bottom), side = np.array(list(pairs.cells)).T + MARGIN, 1 - 2 * MARGIN
        self.frames.set([Boxes(left, left + side, bottom, bottom + side, "line", 0.4)])
        self.points.set(pairs.x, pairs.y, pairs.colours, pairs.shapes)
        self.stacks.set(pairs.spots, pairs.colours)
        self.outlines.set([Curve(x, y, "ink", 1.2, 0.8) for x, y in pairs.outlines])
        self.scales.set(pairs)
        self.legend.set(legend_keys(result))
        size = len(pairs.columns) - 1
        self.plot.frame((-_LEFT * size, size), (-_BELOW * size, size))
        parts, dataset = [_HINT], result.dataset
        if len(pairs.columns) < result.data.columns:
            parts.append(f"{len(pairs.columns)} of {result.data.columns:,} columns")
        if pairs.rows < len(dataset.rows):
            parts.append(f"a sample of {pairs.rows:,} rows")
        self.main.hint.setText(" · ".join(parts))
        super().draw(result, stepped)

    def _keys(self, at: Point) -> tuple[str, ...]:
        pairs = self._model.result.pairs
        return pairs.cells.get((math.floor(at[0]), math.floor(at[1])), ()) if pairs else ()

    def _describe(self, at: Point) -> str:
        table = self._model.table
        return "\n".join(words.clipped(table.column(key).name) for key in self._keys(at))

    def _open(self, at: Point) -> None:
        if keys := self._keys(at):
            view = {
                "across": keys[0],
                "up": keys[1],
                "principal": False,
                "show": "responsibilities",
            }
            self._model.change("Open pair", False, **view)


class _Scales(Layer):
    """Each column's ticks and name, below the grid and to its left."""

    def __init__(self) -> None:
        super().__init__()
        self._pairs: Pairs | None = None

    def set(self, pairs: Pairs) -> None:
        self._pairs = pairs
        self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        if self._pairs is None:
            return
        columns, small, large = self._pairs.columns, face(_PIXELS), face(_PIXELS + 1)
        left, bottom = view.px(MARGIN), view.py(MARGIN)
        width, height, size = 1 / view.pixel[0], 1 / view.pixel[1], len(columns) - 1
        painter.setPen(theme.colour("muted"))
        painter.setFont(small.font)
        widest, most = 0.0, left - view.rect.left() - 22
        for index in range(size):
            for at, label in self._ticks(index, width, lambda label: small.width(label) + 10):
                x = view.px(index + at)
                painter.drawLine(QLineF(x, bottom, x, bottom + 3))
                painter.drawText(QPointF(x - small.width(label) / 2, bottom + 15), label)
            for at, label in self._ticks(index + 1, height, lambda _: 20):
                y, text = view.py(size - 1 - index + at), small.elided(label, most)
                widest = max(widest, small.width(text))
                painter.drawLine(QLineF(left, y, left - 3, y))
                painter.drawText(QPointF(left - 6 - small.width(text), y + small.drop), text)
        painter.setFont(large.font)
        for index in range(size):
            name = large.elided(columns[index].name, width - 4)
            painter.drawText(
                QPointF(view.px(index + 0.5) - large.width(name) / 2, bottom + 32), name
            )
        painter.rotate(-90)
        for index in range(size):
            name = large.elided(columns[size - index].name, height - 4)
            middle = -view.py(index + 0.5)
            painter.drawText(QPointF(middle - large.width(name) / 2, left - widest - 12), name)

    def _ticks(self, column: int, pixels: float, room: Callable[[str], float]) -> Ticks:
        """Return a column's ticks, from 0 to 1 across a cell, clear of its neighbours'."""
        assert self._pairs is not None
        low, high = self._pairs.spans[column]
        ticks = axis_of(self._pairs.columns[column]).ticks((low, high), pixels, room)
        placed = (((value - low) / (high - low), label) for value, label in ticks)
        return [
            (at, label) for at, label in placed if min(at, 1 - at) * pixels > room(label) / 2 - 4
        ]
