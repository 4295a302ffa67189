"""Choosing among several starts."""

from collections.abc import Callable, Iterable

import numpy as np

from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.run import Run, Stopping, Trace
from bayesgui.maths.em.steps import Gaussians

_TRIAL_ROWS = 20_000
_HEATS = Stopping(1e-4, 100)
_FINALISTS = 3
_LAP = 10  # iterations between looks at a race
_SAMPLED_TOLERANCE = 1e-5


def _unseen(data: Observations, start: Mixture) -> Run[Mixture]:
    """A run that nobody will step through."""
    return Run(Gaussians(data, bounded=False), start, frugal=True)


def climb(data: Observations, start: Mixture, stopping: Stopping) -> Trace[Mixture]:
    return _unseen(data, start).trace(stopping.most_iterations, stopping)


def race(data: Observations, start: Mixture, stopping: Stopping, rival: float) -> Trace[Mixture]:
    """As `climb`. But on a large table a crawling run is given up, unfinished, once it could not
    get below the BIC `rival` even by keeping its pace for every iteration that it has left."""
    run, most = _unseen(data, start), stopping.most_iterations
    for iteration in range(_LAP, most, _LAP) if data.rows > _TRIAL_ROWS else ():
        now = run.trace(iteration, stopping)
        pace = now.log_likelihood - now.log_likelihoods[-2]
        hope = now.mixture.bic(now.log_likelihood + pace * (most - iteration), data.rows)
        if now.reason or (pace < _SAMPLED_TOLERANCE * data.rows and hope > rival):
            return now
    return run.trace(most, stopping)


def rank_starts(
    data: Observations,
    starts: Iterable[Mixture],
    stopping: Stopping,
    rng: np.random.Generator,
    announce: Callable[[int], None],
) -> list[tuple[int, bool]]:
    """Each start's index and whether it collapsed: sound fits first, then by likelihood.

    Every start gets a short run, and the leaders go on until a few have finished sound. Large
    tables are tried on a sample, to a looser tolerance.
    """
    trial = data.sample(_TRIAL_ROWS, rng)
    finals = stopping if trial is data else stopping.within(Stopping(_SAMPLED_TOLERANCE))
    runs, scores, collapsed = list[Run[Mixture]](), dict[int, float](), dict[int, bool]()

    def run_to(index: int, rule: Stopping) -> None:
        end = runs[index].trace(rule.most_iterations, rule)
        scores[index] = end.log_likelihood / trial.rows
        collapsed[index] = bool(end.mixture.collapsed(trial.rows).any())

    def ranked() -> list[int]:
        # Starts that reach one optimum tie, and keep their order whatever the rounding.
        top = max(scores.values())
        return sorted(scores, key=lambda i: (collapsed[i], (top - scores[i]) // 1e-7))

    for index, start in enumerate(starts):
        announce(index)
        runs.append(_unseen(trial, start))
        run_to(index, stopping.within(_HEATS))
    sound = 0
    for index in ranked():
        if sound < _FINALISTS and not collapsed[index]:
            run_to(index, finals)
            sound += not collapsed[index]
    return [(index, collapsed[index]) for index in ranked()]
