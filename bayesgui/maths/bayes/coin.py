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

    def after(self, heads: int, tails: int) -> "Beta":
        return Beta(self.a + heads, self.b + tails)

    @property
    def mean(self) -> Fraction:
        """Also the chance of heads next, and the peak of the density over log-odds."""
        return self.a / (self.a + self.b)

    @property
    def mode(self) -> Fraction | Peakless:
        if self.a < 1:
            return "at both ends" if self.b < 1 else "at 0"
        if self.b < 1:
            return "at 1"
        return "flat" if self.a == self.b == 1 else (self.a - 1) / (self.a + self.b - 2)

    @property
    def log_norm(self) -> float:
        return math.lgamma(self.a) + math.lgamma(self.b) - math.lgamma(self.a + self.b)

    def density(self, x: Floats) -> Floats:
        x = x.clip(_EDGE, 1 - _EDGE)
        logs = float(self.a - 1) * np.log(x) + float(self.b - 1) * np.log1p(-x)
        return np.exp(logs - self.log_norm)

    def bulk(self, count: int) -> Floats:
        """Places that cover nearly all of the mass."""
        mean = float(self.mean)
        reach = 6 * math.sqrt(mean * (1 - mean) / float(self.a + self.b + 1))
        return np.linspace(max(mean - reach, 0), min(mean + reach, 1), count)

    def above_half(self) -> float:
        from scipy.special import betainc

        return float(betainc(float(self.b), float(self.a), 0.5))

    def log_evidence(self, heads: int, tails: int) -> float:
        """Of one particular sequence with these counts."""
        return self.after(heads, tails).log_norm - self.log_norm


def intervals(a: Floats, b: Floats, mass: float) -> Floats:
    """The low and the high ends of equal-tailed credible intervals."""
    from scipy.special import betaincinv

    return np.asarray(betaincinv(a, b, np.array([[1 - mass], [1 + mass]]) / 2), float)


def log_orders(heads: int, tails: int) -> float:
    """The logarithm of the number of sequences with these counts."""
    return math.lgamma(heads + tails + 1) - math.lgamma(heads + 1) - math.lgamma(tails + 1)
