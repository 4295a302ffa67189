"""A text's rows of data as pieces of regular CSV, with a note of each line that was not."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from bayesgui import progress, words
from bayesgui.data.reading.grammar import Grammar, Record
from bayesgui.data.reading.layout import Layout
from bayesgui.errors import InputError

_PIECE_BYTES = 1 << 21
_PIECE_CELLS = 1 << 22
_NOTES = {
    "comment": "Skipped {comments} within the table, the first on line {line:,}.",
    "empty": "Skipped {empty} within the table.",
    "header": "Skipped {copies} of the header, the first on line {line:,}.",
    "stray": "Kept {quotes} as text, the first on line {line:,}.",
    "spilled": "The text of {rows} spills past the last column and is joined again, the first "
    "on line {line:,}.",
    "short": "Some rows, the first on line {line:,}, have fewer than {width} cells; their last "
    "cells are taken as missing.",
}


@dataclass
class Body:
    """The rows of data: `data[start:stop]`, where `data` begins on line `line` of the file."""

    data: bytes
    start: int
    stop: int
    line: int
    grammar: Grammar
    layout: Layout
    keep_empty: bool
    width: int = 1
    header: bytes = b""  # the line of names, where a copy of it cannot be data
    spills: bool = False  # whether cells past the last column belong to it
    _counts: Counter[str] = field(default_factory=Counter)
    _lines: dict[str, int] = field(default_factory=dict)

    @property
    def notes(self) -> list[str]:
        return [
            _NOTES[kind].format(
                line=self._lines[kind],
                width=self.width,
                rows=words.counted(count, "row"),
                empty=words.counted(count, "empty row"),
                comments=words.counted(count, "comment"),
                copies=words.counted(count, "copy", "copies"),
                quotes=words.counted(count, "stray quote"),
            )
            for kind, count in self._counts.items()
        ]

    def pieces(self) -> Iterator[bytes]:
        """Yield whole records, each piece under a line with a cell for every column."""
        self._counts.clear()
        full, short = (self.grammar.regular(self.width, s, self.header) for s in (False, True))
        size = _PIECE_BYTES * (1 + self.width // 250)  # pandas' cost per column is per piece
        at = self.start
        while at < self.stop:
            parts = [self.grammar.line(["-"] * self.width)]
            end = self.data.find(b"\n", at + size, self.stop) + 1 or self.stop
            progress.report("Reading the rows", at / self.stop)
            text = self.data[at:end]
            if not (self.header and self.header in text) and self.grammar.is_plain(
                text, self.width
            ):
                parts.append(text)
                at = end
            rows = 0  # short ones could otherwise stand for any number of cells
            while at < end and rows * self.width < _PIECE_CELLS:
                progress.check()
                run = (short if "short" in self._counts else full).match(self.data, at, self.stop)
                if run and run.end() > at:
                    parts.append(run[0])
                    at = run.end()
                else:
                    record = self.grammar.record(self.data, at)
                    parts.append(self._mended(record))
                    at = record.end
                rows += parts[-1].count(b"\n")
            yield b"".join(parts)

    def _mended(self, record: Record) -> bytes:
        """Return the record as a regular one, or nothing if it is not a row."""
        cells, row = record.cells, record.row
        if not any(row):
            if len(row) == 1 < self.width:
                return b""
            return self.grammar.line([""]) if self.keep_empty else self._noted("empty", record)
        if self.header and row == self.layout.names:
            return self._noted("header", record)
        if self.layout.pattern.is_comment(row):
            return self._noted("comment", record)
        if any(row[self.width :]):
            if not self.spills or self.layout.pattern.numbers_in(row)[1]:
                raise InputError(
                    f"Line {self._line(record.end - 1):,} has {len(row)} cells, but the table has "
                    f"{words.counted(self.width, 'column')}. Check the separator, quotes or rows."
                )
            mark = self.grammar.separator
            cells = [*cells[: self.width - 1], mark.join(cells[self.width - 1 :]).rstrip(mark)]
            self._noted("spilled", record)
        if len(row) < self.width:
            self._noted("short", record)
        if record.stray:
            self._noted("stray", record)
        return self.grammar.line(cells[: self.width])

    def _noted(self, kind: str, record: Record) -> bytes:
        self._counts[kind] += 1
        if kind not in self._lines:
            self._lines[kind] = self._line(record.start)
        return b""

    def _line(self, place: int) -> int:
        return self.line + self.data.count(b"\n", 0, place)
