"""Text and formulas, cut into the strips that pages are filled with."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QFont,
    QPainter,
    QTextCharFormat,
    QTextLayout,
    QTextLine,
    QTextOption,
)

from bayesgui.views import theme, typesetting
from bayesgui.views.text import face
from bayesgui.views.typesetting import Outline
from bayesgui.writers.markup import Span, runs_leftwards

LEADING = 1.42  # a line's height, in the size of its type
_SLOT = "\u00a0"  # is widened to hold a formula's place in its line
_FORMULA_SIZE = 1.14  # Inter is large for its size
_GAP = 5.0  # between a formula's parts, at the typesetter's size


@dataclass
class Strip:
    """A slice across the page that is never broken, such as a line of text or a picture."""

    height: float
    paint: Callable[[QPainter], None]  # from its top left corner
    above: float = 0.0  # the space before it, except at the top of a page
    below: float = 0.0  # the larger of this and the next one's `above` is left
    kept: bool = False  # on the same page as the next
    wished: bool = False  # likewise, unless that would take more than a page
    fills: bool = False  # is repeated to the foot of the page, if nothing follows it there
    heads: Sequence["Strip"] = ()  # repeated over it if it begins a page
    indent: float = 0.0


def gap(before: Strip, strip: Strip) -> float:
    return max(before.below, strip.above)


def height_of(column: Sequence[Strip]) -> float:
    return sum(strip.height for strip in column) + sum(gap(*pair) for pair in pairwise(column))


def paint_column(painter: QPainter, column: Sequence[Strip], room: QRectF) -> float:
    """Paint strips down `room`, shrunk if they are too tall, and return where they end."""
    tall, y = height_of(column), 0.0
    scale = min(room.height() / max(tall, 1), 1)
    for place, strip in enumerate(column):
        y += column[place - 1].height + gap(column[place - 1], strip) if place else 0
        painter.save()
        painter.translate(room.topLeft())
        painter.scale(scale, scale)
        painter.translate(strip.indent, y)
        strip.paint(painter)
        painter.restore()
    return room.top() + tall * scale


def plain(
    text: str, width: float, pixels: int, colour: str = "ink", bold: bool = False
) -> list[Strip]:
    return lines([Span(" ".join(text.split()), bold=bold)], width, pixels, colour)


def lines(spans: Sequence[Span], width: float, pixels: int, colour: str = "ink") -> list[Strip]:
    """Wrap the spans to `width`. Qt shapes each script, and finds a font for it."""
    text, length, ranges = "", 0, []
    formulas: list[tuple[int, Outline, float]] = []  # each one's place in the text, and its scale
    for span in spans:
        font, shown = _font(span, pixels), span.text
        if span.kind == "formula":
            outline = typesetting.guarded_outline(rf"\textstyle {span.text}")
            shown = _SLOT if outline else f"${span.text}$"
            if outline:
                scale = min(_scale(pixels), (width - 2) / outline.box.width())
                spare = outline.box.width() * scale - face(pixels).width(_SLOT)
                font = QFont(theme.font(pixels))
                font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, spare)
                formulas.append((length, outline, scale))
        styled, form = QTextLayout.FormatRange(), QTextCharFormat()
        form.setFont(font)
        styled.start, styled.length, styled.format = length, _units(shown), form
        ranges.append(styled)
        text, length = text + shown, length + styled.length
    layout, option = QTextLayout(text, theme.font(pixels)), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    leftwards, ways = runs_leftwards(text), Qt.LayoutDirection
    option.setTextDirection(ways.RightToLeft if leftwards else ways.LeftToRight)
    layout.setTextOption(option)
    layout.setFormats(ranges)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
    layout.endLayout()
    if leftwards and layout.lineCount() > 1:  # a single line stays beside its bullet or box
        option.setAlignment(Qt.AlignmentFlag.AlignRight)
        layout.setTextOption(option)
    strips = [_line(layout, n, formulas, pixels, colour) for n in range(layout.lineCount())]
    if len(strips) > 1:  # no line is left alone at either end of a page
        strips[0].kept = strips[-2].kept = True
    return strips


def displayed(outlines: Sequence[Outline], width: float, pixels: int) -> list[Strip]:
    """Centre a formula's parts, on as many lines as they need. One that is too wide is shrunk."""
    rows: list[list[Outline]] = []
    for part in outlines:
        if not rows or _across([*rows[-1], part]) * _scale(pixels) > width:
            rows.append([])
        rows[-1].append(part)
    strips = []
    for row in rows:
        scale = min(_scale(pixels), width / _across(row))
        top, bottom = min(part.box.top() for part in row), max(part.box.bottom() for part in row)
        x, placed = (width - _across(row) * scale) / 2, []
        for part in row:
            placed.append((QPointF(x, -top * scale), part, scale))
            x += (part.box.width() + _GAP) * scale
        paint = partial(_paint_formulas, placed, "ink")
        space = 0.6 * pixels
        strips.append(Strip((bottom - top) * scale, paint, space, space, row is not rows[-1]))
    return strips


