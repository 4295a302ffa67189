"""Several inputs: the probability map, the probabilities by class, and the coefficients."""

import numpy as np

from bayesgui import words
from bayesgui.models.page import AnyPageModel
from bayesgui.topics.cross_entropy import plane, working
from bayesgui.topics.cross_entropy.plane import PlaneResult
from bayesgui.views.frame import Page
from bayesgui.views.plots.axes import Axis, padded
from bayesgui.views.plots.curves import Bars, Boxes
from bayesgui.views.plots.field import Contours, Field
from bayesgui.views.plots.labels import Key, Legend
from bayesgui.views.plots.layer import Point, Pointer
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Rings
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Grid

_NINE_TO_ONE = float(np.log(9))
_GRAIN = 1000  # the log-odds are linear, so one cell traces their contours exactly


class PlanePage(Page[PlaneResult]):
    def __init__(self, model: AnyPageModel) -> None:
        self.field, self.boundary = Field(4), Contours("ink", 2, grain=_GRAIN)
        self.margins, self.marked = Contours("ink", 1, 0.35, _GRAIN), Rings()
        self.legend = Legend(right=True)
        self.canvas = Canvas(
            model,
            "How probable is the label?",
            "Click a point for its cost",
            below=[Pointer(describe=self._describe_place), self.field],
            above=[self.margins, self.boundary, self.marked, self.legend],
            describe=self._describe,
        )
        self.bars = Bars()
        self.histogram = Plot("Probabilities by true label", self.bars)
        self.table = Grid("Coefficients")
        self.table_card = Card("Coefficients", self.table)
        histogram = Card("Probabilities by true label", self.histogram)
        super().__init__(self.canvas, (histogram, 1), self.table_card)
        self._model = model
        self.canvas.picked.connect(lambda row: model.change("Pick a point", row=row))

    def draw(self, result: PlaneResult, stepped: bool) -> None:
        seen, (across, up), plot = result.model.labelled, result.shown, self.canvas.plot
        keys = [each.column.key for each in result.shown]
        x, y = across.values, up.values
        self.canvas.show_rows(seen.rows, x, y, seen.colours, seen.shapes, keys, seen.label.key)
        others = " · other inputs at their means" * (len(result.model.inputs) > 2)
        self.canvas.set_hint(f"Click a point for its cost · lines at 10%, 50% and 90%{others}")
        self.field.set(result.plane.shade)
        self.boundary.set(result.plane.log_odds)
        self.margins.set(result.plane.log_odds, (-_NINE_TO_ONE, _NINE_TO_ONE))
        marked = [] if result.marked is None else [result.marked]
        self.marked.set(x[marked], y[marked])
        self.legend.set(list(map(Key, seen.names, seen.hues, seen.symbols)))
        self.legend.avoid(x, y)
        plot.set_axes(across.name, up.name)
        plot.frame(padded(*across.extent, 0.1), padded(*up.extent, 0.1), (across.key, up.key))
        self._draw_histogram(result)
        self._draw_table(result)

    def _draw_histogram(self, result: PlaneResult) -> None:
        seen, edges = result.model.labelled, np.linspace(0, 1, plane.BINS + 1)
        signed = result.histogram * np.array([[-1.0], [1.0]])
        self.bars.set(
            [
                Boxes(edges[:-1], edges[1:], np.zeros(plane.BINS), counts, hue)
                for counts, hue in zip(signed, seen.hues, strict=True)
            ]
        )
        tallest = 1.05 * float(result.histogram.max())
        sides = {-tallest / 2: words.clipped(seen.names[0], 10)}
        sides[tallest / 2] = words.clipped(seen.names[1], 10)
        self.histogram.set_axes(f"P({seen.positive})", Axis(seen.label.name, names=sides))
        self.histogram.frame((-0.02, 1.02), (-tallest, tallest))

    def _draw_table(self, result: PlaneResult) -> None:
        model = result.model
        names = ["constant", *(words.clipped(each.name, 26) for each in model.inputs)]
        found = model.coefficients
        texts = ["no finite fit"] * len(names) if found is None else map(words.number, found)
        self.table.set(["term", "log-odds"], list(zip(names, texts, strict=True)))
        limit = "towards " * (found is None)
        self.table_card.figure.setText(limit + working.amount(result.spec, model.fit.loss))

    def _describe(self, point: int) -> str:
        result = self._model.result
        return plane.describe(result, point) if isinstance(result, PlaneResult) else ""

    def _describe_place(self, at: Point) -> str:
        if not isinstance(result := self._model.result, PlaneResult):
            return ""
        name = words.clipped(result.model.labelled.positive)
        return f"P({name}) = {words.number(result.plane.chance(*at))}"
