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

    @cached_property
    def missing_cells(self) -> int:
        return 0 if self.gaps is None else int(np.count_nonzero(self.gaps))

    @property
    def scales(self) -> "Scales":
        return Scales(self.centre, self.spread, self.floor)

    @property
    def rows(self) -> int:
        return int(self.matrix.shape[1])

    @property
    def columns(self) -> int:
        return len(self.centre)

    def take(self, rows: Ints | slice) -> "Observations":
        gaps = None if self.gaps is None else _if_any(self.gaps[:, rows])
        return replace(self, matrix=np.ascontiguousarray(self.matrix[:, rows]), gaps=gaps)

    def sample(self, most: int, rng: np.random.Generator) -> "Observations":
        """Return one row from each of `most` equal stretches, or all if there are no more."""
        if self.rows <= most:
            return self
        edges = np.arange(most + 1) * self.rows // most
        return self.take(edges[:-1] + (rng.random(most) * np.diff(edges)).astype(np.intp))

    def distinct(self, most: int) -> Ints:
        """Return up to `most` rows that all differ; fewer only if there are no more."""
        for rows in (min(self.rows, 16 * most), self.rows):
            matrix, found = self.matrix[:-1, :rows], list[int]()
            unseen = np.ones(rows, bool)
            while len(found) < most and unseen.any():
                found.append(int(unseen.argmax()))
                unseen &= (matrix != matrix[:, found[-1], None]).any(axis=0)
            if len(found) == most:
                break
        return np.array(found)


@dataclass(frozen=True, eq=False)
class Scales:
    """What a model keeps of the fitted columns, each (d,), to lay out other rows alike."""

    centre: Floats
    spread: Floats
    floor: Floats

    def observe(self, values: Floats) -> Observations:
        """Lay out other (d, rows) values of the same columns."""
        gaps = np.isnan(values)
        matrix = np.ones((len(values) + 1, values.shape[1]))
        matrix[:-1] = np.where(gaps, 0, values - self.centre[:, None])
        return Observations(matrix, self.centre, self.spread, self.floor, _if_any(gaps))


def observe(columns: Sequence[Floats]) -> Observations:
    """Lay out d columns of (rows,), none of them constant. NaN is a missing cell."""
    matrix = np.ones((len(columns) + 1, len(columns[0])))
    centre, spread, floor = np.empty((3, len(columns)))
    gaps = np.empty(matrix[:-1].shape, bool)
    for index, values in enumerate(columns):
        seen = ~gaps[index] if np.isnan(values, out=gaps[index]).any() else slice(None)
        centre[index] = values[seen].mean()
        centred = np.subtract(values, centre[index], out=matrix[index])[seen]
        spread[index] = np.sqrt(np.einsum("n,n->", centred, centred) / len(centred))
        floor[index] = sigma_floor(centred, spread[index])
        matrix[index, gaps[index]] = 0
    return Observations(matrix, centre, spread, floor, _if_any(gaps))


def _if_any(gaps: Bools) -> Bools | None:
    return gaps if gaps.any() else None
