"""A column of texts as numbers, by the one convention that suits all its cells."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import compress
from typing import TypeVar

import numpy as np

from bayesgui import progress, words
from bayesgui.arrays import Bools, Floats
from bayesgui.data import roles
from bayesgui.data.options import WHITESPACE, Options
from bayesgui.data.reading import numerals
from bayesgui.data.reading.findings import Findings, Texts, but_for

T = TypeVar("T")

_FEW_LEVELS = 10
EXACT_DIGITS = 15  # digits that a float always gives back
_LONGEST = 19  # digits; more are a code, whatever the column is called
_PADDED = re.compile(r"0[0-9]{2,}")
_POSTAL = re.compile(r"(?=[0-9]{5})0*[1-9][0-9]{3,}")  # wider than readings are padded to
_TWO_WAYS = re.compile(r"[^0-9]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9]*")
_BARE = re.compile(r"[^0-9.,]*[1-9][0-9]{0,2}[^0-9.,]*")
_CHOICES = re.compile(r"[1-9][0-9]?(, ?[1-9][0-9]?)*")
_OCTET = r"(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
_ADDRESS = re.compile(rf"{_OCTET}(\.{_OCTET}){{3}}")
_VERSION = re.compile(r"[0-9]{1,4}(\.(0|[1-9][0-9]?))?")
_VERSION_NAME = re.compile(r"(?i)version|(?<![a-z])ver(?![a-z])")
_SIMPLE = re.compile(r"(?=.*[01])[^eE\uff00-\uffef]*")  # with no exponent or full-width digit
_INFINITE = {s + word for s in ("", "+", "-") for word in ("inf", "Inf", "INF", "Infinity")}
_NOTATION = re.compile(r"[^0-9]*[0-9]+([., '][0-9]+)*[^0-9]*")


def plainly_numbers(sample: Collection[str], name: str, found: Options) -> bool:
    """Say whether a parser's own reading of such cells as floats is the one that we would give.

    `found` has the separator, the missing words, and the decimal mark if the file has shown it.
    """
    cells = list(set(sample) - numerals.missing_words(found.missing, among_numbers=True))
    mark = "," if found.decimal == "," != found.separator else "."
    if not cells or not all(map(numerals.PLAIN[mark].fullmatch, cells)):
        return False
    if any(
        _PADDED.fullmatch(cell) or (cell.isdigit() and len(cell) > EXACT_DIGITS) for cell in cells
    ):
        return False
    if _VERSION_NAME.search(name) or (_tenth_part(cells) and any(c[-2:-1] == "." for c in cells)):
        return False  # they may be versions, which every cell has a say in
    return not _decimal(Texts(cells, np.arange(len(cells))), found)[1]


def numbers(texts: Texts, findings: Findings, forced: bool) -> Floats | None:
    """Return the rows' numbers, or None if the column is something else and is not `forced`."""
    name, probe = findings.name, texts.probe(findings.blanks)
    if not forced and (not probe or sum(map(numerals.is_number, probe)) < len(probe) / 4):
        return None
    blank = texts.among(findings.blanks)
    cells = list(compress(texts.distinct, (~blank).tolist()))
    if not forced and any(
        are(cells, findings) for are in (_are_codes, _are_versions, _are_choices)
    ):
        return None
    chosen = findings.chosen.decimal
    decimal, doubtful = (chosen, "") if chosen else _decimal(texts, findings.found)
    values, units, loss = _parsed(texts, decimal)
    values[blank] = np.nan
    read = np.isfinite(values)
    odd, unread = ~read & ~blank, np.isnan(values) & ~blank
    if not forced and (len(units) > 1 or (unread.any() and _are_meant(texts, read, unread))):
        if texts.share(read, odd) > 0.5:
            findings.notes.append(
                f"{name} is not read as numbers, because it also holds {texts.examples(odd)}. "
                "Choose the kind Number to take such cells as missing."
                if odd.any()
                else f"{name} is not read as numbers, because it mixes "
                f"{words.listed(sorted(units))}."
            )
        return None
    if odd.any():
        values[odd] = np.nan
        findings.notes.append(but_for(name, "numbers", texts.rows(odd), texts.examples(odd)))
    if units:
        findings.notes.append(f"{name} is read without its {words.listed(sorted(units))} sign.")
    if loss:
        findings.notes.append(f"In {name}, cells such as {words.quoted(loss)} are negative.")
    if not doubtful and any(decimal in s and numerals.parse(s, decimal) for s in texts.shapes[0]):
        findings.shown["decimal"] = decimal
    if doubtful:
        findings.assumed["decimal"], value = decimal, values[texts.distinct.index(doubtful)]
        findings.notes.append(
            f"In {name}, {doubtful} could have a decimal mark or a thousands separator; it is read "
            f"as {words.exact(value)}. Choose the decimal mark to change that."
        )
    return values[texts.codes]


def _decimal(texts: Texts, found: Options) -> tuple[str, str]:
    """Return the decimal mark, and a cell such as 1,234 if another reading of it remains."""
    shapes, places = texts.shapes
    if shown := numerals.shown_mark(dict(zip(shapes, np.bincount(places).tolist(), strict=True))):
        return shown, ""
    doubtful = [s for s in shapes if _TWO_WAYS.fullmatch(s) and numerals.is_number(s)]
    if not doubtful:
        return found.decimal or ".", ""
    example = texts.distinct[int(np.argmax(places == shapes.index(doubtful[0])))]
    mark, other = ",." if "," in example else ".,"
    bare, semicolons = any(map(_BARE.fullmatch, shapes)), found.separator == ";"
    # Whoever writes 950 without decimals does not write 12.4 as 12.400.
    rounded = bare and any(re.search(r"0[^0-9]*$", shape) for shape in doubtful)
    groups = rounded or (bare and semicolons if mark == "." else not semicolons)
    decimal = found.decimal or (other if groups else mark)
    usual = found.decimal or (mark == "." and found.separator in (",", WHITESPACE))
    return decimal, "" if usual and mark == decimal and not rounded else example


