"""The spots of a scatter that several rows share."""

from typing import NamedTuple

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.caches import remembered

_GLANCE, _MOST_SPOTS = 4000, 1500
_LEAST_HIDDEN = 0.25  # of the rows, unless they are whole numbers


class Spots(NamedTuple):
    of_point: Ints  # (points,) the spot that each is at
    sizes: Ints  # (spots,) how many points are there
    places: Floats  # (2, spots)


class _Points:
    """Two arrays, which are remembered by their identity."""

    def __init__(self, x: Floats, y: Floats) -> None:
        self.x, self.y = x, y

    def __hash__(self) -> int:
        return hash((id(self.x), id(self.y)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Points) and self.x is other.x and self.y is other.y


def shared_spots(x: Floats, y: Floats) -> Spots | None:
    """Count the points at each spot, if there are few spots and enough points share them."""
    some = slice(None, None, len(x) // _GLANCE + 1)
    seen = np.sort(x[some] + 1j * y[some])
    distinct = np.count_nonzero(seen[1:] != seen[:-1]) + 1
    whole = bool(np.all(seen == seen.round()))
    if distinct > min(_MOST_SPOTS, len(seen) - 1 if whole else (1 - _LEAST_HIDDEN) * len(seen)):
        return None
    return _counted(_Points(x, y))


@remembered()
def _counted(points: _Points) -> Spots | None:
    x, y = points.x, points.y
    across, up = _ranks(x), _ranks(y)
    of_point = _ranks(across * (up.max() + 1) + up)
    sizes = np.bincount(of_point)
    if len(sizes) > 4 * _MOST_SPOTS:
        return None
    places = np.zeros((2, len(sizes)))
    places[:, of_point] = x, y
    return Spots(of_point, sizes, places)


def _ranks(values: Floats | Ints) -> Ints:
    """Number each value by its place among the distinct ones."""
    return np.searchsorted(np.unique(values), values)
