"""A posterior over a listed space, when each label is wrong with a known probability."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.maths.decisions import TIE
from bayesgui.maths.version_space.spaces import Space


@dataclass(frozen=True, eq=False)
class Posterior:
    """The weights of a space's hypotheses, and their vote on each of its instances."""

    space: Space
    weights: Floats  # (hypotheses,) up to a factor; whole numbers where there is no noise

    @cached_property
    def total(self) -> float:
        """Return the sum of the weights, which is zero where no hypothesis is left."""
        return float(self.weights.sum())

    @cached_property
    def probabilities(self) -> Floats:
        """Return the (hypotheses,) posterior, or NaN where it is undefined."""
        return self.weights / (self.total or math.nan)

    @cached_property
    def votes(self) -> Floats:
        """Return the (instances,) total weights of the hypotheses that say yes."""
        return self.space.votes(self.weights)

    @cached_property
    def predictive(self) -> Floats:
        """Return the (instances,) probabilities of yes, or NaN where no hypothesis is left."""
        return np.minimum(self.votes / (self.total or math.nan), 1)

    def best_queries(self) -> Ints:
        """Return the instances whose vote is nearest to even; none if every vote is unanimous."""
        margin = np.abs(self.predictive - 0.5)
        return np.flatnonzero((margin <= margin.min() + TIE) & (margin < 0.5 - TIE))


@dataclass(frozen=True, eq=False)
class Mistakes:
    """Each hypothesis's count of mistakes, which gives the posterior under a uniform prior."""

    space: Space
    each: Ints  # (hypotheses,)
    examples: int
    noise: float

    @cached_property
    def fewest(self) -> int:
        return int(self.each.min())

    @cached_property
    def posterior(self) -> Posterior:
        return Posterior(self.space, likelihoods(self.each, self.noise))

    @cached_property
    def tally(self) -> tuple[Ints, Floats]:
        """Count the hypotheses, and sum their posterior, by number of mistakes from the fewest."""
        extra = self.each - self.fewest
        return np.bincount(extra), np.bincount(extra, self.posterior.weights) / self.posterior.total

    @property
    def highest(self) -> float:
        """Return the posterior of each MAP hypothesis."""
        return 1 / self.posterior.total

    def log_posterior(self, mistakes: int) -> float:
        """Return the log posterior of a hypothesis that makes this many mistakes."""
        log_odds = math.log(self.noise) - math.log1p(-self.noise)
        return (mistakes - self.fewest) * log_odds - math.log(self.posterior.total)

    @property
    def log_best(self) -> float:
        """Return the log-likelihood of a MAP hypothesis. The noise must be above zero."""
        right = self.examples - self.fewest
        return self.fewest * math.log(self.noise) + right * math.log1p(-self.noise)

    @property
    def log_evidence(self) -> float:
        return self.log_best + math.log(self.posterior.total / self.space.count)


def count_mistakes(space: Space, instances: Ints, labels: Bools, noise: float) -> Mistakes:
    """Count every hypothesis's mistakes on the (examples,) instance numbers and labels."""
    signed = np.bincount(instances, 1.0 - 2.0 * labels, math.prod(space.shape))
    each = space.cover(signed.astype(float)).astype(np.intp) + np.count_nonzero(labels)
    return Mistakes(space, each, len(labels), noise)


def likelihoods(mistakes: Ints, noise: float) -> Floats:
    """Return P(D | h) for (hypotheses,) or (hypotheses, runs) counts of mistakes.

    Each column is scaled by a factor of its own, so that no number of examples underflows it.
    """
    if noise == 0:
        consistent: Floats = (mistakes == 0).astype(float)
        return consistent
    extra = mistakes - mistakes.min(axis=0)
    weights: Floats = ((noise / (1 - noise)) ** np.arange(extra.max() + 1.0))[extra]
    return weights


def is_highest(scores: Floats, axis: int = 0) -> Bools:
    """Mask the highest of some scores along an axis, with all that differ only by rounding."""
    highest: Bools = scores >= scores.max(axis=axis, keepdims=True) * (1 - TIE)
    return highest


def observed(p: float, noise: float) -> float:
    """Return the probability that the label reads yes, if the concept says yes with `p`."""
    return p * (1 - noise) + (1 - p) * noise


def information_gain(p: float, noise: float) -> float:
    """Return the bits that an instance's label is expected to tell about the concept."""
    return max(_entropy(observed(p, noise)) - _entropy(noise), 0.0)


def _entropy(p: float) -> float:
    return -sum(part * math.log2(part) for part in (p, 1 - p) if part > 0)
