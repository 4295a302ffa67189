"""What cells mean: the one step, shared by every format, from cells to typed columns."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayesgui import progress, words
from bayesgui.arrays import Floats, Ints
from bayesgui.data import edits, limits, roles
from bayesgui.data.cells import Cells
from bayesgui.data.levels import are_counts
from bayesgui.data.options import Options
from bayesgui.data.reading import numerals
from bayesgui.data.reading.cells import Heading, RawCells, Values
from bayesgui.data.table import MISSING, Column, Kind, Role, Table, distinct_names, find_column
from bayesgui.data.writing import FORMULA
from bayesgui.errors import InputError

_PROBE = 400  # distinct values that are enough to show that a column is not numbers
_MOSTLY = 0.8
_FEW_LEVELS = 10


@dataclass(frozen=True)
class _Conventions:
    decimal: str | None  # None if nothing has shown it
    forced: bool  # whether the user chose it
    likelier: str  # for 1,234 when nothing has
    missing: Collection[str] | None


def interpret(cells: RawCells, options: Options) -> tuple[Table, Options]:
    """The table, and the options that reading it came to use."""
    limits.check_shape(cells.rows, len(cells.columns))
    kept = [
        i for i, column in enumerate(cells.columns) if cells.headings[i].name or not _empty(column)
    ]
    if not kept:
        raise InputError(f"{words.quoted(cells.title)} has no rows of data.")
    headings = [cells.headings[i] for i in kept]
    names = distinct_names(
        _tidied(" ".join(h.name.split())) or f"column {i}" for i, h in enumerate(headings, 1)
    )
    kinds = {find_column(names, which): kind for which, kind in options.kinds.items()}
    conventions = _Conventions(
        options.decimal or cells.found.decimal,
        options.decimal is not None,
        "," if cells.found.separator == ";" else ".",
        cells.found.missing if options.missing is None else options.missing,
    )
    columns, notes = [], list(cells.notes)
    for place, (index, heading, name) in enumerate(zip(kept, headings, names, strict=True)):
        progress.report("Working out the columns", place / len(kept))
        declared = replace(heading, name=name, kind=kinds.get(place, heading.kind))
        columns.append(_column(declared, cells.columns[index], conventions, notes))
    given = [_usable_role(c, h.role, notes) for c, h in zip(columns, headings, strict=True)]
    for which, role in options.roles.items():  # counts are known before the label is guessed
        if role == "weight":
            given[find_column(names, which)] = "ignored"
    columns = roles.assign(columns, [heading.name for heading in headings], given)
    table = Table(cells.title, tuple(columns), notes=tuple(notes))
    for which, role in options.roles.items():
        table = edits.with_role(table, table.find(which).key, role)
    decimal = conventions.decimal or (None if cells.found.header is None else ".")
    return table, replace(cells.found, decimal=decimal)


def _usable_role(column: Column, role: Role | None, notes: list[str]) -> Role | None:
    if role != "weight" or are_counts(column):
        return role
    notes.append(
        f"The weights in {words.quoted(column.name)} are not counts, so they are not used."
    )
    return "ignored"


def with_kind(table: Table, key: str, kind: Kind) -> Table:
    """Read a column's cells afresh as another kind. Refuses if cells would be lost."""
    old = table.column(key)
    if kind == old.kind:
        return table
    if kind != "number":
        return edits.with_column(table, replace(old.as_category, kind=kind))
    cells = np.array([*old.levels, ""], object)[old.values]
    new = _column(Heading(old.name, kind), cells, _Conventions(None, False, ".", None), [])
    lost = np.flatnonzero(new.missing & ~old.missing)
    if len(lost):
        raise InputError(
            f"{words.quoted(old.name)} cannot be numbers while it holds "
            f"{_examples(cells, lost)}. Change or clear those cells first."
        )
    return edits.with_column(table, replace(new, key=key, role=old.role))


def plainly_numbers(sample: Collection[str], decimal: str, missing: Collection[str] | None) -> bool:
    """Whether a parser's own reading of such cells as floats is the one that we would give."""
    cells = set(sample) - numerals.missing_words(missing, among_numbers=True)
    if not cells or not all(map(numerals.PLAIN[decimal].fullmatch, cells)):
        return False
    return not any(map(numerals.CODE.fullmatch, cells)) and not (
        decimal == "," and _ambiguous(cells)
    )


