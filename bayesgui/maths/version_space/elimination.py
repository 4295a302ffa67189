"""The size of a version space of conjunctions after each example.

A blank cell is unknown: a hypothesis fits an example if it does so for some value of the cell. So
a positive removes those that cannot cover it, and a negative those that surely cover it.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Bools, Ints, sorted_set
from bayesgui.maths.version_space.spaces import ANY, UNKNOWN, Conjunctions
from bayesgui.maths.version_space.subsets import MOST_ATTRIBUTES, bits, remaining, subsets

MOST_LISTED = 500_000  # hypotheses

# Each negative before the first positive needs a table of its own, so they share a budget.
_LEADING_CELLS = 1 << 26
_CELLS_PER_TABLE = 1 << 16  # what making even the smallest one costs

Change = tuple[int, int | None]  # a step, and the size from then on; None if it cannot be counted


class Generalisation(NamedTuple):
    """The constraints that the positives up to one of them allow, as masks of attributes."""

    positive: int
    fixed: int  # the positives that have a value here all have the same
    open: int  # none has a value here, so any one value may be asked for


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Labelled instances of a space of conjunctions, in the order that they are seen."""

    space: Conjunctions
    codes: Ints  # (attributes, examples); UNKNOWN for a blank cell
    labels: Bools  # (examples,)

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, which: Ints | Bools | slice) -> "TrainingSet":
        return TrainingSet(self.space, self.codes[:, which], self.labels[which])

    def instance(self, example: int) -> tuple[int, ...]:
        return tuple(self.codes[:, example].tolist())

    def agreement(self, anchor: Sequence[int]) -> Ints:
        """Return (examples,) bit masks of the attributes known to have the anchor's value."""
        known = sum(1 << bit for bit, code in enumerate(anchor) if code != UNKNOWN)
        return self._equal(anchor) & known

    def _equal(self, anchor: Sequence[int]) -> Ints:
        octets = np.zeros((8, len(self)), np.uint8)
        for attribute, (codes, code) in enumerate(zip(self.codes, anchor, strict=True)):
            octets[attribute // 8] += (codes == code).view(np.uint8) * np.uint8(1 << attribute % 8)
        return np.ascontiguousarray(octets.T).view("<i8")[:, 0]

    @cached_property
    def blanks(self) -> Ints:
        """Return (examples,) bit masks of the attributes that are unknown."""
        if self.codes.min(initial=0) != UNKNOWN:
            return np.zeros(len(self), np.int64)
        return self._equal([UNKNOWN] * len(self.codes))

    @property
    def everything(self) -> int:
        return (1 << len(self.codes)) - 1

    @cached_property
    def generalisations(self) -> list[Generalisation]:
        """Return the positives that change which constraints are allowed."""
        positives = np.flatnonzero(self.labels)
        if not len(positives):
            return []
        blanks = self.blanks[positives]
        opens = np.bitwise_and.accumulate(blanks)
        fixed = np.bitwise_and.accumulate(self.anchored[positives] | blanks) & ~opens
        changes = np.flatnonzero(np.diff(fixed, prepend=-1) | np.diff(opens, prepend=-1))
        found = (each[changes].tolist() for each in (positives, fixed, opens))
        return list(map(Generalisation, *found))

    @cached_property
    def anchor(self) -> tuple[int, ...]:
        """Return each attribute's value in the first positive that has one, or else UNKNOWN."""
        first = int(self.labels.argmax())

        def first_known(codes: Ints) -> int:
            if codes[first] != UNKNOWN:
                return int(codes[first])
            known = self.labels & (codes != UNKNOWN)
            return int(codes[known.argmax()]) if known.any() else UNKNOWN

        return tuple(map(first_known, self.codes))

    @cached_property
    def anchored(self) -> Ints:
        """Return the (examples,) masks of agreement with the `anchor`."""
        return self.agreement(self.anchor)

    def choices(self, allowed: Generalisation) -> int:
        """Return the number of most specific hypotheses: a value for each open attribute."""
        return math.prod(self.space.shape[bit] for bit in bits(allowed.open))

    def refuting(self, allowed: Generalisation, negatives: Ints) -> Ints:
        """Return those of the negatives that are the first to rule out one of the `choices`."""
        found: Ints = negatives[self.anchored[negatives] & allowed.fixed == allowed.fixed]
        if not allowed.open:
            return found[:1]
        found = found[self.blanks[found] & allowed.open == 0]
        values = self.codes[:, found][bits(allowed.open)]
        firsts: Ints = found[np.unique(values, axis=1, return_index=True)[1]]
        return np.sort(firsts)

    def remaining(self, allowed: Generalisation, negatives: Ints) -> Ints:
        """Count the allowed hypotheses, and those left after each negative that can be counted.

        Each value of an open attribute is one more constraint. No negative satisfies two of them,
        so sets that have two are never removed, and can be taken off the count at the end.
        """
        free, masks = allowed.fixed, self.anchored[negatives] & allowed.fixed
        spare = [bit for bit in range(MOST_ATTRIBUTES) if not free >> bit & 1]
        size = 1 << free.bit_count()
        for attribute in bits(allowed.open):
            size *= self.space.shape[attribute] + 1
            codes = self.codes[attribute, negatives]
            for value in sorted_set(codes[codes != UNKNOWN]):
                if not spare:
                    return np.zeros(0, np.int64)
                free |= 1 << spare[-1]
                masks |= (codes == value).astype(np.int64) << spare.pop()
        left = remaining(free, masks)
        if not allowed.open:
            return left
        return (left.astype(object) if size >> 62 else left) + (size - (1 << free.bit_count()))


@dataclass(frozen=True, eq=False)
class Sizes:
    """The size of a version space at step 0, and at each step that changes it."""

    steps: list[int]
    sizes: list[int | None]

    def at(self, step: int) -> int | None:
        return self.sizes[bisect_right(self.steps, step) - 1]

    def each(self, last: int) -> list[int | None]:
        """Return the size at every step up to `last`, which is not before the last change."""
        runs = np.diff([*self.steps, last + 1])
        found: list[int | None] = np.repeat(np.array(self.sizes, object), runs).tolist()
        return found

    def informative(self, step: int) -> Ints:
        """Return the examples before `step`, less those known to have changed nothing."""
        runs = pairwise([*self.steps[1 : bisect_right(self.steps, step)], step + 1])
        found: list[int] = []
        for (start, stop), size in zip(runs, self.sizes[1:], strict=False):
            found.extend(range(start - 1, stop - 1 if size is None else start))
        return np.array(found, np.intp)


def removals(examples: TrainingSet) -> Ints:
    """Return the (hypotheses,) first examples that each gets wrong, or the examples' count."""
    space, never = examples.space, len(examples)
    negatives = np.flatnonzero(~examples.labels)
    first = np.full(space.count - 1, never)
    np.minimum.at(first, space.cells(examples.codes[:, negatives]), negatives)
    removed = space.fold(first, np.minimum, never, surely=True)
    for positive, *_ in examples.generalisations:
        covered = np.ones(1, bool)
        for code, width in zip(examples.instance(positive), space.shape, strict=True):
            asked = np.arange(ANY, width)
            covered = np.outer(
                covered, (asked == ANY) | (asked == code) | (code == UNKNOWN)
            ).ravel()
        removed[~np.append(covered, False) & (removed > positive)] = positive
    return removed


def mistakes(examples: TrainingSet) -> Ints:
    """Return the (hypotheses,) numbers of examples that each gets wrong."""
    space, labels = examples.space, examples.labels
    cells = space.cells(examples.codes)
    yes, no = (np.bincount(cells[side], minlength=space.count - 1) for side in (labels, ~labels))
    missed = np.count_nonzero(labels) - space.fold(yes, np.add, 0, surely=False)
    wrong: Ints = missed + space.fold(no, np.add, 0, surely=True)
    return wrong


def listed_sizes(removed: Ints, examples: int) -> Sizes:
    """Count the hypotheses left at each step, from their (hypotheses,) `removals`."""
    lost = np.bincount(removed, minlength=examples + 1)[:-1]
    steps = np.flatnonzero(lost)
    left = len(removed) - lost[steps].cumsum()
    return Sizes([0, *(steps + 1).tolist()], [len(removed), *left.tolist()])


def counted_sizes(examples: TrainingSet) -> Sizes:
    """Count the hypotheses left at each step, in a space that is too large to list.

    After a positive, every member is a subset of S's constraints.
    """
    changes = [
        (0, examples.space.count),
        *_before_a_positive(examples),
        *_from_a_positive(examples),
    ]
    changes[1:] = [new for old, new in pairwise(changes) if new[1] is None or new[1] != old[1]]
    return Sizes([step for step, _ in changes], [size for _, size in changes])


def _before_a_positive(examples: TrainingSet) -> Iterator[Change]:
    """Yield the changes that the leading negatives make.

    Each removes the subsets of its own values that no earlier one has removed.
    """
    size, spent, stages = examples.space.count, 0, examples.generalisations
    for index in range(stages[0].positive if stages else len(examples)):
        progress.check()
        masks = examples.take(slice(index)).agreement(examples.instance(index))
        known = examples.everything & ~int(examples.blanks[index])
        table = subsets(known, masks) if spent < _LEADING_CELLS else None
        if table is None:
            yield index + 1, None
            return
        spent += len(table.first) + _CELLS_PER_TABLE
        if lost := int(table.remaining()[-1]):
            size -= lost
            yield index + 1, size


def _from_a_positive(examples: TrainingSet) -> Iterator[Change]:
    """Yield the changes from the first positive on, counting once for each value of S."""
    negatives = np.flatnonzero(~examples.labels)
    stages = examples.generalisations
    for allowed, (stop, *_) in pairwise([*stages, Generalisation(len(examples), 0, 0)]):
        start, seen = allowed.positive, negatives[: np.searchsorted(negatives, stop)]
        fatal = examples.refuting(allowed, seen)[min(examples.choices(allowed), stop) - 1 :]
        seen = seen[seen < fatal[0]] if len(fatal) else seen
        earlier = int(np.searchsorted(negatives, start))
        if earlier <= len(seen):
            left = examples.remaining(allowed, seen)[earlier:]
            yield start + 1, int(left[0]) if len(left) else None
            informative = np.flatnonzero(np.diff(left))
            steps = negatives[earlier + informative] + 1
            yield from zip(steps.tolist(), left[informative + 1].tolist(), strict=True)
            if 0 < len(left) <= len(seen) - earlier:
                yield int(negatives[earlier + len(left) - 1]) + 1, None
        if len(fatal):
            yield max(start, int(fatal[0])) + 1, 0
            return
