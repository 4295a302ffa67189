"""The E and M steps.

One pass over the rows whitens them against every component, shares them out, and sums the moments
that the M step needs. Responsibilities exist only a block at a time.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.blocks import map_shares, scratch
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations

_NO_ROWS = 1e-290  # a count below this is too near underflow to divide by
_FAINT = 1e-100  # a row this unlikely must be rescaled before exp, or it would underflow
_Tally = tuple[float, Floats, Floats]


@dataclass(frozen=True, eq=False)
class Expectation:
    """Responsibility-weighted sums of the rows, in each component's whitened coordinates."""

    log_likelihood: float
    counts: Floats
    firsts: Floats
    seconds: Floats


class _Scorer:
    """A mixture made ready to score blocks of rows."""

    def __init__(self, data: Observations, mixture: Mixture) -> None:
        self._matrix, self._shapes = data.matrix, mixture.shapes
        self._size = mixture.means.shape
        self.width = mixture.means.size + len(mixture.means)
        # Scaled so that a whitened row's squared length is the exponent of its density.
        self.whitener = mixture.shapes.whitener(mixture.means - data.centre, math.sqrt(0.5))
        with np.errstate(divide="ignore"):
            peaks = np.log(mixture.weights) - mixture.shapes.log_volumes
        highest = peaks.max()
        self._peaks = (peaks - highest)[:, None]
        self.offset = float(highest) - data.columns * math.log(2 * math.pi) / 2

    def log_joints(self, block: slice) -> tuple[Floats, Floats]:
        """log(weight × density) less `offset` as (k, rows), and the whitened rows (k, d, rows)."""
        rows = self._matrix[:, block]
        whitened = scratch("whitened", *self._size, rows.shape[1])
        self._shapes.whiten(self.whitener, rows, whitened)
        logs = scratch("logs", self._size[0], rows.shape[1])
        np.einsum("kdn,kdn->kn", whitened, whitened, out=logs)
        return np.subtract(self._peaks, logs, out=logs), whitened

    def share_out(self, block: slice) -> tuple[float, Floats, Floats]:
        """The block's log-likelihood, its responsibilities and its whitened rows."""
        logs, whitened = self.log_joints(block)
        rows = logs.shape[1]
        shares, totals = scratch("shares", *logs.shape), scratch("totals", rows)
        np.add.reduce(np.exp(logs, out=shares), out=totals)
        log_likelihood = self.offset * rows
        if totals.min() < _FAINT:
            tops = logs.max(axis=0)
            logs -= tops
            np.add.reduce(np.exp(logs, out=shares), out=totals)
            log_likelihood += tops.sum()
        shares /= totals
        return float(log_likelihood + np.log(totals, out=totals).sum()), shares, whitened


def expect(data: Observations, mixture: Mixture) -> Expectation:
    """The E step."""
    scorer, shapes = _Scorer(data, mixture), mixture.shapes

    def tallied(block: slice) -> _Tally:
        log_likelihood, shares, whitened = scorer.share_out(block)
        sums = shapes.tally(whitened, shares, data.matrix[:, block])
        return log_likelihood, shares.sum(axis=1), sums

    log_likelihood, counts, sums = reduce(
        _added,
        map_shares(lambda blocks: reduce(_added, map(tallied, blocks)), data.rows, scorer.width),
    )
    firsts, seconds = shapes.moments(sums, scorer.whitener)
    return Expectation(log_likelihood, counts, firsts * math.sqrt(2), seconds * 2)


def _added(one: _Tally, other: _Tally) -> _Tally:
    return one[0] + other[0], one[1] + other[1], one[2] + other[2]


def maximise(data: Observations, mixture: Mixture, sums: Expectation) -> Mixture:
    """The M step. A component with no share of any row keeps its place and shape."""
    family, shapes = mixture.family, mixture.shapes
    weights = sums.counts / data.rows
    empty = sums.counts < _NO_ROWS
    counts = np.maximum(sums.counts, _NO_ROWS)
    shifts = sums.firsts / counts[:, None]
    shifts[empty] = 0
    scatter = (sums.seconds.T / counts).T - shapes.outer(shifts)
    scatter[empty] = shapes.unit()
    floor = data.floor
    if family.shared:
        scatter[:] = (scatter.T @ weights).T
    if family.round:
        scatter[:] = scatter.mean(axis=1, keepdims=True)
        floor = np.full_like(floor, floor.max())
    means = mixture.means + shapes.unwhiten(shifts)
    return Mixture(family, weights, means, shapes.stretched(scatter, floor))


def visit_responsibilities(
    data: Observations, mixture: Mixture, visit: Callable[[slice, Floats], None]
) -> None:
    """Show `visit` each block's (k, rows) responsibilities, from any thread and only briefly."""
    scorer = _Scorer(data, mixture)

    def share(blocks: Iterable[slice]) -> None:
        for block in blocks:
            visit(block, scorer.share_out(block)[1])

    map_shares(share, data.rows, scorer.width)


def responsibilities(data: Observations, mixture: Mixture) -> Floats:
    """All of them at once, as (k, rows)."""
    shares = np.empty((len(mixture.weights), data.rows))
    visit_responsibilities(data, mixture, lambda block, part: np.copyto(shares[:, block], part))
    return shares


def log_joints(data: Observations, mixture: Mixture, row: int) -> Floats:
    """log(weight × density) of one row under each component."""
    scorer = _Scorer(data, mixture)
    return scorer.log_joints(slice(row, row + 1))[0][:, 0] + scorer.offset
