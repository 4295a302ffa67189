"""A coin: its three curves, the estimates, and how they have moved."""

from fractions import Fraction

import numpy as np

from bayesgui import words
from bayesgui.models.page import AnyPageModel
from bayesgui.protocol import palette
from bayesgui.protocol.topic import Result
from bayesgui.topics.bayes import figures
from bayesgui.topics.bayes.coin import CoinResult
from bayesgui.topics.bayes.spec import BayesSpec
from bayesgui.views.frame import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.labels import Key, Legend, Tag, Tags
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.bayes.history import History
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Cell, Grid

_QUESTION = "How biased is the coin?"
_PRIOR, _LIKELIHOOD, _POSTERIOR = palette.NEUTRAL, palette.colour(1), palette.colour(0)


class CoinPage(Page[Result[BayesSpec]]):
    def __init__(self, model: AnyPageModel) -> None:
        self.curves, self.marks, self.tags = Curves(tween=True), Curves(tween=True), Tags()
        self.legend = Legend()
        self.plot = Plot(_QUESTION, self.curves, self.marks, self.tags, self.legend, zoomable=True)
        self.plot.set_axes("θ, the chance of heads", Axis("density", least=0))
        self.history = History(model, "The mean and its interval", "tosses")
        self.estimates = Grid("Estimates", most_rows=9)
        self.estimates.horizontalHeader().hide()
        main = Card(_QUESTION, self.plot, hint="Shaded: the credible interval · scroll to zoom")
        super().__init__(main, (self.history, 1), Card("Estimates", self.estimates))

    def draw(self, result: Result[BayesSpec], stepped: bool) -> None:
        assert isinstance(result, CoinResult)
        shown = result.densities
        top = 1.3 * max(shown.tallest, 2.0)
        self.curves.set(
            [
                Curve(shown.inside, shown.over_inside, _POSTERIOR, 0, fill=0.16),
                Curve(shown.x, shown.prior, _PRIOR, dashed=True),
                Curve(shown.x, shown.posterior, _POSTERIOR, 3.5),
                Curve(shown.x, shown.likelihood, _LIKELIHOOD, 1.5),
            ]
        )
        self.legend.set(
            [
                Key("prior", _PRIOR, dashed=True),
                Key("likelihood, scaled", _LIKELIHOOD),
                Key("posterior", _POSTERIOR),
            ]
        )
        self.legend.move_to(1 if result.posterior.mean < 0.5 else 0)
        self._draw_marks(result, top)
        self.plot.frame((-0.02, 1.02), (0, top))
        self.plot.animate(stepped)
        counts = words.counted(result.heads, "head"), words.counted(result.tails, "tail")
        self.main.figure.setText(", ".join(counts))
        history = result.history
        self.history.draw(result.steps, result.step, history[:1], [_POSTERIOR], history[1:])
        self._draw_estimates(result)

    def _draw_marks(self, result: CoinResult, top: float) -> None:
        named = (
            ("ML", result.ml, _LIKELIHOOD, 0.94),
            ("MAP", result.map, _POSTERIOR, 0.88),
            ("mean", result.posterior.mean, "ink", 0.82),
        )
        marks = [(n, float(x), c, top * y) for n, x, c, y in named if isinstance(x, Fraction)]
        self.marks.set([Curve(np.full(2, x), np.array([0, y]), c, 1) for _, x, c, y in marks])
        rightmost = max(x for _, x, _, _ in marks)
        self.tags.set(
            [
                Tag(x, y, name, side=(1 if x == rightmost < 0.9 or x < 0.1 else -1, 0))
                for name, x, _, y in marks
            ]
        )

    def _draw_estimates(self, result: CoinResult) -> None:
        mode, (low, high) = result.map, result.interval
        peakless = "every value ties" if mode == "flat" else f"unbounded {mode}"
        ends = " to ".join(words.measured(end, high - low) for end in (low, high))
        mean = figures.both(result.posterior.mean)
        rows = (
            ("ML", "undefined" if result.ml is None else figures.both(result.ml), ""),
            ("MAP", figures.both(mode) if isinstance(mode, Fraction) else peakless, ""),
            ("Mean", mean, "Also the MAP value when the bias is measured in log-odds"),
            (f"{100 * result.spec.credible:g}% interval", ends, "Equal tails"),
            ("Heads next", mean, ""),
            ("P(θ > ½)", words.number(result.above_half), ""),
            ("P(this sequence)", words.from_log(result.log_sequence), "The evidence, P(D)"),
            ("P(this many heads)", words.from_log(result.log_count), "In any order"),
            (
                "Bayes factor for fair",
                words.from_log(result.log_bayes_factor),
                "Above 1, a fair coin explains the tosses better than the prior does",
            ),
        )
        self.estimates.set(
            ["estimate", "value"],
            [
                [Cell(name, colour="muted", tip=tip), Cell(text, tip=tip)]
                for name, text, tip in rows
            ],
        )
