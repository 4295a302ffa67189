"""A decision tree as boxes from left to right. With less room they stagger, and then say less."""

from collections.abc import Callable, Hashable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from bayesgui.maths.mdl.trees import Path
from bayesgui.topics.mdl.drawing import Box
from bayesgui.views import theme
from bayesgui.views.plots import symbols
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.layer import Hover, Layer, Point, View
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.mdl.staggering import BUTTON, PADDING, SYMBOL, TWIG, Staggered, staggered
from bayesgui.views.text import face

_WIDEST, _TALLEST = 136, 44
_TWO_LINES, _ONE_LINE = 36, 14  # the heights that they need
_ROOMY = 170  # the column width from which answers fit between the boxes
_ANSWER = 12  # the height of an answer above its box
_CLEAR = 6  # between an answer and the box above, which is not its own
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
        self._whole: Sequence[Box] = ()
        self._right = 0.0  # of its frame
        self._selected: Path | None = None
        self._laid: tuple[Point, Staggered | None] | None = None  # for a size of pixel

    def plot(self, name: str) -> Plot:
        plot = Plot(name, self, zoomable=True)
        plot.set_axes(Axis(names={}), Axis(names={}))
        return plot

    def set(self, boxes: Sequence[Box], selected: Path | None, whole: Sequence[Box] = ()) -> None:
        """If the boxes are the start of a `whole` tree, they take their places in that."""
        self.boxes, self._selected, self._whole, self._laid = boxes, selected, whole or boxes, None
        self._right = _right(self._whole)
        self.changed()

    def area(self, view: View, box: Box) -> QRectF:
        layout = self._staggered(view)
        if layout is None:
            return _in_column(view, box, self._right)
        return layout.areas[box.path].translated(view.px(0.0), view.py(0.0))

    def paint(self, painter: QPainter, view: View) -> None:
        if not self.boxes:
            return
        layout = self._staggered(view)
        areas = {box.path: self.area(view, box) for box in self.boxes}
        for box in self.boxes[1:]:
            parent, child = areas[box.path[:-1]], areas[box.path]
            bend = child.left() - TWIG if layout else _bend(parent, child)
            _paint_branch(painter, parent, bend, child)
            if not layout and (place := _answer_place(view, parent, child, box)):
                _write(painter, place[0], box.answer, "muted", place[1])
        for box in self.boxes:
            if (rect := areas[box.path]).intersects(view.rect):
                selected = box.path == self._selected and "selections" not in view.omitted
                _paint_box(painter, rect, selected)
                buttoned = _has_button(rect, box) and "handles" not in view.omitted
                if layout:
                    _paint_staggered_words(painter, rect, box, layout)
                elif rect.height() >= _ONE_LINE:
                    _paint_words(painter, rect, box, buttoned)
                else:
                    _paint_bar(painter, rect, box)
                if buttoned:
                    _paint_button(painter, rect, box)
                detailed = layout.detailed if layout else rect.height() >= _TWO_LINES
                if box.symbol and not detailed and rect.height() >= _ONE_LINE:
                    _paint_detail_beside(painter, rect, box, view.rect.right())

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
            rect = self.area(view, box)
            off = position - button(rect)
            level = abs(off.y()) <= min(BUTTON + 4, rect.height() / 2 + 0.5)
            if _has_button(rect, box) and level and abs(off.x()) <= BUTTON + 4:
                return box, True
            if rect.contains(position):
                return box, False
        return None, False

    def _staggered(self, view: View) -> Staggered | None:
        """Return nothing where columns hold every word, or no layout holds any."""
        if self._laid is None or self._laid[0] != view.pixel:
            layout, boxes = None, self._whole
            if not _fit_columns(view, boxes):
                layout = staggered(boxes, self._right / view.pixel[0] - 1, 1 / view.pixel[1])
            self._laid = view.pixel, layout
        return self._laid[1]


