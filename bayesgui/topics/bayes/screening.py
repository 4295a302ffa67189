"""The cancer test."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.maths.bayes import exact
from bayesgui.maths.bayes.screening import Screening, bits
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.protocol.topic import Result
from bayesgui.topics.bayes import figures, sequence
from bayesgui.topics.bayes.spec import BayesSpec

PEOPLE = 100_000
NAMES = ("cancer", "healthy")

_RULE = r"P(c \mid D) = \frac{P(D \mid c)\,P(c)}{P(D)}"


@dataclass(frozen=True)
class Stage:
    """The prior, or one result, and what is believed after it."""

    name: str
    ratio: str  # the prior's odds, or the result's likelihood ratio
    bits: float
    posterior: Fraction | None


@dataclass(frozen=True)
class Crowd:
    """Expected numbers among `PEOPLE`. Those who match have had the results seen so far."""

    matching: tuple[Fraction, Fraction]  # with cancer, and healthy
    others: tuple[Fraction, Fraction]
    who: str  # what those who match did, such as "test positive"
    rest: str  # and what the others did
    posterior: Fraction | None


@dataclass(frozen=True, eq=False, kw_only=True)
class ScreeningResult(Result[BayesSpec]):
    test: Screening
    step: int
    stages: tuple[Stage, ...]
    crowd: Crowd
    map: tuple[int, ...]
    ml: tuple[int, ...]
    powers: Floats  # base-10 logarithms of other priors
    curve: Floats  # the posterior at each
    tipping_points: str


def solve(spec: BayesSpec) -> ScreeningResult:
    timeline = sequence.timeline(spec, len(spec.results), "result", "Next result")
    rates = map(exact.rational, (spec.prior, spec.sensitivity, spec.false_alarm))
    tests = [Screening(next(rates), next(rates), next(rates))]
    stages = [_stage("Prior", tests[0].priors, tests[0])]
    for code in spec.results:
        last = tests[-1]
        tests.append(
            replace(last, positives=last.positives + 1 - code, negatives=last.negatives + code)
        )
        alone = replace(last, positives=1 - code, negatives=code)
        stages.append(_stage(("Positive", "Negative")[code], alone.likelihoods, tests[-1]))
    test = tests[timeline.step]
    sick, healthy = (PEOPLE * joint for joint in test.joints)
    others = PEOPLE * test.priors[0] - sick, PEOPLE * test.priors[1] - healthy
    opposite = replace(test, positives=test.negatives, negatives=test.positives)
    rest = _who(opposite) if timeline.step == 1 else "get other results"
    crowd = Crowd((sick, healthy), others, _who(test), rest, stages[timeline.step].posterior)
    marks = [exact.log(p) / math.log(10) for p in (test.prior, test.tying_prior) if p]
    powers = np.linspace(max(math.floor(min([-3.7, *marks]) - 0.2), -300), 0, 161)
    return ScreeningResult(
        spec=spec,
        working=_working(test, crowd),
        notices=_notices(test, timeline.step),
        timeline=timeline,
        test=test,
        step=timeline.step,
        stages=tuple(stages),
        crowd=crowd,
        map=exact.winners(test.joints),
        ml=exact.winners(test.likelihoods),
        powers=powers,
        curve=test.posterior_over(10**powers),
        tipping_points=_tipping_points(test),
    )


def _stage(name: str, pair: tuple[Fraction, Fraction], test: Screening) -> Stage:
    weight, posteriors = bits(pair), test.posteriors
    ratio = figures.decimal(pair[0] / pair[1]) if pair[1] else words.number(weight)
    return Stage(name, ratio, weight, posteriors[0] if posteriors else None)


def _who(test: Screening) -> str:
    seen = [(n, s) for n, s in ((test.positives, "positive"), (test.negatives, "negative")) if n]
    if not seen:
        return "are not yet tested"
    if len(seen) == 2:
        return f"get these {test.positives + test.negatives} results"
    count, side = seen[0]
    return f"test {side}" + {1: "", 2: " twice"}.get(count, f" {count} times")


def _working(test: Screening, crowd: Crowd) -> Working:
    sick, healthy = map(figures.decimal, crowd.matching)
    if not test.positives + test.negatives:
        return Working(
            "Before any test",
            f"Of {PEOPLE:,} people, {sick} have cancer (c) and {healthy} do not. "
            "With no results to go on, the posterior is the prior.",
            ("P(c)", figures.equals(test.prior)),
        )
    if crowd.posterior is None:
        text = "Nobody gets these results, with cancer (c) or without: the posterior is undefined."
    else:
        text = (
            f"Of {PEOPLE:,} people, {sick} with cancer (c) and {healthy} without it {crowd.who} "
            f"(D). So {words.percent(float(crowd.posterior))} of them have cancer. "
            f"{_verdict('MAP', test.joints)}; {_verdict('ML', test.likelihoods)}."
        )
    top = rf"{figures.typeset(test.likelihoods[0])} \times {figures.typeset(test.prior)}"
    bottom = " + ".join(map(figures.typeset, test.joints))
    formula = (_RULE, f"= {latex.over(top, bottom)}", figures.equals(crowd.posterior))
    return Working("Bayes' rule", text, formula)


def _verdict(rule: str, scores: tuple[Fraction, Fraction]) -> str:
    best = exact.winners(scores)
    return f"{rule} says {NAMES[best[0]]}" if len(best) == 1 else f"{rule} is a tie"


def _notices(test: Screening, step: int) -> tuple[Notice, ...]:
    posteriors = test.posteriors
    if posteriors is None:
        text = "These results are impossible. Remove one, or move a probability off 0 or 1."
        return (Notice(text, warning=True),)
    if step > 1:
        return (Notice("Results are taken to be independent, given the patient's true state."),)
    if test == Screening(Fraction(1, 125), Fraction(49, 50), Fraction(3, 100), 1):
        text = (
            "The handout stops at the joint probabilities and says “no cancer at all”. "
            f"The posterior is {words.percent(float(posteriors[0]))}."
        )
        return (Notice(text),)
    return ()


def _tipping_points(test: Screening) -> str:
    sentences = (
        ("MAP flips at a prior of {}.", test.tying_prior),
        ("One positive result is a tie at a false alarm rate of {}.", test.tying_false_alarm),
        ("Treating pays once a miss costs {} false alarms.", test.tying_cost),
    )
    found = [text.format(figures.both(value)) for text, value in sentences if value]
    return "\n\n".join(found) or "There are none: a hypothesis is ruled out."
