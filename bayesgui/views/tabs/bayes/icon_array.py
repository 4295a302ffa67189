"""The picture of 100,000 people or things, beside a close-up of those with the results seen."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPixmap

from bayesgui import words
from bayesgui.protocol import palette
from bayesgui.topics.bayes import formatting
from bayesgui.topics.bayes.screening import PEOPLE, Frequencies
from bayesgui.topics.bayes.spec import Story
from bayesgui.views import theme
from bayesgui.views.plots.clipping import clipped
from bayesgui.views.plots.layer import Hover, Layer, View
from bayesgui.views.tabs.bayes.painting import write
from bayesgui.views.text import face

COLOURS = (palette.colour(1), palette.colour(0))  # the hypothesis in question, and the other

_NAMED = {"blue": 0, "orange": 1, "green": 2, "pink": 3, "yellow": 4, "purple": 6, "red": 8}
_COLUMNS, _ROWS = 25, 40
_PER_SQUARE = PEOPLE // (_COLUMNS * _ROWS)
_PALE = 0.2  # the opacity of those who had other results
_HEAD, _FOOT, _LABEL = 46, 50, 24  # heights in pixels
_LEAST_HEIGHT = _HEAD + _FOOT + 3 * _ROWS + 1  # below which it shrinks whole, or squares fade
_UNITS = (1, 5, 25, 100, 500)  # of people to a dot
_MOST_DOTS, _FEWEST_PEOPLE = 5000, 10
_LARGEST_PITCH = 26
_WRAPPED = Qt.TextFlag.TextWordWrap


def colours(story: Story) -> tuple[str, ...]:
    """Return the hypotheses' colours: their own, if that is what they are called after."""
    places = [_NAMED.get(name.casefold()) for name in story.names]
    named = tuple(palette.colour(place) for place in dict.fromkeys(places) if place is not None)
    return named if len(named) == 2 else COLOURS


