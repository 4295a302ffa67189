"""Delimited text: the first lines show the dialect and layout, and pandas parses the rest."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice

from bayesgui import words
from bayesgui.data.options import WHITESPACE, Options
from bayesgui.data.reading import conventions, dialect, layout, lines, numerals, parser
from bayesgui.data.reading.body import Body
from bayesgui.data.reading.cells import RawCells
from bayesgui.data.reading.grammar import SAMPLE_ROWS, Grammar, Record
from bayesgui.data.reading.layout import Layout
from bayesgui.data.reading.pattern import Row, extent
from bayesgui.data.reading.source import Source
from bayesgui.errors import InputError

_TAIL_LINES = 200
_MARK_CELLS = 2000  # cells that are searched for a decimal mark
_SEP_LINE = re.compile(rb'"?sep=(.)"?[ ,;\t]*\r?\n', re.IGNORECASE)


def read(source: Source, options: Options, most: int | None) -> RawCells:
    whole = source.text(options.encoding)
    data, line = lines.chosen(whole, options.rows, source.name)
    above = lines.first(whole, min(line - 1, SAMPLE_ROWS))
    separator = options.separator
    if declared := _SEP_LINE.match(data):
        data, line = data[declared.end() :], line + 1
        separator = declared[1].decode("latin-1") if separator is None else separator
    head = lines.first(data, SAMPLE_ROWS)
    separator = _checked(
        dialect.find_separator(head, options.quote) if separator is None else separator
    )
    quote = dialect.find_quote(data, separator) if options.quote is None else options.quote
    grammar = Grammar(separator, quote)

    sample = grammar.sample(data)
    rows: list[Row] = [record.row for record in sample]
    if not any(map(any, rows)):
        raise InputError(f"{source.name} has no rows of data.")
    earlier = [record.row for record in grammar.sample(above)]
    found = layout.find_layout(rows, options, separator == WHITESPACE, earlier)
    start = sample[min(found.start, len(sample)) - 1].end if found.start else 0
    body = Body(data, start, len(data), line, grammar, found, options.empty_rows)
    shown = list(islice(grammar.records(data, start), most + _TAIL_LINES if most else 0))
    if partial := most is not None and len(shown) == most + _TAIL_LINES:
        body.stop, below = shown[-_TAIL_LINES].start, list[str]()
    else:
        body.stop, below = _end_of_table(body, line + data.count(b"\n", 0, sample[found.top].start))
    rows = [r.row for r in sample[found.start :] if r.start < body.stop]
    rows = [row for row in rows if any(row) and not found.pattern.is_comment(row)]
    if found.header and found.pattern.is_names(found.names):
        body.header = data[sample[found.top].start : sample[found.top].end]
    headings = found.headings
    named = extent([heading.name for heading in headings])
    if separator.strip() and _ends_in_prose(rows, named):
        headings, body.spills = headings[:named], True
    body.width = len(headings)

    decimal = options.decimal or numerals.decimal_mark(islice(chain(*rows), _MARK_CELLS))
    encoding = options.encoding or source.encoding
    used = Options(encoding, separator, decimal, quote, header=found.header, missing=found.missing)
    given = used if options.missing is None else replace(used, missing=options.missing)
    columns = parser.parse(
        body,
        _storage(rows, found, replace(given, kinds=options.kinds))[: body.width],
        "," if decimal == "," != separator else ".",
        numerals.missing_words(given.missing, among_numbers=True),
    )
    notes = [*found.notes, *body.notes, *below]
    if options.separator is None and separator == "," and not found.header:
        notes += _doubt_of_commas(rows)
    return RawCells(source.title, headings, columns, used, notes, partial=partial)


def _checked(separator: str) -> str:
    if len(separator.encode()) > 1 or separator in ("\n", "\r", '"', "\0"):
        raise InputError(
            f"{words.quoted(separator)} cannot be a separator; give one ASCII character."
        )
    return separator


def _end_of_table(body: Body, first_line: int) -> tuple[int, list[str]]:
    """Return where the last row ends, and a note of what is below it."""
    start = max(lines.last(body.data, _TAIL_LINES), body.start)
    tail = list(body.grammar.records(body.data, start))
    count, notes = layout.footer([record.row for record in tail], body.layout)
    ended = len(tail) < 2 or body.data.endswith(b"\n") or (count and not tail[-1].stray)
    if not ended and (problem := _unfinished(tail, body)):
        last = body.line + body.data.count(b"\n")
        raise InputError(
            f"The file looks cut short: its last line, {last:,}, {problem}. "
            f"Choose the rows {first_line}:{last - 1} to read the rest."
        )
    while count < len(tail) and not any(tail[-count - 1].row) and not body.keep_empty:
        count += 1
    return tail[-count].start if count else len(body.data), notes


def _unfinished(tail: Sequence[Record], body: Body) -> str:
    *others, last = tail
    width = body.layout.pattern.width
    if last.stray and last.cells[-1].count(body.grammar.quote) % 2:
        return "" if any(record.stray for record in others) else "ends inside a quoted cell"
    whole = all(len(record.cells) >= width for record in others if any(record.row))
    short = whole and any(last.row) and len(last.cells) < width
    return f"has {len(last.cells)} of {width} cells" if short else ""


def _ends_in_prose(rows: Sequence[Row], named: int) -> bool:
    """Say whether the last named column alone is sentences, which may hold the separator."""
    if named < 2 or 2 * sum(extent(row) > named for row in rows) >= len(rows):
        return False
    spaces = [sum(row[i].count(" ") for row in rows if len(row) > i) for i in range(named)]
    return spaces[-1] >= 2 * len(rows) > max(spaces[:-1])


def _storage(rows: Sequence[Row], found: Layout, given: Options) -> list[parser.Storage]:
    """Choose the quickest way to parse each column that leaves its meaning open."""
    # Kinds are chosen by final names, not yet known, so then every cell is kept as written.
    as_written = any(kind != "number" for kind in given.kinds.values())
    storage: list[parser.Storage] = []
    for index, heading in enumerate(found.headings):
        cells = {row[index] for row in rows if len(row) > index}
        may_be_numbers = not as_written and heading.kind in (None, "number")
        if may_be_numbers and conventions.plainly_numbers(cells, heading.name, given):
            storage.append("floats" if any("." in c or "," in c for c in cells) else "whole")
        else:
            few_words = len(cells) < len(rows) / 4 and not any(map(numerals.is_number, cells))
            storage.append("codes" if few_words else "strings")
    return storage


def _doubt_of_commas(rows: Sequence[Row]) -> list[str]:
    if not rows or not all(re.fullmatch(r"[+-]?[0-9]+,[0-9]+", ",".join(row)) for row in rows):
        return []
    return [
        f"Lines such as {words.quoted(','.join(rows[0]))} are read as two columns; "
        "if they are single numbers, choose no separator."
    ]
