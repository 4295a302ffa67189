"""How good a fitted mixture is: the probability of the cells as recorded, and how sure it is."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.maths.blocks import map_shares
from bayesgui.maths.em.covariances import FullCovariances
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.patterns import Tile
from bayesgui.maths.em.rows import Rows, visit_rows
from bayesgui.maths.em.scoring import LOG_ROOT_TAU, Scorer

# A fitted variance already holds that of the rounding, up to a twelfth of a cell (Sheppard). Left
# in, it would count twice, and on many rows spikes would win after all. The likeliest is taken.
_ROUNDING_VARIANCES = (0, 1 / 24, 1 / 12)
_ONE_CELL = 0.3  # a sigma, in cells, below which rounding adds no variance
_NEGLIGIBLE = 25  # nats below a row's best component, from which a bound will do for another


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


def cells_matter(data: Observations, mixture: Mixture) -> bool:
    """Say whether any component may be so narrow that its density is not its cells' probability."""
    shapes = mixture.shapes
    if isinstance(shapes, FullCovariances):
        return bool(np.linalg.norm(shapes.inverses * data.resolution, axis=1).max() > 1)
    return bool(np.any(shapes.factors < data.resolution))


def cell_log_likelihood(data: Observations, mixture: Mixture) -> float:
    """Return the log probability of the cells as they were recorded, over the cells' volume.

    On ordinary data that is the log-likelihood. But no cell has a probability over 1, so a spike on
    a recorded value gains nothing by narrowing.
    """
    patterns, width = data.patterns, 4 * mixture.means.size
    weights = np.ones(data.rows) if data.weights is None else data.weights
    matrix = patterns.complete if patterns else data.matrix
    places, scorer = (
        patterns.complete_rows if patterns else np.arange(data.rows),
        Scorer(data, mixture),
    )
    counts = weights[places]

    def factors(rows: Ints) -> Floats:
        return scorer.with_factors(np.zeros((len(mixture.all_weights), len(rows))), rows)

    def complete(blocks: Iterable[slice]) -> Floats:
        cells = _Cells(data, mixture, np.zeros((1, data.columns), bool))
        parts = [
            cells.logs(matrix[None, :-1, rows], factors(places[rows])) @ counts[rows]
            for rows in blocks
        ]
        return sum(parts[1:], parts[0])

    def incomplete(tile: Tile) -> Floats:
        rows = tile.split(tile.matrix[:-1]).swapaxes(0, 1)
        logs = _Cells(data, mixture, tile.gaps).logs(rows, factors(tile.rows))
        return logs @ (weights[tile.rows] * tile.real)

    parts = map_shares(complete, len(counts), width) if len(counts) else []
    parts += patterns.map(incomplete, width) if patterns else []
    return float(np.sum(parts, axis=0).max())


class _Cells:
    """Each column given those before it, under each component, for (patterns, d) `gaps`.

    Where its sigma is over the resolution, a density is as good as the cell's probability.
    """

    def __init__(self, data: Observations, mixture: Mixture, gaps: Bools) -> None:
        self._seen, factors = ~gaps[:, :, None], mixture.shapes.factors[:, None]
        self._offsets = (mixture.means - data.centre)[:, None, :, None]
        self._whiteners = None
        if not mixture.family.tilted:
            sigmas = factors + np.zeros(gaps.shape)
        else:
            # A missing cell becomes an independent column of zeros.
            rest = np.eye(data.columns) * ~self._seen + np.zeros_like(factors)
            both = np.concatenate([factors * self._seen, rest], axis=3)
            lower = np.swapaxes(np.linalg.qr(both.swapaxes(2, 3), mode="r"), 2, 3)
            self._whiteners, sigmas = np.linalg.inv(lower), np.abs(np.einsum("kpii->kpi", lower))
        self._sigmas, self._narrow = sigmas, ~gaps & (sigmas < data.resolution)
        self._widths = sigmas / data.resolution  # in cells
        heights = -np.where(self._narrow, np.log(data.resolution), np.log(sigmas) + LOG_ROOT_TAU)
        peaks = (heights * ~gaps).sum(axis=2)
        if mixture.family.noise:
            peaks = np.vstack([peaks, ~gaps @ -np.log(data.span + data.resolution)])
        self._peaks = (peaks + np.log(mixture.all_weights.clip(1e-300))[:, None])[:, :, None]

    def logs(self, rows: Floats, factors: Floats) -> Floats:
        """Score (patterns, d, length) rows, flat, once for each of the `_ROUNDING_VARIANCES`.

        The (k, rows) log `factors` are those of their categories and words.
        """
        z = (rows - self._offsets) * self._seen
        z = z / self._sigmas[..., None] if self._whiteners is None else self._whiteners @ z
        # A cell has less mass than the tail beyond its nearer edge, which bounds every joint.
        z, halves = np.abs(z), np.where(self._narrow, 0.5 / self._widths, 0)[..., None]
        bounds = self._peaks + factors.reshape(len(factors), len(rows), -1)
        peaks, k = bounds[: len(z)].copy(), len(z)
        bounds[:k] -= (np.maximum(z - halves, 0) ** 2).sum(axis=2) / 2
        joints = np.repeat(bounds[None], len(_ROUNDING_VARIANCES), axis=0)
        if self._narrow.any():
            leading = bounds[:k] == bounds[:k].max(axis=0)
            joints[:, :k][:, leading] = peaks[leading] + self._exact(z, leading)
            least = np.where(leading, joints[:, :k].min(axis=0), -np.inf).max(axis=0)
            near = ~leading & (bounds[:k] > least - _NEGLIGIBLE)
            joints[:, :k][:, near] = peaks[near] + self._exact(z, near)
        tops = joints.max(axis=1)
        logs: Floats = tops + np.log(np.exp(joints - tops[:, None]).sum(axis=1))
        return logs.reshape(len(logs), -1)

    def _exact(self, z: Floats, chosen: Bools) -> Floats:
        """Sum the columns' terms, as (roundings, chosen), for a (k, patterns, length) mask."""
        component, pattern, row = np.nonzero(chosen)
        z, narrow = z[component, pattern, :, row], self._narrow[component, pattern]
        widths = self._widths[component, pattern][narrow]
        terms, distances, sums = z * z / -2, z[narrow] * widths, []
        for rounding in _ROUNDING_VARIANCES:
            sigmas = np.sqrt(np.maximum(widths**2 - rounding, _ONE_CELL**2))
            terms[narrow] = _log_masses(distances, np.minimum(sigmas, widths))
            sums.append(terms.sum(axis=1))
        return np.array(sums)


def _log_masses(distances: Floats, sigmas: Floats) -> Floats:
    """Return the log of a normal's mass on cells of width 1, at these distances from its mean."""
    from scipy.special import log_ndtr

    inner, outer = log_ndtr((0.5 - distances) / sigmas), log_ndtr((-0.5 - distances) / sigmas)
    masses: Floats = inner + np.log(-np.expm1(np.minimum(outer - inner, -1e-300)))
    return masses
