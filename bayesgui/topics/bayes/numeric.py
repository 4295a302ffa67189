"""Any problem whose hypotheses are numbers, under a named likelihood."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.maths.bayes import discrete, exact, families
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Fact, Listing, Report, Working, tabulated
from bayesgui.protocol.topic import END
from bayesgui.topics.bayes import formatting, listings, ranges, sequence
from bayesgui.topics.bayes.belief import ASSUMED, MOST_EXACT, QUESTION, ProblemResult, believe
from bayesgui.topics.bayes.spec import BayesSpec, Likelihood, Numeric

ESTIMATES = "estimates of h"

_MOST_EXACT_TRIALS = 300  # in all the observations together
_DENSITIES = Notice("These likelihoods are densities, so they and P(D) may exceed 1.", "teaching")


@dataclass(frozen=True)
class Family:
    title: str
    meaning: str  # what an observation x is, with the fields of `Numeric` in braces
    formula: str
    example: Numeric
    logs: Callable[[Numeric, Floats, Floats, Ints], Floats]  # as in `maths.bayes.families`
    allows: Callable[[Floats], bool] = lambda values: True
    values: str = ""  # the values of h that it allows
    counts: Callable[[Numeric], tuple[int, float]] | None = None  # the span of whole observations


FAMILIES: dict[Likelihood, Family] = {
    "uniform": Family(
        "Uniform on 1 to h",
        "x is one of the whole numbers from 1 to h, all equally likely",
        r"P(x \mid h) = \frac{1}{h} \text{ if } x \leq h, \text{ else } 0",
        Numeric(),
        lambda _, *data: families.uniform(*data),
        lambda values: _whole(values, 1, math.inf),
        "whole numbers from 1 up",
        lambda _: (1, math.inf),
    ),
    "binomial": Family(
        "Binomial, chance h",
        "x counts the successes in n = {trials} trials, each with the chance h",
        r"P(x \mid h) = \binom{n}{x} h^x (1 - h)^{n - x}",
        Numeric("0 to 1 by 0.25", observations=(7,)),
        lambda given, h, x, steps: families.binomial(h, x, steps, given.trials),
        lambda values: bool(values.min() >= 0 and values.max() <= 1),
        "from 0 to 1",
        lambda given: (0, given.trials),
    ),
    "poisson": Family(
        "Poisson, mean h",
        "x is a Poisson count with the mean h",
        r"P(x \mid h) = \frac{h^x e^{-h}}{x!}",
        Numeric("0.1 to 10 by 0.1", observations=(3, 5, 2)),
        lambda _, *data: families.poisson(*data),
        lambda values: bool(values.min() >= 0),
        "0 or more",
        lambda _: (0, math.inf),
    ),
    "gaussian": Family(
        "Gaussian, mean h",
        "x is Gaussian, with the mean h and the standard deviation σ = {sigma}",
        r"p(x \mid h) = \frac{1}{\sqrt{2\pi}\,\sigma} e^{-(x - h)^2 / 2\sigma^2}",
        Numeric("0 to 10 by 0.05", observations=(4.2, 5.9, 5.1)),
        lambda given, h, x, steps: families.gaussian(h, x, steps, given.sigma),
    ),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class NumericResult(ProblemResult):
    values: Floats  # (hypotheses,), rising
    mean: Fraction | float
    summaries: Floats  # (3, steps): the posterior's mean, and the ends of its interval

    @property
    def interval(self) -> tuple[float, float]:
        tail = (1 - self.spec.credible) / 2
        return self._quantile(tail), self._quantile(1 - tail)

    def describe(self) -> Report:
        given, family = self.spec.numeric, FAMILIES[self.spec.likelihood]
        meaning = family.meaning.format(trials=given.trials, sigma=formatting.typed(given.sigma))
        priors = given.priors if given.priors == ranges.EQUAL else f"in the ratio {given.priors}"
        titles = [f"P({name})" for name in self.names] if self.few else ["mean", "from", "to"]
        rule = Working("The likelihood of one observation", f"Here {meaning}.", (family.formula,))
        return Report(
            QUESTION,
            givens=(
                Fact("Values of h", given.values),
                Fact("Priors", priors),
                Fact("Likelihood", meaning),
                Fact("Observations", ranges.listed(given.observations) or "none"),
                ASSUMED,
            ),
            answers=(*self.answers(), *self._estimates()),
            tables=(
                *self.tables(),
                Listing(ESTIMATES, self._estimates_table, None),
                listings.history(
                    self.steps, titles, self.history.T if self.few else self.summaries
                ),
            ),
            derivation=lambda: (rule,),
        )

    def _quantile(self, share: float) -> float:
        return float(families.quantile(self.values, self.update.posteriors, share))

    def _estimates(self) -> list[Fact]:
        names = "Posterior mean", "Posterior median", "Credible interval"
        if not self.map:
            return [Fact(name, "undefined") for name in names]
        median, ends = self._quantile(0.5), " to ".join(map(ranges.written, self.interval))
        spread = float(np.sqrt(self.update.posteriors @ (self.values - float(self.mean)) ** 2))
        mean = self.mean
        return [
            Fact(names[0], mean, words.measured(mean, spread) if isinstance(mean, float) else ""),
            Fact(names[1], median, ranges.written(median)),
            Fact(names[2], f"{ends} ({100 * self.spec.credible:.4g}%)"),
        ]

    def _estimates_table(self) -> Table:
        def value(best: tuple[int, ...]) -> str:
            if len(best) == 1:
                return ranges.written(float(self.values[best[0]]))
            return f"{len(best):,} values tie" if best else "undefined"

        texts = [value(self.map), value(self.ml), *(fact.text for fact in self._estimates())]
        names = ["MAP", "ML", "mean", "median", "credible interval"]
        return tabulated("Estimates", ("estimate", names), ("h", texts))


def solve(spec: BayesSpec) -> NumericResult:
    given, family = spec.numeric, FAMILIES[spec.likelihood]
    found, seen = ranges.candidates(given.values, given.priors), np.array(given.observations, float)
    _check(family, given, found.values, seen)
    timeline = sequence.timeline(spec, len(seen), "observation", "Observe")
    step = timeline.step
    now = discrete.weighed(
        found.priors, family.logs(given, found.values, seen, np.array([step]))[0]
    )
    fractions = _exactly(spec, found, step)
    belief = believe(found.names, found.priors, now, fractions, spec.actions)
    mean: Fraction | float = float(now.posteriors @ found.values)
    if found.fractions and fractions and fractions.posteriors:
        mean = exact.mean(found.fractions[0], fractions.posteriors)
    lead = latex.typeset(ranges.written(float(found.values[belief.map[0] if belief.map else 0])))
    steps, history, summaries = _history(spec.likelihood, given, spec.credible)
    latest = ranges.written(given.observations[step - 1]) if step else None
    return NumericResult(
        spec=spec,
        working=belief.explained(latest, f"h = {lead}"),
        notices=(
            *belief.impossible("Widen the values of h."),
            *([] if family.counts else [_DENSITIES]),
        ),
        timeline=timeline,
        step=step,
        steps=steps,
        history=history,
        values=found.values,
        mean=mean,
        summaries=summaries,
        **vars(belief),
    )


def with_likelihood(spec: BayesSpec, likelihood: Likelihood) -> BayesSpec:
    """Start from the likelihood's own example, since values mean something else under each."""
    example = FAMILIES[likelihood].example if likelihood in FAMILIES else spec.numeric
    fresh = replace(spec.for_another_table(), table="", step=END, actions=())
    return replace(fresh, likelihood=likelihood, numeric=example)


