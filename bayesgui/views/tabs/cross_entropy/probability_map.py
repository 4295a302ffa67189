"""Several inputs: the probability map, the probabilities by class, and the coefficients."""

import numpy as np

from bayesgui import words
from bayesgui.models.page import PageModel
from bayesgui.topics.cross_entropy.fit import BINS
from bayesgui.topics.cross_entropy.lean import Lean
from bayesgui.topics.cross_entropy.probability_map import LINES, QUESTION, MapResult
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis, axis_of, padded
from bayesgui.views.plots.curves import Bars, Boxes
from bayesgui.views.plots.field import Contours, Field
from bayesgui.views.plots.labels import Key, Legend, headed
from bayesgui.views.plots.layer import Point, Pointer, aid
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Rings
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.coefficients import show_coefficients
from bayesgui.views.widgets.grid import Grid

_GRAIN = 1000  # the log-odds are linear, so one cell traces their contours exactly


class MapPage(Page[MapResult]):
    def __init__(self, model: PageModel[CrossEntropySpec, MapResult]) -> None:
        self.field, self.boundary = Field(4), Contours("ink", 2, grain=_GRAIN)
        self.margins, self.picked = Contours("ink", 1, 0.35, _GRAIN), aid(Rings(), "selections")
        self.legend = Legend(right=True)
        self.canvas = Canvas(
            model,
            QUESTION,
            "Click a point for its cost",
            below=[Pointer(describe=self._describe_place), self.field],
            above=[self.margins, self.boundary, self.picked, self.legend],
            describe=lambda place: model.result.about_point(place),
        )
        self.bars = Bars()
        self.histogram = Plot("Probabilities by true label", self.bars)
        self.table = Grid("Coefficients")
        self.table_card = Card("Coefficients", self.table)
        histogram = Card("Probabilities by true label", self.histogram)
        super().__init__(self.canvas, (histogram, 1), self.table_card)
        self._model = model
        self.givens += [self.legend]
        self.canvas.picked.connect(lambda row: model.change("Pick a point", row=row))

    def draw(self, result: MapResult, stepped: bool) -> None:
        labels, (across, up), plot = result.labels, result.shown, self.canvas.plot
        rows, label = result.dataset.rows, result.dataset.label
        keys = [each.term.column for each in result.shown]
        x, y = across.values, up.values
        self.canvas.show_rows(
            rows, x, y, result.spots, labels.colours, labels.shapes, keys, label.key
        )
        frame = padded(*across.extent, 0.1), padded(*up.extent, 0.1)
        self.canvas.set_hint(_hint(result, result.plane.lines_within(*frame)))
        self.field.set(result.plane.shade)
        self.boundary.set(result.plane.towards_positive)
        self.margins.set(result.plane.log_odds, tuple(LINES.values()))
        picked = [] if result.picked is None else [result.picked]
        self.picked.set(x[picked], y[picked])
        self.legend.set(headed(label.name, map(Key, labels.names, labels.hues, labels.symbols)))
        self.legend.avoid(x, y)
        plot.set_axes(axis_of(across.term), axis_of(up.term))
        plot.frame(*frame, (across.term.key, up.term.key))
        self._draw_histogram(result)
        self._draw_table(result)

    def _draw_histogram(self, result: MapResult) -> None:
        labels, edges = result.labels, np.linspace(0, 1, BINS + 1)
        signed = result.histogram * np.array([[-1.0], [1.0]])
        self.bars.set(
            [
                Boxes(edges[:-1], edges[1:], np.zeros(BINS), counts, hue)
                for counts, hue in zip(signed, labels.hues, strict=True)
            ]
        )
        tallest = 1.05 * float(result.histogram.max())
        sides = {-tallest / 2: words.clipped(labels.names[0], 10)}
        sides[tallest / 2] = words.clipped(labels.names[1], 10)
        label = result.dataset.label.name
        self.histogram.set_axes(f"P({label} = {labels.names[1]})", Axis(label, names=sides))
        self.histogram.frame((-0.02, 1.02), (-tallest, tallest))

    def _draw_table(self, result: MapResult) -> None:
        headings = {"term": "term", "coefficient": "log-odds", "standard error": "std. error"}
        show_coefficients(self.table, result.report.table("coefficients"), headings)
        self.table_card.figure.setText(result.report["Cross entropy"].text)

    def _describe_place(self, at: Point) -> str:
        result = self._model.result
        name = words.clipped(result.dataset.positive)
        return f"P({name}) = {words.number(result.plane.probability(*at))}"


def _hint(result: MapResult, lines: list[float]) -> str:
    parts = ["Click a point for its cost"]
    if lines:
        named = words.listed(f"{p:.0%}" for p in lines)
        parts.append(f"{'lines' if len(lines) > 1 else 'line'} at {named}")
    if result.plane.lean != Lean():
        parts.append("bold: least cost")
    if len(result.fit.features) > 2:
        parts.append("other inputs at their means")
    return " · ".join(parts)
