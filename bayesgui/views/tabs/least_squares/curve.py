"""The ML polynomial over its points, and its likelihood by sigma."""

import numpy as np

from bayesgui import words
from bayesgui.topics.least_squares.curve import CurveResult
from bayesgui.topics.least_squares.result import FitResult
from bayesgui.views.frame import Page
from bayesgui.views.plots.axes import Axis, padded
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.labels import Key, Legend
from bayesgui.views.plots.layer import Point
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.least_squares.parts import OTHER, Model, residual_curves, show_coefficients
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.fitting import frame_points, show_points
from bayesgui.views.widgets.grid import Grid


class CurvePage(Page[FitResult]):
    def __init__(self, model: Model) -> None:
        self.residuals, self.curves, self.legend = Curves(), Curves(), Legend()
        self.canvas = Canvas(
            model,
            "Which curve makes the points likeliest?",
            "Choose Move to drag a point",
            below=[self.residuals],
            above=[self.curves, self.legend],
            example_tool="move",
        )
        self.profile, self.sigma = Curves(), Handles(self._drag_sigma, 7, "Drag to change σ")
        self.profile_plot = Plot("Log-likelihood", self.profile, self.sigma)
        self.profile_card = Card("Log-likelihood", self.profile_plot)
        self.table = Grid("Coefficients", most_rows=5)
        self.table_card = Card("Coefficients", self.table)
        super().__init__(self.canvas, (self.profile_card, 1), self.table_card)
        self._model = model
        self.secrets += [self.legend]

    def draw(self, result: FitResult, stepped: bool) -> None:
        assert isinstance(result, CurveResult)
        points, laplace = result.points, result.spec.noise == "laplace"
        show_points(self.canvas, points)
        frame_points(self.canvas.plot, points)
        self.residuals.set(residual_curves(result.residuals, "muted"))
        squares = Curve(points.grid, result.squares_curve, OTHER, 1.8, dashed=True)
        self.curves.set([*[squares] * laplace, Curve(points.grid, result.curve, "ink", 2.2)])
        keys = [Key("ML under Laplace noise", "ink"), Key("least squares", OTHER, dashed=True)]
        self.legend.set(keys * laplace)
        self._draw_profile(result)
        columns = {"ML": result.coefficients, "standard error": result.standard_errors}
        if laplace:
            columns = {"Laplace": result.coefficients, "least squares": result.squares_coefficients}
        show_coefficients(self.table, points.names[0], columns)
        kind = "absolute" if laplace else "squared"
        self.table_card.figure.setText(f"{kind} error {words.number(result.loss)}")

    def _draw_profile(self, result: CurveResult) -> None:
        sigmas, scores = result.profile
        self.profile.set([Curve(sigmas, scores)])
        self.sigma.set(np.array([[result.sigma, result.log_likelihood]]), ["accent"])
        peak = f" (ML: {words.number(result.likeliest_sigma)})" * bool(result.likeliest_sigma)
        self.profile_plot.set_axes(Axis(f"drag σ{peak}", least=0), "")
        self.profile_plot.frame(
            padded(0, sigmas[-1], 0.02), padded(scores.min(), scores.max(), 0.1)
        )
        self.profile_card.figure.setText(words.number(result.log_likelihood))

    def _drag_sigma(self, _: int, to: Point) -> None:
        if to[0] > 0:
            self._model.change("Change σ", True, sigma=float(f"{to[0]:.3g}"))
