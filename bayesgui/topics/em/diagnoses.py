"""The ways in which EM fails, recognised in a run and put as notices."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.caches import remembered
from bayesgui.datasets.dataset import Dataset
from bayesgui.learners.mixture_notices import degeneracies, unidentified, why_stopped
from bayesgui.maths.em.expectation import expect
from bayesgui.maths.em.families import FAMILIES, PLAIN, Locks
from bayesgui.maths.em.mixture import Mixture, even_mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.run import Run, Stopping, Trace
from bayesgui.maths.em.starts import Starts, candidate_draws
from bayesgui.maths.em.steps import MixtureSteps
from bayesgui.notices import Notice
from bayesgui.topics.em import components, fit
from bayesgui.topics.em.spec import COVARIANCES, EmSpec

_SMALL_GAIN = 1e-3  # per row; scikit-learn stops at this gain
# Rivals to a finished fit are sought briefly, on a sample, but judged on every row.
_PROBE_ROWS, _PROBE_STARTS, _PROBE = 2000, 4, Stopping(1e-4, 60)
_MOST_PROBED_ROWS = 10_000
_MOST_PROBED_ENTRIES = 5000  # k × columns²
_CLEARLY_LIKELIER, _CLEARLY_LOWER_BIC = 1.0, 10.0


def notices(
    spec: EmSpec, dataset: Dataset, run: Trace[Mixture], moved: tuple[int, ...], finished: bool
) -> Iterator[Notice]:
    """Yield what is wrong with the run so far and, once it has stopped, why it did."""
    rows = len(dataset.rows)
    searched = spec.start == "found" and not moved
    yield from degeneracies(run, rows, finished, searched)
    doubted = finished and run.reason == "converged" and not (searched and spec.sweep)
    yield from unidentified(fit.observed(spec, dataset), run.mixture)
    if doubted and not spec.labelled and not run.mixture.collapsed(rows).any():
        yield from _rivals(fit.starts_for(dataset), run.mixture, run.log_likelihood, searched)
    origin = max((iteration for iteration in moved if iteration <= run.iteration), default=0)
    yield from _plateau(run.log_likelihoods[origin : run.iteration + 1], origin, rows)
    if finished:
        yield why_stopped(spec.stopping, run)


def _plateau(scores: Floats, origin: int, rows: int) -> Iterator[Notice]:
    """Point out a plateau in the (iterations,) log-likelihoods since iteration `origin`."""
    gains = np.diff(scores) / rows
    slow = np.flatnonzero(gains < _SMALL_GAIN)
    if not len(slow):
        return
    since, gained = gains[slow[0] :], scores[-1] - scores[slow[0] + 1]
    if since.max() > 2 * _SMALL_GAIN:
        yield Notice(
            f"EM crossed a plateau: stopping at iteration {origin + slow[0] + 1:,}, which gained "
            f"under {_SMALL_GAIN} per row, would have missed {words.number(gained)}.",
            "convergence",
        )
    elif len(since) > 2 and 1e-9 < since[-3] < since[-2] < since[-1]:
        text = "This is a plateau, not a peak: the gains are small but growing."
        yield Notice(text, "convergence", advice="Keep going.")


@remembered()
def _rivals(starts: Starts, mixture: Mixture, score: float, searched: bool) -> list[Notice]:
    """Warn if a few short runs, of other families or from other starts, beat a finished fit."""
    k, columns = mixture.means.shape
    if mixture.family.locks.means or k * columns**2 > _MOST_PROBED_ENTRIES:
        return []
    # A sample would lack some values and words, and rule out the rows that have them.
    most = starts.data.rows if mixture.profiles else _PROBE_ROWS
    if most > _MOST_PROBED_ROWS:
        return []
    sample = starts.data.sample(most, np.random.default_rng(0))
    return [
        *(_other_family(starts.data, sample, mixture, score) if columns else ()),
        *(() if searched else _other_start(starts, sample, mixture, score)),
    ]


def _other_start(
    starts: Starts, sample: Observations, mixture: Mixture, score: float
) -> Iterator[Notice]:
    draws = candidate_draws(len(mixture.weights), 0, _PROBE_STARTS)
    others = [starts.drawn_mixture(draw, mixture.family) for draw in draws]
    if mixture.family.locks.covariances:
        others = [replace(start, shapes=mixture.shapes) for start in others]
    rival = _best_of(starts.data, sample, others)
    if rival and rival[1] >= score + _CLEARLY_LIKELIER:
        text = f"This is a local optimum: another start reaches {words.fixed(rival[1], 2)}."
        yield Notice(text, "fit", warning=True, advice="Try Find best fit, under Start and stop.")


def _other_family(
    data: Observations, sample: Observations, mixture: Mixture, score: float
) -> Iterator[Notice]:
    """Try each family that can take a shape which this one cannot, unless something is locked."""
    family, bics = mixture.family, {}
    sigmas = components.pooled_sigmas(mixture)
    for name in PLAIN if family.locks == Locks() else ():
        other = replace(FAMILIES[name], noise=family.noise)
        if family.includes(other):
            continue
        start = replace(even_mixture(other, mixture.means, sigmas), profiles=mixture.profiles)
        if rival := _best_of(data, sample, [start]):
            bics[name] = rival[0].bic(rival[1], data.rows)
    ours, best = mixture.bic(score, data.rows), min(bics, key=lambda n: bics[n], default=None)
    if best and bics[best] <= ours - _CLEARLY_LOWER_BIC:
        text = (
            f"{COVARIANCES[family.name]} covariance does not suit these rows: "
            f"{COVARIANCES[best].lower()} lowers the BIC by at least {int(ours - bics[best]):,}."
        )
        yield Notice(text, "fit", warning=True)


def _best_of(
    data: Observations, sample: Observations, starts: list[Mixture]
) -> tuple[Mixture, float] | None:
    """Run from each start on the sample, and return the best end with its score on all rows."""
    runs = (Run(MixtureSteps(sample, bounded=False), start, frugal=True) for start in starts)
    ends = [run.trace(_PROBE.most_iterations, _PROBE) for run in runs]
    sound = [end for end in ends if not end.mixture.collapsed(sample.rows).any()]
    if not sound:
        return None
    best = max(sound, key=lambda end: end.log_likelihood).mixture
    return best, expect(data, best).log_likelihood
