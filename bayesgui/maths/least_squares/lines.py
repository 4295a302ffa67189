"""The squared error of every straight line, from six numbers."""

import math
from dataclasses import dataclass
from typing import TypeVar

from bayesgui.arrays import Floats
from bayesgui.maths.least_squares.polynomials import Fits

_Value = TypeVar("_Value", float, Floats)


@dataclass(frozen=True)
class ErrorSurface:
    """The squared error is a quadratic in a line's height and slope, least at the ML line."""

    rows: int
    mean_x: float
    mean_y: float
    spread: float  # the standard deviation of x
    slope: float  # of the least-squares line
    sse: float

    def excess(self, anchor: float, height: _Value, slope: _Value) -> _Value:
        """Return the squared error above the least, of lines with this `height` at x = `anchor`."""
        lift = height + slope * (self.mean_x - anchor) - self.mean_y
        return self.rows * (lift**2 + (self.spread * (slope - self.slope)) ** 2)

    def standard_errors(self, anchor: float, sigma: float) -> tuple[float, float]:
        """Return those of the height at `anchor` and of the slope, which is 0 if x never varies."""
        level = sigma / math.sqrt(self.rows)
        slope = level / self.spread if self.spread else 0.0
        return math.hypot(level, slope * (anchor - self.mean_x)), slope


def error_surface(fits: Fits) -> ErrorSurface:
    """Return the surface, from `fits` that reach degree 1 or stop at 0."""
    basis, rows, sse = fits.basis, len(fits.residuals), float(fits.sse[-1])
    if not fits.degree:
        return ErrorSurface(rows, basis.centre, fits.level, 0.0, 0.0, sse)
    offset, spread = (basis.steps[0] * basis.scale).tolist()
    slope = float(fits.weights[1]) * basis.constant / spread
    return ErrorSurface(rows, basis.centre + offset, fits.level, spread, slope, sse)
