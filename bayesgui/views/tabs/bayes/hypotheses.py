"""Any problem: the bars, the table behind them, the history and the next outcome."""

from bayesgui import words
from bayesgui.models.page import AnyPageModel
from bayesgui.protocol import palette
from bayesgui.protocol.topic import Result
from bayesgui.topics.bayes import edits, figures, sequence
from bayesgui.topics.bayes.hypotheses import HypothesesResult
from bayesgui.topics.bayes.spec import BayesSpec
from bayesgui.views.frame import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.bayes.history import History
from bayesgui.views.tabs.bayes.panels import PanelsLayer
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Cell, Grid

_QUESTION = "Which hypothesis do the observations favour?"
_HINT = "Click a name or a number in the table to type it · the last entries keep each sum at 1"


class HypothesesPage(Page[Result[BayesSpec]]):
    def __init__(self, model: AnyPageModel) -> None:
        self.panels = PanelsLayer()
        self.plot = Plot(_QUESTION, self.panels)
        self.plot.set_axes(Axis(names={}), Axis(names={}))
        self.table, self.next = Grid("Hypotheses", most_rows=5), Grid("Next observation")
        self.history = History(model, "The posterior's history", "observations")
        main = Card(_QUESTION, self.plot, hint=_HINT)
        main.column.addWidget(self.table)
        super().__init__(main, (self.history, 1), Card("The next observation", self.next))
        self._model = model
        self._tabled: object = None
        self.table.edited.connect(self._type)
        self.table.cell_clicked.connect(self._remove)
        self.next.cell_clicked.connect(self._observe)

    def draw(self, result: Result[BayesSpec], stepped: bool) -> None:
        assert isinstance(result, HypothesesResult)
        spec = result.spec
        self.panels.set([each.name for each in spec.hypotheses], result.panels)
        self.plot.animate(stepped)
        self.main.figure.setText(f"P(D) = {words.from_log(float(result.update.log_evidence))}")
        colours = [palette.colour(index) for index in range(len(spec.hypotheses))]
        self.history.draw(result.steps, result.step, result.history.T, colours)
        look, tip = ("ink", "") if spec.table else ("accent", "Click to observe this next")
        rows: list[list[Cell | str]] = [
            [Cell(name, colour=look, tip=tip), f"{count:,}", words.number(chance)]
            for name, count, chance in zip(
                spec.outcomes, result.counts, result.next_chances, strict=True
            )
        ]
        self.next.set(["outcome", "seen", "chance next"], rows)
        if (spec.hypotheses, spec.outcomes) != self._tabled:
            self._tabled = spec.hypotheses, spec.outcomes
            self._draw_table(spec, colours)

    def hide_answers(self, hidden: bool) -> None:
        super().hide_answers(hidden)
        self.panels.secret = hidden
        self.panels.changed()

    def _draw_table(self, spec: BayesSpec, colours: list[str]) -> None:
        rows = [
            [
                Cell(each.name, each.name, symbol=(0, colour)),
                *map(_chance_cell, (each.prior, *each.chances)),
                Cell("×", colour="muted", tip="Remove this hypothesis"),
            ]
            for each, colour in zip(spec.hypotheses, colours, strict=True)
        ]
        chances = (f"P({outcome} | h)" for outcome in spec.outcomes)
        self.table.set(["hypothesis", "prior", *chances, ""], rows)

    def _type(self, row: int, column: int, text: str) -> None:
        self._model.edit("Edit hypothesis", lambda spec: edits.with_cell(spec, row, column, text))

    def _remove(self, row: int, _: int) -> None:
        self._model.edit("Remove hypothesis", lambda spec: edits.without_hypothesis(spec, row))

    def _observe(self, row: int, _: int) -> None:
        if not self._model.live.spec.table:
            self._model.edit("Observe", lambda spec: sequence.appended(spec, row))


def _chance_cell(chance: float) -> Cell:
    typed = figures.typed(chance)
    return Cell(typed if len(typed) <= 8 else words.number(chance), typed)
