"""The M step for Gaussians, and a leap along the path of the last two."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.em.covariances import Shapes
from bayesgui.maths.em.expectation import Expectation
from bayesgui.maths.em.families import PLAIN
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Scales

NO_ROWS = 1e-290  # a count below this is too near underflow to divide by


def maximise(data: Scales, mixture: Mixture, sums: Expectation) -> Mixture:
    """Take the M step. A component responsible for no row keeps its place and shape."""
    shapes, held = mixture.shapes, sums.counts[: len(mixture.weights)]
    counts = np.maximum(held, NO_ROWS)
    shifts = sums.firsts / counts[:, None]
    if mixture.family.locks.means:
        shifts[:] = 0
    scatter = (sums.seconds.T / counts).T - shapes.outer(shifts)
    if min(held.tolist()) < NO_ROWS:
        shifts[held < NO_ROWS], scatter[held < NO_ROWS] = 0, shapes.unit()
    return _refitted(data, mixture, sums.counts, shifts, scatter)


def rise(old: Mixture, sums: Expectation, new: Mixture) -> float:
    """Return Q(new) − Q(old) under `old`'s E step: how far an M step lifts the lower bound."""
    shapes, k, held = old.shapes, len(old.weights), sums.counts >= NO_ROWS
    counts = np.maximum(sums.counts[:k], NO_ROWS)
    centroids = sums.firsts / counts[:, None]
    scatter = (sums.seconds.T / counts).T - shapes.outer(centroids)
    places = old.means + shapes.unwhiten(centroids)

    def scores(mixture: Mixture) -> Floats:
        logs: Floats = np.log(np.where(held, mixture.all_weights, 1))
        logs[:k] -= _misfits(mixture.shapes, places - mixture.means, scatter, shapes)
        return logs[held]

    return float(sums.counts[held] @ (scores(new) - scores(old)))


def leap(data: Scales, path: tuple[Mixture, ...], longest: float) -> tuple[Mixture, float]:
    """Extrapolate three successive mixtures by SQUAREM (Varadhan and Roland, 2008).

    Return where that lands, within the family, and its step length, which is at most `longest`.
    A length of 1 is no leap at all. Distances are Fisher's, so they do not depend on units.
    """
    last = path[-1]
    shapes: Any = last.shapes  # of one kind all along the path
    weights = np.array([mixture.all_weights for mixture in path])
    logs = np.log(np.maximum(weights, NO_ROWS))
    shifts = np.array([shapes.whitened_offsets(mixture.means - last.means) for mixture in path])
    scatter = np.array([shapes.whitened(mixture.shapes) for mixture in path])

    def length(mix: list[float]) -> float:
        log, shift, spread = (np.tensordot(mix, part, 1) ** 2 for part in (logs, shifts, scatter))
        each = shift.sum(axis=1) + spread.reshape(len(spread), -1).sum(axis=1) / 2
        return math.sqrt(weights[-1] @ log + last.weights @ each)

    first, bend = length([-1, 1, 0]), length([1, -2, 1])
    step = longest if first >= longest * bend else max(first / bend, 1)
    mix = [(1 - step) ** 2, 2 * step * (1 - step), step**2]
    log, shift, spread = (np.tensordot(mix, part, 1) for part in (logs, shifts, scatter))
    counts = np.where(weights[-1] > 0, np.exp(log - log.max()), 0)
    return _refitted(data, last, counts, shift, spread), step


def _refitted(
    data: Scales, mixture: Mixture, counts: Floats, shifts: Floats, scatter: Floats
) -> Mixture:
    """Return the likeliest mixture for rows with these whitened (k, d) shifts and scatter."""
    family, shapes, k = mixture.family, mixture.shapes, len(shifts)
    weights, noise = mixture.weights, mixture.noise
    if not family.locks.weights:
        shares = counts / counts.sum()
        weights, noise = shares[:k], float(shares[k:].sum())
    means = mixture.means + shapes.unwhiten(shifts)
    if not family.locks.covariances and (gaussian := counts[:k].sum()) >= NO_ROWS:
        fit = _plain_covariances if family.name in PLAIN else _tied_covariances
        shapes = fit(mixture, counts[:k] / gaussian, scatter, data.floor)
    return Mixture(family, weights, means, shapes, noise)


def _plain_covariances(mixture: Mixture, weights: Floats, scatter: Floats, floor: Floats) -> Shapes:
    """Fit a family for which the likeliest covariances above the floor have a closed form."""
    if mixture.family.shared:
        scatter[:] = (scatter.T @ weights).T
    if mixture.family.spherical:
        scatter[:] = scatter.mean(axis=1, keepdims=True)
        floor = np.full_like(floor, floor.max())
    return mixture.shapes.stretched(scatter, floor)


def _tied_covariances(mixture: Mixture, weights: Floats, scatter: Floats, floor: Floats) -> Shapes:
    """Fit any family. Where the floor binds, each component's scatter is first lifted to it.

    That is not quite the likeliest fit, so the last covariances stay if they are likelier.
    """
    old: Any = mixture.shapes
    new = None
    with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
        new = old.tied(mixture.family, weights, scatter, floor)
    if new is None or new.floored.any() or not np.isfinite(new.log_volumes).all():
        lifted = old.stretched(scatter, floor)
        try:
            new = old.tied(mixture.family, weights, old.whitened(lifted), floor)
        except np.linalg.LinAlgError:
            return mixture.shapes
        new = replace(new, floored=lifted.floored)
    still = np.zeros_like(mixture.means)
    worse = weights @ (_misfits(new, still, scatter, old) - _misfits(old, still, scatter, old))
    shapes: Shapes = new if worse <= 0 else old
    return shapes


def _misfits(shapes: Shapes, offsets: Floats, scatter: Floats, whitening: Shapes) -> Floats:
    """Return each component's mean negative log density of its rows, less a constant."""
    return shapes.log_volumes + shapes.mean_squares(offsets, scatter, whitening.factors) / 2
