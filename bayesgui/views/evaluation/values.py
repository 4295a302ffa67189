"""A regression's test: its errors beside the baseline's, and its residuals."""

from typing import Any

import numpy as np

from bayesgui import words
from bayesgui.evaluation.mode import QUESTION, Evaluation
from bayesgui.evaluation.regression import ValueScores
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.views.evaluation.scores import Scores
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis, padded
from bayesgui.views.plots.curves import Bars, Boxes, Curve, Curves
from bayesgui.views.plots.layer import aid
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Points, Rings
from bayesgui.views.widgets import selection
from bayesgui.views.widgets.card import Card, Hint

_HINT = "Residuals · a pattern here is something that the model has missed"


class ValuesPage(Page[Evaluation[ValueScores]]):
    def __init__(self, model: PageModel[Any, Evaluation[ValueScores]]) -> None:
        self.scores, self.hint = Scores(), Hint(_HINT)
        self.zero, self.selected = Curves(), aid(Rings("accent", 9), "selections")
        self.residuals, self.pairs = (Points(self._select, self._describe) for _ in range(2))
        self.plot = Plot("Residuals", self.zero, self.residuals, self.selected, zoomable=True)
        card = Card(QUESTION)
        card.column.addWidget(self.scores)
        card.column.addSpacing(6)
        card.column.addWidget(self.hint)
        card.column.addWidget(self.plot, 1)
        self.diagonal, self.bars = Curves(), Bars()
        self.pair_plot = Plot("Observed against predicted", self.diagonal, self.pairs)
        self.histogram = Plot("Histogram of residuals", self.bars)
        self.pair_card = Card("Observed and predicted", self.pair_plot)
        super().__init__(card, (self.pair_card, 1), (Card("How large?", self.histogram), 1))
        self._model = model
        model.live.selection_changed.connect(self._show_selection)

    def draw(self, result: Evaluation[ValueScores], stepped: bool) -> None:
        scores, label, report = result.scores, result.dataset.label, result.report
        self.scores.show_scores(report.table("scores"))
        self.main.figure.setText(words.counted(len(scores.rows), "row"))
        predicted, residuals = scores.predicted, scores.residuals
        colours = np.broadcast_to(palette.packed(np.zeros(1, int)), len(predicted))
        across = padded(float(predicted.min()), float(predicted.max()))
        reach = float(np.abs(residuals).max())
        self.residuals.set(predicted, residuals, colours)
        self.zero.set([Curve(np.array(across), np.zeros(2), "muted", 1, dashed=True)])
        title = Axis(f"predicted {words.clipped(label.name)}", dated=label.dated)
        self.plot.set_axes(title, "observed − predicted")
        self.plot.frame(across, padded(-reach, reach), scores.trial)

        both = padded(min(across[0], scores.truth.min()), max(across[1], scores.truth.max()), 0.03)
        self.pairs.set(predicted, scores.truth, colours)
        self.diagonal.set([Curve(np.array(both), np.array(both), "faint", 1, dashed=True)])
        self.pair_plot.set_axes(title, Axis("observed", dated=label.dated))
        self.pair_plot.frame(both, both)
        self.pair_card.figure.setText(f"R² {report['Held-out R²'].text}")

        counts, edges = scores.histogram
        self.bars.set([Boxes(edges[:-1], edges[1:], 0 * counts, counts, palette.colour(0), 0.8)])
        self.histogram.set_axes("residual", Axis("rows", whole=True))
        self.histogram.frame(padded(edges[0], edges[-1]), (0, 1.08 * counts.max()))
        self._show_selection()

    def _select(self, point: int | None) -> None:
        if self._model.result.on_own_table:
            self._model.select(self._model.result.scores.rows[[] if point is None else [point]])

    def _describe(self, point: int) -> str:
        scores, label = self._model.result.scores, self._model.result.dataset.label
        observed, predicted = (
            label.measured(values[point], scores.score.rmse)
            for values in (scores.truth, scores.predicted)
        )
        return f"Row {scores.rows[point] + 1:,}\nobserved {observed}, predicted {predicted}"

    def _show_selection(self) -> None:
        scores, rows = self._model.result.scores, self._model.live.selection
        rows = rows if self._model.result.on_own_table else rows[:0]
        marked = np.isin(scores.rows, rows) if len(rows) else rows
        self.selected.set(scores.predicted[marked], scores.residuals[marked])
        self.hint.setText(selection.described(rows, _HINT))
