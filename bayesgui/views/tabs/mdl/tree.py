"""A tree to split and prune, with its itemised bill."""

import numpy as np

from bayesgui import words
from bayesgui.maths.mdl.trees import Path
from bayesgui.models.page import AnyPageModel
from bayesgui.protocol.topic import Result
from bayesgui.topics.mdl.spec import MdlSpec
from bayesgui.topics.mdl.tree import ITEMS, MODEL_ITEMS, Offer, TreeResult, toggled, with_node
from bayesgui.topics.mdl.working import bits
from bayesgui.views import theme
from bayesgui.views.frame import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Bars, Boxes
from bayesgui.views.plots.labels import Tag, Tags
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.mdl import diagram
from bayesgui.views.tabs.mdl.colours import DATA, MODEL
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Cell, Grid

_TITLE = "Is the tree worth its bits?"
_RIVALS = {2.0: "this tree", 1.0: "one leaf", 0.0: "raw labels"}


class TreePage(Page[Result[MdlSpec]]):
    def __init__(self, model: AnyPageModel) -> None:
        self.diagram = diagram.Diagram(self._select, self._toggle)
        self.plot = self.diagram.plot(_TITLE)
        main = Card(
            _TITLE,
            self.plot,
            hint="+ splits and − prunes · click a node for its choices · scroll zooms",
        )
        self.bars, self.totals = Bars(0), Tags()
        self.bar_plot = Plot("Bits against the raw labels", self.bars, self.totals)
        self.bar_plot.set_axes(Axis(names={}), Axis(names=_RIVALS))
        self.bar_plot.setFixedHeight(theme.px(90))
        main.column.addWidget(self.bar_plot)
        self.bill, self.offers = Grid("The bill", most_rows=7), Grid("Choices", most_rows=2)
        self.bill_card = Card("The bill", self.bill)
        self.offer_card = Card("Make the selected node…", self.offers)
        super().__init__(main, self.bill_card, (self.offer_card, 1))
        self._model = model
        self.secrets += [self.bars, self.totals]
        self.offers.cell_clicked.connect(self._take)

    def draw(self, result: Result[MdlSpec], stepped: bool) -> None:
        assert isinstance(result, TreeResult)
        bill = result.bill
        self.diagram.set(result.boxes, result.selected)
        diagram.frame(self.plot, result.boxes, (result.examples.label.key, result.spec.table))
        self.main.figure.setText(words.counted(bill.errors, "error"))
        self._draw_bars(result)
        self.bill.set(
            ["", "bits"],
            [
                [Cell(name, symbol=(2, MODEL if name in MODEL_ITEMS else DATA)), bits(cost)]
                for name, cost in zip(ITEMS, bill.items, strict=True)
                if cost
            ],
        )
        self.bill_card.figure.setText(f"{bits(bill.total_bits)} bits")
        self.offers.set(["", "errors", "bits"], list(map(_offer_row, result.offers)))

    def _draw_bars(self, result: TreeResult) -> None:
        places, bills = np.array(list(_RIVALS)), (result.bill, result.leaf_bill)
        model = np.array([*(bill.model_bits for bill in bills), 0])
        totals = np.array([*(bill.total_bits for bill in bills), result.raw_bits])
        low, high = places - 0.36, places + 0.36
        self.bars.set(
            [
                Boxes(0 * model, model, low, high, MODEL),
                Boxes(model[:2], totals[:2], low[:2], high[:2], DATA, 0.55),
                Boxes(model[2:], totals[2:], low[2:], high[2:], "faint", 0.6),
            ]
        )
        self.totals.set(
            [
                Tag(total, place, f"{bits(total)} bits", side=(1, 0), bold=total == totals.min())
                for total, place in zip(totals.tolist(), places, strict=True)
            ]
        )
        self.bar_plot.frame((0, 1.28 * totals.max()), (-0.5, 2.5))

    def _select(self, path: Path) -> None:
        self._model.change("Select node", node=path)

    def _toggle(self, path: Path) -> None:
        if isinstance(result := self._model.result, TreeResult):
            self._model.edit("Split or prune", lambda _: toggled(result, path))

    def _take(self, row: int, _: int) -> None:
        if isinstance(result := self._model.result, TreeResult):
            question = result.offers[row].question
            self._model.edit(
                "Split" if question else "Prune",
                lambda _: with_node(result, result.selected, question),
            )


def _offer_row(offer: Offer) -> list[Cell | str]:
    change = f"{'+' * (offer.change > 0)}{bits(offer.change)}"
    return [
        Cell(offer.text, colour="accent", tip="Click to choose"),
        f"{offer.errors:,}",
        Cell(change, bold=offer.change < 0),
    ]
