"""Weka's attribute-relation file format, dense and sparse."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayesgui import progress, words
from bayesgui.data import limits
from bayesgui.data.options import Options
from bayesgui.data.reading import lines
from bayesgui.data.reading.cells import Heading, RawCells
from bayesgui.data.reading.source import Source
from bayesgui.errors import InputError

_START = re.compile(rb"(?:\s++|%[^\n]*+)*+@(?:relation|attribute)\b", re.IGNORECASE)
_DATA = re.compile(rb"^[ \t]*@data\b", re.IGNORECASE | re.MULTILINE)
_ROW = re.compile(rb"^[ \t]*+[^%\s]", re.MULTILINE)
# A quoted value, a brace, a comment or a bare value; commas and spaces only part them.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[{}]|%.*|[^\s,{}%]+""")
_SPECIAL = re.compile(r"""['"{%\s]""")
# Those of Java's StreamTokenizer, which Weka reads with. Any other character stands for itself.
_ESCAPE = re.compile(r"\\(?:([0-3][0-7]{2}|[0-7]{1,2})|(.))")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
# The parts of Java's date patterns, and strptime's codes for them.
_DATE_PART = re.compile(r"'[^']*'|([A-Za-z])\1*")
_DATE_CODES = {
    "yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d",
    "d": "%d", "HH": "%H", "H": "%H", "hh": "%I", "mm": "%M", "ss": "%S", "SSS": "%f", "a": "%p",
}  # fmt: skip


def is_arff(head: bytes) -> bool:
    return _START.match(head) is not None


def read(source: Source, options: Options, most: int | None) -> RawCells:
    text = source.text(options.encoding)
    marker = _DATA.search(text)
    if marker is None:
        raise InputError(f"{source.name} has no @data line, so it is cut short or is not ARFF.")
    header = lines.split(text[: marker.start()])
    declared = [
        (tokens, line)
        for line, tokens in enumerate(map(_tokens, header), 1)
        if tokens and tokens[0].lower() == "@attribute"
    ]
    headings = [_attribute(tokens, line) for tokens, line in declared]
    if not headings:
        raise InputError(f"{source.name} declares no @attribute.")
    first, last = options.rows or (1, None)
    line = max(first, len(header) + 1)  # a row may follow @data on its line
    start = max(lines.offset(text, line - 1), marker.end())
    body = text[start : None if last is None else lines.offset(text, last)]
    head = body if most is None else lines.first(body, most + 1)
    limits.check_shape(sum(1 for _ in _ROW.finditer(head)), len(headings))
    rows, weights = _rows(lines.split(head), line, headings)
    if headings[-1].kind == "category" and not any(h.name.lower() == "class" for h in headings):
        headings[-1] = replace(headings[-1], role="label")  # Weka's own default
    # Only a bare ? is missing here, and it has become empty; NA may be a declared value.
    used = Options(options.encoding or source.encoding, decimal=".", missing=())
    columns = list(np.array(rows, object).reshape(len(rows), len(headings)).T)
    for place, (tokens, _) in enumerate(declared):
        if headings[place].kind == "date" and len(tokens) > 3:
            columns[place] = _dates(columns[place], _value(tokens[3]))
    if weights:
        headings.append(Heading("weight", "number", "weight"))
        columns.append(np.array([weights.get(row, "1") for row in range(len(rows))], object))
    return RawCells(source.title, headings, columns, used, partial=len(head) < len(body))


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if token[0] != "%"]


def _value(token: str) -> str:
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        return _ESCAPE.sub(_unescaped, token[1:-1])
    return "" if token == "?" else token


def _unescaped(found: re.Match[str]) -> str:
    return chr(int(found[1], 8)) if found[1] else _CONTROLS.get(found[2], found[2])


def _attribute(tokens: list[str], line: int) -> Heading:
    name, kind = _value(tokens[1]) if len(tokens) > 1 else "", "".join(tokens[2:3]).lower()
    if kind == "{" and "}" in tokens:
        levels = map(_value, tokens[3 : tokens.index("}")])
        return Heading(name, "category", levels=tuple(dict.fromkeys(filter(None, levels))))
    if kind.partition("[")[0] in ("numeric", "real", "integer"):
        return Heading(name, "number")
    if kind in ("string", "date"):
        return Heading(name, "date" if kind == "date" else "text")
    raise InputError(
        f"Line {line:,} gives {words.quoted(name)} the type {words.quoted(kind)}; "
        "only numeric, nominal, string and date attributes can be read."
    )


def _dates(cells: NDArray[Any], pattern: str) -> NDArray[Any]:
    """Read dates by their declared pattern. Cells that do not all follow it are left as text."""
    form = _DATE_PART.sub(lambda part: _DATE_CODES.get(part[0], part[0].strip("'")), pattern)
    try:
        return pd.to_datetime(cells, format=form).to_numpy("datetime64[us]")
    except (ValueError, re.error):
        return cells


def _rows(
    body: list[str], first: int, headings: list[Heading]
) -> tuple[list[list[str]], dict[int, str]]:
    """Return the rows, and by row the weights that some give in braces."""
    rows, weights, width = list[list[str]](), dict[int, str](), len(headings)
    # What a sparse row leaves out is zero: for a nominal attribute, its first value.
    zeros = ["0" if h.kind == "number" else next(iter(h.levels), "") for h in headings]
    for number, line in enumerate(map(str.strip, body), first):
        if number % 10_000 == 0:
            progress.report("Reading the rows", (number - first) / len(body))
        if line and "?" not in line and not _SPECIAL.search(line):
            row = list(filter(None, line.split(",")))
        elif tokens := _tokens(line):
            if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
                tokens, weights[len(rows)] = tokens[:-3], tokens[-2]
            row = _sparse(tokens, zeros, number) if tokens[0] == "{" else list(map(_value, tokens))
        else:
            continue
        if len(row) != width:
            raise InputError(
                f"Line {number:,} has {words.counted(len(row), 'value')}, "
                f"but {width:,} attributes are declared."
            )
        rows.append(row)
    return rows, weights


def _sparse(tokens: list[str], zeros: list[str], line: int) -> list[str]:
    row, pairs = zeros.copy(), tokens[1:-1]
    places = [
        int(token) if token.isdecimal() and len(token) < 9 else len(row) for token in pairs[::2]
    ]
    if tokens[-1] != "}" or len(pairs) % 2 or max(places, default=0) >= len(row):
        raise InputError(
            f"Line {line:,} is not a sparse row of these attributes, such as {{0 1.5, 3 yes}}."
        )
    for place, token in zip(places, pairs[1::2], strict=True):
        row[place] = _value(token)
    return row
