"""Many short runs of EM at once, on a sample.

On tables of ordinary size a run costs little arithmetic and much Python, so all runs take each
step together, and those that have converged or cannot catch up drop out.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import count, groupby
from typing import NamedTuple

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats
from bayesgui.maths.em.constraints import Stack
from bayesgui.maths.em.expansion import Components, Tilted, Upright
from bayesgui.maths.em.families import Family
from bayesgui.maths.em.mixture import FIRST_NOISE
from bayesgui.maths.em.sampling import Sample

TOLERANCE = 5e-5  # gain per row
HORIZON = 30  # a run drops out if this many more gains like its last would not bring it level
SLACK = 0.5  # nats by which a scout may be short, though it has converged
_MOST_ITERATIONS = 30
_JUDGED_EVERY = 3
_FEW_COLUMNS = 5  # up to here, upright families do better in the tilted ones' stack than apart
_CACHED_VALUES = 1 << 17
_STACKED_VALUES = 1 << 21
_FAINT = -40  # a log responsibility; lower ones would be slow, subnormal numbers in the products


class Start(NamedTuple):
    family: Family
    responsibilities: Floats  # (k, rows), without the noise's


@dataclass(frozen=True, eq=False)
class Scout:
    """Where a short run ended. Its figures are estimates for the whole table."""

    family: Family
    k: int
    log_likelihood: float
    doubt: float
    score: float  # minus half the BIC, allowing for what spikes gain
    hope: float  # how much more it might gain, or have on the whole table
    eligible: bool  # every component has rows enough to win
    converged: bool
    coarse: bool  # a component is about as narrow as the cells, so an exact fit would differ
    expansion: Upright
    _stacked: Components
    _first: int

    @cached_property
    def components(self) -> Components:
        return Components(*(part[self._first : self._first + self.k] for part in self._stacked))

    @cached_property
    def sizes(self) -> list[float]:
        """Return its weights in order, by which two fits are told apart."""
        return sorted(self._stacked.weights[self._first : self._first + self.k].tolist())

    @cached_property
    def responsibilities(self) -> Floats:
        expansion, own = self.expansion, self.components
        coefficients = expansion.coefficients(own)
        logs = np.hstack([coefficients @ features for _, features in expansion.blocks()])[None]
        noise = _log_noise(expansion, own.weights.sum(keepdims=True)) if self.family.noise else None
        totals, _ = _exponentiate(logs, noise)
        found: Floats = logs[0] / totals
        return found

    @property
    def blurred(self) -> bool:
        """Say whether a component is too narrow for the arithmetic that found it."""
        return bool(self.expansion.blurred(self.components).max() > 0.1)


class Scouts:
    def __init__(self, sample: Sample, dtype: type[np.floating]) -> None:
        assert sample.own_rows is not None
        self.sample, self.dtype, self._data = sample, dtype, sample.data
        self._upright = Upright(sample.data, sample.own_rows, dtype)
        self._tilted = Tilted(sample.data, sample.own_rows, dtype)

    def run(self, starts: Sequence[Start], best: float, rivals: set[Family]) -> list[Scout]:
        """Run from each start. `best` is the score to beat, which only `rivals` may raise."""
        found = []
        for expansion, batch in self._batches(starts):
            with np.errstate(all="ignore"):
                ended = list(self._race(expansion, batch, best, rivals))
            best = max([best, *(s.score for s in ended if s.eligible and s.family in rivals)])
            found += ended
        return found

    def _batches(self, starts: Sequence[Start]) -> Iterator[tuple[Upright, list[Start]]]:
        together = self._data.columns <= _FEW_COLUMNS and any(s.family.tilted for s in starts)
        for tilted, expansion in ((False, self._upright), (True, self._tilted)):
            chosen = [start for start in starts if (together or start.family.tilted) == tilted]
            chosen.sort(key=lambda start: len(start.responsibilities))
            sizes = np.cumsum([len(s.responsibilities) * expansion.features for s in chosen])
            numbered = zip(sizes // _STACKED_VALUES, chosen, strict=True)
            for _, group in groupby(numbered, lambda pair: pair[0]):
                yield expansion, [start for _, start in group]

    def _race(
        self, expansion: Upright, starts: list[Start], best: float, rivals: set[Family]
    ) -> Iterator[Scout]:
        d, rows, noisy = self._data.columns, self._data.total, starts[0].family.noise
        models = [(len(start.responsibilities), start.family) for start in starts]
        stack, running = Stack.of(models), np.arange(len(starts))
        outcomes = self._data.outcomes
        each = outcomes.vocabulary.folded.parameters if outcomes else 0
        parameters = np.array([family.parameters(k, d) + k * each for k, family in models])
        needed = np.array([family.rows_to_win(d, rows) - 0.5 for _, family in models])
        rival = np.array([family in rivals for _, family in models])
        flattery, margins = self.sample.flattery(parameters), self.sample.margin(parameters)
        penalties = parameters * math.log(rows) / 2 + flattery
        moments, found, last = _first_moments(expansion, starts), None, np.zeros(0)
        for iteration in count(1):
            progress.check()
            found = expansion.fit(stack, moments, found)
            moments, scores, doubts = _expect(expansion, stack, found, noisy)
            gains, last = np.abs(scores - last) if len(last) else scores, scores
            if iteration % _JUDGED_EVERY:
                continue
            eligible = np.minimum.reduceat(moments[:, -1], stack.starts) >= needed[running]
            spikes, widening = self._cell_effects(expansion, stack, found)
            marks = scores - penalties[running] - spikes
            best = max(
                best, marks[eligible & rival[running] & np.isfinite(marks)].max(initial=best)
            )
            converged, hopes = gains < TOLERANCE * rows, HORIZON * gains + margins[running]
            going = ~converged & (marks + hopes > best)
            going &= (iteration < _MOST_ITERATIONS) & (eligible | (iteration == _JUDGED_EVERY))
            for i in np.flatnonzero(~going & np.isfinite(marks)).tolist():
                k, family = models[running[i]]
                yield Scout(
                    family,
                    k,
                    float(scores[i] - flattery[running[i]]),
                    float(doubts[i]),
                    float(marks[i]),
                    float(hopes[i]),
                    bool(eligible[i]),
                    bool(converged[i]),
                    bool(widening[i] > SLACK),
                    expansion,
                    found,
                    int(stack.starts[i]),
                )
            if not going.any():
                return
            if not going.all():
                kept = stack.repeat(going)
                found, moments = Components(*(part[kept] for part in found)), moments[kept]
                stack, running, last = stack.take(going), running[going], last[going]

    def _cell_effects(self, expansion: Upright, stack: Stack, found: Components) -> Floats:
        """Return two rows of nats for the runs.

        The first is gained by densities that sum to over 1 on the recorded values. The second is
        about what is lost by widening the components.
        """
        variances = expansion.conditional_variances(found) / self._data.resolution**2
        sums = np.maximum(
            1 + 2 * np.exp(-2 * math.pi**2 * variances),
            (1 + 2 * np.exp(-0.5 / variances)) / np.sqrt(math.tau * variances) * (variances < 0.16),
        )
        effects = np.array([np.log(sums), (24 * variances) ** -2]).sum(axis=2) * found.weights
        return stack.total(effects.T).T * self._data.total


def _first_moments(expansion: Upright, starts: list[Start]) -> Floats:
    moments = []
    for start in starts:
        held = start.responsibilities * expansion.weights
        if start.family.noise:
            held *= min((1 - FIRST_NOISE / 10) * expansion.sample.total / held.sum(), 1)
        moments.append(held)
    held = np.concatenate(moments, dtype=expansion.dtype)
    return reduce(np.add, (held[:, rows] @ features.T for rows, features in expansion.blocks()))


def _expect(
    expansion: Upright, stack: Stack, found: Components, noisy: bool
) -> tuple[Floats, Floats, Floats]:
    """Take the E step of runs in order of size: return their moments, scores and doubts."""
    coefficients, sizes = expansion.coefficients(found), stack.sizes.tolist()
    noise = _log_noise(expansion, stack.total(found.weights)) if noisy else None
    moments, (scores, doubts) = np.zeros_like(coefficients), np.zeros((2, len(sizes)))
    for rows, features in expansion.blocks():
        weights = expansion.weights[rows]
        totals, tops = np.empty((2, len(sizes), len(weights)), weights.dtype)
        for runs, own, k in _chunks(sizes, _CACHED_VALUES // len(weights)):
            logs = coefficients[own] @ features
            by_run = logs.reshape(-1, k, len(weights))
            beside = None if noise is None else noise[runs, rows]
            totals[runs], tops[runs] = _exponentiate(by_run, beside)
            by_run *= (weights / totals[runs])[:, None]
            moments[own] += logs @ features.T
        doubt = np.log(totals, out=totals) @ weights
        doubts += doubt
        scores += doubt
        scores += tops @ weights
    return moments, scores + expansion.offset, doubts


def _chunks(sizes: list[int], most: int) -> Iterator[tuple[slice, slice, int]]:
    """Yield stretches of runs with one k, their components (about `most`), and k."""
    run = component = 0
    for k, alike in groupby(sizes):
        end = run + len(list(alike))
        while run < end:
            runs = min(max(most // k, 1), end - run)
            yield slice(run, run + runs), slice(component, component + runs * k), k
            run, component = run + runs, component + runs * k


def _exponentiate(logs: Floats, noise: Floats | None) -> tuple[Floats, Floats]:
    """Turn (runs, k, rows) log joints into joints over each row's largest.

    Return the (runs, rows) sums of those, and the logs of the largest.
    """
    tops = np.maximum.reduce(logs, axis=1)
    if noise is not None:
        np.maximum(tops, noise, out=tops)
    logs -= tops[:, None]
    np.exp(np.maximum(logs, _FAINT, out=logs), out=logs)
    totals = np.add.reduce(logs, axis=1)
    if noise is not None:
        totals += np.exp(noise - tops)
    return totals, tops


def _log_noise(expansion: Upright, taken: Floats) -> Floats:
    """Return the (runs, rows) log joints of the noise, given the weight that the rest have."""
    logs: Floats = np.log((1 - taken).clip(1e-6))[:, None] + expansion.noise
    return np.broadcast_to(logs.astype(expansion.dtype), (len(taken), expansion.sample.rows))
