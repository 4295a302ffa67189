"""A column in a few numbers."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bayesgui import words
from bayesgui.arrays import Ints
from bayesgui.data import dates
from bayesgui.data.table import Column

_BINS = 24


@dataclass(frozen=True, eq=False)
class Summary:
    missing: int
    counts: Ints  # a histogram of numbers, or the rows of each level
    text: str
    mean: float | None = None
    ends: tuple[str, str] | None = None  # the first and the last of dates


@lru_cache(maxsize=1)
def summarise(column: Column) -> Summary:
    values = column.values[~column.missing] if column.missing.any() else column.values
    missing = len(column.values) - len(values)
    if column.kind != "number":
        counts = np.bincount(values, minlength=len(column.levels))
        if column.kind == "text":
            return Summary(
                missing, counts, words.counted(int(np.count_nonzero(counts)), "distinct text")
            )
        common = np.argsort(-counts, kind="stable")[:4]
        shown = (f"{words.clipped(column.levels[code], 24)} ({counts[code]:,})" for code in common)
        return Summary(missing, counts, words.listed(shown, 4, len(counts)) or "no values")
    if not len(values):
        return Summary(missing, np.zeros(_BINS, int), "no values")
    low, high = float(values.min()), float(values.max())
    scale = max(-low, high) or 1.0  # so that squares neither overflow nor vanish
    scaled = values / scale
    mean, sd = float(scaled.mean()) * scale, float(scaled.std(ddof=len(values) > 1)) * scale
    places = (scaled - low / scale) * (_BINS / ((high / scale - low / scale) or 1))
    counts = np.bincount(places.astype(np.intp).clip(max=_BINS - 1), minlength=_BINS)
    if column.dated:
        first, last = dates.written(np.array([low, high]))
        return Summary(missing, counts, f"from {first} to {last}", mean, (first, last))
    least, most, centre = (words.measured(value, sd) for value in (low, high, mean))
    return Summary(
        missing, counts, f"mean {centre}, sd {words.number(sd)}, from {least} to {most}", mean
    )
