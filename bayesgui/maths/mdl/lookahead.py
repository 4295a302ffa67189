"""Choosing a split by what a second level of splits could make of it, as XOR needs.

Every branch of every candidate split is a column of indicators. One matrix product per class then
counts the rows in every pair of branches, which scores all the trees of two levels at once.
"""

import math

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.maths.mdl.subsets import Split, Subset, times_log
from bayesgui.maths.mdl.trees import split_bits

_MOST_COUNTS = 1 << 21  # pairs of branches, times classes
_FEWEST_DRAWN = 4096  # rows; a node with far more is judged by a sample
_QUANTILES = (7, 3, 1)  # thresholds of a number that are tried, by how many branches there is room


def two_levels(subset: Subset, ranked: list[Split], copies: int) -> list[tuple[float, Split]]:
    """Return candidate splits, each with the bits that it saves if its branches may split too.

    `ranked` is each attribute's best split taken alone, best first. The first of them comes first
    here too. Savings are of information less the splits' cost, and so only a guide.
    """
    rows, weights = _drawn(subset, copies)
    training, counts = subset.training, subset.counts[subset.counts > 0]
    labels = training.labels.take(rows)
    order = labels.argsort(kind="stable")
    rows, ends = rows[order], np.flatnonzero(np.diff(labels[order], append=-1)) + 1
    splits, masks = _candidates(subset, rows, ranked, math.isqrt(_MOST_COUNTS // len(counts)))
    widths = np.array([len(each) for each in masks])
    starts, branches = widths.cumsum() - widths, np.concatenate(masks)

    sizes, left = np.zeros((2, len(branches), len(branches)), np.float32)
    before = float(times_log(weights.sum()))
    for start, end in zip([0, *ends], ends, strict=False):
        progress.check()
        weight = weights[order[start:end]]
        scaled = branches[:, start:end] * np.sqrt(weight, dtype=np.float32)
        pairs = np.rint(scaled @ scaled.T)
        sizes += pairs
        left -= times_log(pairs)
        before -= float(times_log(weight.sum()))
    left += times_log(sizes)

    costs = np.array([split_bits(subset, split) for split in splits])
    second = (np.add.reduceat(left, starts, axis=0, dtype=float) + costs[:, None]).min(axis=0)
    after = np.add.reduceat(np.minimum(second, left.diagonal()), starts) + costs
    return list(zip((before - after).tolist(), splits, strict=True))


def _drawn(subset: Subset, copies: int) -> tuple[Ints, Floats]:
    """Return the rows to count and their weights: all of them, or a seeded sample."""
    rows, weights = subset.rows, subset.training.weights
    weights = np.ones(len(rows)) if weights is None else weights[rows]
    size = _FEWEST_DRAWN + len(rows) // 64
    if len(rows) <= size:
        return rows, copies * weights
    reach = weights.cumsum()
    # One row from each equal stretch, so that none is drawn more often than its weight calls for.
    places = (np.arange(size) + np.random.default_rng(0).random(size)) * (reach[-1] / size)
    return rows[np.searchsorted(reach, places).clip(max=len(rows) - 1)], np.full(size, copies * 1.0)


def _candidates(
    subset: Subset, rows: Ints, ranked: list[Split], room: int
) -> tuple[list[Split], list[Bools]]:
    """Return splits with about `room` branches in all, and each one's (branches, rows) masks."""
    attributes = subset.training.attributes
    kinds = [attributes[split.attribute] for split in ranked]
    fixed = sum(each.size for each in kinds if not each.numeric)
    per_cut = sum(2 + each.has_missing for each in kinds if each.numeric)
    count = next((n for n in _QUANTILES if fixed + (n + 1) * per_cut <= room), 0)
    parts = np.arange(1, count + 1) / (count + 1) if count else np.array([0.5])
    splits: list[Split] = []
    masks: list[Bools] = []
    for split, attribute in zip(ranked, kinds, strict=True):
        if room <= 0:
            break
        codes = subset.training.codes[split.attribute].take(rows)
        if not attribute.numeric:
            splits.append(split)
            masks.append(codes == np.arange(attribute.size)[:, None])
            room -= attribute.size
            continue
        missing = codes == (attribute.size - 1 if attribute.has_missing else -1)
        known, apart = np.sort(codes[~missing]), [missing] if missing.any() else []
        quantiles = known[(parts * (len(known) - 1)).astype(np.intp)] if len(known) else known
        alone = [split.cut] if count or not splits else []
        for cut in dict.fromkeys([*alone, *quantiles.tolist()]):
            low = codes <= cut
            splits.append(Split(split.attribute, cut))
            masks.append(np.array([low, ~(low | missing), *apart]))
            room -= len(masks[-1])
    return splits, masks
