"""The ML polynomial over its points, and its likelihood by sigma."""

import numpy as np
from PySide6.QtWidgets import QHBoxLayout

from bayesgui.models.page import PageModel
from bayesgui.topics.least_squares.curve import QUESTION, CurveResult
from bayesgui.topics.least_squares.points import OBSERVED
from bayesgui.topics.least_squares.result import TERMS
from bayesgui.topics.least_squares.spec import LeastSquaresSpec
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis, padded
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.labels import Key, Legend
from bayesgui.views.plots.layer import Point
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.least_squares.parts import OTHER, residual_curves, show_numbers
from bayesgui.views.text import Line
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.coefficients import show_coefficients
from bayesgui.views.widgets.fitting import frame_points, show_points
from bayesgui.views.widgets.grid import Grid
from bayesgui.views.widgets.inputs import Segments

_COLUMNS = {"errors": "Errors", "intervals": "Intervals"}
_TIPS = {"errors": "Coefficients and standard errors", "intervals": "95% intervals and p-values"}
_INTERVALS = {"term": "term", "interval": "95% interval", "p-value": "p-value"}


class CurvePage(Page[CurveResult]):
    def __init__(self, model: PageModel[LeastSquaresSpec, CurveResult]) -> None:
        self.residuals, self.curves, self.legend = Curves(), Curves(), Legend()
        self.canvas = Canvas(
            model,
            QUESTION,
            "Choose Move to drag a point",
            below=[self.residuals],
            above=[self.curves, self.legend],
            example_tool="move",
        )
        self.profile, self.sigma = Curves(), Handles(self._drag_sigma, 7, "Drag to change σ")
        self.profile_plot = Plot("Log-likelihood", self.profile, self.sigma)
        self.profile_card = Card("Log-likelihood", self.profile_plot)
        self.table, self.explained = Grid("Coefficients", most_rows=5), Line(look="muted")
        self.columns, self._intervals = Segments(_COLUMNS, _TIPS), False
        self.columns.chosen.connect(self._choose_columns)
        self.table_card, line = Card("Coefficients", self.table), QHBoxLayout()
        self.table_card.column.insertLayout(1, line)
        line.addWidget(self.explained, 1)
        line.addWidget(self.columns)
        super().__init__(self.canvas, (self.profile_card, 1), self.table_card)
        self._model = model
        self.secrets += [self.legend]

    def draw(self, result: CurveResult, stepped: bool) -> None:
        points, laplace = result.points, result.laplace
        show_points(self.canvas, points)
        frame_points(self.canvas.plot, points)
        self.residuals.set(residual_curves(result.residuals, "muted"))
        # Past the data a polynomial swings away, which says nothing about them.
        drawn = OBSERVED if len(result.model.weights) > 2 else slice(None)
        x = points.grid[drawn]
        squares = Curve(x, result.squares_curve[drawn], OTHER, 1.8, dashed=True)
        curve = Curve(x, result.curve[drawn], "ink", 2.2)
        self.curves.set([squares, curve] if laplace else [curve])
        keys = [Key("ML under Laplace noise", "ink"), Key("least squares", OTHER, dashed=True)]
        self.legend.set(keys if laplace else [])
        self.curves.keys = [] if laplace else [Key("ML curve", "ink")]
        self._draw_profile(result)
        self._draw_table(result)

    def _draw_table(self, result: CurveResult) -> None:
        laplace, known = result.laplace, result.model.estimates.has_errors
        self.columns.setVisible(known)
        self.columns.show_value("intervals" if self._intervals else "errors")
        self.explained.setText(f"R² = {result.report['R²'].text}")
        if known and self._intervals:
            show_coefficients(self.table, result.report.table(TERMS), _INTERVALS)
        else:
            headings = {"term": "term", "coefficient": "Laplace" if laplace else "ML"}
            headings |= {name: name for name in ("standard error", "least squares")}
            show_numbers(self.table, result.report.table(TERMS), headings)
        loss = result.report["Absolute error" if laplace else "Squared error"]
        self.table_card.figure.setText(f"{loss.name.lower()} {loss.text}")

    def _draw_profile(self, result: CurveResult) -> None:
        sigmas, scores = result.profile
        self.profile.set([Curve(sigmas, scores)])
        self.sigma.set(np.array([[result.sigma, result.log_likelihood]]), ["accent"])
        peak = f" (ML: {result.report['ML σ'].text})" if result.model.sigma else ""
        self.profile_plot.set_axes(Axis(f"σ{peak}", least=0, hint="drag the dot"), "")
        self.profile_plot.frame(
            padded(0, sigmas[-1], 0.02), padded(scores.min(), scores.max(), 0.1)
        )
        self.profile_card.figure.setText(result.report["Log-likelihood"].text)

    def _choose_columns(self, key: str) -> None:
        self._intervals = key == "intervals"
        self._draw_table(self._model.result)

    def _drag_sigma(self, _: int, to: Point) -> None:
        if to[0] > 0:
            self._model.change("Change σ", True, sigma=float(f"{to[0]:.3g}"))
