"""How good a fitted mixture is: the probability of the cells as recorded, and how sure it is."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.maths.blocks import map_shares
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.patterns import Tile
from bayesgui.maths.em.rows import Rows, visit_rows
from bayesgui.maths.em.scoring import LOG_ROOT_TAU, normalise

# In standard deviations. Up to this half-width, a cell's probability is a wider bell's density.
_SMALL_CELL = 0.2


@dataclass(frozen=True, eq=False)
class Certainty:
    sizes: Ints  # rows by their likeliest component
    entropy: float  # 1 less the responsibilities' mean entropy in base k: 1 is a clean separation
    doubt: float  # minus the summed logs of each row's largest responsibility; ICL adds it twice


def certainty(data: Observations, mixture: Mixture) -> Certainty:
    k = len(mixture.all_weights)
    chosen, (entropies, doubts) = np.empty(data.rows, np.intp), np.empty((2, data.rows))

    def visit(rows: Rows, responsibilities: Floats, _: Floats) -> None:
        logs = np.log(responsibilities.clip(1e-300))
        chosen[rows], doubts[rows] = logs.argmax(axis=0), -logs.max(axis=0)
        entropies[rows] = -np.einsum("kn,kn->n", responsibilities, logs)

    visit_rows(data, mixture, visit)
    entropy = 1 - np.average(entropies, weights=data.weights) / math.log(k) if k > 1 else math.nan
    doubt = np.average(doubts, weights=data.weights) * data.total
    return Certainty(np.bincount(chosen, minlength=k), float(entropy), float(doubt))


def cell_log_likelihood(data: Observations, mixture: Mixture) -> float:
    """Return the log probability of the cells as they were recorded, over the cells' volume.

    On ordinary data that is the log-likelihood. But no cell has a probability over 1, so a spike on
    a recorded value gains nothing by narrowing.
    """
    patterns, width = data.patterns, 4 * mixture.means.size
    weights = np.ones(data.rows) if data.weights is None else data.weights
    matrix = patterns.complete if patterns else data.matrix
    counts = weights[patterns.complete_rows] if patterns else weights

    def complete(blocks: Iterable[slice]) -> float:
        cells = _Cells(data, mixture, np.zeros((1, data.columns), bool))
        return sum(cells.logs(matrix[None, :-1, block]) @ counts[block] for block in blocks)

    def incomplete(tile: Tile) -> float:
        logs = _Cells(data, mixture, tile.gaps).logs(tile.split(tile.matrix[:-1]).swapaxes(0, 1))
        return float(logs @ (weights[tile.rows] * tile.real))

    parts = map_shares(complete, len(counts), width) if len(counts) else []
    return float(sum(parts) + sum(patterns.map(incomplete, width) if patterns else []))


class _Cells:
    """Each column given those before it, under each component, for (patterns, d) `gaps`."""

    def __init__(self, data: Observations, mixture: Mixture, gaps: Bools) -> None:
        self._seen, factors = ~gaps[:, :, None], mixture.shapes.factors[:, None]
        self._offsets = (mixture.means - data.centre)[:, None, :, None]
        self._whiteners, sigmas = None, factors + np.zeros(gaps.shape)
        if mixture.family.tilted:
            # A missing cell becomes an independent column of zeros.
            rest = np.eye(data.columns) * ~self._seen + np.zeros_like(factors)
            both = np.concatenate([factors * self._seen, rest], axis=3)
            lower = np.linalg.qr(both.swapaxes(2, 3), mode="r").swapaxes(2, 3)
            self._whiteners, sigmas = np.linalg.inv(lower), np.abs(np.einsum("kpii->kpi", lower))
        self._sigmas, self._halves = sigmas, ~gaps * data.resolution / (2 * sigmas)
        self._narrow = self._halves > _SMALL_CELL
        self._variances = 1 + self._halves**2 / 3
        heights = -np.log(sigmas) - np.log(self._variances) / 2 - LOG_ROOT_TAU
        peaks = (np.where(self._narrow, -np.log(data.resolution), heights) * ~gaps).sum(axis=2)
        if mixture.family.noise:
            peaks = np.vstack([peaks, ~gaps @ -np.log(data.span + data.resolution)])
        self._peaks = (peaks + np.log(mixture.all_weights.clip(1e-300))[:, None])[:, :, None]

    def logs(self, rows: Floats) -> Floats:
        """Return the flat log probabilities, over their volumes, of (patterns, d, length) rows."""
        z = (rows - self._offsets) * self._seen
        z = z / self._sigmas[..., None] if self._whiteners is None else self._whiteners @ z
        terms = z * z * (-0.5 / self._variances)[..., None]
        if self._narrow.any():
            terms[self._narrow] = _log_masses(z[self._narrow], self._halves[self._narrow, None])
        joints = self._peaks + np.zeros(rows.shape[2])
        joints[: len(z)] += terms.sum(axis=2)
        joints = joints.reshape(len(joints), -1)
        tops: Floats = joints.max(axis=0)
        return normalise(joints - tops)[1] + tops


def _log_masses(z: Floats, halves: Floats) -> Floats:
    """Return the log of the standard normal's mass within `halves` of z."""
    from scipy.special import log_ndtr

    inner, outer = log_ndtr(halves - np.abs(z)), log_ndtr(-halves - np.abs(z))
    masses: Floats = inner + np.log(-np.expm1(np.minimum(outer - inner, -1e-300)))
    return masses
