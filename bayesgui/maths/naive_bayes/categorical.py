"""A column of categories as a table of counts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.maths.blocks import map_shares
from bayesgui.maths.naive_bayes.features import Feature, Rows, Smoothing, Split

_TALLY_WIDTH = 8


@dataclass(frozen=True, eq=False)
class CategoryCounts:
    counts: Floats  # (classes, levels)
    spare: int  # levels that are declared although no row has them, learnt from or not
    smoothing: Smoothing

    @cached_property
    def totals(self) -> Floats:
        totals: Floats = self.counts.sum(axis=1)
        return totals

    @cached_property
    def seen(self) -> Bools:
        seen: Bools = self.counts.sum(axis=0) > 0
        return seen

    @cached_property
    def values(self) -> int:
        """Smoothing provides for this many values."""
        return int(np.count_nonzero(self.seen)) + self.spare

    @cached_property
    def table(self) -> Floats:
        """The log likelihoods are (levels + 1, classes): 0 if unseen, and last, for missing."""
        logs = self.smoothing.log_probability(self.counts, self.totals[:, None], self.values)
        return np.vstack([np.where(self.seen, logs, 0).T, np.zeros(len(logs))])

    def log_probabilities(self, codes: Ints) -> Floats:
        """Return the (classes, n) log likelihoods of these levels."""
        logs: Floats = self.table.take(codes, axis=0).T
        return logs

    def logs(self, feature: Feature, rows: Rows) -> Floats:
        return self.log_probabilities(feature.values[rows])

    def left_out(self, feature: Feature, split: Split) -> Callable[[slice], Floats]:
        """Return a function that scores rows, (classes, n), each by the counts of the others."""

        def logs(rows: slice) -> Floats:
            codes = feature.values[rows]
            own = split.own(rows) * (codes >= 0)
            counts = self.counts[:, codes] - own
            found = self.smoothing.log_probability(counts, self.totals[:, None] - own, self.values)
            return np.where((codes >= 0) & (counts.sum(axis=0) > 0), found, 0)

        return logs


def fit(
    features: Sequence[Feature], split: Split, smoothing: Smoothing
) -> list[list[CategoryCounts]]:
    """Count every column in one pass, and return the factors by column, then by model."""
    groups, size = split.groups, split.size + 1

    def share(blocks: Iterable[slice]) -> list[Ints]:
        tallies: list[Ints] = [np.zeros((f.levels + 1) * size, np.intp) for f in features]
        for rows in blocks:
            offsets = groups[rows].astype(np.int32) + size  # missing, -1, comes first
            for feature, tally in zip(features, tallies, strict=True):
                cells = feature.values[rows] * size
                cells += offsets
                tally += np.bincount(cells, minlength=len(tally))
        return tallies

    found = []
    for parts in zip(*map_shares(share, len(groups), _TALLY_WIDTH), strict=True):
        tally = np.sum(parts, axis=0).reshape(-1, size)[1:].T
        spare = int(np.count_nonzero(tally.sum(axis=0) == 0))
        found.append([CategoryCounts(counts, spare, smoothing) for counts in split.learnt(tally)])
    return found
