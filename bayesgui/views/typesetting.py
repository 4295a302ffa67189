"""LaTeX as outlines to paint.

Laying out a formula takes ziamath a whole frame, so it is laid out once with zeros for its digits,
which are all one width, and the real digits are stamped over the zeros' places.
"""

import html
import re
from functools import cache, lru_cache
from itertools import accumulate, count
from xml.etree.ElementTree import Element

from msgspec import Struct
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainterPath, QTransform

from bayesgui.views import theme

SIZE = 18.0  # pixels
_LONGEST, _DEEPEST = 600, 7  # typesetting takes twice as long for each level of nesting

_NUMBER = re.compile(r"<mn>(\d[\d.]+)</mn>")
# Spaces that lead a text are set as one ordinary gap.
_LEADING_SPACE = re.compile(r"<mtext>(?:&#x0*A0;|\s)+")
_TOKEN = re.compile(r"<(mi|mo|mtext)\b[^>]*>([^<]+)</\1>")
_COMMAND = re.compile(r"([MLQCZ])([^MLQCZ]*)")


class Outline(Struct, frozen=True):
    path: QPainterPath  # with its baseline at y = 0
    box: QRectF


class _Stencil(Struct, frozen=True):
    path: QPainterPath
    box: QRectF
    slots: list[list[QTransform]]  # for each number, where each of its characters goes


@lru_cache(maxsize=256)
def outline(latex: str) -> Outline:
    markup, order = _markup(latex), count(1)
    # A colour of its own tells each number's glyphs from the rest in the drawing.
    stencil = _stencil(
        _NUMBER.sub(
            lambda found: (
                f'<mn mathcolor="#{next(order):06d}">{re.sub(r"[0-9]", "0", found[1])}</mn>'
            ),
            markup,
        )
    )
    numbers = [number.replace(".", "") for number in _NUMBER.findall(markup)]
    if list(map(len, numbers)) != list(map(len, stencil.slots)):
        numbers, stencil = [], _stencil(markup)  # a digit's place was lost, so set the real ones
    path = QPainterPath(stencil.path)
    for number, slots in zip(numbers, stencil.slots, strict=False):
        for digit, slot in zip(number, slots, strict=True):
            path.addPath(slot.map(_digits()[int(digit)]))
    return Outline(path, stencil.box)


def guarded_outline(latex: str) -> Outline | None:
    """Typeset a user's formula, or return None for one that must be shown as it was typed."""
    marks = re.findall(r"[{}]|\\left|\\right|\\begin|\\end", latex)
    depth = max(
        accumulate(1 if mark in ("{", r"\left", r"\begin") else -1 for mark in marks), default=0
    )
    if len(latex) > _LONGEST or depth > _DEEPEST or re.search(r"\\(def|(re)?new|Declare)", latex):
        return None
    try:
        found = _with_foreign_letters(latex) or outline(latex)
    except Exception:  # the typesetter has no error of its own for bad input
        return None
    return found if 0 < found.box.width() < 3000 and 0 < found.box.height() < 600 else None


@lru_cache(maxsize=64)
def _with_foreign_letters(latex: str) -> Outline | None:
    """Set any words that the mathematical font lacks in the text's font, over a zero's place."""
    from ziamath.zmath import loadedfonts

    font, zero, texts = theme.font(round(0.9 * SIZE)), _digits()[0], list[str]()

    def stand_in(found: re.Match[str]) -> str:
        text = html.unescape(found[2])
        if all(map(loadedfonts["default"].glyphindex, text)):
            return found[0]
        texts.append(text)
        rest = QFontMetricsF(font).horizontalAdvance(text) - zero.boundingRect().right()
        mark = f'<mn mathcolor="#{len(texts):06d}">0</mn>'
        return f'<mrow>{mark}<mspace width="{max(rest, 0):.1f}px"/></mrow>'

    markup = "" if latex.isascii() else _TOKEN.sub(stand_in, _markup(latex))
    if not texts:
        return None
    stencil, letters = _stencil(markup), QPainterPath()
    for text, (slot,) in zip(texts, stencil.slots, strict=True):
        word = QPainterPath()
        word.addText(0, 0, font, text)
        letters.addPath(slot.map(word))
    path = QPainterPath(stencil.path)
    path.addPath(letters)
    return Outline(path, stencil.box.united(letters.boundingRect()))


def _markup(latex: str) -> str:
    from ziamath.tex import tex2mml

    spaced = _LEADING_SPACE.sub('<mspace width="0.25em"/><mtext>', tex2mml(latex))
    return spaced.replace("<mtext></mtext>", "")


@lru_cache(maxsize=512)
def _stencil(markup: str) -> _Stencil:
    drawing = _drawing(markup)
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    slots: list[list[QTransform]] = [[] for _ in range(markup.count('<mn mathcolor="#0'))]
    zero = _digits()[0].boundingRect()
    for element in drawing.iter():
        if element.tag == "rect":
            path.addRect(*(float(element.attrib[key]) for key in ("x", "y", "width", "height")))
        elif element.tag == "path":
            glyph, fill = _path(element), element.get("fill", "")
            place = glyph.boundingRect()
            if fill.startswith("#0") and place.height() > 1.2 * place.width():  # not the point
                scale = place.height() / zero.height()
                shift = place.center() - zero.center() * scale
                slots[int(fill[1:]) - 1].append(
                    QTransform(scale, 0, 0, scale, shift.x(), shift.y())
                )
            else:
                path.addPath(glyph)
    return _Stencil(path, QRectF(*map(float, drawing.attrib["viewBox"].split())), slots)


@cache
def _digits() -> list[QPainterPath]:
    drawings = (_drawing(f"<math><mn>{digit}</mn></math>") for digit in range(10))
    return [_path(next(drawing.iter("path"))) for drawing in drawings]


def _drawing(markup: str) -> Element:
    from ziamath.config import config
    from ziamath.zmath import Math

    config.svg2 = False  # plain paths, not symbols
    config.math.color = ""  # or a space would give its colour to the digit before it
    drawing: Element = Math(markup, size=SIZE).svgxml()
    return drawing


def _path(element: Element) -> QPainterPath:
    path = QPainterPath()
    draw = {"M": path.moveTo, "L": path.lineTo, "Q": path.quadTo, "C": path.cubicTo}
    for command, numbers in _COMMAND.findall(element.attrib["d"]):
        if command == "Z":
            path.closeSubpath()
        else:
            draw[command](*map(float, numbers.replace(",", " ").split()))  # type: ignore[operator]
    return path
