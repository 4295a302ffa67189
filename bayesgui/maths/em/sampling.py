"""Weighted samples that keep the rare rows, and do not depend on the order of the rows."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.maths.blocks import map_shares
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.starts import lloyd, seeds

_PILOT_ROWS, _PILOT_CENTRES = 1000, 12
_RARE_PART = 10  # one row in this many of a sample is there for its rarity


@dataclass(frozen=True, eq=False)
class Sample:
    data: Observations
    own_rows: Floats | None  # how many of the table's rows each really is; None for the table

    @cached_property
    def unseen(self) -> float:
        """Return how many of the table's rows are left out, for each that is in."""
        return 0.0 if self.own_rows is None else self.data.total / float(self.own_rows.sum()) - 1

    def flattery(self, parameters: Any) -> Any:
        """Return how much likelier a fit looks on the sample than on the table.

        Rows flatter their own fit by half a nat a parameter, and the weights magnify that.
        """
        return parameters * self.unseen / 2

    def caution(self, parameters: int) -> float:
        """Return what more BIC would charge if the sample's own rows were all the evidence."""
        return parameters * self.unseen * (math.log(self.data.total / (self.unseen + 1)) - 1) / 2

    def margin(self, parameters: Any) -> Any:
        """Return how far a log-likelihood may still be off, against another fit's."""
        return self.unseen * (3 + parameters**0.5)


class Sampler:
    def __init__(self, data: Observations) -> None:
        self.data = data

    def sample(self, most: int) -> Sample:
        """Return at most `most` distinct rows, weighted to stand for all."""
        order, counts = self._distinct
        if len(order) <= most:
            return Sample(self.data.take(order, counts), counts)
        # The rarest rows stand for themselves alone, and the rest are taken at even strides.
        rare = np.zeros(len(order), bool)
        rare[np.argpartition(-self._rarity[order], most // _RARE_PART)[: most // _RARE_PART]] = True
        ends = np.cumsum(np.where(rare, 0, counts))
        drawn = most - np.count_nonzero(rare)
        stride = ends[-1] / drawn
        hits = np.searchsorted(ends, (np.arange(drawn) + 0.5) * stride)
        weights = np.where(rare, counts, np.bincount(hits, minlength=len(order)) * stride)
        kept = np.flatnonzero(weights)
        return Sample(self.data.take(order[kept], weights[kept]), np.minimum(counts, weights)[kept])

    @cached_property
    def _distinct(self) -> tuple[Ints, Floats]:
        """Return the distinct rows and their counts, in order along an arbitrary slanting line."""
        data = self.data
        slant = np.random.default_rng(0).uniform(1, 2, (2, data.columns))
        places = np.einsum("d,dn->n", slant[0] / data.spread, data.matrix[:-1])
        if data.gaps is not None:
            places += np.einsum("d,dn->n", slant[1], data.gaps)
        if data.outcomes:
            patterns = data.outcomes.patterns
            places += np.random.default_rng(0).random(len(patterns.counts))[patterns.of_rows]
        order = np.argsort(places)
        firsts = np.flatnonzero(np.diff(places[order], prepend=-np.inf))
        return order[firsts], np.diff(firsts, append=data.rows).astype(float)

    @cached_property
    def _rarity(self) -> Floats:
        """Return how far each row is from a rough k-means centre, and how few share that centre."""
        data, order = self.data, self._distinct[0]
        if not data.columns:
            return np.zeros(data.rows)
        pilot = data.matrix[:-1, order[:: len(order) // _PILOT_ROWS + 1]] / data.spread[:, None]
        rng = np.random.default_rng(0)
        centres = lloyd(pilot, pilot[:, seeds(pilot, _PILOT_CENTRES, rng, spread_out=True)].T)
        linear = np.column_stack([-2 * centres / data.spread, np.sum(centres**2, axis=1)])
        nearest, distances = np.empty(data.rows, np.intp), np.empty(data.rows)

        def share(blocks: Iterable[slice]) -> None:
            for block in blocks:
                rows = data.matrix[:, block]
                found = rows.T @ linear.T
                nearest[block] = found.argmin(axis=1)
                least = np.take_along_axis(found, nearest[block, None], axis=1)[:, 0]
                distances[block] = least + data.spread**-2 @ rows[:-1] ** 2

        map_shares(share, data.rows, len(centres) + data.columns)
        sizes = np.bincount(nearest) * len(centres) / data.rows
        rarity: Floats = distances / max(distances.mean(), 1e-300) + 1 / sizes[nearest]
        return rarity


def filled(data: Observations) -> Observations:
    """Return a few rows with each missing cell copied from the nearest row that has it.

    Unlike a mean, that keeps the groups and their widths.
    """
    if data.gaps is None:
        return data
    seen, points = ~data.gaps * 1.0, data.matrix[:-1] / data.spread[:, None]
    squares = (points**2).T @ seen
    distances = squares + squares.T - 2 * points.T @ points
    distances += 2 * (seen.sum(axis=0)[:, None] - seen.T @ seen)  # as far as any two cells are
    matrix = data.matrix.copy()
    for cells, gaps in zip(matrix, data.gaps, strict=False):
        if gaps.any() and not gaps.all():
            cells[gaps] = cells[~gaps][distances[gaps][:, ~gaps].argmin(axis=1)]
    return replace(data, matrix=matrix, gaps=None)
