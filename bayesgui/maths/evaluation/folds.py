"""Dealing rows into folds."""

import numpy as np

from bayesgui.arrays import Ints


def stratified(labels: Ints, count: int, rng: "np.random.Generator") -> Ints:
    """Return a fold for each of (n,) labels, so that the folds are alike in size and mix."""
    order = np.argsort(labels, kind="stable")
    dealt = (np.arange(len(order), dtype=np.int32) % count).astype(np.min_scalar_type(count))
    for part in np.split(dealt, np.bincount(labels).cumsum())[:-1]:
        part[:] = part[rng.permutation(len(part))]
    folds = np.empty_like(dealt)
    folds[order] = dealt
    return folds


def grouped(labels: Ints, ids: Ints, count: int, rng: "np.random.Generator") -> Ints:
    """Return a fold for each of (n,) rows, the same for equal `ids`, which run from 0 with no gap.

    Groups go by the class of their first row and then by size, so that folds are roughly alike.
    """
    _, first, sizes = np.unique(ids, return_index=True, return_counts=True)
    order = np.lexsort((rng.permutation(len(sizes)), -sizes, labels[first]))
    by_id = np.empty(len(sizes), np.min_scalar_type(count))
    by_id[order] = np.arange(len(sizes)) % count
    return by_id[ids]
