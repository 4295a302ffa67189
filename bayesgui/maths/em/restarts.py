"""Choosing among several starts."""

from collections.abc import Callable, Iterable

import numpy as np

from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.run import Run, Stopping

_TRIAL_ROWS = 20_000
_TRIAL_TOLERANCE = 1e-5


def rank_starts(
    data: Observations,
    starts: Iterable[Mixture],
    stopping: Stopping,
    rng: np.random.Generator,
    announce: Callable[[int], None],
) -> list[tuple[int, bool]]:
    """Each start's index and whether it collapsed: sound fits first, then by likelihood.

    Large tables are tried on a sample, to a looser tolerance.
    """
    trial = data.sample(_TRIAL_ROWS, rng)
    if trial is not data:
        stopping = Stopping(max(stopping.tolerance, _TRIAL_TOLERANCE), stopping.most_iterations)
    collapsed, scores = [], []
    for index, start in enumerate(starts):
        announce(index)
        end = Run(trial, start).trace(stopping.most_iterations, stopping)
        collapsed.append(bool(end.mixture.collapsed(trial.rows).any()))
        scores.append(end.log_likelihood / trial.rows)
    # Starts that reach one optimum tie, and keep their order whatever the rounding.
    shortfalls = np.floor((max(scores) - np.array(scores)) * 1e7)
    return [(int(index), collapsed[index]) for index in np.lexsort([shortfalls, collapsed])]
