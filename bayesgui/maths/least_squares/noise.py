"""The two noise models. Both take sigma, the standard deviation, so that they compare fairly."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np

from bayesgui.arrays import Floats

NoiseName = Literal["gaussian", "laplace"]
_Value = TypeVar("_Value", float, Floats)


@dataclass(frozen=True)
class Noise:
    """The density exp(-rate |r / sigma|^power) / (area sigma) of a residual r.

    The `loss` of some residuals is the sum of |r|^power.
    """

    power: int
    rate: float
    area: float

    def penalty(self, loss: float, sigma: _Value) -> _Value:
        return self.rate * loss / sigma**self.power

    def ceiling(self, rows: int, sigma: _Value) -> _Value:
        """The log-likelihood if every residual were zero."""
        log: Callable[[_Value], _Value] = np.log
        return -rows * log(self.area * sigma)

    def log_likelihood(self, loss: float, rows: int, sigma: _Value) -> _Value:
        return self.ceiling(rows, sigma) - self.penalty(loss, sigma)

    def likeliest_sigma(self, loss: float, rows: int) -> float:
        return math.pow(self.power * self.rate * loss / rows, 1 / self.power)

    def shape(self, z: Floats) -> Floats:
        """The density at `z` sigmas, as a share of its peak."""
        shares: Floats = np.exp(-self.rate * np.abs(z) ** self.power)
        return shares


GAUSSIAN = Noise(2, 0.5, math.sqrt(2 * math.pi))
NOISES: dict[NoiseName, Noise] = {"gaussian": GAUSSIAN, "laplace": Noise(1, 2**0.5, 2**0.5)}
