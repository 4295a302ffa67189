"""The E step.

One pass over the rows scores them against every component, normalises the scores, and sums what
the M step needs. Unless measurements and categories are mixed, responsibilities exist only a block
at a time.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.maths.blocks import map_shares
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.outcomes import Outcomes
from bayesgui.maths.em.patterns import Tile
from bayesgui.maths.em.profiles import log_factors
from bayesgui.maths.em.quadratic import Quadratic, suits
from bayesgui.maths.em.scoring import SCALE, Scorer, normalise, pattern_logs

_Tally = tuple[float, Floats, Floats]
_NONE: Floats = np.empty((0, 0))


@dataclass(frozen=True, eq=False)
class Expectation:
    """Responsibility-weighted sums of the rows, in each component's whitened coordinates."""

    log_likelihood: float  # with that of any imaginary draws, which is what EM then climbs
    counts: Floats  # with that of the noise last
    firsts: Floats
    seconds: Floats
    outcomes: Floats  # (k, outcomes) soft counts of the values and words

    def __add__(self, other: "Expectation") -> "Expectation":
        return Expectation(*(part + vars(other)[name] for name, part in vars(self).items()))


def expect(data: Observations, mixture: Mixture) -> Expectation:
    """Take the E step, and return the sums that the M step needs."""
    if not data.outcomes or not mixture.profiles:
        return _Pass(data, mixture).sums()
    if data.columns:
        held = np.empty((len(mixture.weights), data.rows))
        sums = _Pass(data, mixture, held).sums()
        sums = replace(sums, outcomes=data.outcomes.counted(held))
    else:
        sums = _expect_patterns(data.outcomes, mixture)
    if prior := mixture.profiles.log_prior:
        return replace(sums, log_likelihood=sums.log_likelihood + prior)
    return sums


def _expect_patterns(outcomes: Outcomes, mixture: Mixture) -> Expectation:
    weights, counts = mixture.weights, outcomes.patterns.counts
    priors = log_factors(weights, np.True_)[:, None]

    def tallied(block: slice) -> _Tally:
        logs = pattern_logs(outcomes, mixture, block)
        logs += priors
        responsibilities, evidence = normalise(logs)
        responsibilities *= counts[block]
        sums = (outcomes.block(block) @ responsibilities.T).T
        return float(evidence @ counts[block]), responsibilities.sum(axis=1), sums

    # Cutting a sparse matrix into blocks would copy it.
    width = len(outcomes.matrix) + len(weights) if isinstance(outcomes.matrix, np.ndarray) else 1
    evidence, sizes, sums = _summed(tallied, len(counts), width)
    return Expectation(evidence, sizes, _NONE, _NONE, sums)


class _Pass:
    """A pass over measurements. It leaves the weighted (k, rows) responsibilities in `held`."""

    def __init__(self, data: Observations, mixture: Mixture, held: Floats | None = None) -> None:
        self._data, self._mixture, self._held = data, mixture, held
        self._scorer = Scorer(data, mixture)

    def sums(self) -> Expectation:
        patterns = self._data.patterns
        if patterns is None:
            return self._complete(self._data.matrix, None)
        parts = patterns.map(self._incomplete, self._scorer.width)
        if len(patterns.complete_rows):
            parts.append(self._complete(patterns.complete, patterns.complete_rows))
        return sum(parts[1:], parts[0])

    def _complete(self, matrix: Floats, places: Ints | None) -> Expectation:
        scorer, shapes, k = self._scorer, self._mixture.shapes, len(self._mixture.weights)
        squared = Quadratic(scorer) if suits(self._data, self._mixture, scorer) else None
        weights = self._data.weights
        if weights is not None and places is not None:
            weights = weights[places]

        def tallied(block: slice) -> _Tally:
            rows, at = matrix[:, block], block if places is None else places[block]
            logs, terms = squared.scored(rows, at) if squared else scorer.complete(rows, at)
            responsibilities, evidence = normalise(logs)
            if weights is not None:
                responsibilities *= weights[block]
                evidence *= weights[block]
            if self._held is not None:
                self._held[:, at] = responsibilities[:k]
            if squared:
                sums = np.dot(terms, responsibilities.T).T
                return float(evidence.sum()), sums[:, -1], sums
            counts = responsibilities.sum(axis=1)
            return float(evidence.sum()), counts, shapes.tally(terms, responsibilities[:k], rows)

        evidence, counts, sums = _summed(tallied, matrix.shape[1], (squared or scorer).width)
        firsts, seconds = shapes.moments(squared.tally(sums) if squared else sums, scorer.whitener)
        evidence += scorer.offset * (matrix.shape[1] if weights is None else weights.sum())
        return Expectation(evidence, counts, firsts / SCALE, seconds * 2, _NONE)

    def _incomplete(self, tile: Tile) -> Expectation:
        """Sum a tile's rows. A missing cell adds its conditional mean and variance."""
        shapes, weights = self._mixture.shapes, self._data.weights
        logs, offsets, whitened, hidden = self._scorer.incomplete(tile)
        responsibilities, evidence = normalise(logs)
        counted = tile.real if weights is None else tile.real * weights[tile.rows]
        responsibilities *= counted
        counts, k = tile.split(responsibilities).sum(axis=2), len(whitened)
        if self._held is not None:
            self._held[:, tile.rows[tile.real]] = responsibilities[:k, tile.real]
        firsts, seconds = shapes.sums(whitened, responsibilities[:k])
        return Expectation(
            float((evidence + offsets) @ counted),
            counts.sum(axis=1),
            firsts / SCALE,
            seconds * 2 + shapes.hidden_sums(hidden, counts[:k]),
            _NONE,
        )


def _summed(tallied: Callable[[slice], _Tally], rows: int, width: int) -> _Tally:
    def share(blocks: Iterable[slice]) -> _Tally:
        return reduce(_added, map(tallied, blocks))

    return reduce(_added, map_shares(share, rows, width))


def _added(one: _Tally, other: _Tally) -> _Tally:
    return one[0] + other[0], one[1] + other[1], one[2] + other[2]
