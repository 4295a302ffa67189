"""A run of EM from one start, worked out as far as it is asked for and remembered."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.steps import expect, maximise

Reason = Literal["converged", "limit"]

_KEPT_BYTES = 16 << 20
_RECENT = 3


@dataclass(frozen=True)
class Stopping:
    tolerance: float = 1e-8  # gain in log-likelihood per row; 0 never converges
    most_iterations: int = 1000  # since the start, or since the last move by hand


@dataclass(frozen=True, eq=False)
class Trace:
    """A run seen from one iteration. Iteration 0 is the start."""

    iteration: int
    mixture: Mixture
    previous: Mixture | None
    trail: Floats  # (iterations, k, d) means up to here, thinned in very long runs
    log_likelihoods: Floats  # of every iteration asked for, later ones too
    reason: Reason | None  # why nothing follows the last of those

    @property
    def log_likelihood(self) -> float:
        return float(self.log_likelihoods[self.iteration])


class Run:
    """A cache: what `trace` returns depends only on its arguments and the start.

    Parameters are kept for every iteration while they fit in 16 MB, then for every second,
    fourth and so on; the rest are recomputed. Responsibilities are never kept.
    """

    def __init__(self, data: Observations, start: Mixture) -> None:
        self._data, self._start = data, start
        self._moves: Mapping[int, Floats] = {}
        self._scores: list[float] = []
        self._kept, self._stride = {0: start}, 1
        self._recent: dict[int, Mixture] = {}
        self._room = max(_KEPT_BYTES // (2 * start.shapes.roots.nbytes + 1024), 2)
        self._lock = threading.Lock()

    def trace(
        self,
        iteration: int,
        stopping: Stopping,
        moves: Mapping[int, Floats] | None = None,
        reach: int = 0,
        announce: Callable[[int], None] | None = None,
    ) -> Trace:
        """The run at `iteration`, or at its end if that is sooner, scored as far as `reach`.

        At each key of `moves` the means are set by hand in place of an M step.
        """
        with self._lock:
            self._adopt(moves or {})
            last, reason = self._extend(max(iteration, reach), stopping, announce)
            iteration = min(iteration, last)
            previous = self._mixture(iteration - 1) if iteration else None
            mixture = self._mixture(iteration)
            trail = [self._kept[i].means for i in sorted(self._kept) if i < iteration]
            scores = np.array(self._scores[: last + 1])
        return Trace(
            iteration, mixture, previous, np.array([*trail, mixture.means]), scores, reason
        )

    def _adopt(self, moves: Mapping[int, Floats]) -> None:
        changed = [
            i
            for i in {*moves, *self._moves}
            if not np.array_equal(moves.get(i, ()), self._moves.get(i, ()))
        ]
        if changed:
            first = min(changed)
            del self._scores[first:]
            self._kept = {i: mixture for i, mixture in self._kept.items() if i < first}
            self._recent = {i: mixture for i, mixture in self._recent.items() if i < first}
        self._moves = moves

    def _extend(
        self, target: int, stopping: Stopping, announce: Callable[[int], None] | None
    ) -> tuple[int, Reason | None]:
        origin = max(self._moves, default=0)
        least_gain, scores = stopping.tolerance * self._data.rows, self._scores
        for i in range(target + 1):
            if i == len(scores):
                if announce:
                    announce(i)
                scores.append(self._advance(i, self._mixture(i))[0])
            if i > origin and abs(scores[i] - scores[i - 1]) < least_gain:
                return i, "converged"
            if i - origin >= stopping.most_iterations:
                return i, "limit"
        return target, None

    def _mixture(self, iteration: int) -> Mixture:
        mixture = self._recent.get(iteration) or self._kept.get(iteration)
        if mixture is None:
            known = self._kept | self._recent
            first = max(i for i in known if i < iteration)
            mixture = known[first]
            for i in range(first, iteration):
                mixture = self._moved(i + 1, mixture) or self._advance(i, mixture)[1]
        return mixture

    def _moved(self, iteration: int, previous: Mixture) -> Mixture | None:
        if iteration not in self._moves:
            return None
        mixture = previous.moved(self._moves[iteration], self._data.rows, self._start)
        self._keep(iteration, mixture)
        return mixture

    def _advance(self, iteration: int, mixture: Mixture) -> tuple[float, Mixture]:
        """Score `mixture`, and find the one that follows it."""
        progress.check()
        sums = expect(self._data, mixture)
        following = self._moved(iteration + 1, mixture)
        if following is None:
            following = maximise(self._data, mixture, sums)
            self._keep(iteration + 1, following)
        return sums.log_likelihood, following

    def _keep(self, iteration: int, mixture: Mixture) -> None:
        self._recent[iteration] = mixture
        if len(self._recent) > _RECENT:
            del self._recent[next(iter(self._recent))]
        if iteration % self._stride == 0:
            self._kept[iteration] = mixture
        if len(self._kept) > self._room:
            self._stride *= 2
            self._kept = {i: kept for i, kept in self._kept.items() if i % self._stride == 0}
