"""What stands beside any picture of the Gaussians: one side view, and the table of components."""

from collections.abc import Callable

from bayesgui import words
from bayesgui.protocol import palette
from bayesgui.topics.em.result import EmResult, with_centre
from bayesgui.topics.em.spec import Side
from bayesgui.views.frame import Page
from bayesgui.views.tabs.em.bic import BicCard
from bayesgui.views.tabs.em.cards import Model, SideCard, shown_fit
from bayesgui.views.tabs.em.reading import LabelsCard, UnlikelyCard
from bayesgui.views.tabs.em.scores import ScoreCard
from bayesgui.views.tabs.em.surface import SurfaceCard
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Cell, Grid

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

    @property
    def _result(self) -> EmResult | None:
        return shown_fit(self._model)

    def draw(self, result: EmResult, stepped: bool) -> None:
        self._turn_to(_CARDS[result.side])
        self.side_card.draw(result)
        colours = colours_of(result)
        rows = [
            [
                Cell(str(index + 1), symbol=(index, colours[index])),
                Cell(words.number(weight) if weight > 0.01 else words.number(weight, 2)),
                *map(_mean_cell, result.means[index], result.sigmas[index]),
            ]
            for index, weight in enumerate(result.run.mixture.weights)
        ]
        self.table.set(["", "weight", *result.axes.names], rows)
        self.table_card.figure.setText(f"BIC {words.fixed(result.bic, 2)}")

    def _turn_to(self, make: Callable[[Model], SideCard]) -> None:
        if make not in self._cards:
            self._cards[make] = make(self._model)
            self.side.insertWidget(0, self._cards[make], 1)
        if self._cards[make] is not self.side_card:
            self.side_card.hide()
            self.side_card = self._cards[make]
            self.side_card.show()

    def _type_mean(self, component: int, column: int, text: str) -> None:
        if result := self._result:
            self._model.edit(
                "Type centre",
                lambda _: with_centre(result, component, {column - 2: words.parse_number(text)}),
            )


def colours_of(result: EmResult) -> list[str]:
    return [palette.colour(index) for index in range(len(result.means))]


def _mean_cell(mean: float, sigma: float) -> Cell:
    shown = words.measured(mean, sigma)
    tip = f"Mean {shown}, standard deviation {words.number(sigma)}. Click to type a mean."
    return Cell(f"{shown} ± {words.number(sigma, 2)}", shown.replace(",", ""), tip=tip)
