"""A plot of a table's rows that can be selected and drawn on: every tab's scatter."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout

from bayesgui import words
from bayesgui.arrays import Colours, Floats, Ints
from bayesgui.data import samples
from bayesgui.documents.document import EDITED
from bayesgui.models.page import AnyPageModel
from bayesgui.models.sketch import Sketch
from bayesgui.protocol.spots import Spots
from bayesgui.views import theme
from bayesgui.views.plots.brush import Brush, Tool
from bayesgui.views.plots.layer import Layer, aid
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Points, Rings
from bayesgui.views.plots.stacks import Stacks
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.inputs import Choice, Segments

_TOOLS = {"select": "Select", "move": "Move", "add": "Add", "spray": "Spray", "erase": "Erase"}
_OWN_TOOLS = {"select": "Select", "edit": "Edit"}
_HINTS = {
    "select": "Click a point, or hold Shift and drag a box. Scroll zooms; double-click resets.",
    "move": "Drag a point to change its values",
    "add": "Click to add a row",
    "spray": "Drag to spray new rows",
    "erase": "Drag over points to delete their rows",
    "edit": "Change the rows on the plot",
}
_MOST_CLASSES = 200


class Canvas(Card):
    """Layers `below` and `above` go under and over the points.

    `describe` adds to what hovering over a point says, given its index. `example_tool` is
    armed on a sample; the user's own table is drawn on only with a tool that they chose for it.
    With `own_edits` the one tool is Edit, which a layer of the page's own carries out.
    """

    picked = Signal(object)  # the clicked table row, or None
    tool_changed = Signal()

    def __init__(
        self,
        model: AnyPageModel,
        title: str,
        hint: str,
        below: Sequence[Layer] = (),
        above: Sequence[Layer] = (),
        describe: Callable[[int], str] | None = None,
        example_tool: Tool = "select",
        own_edits: bool = False,
    ) -> None:
        self.points, self.selected = (
            Points(self._pick, self._describe),
            aid(Rings("ink", 7), "selections"),
        )
        self.brush = Brush(self.points, self._select, lambda index: int(self._rows[index]))
        self.stacks = Stacks()
        layers = (*below, self.stacks, self.points, self.selected, aid(self.brush), *above)
        self.plot = Plot(title, *layers, zoomable=True)
        super().__init__(title, self.plot, hint=hint)
        self._model, self._usual_hint, self._describe_more = model, hint, describe
        self._rows: Ints = np.empty(0, np.intp)
        self._keys: Sequence[str] = ()
        self._table = ""  # the key of the one on show
        self._example_tool, self._own_edits = example_tool, own_edits

        self.tools, self.level = (
            Segments(_OWN_TOOLS if own_edits else _TOOLS, _HINTS),
            Choice("Class to draw"),
        )
        self.tools.chosen.connect(self._use)
        self.tools.chosen.connect(self.tool_changed)
        self.level.setFixedWidth(theme.px(130))
        self.level.setStyleSheet("padding: 0")
        self.level.chosen.connect(lambda _: self._use(self.brush.tool))
        self.header.addWidget(self.tools, 0, Qt.AlignmentFlag.AlignRight)
        second_line = QHBoxLayout()
        self.column.insertLayout(1, second_line)
        second_line.addWidget(self.hint, 1)
        second_line.addWidget(self.level)
        self.level.hide()
        model.live.selection_changed.connect(self._follow_selection)

    def show_rows(
        self,
        rows: Ints,
        x: Floats,
        y: Floats,
        spots: Spots | None,
        colours: Colours,
        shapes: Ints | None = None,
        keys: Sequence[str] = (),
        label: str = "",
    ) -> None:
        """Show the table's `rows`, in order, at `x` and `y`.

        If the axes are the two numeric columns `keys`, the user can draw, in a class of `label`.
        """
        moved = x is not self.points.x or y is not self.points.y
        table = self._model.table
        self._rows, self._keys = rows, keys
        self.points.set(x, y, colours, shapes)
        self.stacks.set(spots, colours)
        kinds = [table.column(key).kind for key in dict.fromkeys(self._keys)]
        drawable = kinds == ["number", "number"]
        label = label if label in table.by_key and label not in keys else ""
        self.brush.sketch = Sketch(self._model, keys[0], keys[1], label) if drawable else None
        self.tools.setVisible(drawable or self._own_edits)
        self._use(self._tool_for(self._model.result.spec.table))
        if moved:
            self._show_selection()

    @property
    def editing(self) -> bool:
        return self.brush.tool == "edit"

    def set_hint(self, hint: str) -> None:
        self._usual_hint = hint
        self._use(self.brush.tool)

    def _tool_for(self, key: str) -> Tool:
        """A tool is put down when the table changes, unless it is what made the sample's copy."""
        before, self._table = self._table, key
        if key == before or (before.startswith(samples.PREFIX) and self._drew_on(before)):
            return self.brush.tool
        return self._example_tool if key.startswith(samples.PREFIX) else "select"

    def _drew_on(self, key: str) -> bool:
        return self._model.table.name.startswith(f"{samples.sample_table(key).name}{EDITED}")

    def _use(self, tool: Tool) -> None:
        self.tools.show_value(tool)
        sketch, self.brush.tool = self.brush.sketch, tool
        self.hint.setText(_HINTS[tool] if sketch and tool != "select" else self._usual_hint)
        classed = sketch is not None and bool(sketch.label) and tool in ("add", "spray")
        self.level.setVisible(classed)
        if sketch and classed:
            levels = self._model.table.column(sketch.label).as_category.levels[:_MOST_CLASSES]
            chosen = self.level.value if self.level.value in levels else next(iter(levels), "")
            self.level.show_value({level: level for level in levels}, chosen)
            self.brush.sketch = replace(sketch, level=chosen)

    def _pick(self, index: int | None) -> None:
        self._select(np.array([] if index is None else [index], np.intp))
        if index is None:
            self.picked.emit(None)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_selection()

    def _follow_selection(self) -> None:
        """One point is picked wherever it was selected, so the keyboard can do it in the table."""
        self._show_selection()
        if self.isVisible() and len(self._model.live.selection) == len(self.selected.x) == 1:
            self.picked.emit(int(self._model.live.selection[0]))

    def _select(self, indices: Ints) -> None:
        self._model.select(self._rows[indices])

    def _show_selection(self) -> None:
        if not self.isVisible():  # among a million rows, every hidden plot would add to the wait
            return
        selected, rows = self._model.live.selection, self._rows
        places = np.searchsorted(rows, selected)
        inside = places < len(rows)
        places = places[inside][rows[places[inside]] == selected[inside]]
        self.selected.set(self.points.x[places], self.points.y[places])

    def _describe(self, index: int) -> str:
        row, table = int(self._rows[index]), self._model.table
        columns = [table.by_key[key] for key in self._keys]
        others = self.stacks.size_at(index) - 1
        lines = [f"Row {row + 1:,}" + (f", and {others:,} more here" if others else "")]
        lines += [f"{words.clipped(c.name)}: {words.clipped(c.cell(row))}" for c in columns]
        if self._describe_more:
            lines.append(self._describe_more(index))
        return "\n".join(filter(None, lines))
