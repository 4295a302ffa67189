"""The descent: paths on the loss surface, the curves they have reached, and their losses."""

from dataclasses import replace

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.cross_entropy.descent import QUESTION, DescentResult
from bayesgui.topics.cross_entropy.spec import FURTHEST_START, CrossEntropySpec
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis, axis_of, padded
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.field import Contours, Field
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.labels import Key, Legend, Tag, Tags
from bayesgui.views.plots.layer import Point, Range
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Points, Rings
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Grid

_HUES = {"gradient": palette.colour(4), "newton": palette.colour(6), "squared": palette.colour(8)}
_KEYS = {
    "gradient": "Gradient descent",
    "newton": "Newton's method",
    "squared": "Gradient of squared loss",
}


class DescentPage(Page[DescentResult]):
    def __init__(self, model: PageModel[CrossEntropySpec, DescentResult]) -> None:
        self.field, self.contours = Field(12), Contours("ink", 1, 0.22, 8)
        self.paths, self.best, self.tags, self.legend = Curves(), Rings("ink", 5), Tags(), Legend()
        self.start = Handles(self._drag_start, 8, "Drag to start somewhere else")
        self.ends = Points()
        surface = self.field, self.contours, self.best, self.tags
        self.plot = Plot(
            QUESTION, *surface, self.paths, self.start, self.ends, self.legend, zoomable=True
        )
        self.points, self.curves = Points(), Curves(tween=True)
        self.curve_plot = Plot("The curves so far", self.curves, self.points)
        self.table = Grid("Where each has got to")
        super().__init__(
            Card(QUESTION, self.plot, hint="Drag the start · stronger colour is lower loss"),
            (Card("The curves so far", self.curve_plot), 1),
            Card("Where each has got to", self.table),
        )
        self._model = model
        self.givens += [self.field, self.contours, self.start]

    def draw(self, result: DescentResult, stepped: bool) -> None:
        spec, paths = result.spec, result.paths
        hues, shapes = [_HUES[path.method] for path in paths], np.arange(len(paths)) + 1
        self.field.set(result.surface.shade)
        self.contours.set(result.surface.mean_loss, result.levels)
        self.paths.set(
            [Curve(p.weights[:, 0], p.weights[:, 1], _HUES[p.method], dots=3) for p in paths]
        )
        ends = np.array([path.weights[-1] for path in paths]) if result.step else np.empty((0, 2))
        colours = np.array([int(hue[1:], 16) for hue in hues], np.uint32)
        self.ends.set(ends[:, 0], ends[:, 1], colours[: len(ends)], shapes[: len(ends)])
        self.start.set(np.array([spec.start]), ["ink"])
        best = np.empty((0, 2)) if result.best is None else result.best[None]
        self.best.set(best[:, 0], best[:, 1])
        marks = [("start", spec.start), *(("ML", place) for place in best)]
        self.tags.set([Tag(x, y, name, side=(1, 1), bold=True) for name, (x, y) in marks])
        self.legend.set(list(map(Key, (_KEYS[p.method] for p in paths), hues, shapes.tolist())))
        name = result.fit.model.terms[0].name
        self.plot.set_axes(f"log-odds at the mean of {name}", "slope per standard deviation")
        corners = np.vstack([best, spec.start, [0, 0]]).T
        self.legend.avoid(*np.vstack([best, spec.start]).T)
        self.plot.frame(_roomy(corners[0]), _roomy(corners[1]), name)
        surface = "squared loss" if result.surface.squared else "cross entropy"
        self.main.figure.setText(f"The surface of {surface}")
        self._draw_curves(result, hues)
        self.curve_plot.animate(stepped)
        self.table.show_listing(
            result.report.table("methods"),
            {"method": "", "intercept": "intercept", "slope": "slope", spec.unit: spec.unit},
            lambda row, column, cell: (
                replace(cell, symbol=(row + 1, hues[row])) if column == "method" else cell
            ),
        )

    def _draw_curves(self, result: DescentResult, hues: list[str]) -> None:
        labels, feature = result.labels, result.fit.features[0]
        self.points.set(feature.values, result.heights, labels.colours, labels.shapes)
        pairs = zip(result.paths, hues, strict=True)
        self.curves.set([Curve(result.x, path.curve, hue) for path, hue in pairs])
        self.curve_plot.set_axes(axis_of(feature.term), Axis(names={0: "0", 0.5: "0.5", 1: "1"}))
        self.curve_plot.frame(padded(*feature.extent), (-0.1, 1.1))

    def _drag_start(self, _: int, to: Point) -> None:
        start = np.clip(to, -FURTHEST_START, FURTHEST_START).round(2)
        self._model.change("Move start", True, start=tuple(start.tolist()))


def _roomy(values: Floats) -> Range:
    """Return whole numbers around the values, so that the surface seldom has to be redrawn."""
    return float(np.floor(values.min() - 1.5)), float(np.ceil(values.max() + 2))
