"""Finding lines in a large text without splitting all of it."""

import io

import numpy as np

from bayesgui.errors import InputError

_WINDOW = 1 << 16


def offset(data: bytes, lines: int) -> int:
    """Where the text after the first `lines` lines begins."""
    at = 0
    while lines and at < len(data):
        count = data.count(b"\n", at, at + _WINDOW)
        if count >= lines:
            ends = np.flatnonzero(np.frombuffer(data[at : at + _WINDOW], np.uint8) == ord("\n"))
            return at + int(ends[lines - 1]) + 1
        at, lines = at + _WINDOW, lines - count
    return min(at, len(data))


def first(data: bytes, lines: int) -> bytes:
    return data[: offset(data, lines)]


def last(data: bytes, lines: int) -> list[str]:
    start = len(data)
    for _ in range(lines + 1):
        start = data.rfind(b"\n", 0, max(start, 0))
    return split(data[start + 1 :])


def at(data: bytes, place: int) -> bytes:
    """The line up to `place`, inclusive."""
    return data[data.rfind(b"\n", 0, place) + 1 : place + 1]


def split(data: bytes) -> list[str]:
    return io.StringIO(data.decode(), newline="\n").readlines()


def chosen(data: bytes, rows: tuple[int, int | None] | None, name: str) -> tuple[bytes, int]:
    """The lines in the range `rows`, and the first one's number."""
    if rows is None:
        return data, 1
    part = data[offset(data, rows[0] - 1) : None if rows[1] is None else offset(data, rows[1])]
    if not part.strip():
        raise InputError(f"{name} has nothing in the chosen rows, which start at line {rows[0]:,}.")
    return part, rows[0]


def count_records(data: bytes, quote: str) -> int:
    """Line ends that neither close a blank line nor lie within quotes."""
    count = quotes = 0
    values = np.frombuffer(data, np.uint8)
    for start in range(0, len(values), _WINDOW * 16):
        window = values[start : start + _WINDOW * 16]
        ends = np.flatnonzero(window == ord("\n"))
        if quote:
            marks = np.flatnonzero(window == ord(quote))
            ends = ends[(np.searchsorted(marks, ends) + quotes) % 2 == 0]
            quotes += len(marks)
        ends += start
        before = np.where(values[ends - 1] == ord("\r"), values[ends - 2], values[ends - 1])
        count += int(np.count_nonzero(before != ord("\n")))
    return count
