"""The table's rows as examples that can be switched off, retyped, flipped and reordered."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bayesgui import words
from bayesgui.data import edits as table_edits
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.version_space import edits
from bayesgui.topics.version_space.conjunctions import ConjunctionResult
from bayesgui.topics.version_space.spec import VersionSpaceSpec
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid

_LEADING = 2  # columns before the attributes
_MOST_SHOWN, _SHOWN_OF_MANY = 8, 5  # attributes
_ROOM = 62  # characters that the attributes' cells share
_UP = Cell("↑", colour="muted", tip="Move this example earlier")
_DOWN = Cell("↓", colour="muted", tip="Move this example later")


class ExampleGrid(Grid):
    def __init__(self, model: PageModel[VersionSpaceSpec, ConjunctionResult]) -> None:
        super().__init__("Examples", left=_LEADING + _MOST_SHOWN + 3, most_rows=5)
        self._model = model
        self.cell_clicked.connect(self._act)
        self.edited.connect(self._retype)

    def show_result(self, result: ConjunctionResult) -> None:
        attributes, rows = result.attributes.inputs, _Rows(result)
        names = [attribute.name for attribute in attributes[: rows.shown]]
        if rows.shown < len(attributes):
            names.append(f"and {len(attributes) - rows.shown} more")
        self.set(["use", "#", *names, result.dataset.label.name, "", ""], rows)
        if len(rows):
            self.reveal(min(rows.current + 1, len(rows) - 1))
            self.reveal(max(rows.current, 0))

    def _act(self, row: int, column: int) -> None:
        model, from_right = self._model, len(self.cells.headers) - 1 - column
        dataset = model.result.dataset
        if column == 0:
            used = bool(dataset.table.enabled[row])
            model.edit_table(
                "Disable example" if used else "Enable example",
                lambda table: table_edits.with_enabled(table, np.array([row]), not used),
            )
        elif from_right == 2:
            model.edit_table("Flip label", lambda _: edits.flipped(dataset, row))
        elif from_right < 2:
            to = row - 1 if from_right else row + 1
            model.edit_table("Move example", lambda table: table_edits.moved(table, row, to))
        elif column == 1:
            model.go_to(edits.step_through(dataset, row))

    def _retype(self, row: int, column: int, text: str) -> None:
        attribute = self._model.result.attributes.inputs[column - _LEADING]
        self._model.edit_table(
            "Edit example", lambda table: edits.with_value(table, row, attribute, text)
        )


class _Rows(Sequence[list[Cell]]):
    """The grid's rows, which are made on demand since there may be a million."""

    def __init__(self, result: ConjunctionResult) -> None:
        self._dataset, self._attributes = result.dataset, result.attributes.inputs
        self.current, count = edits.current_row(result), len(self._attributes)
        self.shown = count if count <= _MOST_SHOWN else _SHOWN_OF_MANY
        self._conflict = result.dataset.rows[list(result.boundaries.conflict)].tolist()
        self._made: dict[int, list[Cell]] = {}

    def __len__(self) -> int:
        return self._dataset.table.rows

    def __getitem__(self, row: Any) -> Any:
        if row >= len(self):
            raise IndexError(row)
        if row not in self._made:
            self._made[row] = self._cells(row)
        return self._made[row]

    def _cells(self, row: int) -> list[Cell]:
        dataset, shown = self._dataset, self._attributes[: self.shown]
        used, label = bool(dataset.table.enabled[row]), dataset.label.cell(row)
        colour = "faint" if not used else "ink" if row <= self.current else "muted"
        tint = ("accent", 0.13) if row == self.current else None
        if row in self._conflict:
            tint = ("warning", 0.16)
        texts = [each.value_in(dataset.table.column(each.key), row) for each in shown]
        more = ["…"] if self.shown < len(self._attributes) else []
        longest, kind = _ROOM // (self.shown + 1), int(label != dataset.positive)
        number = f"{row + 1:,}".rjust(len(f"{len(self):,}"), "\N{FIGURE SPACE}")
        if weight := dataset.table.weight:
            number += f" ×{weight.cell(row) or 0}"
        return [
            Cell("✓" if used else "–", None, colour, tint=tint, tip="Use this example, or not"),
            Cell(number, None, colour, tint=tint, tip="Step to this example"),
            *(Cell(words.clipped(text, longest), text, colour, tint=tint) for text in texts),
            *(Cell(text, None, colour, tint=tint) for text in more),
            Cell(
                words.clipped(label, longest),
                colour=colour,
                symbol=(kind, palette.colour(kind)) if label else None,
                tint=tint,
                tip="Click to flip the label",
            ),
            _UP,
            _DOWN,
        ]
