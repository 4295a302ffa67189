"""Plain text on a plot: labels at points, and a legend."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from bayesgui.arrays import Floats
from bayesgui.views import theme
from bayesgui.views.plots import symbols
from bayesgui.views.plots.layer import Layer, View
from bayesgui.views.text import elided, face

_PIXELS = 12
_MOST_AVOIDED = 500  # points that a legend looks at
_LINE, _MOST_LINES = 18, 3  # of the keys under a figure


class Tag(Struct, frozen=True):
    x: float
    y: float
    text: str
    colour: str = "ink"
    side: tuple[int, int] = (0, 0)  # of its point: (1, 0) is to the right, (0, 1) above
    bold: bool = False
    backed: bool = False  # by the card's colour, where a curve may pass behind it


class Tags(Layer):
    """Labels are nudged inside the plot; one that would cover an earlier one is left out."""

    def __init__(self) -> None:
        super().__init__()
        self._tags: Sequence[Tag] = ()

    def set(self, tags: Sequence[Tag]) -> None:
        self._tags = tags
        self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        area, placed = view.rect, list[QRectF]()
        for tag in self._tags:
            font, at = theme.font(_PIXELS, tag.bold), view.point(tag.x, tag.y)
            box = QRectF(QPointF(), QFontMetricsF(font).size(0, tag.text))
            box.moveCenter(
                at
                + QPointF(
                    tag.side[0] * (box.width() / 2 + 6), -tag.side[1] * (box.height() / 2 + 3)
                )
            )
            box.moveLeft(max(min(box.left(), area.right() - box.width()), area.left()))
            box.moveTop(max(min(box.top(), area.bottom() - box.height()), area.top()))
            if area.adjusted(-1, -1, 1, 1).contains(at) and not any(map(box.intersects, placed)):
                placed.append(box.adjusted(-3, 2, 3, -2))  # lines may share their leading
                if tag.backed:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(theme.colour("card", 0.85))
                    painter.drawRoundedRect(box.adjusted(-3, -1, 3, 1), 4, 4)
                painter.setFont(font)
                painter.setPen(theme.colour(tag.colour))
                painter.drawText(
                    box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, tag.text
                )


class Key(Struct, frozen=True):
    text: str
    colour: str
    shape: int | None = None  # a class's symbol, or a stretch of line without one
    dashed: bool = False
    heading: bool = False  # says what the keys after it are of, and has no mark


def headed(label: str, keys: Iterable[Key]) -> list[Key]:
    """Return the keys of a label's classes under its name, since "0" and "yes" say little."""
    return [Key(f"{label}:", "muted", heading=True), *keys]


