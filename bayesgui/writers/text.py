"""A report as plain text in columns, for a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from bayesgui import words
from bayesgui.protocol.topic import AnyResult
from bayesgui.writers.blocks import Block, Facts, Heading, Paragraph, Rows
from bayesgui.writers.solution import about, listings

_MOST_ROWS, _LONGEST_CELL = 100, 100


def summary(result: AnyResult) -> list[Block]:
    """Return the givens, the answers and the answers' tables, without the working."""
    report = result.report
    facts = Facts([*about(result.dataset), *report.givens]), Facts(report.answers)
    return [*facts, *listings(result, "answer", _MOST_ROWS)]


def as_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, (part for block in blocks for part in _parts(block))))


def aligned(rows: Sequence[Sequence[str]], right: Sequence[bool]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if to_right else cell.ljust(width)
            for cell, width, to_right in zip(row, widths, right, strict=True)
        ).rstrip()
        for row in rows
    )


def _parts(block: Block) -> Iterator[str]:
    match block:
        case Heading(text) | Paragraph(text):
            yield text
        case Facts(facts) if facts:
            lines = [[_line(f"{fact.name}:"), " ".join(fact.text.split())] for fact in facts]
            yield aligned(lines, (False, False))
        case Rows(caption, cells, numeric):
            yield f"{caption}\n{aligned([list(map(_line, row)) for row in cells], numeric)}"


def _line(text: str) -> str:
    """Keep a cell to one line, and keep the indent of a tree's branches."""
    return " " * (len(text) - len(text.lstrip(" "))) + words.clipped(text, _LONGEST_CELL)
