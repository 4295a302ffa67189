"""A numeric column as one Gaussian per class."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.maths.blocks import map_shares, scratch
from bayesgui.maths.floor import sigma_floor
from bayesgui.maths.naive_bayes.features import Feature, Rows, Split

LOG_ROOT_TAU = 0.5 * math.log(math.tau)
_HIGHEST_FLOOR = sigma_floor(np.empty(0), 1.0)  # as a share of the column's spread
_SAMPLE = 1000
_TALLY_WIDTH = 8  # columns are tallied one at a time, so a block's size does not depend on them


class Moments(NamedTuple):
    size: Floats
    mean: Floats  # 0 where the size is
    squares: Floats  # summed, about the mean

    def pooled(self) -> "Moments":
        """Pool the moments over the first axis. Equal means pool to a variance of exactly zero."""
        pivot = np.take_along_axis(self.mean, self.size.argmax(axis=0)[None], 0)[0]
        count, offsets = self.size.sum(axis=0), self.mean - pivot
        shift = (self.size * offsets).sum(axis=0) / np.maximum(count, 1)
        squares = (self.squares + self.size * (offsets - shift) ** 2).sum(axis=0)
        return Moments(count, pivot + shift, squares)

    def sigma(self) -> Floats:
        return np.sqrt(self.squares / np.maximum(self.size, 1))


@dataclass(frozen=True, eq=False)
class Gaussians:
    """Each array is (classes,). A class without values borrows the whole column's Gaussian."""

    moments: Moments
    means: Floats
    sigmas: Floats  # NaN where the column is constant, which drops the factor
    floored: Bools

    def logs(self, feature: Feature, rows: Rows) -> Floats:
        return _log_density(feature.values[rows], self.means[:, None], self.sigmas[:, None])

    def left_out(self, feature: Feature, split: Split) -> Callable[[slice], Floats]:
        """Return a function that scores rows, (classes, n), each by the others' Gaussians."""
        values, (count, mean, squares) = feature.values, (m[:, None] for m in self.moments)
        sample = cache(partial(_sample, values, split))

        def floors(start: int, places: Ints, spreads: Floats) -> Floats:
            usual = sigma_floor(values[sample()], spreads.max())
            found: Floats = np.minimum(usual, _HIGHEST_FLOOR * spreads)
            for i in np.flatnonzero(np.isin(places + start, sample())):
                others = sample()[sample() != places[i] + start]
                found[i] = sigma_floor(values[others], spreads[i])
            return found

        def logs(rows: slice) -> Floats:
            x = values[rows]
            own = split.own(rows) * ~np.isnan(x)
            gone, fewer = np.where(own, x - mean, 0), count - own
            shift = gone / np.maximum(fewer, 1)
            rest = Moments(fewer, mean - shift, squares - gone * shift * count)
            # Where one row made nearly all of its class's variance, subtraction leaves only noise.
            for label, place in np.argwhere(rest.squares < 1e-4 * squares):
                kept = (split.labels == label) & ~np.isnan(values)
                kept[rows.start + place] = False
                ones = np.ones(np.count_nonzero(kept))
                exact = Moments(ones, values[kept], 0 * ones).pooled()
                rest.mean[label, place], rest.squares[label, place] = exact[1:]
            return _log_density(x, *_estimate(rest, partial(floors, rows.start))[:2])

        return logs


def fit(features: Sequence[Feature], split: Split) -> list[list[Gaussians]]:
    """Fit every column in one pass, and return the factors by column, then by model."""
    tally = _tally([feature.values for feature in features], split)
    learnt, models = (
        tally if split.folds is None else _without_each_fold(tally, split),
        split.models,
    )
    sample = cache(lambda column: _sample(features[column].values, split))

    def floor(place: int, spread: float) -> float:
        progress.check()
        column, model = divmod(place, models)
        rows, folds = sample(column), split.folds
        kept = rows if folds is None else rows[folds[rows] != model]
        return sigma_floor(features[column].values[kept], spread)

    estimates = _estimate(learnt, lambda places, spreads: np.array([*map(floor, places, spreads)]))
    factors = [
        Gaussians(Moments(size, mean, squares), *estimate)
        for size, mean, squares, *estimate in zip(
            *(np.ascontiguousarray(each.T) for each in (*learnt, *estimates)), strict=True
        )
    ]
    return [factors[start : start + models] for start in range(0, len(factors), models)]


