"""What it costs to code labels with a probability."""

import numpy as np

from bayesgui.arrays import Floats


def sigmoid(log_odds: Floats) -> Floats:
    with np.errstate(over="ignore"):
        chances: Floats = 1 / (1 + np.exp(-log_odds))
    return chances


def cost(margins: Floats) -> Floats:
    """-log of the probability given to each true label, from the log-odds in its favour."""
    costs: Floats = np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)
    return costs


def squared_error(margins: Floats) -> Floats:
    return sigmoid(-margins) ** 2


def cross_entropy(p: float, q: Floats | float) -> Floats:
    """H(p, q): the mean cost of labels that are 1 with chance p, coded with chance q."""
    chances = np.asarray(q, float)
    with np.errstate(divide="ignore"):
        ones = -p * np.log(chances) if p else 0 * chances
        zeros = -(1 - p) * np.log1p(-chances) if p < 1 else 0 * chances
    total: Floats = ones + zeros
    return total
