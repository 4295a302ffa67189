"""What every format's reader hands over: named columns of cells not yet interpreted."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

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
