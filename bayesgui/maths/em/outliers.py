"""Gross outliers, such as a value typed with its decimal point in the wrong place."""

import numpy as np

from bayesgui.maths.em.observations import Observations

_FEWEST_ROWS = 20  # among fewer, one bell often leaves such a gap


def gross_outliers(data: Observations) -> list[tuple[int, int]]:
    """Return the row and column of each value that is further from the rest than they are wide.

    Such values count only while they are too few to be a component with a shape of its own, and
    the rest are not all one value.
    """
    found = []
    for column, values in enumerate(data.matrix[:-1]):
        known = values if data.gaps is None else values[~data.gaps[column]]
        most = min(data.columns + 1, (len(known) - _FEWEST_ROWS + 1) // 2)
        if most < 1:
            continue
        ordered = np.sort(known)
        lows, highs = ordered[: most + 1], ordered[: -most - 2 : -1]
        core = highs[-1] - lows[-1]
        for sign, ends, far in ((1, highs, lows), (-1, lows, highs)):
            # The other end's own outliers are no part of the rest's width.
            other = far[_beyond(np.abs(np.diff(far)), np.abs(far[1:] - ends[-1]))]
            count = _beyond(np.abs(np.diff(ends)), np.abs(ends[1:] - other))
            if count and core > 0:
                outside = sign * values > sign * ends[count]
                outside &= True if data.gaps is None else ~data.gaps[column]
                found += [(row, column) for row in np.flatnonzero(outside).tolist()]
    return sorted(found)


def _beyond(gaps: np.ndarray, widths: np.ndarray) -> int:
    """Return how many values lie outside the innermost gap that is wider than the rest."""
    return int(np.flatnonzero(gaps > widths).max(initial=-1)) + 1
