"""How well two ways of grouping the same rows agree."""

import math

import numpy as np

from bayesgui.arrays import Ints


def adjusted_rand(one: Ints, other: Ints) -> float:
    """Return Hubert and Arabie's index for two (rows,) groupings.

    It is 1 for the same grouping, about 0 by chance, and NaN without a pair of rows.
    """
    if len(one) < 2:
        return math.nan
    cells = np.unique(one.astype(np.int64) * (int(other.max()) + 1) + other, return_counts=True)[1]
    both, first, second = _pairs(cells), _pairs(np.bincount(one)), _pairs(np.bincount(other))
    total = math.comb(len(one), 2)
    room = (first + second) * total - 2 * first * second
    return 2 * (both * total - first * second) / room if room else 1.0


def _pairs(counts: Ints) -> int:
    return int(np.sum(counts * (counts - 1) // 2))
