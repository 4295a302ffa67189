"""The MAP curve with posterior samples and the predictive band, and belief about the slope."""

from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.least_squares.prior import QUESTION, SLOPE, PriorResult
from bayesgui.topics.least_squares.result import TERMS
from bayesgui.topics.least_squares.spec import LeastSquaresSpec
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis, padded
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.labels import Key, Legend
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.least_squares.parts import OTHER, show_numbers
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.fitting import frame_points, show_points
from bayesgui.views.widgets.grid import Grid

_SAMPLES = palette.colour(2)
_FURTHEST_PRIOR = 60  # posterior deviations; to show one further off would leave only two spikes


class PriorPage(Page[PriorResult]):
    def __init__(self, model: PageModel[LeastSquaresSpec, PriorResult]) -> None:
        self.band, self.legend = Curves(tween=True), Legend()
        self.curves, self.squares = Curves(tween=True), Curves()
        self.canvas = Canvas(
            model,
            QUESTION,
            "Step to let the grey points arrive · the band holds 95% of new points",
            below=[self.band],
            above=[self.squares, self.curves, self.legend],
        )
        self.densities, self.slope_legend = Curves(tween=True), Legend()
        self.slope_plot = Plot("Belief about the slope", self.densities, self.slope_legend)
        self.slope_card = Card("Slope", self.slope_plot)
        self.table = Grid("Coefficients", most_rows=6)
        super().__init__(self.canvas, (self.slope_card, 1), Card("Coefficients", self.table))

    def draw(self, result: PriorResult, stepped: bool) -> None:
        points, (low, high), squares = result.points, result.band, result.squares_curve
        grid = points.grid
        show_points(self.canvas, points, result.colours)
        frame_points(self.canvas.plot, points, 2.5 * result.sigma)
        self.band.set([Curve(grid, high, "accent", 0, fill=0.13, base=low)])
        samples = [Curve(grid, sample, _SAMPLES, 1.0, 0.6) for sample in result.samples]
        self.curves.set([*samples, Curve(grid, result.curve, "ink", 2.4)])
        self.squares.set([] if squares is None else [Curve(grid, squares, OTHER, 1.6, dashed=True)])
        self.legend.set(
            [
                Key("MAP", "ink"),
                *([] if squares is None else [Key("ML", OTHER, dashed=True)]),
                *([Key("posterior samples", _SAMPLES)] if samples else []),
            ]
        )
        headings = {name: name for name in ("term", "MAP", "ML")}
        show_numbers(self.table, result.report.table(TERMS), headings)
        self.slope_card.figure.setText(result.report[SLOPE].text)
        self._draw_slope(result)
        for plot in (self.canvas.plot, self.slope_plot):
            plot.animate(stepped)

    def _draw_slope(self, result: PriorResult) -> None:
        self.slope_plot.set_axes(f"slope{result.points.per} in the middle of x", Axis(names={}))
        if not result.slope or not result.slope_densities:
            self.densities.set([])
            self.slope_legend.set([])
            self.slope_plot.frame((-1, 1), (0, 1))
            return
        (mean, sd), (prior, posterior) = result.slope, result.slope_densities
        self.densities.set([Curve(*prior, "muted", 1.4, dashed=True), Curve(*posterior, fill=0.15)])
        half = min(2.5 * result.slope_sd, 12 * sd)
        centre = mean if abs(mean) > half else 0.0
        ends = [centre - half, centre + half, mean - 3.5 * sd, mean + 3.5 * sd]
        reach = 2.5 * result.slope_sd
        apart = abs(mean) > reach
        if apart and abs(mean) < _FURTHEST_PRIOR * sd:
            ends, apart = [*ends, -reach, reach], False
        name = "prior, far off at 0" if apart else "prior"
        self.slope_legend.set([Key("posterior", "accent"), Key(name, "muted", dashed=True)])
        self.slope_plot.frame(padded(min(ends), max(ends)), (0, 1.3 * float(posterior[1].max())))
