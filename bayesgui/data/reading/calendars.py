"""A column as dates, by the one order of day and month that suits all its cells."""

import datetime
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayesgui import progress, words
from bayesgui.arrays import Floats
from bayesgui.data import dates
from bayesgui.data.options import DATE_ORDERS
from bayesgui.data.reading.findings import Findings, Texts, but_for

NAME = re.compile(r"(?i:(?<![a-z])(date|datetime|datum|fecha)(?![a-z]))|[a-z]Date\b")

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:n]: month for month, name in enumerate(_NAMES.split(), 1) for n in (3, 4, 9)}
_NAMED, _NTH = r"(?P<m>[a-z]{3,9})\.?", r"(?P<d>\d\d?)(?:st|nd|rd|th|\.)?"
# In the first two, `a` and `b` are the day and the month in either order.
_FORMS = [
    re.compile(rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?{form}", re.I | re.A)
    for form in (
        r"(?P<a>\d\d?)([-/]|\. ?)(?P<b>\d\d?)\2(?P<y>\d{4})\.?",
        r"(?P<a>\d\d?(?=[-/])|\d\d(?=\.\d\d))([-/.])(?P<b>\d\d?)\2(?P<y>\d\d)",
        r"(?P<y>\d{4})([-/]|\. ?)(?P<m>\d\d?)\2(?P<d>\d\d?)\.?",
        r"(?P<y>\d{4})年(?P<m>\d\d?)月(?P<d>\d\d?)日",
        r"(?P<y>[12]\d{3})[-/](?P<m>\d\d)",
        rf"{_NTH}[-/ ]?{_NAMED}(?:[-/ ]|, )?(?P<y>\d{{4}}|\d\d)",
        rf"{_NAMED}[-/ ]{_NTH}(?:[-/ ]|, ?)(?P<y>\d{{4}})",
        rf"(?P<y>\d{{4}})[-/ ]{_NAMED}[-/ ](?P<d>\d\d?)",
        rf"{_NAMED}[- ](?P<y>\d{{4}})",
    )
]
_BEFORE_TIME = re.compile(r"(?:T|,? {1,3})(?=\d\d?:\d\d)")
_TIME = re.compile(
    r"(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?\s?(?:([ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt)?(?:([+-])(\d\d):?(\d\d)?)?",
    re.I | re.A,
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?Z?", re.A)
_SEASON = re.compile(r"\d\d(\d\d)[-/](\d\d)", re.A)
_OFFSET = re.compile(r":\d\d.*[+-](?!00:?(00)?$)\d\d:?(\d\d)?$")
_COMPACT_YEARS = (1800, 2200)
_SERIALS = (30_000, 73_051)  # 1982 to 2100; smaller ones may count from 1960 or 1970
_SERIAL_EPOCH = 25_569
_EPOCH = datetime.date(1970, 1, 1).toordinal()
_SECOND, _DAY = 1_000_000, 86_400_000_000  # in microseconds


def timestamps(cells: NDArray[Any]) -> Floats | None:
    """Return the days of ISO times of one length, which are too many to look at one by one."""
    sample = cells[:: len(cells) // 100 + 1].tolist()
    filled = list(filter(None, sample))
    if not filled or not all(map(_ISO.fullmatch, filled)):
        return None
    if len(set(map(len, cells)) - {0}) > 1:
        return None
    moments = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True, cache=False)
    days = dates.days_of(moments.tz_localize(None).to_numpy())
    return None if any(cells[np.isnan(days)]) else days


def compact(values: Floats) -> Floats | None:
    """Return the days of numbers such as 20240125, if every one is such a date."""
    low, high = (year * 10_000 for year in _COMPACT_YEARS)
    if any(((part < low) | (part >= high)).any() for part in (values[:100], values)):
        return None
    codes, found = pd.factorize(values)
    days = [_day(int(v // 10_000), int(v // 100 % 100), int(v % 100)) for v in found.tolist()]
    if not days or np.isnan(days).any() or (found % 1).any():
        return None
    return np.array([*days, np.nan])[codes]


def serial(values: Floats) -> Floats | None:
    """Return the days of a spreadsheet's serial days, or of JSON's milliseconds since 1970."""
    if np.fmax.reduce(values, initial=0) >= _SERIALS[1]:
        values = values / 86_400_000 + _SERIAL_EPOCH
    if np.isnan(values).all() or ((values < _SERIALS[0]) | (values >= _SERIALS[1])).any():
        return None
    seconds: Floats = np.round((values - _SERIAL_EPOCH) * 86_400)
    return seconds / 86_400


def days(texts: Texts, findings: Findings, forced: bool) -> Floats | None:
    """Return the rows' days, or None if the column is something else.

    If it is `forced`, one date is enough.
    """
    name, probe = findings.name, texts.probe(findings.blanks)
    if not probe:
        return None
    likely = np.isfinite(_readings(Texts(probe, np.arange(len(probe))))).any(axis=0)
    if not forced and (likely.mean() < 0.25 or _are_seasons(probe)):
        return None
    both, blank = _readings(texts), texts.among(findings.blanks)
    both[:, blank] = np.nan
    fits = np.isfinite(both)
    order, settled = _order(both, texts, findings)
    values, read = both[order], fits[order]
    odd, other_way = ~read & ~blank, fits[1 - order] & ~read
    if not read.any():
        return None
    if not forced and (other_way.any() or not texts.mostly(read, odd)):
        if other_way.any():
            findings.notes.append(
                f"{name} is not read as dates, because {texts.examples(other_way)} cannot be "
                f"{DATE_ORDERS[order]}. Choose the kind Date to take such cells as missing."
            )
        elif texts.share(read, odd) > 0.5:
            findings.notes.append(
                f"{name} is not read as dates, because it also holds {texts.examples(odd)}."
            )
        return None
    if odd.any():
        findings.notes.append(but_for(name, "dates", texts.rows(odd), texts.examples(odd)))
    if (differ := read & (both[0] != both[1])).any():
        (findings.shown if settled else findings.assumed)["dates"] = DATE_ORDERS[order]
        if not settled:
            text, day = texts.distinct[differ.argmax()], values[differ.argmax()]
            findings.notes.append(
                f"In {name}, {words.quoted(text)} could be day-first or month-first; it is read as "
                f"{dates.exact(day)}. Choose the date order to change that."
            )
    dated = list(compress(probe, np.ravel(likely)))
    if dated and not any(re.search(r"\d{4}", _BEFORE_TIME.split(text)[0]) for text in dated):
        first, last = (dates.exact(np.floor(end(values))) for end in (np.nanmin, np.nanmax))
        findings.notes.append(f"{name} has two-digit years, read as from {first} to {last}.")
    if any(map(_OFFSET.search, dated)):
        findings.notes.append(f"The times in {name} have time zones, so they are given in UTC.")
    rows: Floats = values[texts.codes]
    return rows


def _order(both: Floats, texts: Texts, findings: Findings) -> tuple[int, bool]:
    """Return the order to read by, as its place in `DATE_ORDERS`, and whether it is settled."""
    if findings.chosen.dates:
        return DATE_ORDERS.index(findings.chosen.dates), True
    fits = np.isfinite(both)
    if (fits[0] != fits[1]).any():
        return int(fits[1].sum() > fits[0].sum()), True
    if findings.found.dates:
        return DATE_ORDERS.index(findings.found.dates), True
    differ = fits[0] & (both[0] != both[1])
    if not differ.any() or "." in texts.distinct[differ.argmax()][:3]:
        return 0, False
    # Read the wrong way round, a run of days or of months falls into clumps.
    gaps = [np.diff(np.unique(reading[fits[0]])).max(initial=0) for reading in both]
    european = findings.found.separator == ";" or findings.found.decimal == ","
    return int(gaps[1] < gaps[0] if gaps[0] != gaps[1] else not european), False


def _are_seasons(texts: Sequence[str]) -> bool:
    """Say whether they are pairs of years, such as 2009-10, and not months."""
    pairs = map(_SEASON.fullmatch, texts)
    return all(pair and (int(pair[1]) + 1) % 100 == int(pair[2]) for pair in pairs)


def _readings(texts: Texts) -> Floats:
    """Return (2, texts) days: day-first, then month-first. What is no date is NaN."""
    shapes, places = texts.shapes
    gaps = [_BEFORE_TIME.search(shape) for shape in shapes]
    spans = np.array([g.span() if g else (len(s),) * 2 for g, s in zip(gaps, shapes, strict=True)])
    ends, starts = spans[places].T.tolist()
    days = _each(_date, [text[:end] for text, end in zip(texts.distinct, ends, strict=True)])
    times = _each(_time, [text[at:] for text, at in zip(texts.distinct, starts, strict=True)])
    return (days.T * _DAY + times) / _DAY


def _each(read: Callable[[str], Any], parts: list[str]) -> Floats:
    """Read each different part once: a million moments have few days, and few times of day."""
    codes, distinct = pd.factorize(np.array(parts, object))
    progress.check()
    return np.array([read(part) for part in distinct.tolist()], float)[codes]


def _date(text: str) -> tuple[float, float]:
    parts = next((found.groupdict() for form in _FORMS if (found := form.fullmatch(text))), None)
    if parts is None:
        return np.nan, np.nan
    year = int(parts["y"])
    if len(parts["y"]) == 2:
        year += 1900 if year >= 69 else 2000  # as POSIX has it
    if "a" in parts:
        first, second = int(parts["a"]), int(parts["b"])
        return _day(year, second, first), _day(year, first, second)
    month = int(parts["m"]) if parts["m"].isdigit() else _MONTHS.get(parts["m"].lower(), 0)
    day = _day(year, month, int(parts.get("d", 1)))
    return day, day


def _day(year: int, month: int, day: int) -> float:
    with suppress(ValueError):
        return datetime.date(year, month, day).toordinal() - _EPOCH
    return np.nan


def _time(text: str) -> float:
    """Return the microseconds since midnight in UTC, or NaN."""
    if not text:
        return 0
    found = _TIME.fullmatch(text.replace("\u202f", " "))
    if not found or int(found[1]) > (12 if found[4] else 24):
        return np.nan
    hour, minute, second, half, sign, zone_hours, zone_minutes = found.groups("")
    hours = int(hour) % 12 + (12 if half in "pP" else 0) if half else int(hour)
    zone = int(f"{sign}1") * (60 * int(zone_hours or 0) + int(zone_minutes or 0))
    seconds = float(second.replace(",", ".") or 0)
    return (60 * hours + int(minute) - zone) * 60 * _SECOND + round(seconds * _SECOND)
