"""Delimited text: the first lines show the dialect and layout, and pandas parses the rest."""

import csv
import io
import re
import warnings
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayesgui import progress, words
from bayesgui.data import limits
from bayesgui.data.options import WHITESPACE, Options
from bayesgui.data.reading import dialect, layout, lines, meaning, numerals
from bayesgui.data.reading.cells import Cells
from bayesgui.data.reading.source import HEAD_BYTES, Source
from bayesgui.errors import InputError

_HEAD_LINES = 1100
_HEAD_CELLS = 30_000
_TAIL_LINES = 12
_CHUNK_CELLS = 400_000
_SEP_LINE = re.compile(rb'"?sep=(.)"?[ ,;\t]*\r?\n', re.IGNORECASE)


def read(source: Source, options: Options, most: int | None) -> Cells:
    short = most is not None and options.rows is None and len(source.data) > HEAD_BYTES
    whole = source.text(options.encoding, head=short)
    data, line = lines.chosen(
        whole[: whole.rfind(b"\n") + 1] or whole if short else whole, options.rows, source.name
    )
    separator = options.separator
    if declared := _SEP_LINE.match(data):
        data, line = data[declared.end() :], line + 1
        separator = declared[1].decode("latin-1") if separator is None else separator
    head = lines.first(data, _HEAD_LINES)
    if not head.strip():
        raise InputError(f"{source.name} has no rows of data.")
    if separator is None:
        separator = dialect.find_separator(lines.split(head))
    if len(separator.encode()) > 1 or separator in ("\n", "\r", '"'):
        raise InputError(
            f"{words.quoted(separator)} cannot be a separator; give one ASCII character."
        )
    partial = most is not None and (short or len(head) < len(data))
    data, quote, notes = _settle_quotes(
        head if partial else data, separator, options.quote, line, partial
    )

    sample = _sample(data, separator, quote)
    rows = [row for row, _ in sample]
    if not any(map(any, rows)):
        raise InputError(f"{source.name} has no rows of data.")
    above = (
        _sample(lines.first(whole, 1), separator, quote)[0][0] if options.rows and line > 1 else ()
    )
    found = layout.find_layout(rows, options.header, separator == WHITESPACE, above)
    skipped = sample[min(found.start, len(sample)) - 1][1] if found.start else 0
    body, line, rows = data[len(lines.first(data, skipped)) :], line + skipped, rows[found.start :]
    body = _without_comments(body, found.pattern, separator, quote)
    rows = [row for row in rows if any(row) and not found.pattern.is_comment(row)]
    if not partial:
        body, below = _without_footer(body, found.pattern, separator, quote, line)
        notes += below

    width = len(found.headings)
    limits.check_shape(0, width)
    count = body.count(b"\n")
    if count > limits.MOST_ROWS or count * width > limits.MOST_CELLS:
        limits.check_shape(lines.count_records(body, quote), width)
    decimal = options.decimal or numerals.decimal_mark(cell for row in rows for cell in row)
    parser = _Parser(body, separator, quote, decimal or ".", width, line, options.missing)
    used = Options(
        options.encoding or source.encoding, separator, decimal, quote, header=found.header
    )
    # Kinds are chosen by final names, not yet known, so then every cell is kept as written.
    plain = (
        []
        if any(kind != "number" for kind in options.kinds.values())
        else [
            index
            for index, heading in enumerate(found.headings)
            if heading.kind in (None, "number")
            and meaning.plainly_numbers(
                [row[index] for row in rows if len(row) > index], parser.decimal, options.missing
            )
        ]
    )
    columns = parser.columns(plain) if body.strip() else []
    notes += _doubts(rows, found, separator, options)
    return Cells(
        source.title, found.headings, columns, used, [*found.notes, *notes], partial=partial
    )


