"""Scoring every row with a model that never saw it, and measuring how well that went."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.maths.blocks import map_shares
from bayesgui.maths.naive_bayes.classifier import Classifier, Factor, Prior, softmax
from bayesgui.maths.naive_bayes.features import Feature, Rows, Split

_ROC_POINTS = 400
_BINS = 10


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Only the rows that have a label mean anything."""

    probabilities: Floats  # (classes, n)
    losses: Floats  # minus the log of the true class's probability, even where that underflows


def stratified(split: Split, count: int, rng: "np.random.Generator") -> Split:
    """Shuffle each class and deal the rows out, so that the folds are alike in size and mix."""
    order = np.argsort(split.groups, kind="stable")
    dealt = (np.arange(len(order), dtype=np.int32) % count).astype(np.uint8)
    for part in np.split(dealt, split.sizes[0].cumsum().astype(np.intp))[:-1]:
        part[:] = part[rng.permutation(len(part))]
    folds = np.empty_like(dealt)
    folds[order] = dealt
    return Split(split.labels, split.classes, folds, count)


def grouped(split: Split, rows: Rows, ids: Ints, count: int, rng: "np.random.Generator") -> Split:
    """Deal out whole groups of the labelled `rows`, whose (n,) `ids` run from 0 without a gap.

    Groups go by the class of their first row and then by size, so that folds are roughly alike.
    """
    _, first, sizes = np.unique(ids, return_index=True, return_counts=True)
    order = np.lexsort((rng.permutation(len(sizes)), -sizes, split.labels[rows][first]))
    by_id, folds = np.empty(len(sizes), np.uint16), np.zeros(len(split.labels), np.uint16)
    by_id[order] = np.arange(len(sizes)) % count
    folds[rows] = by_id[ids]
    return Split(split.labels, split.classes, folds, count)


def k_fold(
    features: Sequence[Feature], split: Split, factors: Sequence[tuple[Factor, ...]], prior: Prior
) -> HeldOut:
    """Score each fold by the model that left it out. `factors` are those fitted to `split`."""
    folds = split.folds
    assert folds is not None
    models = list(map(Classifier, prior.logs(split.sizes.T).T, factors))

    def scores(block: slice) -> Floats:
        found = np.empty((split.classes, block.stop - block.start))
        order = np.argsort(folds[block], kind="stable")
        ends = np.bincount(folds[block], minlength=len(models)).cumsum()
        for model, places in zip(models, np.split(order, ends[:-1]), strict=True):
            progress.check()
            found[:, places] = model.scores(features, places + block.start, len(places))
        return found

    width = max(models[0].width(features) // len(models), 2 * split.classes)
    return _held_out(scores, split, width)


def leave_one_out(
    features: Sequence[Feature], split: Split, factors: Sequence[Factor], prior: Prior
) -> HeldOut:
    """Score each row after taking it back out of `factors`, which are fitted to every row."""
    parts = [factor.left_out(f, split) for factor, f in zip(factors, features, strict=True)]

    def scores(block: slice) -> Floats:
        found = prior.logs(split.sizes.T - split.own(block))
        for part in parts:
            progress.check()
            found += part(block)
        return found

    words = max((f.bags.width for f in features if f.bags), default=0)
    return _held_out(scores, split, split.classes * (12 + 2 * words))


def _held_out(scores: Callable[[slice], Floats], split: Split, width: int) -> HeldOut:
    rows = len(split.labels)
    found = HeldOut(np.empty((split.classes, rows)), np.empty(rows))

    def share(blocks: Iterable[slice]) -> None:
        for block in blocks:
            logs = scores(block)
            labels = np.minimum(split.labels[block], split.classes - 1)
            best = softmax(logs, found.probabilities[:, block]).max(axis=0)
            with np.errstate(invalid="ignore"):
                behind = logs.max(axis=0) - logs[labels, np.arange(len(labels))]
            found.losses[block] = behind - np.log(best)

    map_shares(share, rows, width)
    return found


def confusion(labels: Ints, chosen: Ints, classes: int) -> Ints:
    """Return (true, predicted) counts, with a last column for the undefined."""
    size = classes + 1
    cells = labels.astype(np.intp) * size + np.where(chosen < 0, classes, chosen)
    return np.bincount(cells, minlength=size * size).reshape(size, size)[:classes]


@dataclass(frozen=True, eq=False)
class Roc:
    false_positive_rate: Floats
    true_positive_rate: Floats
    area: float  # over every threshold, however few are kept for drawing


def roc(probabilities: Floats, positive: Bools) -> Roc | None:
    positives, negatives = np.sort(probabilities[positive]), np.sort(probabilities[~positive])
    if not len(positives) or not len(negatives):
        return None
    beaten = (
        np.searchsorted(negatives, positives).sum()
        + np.searchsorted(negatives, positives, "right").sum()
    )
    cuts = np.union1d(*(side[:: len(side) // _ROC_POINTS + 1] for side in (positives, negatives)))
    false, true = (
        np.append(1 - np.searchsorted(side, cuts) / len(side), 0)[::-1]
        for side in (negatives, positives)
    )
    return Roc(false, true, float(beaten / (2 * len(positives) * len(negatives))))


@dataclass(frozen=True, eq=False)
class Calibration:
    """Each array has an entry for each tenth of predicted probability that has rows."""

    predicted: Floats
    observed: Floats
    rows: Ints


def calibration(probabilities: Floats, positive: Bools) -> Calibration:
    bins = np.minimum((probabilities * _BINS).astype(np.intp), _BINS - 1)
    rows = np.bincount(bins)
    predicted, observed = (np.bincount(bins, w)[rows > 0] for w in (probabilities, positive))
    rows = rows[rows > 0]
    return Calibration(predicted / rows, observed / rows, rows)
