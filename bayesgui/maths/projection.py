"""Views of many columns on one or two axes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Floats


@dataclass(frozen=True, eq=False)
class Projection:
    origin: Floats  # (d,)
    basis: Floats  # (axes, d)
    inverse: Floats  # (axes, d): the change in each column for one unit along each axis

    def apply(self, points: Floats) -> Floats:
        return (points - self.origin) @ self.basis.T

    def slide(self, point: Floats, target: Floats) -> Floats:
        """Move `point` (d,) within the view's plane until it is seen at `target` (2,)."""
        return point + (target - self.apply(point)) @ self.inverse


def onto_columns(columns: int, chosen: Sequence[int]) -> Projection:
    basis = (np.arange(columns) == np.array(chosen)[:, None]).astype(float)
    return Projection(np.zeros(columns), basis, basis)


def principal(centred: Floats, centre: Floats, spread: Floats) -> tuple[Projection, Floats]:
    """Find two principal components of standardised columns, and their shares of variance (2,).

    `centred` is (d, rows).
    """
    columns, rows = centred.shape
    if rows < columns:
        vectors, sigmas, _ = np.linalg.svd(centred / spread[:, None], full_matrices=False)
        variances, axes = sigmas[:2] ** 2, vectors[:, :2].T
    else:
        variances, vectors = np.linalg.eigh(centred @ centred.T / np.outer(spread, spread))
        variances, axes = variances[:-3:-1], vectors[:, :-3:-1].T
    axes = axes * np.sign(axes[[0, 1], np.abs(axes).round(6).argmax(axis=1)])[:, None]
    return Projection(centre, axes / spread, axes * spread), variances.clip(0) / (rows * columns)
