"""A grid's cells: what one holds, the model that serves them to Qt, and how one is painted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRect,
    Qt,
)
from PySide6.QtGui import (
    QPainter,
    QPen,
)
from PySide6.QtWidgets import (
    QWidget,
)

from bayesgui.views import theme
from bayesgui.views.plots import symbols
from bayesgui.views.text import face, tooltip

AnyIndex = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
# Joining Qt's flags is slow enough to show when it is done for every cell.
_EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsEditable
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Cell:
    text: str
    typed: str | None = None  # makes it editable, starting from this text
    colour: str = "ink"
    symbol: tuple[int, str] | None = None  # a class's shape and colour, before the text
    tint: tuple[str, float] | None = None  # the background's colour and opacity
    bold: bool = False
    tip: str = ""


class CellModel(QAbstractTableModel):
    def __init__(self, parent: QWidget, left: int, typed: Callable[[int, int, str], None]) -> None:
        super().__init__(parent)
        self._left, self._typed = left, typed
        self.headers: Sequence[str] = ()
        self.rows: Sequence[Sequence[Cell | str]] = ()

    def set(self, headers: Sequence[str], rows: Sequence[Sequence[Cell | str]]) -> bool:
        """Returns whether the shape changed."""
        reshaped = (len(headers), len(rows)) != (len(self.headers), len(self.rows))
        if reshaped:
            self.beginResetModel()
        renamed = headers != self.headers
        self.headers, self.rows = headers, rows
        if reshaped:
            self.endResetModel()
        elif renamed:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(headers) - 1)
        return reshaped

    def rowCount(self, parent: AnyIndex | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: AnyIndex | None = None) -> int:
        return len(self.headers)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.headers):
            return None
        if role == Role.TextAlignmentRole:
            return _LEFT if section < self._left else _RIGHT
        text = self.headers[section]
        if role == Role.ToolTipRole:
            from bayesgui.views.hovering import explained

            return tooltip(text) + explained(text)
        return text if role == Role.DisplayRole else None

    def at(self, index: AnyIndex) -> Cell:
        return as_cell(self.rows[index.row()][index.column()])

    def data(self, index: AnyIndex, role: int = Role.DisplayRole) -> Any:
        cell = self.at(index)
        if role == Role.ToolTipRole:
            return tooltip(cell.tip or ("Click to type a value" if cell.typed is not None else ""))
        if role == Role.EditRole:
            return cell.typed
        return cell.text if role in (Role.DisplayRole, Role.AccessibleTextRole) else None

    def flags(self, index: AnyIndex) -> Qt.ItemFlag:
        editable = index.isValid() and self.at(index).typed is not None
        return _EDITABLE if editable else Qt.ItemFlag.ItemIsEnabled

    def setData(self, index: AnyIndex, value: Any, role: int = Role.EditRole) -> bool:
        if value != self.at(index).typed:
            self._typed(index.row(), index.column(), value)
        return True


def paint_cell(
    painter: QPainter, cell: Cell, area: QRect, pixels: int, left: bool, focused: bool
) -> None:
    if cell.tint:
        painter.fillRect(area, theme.colour(*cell.tint))
    if focused:
        painter.fillRect(area, theme.colour("accent", 0.15))
    x, top, width, height = area.x(), area.y(), area.width(), area.height()
    start, end = x + 4, x + width - 4
    if cell.symbol:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(start + theme.px(7), area.center().y() + 1)
        fill, rim = theme.colour(cell.symbol[1]), theme.colour("card")
        symbols.paint_symbol(painter, cell.symbol[0], 5.0 * theme.zoom(), fill, rim)
        painter.restore()
        start += theme.px(18)
    typeface = face(theme.px(pixels), cell.bold, True)
    text = typeface.elided(cell.text, end - start + 4)
    length = typeface.width(text)
    at = QPointF(start if left else end - length, top + height / 2 + typeface.drop)
    painter.setFont(typeface.font)
    painter.setPen(theme.colour(cell.colour))
    painter.drawText(at, text)
    if cell.typed is not None:  # a dotted underline says that it can be typed
        y = round(at.y()) + theme.px(3)
        painter.setPen(QPen(theme.colour("faint"), 1, Qt.PenStyle.DotLine))
        painter.drawLine(int(at.x()), y, int(at.x() + length), y)


def as_cell(cell: Cell | str) -> Cell:
    return Cell(cell) if isinstance(cell, str) else cell
