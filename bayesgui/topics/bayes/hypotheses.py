"""Any problem: a table of hypotheses, and a sequence of outcomes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.maths.bayes import discrete, exact
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.protocol.topic import Result
from bayesgui.topics.bayes import edits, figures, sequence
from bayesgui.topics.bayes.spec import BayesSpec, Hypothesis

_MOST_EXACT = 12  # observations whose posterior is worked out as a fraction too


@dataclass(frozen=True, eq=False)
class Panel:
    """One factor of Bayes' rule, for every hypothesis."""

    title: str
    symbol: str
    lengths: Floats  # of the bars, from 0 to 1
    texts: tuple[str, ...]
    mark: str = ""
    marked: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Problem:
    priors: Floats
    chances: Floats  # (hypotheses, outcomes)


@dataclass(frozen=True, eq=False, kw_only=True)
class HypothesesResult(Result[BayesSpec]):
    problem: Problem
    step: int
    counts: Ints
    update: discrete.Update
    map: tuple[int, ...]
    ml: tuple[int, ...]
    panels: tuple[Panel, ...]
    next_chances: Floats
    steps: Ints
    history: Floats  # (steps, hypotheses) posteriors


def solve(spec: BayesSpec, table: Table) -> HypothesesResult:
    problem, seen = _problem(spec.hypotheses, len(spec.outcomes)), sequence.observed(spec, table)
    timeline = sequence.timeline(spec, len(seen.codes), "observation", "Observe")
    step, counts = timeline.step, seen.counts(timeline.step)
    now = discrete.update(problem.priors, problem.chances, counts)
    best, likeliest = discrete.winners(now.log_joints), discrete.winners(now.log_likelihoods)
    notices = list(seen.notices)
    if not best:
        text = (
            "No hypothesis with a prior above 0 allows these observations. Change a 0 in the table."
        )
        notices.insert(0, Notice(text, warning=True))
    latest = spec.outcomes[seen.codes[step - 1]] if step else ""
    priors = tuple(map(words.number, problem.priors))
    return HypothesesResult(
        spec=spec,
        working=_working(spec, step, latest, counts, now, best, likeliest),
        notices=tuple(notices),
        timeline=timeline,
        problem=problem,
        step=step,
        counts=counts,
        update=now,
        map=best,
        ml=likeliest,
        panels=(
            Panel("Prior", "P(h)", problem.priors, priors),
            _panel("× Likelihood", "P(D | h)", now.log_likelihoods, True, "ML", likeliest),
            _panel("= Joint", "P(D | h) P(h)", now.log_joints, True),
            _panel("→ Posterior", "P(h | D)", now.log_posteriors, False, "MAP", best),
        ),
        next_chances=now.posteriors @ problem.chances,
        steps=seen.history[0],
        history=discrete.update(problem.priors, problem.chances, seen.history[1]).posteriors,
    )


@remembered()
def _problem(hypotheses: tuple[Hypothesis, ...], outcomes: int) -> Problem:
    for each in hypotheses:
        if len(each.chances) != outcomes or not math.isclose(sum(each.chances), 1):
            raise InputError(
                f"{words.quoted(each.name)} needs a chance for each outcome, adding up to 1."
            )
    priors = np.array([each.prior for each in hypotheses])
    if not math.isclose(priors.sum(), 1):
        raise InputError("The priors must add up to 1. Choose “Equal priors” to start again.")
    return Problem(priors, np.array([each.chances for each in hypotheses]))


def _panel(
    title: str, symbol: str, logs: Floats, fill: bool, mark: str = "", marked: tuple[int, ...] = ()
) -> Panel:
    """With `fill`, the longest bar fills the panel, since long sequences are all improbable."""
    top = logs.max() if fill and np.isfinite(logs.max()) else 0
    texts = tuple(map(words.from_log, logs))
    return Panel(title, symbol, np.nan_to_num(np.exp(logs - top)), texts, mark, marked)


def _working(
    spec: BayesSpec,
    step: int,
    latest: str,
    counts: Ints,
    now: discrete.Update,
    best: tuple[int, ...],
    likeliest: tuple[int, ...],
) -> Working:
    title = f"Observation {step:,}: {words.clipped(latest)}" if step else "Before any observation"
    lead = best[0] if best else 0
    h = f"h_{{{lead + 1}}}"
    rule = rf"P({h} \mid D) = \frac{{P(D \mid {h})\,P({h})}}{{P(D)}}"
    if not best:
        text = "Every joint probability is 0, so the posterior is undefined."
        return Working(title, text, (rule, r"= \frac{0}{0}", figures.equals(None)))
    top = rf"{latex.from_log(now.log_likelihoods[lead])} \times "
    top += latex.number(spec.hypotheses[lead].prior)
    answer = f"= {latex.number(now.posteriors[lead])}"
    if step <= _MOST_EXACT and (posteriors := _exact(spec.hypotheses, counts.tolist())):
        answer = figures.equals(posteriors[lead])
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


def _exact(hypotheses: Sequence[Hypothesis], counts: list[int]) -> tuple[Fraction, ...] | None:
    return exact.normalised(
        [
            exact.rational(each.prior) * exact.likelihood(edits.shares(each.chances), counts)
            for each in hypotheses
        ]
    )


def _verdict(rule: str, spec: BayesSpec, best: tuple[int, ...]) -> str:
    if 1 < len(best) == len(spec.hypotheses):
        return f"{rule} is a tie between them all"
    names = words.listed((words.quoted(spec.hypotheses[index].name) for index in best), 3)
    return f"{rule} is {'a tie between ' * (len(best) > 1)}{names}"