def _parsed(texts: Texts, decimal: str) -> tuple[Floats, set[str], str]:
    """Return each text's number or NaN, the unit signs met, and a negative without a leading minus.

    A text's shape shows whether it is a number and of what sign, which leaves only its digits.
    """
    shapes, places = texts.shapes
    parsed = [numerals.parse(shape, decimal) for shape in _checked(shapes)]
    signs = np.array([math.copysign(1, each[0]) if each else np.nan for each in parsed])
    simple = ~np.isnan(signs) & np.array([bool(_SIMPLE.fullmatch(shape)) for shape in shapes])
    values, quick = np.full(len(places), np.nan), simple[places]
    marks = {ord(c): None for shape in compress(shapes, simple) for c in shape if c not in "01"}
    digits = numerals.translated(
        list(compress(texts.distinct, quick.tolist())), marks | {ord(decimal): ord(".")}
    )
    values[quick] = np.fromiter(map(float, digits), float, len(digits)) * signs[places[quick]]
    for index in _checked(np.flatnonzero((~np.isnan(signs) & ~simple)[places]).tolist()):
        values[index] = (numerals.parse(texts.distinct[index], decimal) or [np.nan])[0]
    values[texts.among(_INFINITE)] = np.inf
    losses = np.flatnonzero((signs < 0) & [shape[-1:] == "-" or "(" in shape for shape in shapes])
    loss = texts.distinct[int(np.argmax(places == losses[0]))] if len(losses) else ""
    return values, {each[1] for each in parsed if each} - {""}, loss


def _checked(items: Sequence[T]) -> Iterator[T]:
    for start in range(0, len(items), 4096):
        progress.check()
        yield from items[start : start + 4096]


def _are_meant(texts: Texts, read: Bools, odd: Bools) -> bool:
    """Say whether the cells that are not numbers hold something that it would be wrong to lose."""
    if read.sum() <= _FEW_LEVELS and texts.rows(odd) >= 5 * odd.sum():
        return True  # a scale such as 0, 1, 2, 3+
    if not texts.mostly(read, odd):
        return True
    # One 1.2K or <0.5 is a slip. More are a notation, kept for the largest or smallest values.
    noted = odd.copy()
    noted[odd] = [bool(_NOTATION.fullmatch(text[:60])) for text in compress(texts.distinct, odd)]
    return texts.rows(noted) > 1


def _are_codes(cells: Sequence[str], findings: Findings) -> bool:
    """Say whether the cells are labels made of digits, rather than amounts padded with zeros."""
    if all(cell[:1] == "(" and cell[1:-1].isdigit() for cell in cells):
        return True
    if not findings.chosen.decimal and all(map(_ADDRESS.fullmatch, cells)):
        return True
    if not all(map(str.isdigit, cells)):
        return False
    named = roles.names_a_code(findings.name[1:-1])
    if max(map(len, cells)) > (EXACT_DIGITS if named else _LONGEST):
        return True
    padded = list(filter(_PADDED.fullmatch, cells))
    if not padded or named:
        return bool(padded)
    example, width = words.quoted(padded[0]), len(padded[0])
    even = all(len(cell) == width for cell in padded) and min(map(len, cells)) == width
    codes = not even or any(map(_POSTAL.fullmatch, cells))
    findings.notes.append(
        f"{findings.name} is kept as codes such as {example}. If they are amounts, choose the "
        "kind Number."
        if codes
        else f"In {findings.name}, {example} is read as {int(padded[0])}. If these are codes, "
        "choose the kind Category."
    )
    return codes


def _are_versions(cells: Sequence[str], findings: Findings) -> bool:
    """Say whether what follows the point counts on past 9, so that 1.10 is not 1.1."""
    if not (example := _tenth_part(cells)) or findings.chosen.decimal:
        return False
    parts = {(major, int(minor or 0)) for major, _, minor in (c.partition(".") for c in cells)}
    counted = all((major, minor - 1) in parts for major, minor in parts if minor > 9)
    if not counted and not _VERSION_NAME.search(findings.name):
        return False
    findings.notes.append(
        f"{findings.name} is kept as versions such as {words.quoted(example)}. If they are "
        "amounts, choose the kind Number."
    )
    return True


def _tenth_part(cells: Sequence[str]) -> str:
    """Return a cell such as 1.10, if all could be versions."""
    if not all(map(_VERSION.fullmatch, cells)):
        return ""
    return min((cell for cell in cells if cell[-3:-2] == "." and cell[-1] == "0"), default="")


def _are_choices(cells: Sequence[str], findings: Findings) -> bool:
    """Say whether cells such as 1,2 list the answers ticked, and point it out if they may."""
    if findings.chosen.decimal or findings.found.separator in (";", ""):
        return False
    if not all(map(_CHOICES.fullmatch, cells)):
        return False
    lists = {cell: cell.replace(" ", "").split(",") for cell in cells if "," in cell}
    if not lists or any(len(set(parts)) < len(parts) for parts in lists.values()):
        return False
    alone = set(cells).issuperset(part for parts in lists.values() for part in parts)
    listed = alone or not all(map(numerals.is_number, lists))
    example = words.quoted(next(iter(lists)))
    findings.notes.append(
        f"In {findings.name}, {example} is read as a list of choices. If it is a number, choose "
        "the comma as decimal mark."
        if listed
        else f"In {findings.name}, {example} is read with a decimal comma. If it is a list of "
        "choices, choose the kind Category."
    )
    return listed
