"""The size of a version space of conjunctions after each example."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Bools, Ints
from bayesgui.maths.version_space.spaces import Conjunctions
from bayesgui.maths.version_space.subsets import remaining, subsets

MOST_LISTED = 500_000  # hypotheses

# Each negative before the first positive needs a table of its own, so they share a budget.
_LEADING_CELLS = 1 << 26
_CELLS_PER_TABLE = 1 << 16  # what making even the smallest one costs

Change = tuple[int, int | None]  # a step, and the size from then on; None if it cannot be counted


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Labelled instances of a space of conjunctions, in the order that they are seen."""

    space: Conjunctions
    codes: Ints  # (attributes, examples)
    labels: Bools  # (examples,)

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, which: Ints | Bools | slice) -> "TrainingSet":
        return TrainingSet(self.space, self.codes[:, which], self.labels[which])

    def instance(self, example: int) -> tuple[int, ...]:
        return tuple(self.codes[:, example].tolist())

    def agreement(self, anchor: Sequence[int]) -> Ints:
        """Return (examples,) bit masks of the attributes that have the anchor's value."""
        octets = np.zeros((8, len(self)), np.uint8)
        for attribute, (codes, code) in enumerate(zip(self.codes, anchor, strict=True)):
            octets[attribute // 8] += (codes == code).view(np.uint8) * np.uint8(1 << attribute % 8)
        return np.ascontiguousarray(octets.T).view("<i8")[:, 0]

    @property
    def everything(self) -> int:
        return (1 << len(self.codes)) - 1

    @cached_property
    def instances(self) -> Ints:
        """Return the (examples,) numbers of the instances, in a space that can be listed."""
        return np.asarray(np.ravel_multi_index(tuple(self.codes), self.space.shape))

    @cached_property
    def generalisations(self) -> list[tuple[int, int]]:
        """Return the positives that change S, each with the mask of the constraints it leaves."""
        positives = np.flatnonzero(self.labels)
        if not len(positives):
            return []
        kept = np.bitwise_and.accumulate(self.anchored[positives])
        changes = np.flatnonzero(np.diff(kept, prepend=-1))
        return list(zip(positives[changes].tolist(), kept[changes].tolist(), strict=True))

    @cached_property
    def anchored(self) -> Ints:
        """Return the (examples,) masks of agreement with the first positive."""
        return self.agreement(self.instance(int(self.labels.argmax())))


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
    first = np.full(int(np.prod(space.shape)), never)
    np.minimum.at(first, examples.instances[negatives], negatives)
    removed: Ints = space.fold(first, np.minimum, never)
    for positive, _ in examples.generalisations:
        covered = space.fold(np.arange(len(first)) == examples.instances[positive], np.maximum, 0)
        removed[~covered & (removed > positive)] = positive
    return removed


def listed_sizes(removed: Ints, examples: int) -> Sizes:
    lost = np.bincount(removed, minlength=examples + 1)[:-1]
    steps = np.flatnonzero(lost)
    left = len(removed) - lost[steps].cumsum()
    return Sizes([0, *(steps + 1).tolist()], [len(removed), *left.tolist()])


def counted_sizes(examples: TrainingSet) -> Sizes:
    """Count without listing: after a positive, every member is a subset of S's constraints."""
    changes = [(0, examples.space.count), *_before_a_positive(examples), *_after(examples)]
    return Sizes([step for step, _ in changes], [size for _, size in changes])


def _before_a_positive(examples: TrainingSet) -> Iterator[Change]:
    """Each negative removes the subsets of its own values that no earlier one has removed."""
    size, spent = examples.space.count, 0
    for index in range(
        examples.generalisations[0][0] if examples.generalisations else len(examples)
    ):
        progress.check()
        masks = examples.take(slice(index)).agreement(examples.instance(index))
        table = subsets(examples.everything, masks) if spent < _LEADING_CELLS else None
        if table is None:
            yield index + 1, None
            return
        spent += len(table.first) + _CELLS_PER_TABLE
        if lost := int(table.remaining()[-1]):
            size -= lost
            yield index + 1, size


def _after(examples: TrainingSet) -> Iterator[Change]:
    """Yield the changes from the first positive on, counting once for each value of S."""
    negatives = np.flatnonzero(~examples.labels)
    for (start, free), (stop, _) in pairwise([*examples.generalisations, (len(examples), 0)]):
        masks = examples.anchored[negatives[: np.searchsorted(negatives, stop)]] & free
        fatal = np.flatnonzero(masks == free)[:1]
        masks = masks[: fatal[0]] if len(fatal) else masks
        earlier = int(np.searchsorted(negatives, start))
        if earlier <= len(masks):
            left = remaining(free, masks)[earlier:]
            yield start + 1, int(left[0]) if len(left) else None
            informative = np.flatnonzero(np.diff(left))
            steps = negatives[earlier + informative] + 1
            yield from zip(steps.tolist(), left[informative + 1].tolist(), strict=True)
            if 0 < len(left) <= len(masks) - earlier:
                yield int(negatives[earlier + len(left) - 1]) + 1, None
        if len(fatal):
            yield max(start, int(negatives[fatal[0]])) + 1, 0
            return
