"""One prediction as a product of terms, each with the fraction that a person would write."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.learners.naive_bayes import Fit, Options
from bayesgui.maths.decisions import TIE, likeliest
from bayesgui.maths.naive_bayes.bags import word_pattern
from bayesgui.maths.naive_bayes.categorical import CategoryCounts
from bayesgui.maths.naive_bayes.classifier import softmax
from bayesgui.maths.naive_bayes.features import Smoothing
from bayesgui.maths.naive_bayes.text import WordCounts
from bayesgui.protocol import latex
from bayesgui.topics.naive_bayes.case import Case

_MOST_ABSENT = 8  # more absent words than this make one term
_LONGEST_SCALE = 1000  # of a fraction whose top is made whole
_MOST_EXACT = 40  # factors
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Tally:
    """A factor's `counts` out of `totals`, both (classes,), to be smoothed among `values`."""

    counts: Floats
    totals: Floats
    values: int
    smoothing: Smoothing

    def ratio(self, index: int) -> tuple[int, int] | None:
        """Return a class's smoothed fraction, unreduced, or None if it has no short form."""
        shared = Fraction(words.exact(self.smoothing.shared))
        added = Fraction(self.smoothing.each) + shared / self.values
        top, bottom = int(self.counts[index]) + added, int(self.totals[index]) + added * self.values
        if bottom == 0:
            return 1, self.values
        scale = math.lcm(top.denominator, bottom.denominator)
        return (int(top * scale), int(bottom * scale)) if scale <= _LONGEST_SCALE else None


@dataclass(frozen=True, eq=False)
class Term:
    """One factor of every class's score."""

    kind: Literal["prior", "number", "category", "word", "absent"]
    name: str
    logs: Floats  # for each class, with the power taken
    tally: Tally | None = None
    place: int = -1  # of its column
    code: int = -1  # its level or word
    power: int = 1

    def ratio(self, index: int) -> tuple[int, int] | None:
        return self.tally.ratio(index) if self.tally else None

    def text(self, index: int) -> str:
        if not (ratio := self.ratio(index)):
            return words.from_log(self.logs[index])
        text = "{}/{}".format(*ratio)
        return text if self.power == 1 else f"({text}){str(self.power).translate(_RAISED)}"

    def latex(self, index: int) -> str:
        if not (ratio := self.ratio(index)):
            return latex.from_log(self.logs[index])
        text = r"\tfrac{{{}}}{{{}}}".format(*ratio)
        return text if self.power == 1 else rf"\left({text}\right)^{{{self.power}}}"


@dataclass(frozen=True, eq=False)
class Product:
    case: Case
    terms: list[Term]  # the prior first
    dropped: dict[str, list[str]]  # what has no factor, by why

    @cached_property
    def running(self) -> Floats:
        """Return the (classes, terms) log scores after each term."""
        return np.cumsum([term.logs for term in self.terms], axis=0).T

    @cached_property
    def posteriors(self) -> Floats:
        """Return the (classes, terms) posteriors after each term; NaN once all score zero."""
        return softmax(self.running)

    @cached_property
    def ranking(self) -> list[int]:
        """Return the classes in order, from the one predicted down."""
        first = max(int(likeliest(self.posteriors[:, -1:])[0]), 0)
        order = np.argsort(-self.running[:, -1], kind="stable").tolist()
        return [first, *(index for index in order if index != first)]

    @property
    def undefined(self) -> bool:
        return math.isnan(self.posteriors[0, -1])

    def leaders(self, step: int = -1) -> Ints:
        """Return the classes that share the lead at a step: none, if it is undefined."""
        probabilities = self.posteriors[:, step]
        return np.flatnonzero(probabilities >= probabilities.max() - TIE)

    def exact(self, index: int) -> Fraction | None:
        """Return a class's whole product, where that is a fraction of a few factors."""
        if sum(term.power for term in self.terms) > _MOST_EXACT:
            return None
        score = Fraction(1)
        for term in self.terms:
            if not (ratio := term.ratio(index)):
                return None
            score *= Fraction(*ratio) ** term.power
        return score


def product(fit: Fit, case: Case, places: Iterable[int]) -> Product:
    """Return the product over the columns at these `places`."""
    found = Product(case, [_prior(fit)], {})
    for place in places:
        column, factor = fit.dataset.inputs[place], fit.model.factors[place]
        feature, cell = case.features[place], case.cells[place]
        value, name = feature.values[0], words.clipped(column.name, 24)
        logs, title = factor.logs(feature, slice(None))[:, 0], f"{name} = {words.clipped(cell, 20)}"
        if not cell or math.isnan(value):
            found.dropped.setdefault("missing", []).append(words.quoted(column.name))
        elif isinstance(factor, WordCounts):
            found.terms.extend(_words(factor, found, place, fit.model.options))
        elif not isinstance(factor, CategoryCounts):
            found.terms.append(Term("number", title, logs, place=place))
        elif value < 0 or not factor.seen[value]:
            found.dropped.setdefault("never seen", []).append(words.quoted(title))
        else:
            tally = Tally(factor.counts[:, value], factor.totals, factor.values, factor.smoothing)
            found.terms.append(Term("category", title, logs, tally, place, int(value)))
    return found


def _prior(fit: Fit) -> Term:
    weights, sizes = fit.model.prior.weights, fit.model.sizes
    counts = sizes if weights is None else np.ones(len(sizes))
    smoothing = Smoothing(fit.model.prior.added)
    tally = Tally(counts, np.full(len(sizes), counts.sum()), len(sizes), smoothing)
    exact = weights is None or len(set(weights)) == 1
    return Term("prior", "Prior", fit.model.classifier.log_priors, tally if exact else None)


def _words(factor: WordCounts, found: Product, place: int, options: Options) -> Iterator[Term]:
    """Yield a text's terms, and note in `found` the words that have none."""
    feature = found.case.features[place]
    assert feature.bags is not None
    _, codes, repeats = feature.bags.entries(feature.values)
    powers = dict(zip(codes.tolist(), repeats.tolist(), strict=True))
    logs = dict(zip(powers, factor.log_probabilities(codes).T, strict=True))

    def tally(counts: Floats) -> Tally:
        return Tally(counts, factor.totals, factor.values, factor.smoothing)

    text = found.case.cells[place].lower()
    for word in dict.fromkeys(re.findall(word_pattern(text), text)):
        code, name = feature.bags.vocabulary.get(word, -1), words.quoted(word)
        if code < 0 or not factor.uses[code]:
            unknown = "never seen" if options.least_count == 1 else "too rare"
            why = "stop words" if word in options.stop_words else unknown
            found.dropped.setdefault(why, []).append(name)
            continue
        power = 1 if factor.bernoulli else powers[code]
        name += f" × {power}" if power > 1 else ""
        counts = tally(factor.counts[:, code])
        yield Term("word", name, power * logs[code], counts, place, code, power)
    if not factor.bernoulli:
        return
    absent = np.setdiff1d(np.flatnonzero(factor.uses), codes)
    lacking = factor.log_probabilities(absent, present=False)
    if len(absent) > _MOST_ABSENT:
        yield Term("absent", f"{len(absent):,} absent words", lacking.sum(axis=1), place=place)
        return
    for code, each in zip(absent.tolist(), lacking.T, strict=True):
        name = f"no {words.quoted(feature.bags.spellings[code])}"
        yield Term("absent", name, each, tally(factor.totals - factor.counts[:, code]), place, code)
