"""What a classifier learns from: columns, labels, and perhaps a division into folds."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesgui.arrays import Floats, Ints
from bayesgui.maths.naive_bayes.bags import Bags

Rows = slice | Ints


@dataclass(frozen=True, eq=False)
class Feature:
    """A column holds (n,) numbers, or codes for `levels` or into `bags`. NaN or -1 is missing."""

    values: NDArray[Any]
    levels: int = 0
    bags: Bags | None = None


@dataclass(frozen=True, eq=False)
class Split:
    """A split gives each of (n,) rows its class. A row labelled `classes` is not learnt from.

    Without `folds` one model learns from every row; with them, one from all but each fold.
    """

    labels: Ints
    classes: int
    folds: Ints | None = None
    models: int = 1

    @property
    def size(self) -> int:
        return self.models * self.classes

    @cached_property
    def groups(self) -> Ints:
        """Each row's fold and class make one number, or `size`, small enough to sort by radix."""
        groups = self.labels
        if self.folds is not None:
            joint = self.folds.astype(np.int32) * self.classes + groups
            groups = np.where(groups < self.classes, joint, self.size)
        return groups.astype(np.min_scalar_type(self.size), copy=False)

    @cached_property
    def sizes(self) -> Floats:
        """Each model learns from this many rows of each class: (models, classes)."""
        return self.learnt(np.bincount(self.groups, minlength=self.size + 1))

    def learnt(self, tally: Floats | Ints) -> Floats:
        """Turn (groups, ...) counts into (models, classes, ...): the total less each own fold."""
        by_fold = tally[: self.size].reshape(self.models, self.classes, *tally.shape[1:])
        counts: Floats = by_fold.astype(float)
        return counts if self.folds is None else counts.sum(axis=0) - counts

    def own(self, rows: Rows) -> Floats:
        """Return (classes, n) indicators of each row's class."""
        own: Floats = (self.labels[rows] == np.arange(self.classes)[:, None]).astype(float)
        return own


@dataclass(frozen=True)
class Smoothing:
    each: float = 0.0  # imaginary rows for every value
    shared: float = 0.0  # imaginary rows shared among the values: the m of the m-estimate

    def probability(self, count: Floats, total: Floats, values: Floats | float) -> Floats:
        """Return a smoothed count / total. With nothing to go by, values are even."""
        if not (self.each or self.shared) and total.all():
            return np.maximum(count, 0) / total
        values = np.maximum(values, 1)
        added = self.each + self.shared / values
        added = added + (total + added == 0)
        smoothed: Floats = np.maximum(count + added, 0) / (total + added * values)
        return smoothed

    def log_probability(self, count: Floats, total: Floats, values: Floats | float) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.probability(count, total, values))
