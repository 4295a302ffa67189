"""A column of text, as draws of words (multinomial) or as words present and absent (Bernoulli)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats, Ints
from bayesgui.maths.blocks import BLOCK_VALUES
from bayesgui.maths.naive_bayes.features import Feature, Rows, Smoothing, Split


@dataclass(frozen=True, eq=False)
class WordCounts:
    """The vocabulary is the words that have a count."""

    counts: Floats  # (classes, words): uses of each word; for Bernoulli, texts that use it
    totals: Floats  # words in each class; for Bernoulli, texts
    bernoulli: bool
    smoothing: Smoothing

    @cached_property
    def uses(self) -> Floats:
        uses: Floats = self.counts.sum(axis=0)
        return uses

    @cached_property
    def size(self) -> int:
        return int(np.count_nonzero(self.uses))

    @cached_property
    def commonest(self) -> Ints:
        """The vocabulary's codes run from the most used word down."""
        return np.argsort(-self.uses, kind="stable")[: self.size]

    @property
    def values(self) -> int:
        """Smoothing provides for this many values."""
        return 2 if self.bernoulli else self.size

    def log_probabilities(self, words: Ints, present: bool = True) -> Floats:
        counts, totals = self.counts[:, words], self.totals[:, None]
        return self.smoothing.log_probability(
            counts if present else totals - counts, totals, self.values
        )

    def logs(self, feature: Feature, rows: Rows) -> Floats:
        codes = feature.values[rows]
        return self._logs(feature, codes, np.zeros((len(self.totals), len(codes))))

    def left_out(self, feature: Feature, split: Split) -> Callable[[slice], Floats]:
        """Return a function that scores rows, each by the others' counts and vocabulary."""

        def logs(rows: slice) -> Floats:
            codes = feature.values[rows]
            return self._logs(feature, codes, split.own(rows) * (codes >= 0))

        return logs

    def _logs(self, feature: Feature, codes: Ints, own: Floats) -> Floats:
        """Score texts, (classes, n). Where `own` is 1, a text first leaves that class's counts."""
        assert feature.bags is not None
        owners, words, repeats = feature.bags.entries(codes)
        weights = np.ones(len(words)) if self.bernoulli else repeats.astype(float)

        def summed(parts: Floats) -> Floats:
            return np.array([np.bincount(owners, part, len(codes)) for part in parts], float)

        counts = self.counts[:, words] - own[:, owners] * weights
        known = counts.sum(axis=0) > 0
        if self.bernoulli:
            present = self.smoothing.log_probability(
                counts, (self.totals[:, None] - own)[:, owners], 2
            )
            at = own.astype(np.intp)[:, owners], np.arange(len(own))[:, None], words
            absent, impossible = (
                np.where(own, whole[1, :, None], whole[0, :, None]) - summed(each[at])
                for each, whole in self._absences
            )
            logs = summed(np.where(known, present, 0)) + np.where(impossible, -np.inf, absent)
            return np.where(codes < 0, 0, logs)
        lengths, lost = summed(np.array([weights, ~known & (self.uses[words] > 0)]))
        totals, sizes = self.totals[:, None] - own * lengths, self.size - lost
        probabilities = self.smoothing.log_probability(counts, totals[:, owners], sizes[owners])
        return summed(np.where(known, probabilities * weights, 0))

    @cached_property
    def _absences(self) -> list[tuple[Floats, Floats]]:
        """The log probabilities that a text lacks each word are (2, classes, words), with sums.

        They are for a class as it is, and one text short. Zeros are counted apart, so that they
        can be subtracted too.
        """
        totals = np.maximum(self.totals - np.arange(2)[:, None], 0)[..., None]
        logs = np.where(
            self.uses, self.smoothing.log_probability(totals - self.counts, totals, 2), 0
        )
        zero = np.isinf(logs)
        return [(part, part.sum(axis=2)) for part in (np.where(zero, 0, logs), zero.astype(float))]


def fit(feature: Feature, split: Split, smoothing: Smoothing, bernoulli: bool) -> list[WordCounts]:
    """Count the words, and return each model's factor."""
    bags, codes = feature.bags, feature.values
    assert bags is not None
    tally = np.zeros((split.size + 1, len(bags.vocabulary)))
    step = BLOCK_VALUES // bags.width + 1
    for start in range(0, len(codes), step):
        progress.check()
        owners, words, repeats = bags.entries(codes[start : start + step])
        cells = split.groups[start + owners].astype(np.intp) * tally.shape[1] + words
        np.add.at(tally.ravel(), cells, 1.0 if bernoulli else repeats.astype(float))
    counts = split.learnt(tally)
    totals = counts.sum(axis=2)
    if bernoulli:
        totals = split.learnt(np.bincount(split.groups[codes >= 0], minlength=split.size))
    return [WordCounts(*pair, bernoulli, smoothing) for pair in zip(counts, totals, strict=True)]
