"""The columns and words that say most about the class, as bars and as a table."""

import numpy as np

from bayesgui import words
from bayesgui.models.page import PageModel
from bayesgui.topics.naive_bayes.ranking import QUESTION, RankingResult, name_at
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Bars, Boxes
from bayesgui.views.plots.labels import Key, Legend, Tag, Tags, headed
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.naive_bayes.priors import MOST_BARS, colours
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid

_MOST_DRAWN, _FEWEST_SLOTS = 20, 6


class RankingPage(Page[RankingResult]):
    def __init__(self, model: PageModel[NaiveSpec, RankingResult]) -> None:
        self.bars, self.tags, self.legend = Bars(0), Tags(), Legend(right=True)
        self.plot = Plot(QUESTION, self.bars, self.tags, self.legend)
        self.table = Grid("Most informative")
        super().__init__(Card(QUESTION, self.plot), (Card("Most informative", self.table), 1))

    def draw(self, result: RankingResult, stepped: bool) -> None:
        ranking, hues = result.ranking, [*colours(result.dataset), "muted"]
        bits, favoured = ranking.bits[:_MOST_DRAWN], ranking.favoured[:_MOST_DRAWN]
        y, classes = -np.arange(len(bits), dtype=float), np.unique(favoured).tolist()
        groups = ((favoured == index, hues[index]) for index in classes)
        self.bars.set(
            [
                Boxes(0 * y[at], bits[at], y[at] - 0.36, y[at] + 0.36, hue, 0.85)
                for at, hue in groups
            ]
        )
        self.tags.set(
            [Tag(x, at, words.fixed(x, 3), side=(1, 0)) for x, at in zip(bits, y, strict=True)]
        )
        names, codes = result.model.classes, result.dataset.codes
        keys = [Key(f"favours {names[i]}", hues[i], int(codes[i])) for i in classes if i >= 0]
        label = result.dataset.label.name
        self.legend.set(headed(label, keys) if 0 < len(keys) <= MOST_BARS else [])
        self.legend.avoid(np.outer(bits, np.linspace(0, 1.1, 12)).ravel(), y.repeat(12))
        ticks = {-float(place): name_at(ranking, place) for place in range(len(bits))}
        self.plot.set_axes(f"information about {label} (bits)", Axis(names=ticks, longest=210))
        self.plot.frame((0, 1.12 * (bits[0] or 1)), (0.4 - max(len(bits), _FEWEST_SLOTS), 0.6))
        self.main.figure.setText(f"the class has {words.number(ranking.entropy, 3)} bits")

        def dress(_: int, column: str, cell: Cell) -> Cell:
            return Cell(words.clipped(cell.text, 20), tip=cell.text) if column == "input" else cell

        headings = {"input": "", "bits": "bits", "of the entropy": "share"}
        self.table.show_listing(result.report.table("most informative"), headings, dress)
