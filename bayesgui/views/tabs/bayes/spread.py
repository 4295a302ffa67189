"""Numeric hypotheses that are too many for a row each: the posterior as a curve over them."""

import numpy as np

from bayesgui import words
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.bayes.belief import QUESTION
from bayesgui.topics.bayes.numeric import ESTIMATES, NumericResult
from bayesgui.topics.bayes.spec import BayesSpec
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import padded
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.labels import Key, Legend, Tag, Tags
from bayesgui.views.plots.layer import Point, Pointer
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.bayes.history import History
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Grid

_POSTERIOR = palette.colour(0)
_KEYS = Key("prior", "muted", dashed=True), Key("posterior", _POSTERIOR)
_HINT = "The probability of each value of h · the credible interval is shaded"


class SpreadPage(Page[NumericResult]):
    def __init__(self, model: PageModel[BayesSpec, NumericResult]) -> None:
        self._prior, self._posterior, self._tags = Curves(), Curves(tween=True), Tags()
        self._legend, pointer = Legend(right=True), Pointer(describe=self._describe)
        self.plot = Plot(QUESTION, self._prior, self._posterior, self._tags, self._legend, pointer)
        self.plot.set_axes("h", "probability")
        self.history = History(model, "The posterior mean's history", "observations")
        self.estimates = Grid("Estimates")
        main = Card(QUESTION, self.plot, hint=_HINT)
        super().__init__(main, (self.history, 1), Card("Estimates", self.estimates))
        self.givens += [self._prior, self._legend]
        self.secrets += [self._posterior, self._tags, pointer]
        self._model = model

    def draw(self, result: NumericResult, stepped: bool) -> None:
        values, posteriors, (low, high) = result.values, result.update.posteriors, result.interval
        inside = np.where((low <= values) & (values <= high), posteriors, np.nan)
        self._prior.set([Curve(values, result.priors, "muted", 1.5, dashed=True)])
        self._posterior.set(
            [
                Curve(values, inside, _POSTERIOR, 0, fill=0.2),
                Curve(values, posteriors, _POSTERIOR, dots=2.2),
            ]
        )
        alone = result.map if len(result.map) == 1 else ()
        self._tags.set(
            [Tag(values[i], posteriors[i], f"MAP: {result.names[i]}", side=(0, 1)) for i in alone]
        )
        # While the answer is hidden, neither the legend's place nor the axis may hint at it.
        tallest = result.priors * 4 if self.pose.hidden else np.fmax(result.priors, posteriors)
        self._legend.set(_KEYS[:1] if self.pose.hidden else _KEYS)
        self._legend.avoid(values, tallest)
        span = padded(values[0], values[-1], 0.02)
        self.plot.frame(span, (0, 1.12 * tallest.max()))
        self.plot.animate(stepped)
        self.main.figure.setText(f"P(D) = {result.report['Evidence P(D)'].text}")
        means, band = result.summaries[:1], result.summaries[1:]
        self.history.draw(result.steps, result.step, means, [_POSTERIOR], band, span)
        self.estimates.show_listing(result.report.table(ESTIMATES))

    def _describe(self, at: Point) -> str:
        result = self._model.result
        place = int(np.abs(result.values - at[0]).argmin())
        prior, posterior = result.priors[place], result.update.log_posteriors[place]
        return (
            f"{result.names[place]}\nP(h) = {words.number(prior)}\n"
            f"P(h | D) = {words.from_log(posterior)}"
        )
