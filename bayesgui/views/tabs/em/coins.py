"""Two coins: the likelihood surface, and the table of responsibilities."""

from bayesgui import words
from bayesgui.protocol import palette
from bayesgui.topics.em.coins import NAMES, CoinsResult, started_at, with_bias
from bayesgui.topics.em.result import with_row
from bayesgui.views.frame import Page
from bayesgui.views.plots.layer import Point
from bayesgui.views.tabs.em.cards import Model
from bayesgui.views.tabs.em.scores import ScoreCard
from bayesgui.views.tabs.em.surface import SurfacePlot
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Cell, Grid

_HEADERS = ["heads", "P(A)", "P(B)", "A: H, T", "B: H, T"]


class CoinsPage(Page[CoinsResult]):
    def __init__(self, model: Model) -> None:
        self.plot = SurfacePlot("coin A's chance of heads", "coin B's chance of heads", self._start)
        hint = "Click anywhere to start there · stronger blue is likelier"
        self.score_card = ScoreCard(model)
        self.sets, self.table = Grid("Responsibilities"), Grid("Coins")
        sets = Card("Which coin made each set?", self.sets)
        sets.column.addWidget(self.table)
        super().__init__(
            Card("How biased is each coin?", self.plot, hint=hint), sets, (self.score_card, 1)
        )
        self._model = model
        self.sets.cell_clicked.connect(self._pick)
        self.table.edited.connect(self._type_bias)

    @property
    def _result(self) -> CoinsResult | None:
        return self._model.result if isinstance(self._model.result, CoinsResult) else None

    def draw(self, result: CoinsResult, stepped: bool) -> None:
        self.plot.draw(result)
        self.score_card.draw(result)
        rows = [_set_row(result, index) for index in range(len(result.counts))]
        totals = ["?", "?"] if result.totals is None else [_tosses(*pair) for pair in result.totals]
        self.sets.set(_HEADERS, [*rows, ["total", "", "", *totals]])
        coins = result.run.mixture
        self.table.set(
            ["coin", "weight", "chance of heads"],
            [
                [
                    Cell(name, symbol=(index, palette.colour(index))),
                    words.number(coins.weights[index]),
                    Cell(words.number(coins.means[index, 0]), words.number(coins.means[index, 0])),
                ]
                for index, name in enumerate(NAMES)
            ],
        )

    def _start(self, at: Point) -> None:
        if result := self._result:
            self._model.edit("Start here", lambda _: started_at(result, at))

    def _pick(self, row: int) -> None:
        if (result := self._result) and row < len(result.counts):
            self._model.edit("Pick a set", lambda spec: with_row(result, spec, row))

    def _type_bias(self, coin: int, column: int, text: str) -> None:
        if result := self._result:
            self._model.edit(
                "Type chance", lambda _: with_bias(result, coin, words.parse_number(text))
            )


def _set_row(result: CoinsResult, index: int) -> list[Cell | str]:
    heads = Cell(f"{result.counts[index, 0]:,.0f}", bold=index == result.marked)
    if result.shares is None or result.credited is None:
        return [heads, *"????"]
    shares = [
        Cell(
            words.fixed(share, 3), tint=(palette.colour(coin), 0.4 * share), tip=words.number(share)
        )
        for coin, share in enumerate(result.shares[:, index])
    ]
    return [heads, *shares, *(_tosses(*pair) for pair in result.credited[:, index])]


def _tosses(heads: float, tails: float) -> str:
    return f"{words.fixed(heads, 1)}, {words.fixed(tails, 1)}"
