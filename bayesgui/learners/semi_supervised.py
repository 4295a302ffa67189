"""Naive Bayes from a few labelled rows and many others: EM, with the known labels held fixed."""

from dataclasses import dataclass, replace

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.data import levels
from bayesgui.datasets.dataset import Dataset
from bayesgui.learners import mixture
from bayesgui.maths.decisions import likeliest
from bayesgui.maths.em.covariances import DiagonalCovariances
from bayesgui.maths.em.families import FAMILIES
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations, observe
from bayesgui.maths.em.outcomes import Outcomes, tally
from bayesgui.maths.em.profiles import Profiles
from bayesgui.maths.em.rows import responsibilities
from bayesgui.maths.em.search import MOST_COMPONENTS
from bayesgui.maths.naive_bayes import classifier
from bayesgui.maths.naive_bayes.categorical import CategoryCounts
from bayesgui.maths.naive_bayes.features import Feature, Smoothing, Split
from bayesgui.maths.naive_bayes.gaussian import Gaussians
from bayesgui.maths.naive_bayes.text import WordCounts

NEEDS = replace(
    mixture.NEEDS,
    name="EM with some labels",
    label="classes",
    preferred=None,
    lone_numbers=False,
    most_classes=MOST_COMPONENTS,
    unlabelled=True,
)
_LAPLACE = Smoothing(each=1)


@dataclass(frozen=True, eq=False)
class PartlyLabelled:
    data: Observations
    start: Mixture  # naive Bayes on the shown labels alone
    truth: Ints  # (rows,) classes, with -1 where the table has none
    shown: Bools

    @property
    def withheld(self) -> Ints:
        """Return the rows whose labels EM does not see, and can be checked against."""
        return np.flatnonzero(~self.shown & (self.truth >= 0))

    def right(self, fitted: Mixture) -> int:
        """Return how many of the withheld labels a mixture predicts."""
        chosen = likeliest(responsibilities(self.data, fitted))
        return int(np.count_nonzero((chosen == self.truth)[self.withheld]))


def partly_labelled(dataset: Dataset, count: int | None, seed: int) -> PartlyLabelled:
    """Show EM `count` of the dataset's labels, or all, and at least one of each class."""
    codes, k = dataset.values(dataset.label), len(dataset.classes)
    truth = np.where(codes < 0, -1, np.searchsorted(dataset.codes, codes))
    shown = np.zeros(len(truth), bool)
    shown[_order_of_showing(truth, seed)[: None if count is None else max(count, k)]] = True
    features, counted = mixture.features_of(dataset), mixture.counted(dataset.inputs)
    spare = [
        np.zeros(len(f.bags.vocabulary), bool) if f.bags else ~levels.occurring(c.values, f.levels)
        for f, c in zip(features, counted, strict=True)
    ]
    values = [column.levels for column in counted]
    outcomes = tally(features, values, len(truth), np.where(shown, truth, -1), _LAPLACE, spare)
    columns = [dataset.values(column) for column in mixture.measured(dataset.inputs)]
    data, split = observe(columns, outcomes), Split(np.where(shown, truth, k), k)
    (factors,) = classifier.fit([*map(Feature, columns), *features], split, _LAPLACE)
    means, sigmas = _gaussians(data, [f for f in factors if isinstance(f, Gaussians)], k)
    start = Mixture(
        FAMILIES["diag"],
        split.sizes[0] / split.sizes[0].sum(),
        means,
        DiagonalCovariances.of(sigmas),
        profiles=_profiles(outcomes, [f for f in factors if not isinstance(f, Gaussians)], k),
        names=dataset.classes,
    )
    return PartlyLabelled(data, start, truth, shown)


def _order_of_showing(truth: Ints, seed: int) -> Ints:
    """Return the labelled rows, so that any first few hold the classes in proportion."""
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(truth >= 0))
    rows = rows[np.argsort(truth[rows], kind="stable")]
    sizes = np.bincount(truth[rows])
    ranks = np.arange(len(rows)) - np.repeat(sizes.cumsum() - sizes, sizes)
    return rows[np.argsort(ranks / np.repeat(sizes, sizes), kind="stable")]


def _gaussians(data: Observations, factors: list[Gaussians], k: int) -> tuple[Floats, Floats]:
    """Return the (k, d) means and sigmas. A column that naive Bayes drops is alike in all."""
    means = np.reshape([each.means for each in factors], (-1, k)).T
    sigmas = np.reshape([each.sigmas for each in factors], (-1, k)).T
    dropped = np.isnan(sigmas)
    return np.where(dropped, data.centre, means), np.where(dropped, data.spread, sigmas)


def _profiles(outcomes: Outcomes, factors: list[CategoryCounts | WordCounts], k: int) -> Profiles:
    """Return naive Bayes's probabilities, with room for what only the hidden rows have.

    Naive Bayes drops such a value or word. Here it is equally likely in every class, which gives
    the same predictions.
    """
    vocabulary = outcomes.vocabulary
    found = np.empty((k, len(vocabulary.totals)))
    for factor, part in zip(factors, vocabulary.parts, strict=True):
        new = vocabulary.pooled[part] * ~factor.counts.any(axis=0)
        logs = _LAPLACE.log_probability(factor.counts, factor.totals[:, None], factor.values)
        learnt = np.exp(logs) * (vocabulary.possible[part] & (new == 0))
        found[:, part] = learnt * (1 - new.sum()) + new
    return vocabulary.normalised(found)
