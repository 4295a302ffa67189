"""The confusion matrix, and the scores that follow from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Confusion:
    """A score is NaN where it is 0/0, as is the precision of a class that is never predicted."""

    counts: Ints  # (true, predicted + 1): the last column is for rows with no prediction

    @cached_property
    def actual(self) -> Ints:
        actual: Ints = self.counts.sum(axis=1)
        return actual

    @cached_property
    def predicted(self) -> Ints:
        predicted: Ints = self.counts.sum(axis=0)[:-1]
        return predicted

    @property
    def rows(self) -> int:
        return int(self.actual.sum())

    @property
    def correct(self) -> int:
        return int(self.counts.trace())

    @property
    def undefined(self) -> int:
        return int(self.counts[:, -1].sum())

    @property
    def accuracy(self) -> float:
        return self.correct / self.rows

    @property
    def kappa(self) -> float:
        """Cohen's kappa is the share of the way from agreeing by chance to agreeing always."""
        chance = int(self.actual.astype(np.int64) @ self.predicted)
        room = self.rows**2 - chance
        return (self.rows * self.correct - chance) / room if room else np.nan

    @property
    def precision(self) -> Floats:
        return _ratio(self.counts.diagonal(), self.predicted)

    @property
    def recall(self) -> Floats:
        return _ratio(self.counts.diagonal(), self.actual)

    @property
    def f1(self) -> Floats:
        return _ratio(2 * self.counts.diagonal(), self.actual + self.predicted)

    @property
    def false_positive_rate(self) -> Floats:
        return _ratio(self.predicted - self.counts.diagonal(), self.rows - self.actual)

    def cost(self, costs: Floats) -> float:
        """Return the mean of (true, predicted) costs. No prediction costs as much as the worst."""
        charged = np.column_stack([costs, costs.max(axis=1)])
        return float((self.counts * charged).sum() / self.rows)


def confusion(labels: Ints, chosen: Ints, classes: int) -> Confusion:
    """Count (n,) true classes against (n,) predicted ones, of which -1 is none."""
    size = classes + 1
    cells = labels.astype(np.intp) * size + np.where(chosen < 0, classes, chosen)
    return Confusion(np.bincount(cells, minlength=classes * size).reshape(classes, size))


def _ratio(top: Ints, bottom: Ints) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.true_divide(top, bottom)