class Legend(Layer):
    def __init__(self, right: bool = False, bottom: bool = False) -> None:
        super().__init__()
        self._across, self._bottom = float(right), bottom
        self._keys: Sequence[Key] = ()
        self._avoided: tuple[Floats, Floats] = np.empty(0), np.empty(0)

    def set(self, keys: Sequence[Key]) -> None:
        self._keys = keys
        self.changed()

    def avoid(self, x: Floats, y: Floats) -> None:
        """Leave the usual place for one that covers fewer of these points."""
        some = slice(None, None, len(x) // _MOST_AVOIDED + 1)
        self._avoided = x[some], y[some]
        self.changed()

    def move_to(self, across: float) -> None:
        """Move the legend across, from 0 at the left edge to 1 at the right."""
        self._across = across
        self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        if not self._keys:
            return
        painter.setFont(theme.font(_PIXELS))
        metrics, area, line = painter.fontMetrics(), view.rect.adjusted(6, 2, -4, -6), 18
        room = max(int(area.height() / line / 1.5), 2) + sum(key.heading for key in self._keys)
        keys = self._keys if len(self._keys) <= room else self._keys[: room - 1]
        texts = [elided(metrics, key.text, 190) for key in keys]
        if len(keys) < len(self._keys):
            texts.append(f"and {len(self._keys) - len(keys):,} more")
        box = QRectF(0, 0, max(map(metrics.horizontalAdvance, texts)) + 36, line * len(texts) + 6)
        box = self._placed(box, area, view)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("card", 0.85))
        painter.drawRoundedRect(box, 5, 5)
        painter.translate(box.left() + 14, box.top() + 3 + line / 2)
        for index, text in enumerate(texts):
            heading = index < len(keys) and keys[index].heading
            if index < len(keys):
                _paint_key(painter, keys[index])
            painter.setPen(theme.colour("muted" if heading else "ink"))
            place = QRectF(-6 if heading else 15, -line / 2, box.width(), line)
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, text)
            painter.translate(0, line)

    def _placed(self, box: QRectF, area: QRectF, view: View) -> QRectF:
        x, y = view.px(self._avoided[0]), view.py(self._avoided[1])

        def covered(place: QRectF) -> int:
            near = place.adjusted(-6, -6, 6, 6)
            across = (near.left() < x) & (x < near.right())
            return int(np.count_nonzero(across & (near.top() < y) & (y < near.bottom())))

        spare = area.size() - box.size()
        shares = (self._across, self._bottom), (0, 0), (1, 0), (0.6, 0), (1, 1)
        places = (
            box.translated(area.topLeft() + QPointF(across * spare.width(), down * spare.height()))
            for across, down in shares
        )
        return min(places, key=covered)


def keys_height(keys: Sequence[Key], width: float) -> float:
    """Return the height that `paint_keys` takes in an area this wide."""
    return len(_in_lines(keys, width)) * _LINE + 4 if keys else 0


def _in_lines(keys: Sequence[Key], room: float) -> list[list[tuple[Key | None, str, float]]]:
    """Break the keys into lines of marks, texts and widths."""
    small = face(_PIXELS)
    lines: list[list[tuple[Key | None, str, float]]] = []
    for done, key in enumerate(keys):
        text = small.elided(key.text, min(240, room - 40))
        width = small.width(text) + (10 if key.heading else 40)
        if not lines or sum(each[2] for each in lines[-1]) + width > room:
            if len(lines) == _MOST_LINES:
                _end_with_count(lines[-1], len(keys) - done, room)
                break
            lines.append([])
        lines[-1].append((key, text, width))
    return lines


def _end_with_count(line: list[tuple[Key | None, str, float]], more: int, room: float) -> None:
    """Give up the line's last keys, to say how many there are besides."""
    width = face(_PIXELS).width(f"and {more + len(line):,} more") + 40
    while line and sum(each[2] for each in line) + width > room:
        line.pop()
        more += 1
    line.append((None, f"and {more:,} more", width))


def paint_keys(painter: QPainter, keys: Sequence[Key], area: QRectF) -> float:
    """Draw keys in centred lines along the bottom of `area`, and return the height they take."""
    small, lines = face(_PIXELS), _in_lines(keys, area.width())
    for number, line in enumerate(lines):
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(small.font)
        left = area.center().x() - sum(each[2] for each in line) / 2
        painter.translate(left + 18, area.bottom() - (len(lines) - number - 0.5) * _LINE)
        for mark, text, width in line:
            if mark:
                _paint_key(painter, mark)
            heading = mark is not None and mark.heading
            painter.setPen(theme.colour("muted" if heading else "ink"))
            painter.drawText(QPointF(-10 if heading else 14, small.drop), text)
            painter.translate(width, 0)
        painter.restore()
    return keys_height(keys, area.width())


def _paint_key(painter: QPainter, key: Key) -> None:
    """Draw a key's line or symbol about the origin."""
    if key.heading:
        return
    if key.shape is None:
        painter.setPen(theme.pen(key.colour, 2, dashed=key.dashed))
        painter.drawLine(-10, 0, 10, 0)
    else:
        symbols.paint_symbol(
            painter, key.shape, 4.5, theme.colour(key.colour), theme.colour("card")
        )
