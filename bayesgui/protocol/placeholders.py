"""Numbers in a note, taken from a report.

`[[Slope]]` is the fact of that name. `[[losses; Divergence; per label]]` is a table's cell, by its
row's first cell, or `#2` for the second row, and by its column. A last ` %` asks for a percentage.
`[[on screen: Drag the line.]]` is words for the window, which print leaves out.
"""

import re

from bayesgui import words
from bayesgui.protocol.report import Fact, Report

_PLACEHOLDER = re.compile(r"\[\[([^\[\]\n]+)\]\]")
_ON_SCREEN = re.compile(r"( *)\[\[on\s+screen:\s*((?:\[\[[^\[\]]*\]\]|[^\[\]])*)\]\]")
_MARKUP = re.compile(r"[\\`*_\[\]<>$]")
_MOST_ROWS = 1000  # of a table, among which a row is looked for
_MOST_OFFERED = 8  # rows of a table whose cells the editor lists


def names(text: str) -> list[str]:
    return _PLACEHOLDER.findall(_on_screen(text))


def in_print(text: str) -> str:
    """Return the text without the words that are only for the window."""
    return _ON_SCREEN.sub("", text)


def _on_screen(text: str) -> str:
    return _ON_SCREEN.sub(r"\1\2", text)


def filled(text: str, report: Report | None, markdown: bool = True) -> str:
    """Fill in the text. What the report lacks stays as typed, and with no report is an ellipsis."""

    def fill(found: re.Match[str]) -> str:
        value = "…" if report is None else looked_up(found[1], report)
        return found[0] if value is None else literal(value) if markdown else value

    return _PLACEHOLDER.sub(fill, _on_screen(text))


def blanked(text: str, report: Report) -> str:
    """Fill in the report's givens, and leave a blank to write in for anything else."""
    return _PLACEHOLDER.sub(lambda _: r"\_" * 8, filled(text, report.unanswered))


def literal(text: str) -> str:
    """Escape text, so that Markdown shows it as it is."""
    return _MARKUP.sub(r"\\\g<0>", text)


def offered(report: Report) -> dict[str, str]:
    """Return the names of the answers, the givens and small tables' cells, and how each reads."""
    found = {fact.name: fact.text for fact in (*report.answers, *report.givens)}
    for listing in (each for each in report.tables if each.part == "answer"):
        table = listing.make()
        if table.rows <= _MOST_OFFERED:
            (_, *columns), *rows = listing.texts(table)
            for row, *cells in rows:
                for column, cell in zip(columns, cells, strict=True):
                    found.setdefault(f"{listing.name}; {row}; {column}", cell)
    return {name: text for name, text in found.items() if text and names(f"[[{name}]]") == [name]}


def looked_up(name: str, report: Report) -> str | None:
    """Return what a placeholder stands for, as it reads, or None if the report has none such."""
    try:
        found = fact(name.removesuffix(" %").strip(), report)
        return words.percent(float(found.value)) if name.endswith(" %") else found.text
    except (LookupError, ValueError):
        return None


def fact(name: str, report: Report) -> Fact:
    """Return the given, answer or cell of that name, or raise `LookupError`."""
    if ";" not in name:
        return report[name]
    title, row, column, *_ = *(piece.strip() for piece in name.split(";", 2)), ""
    listing = report.table(title)
    table = listing.make()
    headings, *rows = listing.texts(table, _MOST_ROWS)
    keys = [f"#{n}" if row.startswith("#") else cells[0] for n, cells in enumerate(rows, 1)]
    if row not in keys or column not in headings:
        raise LookupError(name)
    down, across = keys.index(row), headings.index(column)
    cells, text = table.columns[across], rows[down][across]
    return Fact(name, float(cells.values[down]) if cells.kind == "number" and text else text, text)
