"""The cancer test."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data.table import Table
from bayesgui.maths.bayes import exact
from bayesgui.maths.bayes.screening import Screening, log_ratio
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Fact, Listing, Report, Working, tabulated
from bayesgui.protocol.topic import Mode, Result
from bayesgui.topics.bayes import formatting, listings, sequence
from bayesgui.topics.bayes.spec import BayesSpec

QUESTION = "Given the test, how likely is cancer?"
PEOPLE = 100_000
NAMES = ("cancer", "healthy")

_OUTCOMES = ("positive", "negative")
_RULE = r"P(c \mid D) = \frac{P(D \mid c)\,P(c)}{P(D)}"


@dataclass(frozen=True)
class Stage:
    """A stage is the prior or one result, with what is believed after it."""

    name: str
    ratio: str  # the prior's odds, or the result's likelihood ratio
    bits: float
    posterior: Fraction | None


@dataclass(frozen=True)
class Frequencies:
    """These are expected among `PEOPLE`. Those who match have had the results seen so far."""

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
    frequencies: Frequencies
    map: tuple[int, ...]
    ml: tuple[int, ...]
    powers: Floats  # base-10 logarithms of other priors
    curve: Floats  # the posterior at each

    @property
    def tipping_points(self) -> str:
        test = self.test
        sentences = (
            ("MAP flips at a prior of {}.", test.tying_prior),
            ("One positive result is a tie at a false alarm rate of {}.", test.tying_false_alarm),
            ("Treating pays once a miss costs {} false alarms.", test.tying_cost),
        )
        found = [text.format(formatting.both(value)) for text, value in sentences if value]
        return "\n\n".join(found) or "There are none: a hypothesis is ruled out."

    def describe(self) -> Report:
        test, update = self.test, self.test.update
        rates = [(rate, 1 - rate) for rate in (test.sensitivity, test.false_alarm)]
        results = ", ".join(_OUTCOMES[code] for code in self.spec.results)
        history = [[np.nan if s.posterior is None else s.posterior for s in self.stages]]
        return Report(
            QUESTION,
            givens=(
                formatting.fact("Prior of cancer", test.prior),
                formatting.fact("Chance of a positive with cancer", test.sensitivity),
                formatting.fact("Chance of a positive if healthy", test.false_alarm),
                Fact("Observations", results or "none"),
                Fact("Assumed", "results are independent, given the patient's true state"),
            ),
            answers=(
                formatting.fact("Posterior of cancer", test.posterior),
                Fact("MAP", _named(self.map)),
                Fact("ML", _named(self.ml)),
                formatting.fact("Evidence P(D)", update.evidence),
                formatting.fact("Prior at which MAP flips", test.tying_prior),
            ),
            tables=(
                listings.hypotheses(
                    NAMES, _OUTCOMES, np.array(update.priors, float), np.array(rates, float)
                ),
                *listings.worked(NAMES, lambda: listings.in_fractions(update)),
                Listing("weight of evidence", self._weights),
                listings.posterior(NAMES, lambda: listings.as_floats(update)),
                listings.history(
                    np.arange(len(self.stages)), ["P(cancer)"], np.array(history, float)
                ),
            ),
        )

    def _weights(self) -> Table:
        prior, *results = self.stages
        bits = (("+" if each.bits > 0 else "") + words.number(each.bits) for each in results)
        chances = (each.posterior for each in self.stages)
        return tabulated(
            "Weight of evidence",
            ("stage", [each.name for each in self.stages]),
            ("odds", [prior.ratio, *(f"×{each.ratio}" for each in results)]),
            ("bits", [words.number(prior.bits), *bits]),
            ("P(cancer)", ["undefined" if p is None else formatting.decimal(p) for p in chances]),
        )


def solve(spec: BayesSpec, _: Table) -> ScreeningResult:
    timeline = sequence.timeline(spec, len(spec.results), "result", "Next result")
    rates = map(exact.rational, (spec.prior, spec.sensitivity, spec.false_alarm))
    tests = [Screening(next(rates), next(rates), next(rates))]
    stages = [_stage("Prior", tests[0].update.priors, tests[0])]
    for code in spec.results:
        last = tests[-1]
        tests.append(
            replace(last, positives=last.positives + 1 - code, negatives=last.negatives + code)
        )
        alone = replace(last, positives=1 - code, negatives=code)
        stages.append(_stage(_OUTCOMES[code].capitalize(), alone.update.likelihoods, tests[-1]))
    test = tests[timeline.step]
    frequencies = _frequencies(test)
    marks = [exact.log(p) / math.log(10) for p in (test.prior, test.tying_prior) if p]
    powers = np.linspace(max(math.floor(min([-3.7, *marks]) - 0.2), -300), 0, 161)
    return ScreeningResult(
        spec=spec,
        working=_working(test, frequencies),
        notices=_notices(test, timeline.step),
        timeline=timeline,
        test=test,
        step=timeline.step,
        stages=tuple(stages),
        frequencies=frequencies,
        map=exact.argmaxes(test.update.joints),
        ml=exact.argmaxes(test.update.likelihoods),
        powers=powers,
        curve=test.posterior_over(10**powers),
    )


SCREENING = Mode("test", "The cancer test", solve)


def _stage(name: str, pair: Sequence[Fraction], test: Screening) -> Stage:
    bits = log_ratio(pair) / math.log(2)
    ratio = formatting.decimal(pair[0] / pair[1]) if pair[1] else words.number(bits)
    return Stage(name, ratio, bits, test.posterior)


def _frequencies(test: Screening) -> Frequencies:
    sick, healthy = (PEOPLE * joint for joint in test.update.joints)
    others = PEOPLE * test.prior - sick, PEOPLE * (1 - test.prior) - healthy
    opposite = replace(test, positives=test.negatives, negatives=test.positives)
    rest = _who(opposite) if test.positives + test.negatives == 1 else "get other results"
    return Frequencies((sick, healthy), others, _who(test), rest, test.posterior)


def _named(best: tuple[int, ...]) -> str:
    return NAMES[best[0]] if len(best) == 1 else "tie" if best else "undefined"


def _who(test: Screening) -> str:
    seen = [(n, s) for n, s in ((test.positives, "positive"), (test.negatives, "negative")) if n]
    if not seen:
        return "are not yet tested"
    if len(seen) == 2:
        return f"get these {test.positives + test.negatives} results"
    count, side = seen[0]
    return f"test {side}" + {1: "", 2: " twice"}.get(count, f" {count} times")


def _working(test: Screening, frequencies: Frequencies) -> Working:
    update = test.update
    sick, healthy = map(formatting.decimal, frequencies.matching)
    if not test.positives + test.negatives:
        return Working(
            "Before any test",
            f"Of {PEOPLE:,} people, {sick} have cancer (c) and {healthy} do not. "
            "With no results to go on, the posterior is the prior.",
            ("P(c)", formatting.equals(test.prior)),
        )
    if frequencies.posterior is None:
        text = "Nobody gets these results, with cancer (c) or without: the posterior is undefined."
    else:
        text = (
            f"Of {PEOPLE:,} people, {sick} with cancer (c) and {healthy} without it "
            f"{frequencies.who} (D). So {words.percent(float(frequencies.posterior))} of them "
            "have cancer. "
            f"{_verdict('MAP', update.joints)}; {_verdict('ML', update.likelihoods)}."
        )
    top = rf"{formatting.typeset(update.likelihoods[0])} \times {formatting.typeset(test.prior)}"
    bottom = " + ".join(map(formatting.typeset, update.joints))
    formula = (_RULE, f"= {latex.over(top, bottom)}", formatting.equals(frequencies.posterior))
    return Working("Bayes' rule", text, formula)


def _verdict(rule: str, scores: Sequence[Fraction]) -> str:
    best = exact.argmaxes(scores)
    return f"{rule} says {NAMES[best[0]]}" if len(best) == 1 else f"{rule} is a tie"


def _notices(test: Screening, step: int) -> tuple[Notice, ...]:
    if test.posterior is None:
        advice = "Remove one, or move a probability off 0 or 1."
        return (Notice("These results are impossible.", "fit", warning=True, advice=advice),)
    if step > 1:
        text = "Results are taken to be independent, given the patient's true state."
        return (Notice(text, "teaching"),)
    return ()
