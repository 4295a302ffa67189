"""JSON: a list of records, a record on each line, or an object of columns."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from bayesgui import progress, words
from bayesgui.data import limits
from bayesgui.data.options import Options
from bayesgui.data.reading.cells import Heading, RawCells, from_objects, stored, wanted_rows
from bayesgui.data.reading.conventions import EXACT_DIGITS
from bayesgui.data.reading.source import Source
from bayesgui.errors import InputError

Record = dict[str, Any]

# A comment or a fence above makes it no JSON, but then the refusal should say where.
_START = re.compile(r'(\s*(//|```).*\n)*[\[\s]*\{\s*(\}|"(\\.|[^"\\])*"\s*:)|\s*\[\s*(\[|\]\s*$)')
_SPACE = re.compile(r"\s*")


def is_json(data: bytes) -> bool:
    return _START.match(data[:2000].decode(json.detect_encoding(data), "ignore")) is not None


def read(source: Source, options: Options, most: int | None) -> RawCells:
    try:
        records, notes = _records(list(_values(source, options)), source.name)
        records = records[wanted_rows(options, most)]
        named = list(_columns(records, "", []))
        columns = [from_objects(cells, _text) for _, cells in named]
    except json.JSONDecodeError as error:
        raise InputError(
            f"{source.name} is JSON that is cut short or damaged on line {error.lineno:,}."
        ) from None
    except RecursionError:
        raise InputError(f"{source.name} is nested too deeply to be a table.") from None
    cells = stored(source.title, [Heading(name) for name, _ in named], columns, most, notes)
    return replace(cells, found=Options(options.encoding or source.encoding))


def _values(source: Source, options: Options) -> Iterator[Any]:
    """Yield the one value of a JSON file, or each of JSON lines."""
    text = source.text(options.encoding).decode()
    decoder, end, count = json.JSONDecoder(parse_int=_whole), 0, 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        if count % 10_000 == 0:
            progress.report("Reading the records", end / len(text))
            limits.check_shape(count, 1)
        value, end = decoder.raw_decode(text, space.end())
        count += 1
        yield value


def _whole(digits: str) -> float | str:
    """Keep as written a number too long for a float, since it may be an id."""
    return float(digits) if len(digits) <= EXACT_DIGITS else digits


def _records(values: list[Any], name: str) -> tuple[list[Record], list[str]]:
    whole = values[0] if len(values) == 1 else values
    if _are_records(whole):
        return whole, []
    if isinstance(whole, dict):
        lists = [key for key, value in whole.items() if _are_records(value)]
        if len(lists) == 1:  # as web services answer
            note = f"The table is the records under {words.quoted(lists[0])}; the rest is left out."
            return whole[lists[0]], [note] if len(whole) > 1 else []
        parts = list(whole.values())
        if not any(isinstance(part, list | dict) for part in parts):
            return [whole], []
        if all(isinstance(p, dict) and list(p) == list(parts[0]) for p in parts):
            # pandas' default has the rows' numbers as keys.
            parts = [list(p.values()) if all(map(str.isdigit, p)) else p for p in parts]
        if not lists and all(isinstance(p, list) and len(p) == len(parts[0]) for p in parts):
            return [dict(zip(whole, row, strict=True)) for row in zip(*parts, strict=True)], []
    raise InputError(
        f'{name} is JSON, but not one list of records such as [{{"x": 1, "y": 2}}, …]. From '
        'pandas, save it with orient="records".'
    )


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and set(map(type, value)) == {dict}


def _columns(
    records: Sequence[Record], prefix: str, seen: list[str]
) -> Iterator[tuple[str, list[Any]]]:
    """Yield each field's name and cells. Records within records give names such as a.b."""
    keys = dict.fromkeys(chain.from_iterable(records))
    seen += keys
    limits.check_shape(len(records), len(seen))
    for key in keys:
        progress.check()
        cells = [record.get(key) for record in records]
        if set(map(type, cells)) - {type(None)} == {dict}:
            yield from _columns([cell or {} for cell in cells], f"{prefix}{key}.", seen)
        else:
            yield _text(prefix + key), cells


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return "" if cell != cell else words.exact(cell)
    if isinstance(cell, list):
        return f"[{', '.join('null' if item is None else _text(item) for item in cell)}]"
    text = cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False)
    return text if text.isascii() else text.encode(errors="replace").decode()  # half an emoji
