"""A decision tree as boxes from left to right. Boxes say less as they get smaller."""

from collections.abc import Callable, Hashable, Sequence
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from bayesgui.maths.mdl.trees import Path
from bayesgui.topics.mdl.drawing import Box
from bayesgui.views import theme
from bayesgui.views.plots import symbols
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.layer import Hover, Layer, View
from bayesgui.views.plots.plot import Plot
from bayesgui.views.text import face

_WIDEST, _TALLEST = 136, 44
_TWO_LINES, _ONE_LINE = 36, 14  # the heights that they need
_ROOMY = 170  # the column width from which answers fit between the boxes
_ANSWER = 12  # the height of an answer above its box
_CLEAR = 6  # between an answer and the box above, which is not its own
_BUTTON = 8
_SMALLEST_TYPE = 10
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Diagram(Layer):
    """A click on a box gives its path to `select`, and one on its + or − to `act`."""

    def __init__(
        self,
        select: Callable[[Path], None] | None = None,
        act: Callable[[Path], None] | None = None,
    ) -> None:
        super().__init__()
        self._select, self._act = select, act
        self.boxes: Sequence[Box] = ()
        self._selected: Path | None = None

    def plot(self, name: str) -> Plot:
        plot = Plot(name, self, zoomable=True)
        plot.set_axes(Axis(names={}), Axis(names={}))
        return plot

    def set(self, boxes: Sequence[Box], selected: Path | None) -> None:
        self.boxes, self._selected = boxes, selected
        self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        areas = {box.path: area(view, box) for box in self.boxes}
        for box in self.boxes[1:]:
            _paint_branch(painter, view, areas[box.path[:-1]], areas[box.path], box.answer)
        for box in self.boxes:
            if areas[box.path].intersects(view.rect):
                _paint_box(
                    painter,
                    view,
                    box,
                    box.path == self._selected and "selections" not in view.omitted,
                )

    def click(self, view: View, position: QPointF) -> bool:
        box, on_button = self._under(view, position)
        answer = self._act if on_button else self._select
        if box and answer:
            answer(box.path)
        return box is not None

    def hover(self, view: View, position: QPointF) -> Hover | None:
        box, on_button = self._under(view, position)
        if box is None:
            return None
        text = "\n".join(filter(None, (box.answer, box.text, box.detail)))
        cursor = Qt.CursorShape.PointingHandCursor if self._select else Qt.CursorShape.ArrowCursor
        return Hover(box.action.capitalize() if on_button else text, cursor)

    def _under(self, view: View, position: QPointF) -> tuple[Box | None, bool]:
        for box in self.boxes:
            rect = area(view, box)
            if _has_button(rect, box) and (position - button(rect)).manhattanLength() < 2 * _BUTTON:
                return box, True
            if rect.contains(position):
                return box, False
        return None, False


def frame(plot: Plot, boxes: Sequence[Box], subject: Hashable) -> None:
    """Frame a column per depth and a line per leaf, with room for a small tree to grow."""
    depth, last = max(2, *(len(box.path) for box in boxes)), max(box.line for box in boxes)
    spare = max(4 - last, 0) / 2 + 0.55
    plot.frame((-0.02, depth + (0.72 if depth < 3 else 1)), (-last - spare, spare + 0.3), subject)


def area(view: View, box: Box) -> QRectF:
    across, down = (1 / size for size in view.pixel)
    place = _answers(view)
    width = min(0.62 * across, _WIDEST) if place == "between" else max(across - 24, 0.6 * across)
    height = min(down - _ANSWER - _CLEAR if place == "above" else 0.86 * down, _TALLEST)
    left = view.point(len(box.path), -box.line)
    if place == "between" and (box.symbol or down - height >= _ANSWER + _CLEAR):
        # A long name may take the room of the answers that follow, which then go above their boxes.
        needed = face(13, bold=True).width(box.text) + _BUTTON + 9 + (14 if box.symbol else 0)
        width = max(width, min(needed, across - 24, view.rect.right() - left.x() - _BUTTON))
    return QRectF(left.x(), left.y() - height / 2, width, height)


def button(rect: QRectF) -> QPointF:
    return QPointF(rect.right(), rect.center().y())


