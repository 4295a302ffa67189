"""The fit as it is seen in categories and text: profiles, patterns, telling words and documents."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui import words
from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.learners.mixture import counted
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.profiles import Profiles
from bayesgui.maths.em.rows import assignments, responsibilities

MOST_WORDS, _MOST_DOCUMENTS = 10, 2  # for each component
_LEAST_BITS = 1e-9  # or a word is no likelier here than anywhere
_MOST_LINES, _MOST_PATTERNS, _FEW_VALUES = 16, 14, 10


@dataclass(frozen=True, eq=False)
class Names:
    """What the outcomes are called."""

    columns: tuple[Column, ...]
    data: Observations

    @cached_property
    def _each(self) -> list[tuple[Column, slice, list[str] | tuple[str, ...]]]:
        outcomes = self.data.outcomes
        if outcomes is None:
            return []
        parts = zip(self.columns, outcomes.features, outcomes.vocabulary.parts, strict=True)
        return [(c, part, f.bags.spellings if f.bags else c.levels) for c, f, part in parts]

    def of(self, outcome: int) -> tuple[Column, str]:
        """Return an outcome's column, and its value or word."""
        column, part, values = next(each for each in self._each if outcome < each[1].stop)
        return column, values[outcome - part.start]

    def phrase(self, outcome: int) -> str:
        column, value = self.of(outcome)
        if column.kind == "text":
            return f"the word {words.quoted(value)}"
        return f"{words.clipped(column.name)} = {words.clipped(value)}"

    def seen(self, kind: str) -> Ints:
        """Return the outcomes that the rows have, in the columns of one kind."""
        found = [np.arange(p.start, p.stop) for column, p, _ in self._each if column.kind == kind]
        places = np.concatenate([np.empty(0, np.intp), *found])
        return places[self.data.outcomes.vocabulary.seen[places]] if self.data.outcomes else places


@remembered()
def names_of(dataset: Dataset, data: Observations) -> Names:
    return Names(counted(dataset.inputs), data)


@dataclass(frozen=True, eq=False)
class Answers:
    """Some values of the categories, a line each, with each component's probability of them.

    Beside them stand the commonest patterns of values.
    """

    lines: Ints  # outcomes
    columns: Ints  # (lines,) which of them belong together
    probabilities: Floats  # (k, lines)
    left_out: int  # values, besides the other of a pair
    places: Ints  # (patterns,) a fitted row that has each
    sizes: Floats  # (patterns,) rows
    has: Bools  # (lines, patterns)
    responsibilities: Floats | None  # (components, patterns), once there has been an E step


def answers(names: Names, mixture: Mixture, behind: Mixture | None) -> Answers:
    data, profiles = names.data, mixture.profiles
    assert data.outcomes is not None and profiles is not None
    worth, places = _worth_showing(names, profiles), _commonest(data)
    spread = mixture.weights @ np.abs(profiles.probabilities - profiles.vocabulary.pooled)[:, worth]
    lines = np.sort(worth[np.argsort(-spread.round(9), kind="stable")[:_MOST_LINES]])
    some = data.take(places)
    assert some.outcomes is not None
    has = np.array([np.isin(lines, some.outcomes.of_row(row)[0]) for row in range(some.rows)]).T
    patterns = data.outcomes.patterns
    return Answers(
        lines,
        profiles.vocabulary.columns[lines],
        profiles.probabilities[:, lines],
        len(worth) - len(lines),
        places,
        np.ones(len(places)) if data.columns else patterns.counts[patterns.of_rows[places]],
        has,
        responsibilities(some, behind) if behind else None,
    )


def _worth_showing(names: Names, profiles: Profiles) -> Ints:
    """Return the values, without one of each pair if there are many."""
    every = names.seen("category")
    if len(every) <= _FEW_VALUES:
        return every
    owners = profiles.vocabulary.columns[every]
    paired = np.bincount(owners)[owners] == 2
    # The later by name is yes, true or 1.
    pairs = every[paired].reshape(-1, 2).tolist()
    chosen = [max(pair, key=lambda outcome: names.of(outcome)[1].casefold()) for pair in pairs]
    return np.sort(np.append(every[~paired], np.array(chosen, np.intp)))


@remembered()
def _commonest(data: Observations) -> Ints:
    """Return a row of each commonest pattern or, beside measurements, rows at even strides."""
    assert data.outcomes is not None
    if data.columns:
        return np.arange(0, data.rows, -(-data.rows // _MOST_PATTERNS))
    patterns = data.outcomes.patterns
    scattered = patterns.firsts * 0.6180339887 % 1  # so that equals come from all over the table
    return patterns.firsts[np.lexsort([scattered, -patterns.counts])[:_MOST_PATTERNS]]


@dataclass(frozen=True, eq=False)
class Subject:
    """What one component's texts are about."""

    words: Ints  # outcomes, the most telling first
    telling: Floats  # their terms of the divergence from the whole table's words, in bits
    documents: Ints  # places among the fitted rows, the most typical first


@remembered()
def subjects(names: Names, mixture: Mixture) -> list[Subject]:
    return list(_subjects(names, mixture))


def _subjects(names: Names, mixture: Mixture) -> Iterator[Subject]:
    outcomes, profiles, every = names.data.outcomes, mixture.profiles, names.seen("text")
    assert outcomes is not None and profiles is not None
    firsts, chances = outcomes.patterns.firsts, profiles.probabilities[:, every]
    ratios = np.log2(chances.clip(1e-300) / profiles.vocabulary.pooled[every])
    bits = np.zeros_like(profiles.probabilities)
    bits[:, every] = chances * ratios
    typical = np.sqrt(bits.clip(0)) @ outcomes.matrix
    lengths = np.sqrt(np.ones(bits.shape[1]) @ outcomes.matrix).clip(1)
    owners = assignments(names.data, mixture)[firsts]
    for component, (own, fits) in enumerate(zip(bits, typical / lengths, strict=True)):
        best = every[np.argsort(-own[every], kind="stable")[:MOST_WORDS]]
        best = best[own[best] > _LEAST_BITS]
        members = np.flatnonzero(owners == component)
        members = members[np.argsort(-fits[members], kind="stable")[:_MOST_DOCUMENTS]]
        yield Subject(best, own[best], firsts[members])
