"""The user's line over the points, and the map of every line's likelihood."""

import numpy as np

from bayesgui import words
from bayesgui.models.page import PageModel
from bayesgui.topics.least_squares.line import (
    BOTH,
    QUESTION,
    LineResult,
    with_handle,
    with_line,
    with_number,
)
from bayesgui.topics.least_squares.spec import LeastSquaresSpec
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import padded
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.field import Contours, Field
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.labels import Key, Legend, Tag, Tags
from bayesgui.views.plots.layer import Point, Pointer, aid
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Rings
from bayesgui.views.tabs.least_squares.parts import OTHER, residual_curves, show_numbers
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.fitting import frame_points, show_points
from bayesgui.views.widgets.grid import Grid

_HINT = "Drag the orange handles"
_CONTOURS = (1, 2, 3)  # in standard errors


class LinePage(Page[LineResult]):
    def __init__(self, model: PageModel[LeastSquaresSpec, LineResult]) -> None:
        self.residuals, self.lines, self.legend = Curves(), Curves(), Legend()
        self.handles = aid(Handles(self._swing, 8, "Drag up or down"))
        self.canvas = Canvas(
            model,
            QUESTION,
            _HINT,
            below=[self.residuals],
            above=[self.lines, self.legend, self.handles],
        )
        self.shading, self.contours = Field(4), Contours("ink", 1.0, 0.35)
        self.peak, self.peak_name = Rings("ink", 3), Tags()
        self.marker = Handles(lambda _, to: self._place(to), 8, "Drag your line across the map")
        self.marker.keys = [Key("your line", OTHER, 0)]
        layers = self.shading, self.contours, self.peak, self.peak_name
        self.map = Plot("Likelihood map", *layers, Pointer(self._jump), self.marker)
        self.table = Grid("Lines")
        self.map_card = Card(
            "Likelihood of every line",
            self.map,
            hint="Drag or click · rings at 1, 2 and 3 standard errors",
        )
        super().__init__(self.canvas, (self.map_card, 1), Card("", self.table))
        self._model = model
        self.givens += [self.residuals, self.lines, self.handles, self.legend]
        self.table.edited.connect(self._type)

    def draw(self, result: LineResult, stepped: bool) -> None:
        points = result.points
        show_points(self.canvas, points)
        frame_points(self.canvas.plot, points, 1.5 * result.sigma)
        self.residuals.set(residual_curves(result.residuals, OTHER))
        bells = " · each bell is the noise around your line" if len(result.residuals.bases) else ""
        self.canvas.set_hint(_HINT + bells)
        ends, shown = points.grid[[0, -1]], 1 if self.bare else 2
        self.lines.set(
            [
                Curve(ends, result.your_curve[[0, -1]], OTHER, 2.4),
                Curve(ends, result.curve[[0, -1]], "ink", 1.6, dashed=True),
            ][:shown]
        )
        self.legend.set([Key("your line", OTHER), Key("ML line", "ink", dashed=True)][:shown])
        self.handles.set(result.handles, [OTHER] * 2)
        self._draw_map(result)
        self.map_card.figure.setText(f"ML R² = {result.report['R²'].text}")
        headings = {"of": "", "your line": "your line", "ML line": "ML line"}
        show_numbers(self.table, result.report.table(BOTH), headings, typed=2)

    def _draw_map(self, result: LineResult) -> None:
        surface, yours, best = result.surface, result.yours, result.best
        self.shading.set(surface.shade)
        self.contours.set(surface.distance, _CONTOURS)
        self.peak.set(np.array([best.height]), np.array([best.slope]))
        self.peak_name.set([Tag(best.height, best.slope, "ML", side=(1, 1), bold=True)])
        self.marker.set(np.array([[yours.height, yours.slope]]), [OTHER])
        across = f"height at {result.points.at(surface.anchor)}" if surface.anchor else "intercept"
        self.map.set_axes(across, "slope" + result.points.per)
        heights, slopes = (padded(*span, 0.01) for span in result.surface_ranges)
        self.map.frame(heights, slopes)

    def _swing(self, handle: int, to: Point) -> None:
        self._model.edit(
            "Move line", lambda _: with_handle(self._model.result, handle, to[1]), True
        )

    def _place(self, at: Point) -> None:
        line = self._model.result.surface.through(*at)
        self._model.edit("Move line", lambda spec: with_line(spec, line), True)

    def _jump(self, at: Point) -> None:
        self._place(at)
        self._model.live.end_gesture()

    def _type(self, row: int, _: int, text: str) -> None:
        result = self._model.result
        self._model.edit("Type line", lambda _: with_number(result, row, words.parse_number(text)))
