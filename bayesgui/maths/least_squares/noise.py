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
    """A residual r has the density exp(-rate |r / sigma|^power) / (area sigma).

    The `loss` of some residuals is the sum of |r|^power.
    """

    power: int
    rate: float
    area: float

    def penalty(self, loss: float, sigma: _Value) -> _Value:
        return self.rate * loss / sigma**self.power

    def ceiling(self, rows: int, sigma: _Value) -> _Value:
        """Return the log-likelihood if every residual were zero."""
        log: Callable[[_Value], _Value] = np.log
        return -rows * log(self.area * sigma)

    def log_likelihood(self, loss: float, rows: int, sigma: _Value) -> _Value:
        return self.ceiling(rows, sigma) - self.penalty(loss, sigma)

    def ml_sigma(self, loss: float, rows: int) -> float:
        return math.pow(self.power * self.rate * loss / rows, 1 / self.power)

    def shape(self, z: Floats) -> Floats:
        """Return the density at `z` sigmas, relative to its peak."""
        densities: Floats = np.exp(-self.rate * np.abs(z) ** self.power)
        return densities


GAUSSIAN = Noise(2, 0.5, math.sqrt(2 * math.pi))
NOISES: dict[NoiseName, Noise] = {"gaussian": GAUSSIAN, "laplace": Noise(1, 2**0.5, 2**0.5)}
