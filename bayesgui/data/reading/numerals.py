"""The ways that people write numbers, and the words that they write for none."""

import re
from collections.abc import Collection, Iterable

MISSING_WORDS = (
    *("NA", "N/A", "n/a", "NaN", "nan", "?", "NULL", "null", "<NA>", "\\N"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"),
)
# Missing among numbers, but perhaps a value among words, as in a class written + or -.
MISSING_NUMBERS = ("-", "--", ".", "\u2013", "\u2014", "na", "NAN", "Null")

_GROUPERS = " \u00a0\u202f\u2009'\u2019"
_LOOKALIKES = {0x2212: "-", 0x2013: "-"} | {0xFEE0 + code: chr(code) for code in range(33, 127)}
_UNIT = re.compile(r"^[+-]?([$€£¥])|([%$€£¥])$")


def _plain(mark: str) -> str:
    return rf"[+-]?(?:[0-9]+[{mark}]?[0-9]*|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?"


PLAIN = {mark: re.compile(_plain(mark)) for mark in ".,"}
_GROUPED = {
    mark: re.compile(
        rf"[+-]?[1-9][0-9]{{0,2}}([{other}{_GROUPERS}])[0-9]{{3}}(?:\1[0-9]{{3}})*(?:[{mark}][0-9]*)?"
    )
    for mark, other in (".,", ",.")
}
AMBIGUOUS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
# Postcodes, account numbers and the like: digits that a float would not give back as written.
CODE = re.compile(r"0[0-9]{2,}|[0-9]{20,}")


def parse(cell: str, decimal: str) -> tuple[float, str] | None:
    """Return the number that a stripped cell spells with this decimal mark, and any unit sign."""
    if len(cell) > 400:
        return None
    cell, unit = cell if cell.isascii() else cell.translate(_LOOKALIKES), ""
    if found := _UNIT.search(cell):
        unit = found[1] or found[2]
        cell = cell.replace(unit, "", 1).strip()
    if cell[:1] == "(" and cell[-1:] == ")" and "." in cell:  # an accountant's minus
        cell = "-" + cell[1:-1]
    if grouped := _GROUPED[decimal].fullmatch(cell):
        cell = cell.replace(grouped[1], "")
    elif not PLAIN[decimal].fullmatch(cell):
        return None
    return float(cell.replace(",", ".")), unit


def is_number(cell: str) -> bool:
    return parse(cell, ".") is not None or parse(cell, ",") is not None


def decimal_mark(cells: Iterable[str]) -> str | None:
    """Return the mark that more cells can only be read with; None if no cell shows it."""
    lead = 0
    for cell in cells:
        if PLAIN["."].fullmatch(cell):
            lead -= "." in cell and not AMBIGUOUS.fullmatch(cell)
        elif "," in cell or "." in cell:
            lead += (parse(cell, ",") is not None) - (parse(cell, ".") is not None)
    return None if lead == 0 else "," if lead > 0 else "."


def missing_words(chosen: Collection[str] | None, among_numbers: bool) -> frozenset[str]:
    usual = (*MISSING_WORDS, *MISSING_NUMBERS) if among_numbers else MISSING_WORDS
    return frozenset(["", *(usual if chosen is None else chosen)])
