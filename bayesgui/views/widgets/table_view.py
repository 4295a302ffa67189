"""A table's cells, fetched only as they come into view, so that its length costs nothing."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from bayesgui import words
from bayesgui.arrays import Bools, Ints
from bayesgui.data import derived
from bayesgui.data.table import Column, Table
from bayesgui.protocol.topic import NO_TABLE
from bayesgui.views import theme
from bayesgui.views.text import tooltip
from bayesgui.views.widgets.cells import AnyIndex, Role
from bayesgui.views.widgets.grid import ROW_HEIGHT

_MEASURED_COLUMNS, _MEASURED_ROWS = 60, 30
_DERIVED_DIGITS = 6
_DELETING = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def _text(column: Column, row: int) -> str:
    """Write a cell exactly or, if a formula has given it sixteen digits, with six."""
    text = column.cell(row)
    if column.formula and column.kind == "number" and len(text) > _DERIVED_DIGITS + 6:
        return words.plain(words.number(column.values[row], _DERIVED_DIGITS))
    return text


class TableCells(QAbstractTableModel):
    edited = Signal(int, str, str)  # the table's row, the column's key, and what was typed

    def __init__(self, view: "TableView", editable: bool) -> None:
        super().__init__(view)
        self.table = NO_TABLE
        self.order: Ints | None = None  # the table's row at each place, when sorted
        self.sorted_by: tuple[str, bool] | None = None  # a column's key, and whether descending
        self.selected: Bools = np.zeros(0, bool)
        self._flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if editable:
            self._flags |= Qt.ItemFlag.ItemIsEditable

    def row_at(self, place: int) -> int:
        return place if self.order is None else int(self.order[place])

    def rowCount(self, parent: AnyIndex | None = None) -> int:
        return self.table.rows

    def columnCount(self, parent: AnyIndex | None = None) -> int:
        return len(self.table.columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical:
            shown = role == Role.DisplayRole and section < self.table.rows
            return f"{self.row_at(section) + 1:,}" if shown else None
        if section >= len(self.table.columns):
            return None
        column = self.table.columns[section]
        if role == Role.DisplayRole:
            kind = "derived" if column.formula else column.shown_kind
            use = "" if column.role == "input" else f" · {column.role}"
            arrows: dict[object, str] = {(column.key, False): " ↑", (column.key, True): " ↓"}
            return f"{words.clipped(column.name)}{arrows.get(self.sorted_by, '')}\n{kind}{use}"
        if role == Role.TextAlignmentRole:
            return _RIGHT if column.kind == "number" else _LEFT
        if role != Role.ToolTipRole:
            return None
        formula = derived.shown(self.table, column) if column.formula else column.name
        return tooltip(column.name if formula == column.name else f"{column.name} = {formula}")

    def data(self, index: AnyIndex, role: int = Role.DisplayRole) -> Any:
        if role not in (
            Role.DisplayRole,
            Role.EditRole,
            Role.TextAlignmentRole,
            Role.ForegroundRole,
            Role.FontRole,
            Role.BackgroundRole,
        ):
            return None
        column, row = self.table.columns[index.column()], self.row_at(index.row())
        if role == Role.TextAlignmentRole:
            return _RIGHT if column.kind == "number" else _LEFT
        if role == Role.BackgroundRole:
            return theme.colour("wash") if row < len(self.selected) and self.selected[row] else None
        text, disabled = (
            _text(column, row),
            self.table.disabled is not None and self.table.disabled[row],
        )
        if role == Role.ForegroundRole:
            unused = disabled or column.role == "ignored"
            return theme.colour("faint" if not text else "muted" if unused else "ink")
        if role == Role.FontRole:
            return theme.struck_out() if disabled else None
        return text if role == Role.EditRole else words.clipped(text, 200) or "missing"

    def flags(self, index: AnyIndex) -> Qt.ItemFlag:
        return self._flags

    def setData(self, index: AnyIndex, value: Any, role: int = Role.EditRole) -> bool:
        self.edited.emit(self.row_at(index.row()), self.table.columns[index.column()].key, value)
        return True


class TableView(QTableView):
    """Selected rows are a mask in the model, since Qt's own selection is slow when scattered."""

    rows_chosen = Signal(object)  # by the user
    derived_edited = Signal(str)  # the key of a derived column whose cell the user tried to edit

    def __init__(self, name: str, editable: bool) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.cells = TableCells(self, editable)
        self.setModel(self.cells)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        rows, columns = self.verticalHeader(), self.horizontalHeader()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultAlignment(_RIGHT)
        # A rule, or the row numbers would run into a column that is scrolled half out of view.
        rows.setStyleSheet("::section { border-right: 1px solid #60808898; padding-right: 5px; }")
        self._fit_rows()
        for header in (rows, columns):
            header.setHighlightSections(False)
            # With the view's selection, each paint would ask whether all of a column is in it.
            header.setSelectionModel(QItemSelectionModel(self.cells, header))
        self.column = 0  # the one last visited
        self.selectionModel().currentColumnChanged.connect(self._visit)
        if editable:
            columns.sectionPressed.disconnect()  # a click on a heading sorts, and selects nothing
            columns.sectionEntered.disconnect()
            self.selectionModel().selectionChanged.connect(self._choose_rows)

    def show_selection(self, rows: Ints, reveal: bool) -> None:
        cells = self.cells
        cells.selected = np.zeros(cells.table.rows, bool)
        cells.selected[rows] = True
        if reveal:
            self.forget_gesture()
            if len(rows):
                first = rows[0] if cells.order is None else cells.selected[cells.order].argmax()
                self.scrollTo(cells.index(int(first), max(self.columnAt(0), 0)))
        self.viewport().update()

    def forget_gesture(self) -> None:
        with QSignalBlocker(self.selectionModel()):
            self.clearSelection()

    def edit(  # type: ignore[override]
        self,
        index: AnyIndex,
        trigger: QAbstractItemView.EditTrigger | None = None,
        event: QEvent | None = None,
    ) -> bool:
        """Open no editor on a derived cell, and have the owner say why."""
        trigger = QAbstractItemView.EditTrigger.AllEditTriggers if trigger is None else trigger
        if index.isValid() and (column := self.cells.table.columns[index.column()]).formula:
            if trigger & self.editTriggers():
                self.derived_edited.emit(column.key)
                return True
            return False
        return super().edit(index, trigger, event)  # type: ignore[arg-type]

    def reveal_column(self, place: int) -> None:
        """Go to a column, and leave the rows where they are."""
        self.column = place
        self.updateGeometries()
        index = self.cells.index(max(self.rowAt(0), 0), place)
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.scrollTo(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy) or event.key() in _DELETING:
            event.ignore()  # these act on whole rows, which is the owner's business
        else:
            super().keyPressEvent(event)

    def show_table(self, table: Table, order: Ints | None = None) -> None:
        cells, old = self.cells, self.cells.table
        relaid = [c.key for c in table.columns] != [c.key for c in old.columns]
        same_rows = table.rows == old.rows and bool(table.by_key.keys() & old.by_key.keys())
        reshaped = relaid or table.rows != old.rows
        scrolled = self.verticalScrollBar().value()
        if reshaped:
            cells.beginResetModel()
        cells.table, cells.order = table, order
        if reshaped:
            cells.endResetModel()
            self._fit_rows()
            self.verticalScrollBar().setValue(0 if relaid and not same_rows else scrolled)
        if relaid:
            self._fit_columns()
        else:
            self._widen_headings(old)
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and hasattr(self, "cells"):
            self._fit_rows()
            self._fit_columns()

    def _fit_rows(self) -> None:
        rows = self.verticalHeader()
        rows.setMinimumSectionSize(theme.px(ROW_HEIGHT))
        rows.setDefaultSectionSize(theme.px(ROW_HEIGHT))
        rows.setFixedWidth(self.fontMetrics().horizontalAdvance(f"{self.cells.table.rows:,}") + 20)
        self.horizontalHeader().setFixedHeight(theme.px(40))

    def _visit(self, index: QModelIndex) -> None:
        if index.isValid():
            self.column = index.column()

    def _choose_rows(self) -> None:
        chosen, selection = np.zeros(self.cells.table.rows, bool), self.selectionModel().selection()
        for span in map(selection.at, range(selection.count())):
            chosen[span.top() : span.bottom() + 1] = True
        order = self.cells.order
        self.rows_chosen.emit(np.flatnonzero(chosen) if order is None else order[chosen])

    def _fit_columns(self) -> None:
        table = self.cells.table
        for place, column in enumerate(table.columns[:_MEASURED_COLUMNS]):
            texts = [
                words.clipped(_text(column, row), 60)
                for row in range(min(table.rows, _MEASURED_ROWS))
            ]
            self.setColumnWidth(place, self._width_for(place, texts))

    def _widen_headings(self, old: Table) -> None:
        """Make room for a heading that has grown, and keep the widths that the user dragged."""
        pairs = zip(old.columns[:_MEASURED_COLUMNS], self.cells.table.columns, strict=False)
        for place, (was, now) in enumerate(pairs):
            if (was.name, was.shown_kind, was.role) != (now.name, now.shown_kind, now.role):
                self.setColumnWidth(place, max(self.columnWidth(place), self._width_for(place)))

    def _width_for(self, place: int, texts: Sequence[str] = ()) -> int:
        heading = self.cells.headerData(place, Qt.Orientation.Horizontal).splitlines()
        return min(max(map(self.fontMetrics().horizontalAdvance, [*texts, *heading])) + 22, 380)
