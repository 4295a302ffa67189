"""The bit string, and the tree that grows as it is read."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from bayesgui import words
from bayesgui.maths.mdl.message import Field
from bayesgui.models.page import PageModel
from bayesgui.topics.mdl.message import QUESTION, MessageResult
from bayesgui.topics.mdl.spec import MdlSpec
from bayesgui.views import theme
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.layer import Layer, View
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.mdl import diagram
from bayesgui.views.tabs.mdl.colours import DATA, MODEL
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid


class _Tape(Layer):
    """Each bit has a cell, as large as fits. Fields that have been read are tinted."""

    def __init__(self) -> None:
        super().__init__()
        self._fields: Sequence[Field] = ()
        self._read = 0

    def set(self, fields: Sequence[Field], read: int) -> None:
        self._fields, self._read = fields, read
        self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        room, count = view.rect, sum(len(field.bits) for field in self._fields)

        def across(width: int) -> int:
            return max(int(room.width() / width), 1)

        fitting = (w for w in range(26, 4, -1) if across(w) * (room.height() // (1.5 * w)) >= count)
        width, place = next(fitting, 4), 0
        left = room.center().x() - min(across(width), count) * width / 2
        for index, field in enumerate(self._fields):
            current, read = index == self._read - 1, index < self._read
            painter.setFont(theme.font(round(1.05 * width), current))
            for at, bit in enumerate(field.bits, 1):
                line, column = divmod(place, across(width))
                cell = QRectF(
                    left + column * width, room.top() + 1.5 * width * line, width, 1.4 * width
                )
                if read:
                    tint = theme.colour(_colour(field), 0.6 if current else 0.22)
                    painter.fillRect(cell.adjusted(0, 0, -2 * (at == len(field.bits)), 0), tint)
                painter.setPen(theme.colour("ink" if read else "muted"))
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, bit)
                place += 1


class MessagePage(Page[MessageResult]):
    lists_rows = True

    def __init__(self, model: PageModel[MdlSpec, MessageResult]) -> None:
        self.tape, self.diagram = _Tape(), diagram.Diagram()
        self.tape_plot, self.plot = Plot("The message", self.tape), self.diagram.plot(QUESTION)
        self.tape_plot.set_axes(Axis(names={}), Axis(names={}))
        self.tape_plot.setMinimumHeight(theme.px(48))
        self.tape_plot.setMaximumHeight(theme.px(96))
        main = Card(QUESTION, self.tape_plot, self.plot, hint="Step to read one field at a time")
        main.column.setStretchFactor(self.plot, 2)
        self.table = Grid("Fields", left=2)
        super().__init__(main, (Card("Read so far", self.table), 1))
        self.givens += [self.tape, self.diagram]

    def draw(self, result: MessageResult, stepped: bool) -> None:
        fields = result.decoded.fields
        self.tape.set(fields, 0 if self.bare else len(result.meanings))
        self.diagram.set(() if self.bare else result.shown, result.current, result.boxes)
        diagram.frame(self.plot, result.boxes, result.bits)
        self.main.figure.setText(result.report["Length"].text)

        def dress(row: int, column: str, cell: Cell) -> Cell:
            longest, symbol = (12, (2, _colour(fields[row]))) if column == "bits" else (24, None)
            return Cell(words.clipped(cell.text, longest), symbol=symbol, tip=cell.text)

        columns = {"bits": "bits", "meaning": "meaning"}
        self.table.show_listing(result.report.table("fields"), columns, dress)
        self.table.reveal(len(self.table.cells.rows) - 1)


def _colour(field: Field) -> str:
    return DATA if field.path is None else MODEL
