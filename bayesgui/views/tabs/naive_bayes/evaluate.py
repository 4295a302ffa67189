"""Cross-validation: the scores, the confusion matrix, the ROC curve and the calibration."""

import numpy as np

from bayesgui import words
from bayesgui.arrays import Colours, Floats
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.naive_bayes.evaluate import Evaluation
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.field import Field
from bayesgui.views.plots.labels import Tag, Tags
from bayesgui.views.plots.layer import Point, Pointer
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.naive_bayes import selection
from bayesgui.views.tabs.naive_bayes.priors import colours
from bayesgui.views.text import Line
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Cell, Grid

_HINT = "Confusion matrix · click a cell to select its rows"
_MOST_NAMED = 20  # classes along an axis
_MOST_SPELLED = 6  # classes in a matrix that shows its zeros and its columns' names
_MOST_TAGS = 1000
_UNIT = (-0.04, 1.04)
_DIAGONAL = Curve(np.array([0.0, 1.0]), np.array([0.0, 1.0]), "faint", 1, dashed=True)


class EvaluatePage(Page[Evaluation]):
    def __init__(self, model: PageModel[NaiveSpec, Evaluation]) -> None:
        self.scores, self.hint = Grid("Scores"), Line(_HINT, "muted")
        self.shading, self.rules, self.tags = Field(), Curves(), Tags()
        pointer = Pointer(self._select, self._describe)
        self.matrix = Plot("Confusion matrix", self.shading, self.rules, self.tags, pointer)
        card = Card("How does it do on rows it has not seen?")
        card.column.addWidget(self.scores)
        card.column.addSpacing(6)
        card.column.addWidget(self.hint)
        card.column.addWidget(self.matrix, 1)
        self.roc, self.calibration = Curves(), Curves()
        self.roc_plot = Plot("ROC curve", self.roc)
        self.roc_plot.set_axes("false positive rate", "sensitivity")
        self.calibration_plot = Plot("Calibration", self.calibration, Pointer(None, self._tenth))
        self.calibration_plot.set_axes("predicted probability", "observed")
        for plot in (self.roc_plot, self.calibration_plot):
            plot.frame(_UNIT, _UNIT)
        self.roc_card = Card("ROC", self.roc_plot)
        self.calibration_card = Card("Calibration", self.calibration_plot)
        super().__init__(card, (self.roc_card, 1), (self.calibration_card, 1))
        self._model = model
        model.live.selection_changed.connect(self._show_selection)

    def draw(self, result: Evaluation, stepped: bool) -> None:
        def dress(row: int, column: str, cell: Cell) -> Cell:
            return Cell(cell.text or "undefined", bold=True) if row == 0 else cell

        headings = {"method": "", "right": f"right, of {result.baseline.rows:,}"}
        headings |= {"accuracy": "accuracy", "log loss": "log loss"}
        self.scores.show_listing(result.report.table("scores"), headings, dress)
        self._draw_matrix(result)
        self._draw_curves(result)
        self._show_selection()

    def _draw_matrix(self, result: Evaluation) -> None:
        confusion, dataset = result.validation.confusion, result.dataset
        down, across = confusion.shape
        depth = np.sqrt(confusion / confusion.sum(axis=1, keepdims=True))
        hues = palette.packed(np.append(dataset.codes, -1)[:across])
        washes = palette.washed(hues, (0.06 + 0.44 * depth) * (confusion > 0))

        def shade(x: Floats, y: Floats) -> Colours:
            columns = x.round().clip(0, across - 1).astype(int)
            return washes.take((-y).round().clip(0, down - 1).astype(int), 0).take(columns, 1)

        x, y = (-0.5, across - 0.5), (0.5 - down, 0.5)
        few = down <= 2 * _MOST_NAMED
        rules = [(np.full(2, i + 0.5), np.array(y)) for i in range(across if few else 0)]
        rules += [(np.array(x), np.full(2, 0.5 - i)) for i in range(down if few else 0)]
        rule = ("line", 1) if down > _MOST_SPELLED else ("card", 3)
        self.rules.set([Curve(a, b, *rule) for a, b in rules])
        self.shading.set(shade)
        cells = np.argwhere(confusion >= (down > _MOST_SPELLED))[: _MOST_TAGS if few else 0]
        self.tags.set([Tag(j, -i, f"{confusion[i, j]:,}", bold=bool(i == j)) for i, j in cells])
        names = list(enumerate([*dataset.classes, "undefined"][:across]))[
            :: down // _MOST_NAMED + 1
        ]
        numbered = down > _MOST_SPELLED  # the columns are then too narrow for names
        self.matrix.set_axes(
            Axis(
                "predicted", names={i: f"{i + 1}" if numbered and i < down else n for i, n in names}
            ),
            Axis("true", names={-i: f"{i + 1} {n}" if numbered else n for i, n in names}),
        )
        self.matrix.frame(x, y)

    def _draw_curves(self, result: Evaluation) -> None:
        roc, bins, report = result.roc, result.calibration, result.report
        hue = colours(result.dataset)[result.positive]
        name = words.clipped(report["Curves for"].text, 14)
        drawn = (
            [Curve(roc.false_positive_rate, roc.true_positive_rate, hue, fill=0.1)] if roc else []
        )
        self.roc.set([_DIAGONAL, *drawn])
        self.roc_card.figure.setText(f"{name}: area {report['Area under the ROC curve'].text}")
        self.calibration.set([_DIAGONAL, Curve(bins.predicted, bins.observed, hue, 1.5, dots=3.2)])
        self.calibration_card.figure.setText(name)

    def _cell(self, at: Point) -> tuple[int, int]:
        down, across = self._model.result.validation.confusion.shape
        return min(max(round(-at[1]), 0), down - 1), min(max(round(at[0]), 0), across - 1)

    def _select(self, at: Point) -> None:
        self._model.select(self._model.result.rows_in(*self._cell(at)))

    def _describe(self, at: Point) -> str:
        (true, predicted), result = self._cell(at), self._model.result
        count = words.counted(int(result.validation.confusion[true, predicted]), "row")
        named = result.fit.named
        answer = named(predicted) if predicted < len(result.model.classes) else "undefined"
        return f"{count} of {named(true)}\npredicted {answer}"

    def _tenth(self, at: Point) -> str:
        bins = self._model.result.calibration
        if not len(bins.rows):
            return ""
        i = np.abs(bins.predicted - at[0]).argmin()
        return (
            f"{words.counted(int(bins.rows[i]), 'row')}\n"
            f"predicted {words.percent(bins.predicted[i])}, "
            f"observed {words.percent(bins.observed[i])}"
        )

    def _show_selection(self) -> None:
        self.hint.setText(selection.described(self._model.live.selection, _HINT))
