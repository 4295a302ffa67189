"""What each answer costs, by the names of the classes."""

from collections.abc import Sequence

import numpy as np

from bayesgui.arrays import Floats

MOST_COST = 1e100

# The true class, the predicted one and the cost. The rest cost 0 when right and 1 when wrong.
Costs = tuple[tuple[str, str, float], ...]


def usual(classes: int) -> Floats:
    return 1 - np.eye(classes)


def matrix(costs: Costs, classes: Sequence[str]) -> Floats | None:
    """Return the (true, predicted) costs of these classes, or None if they are the usual ones."""
    if not costs:
        return None
    places, found = {name: place for place, name in enumerate(classes)}, usual(len(classes))
    for true, predicted, cost in costs:
        if true in places and predicted in places:
            found[places[true], places[predicted]] = cost
    return None if np.array_equal(found, usual(len(classes))) else found


def named(costs: Floats, classes: Sequence[str]) -> Costs:
    """Return the entries of a (true, predicted) matrix that are not the usual ones."""
    unusual = np.argwhere(costs != usual(len(classes))).tolist()
    return tuple((classes[i], classes[j], float(costs[i, j])) for i, j in unusual)
