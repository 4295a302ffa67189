"""Saying which rows and columns are left out, and why."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

import numpy as np

from bayesgui import words
from bayesgui.arrays import Bools
from bayesgui.data import derived
from bayesgui.data.table import Column
from bayesgui.notices import Kind, Notice


class Named(Protocol):
    @property
    def name(self) -> str: ...


def names(columns: Sequence[Named], joiner: str = "and") -> str:
    text = words.listed((words.quoted(column.name) for column in columns), 4)
    return text.replace("” and ", f"” {joiner} ")


def which_rows(marked: Bools) -> str:
    count = int(np.count_nonzero(marked))
    which = words.listed((np.flatnonzero(marked)[:5] + 1).tolist(), total=count)
    return f"{'row' if count == 1 else 'rows'} {which}"


def row_notices(left_out: Bools, reason: str, kind: Kind = "data") -> list[Notice]:
    if count := int(np.count_nonzero(left_out)):
        text = f"{words.counted(count, 'row')} left out ({reason}): {which_rows(left_out)}."
        return [Notice(text, kind)]
    return []


def undefined_notices(
    columns: Iterable[Column], by_key: Mapping[str, Column], kind: Kind = "data"
) -> list[Notice]:
    """Warn of the cells to which these columns' formulas give no value."""
    texts = (derived.undefined(column, by_key) for column in columns)
    return [Notice(text, kind, warning=True) for text in texts if text]


def column_notices(omitted: Mapping[str, Sequence[Named]]) -> list[Notice]:
    count = sum(map(len, omitted.values()))
    groups = [f"{names(columns)} ({reason})" for reason, columns in omitted.items() if columns]
    text = f"{words.counted(count, 'column')} left out: {'; '.join(groups)}."
    return [Notice(text, "data")] if count else []
