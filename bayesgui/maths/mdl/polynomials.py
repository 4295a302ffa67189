"""The two-part code for a polynomial and the y that it fits.

x and the resolution delta are shared. The model is its degree d in unary; the noise level
sigma = delta 2^(s/2), as Elias-delta(s + 1); and each weight of the orthonormal basis, rounded to
q times 3 sigma, as Elias-delta(2|q| + [q <= 0]). Each y then costs -log2 of the Gaussian's mass on
its cell of width delta.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.maths.least_squares.noise import GAUSSIAN
from bayesgui.maths.least_squares.polynomials import Fits, summed

_LEVELS = 61  # of noise that are searched, unless y spans more than they reach
_STEP = 3  # sigmas between the values that a weight can take
_DIGITS = 7  # of y's range that are kept, when it has no coarser resolution
_FAR = 3.0  # z times half a cell, beyond which the series for a cell's mass is slow
_LN2 = math.log(2)


@dataclass(frozen=True, eq=False)
class Message:
    """This is the shortest message of one degree."""

    level: int  # s
    sigma: float
    multiples: tuple[int, ...]  # q
    data_bits: float

    @property
    def weights(self) -> Floats:
        return np.array([_STEP * self.sigma * q for q in self.multiples])

    @property
    def fields(self) -> tuple[str, str, str]:
        """Return the model's bits: its degree, its noise level and its weights."""
        weights = "".join(map(signed_code, self.multiples))
        return "1" * (len(self.multiples) - 1) + "0", elias_delta(self.level + 1), weights

    @property
    def model_bits(self) -> int:
        return sum(map(len, self.fields))

    @property
    def total_bits(self) -> float:
        return self.model_bits + self.data_bits


def elias_delta(number: int) -> str:
    digits = f"{number:b}"
    length = f"{len(digits):b}"
    return "0" * (len(length) - 1) + length + digits[1:]


def signed_code(number: int) -> str:
    return elias_delta(2 * abs(number) + (number <= 0))


def resolution(y: Floats) -> float:
    """Return the largest step of which every y is a multiple, once cut to `_DIGITS` digits."""
    size = float(np.abs(y).max())
    if not size:
        return 1.0
    finest = max((float(np.ptp(y)) or size) / 10**_DIGITS, size * 1e-14, 1e-140)
    power = math.floor(math.log10(finest) + 1e-9)
    return float(f"{np.gcd.reduce(np.rint(y / 10.0**power).astype(np.int64)) or 1}e{power}")


def shortest_messages(fits: Fits, delta: float) -> list[Message]:
    """Return a message for each degree. `fits` are of y that are multiples of `delta`."""
    rows, size = len(fits.residuals), fits.degree + 1
    needed = 2 * math.log2(math.sqrt(fits.sse[0] / rows) / delta + 1) + 4
    levels = np.arange(max(_LEVELS, int(needed)))
    cells = 2.0 ** (-levels[:, None] / 2)  # delta, in sigmas
    weights = fits.weights / delta * cells  # in sigmas too: (levels, degrees)
    multiples = np.rint(weights / _STEP)
    model = np.cumsum(1 + _elias_bits(2 * np.abs(multiples) + (multiples <= 0)), axis=1)
    model += _elias_bits(levels[:, None] + 1)

    # The density at a cell's middle bounds its mass on both sides, which rules out most levels.
    squares = fits.sse / delta / delta * cells**2
    squares += np.cumsum((weights - _STEP * multiples) ** 2, axis=1)
    rough = model + (rows * np.log(GAUSSIAN.area / cells) + squares / 2) / _LN2
    least, most = (rough + each * cells**2 / 24 / _LN2 for each in (-squares, rows))
    candidates = np.argwhere(least <= most.min(axis=0) + 1e-6).tolist()

    def curve(level: int, degree: int) -> tuple[int, ...]:
        return level, *map(int, multiples[level, : degree + 1]), *[0] * (size - degree - 1)

    curves = list(dict.fromkeys(curve(*pair) for pair in candidates))
    costs = dict(zip(curves, _data_bits(fits, delta, np.array(curves, float)), strict=True))
    best: dict[int, Message] = {}
    for level, degree in candidates:
        key = curve(level, degree)
        message = Message(level, delta * 2 ** (level / 2), key[1 : degree + 2], float(costs[key]))
        if degree not in best or message.total_bits < best[degree].total_bits:
            best[degree] = message
    return [best[degree] for degree in range(size)]


def log_masses(z: Floats, cell: float) -> Floats:
    """Return ln of the standard Gaussian's mass on cells of width `cell` <= 1 around (n,) `z`."""
    squares = z * z
    largest = math.sqrt(squares.max()) * cell / 2
    reach, terms = min(largest, _FAR), 1
    while reach ** (2 * terms) > 1e-17 * math.factorial(2 * terms + 1):
        terms += 1
    near = squares if largest <= _FAR else np.minimum(squares, (2 * _FAR / cell) ** 2)
    first, *rest = _series(cell)[:terms][::-1]
    masses = np.full(len(z), first)
    for term in rest:
        masses *= near
        masses += term
    logs: Floats = np.log(masses) - squares / 2
    if largest > _FAR:
        from scipy.special import log_ndtr

        far = squares > near
        inner, outer = (log_ndtr(side * cell / 2 - np.abs(z[far])) for side in (1, -1))
        logs[far] = inner + np.log1p(-np.exp(outer - inner))
    return logs


def posterior(bits: Floats) -> Floats:
    """Normalise 2^-bits over the (degrees,) messages."""
    odds = np.exp2(bits.min() - bits)
    probabilities: Floats = odds / odds.sum()
    return probabilities


def bic(sse: Floats, rows: int) -> Floats:
    """Return (degrees,) BICs, counting sigma. A perfect fit has no ML sigma, and gets NaN."""
    variances = np.where(sse > 0, sse / rows, np.nan)
    counts: Ints = np.arange(len(sse)) + 2
    scores: Floats = rows * (np.log(2 * np.pi * variances) + 1) + counts * math.log(rows)
    return scores


def bic_as_bits(scores: Floats, rows: int, delta: float) -> Floats:
    """Return the length that BIC approximates, with y sent to the same resolution."""
    return scores / (2 * _LN2) - rows * math.log2(delta)


def _data_bits(fits: Fits, delta: float, curves: Floats) -> Floats:
    """Return the data's bits under (curves, degrees + 1) noise levels and multiples."""
    cells = 2.0 ** (-curves[:, 0] / 2)
    gaps = fits.weights / delta * cells[:, None] - _STEP * curves[:, 1:]

    def block(part: slice) -> Floats:
        residuals = fits.residuals[part] / delta
        shifts = zip(gaps @ fits.values[:, part], cells.tolist(), strict=True)
        return np.array([log_masses(z + residuals * cell, cell).sum() for z, cell in shifts])

    bits: Floats = summed(block, len(fits.residuals), 24) / -_LN2
    return bits


@cache
def _series(cell: float) -> list[float]:
    """Return the positive series in z^2 that, times exp(-z^2 / 2), is a cell's mass."""
    nodes, weights = np.polynomial.legendre.leggauss(24)
    t = nodes * cell / 2
    density = weights * cell / 2 * GAUSSIAN.shape(t) / GAUSSIAN.area
    return [float(density @ t ** (2 * k)) / math.factorial(2 * k) for k in range(18)]


def _elias_bits(numbers: Floats | Ints) -> Floats:
    digits = np.frexp(numbers)[1]
    bits: Floats = digits + 2.0 * np.frexp(digits)[1] - 2
    return bits
