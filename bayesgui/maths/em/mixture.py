"""A mixture's parameters: a Gaussian over the measurements, times a profile of the rest."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bayesgui.arrays import Bools, Floats
from bayesgui.maths.em.covariances import DiagonalCovariances, FullCovariances, Shapes
from bayesgui.maths.em.families import Family
from bayesgui.maths.em.profiles import Profiles

FIRST_NOISE = 0.05  # the weight with which noise starts


@dataclass(frozen=True, eq=False)
class Mixture:
    family: Family
    weights: Floats  # (k,)
    means: Floats  # (k, d)
    shapes: Shapes
    noise: float = 0.0  # the weight that the others leave to it
    profiles: Profiles | None = None
    names: tuple[str, ...] = ()  # of the classes, where the components are those of a label

    @property
    def all_weights(self) -> Floats:
        """Return the weights with that of the noise last, if the family has noise."""
        return np.append(self.weights, self.noise) if self.family.noise else self.weights

    @property
    def nbytes(self) -> int:
        profiles = self.profiles.probabilities.nbytes if self.profiles else 0
        return 2 * (self.shapes.factors.nbytes + profiles)

    def covariances(self) -> Floats:
        return self.shapes.projected(np.eye(self.means.shape[1]))

    @property
    def free_parameters(self) -> int:
        each = self.profiles.vocabulary.parameters if self.profiles else 0
        return self.family.parameters(*self.means.shape) + len(self.means) * each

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
        alike = (apart <= within * sigmas).all(axis=2)
        if self.profiles:
            alike &= self.profiles.distances(self.profiles) <= within
        for one, other in np.argwhere(np.triu(alike, 1)):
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
        if not self.family.shared and revived.any():
            # Only where nothing ties the components together can one of them change alone.
            revived |= "E" in self.family.model
            parts = {
                name: np.where(revived, getattr(fresh.shapes, name).T, part.T).T
                for name, part in vars(shapes).items()
            }
            shapes = replace(shapes, **parts)
        return replace(
            self, weights=weights / weights.sum() * (1 - self.noise), means=means, shapes=shapes
        )


def even_mixture(family: Family, means: Floats, sigmas: Floats) -> Mixture:
    """Return a mixture of equal weights at (k, d) means, each with the (d,) `sigmas`."""
    if family.spherical:
        sigmas = np.full_like(sigmas, np.sqrt(np.mean(sigmas**2)))
    k, kind = len(means), FullCovariances if family.tilted else DiagonalCovariances
    shapes, noise = kind.along_axes(np.tile(sigmas, (k, 1))), FIRST_NOISE if family.noise else 0.0
    return Mixture(family, np.full(k, (1 - noise) / k), means, shapes, noise)