def _empty(cells: Values) -> bool:
    return bool((pd.isna(cells) if cells.dtype.kind == "f" else cells == "").all())


def _tidied(text: str) -> str:
    """Without what no reader sees: outer spaces, and other codes for the same letter or space."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\u00a0", " ").replace("\u200b", "")
    return _unescaped(text.strip())


def _lookalikes(name: str, levels: Sequence[str]) -> list[str]:
    """A note of categories that differ only in case or a full stop, as slips of typing do."""
    seen: dict[str, str] = {}
    for level in levels:
        first = seen.setdefault(unicodedata.normalize("NFKC", level).casefold().rstrip("."), level)
        if first != level and len(level) > 1:
            pair = f"{words.quoted(first)} and {words.quoted(level)}"
            return [f"{words.quoted(name)} has both {pair}, which are kept as two categories."]
    return []


def _unescaped(text: str) -> str:
    return text[1:] if text[:1] == "'" and FORMULA.match(text) else text


def _column(heading: Heading, cells: Values, conventions: _Conventions, notes: list[str]) -> Column:
    name = heading.name
    if isinstance(cells, np.ndarray) and cells.dtype == float:
        column = _from_floats(name, cells, conventions, notes)
        return (
            column
            if heading.kind in (None, "number")
            else replace(column.as_category, kind=heading.kind)
        )
    codes, found = pd.factorize(cells)
    texts = [_tidied(str(text)) for text in found.tolist()]
    if heading.kind in (None, "number"):
        values = _numbers(heading, codes, texts, conventions, notes)
        if values is not None:
            return Column(name, name, "number", Cells(values))
    blanks = numerals.missing_words(conventions.missing, among_numbers=False) - set(heading.levels)
    index = {level: code for code, level in enumerate(heading.levels)}
    recoded = [MISSING if text in blanks else index.setdefault(text, len(index)) for text in texts]
    coded, levels = np.array(recoded, np.int32)[codes], tuple(index)
    if heading.levels and len(levels) > len(heading.levels):
        extra = words.listed(
            map(words.quoted, levels[len(heading.levels) :][:3]),
            3,
            len(levels) - len(heading.levels),
        )
        notes.append(f"{words.quoted(name)} has values that the file does not declare: {extra}.")
    if not levels and heading.kind is None:
        return Column(name, name, "number", Cells(np.full(len(codes), np.nan)))
    kind = heading.kind or category_or_text(coded, levels)
    if kind == "category" and not heading.levels:
        notes += _lookalikes(name, levels)
    return Column(name, name, kind, Cells(coded), levels)


def _from_floats(name: str, values: Floats, conventions: _Conventions, notes: list[str]) -> Column:
    infinite = np.isinf(values)
    if infinite.any():
        notes.append(_not_numbers(name, values, np.flatnonzero(infinite)))
        values = np.where(infinite, np.nan, values)
    return Column(name, name, "number", Cells(_without_stand_ins(values, conventions)))


def _without_stand_ins(values: Floats, conventions: _Conventions) -> Floats:
    """A missing word that is a number, such as -999, matches however the number is written."""
    parsed = (
        numerals.parse(word, conventions.decimal or ".") for word in conventions.missing or ()
    )
    stand_ins = [found[0] for found in parsed if found]
    return np.where(np.isin(values, stand_ins), np.nan, values) if stand_ins else values


def _numbers(
    heading: Heading, codes: Ints, texts: list[str], conventions: _Conventions, notes: list[str]
) -> Floats | None:
    """The column as numbers, if that is what it is."""
    name, forced = words.quoted(heading.name), heading.kind == "number"
    blanks = numerals.missing_words(conventions.missing, among_numbers=True)
    probe = [text for text in texts[:: len(texts) // _PROBE + 1] if text not in blanks]
    hopeless = sum(map(numerals.is_number, probe)) < len(probe) / 4 or not probe
    if not forced and (hopeless or _are_codes(probe)):
        return None
    shown = None if conventions.forced else numerals.decimal_mark(probe)
    decimal = (
        shown or conventions.decimal or (conventions.likelier if "," in "".join(probe) else ".")
    )
    values, units = _parsed(texts, decimal)
    blank = np.array([text in blanks for text in texts])
    values[blank] = np.nan
    odd, wordy = ~np.isfinite(values) & ~blank, (np.isnan(values) & ~blank).any()
    values[odd] = np.nan
    odd_rows = np.flatnonzero(odd[codes])
    count = int(np.count_nonzero(~blank[codes]))
    share, distinct = 1 - len(odd_rows) / max(count, 1), int(np.count_nonzero(~odd & ~blank))
    cells = np.array(texts, object)[codes] if len(odd_rows) else np.empty(0, object)
    # A scale such as 0, 1, 2, 3+ is categories; measurements with a word for "none" are numbers.
    scale = distinct <= _FEW_LEVELS and len(odd_rows) >= 5 * odd.sum() > 0
    numeric = share >= _MOSTLY or (share > 0.5 and odd.sum() <= 2 and distinct > 2 * odd.sum())
    if not forced and ((wordy and (scale or not numeric)) or len(units) > 1):
        if share > 0.5:
            why = (
                f"holds {_examples(cells, odd_rows)}"
                if len(odd_rows)
                else f"mixes {words.listed(sorted(units))}"
            )
            notes.append(f"{name} is not read as numbers, because it also {why}.")
        return None
    if len(odd_rows):
        notes.append(_not_numbers(heading.name, cells, odd_rows))
    if units:
        notes.append(f"{name} is read without its {words.listed(sorted(units))} sign.")
    if (
        not conventions.forced
        and (example := _ambiguous(probe))
        and ("," in example or decimal == ",")
    ):
        value = numerals.parse(example, decimal)
        notes.append(
            f"In {name}, {example} could have a decimal mark or a thousands separator; it is read "
            f"as {words.exact(value[0] if value else 0)}. Choose the decimal mark to change that."
        )
    return _without_stand_ins(values, conventions)[codes]


def _parsed(texts: list[str], decimal: str) -> tuple[Floats, set[str]]:
    """Each text's number or NaN, and the unit signs met. pandas does the plain ones, in C."""
    plain = (
        texts if decimal == "." else [text.replace(".", "\0").replace(",", ".") for text in texts]
    )
    values = np.array(pd.to_numeric(np.array(plain, object), errors="coerce"), float)
    units = set()
    for index in np.flatnonzero(np.isnan(values)):
        if index % 4096 == 0:
            progress.check()
        if parsed := numerals.parse(texts[index], decimal):
            values[index] = parsed[0]
            units.add(parsed[1])
    return values, units - {""}


