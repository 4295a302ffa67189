"""Naive Bayes's columns and words, ranked by how much each alone says about the class."""

from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.learners.naive_bayes import Fit
from bayesgui.maths.naive_bayes import information
from bayesgui.maths.naive_bayes.categorical import CategoryCounts
from bayesgui.maths.naive_bayes.gaussian import Gaussians
from bayesgui.maths.naive_bayes.vocabulary import texts_using


@dataclass(frozen=True, eq=False)
class Ranking:
    """Arrays have an entry for each word and each column that is not text, the best first."""

    fit: Fit
    places: Ints  # of the column among the inputs
    words: Ints  # the word's code, or -1 for a column
    bits: Floats
    favoured: Ints  # the class whose texts use the word most often, or -1
    entropy: float  # of the class: the most that anything could say

    def column(self, rank: int) -> str:
        return self.fit.dataset.inputs[int(self.places[rank])].name

    def word(self, rank: int) -> str | None:
        bags = self.fit.encoded.whole[self.places[rank]].bags
        return bags.spellings[self.words[rank]] if bags else None

    def plain(self) -> dict[str, list[str | float | None]]:
        """Return the ranking by column, as `--json` and the estimator give it."""
        ranks, classes = range(len(self.bits)), (*self.fit.model.classes, None)
        return {
            "column": list(map(self.column, ranks)),
            "word": list(map(self.word, ranks)),
            "bits": self.bits.tolist(),
            "favours": [classes[index] for index in self.favoured],
        }


def rank(fit: Fit) -> Ranking:
    """Measure each by its unsmoothed counts or its Gaussians. A missing cell says nothing."""
    sizes, parts = fit.model.sizes, []
    for place, factor in enumerate(fit.model.factors):
        words = favoured = np.array([-1])
        if isinstance(factor, Gaussians):
            bits, known = np.array([information.of_gaussians(factor)]), factor.moments.size
        elif isinstance(factor, CategoryCounts):
            bits, known = information.of_counts(factor.counts[..., None]), factor.totals
        else:
            (texts,) = texts_using(fit.encoded.features[place], fit.encoded.split)
            words, known = np.flatnonzero(factor.uses), texts.totals
            bits = information.of_words(texts.counts[:, words], known)
            favoured = (texts.counts[:, words] / known.clip(1)[:, None]).argmax(axis=0)
        parts.append((np.full(len(bits), place), words, bits * known.sum() / sizes.sum(), favoured))
    places, words, bits, favoured = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(-bits.round(12), kind="stable")
    entropy = float(information.of_counts(np.diag(sizes)))
    return Ranking(fit, places[order], words[order], bits[order], favoured[order], entropy)
