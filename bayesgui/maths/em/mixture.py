"""A Gaussian mixture's parameters, and the families of covariance that it may have."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from bayesgui.arrays import Bools, Floats
from bayesgui.maths.em.covariances import DiagonalCovariances, FullCovariances, Shapes

FamilyName = Literal["full", "tied", "diag", "spherical"]


@dataclass(frozen=True)
class Locks:
    """What the M step leaves as it is."""

    weights: bool = False
    means: bool = False
    covariances: bool = False


@dataclass(frozen=True)
class Family:
    name: FamilyName
    tilted: bool  # its covariances have entries off the diagonal
    shared: bool = False  # one covariance for all components
    spherical: bool = False  # one variance for all columns
    locks: Locks = Locks()

    def covariance_entries(self, k: int, d: int) -> int:
        """Return how many are free, for k components in d columns."""
        each = d * (d + 1) // 2 if self.tilted else 1 if self.spherical else d
        return each if self.shared else k * each

    def rows_needed(self, d: int) -> int:
        """Return the fewest rows on which a component in d columns is not flat."""
        if self.shared or self.locks.covariances:
            return 1
        return d + 1 if self.tilted else 2


FAMILIES: dict[FamilyName, Family] = {
    "full": Family("full", tilted=True),
    "tied": Family("tied", tilted=True, shared=True),
    "diag": Family("diag", tilted=False),
    "spherical": Family("spherical", tilted=False, spherical=True),
}


@dataclass(frozen=True, eq=False)
class Mixture:
    family: Family
    weights: Floats  # (k,)
    means: Floats  # (k, d)
    shapes: Shapes

    @property
    def nbytes(self) -> int:
        return 2 * self.shapes.factors.nbytes

    def covariances(self) -> Floats:
        return self.shapes.projected(np.eye(self.means.shape[1]))

    @property
    def free_parameters(self) -> int:
        (k, d), locks = self.means.shape, self.family.locks
        return (
            (0 if locks.weights else k - 1)
            + (0 if locks.means else k * d)
            + (0 if locks.covariances else self.family.covariance_entries(k, d))
        )

    def bic(self, log_likelihood: float, rows: int) -> float:
        return float(-2 * log_likelihood + self.free_parameters * math.log(rows))

    def collapsed(self, rows: int) -> Bools:
        """Say which components rest on the variance floor, or on too few rows to have a shape."""
        needed = self.family.rows_needed(self.means.shape[1])
        return self.shapes.floored | (self.weights * rows < needed - 0.5)

    def twins(self, within: float) -> Bools:
        """Say which components have another's mean and shape, to `within` standard deviations."""
        sigmas, found = self.shapes.sigmas(), np.zeros(len(self.means), bool)
        apart = np.abs(self.means[:, None] - self.means) + np.abs(sigmas[:, None] - sigmas)
        for one, other in np.argwhere(np.triu((apart <= within * sigmas).all(axis=2), 1)):
            if self.shapes.tilt_between(one, other) <= within:
                found[[one, other]] = True
        return found

    def moved(self, means: Floats, rows: int, fresh: "Mixture") -> "Mixture":
        """Return the mixture with new (k, d) means.

        A collapsed component that moves regains its `fresh` weight and shape, or it could never
        claim a row.
        """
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
    """Return a mixture of equal weights at (k, d) means, each with the (d,) `sigmas`."""
    if family.spherical:
        sigmas = np.full_like(sigmas, np.sqrt(np.mean(sigmas**2)))
    k, kind = len(means), FullCovariances if family.tilted else DiagonalCovariances
    return Mixture(family, np.full(k, 1 / k), means, kind.along_axes(np.tile(sigmas, (k, 1))))
