"""Counting the subsets of some constraints that no negative example satisfies.

A set of constraints is a bit mask over the attributes. An example's mask has the attributes on
which it agrees with an anchor instance, so a subset covers the example if it lies within its mask.
Attributes that the same masks hold are interchangeable and share one bit of the table, so a few
examples cost almost nothing however many attributes there are.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesgui import progress
from bayesgui.arrays import Bools, Floats, Ints

MOST_ATTRIBUTES = 52  # counts stay exact in a float
MOST_GROUPS = 22

_MOST_TERMS = 5_000_000  # handled in all, by inclusion and exclusion


@dataclass(frozen=True, eq=False)
class Subsets:
    """A table of the subsets, with the first negative that removes each.

    A cell stands for the subsets that draw on just the groups whose bits are in its index.
    """

    groups: list[list[int]]
    first: Ints  # for each cell, the first mask that holds it; `masks` if none does
    masks: int

    def remaining(self) -> Ints:
        """Return (masks + 1,) counts of the subsets left at the start and after each mask."""
        weights = _products([2.0 ** len(group) - 1 for group in self.groups])
        removed = np.bincount(self.first, weights, self.masks + 1).astype(np.int64)
        return removed[::-1].cumsum()[::-1]

    def count_minimal(self) -> int:
        return int(_products([len(group) for group in self.groups])[self._minimal].sum())

    def minimal(self) -> Iterator[int]:
        """Yield the smallest subsets left: each takes one attribute from each of its groups."""
        for cell in np.flatnonzero(self._minimal).tolist():
            for chosen in product(*(self.groups[bit] for bit in bits(cell))):
                yield sum(1 << attribute for attribute in chosen)

    @cached_property
    def _minimal(self) -> Bools:
        alive: Bools = self.first == self.masks
        minimal = alive.copy()
        for (without, _), (_, within) in zip(_pairs(~alive), _pairs(minimal), strict=True):
            within &= without
        return minimal


def bits(mask: int) -> list[int]:
    return [bit for bit in range(mask.bit_length()) if mask >> bit & 1]


def subsets(free: int, masks: Ints) -> Subsets | None:
    """Table the subsets of `free`, or return None if the masks tell too many of its bits apart."""
    alike: dict[bytes, list[int]] = {}
    for attribute in bits(free):
        alike.setdefault((masks & (1 << attribute) != 0).tobytes(), []).append(attribute)
    return _tabled(list(alike.values()), masks) if len(alike) <= MOST_GROUPS else None


def remaining(free: int, masks: Ints) -> Ints:
    """Count the subsets of `free` left at the start, and after each mask that can be counted."""
    table = subsets(free, masks)
    return table.remaining() if table else _by_inclusion_and_exclusion(free, masks & free)


def evenest(free: int, masks: Ints) -> int | None:
    """Return the subset of `free` that holds nearest to half of those left; None if too many."""
    attributes = bits(free)
    if len(attributes) > MOST_GROUPS:
        return None
    table = _tabled([[attribute] for attribute in attributes], masks)
    held = (table.first == table.masks).astype(np.int32)
    for without, within in _pairs(held):
        within += without
    cell = int(np.abs(2 * held - held[-1]).argmin())
    return sum(1 << attributes[bit] for bit in bits(cell))


def _by_inclusion_and_exclusion(free: int, masks: Ints) -> Ints:
    """Count by a signed sum over the masks' distinct intersections, of which real data have few.

    The terms may wrap around in 64 bits, which leaves their sum right.
    """
    terms, signs = np.array([free], np.int64), np.ones(1, np.int64)
    removed, pending, spent = np.zeros(len(masks) + 1, np.int64), np.arange(len(masks)), 0
    while len(pending) and spent < _MOST_TERMS:
        progress.check()
        mask = masks[pending[0]]
        shared = terms & mask
        removed[pending[0] + 1] = (signs << np.bitwise_count(shared)).sum()
        terms, places = np.unique(np.append(terms, shared), return_inverse=True)
        sums = np.zeros(len(terms), np.int64)
        np.add.at(sums, places, np.append(signs, -signs))
        terms, signs = terms[sums != 0], sums[sums != 0]
        pending = pending[masks[pending] & ~mask != 0]
        spent += len(terms) + len(pending) // 8
    left: Ints = (1 << free.bit_count()) - removed.cumsum()
    return left[: pending[0] + 1] if len(pending) else left


def _tabled(groups: list[list[int]], masks: Ints) -> Subsets:
    cells = np.zeros(len(masks), np.int64)
    for bit, group in enumerate(groups):
        cells |= (masks >> group[0] & 1) << bit
    first = np.full(1 << len(groups), len(masks), np.min_scalar_type(len(masks)))
    np.minimum.at(first, cells, np.arange(len(masks), dtype=first.dtype))
    for without, within in _pairs(first):
        np.minimum(without, within, out=without)
    return Subsets(groups, first, len(masks))


def _pairs(table: NDArray[Any]) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """Yield, bit by bit, views of the cells without it and of the same cells with it."""
    for bit in range(int(math.log2(len(table)))):
        progress.check()
        halves = table.reshape(-1, 2, 1 << bit)
        if bit < 4 and len(table) > 1 << 12:  # numpy is slow over many short runs
            yield from ((halves[:, 0, at], halves[:, 1, at]) for at in range(1 << bit))
        else:
            yield halves[:, 0], halves[:, 1]


def _products(factors: list[float]) -> Floats:
    """Return for each cell the product of the factors of its bits."""
    products = np.ones(1 << len(factors))
    for bit, factor in enumerate(factors):
        np.multiply(products[: 1 << bit], factor, out=products[1 << bit : 2 << bit])
    return products
