"""Any problem: the bars, the table behind them, the history, and what to expect or do."""

from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.bayes import listings, losses, sequence
from bayesgui.topics.bayes.belief import QUESTION, ProblemResult
from bayesgui.topics.bayes.hypotheses import NEXT
from bayesgui.topics.bayes.numeric import ESTIMATES
from bayesgui.topics.bayes.spec import BayesSpec
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.bayes.history import History
from bayesgui.views.tabs.bayes.panels import PanelsLayer
from bayesgui.views.tabs.bayes.sheet import Sheet
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid

_HINT = "Click a name or a number in the table to type it; the last entries keep each sum at 1"
_LOSSES = {"action": "action", "expected loss": "expected loss"}


class HypothesesPage(Page[ProblemResult]):
    own_tables = (listings.GIVEN, losses.MATRIX)

    def __init__(self, model: PageModel[BayesSpec, ProblemResult]) -> None:
        self.panels = PanelsLayer()
        self.plot = Plot(QUESTION, self.panels)
        self.plot.set_axes(Axis(names={}), Axis(names={}))
        self.table, self.next = Sheet(model), Grid("Next observation")
        self.losses = Grid("Expected losses", most_rows=3)
        self._aside = Card("The next observation", self.next)
        self._decision = Card("Best action", self.losses)
        self.history = History(model, "The posterior's history", "observations")
        main = Card(QUESTION, self.plot, hint=_HINT)
        main.column.addWidget(self.table)
        super().__init__(main, (self.history, 1), self._aside, self._decision)
        self._model = model
        self.givens += [self.panels, self.table]
        self.next.cell_clicked.connect(self._observe)

    def draw(self, result: ProblemResult, stepped: bool) -> None:
        spec, report = result.spec, result.report
        self.panels.set(result.names, result.panels)
        self.plot.animate(stepped)
        self.main.figure.setText(f"P(D) = {report['Evidence P(D)'].text}")
        colours = [palette.colour(index) for index in range(len(result.names))]
        self.history.draw(result.steps, result.step, result.history.T, colours)

        def clickable(_: int, column: str, cell: Cell) -> Cell:
            if spec.table or column != "outcome":
                return cell
            return Cell(cell.text, colour="accent", tip="Click to observe this next")

        self._aside.title.setText("Estimates" if spec.is_numeric else "The next observation")
        self.next.show_listing(
            report.table(ESTIMATES if spec.is_numeric else NEXT), dress=clickable
        )
        self.main.hint.setVisible(not spec.is_numeric)
        self.table.show_problem(result)
        self._draw_decision(result)

    def _draw_decision(self, result: ProblemResult) -> None:
        self._decision.setVisible(result.decision is not None)
        if decision := result.decision:

            def dress(row: int, _: str, cell: Cell) -> Cell:
                best = row in decision.best
                return Cell(cell.text, tint=("accent", 0.1) if best else None, bold=best)

            self.losses.show_listing(result.report.table(losses.EXPECTED), _LOSSES, dress)
            self.losses.reveal(min(decision.best, default=0))
            self._decision.figure.setText(result.report["Best action"].text)

    def hide_answers(self, hidden: bool) -> None:
        super().hide_answers(hidden)
        self.panels.secret = hidden
        self.panels.changed()

    def _observe(self, row: int, _: int) -> None:
        if not (self._model.result.spec.table or self._model.result.spec.is_numeric):
            self._model.edit("Observe", lambda spec: sequence.appended(spec, row))
