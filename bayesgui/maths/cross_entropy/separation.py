"""Whether a plane parts the classes, by linear programming (Albert and Anderson, 1984)."""

from typing import Literal

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats, Ints
from bayesgui.maths.cross_entropy.design import Design

# Complete: every row is strictly on its own side. Partial: some are, and the rest lie on the plane.
Separation = Literal["complete", "partial"]

_BATCH = 300  # rows added to the programme at a time
_ON_PLANE = 1e-9


def separation(data: Design, weights: Floats) -> tuple[Separation | None, Floats]:
    """The kind, and the plane's weights. `weights` of a fair fit point out the rows that matter."""
    # In typical units, with each row at length 1, one tolerance suits any table.
    sizes = np.abs(data.sample.matrix)
    pairs = zip(sizes, data.reach, strict=True)
    units = np.array([np.median(row[row > 0]) if row.any() else reach for row, reach in pairs])
    rows = data.matrix / units[:, None]
    rows /= np.abs(rows).max(axis=0)
    hardest = _lowest(weights @ data.matrix)
    plane = _best_plane(rows, hardest, strictly=False)
    if (plane @ rows).max() < 1000 * _ON_PLANE:
        return None, plane
    strict = _best_plane(rows, hardest, strictly=True)
    if (strict @ rows).min() > _ON_PLANE:
        return "complete", strict / units
    return "partial", plane / units


def _best_plane(rows: Floats, chosen: Ints, strictly: bool) -> Floats:
    """With no margin below 0, the largest mean margin; or, `strictly`, the largest least one.

    Solves for the `chosen` rows, and adds those that the answer gets wrong until there are none.
    """
    from scipy.optimize import linprog

    size = len(rows)
    gain = np.append(np.zeros(size), 1) if strictly else np.append(rows.sum(axis=1), 0)
    while True:
        progress.report("Testing whether the classes are separable")
        solved = linprog(
            -gain,
            np.vstack([-rows[:, chosen], np.ones(len(chosen))]).T,
            np.zeros(len(chosen)),
            bounds=[(-1, 1)] * size + [(0, int(strictly))],
            options={"primal_feasibility_tolerance": _ON_PLANE / 10},
        )
        if solved.x is None:
            return np.zeros(size)
        plane: Floats = solved.x[:-1]
        slack = plane @ rows - solved.x[-1]
        slack[chosen] = 0
        if slack.min() >= -_ON_PLANE / 2:
            return plane
        chosen = np.union1d(chosen, _lowest(slack))


def _lowest(values: Floats) -> Ints:
    return np.argpartition(values, min(_BATCH, len(values) - 1))[:_BATCH]
