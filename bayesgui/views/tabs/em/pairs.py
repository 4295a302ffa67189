"""The mixture in every pair of columns."""

import math

import numpy as np

from bayesgui import words
from bayesgui.topics.em.pairs import MARGIN
from bayesgui.topics.em.result import EmResult
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Bars, Boxes, Curve, Curves
from bayesgui.views.plots.layer import Point, Pointer
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Points
from bayesgui.views.tabs.em.cards import Model
from bayesgui.views.tabs.em.page import FitPage
from bayesgui.views.widgets.card import Card

_HINT = "Click a pair to open it · ellipses at 2σ"


class PairsPage(FitPage):
    def __init__(self, model: Model) -> None:
        self.frames, self.points, self.outlines = Bars(gap=0), Points(), Curves()
        pointer = Pointer(self._open, self._describe)
        self.plot = Plot("Grid of pairs", self.frames, self.points, self.outlines, pointer)
        super().__init__(model, Card("Grid of pairs", self.plot, hint=_HINT))

    def draw(self, result: EmResult, stepped: bool) -> None:
        pairs = result.pairs
        assert pairs is not None
        (left, bottom), side = np.array(list(pairs.cells)).T + MARGIN, 1 - 2 * MARGIN
        self.frames.set([Boxes(left, left + side, bottom, bottom + side, "line", 0.4)])
        self.points.set(pairs.x, pairs.y, pairs.colours, pairs.shapes)
        self.outlines.set([Curve(x, y, "ink", 1.2, 0.8) for x, y in pairs.outlines])
        size = len(pairs.names) - 1
        across = {index + 0.5: name for index, name in enumerate(pairs.names[:-1])}
        up = {size - index - 0.5: name for index, name in enumerate(pairs.names[1:])}
        self.plot.set_axes(Axis(names=across), Axis(names=up))
        self.plot.frame((0, size), (0, size))
        parts, dataset = [_HINT], result.dataset
        if len(pairs.names) < len(dataset.inputs):
            parts.append(f"{len(pairs.names)} of {len(dataset.inputs):,} columns")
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
