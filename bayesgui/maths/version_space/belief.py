"""A posterior over a listed space, when each label is wrong with a known probability."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.maths.version_space.spaces import Space

TIE = 1e-12  # probabilities as near as this differ only by rounding


@dataclass(frozen=True, eq=False)
class Belief:
    space: Space
    weights: Floats  # the posterior up to a factor; whole numbers where there is no noise

    @cached_property
    def total(self) -> float:
        """Zero where no hypothesis is left, and then nothing below is defined."""
        return float(self.weights.sum())

    @cached_property
    def votes(self) -> Floats:
        return self.space.votes(self.weights)

    @cached_property
    def shares(self) -> Floats:
        """The probability that the concept calls each instance positive."""
        return np.minimum(self.votes / self.total, 1)

    def best_queries(self) -> Ints:
        """The instances whose vote is nearest to even; none if every vote is unanimous."""
        lean = np.abs(self.shares - 0.5)
        return np.flatnonzero((lean <= lean.min() + TIE) & (lean < 0.5 - TIE))


@dataclass(frozen=True, eq=False)
class Mistakes:
    """How many of the examples each hypothesis gets wrong, under a uniform prior."""

    space: Space
    each: Ints
    examples: int
    noise: float

    @cached_property
    def fewest(self) -> int:
        return int(self.each.min())

    @cached_property
    def belief(self) -> Belief:
        return Belief(self.space, likelihoods(self.each, self.noise))

    @cached_property
    def tally(self) -> tuple[Ints, Floats]:
        """The hypotheses, and their posterior mass, at each count of mistakes from the fewest."""
        extra = self.each - self.fewest
        return np.bincount(extra), np.bincount(extra, self.belief.weights) / self.belief.total

    @property
    def highest(self) -> float:
        """The posterior of each MAP hypothesis."""
        return 1 / self.belief.total

    @property
    def log_best(self) -> float:
        """The log-likelihood of the hypotheses with the fewest mistakes. Needs noise."""
        right = self.examples - self.fewest
        return self.fewest * math.log(self.noise) + right * math.log1p(-self.noise)

    @property
    def log_evidence(self) -> float:
        return self.log_best + math.log(self.belief.total / self.space.count)


def count_mistakes(space: Space, instances: Ints, labels: Bools, noise: float) -> Mistakes:
    signed = np.bincount(instances, 1.0 - 2.0 * labels, math.prod(space.shape))
    each = space.cover(signed.astype(float)).astype(np.intp) + np.count_nonzero(labels)
    return Mistakes(space, each, len(labels), noise)


def likelihoods(mistakes: Ints, noise: float) -> Floats:
    """P(D | h) up to a factor for each column, so that no number of examples underflows it."""
    if noise == 0:
        consistent: Floats = (mistakes == 0).astype(float)
        return consistent
    extra = mistakes - mistakes.min(axis=0)
    weights: Floats = ((noise / (1 - noise)) ** np.arange(extra.max() + 1.0))[extra]
    return weights


def observed(share: float, noise: float) -> float:
    """The probability that the label reads yes, where the concept says so with `share`."""
    return share * (1 - noise) + (1 - share) * noise


def bits_from_asking(share: float, noise: float) -> float:
    """What an instance's label is expected to tell about the concept."""
    return max(_entropy(observed(share, noise)) - _entropy(noise), 0.0)


def _entropy(share: float) -> float:
    return -sum(part * math.log2(part) for part in (share, 1 - share) if part > 0)
