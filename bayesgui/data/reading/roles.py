"""Which columns only identify rows, and which one is the label."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayesgui.data.reading.cells import Heading
from bayesgui.data.table import Column

_ID_NAME = re.compile(r"(?i:.*[\W_]id|id([\W_].*)?|uuid|names?|row[\W_]?names?)|.*[a-z](Id|ID)")
# These also name measurements, so they identify rows only where the values rise.
_COUNTER_NAME = re.compile(
    r"X|(?i:idx|index|row[\W_]?(no|number)?|obs|no\.?|nr\.?|number|#|key|case|sample|subject"
    r"|participant|record|.{4,}id)"
)
_LABEL_NAME = re.compile(
    r"(?i)class|label|target|outcome|response|species|survived|diagnosis|variety|quality|play"
    r"|type|category|y"
)
_MOST_CLASSES = 30
_MOST_CODED_CLASSES = 10


def assign(columns: Sequence[Column], headings: Sequence[Heading]) -> list[Column]:
    """What the file declares stands; the rest is guessed."""
    roles = [
        heading.role
        or ("ignored" if len(columns) > 1 and _identifies(column, place, headings) else "input")
        for place, (column, heading) in enumerate(zip(columns, headings, strict=True))
    ]
    if roles.count("input") == 1 and len(columns) == 2 and not any(h.role for h in headings):
        pairs = zip(columns, roles, strict=True)  # short texts beside a label are what predicts it
        if any(c.kind == "category" and role == "input" for c, role in pairs):
            roles = [
                "input" if c.kind == "text" else r for c, r in zip(columns, roles, strict=True)
            ]
    open_to_guess = [
        c
        for c, role, h in zip(columns, roles, headings, strict=True)
        if role == "input" and not h.role
    ]
    label = columns[roles.index("label")] if "label" in roles else _label(open_to_guess)
    return [
        replace(column, role="label" if column is label else "input" if role == "label" else role)
        for column, role in zip(columns, roles, strict=True)
    ]


def _identifies(column: Column, place: int, headings: Sequence[Heading]) -> bool:
    name, values, first = headings[place].name, column.values, place == 0
    named, counter = _ID_NAME.fullmatch(name), _COUNTER_NAME.fullmatch(name)
    corner = first and name in ("", "Unnamed: 0") and any(other.name for other in headings[1:])
    if column.kind != "number":
        sample = column.levels[:400]
        unique = len(column.levels) > 0.9 * len(values) and len(values) > 2
        words = [word for level in sample for word in level.split() if not re.search(r"\d", word)]
        codes = len(words) < 1.5 * len(sample)  # single words, dates and serial numbers
        keyed = named or counter or corner or (first and codes and len(values) >= 10)
        return (column.kind == "text" and codes) or (unique and bool(keyed))
    if not _whole(column) or not (named or counter or corner or (first and not name)):
        return False
    if named or corner:  # the corner is how R and pandas head their row names
        return bool(corner) or name.lower().endswith("id") or _all_different(column)
    steps = np.diff(values)
    if counter and name != "X":
        return bool(np.all(steps > 0))
    counts = values[0] in (0, 1) and bool(np.all(steps == 1))
    return first and counts and len(values) >= 10 and len(headings) > 2


def _whole(column: Column) -> bool:
    values = column.values[:2000]
    return bool(np.all((values == np.floor(values)) | np.isnan(values)))


def _all_different(column: Column) -> bool:
    values = column.values[:100_000]
    return len(np.unique(values)) == len(values)


def _classes(column: Column) -> int:
    """How many classes the column would give as a label, or 0 if it is no label."""
    if column.kind == "category":
        most = min(_MOST_CLASSES, max(len(column.values) * 2 / 3, 2))
        return len(column.levels) if 2 <= len(column.levels) <= most else 0
    if column.kind == "text" or not _whole(column):
        return 0
    values = np.unique(column.values[:: len(column.values) // 20_000 + 1])
    values = values[~np.isnan(values)]
    coded = np.all(np.diff(values) == 1) or values.tolist() == [-1, 1]
    few = 2 <= len(values) <= min(_MOST_CODED_CLASSES, len(column.values) / 3)
    return len(values) if coded and few else 0


def _label(columns: Sequence[Column]) -> Column | None:
    if len(columns) < 2:
        return None
    named = [
        column
        for column in columns
        if _LABEL_NAME.fullmatch(column.name) and (column.kind == "category" or _classes(column))
    ]
    if len(columns) == 2:  # x and y are two measurements, even if y has few values
        named = [c for c in named if c.kind == "category" or c.name.lower() != "y"]
    if named:
        return min(named, key=lambda column: _LABEL_NAME.pattern.index(column.name.lower()))
    first, last = columns[0], columns[-1]
    # A column of small whole numbers is a label only where it stands out from the others.
    ends = [
        column
        for column in (last, first)
        if _classes(column)
        and (
            column.kind == "category"
            or (
                len(columns) > 3
                and np.nanmin(column.values) <= 1
                and sum(bool(_classes(other)) for other in columns[:50]) == 1
            )
        )
    ]
    if len(ends) == 2 and set(last.levels) == set(columns[-2].levels) != set(first.levels):
        return first  # the last is one more answer of the same sort, as in a row of votes
    return min(ends, key=_classes, default=None)
