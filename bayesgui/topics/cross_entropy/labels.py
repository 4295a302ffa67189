"""The label as 0 and 1: how each is drawn, and changing a row's."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui.arrays import Bools, Colours, Ints
from bayesgui.data import edits
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset
from bayesgui.protocol import palette


@dataclass(frozen=True, eq=False)
class BinaryLabels:
    """A dataset's labels as 0 and 1, with their names, colours and symbols.

    Each pair is of the rest, then the positive class. Each array is (rows,).
    """

    dataset: Dataset
    is_positive: Bools

    @cached_property
    def names(self) -> tuple[str, str]:
        return self.dataset.sides

    @cached_property
    def codes(self) -> Ints:
        return self.is_positive.astype(np.int8)

    @cached_property
    def places(self) -> tuple[int, int]:
        """Return the places in the palette that the classes have on other tabs; -1 if pooled."""
        levels = self.dataset.label.levels
        rest, positive = self.names
        return levels.index(rest) if rest in levels else -1, (*levels, positive).index(positive)

    @property
    def hues(self) -> tuple[str, str]:
        return palette.colour(self.places[0]), palette.colour(self.places[1])

    @property
    def symbols(self) -> tuple[int, int]:
        """Return the two symbols. Pooled classes are discs, so the positive class is then not."""
        return self.places if self.places[0] >= 0 else (0, 1)

    @cached_property
    def shapes(self) -> Ints:
        return np.array(self.symbols, np.int32)[self.codes]

    @cached_property
    def colours(self) -> Colours:
        return palette.packed(np.array(self.places))[self.codes]


def with_label(table: Table, dataset: Dataset, row: int, is_positive: bool) -> Table:
    """Return the table with the row in the positive class, or else in the first other one."""
    name = dataset.positive if is_positive else dataset.others[0]
    return edits.with_cell(table, row, dataset.label.key, name)
