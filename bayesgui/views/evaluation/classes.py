"""A classifier's test: the scores, the confusion matrix, the ROC curve and the calibration."""

from typing import Any

import numpy as np
from PySide6.QtWidgets import QGridLayout, QSizePolicy

from bayesgui import words
from bayesgui.arrays import Colours, Floats, Ints
from bayesgui.evaluation import costs
from bayesgui.evaluation.classification import ClassScores
from bayesgui.evaluation.mode import QUESTION, Evaluation
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.views.evaluation.costs import CostEditor
from bayesgui.views.evaluation.scores import Scores
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Curve, Curves
from bayesgui.views.plots.field import Field
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.labels import Key, Legend, Tag, Tags
from bayesgui.views.plots.layer import Point, Pointer
from bayesgui.views.plots.plot import Plot
from bayesgui.views.widgets import selection
from bayesgui.views.widgets.card import Card, Hint
from bayesgui.views.widgets.controls import Controls

_HINT = "Confusion matrix · click a cell for its rows"
_MOST_NAMED = 20  # classes along an axis
_MOST_SPELLED = 6  # classes in a matrix that shows its zeros and its columns' names
_MOST_TAGS = 1000
_UNIT = (-0.04, 1.04)
_DIAGONAL = Curve(np.array([0.0, 1.0]), np.array([0.0, 1.0]), "faint", 1, dashed=True)


