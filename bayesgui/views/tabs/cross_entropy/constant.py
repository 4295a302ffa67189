"""A constant guess: its loss as entropy plus divergence, and the cost of each label."""

from dataclasses import replace

import numpy as np

from bayesgui import words
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.cross_entropy.constant import GUESSES, QUESTION, ConstantResult
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec
from bayesgui.views.page import Page
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.labels import Key, Legend, Tag, Tags, headed
from bayesgui.views.plots.layer import Point
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Rings
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Grid

_ENTROPY, _DIVERGENCE = palette.colour(2), palette.colour(3)
_ACROSS = (-0.02, 1.02)


class ConstantPage(Page[ConstantResult]):
    def __init__(self, model: PageModel[CrossEntropySpec, ConstantResult]) -> None:
        self.curves, self.best, self.tags = Curves(), Rings("ink", 4), Tags()
        self.handle = Handles(self._drag, 10, "Drag to change the guess")
        self.plot = Plot(QUESTION, self.curves, self.best, self.tags, self.handle)
        self.cost_curves, self.costs, self.legend = Curves(), Rings("ink", 4), Legend()
        self.cost_plot = Plot("The cost of one label", self.cost_curves, self.costs, self.legend)
        self.legend.move_to(0.5)
        self.table = Grid("Losses")
        super().__init__(
            Card(QUESTION, self.plot, hint="Drag h along the curve"),
            (Card("The cost of one label", self.cost_plot), 1),
            Card("Losses", self.table),
        )
        self._model = model
        self.secrets += [self.tags]

    def draw(self, result: ConstantResult, stepped: bool) -> None:
        spec, entropy, h = result.spec, result.entropy, result.spec.constant
        here, floor = np.full(2, h), np.full(len(GUESSES), entropy)
        self.curves.set(
            [
                Curve(GUESSES, floor, _ENTROPY, 1, fill=0.13),
                Curve(GUESSES, result.losses, _DIVERGENCE, 0, fill=0.13, base=entropy),
                Curve(GUESSES, result.losses, "ink", 2.5),
                Curve(here, np.array([0, entropy]), _ENTROPY, 7),
                Curve(here, np.array([entropy, result.loss]), _DIVERGENCE, 7),
            ]
        )
        self.best.set(np.array([result.proportion]), np.array([entropy]))
        self.handle.set(np.array([[h, result.loss]]), ["ink"], ["h"])
        top = max(1.8 * spec.per_nat, 1.15 * result.loss)
        self.tags.set(_tags(result, top))
        name = result.dataset.positive
        self.plot.set_axes(
            f"h, the guessed probability of {words.quoted(name)}", f"{spec.unit} per label"
        )
        self.plot.frame(_ACROSS, (0, top))
        self.main.figure.setText(result.report["Cross entropy"].text)
        self._draw_costs(result)
        self.table.show_listing(
            result.report.table("losses"),
            {"loss": "", "per label": "per label", "in all": "in all"},
            lambda row, _, cell: replace(cell, bold=row == 2),
        )

    def _draw_costs(self, result: ConstantResult) -> None:
        labels, spec = result.labels, result.spec
        curves = zip(result.cost_curves, labels.hues, (True, False), strict=True)
        self.cost_curves.set([Curve(GUESSES, y, hue, dashed=dashed) for y, hue, dashed in curves])
        self.costs.set(np.full(2, spec.constant), np.array(result.costs))
        classes = map(Key, labels.names, labels.hues, (None, None), (True, False))
        self.legend.set(headed(labels.dataset.label.name, classes))
        self.cost_plot.set_axes("h", spec.unit)
        self.cost_plot.frame(_ACROSS, (0, 5 * spec.per_nat))

    def _drag(self, _: int, to: Point) -> None:
        self._model.change("Change guess", True, constant=min(max(round(to[0], 3), 0.001), 0.999))


def _tags(result: ConstantResult, top: float) -> list[Tag]:
    """Return the tags. A short divergence is named above the handle, on the side of the minimum."""
    h, p, entropy = result.spec.constant, result.proportion, result.entropy
    side = -1 if h > 0.25 else 1
    beside, text = h + 0.015 * side, f"divergence {words.number(result.divergence)}"
    if result.divergence > 0.25 * top:
        divergence = Tag(beside, entropy + result.divergence / 4, text, side=(side, 0), backed=True)
    else:
        towards = int(np.sign(round(p - h, 1)))
        divergence = Tag(h, result.loss + 0.035 * top, text, side=(towards, 1), backed=True)
    return [
        divergence,
        Tag(beside, entropy / 2, f"entropy {words.number(entropy)}", side=(side, 0)),
        Tag(p, entropy, f"ML: h = {p:.4g}", side=(1 if h <= p else -1, -1)),
    ]
