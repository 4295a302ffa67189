"""Each kind of block as strips, at a given width and size of type."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Protocol, cast

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from bayesgui.shell.export.pdf import tables
from bayesgui.shell.export.pdf.lines import LEADING, Strip, displayed, lines, plain
from bayesgui.views import theme, typesetting
from bayesgui.views.text import face
from bayesgui.writers import markup
from bayesgui.writers.blocks import (
    Block,
    Facts,
    Formula,
    Heading,
    Note,
    Paragraph,
    Picture,
    Room,
    Rows,
    Together,
)

# By level: the size of the type and the space above, both in the size of the text, and the colour.
_HEADINGS = {
    1: (1.85, 2.0, "ink"),
    2: (1.45, 1.5, "accent"),
    3: (1.15, 1.7, "ink"),
    4: (1.0, 0.9, "muted"),
}
_APART = 0.55  # blocks are
_RULED = 2.0  # from one line to write on to the next


class Painted(Protocol):
    """What a picture's drawing must also do, to go in a PDF."""

    def paint(self, painter: QPainter, width: float) -> None: ...


def strips(block: Block, width: float, pixels: int) -> list[Strip]:
    found = list(_strips(block, width, pixels))
    if found:
        found[0].above = max(found[0].above, _APART * pixels)
    return found


def paint_picture(picture: Picture, left: float, width: float, painter: QPainter) -> None:
    painter.translate(left, 0)
    cast(Painted, picture.drawing).paint(painter, width)


def _strips(block: Block, width: float, pixels: int) -> Iterator[Strip]:
    small = round(0.92 * pixels)
    match block:
        case Heading(text, level):
            yield from _heading([markup.Span(" ".join(text.split()))], level, width, pixels)
        case Paragraph(text) if text.strip():
            yield from plain(text, width, pixels)
        case Formula(parts):
            yield from displayed([typesetting.outline(part) for part in parts], width, pixels)
        case Facts(facts) if facts:
            yield from tables.facts(facts, width, small)
        case Rows():
            yield from tables.table(block, width, small)
        case Note(markdown):
            for passage in markup.passages(markdown):
                yield from _passage(passage, width, pixels)
        case Picture(shape=shape, share=share):
            paint = partial(paint_picture, block, (1 - share) * width / 2, share * width)
            yield Strip(share * width / shape, paint, 0.8 * pixels, 0.8 * pixels)
        case Together(blocks):
            found = [strip for each in blocks for strip in strips(each, width, pixels)]
            for strip in found[:-1]:
                strip.wished = True
            yield from found
        case Room():
            yield from _room(block, width, pixels)


def _heading(spans: Sequence[markup.Span], level: int, width: float, pixels: int) -> list[Strip]:
    size, above, colour = _HEADINGS[level]
    bold = [markup.Span(span.text, span.kind, True, span.italic) for span in spans]
    found = lines(bold, width, round(size * pixels), colour)
    found[0].above = above * pixels
    for strip in found:
        strip.kept = True
    return found


def _passage(passage: markup.Passage, width: float, pixels: int) -> list[Strip]:
    if passage.kind == "heading":
        return _heading(passage.spans, 4, width, pixels)
    if passage.kind == "formula" and (set_ := typesetting.guarded_outline(passage.spans[0].text)):
        return displayed([set_], width, pixels)
    indent = 1.6 * pixels * (passage.depth + 1) if passage.kind == "item" else 0
    found = lines(passage.spans, width - indent, pixels)
    found[0].above = {"code": 0, "item": _APART / 2}.get(passage.kind, _APART) * pixels
    for strip in found:
        strip.indent = indent
    if passage.kind == "item":
        first, marker = found[0].paint, passage.marker or "•"

        def paint(painter: QPainter) -> None:
            painter.setFont(theme.font(pixels))
            painter.setPen(theme.colour("ink"))
            left = -face(pixels).width(marker) - pixels / 2
            painter.drawText(QPointF(left, 1.06 * pixels), marker)
            first(painter)

        found[0].paint = paint
    return found


def _room(room: Room, width: float, pixels: int) -> list[Strip]:
    def rule(left: float, right: float, y: float, painter: QPainter) -> None:
        painter.setPen(theme.pen("edge", 0.8))
        painter.drawLine(QLineF(left, y, right, y))

    def box(text: Strip, painter: QPainter) -> None:
        painter.setPen(theme.pen("muted", 1))
        painter.drawRect(QRectF(-1.4 * pixels, 0.3 * pixels, 0.8 * pixels, 0.8 * pixels))
        text.paint(painter)

    def beside(text: Strip, painter: QPainter) -> None:
        painter.translate(0, -text.height)
        box(text, painter)

    found: list[Strip] = []
    widths = [face(pixels).width(choice) + 3.5 * pixels for choice in room.choices]
    start = face(pixels, True).width(room.prompt) + 3 * pixels
    inline = bool(room.prompt) and start + sum(widths) < width  # the choices follow the prompt
    if room.prompt:
        prompt = plain(room.prompt, width if room.choices else 0.65 * width, pixels, bold=True)
        prompt[0].above, found = pixels, found + prompt
        if not room.choices:
            left = min(face(pixels, True).width(room.prompt), 0.65 * width) + pixels
            found.append(Strip(0, partial(rule, left, left + 0.3 * width, -0.2 * pixels)))
    for choice, left in zip(room.choices, accumulate(widths, initial=start), strict=False):
        first, *others = plain(choice, width - LEADING * pixels, pixels)
        if inline:
            found.append(Strip(0, partial(beside, first), indent=left))
            continue
        for strip in (Strip(first.height, partial(box, first), 0.15 * pixels), *others):
            strip.indent = 1.5 * pixels
            found.append(strip)
    tall = _RULED * pixels
    ruled = partial(rule, 0, width, tall - 1)
    found += [Strip(tall, ruled, fills=True) for _ in range(room.lines)]
    for strip in found[:-1]:
        strip.kept = True
    return found
