"""Finding lines in a large text without splitting all of it."""

import io

import numpy as np

from bayesgui.data import limits
from bayesgui.errors import InputError

_WINDOW = 1 << 16


def offset(data: bytes, lines: int) -> int:
    """Return where the text after the first `lines` lines begins."""
    at = 0
    while lines and at < len(data):
        found = data.count(b"\n", at, at + _WINDOW)
        if found >= lines:
            ends = np.flatnonzero(np.frombuffer(data[at : at + _WINDOW], np.uint8) == ord("\n"))
            return at + int(ends[lines - 1]) + 1
        at, lines = at + _WINDOW, lines - found
    return min(at, len(data))


def first(data: bytes, lines: int) -> bytes:
    return data[: offset(data, lines)]


def last(data: bytes, lines: int, after: int) -> list[str]:
    """Return the last lines, none of them from before the place `after`."""
    start = len(data)
    for _ in range(lines + 1):
        start = data.rfind(b"\n", 0, max(start, 0))
    return split(data[max(start + 1, after) :])


def at(data: bytes, place: int) -> bytes:
    """Return the line up to `place`, inclusive."""
    return data[data.rfind(b"\n", 0, place) + 1 : place + 1]


def split(data: bytes) -> list[str]:
    return io.StringIO(data.decode(), newline="\n").readlines()


def chosen(data: bytes, rows: tuple[int, int | None] | None, name: str) -> tuple[bytes, int]:
    """Return the lines in the range `rows`, and the first one's number."""
    if rows is None:
        return data, 1
    part = data[offset(data, rows[0] - 1) : None if rows[1] is None else offset(data, rows[1])]
    if not part or part.isspace():
        raise InputError(f"{name} has nothing in the chosen rows, which start at line {rows[0]:,}.")
    return part, rows[0]


def check_size(data: bytes, quote: str, width: int, headings: int = 0) -> None:
    """Refuse a text with too many records of `width` cells after its first `headings`."""
    values, size = np.frombuffer(data, np.uint8), _WINDOW * 8
    windows = [(start, values[start : start + size]) for start in range(0, len(values), size)]
    lines = sum(int(np.count_nonzero(window == ord("\n"))) for _, window in windows)
    if lines <= limits.MOST_ROWS and lines * width <= limits.MOST_CELLS:
        return
    records = quotes = 0  # line ends that neither close a blank line nor lie within quotes
    for start, window in windows:
        ends = np.flatnonzero(window == ord("\n"))
        if quote:
            marks = np.flatnonzero(window == ord(quote))
            ends = ends[(np.searchsorted(marks, ends) + quotes) % 2 == 0]
            quotes += len(marks)
        ends += start
        before = np.where(values[ends - 1] == ord("\r"), values[ends - 2], values[ends - 1])
        records += int(np.count_nonzero(before != ord("\n")))
    limits.check_shape(records - headings, width)


def cut_short(line: int, problem: str) -> InputError:
    return InputError(
        f"The file looks cut short: its last line, {line:,}, {problem}. "
        f"Choose the rows 1:{line - 1} to read the rest."
    )
