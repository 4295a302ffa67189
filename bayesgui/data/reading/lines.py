"""Finding lines in a large text without splitting all of it."""

import io

import numpy as np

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


def last(data: bytes, lines: int) -> int:
    """Return where the last `lines` lines begin."""
    start = len(data)
    for _ in range(lines + 1):
        start = data.rfind(b"\n", 0, max(start, 0))
    return start + 1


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