def frame(plot: Plot, boxes: Sequence[Box], subject: Hashable) -> None:
    """Frame a column per depth and a line per leaf, with room for a small tree to grow."""
    last = max(box.line for box in boxes)
    spare = max(4 - last, 0) / 2 + 0.55
    plot.frame((-0.02, _right(boxes)), (-last - spare, spare + 0.3), subject)


def button(rect: QRectF) -> QPointF:
    return QPointF(rect.right(), rect.center().y())


def _right(boxes: Sequence[Box]) -> float:
    depth = max(2, *(len(box.path) for box in boxes))
    return depth + (0.72 if depth < 3 else 1)


def _in_column(view: View, box: Box, right: float) -> QRectF:
    across, down = (1 / size for size in view.pixel)
    roomy = across >= _ROOMY
    width = min(0.62 * across, _WIDEST) if roomy else max(across - 24, 0.6 * across)
    above = not roomy and down > _ANSWER + _ONE_LINE + _CLEAR
    height = min(down - _ANSWER - _CLEAR if above else 0.86 * down, _TALLEST)
    if not (roomy or above):  # with no room for its answer, a box is only a bar
        height = min(height, _ONE_LINE - 2)
    left = view.point(len(box.path), -box.line)
    if roomy and (box.symbol or down - height >= _ANSWER + _CLEAR):
        # A long name may take the room of the answers that follow, which then go above their boxes.
        needed = face(13, bold=True).width(box.text) + BUTTON + 9 + SYMBOL * bool(box.symbol)
        width = max(width, min(needed, across - 24, view.px(right) - left.x() - BUTTON))
    return QRectF(left.x(), left.y() - height / 2, width, height)


def _fit_columns(view: View, boxes: Sequence[Box]) -> bool:
    """Whether every answer and name is whole with a column for each depth."""
    measure, right = face(_SMALLEST_TYPE + 1).width, _right(boxes)
    areas: dict[Path, QRectF] = {}
    for box in boxes:
        areas[box.path] = rect = _in_column(view, box, right)
        bold = rect.height() >= _TWO_LINES
        needed = face(_SMALLEST_TYPE + 1, bold).width(box.text) + SYMBOL * bool(box.symbol)
        margins = 10 if "handles" in view.omitted or not box.action else BUTTON + 8
        if rect.height() < _ONE_LINE or needed > rect.width() - margins:
            return False
        if box.path:
            place = _answer_place(view, areas[box.path[:-1]], rect, box)
            if place is None or measure(box.answer) > place[0].width() - 1:
                return False
    return True


def _bend(parent: QRectF, child: QRectF) -> float:
    return parent.right() + min(16, 0.6 * (child.left() - parent.right()))


def _answer_place(view: View, parent: QRectF, child: QRectF, box: Box) -> tuple[QRectF, int] | None:
    """Return the room for the answer that leads to a box in a column, and the size of its type."""
    if child.height() < _ONE_LINE:
        return None
    bend = _bend(parent, child)
    between = child.left() - bend - 5
    headroom = 1 / view.pixel[1] - child.height() >= _ANSWER + _CLEAR
    if 1 / view.pixel[0] < _ROOMY or (headroom and face(12).width(box.answer) > between):
        return QRectF(child.left() + 2, child.top() - _ANSWER - 1, child.width(), _ANSWER), 11
    return QRectF(bend + 4, child.center().y() - 16, between, 15), 12


def _has_button(rect: QRectF, box: Box) -> bool:
    return bool(box.action) and rect.height() > _ONE_LINE - 2 and rect.width() >= 30


def _paint_branch(painter: QPainter, parent: QRectF, bend: float, child: QRectF) -> None:
    start, y = parent.center(), child.center().y()
    path = QPainterPath(QPointF(min(parent.right(), bend), start.y()))
    for corner in ((bend, start.y()), (bend, y), (child.left(), y)):
        path.lineTo(*corner)
    painter.strokePath(path, theme.pen("faint", 1.2))


def _paint_box(painter: QPainter, rect: QRectF, selected: bool) -> None:
    painter.setPen(theme.pen("accent", 2) if selected else theme.pen("edge"))
    painter.setBrush(theme.colour("wash" if selected else "field"))
    painter.drawRoundedRect(rect, 5, 5)


