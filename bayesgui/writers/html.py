"""Blocks as a fragment of HTML, with formulas between the marks that MathJax reads."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from bayesgui.writers import latex_text, markup
from bayesgui.writers.blocks import Block, Facts, Note, Paragraph, Picture, Rows

_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PICTURE = 'width="630" style="max-width: 100%"'
_CELL = "padding: 2px 10px; text-align: "


def as_html(blocks: Iterable[Block], files: Mapping[Picture, str] | None = None) -> str:
    """`files` says where each picture is."""
    return "\n".join(part for block in blocks for part in _parts(block, files or {}))


def writable(text: str) -> str:
    """Return the text on one line, without the characters that XML cannot hold."""
    return " ".join(_UNWRITABLE.sub(" ", text).split())


def escaped(text: str) -> str:
    """Escape markup, and what would begin a formula, an embedded field or an emoticon."""
    # MathJax reads the page after its entities, but joins no text across an element.
    pieces = re.split(r"(?<=\\)(?=[(\[])|(?<=\$)(?=\$)", _UNWRITABLE.sub(" ", text))
    return "<span></span>".join(_coded(html.escape(piece), "{()") for piece in pieces)


def _coded(text: str, marks: str) -> str:
    return text.translate({ord(mark): f"&#{ord(mark)};" for mark in marks})


def _parts(block: Block, files: Mapping[Picture, str]) -> Iterator[str]:
    match block:
        case Paragraph(text):
            yield f"<p>{escaped(text)}</p>"
        case Facts(facts) if facts:
            items = (f"<li>{escaped(fact.name)}: {escaped(fact.text)}</li>" for fact in facts)
            yield f"<ul>{''.join(items)}</ul>"
        case Rows(caption, cells, numeric):
            sides = ["right" if right else "left" for right in numeric]
            yield f'<table><caption style="caption-side: top">{escaped(caption)}</caption>'
            for down, row in enumerate(cells):
                tag, pairs = "td" if down else "th", zip(row, sides, strict=True)
                line = (f'<{tag} style="{_CELL}{side}">{escaped(c)}</{tag}>' for c, side in pairs)
                yield f"<tr>{''.join(line)}</tr>"
            yield "</table>"
        case Note(markdown):
            for listed, run in groupby(markup.passages(markdown), lambda each: each.kind == "item"):
                written = map(_passage, run)
                yield from ["<ul>", *written, "</ul>"] if listed else written
        case Picture(description):
            name = _coded(html.escape(writable(description)), "{")
            yield f'<p><img src="{files[block]}" alt="{name}" {_PICTURE}></p>'


def _passage(passage: markup.Passage) -> str:
    text = "".join(map(_span, passage.spans))
    if passage.kind == "item":
        plain = ' style="list-style: none"' if passage.marker else ""
        return f"<li{plain}>{f'{passage.marker} {text}'.strip()}</li>"
    tag = {"heading": "h5", "code": "pre"}.get(passage.kind, "p")
    return f"<{tag}>{text}</{tag}>"


def _span(span: markup.Span) -> str:
    if span.kind == "formula" and (latex := latex_text.formula(span.text)):
        return rf"\({_coded(html.escape(writable(latex), quote=False), ':()')}\)"
    text = escaped(span.text)
    for tag, wanted in (("code", span.kind != "text"), ("strong", span.bold), ("em", span.italic)):
        text = f"<{tag}>{text}</{tag}>" if wanted else text
    return text
