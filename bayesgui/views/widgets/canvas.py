"""A plot of a table's rows that can be selected and drawn on: every tab's scatter."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout

from bayesgui import words
from bayesgui.arrays import Colours, Floats, Ints
from bayesgui.models.sketch import Sketch
from bayesgui.models.topic import AnyModel
from bayesgui.views import theme
from bayesgui.views.plots.brush import Brush, Tool
from bayesgui.views.plots.layer import Layer
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Points, Rings
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.inputs import Choice, Segments

_TOOLS = {"select": "Select", "move": "Move", "add": "Add", "spray": "Spray", "erase": "Erase"}
_HINTS = {
    "select": "Click a point, or hold Shift and drag a box. Scroll zooms; double-click resets.",
    "move": "Drag a point to change its values",
    "add": "Click to add a row",
    "spray": "Drag to spray new rows",
    "erase": "Drag over points to delete their rows",
}
_MOST_CLASSES = 200


class Canvas(Card):
    """Layers `below` and `above` go under and over the points.

    `describe` adds to what hovering over a point says, given its index.
    """

    picked = Signal(object)  # the clicked table row, or None

    def __init__(
        self,
        model: AnyModel,
        title: str,
        hint: str,
        below: Sequence[Layer] = (),
        above: Sequence[Layer] = (),
        describe: Callable[[int], str] | None = None,
    ) -> None:
        self.points, self.selected = Points(self._pick, self._describe), Rings("ink", 7)
        self.brush = Brush(self.points, self._select, lambda index: int(self._rows[index]))
        layers = (*below, self.points, self.selected, self.brush, *above)
        self.plot = Plot(title, *layers, zoomable=True)
        super().__init__(title, self.plot, hint=hint)
        self._model, self._usual_hint, self._describe_more = model, hint, describe
        self._rows: Ints = np.empty(0, np.intp)
        self._keys: Sequence[str] = ()

        self.tools, self.level = Segments(_TOOLS, _HINTS), Choice("Class to draw")
        self.tools.show_value("select")
        self.tools.chosen.connect(self._use)
        self.level.setFixedWidth(theme.px(130))
        self.level.setStyleSheet("padding: 0")
        self.level.chosen.connect(lambda _: self._use(self.brush.tool))
        self.header.addWidget(self.tools)
        second_line = QHBoxLayout()
        self.column.insertLayout(1, second_line)
        second_line.addWidget(self.hint, 1)
        second_line.addWidget(self.level)
        self.level.hide()
        model.selection_changed.connect(self._follow_selection)

    def show_rows(
        self,
        rows: Ints,
        x: Floats,
        y: Floats,
        colours: Colours,
        shapes: Ints | None = None,
        keys: Sequence[str] = (),
        label: str = "",
    ) -> None:
        """Show the table's `rows`, in order, at `x` and `y`.

        If the axes are the two numeric columns `keys`, the user can draw, in a class of `label`.
        """
        moved = x is not self.points.x or y is not self.points.y
        table = self._model.solved_table
        self._rows, self._keys = rows, keys
        self.points.set(x, y, colours, shapes)
        kinds = [table.column(key).kind for key in dict.fromkeys(self._keys)]
        drawable = kinds == ["number", "number"]
        label = label if label in table.by_key and label not in keys else ""
        self.brush.sketch = Sketch(self._model, keys[0], keys[1], label) if drawable else None
        self.tools.setVisible(drawable)
        self._use(self.brush.tool)
        if moved:
            self._show_selection()

    def set_hint(self, hint: str) -> None:
        self._usual_hint = hint
        self._use(self.brush.tool)

    def _use(self, tool: Tool) -> None:
        sketch, self.brush.tool = self.brush.sketch, tool
        self.hint.setText(_HINTS[tool] if sketch and tool != "select" else self._usual_hint)
        classed = sketch is not None and bool(sketch.label) and tool in ("add", "spray")
        self.level.setVisible(classed)
        if sketch and classed:
            levels = self._model.solved_table.column(sketch.label).as_category.levels[
                :_MOST_CLASSES
            ]
            chosen = self.level.value if self.level.value in levels else next(iter(levels), "")
            self.level.show_value({level: level for level in levels}, chosen)
            self.brush.sketch = replace(sketch, level=chosen)

    def _pick(self, index: int | None) -> None:
        self._select(np.array([] if index is None else [index], np.intp))
        if index is None:
            self.picked.emit(None)

    def _follow_selection(self) -> None:
        """One point is picked wherever it was selected, so the keyboard can do it in the table."""
        self._show_selection()
        if self.isVisible() and len(self._model.selection) == len(self.selected.x) == 1:
            self.picked.emit(int(self._model.selection[0]))

    def _select(self, indices: Ints) -> None:
        self._model.select(self._rows[indices])

    def _show_selection(self) -> None:
        selected, rows = self._model.selection, self._rows
        places = np.searchsorted(rows, selected)
        inside = places < len(rows)
        places = places[inside][rows[places[inside]] == selected[inside]]
        self.selected.set(self.points.x[places], self.points.y[places])

    def _describe(self, index: int) -> str:
        row, table = int(self._rows[index]), self._model.solved_table
        columns = [table.by_key[key] for key in self._keys]
        lines = [f"Row {row + 1:,}"]
        lines += [f"{words.clipped(c.name)}: {words.clipped(c.cell(row))}" for c in columns]
        if self._describe_more:
            lines.append(self._describe_more(index))
        return "\n".join(filter(None, lines))
