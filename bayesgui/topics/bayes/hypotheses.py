"""Any problem: a table of hypotheses, and a sequence of outcomes of one test or of several."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset, dataset_of
from bayesgui.errors import InputError
from bayesgui.maths.bayes import discrete, exact
from bayesgui.protocol.report import Fact, Listing, Report, tabulated
from bayesgui.topics.bayes import listings, ranges, sequence
from bayesgui.topics.bayes.any_problem import NEEDS
from bayesgui.topics.bayes.belief import ASSUMED, MOST_EXACT, QUESTION, ProblemResult, believe
from bayesgui.topics.bayes.spec import BayesSpec, Hypothesis

NEXT = "the next observation"


@dataclass(frozen=True, eq=False)
class HypothesisSpace:
    names: tuple[str, ...]
    priors: Floats  # (hypotheses,)
    chances: Floats  # (hypotheses, outcomes)
    spans: tuple[range, ...]  # of each test's outcomes

    @cached_property
    def _fractions(self) -> list[tuple[Fraction, ...]]:
        rows = (
            tuple(p for span in self.spans for p in exact.proportions(row[span].tolist()))
            for row in self.chances
        )
        return [exact.proportions(self.priors.tolist()), *rows]

    def exact_update(self, counts: Ints) -> exact.Update:
        """Apply Bayes' rule in fractions, given how often each outcome was seen (outcomes,)."""
        priors, *chances = self._fractions
        return exact.Update(priors, tuple(exact.likelihood(p, counts.tolist()) for p in chances))


@dataclass(frozen=True, eq=False, kw_only=True)
class HypothesesResult(ProblemResult):
    space: HypothesisSpace
    seen: sequence.Observations
    counts: Ints

    def describe(self) -> Report:
        labels, names, chances = self.spec.labels, self.names, self.space.chances
        given = (
            listings.hypotheses(
                names, labels[at.start : at.stop], self.priors, chances[:, at], name
            )
            for at, name in zip(self.spec.spans, table_names(self.spec), strict=True)
        )
        return Report(
            QUESTION,
            givens=(
                Fact("Hypotheses", "; ".join(f"h{n} is {name}" for n, name in enumerate(names, 1))),
                Fact("Observations", self.seen.described(labels)),
                ASSUMED,
            ),
            answers=self.answers(),
            tables=(
                *given,
                *self.tables(),
                Listing(NEXT, self._predictive),
                listings.history(self.steps, (f"P({name})" for name in names), self.history.T),
            ),
        )

    def _predictive(self) -> Table:
        chances = self.update.posteriors @ self.space.chances
        return tabulated(
            "The next observation",
            ("outcome", self.spec.labels),
            ("seen", self.counts),
            ("chance next", list(map(words.number, chances))),
        )


def solve(spec: BayesSpec, table: Table) -> HypothesesResult:
    if spec.spans[-1].stop != len(spec.outcomes):
        raise InputError("The tests do not match the outcomes. Type the outcomes again.")
    space = _space(spec.hypotheses, tuple(spec.spans))
    dataset = dataset_of(table, spec.data, NEEDS) if spec.table else None
    seen = _from_column(dataset, spec.labels) if dataset else sequence.from_typed(spec)
    timeline = sequence.timeline(spec, len(seen.codes), "observation", "Observe")
    step, counts = timeline.step, seen.counts(timeline.step)
    now = discrete.update(space.priors, space.chances, counts)
    fractions = space.exact_update(counts) if step <= MOST_EXACT else None
    belief = believe(space.names, space.priors, now, fractions, spec.actions)
    return HypothesesResult(
        spec=spec,
        working=belief.explained(spec.labels[seen.codes[step - 1]] if step else None),
        notices=(*belief.impossible("Change a 0 in the table."), *seen.notices),
        timeline=timeline,
        dataset=dataset,
        space=space,
        seen=seen,
        step=step,
        counts=counts,
        steps=seen.history[0],
        history=discrete.update(space.priors, space.chances, seen.history[1]).posteriors,
        **vars(belief),
    )


def names_of(spec: BayesSpec) -> tuple[str, ...]:
    """Return the names of the hypotheses in use, whether they are typed or numeric."""
    if spec.is_numeric:
        return ranges.candidates(spec.numeric.values, spec.numeric.priors).names
    return tuple(hypothesis.name for hypothesis in spec.hypotheses)


def table_names(spec: BayesSpec) -> list[str]:
    """Return what the report calls each test's table."""
    return [f"{listings.GIVEN}: {test.name}" for test in spec.tests] or [listings.GIVEN]


def _from_column(dataset: Dataset, outcomes: tuple[str, ...]) -> sequence.Observations:
    places = tuple(outcomes.index(v) if v in outcomes else -1 for v in dataset.label.levels)
    return sequence.from_column(dataset, places, len(outcomes))


@remembered()
def _space(hypotheses: tuple[Hypothesis, ...], spans: tuple[range, ...]) -> HypothesisSpace:
    for each in hypotheses:
        sums = (sum(each.chances[span.start : span.stop]) for span in spans)
        if len(each.chances) != spans[-1].stop or not all(math.isclose(s, 1) for s in sums):
            raise InputError(
                f"{words.quoted(each.name)} needs a chance for each outcome, adding up to 1."
            )
    priors = np.array([each.prior for each in hypotheses])
    if not math.isclose(priors.sum(), 1):
        raise InputError("The priors must add up to 1. Choose “Equal priors” to start again.")
    names = tuple(each.name for each in hypotheses)
    return HypothesisSpace(names, priors, np.array([each.chances for each in hypotheses]), spans)