def _sample(data: bytes, separator: str, quote: str) -> list[tuple[list[str], int]]:
    sample, cells = [], 0
    for record in dialect.records(lines.split(lines.first(data, _HEAD_LINES)), separator, quote):
        limits.check_shape(0, len(record[0]))
        sample.append(record)
        cells += len(record[0])
        if cells > _HEAD_CELLS and len(sample) > 20:
            break
    return sample


def _settle_quotes(
    data: bytes, separator: str, chosen: str | None, line: int, partial: bool
) -> tuple[bytes, str, list[str]]:
    """The text with no stray quote left to swallow its rows, the quote mark, and a note."""
    head = lines.first(data, _HEAD_LINES)
    quote = dialect.find_quote(head, separator) if chosen is None else chosen
    strays = list(dialect.stray_quotes(data, separator, quote)) if quote else []
    strays = [span for span in strays if not lines.at(data, span[0]).startswith(b"#")]
    if not strays:
        return data, quote, []
    mark = quote.encode()
    if b"\\" + mark in data:  # escaped with backslashes, as R's write.table does
        doubled = data.replace(b"\\" + mark, mark * 2)
        if next(dialect.stray_quotes(doubled, separator, quote), None) is None:
            return doubled, quote, []
    start = strays[-1][0]
    if len(strays) == 1 and mark not in data[start + 1 :].replace(mark * 2, b""):
        if partial:
            return data[: data.rfind(b"\n", 0, start) + 1] or data, quote, []
        if b"\n" not in data[start:]:
            raise _truncated(line + data.count(b"\n", 0, start), "ends inside a quoted cell")
    widths = {len(row) for row, _ in _sample(head, separator, "") if any(row)}
    if chosen is None and len(strays) > 1 and len(widths) == 1 and not head.startswith(mark):
        return data, "", []
    pieces, at = [], 0
    for start, end in strays:
        pieces += [data[at:start], mark, data[start:end].replace(mark, mark * 2), mark]
        at = end
    first = line + data.count(b"\n", 0, strays[0][0])
    note = f"Kept {words.counted(len(strays), 'stray quote')} as text, the first on line {first:,}."
    return b"".join([*pieces, data[at:]]), quote, [note]


def _without_comments(body: bytes, pattern: layout.Pattern, separator: str, quote: str) -> bytes:
    """Comments become blank lines, so that the lines keep their numbers."""
    if b"#" not in body:
        return body
    pieces, kept, counted, quotes = [], 0, 0, 0
    for found in re.finditer(rb"^#[^\n]*", body, re.MULTILINE):
        quotes += body.count(quote.encode(), counted, found.start()) if quote else 0
        counted = found.start()
        if quotes % 2 == 0 and pattern.is_comment(_sample(found[0], separator, quote)[0][0]):
            pieces.append(body[kept : found.start()])
            kept = counted = found.end()
    return b"".join([*pieces, body[kept:]])


def _without_footer(
    body: bytes, pattern: layout.Pattern, separator: str, quote: str, line: int
) -> tuple[bytes, list[str]]:
    tail = lines.last(body, _TAIL_LINES)
    if quote and any(text.count(quote) % 2 for text in tail):
        return body, []  # a cell of several lines, which these alone cannot make sense of
    rows = [row for row, _ in dialect.records(tail, separator, quote)]
    count, notes = layout.footer(rows, pattern)
    unfinished = len(rows) > 1 and not count and not body.endswith(b"\n")
    if unfinished and len(rows[-1]) < min(pattern.width, *(len(r) for r in rows[:-1] if any(r))):
        raise _truncated(line + body.count(b"\n"), f"has {len(rows[-1])} of {pattern.width} cells")
    cut = len("".join(tail[len(tail) - count :]).encode())
    return body[: len(body) - cut], notes


def _truncated(line: int, problem: str) -> InputError:
    return InputError(
        f"The file looks cut short: its last line, {line:,}, {problem}. "
        f"Choose the rows 1:{line - 1} to read the rest."
    )


