"""Cross-validation: the scores, the confusion matrix, the ROC curve and the calibration."""

import numpy as np

from bayesgui import words
from bayesgui.arrays import Colours, Floats
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.naive_bayes.evaluate import Evaluated, Score, rows_in
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.topics.naive_bayes.training import NaiveResult
from bayesgui.views.frame import Page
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


class EvaluatePage(Page[NaiveResult]):
    def __init__(self, model: PageModel[NaiveSpec, NaiveResult]) -> None:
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
        self._shown: Evaluated | None = None
        model.live.selection_changed.connect(self._show_selection)

    def draw(self, result: NaiveResult, stepped: bool) -> None:
        assert isinstance(result, Evaluated)
        self._shown, trained = result, result.trained
        rows, name = result.baseline.rows, words.clipped(trained.data.classes[result.commonest], 20)
        self.scores.set(
            ["", f"right, of {rows:,}", "accuracy", "log loss"],
            [
                [Cell(text, bold=True) for text in _scored(result.method, result.tested.score)],
                _scored(f"Always “{name}”", result.baseline),
                [*_scored("On its own training rows", Score(trained.correct, rows, 0))[:3], ""],
            ],
        )
        self._draw_matrix(result)
        self._draw_curves(result)
        self._show_selection()

    def _draw_matrix(self, result: Evaluated) -> None:
        confusion, data = result.tested.confusion, result.trained.data
        down, across = confusion.shape
        depth = np.sqrt(confusion / confusion.sum(axis=1, keepdims=True))
        hues = palette.packed(np.append(data.codes, -1)[:across])
        washes = palette.washed(hues, (0.06 + 0.44 * depth) * (confusion > 0))

        def shade(x: Floats, y: Floats) -> Colours:
            columns = x.round().clip(0, across - 1).astype(int)
            return washes.take((-y).round().clip(0, down - 1).astype(int), 0).take(columns, 1)

        x, y = (-0.5, across - 0.5), (0.5 - down, 0.5)
        few = down <= 2 * _MOST_NAMED
        rules = [(np.full(2, i + 0.5), np.array(y)) for i in range(across * few)]
        rules += [(np.array(x), np.full(2, 0.5 - i)) for i in range(down * few)]
        rule = ("line", 1) if down > _MOST_SPELLED else ("card", 3)
        self.rules.set([Curve(a, b, *rule) for a, b in rules])
        self.shading.set(shade)
        cells = np.argwhere(confusion >= (down > _MOST_SPELLED))[: _MOST_TAGS * few]
        self.tags.set([Tag(j, -i, f"{confusion[i, j]:,}", bold=bool(i == j)) for i, j in cells])
        names = list(enumerate([*data.classes, "undefined"][:across]))[:: down // _MOST_NAMED + 1]
        numbered = down > _MOST_SPELLED  # the columns are then too narrow for names
        self.matrix.set_axes(
            Axis(
                "predicted", names={i: f"{i + 1}" if numbered and i < down else n for i, n in names}
            ),
            Axis("true", names={-i: f"{i + 1} " * numbered + n for i, n in names}),
        )
        self.matrix.frame(x, y)

    def _draw_curves(self, result: Evaluated) -> None:
        data, roc, bins = result.trained.data, result.roc, result.calibration
        hue, name = colours(data)[result.positive], words.clipped(data.classes[result.positive], 14)
        self.roc.set([_DIAGONAL, *([Curve(roc.false, roc.true, hue, fill=0.1)] if roc else [])])
        self.roc_card.figure.setText(f"{name}: area {words.number(roc.area if roc else np.nan)}")
        self.calibration.set([_DIAGONAL, Curve(bins.predicted, bins.observed, hue, 1.5, dots=3.2)])
        self.calibration_card.figure.setText(name)

    def _cell(self, at: Point) -> tuple[int, int]:
        assert self._shown is not None
        down, across = self._shown.tested.confusion.shape
        return min(max(round(-at[1]), 0), down - 1), min(max(round(at[0]), 0), across - 1)

    def _select(self, at: Point) -> None:
        if self._shown:
            self._model.select(rows_in(self._shown, *self._cell(at)))

    def _describe(self, at: Point) -> str:
        if self._shown is None:
            return ""
        (true, predicted), data = self._cell(at), self._shown.trained.data
        count = words.counted(int(self._shown.tested.confusion[true, predicted]), "row")
        answer = data.named(predicted) if predicted < len(data.classes) else "undefined"
        return f"{count} of {data.named(true)}\npredicted {answer}"

    def _tenth(self, at: Point) -> str:
        if self._shown is None or not len((bins := self._shown.calibration).rows):
            return ""
        i = np.abs(bins.predicted - at[0]).argmin()
        return (
            f"{words.counted(int(bins.rows[i]), 'row')}\n"
            f"predicted {words.percent(bins.predicted[i])}, "
            f"observed {words.percent(bins.observed[i])}"
        )

    def _show_selection(self) -> None:
        self.hint.setText(selection.described(self._model.live.selection, _HINT))


def _scored(name: str, score: Score) -> list[str]:
    return [name, f"{score.correct:,}", words.percent(score.accuracy), words.number(score.log_loss)]
