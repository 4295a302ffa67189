"""Dates as numbers: days since 1970-01-01, with a fraction for the time of day."""

import datetime
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.errors import InputError

FIRST, END = -719_162, 2_932_897  # the days that begin the years 1 and 10,000

ORIGIN = "days since 1970-01-01"

_Unit = Literal["D", "m", "s", "ms", "us"]
_DAY = 86_400_000_000  # in microseconds, as these are
_UNITS: dict[_Unit, int] = {"D": _DAY, "m": 60_000_000, "s": 1_000_000, "ms": 1000, "us": 1}


def days_of(moments: NDArray[Any]) -> Floats:
    """Return the days of datetime64 values, with NaN for NaT."""
    days: Floats = moments.astype("datetime64[us]").view(np.int64) / _DAY
    days[np.isnat(moments)] = np.nan
    return days


def moments_of(days: Floats, unit: _Unit = "us") -> NDArray[np.datetime64]:
    """Return the nearest datetime64 values, with NaT for what no calendar holds."""
    known = (days >= FIRST) & (days < END)
    counts = np.round(np.where(known, days, 0) * (_DAY // _UNITS[unit])).astype(np.int64)
    return np.where(known, counts.view(f"datetime64[{unit}]"), np.datetime64("NaT", unit))


def unit_of(days: Floats) -> _Unit:
    """Return the coarsest of days, seconds and their fractions that loses nothing."""
    units: tuple[_Unit, ...] = ("D", "s", "ms")
    exact = (u for u in units if np.array_equal(days_of(moments_of(days, u)), days, equal_nan=True))
    return next(exact, "us")


def written(days: Floats, unit: _Unit | None = None) -> list[str]:
    """Write ISO dates, by default exactly. Missing ones are empty."""
    moments = moments_of(days, unit or unit_of(days))
    texts: list[str] = np.datetime_as_string(moments).tolist()
    for place in np.flatnonzero(np.isnat(moments)):
        texts[place] = "" if np.isnan(days[place]) else words.exact(days[place])
    return [text.replace("T", " ") for text in texts]


def exact(day: float) -> str:
    return written(np.array([day], float))[0]


def measured(day: float, spread: float) -> str:
    """Write a date closely enough to tell apart those that differ by a tenth of `spread` days."""
    if not np.isfinite(day):
        return words.number(day)
    fine = 0 < spread < 3 and day != round(day)
    unit: _Unit = "D" if not fine else "m" if spread > 0.01 else "s" if spread > 1e-4 else "ms"
    return written(np.array([day if fine else np.floor(day + 1e-9)], float), unit)[0]


def rounded(day: float, closeness: float) -> float:
    """Return the nearest whole day, hour, minute or second that is within `closeness` days."""
    parts = next((parts for parts in (1, 24, 1440) if closeness * parts >= 0.5), 86_400)
    return round(day * parts) / parts


def parse(text: str) -> float:
    """Read a typed date. Only ISO is taken, since one cell cannot show which part is the day."""
    try:
        moment = datetime.datetime.fromisoformat(text.strip())
        if moment.tzinfo:
            moment = moment.astimezone(datetime.UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        raise InputError(
            f"{words.quoted(text)} is not a date. Type it like 2024-01-25 or 2024-01-25 14:30."
        ) from None
    return float(days_of(np.array([moment], "datetime64[us]"))[0])
