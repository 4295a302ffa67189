"""Delimited text: the first lines show the dialect and layout, and pandas parses the rest."""

import re
from collections.abc import Sequence
from itertools import chain, islice

from bayesgui import words
from bayesgui.data.options import WHITESPACE, Options
from bayesgui.data.reading import dialect, layout, lines, meaning, numerals, quotes
from bayesgui.data.reading.cells import RawCells
from bayesgui.data.reading.layout import Layout
from bayesgui.data.reading.parser import Body, Parser, Storage
from bayesgui.data.reading.pattern import Pattern, Row
from bayesgui.data.reading.source import HEAD_BYTES, Source
from bayesgui.errors import InputError

_TAIL_LINES = 12
_MARK_CELLS = 2000  # cells that are searched for a decimal mark
_SEP_LINE = re.compile(rb'"?sep=(.)"?[ ,;\t]*\r?\n', re.IGNORECASE)


def read(source: Source, options: Options, most: int | None) -> RawCells:
    cut = most is not None and options.rows is None and len(source.data) > HEAD_BYTES
    whole = source.text(options.encoding, head=cut)
    if cut:
        whole = whole[: whole.rfind(b"\n") + 1] or whole
    data, line = lines.chosen(whole, options.rows, source.name)
    separator = options.separator
    if declared := _SEP_LINE.match(data):
        data, line = data[declared.end() :], line + 1
        separator = declared[1].decode("latin-1") if separator is None else separator
    head = lines.first(data, dialect.HEAD_LINES)
    separator = _checked(
        dialect.find_separator(lines.split(head)) if separator is None else separator
    )
    partial = most is not None and (cut or len(head) < len(data))
    data, quote, notes = quotes.settle(
        head if partial else data, separator, options.quote, line, partial
    )

    sample = dialect.sample(data, separator, quote)
    rows = [row for row, _ in sample]
    if not any(map(any, rows)):
        raise InputError(f"{source.name} has no rows of data.")
    opening = dialect.sample(lines.first(whole, 2), separator, quote) if line > 1 else []
    above = [row for row, _ in opening] if options.rows else []
    found = layout.find_layout(rows, options.header, separator == WHITESPACE, above)
    start = lines.offset(data, sample[min(found.start, len(sample)) - 1][1] if found.start else 0)
    body = Body(data, start, len(data), line, separator, quote)
    if not partial:
        body, below = _without_footer(body, found.pattern)
        notes += below
    rows = [row for row in rows[found.start :] if any(row) and not found.pattern.is_comment(row)]

    lines.check_size(data, quote, len(found.headings), found.start)
    decimal = options.decimal or numerals.decimal_mark(islice(chain(*rows), _MARK_CELLS))
    parser = Parser(body, found.pattern, "," if decimal == "," != separator else ".", options)
    columns = parser.columns(_storage(rows, found, parser.decimal, options))
    used = Options(
        options.encoding or source.encoding, separator, decimal, quote, header=found.header
    )
    notes = [*found.notes, *notes, *parser.notes, *_doubts(rows, found, separator, options)]
    return RawCells(source.title, found.headings, columns, used, notes, partial=partial)


def _checked(separator: str) -> str:
    if len(separator.encode()) > 1 or separator in ("\n", "\r", '"', "\0"):
        raise InputError(
            f"{words.quoted(separator)} cannot be a separator; give one ASCII character."
        )
    return separator


def _storage(rows: Sequence[Row], found: Layout, decimal: str, options: Options) -> list[Storage]:
    """Choose the quickest way to parse each column that leaves its meaning open."""
    # Kinds are chosen by final names, not yet known, so then every cell is kept as written.
    as_written = any(kind != "number" for kind in options.kinds.values())
    storage: list[Storage] = []
    for index, heading in enumerate(found.headings):
        cells = {row[index] for row in rows if len(row) > index}
        may_be_numbers = not as_written and heading.kind in (None, "number")
        if may_be_numbers and meaning.plainly_numbers(cells, decimal, options.missing):
            storage.append("floats")
        else:
            few_words = len(cells) < len(rows) / 4 and not any(map(numerals.is_number, cells))
            storage.append("codes" if few_words else "strings")
    return storage


def _without_footer(body: Body, pattern: Pattern) -> tuple[Body, list[str]]:
    tail = lines.last(body.data, _TAIL_LINES, body.start)
    if body.quote and any(text.count(body.quote) % 2 for text in tail):
        return body, []  # a cell of several lines, which these alone cannot make sense of
    rows = [row for row, _ in dialect.records(tail, body.separator, body.quote)]
    count, notes = layout.footer(rows, pattern)
    widths = [len(row) for row in rows[:-1] if any(row)]
    unfinished = widths and any(rows[-1]) and not count and not body.data.endswith(b"\n")
    if unfinished and len(rows[-1]) < min(pattern.width, *widths):
        last = body.line + body.data.count(b"\n")
        raise lines.cut_short(last, f"has {len(rows[-1])} of {pattern.width} cells")
    return body._replace(stop=body.stop - len("".join(tail[len(tail) - count :]).encode())), notes


def _doubts(rows: Sequence[Row], found: Layout, separator: str, options: Options) -> list[str]:
    notes, pattern = [], found.pattern
    if short := [row for row in rows if len(row) < pattern.width and not pattern.is_remark(row)]:
        notes.append(
            f"Some rows, such as {words.quoted(' '.join(short[0]))}, have fewer than "
            f"{pattern.width} cells; their last cells are taken as missing."
        )
    guessed = separator == "," and options.separator is None and not found.header
    if guessed and rows and all(re.fullmatch(r"[+-]?[0-9]+,[0-9]+", ",".join(r)) for r in rows):
        notes.append(
            f"Lines such as {words.quoted(','.join(rows[0]))} are read as two columns; "
            "if they are single numbers, choose no separator."
        )
    return notes
