"""A text file's quote mark, and quotes that are only text."""

import re
from collections.abc import Iterator

import numpy as np

from bayesgui import progress, words
from bayesgui.data.options import WHITESPACE
from bayesgui.data.reading import dialect, lines

_WINDOW = 1 << 19  # bytes scanned between chances for other threads to run


def settle(
    data: bytes, separator: str, chosen: str | None, line: int, partial: bool
) -> tuple[bytes, str, list[str]]:
    """Return the text with no stray quote left to swallow its rows, the quote mark, and a note.

    `data` begins on line `line`, and if `partial` ends before the file does.
    """
    head = lines.first(data, dialect.HEAD_LINES)
    quote = _find_quote(head, separator) if chosen is None else chosen
    strays = list(_strays(data, separator, quote)) if quote else []
    strays = [span for span in strays if not lines.at(data, span[0]).startswith(b"#")]
    if not strays:
        return data, quote, []
    mark = quote.encode()
    if b"\\" + mark in data:  # escaped with backslashes, as R's write.table does
        doubled = data.replace(b"\\" + mark, mark * 2)
        if next(_strays(doubled, separator, quote), None) is None:
            return doubled, quote, []
    start = strays[-1][0]
    if len(strays) == 1 and mark not in data[start + 1 :].replace(mark * 2, b""):
        if partial:
            return data[: data.rfind(b"\n", 0, start) + 1] or data, quote, []
        if b"\n" not in data[start:]:
            raise lines.cut_short(line + data.count(b"\n", 0, start), "ends inside a quoted cell")
    widths = {len(row) for row, _ in dialect.sample(head, separator, "") if any(row)}
    if chosen is None and len(strays) > 1 and len(widths) == 1 and not head.startswith(mark):
        return data, "", []  # the rows line up without quoting, so no quote is special
    pieces, at = [], 0
    for start, end in strays:
        pieces += [data[at:start], mark, data[start:end].replace(mark, mark * 2), mark]
        at = end
    first = line + data.count(b"\n", 0, strays[0][0])
    note = f"Kept {words.counted(len(strays), 'stray quote')} as text, the first on line {first:,}."
    return b"".join([*pieces, data[at:]]), quote, [note]


def _find_quote(head: bytes, separator: str) -> str:
    """Choose double quotes, unless only single quotes are used, and properly."""
    single = len(re.findall(_quoted_cell(separator, "'"), head))
    if b'"' not in head and single > 1 and next(_strays(head, separator, "'"), None) is None:
        return "'"
    return '"'


def _edges(separator: str) -> bytes:
    return re.escape(
        " \t" if separator == WHITESPACE else dialect.parser_separator(separator)
    ).encode()


def _quoted_cell(separator: str, quote: str) -> bytes:
    edge, mark = _edges(separator), quote.encode()
    opening = rb"(?:(?<![^%b\n])|(?<=[%b\n] ))%b" % (edge, edge, mark)
    return opening + rb"[^Q]*+(?:QQ[^Q]*+)*+Q(?= *(?:[%b\r\n]|\Z))".replace(b"Q", mark) % edge


def _strays(data: bytes, separator: str, quote: str) -> Iterator[tuple[int, int]]:
    """Yield the spans of cells that start with a quote but do not end with its partner."""
    edge, mark = _edges(separator), quote.encode()
    if mark not in data:
        return
    cell = re.compile(_quoted_cell(separator, quote))
    inner = rb"(?<=[^%b\n])(?<![%b\n] )%b" % (edge, edge, mark)
    sound = re.compile(rb"(?:[^%b]++|%b|%b)*+" % (mark, cell.pattern, inner))
    rest = re.compile(rb"[^%b\r\n]*" % edge)
    at = 0
    while at < len(data):
        progress.check()
        stop = data.find(b"\n", at + _WINDOW) + 1 or len(data)
        at = stop if _paired(data, at, stop, separator, mark) else _end(sound.match(data, at, stop))
        if at < stop:
            whole = cell.match(data, at)  # the window may have cut it
            end = _end(whole or rest.match(data, at))
            if not whole:
                yield at, end
            at = end


def _paired(data: bytes, start: int, stop: int, separator: str, mark: bytes) -> bool:
    """Test quickly whether quotes alternate between a cell's two ends, as in most text."""
    window = np.frombuffer(data, np.uint8, stop - start, start)
    places = np.flatnonzero(window == ord(mark))
    if (start and data[start - 1] != ord("\n")) or len(places) % 2 or window[-1] != ord("\n"):
        return False
    edge = np.zeros(256, bool)
    edge[list(mark + b"\r\n" + separator.encode())] = True
    return bool(edge[window[places[::2] - 1]].all() and edge[window[places[1::2] + 1]].all())


def _end(match: re.Match[bytes] | None) -> int:
    assert match is not None  # these patterns match the empty string
    return match.end()
