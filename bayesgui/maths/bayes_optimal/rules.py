"""The three rules over a few hypotheses with any labels: exactly, and by simulation.

Whatever is given per rule is in the order MAP, Bayes optimal, Gibbs. A tie is broken at random.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.maths.version_space.posterior import is_highest

MAP, BAYES, GIBBS = range(3)


@dataclass(frozen=True, eq=False)
class Ensemble:
    """A few weighted hypotheses, each with its probabilities of the labels at each instance."""

    posterior: Floats  # (hypotheses,)
    nature: Floats  # (hypotheses,): what the target is really drawn from
    predictions: Floats  # (instances, hypotheses, labels): P(v | h)
    costs: Floats  # (labels,): of missing each label
    likeliest: bool = False  # Gibbs takes its hypothesis's likeliest label, and does not draw one

    @cached_property
    def joint(self) -> Floats:
        """Return (instances, hypotheses, labels): P(v | h) P(h | D)."""
        return self.predictions * self.posterior[:, None]

    @cached_property
    def votes(self) -> Floats:
        """Return (instances, labels): P(v | D)."""
        votes: Floats = self.joint.sum(axis=1)
        return votes

    @property
    def measure(self) -> str:
        """Name what `errors` holds: it is a rate of error only if every mistake costs 1."""
        return "error" if np.all(self.costs == 1) else "cost"

    @property
    def unequal(self) -> bool:
        """Say whether some mistakes cost more than others."""
        return bool(np.ptp(self.costs))

    @cached_property
    def miss_costs(self) -> Floats:
        """Return (instances, labels): each vote, times the cost of missing its label."""
        return self.votes * self.costs

    @cached_property
    def truth(self) -> Floats:
        """Return (instances, labels): how often each label is the true one."""
        return self.nature @ self.predictions

    @cached_property
    def map_weights(self) -> Floats:
        """Return (hypotheses,) weights that are even among the MAP hypotheses."""
        return even_argmax(self.posterior)

    @cached_property
    def answers(self) -> Floats:
        """Return (rules, instances, labels): how often each rule gives each label."""
        gibbs = self.posterior @ even_argmax(self.predictions) if self.likeliest else self.votes
        return np.array(
            [self.map_weights @ even_argmax(self.predictions), even_argmax(self.miss_costs), gibbs]
        )

    @cached_property
    def errors(self) -> Floats:
        """Return the (rules,) expected costs, at an instance picked at random."""
        others = self.answers @ (1 - np.eye(len(self.costs)))  # not 1 - answers: zero stays zero
        errors: Floats = (others * self.truth * self.costs).sum(axis=2).mean(axis=1)
        return errors

    @property
    def outside(self) -> bool:
        """Say whether no hypothesis could give the Bayes optimal labels at every instance."""
        agrees = (even_argmax(self.predictions) * self.answers[BAYES][:, None]).any(axis=2)
        return not agrees.all(axis=0).any()

    def simulate(self, trials: int, rng: np.random.Generator) -> Floats:
        """Return (rules, trials) mean costs so far. Each trial draws a target and an instance."""
        instances, _, labels = self.predictions.shape
        at = rng.integers(instances, size=trials)

        def draw(weights: Floats, predictions: Floats) -> Ints:
            """Draw a hypothesis and its label together. Each instance's chances fill one unit."""
            ends = (predictions * weights[:, None]).cumsum()
            drawn = np.searchsorted(ends, (at + rng.random(trials)) * ends[-1] / instances, "right")
            return np.asarray(drawn % labels)

        truth = draw(self.nature, self.predictions)
        sure = even_argmax(self.predictions)
        given = [
            draw(self.map_weights, sure),
            draw(np.ones(1), self.answers[BAYES][:, None]),
            draw(self.posterior, sure if self.likeliest else self.predictions),
        ]
        costs = (np.array(given) != truth) * self.costs[truth]
        means: Floats = costs.cumsum(axis=1) / np.arange(1, trials + 1)
        return means


def even_argmax(scores: Floats) -> Floats:
    """Spread a weight of 1 evenly over the highest scores along the last axis."""
    top = is_highest(scores, axis=-1)
    even: Floats = top / top.sum(axis=-1, keepdims=True)
    return even


def ratios(errors: Floats) -> Floats:
    """Divide the (rules,) errors by the Bayes optimal one: infinite, or NaN, if that is zero."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        found: Floats = errors / errors[BAYES]
    return found


def breaks_bound(errors: Floats) -> bool:
    return bool(errors[GIBBS] > 2 * errors[BAYES] * (1 + 1e-9))


def tight_bound(bayes: float, labels: int) -> float:
    """Return the most that Gibbs can err, with the right prior and equal costs."""
    return 2 * bayes - labels * bayes**2 / max(labels - 1, 1)
