"""The profile plot: each component's mean in every fitted column."""

import math

import numpy as np

from bayesgui import words
from bayesgui.learners.mixture import measured
from bayesgui.protocol import palette
from bayesgui.topics.em import components
from bayesgui.topics.em.result import EmResult
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.labels import Legend
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Points
from bayesgui.views.tabs.em.cards import Model
from bayesgui.views.tabs.em.page import FitPage, legend_keys
from bayesgui.views.tabs.em.whiskers import Whiskers
from bayesgui.views.widgets.card import Card

_HINT = "Point at a mean for its own units"
_MOST_NAMES, _MOST_WHISKERS = 22, 36
_SPREAD = 0.36  # of a column's line, over which the components stand side by side


class ProfilesPage(FitPage[EmResult]):
    def __init__(self, model: Model) -> None:
        self.lines, self.whiskers = Curves(), Whiskers()
        self.points, self.legend = Points(describe=self._describe), Legend(right=True)
        self.plot = Plot("Profiles", self.lines, self.whiskers, self.points, self.legend)
        super().__init__(model, Card("Profiles", self.plot, hint=_HINT))

    def draw(self, result: EmResult, stepped: bool) -> None:
        found = result.profiles
        assert found is not None
        (k, d), few = found.scores.shape, found.scores.size <= _MOST_WHISKERS
        offsets = (np.arange(k) - (k - 1) / 2) * (_SPREAD / k if few else 0)
        heights = -np.arange(d) - offsets[:, None]
        average = Curve(np.zeros(2), np.array([0.5, 0.5 - d]), "muted", 1.0, 0.6, dashed=True)
        paths = enumerate(zip(found.scores, heights, strict=True))
        self.lines.set([average, *(Curve(x, y, palette.colour(i)) for i, (x, y) in paths)])
        x, y, codes = found.scores.ravel(), heights.ravel(), np.repeat(np.arange(k), d)
        widths = found.widths.ravel() * few
        self.whiskers.set(x, y, widths[None], palette.packed(codes))
        self.points.set(x, y, palette.packed(codes), codes)
        self.legend.set(legend_keys(result)[: 1 + k])  # the heading, and all but noise
        named = enumerate(measured(result.dataset.inputs))
        names = {float(-i): c.name for i, c in named if not i % math.ceil(d / _MOST_NAMES)}
        self.plot.set_axes("standard deviations from the column's mean", Axis(names=names))
        low, high = math.floor(2 * (x - widths).min()) / 2, math.ceil(2 * (x + widths).max()) / 2
        low, high = min(low, -1) - 0.1, max(high, 1)
        self.plot.frame((low, high + 0.25 * (high - low)), (0.5 - d, 0.5))  # with the legend's room
        self.main.hint.setText(f"{_HINT} · whiskers: ±1σ within the component" if few else _HINT)
        super().draw(result, stepped)

    def _describe(self, point: int) -> str:
        result = self._model.result
        assert result.profiles is not None
        at = divmod(point, result.data.columns)
        column, found = measured(result.dataset.inputs)[at[1]], result.profiles
        value = components.with_sigma(column, found.means[at], found.sigmas[at], 2)
        return (
            f"{components.names(result.run.mixture)[at[0]]}\n{words.clipped(column.name)}: {value}"
        )
