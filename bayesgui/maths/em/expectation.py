"""The E step for Gaussians.

One pass over the rows whitens them against every component, normalises their scores, and sums the
moments that the M step needs. Responsibilities exist only a block at a time.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.blocks import map_shares
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.patterns import Tile
from bayesgui.maths.em.quadratic import Quadratic, suits
from bayesgui.maths.em.scoring import SCALE, Scorer, normalise

_Tally = tuple[float, Floats, Floats]


@dataclass(frozen=True, eq=False)
class Expectation:
    """Responsibility-weighted sums of the rows, in each component's whitened coordinates."""

    log_likelihood: float
    counts: Floats  # with that of the noise last
    firsts: Floats
    seconds: Floats

    def __add__(self, other: "Expectation") -> "Expectation":
        return Expectation(*(part + vars(other)[name] for name, part in vars(self).items()))


def expect(data: Observations, mixture: Mixture) -> Expectation:
    """Take the E step, and return the sums that the M step needs."""
    scorer, patterns = Scorer(data, mixture), data.patterns
    if patterns is None:
        return _expect_complete(data, mixture, scorer, data.matrix, data.weights)
    parts = patterns.map(partial(_expect_incomplete, scorer, mixture, data.weights), scorer.width)
    if len(patterns.complete_rows):
        weights = None if data.weights is None else data.weights[patterns.complete_rows]
        parts.append(_expect_complete(data, mixture, scorer, patterns.complete, weights))
    return sum(parts[1:], parts[0])


def _expect_complete(
    data: Observations, mixture: Mixture, scorer: Scorer, matrix: Floats, weights: Floats | None
) -> Expectation:
    shapes, k = mixture.shapes, len(mixture.weights)
    squared = Quadratic(scorer) if suits(data, mixture, scorer) else None

    def tallied(block: slice) -> _Tally:
        rows = matrix[:, block]
        logs, terms = squared.scored(rows) if squared else scorer.complete(rows)
        responsibilities, evidence = normalise(logs)
        if weights is not None:
            responsibilities *= weights[block]
            evidence *= weights[block]
        if squared:
            sums = np.dot(terms, responsibilities.T).T
            return float(evidence.sum()), sums[:, -1], sums
        counts = responsibilities.sum(axis=1)
        return float(evidence.sum()), counts, shapes.tally(terms, responsibilities[:k], rows)

    def share(blocks: Iterable[slice]) -> _Tally:
        return reduce(_added, map(tallied, blocks))

    width = (squared or scorer).width
    evidence, counts, sums = reduce(_added, map_shares(share, matrix.shape[1], width))
    firsts, seconds = shapes.moments(squared.tally(sums) if squared else sums, scorer.whitener)
    evidence += scorer.offset * (matrix.shape[1] if weights is None else weights.sum())
    return Expectation(evidence, counts, firsts / SCALE, seconds * 2)


def _added(one: _Tally, other: _Tally) -> _Tally:
    return one[0] + other[0], one[1] + other[1], one[2] + other[2]


def _expect_incomplete(
    scorer: Scorer, mixture: Mixture, weights: Floats | None, tile: Tile
) -> Expectation:
    """Sum a tile's rows. A missing cell adds its conditional mean and variance."""
    logs, offsets, whitened, hidden = scorer.incomplete(tile)
    responsibilities, evidence = normalise(logs)
    counted = tile.real if weights is None else tile.real * weights[tile.rows]
    responsibilities *= counted
    counts, k = tile.split(responsibilities).sum(axis=2), len(whitened)
    firsts, seconds = mixture.shapes.sums(whitened, responsibilities[:k])
    return Expectation(
        float((evidence + offsets) @ counted),
        counts.sum(axis=1),
        firsts / SCALE,
        seconds * 2 + mixture.shapes.hidden_sums(hidden, counts[:k]),
    )
