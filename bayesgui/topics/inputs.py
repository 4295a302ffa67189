"""Choosing the rows and columns that a model can use, and saying which it cannot."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from bayesgui import words
from bayesgui.arrays import Bools, Ints
from bayesgui.data.table import Column, Kind, Table
from bayesgui.errors import InputError
from bayesgui.protocol.topic import Notice

_LARGEST, _SMALLEST = 1e100, 1e-100
_NOUNS = {"number": "numbers", "category": "categories", "text": "text"}


def input_columns(
    table: Table, chosen: Sequence[str] | None, kinds: Sequence[Kind], label: str = ""
) -> tuple[list[Column], dict[str, list[Column]]]:
    """The `chosen` keys' columns, or by default every input; and the rest, by why they are out.

    `label` is the key of the column to be predicted, which is in neither.
    """
    if chosen is None:
        roles = ("input", "label") if label else ("input",)
        wanted = [column for column in table.columns if column.role in roles]
    else:
        wanted = [table.column(key) for key in dict.fromkeys(chosen)]
    candidates = set(wanted)
    reasons: dict[Column, str] = {}
    for column in table.columns:
        if column.key == label:
            continue
        if column.kind not in kinds:
            reasons[column] = _NOUNS[column.kind]
        elif column not in candidates:
            default = "the label" if column.role == "label" else "an id, or ignored"
            reasons[column] = default if chosen is None else "not chosen"
        elif table.rows and column.missing.all():
            reasons[column] = "empty"
    unused: dict[str, list[Column]] = {}
    for column, reason in reasons.items():
        unused.setdefault(reason, []).append(column)
    return [c for c in wanted if c not in reasons and c.key != label], unused


def still_there(table: Table, chosen: Sequence[str] | None) -> tuple[str, ...] | None:
    """The `chosen` keys without those of deleted columns, for a control to list."""
    return None if chosen is None else tuple(key for key in chosen if key in table.by_key)


def label_column(
    table: Table,
    key: str,
    suits: Callable[[Column], bool] = lambda column: column.kind == "category",
    trusted: Callable[[Column], bool] = lambda _: True,
) -> Column | None:
    """The column asked for, the table's own label if `trusted`, or else the last that `suits`."""
    if key in table.by_key:
        return table.column(key)
    if table.label and trusted(table.label):
        return table.label
    return next(filter(suits, reversed(table.columns)), None)


def plotted(keys: Sequence[str], across: str, up: str) -> tuple[str, ...]:
    """Up to two of `keys` to plot: those asked for if they are there, else the first free ones."""
    free = (key for key in keys if key not in (across, up))
    first = across if across in keys else next(free, None)
    second = up if up in keys and up != across else next(free, None)
    return tuple(key for key in (first, second) if key is not None)


def place_of(row: int | None, rows: Ints) -> int | None:
    """Where a row of the table is among `rows`, which are in order."""
    place = len(rows) if row is None else int(np.searchsorted(rows, row))
    return place if place < len(rows) and rows[place] == row else None


def column_notices(unused: Mapping[str, Sequence[Column]]) -> list[Notice]:
    count = sum(map(len, unused.values()))
    groups = [f"{names(columns)} ({reason})" for reason, columns in unused.items() if columns]
    text = f"{words.counted(count, 'column')} left out: {'; '.join(groups)}."
    return [Notice(text)] if count else []


def complete_rows(table: Table, columns: Sequence[Column]) -> tuple[Ints, list[Notice]]:
    """The enabled rows that have a value in all of `columns`."""
    holed = [column for column in columns if column.missing.any()]
    incomplete = np.zeros(table.rows, bool)
    for column in holed:
        incomplete |= column.missing
    incomplete &= table.enabled
    notices = [
        *row_notices(~table.enabled, "disabled"),
        *row_notices(incomplete, f"no value for {names(holed, 'or')}"),
    ]
    return np.flatnonzero(table.enabled & ~incomplete), notices


def row_notices(left_out: Bools, reason: str) -> list[Notice]:
    count = int(np.count_nonzero(left_out))
    if not count:
        return []
    which = words.listed((np.flatnonzero(left_out)[:5] + 1).tolist(), total=count)
    noun = "row" if count == 1 else "rows"
    return [Notice(f"{words.counted(count, 'row')} left out ({reason}): {noun} {which}.")]


def varies(column: Column, rows: Ints | slice) -> bool:
    """Whether a numeric column has two values in `rows`. Refuses sizes that cannot be squared."""
    values = column.values[rows]
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    if max(-low, high) > _LARGEST or 0 < high - low < _SMALLEST:
        raise InputError(
            f"{words.quoted(column.name)} runs from {words.number(low)} to {words.number(high)}, "
            "which is too extreme to compute with. Rescale it or leave it out."
        )
    return low < high


def names(columns: Sequence[Column], joiner: str = "and") -> str:
    text = words.listed((words.quoted(column.name) for column in columns), 4)
    return text.replace("” and ", f"” {joiner} ")
