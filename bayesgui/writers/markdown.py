"""Blocks as Markdown, with formulas between $$, and a rule between slides."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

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
    Slide,
    Together,
)

_ROOM = 140
_BLANK = "\\_" * 24


def as_markdown(blocks: Iterable[Block], files: Mapping[Picture, str] | None = None) -> str:
    """`files` says where each picture is."""
    parts = filter(None, (part for block in blocks for part in _parts(block, files or {})))
    return "\n\n".join(parts).removeprefix("---\n\n") + "\n"


def _parts(block: Block, files: Mapping[Picture, str]) -> Iterator[str]:
    match block:
        case Heading(text, level):
            yield f"{'#' * level} {_escaped(text)}"
        case Paragraph(text):
            yield _escaped(text)
        case Formula(parts):
            yield f"$$\n{' '.join(parts)}\n$$"
        case Facts(facts):
            yield "\n".join(f"- {_escaped(fact.name)}: {_escaped(fact.text)}" for fact in facts)
        case Rows():
            for piece in block.pieces(_ROOM):
                head, *body = (" | ".join(map(_escaped, row)) for row in piece.cells)
                rule = " | ".join("---:" if right else "---" for right in piece.numeric)
                yield f"{_escaped(piece.caption)}:"
                yield "\n".join(f"| {line} |" for line in (head, rule, *body))
        case Note(markdown):  # written afresh, so that what the window shows as text stays text
            for code, run in groupby(markup.passages(markdown), lambda each: each.kind == "code"):
                written = map(_passage, run)
                yield from ["\n".join(["```", *written, "```"])] if code else written
        case Picture(description):
            yield f"![{_escaped(description)}]({files[block]})"
        case Room(lines, prompt, choices):
            if prompt:
                yield f"**{_escaped(prompt)}** {'' if choices else _BLANK}".strip()
            yield "\n".join(f"- [ ] {_escaped(choice)}" for choice in choices)
            yield from ["&nbsp;"] * lines
        case Together(blocks):
            yield from (part for each in blocks for part in _parts(each, files))
        case Slide(title, blocks, picture):
            yield "---"
            inner = Heading(title, 2 if blocks or picture else 1), *blocks, picture
            yield from (part for each in inner if each for part in _parts(each, files))


def _passage(passage: markup.Passage) -> str:
    if passage.kind == "formula":
        return f"$$\n{passage.spans[0].text}\n$$"
    if passage.kind == "code":
        return passage.spans[0].text
    text = "".join(map(_span, passage.spans))
    if passage.kind == "item":
        return f"{'   ' * passage.depth}{passage.marker or '-'} {text}"
    return f"#### {text}" if passage.kind == "heading" else text


def _span(span: markup.Span) -> str:
    if span.kind != "text":
        return f"${span.text}$" if span.kind == "formula" else f"`{span.text}`"
    if not (text := _escaped(span.text)):
        return " "
    mark = "*" * (2 * span.bold + span.italic)
    before, after = (" " if edge.isspace() else "" for edge in (span.text[0], span.text[-1]))
    return f"{before}{mark}{text}{mark}{after}"


def _escaped(text: str) -> str:
    plain = re.sub(r"[\\`*_\[\]<>|#$&~]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d*)([-+]|(?<=\d)[.)])(?= )", r"\1\\\2", plain)  # or it would start a list
