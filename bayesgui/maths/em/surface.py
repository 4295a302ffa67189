"""Heights over a plane: the log-likelihood over two means, and a mixture's density."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.em.coins import Tosses
from bayesgui.maths.em.maximisation import NO_ROWS
from bayesgui.maths.em.scoring import LOG_ROOT_TAU

_MOST_VALUES = 200


@dataclass(frozen=True, eq=False)
class Surface:
    weights: tuple[float, ...]
    # One component's log density at each distinct value, as (means, values), for these means.
    log_densities: Callable[[int, Floats], Floats]
    counts: Floats  # of the rows at each value

    def heights(self, first: Floats, second: Floats) -> Floats:
        """Return the log-likelihood at each pair of means, as (len(second), len(first))."""
        one, other = (
            np.log(max(self.weights[index], NO_ROWS)) + self.log_densities(index, means)
            for index, means in enumerate((first, second))
        )
        return np.array([np.logaddexp(one, row) @ self.counts for row in other])


def tallied(values: Floats) -> tuple[Floats, Floats]:
    """Return the distinct values and their counts; if they are many, the means of narrow bins."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) <= _MOST_VALUES:
        return distinct, counts.astype(float)
    # Half of the edges go by width and half by rank, so neither tails nor peaks are smeared.
    ranks = np.linspace(0, len(distinct) - 1, _MOST_VALUES // 2).astype(int)
    evenly = np.searchsorted(distinct, np.linspace(distinct[0], distinct[-1], _MOST_VALUES // 2))
    edges = np.union1d(ranks, evenly)
    totals: Floats = np.add.reduceat(counts, edges).astype(float)
    return np.add.reduceat(distinct * counts, edges) / totals, totals


def of_gaussians(
    values: Floats, counts: Floats, weights: tuple[float, ...], sigmas: tuple[float, ...]
) -> Surface:
    def log_densities(index: int, means: Floats) -> Floats:
        squares = ((values - means[:, None]) / sigmas[index]) ** 2
        logs: Floats = -squares / 2 - np.log(sigmas[index]) - LOG_ROOT_TAU
        return logs

    return Surface(weights, log_densities, counts)


def of_coins(tosses: Tosses, weights: tuple[float, ...]) -> Surface:
    return Surface(weights, lambda _, biases: tosses.log_chances(biases), np.ones(tosses.rows))


def plane_density(
    weights: Floats, means: Floats, covariances: Floats
) -> Callable[[Floats, Floats], Floats]:
    """Return a two-column mixture's log density, a function of x and y to (len(y), len(x))."""
    sigmas = np.sqrt(np.diagonal(covariances, axis1=1, axis2=2))
    slants = covariances[:, 0, 1] / sigmas.prod(axis=1)
    widths = np.sqrt((1 - slants**2).clip(1e-12))
    peaks = np.log(weights.clip(NO_ROWS) / widths) - np.log(sigmas).sum(axis=1) - 2 * LOG_ROOT_TAU

    def heights(x: Floats, y: Floats) -> Floats:
        total = np.full((len(y), len(x)), -np.inf)
        for peak, mean, sigma, slant, width in zip(
            peaks, means, sigmas, slants, widths, strict=True
        ):
            u, v = (x - mean[0]) / sigma[0], (y[:, None] - mean[1]) / sigma[1]
            np.logaddexp(total, peak - (u**2 + ((v - slant * u) / width) ** 2) / 2, out=total)
        return total

    return heights
