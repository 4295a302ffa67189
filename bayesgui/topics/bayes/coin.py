"""A coin of unknown bias."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset, dataset_of
from bayesgui.datasets.selection import Needs
from bayesgui.maths.bayes.coin import Beta, Peakless, credible_intervals, log_binomial
from bayesgui.maths.bayes.exact import rational
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Fact, Listing, Report, Working, tabulated
from bayesgui.protocol.topic import Mode, Result
from bayesgui.topics.bayes import formatting, listings, sequence
from bayesgui.topics.bayes.spec import MOST_OUTCOMES, BayesSpec

QUESTION = "How biased is the coin?"
NEEDS = Needs("Bayes' rule", "positive", least_classes=1, most_classes=MOST_OUTCOMES, empty=True)

_SIDES = ("heads", "tails")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_FLAT = Beta(Fraction(1), Fraction(1))
_SAMPLES = 80  # for each of the three curves
_WHOLE_FROM = 0.25  # of the range of θ; narrower curves would be a spike on the whole of it
_CONJUGACY = Working(
    "A Beta prior gives a Beta posterior",
    "After h heads and t tails, the joint density is the likelihood times the prior's density, "
    "in which B is the Beta function. Scaled to an area of 1, it is a Beta density again.",
    (
        r"p(D, \theta) = \theta^{h} (1 - \theta)^{t} \times "
        r"\frac{\theta^{\alpha - 1} (1 - \theta)^{\beta - 1}}{B(\alpha, \beta)},",
        r"\quad \theta \mid D \sim \mathrm{Beta}(\alpha + h,\; \beta + t),",
        r"\quad P(D) = \frac{B(\alpha + h,\; \beta + t)}{B(\alpha, \beta)}",
    ),
)
_ESTIMATES = Working(
    "The estimates",
    "ML is the peak of the likelihood, and MAP is the peak of the posterior where it has one.",
    (
        r"\theta_{\mathrm{ML}} = \frac{h}{h + t},",
        r"\quad \theta_{\mathrm{MAP}} = \frac{\alpha + h - 1}{\alpha + \beta + h + t - 2},",
        r"\quad E[\theta \mid D] = \frac{\alpha + h}{\alpha + \beta + h + t}",
    ),
)


@dataclass(frozen=True, eq=False)
class Densities:
    x: Floats
    prior: Floats
    likelihood: Floats  # scaled to an area of 1
    posterior: Floats
    inside: Floats  # places within the credible interval
    over_inside: Floats
    tallest: float  # apart from where a density is unbounded
    span: tuple[float, float]  # of θ, that is worth drawing


@dataclass(frozen=True, eq=False, kw_only=True)
class CoinResult(Result[BayesSpec]):
    seen: sequence.Observations
    step: int
    heads: int
    tails: int
    prior: Beta
    posterior: Beta
    ml: Fraction | None
    map: Fraction | Peakless
    interval: tuple[float, float]
    above_half: float
    log_sequence: float  # the evidence of the tosses in their order
    log_count: float  # and in any order
    log_bayes_factor: float  # of a fair coin against the prior
    densities: Densities
    steps: Ints
    history: Floats  # (3, steps): the mean, and the interval's ends

    @property
    def event(self) -> str:
        """Return what θ is the chance of, in the table's own words if there is one."""
        return _event(self.dataset)

    def describe(self) -> Report:
        mean, (low, high) = self.posterior.mean, self.interval
        ends = " to ".join(words.measured(end, high - low) for end in self.interval)
        peakless = "every value ties" if self.map == "flat" else f"unbounded {self.map}"
        counts = _counts(self.dataset, self.heads, self.tails)
        sides = ("outcome", _SIDES), ("P(outcome | θ)", ("θ", "1 − θ"))
        meaning = [Fact("Heads stands for", self.dataset.positive)] if self.dataset else []
        return Report(
            f"What is the chance of {self.event}?" if self.dataset else QUESTION,
            givens=(
                *meaning,
                Fact("Prior of θ, the chance of heads", _written(self.prior)),
                Fact("Observations", self.seen.described(_SIDES)),
                Fact("Assumed", "tosses are independent, given θ"),
            ),
            answers=(
                Fact("Seen", ", ".join(counts)),
                Fact("Posterior", _written(self.posterior)),
                formatting.fact("ML", self.ml),
                Fact("MAP", peakless)
                if isinstance(self.map, str)
                else formatting.fact("MAP", self.map),
                formatting.fact("Mean", mean),
                Fact(f"{100 * self.spec.credible:g}% interval", ends),
                formatting.fact("Heads next", mean),
                Fact("P(θ > ½)", self.above_half),
                formatting.fact_from_log("P(this sequence)", self.log_sequence),
                formatting.fact_from_log("P(this many heads)", self.log_count),
                formatting.fact_from_log("Bayes factor for fair", self.log_bayes_factor),
            ),
            tables=(
                Listing("likelihoods", lambda: tabulated("Likelihoods", *sides), "problem"),
                Listing(listings.WORKED, self._factors, "step"),
                Listing("posterior", self._curves, None, exported=True),
                listings.history(
                    self.steps, ("mean", "interval from", "interval to"), self.history
                ),
            ),
            derivation=lambda: [_CONJUGACY, _ESTIMATES],
        )

    def _factors(self) -> Table:
        """Make a row with Bayes' rule for all θ at once, and the estimates that follow."""
        prior, posterior = self.prior, self.posterior
        likelihood = _kernel(Fraction(self.heads), Fraction(self.tails))
        joint = f"{_kernel(posterior.a - 1, posterior.b - 1)} / {_written(prior, 'B')}"
        cells = _written(prior), likelihood, joint, _written(posterior)
        return tabulated(
            "Bayes' rule",
            *((name, [cell]) for name, cell in zip(listings.FACTORS, cells, strict=True)),
            *((name, [self.report[name].text.split(" = ")[0]]) for name in ("ML", "MAP", "Mean")),
        )

    def _curves(self) -> Table:
        curves = self.densities
        places, kept = np.unique(curves.x, return_index=True)
        return tabulated(
            "Posterior",
            ("chance of heads", places),
            ("prior density", curves.prior[kept]),
            ("likelihood density", curves.likelihood[kept]),
            ("posterior density", curves.posterior[kept]),
        )


