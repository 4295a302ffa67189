"""Choosing among classes by their probabilities and, if mistakes differ, by what they cost.

Costs are (true, predicted) matrices. None stands for 0 when right and 1 when wrong.
"""

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints

TIE = 1e-12  # probabilities closer than this differ only by rounding


def likeliest(probabilities: Floats) -> Ints:
    """Return each column's class in (classes, n): the first of any that tie, or -1 for NaN."""
    enough, chosen = probabilities.max(axis=0) - TIE, np.zeros(probabilities.shape[1], np.int16)
    waiting = np.ones(len(chosen), bool)
    for row in probabilities[:-1]:
        waiting &= row < enough
        chosen += waiting
    chosen[np.isnan(enough)] = -1
    return chosen


def tied(probabilities: Floats) -> Bools:
    """Say for each column of (classes, n) whether two classes share the lead."""
    leaders: Bools = np.count_nonzero(probabilities >= probabilities.max(axis=0) - TIE, axis=0) > 1
    return leaders


def regrets(costs: Floats) -> Floats:
    """Return what each answer costs beyond the best one for each true class; it decides alike."""
    beyond: Floats = costs - costs.min(axis=1, keepdims=True)
    return beyond


def merits(probabilities: Floats, costs: Floats | None) -> Floats:
    """Return (classes, ...) values that are higher for an answer of lower expected cost.

    Without costs they are the probabilities. With them they are minus the log of the expected
    regret, in which nothing cancels, so that a tiny chance of a huge cost keeps its digits.
    """
    if costs is None:
        return probabilities
    expected = np.tensordot(regrets(costs).T, probabilities, 1)
    return -np.log(np.maximum(expected, np.finfo(float).tiny))


def cheapest(probabilities: Floats, costs: Floats | None) -> Ints:
    """Return the Bayes optimal class for each column of (classes, n), as `likeliest` does."""
    return likeliest(merits(probabilities, costs))


def threshold(costs: Floats, positive: int) -> float:
    """Return the probability above which the positive one of two classes is the cheaper answer.

    It is NaN if the costs do not favour being right, so that no such threshold describes them.
    """
    other = 1 - positive
    false_alarm = costs[other, positive] - costs[other, other]
    miss = costs[positive, other] - costs[positive, positive]
    sensible = min(false_alarm, miss) >= 0 and false_alarm + miss > 0
    return float(false_alarm / (false_alarm + miss)) if sensible else np.nan
