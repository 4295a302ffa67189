"""Whether a plane separates the classes, by linear programming (Albert and Anderson, 1984)."""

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
    """Return the kind of separation, if any, and the plane's (1 + inputs,) weights.

    `weights` are those of a fair fit, which point out the rows that matter.
    """
    # In typical units, with each row at length 1, one tolerance suits any table.
    sizes = np.abs(data.sample.matrix)
    pairs = zip(sizes, data.max_abs, strict=True)
    units = np.array([np.median(row[row > 0]) if row.any() else max_abs for row, max_abs in pairs])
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
    """Return the plane with no margin below 0 and the largest mean, or `strictly` least, margin.

    `rows` is (1 + inputs, rows). It solves for those `chosen`, and adds those that the answer gets
    wrong until there are none.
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