def solve(spec: BayesSpec, table: Table) -> CoinResult:
    dataset = dataset_of(table, spec.data, NEEDS) if spec.table else None
    seen = _from_column(dataset) if dataset else sequence.from_typed(spec)
    timeline = sequence.timeline(spec, len(seen.codes), "toss", "Toss")
    step, (heads, tails) = timeline.step, seen.counts(timeline.step).tolist()
    prior = Beta(rational(spec.alpha), rational(spec.beta))
    posterior, evidence = prior.updated(heads, tails), prior.log_evidence(heads, tails)
    ends = credible_intervals(
        np.array([spec.alpha + heads]), np.array([spec.beta + tails]), spec.credible
    )
    low, high = ends[:, 0].tolist()
    notices = list(seen.notices)
    if posterior.mode != "flat" and isinstance(posterior.mode, str):
        text = f"The density is unbounded {posterior.mode}, so there is no MAP. Use the mean."
        notices.insert(0, Notice(text, "fit"))
    return CoinResult(
        spec=spec,
        working=_working(dataset, prior, heads, tails, step > 0 and seen.codes[step - 1] == 0),
        notices=tuple(notices),
        timeline=timeline,
        dataset=dataset,
        seen=seen,
        step=step,
        heads=heads,
        tails=tails,
        prior=prior,
        posterior=posterior,
        ml=Fraction(heads, step) if step else None,
        map=posterior.mode,
        interval=(low, high),
        above_half=posterior.above_half(),
        log_sequence=evidence,
        log_count=evidence + log_binomial(heads, tails),
        log_bayes_factor=step * math.log(0.5) - evidence,
        densities=_densities(prior, _FLAT.updated(heads, tails), posterior, low, high),
        steps=seen.history[0],
        history=_history(seen, spec.alpha, spec.beta, spec.credible),
    )


COIN = Mode("coin", "A coin", solve, lambda spec: NEEDS if spec.table else None)


def _from_column(dataset: Dataset) -> sequence.Observations:
    sides = tuple(0 if level == dataset.positive else 1 for level in dataset.label.levels)
    return sequence.from_column(dataset, sides, len(_SIDES))


