"""Scoring a block of rows against every component, which is the heart of the E step."""

import math

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.maths.blocks import scratch
from bayesgui.maths.em.covariances import Hidden
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.outcomes import Outcomes
from bayesgui.maths.em.patterns import Tile
from bayesgui.maths.em.profiles import IMPOSSIBLE, log_factors

# Rows are whitened to this times z, so that a row's squared length is the exponent of its density.
SCALE = math.sqrt(0.5)
LOG_ROOT_TAU = math.log(math.tau) / 2
_FAINT = 1e-100  # a row this unlikely must be rescaled before exp, or it would underflow


class Scorer:
    """A mixture made ready to score rows. Its answers last until this thread's next call.

    Noise has a row of log joints after those of the k components, and no whitened rows.
    """

    def __init__(self, data: Observations, mixture: Mixture) -> None:
        self._shapes, self._size = mixture.shapes, mixture.means.shape
        self.width = mixture.means.size + len(mixture.means)
        self._log_spans = np.log(data.span) - LOG_ROOT_TAU if mixture.family.noise else None
        self.whitener = mixture.shapes.whitener(mixture.means - data.centre, SCALE)
        peaks = np.array([math.log(w) if w else -math.inf for w in mixture.all_weights.tolist()])
        peaks[: self._size[0]] -= mixture.shapes.log_volumes
        if self._log_spans is not None:
            peaks[-1] -= self._log_spans.sum()
        highest = max(peaks.tolist())
        self.peaks = (peaks - highest)[:, None]
        self.offset = float(highest) - data.columns * LOG_ROOT_TAU
        self._outcomes = data.outcomes
        self._factors = pattern_logs(data.outcomes, mixture) if data.outcomes else np.empty(0)

    def complete(self, rows: Floats, places: slice | Ints) -> tuple[Floats, Floats]:
        """Return the (k, rows) log joints less `offset`, and the (k, d, rows) whitened rows.

        The rows are at `places` among the observations.
        """
        whitened = self._whitened(rows)
        return self.with_factors(self._logs(whitened), places), whitened

    def with_factors(self, logs: Floats, places: slice | Ints) -> Floats:
        """Add to the (k, rows) logs those of the rows' categories and words."""
        if self._outcomes:
            logs += self._factors[:, self._outcomes.patterns.of_rows[places]]
        return logs

    def incomplete(self, tile: Tile) -> tuple[Floats, Floats, Floats, Hidden]:
        """Score a tile's rows by their observed cells.

        Return the (k, rows) log joints less an offset for each row, those (rows,) offsets, the (k,
        d, rows) whitened rows with missing cells at their conditional means, and what is hidden.
        """
        whitened, hidden = self._shapes.conditioned(self._whitened(tile.matrix), tile)
        logs, lifts = self._logs(whitened), self.hidden_volumes(tile, hidden)
        highest = (self.peaks + lifts).max(axis=0)
        tile.split(logs)[:] += (lifts - highest)[:, :, None]
        offsets = np.repeat(highest + self.offset, tile.length)
        return self.with_factors(logs, tile.rows), offsets, whitened, hidden

    def hidden_volumes(self, tile: Tile, hidden: Hidden) -> Floats:
        """Return the (k, patterns) logs of 1 over the peak density of a tile's missing cells."""
        logs = hidden.log_volumes
        if self._log_spans is not None:
            logs = np.vstack([logs, tile.gaps @ self._log_spans])
        return logs + hidden.cells * LOG_ROOT_TAU

    def _whitened(self, rows: Floats) -> Floats:
        whitened = scratch("whitened", *self._size, rows.shape[1])
        self._shapes.whiten(self.whitener, rows, whitened)
        return whitened

    def _logs(self, whitened: Floats) -> Floats:
        logs = scratch("logs", len(self.peaks), whitened.shape[2])
        np.einsum("kdn,kdn->kn", whitened, whitened, out=logs[: len(whitened)])
        logs[len(whitened) :] = 0
        np.subtract(self.peaks, logs, out=logs)
        return logs


def pattern_logs(outcomes: Outcomes, mixture: Mixture, patterns: slice | None = None) -> Floats:
    """Return the (k, patterns) log probabilities of the categories and words, and known labels.

    Noise has the whole table's profile.
    """
    assert mixture.profiles is not None
    patterns, factors = patterns or slice(0, len(outcomes.patterns.counts)), mixture.profiles.logs
    if mixture.family.noise:
        vocabulary = mixture.profiles.vocabulary
        factors = np.vstack([factors, log_factors(vocabulary.pooled, vocabulary.seen)])
    logs: Floats = factors @ outcomes.block(patterns)
    if (barred := outcomes.barred(len(logs), patterns)) is not None:
        logs[barred] = IMPOSSIBLE
    return logs


def normalise(logs: Floats) -> tuple[Floats, Floats]:
    """Return the (k, rows) responsibilities and (rows,) log evidence, by Bayes' rule.

    The (k, rows) log joints must be of modest size or less. Both answers last until this thread's
    next call.
    """
    responsibilities, totals = (
        scratch("responsibilities", *logs.shape),
        scratch("totals", logs.shape[1]),
    )
    np.add.reduce(np.exp(logs, out=responsibilities), out=totals)
    tops = None
    if totals.min() < _FAINT:
        tops = logs.max(axis=0)
        np.add.reduce(
            np.exp(np.subtract(logs, tops, out=responsibilities), out=responsibilities), out=totals
        )
    responsibilities /= totals
    np.log(totals, out=totals)
    if tops is not None:
        totals += tops
    return responsibilities, totals
