"""The rows to fit, laid out for the E step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.maths.em.patterns import Patterns, group
from bayesgui.maths.floor import sigma_floor


@dataclass(frozen=True, eq=False)
class Observations:
    # One centred column of the table per row, then a row of ones, so that a single product
    # both shifts and whitens. A missing cell holds 0.
    matrix: Floats
    centre: Floats
    spread: Floats
    floor: Floats  # the least standard deviation along each column
    gaps: Bools | None = None  # (d, rows) missing cells, if there are any

    @cached_property
    def patterns(self) -> Patterns | None:
        return None if self.gaps is None else group(self.matrix, self.gaps)

    @property
    def rows(self) -> int:
        return int(self.matrix.shape[1])

    @property
    def columns(self) -> int:
        return len(self.centre)

    def take(self, rows: Ints | slice) -> "Observations":
        gaps = None if self.gaps is None else _if_any(self.gaps[:, rows])
        return replace(self, matrix=np.ascontiguousarray(self.matrix[:, rows]), gaps=gaps)

    def of(self, values: Floats) -> "Observations":
        """Other (d, rows) `values` of the same columns, laid out alike."""
        gaps = np.isnan(values)
        matrix = np.ones((len(values) + 1, values.shape[1]))
        matrix[:-1] = np.where(gaps, 0, values - self.centre[:, None])
        return replace(self, matrix=matrix, gaps=_if_any(gaps))

    def sample(self, most: int, rng: np.random.Generator) -> "Observations":
        """One row from each of `most` equal stretches, or all rows if there are no more."""
        if self.rows <= most:
            return self
        edges = np.arange(most + 1) * self.rows // most
        return self.take(edges[:-1] + (rng.random(most) * np.diff(edges)).astype(np.intp))

    def distinct(self, most: int) -> Ints:
        """Up to `most` rows that all differ; fewer only if there are no more."""
        for rows in (min(self.rows, 16 * most), self.rows):
            matrix, found = self.matrix[:-1, :rows], list[int]()
            unseen = np.ones(rows, bool)
            while len(found) < most and unseen.any():
                found.append(int(unseen.argmax()))
                unseen &= (matrix != matrix[:, found[-1], None]).any(axis=0)
            if len(found) == most:
                break
        return np.array(found)


def observe(columns: Sequence[Floats], rows: Ints | slice = slice(None)) -> Observations:
    """`rows` of `columns`, which must not be constant there. NaN is a missing cell."""
    matrix = np.ones((len(columns) + 1, len(columns[0][rows])))
    centre, spread, floor = np.empty((3, len(columns)))
    gaps = np.empty(matrix[:-1].shape, bool)
    for index, column in enumerate(columns):
        values = column[rows]
        seen = ~gaps[index] if np.isnan(values, out=gaps[index]).any() else slice(None)
        centre[index] = values[seen].mean()
        centred = np.subtract(values, centre[index], out=matrix[index])[seen]
        spread[index] = np.sqrt(np.einsum("n,n->", centred, centred) / len(centred))
        floor[index] = sigma_floor(centred, spread[index])
        matrix[index, gaps[index]] = 0
    return Observations(matrix, centre, spread, floor, _if_any(gaps))


def _if_any(gaps: Bools) -> Bools | None:
    return gaps if gaps.any() else None