def _paint_bar(painter: QPainter, bar: QRectF, box: Box) -> None:
    x = bar.left()
    for colour, frequency in box.frequencies:
        piece = QRectF(x, bar.top(), frequency * bar.width(), bar.height())
        painter.fillRect(piece, theme.colour(colour))
        x = piece.right()


def _paint_words(painter: QPainter, rect: QRectF, box: Box, buttoned: bool) -> None:
    tall = rect.height() >= _TWO_LINES
    _paint_bar(painter, rect.adjusted(5, rect.height() - 2.5 - 2 * tall, -5, -1), box)
    inner = rect.adjusted(6, 2 * tall, -BUTTON - 1 if buttoned else -3, -5 if tall else -2)
    line = QRectF(inner.left(), inner.top(), inner.width(), inner.height() / (1 + tall))
    if tall:
        _write(painter, line.translated(0, line.height()), box.detail, "muted", 11)
    _paint_name(painter, line, box, box.text, 13 if tall and rect.width() > 110 else 11, tall)


def _paint_staggered_words(painter: QPainter, rect: QRectF, box: Box, layout: Staggered) -> None:
    _paint_bar(painter, rect.adjusted(5, rect.height() - 2, -5, -0.5), box)
    stacked, detailed = box.path in layout.stacked, layout.detailed
    height, pixels = (rect.height() - 2) / (1 + stacked + detailed), layout.pixels
    line, answer = (
        QRectF(rect.left() + PADDING, rect.top(), rect.width(), height),
        layout.answer(box),
    )
    _write(painter, line, answer, "muted", pixels)
    if stacked:
        line.translate(0, height)
    elif answer:
        line.setLeft(line.left() + face(pixels).width(answer) + PADDING)
    _paint_name(painter, line, box, layout.text(box), pixels)
    if detailed:
        _write(painter, line.translated(0, height), box.detail, "muted", pixels)


def _paint_detail_beside(painter: QPainter, rect: QRectF, box: Box, edge: float) -> None:
    """A leaf has its line to itself, so its counts can follow it if they fit whole."""
    left = rect.right() + BUTTON + 4
    if face(_SMALLEST_TYPE).width(box.detail) <= edge - left - 1:
        room = QRectF(left, rect.top(), edge - left, rect.height())
        _write(painter, room, box.detail, "muted", 11)


def _paint_name(
    painter: QPainter, line: QRectF, box: Box, text: str, pixels: int, bold: bool = False
) -> None:
    if box.symbol:
        at = QPointF(line.left() + 5, line.center().y())
        painter.translate(at)
        fill, rim = theme.colour(box.symbol[1]), theme.colour("card")
        symbols.paint_symbol(painter, box.symbol[0], 4.5, fill, rim)
        painter.translate(-at)
    _write(painter, line.adjusted(SYMBOL * bool(box.symbol), 0, 0, 0), text, "ink", pixels, bold)


def _paint_button(painter: QPainter, rect: QRectF, box: Box) -> None:
    centre, radius = button(rect), min(BUTTON, rect.height() / 2 - 1)
    painter.setPen(theme.pen("accent", 1.3))
    painter.setBrush(theme.colour("card"))
    painter.drawEllipse(centre, radius, radius)
    for arm in (QPointF(radius / 2, 0), QPointF(0, radius / 2))[: 1 + (box.action == "split")]:
        painter.drawLine(centre - arm, centre + arm)


def _write(
    painter: QPainter, room: QRectF, text: str, colour: str, pixels: int, bold: bool = False
) -> None:
    """Write in smaller type, if that saves cutting the text short."""
    while pixels > _SMALLEST_TYPE and face(pixels, bold).width(text) > room.width() - 1:
        pixels -= 1
    painter.setFont(theme.font(pixels, bold))
    painter.setPen(theme.colour(colour))
    text = face(pixels, bold).elided(text, room.width())
    painter.drawText(room, _LEFT | Qt.TextFlag.TextDontClip, text)
