"""Heaping: a column in which many values were rounded to a coarser step than the rest."""

import math

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints

_MOST_ROWS, _MOST_VALUES = 20_000, 500
_COMMONEST = 2, 4, 12, 100  # so many values' gaps are tried as steps
_BANDS = 4  # of the distances from a grid
_LEAST_HEAPS = 3  # two values show no step
_TWO_ERRORS = 2  # the log-likelihood that a count gains at two standard errors
# In standard deviations. A wide grid holds one great heap cheaply, so the narrow are tried first.
_WIDEST = 1, 2


def heaped_step(ordered: Floats, step: float, spread: float) -> float:
    """Return the coarsest step at which sorted (rows,) values, recorded to `step`, are heaped.

    People give their heights in whole inches or to a decimal, and their weights to five pounds or
    to one. Such heaps tell of the rounding, and are no groups. Without them, this is `step`.
    """
    ordered = ordered[:: math.ceil(len(ordered) / _MOST_ROWS)]
    firsts = np.flatnonzero(np.diff(ordered, prepend=-np.inf) > step / 2)
    values, counts = ordered[firsts], np.diff(firsts, append=len(ordered))
    found = finest = step
    while np.count_nonzero(counts > 1) >= _LEAST_HEAPS:
        commonest = np.argsort(-counts, kind="stable")[:_MOST_VALUES]
        offsets = values - values[commonest[0]]
        for coarser, width in _likeliest_grids(offsets[commonest], counts[commonest], step, spread):
            on = _on_grid(offsets, coarser, width)
            if _heaped(offsets / coarser, counts, on, width / coarser, nested=found > finest):
                found = coarser
            # Coarser heaps lie on any grid that holds most of the rows that chance leaves off it.
            if found == coarser or 2 * counts[on].sum() > (1 + width / coarser) * counts.sum():
                values, counts, step = values[on], counts[on], coarser
                break
        else:
            break
    return found


def _likeliest_grids(
    offsets: Floats, counts: Ints, step: float, spread: float
) -> list[tuple[float, float]]:
    """Return the steps whose multiples most exceed chance, each with the width of a heap on them.

    The offsets are of the commonest values first, and the gaps between those are tried.
    """
    gaps = np.unique(np.concatenate([np.diff(np.sort(offsets[:most])) for most in _COMMONEST]))
    # Inches as centimetres are rounded twice, so their heaps lie to either side of a grid.
    converted = _fitted_step(np.sort(offsets[: _COMMONEST[2]]))
    steps, widths = np.append(gaps, converted), np.append(np.full(len(gaps), step), 2 * step)
    steps, widths = steps[wide := steps > 1.5 * widths], widths[wide]
    held = np.where(_on_grid(offsets, steps[:, None], widths[:, None]), counts, 0.0).sum(axis=1)
    gains = _gains(held, counts.sum() * widths / steps)
    allowed = (np.flatnonzero(steps <= most * spread) for most in _WIDEST)
    best = [int(each[gains[each].argmax()]) for each in allowed if len(each)]
    # Where the best grid follows the groups, the heaps may lie on a finer one.
    if best and len(finer := np.flatnonzero(steps < steps[best[0]] / 1.5)):
        best.append(int(finer[gains[finer].argmax()]))
    return [(float(steps[each]), float(widths[each])) for each in dict.fromkeys(best)]


def _fitted_step(heaps: Floats) -> float:
    """Return the slope of sorted values against their places on a grid of their usual gap."""
    gaps = np.diff(heaps)
    places = np.append(0, np.rint(gaps / np.median(gaps)).cumsum())
    places -= places.mean()
    return float(places @ heaps / (places @ places))


def _on_grid(offsets: Floats, coarser: Floats | float, width: Floats | float) -> Bools:
    on: Bools = np.abs(offsets - np.rint(offsets / coarser) * coarser) < width / 2
    return on


def _heaped(places: Floats, counts: Ints, on: Bools, chance: float, *, nested: bool) -> bool:
    """Say whether most rows are nearest to a whole number that has a heap on it.

    A heap holds twice its `chance` of those rows, or half of what chance leaves to the others. It
    also holds more than its two flanks together, and enough that BIC would buy a spike for it.
    Heaps that are `nested` in finer ones may instead count together, if they are those of a bell.
    """
    nearest = np.floor(places + 0.5 + chance / 100)  # halves all go the same way
    distances, between = np.abs(places - nearest), counts[~on].sum()
    if _clumped(distances[~on], counts[~on], chance):
        return False
    multiples, cells = np.unique(nearest, return_inverse=True)
    beside = ~on & (distances < 1.5 * chance)
    near, held, flanks = (
        np.bincount(cells, counts * each).astype(float) for each in (1, on, beside)
    )
    expected, rows = near * chance, counts.sum()
    price = 1.5 * math.log(rows)  # of a spike's three parameters
    if nested and (held > expected).sum() >= _LEAST_HEAPS and _tapers(multiples, near):
        even = np.maximum(between * min(2 * chance / (1 - chance), 1), 1)
        level = _gains(flanks.sum(), even) < _TWO_ERRORS  # groups would have high flanks
        if level and held.sum() > expected.sum() and _gains(held.sum(), expected.sum()) > price:
            return True
    least = np.maximum(np.minimum(2 * expected, (expected + near) / 2), 2)
    heaps = (held >= least) & (held > flanks)
    heaps &= _gains(held, expected) > price
    if heaps.sum() < _LEAST_HEAPS or 2 * near[heaps].sum() <= rows:
        return False
    # Rows too few for a heap of their own may be strays between groups, such as sizes of pack.
    return bool(between >= held[heaps].mean()) or _tapers(multiples[held > 1], held[held > 1])


def _clumped(distances: Floats, counts: Ints, chance: float) -> bool:
    """Say whether the rows off a grid avoid some distances from it, as those of true groups do.

    Rows that were not rounded lie anywhere. A group's are close to its peak, or to the next's.
    """
    rows = counts.sum()
    if 3 * counts[distances > 0.25 + chance / 100].sum() < rows - math.sqrt(rows):
        return True
    if chance > 0.5 / _BANDS:  # some bands would hold no value that can be recorded
        return False
    bands = np.ceil((distances - chance / 100) * 2 * _BANDS).clip(1, _BANDS).astype(np.intp) - 1
    fewest, expected = np.bincount(bands, counts, _BANDS)[1:].min(), rows / _BANDS
    return bool(4 * fewest < expected - _BANDS)


def _tapers(places: Floats, counts: Floats) -> bool:
    """Say whether a Gaussian fits counts at whole numbers better than a uniform does."""
    variance = np.cov(places, aweights=counts, ddof=0)
    return bool(math.tau * math.e * variance < (np.ptp(places) + 1) ** 2)


def _gains(counts: Floats, expected: Floats) -> Floats:
    """Return the log-likelihood that Poisson counts gain, when each is expected as it is."""
    gains: Floats = counts * np.log(np.maximum(counts, 1) / expected) - counts + expected
    return gains
