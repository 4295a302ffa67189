"""Any problem: the bars, the table behind them, the history and the next outcome."""

from bayesgui import words
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.bayes import edits, sequence
from bayesgui.topics.bayes.hypotheses import QUESTION, HypothesesResult
from bayesgui.topics.bayes.spec import BayesSpec
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.bayes.history import History
from bayesgui.views.tabs.bayes.panels import PanelsLayer
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Cell, Grid

_HINT = "Click a name or a number in the table to type it; the last entries keep each sum at 1"
_CROSS = Cell("×", colour="muted", tip="Remove this hypothesis")


class HypothesesPage(Page[HypothesesResult]):
    own_tables = ("priors and likelihoods",)

    def __init__(self, model: PageModel[BayesSpec, HypothesesResult]) -> None:
        self.panels = PanelsLayer()
        self.plot = Plot(QUESTION, self.panels)
        self.plot.set_axes(Axis(names={}), Axis(names={}))
        self.table, self.next = Grid("Hypotheses", most_rows=5), Grid("Next observation")
        self.history = History(model, "The posterior's history", "observations")
        main = Card(QUESTION, self.plot, hint=_HINT)
        main.column.addWidget(self.table)
        super().__init__(main, (self.history, 1), Card("The next observation", self.next))
        self._model = model
        self.givens += [self.panels, self.table]
        self._tabled: object = None
        self.table.edited.connect(self._type)
        self.table.cell_clicked.connect(self._remove)
        self.next.cell_clicked.connect(self._observe)

    def draw(self, result: HypothesesResult, stepped: bool) -> None:
        spec, report = result.spec, result.report
        self.panels.set(result.space.names, result.panels)
        self.plot.animate(stepped)
        self.main.figure.setText(f"P(D) = {report['Evidence P(D)'].text}")
        colours = [palette.colour(index) for index in range(len(spec.hypotheses))]
        self.history.draw(result.steps, result.step, result.history.T, colours)

        def clickable(_: int, column: str, cell: Cell) -> Cell:
            if spec.table or column != "outcome":
                return cell
            return Cell(cell.text, colour="accent", tip="Click to observe this next")

        self.next.show_listing(report.table("the next observation"), dress=clickable)
        if (spec.hypotheses, spec.outcomes) != self._tabled:
            self._tabled = spec.hypotheses, spec.outcomes
            self.table.show_listing(
                report.table("priors and likelihoods"), dress=_editable, controls=lambda _: [_CROSS]
            )

    def hide_answers(self, hidden: bool) -> None:
        super().hide_answers(hidden)
        self.panels.secret = hidden
        self.panels.changed()

    def _type(self, row: int, column: int, text: str) -> None:
        self._model.edit("Edit hypothesis", lambda spec: edits.with_cell(spec, row, column, text))

    def _remove(self, row: int, _: int) -> None:
        self._model.edit("Remove hypothesis", lambda spec: edits.without_hypothesis(spec, row))

    def _observe(self, row: int, _: int) -> None:
        if not self._model.result.spec.table:
            self._model.edit("Observe", lambda spec: sequence.appended(spec, row))


def _editable(row: int, column: str, cell: Cell) -> Cell:
    typed = cell.text
    if column == "hypothesis":
        return Cell(typed, typed, symbol=(0, palette.colour(row)))
    return Cell(typed if len(typed) <= 8 else words.number(words.parse_number(typed)), typed)
