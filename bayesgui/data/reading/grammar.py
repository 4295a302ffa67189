"""The grammar of delimited text, written once: what a cell is, and where a record ends."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bayesgui.data import limits
from bayesgui.data.options import WHITESPACE
from bayesgui.data.reading import bits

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
        bare = rb"(?!%b)[^%b\r\n]*+" % (q, self._marks)
        self._plain = rb"%b(?:%b|%b)" % (pad, q + doubled + q + pad, bare)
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
        nowhere = np.zeros((len(text) + 63) // 64, np.uint64)
        marks, ends, returns, quotes, tabs = (
            bits.packed(codes == ord(sign)) if sign and sign.encode() in text else nowhere
            for sign in (self.separator, "\n", "\r", self.quote, "\t" * spaced)
        )
        quoted, edges = bits.between_pairs(quotes), marks | ends | returns | quotes
        misplaced = (bits.after(returns) & ~ends) | (bits.after(quotes & ~quoted) & ~edges)
        if misplaced.any() or (quotes & quoted & bits.after(~edges)).any():
            return False
        if spaced:  # a mark after every cell, the last included
            gaps = marks | ends | returns | tabs
            marks = gaps & bits.after(~gaps)
        stops = bits.places(ends & ~quoted)
        if not len(stops) or stops[-1] < len(text) - 1:
            return False
        counts = np.diff(bits.counts(marks & ~quoted, stops), prepend=0)
        blank = np.zeros(256, bool)
        blank[list(f"{self.separator}{self.quote}\r\n ".encode())] = True
        starts = np.append(0, stops[:-1] + 1)
        bare = np.flatnonzero(blank.take(codes.take(starts)))  # lines that begin with no value
        for offset in (1, 2):
            bare = bare[blank[codes[np.minimum(starts[bare] + offset, stops[bare])]]]
        filled = not len(bare) or (spaced and 2 * self.quote.encode() not in text)
        return filled and bool((counts == width - 1 + spaced).all())

    def line(self, cells: Sequence[str]) -> bytes:
        """Write the cells as a regular record."""
        q = self.quote
        return (self.separator.join(q + c.replace(q, q * 2) + q for c in cells) + "\n").encode()
