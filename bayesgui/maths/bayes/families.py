"""Named likelihoods of independent readings, for hypotheses that are numbers.

Each takes `values` (hypotheses,), `readings` (n,) and `steps` (times,), and returns the
(times, hypotheses) log-likelihoods of the first readings, from their sufficient statistics.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.maths.decisions import TIE


def uniform(values: Floats, readings: Floats, steps: Ints) -> Floats:
    """Each reading is one of the whole numbers from 1 to h."""
    largest = np.maximum.accumulate(np.append(0.0, readings))[steps, None]
    return np.where(largest <= values, -steps[:, None] * np.log(values), -np.inf)


def binomial(values: Floats, readings: Floats, steps: Ints, trials: int) -> Floats:
    """Each reading counts the successes in `trials`, which have the chance h."""
    ways = math.lgamma(trials + 1) - _log_factorials(readings) - _log_factorials(trials - readings)
    successes, failures = _totals(readings, steps), _totals(trials - readings, steps)
    with np.errstate(divide="ignore"):
        powers = _power(np.log(values), successes) + _power(np.log1p(-values), failures)
    return _totals(ways, steps) + powers


def poisson(values: Floats, readings: Floats, steps: Ints) -> Floats:
    """Each reading is a count whose mean is h."""
    with np.errstate(divide="ignore"):
        powers = _power(np.log(values), _totals(readings, steps))
    return powers - steps[:, None] * values - _totals(_log_factorials(readings), steps)


def gaussian(values: Floats, readings: Floats, steps: Ints, sigma: float) -> Floats:
    """Each reading has the mean h. These are the logarithms of densities."""
    origin, counts = (readings[0] if len(readings) else 0.0), steps[:, None]
    shifted = readings - origin  # so that a large offset is never squared
    means = _totals(shifted, steps) / np.maximum(counts, 1)
    scatter = _totals(shifted**2, steps) - counts * means**2
    squares = scatter + counts * (values - origin - means) ** 2
    logs: Floats = -squares / (2 * sigma**2) - counts * math.log(sigma * math.sqrt(math.tau))
    return logs


def exact_uniform(value: Fraction, readings: Sequence[int]) -> Fraction:
    return value ** -len(readings) if max(readings, default=0) <= value else Fraction(0)


def exact_binomial(value: Fraction, readings: Sequence[int], trials: int) -> Fraction:
    ways, successes = math.prod(math.comb(trials, k) for k in readings), sum(readings)
    return ways * value**successes * (1 - value) ** (trials * len(readings) - successes)


def quantile(values: Floats, posteriors: Floats, share: float) -> Floats:
    """Return the least of the sorted `values` that has `share` of a posterior at or below it.

    `posteriors` is (..., hypotheses). The answer is NaN where they are.
    """
    below = posteriors.cumsum(axis=-1)
    return np.where(np.isnan(below[..., -1]), np.nan, values[(below >= share - TIE).argmax(-1)])


def _totals(terms: Floats, steps: Ints) -> Floats:
    """Return the (times, 1) sums of the first terms."""
    totals: Floats = np.append(0.0, terms.cumsum())[steps, None]
    return totals


def _power(logs: Floats, exponents: Floats) -> Floats:
    """Return the logarithms of powers, where 0 to the power 0 is 1."""
    return exponents * np.where(exponents == 0, 0.0, logs)


def _log_factorials(counts: Floats) -> Floats:
    return np.array([math.lgamma(count + 1) for count in counts.tolist()])
