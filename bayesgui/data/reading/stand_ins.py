"""Numbers that stand for no value, such as -999, and missing words that may be values."""

import re
from collections.abc import Collection

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data.reading import numerals
from bayesgui.data.reading.findings import Findings

_NINES = re.compile(r"-?9{2,}(\.9+)?|-999\.25")  # the last is what well logs use
_FAR = 3  # times the range of the other values
_CLOSE = 0.1  # of the number itself, however narrow their range
_ANSWERS = ("YES", "NO", "TRUE", "FALSE", "MALE", "FEMALE")


def cleared(values: Floats, findings: Findings) -> Floats:
    """Return the values with NaN for the numbers among the missing words, and for evident codes.

    Once the user has chosen the missing words, nothing else is missing.
    """
    decimal = findings.chosen.decimal or "."
    parsed = (numerals.parse(word, decimal) for word in findings.missing or ())
    values = _without(values, [found[0] for found in parsed if found])
    if findings.chosen.missing is not None:
        return values
    rest, suspects = values, list[float]()
    while ends := {end for end in _ends(rest) if _NINES.fullmatch(words.exact(end))}:
        rest, suspects = _without(rest, ends), suspects + sorted(ends)
    if not suspects:
        return values
    low, high = _ends(rest)
    # Nines that are near the others are among them, as 99 is in a column of percentages.
    for value in sorted(suspects, key=abs):
        reach = max(high - low, _CLOSE * abs(value))
        if max(low - value, value - high) <= reach and not value < 0 <= low:
            low, high = min(low, value), max(high, value)
    codes = []
    for value in (value for value in suspects if value < low or value > high):
        count, text = int(np.count_nonzero(values == value)), words.exact(value)
        far = value < 0 <= low or max(low - value, value - high) > _FAR * (high - low) > 0
        where = f"{findings.name} has {text} in {words.counted(count, 'cell')}, far from the rest"
        if far and count > 1 and not (value > 0 and _are_prices(rest)):
            codes.append(value)
            findings.notes.append(
                f"{where}, so it is taken as missing. Choose the missing words to keep it."
            )
        elif far or count > 1:
            findings.notes.append(f"{where}. If it means no value, add it to the missing words.")
    return _without(values, codes)


def doubts(blanks: Collection[str], levels: Collection[str], findings: Findings) -> list[str]:
    """Point out an NA among abbreviations, where it may be North America or Namibia."""
    alike = [v for v in levels if len(v) > 1 and v.isalpha() and v.isupper() and v not in _ANSWERS]
    if findings.missing is not None or "NA" not in blanks or not alike:
        return []
    return [
        f"In {findings.name}, “NA” is taken as missing. If it is a value like "
        f"{words.quoted(alike[0])}, choose the missing words without it."
    ]


def _are_prices(values: Floats) -> bool:
    """Say whether most end in a nine, as 4.99 and 249 do, so that 999 is one more of them."""
    sample = values[:: len(values) // 100 + 1]
    endings = [words.exact(value)[-1] for value in np.unique(sample[~np.isnan(sample)])]
    return 2 * endings.count("9") > len(endings)


def _ends(values: Floats) -> tuple[float, float]:
    low, high = (float(end.reduce(values, initial=np.nan)) for end in (np.fmin, np.fmax))
    return low, high


def _without(values: Floats, codes: Collection[float]) -> Floats:
    return np.where(np.isin(values, list(codes)), np.nan, values) if codes else values