def _ambiguous(texts: Collection[str]) -> str:
    """A cell such as 1,234, if no other in its column shows what the mark means."""
    if numerals.decimal_mark(texts):
        return ""
    return min(filter(numerals.AMBIGUOUS.fullmatch, texts), default="")


def _are_codes(texts: Sequence[str]) -> bool:
    return any(map(numerals.CODE.fullmatch, texts)) and all(
        re.fullmatch("[0-9]+", text) for text in texts
    )


def category_or_text(codes: Ints, levels: Sequence[str]) -> Kind:
    """Text is what seldom repeats, and comes in many forms or in sentences."""
    filled, sample = np.count_nonzero(codes != MISSING), levels[:_PROBE]
    wordy = sum(len(level.split()) for level in sample) >= 2.5 * len(sample)
    if len(levels) > filled / 2 and (len(levels) > 20 or (wordy and len(levels) > 0.8 * filled)):
        return "text"
    return "text" if len(levels) > 1000 and wordy else "category"


def _not_numbers(name: str, cells: NDArray[Any], rows: Ints) -> str:
    return (
        f"{words.quoted(name)} is numbers but for {words.counted(len(rows), 'cell')}, "
        f"taken as missing: {_examples(cells, rows)}."
    )


def _examples(cells: NDArray[Any], rows: Ints) -> str:
    shown = (f"{words.quoted(str(cells[row]))} in row {row + 1:,}" for row in rows[:3])
    return words.listed(shown, 3, len(rows))
