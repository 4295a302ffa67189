"""A test for a condition, repeated independently. Pairs are (has it, does not)."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.bayes import exact

Pair = tuple[Fraction, Fraction]


@dataclass(frozen=True)
class Screening:
    prior: Fraction
    sensitivity: Fraction
    false_alarm: Fraction
    positives: int = 0
    negatives: int = 0

    @property
    def priors(self) -> Pair:
        return self.prior, 1 - self.prior

    @property
    def likelihoods(self) -> Pair:
        sick, healthy = (
            exact.likelihood((rate, 1 - rate), (self.positives, self.negatives))
            for rate in (self.sensitivity, self.false_alarm)
        )
        return sick, healthy

    @property
    def joints(self) -> Pair:
        sick, healthy = self.likelihoods
        return self.prior * sick, (1 - self.prior) * healthy

    @property
    def posteriors(self) -> tuple[Fraction, ...] | None:
        return exact.normalised(self.joints)

    @property
    def tying_prior(self) -> Fraction | None:
        """The prior at which MAP flips, unless the results rule a hypothesis out."""
        sick, healthy = self.likelihoods
        return healthy / (sick + healthy) if sick and healthy else None

    @property
    def tying_false_alarm(self) -> Fraction | None:
        """The false alarm rate at which a single positive result is a tie."""
        sick, healthy = self.prior * self.sensitivity, 1 - self.prior
        return sick / healthy if 0 < sick <= healthy else None

    @property
    def tying_cost(self) -> Fraction | None:
        """How many false alarms a miss must cost for acting and waiting to tie."""
        sick, healthy = self.joints
        return healthy / sick if sick and healthy else None

    def posterior_over(self, priors: Floats) -> Floats:
        """The posterior at other priors, above 0; NaN where the results are impossible."""
        with np.errstate(all="ignore"):
            odds = np.log(priors) - np.log1p(-priors) + math.log(2) * bits(self.likelihoods)
            posteriors: Floats = 1 / (1 + np.exp(-odds))
        return posteriors


def bits(pair: Pair) -> float:
    """The logarithm of the pair's ratio: infinite if one is zero, NaN if both are."""
    return (exact.log(pair[0]) - exact.log(pair[1])) / math.log(2)
