"""Names for the array types used throughout, and their distinct values."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Colours = NDArray[np.uint32]  # 0xAARRGGBB

_Number = TypeVar("_Number", bound=np.generic)


def sorted_set(values: NDArray[_Number]) -> NDArray[_Number]:
    """Return `np.unique(values)`. Asked for no counts, that would first import all of numpy.ma."""
    return np.unique(values, return_counts=True)[0]
