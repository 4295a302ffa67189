"""The axes of the decision regions, and the classifier as a function of them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui.arrays import Bools, Colours, Floats, Ints
from bayesgui.data.table import Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.maths.decisions import merits
from bayesgui.maths.naive_bayes import plane
from bayesgui.maths.naive_bayes.categorical import CategoryCounts
from bayesgui.maths.naive_bayes.classifier import softmax
from bayesgui.maths.naive_bayes.features import Feature
from bayesgui.maths.naive_bayes.gaussian import Gaussians
from bayesgui.protocol import palette

_DEEPEST = 0.27  # the opacity of certainty
_SHADES = 64
_CHUNK = 1 << 17  # scores shaded at a time, so that they stay in cache


@dataclass(frozen=True, eq=False)
class RegionAxis:
    """Categories stand at 0, 1, 2 and so on. An axis without a column has one blank cell."""

    classes: int
    column: Column | None = None
    factor: Gaussians | CategoryCounts | None = None

    @property
    def gaussians(self) -> Gaussians | None:
        return self.factor if isinstance(self.factor, Gaussians) else None

    @cached_property
    def levels(self) -> Ints:
        """Each cell stands for the category of this code."""
        seen = self.factor.seen if isinstance(self.factor, CategoryCounts) else [True]
        return np.flatnonzero(seen)

    @cached_property
    def names(self) -> list[str]:
        levels = self.column.levels if self.column else ()
        return [levels[code] for code in self.levels] if levels else []

    def logs(self, at: Floats) -> Floats:
        if self.factor is None:
            return np.zeros((self.classes, len(at)))
        values = at if self.gaussians else self.levels[self._cells(at)]
        return self.factor.logs(Feature(values), slice(None))

    def position(self, value: float) -> float:
        """Return where a value lies, or NaN if it has no place."""
        if self.gaussians or self.column is None:
            return value
        return float(next(iter(np.flatnonzero(self.levels == value)), math.nan))

    def positions(self, dataset: Dataset, drawn: Bools | slice, stride: float) -> Floats:
        """Place the `drawn` rows. Those of a category scatter in its cell, by `stride` each."""
        rows = dataset.rows[drawn]
        values: Floats = dataset.values(self.column)[drawn] if self.column else np.zeros(len(rows))
        if self.gaussians:
            return values
        if dataset.table.weight:  # each of a row's copies has a spot of its own
            rows = np.arange(len(dataset.rows))[drawn]
        scattered: Floats = 0.6 * ((rows * stride + 0.5) % 1) - 0.3
        return scattered + np.searchsorted(self.levels, values)

    def cell(self, at: float, pixel: float) -> str:
        """Return the value at a place, as it would be typed."""
        if self.column and self.gaussians:
            return self.column.exact(self.column.rounded(at, pixel))
        return self.names[int(self._cells(np.array([at]))[0])]

    def grid(self, span: tuple[float, float], count: int) -> Floats:
        """Return even steps, and more wherever a region could slip between two of them."""
        even = np.linspace(*span, count)
        if self.gaussians:
            narrow = np.flatnonzero(self.gaussians.sigmas < even[1] - even[0])[: count // 5]
            extra = self.gaussians.means[narrow] + self.gaussians.sigmas[narrow] * np.c_[-4:5:2]
        elif len(self.levels) < count:
            extra = np.arange(len(self.levels) - 1) + np.c_[[0.5 - 1e-6, 0.5 + 1e-6]]
        else:
            return even
        return np.sort(np.append(even, extra[(extra > span[0]) & (extra < span[1])]))

    def profile(self, span: tuple[float, float], count: int) -> tuple[Floats, Floats]:
        """Return (n,) places and (classes, n) densities, at most 1. Categories make bars."""
        if self.gaussians:
            at, sigmas = self.grid(span, count), self.gaussians.sigmas
            middle = np.sort(sigmas)[[(len(sigmas) - 1) // 2, len(sigmas) // 2]].mean()
            highest = max(sigmas.min(), middle / 4)  # one spike must not flatten the rest
            return at, np.minimum(np.exp(self.logs(at)) * highest * math.sqrt(math.tau), 1)
        cells = np.arange(min(len(self.levels), count // self.classes + 1), dtype=float)
        edges = cells[:, None] + np.linspace(-0.3, 0.3, self.classes + 1)
        heights = np.zeros((self.classes, len(cells), 2 * self.classes + 2))
        for index, probabilities in enumerate(np.exp(self.logs(cells))):
            heights[index, :, 2 * index + 1 : 2 * index + 3] = probabilities[:, None]
        return edges.repeat(2), heights.reshape(self.classes, -1)

    def _cells(self, at: Floats) -> Ints:
        cells: Ints = np.floor(at + 0.5).clip(0, len(self.levels) - 1).astype(np.intp)
        return cells


@dataclass(frozen=True, eq=False)
class Regions:
    across: RegionAxis
    up: RegionAxis
    offsets: Floats  # each class's log prior, with the factors of any columns that are held
    codes: Ints  # of the classes' colours
    full: plane.FullCovariances | None
    costs: Floats | None  # (true, predicted), which move the regions and not the posterior

    def posterior(self, x: float, y: float) -> Floats:
        return softmax(self._scores(np.array([x]), np.array([y])))[:, 0, 0]

    def shade(self, x: Floats, y: Floats) -> Colours:
        """Return the winner's colour, deeper as it is surer: (len(y), len(x))."""
        across, up = self.across.logs(x) + self.offsets[:, None], self.up.logs(y)
        pixels, step = np.empty((len(y), len(x)), np.uint32), _CHUNK // across.size + 1
        for start in range(0, len(y), step):
            scores = up[:, start : start + step, None] + across[:, None, :]
            chosen, probabilities = plane.winners(self._merits(scores))
            shades = chosen.astype(np.int32) * (_SHADES + 1) + (probabilities * _SHADES).astype(
                np.int32
            )
            self._washes.take(shades, out=pixels[start : start + step], mode="clip")
        return pixels

    def boundaries(self, x: Floats, y: Floats) -> Floats:
        return plane.boundaries(self._merits(self._scores(x, y)), x, y)

    def full_boundaries(self, x: Floats, y: Floats) -> Floats:
        assert self.full is not None
        with np.errstate(over="ignore"):
            scores = self.full.logs(x[None], y[:, None]) + self.offsets[:, None, None]
        return plane.boundaries(self._merits(scores), x, y)

    def _merits(self, scores: Floats) -> Floats:
        """Return log scores whose highest is the answer, which under costs is the cheapest."""
        if self.costs is None:
            return scores
        found = merits(softmax(scores), self.costs)
        return np.where(np.isnan(found), -np.inf, found)

    def _scores(self, x: Floats, y: Floats) -> Floats:
        return self.up.logs(y)[:, :, None] + (self.across.logs(x) + self.offsets[:, None])[:, None]

    @cached_property
    def _washes(self) -> Colours:
        sure = np.linspace(0, 1, _SHADES + 1)
        opacity = _DEEPEST * np.where(sure > 0, 0.12 + 0.88 * (2 * sure - 1).clip(0), 0)
        return palette.washed(palette.packed(self.codes)[:, None], opacity).ravel()