class ClassesPage(Page[Evaluation[ClassScores]]):
    def __init__(self, model: PageModel[Any, Evaluation[ClassScores]]) -> None:
        self.scores, self.hint = Scores(), Hint(_HINT)
        self.shading, self.rules, self.tags = Field(), Curves(), Tags()
        pointer = Pointer(self._select, self._describe)
        self.matrix = Plot("Confusion matrix", self.shading, self.rules, self.tags, pointer)
        self.roc, self.calibration = Curves(), Curves()
        self.threshold = Handles(self._drag, 8, "Drag the threshold along the curve")
        self.legend, self.roc_hint = Legend(right=True), Hint()
        self.roc_plot = Plot("ROC curve", self.roc, self.legend, self.threshold)
        self.roc_plot.set_axes("false positive rate", "recall")
        self.calibration_plot = Plot("Calibration", self.calibration, Pointer(None, self._tenth))
        self.calibration_plot.set_axes("predicted probability", "observed")
        for plot in (self.roc_plot, self.calibration_plot):
            plot.frame(_UNIT, _UNIT)
        card, self._plots = Card(QUESTION), QGridLayout()
        for column, (hint, plot) in enumerate(
            ((self.hint, self.matrix), (self.roc_hint, self.roc_plot))
        ):
            hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._plots.addWidget(hint, 0, column)
            self._plots.addWidget(plot, 1, column)
            self._plots.setColumnStretch(column, 1)
        card.column.addWidget(self.scores)
        card.column.addSpacing(6)
        card.column.addLayout(self._plots, 1)
        self._editor, self.costs = CostEditor(model.live), Controls(model.live)
        self._editor.add(self.costs)
        self.cost_card = Card("Costs of mistakes", self.costs)
        self.cost_card.prompt("click one to type")
        self.calibration_card = Card("Calibration", self.calibration_plot)
        self.roc_card = Card("ROC")
        super().__init__(card, self.cost_card, (self.roc_card, 1), (self.calibration_card, 1))
        self.roc_card.hide()
        self._model = model
        model.live.selection_changed.connect(self._show_selection)

    def draw(self, result: Evaluation[ClassScores], stepped: bool) -> None:
        self.scores.show_scores(result.report.table("scores"))
        self.main.figure.setText(f"positive: {words.clipped(result.report['Curves for'].text, 24)}")
        self._arrange(self._editor.few)
        if self._editor.few:
            self.costs.refresh(self._model.live.spec)
        self._draw_matrix(result)
        self._draw_curves(result)
        self._show_selection()

    def _arrange(self, few: bool) -> None:
        """The matrix of many classes needs the whole card, so the curve takes the costs' place."""
        if few != self.roc_card.isHidden():
            if few:
                self._plots.addWidget(self.roc_plot, 1, 1)
            else:
                self.roc_card.column.addWidget(self.roc_plot, 1)
            self._plots.setColumnStretch(1, int(few))
            self.roc_card.setVisible(not few)
            for widget in (self.roc_hint, self.cost_card):
                widget.setVisible(few)

    def _draw_matrix(self, result: Evaluation[ClassScores]) -> None:
        confusion, classes = result.scores.matrix, result.scores.judged.classes
        down, across = confusion.shape
        depth = np.sqrt(confusion / confusion.sum(axis=1, keepdims=True).clip(1))
        hues = palette.packed(np.append(_codes(result), -1)[:across])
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
        names = list(enumerate([*classes, "undefined"][:across]))[:: down // _MOST_NAMED + 1]
        numbered = down > _MOST_SPELLED  # the columns are then too narrow for names
        label = words.clipped(result.dataset.label.name)
        self.matrix.set_axes(
            Axis(
                f"predicted {label}",
                names={i: f"{i + 1}" if numbered and i < down else n for i, n in names},
            ),
            Axis(f"true {label}", names={-i: f"{i + 1} {n}" if numbered else n for i, n in names}),
        )
        self.matrix.frame(x, y)

    def _draw_curves(self, result: Evaluation[ClassScores]) -> None:
        scores, report = result.scores, result.report
        (roc, bins), counts, focus = (
            scores.judged.curves,
            scores.score.confusion,
            scores.judged.focus,
        )
        hue, name = (
            palette.colour(_codes(result)[focus]),
            words.clipped(report["Curves for"].text, 14),
        )
        event = f"{result.dataset.label.name} = {report['Curves for'].text}"
        self.roc_plot.setAccessibleName(f"ROC curve for {event}")
        self.calibration_plot.setAccessibleName(f"Calibration for {event}")
        rivals = list(zip(scores.rivals, (False, True), strict=False))
        drawn = [
            Curve(
                each.roc.false_positive_rate,
                each.roc.true_positive_rate,
                "muted",
                1.2,
                dashed=dashed,
            )
            for each, dashed in rivals
            if each.roc
        ]
        keys = [Key(each.name, "muted", dashed=dashed) for each, dashed in rivals]
        self.legend.set(keys)
        at = np.array([[counts.false_positive_rate[focus], counts.recall[focus]]])
        draggable = roc is not None and len(scores.judged.classes) == 2
        if roc:
            drawn.append(Curve(roc.false_positive_rate, roc.true_positive_rate, hue, fill=0.1))
            drawn.append(Curve(at[:, 0], at[:, 1], "ink", 0, dots=3.2))
            self.legend.avoid(roc.false_positive_rate, roc.true_positive_rate)
        self.roc.set([_DIAGONAL, *drawn])
        self.threshold.set(at[: int(draggable)], ["ink"] if draggable else [])
        self.roc_hint.setText(f"ROC curve · {'drag the threshold' if draggable else name}")
        self.calibration.set([_DIAGONAL, Curve(bins.predicted, bins.observed, hue, 1.5, dots=3.2)])
        for card in (self.roc_card, self.calibration_card):
            card.figure.setText(name)

    def _drag(self, _: int, to: Point) -> None:
        judged = self._model.result.scores.judged
        if roc := judged.curves[0]:
            found = costs.between(judged.classes, judged.focus, *roc.thresholds_near(*to))
            self._model.edit("Move the threshold", lambda s: s.with_testing(costs=found), True)

    def _cell(self, at: Point) -> tuple[int, int]:
        down, across = self._model.result.scores.matrix.shape
        return min(max(round(-at[1]), 0), down - 1), min(max(round(at[0]), 0), across - 1)

    def _select(self, at: Point) -> None:
        rows = self._model.result.scores.rows_in(*self._cell(at))
        if self._model.result.on_own_table:
            self._model.select(rows)
        else:
            self.hint.setText(selection.described(rows, _HINT, "In the second file"))

    def _describe(self, at: Point) -> str:
        (true, predicted), scores = self._cell(at), self._model.result.scores
        names = [*map(words.quoted, scores.judged.classes), "undefined"]
        count = words.counted(int(scores.matrix[true, predicted]), "row")
        return f"{count} of {names[true]}\npredicted {names[predicted]}"

    def _tenth(self, at: Point) -> str:
        bins = self._model.result.scores.judged.curves[1]
        if not len(bins.rows):
            return ""
        i = np.abs(bins.predicted - at[0]).argmin()
        return (
            f"{words.counted(int(bins.rows[i]), 'row')}\n"
            f"predicted {words.percent(bins.predicted[i])}, "
            f"observed {words.percent(bins.observed[i])}"
        )

    def _show_selection(self) -> None:
        rows = self._model.live.selection
        self.hint.setText(
            selection.described(rows, _HINT) if self._model.result.on_own_table else _HINT
        )


def _codes(result: Evaluation[ClassScores]) -> Ints:
    """Return each class's place in the palette. One that pools several values is neutral."""
    places = {name: code for code, name in enumerate(result.dataset.label.levels)}
    return np.array([places.get(name, -1) for name in result.scores.judged.classes])
