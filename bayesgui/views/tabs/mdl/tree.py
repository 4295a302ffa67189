"""A tree to split and prune, with its itemised bill."""

import numpy as np

from bayesgui import words
from bayesgui.maths.mdl.trees import Path
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.mdl.spec import MdlSpec
from bayesgui.topics.mdl.tree import MODEL_ITEMS, QUESTION, TreeResult, toggled, with_node
from bayesgui.topics.mdl.working import bits
from bayesgui.views import theme
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Bars, Boxes
from bayesgui.views.plots.labels import Key, Tag, Tags, headed
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.mdl import diagram
from bayesgui.views.tabs.mdl.colours import DATA, MODEL
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid

_BARS = {2.0: "this tree", 1.0: "one leaf", 0.0: "raw labels"}


class TreePage(Page[TreeResult]):
    lists_rows = True

    def __init__(self, model: PageModel[MdlSpec, TreeResult]) -> None:
        self.diagram = diagram.Diagram(self._select, self._toggle)
        self.plot = self.diagram.plot(QUESTION)
        main = Card(
            QUESTION,
            self.plot,
            hint="Click + to split or − to prune · click a node for its choices · scroll zooms",
        )
        self.bars, self.totals = Bars(0), Tags()
        self.bar_plot = Plot("Bits against the raw labels", self.bars, self.totals)
        self.bars.keys = [Key("model bits", MODEL, 2), Key("data bits", DATA, 2)]
        self.bar_plot.set_axes(Axis(names={}), Axis(names=_BARS))
        self.bar_plot.setFixedHeight(theme.px(90))
        main.column.addWidget(self.bar_plot)
        self.costs, self.candidates = Grid("The bill", most_rows=7), Grid("Choices", most_rows=2)
        self.cost_card = Card("The bill", self.costs)
        self.candidate_card = Card("Make the selected node…", self.candidates)
        super().__init__(main, self.cost_card, (self.candidate_card, 1))
        self._model = model
        self.secrets += [self.bar_plot]
        self.candidates.cell_clicked.connect(self._take)

    def draw(self, result: TreeResult, stepped: bool) -> None:
        report = result.report
        self.diagram.set(result.boxes, result.selected)
        names, codes = result.encoded.classes, result.encoded.label_codes
        classes = map(Key, names, map(palette.colour, codes), codes)
        self.diagram.keys = headed(result.dataset.label.name, classes)
        diagram.frame(self.plot, result.boxes, (result.dataset.label.key, result.spec.table))
        self.main.figure.setText(words.counted(result.model.length.errors, "error"))
        self._draw_bars(result)
        self.costs.show_listing(report.table("costs"), {"item": "", "bits": "bits"}, _dress_cost)
        self.cost_card.figure.setText(report["Total"].text)

        def dress(row: int, column: str, cell: Cell) -> Cell:
            if column == "node":
                return Cell(cell.text, colour="accent", tip="Click to choose")
            return Cell(cell.text, bold=column == "bits" and result.candidates[row].change < 0)

        columns = {"node": "", "errors": "errors", "bits": "bits"}
        self.candidates.show_listing(report.table("candidates"), columns, dress)

    def _draw_bars(self, result: TreeResult) -> None:
        places, lengths = np.array(list(_BARS)), (result.model.length, result.leaf_length)
        model = np.array([*(each.model_bits for each in lengths), 0])
        totals = np.array([*(each.total_bits for each in lengths), result.raw_bits])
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
        self._model.edit("Split or prune", lambda _: toggled(self._model.result, path))

    def _take(self, row: int, _: int) -> None:
        result = self._model.result
        split = result.candidates[row].split
        self._model.edit(
            "Split" if split else "Prune", lambda _: with_node(result, result.selected, split)
        )


def _dress_cost(_: int, column: str, cell: Cell) -> Cell:
    colour = MODEL if cell.text in MODEL_ITEMS else DATA
    return Cell(cell.text, symbol=(2, colour)) if column == "item" else cell
