"""Tenenbaum's number game: which set of numbers from 1 to 100 do the examples come from?"""

from collections.abc import Sequence

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.version_space.spaces import Concepts

LARGEST = 100

_NUMBERS = range(1, LARGEST + 1)
_DOUBLINGS = {2**power for power in range(1, 7)}
# Each concept's members, and its prior weight.
_CONCEPTS: dict[str, tuple[set[int], int]] = {
    "even": (set(_NUMBERS[1::2]), 500),
    "odd": (set(_NUMBERS[::2]), 500),
    "squares": ({root**2 for root in range(1, 11)}, 100),
    **{f"multiples of {n}": (set(_NUMBERS[n - 1 :: n]), 100) for n in range(3, 11)},
    **{f"ends in {n}": (set(_NUMBERS[n - 1 :: 10]), 100) for n in range(1, 10)},
    **{f"powers of {n}": ({n**power for power in range(1, 7)}, 100) for n in range(2, 11)},
    "all": (set(_NUMBERS), 100),
    "powers of 2 plus 37": (_DOUBLINGS | {37}, 1),
    "powers of 2 without 32": (_DOUBLINGS - {32}, 1),
}

NAMES = tuple(_CONCEPTS)
SPACE = Concepts(
    (10, 10),
    np.array([[n in members for n in _NUMBERS] for members, _ in _CONCEPTS.values()], float),
)
SIZES: Floats = SPACE.members.sum(axis=1)


def prior(uniform: bool) -> Floats:
    """Return the (concepts,) prior: uniform, or favouring the natural concepts."""
    weights: Floats = np.array([1.0 if uniform else weight for _, weight in _CONCEPTS.values()])
    return weights / float(weights.sum())


def likelihood(numbers: Sequence[int], size_principle: bool) -> Floats:
    """Return the (concepts,) likelihoods: by the size principle, or else 1 for those that fit."""
    fits: Floats = SPACE.members[:, np.array(numbers, np.intp) - 1].prod(axis=1)
    return fits / SIZES ** len(numbers) if size_principle else fits
