"""A worked solution, as Markdown or as LaTeX."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bayesgui import words
from bayesgui.data.table import Table
from bayesgui.protocol.topic import Working
from bayesgui.writers.latex_text import escaped

_MOST_ROWS, _MOST_COLUMNS = 30, 8


@dataclass(frozen=True)
class Listing:
    title: str
    rows: Sequence[Sequence[str]]  # the headings first
    total: int  # rows, of which these may be only the first


@dataclass(frozen=True)
class Solution:
    topic: str
    question: str
    table: Table
    settings: Sequence[tuple[str, str]]
    steps: Sequence[tuple[str, Working]]  # each with its caption
    results: Sequence[Listing]
    notes: Sequence[str]


def _blocks(solution: Solution) -> Iterator[tuple[str, str | Listing | Sequence[str]]]:
    """The content, once for both formats, as (kind, value)."""
    table = solution.table
    yield "title", ": ".join(filter(None, (solution.topic, solution.question)))
    yield "section", "The problem"
    if solution.settings:
        yield "text", "; ".join(f"{name}: {value}" for name, value in solution.settings) + "."
    if table.columns:
        rows = [row for row in range(min(table.rows, 1000)) if table.enabled[row]][:_MOST_ROWS]
        cells = [[column.name for column in table.columns]]
        cells += [[column.cell(row) for column in table.columns] for row in rows]
        yield from _listing(Listing(table.name, cells, int(table.enabled.sum())))
    yield "section", "The working"
    for caption, working in solution.steps:
        said = working.title.casefold() in caption.casefold()
        yield "step", caption if said else " · ".join(filter(None, (caption, working.title)))
        yield "text", working.text
        if working.formula:
            yield "formula", working.formula
    if solution.results or solution.notes:
        yield "section", "The result"
    for listing in solution.results:
        yield from _listing(listing)
    for note in solution.notes:
        yield "text", note


def _listing(listing: Listing) -> Iterator[tuple[str, str | Listing]]:
    shown, width = len(listing.rows) - 1, len(listing.rows[0])
    cuts = [f"the first {shown} of {listing.total:,} rows"] * (shown < listing.total)
    cuts += [f"the first {_MOST_COLUMNS} of {width:,} columns"] * (width > _MOST_COLUMNS)
    yield "text", f"{listing.title}{f' ({words.listed(cuts)})' * bool(cuts)}:"
    rows = [[words.clipped(cell, 60) for cell in row[:_MOST_COLUMNS]] for row in listing.rows]
    yield "table", Listing(listing.title, rows, listing.total)


def as_markdown(solution: Solution) -> str:
    marks, parts = {"title": "# ", "section": "## ", "step": "### ", "text": ""}, []
    for kind, value in _blocks(solution):
        if isinstance(value, str):
            parts.append(marks[kind] + _markdown(value))
        elif isinstance(value, Listing):
            head, *body = (" | ".join(map(_markdown, row)) for row in value.rows)
            rule = " | ".join(["---"] * len(value.rows[0]))
            parts.append("\n".join(f"| {line} |" for line in (head, rule, *body)))
        else:
            parts.append(f"$$\n{' '.join(value)}\n$$")
    return "\n\n".join(parts) + "\n"


def _markdown(text: str) -> str:
    plain = re.sub(r"[\\`*_\[\]<>|#$&~]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d*)([-+]|(?<=\d)[.)])(?= )", r"\1\\\2", plain)  # or it would start a list


_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage{amsmath,amssymb,graphicx,iftex}
\usepackage[margin=25mm]{geometry}
% pdflatex has no letters beyond Latin and Greek, and shows their codes; other engines set them.
\ifPDFTeX
  \newcommand{\letter}[1]{{\footnotesize[U+#1]}}
\else
  \newcommand{\letter}[1]{\symbol{"#1}}
\fi
\newcommand{\fitted}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\sloppy
\begin{document}
"""
_HEADINGS = {"title": "section*", "section": "subsection*", "step": "subsubsection*"}


def as_latex(solution: Solution) -> str:
    parts = [_PREAMBLE]
    for kind, value in _blocks(solution):
        if isinstance(value, str):
            parts.append(
                rf"\{_HEADINGS[kind]}{{{escaped(value)}}}" if kind in _HEADINGS else escaped(value)
            )
        elif isinstance(value, Listing):
            head, *body = (" & ".join(map(escaped, row)) + r" \\" for row in value.rows)
            lines = [
                rf"\fitted{{\begin{{tabular}}{{{'l' * len(value.rows[0])}}}",
                head,
                r"\hline",
                *body,
            ]
            parts.append("\n".join([*lines, r"\end{tabular}}"]))
        else:  # a box for each part, so that a long formula breaks between them
            boxes = (rf"\fitted{{$\displaystyle {{}}{part}$}}" for part in value)
            parts.append("\n".join([r"\begin{center}\lineskip=6pt", *boxes, r"\end{center}"]))
    return "\n\n".join([*parts, "\\end{document}\n"])
