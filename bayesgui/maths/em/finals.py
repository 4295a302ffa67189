"""The last part of a search: exact runs on ever larger samples, until one is left on every row."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats
from bayesgui.maths.em.assessment import cell_log_likelihood, cells_matter, certainty
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.rows import responsibilities
from bayesgui.maths.em.run import CYCLE, Run, Stopping, Trace
from bayesgui.maths.em.sampling import Sample, Sampler
from bayesgui.maths.em.starts import Starts
from bayesgui.maths.em.steps import MixtureSteps

_FIRST_ROWS, _GROWTH = 12_000, 8
_SAMPLED = Stopping(1e-6, 100)
_BRIEF = 13  # iterations
_HORIZON = 10  # a run is left if this many more gains like its last would not bring it level
_CHANCE = 8  # times what a parameter usually flatters
_ALIKE = 0.05  # in standard deviations of the means, and parts of the weights
_TIE = 5e-5  # nats; no rounding breaks a tie


@dataclass(frozen=True, eq=False)
class Finalist:
    """An exact run, as far as it was taken. On a sample, its figures are for the whole table."""

    sample: Sample
    run: Run[Mixture]
    end: Trace[Mixture]
    leaps: tuple[int, ...]  # as the run was given them
    sigmas: Floats | None = None  # of the start, if that has only these and equal weights

    @property
    def mixture(self) -> Mixture:
        return self.end.mixture

    @property
    def k(self) -> int:
        return len(self.mixture.weights)

    @property
    def bic(self) -> float:
        flattery = self.sample.flattery(self.mixture.free_parameters)
        return self.mixture.bic(self.end.log_likelihood - flattery, self.sample.data.total)

    @cached_property
    def score(self) -> float:
        """Return minus half the BIC of the cells as recorded, by which fits are compared."""
        data, score = self.sample.data, -self.bic / 2
        if cells_matter(data, self.mixture):
            score += cell_log_likelihood(data, self.mixture) - self.end.log_likelihood
        return score

    @cached_property
    def doubt(self) -> float:
        return certainty(self.sample.data, self.mixture).doubt

    @property
    def icl(self) -> float:
        return self.bic + 2 * self.doubt

    @cached_property
    def eligible(self) -> bool:
        """Say whether every component has rows enough to win, of those that the run has seen."""
        (data, own), mixture = (self.sample.data, self.sample.own_rows), self.mixture
        rows = mixture.weights * data.total
        needed = mixture.family.rows_to_win(data.columns, data.total) - 0.5
        if own is not None and rows.min() < 2 * needed * (self.sample.unseen + 1):
            rows = responsibilities(data, mixture)[: len(rows)] @ own
        return bool(rows.min() >= needed)

    @property
    def finished(self) -> bool:
        return self.end.reason is not None and not self.sample.unseen

    def may_beat(self, best: "Finalist") -> bool:
        """Say whether it may yet win, by going on or on more rows."""
        if self.eligible != best.eligible:
            return self.eligible
        ours, theirs = self.mixture.free_parameters, best.mixture.free_parameters
        # A sample's weights also magnify any chance find of the other's extra parameters.
        hope = self.sample.margin(ours) + _CHANCE * self.sample.flattery(max(theirs - ours, 0))
        scores = self.end.log_likelihoods
        if not self.end.reason:
            hope += _HORIZON * (scores[-1] - scores[-CYCLE - 1 :][0])
        # A density is the more flattering, and costs less.
        return bool(-self.bic / 2 + hope > best.score and self.score + hope > best.score + _TIE)

    def repeats(self, other: "Finalist") -> bool:
        """Say whether both are on their way to one optimum."""
        one, two = self.mixture, other.mixture
        if (one.family, len(one.means)) != (two.family, len(two.means)):
            return False
        offsets = np.abs(one.means[:, None] - two.means) / two.shapes.sigmas()
        apart = np.abs(one.weights[:, None] / two.weights.clip(1e-9) - 1)
        apart += offsets.max(axis=2, initial=0)
        if one.profiles and two.profiles:
            apart += one.profiles.distances(two.profiles)
        return bool(max(apart.min(axis=0).max(), apart.min(axis=1).max()) < _ALIKE)


class Finals:
    def __init__(self, starts: Starts, sampler: Sampler, stopping: Stopping) -> None:
        self._starts, self._sampler, self._stopping = starts, sampler, stopping
        self._whole = Sample(sampler.data, None)

    def hold(self, starts: Sequence[Mixture]) -> tuple[Finalist, list[Finalist]]:
        """Return the winner of runs from the starts, and how far each was taken, in their order."""
        return deque(self.stages(starts), maxlen=1).pop()

    def stages(self, starts: Sequence[Mixture]) -> Iterator[tuple[Finalist, list[Finalist]]]:
        """Yield the leader and how far each run was taken, after each sample and then every row."""
        ends: dict[int, Finalist] = {}
        left = dict(enumerate(starts))
        for sample in self._samples:
            runs = {index: self._begun(start, sample, 1) for index, start in left.items()}
            going = list(runs)
            for iteration in count(1, CYCLE):
                doing = f"Finishing {len(runs)} of the fits on {sample.data.rows:,} rows"
                for index, run in runs.items():
                    progress.report(f"{doing}, iteration {iteration:,}")
                    if index in going:
                        ends[index] = run(iteration)
                kept = _leading({index: ends[index] for index in runs})
                runs = {index: runs[index] for index in kept}
                going = _worth_going({index: ends[index] for index in kept}, iteration)
                if not going:
                    break
            yield ends[kept[0]], list(ends.values())
            left = {index: self._starts.respelled(ends[index].mixture) for index in kept}

    def chase(self, start: Mixture, best: Finalist, first_leap: int) -> Finalist:
        """Run on every row until the run stops, or cannot catch up with the `best`."""
        runs = map(self._begun(start, self._whole, first_leap), count(1, CYCLE))
        return next(found for found in runs if found.end.reason or not found.may_beat(best))

    def _begun(self, start: Mixture, sample: Sample, first_leap: int) -> Callable[[int], Finalist]:
        """Return a function that takes a run as far as an iteration."""
        seen, leaps = sample is self._whole, (first_leap,)
        stopping = self._stopping if seen else self._stopping.within(_SAMPLED)
        run = Run(MixtureSteps(sample.data, bounded=seen), start, frugal=not seen)
        return lambda goal: Finalist(sample, run, run.trace(goal, stopping, leaps=leaps), leaps)

    @cached_property
    def _samples(self) -> list[Sample]:
        return [*self._smaller(), self._whole]

    def _smaller(self) -> Iterator[Sample]:
        rows, data = _FIRST_ROWS, self._sampler.data
        if data.outcomes and data.outcomes.vocabulary.has_text:  # a sample would lack most words
            return
        while 3 * rows <= data.rows:
            yield (sample := self._sampler.sample(rows))
            if not sample.unseen:
                return
            rows *= _GROWTH


def _leading(ends: dict[int, Finalist]) -> list[int]:
    """Return the keys of the best run, and then of those that may beat it and repeat no other."""
    lowest = min(end.bic for end in ends.values())
    order = sorted(ends, key=lambda i: (not ends[i].eligible, round(ends[i].bic - lowest, 4)))
    best = order[0]
    for index in order[1:]:
        one, other = ends[index], ends[best]
        if one.eligible == other.eligible and -one.bic / 2 > other.score + _TIE < one.score:
            best = index
    kept = [best]
    for index in order:
        one = ends[index]
        if index != best and one.may_beat(ends[best]):
            kept += [] if any(one.repeats(ends[other]) for other in kept) else [index]
    return kept


def _worth_going(ends: dict[int, Finalist], iteration: int) -> list[int]:
    """Return the keys of the runs that have not stopped.

    A model with more parameters than a sample supports would only go on to fit its noise.
    """
    going = [index for index, one in ends.items() if not one.end.reason]
    sample = next(iter(ends.values())).sample
    if iteration < _BRIEF or not sample.unseen:
        return going
    surest = max(
        ends.values(), key=lambda one: -one.bic / 2 - sample.caution(one.mixture.free_parameters)
    )
    return [i for i in going if ends[i].mixture.free_parameters <= surest.mixture.free_parameters]
