"""The resolution to which a column was recorded, and the narrowest Gaussian that it allows."""

import numpy as np

from bayesgui.arrays import Floats

FRACTION = 0.05  # of the resolution
SPIKE = 0.4 / FRACTION  # in floors; a narrower bell has a density over 1 per recorded value


def resolution(ordered: Floats, spread: float) -> float:
    """Return the step to which finite, sorted (rows,) values were recorded.

    It is a small gap between neighbouring values, so it follows the column's unit and, unlike the
    overall `spread`, does not grow when tight groups lie far apart. A gap counts for the rows on
    its rarer side, so that one stray 3.5 does not halve the step of a column of ratings. Two values
    show no step.
    """
    gaps = np.diff(ordered)
    rises = np.flatnonzero(gaps > 1e-12 * spread)  # anything smaller is rounding
    if len(rises) < 2:
        return spread
    if len(rises) < len(gaps):
        counts = np.diff(rises, prepend=-1, append=len(gaps))
        gaps = gaps[rises]
        del rises  # on a long column, each of these is as large as it is
        gaps = gaps.repeat(np.minimum(counts[:-1], counts[1:]))
    gaps.partition(len(gaps) // 20)
    return float(gaps[len(gaps) // 20])


def sigma_floor(values: Floats, spread: float) -> float:
    """Return the least standard deviation for finite (rows,) values, in any order."""
    return FRACTION * min(resolution(np.sort(values), spread), spread)
