"""Ticks that follow the calendar, for an axis of days since 1970."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from bayesgui.data import dates

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
# By numpy's unit: its length in days, and the steps that people count it in.
_STEPS = {
    "s": (1 / 86_400, (1, 2, 5, 15, 30)),
    "m": (1 / 1440, (1, 2, 5, 15, 30)),
    "h": (1 / 24, (1, 2, 3, 6, 12)),
    "D": (1, (1, 2, 3, 7, 14)),
    "M": (30.44, (1, 2, 3, 6)),
    "Y": (365.25, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)),
}
_ORIGINS = {"D": 4, "Y": -1970}  # so that weeks start on Mondays, and centuries at round years
_MOST = 12


def holds(low: float, high: float) -> bool:
    """Say whether the span is within the calendar, and long enough for a tick each second."""
    return low >= dates.FIRST and high < dates.END and high - low > 2 / 86_400


def ticks(
    low: float, high: float, pixels: float, room: Callable[[str], float]
) -> list[tuple[float, str]]:
    """Return as many ticks as fit in `pixels`, where a label needs `room`."""

    def fit(found: list[tuple[float, str]]) -> bool:
        return len(found) <= 2 or all(
            (room(one) + room(other)) / 2 <= pixels * (right - left) / (high - low)
            for (left, one), (right, other) in pairwise(found)
        )

    return next(filter(fit, _candidates(low, high)), [])


def _candidates(low: float, high: float) -> Iterator[list[tuple[float, str]]]:
    for unit, (length, steps) in _STEPS.items():
        kind = f"datetime64[{unit}]"
        first, last = dates.moments_of(np.array([low, high])).astype(kind).astype(int).tolist()
        for step in (step for step in steps if (high - low) / (step * length) <= _MOST):
            start = first + (_ORIGINS.get(unit, 0) - first) % step
            days = dates.days_of(np.arange(start, last + 1, step).astype(kind))
            days = days[days >= low]
            texts = dates.written(days, "s")
            labels = map(_label, texts, ["", *texts], [unit] * len(texts))
            yield list(zip(days.tolist(), labels, strict=True))


def _label(moment: str, before: str, unit: str) -> str:
    """Name an ISO moment, without the year or the day that the tick `before` it has given."""
    year, month = moment[:4].lstrip("0"), _MONTHS[int(moment[5:7]) - 1]
    if unit == "Y":
        return year
    parts = [month] if unit == "M" else [moment[8:10].lstrip("0"), month]
    parts += [] if moment[:4] == before[:4] else [year]
    if unit in "DM":
        return " ".join(parts)
    time = moment[11 : 19 if unit == "s" else 16]
    return time if moment[:10] == before[:10] else " ".join([*parts, time])