class _Block(Struct, frozen=True):
    """A block is rows of square cells, filled in reading order."""

    left: float
    top: float
    columns: int
    pitch: int
    round: bool

    def boxes(self, start: float, stop: float) -> Iterator[QRectF]:
        """Yield what cells `start` to `stop` cover, the first and last perhaps in part."""
        while stop - start > 1e-6:
            row, column = divmod(start, self.columns)
            rows = 1 if column else max((stop - start) // self.columns, 1)
            width = min(self.columns - column, stop - start)
            x, y = self.left + column * self.pitch, self.top + row * self.pitch
            yield QRectF(x, y, width * self.pitch, rows * self.pitch)
            start = (row + rows) * self.columns

    def bottom(self, cells: float) -> float:
        return self.top + math.ceil(cells / self.columns) * self.pitch


class IconArray(Layer):
    def __init__(self) -> None:
        super().__init__()
        self._counts: Frequencies | None = None
        self.secret = False  # shows only the prior, since the matching squares are the answer
        self._regions: list[tuple[QRectF, str]] = []

    def set(self, counts: Frequencies) -> None:
        self._counts = counts
        self.changed()

    def hover(self, view: View, position: QPointF) -> Hover | None:
        return next((Hover(text) for box, text in self._regions if box.contains(position)), None)

    def paint(self, painter: QPainter, view: View) -> None:
        if self._counts is None:
            return
        scale = min(view.rect.height() / _LEAST_HEIGHT, 1.0)
        painter.scale(scale, scale)
        room = QRectF(view.rect.topLeft() / scale, view.rect.size() / scale)
        self._paint(painter, replace(view, rect=room), self._counts)
        self._regions = [
            (QRectF(box.topLeft() * scale, box.size() * scale), text) for box, text in self._regions
        ]

    def _paint(self, painter: QPainter, view: View, counts: Frequencies) -> None:
        self._regions, area = [], view.rect
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        room = min((area.height() - _HEAD - _FOOT) / _ROWS, 0.4 * area.width() / _COLUMNS)
        everyone = _Block(area.left(), area.top() + _HEAD, _COLUMNS, max(int(room), 2), False)
        edge = everyone.left + _COLUMNS * everyone.pitch
        left = round(max(edge, area.left() + 200) + 0.06 * area.width())
        close = QRectF(left, everyone.top, area.right() - left, _ROWS * everyone.pitch)
        self._paint_everyone(painter, view, counts, everyone, left - area.left() - 8)
        if self.secret:
            if any(counts.others):  # or the results single nobody out, and there is nothing to ask
                question = f"Of those that {counts.who}, how many {counts.story.states[0]}?"
                painter.setFont(theme.font(15))
                painter.setPen(theme.colour("muted"))
                if close.width() < close.height():  # too narrow for words, so use all the room
                    close.setLeft(edge + 12)
                painter.drawText(close, Qt.AlignmentFlag.AlignCenter | _WRAPPED, question)
            return
        if counts.posterior is None:
            write(painter, _line(close, area.top()), "None get these results", "ink", 17, True)
            return
        first, count = float(counts.others[0]), float(sum(counts.matching))
        top = everyone.top + first // (_PER_SQUARE * _COLUMNS) * everyone.pitch
        bottom = max(everyone.bottom((first + count) / _PER_SQUARE), top + 1)
        _paint_funnel(painter, QRectF(edge, top, 0, bottom - top), close)
        self._paint_close_up(painter, view, counts, counts.posterior, close)
        _paint_answer(painter, counts, counts.posterior, close)

    def _paint_everyone(
        self, painter: QPainter, view: View, counts: Frequencies, block: _Block, width: float
    ) -> None:
        column = QRectF(block.left, 0, width, 0)
        title, scale = (f"{count:,} {counts.story.things}" for count in (PEOPLE, _PER_SQUARE))
        _paint_heading(painter, column, view, title, f"Each square is {scale}")
        start = 0.0
        for side, people, pale, text in _groups(counts, self.secret):
            colour = theme.colour(colours(counts.story)[side], _PALE if pale else 1)
            stop = start + float(people) / _PER_SQUARE
            self._fill(painter, view, block, start, stop, colour, text)
            start = stop
        for side, verb in enumerate(counts.story.states):
            line = _line(column, block.top + _ROWS * block.pitch + 8 + 19 * side)
            painter.fillRect(
                QRectF(line.left(), line.top() + 5, 10, 10), QColor(colours(counts.story)[side])
            )
            everyone = formatting.decimal(counts.matching[side] + counts.others[side])
            write(painter, line.adjusted(16, 0, 0, 0), f"{everyone} {verb}")
        if counts.others[1] > PEOPLE / 3 and block.pitch >= 5 and not self.secret:
            _paint_others(painter, counts, block, counted=block.pitch >= 7)

    def _paint_close_up(
        self, painter: QPainter, view: View, counts: Frequencies, posterior: Fraction, area: QRectF
    ) -> None:
        total = counts.matching[0] + counts.matching[1]
        inner, shares = area.adjusted(8, 2, -6, -2), (float(posterior), float(1 - posterior))

        def fits(count: float, pitch: int) -> bool:
            columns = max(inner.width() // pitch, 1)
            rows = sum(math.ceil(count * share / columns) for share in shares)
            return count <= _MOST_DOTS and rows * pitch + 2 * _LABEL + 4 <= inner.height()

        if total < _FEWEST_PEOPLE:
            count, scale = 100.0, "Too few to draw, so each dot is 1% of them"
        else:
            unit = next((unit for unit in _UNITS if fits(float(total / unit), 2)), _UNITS[-1])
            count = float(total / unit)
            things = counts.story.things
            one = "one person" if things == "people" else f"one of the {things}"
            scale = f"Each dot is {one if unit == 1 else f'{unit} {things}'}"
        _paint_heading(painter, area, view, f"{formatting.decimal(total)} {counts.who}", scale)
        dots = [count * share for share in shares]
        pitch = next((pitch for pitch in range(_LARGEST_PITCH, 2, -1) if fits(count, pitch)), 2)
        y, columns = inner.top(), max(int(inner.width() // pitch), 1)
        for side, verb in enumerate(counts.story.states):
            people = counts.matching[side]
            write(painter, _line(inner, y + 2), f"{formatting.decimal(people)} {verb}", bold=True)
            block = _Block(inner.left(), y + _LABEL, columns, pitch, True)
            text = _described(people, verb, counts.who)
            self._fill(
                painter, view, block, 0, dots[side], QColor(colours(counts.story)[side]), text
            )
            y = block.bottom(dots[side]) + 4

    def _fill(
        self,
        painter: QPainter,
        view: View,
        block: _Block,
        start: float,
        stop: float,
        colour: QColor,
        text: str,
    ) -> None:
        pitch = block.pitch
        for box in block.boxes(start, stop):
            self._regions.append((box, text))
            left = block.left + (box.left() - block.left) // pitch * pitch
            whole = box.adjusted(left - box.left(), 0, 0, 0)
            with clipped(painter, box):
                if view.vector:
                    _draw_cells(painter, whole, block, colour)
                else:
                    tile = _tile(pitch, block.round, colour.rgba(), view.density)
                    painter.drawTiledPixmap(whole.adjusted(0, 0, 1, 0), tile)


def _draw_cells(painter: QPainter, box: QRectF, block: _Block, colour: QColor) -> None:
    row, cell = QPainterPath(), _cell(block.pitch, block.round)
    for column in range(math.ceil(box.width() / block.pitch - 1e-6)):
        row.addPath(cell.translated(box.left() + column * block.pitch, 0))
    for line in range(round(box.height() / block.pitch)):
        painter.fillPath(row.translated(0, box.top() + line * block.pitch), colour)


def _groups(counts: Frequencies, secret: bool) -> Iterator[tuple[int, Fraction, bool, str]]:
    """Yield each run of squares: its hypothesis, its people, whether it is pale, and its words."""
    states = counts.story.states
    if secret:
        for side, state in enumerate(states):
            total = counts.matching[side] + counts.others[side]
            yield side, total, False, f"{formatting.decimal(total)} {state}"
        return
    for side, pale in ((0, True), (0, False), (1, False), (1, True)):
        people, who = (counts.others, counts.rest) if pale else (counts.matching, counts.who)
        yield side, people[side], pale, _described(people[side], states[side], who)


def _described(people: Fraction, state: str, who: str) -> str:
    return f"{formatting.decimal(people)} {state} and {who}"


def _line(column: QRectF, top: float) -> QRectF:
    return QRectF(column.left(), top, column.width(), 20)


def _paint_heading(painter: QPainter, column: QRectF, view: View, title: str, scale: str) -> None:
    write(painter, _line(column, view.rect.top()), title, "ink", 17, True)
    write(painter, _line(column, view.rect.top() + 21), scale, "muted", 12)


def _paint_others(painter: QPainter, counts: Frequencies, block: _Block, counted: bool) -> None:
    """Paint a label on the pale squares."""
    title = f"The rest {counts.rest}" if counted else f"Pale: {counts.rest}"
    widest = _COLUMNS * block.pitch
    wanted = max(face(12, True).width(title) + 20, 164)
    box = QRectF(0, 0, min(wanted, widest), 66) if counted else QRectF(0, 0, widest, 30)
    box.moveCenter(
        QPointF(block.left + _COLUMNS * block.pitch / 2, block.top + (_ROWS - 7) * block.pitch)
    )
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour("card", 0.92))
    painter.drawRoundedRect(box, 6, 6)
    inner = box.adjusted(9, 0, -3, 0)
    write(painter, _line(inner, box.top() + 5), title, "ink", 12, counted)
    for side, verb in enumerate(counts.story.states if counted else ()):
        text = f"{formatting.decimal(counts.others[side])} {verb}"
        write(painter, _line(inner, box.top() + 23 + 17 * side), text, "muted", 12)


def _paint_funnel(painter: QPainter, mouth: QRectF, close: QRectF) -> None:
    start, end = mouth.left(), close.left()
    middle, path = (start + end) / 2, QPainterPath(mouth.topLeft())
    path.cubicTo(middle, mouth.top(), middle, close.top(), end, close.top())
    path.lineTo(end, close.bottom())
    path.cubicTo(middle, close.bottom(), middle, mouth.bottom(), start, mouth.bottom())
    painter.fillPath(path, theme.colour("wash", 0.6))
    painter.fillRect(close, theme.colour("wash", 0.6))


def _paint_answer(
    painter: QPainter, counts: Frequencies, posterior: Fraction, close: QRectF
) -> None:
    line = QRectF(close.left(), close.bottom() + 8, close.width(), 38)
    used = write(painter, line, words.percent(float(posterior)), colours(counts.story)[0], 30, True)
    rest = line.adjusted(used + 12, 0, 0, 0)
    sick, total = counts.matching[0], counts.matching[0] + counts.matching[1]
    write(painter, _line(rest, line.top()), f"of them {counts.story.states[0]}", bold=True)
    share = f"{formatting.decimal(sick)} out of {formatting.decimal(total)}"
    write(painter, _line(rest, line.top() + 18), share, "muted", 12)


def _cell(pitch: int, disc: bool) -> QPainterPath:
    path, side = QPainterPath(), pitch - max(round(pitch / 8), 1)
    radius = side / 2 if disc else side / 6
    path.addRoundedRect(QRectF(0, 0, side, side), radius, radius)
    return path


@lru_cache(maxsize=64)
def _tile(pitch: int, disc: bool, colour: int, density: float) -> QPixmap:
    """Make a tile of several cells each way, since stamping costs by the tile."""
    count = 8
    side = round(count * pitch * density)
    tile = QPixmap(side, side)
    tile.fill(Qt.GlobalColor.transparent)
    tile.setDevicePixelRatio(side / (count * pitch))
    with QPainter(tile) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        cell, fill = _cell(pitch, disc), QColor.fromRgba(colour)
        for row, column in (divmod(index, count) for index in range(count**2)):
            painter.fillPath(cell.translated(column * pitch, row * pitch), fill)
    return tile
