"""What stands beside any picture of the Gaussians: one side view, and the table of components."""

from collections.abc import Callable
from dataclasses import replace

from bayesgui import words
from bayesgui.protocol import palette
from bayesgui.topics.em.result import EmResult, with_centre
from bayesgui.topics.em.spec import Side
from bayesgui.views.page import Page
from bayesgui.views.tabs.em.bic import BicCard
from bayesgui.views.tabs.em.cards import Model, SideCard
from bayesgui.views.tabs.em.reading import LabelsCard, UnlikelyCard
from bayesgui.views.tabs.em.scores import ScoreCard
from bayesgui.views.tabs.em.surface import SurfaceCard
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Cell, Grid

_AXES = ("across", "up")
_CARDS: dict[Side, Callable[[Model], SideCard]] = {
    "likelihood": ScoreCard,
    "bound": ScoreCard,
    "surface": SurfaceCard,
    "bic": BicCard,
    "labels": LabelsCard,
    "unlikely": UnlikelyCard,
}


class FitPage(Page[EmResult]):
    def __init__(self, model: Model, main: Card) -> None:
        self.score_card = ScoreCard(model)
        self.score_plot = self.score_card.plot
        self.table = Grid("Components")
        self.table_card = Card("Components", self.table)
        super().__init__(main, (self.score_card, 1), self.table_card)
        self._model = model
        self.side_card: SideCard = self.score_card
        self._cards: dict[object, SideCard] = {ScoreCard: self.score_card}
        self.table.edited.connect(self._type_mean)

    def draw(self, result: EmResult, stepped: bool) -> None:
        self._turn_to(_CARDS[result.side])
        self.side_card.draw(result)

        def dress(component: int, column: str, cell: Cell) -> Cell:
            if column == "component":
                return replace(cell, symbol=(component, palette.colour(component)))
            if column not in _AXES:
                return cell
            at = component, _AXES.index(column)
            mean = words.measured(result.means[at], result.sigmas[at])
            sigma = words.number(result.sigmas[at])
            tip = f"Mean {mean}, standard deviation {sigma}. Click to type a mean."
            return replace(cell, typed=mean.replace(",", ""), tip=tip)

        axes = dict(zip(_AXES, result.axes.names, strict=False))
        headings = {"component": "", "weight": "weight", **axes}
        self.table.show_listing(result.report.table("plotted components"), headings, dress)
        self.table_card.figure.setText(f"BIC {result.report['BIC'].text}")

    def _turn_to(self, make: Callable[[Model], SideCard]) -> None:
        if make not in self._cards:
            self._cards[make] = make(self._model)
            self.side.insertWidget(0, self._cards[make], 1)
        if self._cards[make] is not self.side_card:
            self.side_card.hide()
            self.side_card = self._cards[make]
            self.side_card.show()

    def _type_mean(self, component: int, column: int, text: str) -> None:
        result = self._model.result
        self._model.edit(
            "Type centre",
            lambda _: with_centre(result, component, {column - 2: words.parse_number(text)}),
        )
