"""The grammar of delimited text, written once: what a cell is, and where a record ends."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bayesgui.data import limits
from bayesgui.data.options import WHITESPACE

SAMPLE_ROWS = 400
_SAMPLE_CELLS = 12_000
_FEWEST_ROWS = 40
_RUN_CELLS = 20_000  # matched between chances for other threads to run


class Record(NamedTuple):
    cells: list[str]  # as written, less their quotes
    start: int
    end: int
    stray: bool  # whether a cell opens a quote that it does not close

    @property
    def row(self) -> list[str]:
        return [cell.strip() for cell in self.cells]


class Grammar:
    """RFC 4180, with two allowances: a quote may be escaped as R does, and a stray one is text."""

    def __init__(self, separator: str, quote: str) -> None:
        # Control codes stand in for no separator and no quote, so neither is a special case.
        self.separator, self.quote = separator or "\x1f", quote or "\x1e"
        mark, q = re.escape(self.separator.encode()), self.quote.encode()
        spaced = separator == WHITESPACE
        self._marks = rb" \t" if spaced else mark
        self._between = rb"[ \t]++(?!\r*+(?:\n|\Z))" if spaced else mark
        self._lead, self._end = (rb"[ \t]*+" if spaced else rb""), rb"\r*+(?:\n|\Z)"
        self._end = self._lead + self._end
        pad = rb"" if spaced else rb" *+"
        doubled = rb"[^Q]*+(?:QQ[^Q]*+)*+".replace(b"Q", q)
        escaped = rb"(?>[^Q\\]++|\\.)*+".replace(b"Q", q)
        self._plain = rb"%b(?:%b%b%b%b|(?!%b)[^%b\r\n]*+)" % (
            pad,
            q,
            doubled,
            q,
            pad,
            q,
            self._marks,
        )
        self._cell = re.compile(
            rb"%b(?:%b%b(?:(%b)|(%b))%b%b|([^%b\n]*+))(?:(%b)|%b)"
            % (self._lead, pad, q, doubled, escaped, q, pad, self._marks, self._end, self._between)
        )

    def record(self, data: bytes, start: int) -> Record:
        cells, at, stray = list[str](), start, False
        while True:
            found = self._cell.match(data, at)
            assert found is not None  # any text is a bare cell
            if found[1] is not None:
                cells.append(found[1].decode().replace(self.quote * 2, self.quote))
            elif found[2] is not None:
                cells.append(found[2].decode().replace("\\" + self.quote, self.quote))
            else:
                cells.append(found[3].decode().rstrip("\r"))
                stray = stray or cells[-1].lstrip(" ").startswith(self.quote)
            at = found.end()
            if found[4] is not None:
                return Record(cells, start, at, stray)
            if len(cells) >= limits.MOST_COLUMNS:
                limits.check_shape(0, len(cells) + 1)

    def records(self, data: bytes, start: int = 0) -> Iterator[Record]:
        while start < len(data):
            yield (record := self.record(data, start))
            start = record.end

    def sample(self, data: bytes, start: int = 0) -> list[Record]:
        """Return enough of the first records to show the table's shape."""
        found, cells = list[Record](), 0
        for record in self.records(data, start):
            found.append(record)
            cells += len(record.cells)
            if len(found) >= (_FEWEST_ROWS if cells > _SAMPLE_CELLS else SAMPLE_ROWS):
                break
        return found

    def regular(self, width: int, short: bool, header: bytes) -> re.Pattern[bytes]:
        """Return a pattern for a run of records that any CSV parser splits as `record` does.

        Each has `width` cells, or if `short` at most that many, and then only empty ones. None is
        empty, begins with # or repeats the line `header`.
        """
        unusual = rb"[ %b%b]*+[#\r\n]|\Z" % (self._marks, self.quote.encode())
        unusual += b"|" + re.escape(header) if header else b""
        counted = (self._plain, self._between, 0 if short else width - 1, width - 1, self._plain)
        cells = rb"(?>%b%b){%d,%d}%b" % counted
        spare = rb"" if self.separator == WHITESPACE else rb"[ %b]*+" % self._marks
        blanks = rb"(?:\r*+\n)*" if width > 1 else rb""
        record = rb"(?!%b)%b%b%b%b%b" % (unusual, self._lead, cells, spare, self._end, blanks)
        return re.compile(rb"(?>%b){0,%d}" % (record, _RUN_CELLS // width + 1))

    def is_plain(self, text: bytes, width: int) -> bool:
        """Vouch for whole lines at once, many times faster than `regular`, or leave them to it."""
        if b"#" in text or not text.endswith(b"\n"):
            return False
        codes, spaced = np.frombuffer(text, np.uint8), self.separator == WHITESPACE
        marks, ends = codes == ord(self.separator), codes == ord("\n")
        edge = np.zeros(256, bool)
        edge[list(f"{self.separator}{self.quote}\r\n".encode())] = True
        if spaced:  # a mark after every cell, the last included
            gaps = marks | ends | (codes == ord("\t")) | (codes == ord("\r"))
            marks = gaps & ~np.roll(gaps, 1)
        if b"\r" in text and not ends[np.flatnonzero(codes == ord("\r")) + 1].all():
            return False
        if self.quote.encode() in text:
            quotes = np.flatnonzero(codes == ord(self.quote))
            beside = np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])
            if len(quotes) % 2 or not edge[codes[beside]].all():
                return False
            spans = np.diff(quotes, prepend=0, append=len(codes))
            outside = np.repeat(np.arange(len(spans)) % 2 == 0, spans)
            marks, ends = marks & outside, ends & outside
        stops = np.flatnonzero(ends)
        starts = np.append(0, stops[:-1] + 1)
        counts = np.add.reduceat(marks, starts, dtype=np.uint32)
        edge[ord(" ")] = True
        empty = np.all([edge[codes[np.minimum(starts + i, stops)]] for i in range(3)], axis=0)
        filled = not empty.any() or (spaced and 2 * self.quote.encode() not in text)
        return filled and bool((counts == width - 1 + spaced).all())

    def line(self, cells: Sequence[str]) -> bytes:
        """Write the cells as a regular record."""
        q = self.quote
        return (self.separator.join(q + c.replace(q, q * 2) + q for c in cells) + "\n").encode()
