"""A constant guess: its loss as entropy plus divergence, and the price of each label."""

import numpy as np

from bayesgui import words
from bayesgui.models.page import AnyPageModel
from bayesgui.protocol import palette
from bayesgui.topics.cross_entropy.constant import GUESSES, ConstantResult
from bayesgui.views.frame import Page
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.labels import Key, Legend, Tag, Tags
from bayesgui.views.plots.layer import Point
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Rings
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Cell, Grid

_QUESTION = "What does one guess for every label cost?"
_ENTROPY, _DIVERGENCE = palette.colour(2), palette.colour(3)
_ACROSS = (-0.02, 1.02)


class ConstantPage(Page[ConstantResult]):
    def __init__(self, model: AnyPageModel) -> None:
        self.curves, self.best, self.tags = Curves(), Rings("ink", 4), Tags()
        self.handle = Handles(self._drag, 10, "Drag to change the guess")
        self.plot = Plot(_QUESTION, self.curves, self.best, self.tags, self.handle)
        self.prices, self.paid, self.legend = Curves(), Rings("ink", 4), Legend()
        self.price_plot = Plot("The price of one label", self.prices, self.paid, self.legend)
        self.legend.move_to(0.5)
        self.table = Grid("The bill")
        super().__init__(
            Card(_QUESTION, self.plot, hint="Drag h along the curve"),
            (Card("The price of one label", self.price_plot), 1),
            Card("The bill", self.table),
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
        self.best.set(np.array([result.share]), np.array([entropy]))
        self.handle.set(np.array([[h, result.loss]]), ["ink"], ["h"])
        top = max(1.8 * spec.per_nat, 1.15 * result.loss)
        self.tags.set(_tags(result, top))
        name = result.labelled.positive
        self.plot.set_axes(
            f"h, the guessed probability of {words.quoted(name)}", f"{spec.unit} per label"
        )
        self.plot.frame(_ACROSS, (0, top))
        self.main.figure.setText(f"{words.number(result.loss * sum(result.counts))} {spec.unit}")
        self._draw_prices(result)
        self._draw_table(result)

    def _draw_prices(self, result: ConstantResult) -> None:
        seen, spec = result.labelled, result.spec
        curves = zip(result.price_curves, seen.hues, (True, False), strict=True)
        self.prices.set([Curve(GUESSES, y, hue, dashed=dashed) for y, hue, dashed in curves])
        self.paid.set(np.full(2, spec.constant), np.array(result.prices))
        self.legend.set(list(map(Key, seen.names, seen.hues, (None, None), (True, False))))
        self.price_plot.set_axes("h", spec.unit)
        self.price_plot.frame(_ACROSS, (0, 5 * spec.per_nat))

    def _draw_table(self, result: ConstantResult) -> None:
        costs = (
            ("Entropy H(p)", result.entropy),
            ("Divergence", result.divergence),
            ("Cross entropy H(p, h)", result.loss),
            ("Swapped, H(h, p)", result.swapped),
            ("Squared error", result.squared_error),
        )
        rows = [
            [
                Cell(text, bold=index == 2)
                for text in (name, words.number(each), words.number(each * sum(result.counts)))
            ]
            for index, (name, each) in enumerate(costs)
        ]
        self.table.set(["", "per label", "in all"], rows)

    def _drag(self, _: int, to: Point) -> None:
        self._model.change("Change guess", True, constant=min(max(round(to[0], 3), 0.001), 0.999))


def _tags(result: ConstantResult, top: float) -> list[Tag]:
    """A divergence too short to write beside is named above the handle, on its downhill side."""
    h, share, entropy = result.spec.constant, result.share, result.entropy
    side = -1 if h > 0.25 else 1
    beside, text = h + 0.015 * side, f"divergence {words.number(result.divergence)}"
    if result.divergence > 0.25 * top:
        divergence = Tag(beside, entropy + result.divergence / 4, text, side=(side, 0), backed=True)
    else:
        downhill = int(np.sign(round(share - h, 1)))
        divergence = Tag(h, result.loss + 0.035 * top, text, side=(downhill, 1), backed=True)
    return [
        divergence,
        Tag(beside, entropy / 2, f"entropy {words.number(entropy)}", side=(side, 0)),
        Tag(share, entropy, f"ML: h = {share:.4g}", side=(1 if h <= share else -1, -1)),
    ]