def _answers(view: View) -> Literal["between", "above", "inside"]:
    """Say where there is room for the answer that leads to each box."""
    if 1 / view.pixel[0] >= _ROOMY:
        return "between"
    return "above" if 1 / view.pixel[1] > _ANSWER + _ONE_LINE + _CLEAR else "inside"


def _has_button(rect: QRectF, box: Box) -> bool:
    return bool(box.action) and rect.height() >= _ONE_LINE and rect.width() >= 40


def _paint_branch(
    painter: QPainter, view: View, parent: QRectF, child: QRectF, answer: str
) -> None:
    start, y = button(parent), child.center().y()
    bend = start.x() + min(16, 0.6 * (child.left() - start.x()))
    path = QPainterPath(start)
    for corner in ((bend, start.y()), (bend, y), (child.left(), y)):
        path.lineTo(*corner)
    painter.strokePath(path, theme.pen("faint", 1.2))
    place, between = _answers(view), child.left() - bend - 5
    headroom = 1 / view.pixel[1] - child.height() >= _ANSWER + _CLEAR
    if place == "above" or (place == "between" and headroom and face(12).width(answer) > between):
        room = QRectF(child.left() + 2, child.top() - _ANSWER - 1, child.width(), _ANSWER)
        _write(painter, room, answer, "muted", 11)
    elif place == "between" and child.height() >= _ONE_LINE:
        _write(painter, QRectF(bend + 4, y - 16, between, 15), answer, "muted", 12)


def _paint_box(painter: QPainter, view: View, box: Box, selected: bool) -> None:
    rect = area(view, box)
    painter.setPen(theme.pen("accent", 2) if selected else theme.pen("edge"))
    painter.setBrush(theme.colour("wash" if selected else "field"))
    painter.drawRoundedRect(rect, 5, 5)
    labelled, tall = rect.height() >= _ONE_LINE, rect.height() >= _TWO_LINES
    bar = QRectF(rect.adjusted(5, rect.height() - 2.5 - 2 * tall, -5, -1) if labelled else rect)
    x = bar.left()
    for colour, frequency in box.frequencies:
        piece = QRectF(x, bar.top(), frequency * bar.width(), bar.height())
        painter.fillRect(piece, theme.colour(colour))
        x = piece.right()
    if not labelled:
        return
    buttoned = _has_button(rect, box) and "handles" not in view.omitted
    inner = rect.adjusted(6, 2 * tall, -_BUTTON - 1 if buttoned else -3, -5 if tall else -2)
    line = QRectF(inner.left(), inner.top(), inner.width(), inner.height() / (1 + tall))
    if tall:
        _write(painter, line.translated(0, line.height()), box.detail, "muted", 11)
    if box.symbol:
        at = QPointF(line.left() + 5, line.center().y())
        painter.translate(at)
        fill, rim = theme.colour(box.symbol[1]), theme.colour("card")
        symbols.paint_symbol(painter, box.symbol[0], 4.5, fill, rim)
        painter.translate(-at)
        line.setLeft(line.left() + 14)
    text = f"{box.answer}: {box.text}" if box.path and _answers(view) == "inside" else box.text
    _write(painter, line, text, "ink", 13 if tall and rect.width() > 110 else 11, bold=tall)
    if buttoned:
        centre = button(rect)
        painter.setPen(theme.pen("accent", 1.3))
        painter.setBrush(theme.colour("card"))
        painter.drawEllipse(centre, _BUTTON, _BUTTON)
        for arm in (QPointF(4, 0), QPointF(0, 4))[: 1 + (box.action == "split")]:
            painter.drawLine(centre - arm, centre + arm)


def _write(
    painter: QPainter, room: QRectF, text: str, colour: str, pixels: int, bold: bool = False
) -> None:
    """Write in smaller type, if that saves cutting the text short."""
    while pixels > _SMALLEST_TYPE and face(pixels, bold).width(text) > room.width() - 1:
        pixels -= 1
    painter.setFont(theme.font(pixels, bold))
    painter.setPen(theme.colour(colour))
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(room.width()))
    painter.drawText(room, _LEFT | Qt.TextFlag.TextDontClip, text)
