"""The rows that reach a node of a decision tree, and the ways to split them."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesgui.arrays import Bools, Floats, Ints

_BINS = 10  # binary digits of a threshold that one pass settles
_MOST_COMBINATIONS = 1 << 21


@dataclass(frozen=True)
class Attribute:
    """An input, whose values are the codes below `size`: ranks, if numeric. Missing is the last."""

    size: int
    numeric: bool = False
    has_missing: bool = False


@dataclass(frozen=True)
class Split:
    attribute: int
    cut: int = 0  # of a numeric attribute: codes up to this one take the first branch


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The rows to learn from, with every value and label as a small whole number."""

    attributes: tuple[Attribute, ...]
    codes: Ints  # (attributes, rows)
    labels: Ints  # (rows,)
    classes: int
    weights: Floats | None = None  # (rows,): how many rows each stands for

    def merged(self) -> "TrainingSet":
        """Merge identical rows, where there are few enough combinations to count them."""
        sizes = (*(attribute.size for attribute in self.attributes), self.classes)
        if math.prod(sizes) > min(_MOST_COMBINATIONS, 64 * len(self.labels)):
            return self
        counts = np.bincount(np.ravel_multi_index((*self.codes, self.labels), sizes))
        present = np.flatnonzero(counts)
        codes = np.array(np.unravel_index(present, sizes))
        return replace(
            self, codes=codes[:-1], labels=codes[-1], weights=counts[present].astype(float)
        )

    def answers(self, split: Split, rows: Ints) -> list[Bools]:
        """Mask (rows,) by value or, for a number: up to the cut, above it, and any missing."""
        attribute, codes = self.attributes[split.attribute], self.codes[split.attribute].take(rows)
        if not attribute.numeric:
            return [codes == code for code in range(attribute.size)]
        low = codes <= split.cut
        if attribute.has_missing and (missing := codes == attribute.size - 1).any():
            return [low, ~low & ~missing, missing]
        return [low, ~low]

    def root(self) -> "Subset":
        return Subset(self, np.arange(len(self.labels), dtype=np.int32), frozenset())


@dataclass(frozen=True, eq=False)
class Subset:
    """The rows that reach one node.

    Only `counts` and what is chosen by them use the labels; a receiver can work out the rest.
    """

    training: TrainingSet
    rows: Ints
    used: frozenset[int]  # the categorical attributes on the path here
    _kept: dict[Split, tuple["Subset", ...]] = field(default_factory=dict)
    _cuts: dict[int, Ints] = field(default_factory=dict)

    @cached_property
    def counts(self) -> Ints:
        """Return the (classes,) numbers of rows."""
        labels, weights = self._labelled()
        return np.bincount(labels, weights, self.training.classes).astype(np.int64)

    @cached_property
    def errors(self) -> int:
        """Return how many rows a leaf with the commonest class would get wrong."""
        return int(self.counts.sum() - self.counts.max())

    @cached_property
    def information(self) -> float:
        """Return the number of rows times the entropy of their classes, in bits."""
        return float(_information(self.counts))

    @property
    def effort(self) -> float:
        """Return the rough work of visiting this node, where one of few rows takes 1."""
        return 1 + len(self.rows) / 500

    @cached_property
    def available(self) -> tuple[int, ...]:
        """Return the attributes to ask: a category once, and a number while it has two values."""
        few = self.training.codes[:, self.rows[:16]]
        varied = (few != few[:, :1]).any(axis=1).tolist()

        def open_to_ask(index: int, attribute: Attribute) -> bool:
            if not attribute.numeric:
                return index not in self.used
            return varied[index] or (len(self.rows) > 16 and bool(np.ptp(self._codes(index))))

        return tuple(i for i, each in enumerate(self.training.attributes) if open_to_ask(i, each))

    def cuts(self, attribute: int) -> Ints:
        """Return the possible thresholds: each value here but the last. A category has one."""
        if not self.training.attributes[attribute].numeric:
            return np.zeros(1, np.intp)
        if attribute not in self._cuts:
            codes = np.sort(self._codes(attribute))
            self._cuts[attribute] = codes[:-1][codes[:-1] != codes[1:]]
        return self._cuts[attribute]

    def nearest(self, attribute: int, code: int) -> Split:
        """Return the split that parts these rows most nearly as a cut at `code` would."""
        cuts = self.cuts(attribute)
        return Split(attribute, int(cuts[max(int(np.searchsorted(cuts, code, "right")) - 1, 0)]))

    def sole_answer(self, split: Split) -> int | None:
        """Return the branch that every row would take, or None if the split parts them."""
        if split in self._kept:
            sizes = [len(branch.rows) for branch in self._kept[split]]
        else:
            sizes = list(map(np.count_nonzero, self.training.answers(split, self.rows)))
        return sizes.index(len(self.rows)) if len(self.rows) in sizes else None

    def branches(self, split: Split, keep: bool = True) -> tuple["Subset", ...]:
        """Part the rows by their answers."""
        if split in self._kept:
            return self._kept[split]
        masks, used = self.training.answers(split, self.rows), self.used
        if not self.training.attributes[split.attribute].numeric:
            used |= {split.attribute}
        made = tuple(Subset(self.training, self.rows.compress(mask), used) for mask in masks)
        if keep:
            self._kept[split] = made
        return made

    @cached_property
    def gains(self) -> list[tuple[float, Split]]:
        """Return each available attribute's greatest information gain, in bits, and its split."""
        labels, weights = self._labelled()
        rows, classes, found = self.rows.astype(np.intp), self.training.classes, []
        for index in self.available:
            attribute = self.training.attributes[index]
            codes = self.training.codes[index].take(rows)
            if attribute.numeric:
                left, cut = _best_cut(attribute, codes, labels, weights, classes)
            else:
                table = _tally(codes, labels, weights, attribute.size, classes)
                left, cut = float(_information(table).sum()), 0
            found.append((self.information - left, Split(index, cut)))
        return found

    def _codes(self, attribute: int) -> Ints:
        codes: Ints = self.training.codes[attribute].take(self.rows)
        return codes

    def _labelled(self) -> tuple[Ints, Floats | None]:
        weights = self.training.weights
        return self.training.labels.take(self.rows), None if weights is None else weights[self.rows]


