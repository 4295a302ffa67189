"""Choosing among classes by their probabilities."""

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
