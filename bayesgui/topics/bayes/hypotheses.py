"""Any problem: a table of hypotheses, and a sequence of outcomes."""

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
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.maths.bayes import discrete, exact
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Fact, Listing, Report, Working, tabulated
from bayesgui.protocol.topic import Mode, Result
from bayesgui.topics.bayes import formatting, listings, sequence
from bayesgui.topics.bayes.spec import MOST_OUTCOMES, BayesSpec, Hypothesis

QUESTION = "Which hypothesis do the observations favour?"
NEEDS = Needs("Bayes' rule", "classes", least_classes=1, most_classes=MOST_OUTCOMES, empty=True)

_MOST_EXACT = 30  # observations whose posterior is worked out in fractions too


@dataclass(frozen=True, eq=False)
class Panel:
    """A panel shows one factor of Bayes' rule, for every hypothesis."""

    title: str
    symbol: str
    lengths: Floats  # of the bars, from 0 to 1
    texts: tuple[str, ...]
    mark: str = ""
    marked: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class HypothesisSpace:
    names: tuple[str, ...]
    priors: Floats  # (hypotheses,)
    chances: Floats  # (hypotheses, outcomes)

    @cached_property
    def _fractions(self) -> list[tuple[Fraction, ...]]:
        return [exact.proportions(row.tolist()) for row in (self.priors, *self.chances)]

    def exact_update(self, counts: Ints) -> exact.Update:
        """Apply Bayes' rule in fractions, given how often each outcome was seen (outcomes,)."""
        priors, *chances = self._fractions
        return exact.Update(priors, tuple(exact.likelihood(p, counts.tolist()) for p in chances))


@dataclass(frozen=True, eq=False, kw_only=True)
class HypothesesResult(Result[BayesSpec]):
    space: HypothesisSpace
    seen: sequence.Observations
    step: int
    counts: Ints
    update: discrete.Update
    fractions: exact.Update | None  # the same update, while the observations are few
    map: tuple[int, ...]
    ml: tuple[int, ...]
    panels: tuple[Panel, ...]
    steps: Ints
    history: Floats  # (steps, hypotheses) posteriors

    def describe(self) -> Report:
        space, outcomes, names = self.space, self.spec.outcomes, self.space.names
        evidence = (
            formatting.fact("Evidence P(D)", self.fractions.evidence)
            if self.fractions
            else formatting.fact_from_log("Evidence P(D)", float(self.update.log_evidence))
        )
        return Report(
            QUESTION,
            givens=(
                Fact("Hypotheses", "; ".join(f"h{n} is {name}" for n, name in enumerate(names, 1))),
                Fact("Observations", self.seen.described(outcomes)),
                Fact("Assumed", "observations are independent, given the hypothesis"),
            ),
            answers=(
                Fact("MAP", self._named(self.map)),
                Fact("ML", self._named(self.ml)),
                evidence,
            ),
            tables=(
                listings.hypotheses(names, outcomes, space.priors, space.chances),
                *listings.worked(names, self._texts),
                Listing("the next observation", self._predictive),
                listings.posterior(names, self._factors),
                listings.history(self.steps, (f"P({name})" for name in names), self.history.T),
            ),
        )

    def _named(self, best: tuple[int, ...]) -> str:
        names = words.listed((self.space.names[place] for place in best), len(best))
        return f"a tie between {names}" if len(best) > 1 else names or "undefined"

    def _factors(self) -> Floats:
        now = self.update
        logs = [now.log_likelihoods, now.log_joints, now.log_posteriors]
        return np.vstack([self.space.priors, np.exp(logs)])

    def _texts(self) -> listings.Texts:
        if self.fractions:
            return listings.in_fractions(self.fractions)
        totals = "1", "", words.from_log(float(self.update.log_evidence)), "1" if self.map else ""
        return [(*panel.texts, total) for panel, total in zip(self.panels, totals, strict=True)]

    def _predictive(self) -> Table:
        chances = self.update.posteriors @ self.space.chances
        return tabulated(
            "The next observation",
            ("outcome", self.spec.outcomes),
            ("seen", self.counts),
            ("chance next", list(map(words.number, chances))),
        )


