"""The three rules over a few hypotheses with any labels: exactly, and by simulation.

Whatever is given per rule is in the order MAP, Bayes optimal, Gibbs. A tie is broken at random.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.maths.version_space.belief import TIE

MAP, BAYES, GIBBS = range(3)


@dataclass(frozen=True, eq=False)
class Contest:
    posterior: Floats
    nature: Floats  # what the target is really drawn from
    says: Floats  # (instances, hypotheses, labels): P(v | h)
    costs: Floats  # of missing each label
    likeliest: bool = False  # Gibbs takes its hypothesis's likeliest label, and does not draw one

    @cached_property
    def parts(self) -> Floats:
        """Each hypothesis's part of each vote."""
        return self.says * self.posterior[:, None]

    @cached_property
    def votes(self) -> Floats:
        votes: Floats = self.parts.sum(axis=1)
        return votes

    @property
    def unequal(self) -> bool:
        """Whether some mistakes cost more than others."""
        return bool(np.ptp(self.costs))

    @cached_property
    def stakes(self) -> Floats:
        """Each vote, times the cost of missing its label."""
        return self.votes * self.costs

    @cached_property
    def truth(self) -> Floats:
        """(instances, labels): how often each label is the true one."""
        return self.nature @ self.says

    @cached_property
    def favourites(self) -> Floats:
        """An even share for each MAP hypothesis."""
        return best(self.posterior)

    @cached_property
    def answers(self) -> Floats:
        """(rules, instances, labels): how often each rule gives each label."""
        gibbs = self.posterior @ best(self.says) if self.likeliest else self.votes
        return np.array([self.favourites @ best(self.says), best(self.stakes), gibbs])

    @cached_property
    def errors(self) -> Floats:
        """The expected cost of each rule, at an instance picked at random."""
        others = self.answers @ (1 - np.eye(len(self.costs)))  # not 1 - answers: zero stays zero
        errors: Floats = (others * self.truth * self.costs).sum(axis=2).mean(axis=1)
        return errors

    @property
    def outside(self) -> bool:
        """Whether no hypothesis could give the Bayes optimal labels at every instance."""
        agrees = (best(self.says) * self.answers[BAYES][:, None]).any(axis=2)
        return not agrees.all(axis=0).any()

    def simulate(self, trials: int, rng: np.random.Generator) -> Floats:
        """(rules, trials): the mean cost so far. Each trial draws a new target and instance."""
        instances, _, labels = self.says.shape
        at = rng.integers(instances, size=trials)

        def draw(weights: Floats, says: Floats) -> Ints:
            """A hypothesis and its label together. Each instance's shares fill one unit."""
            ends = (says * weights[:, None]).cumsum()
            drawn = np.searchsorted(ends, (at + rng.random(trials)) * ends[-1] / instances, "right")
            return np.asarray(drawn % labels)

        truth = draw(self.nature, self.says)
        sure = best(self.says)
        given = [
            draw(self.favourites, sure),
            draw(np.ones(1), self.answers[BAYES][:, None]),
            draw(self.posterior, sure if self.likeliest else self.says),
        ]
        costs = (np.array(given) != truth) * self.costs[truth]
        means: Floats = costs.cumsum(axis=1) / np.arange(1, trials + 1)
        return means


def best(scores: Floats) -> Floats:
    """An even share for each of the highest along the last axis."""
    top = scores >= scores.max(axis=-1, keepdims=True) * (1 - TIE)
    shares: Floats = top / top.sum(axis=-1, keepdims=True)
    return shares


def ratios(errors: Floats) -> Floats:
    """Each rule's error over the Bayes optimal rule's: infinite, or NaN, where that is zero."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        found: Floats = errors / errors[BAYES]
    return found


def breaks_bound(errors: Floats) -> bool:
    return bool(errors[GIBBS] > 2 * errors[BAYES] * (1 + 1e-9))


def tight_bound(bayes: float, labels: int) -> float:
    """The most that Gibbs can err, with the right prior and equal costs."""
    return 2 * bayes - labels * bayes**2 / max(labels - 1, 1)
