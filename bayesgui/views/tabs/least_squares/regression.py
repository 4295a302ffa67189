"""Several inputs: the slopes with their intervals, the residuals, and the fit as a whole."""

import numpy as np

from bayesgui import words
from bayesgui.models.page import PageModel
from bayesgui.topics.least_squares.regression import RegressionResult
from bayesgui.topics.least_squares.spec import LeastSquaresSpec
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis, padded
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.coefficients import FactsCard, IntervalsCard, show_coefficients

_HEADINGS = {name: name for name in ("term", "coefficient", "standard error")}
_HEADINGS |= {"interval": "95% interval", "p-value": "p-value"}


class RegressionPage(Page[RegressionResult]):
    def __init__(self, model: PageModel[LeastSquaresSpec, RegressionResult]) -> None:
        self.intervals, self.facts, self.zero = IntervalsCard(), FactsCard("The fit"), Curves()
        self.canvas = Canvas(
            model,
            "Residuals",
            "A bend or a fan is a pattern that the fit misses",
            below=[self.zero],
            describe=self._describe,
        )
        super().__init__(self.intervals, (self.canvas, 1), self.facts)
        self._model = model

    def draw(self, result: RegressionResult, stepped: bool) -> None:
        report, label, heights = result.report, result.dataset.label, result.heights
        self.intervals.show_effects(result.effects, label.name, label.name)
        self.intervals.figure.setText(f"R² = {report['R²'].text}")
        show_coefficients(self.intervals.table, report.table("coefficients"), _HEADINGS)
        self.facts.show_facts(report.answers[1:])
        self.canvas.show_rows(
            result.dataset.rows, heights, result.residuals, result.spots, result.colours
        )
        across, reach = padded(heights.min(), heights.max()), float(np.abs(result.residuals).max())
        self.zero.set([Curve(np.array(padded(*across, 10)), np.zeros(2), "ink", 1.2, dashed=True)])
        self.canvas.plot.set_axes(Axis(f"fitted {label.name}", dated=label.dated), "residual")
        self.canvas.plot.frame(across, padded(-reach, reach), (label.key, *result.dataset.keys))

    def _describe(self, place: int) -> str:
        result = self._model.result
        height = result.dataset.label.measured(result.heights[place], result.model.sigma)
        return f"fitted: {height}\nresidual: {words.number(result.residuals[place])}"
