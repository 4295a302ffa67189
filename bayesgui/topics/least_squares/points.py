"""The two columns that a polynomial is fitted to, here and on the MDL tab."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui import words
from bayesgui.arrays import Colours, Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data import dates
from bayesgui.data.table import Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.errors import InputError
from bayesgui.learners.polynomial import x_and_y
from bayesgui.notices import Notice
from bayesgui.protocol import palette
from bayesgui.protocol.report import Fact
from bayesgui.protocol.spots import Spots, shared_spots

_SAMPLES, _BEYOND = 306, 27  # along a curve: within the range of x, and past each end
MARGIN = 0.09  # of x's range, on each side of the plot
OBSERVED = slice(_BEYOND, -_BEYOND)  # the part of the grid from the least x to the greatest
_WIDEST_RATIO = 1e12

Range = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Points:
    """A dataset's x and y, with the ranges and scales that plots and defaults take from them."""

    dataset: Dataset
    x: Floats  # (rows,)
    y: Floats  # (rows,)
    spots: Spots | None

    @property
    def columns(self) -> tuple[Column, Column]:
        return self.dataset.inputs[0], self.dataset.label

    @property
    def rows(self) -> Ints:
        return self.dataset.rows

    @property
    def notices(self) -> tuple[Notice, ...]:
        return self.dataset.notices

    @property
    def keys(self) -> tuple[str, str]:
        return self.columns[0].key, self.columns[1].key

    @property
    def names(self) -> tuple[str, str]:
        return self.columns[0].name, self.columns[1].name

    @property
    def dated(self) -> bool:
        """Say whether x is a date, so that slopes are per day."""
        return self.columns[0].dated

    @property
    def per(self) -> str:
        """Return what follows a slope."""
        return " per day" if self.dated else ""

    @property
    def origins(self) -> list[Fact]:
        """State what the numbers of a date count."""
        pairs = zip("xy", self.columns, strict=True)
        return [Fact(f"Unit of {letter}", dates.ORIGIN) for letter, c in pairs if c.dated]

    def at(self, x: float) -> str:
        """Name a place along x, in full."""
        return dates.exact(x) if self.dated else f"x = {x:.15g}"

    @cached_property
    def x_range(self) -> Range:
        return float(self.x.min()), float(self.x.max())

    @cached_property
    def y_range(self) -> Range:
        return float(self.y.min()), float(self.y.max())

    @property
    def centre(self) -> float:
        return sum(self.x_range) / 2

    @property
    def reach(self) -> float:
        """Return half of x's range, and never 0."""
        return _half(self.x_range)

    @cached_property
    def spread(self) -> float:
        """Return the standard deviation of y, and never 0."""
        low, high = self.y_range
        return float(self.y.std()) if low < high else _half(self.y_range)

    @property
    def far_from_zero(self) -> bool:
        """Say whether the height at x = 0 means little, as for years and timestamps."""
        return self.dated or abs(self.centre) > 4 * self.reach

    @cached_property
    def grid(self) -> Floats:
        """Return the x at which curves are drawn."""
        beyond = np.linspace(1, 1 + 2 * MARGIN, _BEYOND + 1)[1:]
        places = np.concatenate([-beyond[::-1], np.linspace(-1, 1, _SAMPLES), beyond])
        return self.centre + self.reach * places

    @cached_property
    def colours(self) -> Colours:
        return np.broadcast_to(palette.packed(np.array([0])), len(self.x))

    def drawable(self, heights: Floats) -> Floats:
        """Return the heights, held within what a plot can scale."""
        low, high = self.y_range
        return heights.clip(low - 1e6 * self.spread, high + 1e6 * self.spread)

    def check_scale(self, name: str, size: float, least: float = 1 / _WIDEST_RATIO) -> None:
        """Refuse a choice whose `size`, in y's unit, is out of all proportion to the data."""
        if not least <= size / self.spread <= _WIDEST_RATIO:
            raise InputError(
                f"{name} is out of all proportion to {words.quoted(self.names[1])}, whose spread "
                f"is {words.number(self.spread)}. Choose a value nearer to the data."
            )


@remembered(2)
def points_of(dataset: Dataset) -> Points:
    """Return the dataset's x and y: the same object while the dataset is the same."""
    x, y = x_and_y(dataset)
    return Points(dataset, x, y, shared_spots(x, y))


def round_centre(points: Points) -> float:
    """Return a short number near the middle of x."""
    if points.dated:
        return dates.rounded(points.centre, points.reach)
    return round(points.centre, -math.floor(math.log10(points.reach)))


def _half(span: Range) -> float:
    return (span[1] - span[0]) / 2 or max(abs(span[0]) / 10, 1.0)