def _without_each_fold(tally: Moments, split: Split) -> Moments:
    """Return (classes, columns * models). Pooling the others, unlike subtracting, keeps digits."""
    others, columns = 1 - np.eye(split.models)[:, None], []
    for column in range(tally.size.shape[1]):
        progress.check()
        by_fold = (m[:, column].reshape(split.models, split.classes, 1) * others for m in tally)
        columns.append(Moments(*by_fold).pooled())
    return Moments(*map(np.hstack, zip(*columns, strict=True)))


def _estimate(
    moments: Moments, floors: Callable[[Ints, Floats], Floats]
) -> tuple[Floats, Floats, Bools]:
    """Return the means, the standard deviations and where they are floored: (classes, models).

    `floors` is asked only about the models where one may bind.
    """
    whole, empty = moments.pooled(), moments.size == 0
    spread = whole.sigma()
    sigmas = np.where(empty, spread, moments.sigma())
    floor = np.where(spread > 0, 0.0, np.nan)
    narrow = np.flatnonzero(sigmas.min(axis=0) < _HIGHEST_FLOOR * spread)
    if len(narrow):
        floor[narrow] = floors(narrow, spread[narrow])
    return np.where(empty, whole.mean, moments.mean), np.maximum(sigmas, floor), sigmas < floor


def _sample(values: Floats, split: Split) -> Ints:
    """Return the rows from which the column's resolution is judged, whatever their order."""
    rows = np.flatnonzero((split.labels < split.classes) & ~np.isnan(values))
    return rows[np.argsort(values[rows])][:: len(rows) // _SAMPLE + 1]


def _log_density(x: Floats, means: Floats, sigmas: Floats) -> Floats:
    with np.errstate(over="ignore"):
        logs: Floats = (x - means) / (math.sqrt(2) * sigmas)
        logs *= logs
    np.subtract(-np.log(sigmas) - LOG_ROOT_TAU, logs, out=logs)
    np.copyto(logs, 0, where=np.isnan(logs))
    return logs


def _tally(columns: Sequence[Floats], split: Split) -> Moments:
    """Return (groups, columns) moments.

    Values are measured from one of their own group's, so that classes far from zero or from each
    other keep their digits.
    """
    groups = split.groups

    def block(rows: slice) -> Floats:
        sizes = np.bincount(groups[rows], minlength=split.size)[: split.size]
        order = np.argsort(groups[rows], kind="stable")[: sizes.sum()]
        present = np.flatnonzero(sizes)
        sizes = sizes[present]
        starts, x = sizes.cumsum() - sizes, scratch("tally", len(order))
        counts, pivots, sums, squares = np.zeros((4, len(columns), len(present)))
        counts[:] = sizes
        for i, column in enumerate(columns if len(order) else ()):
            np.take(column[rows], order, out=x, mode="clip")
            pivots[i] = x[starts]
            x -= np.repeat(pivots[i], sizes)
            np.add.reduceat(x, starts, out=sums[i])
            if math.isnan(sums[i].sum()):
                np.take(column[rows], order, out=x, mode="clip")
                pivots[i] = np.nan_to_num(np.fmax.reduceat(x, starts))
                x -= np.repeat(pivots[i], sizes)
                gaps = np.flatnonzero(np.isnan(x))
                counts[i] -= np.diff(np.searchsorted(gaps, starts), append=len(gaps))
                x[gaps] = 0
                np.add.reduceat(x, starts, out=sums[i])
            x *= x
            np.add.reduceat(x, starts, out=squares[i])
        shifts, found = sums / np.maximum(counts, 1), np.zeros((3, split.size, len(columns)))
        about_mean = np.maximum(squares - sums * shifts, 0)
        found[:, present] = counts.T, (pivots + shifts).T, about_mean.T
        return found

    def share(blocks: Iterable[slice]) -> list[Floats]:
        return [block(rows) for rows in blocks]

    parts = [part for found in map_shares(share, len(groups), _TALLY_WIDTH) for part in found]
    return Moments(*np.stack(parts, axis=1)).pooled()
