"""A model's coefficients with their standard errors, 95% intervals and p-values."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.regression import inference


@dataclass(frozen=True, eq=False)
class Estimates:
    """Arrays are (names,), or (classes, names) where each class has its own. NaN is unknown."""

    names: tuple[str, ...]
    values: Floats
    standard_errors: Floats
    freedom: float = math.inf  # of Student's t; infinite where the normal approximation is used
    tested: bool = True  # false under a prior, where a p-value would mean nothing
    classes: tuple[str, ...] = ()

    @cached_property
    def intervals(self) -> Floats:
        """The low and high ends of each 95% interval: (..., 2)."""
        reach = inference.reach_95(self.freedom) * self.standard_errors
        with np.errstate(invalid="ignore"):
            return np.stack([self.values - reach, self.values + reach], axis=-1)

    @cached_property
    def p_values(self) -> Floats:
        """Each is two-sided, against a coefficient of 0. An exact fit has none."""
        errors = np.where((self.standard_errors > 0) & self.tested, self.standard_errors, np.nan)
        with np.errstate(invalid="ignore"):
            return inference.two_sided(self.values / errors, self.freedom)

    @property
    def odds_ratios(self) -> Floats:
        """The exponentials of coefficients that are log-odds."""
        return _exp(self.values)

    @property
    def odds_ratio_intervals(self) -> Floats:
        return _exp(self.intervals)

    @property
    def has_errors(self) -> bool:
        return not np.isnan(self.standard_errors).all()

    def plain(self) -> dict[str, Floats | None]:
        """Return the coefficients and their uncertainty, as `--json` gives them."""
        known = self.has_errors
        return {
            "coefficients": self.values,
            "standard_errors": self.standard_errors if known else None,
            "intervals": self.intervals if known else None,
            "p_values": self.p_values if known and self.tested else None,
        }


def _exp(values: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.exp(values)
