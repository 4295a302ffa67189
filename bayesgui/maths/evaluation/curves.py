"""How well one class's probabilities rank the rows, and how true they are."""

from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints

_ROC_POINTS = 400
_BINS = 10
_DECIMALS = 9  # log-odds that agree this far differ only by rounding


def log_odds(logs: Floats, index: int) -> Floats:
    """Return the (n,) log-odds of one class, from (classes, n) log probabilities.

    They tell apart rows whose probabilities all round to 1.
    """
    with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
        if len(logs) == 2:
            rest = logs[1 - index]
        else:
            others = np.delete(logs, index, axis=0)
            top = np.maximum(others.max(axis=0), np.finfo(float).min)
            others -= top
            rest = top + np.log(np.exp(others, out=others).sum(axis=0))
        odds: Floats = np.round(logs[index] - rest, _DECIMALS)
    return odds


@dataclass(frozen=True, eq=False)
class Roc:
    """Point i calls a row positive if its score is at least `cuts[i]`. The first calls none so."""

    false_positive_rate: Floats
    true_positive_rate: Floats
    cuts: Floats
    area: float  # over every threshold, however few are kept for drawing

    def thresholds_near(self, false: float, true: float) -> tuple[float, float]:
        """Return the range of thresholds that give the point of the curve nearest to this one."""
        gaps = np.hypot(self.false_positive_rate - false, self.true_positive_rate - true)
        point = int(gaps.argmin())
        return float(np.append(self.cuts, -np.inf)[point + 1]), float(self.cuts[point])


def roc(scores: Floats, positive: Bools) -> Roc | None:
    """Return the curve of (n,) scores, or None unless there are rows of both kinds."""
    positives, negatives = np.sort(scores[positive]), np.sort(scores[~positive])
    if not len(positives) or not len(negatives):
        return None
    beaten = (
        np.searchsorted(negatives, positives).sum()
        + np.searchsorted(negatives, positives, "right").sum()
    )
    cuts = np.union1d(*(side[:: len(side) // _ROC_POINTS + 1] for side in (positives, negatives)))
    false, true = (
        np.append(1 - np.searchsorted(side, cuts) / len(side), 0)[::-1]
        for side in (negatives, positives)
    )
    area = float(beaten / (2 * len(positives) * len(negatives)))
    return Roc(false, true, np.append(cuts, np.inf)[::-1], area)


@dataclass(frozen=True, eq=False)
class Calibration:
    """Each array has an entry for each tenth of predicted probability that has rows."""

    predicted: Floats
    observed: Floats
    rows: Ints


def calibration(probabilities: Floats, positive: Bools) -> Calibration:
    """Compare (n,) probabilities with how often they came true."""
    bins = np.minimum((probabilities * _BINS).astype(np.intp), _BINS - 1)
    rows = np.bincount(bins)
    predicted, observed = (np.bincount(bins, w)[rows > 0] for w in (probabilities, positive))
    rows = rows[rows > 0]
    return Calibration(predicted / rows, observed / rows, rows)