def unprintable(letters: Iterable[str]) -> list[str]:
    """Return those that no installed font has."""

    def lacking(letter: str) -> bool:
        layout = QTextLayout(letter, theme.font())
        layout.beginLayout()
        layout.createLine()
        layout.endLayout()
        return any(0 in run.glyphIndexes() for run in layout.glyphRuns())

    rare = (letter for letter in letters if letter.isprintable() and not letter.isascii())
    return sorted(filter(lacking, rare))


def _line(
    layout: QTextLayout,
    number: int,
    formulas: Sequence[tuple[int, Outline, float]],
    pixels: int,
    colour: str,
) -> Strip:
    line = layout.lineAt(number)
    within = [each for each in formulas if 0 <= each[0] - line.textStart() < line.textLength()]
    ascent = max([1.06 * pixels, *(-outline.box.top() * scale for _, outline, scale in within)])
    drops = (outline.box.bottom() * scale for _, outline, scale in within)
    placed = [(QPointF(_left(line, at), ascent), outline, scale) for at, outline, scale in within]

    def paint(painter: QPainter) -> None:
        painter.setPen(theme.colour(colour))
        layout.lineAt(number).draw(painter, QPointF(0, ascent - line.ascent()))
        _paint_formulas(placed, colour, painter)

    return Strip(ascent + max([(LEADING - 1.06) * pixels, *drops]), paint)


def _left(line: QTextLine, at: int) -> float:
    """Return the left edge of a letter, whichever way its line runs."""
    edges = line.cursorToX(at), line.cursorToX(at, QTextLine.Edge.Trailing)
    return float(min(edge[0] for edge in edges))  # type: ignore[index]


def _paint_formulas(
    placed: Sequence[tuple[QPointF, Outline, float]], colour: str, painter: QPainter
) -> None:
    for baseline, outline, scale in placed:
        painter.save()
        painter.translate(baseline)
        painter.scale(scale, scale)
        painter.translate(-outline.box.left(), 0)
        painter.fillPath(outline.path, theme.colour(colour))
        painter.restore()


def _font(span: Span, pixels: int) -> QFont:
    font = theme.font(pixels, span.bold)
    if span.italic or span.kind == "code":
        font = QFont(font)
        font.setItalic(span.italic)
        if span.kind == "code":
            font.setFamilies(["DejaVu Sans Mono", "Menlo", "Consolas", "monospace"])
    return font


def _scale(pixels: int) -> float:
    return _FORMULA_SIZE * pixels / typesetting.SIZE


def _across(row: Sequence[Outline]) -> float:
    return max(sum(part.box.width() + _GAP for part in row) - _GAP, 1)


def _units(text: str) -> int:
    """Return the length in UTF-16, which is how Qt counts."""
    return len(text.encode("utf-16-le", "replace")) // 2
