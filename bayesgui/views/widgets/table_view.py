"""A table's cells, fetched only as they come into view, so that its length costs nothing."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableView

from bayesgui import words
from bayesgui.arrays import Ints
from bayesgui.data.table import Table
from bayesgui.topics.topic import NO_TABLE
from bayesgui.views import theme
from bayesgui.views.text import tooltip
from bayesgui.views.widgets.grid import ROW_HEIGHT, AnyIndex, Role

_MEASURED_COLUMNS, _MEASURED_ROWS = 60, 30
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class TableCells(QAbstractTableModel):
    edited = Signal(int, str, str)  # the table's row, the column's key, and what was typed

    def __init__(self, view: "TableView", editable: bool) -> None:
        super().__init__(view)
        self.table = NO_TABLE
        self.order: Ints | None = None  # the table's row at each place, when sorted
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
            use = "" if column.role == "input" else f" · {column.role}"
            return f"{words.clipped(column.name)}\n{column.kind}{use}"
        if role == Role.TextAlignmentRole:
            return _RIGHT if column.kind == "number" else _LEFT
        return tooltip(column.name) if role == Role.ToolTipRole else None

    def data(self, index: AnyIndex, role: int = Role.DisplayRole) -> Any:
        if role not in (
            Role.DisplayRole,
            Role.EditRole,
            Role.TextAlignmentRole,
            Role.ForegroundRole,
            Role.FontRole,
        ):
            return None
        column, row = self.table.columns[index.column()], self.row_at(index.row())
        if role == Role.TextAlignmentRole:
            return _RIGHT if column.kind == "number" else _LEFT
        text, disabled = (
            column.cell(row),
            self.table.disabled is not None and self.table.disabled[row],
        )
        if role == Role.ForegroundRole:
            faint = disabled or not text or column.role == "ignored"
            return theme.colour("faint" if faint else "ink")
        if role == Role.FontRole:
            return theme.struck_out() if disabled else None
        return text if role == Role.EditRole else words.clipped(text, 200) or "missing"

    def flags(self, index: AnyIndex) -> Qt.ItemFlag:
        return self._flags

    def setData(self, index: AnyIndex, value: Any, role: int = Role.EditRole) -> bool:
        self.edited.emit(self.row_at(index.row()), self.table.columns[index.column()].key, value)
        return True


class TableView(QTableView):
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
        rows.setMinimumSectionSize(ROW_HEIGHT)
        rows.setDefaultSectionSize(ROW_HEIGHT)
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultAlignment(_RIGHT)
        columns.setFixedHeight(40)
        for header in (rows, columns):
            header.setHighlightSections(False)

    def show_table(self, table: Table, order: Ints | None = None) -> None:
        cells, old = self.cells, self.cells.table
        relaid = [c.key for c in table.columns] != [c.key for c in old.columns]
        reshaped = relaid or table.rows != old.rows
        scrolled = self.verticalScrollBar().value()
        if reshaped:
            cells.beginResetModel()
        cells.table, cells.order = table, order
        if reshaped:
            cells.endResetModel()
            self.verticalHeader().setFixedWidth(
                self.fontMetrics().horizontalAdvance(f"{table.rows:,}") + 20
            )
            self.verticalScrollBar().setValue(0 if relaid else scrolled)
        if relaid:
            self._fit_columns()
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()

    def _fit_columns(self) -> None:
        table, measure = self.cells.table, self.fontMetrics().horizontalAdvance
        for place, column in enumerate(table.columns[:_MEASURED_COLUMNS]):
            texts = [
                words.clipped(column.cell(row), 60)
                for row in range(min(table.rows, _MEASURED_ROWS))
            ]
            texts += self.cells.headerData(place, Qt.Orientation.Horizontal).splitlines()
            self.setColumnWidth(place, min(max(map(measure, texts)) + 22, 380))
