"""Polynomials under a Gaussian prior.

With z running from -1 to 1 over the data, h = level + w1 z + w2 z^2 + ... The level's prior is
flat, and each w is an independent zero-mean Gaussian.
"""

import math
from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.least_squares.polynomials import Basis, Fits, in_powers, summed


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that some points say about the w, whatever the noise and the prior."""

    basis: Basis  # the powers of z
    rows: int
    level: float
    means: Floats  # of the powers from the first on
    directions: Floats  # (degree, degree): independent combinations of the w, as rows
    strengths: Floats  # how firmly the points hold each
    readings: Floats  # strength times least-squares value
    sse: float  # what no polynomial of this degree explains


@dataclass(frozen=True, eq=False)
class Posterior:
    basis: Basis
    mean: Floats  # of the constant and the w; also the MAP
    root: Floats  # mean + normals @ root is a sample
    sse: float  # of the MAP curve

    def coefficients(self, origin: float = 0.0) -> Floats:
        return in_powers(self.mean, self.basis.powers(origin))

    def curve(self, x: Floats) -> Floats:
        return self.mean @ self.basis.at(x)

    def spread(self, x: Floats) -> Floats:
        """The standard deviation of the curve's height."""
        spread: Floats = np.hypot.reduce(self.root @ self.basis.at(x), axis=0, initial=0)
        return spread

    def samples(self, x: Floats, count: int, rng: np.random.Generator) -> Floats:
        weights = self.mean + rng.normal(size=(count, len(self.mean))) @ self.root
        return weights @ self.basis.at(x)


def weigh(fits: Fits, x: Floats, degree: int, centre: float, reach: float) -> Evidence:
    """`fits` are those of the points `x`, and z is (x - centre) / reach."""
    basis = Basis(centre, reach, 1.0, np.eye(degree, degree + 1, 1))
    mixed = summed(lambda part: fits.values[:, part] @ basis.at(x[part]).T, len(x), 3 * degree + 3)
    square, readings = np.zeros((degree, degree)), np.zeros(degree)
    square[: fits.degree], readings[: fits.degree] = mixed[1:, 1:], fits.weights[1:]
    left, strengths, directions = np.linalg.svd(square)
    strengths[fits.degree :] = 0
    means, sse = mixed[0, 1:] * fits.basis.constant, float(fits.sse[-1])
    return Evidence(basis, len(x), fits.level, means, directions, strengths, readings @ left, sse)


def posterior(evidence: Evidence, sigma: float, width: float) -> Posterior:
    """`width` is the prior's standard deviation of each w."""
    strengths, stiffness = evidence.strengths, sigma / width
    total = np.hypot(strengths, stiffness)
    w = (strengths / total * evidence.readings / total) @ evidence.directions
    spreads = (sigma / total)[:, None] * evidence.directions
    root = np.zeros((len(w) + 1, len(w) + 1))
    root[0, 0] = sigma / math.sqrt(evidence.rows)
    root[1:, 0], root[1:, 1:] = -spreads @ evidence.means, spreads
    given_up = evidence.readings * (stiffness / total) ** 2
    mean = np.append(evidence.level - w @ evidence.means, w)
    return Posterior(evidence.basis, mean, root, evidence.sse + float(given_up @ given_up))
