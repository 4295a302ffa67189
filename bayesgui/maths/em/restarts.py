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
_SAMPLED_TOLERANCE = 1e-5


def climb(data: Observations, start: Mixture, stopping: Stopping) -> Trace[Mixture]:
    """The end of a run that nobody will step through."""
    return Run(Gaussians(data, bounded=False), start).trace(stopping.most_iterations, stopping)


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
    steps = Gaussians(trial, bounded=False)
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
        runs.append(Run(steps, start, frugal=True))
        run_to(index, stopping.within(_HEATS))
    sound = 0
    for index in ranked():
        if sound < _FINALISTS and not collapsed[index]:
            run_to(index, finals)
            sound += not collapsed[index]
    return [(index, collapsed[index]) for index in ranked()]
