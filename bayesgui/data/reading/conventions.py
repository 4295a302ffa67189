"""A column of texts as numbers, by the one convention that suits all its cells."""

import re
from collections.abc import Collection, Sequence
from itertools import compress

import numpy as np
import pandas as pd

from bayesgui import progress, words
from bayesgui.arrays import Bools, Floats
from bayesgui.data import roles
from bayesgui.data.options import WHITESPACE, Options
from bayesgui.data.reading import numerals
from bayesgui.data.reading.findings import Findings, Texts, but_for

_FEW_LEVELS = 10
_LONGEST = 19  # digits; more are a code, which a float would not give back
_PADDED = re.compile(r"0[0-9]{2,}")
_POSTAL = re.compile(r"(?=[0-9]{5})0*[1-9][0-9]{3,}")  # wider than readings are padded to
_TWO_WAYS = re.compile(r"[^0-9]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9]*")
_BARE = re.compile(r"[^0-9.,]*[1-9][0-9]{0,2}[^0-9.,]*")
_CHOICES = re.compile(r"[1-9][0-9]?(, ?[1-9][0-9]?)*")
_NOTATION = re.compile(r"[^0-9]*[0-9]+([., '][0-9]+)*[^0-9]*")


def plainly_numbers(sample: Collection[str], found: Options) -> bool:
    """Say whether a parser's own reading of such cells as floats is the one that we would give.

    `found` has the separator, the missing words, and the decimal mark if the file has shown it.
    """
    cells = list(set(sample) - numerals.missing_words(found.missing, among_numbers=True))
    mark = "," if found.decimal == "," != found.separator else "."
    if not cells or not all(map(numerals.PLAIN[mark].fullmatch, cells)):
        return False
    if any(_PADDED.fullmatch(cell) or (cell.isdigit() and len(cell) > _LONGEST) for cell in cells):
        return False
    return not _decimal(cells, found)[1]


def numbers(texts: Texts, findings: Findings, forced: bool) -> Floats | None:
    """Return the rows' numbers, or None if the column is something else and is not `forced`."""
    name, probe = findings.name, texts.probe(findings.blanks)
    if not forced and (not probe or sum(map(numerals.is_number, probe)) < len(probe) / 4):
        return None
    blank = texts.among(findings.blanks)
    cells = list(compress(texts.distinct, (~blank).tolist()))
    if not forced and (_are_codes(cells, findings) or _are_choices(cells, findings)):
        return None
    chosen = findings.chosen.decimal
    decimal, doubtful = (chosen, "") if chosen else _decimal(cells, findings.found)
    values, units, loss = _parsed(texts.distinct, decimal)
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
    if doubtful:
        findings.assumed["decimal"] = decimal
        findings.notes.append(
            f"In {name}, {doubtful} could have a decimal mark or a thousands separator; it is read "
            f"as {words.exact(_parsed([doubtful], decimal)[0][0])}. Choose the decimal mark to "
            "change that."
        )
    return values[texts.codes]


def _decimal(cells: Sequence[str], found: Options) -> tuple[str, str]:
    """Return the decimal mark, and a cell such as 1,234 if another reading of it remains."""
    if shown := numerals.decimal_mark(cells):
        return shown, ""
    shapes = numerals.shapes(cells)
    doubtful = list(filter(_TWO_WAYS.fullmatch, shapes))
    if not doubtful:
        return found.decimal or ".", ""
    example = next(filter(_TWO_WAYS.fullmatch, cells))
    mark, other = ",." if "," in example else ".,"
    bare, semicolons = any(map(_BARE.fullmatch, shapes)), found.separator == ";"
    # Whoever writes 950 without decimals does not write 12.4 as 12.400.
    rounded = bare and any(re.search(r"0[^0-9]*$", shape) for shape in doubtful)
    groups = rounded or (bare and semicolons if mark == "." else not semicolons)
    decimal = found.decimal or (other if groups else mark)
    usual = found.decimal == "." or found.separator in (",", WHITESPACE)
    return decimal, "" if usual and mark == decimal == "." and not rounded else example


def _parsed(texts: Sequence[str], decimal: str) -> tuple[Floats, set[str], str]:
    """Return each text's number or NaN, the unit signs met, and a negative without a leading minus.

    pandas reads the plain ones, in C.
    """
    plain = texts if decimal == "." else [t.replace(".", "#").replace(",", ".") for t in texts]
    values = np.array(pd.to_numeric(np.array(plain, object), errors="coerce"), float)
    units, loss = set(), ""
    for count, index in enumerate(np.flatnonzero(np.isnan(values)).tolist()):
        if count % 4096 == 0:
            progress.check()
        if parsed := numerals.parse(text := texts[index], decimal):
            values[index] = parsed[0]
            units.add(parsed[1])
            if not loss and parsed[0] < 0 and ("(" in text or text[-1] == "-"):
                loss = text
    return values, units - {""}, loss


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
    if not all(map(str.isdigit, cells)):
        return False
    if max(map(len, cells)) > _LONGEST:
        return True
    padded = list(filter(_PADDED.fullmatch, cells))
    if not padded or roles.names_a_code(findings.name[1:-1]):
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
