"""The M step, and a leap along the path of the last two."""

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
from bayesgui.maths.em.observations import Observations, Scales

NO_ROWS = 1e-290  # a count below this is too near underflow to divide by


def maximise(data: Scales, mixture: Mixture, sums: Expectation) -> Mixture:
    """Take the M step. A component responsible for no row keeps its place and shape."""
    if mixture.profiles:
        mixture = _with(mixture, profiles=mixture.profiles.vocabulary.fitted(sums.outcomes))
    if not data.columns:
        return _reweighted(mixture, sums.counts)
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
    gain = 0.0
    if old.profiles and new.profiles:
        drawn = sums.outcomes > NO_ROWS
        gain = float(np.sum(sums.outcomes * (new.profiles.logs - old.profiles.logs), where=drawn))
        gain += new.profiles.log_prior - old.profiles.log_prior
    if not old.means.size:
        return gain + float(sums.counts[held] @ np.log(new.weights[held] / old.weights[held]))
    counts = np.maximum(sums.counts[:k], NO_ROWS)
    centroids = sums.firsts / counts[:, None]
    scatter = (sums.seconds.T / counts).T - shapes.outer(centroids)
    places = old.means + shapes.unwhiten(centroids)

    def scores(mixture: Mixture) -> Floats:
        logs: Floats = np.log(np.where(held, mixture.all_weights, 1))
        logs[:k] -= _misfits(mixture.shapes, places - mixture.means, scatter, shapes)
        return logs[held]

    return gain + float(sums.counts[held] @ (scores(new) - scores(old)))


def leap(data: Observations, path: tuple[Mixture, ...], longest: float) -> tuple[Mixture, float]:
    """Extrapolate three successive mixtures by SQUAREM (Varadhan and Roland, 2008).

    Return where that lands, within the family, and its step length, which is at most `longest`.
    A length of 1 is no leap at all. Distances are Fisher's, so they do not depend on units.
    """
    last = path[-1]
    shapes: Any = last.shapes  # of one kind all along the path
    weights = np.array([mixture.all_weights for mixture in path])
    # Each part is a vector along the path, with a weight for each of its squared entries.
    parts = {"logs": (np.log(np.maximum(weights, NO_ROWS)), weights[-1])}
    if data.columns:
        shifts = np.array([shapes.whitened_offsets(each.means - last.means) for each in path])
        scatter = np.array([shapes.whitened(each.shapes) for each in path])
        parts["shifts"] = shifts, last.weights[:, None]
        parts["scatter"] = scatter, last.weights.reshape(-1, *[1] * (scatter.ndim - 2)) / 2
    if last.profiles:
        roots = np.sqrt([each.profiles.probabilities for each in path if each.profiles])
        draws = last.profiles.vocabulary.draws / data.total
        parts["roots"] = roots, 4 * last.weights[:, None] * draws

    def mixed(*mix: float) -> dict[str, Floats]:
        return {name: (values.T @ mix).T for name, (values, _) in parts.items()}

    def length(*mix: float) -> float:
        return math.sqrt(sum((parts[name][1] * x * x).sum() for name, x in mixed(*mix).items()))

    first, bend = length(-1, 1, 0), length(1, -2, 1)
    step = longest if first >= longest * bend else max(first / bend, 1)
    landed = mixed((1 - step) ** 2, 2 * step * (1 - step), step**2)
    counts = np.where(weights[-1] > 0, np.exp(landed["logs"] - landed["logs"].max()), 0)
    if last.profiles:
        last = _with(last, profiles=last.profiles.vocabulary.normalised(landed["roots"] ** 2))
    if not data.columns:
        return _reweighted(last, counts), step
    return _refitted(data, last, counts, landed["shifts"], landed["scatter"]), step


def _reweighted(mixture: Mixture, counts: Floats, **changes: Any) -> Mixture:
    """Return the mixture with weights in proportion to the counts, and any other `changes`."""
    if not mixture.family.locks.weights:
        k, shares = len(mixture.weights), counts / np.add.reduce(counts)
        changes |= {"weights": shares[:k], "noise": float(shares[k]) if len(shares) > k else 0.0}
    return _with(mixture, **changes)


def _with(mixture: Mixture, **changes: Any) -> Mixture:
    """Return a changed copy, sooner than `replace` does."""
    return Mixture(**vars(mixture) | changes)


def _refitted(
    data: Scales, mixture: Mixture, counts: Floats, shifts: Floats, scatter: Floats
) -> Mixture:
    """Return the likeliest mixture for rows with these whitened (k, d) shifts and scatter."""
    family, shapes, k = mixture.family, mixture.shapes, len(shifts)
    means = mixture.means + shapes.unwhiten(shifts)
    if not family.locks.covariances and (gaussian := sum(counts[:k].tolist())) >= NO_ROWS:
        fit = _plain_covariances if family.name in PLAIN else _tied_covariances
        shapes = fit(mixture, counts[:k] / gaussian, scatter, data.floor)
    return _reweighted(mixture, counts, means=means, shapes=shapes)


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
