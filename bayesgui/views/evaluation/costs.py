"""Typing what each mistake costs, or the threshold that two classes' costs come to."""

import math
from itertools import product
from typing import Generic

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.errors import InputError
from bayesgui.evaluation import costs
from bayesgui.evaluation.mode import E
from bayesgui.learners.model import classes_of
from bayesgui.maths.decisions import threshold
from bayesgui.models.topic import BEHIND, TopicModel
from bayesgui.views.widgets.binding import Binding
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.controls import Controls
from bayesgui.views.widgets.grid import Grid

_MOST_CLASSES = 30  # whose costs can be typed
_MOST_SPELLED = 3  # classes whose names fit over the columns
_MOST_ACROSS = 5  # classes whose matrix fits among the controls


class CostEditor(Generic[E]):
    """The matrix has a row for each true class, and a column for each answer.

    Where that would be too wide, it is a list: any mistake on each class, and then every pair.
    """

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
        found = costs.in_full(spec.class_costs, self.classes)
        grid.set(*(self._matrix if len(self.classes) <= _MOST_ACROSS else self._list)(found))
        grid.setMinimumHeight(grid.sizeHint().height())

    def _matrix(self, found: Floats) -> tuple[list[str], list[list[Cell]]]:
        classes, numbered = self.classes, not self.few
        names = [words.clipped(name, 9 if len(classes) == 2 else 7) for name in classes]
        heads = [f"{i + 1}" for i in range(len(classes))] if numbered else names
        rows = [
            [
                Cell(f"{head} {name}" if numbered else words.clipped(true, 10), tip=true),
                *map(_cell, row),
            ]
            for true, name, head, row in zip(classes, names, heads, found.tolist(), strict=True)
        ]
        return ["true \\ answer" if len(classes) == 2 else "true", *heads], rows

    def _list(self, found: Floats) -> tuple[list[str], list[list[Cell]]]:
        names = [Cell(words.clipped(name, 10), tip=name) for name in self.classes]
        wrong = Cell("any other", colour="muted")
        rows = [
            [name, wrong, _cell(costs.of_any_mistake(found, i))] for i, name in enumerate(names)
        ]
        pairs = zip(product(names, names), found.ravel().tolist(), strict=True)
        return ["true", "answer", "cost"], [*rows, *([*pair, _cell(cost)] for pair, cost in pairs)]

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
            classes = self._current()
            entry = *_pair(classes, row, column), words.parse_number(text)
            return spec.with_testing(costs=costs.by_name([entry], classes, spec.class_costs))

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


def _cell(cost: float | None) -> Cell:
    if cost is None:
        return Cell("mixed", "", "muted")
    return Cell(f"{cost:.4g}", f"{cost:.14g}", "ink" if cost else "muted")


def _pair(classes: tuple[str, ...], row: int, column: int) -> tuple[str, str | None]:
    """Return the true class and the answer that a cell prices. None is any wrong answer."""
    if len(classes) <= _MOST_ACROSS:
        return classes[row], classes[column - 1]
    block, place = divmod(row, len(classes))
    return (classes[block - 1], classes[place]) if block else (classes[place], None)
