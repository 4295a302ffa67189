"""A run of EM from one start, worked out as far as it is asked for and remembered."""

import math
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, Protocol, TypeVar

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats
from bayesgui.maths.blocks import ONE_BLAS_THREAD

Reason = Literal["converged", "limit"]

_KEPT_BYTES = 16 << 20
_RECENT = 3
_UNSEEN_GAIN = 0.01  # log-likelihoods are shown to two decimals
_LONGEST_TAIL = 100  # times the last gain
TEXTBOOK_ITERATIONS = 50  # a run that will be watched leaps only once it has proved slow
CYCLE = 3  # iterations from one leap to the next
_GROWTH = 4  # of the longest leap allowed, when one of that length succeeds


class Parameters(Protocol):
    @property
    def means(self) -> Floats: ...

    @property
    def nbytes(self) -> int: ...


M = TypeVar("M", bound=Parameters)


class Steps(Protocol[M]):
    """A model's E and M steps on its data."""

    @property
    def rows(self) -> int: ...

    def iterate(self, mixture: M, /) -> tuple[float, M, float]:
        """Return the log-likelihood, the next mixture, and how far that lifts the lower bound."""

    def moved(self, mixture: M, means: Floats, start: M, /) -> M: ...

    def leap(self, path: tuple[M, ...], longest: float, /) -> tuple[M, float]:
        """Return a mixture further along three successive ones, and the step length; 1 for none."""


@dataclass(frozen=True)
class Stopping:
    tolerance: float = 1e-8  # gain in log-likelihood per row; 0 never converges
    most_iterations: int = 1000  # since the start, or since the last move by hand

    def converged(self, scores: Sequence[float], rows: int) -> bool:
        """Say whether the last of two or three `scores` gained less than the tolerance.

        Over many rows, slowly shrinking gains below it still add up to a visible shortfall. So at
        the default tolerance or tighter, their geometric sum must be small too.
        """
        gain, least = abs(scores[-1] - scores[-2]), self.tolerance * rows
        if gain >= least or self.tolerance > Stopping.tolerance or len(scores) < 3:
            return gain < least
        slowing = scores[1] - scores[0] - gain
        tail = gain / slowing if gain < _LONGEST_TAIL * slowing else _LONGEST_TAIL
        return gain * tail < max(least, _UNSEEN_GAIN)

    def within(self, other: "Stopping") -> "Stopping":
        """Return the rule that stops as soon as either would."""
        return Stopping(
            max(self.tolerance, other.tolerance), min(self.most_iterations, other.most_iterations)
        )


@dataclass(frozen=True, eq=False)
class Trace(Generic[M]):
    """A run seen from one iteration. Iteration 0 is the start."""

    iteration: int
    start: M
    mixture: M
    previous: M | None
    trail: Floats  # (iterations, k, d) means up to here, thinned in very long runs
    log_likelihoods: Floats  # of every iteration asked for, later ones too
    # The lower bound that each one's M step reached; NaN where there was no M step.
    bounds: Floats
    leapt: tuple[int, ...]  # those that a leap reached, in place of an M step
    reason: Reason | None  # why nothing follows the last of those

    @property
    def log_likelihood(self) -> float:
        return float(self.log_likelihoods[self.iteration])


class _Leap(NamedTuple):
    taken: bool
    next_longest: float


