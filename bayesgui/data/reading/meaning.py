"""What cells mean: the one step, shared by every format, from cells to typed columns."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from bayesgui import progress, words
from bayesgui.arrays import Floats, Ints
from bayesgui.data import dates, edits, limits, roles
from bayesgui.data.cells import Cells
from bayesgui.data.levels import are_counts
from bayesgui.data.options import Options
from bayesgui.data.reading import calendars, conventions, numerals, stand_ins
from bayesgui.data.reading.cells import Heading, RawCells, Values
from bayesgui.data.reading.findings import Findings, Texts, but_for, examples
from bayesgui.data.table import (
    MISSING,
    Column,
    Kind,
    Role,
    ShownKind,
    Table,
    distinct_names,
    find_column,
)
from bayesgui.data.writing import FORMULA
from bayesgui.errors import InputError

_PROBE = 400  # levels that are enough to show how wordy a column is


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

    def read(place: int, found: Options) -> tuple[Column, Findings]:
        progress.report("Working out the columns", place / len(kept))
        heading = headings[place]
        if heading.kind == "number":  # a format that declares numbers writes them as programs do
            found = replace(found, decimal=found.decimal or ".")
        findings = Findings(words.quoted(names[place]), options, found)
        declared = replace(heading, name=names[place], kind=kinds.get(place, heading.kind))
        return _column(declared, cells.columns[kept[place]], findings), findings

    results = [read(place, cells.found) for place in range(len(kept))]
    found = _with_shown(cells.found, [findings for _, findings in results])
    for place, (_, findings) in enumerate(results):
        if any(getattr(found, name) != getattr(cells.found, name) for name in findings.assumed):
            results[place] = read(place, found)
    columns = [column for column, _ in results]
    notes = [*cells.notes, *(note for _, findings in results for note in findings.notes)]
    given = [_usable_role(c, h.role, notes) for c, h in zip(columns, headings, strict=True)]
    for which, role in options.roles.items():  # counts are known before the label is guessed
        if role == "weight":
            given[find_column(names, which)] = "ignored"
    columns = roles.assign(columns, [heading.name for heading in headings], given)
    table = Table(cells.title, tuple(columns), notes=tuple(notes))
    for which, role in options.roles.items():
        table = edits.with_role(table, table.find(which).key, role)
    assumed = {name: value for _, findings in results for name, value in findings.assumed.items()}
    usual = None if found.header is None else "."
    decimal = options.decimal or found.decimal or assumed.get("decimal", usual)
    return table, replace(found, decimal=decimal, dates=found.dates or assumed.get("dates"))


def _with_shown(found: Options, columns: Sequence[Findings]) -> Options:
    """Add the decimal mark and the date order that some columns show, to settle the others'."""

    def agreed(name: str) -> str | None:
        shown = {findings.shown[name] for findings in columns if name in findings.shown}
        return shown.pop() if len(shown) == 1 else None

    return replace(found, decimal=found.decimal or agreed("decimal"), dates=agreed("dates"))


def _usable_role(column: Column, role: Role | None, notes: list[str]) -> Role | None:
    if role != "weight" or are_counts(column):
        return role
    notes.append(
        f"The weights in {words.quoted(column.name)} are not counts, so they are not used."
    )
    return "ignored"


def with_kind(table: Table, key: str, kind: ShownKind) -> Table:
    """Read a column's cells afresh as another kind. Refuses if cells would be lost or guessed."""
    old = table.column(key)
    if kind == old.shown_kind:
        return table
    if kind == "category" or kind == "text":
        return edits.with_column(table, replace(old.as_category, kind=kind))
    if old.dated:
        return edits.with_column(table, replace(old, dated=False))
    name, levels = words.quoted(old.name), old.as_category
    texts = Texts([*levels.levels, ""], levels.values)
    findings = Findings(name, Options(missing=()), Options())
    new = _measurements(Heading(old.name, kind), texts, findings)
    new = new if new and new.shown_kind == kind else None
    lost = np.flatnonzero(~old.missing if new is None else new.missing & ~old.missing)
    if new is None or len(lost):
        listed = examples([old.cell(row) for row in lost[:3]], lost) or "nothing"
        raise InputError(
            f"{name} cannot be {kind}s while it holds {listed}. Change or clear those cells first."
        )
    if "dates" in findings.assumed:
        raise InputError(
            f"The dates in {name} could be day-first or month-first. Open the file again, and "
            "choose the date order."
        )
    return edits.with_column(table, replace(old.holding("number", new.values), dated=new.dated))


def _empty(cells: Values) -> bool:
    return bool((pd.isna(cells) if cells.dtype.kind in "fM" else cells == "").all())


