"""The fit against a column of labels, and the rows that it explains worst."""

from dataclasses import replace

import numpy as np

from bayesgui import words
from bayesgui.protocol import palette
from bayesgui.topics.em import components, reading
from bayesgui.topics.em.fit_result import FitResult
from bayesgui.topics.em.result import with_row
from bayesgui.views.tabs.em.cards import Model, SideCard
from bayesgui.views.text import Label
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid
from bayesgui.views.widgets.inputs import Choice


class LabelsCard(SideCard):
    def __init__(self, model: Model) -> None:
        self.grid, self.labels = Grid("Cross-table"), Choice("Label column")
        super().__init__(model, self.grid, hint="Rows by their likeliest component")
        self.labels.chosen.connect(
            lambda key: model.live.change("Change label column", against=key)
        )
        self.column.insertWidget(1, self.labels)
        self.left_out = Label(look="muted", wrap=True)
        self.column.addWidget(self.left_out)

    def draw(self, result: FitResult) -> None:
        super().draw(result)
        found = result.cross_table
        assert found is not None
        labels, codes = components.labels(result.run.mixture), components.codes(result.run.mixture)
        columns = reading.label_columns(result.dataset)
        self.labels.show_value({column.key: column.name for column in columns}, found.column.key)

        def dress(line: int, column: str, cell: Cell) -> Cell:
            if column == "label":
                return Cell(words.clipped(cell.text, 16), tip=cell.text)
            component, counts = labels.index(column), found.counts[line]
            opacity = 0.4 * counts[component] / counts.sum()
            return replace(cell, tint=(palette.colour(codes[component]), opacity))

        headings = {"label": ""} | {label: label for label in labels}
        self.grid.show_listing(result.report.table("rows by label and component"), headings, dress)
        self.figure.setText(f"adjusted Rand {result.report['Adjusted Rand index'].text}")
        parts = []
        if found.unlabelled:
            parts.append(f"{words.counted(found.unlabelled, 'row')} with no label left out.")
        if found.unlisted:
            parts.append(f"{words.counted(found.unlisted, 'rarer label')} not listed.")
        self.left_out.setText(" ".join(parts))
        self.left_out.setVisible(bool(parts))


class UnlikelyCard(SideCard):
    def __init__(self, model: Model) -> None:
        self.grid = Grid("Least likely rows", left=2)
        super().__init__(model, self.grid, hint="Click one for its working")
        self.grid.cell_clicked.connect(self._pick)

    def draw(self, result: FitResult) -> None:
        super().draw(result)
        found, codes = result.unlikely, components.codes(result.run.mixture)
        assert found is not None

        def dress(line: int, column: str, cell: Cell) -> Cell:
            code = int(codes[found.components[line]])
            if column == "component":
                return replace(cell, symbol=(code, palette.colour(code)))
            return replace(cell, bold=column == "row" and int(found.places[line]) == result.picked)

        self.grid.show_listing(result.report.table("least likely rows"), dress=dress)

    def _pick(self, line: int) -> None:
        result: FitResult = self._model.result
        if result.unlikely:
            row = int(result.dataset.rows[result.unlikely.places[line]])
            self._model.select(np.array([row]))
            self._model.edit("Pick a point", lambda spec: with_row(result, spec, row))
