"""One test: the icon array, the posterior against the prior, and the results one by one."""

import math

import numpy as np

from bayesgui import words
from bayesgui.maths.bayes import exact
from bayesgui.models.page import PageModel
from bayesgui.topics.bayes import sequence
from bayesgui.topics.bayes.screening import ScreeningResult, question
from bayesgui.topics.bayes.spec import BayesSpec
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.labels import Tag, Tags
from bayesgui.views.plots.layer import Point
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Rings
from bayesgui.views.tabs.bayes.icon_array import IconArray, colours
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid

_REMOVE = 4  # the column of the crosses


class ScreeningPage(Page[ScreeningResult]):
    def __init__(self, model: PageModel[BayesSpec, ScreeningResult]) -> None:
        self.people = IconArray()
        asked = question(model.live.spec.story)
        self.plot = Plot(asked, self.people)
        self.plot.set_axes(Axis(names={}), Axis(names={}))
        self.curve, self.tie, self.tags = Curves(tween=True), Rings("ink", 3.5), Tags()
        self.handle = Handles(self._drag_prior, 7, "Drag to change the prior")
        self.prior_plot = Plot(
            "Posterior against prior", self.curve, self.tie, self.tags, self.handle
        )
        self.prior_plot.set_axes(
            Axis("prior", whole=True, spell=_as_percent, hint="drag the dot"),
            Axis(names={0: "0%", 0.5: "50%", 1: "100%"}),
        )
        self.stages = Grid("Weight of evidence", most_rows=4)
        super().__init__(
            Card(asked, self.plot),
            (Card("Posterior against prior", self.prior_plot), 1),
            Card("Weight of evidence", self.stages),
        )
        self._model = model
        self.givens += [self.people]
        self.stages.cell_clicked.connect(self._click_stage)

    def draw(self, result: ScreeningResult, stepped: bool) -> None:
        self.people.set(result.frequencies)
        self.plot.setAccessibleName(result.report.question)
        verdicts = (f"{rule}: {result.report[rule].text}" for rule in ("MAP", "ML"))
        self.main.figure.setText("  ·  ".join(verdicts))
        self._draw_curve(result)
        self.prior_plot.animate(stepped)
        self._draw_stages(result)

    def hide_answers(self, hidden: bool) -> None:
        super().hide_answers(hidden)
        self.people.secret = hidden
        self.people.changed()

    def _draw_curve(self, result: ScreeningResult) -> None:
        powers, test, posterior = result.powers, result.test, result.frequencies.posterior
        low, tie, colour = float(powers[0]), test.tying_prior, colours(result.spec.story)[0]
        at = np.array([exact.log(tie) / math.log(10)] if tie else [])
        self.curve.set(
            [
                Curve(powers[[0, -1]], np.full(2, 0.5), "faint", 1, dashed=True),
                Curve(powers, result.curve, colour, fill=0.1),
            ]
        )
        self.tie.set(at, np.full(len(at), 0.5))
        side = (-1, 1) if tie and at[0] > 0.6 * low else (1, -1)
        text = f"MAP flips at {words.percent(float(tie))}" if tie else ""
        self.tags.set([Tag(x, 0.5, text, side=side) for x in at])
        here = [max(exact.log(test.prior) / math.log(10), low), float(posterior or 0)]
        self.handle.set(np.array([here]), [colour])
        self.prior_plot.frame((1.03 * low, -0.04 * low), (-0.05, 1.05))

    def _draw_stages(self, result: ScreeningResult) -> None:
        def tint(row: int) -> tuple[str, float] | None:
            return ("accent", 0.1) if row == result.step else None

        def dress(row: int, _: str, cell: Cell) -> Cell:
            return Cell(cell.text, None, "ink" if row <= result.step else "faint", tint=tint(row))

        def cross(row: int) -> list[Cell]:
            text, tip = ("×", "Remove") if row else ("", "")
            return [Cell(text, None, "muted", tint=tint(row), tip=tip)]

        chance = f"P({result.spec.story.names[0]})"
        headings = {"stage": "", "odds": "odds", "bits": "bits", chance: chance}
        self.stages.show_listing(result.report.table("weight of evidence"), headings, dress, cross)
        self.stages.reveal(result.step)

    def _drag_prior(self, _: int, to: Point) -> None:
        self._model.change("Change prior", True, prior=min(float(f"{10 ** to[0]:.3g}"), 1))

    def _click_stage(self, row: int, column: int) -> None:
        if row and column == _REMOVE:
            self._model.edit("Remove result", lambda spec: sequence.without(spec, row - 1))
        else:
            self._model.go_to(row)


def _as_percent(power: float) -> str:
    return f"{10 ** (power + 2):g}%".replace("e-0", "e-").replace("-", words.MINUS)
