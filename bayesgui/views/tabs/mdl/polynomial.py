"""The curve that is sent, beside every degree's bits, posterior and errors."""

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QWidget

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.maths.mdl.degrees import Comparison
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.least_squares.points import OBSERVED
from bayesgui.topics.mdl.polynomial import QUESTION, PolynomialResult
from bayesgui.topics.mdl.spec import MdlSpec
from bayesgui.topics.mdl.working import bits
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Bars, Boxes, Curve, Curves
from bayesgui.views.plots.labels import Key, Legend, Tag, Tags
from bayesgui.views.plots.layer import Layer, Point, Pointer, Range
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Points
from bayesgui.views.tabs.mdl.colours import DATA, MODEL, ROUNDING
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.fitting import frame_points, show_points
from bayesgui.views.widgets.grid import Grid

_Model = PageModel[MdlSpec, PolynomialResult]

_HINT = "Click a bar to see that degree’s curve"
_UNROUNDED, _TRUE = palette.colour(1), palette.colour(2)
_MOST_ABOVE = 160  # bits above the winner that the bars have room for


class _PolynomialPage(Page[PolynomialResult]):
    """A subclass gives a `main` card with a `plot` of the layers `curves` and `legend`."""

    curves: Curves
    legend: Legend

    def __init__(self, model: _Model, main: Card, plot: Plot) -> None:
        self._model, self.plot = model, plot
        self._bands: dict[Plot, Bars] = {}
        self.bars, self.bic, self.winner = Bars(), Curves(), Tags()
        self.bits_plot = self._by_degree("Message length", self.bars, self.bic, self.winner)
        self.chances, self.errors = Bars(), Curves()
        self.posterior_plot = self._by_degree("The posterior of each degree", self.chances)
        self.error_plot = self._by_degree("The RMS error of each degree", self.errors)
        self.error_plot.set_keys_below([Key("held out", _UNROUNDED), Key("training", "muted")])
        self.bits_card = Card(
            "Message length",
            self.bits_plot,
            hint="Data, then rounding, then model · dots: BIC",
        )
        self.posterior_card = Card("Posterior ∝ 2⁻ᵇⁱᵗˢ", self.posterior_plot)
        self.error_card = Card("RMS error", self.error_plot)
        self.table = Grid("The message", left=2)
        below = QWidget()
        row = QHBoxLayout(below)
        row.setContentsMargins(0, 0, 0, 0)
        for card in (self.posterior_card, self.error_card):
            row.addWidget(card, 1)
        main.column.setStretchFactor(plot, 7)
        main.column.addWidget(below, 4)
        super().__init__(main, (self.bits_card, 1), Card("", self.table))
        self.secrets += [self.curves, self.legend, below]

    def draw(self, result: PolynomialResult, stepped: bool) -> None:
        comparison, grid, truth = result.comparison, result.points.grid, result.truth
        observed, sent = grid[OBSERVED], result.sent[OBSERVED]
        self._show_points(result)
        frame_points(self.plot, result.points)
        self.curves.set(
            [
                *([] if truth is None else [Curve(observed, truth[OBSERVED], _TRUE, 1.4)]),
                Curve(observed, result.unrounded[OBSERVED], _UNROUNDED, 1.8, dashed=True),
                Curve(observed, sent, "ink", 2.2),
            ]
        )
        self.legend.set(
            [
                Key(f"degree {result.degree}, as sent", "ink"),
                Key("before rounding", _UNROUNDED, dashed=True),
                *([] if truth is None else [Key("truth", _TRUE)]),
            ]
        )
        points, some = result.points, slice(None, None, len(result.points.x) // len(sent) + 1)
        self.legend.avoid(np.append(observed, points.x[some]), np.append(sent, points.y[some]))
        degrees = np.arange(len(comparison.messages), dtype=float)
        self._draw_bits(comparison, degrees)
        self.chances.set([Boxes(degrees - 0.45, degrees + 0.45, 0 * degrees, comparison.posterior)])
        self._frame(self.posterior_plot, Axis(spell=words.percent), (0, 1.05))
        self.posterior_card.figure.setText(result.report["Posterior"].text)
        self._draw_errors(result, degrees)
        self.error_card.figure.setText(f"held out: {result.report['Held out'].text}")
        mdl, bic = (result.report[f"{name} picks degree"].text for name in ("MDL", "BIC"))
        self.bits_card.figure.setText(f"MDL picks {mdl}, BIC {bic}")
        self._draw_table(result)

    def _show_points(self, result: PolynomialResult) -> None:
        raise NotImplementedError

    def _by_degree(self, name: str, *layers: Layer) -> Plot:
        band = Bars(0)
        plot = Plot(name, band, *layers, Pointer(self._choose, self._describe))
        self._bands[plot] = band
        return plot

    def _frame(self, plot: Plot, axis: Axis, span: Range) -> None:
        """Frame a plot of every degree, with a band behind the one that is shown."""
        result = self._model.result
        plot.set_axes(Axis("degree" if plot is self.bits_plot else "", whole=True), axis)
        plot.frame((-0.6, len(result.comparison.messages) - 0.4), span)
        edges = np.array([[result.degree - 0.5], [result.degree + 0.5], span[:1], span[1:]])
        self._bands[plot].set([Boxes(edges[0], edges[1], edges[2], edges[3], "accent", 0.16)])

    def _draw_bits(self, comparison: Comparison, degrees: Floats) -> None:
        data, total, winner = comparison.data_bits, comparison.total_bits, comparison.best
        exact, left, right = comparison.exact_bits, degrees - 0.45, degrees + 0.45
        high = min(total.max(), total[winner] + _MOST_ABOVE)
        low = max(exact.min() - 0.15 * (high - exact.min()) - 1, 0)
        floor = np.full(len(degrees), low)
        self.bars.set(
            [
                Boxes(left, right, floor, exact, DATA, 0.55),
                Boxes(left, right, exact, data, ROUNDING, 0.8),
                Boxes(left, right, data, total, MODEL),
            ]
        )
        self.bars.keys = [
            Key("data", DATA, 2),
            Key("rounding", ROUNDING, 2),
            Key("model", MODEL, 2),
        ]
        bic = np.where(comparison.bic_bits > low, comparison.bic_bits, np.nan)
        self.bic.set([Curve(degrees, bic, "ink", 1.0, dots=2)])
        self.winner.set([Tag(winner, total[winner], "▼", side=(0, 1))])
        self._frame(
            self.bits_plot,
            Axis("bits (cut)" if low else "bits"),
            (low, high + 0.08 * (high - low)),
        )

    def _draw_errors(self, result: PolynomialResult, degrees: Floats) -> None:
        comparison = result.comparison
        top = 1.7 * (comparison.training[0] or result.points.spread)
        held_out = result.held_out.errors.clip(max=1e3 * top)
        self.errors.set(
            [
                Curve(degrees, comparison.training, "muted", 1.6, dots=2),
                Curve(degrees, held_out, _UNROUNDED, 1.6, dots=2),
            ]
        )
        self._frame(self.error_plot, Axis(), (0, top))

    def _draw_table(self, result: PolynomialResult) -> None:
        preamble, degree, level, weights = result.message.fields
        codes = preamble, f"{degree} {level}", weights  # of the first rows
        colours = *[MODEL] * len(codes), ROUNDING, DATA

        def dress(row: int, column: str, cell: Cell) -> Cell:
            if row == len(colours):
                return Cell(cell.text, bold=True)
            if column == "part":
                return Cell(cell.text, symbol=(2, colours[row]))
            if column == "sent":
                short = words.clipped(cell.text, 18)
                return Cell(short, tip="" if short == cell.text else cell.text)
            return Cell(cell.text, tip=codes[row] if row < len(codes) else "")

        self.table.show_listing(result.report.table("the message"), dress=dress)

    def _degree_at(self, at: Point) -> int:
        return min(max(round(at[0]), 0), len(self._model.result.comparison.messages) - 1)

    def _choose(self, at: Point) -> None:
        self._model.change("Choose degree", degree=self._degree_at(at))

    def _describe(self, at: Point) -> str:
        degree, result = self._degree_at(at), self._model.result
        comparison, message = result.comparison, result.comparison.messages[degree]
        return (
            f"Degree {degree}\n"
            f"model {message.model_bits} + rounding {bits(message.rounding_bits)} + "
            f"data {bits(message.exact_bits)} = {bits(message.total_bits)} bits\n"
            f"posterior {words.percent(comparison.posterior[degree])}\n"
            f"BIC {words.number(comparison.bic[degree])}\n"
            f"training error {words.number(comparison.training[degree])}\n"
            f"held-out error {words.number(result.held_out.errors[degree])}"
        )


class ExperimentPage(_PolynomialPage):
    def __init__(self, model: _Model) -> None:
        self.points, self.curves, self.legend = Points(), Curves(), Legend()
        plot = Plot(QUESTION, self.points, self.curves, self.legend, zoomable=True)
        super().__init__(model, Card(QUESTION, plot, hint=_HINT), plot)
        self.givens += [self.points]

    def _show_points(self, result: PolynomialResult) -> None:
        self.points.set(result.points.x, result.points.y, result.points.colours)


class TablePage(_PolynomialPage):
    def __init__(self, model: _Model) -> None:
        self.curves, self.legend = Curves(), Legend()
        self.canvas = Canvas(model, QUESTION, _HINT, above=[self.curves, self.legend])
        super().__init__(model, self.canvas, self.canvas.plot)

    def _show_points(self, result: PolynomialResult) -> None:
        show_points(self.canvas, result.points)
