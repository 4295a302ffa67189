"""A Gaussian mixture's parameters, and the families of covariance that it may have."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from bayesgui.arrays import Bools, Floats
from bayesgui.maths.em.shapes import Ellipsoids, Shapes, Upright

FamilyName = Literal["full", "tied", "diag", "spherical"]


@dataclass(frozen=True)
class Locks:
    """What the M step leaves as it is."""

    weights: bool = False
    means: bool = False
    covariances: bool = False


@dataclass(frozen=True)
class Family:
    shapes: type[Ellipsoids] | type[Upright]
    parameters: Callable[[int, int], int]  # free covariance entries, for k components in d columns
    rows_needed: Callable[[int], int]  # for one component in d columns not to be flat
    shared: bool = False  # one covariance for all components
    round: bool = False  # one variance for all columns
    locks: Locks = Locks()


FAMILIES: dict[FamilyName, Family] = {
    "full": Family(Ellipsoids, lambda k, d: k * d * (d + 1) // 2, lambda d: d + 1),
    "tied": Family(Ellipsoids, lambda k, d: d * (d + 1) // 2, lambda d: 1, shared=True),
    "diag": Family(Upright, lambda k, d: k * d, lambda d: 2),
    "spherical": Family(Upright, lambda k, d: k, lambda d: 2, round=True),
}


@dataclass(frozen=True, eq=False)
class Mixture:
    family: Family
    weights: Floats  # (k,)
    means: Floats  # (k, d)
    shapes: Shapes

    @property
    def nbytes(self) -> int:
        return 2 * self.shapes.roots.nbytes

    def covariances(self) -> Floats:
        return self.shapes.projected(np.eye(self.means.shape[1]))

    def bic(self, log_likelihood: float, rows: int) -> float:
        (k, d), locks = self.means.shape, self.family.locks
        free = (
            (k - 1) * (not locks.weights)
            + k * d * (not locks.means)
            + self.family.parameters(k, d) * (not locks.covariances)
        )
        return float(-2 * log_likelihood + free * math.log(rows))

    def collapsed(self, rows: int) -> Bools:
        """Which components rest on the variance floor, or on too few rows to have a shape."""
        family = self.family
        needed = 1 if family.locks.covariances else family.rows_needed(self.means.shape[1])
        return self.shapes.floored | (self.weights * rows < needed - 0.5)

    def twins(self, within: float) -> Bools:
        """Which components have another's mean and shape, to `within` standard deviations."""
        sigmas, found = self.shapes.sigmas(), np.zeros(len(self.means), bool)
        apart = np.abs(self.means[:, None] - self.means) + np.abs(sigmas[:, None] - sigmas)
        for one, other in np.argwhere(np.triu((apart <= within * sigmas).all(axis=2), 1)):
            if self.shapes.tilt_between(one, other) <= within:
                found[[one, other]] = True
        return found

    def moved(self, means: Floats, rows: int, fresh: "Mixture") -> "Mixture":
        """With new `means`. A collapsed component that moves regains its `fresh` weight and shape,
        or it could never claim a row."""
        revived = self.collapsed(rows) & np.any(means != self.means, axis=1)
        weights = np.where(revived, fresh.weights, self.weights)
        shapes = self.shapes
        if not self.family.shared:
            parts = {
                name: np.where(revived, getattr(fresh.shapes, name).T, part.T).T
                for name, part in vars(shapes).items()
            }
            shapes = replace(shapes, **parts)
        return Mixture(self.family, weights / weights.sum(), means, shapes)


def even_mixture(family: Family, means: Floats, sigmas: Floats) -> Mixture:
    """Equal weights, and for every component the columns' standard deviations `sigmas`."""
    if family.round:
        sigmas = np.full_like(sigmas, np.sqrt(np.mean(sigmas**2)))
    k = len(means)
    return Mixture(
        family, np.full(k, 1 / k), means, family.shapes.along_axes(np.tile(sigmas, (k, 1)))
    )
