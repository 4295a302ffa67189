"""The log-likelihood over two means, with EM's path across it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bayesgui import words
from bayesgui.topics.em.result import EmResult, started_at
from bayesgui.topics.em.stepping import Stepped
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.field import Contours, Field
from bayesgui.views.plots.layer import Point, Pointer
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Rings
from bayesgui.views.tabs.em.cards import Model, SideCard
from bayesgui.views.tabs.em.scores import score_text


class SurfacePlot(Plot):
    def __init__(self, across: str, up: str, start: Callable[[Point], None]) -> None:
        self.shading, self.contours = Field(grain=5), Contours("muted", 1.0, 0.6)
        self.path, self.current = Curves(), Rings("ink", 7)
        layers = self.shading, self.contours, self.path, self.current, Pointer(start, _offer)
        super().__init__("Likelihood surface", *layers)
        self.set_axes(across, up)

    def draw(self, result: Stepped[Any]) -> None:
        surface, (x, y) = result.surface, result.run.trail[:, :, 0].T
        assert surface is not None
        self.shading.set(surface.shade)
        self.contours.set(surface.heights, surface.levels)
        self.path.set([Curve(x, y, "ink", 1.8, dots=2.8)])
        self.current.set(x[-1:], y[-1:])
        self.frame(*surface.spans)


def _offer(at: Point) -> str:
    return f"Start from {words.number(at[0], 3)} and {words.number(at[1], 3)}"


class SurfaceCard(SideCard):
    def __init__(self, model: Model) -> None:
        self.plot = SurfacePlot("mean 1", "mean 2", self._start)
        super().__init__(model, self.plot, hint="Click to start there")

    def draw(self, result: EmResult) -> None:
        super().draw(result)
        self.plot.draw(result)
        self.figure.setText(score_text(result))
        fixed = result.spec.lock_weights and result.spec.lock_covariances
        look = "stronger blue is likelier" if fixed else "at this step's weights and σ"
        self.hint.setText(f"Click to start · {look}")

    def _start(self, at: Point) -> None:
        means = np.array(at)[:, None]
        self._model.edit("Start here", lambda _: started_at(self._model.result, means))
