"""The losses of a probability given to a label. Each function keeps its argument's shape."""

import numpy as np

from bayesgui.arrays import Floats


def sigmoid(log_odds: Floats) -> Floats:
    """Return the probabilities that have these log-odds."""
    with np.errstate(over="ignore"):
        probabilities: Floats = 1 / (1 + np.exp(-log_odds))
    return probabilities


def log_loss(margins: Floats) -> Floats:
    """Return -log of the probability given to each true label, from the log-odds in its favour."""
    costs: Floats = np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)
    return costs


def squared_error(margins: Floats) -> Floats:
    """Return the square of the probability given to each wrong label."""
    return sigmoid(-margins) ** 2


def cross_entropy(p: float, q: Floats | float) -> Floats:
    """Return H(p, q), the mean loss of giving probability q to labels of which p are 1."""
    probabilities = np.asarray(q, float)
    with np.errstate(divide="ignore"):
        ones = -p * np.log(probabilities) if p else 0 * probabilities
        zeros = -(1 - p) * np.log1p(-probabilities) if p < 1 else 0 * probabilities
    total: Floats = ones + zeros
    return total
