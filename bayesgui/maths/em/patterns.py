"""Rows with missing cells, grouped by which cells they lack.

Patterns of similar size share a tile and are padded to one length, so that a table with thousands
of rare patterns still takes a few large array operations.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.maths.blocks import map_shares

T = TypeVar("T")

_TILE_CELLS = 1 << 15
_FEWEST_ROWS = 64
_BASIS_ENTRIES = 1 << 19  # per component, in the bases of one tile's missing directions


@dataclass(frozen=True, eq=False)
class Tile:
    gaps: Bools  # (patterns, d)
    rows: Ints  # patterns × length of them, pattern by pattern; padding repeats a row
    real: Bools  # which of those are not padding
    matrix: Floats  # their part of the observations

    @property
    def length(self) -> int:
        return len(self.rows) // len(self.gaps)

    @cached_property
    def lacking(self) -> tuple[Ints, Bools]:
        """Return the (patterns, most missing) absent columns, and which are not padding."""
        counts = self.gaps.sum(axis=1, keepdims=True)
        used = np.arange(counts.max()) < counts
        return np.argsort(~self.gaps, axis=1, kind="stable")[:, : used.shape[1]], used

    def split(self, values: Floats) -> Floats:
        """Return a view with the last axis as (patterns, length)."""
        return values.reshape(*values.shape[:-1], len(self.gaps), -1)


@dataclass(frozen=True, eq=False)
class Patterns:
    complete_rows: Ints
    complete: Floats  # their part of the observations
    tiles: tuple[Tile, ...]

    def map(self, work: Callable[[Tile], T], width: int) -> list[T]:
        """Do `work` on every tile, on every core, and return the answers in order."""
        starts = np.cumsum([0, *(len(tile.rows) for tile in self.tiles)])

        def share(blocks: Iterable[slice]) -> list[T]:
            found = []
            for block in blocks:
                first, last = np.searchsorted(starts, [block.start, block.stop])
                for tile in self.tiles[first:last]:
                    progress.check()
                    found.append(work(tile))
            return found

        return [part for parts in map_shares(share, int(starts[-1]), width) for part in parts]


def group(matrix: Floats, gaps: Bools) -> Patterns:
    """Group the rows of a (d + 1, rows) matrix by their (d, rows) gaps, of which there are some."""
    holed = gaps.any(axis=0)
    complete, rows = np.flatnonzero(~holed), np.flatnonzero(holed)
    codes = np.packbits(gaps[:, rows], axis=0)
    order = np.lexsort(codes)
    rows, codes = rows[order], codes[:, order]
    edges = np.flatnonzero(np.r_[True, (codes[:, 1:] != codes[:, :-1]).any(axis=0), True])
    # A common pattern is cut into pieces that fit the cache.
    longest = max(_TILE_CELLS // len(gaps), _FEWEST_ROWS)
    places = np.arange(len(rows)) - np.repeat(edges[:-1], np.diff(edges))
    starts = np.flatnonzero(places % longest == 0)
    sizes, lacks = np.diff(starts, append=len(rows)), gaps[:, rows[starts]].sum(axis=0)
    order = np.lexsort([-lacks, -sizes])
    starts, sizes, lacks = starts[order], sizes[order], lacks[order]

    tiles, first = [], 0
    while first < len(starts):
        progress.check()
        length = sizes[first]
        near = slice(first, first + longest // length)
        alike = np.count_nonzero(2 * sizes[near] >= length)
        room = _BASIS_ENTRIES // (len(gaps) * lacks[near].max())
        chosen = slice(first, first + max(int(min(alike, room)), 1))
        real = np.arange(length) < sizes[chosen, None]
        members = rows[starts[chosen, None] + np.arange(length) * real]
        flat = members.ravel()
        tiles.append(Tile(gaps[:, members[:, 0]].T, flat, real.ravel(), matrix.take(flat, axis=1)))
        first = chosen.stop
    return Patterns(complete, matrix.take(complete, axis=1), tuple(tiles))
