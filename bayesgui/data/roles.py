"""Which columns only identify rows, which one counts them, and which one is the label.

No guess depends on the order of the rows.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayesgui.data import levels
from bayesgui.data.table import Column, Role

_PEOPLE = (
    "subject|participant|respondent|patient|customer|client|user|student|person|member|individual"
    "|employee|passenger"
)
_THINGS = "row|record|case|sample|obs|item|order|product|serial"
_ID_NAME = re.compile(
    rf"(?i:.*[\W_]id|id([\W_].*)?|uuid|({_PEOPLE}|{_THINGS})(id|[\W_]?(no\.?|nr|number)))"
    r"|.*[a-z](Id|ID)"
)
# These also name measurements or groups, so the values must bear them out.
_KEY_NAME = re.compile(
    rf"(?i){_THINGS}|names?|row[\W_]?names?|idx|index|(.*[\W_])?(no|nr)\.?|number|#|key|seq|s/n"
    r"|unnamed: [\d.]+"
)
_CODE_NAME = re.compile(
    r"(?i)zip|post(al|code|leit)|phone|mobile|code(?![a-z])"
    r"|(?<![a-z])(plz|fips|geoid|pin|ssn|isbn|ean|upc|sku|account|acct|tel|fax|no|nr)(?![a-z])"
)
_PERSON_NAME = re.compile(f"(?i){_PEOPLE}")
_CORNERS = ("", "Unnamed: 0")  # how R and pandas head their row names
_COUNT_NAME = re.compile(r"(?i)freq|frequency|counts?|n")
# The earlier a name, the surer it is.
_LABEL_NAMES = (
    *("label", "target", "survived", "outcome", "diagnosis", "class", "response", "species"),
    *("variety", "quality", "play", "status", "type", "category", "y"),
)
_RESPONSE_NAMES = ("label", "target", "outcome", "class", "response")
_YES = ("yes", "y", "true", "t", "+", "positive", "pos")
_SERIAL = re.compile(r"(\D*)\d+")
_MOST_CLASSES = 30
_LEAST_SERIAL = 10_000


def assign(
    columns: Sequence[Column], headings: Sequence[str], declared: Sequence[Role | None]
) -> list[Column]:
    """Give each column its `declared` role, or else a guess. `headings` may be empty."""
    guessed = [column for column, role in zip(columns, declared, strict=True) if not role]
    roles: dict[Column, Role] = {
        column: role or ("ignored" if is_id else "input")
        for column, role, is_id in zip(columns, declared, ids(columns, headings), strict=True)
    }
    kinds = sorted((column.kind, roles[column]) for column in columns)
    if len(guessed) == 2 and kinds == [("category", "input"), ("text", "ignored")]:
        roles = dict.fromkeys(columns, "input")  # short texts beside a label are what predicts it
    if "weight" not in roles.values():
        counts = frequencies([column for column in columns if roles[column] != "ignored"])
        if counts and counts in guessed:
            roles[counts] = "weight"
    if "label" not in roles.values():
        label = _label([column for column in guessed if roles[column] == "input"])
        if label:
            roles[label] = "label"
    for role in ("label", "weight"):  # only the first that is declared so
        for column in [column for column in columns if roles[column] == role][1:]:
            roles[column] = "input" if role == "label" else "ignored"
    return [replace(column, role=role) for column, role in roles.items()]


def ids(columns: Sequence[Column], headings: Sequence[str]) -> list[bool]:
    """Say of each column whether it only tells rows, or the people behind them, apart."""
    if len(columns) < 2:
        return [False] * len(columns)
    found = [is_id(column, heading) for column, heading in zip(columns, headings, strict=True)]
    found[0] = found[0] or _is_row_names(columns[0], headings)
    return found


def names_a_code(name: str) -> bool:
    """Say whether a column of this name holds labels, even if they are written in digits."""
    return any(p.fullmatch(name) for p in (_ID_NAME, _PERSON_NAME)) or bool(_CODE_NAME.search(name))


def is_id(column: Column, name: str) -> bool:
    """Say whether the name and the values make an id, wherever the column stands."""
    serial_texts = column.kind == "text" and _are_codes(column)
    return serial_texts or is_key(column, name)


def is_key(column: Column, name: str) -> bool:
    """Say whether it is an id by its name or its serial numbers, so that a repeat is one thing."""
    if column.dated or (column.kind == "number" and not _whole(column)):
        return False
    if len(column.cells) > 2 and levels.count(column, 2) == 2:
        return False  # a flag, such as "Has ID"
    if _ID_NAME.fullmatch(name):
        return column.kind != "text" or _are_codes(column)
    many = levels.count(column, levels.MOST_CODES) is None
    if _PERSON_NAME.fullmatch(name) and many and column.kind != "text":
        return column.kind == "number" or _serial(column) or len(column.levels) > _MOST_CLASSES
    if _KEY_NAME.fullmatch(name) or _PERSON_NAME.fullmatch(name):
        return _all_different(column) or (many and (_counts_up(column) or _serial(column)))
    if name.lower().endswith("id"):  # as "prepaid" does too
        return _all_different(column) and _counts_up(column)
    return len(column.levels) > _MOST_CLASSES and _serial(column)


def _is_row_names(first: Column, headings: Sequence[str]) -> bool:
    name, rows = headings[0], len(first.cells)
    corner = name in _CORNERS and any(headings[1:])
    if first.dated:
        return False
    if first.kind != "number":
        return _all_different(first) and (corner or (rows >= 10 and _are_codes(first)))
    if corner or name not in ("", "X") or not _whole(first):
        return corner and _whole(first)
    if rows < 10 or len(headings) < 3 or not _all_different(first):
        return False
    return _counts_up(first) or bool(not name and first.values.min() >= _LEAST_SERIAL)


def _counts_up(column: Column) -> bool:
    """Say whether its values are all the whole numbers from 0 or 1 to some end, in any order."""
    found = np.unique(column.values)
    return column.kind == "number" and bool(found[0] in (0, 1) and np.all(np.diff(found) == 1))


def _whole(column: Column) -> bool:
    parts = column.values[:1000], column.values  # a glance nearly always settles it
    return all(np.all((part == np.floor(part)) | np.isnan(part)) for part in parts)


def _all_different(column: Column) -> bool:
    """Say whether nine values in ten are, since real files repeat an id now and then."""
    rows = len(column.cells)
    found = len(np.unique(column.values)) if column.kind == "number" else len(column.levels)
    return rows > 2 and found > 0.9 * rows


def _are_codes(column: Column) -> bool:
    """Say whether its values are single words, dates or serial numbers, and not sentences."""
    sample = column.levels[:400]
    words = [word for level in sample for word in level.split() if not re.search(r"\d", word)]
    return len(words) < 1.5 * len(sample)


def _serial(column: Column) -> bool:
    """Say whether its values are one prefix and a number, as u1, u2 and u3 are."""
    prefixes = {(found := _SERIAL.fullmatch(level)) and found[1] for level in column.levels[:400]}
    return len(prefixes) == 1 and None not in prefixes


def frequencies(columns: Sequence[Column]) -> Column | None:
    """Return the counts of a contingency table: a row for each combination of categories."""
    counts = next((column for column in columns if _COUNT_NAME.fullmatch(column.name)), None)
    others = [column for column in columns if column is not counts]
    if counts is None or len(others) < 2 or not levels.are_counts(counts):
        return None
    if not all(c.kind == "category" or levels.small_whole_numbers(c) is not None for c in others):
        return None
    combinations = np.unique([column.values for column in others], axis=1)
    return counts if combinations.shape[1] == len(counts.cells) else None


def could_be_label(column: Column) -> bool:
    """Say whether it varies, or says yes throughout, as in a table of positive examples."""
    return levels.count(column, 1) is None or any(v.casefold() in _YES for v in column.levels)


def _classes(column: Column) -> int:
    """Return how many classes the column would give as a label, or 0 if it is no label."""
    if column.kind == "category":
        most = min(_MOST_CLASSES, max(len(column.cells) * 2 / 3, 2))
        return len(column.levels) if 2 <= len(column.levels) <= most else 0
    found = levels.small_whole_numbers(column)
    if found is None or len(found) > len(column.cells) / 3:
        return 0
    return len(found) if len(found) == 2 or np.all(np.diff(found) == 1) else 0


def _values(column: Column) -> set[object]:
    found = levels.small_whole_numbers(column)
    return set(column.levels if found is None else found.tolist())


def _is_response(column: Column) -> bool:
    """Say whether it is a measurement that is named as what to predict, as Weka's `class` is."""
    named = column.name.lower() in _RESPONSE_NAMES
    return named and column.shown_kind == "number" and could_be_label(column)


