"""A note's Markdown, read into passages of styled spans that every format can set."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

FORMULA = re.compile(r"\$\$(.+?)\$\$|(?<![\\\w])\$(?=\S)([^$\n]+)(?<=\S)\$(?!\d)", re.DOTALL)

_TOKEN = re.compile(
    rf"{FORMULA.pattern}|\\([!-/:-@\[-`{{-~])|`([^`]+)`|(\*{{1,3}}|_{{1,3}})"
    r"|!?\[([^\[\]]*)\]\(([^()\s]*)\)",
    re.DOTALL,
)
_FENCED = re.compile(r"^ *```.*\n((?:.*\n)*?) *``` *$", re.MULTILINE)
_OPENING = re.compile(r"( *)(#{1,6}|[-*+]|\d{1,9}[.)]) +(.*)")


class Span(Struct, frozen=True):
    text: str
    kind: Literal["text", "code", "formula"] = "text"
    bold: bool = False
    italic: bool = False


class Passage(Struct, frozen=True):
    spans: tuple[Span, ...]
    kind: Literal["text", "heading", "item", "code", "formula"] = "text"  # code is one line of it
    marker: str = ""  # an item's number with its point, or nothing for a bullet
    depth: int = 0  # of an item within others


def runs_leftwards(text: str) -> bool:
    """Say whether most of the letters are read from the right. The first may be only a name's."""
    sides = [] if text.isascii() else list(map(unicodedata.bidirectional, text))
    return sides.count("R") + sides.count("AL") > sides.count("L")


def passages(markdown: str) -> Iterator[Passage]:
    """Read paragraphs, headings, lists, code and formulas. Anything else is plain text."""
    for index, piece in enumerate(_FENCED.split(markdown)):
        if index % 2:
            yield from (Passage((Span(line, "code"),), "code") for line in piece.splitlines())
        else:
            for form, text in _paragraphs(piece):
                yield from _around_formulas(form, text)


def _paragraphs(markdown: str) -> list[tuple[Passage, str]]:
    """Return each paragraph's form, which has no spans yet, and its text on one line."""
    found: list[tuple[Passage, str]] = []
    running = False
    for line in markdown.splitlines():
        within = running and found[-1][1].count("$$") % 2  # where "+ x" is no item
        if not within and (opening := _OPENING.fullmatch(line)):
            indent, mark, text = opening.groups()
            item = Passage((), "item", mark if mark[0].isdigit() else "", min(len(indent) // 2, 3))
            running = mark[0] != "#"
            found.append((item if running else Passage((), "heading"), text))
        elif not line.strip():
            running = False
        elif running:
            found[-1] = found[-1][0], f"{found[-1][1]} {line.strip()}"
        else:
            found.append((Passage(()), line.strip().removeprefix("> ")))
            running = True
    return found


def _around_formulas(form: Passage, text: str) -> Iterator[Passage]:
    """Give each displayed formula a passage of its own."""
    displayed = [found for found in FORMULA.finditer(text) if found[1]]
    starts = [0, *(found.end() for found in displayed)]
    for start, found in zip(starts, [*displayed, None], strict=True):
        if words := text[start : found.start() if found else None].strip():
            yield replace(form, spans=_spans(words))
            form = Passage(())
        if found:
            yield Passage((Span(found[1].strip(), "formula"),), "formula")


def _spans(text: str) -> tuple[Span, ...]:
    spans: list[Span] = []
    opened: dict[str, int] = {}  # the place of each mark of emphasis that is not yet closed
    end = 0
    for token in _TOKEN.finditer(text):
        _, formula, escaped, code, mark, label, address = token.groups()
        spans.append(Span(text[end : token.start()]))
        end = token.end()
        before, after = text[token.start() - 1 : token.start()], text[end : end + 1]
        if formula or code:
            spans.append(Span(formula or code, "formula" if formula else "code"))
        elif not mark:
            spans.append(Span(escaped or (f"{label} ({address})" if address else token[0])))
        elif mark in opened and before.strip() and not (mark[0] == "_" and after.isalnum()):
            first = opened.pop(mark)
            style = {"bold": True} if len(mark) > 1 else {}
            style |= {"italic": True} if len(mark) != 2 else {}
            spans[first:] = [Span(""), *(replace(span, **style) for span in spans[first + 1 :])]
        else:
            if after.strip() and not (mark[0] == "_" and before.isalnum()):
                opened[mark] = len(spans)
            spans.append(Span(mark))
    return _joined([*spans, Span(text[end:])])


def _joined(spans: list[Span]) -> tuple[Span, ...]:
    """Join neighbours of one style, and drop those that are empty."""
    joined: list[Span] = []
    for span in filter(lambda span: span.text, spans):
        if joined and span.kind == "text" and replace(joined[-1], text=span.text) == span:
            joined[-1] = replace(span, text=joined[-1].text + span.text)
        else:
            joined.append(span)
    return tuple(joined)
