"""The E and M steps for Gaussians.

One pass over the rows whitens them against every component, normalises their scores, and sums the
moments that the M step needs. Responsibilities exist only a block at a time.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.blocks import map_shares
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.patterns import Tile
from bayesgui.maths.em.scoring import SCALE, Scorer, normalise

NO_ROWS = 1e-290  # a count below this is too near underflow to divide by
_Tally = tuple[float, Floats, Floats]


@dataclass(frozen=True, eq=False)
class Expectation:
    """Responsibility-weighted sums of the rows, in each component's whitened coordinates."""

    log_likelihood: float
    counts: Floats
    firsts: Floats
    seconds: Floats

    def __add__(self, other: "Expectation") -> "Expectation":
        return Expectation(*(part + vars(other)[name] for name, part in vars(self).items()))


def expect(data: Observations, mixture: Mixture) -> Expectation:
    """Take the E step, and return the sums that the M step needs."""
    scorer, patterns = Scorer(data, mixture), data.patterns
    if patterns is None:
        return _expect_complete(scorer, mixture, data.matrix)
    parts = patterns.map(lambda tile: _expect_incomplete(scorer, mixture, tile), scorer.width)
    if len(patterns.complete_rows):
        parts.append(_expect_complete(scorer, mixture, patterns.complete))
    return sum(parts[1:], parts[0])


def _expect_complete(scorer: Scorer, mixture: Mixture, matrix: Floats) -> Expectation:
    shapes, count = mixture.shapes, matrix.shape[1]

    def tallied(block: slice) -> _Tally:
        rows = matrix[:, block]
        logs, whitened = scorer.complete(rows)
        responsibilities, evidence = normalise(logs)
        return (
            float(evidence.sum()),
            responsibilities.sum(axis=1),
            shapes.tally(whitened, responsibilities, rows),
        )

    def share(blocks: Iterable[slice]) -> _Tally:
        return reduce(_added, map(tallied, blocks))

    evidence, counts, sums = reduce(_added, map_shares(share, count, scorer.width))
    firsts, seconds = shapes.moments(sums, scorer.whitener)
    return Expectation(evidence + scorer.offset * count, counts, firsts / SCALE, seconds * 2)


def _added(one: _Tally, other: _Tally) -> _Tally:
    return one[0] + other[0], one[1] + other[1], one[2] + other[2]


def _expect_incomplete(scorer: Scorer, mixture: Mixture, tile: Tile) -> Expectation:
    """Sum a tile's rows. A missing cell adds its conditional mean and variance."""
    logs, offsets, whitened, hidden = scorer.incomplete(tile)
    responsibilities, evidence = normalise(logs)
    responsibilities *= tile.real
    counts = tile.split(responsibilities).sum(axis=2)
    firsts, seconds = mixture.shapes.sums(whitened, responsibilities)
    return Expectation(
        float((evidence + offsets) @ tile.real),
        counts.sum(axis=1),
        firsts / SCALE,
        seconds * 2 + mixture.shapes.hidden_sums(hidden, counts),
    )


def maximise(data: Observations, mixture: Mixture, sums: Expectation) -> Mixture:
    """Take the M step. A component responsible for no row keeps its place and shape."""
    family, shapes = mixture.family, mixture.shapes
    locks, weights = family.locks, sums.counts / data.rows
    counts = np.maximum(sums.counts, NO_ROWS)
    empty = sums.counts < NO_ROWS if min(sums.counts.tolist()) < NO_ROWS else None
    shifts = sums.firsts / counts[:, None]
    if locks.means:
        shifts[:] = 0
    elif empty is not None:
        shifts[empty] = 0
    means = mixture.means + shapes.unwhiten(shifts)
    if not locks.covariances:
        scatter, floor = (sums.seconds.T / counts).T - shapes.outer(shifts), data.floor
        if empty is not None:
            scatter[empty] = shapes.unit()
        if family.shared:
            scatter[:] = (scatter.T @ weights).T
        if family.spherical:
            scatter[:] = scatter.mean(axis=1, keepdims=True)
            floor = np.full_like(floor, floor.max())
        shapes = shapes.stretched(scatter, floor)
    return Mixture(family, mixture.weights if locks.weights else weights, means, shapes)


def rise(old: Mixture, sums: Expectation, new: Mixture) -> float:
    """Return Q(new) − Q(old) under `old`'s E step: how far an M step lifts the lower bound."""
    shapes, held = old.shapes, sums.counts >= NO_ROWS
    counts = np.maximum(sums.counts, NO_ROWS)
    centroids = sums.firsts / counts[:, None]
    scatter = (sums.seconds.T / counts).T - shapes.outer(centroids)
    places = old.means + shapes.unwhiten(centroids)

    def scores(mixture: Mixture) -> Floats:
        squares = mixture.shapes.mean_squares(places - mixture.means, scatter, shapes.factors)
        logs: Floats = np.log(mixture.weights[held]) - mixture.shapes.log_volumes[held]
        return logs - squares[held] / 2

    return float(counts[held] @ (scores(new) - scores(old)))


@dataclass(frozen=True, eq=False)
class Gaussians:
    """The steps as a `Run` takes them. Runs that nobody will see can leave out the bound."""

    data: Observations
    bounded: bool = True

    @property
    def rows(self) -> int:
        return self.data.rows

    def iterate(self, mixture: Mixture) -> tuple[float, Mixture, float]:
        sums = expect(self.data, mixture)
        following = maximise(self.data, mixture, sums)
        lift = rise(mixture, sums, following) if self.bounded else math.nan
        return sums.log_likelihood, following, lift

    def moved(self, mixture: Mixture, means: Floats, start: Mixture) -> Mixture:
        return mixture.moved(means, self.rows, start)