def solve(spec: BayesSpec, table: Table) -> HypothesesResult:
    space = _space(spec.hypotheses, len(spec.outcomes))
    dataset = dataset_of(table, spec.data, NEEDS) if spec.table else None
    seen = _from_column(dataset, spec.outcomes) if dataset else sequence.from_typed(spec)
    timeline = sequence.timeline(spec, len(seen.codes), "observation", "Observe")
    step, counts = timeline.step, seen.counts(timeline.step)
    now = discrete.update(space.priors, space.chances, counts)
    fractions = space.exact_update(counts) if step <= _MOST_EXACT else None
    best, likeliest = discrete.argmaxes(now.log_joints), discrete.argmaxes(now.log_likelihoods)
    notices = seen.notices
    if not best:
        text = "No hypothesis with a prior above 0 allows these observations."
        notices = Notice(text, "fit", warning=True, advice="Change a 0 in the table."), *notices
    latest = spec.outcomes[seen.codes[step - 1]] if step else ""
    return HypothesesResult(
        spec=spec,
        working=_working(spec, step, latest, now, fractions, best, likeliest),
        notices=notices,
        timeline=timeline,
        dataset=dataset,
        space=space,
        seen=seen,
        step=step,
        counts=counts,
        update=now,
        fractions=fractions,
        map=best,
        ml=likeliest,
        panels=(
            Panel("Prior", "P(h)", space.priors, tuple(map(words.number, space.priors))),
            _panel("× Likelihood", "P(D | h)", now.log_likelihoods, True, "ML", likeliest),
            _panel("= Joint", "P(D | h) P(h)", now.log_joints, True),
            _panel("→ Posterior", "P(h | D)", now.log_posteriors, False, "MAP", best),
        ),
        steps=seen.history[0],
        history=discrete.update(space.priors, space.chances, seen.history[1]).posteriors,
    )


HYPOTHESES = Mode("table", "Any problem", solve, lambda spec: NEEDS if spec.table else None)


def _from_column(dataset: Dataset, outcomes: tuple[str, ...]) -> sequence.Observations:
    places = tuple(outcomes.index(v) if v in outcomes else -1 for v in dataset.label.levels)
    return sequence.from_column(dataset, places, len(outcomes))


@remembered()
def _space(hypotheses: tuple[Hypothesis, ...], outcomes: int) -> HypothesisSpace:
    for each in hypotheses:
        if len(each.chances) != outcomes or not math.isclose(sum(each.chances), 1):
            raise InputError(
                f"{words.quoted(each.name)} needs a chance for each outcome, adding up to 1."
            )
    priors = np.array([each.prior for each in hypotheses])
    if not math.isclose(priors.sum(), 1):
        raise InputError("The priors must add up to 1. Choose “Equal priors” to start again.")
    names = tuple(each.name for each in hypotheses)
    return HypothesisSpace(names, priors, np.array([each.chances for each in hypotheses]))


def _panel(
    title: str, symbol: str, logs: Floats, fill: bool, mark: str = "", marked: tuple[int, ...] = ()
) -> Panel:
    """Make bars of `logs` (hypotheses,). With `fill` the longest is full, however improbable."""
    top = logs.max() if fill and np.isfinite(logs.max()) else 0
    texts = tuple(map(words.from_log, logs))
    return Panel(title, symbol, np.nan_to_num(np.exp(logs - top)), texts, mark, marked)


def _working(
    spec: BayesSpec,
    step: int,
    latest: str,
    now: discrete.Update,
    fractions: exact.Update | None,
    best: tuple[int, ...],
    likeliest: tuple[int, ...],
) -> Working:
    title = f"Observed: {words.clipped(latest)}" if step else "Before any observation"
    lead = best[0] if best else 0
    h = f"h_{{{lead + 1}}}"
    rule = rf"P({h} \mid D) = \frac{{P(D \mid {h})\,P({h})}}{{P(D)}}"
    if not best:
        text = "Every joint probability is 0, so the posterior is undefined."
        return Working(title, text, (rule, r"= \frac{0}{0}", formatting.equals(None)))
    top = rf"{latex.from_log(now.log_likelihoods[lead])} \times "
    top += latex.number(spec.hypotheses[lead].prior)
    answer = f"= {latex.number(now.posteriors[lead])}"
    if fractions and fractions.posteriors:
        answer = formatting.equals(fractions.posteriors[lead])
    how = (
        "Each prior is multiplied by the chance of everything seen so far, then scaled to sum to 1."
        if step
        else "With nothing seen, the posterior is the prior."
    )
    return Working(
        title,
        f"{how} {_verdict('MAP', spec, best)}; {_verdict('ML', spec, likeliest)}.",
        (rule, f"= {latex.over(top, latex.from_log(float(now.log_evidence)))}", answer),
    )


def _verdict(rule: str, spec: BayesSpec, best: tuple[int, ...]) -> str:
    if 1 < len(best) == len(spec.hypotheses):
        return f"{rule} is a tie between them all"
    names = words.listed((words.quoted(spec.hypotheses[index].name) for index in best), 3)
    return f"{rule} is a tie between {names}" if len(best) > 1 else f"{rule} is {names}"
