"""Two coins: the likelihood surface, and the table of responsibilities."""

from dataclasses import replace

from bayesgui import words
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.em.coins import NAMES, CoinsResult, started_at, with_bias
from bayesgui.topics.em.result import with_row
from bayesgui.topics.em.spec import EmSpec
from bayesgui.views.page import Page
from bayesgui.views.plots.layer import Point
from bayesgui.views.tabs.em.scores import ScoreCard
from bayesgui.views.tabs.em.surface import SurfacePlot
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid

_RESPONSIBILITIES = [f"P({name})" for name in NAMES]
_HEADINGS = {
    **{name: name for name in ("heads", *_RESPONSIBILITIES)},
    **{f"heads, tails of {name}": f"{name}: H, T" for name in NAMES},
}


class CoinsPage(Page[CoinsResult]):
    def __init__(self, model: PageModel[EmSpec, CoinsResult]) -> None:
        self.plot = SurfacePlot("coin A's chance of heads", "coin B's chance of heads", self._start)
        hint = "Click anywhere to start there · stronger blue is likelier"
        self.score_card = ScoreCard(model)
        self.sets, self.table = Grid("Responsibilities"), Grid("Coins")
        sets = Card("Which coin made each set?", self.sets)
        main = Card("How biased is each coin?", self.plot, hint=hint)
        main.column.addWidget(self.table)
        super().__init__(main, sets, (self.score_card, 1))
        self._model = model
        self.givens += [self.plot.shading, self.plot.contours]
        self.secrets += [self.table]
        self.sets.cell_clicked.connect(self._pick)
        self.table.edited.connect(self._type_bias)

    def draw(self, result: CoinsResult, stepped: bool) -> None:
        self.plot.draw(result)
        self.score_card.draw(result)
        self.sets.show_listing(result.report.table("the sets"), _HEADINGS, self._dress_set)
        self.table.show_listing(result.report.table("the coins"), dress=_dress_coin)

    def _dress_set(self, row: int, column: str, cell: Cell) -> Cell:
        result = self._model.result
        if column not in _RESPONSIBILITIES or result.responsibilities is None or not cell.text:
            return replace(cell, bold=column == "heads" and row == result.picked)
        coin = _RESPONSIBILITIES.index(column)
        value = result.responsibilities[coin, row]
        return replace(cell, tint=(palette.colour(coin), 0.4 * value), tip=words.number(value))

    def _start(self, at: Point) -> None:
        self._model.edit("Start here", lambda _: started_at(self._model.result, at))

    def _pick(self, row: int) -> None:
        result = self._model.result
        if row < len(result.counts):
            self._model.edit("Pick a set", lambda spec: with_row(result, spec, row))

    def _type_bias(self, coin: int, column: int, text: str) -> None:
        result = self._model.result
        self._model.edit("Type chance", lambda _: with_bias(result, coin, words.parse_number(text)))


def _dress_coin(coin: int, column: str, cell: Cell) -> Cell:
    if column == "coin":
        return replace(cell, symbol=(coin, palette.colour(coin)))
    return replace(cell, typed=cell.text) if column == "chance of heads" else cell
