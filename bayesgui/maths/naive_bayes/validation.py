"""Scoring every row with a model that never saw it, without counting the rows again for each."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats
from bayesgui.maths.blocks import map_shares
from bayesgui.maths.naive_bayes.classifier import Classifier, Factor, Prior, normalise
from bayesgui.maths.naive_bayes.features import Feature, Split


def k_fold(
    features: Sequence[Feature], split: Split, factors: Sequence[tuple[Factor, ...]], prior: Prior
) -> tuple[Floats, Floats]:
    """Return (classes, n) posteriors and their logs, each by the model that left its fold out.

    `factors` are those fitted to `split`. Only the rows that have a label mean anything.
    """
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
    return _posteriors(scores, split, width)


def leave_one_out(
    features: Sequence[Feature], split: Split, factors: Sequence[Factor], prior: Prior
) -> tuple[Floats, Floats]:
    """Return the same after taking each row back out of `factors`, which are fitted to them all."""
    parts = [factor.left_out(f, split) for factor, f in zip(factors, features, strict=True)]

    def scores(block: slice) -> Floats:
        found = prior.logs(split.sizes.T - split.own(block))
        for part in parts:
            progress.check()
            found += part(block)
        return found

    words = max((f.bags.width for f in features if f.bags), default=0)
    return _posteriors(scores, split, split.classes * (12 + 2 * words))


def _posteriors(
    scores: Callable[[slice], Floats], split: Split, width: int
) -> tuple[Floats, Floats]:
    probabilities, logs = np.empty((2, split.classes, len(split.labels)))

    def share(blocks: Iterable[slice]) -> None:
        for block in blocks:
            normalise(scores(block), probabilities[:, block], logs[:, block])

    map_shares(share, len(split.labels), width)
    return probabilities, logs
