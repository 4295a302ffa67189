"""The three rules side by side."""

from bayesgui.protocol.report import Report
from bayesgui.topics.bayes_optimal import rules
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid

# Rules often coincide, so each line is thinner than the one beneath it.
WIDTHS = (3.6, 1.8, 1.6)
LEAST_TOP = 0.001  # of an axis of errors, which may all be zero


class ScoreCard(Card):
    def __init__(self) -> None:
        self.grid = Grid("Three rules")
        super().__init__("Three rules", self.grid)

    def show_report(self, report: Report) -> None:
        listing = report.table(rules.SCORES)
        headings = {column.name: column.name for column in listing.make().columns} | {"rule": ""}
        self.grid.show_listing(listing, headings, _dress)
        self.figure.setText(f"{rules.RATIO}: {report[rules.RATIO].text}")


def _dress(rule: int, column: str, cell: Cell) -> Cell:
    symbol = rules.CLASSES[rule], rules.COLOURS[rule]
    return Cell(cell.text, symbol=symbol) if column == "rule" else cell