def _doubts(
    rows: Sequence[Sequence[str]], found: layout.Layout, separator: str, options: Options
) -> list[str]:
    notes = []
    short = [
        row
        for row in rows[:-_TAIL_LINES] or rows
        if len(row) < found.pattern.width and not found.pattern.is_remark(row)
    ]
    if short:
        notes.append(
            f"Some rows, such as {words.quoted(' '.join(short[0]))}, have fewer than "
            f"{found.pattern.width} cells; their last cells are taken as missing."
        )
    joined = [",".join(row) for row in rows]
    guessed = separator == "," and options.separator is None and not found.header
    if guessed and rows and all(re.fullmatch(r"[+-]?[0-9]+,[0-9]+", line) for line in joined):
        notes.append(
            f"Lines such as {words.quoted(joined[0])} are read as two columns; "
            "if they are single numbers, choose no separator."
        )
    return notes


class _Parser:
    """pandas' C reader, told everything and left to guess nothing."""

    def __init__(
        self,
        body: bytes,
        separator: str,
        quote: str,
        decimal: str,
        width: int,
        line: int,
        missing: Collection[str] | None,
    ) -> None:
        self._body, self._separator, self._quote = body, separator, quote
        self._width, self._line = width, line
        self.decimal = "." if decimal == separator else decimal
        self._blanks = numerals.missing_words(missing, among_numbers=True)

    def columns(self, plain: Sequence[int]) -> list[NDArray[Any]]:
        """The `plain` columns as floats, unless one turns out to hold something else too."""
        chunks = self._chunks(plain)
        spoilt = [i for i in plain if any(chunk[i].dtype.kind not in "if" for chunk in chunks)]
        if spoilt:
            chunks = self._chunks([i for i in plain if i not in spoilt])
        return [
            np.concatenate(
                [chunk[i] for chunk in chunks],
                dtype=float if i in plain and i not in spoilt else object,
            )
            for i in range(self._width)
        ]

    def _chunks(self, plain: Sequence[int]) -> list[list[NDArray[Any]]]:
        # Spare columns let a separator at the end of a line pass, and show a row that is too long.
        spare = self._width + 2
        separator = dialect.parser_separator(self._separator)
        stream = io.BytesIO(self._body)
        chunks = []
        try:
            with (
                warnings.catch_warnings(action="error", category=pd.errors.ParserWarning),
                pd.read_csv(  # type: ignore[call-overload]
                    stream,
                    sep=r"\s+" if separator == WHITESPACE else separator,
                    quotechar=self._quote or '"',
                    quoting=csv.QUOTE_MINIMAL if self._quote else csv.QUOTE_NONE,
                    skipinitialspace=True,
                    decimal=self.decimal,
                    header=None,
                    names=range(spare),
                    index_col=False,
                    dtype=dict.fromkeys(set(range(self._width)) - set(plain), object),
                    keep_default_na=False,
                    na_values={i: list(self._blanks) for i in plain}
                    | {i: [""] for i in range(self._width, spare)},
                    chunksize=_CHUNK_CELLS // spare + 1,
                    low_memory=False,
                ) as reader,
            ):
                for frame in reader:
                    progress.report("Reading the rows", stream.tell() / len(self._body))
                    chunk = [column.to_numpy() for _, column in frame.items()]
                    if not all(pd.isna(column).all() for column in chunk[self._width :]):
                        raise self._too_long()
                    chunks.append(chunk[: self._width])
        except (pd.errors.ParserError, pd.errors.ParserWarning):
            raise self._too_long() from None
        return chunks

    def _too_long(self) -> InputError:
        found = dialect.records(lines.split(self._body), self._separator, self._quote)
        for row, end in found:
            progress.check()
            if any(row[self._width :]) or len(row) > self._width + 2:
                return InputError(
                    f"Line {self._line + end - 1:,} has {len(row)} cells, but the table has "
                    f"{words.counted(self._width, 'column')}. "
                    "Check the separator, the quotes or the rows."
                )
        return InputError("The rows could not be split into cells. Check the separator and quotes.")
