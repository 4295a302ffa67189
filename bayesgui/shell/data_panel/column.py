"""One column's summary, and what can be changed about it."""

from collections.abc import Callable
from functools import partial
from typing import get_args

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from bayesgui.arrays import Ints
from bayesgui.data import derived, edits
from bayesgui.data.formulas.syntax import spelled
from bayesgui.data.summary import Summary, summarise
from bayesgui.data.table import Column, Role, ShownKind, Table
from bayesgui.protocol import palette
from bayesgui.shell.services import Services
from bayesgui.views import theme
from bayesgui.views.text import Label, Line
from bayesgui.views.widgets.inputs import Choice, Entry, button, row

_MOST_BARS = 40
_RESCALINGS = {
    "log": ("Log", "The natural logarithm, for positive values that span several powers of ten"),
    "sqrt": ("Square root", "The square root, for counts with a long tail"),
    "standardise": ("Standardise", "Subtract the mean, and divide by the standard deviation"),
    "bins": ("Bins", "Four categories with equally many rows"),
}

Edit = Callable[[str, Callable[[Table], Table]], None]


class ColumnEditor(QWidget):
    def __init__(self, services: Services, edit: Edit) -> None:
        super().__init__()
        self._services, self._edit = services, edit
        self.column: Column | None = None
        self.name, self.declared = (
            Entry("Column name"),
            Entry("Declare values", "Declare unseen values: a, b"),
        )
        self.kind, self.role = Choice("Kind"), Choice("Role")
        self.summary, self.missing, self._bars = Line(look="muted"), Line(look="muted"), _Bars()
        self.formula = Entry("Column formula", "No formula: keep the values as they are")
        self._formula_row = row(Label("=", "muted"), self.formula)
        self.undefined = Label(look="warning", wrap=True)
        self._rescalings = row(
            *(
                button(
                    text,
                    partial(self._rescale, name),
                    tip=f"{tip}. Models use it in this column's place.",
                )
                for name, (text, tip) in _RESCALINGS.items()
            ),
            spacing=4,
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 4, 0, 0)
        layout.setSpacing(5)
        for widget in (
            row(self.name, self.kind, self.role),
            self._formula_row,
            self.summary,
            row(self._bars, self.missing),
            self.undefined,
            self.declared,
            self._rescalings,
        ):
            layout.addWidget(widget)
        self.undefined.hide()
        self.formula.entered.connect(
            lambda text: self._change(
                "Change formula", lambda t, key: edits.with_formula(t, key, text)
            )
        )
        self.name.entered.connect(
            lambda name: self._change("Rename column", lambda t, key: edits.renamed(t, key, name))
        )
        self.role.chosen.connect(
            lambda role: self._change("Change role", lambda t, key: edits.with_role(t, key, role))
        )
        self.kind.chosen.connect(self._change_kind)
        self.declared.entered.connect(
            lambda text: self._change(
                "Declare values", lambda t, key: edits.with_levels(t, key, text.split(","))
            )
        )

    def show_column(self, table: Table, column: Column | None) -> None:
        self.setVisible(column is not None)
        if column is not None:
            self.name.show_value(column.name)
            self.kind.show_value(
                {kind: kind.capitalize() for kind in get_args(ShownKind)}, column.shown_kind
            )
            self.role.show_value({role: role.capitalize() for role in get_args(Role)}, column.role)
            self.kind.setEnabled(not column.formula)
            self.formula.show_value(derived.shown(table, column))
            self._formula_row.setVisible(bool(column.formula))
            self.declared.setEnabled(column.kind == "category" and not column.formula)
            self.declared.setVisible(column.shown_kind != "number")
            self._rescalings.setVisible(column.shown_kind == "number")
            if column is not self.column:
                self._services.runner.submit(
                    self,
                    "Summarising",
                    lambda: (summarise(column), derived.undefined(column, table.by_key)),
                    lambda found: self._show(column, *found),
                    self.summary.setText,
                )
        self.column = column

    def _show(self, column: Column, summary: Summary, undefined: str) -> None:
        self.undefined.setText(undefined)
        self.undefined.setVisible(bool(undefined))
        self.summary.setText(summary.text)
        self.missing.setText(f"{summary.missing:,} missing")
        self._bars.show_counts(summary.counts[:_MOST_BARS], column.kind == "category")

    def _change(self, text: str, edit: Callable[[Table, str], Table]) -> None:
        if column := self.column:
            self._edit(text, lambda table: edit(table, column.key))

    def _rescale(self, function: str) -> None:
        def rescaled(table: Table, key: str) -> Table:
            return edits.with_derived(table, "", f"{function}({spelled(table.column(key).name)})")

        self._change("Derive column", rescaled)

    def _change_kind(self, kind: ShownKind) -> None:
        def converted(table: Table, key: str) -> Table:
            from bayesgui.data.reading.meaning import with_kind

            return with_kind(table, key, kind)

        self._change("Change kind", converted)


class _Bars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(30)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._counts: Ints = np.zeros(0, int)
        self._classes = False

    def show_counts(self, counts: Ints, classes: bool) -> None:
        self._counts, self._classes = counts, classes
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        width = min(self.width() / max(len(self._counts), 1), 36)
        heights = np.ceil(self._counts * self.height() / self._counts.max(initial=1))
        with QPainter(self) as painter:
            for place, height in enumerate(heights.tolist()):
                fill = theme.colour(palette.colour(place) if self._classes else "faint")
                painter.fillRect(
                    QRectF(place * width, self.height() - height, width - 1, height), fill
                )
