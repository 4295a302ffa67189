"""Drawing on a plot of two columns, as edits to the table."""

from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.data import edits
from bayesgui.data.table import Table
from bayesgui.models.page import AnyPageModel

Point = tuple[float, float]

_SPRAYED = 3  # points per puff


@dataclass(frozen=True)
class Sketch:
    """Each method takes `pixel`, the size of a pixel along both axes, to round and to reach by."""

    model: AnyPageModel
    across: str
    up: str
    label: str = ""  # the key of the column that new points get `level` in
    level: str = ""

    def add(self, at: Point, pixel: Point) -> None:
        self._append("Add point", np.array([at]), pixel)

    def spray(self, at: Point, pixel: Point, radius: float) -> None:
        rng = np.random.default_rng(self.model.live.table.rows)
        self._append("Spray", at + rng.normal(0, radius / 2, (_SPRAYED, 2)) * pixel, pixel)

    def move(self, row: int, to: Point, pixel: Point, text: str = "Move point") -> None:
        def moved(table: Table) -> Table:
            values = self._rounded(table, np.array([to]), pixel)
            return edits.with_values(table, np.array([row]), values)

        if row < self.model.live.table.rows:
            self.model.edit_table(text, moved, merge=True)

    def erase(self, at: Point, pixel: Point, radius: float) -> None:
        def erased(table: Table) -> Table:
            x, y = table.column(self.across).values, table.column(self.up).values
            near = ((x - at[0]) / pixel[0]) ** 2 + ((y - at[1]) / pixel[1]) ** 2 <= radius**2
            return edits.without_rows(table, np.flatnonzero(near & table.enabled))

        self.model.draw_on_table("Erase", erased)

    def _append(self, text: str, points: Floats, pixel: Point) -> None:
        def appended(table: Table) -> Table:
            start = table.rows
            table = edits.with_rows(table, len(points), self._rounded(table, points, pixel))
            if self.label and self.level:
                for row in range(start, table.rows):
                    table = edits.with_cell(table, row, self.label, self.level)
            return table

        self.model.draw_on_table(text, appended)

    def _rounded(self, table: Table, points: Floats, pixel: Point) -> dict[str, Floats]:
        columns = map(table.column, (self.across, self.up))
        return {
            column.key: np.array([column.rounded(value, size) for value in values.tolist()])
            for column, values, size in zip(columns, points.T, pixel, strict=True)
        }
