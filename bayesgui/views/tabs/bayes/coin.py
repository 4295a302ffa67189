"""A coin: its three curves, the estimates, and how they have moved."""

from fractions import Fraction

import numpy as np

from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.protocol.report import Report
from bayesgui.topics.bayes.coin import QUESTION, CoinResult
from bayesgui.topics.bayes.spec import BayesSpec
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis, padded
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.labels import Key, Legend, Tag, Tags
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.bayes.history import History
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid

_PRIOR, _LIKELIHOOD, _POSTERIOR = palette.NEUTRAL, palette.colour(1), palette.colour(0)
_TIPS = {
    "Mean": "Also the MAP value when the bias is measured in log-odds",
    "P(this sequence)": "The evidence, P(D)",
    "P(this many heads)": "In any order",
    "Bayes factor for fair": "Above 1, a fair coin explains the tosses better than the prior does",
}


class CoinPage(Page[CoinResult]):
    def __init__(self, model: PageModel[BayesSpec, CoinResult]) -> None:
        self.curves, self.marks, self.tags = Curves(tween=True), Curves(tween=True), Tags()
        self.legend = Legend()
        self.plot = Plot(QUESTION, self.curves, self.marks, self.tags, self.legend, zoomable=True)
        self.history = History(model, "The mean and its interval", "tosses")
        self.estimates = Grid("Estimates", most_rows=9)
        self.estimates.horizontalHeader().hide()
        main = Card(QUESTION, self.plot, hint="Scroll to zoom")
        super().__init__(main, (self.history, 1), Card("Estimates", self.estimates))
        self.givens += [self.curves, self.legend]

    def draw(self, result: CoinResult, stepped: bool) -> None:
        shown = result.densities
        self.plot.setAccessibleName(result.report.question)
        self.plot.set_axes(f"θ, the chance of {result.event}", Axis("density", least=0))
        if self.bare:
            self.curves.set([Curve(shown.x, shown.prior, _PRIOR, dashed=True, fill=0.1)])
            self.legend.set([Key("prior", _PRIOR, dashed=True)])
            self.plot.frame((-0.02, 1.02), (0, 1.3 * max(np.percentile(shown.prior, 95), 2.0)))
            return
        top = 1.3 * max(shown.tallest, 2.0)
        self.curves.set(
            [
                Curve(shown.inside, shown.over_inside, _POSTERIOR, 0, fill=0.16),
                Curve(shown.x, shown.prior, _PRIOR, dashed=True),
                Curve(shown.x, shown.posterior, _POSTERIOR, 3.5),
                Curve(shown.x, shown.likelihood, _LIKELIHOOD, 2, dashed=True),
            ]
        )
        self.legend.set(
            [
                Key("prior", _PRIOR, dashed=True),
                Key("likelihood, scaled", _LIKELIHOOD, dashed=True),
                Key("posterior", _POSTERIOR),
            ]
        )
        self.legend.move_to(1 if result.posterior.mean < sum(shown.span) / 2 else 0)
        self._draw_marks(result, top)
        self.plot.frame(padded(*shown.span, 0.02), (0, top))
        self.plot.animate(stepped)
        mass = f"{100 * result.spec.credible:g}%"
        self.main.hint.setText(f"Shaded: the {mass} credible interval · scroll to zoom")
        self.main.figure.setText(result.report["Seen"].text)
        history, self.history.noun = result.history, "rows" if result.dataset else "tosses"
        self.history.draw(result.steps, result.step, history[:1], [_POSTERIOR], history[1:])
        self._draw_estimates(result.report)

    def _draw_marks(self, result: CoinResult, top: float) -> None:
        named = (
            ("ML", result.ml, _LIKELIHOOD, 0.94),
            ("MAP", result.map, _POSTERIOR, 0.88),
            ("mean", result.posterior.mean, "ink", 0.82),
        )
        marks = [(n, float(x), c, top * y) for n, x, c, y in named if isinstance(x, Fraction)]
        self.marks.set([Curve(np.full(2, x), np.array([0, y]), c, 1) for _, x, c, y in marks])
        rightmost = max(x for _, x, _, _ in marks)
        left, right = padded(*result.densities.span, -0.1)
        self.tags.set(
            [
                Tag(x, y, name, side=(1 if x == rightmost < right or x < left else -1, 0))
                for name, x, _, y in marks
            ]
        )

    def _draw_estimates(self, report: Report) -> None:
        rows = []
        for fact in report.answers:
            if fact.name not in ("Seen", "Posterior"):  # which the main card shows
                tip = "Equal tails" if fact.name.endswith("interval") else _TIPS.get(fact.name, "")
                rows.append([Cell(fact.name, colour="muted", tip=tip), Cell(fact.text, tip=tip)])
        self.estimates.set(["estimate", "value"], rows)
