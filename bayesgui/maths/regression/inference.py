"""Intervals and p-values. Infinite degrees of freedom give the normal distribution."""

import math

import numpy as np

from bayesgui.arrays import Floats

_NORMAL_95 = 1.959963984540054


def reach_95(freedom: float) -> float:
    """Return the standard errors that a 95% interval reaches each way, by Student's t."""
    if math.isinf(freedom):
        return _NORMAL_95
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))


def two_sided(statistics: Floats, freedom: float) -> Floats:
    """Return the probability that Student's t is further from 0 than each statistic."""
    if math.isinf(freedom):
        tails = [math.erfc(abs(z) / math.sqrt(2)) for z in statistics.ravel().tolist()]
        return np.reshape(tails, statistics.shape)
    from scipy.special import stdtr

    return np.asarray(2 * stdtr(freedom, -np.abs(statistics)), float)


def f_tail(statistic: float, above: int, below: int) -> float:
    """Return the probability that F, with these degrees of freedom, exceeds the statistic."""
    from scipy.special import fdtrc

    return float(fdtrc(above, below, statistic))
