"""The bit string, and the tree that grows as it is read."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from bayesgui import words
from bayesgui.maths.mdl.message import Field
from bayesgui.models.page import AnyPageModel
from bayesgui.protocol.topic import Result
from bayesgui.topics.mdl.message import MessageResult
from bayesgui.topics.mdl.spec import MdlSpec
from bayesgui.views import theme
from bayesgui.views.frame import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.layer import Layer, View
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.mdl import diagram
from bayesgui.views.tabs.mdl.colours import DATA, MODEL
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Cell, Grid

_TITLE = "What do these bits say?"


class _Tape(Layer):
    """A cell for each bit, as large as fits. Fields that have been read are tinted."""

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


class MessagePage(Page[Result[MdlSpec]]):
    def __init__(self, model: AnyPageModel) -> None:
        self.tape, self.diagram = _Tape(), diagram.Diagram()
        self.tape_plot, self.plot = Plot("The message", self.tape), self.diagram.plot(_TITLE)
        self.tape_plot.set_axes(Axis(names={}), Axis(names={}))
        self.tape_plot.setFixedHeight(theme.px(96))
        main = Card(_TITLE, self.tape_plot, self.plot, hint="Step to read one field at a time")
        self.table = Grid("Fields", left=2)
        super().__init__(main, (Card("Read so far", self.table), 1))

    def draw(self, result: Result[MdlSpec], stepped: bool) -> None:
        assert isinstance(result, MessageResult)
        self.tape.set(result.fields, len(result.meanings))
        self.diagram.set(result.shown, result.current)
        diagram.frame(self.plot, result.boxes, result.bits)
        self.main.figure.setText(words.counted(len(result.bits), "bit"))
        rows = [
            [
                Cell(words.clipped(field.bits, 12), symbol=(2, _colour(field)), tip=field.bits),
                Cell(words.clipped(meaning, 24), tip=meaning),
            ]
            for field, meaning in zip(result.fields, result.meanings, strict=False)
        ]
        self.table.set(["bits", "meaning"], rows)
        self.table.scrollToBottom()


def _colour(field: Field) -> str:
    return DATA if field.path is None else MODEL
