"""Blocks as Markdown, with formulas between $$."""

import re
from collections.abc import Iterable, Iterator

from bayesgui.writers.blocks import Block, Facts, Formula, Heading, Paragraph, Rows

_ROOM = 140


def as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, (part for block in blocks for part in _parts(block)))) + "\n"


def _parts(block: Block) -> Iterator[str]:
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


def _escaped(text: str) -> str:
    plain = re.sub(r"[\\`*_\[\]<>|#$&~]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d*)([-+]|(?<=\d)[.)])(?= )", r"\1\\\2", plain)  # or it would start a list
