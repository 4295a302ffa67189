"""The size of the version space: as the posterior's width, or against the number of examples."""

import numpy as np

from bayesgui.arrays import sorted_set
from bayesgui.learners.concept import count
from bayesgui.models.page import AnyPageModel
from bayesgui.topics.version_space.results import SIZE, EliminationResult
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.labels import Tag, Tags
from bayesgui.views.plots.layer import Point, Pointer
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Rings
from bayesgui.views.tabs.version_space.posterior import PosteriorPlot, power
from bayesgui.views.widgets.card import Card

_MOST_VERTICES = 400
_FIRST_REACH = 20
_MOST_TAGGED = 7
_EMPTY = -0.6  # where zero is drawn on the logarithmic axis


class SizeCard(Card):
    def __init__(self, model: AnyPageModel) -> None:
        self._line, self._tags, self._now = Curves(), Tags(), Rings("accent", 5.5)
        self.plot = Plot("Version space size", self._line, self._now, self._tags, Pointer(self._go))
        self.plot.set_axes(
            Axis("examples seen", whole=True, least=0), Axis(whole=True, least=0, spell=power)
        )
        self.posterior = PosteriorPlot()
        super().__init__("Version space size", self.posterior, self.plot)
        self._model, self._last = model, 0

    def show_result(self, result: EliminationResult, stepped: bool) -> None:
        """With noise the posterior is not level, and the page draws it in another way."""
        level = result.spec.chart == "posterior" and not result.noise
        (self.plot if level else self.posterior).hide()
        (self.posterior if level else self.plot).show()
        self.title.setText(
            "Hypotheses left, and their posterior" if level else "Version space size"
        )
        self.figure.setText(result.report[SIZE].text)
        if level:
            self.posterior.show_result(result, stepped)
        else:
            self._draw_sizes(result)

    def _draw_sizes(self, result: EliminationResult) -> None:
        sizes, timeline, now = result.sizes, result.timeline, result.step
        # The axis doubles as the steps go by, so that a long table's first steps can be seen.
        self._last = last = min(timeline.last, _FIRST_REACH << (now // _FIRST_REACH).bit_length())
        steps = sorted_set(
            np.append(np.linspace(0, last, min(last + 1, _MOST_VERTICES)).round(), now)
        )
        found = [sizes.at(step) for step in steps.astype(int).tolist()]
        heights = np.log10(np.maximum(np.array(found, float), 10**_EMPTY))
        seen, ahead = steps <= now, steps >= now
        self._line.set(
            [
                Curve(steps[ahead], heights[ahead], opacity=0.25, dots=2.2),
                Curve(steps[seen], heights[seen], dots=2.6),
            ]
        )
        marked = seen & ahead & np.isfinite(heights)
        self._now.set(steps[marked], heights[marked])
        tagged = zip(steps[seen], heights, found, strict=False) if last < _MOST_TAGGED else ()
        self._tags.set([Tag(x, y, count(n), side=(1, 1)) for x, y, n in tagged if n is not None])
        top, wide = max(float(heights[0]), 1.0), max(last, 1)
        self.plot.frame((-0.05 * wide, 1.16 * wide), (min(np.nanmin(heights), 0) - 0.2, 1.2 * top))

    def _go(self, at: Point) -> None:
        self._model.go_to(min(max(round(at[0]), 0), self._last))
