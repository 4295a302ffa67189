"""A Beta distribution over a coin's chance of heads."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np

from bayesgui.arrays import Floats

# Where a density has no single finite peak.
Peakless = Literal["flat", "at 0", "at 1", "at both ends"]

_EDGE = 1e-9  # densities are sampled this far inside 0 and 1, where they may be unbounded


@dataclass(frozen=True)
class Beta:
    a: Fraction
    b: Fraction

    def updated(self, heads: int, tails: int) -> "Beta":
        return Beta(self.a + heads, self.b + tails)

    @property
    def mean(self) -> Fraction:
        """The mean is also the chance of heads next, and the density's peak over log-odds."""
        return self.a / (self.a + self.b)

    @property
    def mode(self) -> Fraction | Peakless:
        if self.a < 1:
            return "at both ends" if self.b < 1 else "at 0"
        if self.b < 1:
            return "at 1"
        return "flat" if self.a == self.b == 1 else (self.a - 1) / (self.a + self.b - 2)

    @property
    def log_beta(self) -> float:
        return math.lgamma(self.a) + math.lgamma(self.b) - math.lgamma(self.a + self.b)

    def density(self, x: Floats) -> Floats:
        x = x.clip(_EDGE, 1 - _EDGE)
        logs = float(self.a - 1) * np.log(x) + float(self.b - 1) * np.log1p(-x)
        return np.exp(logs - self.log_beta)

    def grid(self, count: int) -> Floats:
        """Return `count` evenly spaced biases that cover nearly all of the mass."""
        mean = float(self.mean)
        reach = 6 * math.sqrt(mean * (1 - mean) / float(self.a + self.b + 1))
        return np.linspace(max(mean - reach, 0), min(mean + reach, 1), count)

    def above_half(self) -> float:
        from scipy.special import betainc

        return float(betainc(float(self.b), float(self.a), 0.5))

    def log_evidence(self, heads: int, tails: int) -> float:
        """Return the log-probability of one particular sequence with these counts."""
        return self.updated(heads, tails).log_beta - self.log_beta


def credible_intervals(a: Floats, b: Floats, mass: float) -> Floats:
    """Return the equal-tailed intervals of Beta(a, b), each (n,), as low and high ends (2, n)."""
    from scipy.special import betaincinv

    return np.asarray(betaincinv(a, b, np.array([[1 - mass], [1 + mass]]) / 2), float)


def log_binomial(heads: int, tails: int) -> float:
    """Return the logarithm of the number of sequences with these counts."""
    return math.lgamma(heads + tails + 1) - math.lgamma(heads + 1) - math.lgamma(tails + 1)
