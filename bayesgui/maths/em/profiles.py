"""Each component's probabilities of the values and words: naive Bayes's factors, on soft counts."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, compress, pairwise
from typing import Any

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.maths.naive_bayes.features import Smoothing

IMPOSSIBLE = -1e30  # stands for the log of 0, which a count of 0 must be able to multiply
_MOST_UNFOLDED = 500  # outcomes of one column
_LEAST_START = 1e-6  # of the pooled probability; from 0, EM could never raise one


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The outcomes of every column, one column after another. A fitted model keeps it."""

    sizes: tuple[int, ...]  # of each column
    texts: tuple[bool, ...]
    totals: Floats  # (outcomes,) draws in the fitted rows. An outcome with none has no factor
    spare: Bools  # (outcomes,) declared but never drawn, and provided for by smoothing
    smoothing: Smoothing

    @property
    def has_text(self) -> bool:
        return any(self.texts)

    @cached_property
    def parts(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise(accumulate(self.sizes, initial=0))]

    @cached_property
    def columns(self) -> Ints:
        """Return each outcome's column."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def seen(self) -> Bools:
        return self.totals > 0

    @cached_property
    def possible(self) -> Bools:
        return self.seen | self.spare

    @cached_property
    def values(self) -> Floats:
        """Return, for each outcome, how many its column has."""
        return self.column_sums(self.possible.astype(float))

    @cached_property
    def draws(self) -> Floats:
        """Return, for each outcome, the draws of its whole column."""
        return self.column_sums(self.totals)

    @cached_property
    def pooled(self) -> Floats:
        return self.totals / self.draws

    @cached_property
    def parameters(self) -> int:
        """Return how many of one component's probabilities are free."""
        return int(np.count_nonzero(self.seen)) - len(self.sizes)

    @cached_property
    def cells(self) -> float:
        """Return the size of the table of all patterns."""
        if self.has_text:
            return math.inf
        return math.prod(float(np.count_nonzero(self.seen[part])) for part in self.parts)

    def column_sums(self, values: Floats) -> Floats:
        """Put in place of each of (..., outcomes) values the sum over its column."""
        return np.add.reduceat(values, self._starts, axis=-1).take(self.columns, axis=-1)

    def fitted(self, counts: Floats) -> "Profiles":
        """Take the M step from (k, outcomes) soft counts."""
        found = self.smoothing.probability(counts, self.column_sums(counts), self.values)
        return self._floored(found * self.possible)

    def normalised(self, odds: Floats) -> "Profiles":
        return self._floored(odds / np.maximum(self.column_sums(odds), 1e-300))

    def started(self, folded: Floats) -> "Profiles":
        """Return the start for (k, folded outcomes) odds. A fold is shared as the table has it."""
        pooled = np.where(self.spare, 1 / self.draws, self.pooled)
        shares = pooled / np.bincount(self.folds, pooled).clip(1e-300)[self.folds]
        odds = np.maximum(folded[:, self.folds] * shares, _LEAST_START * pooled)
        return replace(self.normalised(odds), spelling=folded)

    @cached_property
    def folds(self) -> Ints:
        """Return each outcome's place among fewer, where a column's rarest are folded into one.

        Scouts see only these, and a start is spelled out in them.
        """
        found, first = np.zeros(len(self.totals), np.intp), 0
        for part, size in zip(self.parts, self.sizes, strict=True):
            ranks = np.arange(size)
            if size > _MOST_UNFOLDED:
                ranks[np.argsort(-self.totals[part], kind="stable")] = ranks.clip(0, _MOST_UNFOLDED)
            found[part] = first + ranks
            first += min(size, _MOST_UNFOLDED + 1)
        return found

    @cached_property
    def folded(self) -> "Vocabulary":
        sizes = tuple(min(size, _MOST_UNFOLDED + 1) for size in self.sizes)
        totals = np.bincount(self.folds, self.totals, sum(sizes)).astype(float)
        plain = (False,) * len(sizes)
        return Vocabulary(sizes, plain, totals, np.zeros(len(totals), bool), Smoothing())

    def fold(self, rows: Any) -> Floats:
        """Sum the rows of an (outcomes, n) array, dense or sparse, within each fold."""
        found = np.zeros((len(self.folded.totals), rows.shape[1]))
        if isinstance(rows, np.ndarray):
            np.add.at(found, self.folds, rows)
        else:
            entries = rows.tocoo()
            np.add.at(found, (self.folds[entries.row], entries.col), entries.data)
        return found

    @cached_property
    def _starts(self) -> Ints:
        return np.array([part.start for part in self.parts], np.intp)

    def _floored(self, probabilities: Floats) -> "Profiles":
        """Lift every word to what Laplace's rule gives one that the whole table lacks.

        Most words are in a text or two, which at 0 elsewhere could never change component. Like
        the variance floor it is a clamp, so the M step is still the likeliest that it allows.
        """
        for part in () if self.smoothing.each else compress(self.parts, self.texts):
            floor = self.seen[part] / (self.draws[part] + self.values[part])
            probabilities[:, part] = _clamped(probabilities[:, part], floor)
        return Profiles(self, probabilities)


@dataclass(frozen=True, eq=False)
class Profiles:
    vocabulary: Vocabulary
    probabilities: Floats  # (k, outcomes), which sum to 1 in each column
    spelling: Floats | None = None  # what `started` made a start from

    @cached_property
    def logs(self) -> Floats:
        """Return the (k, outcomes) log factors, which are 0 for an outcome that was never seen."""
        return log_factors(self.probabilities, self.vocabulary.seen)

    @property
    def log_prior(self) -> float:
        """Return the log probability of the imaginary draws that smoothing adds."""
        each = self.vocabulary.smoothing.each
        if not each:
            return 0.0
        return each * float(log_factors(self.probabilities, self.vocabulary.possible).sum())

    @property
    def folded(self) -> Floats:
        return self.vocabulary.fold(self.probabilities.T).T.clip(max=1)

    def smoothed(self, sizes: Floats) -> "Profiles":
        """Apply Laplace's rule to the categories, for components of these (k,) numbers of rows."""
        vocabulary, rows = self.vocabulary, sizes[:, None]
        found = (rows * self.probabilities + vocabulary.seen) / (rows + vocabulary.values)
        words = np.repeat(vocabulary.texts, vocabulary.sizes)
        return Profiles(vocabulary, np.where(words, self.probabilities, found))

    def distances(self, other: "Profiles") -> Floats:
        """Return the (k, k) largest total variation, in any column, from each of the other's."""
        sums = self.vocabulary.column_sums
        gaps = (sums(np.abs(ours - other.probabilities)) for ours in self.probabilities)
        return np.array([gap.max(axis=1, initial=0) / 2 for gap in gaps])


def log_factors(probabilities: Floats, counted: Bools | np.bool_) -> Floats:
    if probabilities.all():
        return np.log(probabilities) * counted
    logs = np.where(counted, IMPOSSIBLE, np.zeros_like(probabilities))
    return np.log(probabilities, out=logs, where=counted & (probabilities > 0))


def _clamped(probabilities: Floats, floor: Floats) -> Floats:
    """Return the (k, words) probabilities, scaled down to make room for a `floor` under them."""
    scale, low = np.ones((len(probabilities), 1)), np.zeros(probabilities.shape, bool)
    while not np.array_equal(low, low := low | (probabilities * scale < floor)):
        free = np.sum(probabilities, axis=1, keepdims=True, where=~low)
        scale = (1 - low @ floor[:, None]) / np.maximum(free, 1e-300)
    return np.where(low, floor, probabilities * scale)
