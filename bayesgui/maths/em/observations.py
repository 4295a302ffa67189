"""The rows to fit, laid out for the E step."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.maths.em.families import Family
from bayesgui.maths.em.outcomes import Outcomes
from bayesgui.maths.em.patterns import Patterns, group
from bayesgui.maths.floor import FRACTION, resolution
from bayesgui.maths.heaping import heaped_step


@dataclass(frozen=True, eq=False)
class Scales:
    """What a model keeps of the fitted columns, each (d,), to lay out other rows alike."""

    centre: Floats
    spread: Floats
    resolution: Floats
    lowest: Floats  # from the centre
    span: Floats  # from the lowest value to the highest; noise is uniform over it

    @cached_property
    def floor(self) -> Floats:
        """Return the least standard deviation along each column."""
        return FRACTION * np.minimum(self.resolution, self.spread)

    @property
    def columns(self) -> int:
        return len(self.centre)

    @property
    def scales(self) -> "Scales":
        return Scales(*self._parts())

    def observe(self, values: Floats, outcomes: Outcomes | None = None) -> "Observations":
        """Lay out other (d, rows) values of the same columns."""
        gaps = np.isnan(values)
        matrix = np.ones((len(values) + 1, values.shape[1]))
        matrix[:-1] = np.where(gaps, 0, values - self.centre[:, None])
        return Observations(*self._parts(), matrix=matrix, gaps=_if_any(gaps), outcomes=outcomes)

    def _parts(self) -> list[Floats]:
        return [getattr(self, field.name) for field in fields(Scales)]


@dataclass(frozen=True, eq=False, kw_only=True)
class Observations(Scales):
    # One centred column of the table per row, then a row of ones, so that a single product
    # both shifts and whitens. A missing cell holds 0.
    matrix: Floats
    gaps: Bools | None = None  # (d, rows) missing cells, if there are any
    weights: Floats | None = None  # (rows,) that each stands for, in a weighted sample
    outcomes: Outcomes | None = None  # of the categories and text; with these, d may be 0
    heaped: tuple[int, ...] = ()  # the columns whose resolution is the step of their heaps

    @cached_property
    def patterns(self) -> Patterns | None:
        return None if self.gaps is None else group(self.matrix, self.gaps)

    @cached_property
    def missing_cells(self) -> int:
        return 0 if self.gaps is None else int(np.count_nonzero(self.gaps))

    @property
    def rows(self) -> int:
        return int(self.matrix.shape[1])

    @cached_property
    def total(self) -> int:
        """Return the number of rows that these stand for."""
        return self.rows if self.weights is None else round(self.weights.sum())

    def parameters(self, k: int, family: Family) -> int:
        """Return how many are free in a model of these rows."""
        each = self.outcomes.vocabulary.parameters if self.outcomes else 0
        return family.parameters(k, self.columns) + k * each

    def identifies(self, k: int, family: Family) -> bool:
        """Say whether the table of all patterns has enough cells to fix a model's parameters."""
        if self.columns or not self.outcomes:
            return True
        return self.parameters(k, family) < self.outcomes.vocabulary.cells

    def take(self, rows: Ints | slice, weights: Floats | None = None) -> "Observations":
        gaps = None if self.gaps is None else _if_any(self.gaps[:, rows])
        matrix = np.ascontiguousarray(self.matrix[:, rows])
        outcomes = self.outcomes.take(rows, weights) if self.outcomes else None
        return replace(self, matrix=matrix, gaps=gaps, weights=weights, outcomes=outcomes)

    def sample(self, most: int, rng: np.random.Generator) -> "Observations":
        """Return one row from each of `most` equal stretches, or all if there are no more."""
        if self.rows <= most:
            return self
        edges = np.arange(most + 1) * self.rows // most
        return self.take(edges[:-1] + (rng.random(most) * np.diff(edges)).astype(np.intp))

    def distinct(self, most: int) -> Ints:
        """Return up to `most` rows that all differ; fewer only if there are no more."""
        if self.outcomes and not self.columns:
            return self.outcomes.patterns.firsts[:most]
        for rows in (min(self.rows, 16 * most), self.rows):
            matrix, found = self.matrix[:-1, :rows], list[int]()
            unseen = np.ones(rows, bool)
            while len(found) < most and unseen.any():
                found.append(int(unseen.argmax()))
                unseen &= (matrix != matrix[:, found[-1], None]).any(axis=0)
            if len(found) == most:
                break
        return np.array(found)


def observe(columns: Sequence[Floats], outcomes: Outcomes | None = None) -> Observations:
    """Lay out d columns of (rows,), none of them constant. NaN is a missing cell."""
    matrix = np.ones((len(columns) + 1, outcomes.rows if outcomes else len(columns[0])))
    centre, spread, finest, step, lowest, span = np.empty((6, len(columns)))
    gaps = np.empty(matrix[:-1].shape, bool)
    for index, values in enumerate(columns):
        seen = ~gaps[index] if np.isnan(values, out=gaps[index]).any() else slice(None)
        centre[index] = values[seen].mean()
        centred = np.sort(np.subtract(values, centre[index], out=matrix[index])[seen])
        spread[index] = np.sqrt(np.einsum("n,n->", centred, centred) / len(centred))
        finest[index] = resolution(centred, spread[index])
        step[index] = heaped_step(centred, finest[index], spread[index])
        lowest[index], span[index] = centred[0], centred[-1] - centred[0]
        matrix[index, gaps[index]] = 0
    scales = centre, spread, step, lowest, span
    heaped = tuple(np.flatnonzero(step > finest).tolist())
    return Observations(
        *scales, matrix=matrix, gaps=_if_any(gaps), outcomes=outcomes, heaped=heaped
    )


def _if_any(gaps: Bools) -> Bools | None:
    return gaps if gaps.any() else None
