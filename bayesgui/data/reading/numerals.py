"""The ways that people write numbers, and the words that they write for none."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

MISSING_WORDS = (
    *("NA", "N/A", "n/a", "NaN", "nan", "?", "NULL", "null", "<NA>", "\\N"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"),
    *("#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#NOM?", "#NOMBRE!", "#N/D", "#N/B"),
    *("#¡DIV/0!", "#¡VALOR!", "#VALOR!", "#VALORE!", "#WAARDE!", "#DEEL/0!"),
)
# Missing among numbers, but perhaps a value among words, as in a class written + or -.
MISSING_NUMBERS = ("-", "--", ".", "\u2013", "\u2014", "na", "NAN", "Null")

_GROUPERS = " \u00a0\u202f\u2009'\u2019"
_DASHES = dict.fromkeys((0x2212, *range(0x2010, 0x2015)), "-")
_LOOKALIKES = _DASHES | {0xFEE0 + code: chr(code) for code in range(33, 127)}
_CURRENCY = r"(?:US|AU|CA|NZ|HK|MX|NT|[ACRS])?\$|[£¥\u0e3f\u20a0-\u20c0]"
_UNIT = re.compile(rf"^[(+-]?\s*({_CURRENCY})|(%|{_CURRENCY})\s*[)-]?$")
_ACCOUNTING = re.compile(r"\(\s*([0-9.,].*?)\s*\)|([0-9.,].*?)\s*-")
_SHAPE = str.maketrans("23456789", "1" * 8)


def _plain(mark: str) -> str:
    return rf"[+-]?(?:[0-9]+[{mark}]?[0-9]*|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?"


PLAIN = {mark: re.compile(_plain(mark)) for mark in ".,"}
_GROUPED = {
    mark: re.compile(
        rf"[+-]?(?:[1-9][0-9]{{0,2}}([{other}{_GROUPERS}])(?:[0-9]{{3}}\1)*"
        rf"|[1-9][0-9]?({lakh})(?:[0-9]{{2}},)+)[0-9]{{3}}(?:[{mark}][0-9]*)?"
    )
    for mark, other, lakh in ((".", ",", ","), (",", ".", "(?!)"))
}


def parse(cell: str, decimal: str) -> tuple[float, str] | None:
    """Return the number that a stripped cell spells with this decimal mark, and any unit sign."""
    if len(cell) > 400:
        return None
    cell, unit = cell if cell.isascii() else cell.translate(_LOOKALIKES), ""
    if found := _UNIT.search(cell):
        unit = found[1] or found[2]
        cell = "".join(part.strip() for part in cell.split(unit, 1))
        if cell == "-" and unit != "%":  # an accountant's zero
            return 0.0, unit
    if cell[-1:] in ")-" and (loss := _ACCOUNTING.fullmatch(cell)):
        cell = "-" + (loss[1] or loss[2])
    if grouped := _GROUPED[decimal].fullmatch(cell):
        cell = cell.replace(grouped[1] or grouped[2], "")
    elif not PLAIN[decimal].fullmatch(cell):
        return None
    return float(cell.replace(",", ".")), unit


def is_number(cell: str) -> bool:
    return parse(cell, ".") is not None or parse(cell, ",") is not None


def last_place(values: Sequence[float]) -> float:
    """Return the place value of the last digit that any of the numbers shows."""
    texts = (np.format_float_positional(value, 12, fractional=False) for value in values)
    return 10.0 ** -min(max(len(text.partition(".")[2]) for text in texts), 300)


def translated(cells: Sequence[str], table: Mapping[int, int | None]) -> list[str]:
    """Translate every cell in one call, which is many times quicker than a call for each."""
    whole = "\0".join(cells)
    if whole.count("\0") >= len(cells):
        return [cell.translate(table) for cell in cells]
    return whole.translate(table).split("\0") if cells else []


def shapes(cells: Sequence[str]) -> list[str]:
    """Return the cells with 1 for every digit but 0. A million numbers have few such shapes."""
    return translated(cells, _SHAPE)


def decimal_mark(cells: Iterable[str]) -> str | None:
    """Return the mark that more cells can only be read with; None if no cell shows it."""
    return shown_mark(Counter(shapes(list(cells))))


def shown_mark(counts: Mapping[str, int]) -> str | None:
    """Return the `decimal_mark` of the cells that have these shapes, so many of each."""
    lead = sum(
        count * ((parse(shape, ",") is not None) - (parse(shape, ".") is not None))
        for shape, count in counts.items()
        if "," in shape or "." in shape
    )
    return None if lead == 0 else "," if lead > 0 else "."


def missing_words(chosen: Collection[str] | None, among_numbers: bool) -> frozenset[str]:
    usual = (*MISSING_WORDS, *MISSING_NUMBERS) if among_numbers else MISSING_WORDS
    return frozenset(["", *(usual if chosen is None else chosen)])
