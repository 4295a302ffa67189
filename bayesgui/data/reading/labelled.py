"""SPSS and Stata files, with their value labels and declared missing values, through ReadStat."""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data import dates, limits
from bayesgui.data.options import Options
from bayesgui.data.reading.cells import Heading, RawCells, Values, from_objects, stored, wanted_rows
from bayesgui.data.reading.damage import refusing
from bayesgui.data.reading.source import Source
from bayesgui.data.table import distinct_names, find_column

SPSS = re.compile(rb"\$FL[23]")
# Before Stata 13, a file opens with its version, its byte order, a 1 and a spare byte.
STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")

# Dates are numbers, which only the variable's display format tells from others.
_SPSS_DATE = re.compile(r"[AEJS]?DATE|MOYR|QYR|WKYR|YMDHMS")
_SPSS_EPOCH = -141_428  # 1582-10-14, from which it counts seconds
_STATA_DATE = re.compile(r"%-?(?:t([cCwmqh])|t?d)")
_STATA_EPOCH = -3653  # 1960-01-01
_STATA_PERIODS = {"w": 52, "m": 12, "q": 4, "h": 2}  # in a year


def read_spss(source: Source, options: Options, most: int | None) -> RawCells:
    from pyreadstat import read_sav

    return _read(read_sav, "SPSS", source, options, most)


def read_stata(source: Source, options: Options, most: int | None) -> RawCells:
    from pyreadstat import read_dta

    return _read(read_dta, "Stata", source, options, most)


def _read(
    load: Callable[..., Any], program: str, source: Source, options: Options, most: int | None
) -> RawCells:
    def part(**settings: Any) -> Any:
        stream = io.BytesIO(source.data)
        return load(stream, encoding=options.encoding, output_format="dict", **settings)

    with refusing(
        f"{source.name} could not be read as a file of {program}: it is cut short or damaged, or "
        "its text is in another encoding, which you can choose."
    ):
        _, about = part(metadataonly=True, user_missing=True)
        names, count = about.column_names, max(about.number_rows or 0, 0)
        if not all(names):
            raise ValueError("a variable has no name")
        limits.check_shape(count, len(names))
        width = sum(about.variable_storage_width.values())
        limits.check_bytes(count * width, f"Unpacked, {source.name}")
        # A file need not give its rows, so reading stops just past the limits.
        allowed = min(limits.MOST_ROWS, limits.MOST_CELLS // len(names)) + 1
        rows = wanted_rows(options, most)
        data, _ = part(
            row_limit=min(rows.stop or allowed, allowed), disable_datetime_conversion=True
        )
    as_codes = {find_column(names, c) for c, kind in options.kinds.items() if kind == "number"}
    headings, columns, notes = [], [], list[str]()
    for place, name in enumerate(names):
        ranges = about.missing_ranges.get(name, ())
        labels = {} if place in as_codes else about.variable_value_labels.get(name, {})
        values = from_objects(list(data[name][rows]), str)
        values = _as_dates(values, about.original_variable_types.get(name) or "")
        heading, cells = _column(name, values, labels, ranges, notes)
        headings.append(heading)
        columns.append(cells)
    if about.missing_ranges:
        listed = words.listed(map(words.quoted, about.missing_ranges), 4)
        notes.append(f"The values that the file declares missing in {listed} are taken so.")
    return stored(source.title, headings, columns, most, notes)


def _as_dates(values: NDArray[Any], display: str) -> NDArray[Any]:
    """Return datetime64 if the display format is one of dates. A period is its first day."""
    stata = _STATA_DATE.match(display)
    if values.dtype != float or not (stata or _SPSS_DATE.match(display)):
        return values
    if not stata:
        days = values / 86_400 + _SPSS_EPOCH
    elif stata[1] in _STATA_PERIODS:
        days = _first_days(values, _STATA_PERIODS[stata[1]])
    else:
        days = values / (86_400_000 if stata[1] else 1) + _STATA_EPOCH
    if ((days < dates.FIRST) | (days >= dates.END)).any():
        return values
    return dates.moments_of(days, "ms")


def _first_days(periods: Floats, yearly: int) -> Floats:
    """Return the day on which each of Stata's periods begins. Its weeks start anew each year."""
    years, within = np.divmod(np.nan_to_num(periods).clip(-1e6, 1e6).astype(int), yearly)
    months = 12 * (years - 10) + within * (12 // yearly)
    days = months.astype("M8[M]").astype("M8[D]").astype(int) + 7 * within * (yearly > 12)
    return np.where(np.isnan(periods), np.nan, days)


def _column(
    name: str,
    cells: NDArray[Any],
    labels: Mapping[Any, str],
    missing: Sequence[Mapping[str, Any]],
    notes: list[str],
) -> tuple[Heading, Values]:
    """Return categories if every value has a label, and else the cells as they are."""
    numeric = cells.dtype == float
    # Labels of missing values are no categories. Stata's are those of the letters .a to .z.
    codes = sorted(
        code
        for code in labels
        if isinstance(code, str) != numeric
        and code == code
        and not any(type(m["lo"]) is type(code) and m["lo"] <= code <= m["hi"] for m in missing)
    )
    if not codes:
        return Heading(name), cells
    places = pd.Index(codes).get_indexer(pd.Index(cells))
    spelled = [words.exact(code) if numeric else code for code in codes]
    if ((places < 0) & (~np.isnan(cells) if numeric else cells != "")).any():
        pairs = (f"{s} is {words.quoted(labels[c])}" for s, c in zip(spelled, codes, strict=True))
        notes.append(
            f"{words.quoted(name)} keeps its codes, since only some have labels: "
            f"{words.listed(pairs, 3)}."
        )
        return Heading(name), cells
    levels = distinct_names(labels[c].strip() or s for s, c in zip(spelled, codes, strict=True))
    return Heading(name, "category", levels=tuple(levels)), np.array([*levels, ""], object)[places]
