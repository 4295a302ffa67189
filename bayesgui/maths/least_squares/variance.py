"""The analysis of variance: how much of y a least-squares fit explains, and what noise is left."""

import math
from dataclasses import dataclass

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
