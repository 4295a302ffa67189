"""Numbers in a note, taken from a report.

`[[Slope]]` is the fact of that name. `[[losses; Divergence; per label]]` is a table's cell, by its
row's first cell, or `#2` for the second row, and by its column. A last ` %` asks for a percentage.
"""

import re
from collections.abc import Callable

from bayesgui import words
from bayesgui.protocol.report import Report

_PLACEHOLDER = re.compile(r"\[\[([^\[\]\n]+)\]\]")
_MARKUP = re.compile(r"[\\`*_\[\]<>$]")
_MOST_ROWS = 1000  # of a table, among which a row is looked for


def names(text: str) -> list[str]:
    return _PLACEHOLDER.findall(text)


def filled(text: str, report: Report | None, markdown: bool = True) -> str:
    """Fill in the text. What the report lacks stays as typed, and with no report is an ellipsis."""
    literal: Callable[[str], str] = (lambda s: _MARKUP.sub(r"\\\g<0>", s)) if markdown else str

    def fill(found: re.Match[str]) -> str:
        value = "…" if report is None else looked_up(found[1], report)
        return found[0] if value is None else literal(value)

    return _PLACEHOLDER.sub(fill, text)


def looked_up(name: str, report: Report) -> str | None:
    """Return what a placeholder stands for, as it reads, or None if the report has none such."""
    percent, name = name.endswith(" %"), name.removesuffix(" %").strip()
    value: object
    try:
        if ";" in name:
            value, text = _cell(report, *(piece.strip() for piece in name.split(";", 2)))
        else:
            value, text = report[name].value, report[name].text
        return words.percent(float(value)) if percent else text  # type: ignore[arg-type]
    except (LookupError, ValueError):
        return None


def _cell(report: Report, name: str, row: str, column: str = "") -> tuple[object, str]:
    listing = report.table(name)
    table = listing.make()
    headings, *rows = listing.texts(table, _MOST_ROWS)
    keys = [f"#{n}" if row.startswith("#") else cells[0] for n, cells in enumerate(rows, 1)]
    down, across = keys.index(row), headings.index(column)
    cells, text = table.columns[across], rows[down][across]
    return cells.values[down] if cells.kind == "number" else text, text
