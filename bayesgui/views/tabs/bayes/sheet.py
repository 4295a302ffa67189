"""The table in which a problem's priors, likelihoods and losses are typed."""

from collections.abc import Callable
from functools import partial

from bayesgui import words
from bayesgui.models.page import AnyPageModel
from bayesgui.protocol import palette
from bayesgui.protocol.report import Listing
from bayesgui.topics.bayes import edits, losses
from bayesgui.topics.bayes.belief import ProblemResult
from bayesgui.topics.bayes.hypotheses import table_names
from bayesgui.topics.bayes.spec import BayesSpec
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid

_CROSS = Cell("×", colour="muted", tip="Remove this hypothesis")
_LOSS = ("accent", 0.07)

_Edit = Callable[[BayesSpec, int, str], BayesSpec]  # given a row, and what was typed


class Sheet(Grid):
    """It has a row for each hypothesis. Numeric ones have only their losses to type."""

    def __init__(self, model: AnyPageModel) -> None:
        super().__init__("Hypotheses", most_rows=5)
        self._model, self._edits = model, list[_Edit]()
        self._shown: object = None
        self.edited.connect(self._type)
        self.cell_clicked.connect(self._remove)

    def show_problem(self, result: ProblemResult) -> None:
        spec, report = result.spec, result.report
        typed = not spec.is_numeric
        self.setVisible(typed or bool(spec.actions))
        if self._shown == (shown := (spec.problem, spec.test)):
            return
        self._shown, self._edits = shown, [partial(_with_cell, 0)]
        named = enumerate(result.names)
        names = [Cell(n, n if typed else None, symbol=(0, palette.colour(i))) for i, n in named]
        columns = [("hypothesis", names)]
        for order, test in enumerate(spec.tests_on_show if typed else ()):
            prior, *chances = _columns(report.table(table_names(spec)[test]))
            if not order:
                columns.append(prior)
                self._edits.append(partial(_with_cell, 1))
            # With its test's name, an outcome has no room for the rest of P(… | h).
            outcomes = (spec.notation.names[outcome] for outcome in spec.spans[test])
            brief = zip(outcomes, (cells for _, cells in chances), strict=True)
            columns += brief if spec.tests else chances
            self._edits += [partial(_with_cell, outcome + 2) for outcome in spec.spans[test]]
        if spec.actions:
            columns += _columns(report.table(losses.MATRIX), _LOSS)
            self._edits += [partial(_with_loss, place) for place in range(len(spec.actions))]
        columns += [("", [_CROSS] * len(names))] if typed else []
        headings, cells = zip(*columns, strict=True)
        self.set(headings, list(zip(*cells, strict=True)))

    def _type(self, row: int, column: int, text: str) -> None:
        self._model.edit("Edit hypothesis", lambda spec: self._edits[column](spec, row, text))

    def _remove(self, row: int, column: int) -> None:
        if column == len(self._edits):
            self._model.edit("Remove hypothesis", lambda spec: edits.without_hypothesis(spec, row))


def _with_cell(column: int, spec: BayesSpec, row: int, text: str) -> BayesSpec:
    return edits.with_cell(spec, row, column, text)


def _with_loss(action: int, spec: BayesSpec, row: int, text: str) -> BayesSpec:
    return losses.with_loss(spec, row, action, text)


def _columns(
    listing: Listing, tint: tuple[str, float] | None = None
) -> list[tuple[str, list[Cell]]]:
    """Return each column of numbers with its heading, as cells that can be typed."""

    def cell(typed: str) -> Cell:
        shown = typed if len(typed) <= 8 else words.number(words.parse_number(typed))
        return Cell(shown, typed, tint=tint)

    _, *columns = zip(*listing.texts(listing.make()), strict=True)
    return [(heading, list(map(cell, texts))) for heading, *texts in columns]
