"""pandas' C reader, told everything and left to guess nothing, on pieces of the text at once."""

import csv
import io
import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from bayesgui import progress, words
from bayesgui.data.options import WHITESPACE, Options
from bayesgui.data.reading import dialect, lines, numerals
from bayesgui.data.reading.cells import Values
from bayesgui.data.reading.pattern import Pattern
from bayesgui.errors import InputError

Storage = Literal["floats", "codes", "strings"]

_SPARE = 2  # extra columns, which let a separator at a line's end pass and show a row too long
_PIECE_BYTES = 1 << 22
_LONGEST_CELL = 1 << 16
_DTYPES = {"codes": "category", "strings": object}


class Body(NamedTuple):
    """The rows of data: `data[start:stop]`, where `data` begins on line `line` of the file."""

    data: bytes
    start: int
    stop: int
    line: int
    separator: str
    quote: str


class Parser:
    def __init__(self, body: Body, pattern: Pattern, decimal: str, options: Options) -> None:
        self._body, self._pattern, self.decimal = body, pattern, decimal
        self._blanks = list(numerals.missing_words(options.missing, among_numbers=True))
        self._keep_empty = options.empty_rows
        self._emptied: dict[int, int] = {}  # empty rows skipped, by the start of their piece
        mark = re.escape(dialect.parser_separator(body.separator).encode())
        self._padding = re.compile(rb'^(?: |"")*+%b(?:[ %b]|"")*+\r?$' % (mark, mark), re.MULTILINE)

    @property
    def notes(self) -> list[str]:
        count = sum(self._emptied.values())
        return [f"Skipped {words.counted(count, 'empty row')} within the table."] if count else []

    def columns(self, storage: Sequence[Storage]) -> list[Values]:
        """Parse the columns.

        One that turns out not to suit its storage is parsed again as strings.
        """
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8), "bayesgui-parser")
        try:
            pieces = self._pieces(storage, pool)
            settled = [
                kind if all(_as_asked(kind, piece[i]) for piece in pieces) else "strings"
                for i, kind in enumerate(storage)
            ]
            if settled != storage:
                pieces = self._pieces(settled, pool)
            return list(pool.map(_joined, settled, zip(*pieces, strict=True)))
        finally:
            pool.shutdown(cancel_futures=True)

    def _pieces(self, storage: Sequence[Storage], pool: ThreadPoolExecutor) -> list[list[Values]]:
        body, cuts = self._body, [self._body.start]
        size = _PIECE_BYTES * (1 + len(storage) // 500)  # pandas' cost per column is per piece
        while cuts[-1] < body.stop:
            cuts.append(self._cut(cuts[-1], size))
        futures = [pool.submit(self._piece, *span, storage) for span in pairwise(cuts)]
        pieces, start = [], body.start
        for (guess, stop), future in zip(pairwise(cuts), futures, strict=True):
            progress.report("Reading the rows", guess / body.stop)
            # A cut that still fell inside a quoted cell spoils both sides, so they are joined.
            try:
                piece = future.result() if start == guess else self._piece(start, stop, storage)
            except pd.errors.ParserError as error:
                if stop == body.stop or "EOF inside string" not in str(error):
                    raise self._explain(start, stop, len(storage)) from None
            else:
                if piece:
                    pieces.append(piece)
                start = stop
        return pieces

    def _cut(self, start: int, size: int) -> int:
        """Find the first line end after `size` bytes that is outside a cell, counting quotes."""
        data, stop, mark = self._body.data, self._body.stop, self._body.quote.encode()
        first = cut = data.find(b"\n", start + size, stop) + 1 or stop
        if not mark or data.find(mark, start, cut) < 0:
            return cut
        quotes = int(np.count_nonzero(np.frombuffer(data, np.uint8, cut - start, start) == mark[0]))
        while quotes % 2 and cut < min(stop, first + _LONGEST_CELL):
            cut, last = data.find(b"\n", cut, stop) + 1 or stop, cut
            quotes += data.count(mark, last, cut)
        return first if quotes % 2 else cut

    def _piece(self, start: int, stop: int, storage: Sequence[Storage]) -> list[Values]:
        """Return the piece's columns, or none if it is blank."""
        text = self._without_comments(self._body.data[start:stop])
        columns = self._parsed(text, storage)
        if self._keep_empty:
            return columns
        if len(storage) == 1:
            self._emptied[start] = len(
                re.findall(rb"\n\r?(?=\n)", self._body.data[start:stop].strip())
            )
        elif columns and all(map(_has_blank, columns)):
            # Lines of separators alone are a spreadsheet's empty rows; a row of NA is a row.
            self._emptied[start] = len(self._padding.findall(text.rstrip(b"\r\n ,;\t")))
            return self._parsed(self._padding.sub(b"", text), storage)
        return columns

    def _parsed(self, text: bytes, storage: Sequence[Storage]) -> list[Values]:
        """Parse the text. Spare columns slow the parser, so they are tried only for a long row."""
        try:
            return self._parsed_with(0, text, storage)
        except pd.errors.ParserError:
            return self._parsed_with(_SPARE, text, storage)

    def _parsed_with(self, spare: int, text: bytes, storage: Sequence[Storage]) -> list[Values]:
        body, width = self._body, len(storage)
        separator = dialect.parser_separator(body.separator)
        opening = dialect.records(lines.split(lines.first(text, 200)), body.separator, body.quote)
        if len(next((row for row, _ in opening if row != [""]), ())) > width + spare:
            raise pd.errors.ParserError  # pandas would cut a first row short, not refuse it
        floats = [i for i, kind in enumerate(storage) if kind == "floats"]
        settings: dict[str, Any] = {
            "sep": r"\s+" if separator == WHITESPACE else separator,
            "quotechar": body.quote or '"',
            "quoting": csv.QUOTE_MINIMAL if body.quote else csv.QUOTE_NONE,
            "skipinitialspace": b" " in text,
            "decimal": self.decimal,
            "header": None,
            "names": range(width + spare),
            "index_col": False,
            "dtype": {i: _DTYPES[kind] for i, kind in enumerate(storage) if kind != "floats"},
            "keep_default_na": False,
            "na_values": dict.fromkeys(floats, self._blanks)
            | {width + i: [""] for i in range(spare)},
            "skip_blank_lines": not (self._keep_empty and width == 1),
            "low_memory": False,
        }
        frame = pd.read_csv(io.BytesIO(text), **settings)
        columns = [
            cells.array if cells.dtype == "category" else cells.to_numpy()
            for _, cells in frame.items()
        ]
        if not all(pd.isna(extra).all() for extra in columns[width:]):
            raise pd.errors.ParserError
        return columns[:width] if len(frame) else []

    def _without_comments(self, text: bytes) -> bytes:
        if b"#" not in text:
            return text
        separator, quote = self._body.separator, self._body.quote
        pieces, kept, counted, quotes = [], 0, 0, 0
        for found in re.finditer(rb"^#[^\n]*", text, re.MULTILINE):
            quotes += text.count(quote.encode(), counted, found.start()) if quote else 0
            counted = found.start()
            row = dialect.sample(found[0], separator, quote)[0][0]
            if quotes % 2 == 0 and self._pattern.is_comment(row):
                pieces.append(text[kept : found.start()])
                kept = counted = found.end()
        return b"".join([*pieces, text[kept:]])

    def _explain(self, start: int, stop: int, width: int) -> InputError:
        body = self._body
        text = lines.split(self._without_comments(body.data[start:stop]))
        for row, end in dialect.records(text, body.separator, body.quote):
            progress.check()
            if any(row[width:]) or len(row) > width + _SPARE:
                line = body.line + body.data.count(b"\n", 0, start) + end - 1
                return InputError(
                    f"Line {line:,} has {len(row)} cells, but the table has "
                    f"{words.counted(width, 'column')}. Check the separator, quotes or rows."
                )
        return InputError("The rows could not be split into cells. Check the separator and quotes.")


def _as_asked(storage: Storage, cells: Values) -> bool:
    if isinstance(cells, pd.Categorical):  # pandas turns categories such as 007 or TRUE into values
        return cells.categories.inferred_type == "string"
    return storage == "strings" or cells.dtype.kind in "if"


def _has_blank(cells: Values) -> bool:
    return bool(
        (pd.isna(cells) if cells.dtype.kind in "ifub" else pd.isna(cells) | (cells == "")).any()
    )


def _joined(storage: Storage, parts: Sequence[Any]) -> Values:
    if storage == "codes":
        return union_categoricals(list(parts))
    return np.concatenate(parts, dtype=float if storage == "floats" else object)
