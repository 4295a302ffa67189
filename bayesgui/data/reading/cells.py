"""What every format's reader hands over: named columns of cells not yet interpreted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import NoneType
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayesgui.data.options import Options
from bayesgui.data.table import Role, ShownKind

# Strings, plain or coded; or, where the format or parser had numbers or dates, float64 with NaN
# for missing, or datetime64.
Values = NDArray[Any] | pd.Categorical


@dataclass(frozen=True)
class Heading:
    """A column's name, and whatever else the file declares about it."""

    name: str = ""
    kind: ShownKind | None = None
    role: Role | None = None
    levels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class RawCells:
    title: str
    headings: list[Heading]
    columns: Sequence[Values]
    found: Options
    notes: list[str] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    partial: bool = False

    @property
    def rows(self) -> int:
        return len(self.columns[0]) if self.columns else 0


def from_objects(cells: Sequence[Any], spell: Callable[[Any], str]) -> NDArray[Any]:
    """Return floats if all the cells are numbers or None, and else each as `spell` writes it."""
    if set(map(type, cells)) <= {float, int, NoneType}:
        return np.array(cells, float)
    return np.array(["" if cell is None else spell(cell) for cell in cells], object)


def wanted_rows(options: Options, most: int | None) -> slice:
    """Return the rows to take from a format without lines, with one over `most` to show more."""
    first, last = options.rows or (1, None)
    stops = (last, None if most is None else first + most)
    return slice(first - 1, min((stop for stop in stops if stop is not None), default=None))


def stored(
    title: str,
    headings: list[Heading],
    columns: Sequence[Values],
    most: int | None,
    notes: Sequence[str] = (),
) -> RawCells:
    """Hand over the `wanted_rows` of a format that has no layout to work out."""
    partial = most is not None and any(len(column) > most for column in columns)
    kept = [column[:most] for column in columns]
    return RawCells(title, headings, kept, Options(), list(notes), partial=partial)
