"""The sentences and formulas of a vote among a few hypotheses."""

import math
from collections import Counter

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.maths.bayes_optimal.rules import (
    BAYES,
    GIBBS,
    MAP,
    Ensemble,
    breaks_bound,
    tight_bound,
)
from bayesgui.maths.decisions import TIE
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.topics.bayes_optimal import rules
from bayesgui.topics.bayes_optimal.spec import BayesOptimalSpec

VOTE_RULE = r"P(v \mid D) = \sum_h P(v \mid h) \, P(h \mid D)"
_MOST_TERMS = 12


def named(labels: tuple[str, ...], chances: Floats) -> str:
    """Name the label that a rule gives with these (labels,) chances, or those that tie."""
    names = [words.quoted(labels[index]) for index in np.flatnonzero(chances)]
    return names[0] if len(names) == 1 else f"a tie of {words.listed(names, 3)}"


def written_sum(terms: Floats) -> str:
    """Write out a sum, with a term that recurs over three times as a product."""
    counts = Counter(map(words.number, terms[terms > 0]))
    parts = [f"{n} × {term}" if n > 3 else " + ".join([term] * n) for term, n in counts.items()]
    return " + ".join([*parts[:_MOST_TERMS], "…"] if len(parts) > _MOST_TERMS else parts) or "0"


def expected_working(ensemble: Ensemble, rule: int) -> Working:
    """Work out one rule's expected error, term by term."""
    misses, instances = 1 - ensemble.answers[rule], len(ensemble.votes)
    costs = ["" if cost == 1 else rf"{latex.number(cost)} \times " for cost in ensemble.costs]
    terms = [
        rf"{costs[v]}{latex.number(ensemble.truth[at, v])} \times {latex.number(misses[at, v])}"
        for at, v in np.argwhere((misses > TIE) & (ensemble.truth > 0))
    ]
    total = latex.series(terms, most=_MOST_TERMS) or "0"
    mean = total if instances == 1 else rf"{latex.over(1, instances)} ({total})"
    text = (
        "It gives the likeliest label of the hypothesis with the highest posterior.",
        "It gives the label that would cost the most to miss, which with equal costs is the "
        "label with the highest vote.",
        "It asks one hypothesis, drawn from the posterior.",
    )[rule]
    formula = f"e = {mean}", f"= {latex.number(ensemble.errors[rule])}"
    return Working(rules.NAMES[rule], text, formula)


def vote_working(ensemble: Ensemble, labels: tuple[str, ...]) -> Working:
    """Say what each rule answers at the first instance, with the winning label's vote."""
    answers, best = ensemble.answers[:, 0], np.flatnonzero(ensemble.map_weights)
    winner = int(answers[BAYES].argmax())
    parts, total = ensemble.joint[0, :, winner], words.number(ensemble.votes[0, winner])
    terms = [latex.number(part) for part in parts[parts > 0][:4]]
    who = f"The MAP hypothesis, h{best[0] + 1}, says"
    if len(best) > 1:
        who = f"The {len(best)} MAP hypotheses give"
    rule = "the vote"
    formula: tuple[str, ...] = (
        VOTE_RULE,
        *([f"= {latex.series(terms)}"] if len(terms) > 1 else []),
        f"= {latex.typeset(total)}",
    )
    if ensemble.unequal:
        rule = "the vote times the cost of a miss"
        total = words.number(ensemble.miss_costs[0, winner])
        stakes = [
            rf"{latex.number(ensemble.costs[v])} \times {latex.number(ensemble.votes[0, v])}"
            for v in np.argsort(-ensemble.miss_costs[0], kind="stable")
        ]
        formula = (
            r"\max_v \; c_v \, P(v \mid D)",
            rf"= \max({latex.series(stakes, ',', 2)})",
            f"= {latex.typeset(total)}",
        )
    return Working(
        "The vote" if len(ensemble.votes) == 1 else "The vote at instance 1",
        f"{who} {named(labels, answers[MAP])}. Bayes optimal follows {rule}: "
        f"{named(labels, answers[BAYES])}, with {total}. Gibbs asks one hypothesis, drawn from "
        "the posterior.",
        formula,
    )


def errors_working(ensemble: Ensemble, trials: int, simulated: Floats) -> Working:
    """Set the (rules,) simulated errors beside the exact ones, and test the factor of two."""
    errors = ensemble.errors
    stakes, misses = (ensemble.truth * ensemble.costs)[0], 1 - ensemble.answers[GIBBS, 0]
    terms = [
        rf"{latex.number(stake, 3)} \times {latex.number(max(miss, 0), 3)}"
        for stake, miss in zip(stakes[:3], misses[:3], strict=True)
    ]
    summed = [f"= {latex.series(terms, most=2)}"] if len(ensemble.votes) == 1 else []
    cost = "c_v " if ensemble.measure == "cost" else ""
    relation = ">" if breaks_bound(errors) else r"\le"
    return Working(
        f"After {words.counted(trials, 'trial')}",
        f"Each trial draws a true hypothesis and tests the rules. Mean "
        f"{ensemble.measure}: {rules.listed(simulated)}. The exact values are "
        f"{words.listed(map(words.number, errors))}.",
        (
            rf"e_{{\mathrm{{Gibbs}}}} = \textstyle\sum_v {cost}P(v) \, P(\text{{miss }} v)",
            *summed,
            rf"= {latex.number(errors[GIBBS])} {relation} 2 \times {latex.number(errors[BAYES])}",
        ),
    )


def vote_notices(spec: BayesOptimalSpec, ensemble: Ensemble, step: int) -> list[Notice]:
    found, errors = [], ensemble.errors
    broken = {
        "nature's prior is not the learner's": not np.allclose(ensemble.nature, ensemble.posterior),
        "mistakes have unequal costs": ensemble.unequal,
        "Gibbs does not draw its label": not np.allclose(ensemble.answers[GIBBS], ensemble.votes),
    }
    reasons = [reason for reason, holds in broken.items() if holds]
    if breaks_bound(errors):
        why = words.listed(reasons) or "the priors differ slightly"
        text = f"Gibbs is more than twice as bad as Bayes optimal. The bound fails as {why}."
        found.append(Notice(text, "fit", warning=True))
    elif reasons:
        found.append(Notice(f"The bound is not promised here, as {words.listed(reasons)}.", "fit"))
    elif step and ensemble.measure == "error":
        tight = words.number(tight_bound(errors[BAYES], len(ensemble.costs)))
        text = (
            "The factor 2 is an average over targets drawn from the "
            f"learner's prior. For these labels the tight bound is {tight}."
        )
        found.append(Notice(text, "teaching"))
    if ensemble.outside:
        text = "No hypothesis gives the Bayes optimal labels: the vote is outside H."
        found.append(Notice(text, "fit"))
    totals = {"The posteriors": sum(voter.posterior for voter in spec.voters)}
    if spec.unlocked:
        totals["Nature's weights"] = sum(voter.nature for voter in spec.voters)
    found += [
        Notice(f"{name} add up to {words.number(total)}, so each is divided by that.", "data")
        for name, total in totals.items()
        if not math.isclose(total, 1, rel_tol=1e-6)
    ]
    return found