def _label(columns: Sequence[Column]) -> Column | None:
    if len(columns) < 2:
        return None
    named = [
        column
        for column in columns
        if column.name.lower() in _LABEL_NAMES and (column.kind == "category" or _classes(column))
    ]
    if len(columns) == 2:  # x and y are two measurements, even if y has few values
        named = [c for c in named if c.kind == "category" or c.name.lower() != "y"]
    if named:
        return min(named, key=lambda column: _LABEL_NAMES.index(column.name.lower()))
    if len(columns) > 2 and _is_response(columns[-1]):
        return columns[-1]
    columns = [column for column in columns if not column.dated]
    while columns and not could_be_label(columns[-1]):  # such as remarks that nobody filled in
        columns.pop()
    if len(columns) < 2:
        return None
    first, last = columns[0], columns[-1]
    if len(last.levels) == 1:
        return last if last.kind == "category" else None
    # The last may be one more answer of the same sort, as in a row of votes.
    alike = _values(last) == _values(columns[-2])
    if alike and len(columns) > 3 and _values(first) == _values(last):
        return None

    def suits(column: Column) -> bool:
        if column.kind != "number" or not _classes(column):
            return bool(_classes(column))
        if column is last and _classes(column) == 2:
            flags = sum(_values(other) == _values(last) for other in columns[-50:-1])
            return not alike or 2 * flags < len(columns[-50:-1])
        alone = sum(bool(_classes(other)) for other in columns[:50]) == 1
        return len(columns) > 3 and levels.are_codes(column) and alone

    ends = [column for column in (last, first) if suits(column)]
    if len(ends) == 2 and alike and _values(first) != _values(last):
        return first
    return min(ends, key=_classes, default=None)
