"""The three rules over a whole space of concepts, with the target drawn from the posterior.

An error is a disagreement with the target concept, at an instance picked at random.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats, Ints
from bayesgui.maths.decisions import TIE
from bayesgui.maths.version_space.posterior import Posterior, is_highest, likelihoods
from bayesgui.maths.version_space.spaces import Space

Ties = Literal["specific", "general", "random"]  # which of several MAP hypotheses is used

_CURVE_CELLS = 400_000  # hypotheses times targets


@dataclass(frozen=True, eq=False)
class Comparison:
    answers: Floats  # (rules, instances): how often each says yes
    wrong: Floats  # (rules, instances)
    errors: Floats  # (rules,)
    tied: Floats  # (MAP hypotheses,): the error of each
    chosen: Ints  # the MAP hypotheses that the rule for ties leaves


@dataclass(frozen=True, eq=False)
class Curves:
    errors: Floats  # (rules, examples + 1)
    targets: int


def compare(posterior: Posterior, ties: Ties) -> Comparison:
    """Work out each rule's answers and exact errors under a posterior that is defined."""
    space, predictive = posterior.space, posterior.predictive
    preference = _preference(space, ties)
    answers = _answers(space, posterior.weights, predictive, preference)
    chosen = np.flatnonzero(_chosen(posterior.weights, preference))
    wrong = _wrong(answers, predictive)
    each = (predictive.sum() + space.cover(1 - 2 * predictive)) / len(predictive)
    tied = each[is_highest(posterior.weights)]
    return Comparison(answers, wrong, wrong.mean(axis=1), np.maximum(tied, 0), chosen)


def learning_curves(
    space: Space, prior: Floats, noise: float, ties: Ties, examples: int, rng: np.random.Generator
) -> Curves:
    """Average the errors over targets from the (hypotheses,) prior, on random examples.

    Each run is scored by its exact expected error given its examples, which has the same mean as
    its error against its own target and far less scatter.
    """
    instances, targets = math.prod(space.shape), min(max(_CURVE_CELLS // space.count, 8), 200)
    runs, preference = np.arange(targets), _preference(space, ties)[:, None]
    truth = rng.choice(space.count, targets, p=prior)
    mistakes, errors = np.zeros((space.count, targets), np.int16), []
    for seen in range(examples + 1):
        progress.report("Averaging over targets", seen / (examples + 1))
        weights = likelihoods(mistakes, noise) * prior[:, None]
        predictive = np.minimum(space.votes(weights) / weights.sum(axis=0), 1)
        errors.append(
            _wrong(_answers(space, weights, predictive, preference), predictive).mean(axis=(1, 2))
        )
        asked = np.zeros((instances, targets))
        asked[rng.integers(instances, size=targets), runs] = 1
        says = space.cover(asked) > 0
        mistakes += says != (says[truth, runs] ^ (rng.random(targets) < noise))
    return Curves(np.array(errors).T, targets)


def _preference(space: Space, ties: Ties) -> Floats:
    """Return (hypotheses,) ranks above zero, highest for those that win a tie."""
    extents = space.cover(np.ones(math.prod(space.shape)))
    ranks = {"specific": extents.max() - extents, "general": extents, "random": 0 * extents}
    preference: Floats = ranks[ties] + 1
    return preference


def _chosen(weights: Floats, preference: Floats) -> Floats:
    """Return 1 for each MAP hypothesis that wins its tie, in the shape of `weights`."""
    ranked = is_highest(weights) * preference
    chosen: Floats = (ranked == ranked.max(axis=0)).astype(float)
    return chosen


def _answers(space: Space, weights: Floats, predictive: Floats, preference: Floats) -> Floats:
    """Return (rules, instances, ...): how often each rule says yes."""
    chosen = _chosen(weights, preference)
    bayes = np.where(np.abs(predictive - 0.5) <= TIE, 0.5, predictive > 0.5)
    return np.array([space.votes(chosen) / chosen.sum(axis=0), bayes, predictive])


def _wrong(answers: Floats, predictive: Floats) -> Floats:
    return answers * (1 - predictive) + (1 - answers) * predictive
