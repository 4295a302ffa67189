"""Blocks as a LaTeX article that pdflatex sets with its standard packages."""

from collections.abc import Iterable, Iterator

from bayesgui.writers.blocks import Block, Facts, Formula, Heading, Paragraph, Rows
from bayesgui.writers.latex_text import escaped

_ROOM = 88  # characters across the page, in a table's type
_SHORT = 15  # rows of a table that is kept on one page
_HEADINGS = {1: "section*", 2: "subsection*", 3: "subsubsection*"}
_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage{amsmath,amssymb,graphicx,iftex,longtable}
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
\setcounter{LTchunksize}{200}
\setlength{\LTleft}{0pt}
\setlength{\LTpre}{10pt}
\renewcommand{\arraystretch}{1.12}
\setlength{\LTpost}{2pt}
\sloppy
\begin{document}
"""


def as_latex(blocks: Iterable[Block]) -> str:
    parts = filter(None, (part for block in blocks for part in _parts(block)))
    return "\n\n".join([_PREAMBLE, *parts, "\\end{document}\n"])


def _parts(block: Block) -> Iterator[str]:
    match block:
        case Heading(text, level):
            yield rf"\{_HEADINGS[level]}{{{escaped(text)}}}"
        case Paragraph(text):
            yield escaped(text)
        case Formula(parts):  # a box for each part, so that a long formula breaks between them
            boxes = (rf"\fitted{{$\displaystyle {{}}{part}$}}" for part in parts)
            yield "\n".join([r"\begin{center}\lineskip=6pt", *boxes, r"\end{center}"])
        case Facts(facts):
            yield "\\\\\n".join(rf"\textbf{{{escaped(f.name)}:}} {escaped(f.text)}" for f in facts)
        case Rows():
            yield from map(_table, block.pieces(_ROOM))


def _table(rows: Rows) -> str:
    """A table breaks across pages under its headings, and a long cell across lines."""
    head, *body = (" & ".join(map(escaped, row)) + r" \\" for row in rows.cells)
    held = 0 if len(body) <= _SHORT else len(body) - 3  # from here on, no page ends between rows
    body[held:-1] = [f"{line}*" for line in body[held:-1]]
    columns = "".join(
        r"p{0.46\linewidth}" if width > _ROOM // 2 else "r" if right else "l"
        for width, right in zip(rows.widths(), rows.numeric, strict=True)
    )
    caption = (
        rf"\multicolumn{{{len(rows.numeric)}}}{{l}}{{\rlap{{\emph{{{escaped(rows.caption)}}}}}}}"
    )
    # Unseen rows of the longest cells align the headings with the body in one run of LaTeX.
    ranked = (sorted(column, key=len)[-3:] for column in zip(*rows.cells, strict=True))
    unseen = (" & ".join(map(escaped, row)) + r" \kill" for row in zip(*ranked, strict=True))
    opening = [rf"{{\small\begin{{longtable}}{{{columns}}}", *unseen, rf"{caption} \\*", head]
    heads = [r"\hline\endfirsthead", head, r"\hline\endhead"]
    return "\n".join([*opening, *heads, *body, r"\end{longtable}}"])
