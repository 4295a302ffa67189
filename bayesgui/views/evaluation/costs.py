"""Typing what each mistake costs, or the threshold that two classes' costs come to."""

import math
from typing import Generic

from bayesgui import words
from bayesgui.errors import InputError
from bayesgui.evaluation import costs
from bayesgui.evaluation.mode import E
from bayesgui.learners.model import classes_of
from bayesgui.maths.decisions import threshold
from bayesgui.models.topic import BEHIND, TopicModel
from bayesgui.views.widgets.binding import Binding
from bayesgui.views.widgets.controls import Controls
from bayesgui.views.widgets.grid import Cell, Grid

_MOST_CLASSES = 30  # whose costs can be typed
_MOST_SPELLED = 3  # classes whose names fit over the columns


class CostEditor(Generic[E]):
    """The matrix has a row for each true class, and a column for each answer."""

    def __init__(self, model: TopicModel[E]) -> None:
        self._model = model

    @property
    def classes(self) -> tuple[str, ...]:
        return classes_of(self._model.result.model) if self._model.result else ()

    @property
    def usable(self) -> bool:
        return 1 < len(self.classes) <= _MOST_CLASSES

    @property
    def few(self) -> bool:
        """The classes are few enough for the matrix to sit on the page."""
        return len(self.classes) <= _MOST_SPELLED

    def add(self, controls: Controls[E]) -> None:
        grid = Grid("Costs", most_rows=6)
        grid.edited.connect(self._type)
        controls.add(grid, lambda spec: self._show(grid, spec))
        binding = Binding[E, str](self._threshold, self._with_threshold)
        controls.text("Threshold", binding, lambda _: len(self.classes) == 2)
        controls.buttons(
            ("Make them equal", self._reset),
            when=lambda s: bool(s.class_costs) and len(self.classes) > 2,
        )

    def _show(self, grid: Grid, spec: E) -> None:
        classes, numbered = self.classes, len(self.classes) > _MOST_SPELLED
        names = [words.clipped(name, 9 if len(classes) == 2 else 7) for name in classes]
        heads = [f"{i + 1}" for i in range(len(classes))] if numbered else names
        rows = [
            [
                Cell(f"{head} {name}" if numbered else words.clipped(true, 10), tip=true),
                *(Cell(f"{cost:.4g}", f"{cost:.14g}", "ink" if cost else "muted") for cost in row),
            ]
            for true, name, head, row in zip(
                classes,
                names,
                heads,
                costs.in_full(spec.class_costs, classes).tolist(),
                strict=True,
            )
        ]
        grid.set(["true \\ answer" if len(classes) == 2 else "true", *heads], rows)

    def _positive(self, spec: E) -> int:
        result, classes = self._model.result, self.classes
        usual = result.dataset.positive if result and result.dataset else ""
        wanted = next((name for name in (spec.testing.focus, usual) if name in classes), None)
        return len(classes) - 1 if wanted is None else classes.index(wanted)

    def _threshold(self, spec: E) -> str:
        value = threshold(costs.in_full(spec.class_costs, self.classes), self._positive(spec))
        return "" if math.isnan(value) else f"{value:.{15 if value > 0.9999 else 4}g}"

    def _with_threshold(self, spec: E, typed: str) -> E:
        found = costs.at_threshold(self._current(), self._positive(spec), words.parse_number(typed))
        return spec.with_testing(costs=found)

    def _type(self, row: int, column: int, text: str) -> None:
        def typed(spec: E) -> E:
            found = costs.with_cell(spec.class_costs, self._current(), row, column - 1, text)
            return spec.with_testing(costs=found)

        self._model.edit("Type a cost", typed)

    def _reset(self) -> None:
        self._model.edit("Make the costs equal", lambda spec: spec.with_testing(costs=()))

    def _current(self) -> tuple[str, ...]:
        """Return the classes for an edit to name, unless they may be another table's or label's."""
        model, result = self._model, self._model.result
        ours = model.spec.table, model.spec.data
        if result is None or not self.classes or (result.spec.table, result.spec.data) != ours:
            raise InputError(model.problem or BEHIND)
        return self.classes
