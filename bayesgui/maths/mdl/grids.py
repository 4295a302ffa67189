"""The grid on which a column was recorded, which moves with the column's unit and origin."""

import math
from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Floats

_DIGITS = 7  # of the range that are kept, when the values lie on no coarser grid
_PRECISION = 8 * float(np.finfo(float).eps)  # of a value that has been through a conversion
_SAMPLE = 100


@dataclass(frozen=True, eq=False)
class Grid:
    """A column's values, each as `least` plus a whole number of steps."""

    least: float
    step: float
    steps: Floats  # (rows,)
    rounded: bool  # whether the values had to be moved onto the grid

    @property
    def total(self) -> int:
        """Return the exact sum of the values, in steps from the grid's point nearest to zero."""
        high, low = np.divmod(self.steps.astype(np.int64), 1 << 26)
        start = round(self.least / self.step) * len(self.steps)
        return start + (int(high.sum()) << 26) + int(low.sum())


def grid_of(values: Floats, step: float | None = None) -> Grid:
    """Put (rows,) values on a grid through their least: by default, the coarsest that has all."""
    least = float(values.min())
    above, error = values - least, _PRECISION * float(np.abs(values).max())
    step = step or _coarsest_step(above, error)
    steps = np.rint(above / step)
    return Grid(least, step, steps, bool(np.abs(steps * step - above).max() > 2 * error))


def _coarsest_step(above: Floats, error: float) -> float:
    """Return the largest step that divides every (rows,) height, each known to within `error`."""
    span = float(above.max())
    if not span:
        return 1.0
    finest = max(span / 10**_DIGITS, 4 * error)
    # Decimals are tried first, since they can be told from noise on far finer grids than fractions.
    power = math.floor(math.log10(max(finest, 40 * error)) + 1e-9)
    whole = np.rint(above / 10.0**power)
    if whole.any() and np.abs(whole * 10.0**power - above).max() <= error:
        return float(f"{np.gcd.reduce(whole.astype(np.int64))}e{power}")
    parts, most = 1, max(round(span / finest), 1)
    for heights in (above[:_SAMPLE] / span, above / span):
        while parts <= most:
            places, slack = heights * parts, error / span * parts
            astray = np.abs(places - np.rint(places)) > slack
            if not astray.any():
                break
            parts *= _denominator(float(places[astray.argmax()] % 1), slack)
    return span / min(parts, most)


def _denominator(fraction: float, slack: float) -> int:
    """Return the first denominator of the continued fraction that comes within `slack`."""
    top, bottom = fraction.as_integer_ratio()
    before, denominator = 0, 1
    while top:
        whole, rest = divmod(bottom, top)
        before, denominator, top, bottom = denominator, whole * denominator + before, rest, top
        if abs(fraction - round(fraction * denominator) / denominator) <= slack:
            break
    return max(denominator, 2)
