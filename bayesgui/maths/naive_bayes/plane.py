"""The classifier over two axes: scores on a grid, their winners, and the lines between them."""

from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.maths.naive_bayes.gaussian import LOG_ROOT_TAU, Gaussians

_LOWEST = -1e300  # stands for a score of zero where scores are subtracted
_MOST_CORRELATION = 1 - 1e-6


def winners(scores: Floats) -> tuple[Ints, Floats]:
    """Return the leading class and its share, each (height, width); 0 where undefined.

    The (classes, height, width) log scores are overwritten.
    """
    chosen, best = _argmax(scores)
    scores -= np.maximum(best, _LOWEST)
    # Single precision is ample for a colour, and what is clipped away would be slow to raise.
    probabilities = np.maximum(scores, -30, out=scores).astype(np.float32)
    totals = np.exp(probabilities, out=probabilities).sum(axis=0)
    return chosen, (totals >= 1) / totals


def boundaries(scores: Floats, x: Floats, y: Floats) -> Floats:
    """Trace where the winner of (classes, len(y), len(x)) scores changes: (segments, 2, 2)."""
    chosen = _argmax(scores)[0]
    first = chosen[:-1, :-1]
    mixed = (first != chosen[:-1, 1:]) | (first != chosen[1:, :-1]) | (first != chosen[1:, 1:])
    top, left = np.divmod(np.flatnonzero(mixed), len(x) - 1)
    rows, columns = top[:, None] + [0, 0, 1, 1], left[:, None] + [0, 1, 1, 0]
    corners = chosen[rows, columns]
    cells, sides = np.nonzero(corners != np.roll(corners, -1, axis=1))
    ends = [(rows[cells, side], columns[cells, side]) for side in (sides, (sides + 1) % 4)]
    one, other = (chosen[end] for end in ends)
    leads = [
        np.maximum(scores[one, *end], _LOWEST) - np.maximum(scores[other, *end], _LOWEST)
        for end in ends
    ]
    share = leads[0] / np.maximum(leads[0] - leads[1], 1e-300)
    start, stop = (np.column_stack([x[end[1]], y[end[0]]]) for end in ends)
    points = start + share[:, None] * (stop - start)
    # A cell crossed twice holds one segment; where more lines enter, they meet in the middle.
    crossings = np.bincount(cells)
    middles = np.column_stack([np.bincount(cells, p) / crossings for p in points.T])[cells]
    simple = crossings[cells] == 2
    meeting = np.stack([points[~simple], middles[~simple]], axis=1)
    return np.concatenate([points[simple].reshape(-1, 2, 2), meeting])


def _argmax(scores: Floats) -> tuple[Ints, Floats]:
    """Return the argmax and the maximum over the first axis, along which numpy's own is slow."""
    best = scores.max(axis=0)
    chosen, waiting = np.zeros(best.shape, np.int16), np.ones(best.shape, bool)
    for layer in scores[:-1]:
        waiting &= layer < best
        chosen += waiting
    return chosen, best


@dataclass(frozen=True, eq=False)
class FullCovariances:
    """Two columns' Gaussians are given the (classes,) correlations that naive Bayes ignores."""

    across: Gaussians
    up: Gaussians
    correlations: Floats

    def logs(self, x: Floats, y: Floats) -> Floats:
        """Return (classes, ...) log densities, for `x` and `y` that broadcast together."""
        each = (slice(None), *[None] * x.ndim)
        r, sigmas = self.correlations[each], (self.across.sigmas[each], self.up.sigmas[each])
        u, v = (x - self.across.means[each]) / sigmas[0], (y - self.up.means[each]) / sigmas[1]
        scale = np.log(sigmas[0] * sigmas[1] * np.sqrt(1 - r**2)) + 2 * LOG_ROOT_TAU
        logs: Floats = (-0.5 * u**2 - scale) - (v - r * u) ** 2 * (0.5 / (1 - r**2))
        return logs


def fit_full_covariances(
    across: Gaussians, up: Gaussians, x: Floats, y: Floats, labels: Ints
) -> FullCovariances:
    """Estimate the correlations from the (n,) labelled rows that have both values."""
    classes = len(across.means)
    u, v = (
        (values - normal.means[labels]) / normal.sigmas[labels]
        for values, normal in ((x, across), (y, up))
    )
    uv, uu, vv = (np.bincount(labels, part, classes) for part in (u * v, u * u, v * v))
    r = uv / np.maximum(np.sqrt(uu * vv), 1e-300)
    r[across.floored | up.floored] = 0
    return FullCovariances(across, up, r.clip(-_MOST_CORRELATION, _MOST_CORRELATION))
