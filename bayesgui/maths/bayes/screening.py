"""A test for a condition, repeated independently. Pairs are (has it, does not)."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.bayes import exact


@dataclass(frozen=True)
class Screening:
    prior: Fraction
    sensitivity: Fraction
    false_alarm: Fraction
    positives: int = 0
    negatives: int = 0

    @cached_property
    def update(self) -> exact.Update:
        likelihoods = tuple(
            exact.likelihood((rate, 1 - rate), (self.positives, self.negatives))
            for rate in (self.sensitivity, self.false_alarm)
        )
        return exact.Update((self.prior, 1 - self.prior), likelihoods)

    @property
    def posterior(self) -> Fraction | None:
        """The condition has this probability, unless the results are impossible."""
        posteriors = self.update.posteriors
        return posteriors[0] if posteriors else None

    @property
    def tying_prior(self) -> Fraction | None:
        """MAP flips at this prior, unless the results rule a hypothesis out."""
        sick, healthy = self.update.likelihoods
        return healthy / (sick + healthy) if sick and healthy else None

    @property
    def tying_false_alarm(self) -> Fraction | None:
        """A single positive result is a tie at this false alarm rate."""
        sick, healthy = self.prior * self.sensitivity, 1 - self.prior
        return sick / healthy if 0 < sick <= healthy else None

    @property
    def tying_cost(self) -> Fraction | None:
        """Acting and waiting tie when a miss costs this many false alarms."""
        sick, healthy = self.update.joints
        return healthy / sick if sick and healthy else None

    def posterior_over(self, priors: Floats) -> Floats:
        """Return the posterior at each of `priors` (n,); NaN where the results are impossible."""
        with np.errstate(all="ignore"):
            odds = np.log(priors) - np.log1p(-priors) + log_ratio(self.update.likelihoods)
            posteriors: Floats = 1 / (1 + np.exp(-odds))
        return posteriors


def log_ratio(pair: Sequence[Fraction]) -> float:
    """Return the logarithm of the pair's ratio: infinite if one is zero, NaN if both are."""
    return exact.log(pair[0]) - exact.log(pair[1])
