"""The smallest standard deviation that a Gaussian may have along a column."""

import numpy as np

from bayesgui.arrays import Floats

_SAMPLE = 1000
FRACTION = 0.05
# In floors. Under 0.4 of the resolution, a bell's density at the recorded values can sum to over
# 1.08, so spikes on the values beat the one bell that they were rounded from.
SPIKE = 0.4 / FRACTION


def sigma_floor(values: Floats, spread: float) -> float:
    """Return a twentieth of the resolution to which finite `values` (rows,) were recorded.

    The resolution is a small gap between neighbouring values, so it follows the column's unit and,
    unlike the overall `spread`, does not grow when tight groups lie far apart.
    """
    gaps = np.diff(np.sort(values[:: len(values) // _SAMPLE + 1]))
    gaps = np.sort(gaps[gaps > 1e-12 * spread])  # anything smaller is rounding
    resolution = float(gaps[len(gaps) // 20]) if len(gaps) else spread
    return FRACTION * min(resolution, spread)
