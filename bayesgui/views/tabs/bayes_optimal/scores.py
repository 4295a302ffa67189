"""The three rules side by side."""

from collections.abc import Mapping, Sequence

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.maths.bayes_optimal.rules import GIBBS
from bayesgui.topics.bayes_optimal import rules
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Cell, Grid

# Rules often coincide, so each line is thinner than the one beneath it.
WIDTHS = (3.6, 1.8, 1.6)
LEAST_TOP = 0.001  # of an axis of errors, which may all be zero


class ScoreCard(Card):
    def __init__(self) -> None:
        self.grid = Grid("Three rules")
        super().__init__("Three rules", self.grid)

    def show_scores(self, columns: Mapping[str, Sequence[str]], ratios: Floats) -> None:
        named = zip(rules.NAMES, rules.CLASSES, rules.COLOURS, strict=True)
        names = [Cell(name, symbol=(shape, colour)) for name, shape, colour in named]
        self.grid.set(["", *columns], list(zip(names, *columns.values(), strict=True)))
        self.figure.setText(f"Gibbs / optimal: {rules.ratio(ratios[GIBBS])}")


def spelled(errors: Floats) -> list[str]:
    return [words.number(error) for error in errors]