def with_values(spec: BayesSpec, text: str) -> BayesSpec:
    """Priors and losses that were typed for other values go."""
    values, given = ranges.read_values(text), spec.numeric
    try:
        ranges.read_weights(given.priors, values)
    except InputError:
        given = replace(given, priors=ranges.EQUAL)
    actions = tuple(action for action in spec.actions if len(action.losses) == len(values))
    return replace(spec, numeric=replace(given, values=" ".join(text.split())), actions=actions)


def with_priors(spec: BayesSpec, text: str) -> BayesSpec:
    equal = len(set(ranges.read_weights(text, ranges.read_values(spec.numeric.values)))) == 1
    priors = ranges.EQUAL if equal else " ".join(text.split())
    return replace(spec, numeric=replace(spec.numeric, priors=priors))


def with_observations(spec: BayesSpec, text: str) -> BayesSpec:
    observations = ranges.read_observations(text)
    given = replace(spec.numeric, observations=observations)
    return replace(spec, numeric=given, step=len(observations))


def _whole(numbers: Floats, least: int, most: float) -> bool:
    return bool(np.all((numbers == np.floor(numbers)) & (least <= numbers) & (numbers <= most)))


def _check(family: Family, given: Numeric, values: Floats, seen: Floats) -> None:
    if not family.allows(values):
        raise InputError(f"Under this likelihood the values of h must be {family.values}.")
    if family.counts and not _whole(seen, *family.counts(given)):
        least, most = family.counts(given)
        span = f"from {least} up" if most == math.inf else f"from {least} to {most:,}"
        raise InputError(f"Under this likelihood the observations must be whole numbers {span}.")


def _exactly(spec: BayesSpec, found: ranges.Candidates, step: int) -> exact.Update | None:
    if found.fractions is None or step > MOST_EXACT:
        return None
    (values, priors), trials = found.fractions, spec.numeric.trials
    seen = list(map(int, spec.numeric.observations[:step]))
    if spec.likelihood == "uniform":
        return exact.Update(priors, tuple(families.exact_uniform(h, seen) for h in values))
    if spec.likelihood == "binomial" and step * trials <= _MOST_EXACT_TRIALS:
        return exact.Update(priors, tuple(families.exact_binomial(h, seen, trials) for h in values))
    return None


@remembered()
def _history(likelihood: Likelihood, given: Numeric, mass: float) -> tuple[Ints, Floats, Floats]:
    """Return the steps that are kept, the posterior at each, and its mean and interval."""
    found, seen = ranges.candidates(given.values, given.priors), np.array(given.observations, float)
    steps = discrete.kept_steps(len(seen))
    logs = FAMILIES[likelihood].logs(given, found.values, seen, steps)
    posteriors = discrete.weighed(found.priors, logs).posteriors
    ends = (families.quantile(found.values, posteriors, (1 + side * mass) / 2) for side in (-1, 1))
    return steps, posteriors, np.array([posteriors @ found.values, *ends])
