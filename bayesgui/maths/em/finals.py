"""The last part of a search: exact runs on ever larger samples, until one is left on every row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from bayesgui import progress
from bayesgui.arrays import Floats
from bayesgui.maths.em.assessment import cell_log_likelihood, certainty
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.run import CYCLE, Run, Stopping, Trace
from bayesgui.maths.em.sampling import Sample, Sampler
from bayesgui.maths.em.starts import respelled
from bayesgui.maths.em.steps import Gaussians

_FIRST_ROWS, _GROWTH = 12_000, 8
_SAMPLED = Stopping(1e-6, 100)
_HORIZON = 10  # a run is left if this many more gains like its last would not bring it level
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
    def bic(self) -> float:
        flattery = self.sample.flattery(self.mixture.free_parameters)
        return self.mixture.bic(self.end.log_likelihood - flattery, self.sample.data.total)

    @cached_property
    def score(self) -> float:
        """Return minus half the BIC of the cells as recorded, by which fits are compared."""
        cells = cell_log_likelihood(self.sample.data, self.mixture)
        return -self.bic / 2 + cells - self.end.log_likelihood

    @cached_property
    def doubt(self) -> float:
        return certainty(self.sample.data, self.mixture).doubt

    @property
    def eligible(self) -> bool:
        data, mixture = self.sample.data, self.mixture
        needed = mixture.family.rows_to_win(data.columns, data.total)
        return bool(mixture.weights.min() * data.total >= needed - 0.5)

    @property
    def finished(self) -> bool:
        return self.end.reason is not None and not self.sample.unseen

    def beats(self, other: "Finalist | None") -> bool:
        if other is None or self.eligible != other.eligible:
            return other is None or self.eligible
        return self.score > other.score + _TIE


class Finals:
    def __init__(self, sampler: Sampler, stopping: Stopping) -> None:
        self._sampler, self._stopping = sampler, stopping
        self._whole = Sample(sampler.data, None)

    def hold(self, starts: Sequence[Mixture]) -> tuple[Finalist, list[Finalist]]:
        """Return the winner of runs from the starts, and how far each was taken, in their order."""
        ends: dict[int, Finalist] = {}
        left = dict(enumerate(starts))
        for sample in self._samples:
            best = None
            for done, (index, start) in enumerate(left.items()):
                doing = f"Finishing fit {done + 1} of {len(left)} on {sample.data.rows:,} rows"
                progress.report(doing, done / len(left))
                found = ends[index] = self.run(start, best, sample)
                if best is None or (_in_reach(found, best, 0) and found.beats(best)):
                    best = found
            assert best is not None
            kept = [i for i in left if ends[i] is best or _survives(ends[i], best)]
            kept.sort(key=lambda i: ends[i] is not best)
            left = {i: respelled(ends[i].mixture) for i in kept}
        assert best is not None
        return best, list(ends.values())

    def run(
        self,
        start: Mixture,
        best: Finalist | None,
        sample: Sample | None = None,
        first_leap: int = 1,
    ) -> Finalist:
        """Run until it stops, or cannot catch up with the `best`; by default on every row."""
        sample, leaps = sample or self._whole, (first_leap,)
        seen = sample is self._whole
        stopping = self._stopping if seen else self._stopping.within(_SAMPLED)
        run = Run(Gaussians(sample.data, bounded=seen), start, frugal=not seen)
        for iteration in range(1, stopping.most_iterations + CYCLE + 1, CYCLE):
            goal = iteration if best else stopping.most_iterations
            found = Finalist(sample, run, run.trace(goal, stopping, leaps=leaps), leaps)
            scores = found.end.log_likelihoods[-CYCLE - 1 :]
            if found.end.reason or (best and not _in_reach(found, best, scores[-1] - scores[0])):
                break
        return found

    @cached_property
    def _samples(self) -> list[Sample]:
        return [*self._smaller(), self._whole]

    def _smaller(self) -> Iterator[Sample]:
        rows = _FIRST_ROWS
        while 3 * rows <= self._sampler.data.rows:
            yield (sample := self._sampler.sample(rows))
            if not sample.unseen:
                return
            rows *= _GROWTH


def _in_reach(one: Finalist, best: Finalist, gain: float) -> bool:
    """Say whether it may yet win, by its density, which is the more flattering and costs less."""
    hope = _HORIZON * gain + one.sample.margin(one.mixture.free_parameters)
    if not best.eligible or one.bic < best.bic:
        return True
    return bool(-one.bic / 2 + hope > best.score)


def _survives(one: Finalist, best: Finalist) -> bool:
    """Say whether it deserves a larger sample."""
    if not one.sample.unseen or one.eligible < best.eligible or not _in_reach(one, best, 0):
        return False
    return bool(one.score + one.sample.margin(one.mixture.free_parameters) > best.score)