class Run(Generic[M]):
    """A cache: what `trace` returns depends only on its arguments and the start.

    Parameters are kept for every iteration while they fit in 16 MB, then for every second,
    fourth and so on; the rest are recomputed. Responsibilities are never kept.
    A `frugal` run keeps only what it needs to go on.
    """

    def __init__(self, steps: Steps[M], start: M, frugal: bool = False) -> None:
        self._steps, self.start = steps, start
        self._moves: Mapping[int, Floats] = {}
        self._leaps: Sequence[int] = ()
        self._tried: dict[int, _Leap] = {}  # by the iteration that each would reach
        self._landing: tuple[M, tuple[float, M, float]] | None = None  # a leap's, and its iteration
        self._scores: list[float] = []
        self._bounds = {0: math.nan}
        self._kept, self._stride = {0: start}, sys.maxsize if frugal else 1
        self._recent: dict[int, M] = {}
        self._room = max(_KEPT_BYTES // (start.nbytes + 1024), 2)
        self._lock = threading.Lock()

    def trace(
        self,
        iteration: int,
        stopping: Stopping,
        moves: Mapping[int, Floats] | None = None,
        reach: int = 0,
        announce: Callable[[int], None] | None = None,
        leaps: Sequence[int] = (),
    ) -> Trace[M]:
        """Return the run at `iteration`, or at its end if sooner, scored as far as `reach`.

        At each key of `moves` the means are set by hand in place of an M step. From each iteration
        in `leaps` until the next such move, a leap replaces every third M step unless it would
        lower the likelihood. A run with no tolerance never leaps.
        """
        with self._lock, ONE_BLAS_THREAD:
            self._take(moves or {}, leaps if stopping.tolerance else ())
            last, reason = self._extend(max(iteration, reach), stopping, announce)
            iteration = min(iteration, last)
            previous = self._mixture(iteration - 1) if iteration else None
            mixture = self._mixture(iteration)
            trail = [self._kept[i].means for i in sorted(self._kept) if i < iteration]
            scores = np.array(self._scores[: last + 1])
            bounds = np.array([self._bounds[i] for i in range(last + 1)])
            leapt = tuple(i for i, leap in self._tried.items() if leap.taken and i <= last)
        # The sums lose digits when a component narrows a millionfold in one step.
        bounds[1:] = bounds[1:].clip(scores[:-1], scores[1:])
        means = np.array([*trail, mixture.means])
        return Trace(iteration, self.start, mixture, previous, means, scores, bounds, leapt, reason)

    def _take(self, moves: Mapping[int, Floats], leaps: Sequence[int]) -> None:
        """Forget what follows the first difference from the last moves and leaps."""
        changed = [
            i
            for i in {*moves, *self._moves}
            if not np.array_equal(moves.get(i, ()), self._moves.get(i, ()))
        ]
        changed += [i + 1 for i in {*leaps} ^ {*self._leaps}]
        if changed:
            first = min(changed)
            del self._scores[first:]
            self._kept = {i: mixture for i, mixture in self._kept.items() if i < first}
            self._recent = {i: mixture for i, mixture in self._recent.items() if i < first}
            self._tried = {i: leap for i, leap in self._tried.items() if i < first}
        self._moves, self._leaps = moves, leaps

    def _extend(
        self, target: int, stopping: Stopping, announce: Callable[[int], None] | None
    ) -> tuple[int, Reason | None]:
        origin = max(self._moves, default=0)
        leaping = min((i for i in self._leaps if i >= origin), default=sys.maxsize)
        rows, scores = self._steps.rows, self._scores
        for i in range(target + 1):
            if i == len(scores):
                if announce:
                    announce(i)
                scores.append(self._advance(i, self._mixture(i))[0])
            # Between leaps the steps are short, and a leap may fail. So the gain that counts is
            # that of two whole cycles.
            pace, first = (min(i - leaping, 2 * CYCLE), leaping) if i > leaping else (1, origin)
            recent = [scores[j] for j in (i - 2 * pace, i - pace, i) if j >= first]
            if i > origin and stopping.converged(recent, rows):
                return i, "converged"
            if i - origin >= stopping.most_iterations:
                return i, "limit"
        return target, None

    def _mixture(self, iteration: int) -> M:
        mixture = self._recent.get(iteration) or self._kept.get(iteration)
        if mixture is None:
            known = self._kept | self._recent
            first = max(i for i in known if i < iteration)
            mixture = known[first]
            for i in range(first, iteration):
                mixture = self._moved(i + 1, mixture) or self._advance(i, mixture)[1]
        return mixture

    def _moved(self, iteration: int, previous: M) -> M | None:
        if iteration not in self._moves:
            return None
        mixture = self._steps.moved(previous, self._moves[iteration], self.start)
        self._bounds[iteration] = math.nan
        self._keep(iteration, mixture)
        return mixture

    def _advance(self, iteration: int, mixture: M) -> tuple[float, M]:
        """Score `mixture`, and find the one that follows it."""
        progress.check()
        if self._landing and self._landing[0] is mixture:
            score, following, rise = self._landing[1]
        else:
            score, following, rise = self._steps.iterate(mixture)
        if moved := self._moved(iteration + 1, mixture):
            return score, moved
        if self._leaps_after(iteration) and (
            landed := self._leap(iteration + 1, mixture, following, score)
        ):
            following, rise = landed, math.nan
        self._keep(iteration + 1, following)
        self._bounds[iteration + 1] = score + rise
        return score, following

    def _leaps_after(self, iteration: int) -> bool:
        origin = max((i for i in self._moves if i <= iteration), default=0)
        first = min((i for i in self._leaps if origin <= i < iteration), default=None)
        return first is not None and (iteration - first) % CYCLE == 1

    def _leap(self, iteration: int, last: M, following: M, score: float) -> M | None:
        """Return what to put in the place of `following`, if a leap lands above `score`."""
        before = self._tried.get(iteration - CYCLE)
        longest = before.next_longest if before else _GROWTH
        landed, length = self._steps.leap((self._mixture(iteration - 2), last, following), longest)
        taken = False
        if length > 1:
            self._landing = landed, self._steps.iterate(landed)
            taken = self._landing[1][0] >= score
            if not taken:
                longest = max(length / _GROWTH, 2)
            elif length == longest:
                longest *= _GROWTH
        self._tried[iteration] = _Leap(taken, longest)
        return landed if taken else None

    def _keep(self, iteration: int, mixture: M) -> None:
        self._recent[iteration] = mixture
        if len(self._recent) > _RECENT:
            del self._recent[next(iter(self._recent))]
        if iteration % self._stride == 0:
            self._kept[iteration] = mixture
        if len(self._kept) > self._room:
            self._stride *= 2
            self._kept = {i: kept for i, kept in self._kept.items() if i % self._stride == 0}
