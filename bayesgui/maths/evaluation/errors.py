"""How far a regression's predictions are from the truth."""

from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Floats, Ints


@dataclass(frozen=True)
class Errors:
    rmse: float
    mae: float
    r_squared: float  # against these rows' own mean; NaN if they do not vary


def errors(truth: Floats, predicted: Floats | float) -> Errors:
    """Measure (n,) predictions, or one that stands for every row."""
    sizes, spread = np.abs(truth - predicted), float(truth.std())
    largest = float(sizes.max()) or 1.0  # a wild extrapolation could not be squared
    sizes /= largest
    rmse = largest * float(np.sqrt(sizes @ sizes / len(sizes)))
    ratio = rmse / spread if np.ptp(truth) else np.nan
    return Errors(rmse, largest * float(sizes.mean()), 1 - ratio * ratio)


def means_of_other_folds(values: Floats, folds: Ints) -> Floats:
    """Return for each of (n,) rows the mean of the values outside its fold."""
    centre = values.mean()
    sums, sizes = np.bincount(folds, values - centre), np.bincount(folds)
    means: Floats = centre + ((sums.sum() - sums) / (len(values) - sizes))[folds]
    return means
