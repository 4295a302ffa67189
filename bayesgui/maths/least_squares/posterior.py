"""Polynomials under a Gaussian prior.

With z running from -1 to 1 over the data, h = level + w1 z + w2 z^2 + ... The level's prior is
flat, and each w is an independent zero-mean Gaussian.
"""

import math
from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.least_squares.polynomials import Basis, Fits, summed


@dataclass(frozen=True, eq=False)
class SufficientStatistics:
    """These hold all that some points say about the w, whatever the noise and the prior."""

    basis: Basis  # the powers of z
    rows: int
    level: float
    means: Floats  # (degree,), of the powers from the first on
    directions: Floats  # (degree, degree): independent combinations of the w, as rows
    singular_values: Floats  # (degree,): how firmly the points hold each
    projections: Floats  # (degree,): the singular value times the least-squares value
    sse: float  # what no polynomial of this degree explains


@dataclass(frozen=True, eq=False)
class Posterior:
    basis: Basis
    mean: Floats  # (degree + 1,), of the constant and the w; also the MAP
    covariance_factor: Floats  # (degree + 1, degree + 1): mean + normals @ this is a sample
    sse: float  # of the MAP curve

    def spread(self, x: Floats) -> Floats:
        """Return the (len(x),) standard deviations of the curve's height."""
        spread: Floats = np.hypot.reduce(
            self.covariance_factor @ self.basis.at(x), axis=0, initial=0
        )
        return spread

    def samples(self, x: Floats, count: int, rng: "np.random.Generator") -> Floats:
        """Return the (count, len(x)) heights of curves drawn from the posterior."""
        weights = self.mean + rng.normal(size=(count, len(self.mean))) @ self.covariance_factor
        return weights @ self.basis.at(x)


def sufficient_statistics(
    fits: Fits, x: Floats, degree: int, centre: float, reach: float
) -> SufficientStatistics:
    """Summarise the (rows,) points `x` from their `fits`, with z = (x - centre) / reach."""
    basis = Basis(centre, reach, 1.0, np.eye(degree, degree + 1, 1))
    mixed = summed(lambda part: fits.values[:, part] @ basis.at(x[part]).T, len(x), 3 * degree + 3)
    square, projections = np.zeros((degree, degree)), np.zeros(degree)
    square[: fits.degree], projections[: fits.degree] = mixed[1:, 1:], fits.weights[1:]
    left, singular_values, directions = np.linalg.svd(square)
    singular_values[fits.degree :] = 0
    means, sse = mixed[0, 1:] * fits.basis.constant, float(fits.sse[-1])
    return SufficientStatistics(
        basis, len(x), fits.level, means, directions, singular_values, projections @ left, sse
    )


def posterior(statistics: SufficientStatistics, sigma: float, width: float) -> Posterior:
    """Return the posterior, where `width` is the prior's standard deviation of each w."""
    singular_values, ridge = statistics.singular_values, sigma / width
    total = np.hypot(singular_values, ridge)
    w = (singular_values / total * statistics.projections / total) @ statistics.directions
    spreads = (sigma / total)[:, None] * statistics.directions
    covariance_factor = np.zeros((len(w) + 1, len(w) + 1))
    covariance_factor[0, 0] = sigma / math.sqrt(statistics.rows)
    covariance_factor[1:, 0], covariance_factor[1:, 1:] = -spreads @ statistics.means, spreads
    given_up = statistics.projections * (ridge / total) ** 2
    mean = np.append(statistics.level - w @ statistics.means, w)
    return Posterior(
        statistics.basis, mean, covariance_factor, statistics.sse + float(given_up @ given_up)
    )
