"""Leaving out the words that say little: those of any text, and those of hardly any."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.naive_bayes import text
from bayesgui.maths.naive_bayes.bags import Bags
from bayesgui.maths.naive_bayes.features import Feature, Smoothing, Split
from bayesgui.maths.naive_bayes.text import WordCounts

# English words of grammar, by kind. A word ends at an apostrophe, hence "don" and "ll".
_ENGLISH = """
    an the this that these those each every either neither some any no all both few many much
    more most less least several such other others another own same enough
    me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
    himself she her hers herself it its itself they them their theirs themselves one ones
    who whom whose which what whoever whatever whichever when where why how whenever wherever
    anybody anyone anything anywhere everybody everyone everything everywhere nobody none nothing
    nowhere somebody someone something somewhere
    am is are was were be been being have has had having do does did doing done
    can cannot could may might must shall should will would ought
    ll ve re don doesn didn isn aren wasn weren hasn haven hadn couldn shouldn wouldn mustn
    about above across after against along among around as at before behind below beneath beside
    besides between beyond by despite down during except for from in inside into near of off on
    onto out outside over per since through throughout till to toward towards under until up upon
    via with within without
    and but or nor so yet if unless because although though while whereas whether than
    not also again almost already always else even ever here there however hence indeed just never
    now often once only otherwise perhaps quite rather sometimes still then therefore thus too very
"""
STOP_WORDS = frozenset(_ENGLISH.split())


def without(bags: Bags, words: Collection[str]) -> Bags:
    """Return the bags as they would be if no text had used these words."""
    kept = np.ones(len(bags.vocabulary), bool)
    kept[[bags.vocabulary[word] for word in words if word in bags.vocabulary]] = False
    if kept.all():
        return bags
    spellings = (word for word, keep in zip(bags.spellings, kept.tolist(), strict=True) if keep)
    entries, codes = kept[bags.words], (kept.cumsum() - 1).astype(np.int32)
    return Bags(
        {word: code for code, word in enumerate(spellings)},
        np.append(0, entries.cumsum())[bags.starts],
        codes[bags.words[entries]],
        bags.counts[entries],
    )


def texts_using(feature: Feature, split: Split) -> list[WordCounts]:
    """Count for each of the split's models the texts that use each word, and all its texts."""
    return text.fit(feature, split, Smoothing(), True)


def common(
    feature: Feature, split: Split, factors: Sequence[WordCounts], least: int
) -> list[WordCounts]:
    """Keep in each model's factor only the words that `least` of its own texts use."""

    def kept(factor: WordCounts, texts: Floats) -> WordCounts:
        counts = factor.counts * (texts >= least)
        totals = factor.totals if factor.bernoulli else counts.sum(axis=1)
        return replace(factor, counts=counts, totals=totals)

    using = factors if factors[0].bernoulli else texts_using(feature, split)
    return [kept(factor, each.uses) for factor, each in zip(factors, using, strict=True)]
