"""Heaping: a column in which many values were rounded to a coarser step than the rest."""

import math

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints

_MOST_ROWS, _MOST_VALUES = 20_000, 500
_COMMONEST = 12, 100  # so many values' gaps are tried as steps
_LEAST_HEAPS = 3  # two values show no step


def heaped_step(ordered: Floats, step: float, spread: float) -> float:
    """Return the coarsest step at which sorted (rows,) values, recorded to `step`, are heaped.

    People give their heights in whole inches or to a decimal, and their weights to five pounds or
    to one. Such heaps tell of the rounding, and are no groups. Without them, this is `step`.
    """
    ordered = ordered[:: math.ceil(len(ordered) / _MOST_ROWS)]
    firsts = np.flatnonzero(np.diff(ordered, prepend=-np.inf) > step / 2)
    values, counts, found = ordered[firsts], np.diff(firsts, append=len(ordered)), step
    while np.count_nonzero(counts > 1) >= _LEAST_HEAPS:
        commonest = np.argsort(-counts, kind="stable")[:_MOST_VALUES]
        offsets = values - values[commonest[0]]
        coarser = _likeliest_step(offsets[commonest], counts[commonest], step, spread)
        if coarser is None:
            break
        on = _on_grid(offsets, coarser, step)
        if _heaped(offsets / coarser, counts, on, step / coarser):
            found = coarser
        elif 2 * counts[on].sum() <= counts.sum():
            break
        values, counts, step = values[on], counts[on], coarser
    return found


def _likeliest_step(offsets: Floats, counts: Ints, step: float, spread: float) -> float | None:
    """Of the gaps between the commonest values, return that whose multiples most exceed chance."""
    gaps = np.concatenate([np.diff(np.sort(offsets[:most])) for most in _COMMONEST])
    gaps = np.unique(gaps[(gaps > 1.5 * step) & (gaps <= spread)])
    if not len(gaps):
        return None
    held = np.where(_on_grid(offsets, gaps[:, None], step), counts, 0.0).sum(axis=1)
    return float(gaps[_gains(held, counts.sum() * step / gaps).argmax()])


def _on_grid(offsets: Floats, coarser: Floats | float, step: float) -> Bools:
    return np.abs(offsets - np.rint(offsets / coarser) * coarser) < step / 2


def _heaped(places: Floats, counts: Ints, on: Bools, chance: float) -> bool:
    """Say whether most rows are nearest to a whole number that has a heap on it.

    A heap holds twice its `chance` of those rows, and enough that BIC would buy a spike for it.
    """
    nearest = np.rint(places)
    distances, cells = np.abs(places - nearest), np.unique(nearest, return_inverse=True)[1]
    # A true group has shoulders: the rows that are not on its peak are close to it.
    if 3 * counts[~on & (distances > 0.25 + chance / 100)].sum() < counts[~on].sum():
        return False
    near, held = (np.bincount(cells, each).astype(float) for each in (counts, counts * on))
    expected, rows = near * chance, counts.sum()
    heaps = (held >= np.maximum(2 * expected, 2)) & (_gains(held, expected) > 1.5 * math.log(rows))
    return bool(heaps.sum() >= _LEAST_HEAPS and 2 * near[heaps].sum() > rows)


def _gains(counts: Floats, expected: Floats) -> Floats:
    """Return the log-likelihood that Poisson counts gain, when each is expected as it is."""
    gains: Floats = counts * np.log(np.maximum(counts, 1) / expected) - counts + expected
    return gains
