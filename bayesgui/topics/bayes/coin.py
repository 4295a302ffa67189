"""A coin of unknown bias."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.maths.bayes.coin import Beta, Peakless, intervals, log_orders
from bayesgui.maths.bayes.exact import rational
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.protocol.topic import Result
from bayesgui.topics.bayes import figures, sequence
from bayesgui.topics.bayes.spec import BayesSpec

_FLAT = Beta(Fraction(1), Fraction(1))
_SAMPLES = 80  # for each of the three curves


@dataclass(frozen=True, eq=False)
class Densities:
    x: Floats
    prior: Floats
    likelihood: Floats  # scaled to an area of 1
    posterior: Floats
    inside: Floats  # places within the credible interval
    over_inside: Floats
    tallest: float  # apart from where a density is unbounded


@dataclass(frozen=True, eq=False, kw_only=True)
class CoinResult(Result[BayesSpec]):
    step: int
    heads: int
    tails: int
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


def solve(spec: BayesSpec, table: Table) -> CoinResult:
    seen = sequence.observed(spec, table)
    timeline = sequence.timeline(spec, len(seen.codes), "toss", "Toss")
    step, (heads, tails) = timeline.step, seen.counts(timeline.step).tolist()
    prior = Beta(rational(spec.alpha), rational(spec.beta))
    posterior, evidence = prior.after(heads, tails), prior.log_evidence(heads, tails)
    ends = intervals(np.array([spec.alpha + heads]), np.array([spec.beta + tails]), spec.credible)
    low, high = ends[:, 0].tolist()
    notices = list(seen.notices)
    if posterior.mode != "flat" and isinstance(posterior.mode, str):
        text = f"The density is unbounded {posterior.mode}, so there is no MAP. Use the mean."
        notices.insert(0, Notice(text))
    return CoinResult(
        spec=spec,
        working=_working(prior, heads, tails, step > 0 and seen.codes[step - 1] == 0),
        notices=tuple(notices),
        timeline=timeline,
        step=step,
        heads=heads,
        tails=tails,
        posterior=posterior,
        ml=Fraction(heads, step) if step else None,
        map=posterior.mode,
        interval=(low, high),
        above_half=posterior.above_half(),
        log_sequence=evidence,
        log_count=evidence + log_orders(heads, tails),
        log_bayes_factor=step * math.log(0.5) - evidence,
        densities=_densities(prior, _FLAT.after(heads, tails), posterior, low, high),
        steps=seen.history[0],
        history=_history(seen, spec.alpha, spec.beta, spec.credible),
    )


@remembered()
def _history(seen: sequence.Observed, alpha: float, beta: float, mass: float) -> Floats:
    a, b = (seen.history[1] + np.array([alpha, beta])).T
    return np.vstack([a / (a + b), intervals(a, b, mass)])


def _densities(
    prior: Beta, likelihood: Beta, posterior: Beta, low: float, high: float
) -> Densities:
    curves = prior, likelihood, posterior
    x = np.sort(np.concatenate([[0, 1], *(curve.bulk(_SAMPLES) for curve in curves)]))
    heights, inside = [curve.density(x) for curve in curves], np.linspace(low, high, _SAMPLES)
    tallest = max(
        float(y[(x > 0.02) & (x < 0.98)].max(initial=1) if min(curve.a, curve.b) < 1 else y.max())
        for curve, y in zip(curves, heights, strict=True)
    )
    return Densities(
        x, heights[0], heights[1], heights[2], inside, posterior.density(inside), tallest
    )


def _working(prior: Beta, heads: int, tails: int, was_heads: bool) -> Working:
    posterior, step = prior.after(heads, tails), heads + tails
    a, b = figures.typeset(prior.a), figures.typeset(prior.b)
    h, t, n = (latex.typeset(f"{count:,}") for count in (heads, tails, step))
    title = f"Toss {step:,}: {'heads' if was_heads else 'tails'}" if step else "Before any toss"
    return Working(
        title,
        f"Each head adds 1 to α and each tail adds 1 to β. After {words.counted(heads, 'head')} "
        f"and {words.counted(tails, 'tail')}, the chance of heads next is the posterior's mean, "
        f"{figures.decimal(posterior.mean)}.",
        (
            rf"\theta \mid D \sim \mathrm{{Beta}}({a} + {h},\; {b} + {t}),",
            rf"\quad P(\mathrm{{heads}} \mid D) = {latex.over(f'{a} + {h}', f'{a} + {b} + {n}')}",
            figures.equals(posterior.mean),
        ),
    )
