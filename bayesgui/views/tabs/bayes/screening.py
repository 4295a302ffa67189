"""The cancer test: the crowd, the posterior against the prior, and the results one by one."""

import math

import numpy as np

from bayesgui import words
from bayesgui.maths.bayes import exact
from bayesgui.models.page import AnyPageModel
from bayesgui.protocol.topic import Result
from bayesgui.topics.bayes import figures, sequence
from bayesgui.topics.bayes.screening import NAMES, ScreeningResult
from bayesgui.topics.bayes.spec import BayesSpec
from bayesgui.views.frame import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.labels import Tag, Tags
from bayesgui.views.plots.layer import Point
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Rings
from bayesgui.views.tabs.bayes.crowd import COLOURS, CrowdLayer
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Cell, Grid

_QUESTION = "Given the test, how likely is cancer?"
_REMOVE = 4  # the column of the crosses


class ScreeningPage(Page[Result[BayesSpec]]):
    def __init__(self, model: AnyPageModel) -> None:
        self.crowd = CrowdLayer()
        self.plot = Plot(_QUESTION, self.crowd)
        self.plot.set_axes(Axis(names={}), Axis(names={}))
        self.curve, self.tie, self.tags = Curves(tween=True), Rings("ink", 3.5), Tags()
        self.handle = Handles(self._drag_prior, 7, "Drag to change the prior")
        self.prior_plot = Plot(
            "Posterior against prior", self.curve, self.tie, self.tags, self.handle
        )
        self.prior_plot.set_axes(
            Axis("prior (drag the dot)", whole=True, spell=_as_percent),
            Axis(names={0: "0%", 0.5: "50%", 1: "100%"}),
        )
        self.stages = Grid("Weight of evidence", most_rows=4)
        super().__init__(
            Card(_QUESTION, self.plot),
            (Card("Posterior against prior", self.prior_plot), 1),
            Card("Weight of evidence", self.stages),
        )
        self._model = model
        self.stages.cell_clicked.connect(self._click_stage)

    def draw(self, result: Result[BayesSpec], stepped: bool) -> None:
        assert isinstance(result, ScreeningResult)
        self.crowd.set(result.crowd)
        rules = (("MAP", result.map), ("ML", result.ml))
        self.main.figure.setText("  ·  ".join(f"{rule}: {_named(best)}" for rule, best in rules))
        self._draw_curve(result)
        self.prior_plot.animate(stepped)
        self._draw_stages(result)

    def hide_answers(self, hidden: bool) -> None:
        super().hide_answers(hidden)
        self.crowd.secret = hidden
        self.crowd.changed()

    def _draw_curve(self, result: ScreeningResult) -> None:
        powers, test, posterior = result.powers, result.test, result.crowd.posterior
        low, tie = float(powers[0]), test.tying_prior
        at = np.array([exact.log(tie) / math.log(10)] if tie else [])
        self.curve.set(
            [
                Curve(powers[[0, -1]], np.full(2, 0.5), "faint", 1, dashed=True),
                Curve(powers, result.curve, COLOURS[0], fill=0.1),
            ]
        )
        self.tie.set(at, np.full(len(at), 0.5))
        side = (-1, 1) if tie and at[0] > 0.6 * low else (1, -1)
        text = f"MAP flips at {words.percent(float(tie))}" if tie else ""
        self.tags.set([Tag(x, 0.5, text, side=side) for x in at])
        here = [max(exact.log(test.prior) / math.log(10), low), float(posterior or 0)]
        self.handle.set(np.array([here]), [COLOURS[0]])
        self.prior_plot.frame((1.03 * low, -0.04 * low), (-0.05, 1.05))

    def _draw_stages(self, result: ScreeningResult) -> None:
        rows = []
        for index, stage in enumerate(result.stages):
            tint = ("accent", 0.1) if index == result.step else None
            colour = "ink" if index <= result.step else "faint"
            chance = "undefined" if stage.posterior is None else figures.decimal(stage.posterior)
            sign = "+" * (index > 0 and stage.bits > 0)
            texts = stage.name, "×" * (index > 0) + stage.ratio, sign + words.number(stage.bits)
            cross = Cell("×" * (index > 0), None, "muted", tint=tint, tip="Remove" * (index > 0))
            rows.append(
                [*(Cell(text, None, colour, tint=tint) for text in (*texts, chance)), cross]
            )
        self.stages.set(["", "odds", "bits", "P(cancer)", ""], rows)
        self.stages.scrollTo(self.stages.cells.index(result.step, 0))

    def _drag_prior(self, _: int, to: Point) -> None:
        self._model.change("Change prior", True, prior=min(float(f"{10 ** to[0]:.3g}"), 1))

    def _click_stage(self, row: int, column: int) -> None:
        if row and column == _REMOVE:
            self._model.edit("Remove result", lambda spec: sequence.without(spec, row - 1))
        else:
            self._model.change("Step", True, step=row)


def _named(best: tuple[int, ...]) -> str:
    return NAMES[best[0]] if len(best) == 1 else "tie" if best else "undefined"


def _as_percent(power: float) -> str:
    return f"{10 ** (power + 2):g}%".replace("e-0", "e-").replace("-", words.MINUS)