def _event(dataset: Dataset | None) -> str:
    if dataset is None:
        return _SIDES[0]
    return f"{words.clipped(dataset.label.name)} = {words.clipped(dataset.positive)}"


def _counts(dataset: Dataset | None, heads: int, tails: int) -> tuple[str, str]:
    if dataset is None:
        return words.counted(heads, "head"), words.counted(tails, "tail")
    rest, positive = map(words.quoted, dataset.sides)
    return f"{heads:,} {positive}", f"{tails:,} {rest}"


def _written(beta: Beta, name: str = "Beta") -> str:
    return f"{name}({words.exact(float(beta.a))}, {words.exact(float(beta.b))})"


def _kernel(heads: Fraction, tails: Fraction) -> str:
    """Write θ and 1 − θ raised to these powers."""

    def raised(base: str, power: Fraction) -> str:
        if power.denominator > 1:
            return f"{base}^({words.exact(float(power)).replace('-', words.MINUS)})"
        return base if power == 1 else base + str(power).translate(_SUPERSCRIPTS)

    factors = [raised(base, power) for base, power in (("θ", heads), ("(1 − θ)", tails)) if power]
    return " ".join(factors) or "1"


@remembered()
def _history(seen: sequence.Observations, alpha: float, beta: float, mass: float) -> Floats:
    a, b = (seen.history[1] + np.array([alpha, beta])).T
    return np.vstack([a / (a + b), credible_intervals(a, b, mass)])


def _densities(
    prior: Beta, likelihood: Beta, posterior: Beta, low: float, high: float
) -> Densities:
    curves = prior, likelihood, posterior
    x = np.sort(np.concatenate([[0, 1], *(curve.grid(_SAMPLES) for curve in curves)]))
    heights, inside = [curve.density(x) for curve in curves], np.linspace(low, high, _SAMPLES)
    tallest = max(
        float(y[(x > 0.02) & (x < 0.98)].max(initial=1) if min(curve.a, curve.b) < 1 else y.max())
        for curve, y in zip(curves, heights, strict=True)
    )
    over_inside, span = posterior.density(inside), _span(likelihood, posterior)
    return Densities(x, heights[0], heights[1], heights[2], inside, over_inside, tallest, span)


def _span(*curves: Beta) -> tuple[float, float]:
    """Return 0 to 1, unless five standard deviations around every mean are a small part of it."""
    a, b = np.array([(float(curve.a), float(curve.b)) for curve in curves]).T
    means, reach = a / (a + b), 5 * np.sqrt(a * b / (a + b + 1)) / (a + b)
    low, high = max(float((means - reach).min()), 0.0), min(float((means + reach).max()), 1.0)
    return (low, high) if high - low < _WHOLE_FROM else (0.0, 1.0)


def _working(
    dataset: Dataset | None, prior: Beta, heads: int, tails: int, was_heads: bool
) -> Working:
    posterior, step = prior.updated(heads, tails), heads + tails
    a, b = formatting.typeset(prior.a), formatting.typeset(prior.b)
    h, t, n = (latex.typeset(f"{count:,}") for count in (heads, tails, step))
    title = f"It lands {'heads' if was_heads else 'tails'}" if step else "Before any toss"
    rule = "Each head adds 1 to α and each tail adds 1 to β."
    if dataset:
        rest, positive = map(words.quoted, dataset.sides)
        title = f"It is {positive if was_heads else rest}" if step else "Before any row"
        rule = f"Each {positive} is a head, and adds 1 to α; each {rest} adds 1 to β."
    return Working(
        title,
        f"{rule} After {' and '.join(_counts(dataset, heads, tails))}, the chance of "
        f"{_event(dataset)} next is the posterior's mean, {formatting.decimal(posterior.mean)}.",
        (
            rf"\theta \mid D \sim \mathrm{{Beta}}({a} + {h},\; {b} + {t}),",
            rf"\quad P(\mathrm{{heads}} \mid D) = {latex.over(f'{a} + {h}', f'{a} + {b} + {n}')}",
            formatting.equals(posterior.mean),
        ),
    )
