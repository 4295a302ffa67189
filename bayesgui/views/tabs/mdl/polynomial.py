"""The curve that is sent, beside every degree's bits, posterior and errors."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QWidget

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.models.page import AnyPageModel
from bayesgui.protocol import palette
from bayesgui.protocol.topic import Result
from bayesgui.topics.mdl.polynomial import Contest, PolynomialResult
from bayesgui.topics.mdl.spec import MdlSpec
from bayesgui.topics.mdl.working import bits
from bayesgui.views.frame import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Bars, Boxes, Curve, Curves
from bayesgui.views.plots.labels import Key, Legend, Tag, Tags
from bayesgui.views.plots.layer import Layer, Point, Pointer, Range
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Points
from bayesgui.views.tabs.mdl.colours import DATA, MODEL
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.fitting import frame_points, show_points
from bayesgui.views.widgets.grid import Cell, Grid

_TITLE = "Which curve is cheapest to send?"
_HINT = "Click a bar to see that degree’s curve"
_UNROUNDED, _TRUE = palette.colour(1), palette.colour(2)
_MOST_ABOVE = 160  # bits above the winner that the bars have room for


class _PolynomialPage(Page[Result[MdlSpec]]):
    """`main` holds `plot`, which shows the layers `curves` and `legend`."""

    curves: Curves
    legend: Legend

    def __init__(self, model: AnyPageModel, main: Card, plot: Plot) -> None:
        self._model, self.plot = model, plot
        self.bars, self.bic, self.winner = Bars(), Curves(), Tags()
        self.bits_plot = self._by_degree("Message length", self.bars, self.bic, self.winner)
        self.chances, self.errors, self.error_names = Bars(), Curves(), Tags()
        self.posterior_plot = self._by_degree("Posterior", self.chances)
        self.error_plot = self._by_degree("Errors", self.errors, self.error_names)
        self.bits_card = Card(
            "Message length",
            self.bits_plot,
            hint="Model bits on top of data bits · dots: BIC in bits",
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
        self.secrets += [
            self.curves,
            self.legend,
            *self.posterior_plot.layers,
            *self.error_plot.layers,
        ]

    def draw(self, result: Result[MdlSpec], stepped: bool) -> None:
        assert isinstance(result, PolynomialResult)
        contest, grid, truth = result.contest, result.contest.points.grid, result.truth
        self._show_points(contest)
        frame_points(self.plot, contest.points)
        self.curves.set(
            [
                *([] if truth is None else [Curve(grid, truth, _TRUE, 1.4)]),
                Curve(grid, result.unrounded, _UNROUNDED, 1.8, dashed=True),
                Curve(grid, result.sent, "ink", 2.2),
            ]
        )
        self.legend.set(
            [
                Key(f"degree {result.degree}, as sent", "ink"),
                Key("before rounding", _UNROUNDED, dashed=True),
                *[Key("truth", _TRUE)] * (truth is not None),
            ]
        )
        self.legend.avoid(grid, result.sent)
        degrees = np.arange(len(contest.messages), dtype=float)
        self._draw_bits(contest, degrees)
        self.chances.set([Boxes(degrees - 0.45, degrees + 0.45, 0 * degrees, contest.posterior)])
        self._frame(self.posterior_plot, Axis(spell=words.percent), (0, 1.05))
        self.posterior_card.figure.setText(words.percent(contest.posterior[result.degree]))
        self._draw_errors(contest, degrees)
        self._draw_table(result)

    def hide_answers(self, hidden: bool) -> None:
        super().hide_answers(hidden)
        self.posterior_card.figure.setStyleSheet(self.main.figure.styleSheet())

    def _show_points(self, contest: Contest) -> None:
        raise NotImplementedError

    def _by_degree(self, name: str, *layers: Layer) -> Plot:
        return Plot(name, Bars(0), *layers, Pointer(self._choose, self._describe))

    def _frame(self, plot: Plot, axis: Axis, span: Range) -> None:
        """With a band behind the degree that is shown."""
        result = self._model.result
        assert result is not None
        plot.set_axes(Axis("degree" * (plot is self.bits_plot), whole=True), axis)
        plot.frame((-0.6, len(result.contest.messages) - 0.4), span)
        edges = np.array([[result.degree - 0.5], [result.degree + 0.5], span[:1], span[1:]])
        mark = plot.layers[0]
        assert isinstance(mark, Bars)
        mark.set([Boxes(edges[0], edges[1], edges[2], edges[3], "accent", 0.16)])

    def _draw_bits(self, contest: Contest, degrees: Floats) -> None:
        data, total, winner = contest.data_bits, contest.total_bits, contest.winner
        left, right = degrees - 0.45, degrees + 0.45
        high = min(total.max(), total[winner] + _MOST_ABOVE)
        low = max(data.min() - 0.3 * (high - data.min()) - 1, 0)
        floor = np.full(len(degrees), low)
        self.bars.set(
            [Boxes(left, right, floor, data, DATA, 0.55), Boxes(left, right, data, total, MODEL)]
        )
        bic = np.where(contest.bic_bits > low, contest.bic_bits, np.nan)
        self.bic.set([Curve(degrees, bic, "ink", 1.0, dots=2)])
        self.winner.set([Tag(winner, total[winner], "▼", side=(0, 1))])
        self._frame(
            self.bits_plot,
            Axis("bits (cut)" if low else "bits"),
            (low, high + 0.08 * (high - low)),
        )
        self.bits_card.figure.setText(f"MDL picks {winner}, BIC {contest.bic_winner}")

    def _draw_errors(self, contest: Contest, degrees: Floats) -> None:
        top = 1.7 * (contest.training[0] or contest.points.spread)
        held_out = contest.held_out.clip(max=1e3 * top)
        self.errors.set(
            [
                Curve(degrees, contest.training, "muted", 1.6, dots=2),
                Curve(degrees, held_out, _UNROUNDED, 1.6, dots=2),
            ]
        )
        self.error_names.set(
            [
                Tag(0.4 * degrees[-1], -0.55 * top, "— held out", _UNROUNDED, (0, 1)),
                Tag(degrees[-1], -0.55 * top, "— training", "muted", (-1, 1)),
            ]
        )
        self._frame(self.error_plot, Axis(least=0), (-0.55 * top, top))
        self.error_card.figure.setText(f"held out: {contest.held_out_by}")

    def _draw_table(self, result: PolynomialResult) -> None:
        message = result.message
        degree, level, weights = message.fields
        multiples = ", ".join(map(str, message.multiples)).replace("-", words.MINUS)
        rows: Sequence[tuple[str, str, str]] = (
            ("Degree", str(result.degree), degree),
            ("Noise σ", words.number(message.sigma), level),
            ("Weights ÷ 3σ", words.clipped(multiples, 18), weights),
        )
        self.table.set(
            ["part", "sent", "bits"],
            [
                *(
                    [
                        Cell(name, symbol=(2, MODEL)),
                        Cell(value, tip=multiples if code is weights else ""),
                        Cell(str(len(code)), tip=code),
                    ]
                    for name, value, code in rows
                ),
                [
                    Cell("Data", symbol=(2, DATA)),
                    words.counted(len(result.contest.points.x), "residual"),
                    bits(message.data_bits),
                ],
                [Cell("Total", bold=True), "", Cell(bits(message.total_bits), bold=True)],
            ],
        )

    def _degree_at(self, at: Point) -> int | None:
        result = self._model.result
        if not isinstance(result, PolynomialResult):
            return None
        return min(max(round(at[0]), 0), len(result.contest.messages) - 1)

    def _choose(self, at: Point) -> None:
        self._model.change("Choose degree", degree=self._degree_at(at))

    def _describe(self, at: Point) -> str:
        degree, result = self._degree_at(at), self._model.result
        if degree is None or result is None:
            return ""
        contest, message = result.contest, result.contest.messages[degree]
        return (
            f"Degree {degree}\n"
            f"{message.model_bits} + {bits(message.data_bits)} = {bits(message.total_bits)} bits\n"
            f"posterior {words.percent(contest.posterior[degree])}\n"
            f"BIC {words.number(contest.bic[degree])}\n"
            f"training error {words.number(contest.training[degree])}\n"
            f"held-out error {words.number(contest.held_out[degree])}"
        )


class ExperimentPage(_PolynomialPage):
    def __init__(self, model: AnyPageModel) -> None:
        self.points, self.curves, self.legend = Points(), Curves(), Legend()
        plot = Plot(_TITLE, self.points, self.curves, self.legend, zoomable=True)
        super().__init__(model, Card(_TITLE, plot, hint=_HINT), plot)

    def _show_points(self, contest: Contest) -> None:
        self.points.set(contest.points.x, contest.points.y, contest.points.colours)


class TablePage(_PolynomialPage):
    def __init__(self, model: AnyPageModel) -> None:
        self.curves, self.legend = Curves(), Legend()
        self.canvas = Canvas(model, _TITLE, _HINT, above=[self.curves, self.legend])
        super().__init__(model, self.canvas, self.canvas.plot)

    def _show_points(self, contest: Contest) -> None:
        show_points(self.canvas, contest.points)
