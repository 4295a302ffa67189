"""What stands beside any picture of a mixture: one side view, and the table of components."""

from collections.abc import Callable
from typing import TypeVar

from bayesgui import words
from bayesgui.protocol import palette
from bayesgui.topics.em import components
from bayesgui.topics.em.fit_result import FitResult
from bayesgui.topics.em.result import with_row
from bayesgui.topics.em.spec import Side
from bayesgui.views.page import Page
from bayesgui.views.plots.labels import Key, headed
from bayesgui.views.tabs.em.accuracy import AccuracyCard
from bayesgui.views.tabs.em.bic import BicCard
from bayesgui.views.tabs.em.cards import Model, SideCard
from bayesgui.views.tabs.em.components import ComponentsGrid
from bayesgui.views.tabs.em.reading import LabelsCard, UnlikelyCard
from bayesgui.views.tabs.em.scores import ScoreCard
from bayesgui.views.tabs.em.sharing import Sharing
from bayesgui.views.tabs.em.surface import SurfaceCard
from bayesgui.views.widgets.card import Card

R = TypeVar("R", bound=FitResult)

_CARDS: dict[Side, Callable[[Model], SideCard]] = {
    "accuracy": AccuracyCard,
    "likelihood": ScoreCard,
    "bound": ScoreCard,
    "surface": SurfaceCard,
    "bic": BicCard,
    "labels": LabelsCard,
    "unlikely": UnlikelyCard,
}


class FitPage(Page[R]):
    side_layout = Sharing

    def __init__(self, model: Model, main: Card) -> None:
        self.score_card = ScoreCard(model)
        self.score_plot = self.score_card.plot
        self.table = ComponentsGrid(model)
        self.table_card = Card("Components", self.table)
        super().__init__(main, self.score_card, self.table_card)
        self._model = model
        self.side_card: SideCard = self.score_card
        self._cards: dict[object, SideCard] = {ScoreCard: self.score_card}

    def draw(self, result: R, stepped: bool) -> None:
        self._turn_to(_CARDS[result.side])
        self.side_card.draw(result)
        self.table.draw(result)
        figure, certainty = "", result.certainty
        if not result.labels:
            figure = f"BIC {result.report['BIC'].text}"
            if certainty and len(certainty.sizes) > 1:
                figure += f" · entropy {words.fixed(certainty.entropy, 2)}"
        self.table_card.figure.setText(figure)

    def pick(self, row: int | None) -> None:
        """Show the working of a row of the table."""
        self._model.edit("Pick a point", lambda spec: with_row(self._model.result, spec, row))

    def _turn_to(self, make: Callable[[Model], SideCard]) -> None:
        if make not in self._cards:
            self._cards[make] = make(self._model)
            self.side.insertWidget(0, self._cards[make])
        if self._cards[make] is not self.side_card:
            self.side_card.hide()
            self.side_card = self._cards[make]
            self.side_card.show()


def legend_keys(result: FitResult, weighed: bool = True) -> list[Key]:
    """Return a key for each component, with its weight if `weighed`."""
    mixture = result.run.mixture
    each = components.labels(mixture), components.codes(mixture).tolist(), mixture.all_weights
    if not weighed and not result.labels:
        return list(map(Key, components.names(mixture), map(palette.colour, each[1]), each[1]))
    keys = (
        Key(f"{name} ({words.percent(weight)})" if weighed else name, palette.colour(code), code)
        for name, code, weight in zip(*each, strict=True)
    )
    return headed(result.dataset.label.name if result.labels else "component", keys)
