"""One test with two results, for one of two hypotheses: the cancer test, or any other story."""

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
from bayesgui.topics.bayes.spec import BayesSpec, Story

PEOPLE = 100_000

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

    matching: tuple[Fraction, Fraction]  # under each hypothesis
    others: tuple[Fraction, Fraction]
    who: str  # what those who match did, such as "test positive"
    rest: str  # and what the others did
    posterior: Fraction | None
    story: Story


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
            ("Acting on it pays once a miss costs {} false alarms.", test.tying_cost),
        )
        found = [text.format(formatting.both(value)) for text, value in sentences if value]
        return "\n\n".join(found) or "There are none: a hypothesis is ruled out."

    def describe(self) -> Report:
        test, update, story = self.test, self.test.update, self.spec.story
        names, (first, second) = story.names, conditions(story)
        told = f"a positive stands for {story.things} that {story.results[0]}"
        rates = [(rate, 1 - rate) for rate in (test.sensitivity, test.false_alarm)]
        results = ", ".join(_OUTCOMES[code] for code in self.spec.results)
        history = [[np.nan if s.posterior is None else s.posterior for s in self.stages]]
        return Report(
            question(story),
            givens=(
                formatting.fact(f"Prior of {names[0]}", test.prior),
                formatting.fact(f"Chance of a positive {first}", test.sensitivity),
                formatting.fact(f"Chance of a positive {second}", test.false_alarm),
                *([] if story.results[0] == Story().results[0] else [Fact("Results", told)]),
                Fact("Observations", results or "none"),
                Fact("Assumed", "results are independent, given the hypothesis"),
            ),
            answers=(
                formatting.fact(f"Posterior of {names[0]}", test.posterior),
                Fact("MAP", _named(names, self.map)),
                Fact("ML", _named(names, self.ml)),
                formatting.fact("Evidence P(D)", update.evidence),
                formatting.fact("Prior at which MAP flips", test.tying_prior),
            ),
            tables=(
                listings.hypotheses(
                    names, _OUTCOMES, np.array(update.priors, float), np.array(rates, float)
                ),
                *listings.worked(names, lambda: listings.in_fractions(update)),
                Listing("weight of evidence", self._weights),
                listings.posterior(names, lambda: listings.as_floats(update)),
                listings.history(
                    np.arange(len(self.stages)), [f"P({names[0]})"], np.array(history, float)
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
            (
                f"P({self.spec.story.names[0]})",
                ["undefined" if p is None else formatting.decimal(p) for p in chances],
            ),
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
    frequencies = _frequencies(test, spec.story)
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


SCREENING = Mode("test", "One test", solve)


def question(story: Story) -> str:
    return f"Given the {story.source}, how likely is {story.names[0]}?"


def conditions(story: Story) -> list[str]:
    """Say under which hypothesis a rate holds: "with cancer", and "if healthy"."""
    pairs = zip(story.states, story.names, strict=True)
    return [f"{'with' if state.startswith('have ') else 'if'} {name}" for state, name in pairs]


def _stage(name: str, pair: Sequence[Fraction], test: Screening) -> Stage:
    bits = log_ratio(pair) / math.log(2)
    ratio = formatting.decimal(pair[0] / pair[1]) if pair[1] else words.number(bits)
    return Stage(name, ratio, bits, test.posterior)


def _frequencies(test: Screening, story: Story) -> Frequencies:
    sick, healthy = (PEOPLE * joint for joint in test.update.joints)
    others = PEOPLE * test.prior - sick, PEOPLE * (1 - test.prior) - healthy
    opposite = replace(test, positives=test.negatives, negatives=test.positives)
    rest = _who(opposite, story) if test.positives + test.negatives == 1 else "get other results"
    return Frequencies((sick, healthy), others, _who(test, story), rest, test.posterior, story)


def _named(names: Sequence[str], best: tuple[int, ...]) -> str:
    return names[best[0]] if len(best) == 1 else "tie" if best else "undefined"


def _who(test: Screening, story: Story) -> str:
    seen = [
        (n, s) for n, s in zip((test.positives, test.negatives), story.results, strict=True) if n
    ]
    if not seen:
        return "are not yet tested"
    if len(seen) == 2:
        return f"get these {test.positives + test.negatives} results"
    count, side = seen[0]
    return side + {1: "", 2: " twice"}.get(count, f" {count} times")


def _working(test: Screening, frequencies: Frequencies) -> Working:
    update, story = test.update, frequencies.story
    first, second = story.states
    sick, healthy = map(formatting.decimal, frequencies.matching)
    if not test.positives + test.negatives:
        return Working(
            "Before any test",
            f"Of {PEOPLE:,} {story.things}, {sick} {first} (c) and {healthy} {second}. "
            "With no results to go on, the posterior is the prior.",
            ("P(c)", formatting.equals(test.prior)),
        )
    if frequencies.posterior is None:
        text = "Neither hypothesis allows these results, so the posterior is undefined."
    else:
        matching = formatting.decimal(sum(frequencies.matching, Fraction(0)))
        text = (
            f"Of {PEOPLE:,} {story.things}, {matching} {frequencies.who} (D): {sick} {first} (c) "
            f"and {healthy} {second}. "
            f"So {words.percent(float(frequencies.posterior))} of them {first}. "
            f"{_verdict('MAP', story, update.joints)}; {_verdict('ML', story, update.likelihoods)}."
        )
    top = rf"{formatting.typeset(update.likelihoods[0])} \times {formatting.typeset(test.prior)}"
    bottom = " + ".join(map(formatting.typeset, update.joints))
    formula = (_RULE, f"= {latex.over(top, bottom)}", formatting.equals(frequencies.posterior))
    return Working("Bayes' rule", text, formula)


def _verdict(rule: str, story: Story, scores: Sequence[Fraction]) -> str:
    best = exact.argmaxes(scores)
    return f"{rule} says {story.names[best[0]]}" if len(best) == 1 else f"{rule} is a tie"


def _notices(test: Screening, step: int) -> tuple[Notice, ...]:
    if test.posterior is None:
        advice = "Remove one, or move a probability off 0 or 1."
        return (Notice("These results are impossible.", "fit", warning=True, advice=advice),)
    if step > 1:
        text = "Results are taken to be independent, given the hypothesis."
        return (Notice(text, "teaching"),)
    return ()
