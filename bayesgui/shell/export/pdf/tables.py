"""Tables and lists of facts as strips. A long cell wraps, and a wide table is split."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from bayesgui import words
from bayesgui.protocol.report import Fact
from bayesgui.shell.export.pdf.lines import LEADING, Strip, lines, plain
from bayesgui.views import theme
from bayesgui.views.text import face
from bayesgui.writers.blocks import Rows
from bayesgui.writers.markup import Span

_SHORT = 15  # rows of a table that is kept on one page
_LEAST_TOGETHER = 3  # rows at either end of a longer one
_GUTTER = 1.3  # between columns, in the size of the type


def table(rows: Rows, width: float, pixels: int) -> Iterator[Strip]:
    gutter = _GUTTER * pixels
    least = _widths(rows, width, pixels, wrapped=True)
    for piece in rows.pieces(width + gutter, [each + gutter for each in least]):
        widths = _widths(piece, width, pixels, wrapped=False)
        room = width - gutter * (len(widths) - 1)
        if sum(widths) > room:  # each column that wraps gets a share of what is spare
            narrow = _widths(piece, width, pixels, wrapped=True)
            share = max(room - sum(narrow), 0) / max(sum(widths) - sum(narrow), 1)
            widths = [low + share * (high - low) for low, high in zip(narrow, widths, strict=True)]
        yield from _piece(piece, widths, width, pixels)


def facts(found: Sequence[Fact], width: float, pixels: int) -> Iterator[Strip]:
    """Set names beside their values; in two columns of them, if all are short."""
    measure, gutter = face(pixels).width, _GUTTER * pixels
    cells = [[fact.name, fact.text] for fact in found]
    named = min(max(measure(name) for name, _ in cells) + 1, 0.45 * width)
    widths = [named, width - named - gutter]
    if len(cells) > 3 and named + 2 * gutter + max(measure(text) for _, text in cells) < width / 2:
        half, widths = (len(cells) + 1) // 2, [named, width / 2 - named - 2 * gutter] * 2
        cells = [a + b for a, b in zip(cells[:half], [*cells[half:], ["", ""]], strict=False)]
    colours, left = ["muted", "ink"] * 2, [False] * 4
    rows = [_row(row, widths, left, colours, pixels) for row in cells]
    yield from _held(rows)


def _widths(rows: Rows, room: float, pixels: int, wrapped: bool) -> list[float]:
    """Return each column's width. With `wrapped`, a heading needs only that of its longest word."""
    cell, heading, widths = face(pixels).width, face(pixels, True).width, []
    for title, *column in zip(*rows.cells, strict=True):
        titles = title.split() if wrapped else [title]
        widest = max([*map(heading, titles), *map(cell, set(column))], default=0) + 1
        widths.append(min(widest, (room - _GUTTER * pixels) / 2) if wrapped else widest)
    return widths


def _piece(rows: Rows, widths: Sequence[float], width: float, pixels: int) -> Iterator[Strip]:
    titles, *cells = rows.cells
    across = sum(widths) + _GUTTER * pixels * (len(widths) - 1)
    colours = ["ink"] * len(widths)
    heads = [*_row(titles, widths, rows.numeric, colours, pixels, True), _rule(across)]
    caption = plain(words.capitalised(rows.caption), width, pixels, "muted")
    caption[0].above = 0.9 * pixels
    for strip in (*caption, *heads):
        strip.kept = True
        yield strip
    body = _held([_row(row, widths, rows.numeric, colours, pixels) for row in cells])
    for strip in body:
        strip.heads = heads
    if body:
        body[-1].kept = True
    yield from (*body, _rule(across))


def _held(rows: Sequence[list[Strip]]) -> list[Strip]:
    """Keep a short table whole, and a few rows together at each end of a long one."""
    for place, row in enumerate(rows[:-1]):
        from_end = min(place + 1, len(rows) - 1 - place)
        row[-1].kept = len(rows) <= _SHORT or from_end < _LEAST_TOGETHER
    return [strip for row in rows for strip in row]


def _row(
    cells: Sequence[str],
    widths: Sequence[float],
    right: Sequence[bool],
    colours: Sequence[str],
    pixels: int,
    bold: bool = False,
) -> list[Strip]:
    """Return a strip for each line of the row. Cells that fit are written without a layout."""
    measure = face(pixels, bold).width
    lefts = accumulate((width + _GUTTER * pixels for width in widths), initial=0.0)
    short: list[tuple[QPointF, str, str]] = []
    long: list[tuple[float, list[Strip]]] = []
    for cell, left, width, to_right, colour in zip(
        cells, lefts, widths, right, colours, strict=False
    ):
        text = " " * (len(cell) - len(cell.lstrip(" "))) + " ".join(cell.split())
        spare = width - measure(text)
        if spare >= 0:
            short.append((QPointF(left + (spare if to_right else 0), 1.06 * pixels), text, colour))
        else:
            long.append((left, lines([Span(text, bold=bold)], width, pixels, colour)))

    def paint(number: int, painter: QPainter) -> None:
        painter.setFont(theme.font(pixels, bold))
        for at, text, colour in () if number else short:
            painter.setPen(theme.colour(colour))
            painter.drawText(at, text)
        for left, wrapped in long:
            if number < len(wrapped):
                painter.translate(left, 0)
                wrapped[number].paint(painter)
                painter.translate(-left, 0)

    count = max((len(wrapped) for _, wrapped in long), default=1)
    return [Strip(LEADING * pixels, partial(paint, n), kept=n < count - 1) for n in range(count)]


def _rule(across: float) -> Strip:
    def paint(painter: QPainter) -> None:
        painter.setPen(theme.pen("edge", 0.8))
        painter.drawLine(QLineF(0, 2, across, 2))

    return Strip(4, paint)