def _tidied(text: str) -> str:
    """Without what no reader sees: outer spaces, and other codes for the same letter or space."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\u00a0", " ").replace("\u200b", "")
    return _unescaped(text.strip())


def _all_tidied(texts: list[str], declared: set[str]) -> list[str]:
    whole = "".join(texts)
    if whole.isascii() and "'" not in whole and not declared:  # then only spaces can need it
        return list(map(str.strip, texts))
    return [text if text in declared else _tidied(text) for text in texts]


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


def _column(heading: Heading, cells: Values, findings: Findings) -> Column:
    kind = heading.kind
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "fM":
        stored = (
            _dated(heading, dates.days_of(cells))
            if cells.dtype.kind == "M"
            else _numeric(heading, _finite(cells, findings), findings)
        )
        if kind == "category" or kind == "text":
            return replace(stored.as_category, kind=kind)
        return stored
    if kind in (None, "date") and isinstance(cells, np.ndarray) and not findings.missing:
        days = calendars.timestamps(cells)
        if days is not None:
            return _dated(heading, days)
    codes, found = pd.factorize(cells)
    texts = Texts(_all_tidied(list(map(str, found.tolist())), set(heading.levels)), codes)
    if kind == "category" or kind == "text":
        return _words(heading, kind, texts, findings)
    column = _measurements(heading, texts, findings)
    if column is None and kind == "date":
        findings.notes.append(_no_dates(findings))
    return column or _words(heading, None, texts, findings)


def _measurements(heading: Heading, texts: Texts, findings: Findings) -> Column | None:
    """Return the column as dates or numbers, if that is what it is or must be."""
    days = calendars.days(texts, findings, heading.kind == "date")
    if days is not None:
        return _dated(heading, days)
    values = conventions.numbers(texts, findings, heading.kind == "number")
    return None if values is None else _numeric(heading, values, findings)


def _dated(heading: Heading, days: Floats) -> Column:
    return Column(heading.name, heading.name, "number", Cells(days), dated=heading.kind != "number")


def _numeric(heading: Heading, values: Floats, findings: Findings) -> Column:
    """Return the numbers without their codes for missing, or as dates if that is what they are."""
    values, name = stand_ins.cleared(values, findings), heading.name
    guessed = heading.kind is None and not roles.names_a_code(name)
    days = calendars.compact(values) if guessed or heading.kind == "date" else None
    if days is None and (heading.kind == "date" or (guessed and calendars.NAME.search(name))):
        days = calendars.serial(values)
    if days is None:
        if heading.kind == "date":
            findings.notes.append(_no_dates(findings))
        return Column(name, name, "number", Cells(values))
    if guessed:
        findings.notes.append(
            f"{findings.name} is read as dates, such as {words.exact(np.nanmin(values))} for "
            f"{dates.exact(np.nanmin(days))}. Choose the kind Number if they are not."
        )
    return _dated(heading, days)


def _finite(values: Floats, findings: Findings) -> Floats:
    rows = np.flatnonzero(np.isinf(values))
    if not len(rows):
        return values
    listed = examples(values[rows[:3]].tolist(), rows)
    findings.notes.append(but_for(findings.name, "numbers", len(rows), listed))
    return np.where(np.isinf(values), np.nan, values)


def _no_dates(findings: Findings) -> str:
    return f"{findings.name} is not read as dates: they are written like 2024-01-25 or 25/01/2024."


def _words(heading: Heading, kind: Kind | None, texts: Texts, findings: Findings) -> Column:
    name, declared = heading.name, heading.levels
    blanks = numerals.missing_words(findings.missing, among_numbers=False) - set(declared)
    index = {level: code for code, level in enumerate(declared)}
    recoded = [MISSING if t in blanks else index.setdefault(t, len(index)) for t in texts.distinct]
    coded, levels = np.array(recoded, np.int32)[texts.codes], tuple(index)
    if declared and (extra := levels[len(declared) :]):
        listed = words.listed(map(words.quoted, extra[:3]), 3, len(extra))
        findings.notes.append(
            f"{findings.name} has values that the file does not declare: {listed}."
        )
    if not levels and kind is None:
        return Column(name, name, "number", Cells(np.full(len(coded), np.nan)))
    kind = kind or category_or_text(coded, levels)
    if kind == "category" and not declared:
        findings.notes += _lookalikes(name, levels)
    if not declared:
        met = blanks.intersection(texts.distinct)
        findings.notes += stand_ins.doubts(met, levels[:_PROBE], findings)
    return Column(name, name, kind, Cells(coded), levels)


def category_or_text(codes: Ints, levels: Sequence[str]) -> Kind:
    """Text is what seldom repeats, and comes in many forms or in sentences."""
    filled, sample = np.count_nonzero(codes != MISSING), levels[:_PROBE]
    wordy = sum(len(level.split()) for level in sample) >= 2.5 * len(sample)
    if len(levels) > filled / 2 and (len(levels) > 20 or (wordy and len(levels) > 0.8 * filled)):
        return "text"
    return "text" if len(levels) > 1000 and wordy else "category"