def _best_cut(
    attribute: Attribute, codes: Ints, labels: Ints, weights: Floats | None, classes: int
) -> tuple[float, int]:
    """Return the bits left and the best cut, trying bins first and then around the best bin."""

    def only(kept: Bools) -> tuple[Ints, Ints, Floats | None]:
        at = np.flatnonzero(kept)
        return codes[at], labels[at], None if weights is None else weights[at]

    apart = 0.0
    if attribute.has_missing:
        missing = codes == attribute.size - 1
        apart = float(_information(np.bincount(*only(missing)[1:], minlength=classes)))
        codes, labels, weights = only(~missing)
    below, total = np.zeros(classes), None
    while True:
        low = int(codes.min())
        span = int(codes.max()) - low
        shift = max(span.bit_length() - _BINS, 0)
        bins = (codes - low) >> shift
        table = _tally(bins, labels, weights, (span >> shift) + 1, classes)
        filled = np.flatnonzero(table @ np.ones(classes))
        lefts = below + table[filled].cumsum(axis=0)
        total = lefts[-1] if total is None else total
        bits = _information(np.array([lefts, total - lefts])).sum(axis=0)
        best = int(bits.argmin())
        if not shift:
            return apart + float(bits[best]), low + int(filled[best])
        below = lefts[best] - table[filled[best]]
        window = (bins >= filled[best]) & (bins <= filled[best] + 1)
        codes, labels, weights = only(window)


def _tally(codes: Ints, labels: Ints, weights: Floats | None, size: int, classes: int) -> Floats:
    """Count the rows by their (rows,) codes and labels, as (size, classes)."""
    counts = np.bincount(codes * classes + labels, weights, size * classes)
    return counts.reshape(size, classes).astype(float)


def _information(counts: Floats | Ints) -> Floats:
    """Return rows times the entropy of their classes, for (..., classes) counts."""
    ones = np.ones(counts.shape[-1])
    bits: Floats = times_log(counts @ ones) - times_log(counts) @ ones
    return bits


def times_log(counts: NDArray[Any]) -> NDArray[Any]:
    """Return n log₂ n of each count, which is 0 for none."""
    products: NDArray[Any] = counts * np.log2(np.maximum(counts, 1))
    return products
