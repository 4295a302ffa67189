"""Blocks as a LaTeX article that pdflatex sets with its standard packages.

Letters that pdflatex lacks need LuaLaTeX, which the file's first lines then say.
"""

from collections.abc import Iterator, Mapping, Sequence

from bayesgui import words
from bayesgui.writers import latex_text, markup
from bayesgui.writers.blocks import (
    Block,
    Facts,
    Formula,
    Heading,
    NewPage,
    Note,
    Paper,
    Paragraph,
    Picture,
    Room,
    Rows,
    Slide,
    Together,
    texts,
)
from bayesgui.writers.latex_text import escaped

_ROOM = 88  # characters across the page, in a table's type
_SHORT = 15  # rows of a table that is kept on one page
_HEADINGS = {1: "section*", 2: "subsection*", 3: "subsubsection*", 4: "minor"}
_SCREEN = "paperwidth=256mm,paperheight=144mm,margin=10mm,bottom=12mm,footskip=7mm"
_FONTS = {"CJK": "Noto Sans CJK SC", "Symbols": "DejaVu Sans", "Ethiopic": "Noto Sans Ethiopic"}
_FONTS |= dict.fromkeys(("Latin", "Greek", "Cyrillic"), "Noto Sans")
_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage{amsmath,amssymb,graphicx,iftex,longtable}
\newcommand{\fitted}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\newcommand{\writingline}{\par\nopagebreak\vspace{5pt}\makebox[\linewidth]{\dotfill}\par}
\newcommand{\minor}[1]{\par\smallskip\textbf{#1}\par\nopagebreak}
% What belongs together begins a new page, unless it fits on this one or would fit on none.
\newcommand{\together}[1]{\par\setbox0\vbox{#1}%
  \ifdim\ht0<\textheight\medskip\box0
  \else\ifdim\pagetotal>0.5\textheight\newpage\fi\unvbox0\fi}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\setcounter{LTchunksize}{200}
\setlength{\LTleft}{0pt}
\setlength{\LTpre}{10pt}
\renewcommand{\arraystretch}{1.12}
\setlength{\LTpost}{2pt}
\sloppy\raggedbottom"""
_SLIDES = r"""\renewcommand{\familydefault}{\sfdefault}
% A slide is a page with a title. What is too tall for it is shrunk.
\newcommand{\column}[2]{\begin{minipage}[t]{#1\textwidth}\vspace{0pt}\raggedright\parskip=5pt #2%
  \end{minipage}}
\newcommand{\slide}[2]{\clearpage{\Large\bfseries\fitted{#1}\par}\sbox0{\large#2}%
  \ifdim\dimexpr\ht0+\dp0>0.87\textheight
    \makebox[\textwidth]{\resizebox*{!}{0.87\textheight}{\usebox0}}\else\usebox0\fi}"""
_LETTERS = r"""% \letters{script}{text}{codes}: pdflatex shows the codes, and LuaLaTeX the text.
\ifLuaTeX
  \usepackage{fontspec}
  \usepackage[bidi=basic]{babel} % orders words that run leftwards, and breaks Chinese lines
  \babelprovide[import,main]{english}\babelprovide[import]{arabic}\babelprovide[import]{chinese}
  \tracinglostchars=3 % a letter that its font lacks is an error, and never just left out
  \newcommand{\lettersfont}[3]{\IfFontExistsTF{#2}%
    {\expandafter\newfontfamily\csname font#1\endcsname{#2}[Renderer=HarfBuzz,#3]}%
    {\expandafter\newfontfamily\csname font#1\endcsname{DejaVu Sans}[#3]}}
  \def\inCJK#1\end{\foreignlanguage{chinese}{\fontCJK#1}}
  \def\inLatin#1#2\end{\iffontchar\font`#1\else\fontLatin\fi\ifx\relax#2\relax\else\fontLatin\fi#1#2}
  \newcommand{\letters}[3]{\leavevmode{\ifcsname in#1\endcsname\csname in#1\endcsname#2\end
    \else\csname font#1\endcsname#2\fi}}
  \newcommand{\leftwards}[1]{\begin{otherlanguage}{arabic}#1\par\end{otherlanguage}}
\else
  \newcommand{\lettersfont}[3]{}
  \newcommand{\letters}[3]{{\footnotesize#3}}
  \newcommand{\leftwards}[1]{#1}
\fi"""


def as_latex(
    blocks: Sequence[Block], files: Mapping[Picture, str] | None = None, paper: Paper = "a4"
) -> str:
    """`files` says where each picture is."""
    slides = any(isinstance(block, Slide) for block in blocks)
    geometry = _SCREEN if slides else f"{paper}paper,margin=25mm"
    head = [_PREAMBLE, rf"\usepackage[{geometry}]{{geometry}}", *([_SLIDES] if slides else [])]
    if scripts := _scripts(blocks):
        head = ["% !TeX program = lualatex", *head, _LETTERS, *map(_font, scripts)]
    parts = filter(None, (part for block in blocks for part in _parts(block, files or {})))
    return "\n\n".join(["\n".join([*head, r"\begin{document}"]), *parts, "\\end{document}\n"])


def engine_notes(blocks: Sequence[Block]) -> list[str]:
    """Return a sentence on what the blocks need, if pdflatex lacks some of their letters."""
    if not (scripts := _scripts(blocks)):
        return []
    fonts = list(dict.fromkeys(map(_font_name, scripts)))
    return [
        f"pdflatex lacks some of these letters ({words.listed(scripts, 9)}) and would show their "
        f"codes. Compile with lualatex, which needs the {'font' if len(fonts) == 1 else 'fonts'} "
        f"{words.listed(fonts, 9)}, or others that you name in the preamble."
    ]


def _scripts(blocks: Sequence[Block]) -> list[str]:
    return latex_text.scripts(text for block in blocks for text in texts(block))


def _font_name(script: str) -> str:
    return _FONTS.get(script, f"Noto Sans {script}")


def _font(script: str) -> str:
    shaping = "" if script in _FONTS else f"Script={script}"
    return rf"\lettersfont{{{script}}}{{{_font_name(script)}}}{{{shaping}}}"


def _parts(block: Block, files: Mapping[Picture, str]) -> Iterator[str]:
    match block:
        case Heading(text, level):
            yield rf"\{_HEADINGS[level]}{{{escaped(text)}}}"
        case Paragraph(text):
            yield _directed(escaped(text), text)
        case Formula(parts):
            yield _displayed(parts)
        case Facts(facts):
            yield "\\\\\n".join(rf"\textbf{{{escaped(f.name)}:}} {escaped(f.text)}" for f in facts)
        case Rows():
            yield from map(_table, block.pieces(_ROOM))
        case Note(markdown):
            for passage in markup.passages(markdown):
                prose = "".join(span.text for span in passage.spans if span.kind == "text")
                yield _directed(_passage(passage), prose)
        case Picture(share=share):
            picture = rf"\includegraphics[width={share:g}\linewidth]{{{files[block]}}}"
            yield rf"\medskip\centerline{{{picture}}}"
        case Room(lines, prompt, choices):
            boxes = r"\qquad ".join(rf"$\square$~{escaped(choice)}" for choice in choices)
            if prompt or boxes:
                blank = boxes or r"\rule[-2pt]{45mm}{0.4pt}"
                line = rf"\textbf{{{escaped(prompt)}}}\quad {blank}"
                yield rf"\nopagebreak\medskip{{\raggedright {line}\par}}"
            yield r"\writingline" * lines
        case NewPage():
            yield r"\clearpage"
        case Together(blocks):
            boxed = (_boxed(each, files) for each in blocks)
            yield "\\together{%\n" + "\n\n".join(filter(None, boxed)) + "}"
        case Slide():
            yield _slide(block, files)


def _directed(latex: str, text: str) -> str:
    return rf"\leftwards{{{latex}}}" if markup.runs_leftwards(text) else latex


def _boxed(block: Block, files: Mapping[Picture, str]) -> str:
    """Set a block within a box, where a table cannot be a long one."""
    if not isinstance(block, Rows):
        return "\n\n".join(filter(None, _parts(block, files)))
    tables = []
    for rows in block.pieces(_ROOM):
        head, *body = (" & ".join(map(_cell, row)) + r" \\" for row in rows.cells)
        opening = (
            rf"{{\small\emph{{{escaped(rows.caption)}}}\par\begin{{tabular}}{{{_columns(rows)}}}"
        )
        tables.append("\n".join([opening, head, r"\hline", *body, r"\end{tabular}}"]))
    return "\n\n".join(tables)


def _slide(slide: Slide, files: Mapping[Picture, str]) -> str:
    title = escaped(slide.title)
    if not (slide.blocks or slide.picture):
        return rf"\clearpage\vspace*{{\fill}}{{\Huge\bfseries {title}\par}}\vspace*{{\fill}}"
    text = "\n\n".join(part for block in slide.blocks for part in _parts(block, files))
    picture = "".join(_parts(slide.picture, files)) if slide.picture else ""
    body = (
        f"\\column{{0.42}}{{{text}}}\\hspace{{0.02\\textwidth}}%\n\\column{{0.55}}{{{picture}}}"
        if slide.beside
        else f"\\column{{1}}{{{text}\n\n{picture}}}"
    )
    return f"\\slide{{{title}}}{{%\n{body}}}"


def _displayed(parts: Sequence[str]) -> str:
    """Each part has a box, so that a long formula breaks between them."""
    boxes = (rf"\fitted{{$\displaystyle {{}}{part}$}}" for part in parts)
    return "\n".join([r"\begin{center}\lineskip=6pt", *boxes, r"\end{center}"])


def _passage(passage: markup.Passage) -> str:
    if passage.kind == "formula" and (latex := latex_text.formula(passage.spans[0].text)):
        return _displayed([latex])
    text = "".join(map(_span, passage.spans))
    if passage.kind == "code":
        line = passage.spans[0].text
        return rf"\vspace{{-\parskip}}\hspace*{{{len(line) - len(line.lstrip())}ex}}{text}"
    if passage.kind == "item":
        indent, marker = 1.6 * (passage.depth + 1), passage.marker or r"$\bullet$"
        return rf"{{\leftskip={indent:g}em\leavevmode\llap{{{marker}\enspace}}{text}\par}}"
    return rf"\textbf{{{text}}}\nopagebreak" if passage.kind == "heading" else text


def _span(span: markup.Span) -> str:
    if span.kind == "formula" and (latex := latex_text.formula(span.text)):
        return f"${latex}$"
    text = escaped(span.text)
    for command, wanted in (
        ("texttt", span.kind != "text"),
        ("textbf", span.bold),
        ("emph", span.italic),
    ):
        text = rf"\{command}{{{text}}}" if wanted else text
    before, after = (" " if edge.isspace() else "" for edge in (span.text[:1], span.text[-1:]))
    return f"{before}{text}{after}"


def _cell(text: str) -> str:
    """Words that run leftwards would take the column's padding with them, but for a box."""
    boxed = any(map(markup.runs_leftwards, text)) and len(text) <= _ROOM // 2
    return rf"\mbox{{{escaped(text)}}}" if boxed else escaped(text)


def _columns(rows: Rows) -> str:
    return "".join(
        r"p{0.46\linewidth}" if width > _ROOM // 2 else "r" if right else "l"
        for width, right in zip(rows.widths(), rows.numeric, strict=True)
    )


def _table(rows: Rows) -> str:
    """A table breaks across pages under its headings, and a long cell across lines."""
    head, *body = (" & ".join(map(_cell, row)) + r" \\" for row in rows.cells)
    held = 0 if len(body) <= _SHORT else len(body) - 3  # from here on, no page ends between rows
    body[held:-1] = [f"{line}*" for line in body[held:-1]]
    columns = _columns(rows)
    caption = (
        rf"\multicolumn{{{len(rows.numeric)}}}{{l}}{{\rlap{{\emph{{{escaped(rows.caption)}}}}}}}"
    )
    # Unseen rows of the longest cells align the headings with the body in one run of LaTeX.
    ranked = (sorted(column, key=len)[-3:] for column in zip(*rows.cells, strict=True))
    unseen = (" & ".join(map(_cell, row)) + r" \kill" for row in zip(*ranked, strict=True))
    opening = [rf"{{\small\begin{{longtable}}{{{columns}}}", *unseen, rf"{caption} \\*", head]
    heads = [r"\hline\endfirsthead", head, r"\hline\endhead"]
    return "\n".join([*opening, *heads, *body, r"\end{longtable}}"])
