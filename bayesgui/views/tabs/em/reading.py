"""The fit against a column of labels, and the rows that it explains worst."""

import numpy as np

from bayesgui import words
from bayesgui.protocol import palette
from bayesgui.topics.em import reading
from bayesgui.topics.em.result import EmResult, with_row
from bayesgui.views.tabs.em.cards import Model, SideCard, shown_fit
from bayesgui.views.text import Label
from bayesgui.views.widgets.grid import Cell, Grid
from bayesgui.views.widgets.inputs import Choice


class LabelsCard(SideCard):
    def __init__(self, model: Model) -> None:
        self.grid, self.labels = Grid("Cross-table"), Choice("Label column")
        super().__init__(model, self.grid, hint="Rows by their likeliest component")
        self.labels.chosen.connect(lambda key: model.live.change("Change label column", label=key))
        self.column.insertWidget(1, self.labels)
        self.left_out = Label(look="muted", wrap=True)
        self.column.addWidget(self.left_out)

    def draw(self, result: EmResult) -> None:
        super().draw(result)
        found = result.cross_table
        assert found is not None
        columns = reading.label_columns(self._model.table)
        self.labels.show_value({column.key: column.name for column in columns}, found.column.key)
        rows = [
            [
                Cell(words.clipped(level, 16), tip=level),
                *(
                    Cell(f"{count:,}", tint=(palette.colour(index), 0.4 * count / counts.sum()))
                    for index, count in enumerate(counts)
                ),
            ]
            for level, counts in zip(found.levels, found.counts, strict=True)
        ]
        self.grid.set(["", *map(str, range(1, result.spec.k + 1))], rows)
        self.figure.setText(f"adjusted Rand {words.number(found.rand, 3)}")
        parts = [
            f"{words.counted(found.unlabelled, 'row')} with no label left out."
            * (found.unlabelled > 0),
            f"{words.counted(found.unlisted, 'rarer label')} not listed." * (found.unlisted > 0),
        ]
        self.left_out.setText(" ".join(parts).strip())
        self.left_out.setVisible(any(parts))


class UnlikelyCard(SideCard):
    def __init__(self, model: Model) -> None:
        self.grid = Grid("Least likely rows", left=2)
        super().__init__(model, self.grid, hint="Ringed on the plot · click one for its working")
        self.grid.cell_clicked.connect(self._pick)

    def draw(self, result: EmResult) -> None:
        super().draw(result)
        found = result.unlikely
        assert found is not None
        rows = [
            [
                Cell(f"{result.fitted.rows[place] + 1:,}", bold=place == result.marked),
                Cell(str(index + 1), symbol=(index, palette.colour(index))),
                Cell(words.number(log)),
            ]
            for place, index, log in zip(
                found.places.tolist(), found.components.tolist(), found.log_densities, strict=True
            )
        ]
        completed = " if complete" * (result.fitted.data.gaps is not None)
        self.grid.set(["row", "component", f"log density{completed}"], rows)

    def _pick(self, line: int) -> None:
        if (result := shown_fit(self._model)) and result.unlikely:
            row = int(result.fitted.rows[result.unlikely.places[line]])
            self._model.select(np.array([row]))
            self._model.edit("Pick a point", lambda spec: with_row(result, spec, row))
