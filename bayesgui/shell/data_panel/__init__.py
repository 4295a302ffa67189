"""The table of the tab on show, to read, sort, select and edit."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from bayesgui import words
from bayesgui.arrays import Ints
from bayesgui.data import edits
from bayesgui.data.ordering import ordering
from bayesgui.data.table import Table
from bayesgui.data.writing import delimited
from bayesgui.errors import InputError
from bayesgui.models.topic import AnyModel
from bayesgui.protocol.topic import NO_TABLE
from bayesgui.shell.data_panel.column import ColumnEditor
from bayesgui.shell.data_panel.formula_dialogs import ConditionDialog, DeriveDialog, FormulaDialog
from bayesgui.shell.services import Services
from bayesgui.views import theme
from bayesgui.views.text import Label
from bayesgui.views.widgets.card import Card, Overflow
from bayesgui.views.widgets.inputs import button, row
from bayesgui.views.widgets.table_view import TableView

_LEAST_WIDTH = 340
_LEAST_ROWS = 120  # pixels for the table


class DataPanel(Card):
    requested = Signal(str)  # the name of one of the window's actions

    def __init__(self, services: Services) -> None:
        self.view = TableView("Table", editable=True)
        super().__init__("Data", self.view, hint="Click a heading to sort · double-click to edit")
        self._services = services
        self._key = ""
        self._sort: tuple[str, bool] | None = None  # a column's key, and whether descending
        self._selecting = False
        self.editor, self.refusal = (
            ColumnEditor(services, self._edit),
            Label(look="warning", wrap=True),
        )
        self._add, self._delete = (
            button("Add row", self._add_row),
            button("Delete", self._delete_rows),
        )
        self._disable = button(
            "Disable", self._switch_rows, tip="Leave the selected rows out of every model"
        )
        self._save = button("Save CSV…", lambda: self.requested.emit("save_table"))
        self.header.addWidget(button("Close", lambda: self.requested.emit("data_panel"), "segment"))
        where = button(
            "Disable if…", self.disable_where, tip="Disable the rows that meet a condition"
        )
        derive = button("Formula…", self.derive, tip="Add a column by a formula")
        tools = QWidget()
        column = QVBoxLayout(tools)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        for widget in (
            row(self._add, self._delete, self._disable, where, spacing=4),
            self.editor,
            row(derive, button("Delete column", self._delete_column), self._save, spacing=4),
        ):
            column.addWidget(widget)
        # The tools take the height that they need, unless that would leave too few rows.
        area = Overflow(tools)
        area.fitted.connect(lambda: area.setMaximumHeight(tools.minimumSizeHint().height()))
        self.column.addWidget(self.refusal)
        self.column.addWidget(area, 100)
        self._take_zoom()
        self.refusal.hide()

        self.view.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.view.rows_chosen.connect(self._select)
        self.view.derived_edited.connect(self._explain_derived)
        self.view.selectionModel().currentColumnChanged.connect(self._show_column)
        self.view.cells.edited.connect(
            lambda at, key, text: self._edit(
                "Edit cell", lambda table: edits.with_cell(table, at, key, text)
            )
        )
        for signal in (services.document.changed, services.tabs.switched):
            signal.connect(self._refresh)
        services.document.selection_changed.connect(self._show_selection)

    @property
    def _model(self) -> AnyModel:
        return self._services.tabs.current.model

    def derive(self) -> None:
        self._ask("Derive column", DeriveDialog)

    def disable_where(self) -> None:
        self._ask("Disable rows", ConditionDialog)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._take_zoom()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._delete_rows()
        elif event.matches(QKeySequence.StandardKey.Copy):
            self._copy_rows()
        else:
            super().keyPressEvent(event)

    def _take_zoom(self) -> None:
        self.setMinimumWidth(theme.px(_LEAST_WIDTH))
        self.view.setMinimumHeight(theme.px(_LEAST_ROWS))
        self.figure.setFont(theme.ui_font(tabular=True))

    def _refresh(self) -> None:
        if not self.isVisible():
            self._let_go()
            return
        table, key, cells = self._model.table, self._model.spec.table, self.view.cells
        added = table.by_key.keys() - cells.table.by_key.keys()
        derived = len(added) == 1 and table.columns[-1].key in added and table.columns[-1].formula
        if key != self._key or (self._sort and self._sort[0] not in table.by_key):
            self._key, self._sort = key, None
        if table is not cells.table:
            # An edit leaves the rows where they stand; new or lost rows call for sorting again.
            kept = self._sort is not None and table.rows == cells.table.rows
            self.view.show_table(table, cells.order if kept else None)
            self.refusal.hide()
            if not kept:
                self._order_rows()
            if derived:
                self.view.reveal_column(len(table.columns) - 1)
        self.title.setText(words.clipped(table.name))
        self._show_column()
        self._show_selection(scroll=False)

    def _let_go(self) -> None:
        """A hidden panel keeps no table alive."""
        if self.view.cells.table is not NO_TABLE:
            self.view.show_table(NO_TABLE)
            self._show_column()

    def _show_column(self) -> None:
        table = self.view.cells.table
        place = min(self.view.column, len(table.columns) - 1)
        self.editor.show_column(table, table.columns[place] if table.columns else None)

    def _show_selection(self, scroll: bool = True) -> None:
        if not self.isVisible():
            return
        rows, table = self._model.selection, self._model.table
        if table is self.view.cells.table:
            self.view.show_selection(rows, reveal=scroll and not self._selecting)
            self.figure.setText(f"{len(rows):,} selected" if len(rows) else "")
            self._disable.setText(
                "Enable" if len(rows) and not table.enabled[rows].any() else "Disable"
            )
            for widget in (self._delete, self._disable):
                widget.setEnabled(len(rows) > 0)

    def _select(self, rows: Ints) -> None:
        self._selecting = True
        self._model.select(rows)
        self._selecting = False

    def _sort_by(self, place: int) -> None:
        """Each click goes on from ascending to descending to the table's own order."""
        key = self.view.cells.table.columns[place].key
        self._sort = None if self._sort == (key, True) else (key, self._sort == (key, False))
        self.view.column = place
        self._show_column()
        self._order_rows()

    def _order_rows(self) -> None:
        table, sort = self.view.cells.table, self._sort

        def ordered(order: Ints | None) -> None:
            if sort == self._sort and table.rows == self.view.cells.table.rows:
                self.view.cells.sorted_by = sort
                self.view.show_table(self.view.cells.table, order)
                self.view.forget_gesture()

        if sort is None:
            ordered(None)
        else:
            self._services.background(
                "Sorting", partial(ordering, table.column(sort[0]), sort[1]), ordered, lane="sort"
            )

    def _edit(self, text: str, edit: Callable[[Table], Table]) -> None:
        self._model.run_on_table(text, edit, self._refuse)
        self._show_column()  # puts back a choice that was refused

    def _refuse(self, sentence: str) -> None:
        self.refusal.setText(sentence)
        self.refusal.show()

    def _ask(self, text: str, make: type[FormulaDialog]) -> None:
        def ask() -> None:
            dialog = make(self.window(), self._model.table, self._services.runner)
            if self._services.dialogs.run(dialog):
                self._edit(text, dialog.value())

        self._services.settled(("edit",), ask)

    def _explain_derived(self, key: str) -> None:
        table = self.view.cells.table
        try:
            edits.check_editable(table, table.column(key))
        except InputError as error:
            self._refuse(str(error))

    def _delete_column(self) -> None:
        if column := self.editor.column:
            self._edit("Delete column", lambda table: edits.without_column(table, column.key))

    def _add_row(self) -> None:
        rows = self._model.table.rows
        self._model.edit_table("Add row", lambda table: edits.with_rows(table, 1, {}))
        if self._model.table.rows > rows:
            self._model.select(np.array([rows]))

    def _delete_rows(self) -> None:
        rows = self._model.selection
        self._edit("Delete rows", lambda table: edits.without_rows(table, rows))

    def _switch_rows(self) -> None:
        rows = self._model.selection
        enable = not self._model.table.enabled[rows].any()
        self._edit(
            "Enable rows" if enable else "Disable rows",
            lambda table: edits.with_enabled(table, rows, enable),
        )

    def _copy_rows(self) -> None:
        table, rows = self._model.table, self._model.selection
        if table.columns:
            self._services.background(
                "Copying",
                lambda: "".join(delimited(edits.taken(table, rows) if len(rows) else table, "\t")),
                QApplication.clipboard().setText,
            )
