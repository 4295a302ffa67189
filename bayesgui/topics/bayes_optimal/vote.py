"""Solving a vote among a few hypotheses."""

import math
from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.errors import InputError
from bayesgui.maths.bayes_optimal.rules import (
    BAYES,
    GIBBS,
    MAP,
    Contest,
    breaks_bound,
    ratios,
    tight_bound,
)
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.protocol.topic import Result, Timeline
from bayesgui.topics.bayes_optimal import rules
from bayesgui.topics.bayes_optimal.spec import MOST_LABELS, BayesOptimalSpec

TRIALS = (0, 1, 3, 10, 30, 100, 300, 1000, 3000, 10_000)  # at each step

_PLOTTED = np.unique(np.append(np.geomspace(1, TRIALS[-1], 120).astype(int), TRIALS[1:]))


@dataclass(frozen=True, eq=False, kw_only=True)
class VoteResult(Result[BayesOptimalSpec]):
    labels: tuple[str, ...]
    contest: Contest
    ratios: Floats
    bound: float  # twice the Bayes optimal error
    trials: int
    counts: Floats  # the numbers of trials at which the simulation is drawn
    running: Floats  # (rules, counts)
    simulated: Floats | None

    def answer(self, rule: int) -> str:
        """A rule's label at each instance."""
        answers = self.contest.answers[rule]
        each = [self._answer(rule, shares) for shares in answers]
        return each[0] if np.all(answers.max(axis=1) < 1) else ", ".join(each)

    def _answer(self, rule: int, shares: Floats) -> str:
        given = np.flatnonzero(shares)
        if len(given) == 1:
            return words.clipped(self.labels[given[0]], 8 // len(self.contest.votes) + 1)
        return "drawn" if rule == GIBBS else "tie"


def labels_of(spec: BayesOptimalSpec) -> tuple[str, ...]:
    named = (label for voter in spec.voters for said in voter.says for label, _ in said)
    return tuple(dict.fromkeys(named))


def costs_of(spec: BayesOptimalSpec) -> dict[str, float]:
    given = dict(spec.costs)
    return {label: given.get(label, 1.0) for label in labels_of(spec)}


def solve(spec: BayesOptimalSpec) -> VoteResult:
    labels, step = labels_of(spec), min(spec.step, len(TRIALS) - 1)
    contest, trials = _contest(spec, labels), TRIALS[step]
    running = contest.simulate(TRIALS[-1], np.random.default_rng(spec.seed))
    simulated = running[:, trials - 1] if trials else None
    caption = words.counted(trials, "trial") if trials else "No trials yet"
    return VoteResult(
        spec=spec,
        working=_vote(contest, labels)
        if simulated is None
        else _errors(contest, trials, simulated),
        notices=tuple(_notices(spec, contest, step)),
        timeline=Timeline(step, len(TRIALS) - 1, trials == TRIALS[-1], caption, "Simulate"),
        labels=labels,
        contest=contest,
        ratios=ratios(contest.errors),
        bound=2 * float(contest.errors[BAYES]),
        trials=trials,
        counts=_PLOTTED.astype(float),
        running=running[:, _PLOTTED - 1],
        simulated=simulated,
    )


def _contest(spec: BayesOptimalSpec, labels: tuple[str, ...]) -> Contest:
    if len(labels) > MOST_LABELS:
        raise InputError(f"There are {len(labels):,} labels, and the limit is {MOST_LABELS}.")
    if len({len(voter.says) for voter in spec.voters}) > 1:
        raise InputError("Every hypothesis needs a prediction for every instance.")
    says = np.zeros((len(spec.voters[0].says), len(spec.voters), len(labels)))
    for index, voter in enumerate(spec.voters):
        for instance, said in enumerate(voter.says):
            for label, share in said:
                says[instance, index, labels.index(label)] += share
    posterior = _shares(np.array([voter.posterior for voter in spec.voters]), "posterior")
    nature = np.array([voter.nature for voter in spec.voters])
    return Contest(
        posterior,
        _shares(nature, "weight of nature's") if spec.unlocked else posterior,
        _shares(says, "share of a prediction"),
        np.array(list(costs_of(spec).values())),
        spec.likeliest,
    )


def _shares(weights: Floats, what: str) -> Floats:
    totals = weights.sum(axis=-1, keepdims=True)
    if not totals.all():
        raise InputError(f"Every {what} is zero; make at least one larger.")
    shares: Floats = weights / totals
    return shares


def _named(labels: tuple[str, ...], shares: Floats) -> str:
    names = [words.quoted(labels[index]) for index in np.flatnonzero(shares)]
    return names[0] if len(names) == 1 else f"a tie of {words.listed(names, 3)}"


def _vote(contest: Contest, labels: tuple[str, ...]) -> Working:
    answers, favourites = contest.answers[:, 0], np.flatnonzero(contest.favourites)
    winner = int(answers[BAYES].argmax())
    parts, total = contest.parts[0, :, winner], words.number(contest.votes[0, winner])
    terms = [latex.number(part) for part in parts[parts > 0][:4]]
    who = f"The MAP hypothesis, h{favourites[0] + 1}, says"
    if len(favourites) > 1:
        who = f"The {len(favourites)} MAP hypotheses give"
    rule = "the vote"
    formula: tuple[str, ...] = (
        r"P(v \mid D) = \sum_h P(v \mid h) \, P(h \mid D)",
        *([f"= {latex.series(terms)}"] if len(terms) > 1 else []),
        f"= {latex.typeset(total)}",
    )
    if contest.unequal:
        rule, total = "the vote times the cost of a miss", words.number(contest.stakes[0, winner])
        stakes = [
            rf"{latex.number(contest.costs[v])} \times {latex.number(contest.votes[0, v])}"
            for v in np.argsort(-contest.stakes[0], kind="stable")
        ]
        formula = (
            r"\max_v \; c_v \, P(v \mid D)",
            rf"= \max({latex.series(stakes, ',', 2)})",
            f"= {latex.typeset(total)}",
        )
    return Working(
        "The vote" if len(contest.votes) == 1 else "The vote at instance 1",
        f"{who} {_named(labels, answers[MAP])}. Bayes optimal follows {rule}: "
        f"{_named(labels, answers[BAYES])}, with {total}. Gibbs asks one hypothesis, drawn from "
        "the posterior.",
        formula,
    )


def _errors(contest: Contest, trials: int, simulated: Floats) -> Working:
    errors, costly = contest.errors, bool(np.any(contest.costs != 1))
    stakes, misses = (contest.truth * contest.costs)[0], 1 - contest.answers[GIBBS, 0]
    terms = [
        rf"{latex.number(stake, 3)} \times {latex.number(max(miss, 0), 3)}"
        for stake, miss in zip(stakes[:3], misses[:3], strict=True)
    ]
    spelled = [f"= {latex.series(terms, most=2)}"] if len(contest.votes) == 1 else []
    relation = ">" if breaks_bound(errors) else r"\le"
    found = (f"{name} {words.number(e)}" for name, e in zip(rules.NAMES, simulated, strict=True))
    return Working(
        f"After {words.counted(trials, 'trial')}",
        f"Each trial draws a true hypothesis and tests the rules. Mean "
        f"{'cost' if costly else 'error'}: {words.listed(found)}. The exact values are "
        f"{words.listed(map(words.number, errors))}.",
        (
            r"e_{\mathrm{Gibbs}} = \textstyle\sum_v "
            + "c_v " * costly
            + r"P(v) \, P(\text{miss } v)",
            *spelled,
            rf"= {latex.number(errors[GIBBS])} {relation} 2 \times {latex.number(errors[BAYES])}",
        ),
    )


def _notices(spec: BayesOptimalSpec, contest: Contest, step: int) -> list[Notice]:
    found, errors = [], contest.errors
    broken = {
        "nature's prior is not the learner's": not np.allclose(contest.nature, contest.posterior),
        "mistakes have unequal costs": contest.unequal,
        "Gibbs does not draw its label": not np.allclose(contest.answers[GIBBS], contest.votes),
    }
    reasons = [reason for reason, holds in broken.items() if holds]
    if breaks_bound(errors):
        why = words.listed(reasons) or "the priors differ slightly"
        text = f"Gibbs is more than twice as bad as Bayes optimal. The bound fails as {why}."
        found.append(Notice(text, warning=True))
    elif reasons:
        found.append(Notice(f"The bound is not promised here, as {words.listed(reasons)}."))
    elif step and np.all(contest.costs == 1):
        tight = words.number(tight_bound(errors[BAYES], len(contest.costs)))
        text = (
            "The handout omits that the factor 2 is an average over targets drawn from the "
            f"learner's prior. For these labels the tight bound is {tight}."
        )
        found.append(Notice(text))
    if contest.outside:
        found.append(Notice("No hypothesis gives the Bayes optimal labels: the vote is outside H."))
    elif not step and not reasons:
        found.append(Notice("The handout says that the rule chooses a hypothesis; it is a label."))
    totals = {"The posteriors": sum(voter.posterior for voter in spec.voters)}
    if spec.unlocked:
        totals["Nature's weights"] = sum(voter.nature for voter in spec.voters)
    found += [
        Notice(f"{name} add up to {words.number(total)}, so each is divided by that.")
        for name, total in totals.items()
        if not math.isclose(total, 1, rel_tol=1e-6)
    ]
    return found
