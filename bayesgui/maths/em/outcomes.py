"""Columns of categories and text, as counts of their outcomes.

A category is one draw of a value, and a text is many draws of words. So both are multinomials, and
one matrix of counts holds them all, column after column. A missing cell has no draws.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.maths.em.profiles import Vocabulary
from bayesgui.maths.naive_bayes.features import Feature, Smoothing

_MOST_DENSE_CELLS = 1 << 24
_MOST_DENSE_VALUES = 16  # in the average column
_AXES, _POWER_STEPS = 10, 4


@dataclass(frozen=True, eq=False)
class Repeats:
    """The distinct rows, each of which is scored once however often it occurs."""

    of_rows: Ints  # (rows,) each one's pattern
    firsts: Ints  # (patterns,) a row that has each
    counts: Floats  # (patterns,) rows, or their weight


@dataclass(frozen=True, eq=False)
class Outcomes:
    vocabulary: Vocabulary
    features: tuple[Feature, ...]
    rows: int
    labels: Ints | None = None  # (rows,) components that are known, and -1 for the hidden
    weights: Floats | None = None
    # Each code's place in the alphabet, which the order of the rows cannot change.
    ranks: tuple[Ints, ...] = ()

    def take(self, rows: Ints | slice, weights: Floats | None) -> "Outcomes":
        features = tuple(replace(each, values=each.values[rows]) for each in self.features)
        labels = None if self.labels is None else self.labels[rows]
        count = len(range(self.rows)[rows]) if isinstance(rows, slice) else len(rows)
        return Outcomes(self.vocabulary, features, count, labels, weights, self.ranks)

    @cached_property
    def patterns(self) -> Repeats:
        keys, kinds = np.zeros(self.rows, np.int64), 1
        labels = () if self.labels is None else (self.labels,)
        columns = [feature.values for feature in self.features]
        columns = list(map(np.take, self.ranks, columns)) or columns
        for codes in (*columns, *labels):
            more = int(codes.max(initial=0)) + 2
            if kinds * more >> 62:
                keys, kinds = np.unique(keys, return_inverse=True)[1], self.rows
            keys, kinds = keys * more + codes + 1, kinds * more
        _, firsts, of_rows = np.unique(keys, return_index=True, return_inverse=True)
        return Repeats(of_rows, firsts, np.bincount(of_rows, self.weights).astype(float))

    @cached_property
    def matrix(self) -> Any:
        """Return the (outcomes, patterns) counts: an array, or if most are 0 a sparse one."""
        vocabulary, firsts = self.vocabulary, self.patterns.firsts
        size = sum(vocabulary.sizes)
        few = size <= _MOST_DENSE_VALUES * len(self.features)
        if vocabulary.has_text or not few or size * len(firsts) > _MOST_DENSE_CELLS:
            return _sparse(self.features, vocabulary.sizes, firsts)
        matrix = np.empty((size, len(firsts)))
        for feature, part in zip(self.features, vocabulary.parts, strict=True):
            matrix[part] = feature.values[firsts] == np.arange(feature.levels)[:, None]
        return matrix

    def block(self, patterns: slice) -> Any:
        whole = patterns == slice(0, len(self.patterns.counts))
        return self.matrix if whole else self.matrix[:, patterns]

    def of_row(self, row: int) -> tuple[Ints, Floats]:
        """Return the outcomes that a row has, and how often."""
        counts = self.matrix[:, [self.patterns.of_rows[row]]] @ np.ones(1)
        found = np.flatnonzero(counts)
        return found, counts[found]

    def barred(self, k: int, patterns: slice) -> Bools | None:
        """Return the (k, patterns) components that known labels rule out."""
        if self.labels is None:
            return None
        labels = self.labels[self.patterns.firsts[patterns]]
        barred: Bools = (labels >= 0) & (labels != np.arange(k)[:, None])
        return barred

    def counted(self, responsibilities: Floats) -> Floats:
        """Return the (k, outcomes) soft counts for (k, rows) weighted responsibilities."""
        of_rows = self.patterns.of_rows
        counts: Floats = np.array([np.bincount(of_rows, r) for r in responsibilities])
        return np.asarray(counts @ self.matrix.T)

    @cached_property
    def folded(self) -> Floats:
        """Return a few rows' (folded outcomes, rows) counts."""
        matrix = self.matrix if isinstance(self.matrix, np.ndarray) else self.matrix.tocsr()
        counts: Floats = self.vocabulary.fold(matrix)[:, self.patterns.of_rows]
        return counts

    @cached_property
    def embedding(self) -> Floats:
        """Return a few rows as (axes, rows) points, along the directions in which they differ most.

        A row has unit length in each column, so a long text counts no more than a short one.
        """
        vocabulary = self.vocabulary.folded
        words = np.take(self.vocabulary.texts, vocabulary.columns)
        telling = np.where(words, -np.log(vocabulary.pooled.clip(1e-300)), 1)  # rare words say more
        points = np.sqrt(self.folded.T) * telling
        points /= np.sqrt(vocabulary.column_sums(points**2)).clip(1e-300)
        points -= points.mean(axis=0)
        axes = np.random.default_rng(0).normal(size=(self.rows, min(_AXES, *points.shape)))
        for _ in range(_POWER_STEPS):
            axes = points @ np.linalg.qr(points.T @ axes).Q
        return axes.T


def tally(
    features: Sequence[Feature],
    levels: Sequence[Sequence[str]],
    rows: int,
    labels: Ints | None = None,
    smoothing: Smoothing | None = None,
    spare: Sequence[Bools] = (),
) -> Outcomes:
    """Lay out columns of (rows,) codes for `levels`.

    Smoothing also provides for each one's `spare` outcomes.
    """
    sizes = tuple(len(f.bags.vocabulary) if f.bags else f.levels for f in features)
    texts = tuple(f.bags is not None for f in features)
    extra = np.concatenate([*spare, np.zeros(0 if spare else sum(sizes), bool)])
    vocabulary = Vocabulary(sizes, texts, np.ones(sum(sizes)), extra, smoothing or Smoothing())
    ranks = tuple(np.append(np.argsort(np.array(each, object)).argsort(), -1) for each in levels)
    draft = Outcomes(vocabulary, tuple(features), rows, labels, None, ranks)
    totals = draft.matrix @ draft.patterns.counts
    found = replace(draft, vocabulary=replace(vocabulary, totals=totals))
    vars(found).update(patterns=draft.patterns, matrix=draft.matrix)  # they hold no totals
    return found


def _sparse(features: Sequence[Feature], sizes: Sequence[int], rows: Ints) -> Any:
    from scipy import sparse

    parts = []
    for feature, size in zip(features, sizes, strict=True):
        if bags := feature.bags:
            counts, outcomes, starts = bags.counts, bags.words, bags.starts
        else:
            counts, outcomes, starts = np.ones(size, int), np.arange(size), np.arange(size + 1)
        starts = np.append(starts, starts[-1]).astype(outcomes.dtype)  # missing, -1, is empty
        by_code = sparse.csr_array((counts, outcomes, starts), (len(starts) - 1, size))
        parts.append(by_code[feature.values[rows]])
    return (parts[0] if len(parts) == 1 else sparse.hstack(parts, "csr")).astype(float).T
