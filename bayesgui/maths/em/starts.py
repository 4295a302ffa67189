"""Where EM begins. Distances are in each column's own scale, so units do not matter."""

import math
from typing import Literal

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.floor import FRACTION

Method = Literal["k-means++", "k-means", "random"]

_SAMPLE = 10_000
_LLOYD_ROUNDS = 20
_QUANTILES = 33
_GAUSSIAN_WIDTH = math.sqrt(math.tau * math.e)  # exp(entropy) of the standard normal


def draw_start(
    data: Observations, k: int, method: Method, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """k distinct means and the columns' standard deviations about them.

    `data` must have k distinct rows.
    """
    sample = data.sample(_SAMPLE, rng)
    # A missing cell sits at its column's mean, where it could pass for a group of its own.
    if sample.gaps is not None:
        complete = np.flatnonzero(~sample.gaps.any(axis=0))
        if 2 * len(complete) >= sample.rows:
            sample = sample.take(complete)
    matrix = sample.matrix
    if len(sample.distinct(k)) < k:
        matrix = np.hstack([matrix, data.matrix[:, data.distinct(k)]])
    # Either scale suits some tables better, so the starts differ in which they use.
    scale = _local_scale(matrix[:-1], data) if rng.random() < 0.5 else data.spread
    points = matrix[:-1] / scale[:, None]
    centres = points[:, _seeds(points, k, rng, spread_out=method != "random")].T
    sigmas = data.spread
    if method != "random":
        if method == "k-means":
            centres = _lloyd(points, centres)
        residuals = points - centres.T[:, _nearest(points, centres)]
        within = np.sqrt(np.mean(residuals**2, axis=1)) * scale
        sigmas = np.where(within > data.floor, within, data.spread)
    return centres * scale + data.centre, sigmas


def _local_scale(values: Floats, data: Observations) -> Floats:
    """The standard deviation of a Gaussian with each column's entropy, estimated from spacings.

    Gaps between groups inflate a column's spread, so that standardising hides the very column that
    parts them behind columns of noise. They hardly change this.
    """
    ranks = np.linspace(0, values.shape[1] - 1, _QUANTILES).astype(np.intp)
    spacings = np.maximum(np.diff(np.sort(values)[:, ranks]), data.floor[:, None] / FRACTION)
    widths = np.exp(np.log(spacings).mean(axis=1)) * (_QUANTILES - 1)
    scale: Floats = np.minimum(widths / _GAUSSIAN_WIDTH, data.spread)
    return scale


def _seeds(points: Floats, k: int, rng: np.random.Generator, spread_out: bool) -> list[int]:
    """Rows at random or, to spread out, by greedy k-means++ (Arthur and Vassilvitskii, 2007)."""
    chosen = [int(rng.random() * points.shape[1])]
    distances = _distances(points, chosen[0])
    trials = 2 + int(math.log(k)) if spread_out else 1
    while len(chosen) < k:
        odds = np.cumsum(distances if spread_out else distances > 0)
        rows = np.searchsorted(odds, rng.random(trials) * odds[-1], side="right")
        rows = rows.clip(max=len(odds) - 1)
        outcomes = [np.minimum(distances, _distances(points, row)) for row in rows]
        best = _first_least(np.sum(outcomes, axis=1))
        chosen.append(int(rows[best]))
        distances = outcomes[best]
    return chosen


def _distances(points: Floats, row: int) -> Floats:
    offsets = points - points[:, row, None]
    squares: Floats = np.einsum("dn,dn->n", offsets, offsets)
    return squares


def _nearest(points: Floats, centres: Floats) -> Ints:
    return _first_least(np.sum(centres**2, axis=1)[:, None] - 2 * centres @ points)


def _first_least(values: Floats) -> Ints:
    """argmin down the rows, with near ties to the first, so that rounding never decides."""
    first: Ints = np.argmax(values <= values.min(axis=0) + 1e-7, axis=0)
    return first


def _lloyd(points: Floats, centres: Floats) -> Floats:
    for _ in range(_LLOYD_ROUNDS):
        members = _nearest(points, centres) == np.arange(len(centres))[:, None]
        counts = members.sum(axis=1, keepdims=True)
        updated = np.where(counts > 0, members @ points.T / counts.clip(1), centres)
        if np.array_equal(updated, centres):
            break
        centres = updated
    return centres
