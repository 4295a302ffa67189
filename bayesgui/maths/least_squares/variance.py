"""The analysis of variance: how much of y a least-squares fit explains, and what noise is left."""

import math
from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.regression.inference import f_tail


@dataclass(frozen=True)
class Anova:
    """Each figure is NaN where the rows do not give it."""

    rows: int
    parameters: int
    intercept: bool  # whether one of the parameters is a constant
    total: float  # the sum of y's squares about its mean, or without an intercept about 0
    sse: float

    @property
    def freedom(self) -> int:
        return self.rows - self.parameters

    @property
    def variance(self) -> float:
        """The unbiased estimate of the noise's variance."""
        return self.sse / self.freedom if self.freedom else math.nan

    @property
    def r_squared(self) -> float:
        return 1 - self.sse / self.total if self.total else math.nan

    @property
    def adjusted_r_squared(self) -> float:
        return 1 - self.variance * (self.rows - self.intercept) / (self.total or math.nan)

    @property
    def f_statistic(self) -> float:
        slopes = self.parameters - self.intercept
        if not slopes or not self.sse:
            return math.nan
        return max(self.total - self.sse, 0) / slopes / self.variance

    @property
    def f_p_value(self) -> float:
        """The p-value of the hypothesis that every slope is 0."""
        return f_tail(self.f_statistic, self.parameters - self.intercept, self.freedom)


def first_is_better_explained(columns: Floats) -> bool:
    """Say whether the rest of (d, rows) columns clearly explain the first better than the second.

    Clearly is by a standard error of Fisher's z, on the complete rows.
    """
    columns = columns[:, ~np.isnan(columns).any(axis=0)]
    spare = columns.shape[1] - len(columns) - 1
    if spare < 1 or not np.ptp(columns[:2], axis=1).all():
        return False
    varied = columns[np.ptp(columns, axis=1) > 0]
    correlations = np.corrcoef(varied / np.abs(varied).max(axis=1, keepdims=True))
    inflations = np.diag(np.linalg.inv(correlations + 1e-9 * np.eye(len(varied))))[:2]
    first, second = np.arccosh(np.sqrt(inflations.clip(1)))  # Fisher's z of each one's R
    return bool(first - second > math.sqrt(2 / spare))
