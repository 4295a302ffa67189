"""A quicker E step for many rows, where squaring them loses no digits that matter.

A log density is linear in the products of a row's entries. So one matrix product scores a block
against every component and a second sums their moments, however many components there are.
"""

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.maths.blocks import scratch
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.scoring import Scorer

_FEWEST_ROWS = 2000  # with fewer, setting it up costs more than it saves
_MOST_CANCELLATION = 1e5  # leaves eleven digits


def suits(data: Observations, mixture: Mixture, scorer: Scorer) -> bool:
    """Say whether it pays, and no component is too narrow for its distance from the centre."""
    k, d = mixture.means.shape
    fewer_values = (d + 1) * (d + 2) // 2 <= k * d  # in a row's products than in its whitenings
    if not (mixture.family.tilted and fewer_values and data.rows >= _FEWEST_ROWS):
        return False
    reach = np.abs(mixture.means - data.centre) + mixture.shapes.sigmas()
    terms = np.abs(scorer.whitener[:, :, :-1]) @ reach[:, :, None]
    return bool(np.square(terms).sum(axis=1).max() < _MOST_CANCELLATION)


class Quadratic:
    """A tilted mixture as coefficients of the products of (d + 1, rows) rows that end in 1."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        k, _, size = scorer.whitener.shape
        self._one, self._other = np.triu_indices(size)
        forms = (scorer.whitener.swapaxes(1, 2) @ scorer.whitener)[:, self._one, self._other]
        self._coefficients = np.zeros((len(scorer.peaks), len(self._one)))
        self._coefficients[:k] = forms * np.where(self._one == self._other, -1, -2)
        self._coefficients[:, -1:] += scorer.peaks.clip(-1e300)
        self.width = len(self._one) + 2 * k

    def scored(self, rows: Floats, places: slice | Ints) -> tuple[Floats, Floats]:
        """Return the (k, rows) log joints as the scorer has them, and the rows' products."""
        products, first = scratch("products", len(self._one), rows.shape[1]), 0
        for index, values in enumerate(rows[:-1]):
            last = first + len(rows) - index
            np.multiply(rows[index:], values, out=products[first:last])
            first = last
        products[-1] = 1
        logs = scratch("logs", len(self._coefficients), rows.shape[1])
        np.matmul(self._coefficients, products, out=logs)
        return self._scorer.with_factors(logs, places), products

    def tally(self, sums: Floats) -> Floats:
        """Turn (k, products) weighted sums into the tally of whitened rows."""
        k, _, size = self._scorer.whitener.shape
        moments = np.empty((k, size, size))
        moments[:, self._one, self._other] = moments[:, self._other, self._one] = sums[:k]
        return self._scorer.whitener @ moments
