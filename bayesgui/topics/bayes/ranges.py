"""Reading the numbers of a numeric problem: its hypotheses, their priors and the observations."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.caches import remembered
from bayesgui.errors import InputError
from bayesgui.maths.bayes import exact
from bayesgui.topics.bayes import formatting
from bayesgui.topics.bayes.spec import LARGEST, MOST_HYPOTHESES, MOST_TYPED, MOST_VALUES

EQUAL, INVERSE = "equal", "1/h"

_RANGE = re.compile(r"(\S+?)\s*(?:\sto\s|\.\.+|…)\s*(\S+)(?:\s+(?:by|step)\s+(\S+))?", re.I)
_THOUSANDS = re.compile(r"(?:to\s+|\.\.)\d{1,3}(?:,\d{3})+\b", re.I)  # at the end of a range
_SHORTEST_RUN = 6  # written as 3*6


@dataclass(frozen=True, eq=False)
class Candidates:
    """The hypotheses, from the least to the greatest."""

    names: tuple[str, ...]
    values: Floats  # (hypotheses,)
    priors: Floats  # (hypotheses,)
    fractions: tuple[tuple[Fraction, ...], tuple[Fraction, ...]] | None  # both, if they are few


@remembered(4)
def candidates(values: str, priors: str) -> Candidates:
    typed = read_values(values)
    weights = read_weights(priors, typed)
    typed, weights = map(list, zip(*sorted(zip(typed, weights, strict=True)), strict=True))
    points, shares = np.array(typed, float), np.array(weights, float)
    few = exact.normalised(weights) if len(typed) <= MOST_HYPOTHESES else None
    return Candidates(
        tuple(f"h = {written(value)}" for value in points.tolist()),
        points,
        np.array(few, float) if few else shares / shares.sum(),
        (tuple(typed), few) if few else None,
    )


def read_values(text: str) -> list[Fraction]:
    """Read "4, 6, 8", "1 to 1000" or "0 to 1 by 0.01", or several such with commas between."""
    found: list[Fraction] = []
    for part in map(str.strip, _THOUSANDS.sub(lambda m: m[0].replace(",", ""), text).split(",")):
        if span := _RANGE.fullmatch(part):
            first, last, gap = map(_fraction, (span[1], span[2], span[3] or "1"))
            if gap <= 0 or last < first:
                raise InputError("A range must rise, as in 1 to 1000, or 0 to 1 by 0.01.")
            count = min((last - first) // gap + 1, MOST_VALUES + 1 - len(found))
            found += [first + gap * place for place in range(count)]
        else:
            found += map(_fraction, part.split())
    if not 2 <= len(set(map(float, found))) == len(found) <= MOST_VALUES:
        raise InputError(
            f"Give 2 to {MOST_VALUES:,} different values, such as 4, 6, 8, or 0 to 1 by 0.01."
        )
    return found


def read_weights(text: str, values: list[Fraction]) -> list[Fraction]:
    """Read "equal", "1/h" or a weight for each value. They need not add up to 1."""
    rule = "".join(text.split()).casefold()
    if rule in (EQUAL, "uniform", ""):
        return [Fraction(1)] * len(values)
    if rule == INVERSE:
        if min(values) < 1 / LARGEST:
            raise InputError("A prior of 1/h needs every value to be above 0.")
        return [1 / value for value in values]
    parts = text.replace(",", " ").split()
    if len(parts) != len(values):
        raise InputError(
            f"The priors are “{EQUAL}”, “{INVERSE}”, or a weight for each of the "
            f"{len(values):,} values."
        )
    weights = list(map(_fraction, parts))
    if min(weights) < 0 or not any(weights):
        raise InputError("No prior may be negative, and one must be above 0.")
    return weights


def read_observations(text: str) -> tuple[float, ...]:
    """Read "6, 6, 8", "6 6 8" or "6*2 8"."""
    found: list[float] = []
    for part in re.sub(r"\s*[*×]\s*", "*", text).replace(",", " ").split():
        run = re.fullmatch(r"(.+)\*(\d{1,9})", part)
        number, count = (run[1], int(run[2])) if run else (part, 1)
        if len(found) + count > MOST_TYPED:
            raise InputError(f"The limit is {MOST_TYPED:,} typed observations.")
        found += [float(_fraction(number))] * count
    return tuple(found)


def listed(observations: tuple[float, ...]) -> str:
    """Write observations so that they read back the same."""
    parts: list[str] = []
    for value, run in groupby(observations):
        count, text = len(list(run)), written(value)
        parts += [f"{text}*{count}"] if count >= _SHORTEST_RUN else [text] * count
    return ", ".join(parts)


def written(value: float) -> str:
    return formatting.typed(value).replace("-", words.MINUS)


def _fraction(text: str) -> Fraction:
    value = words.parse_number(text)
    if abs(value) > LARGEST:
        raise InputError(f"{words.quoted(text)} is too large. The limit is {LARGEST:,}.")
    if re.match(r"0\d\d$", text):
        raise InputError("Commas go between numbers, so write 1,000 as 1000.")
    return exact.rational(value)
