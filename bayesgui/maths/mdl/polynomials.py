"""The two-part code for a polynomial and the y that it fits, with y counted in steps of its grid.

x and the grid are shared. First go y's sum and range, which give its centre and scale and cost
every degree the same. Then come the degree d in unary; the level s of the noise
sigma = (range / 2) exp(-3 s / sqrt(2 n)); and the weights 1 to d of the orthonormal basis, each as
q times 3 sigma. Both grids are thus three standard errors apart. Whole numbers go in Elias's delta
code. A y that is r from the curve then has the probability exp(-r^2 / 2 sigma^2) / Z, where Z sums
that bell over the grid when its peak is on a point, which is when the sum is greatest.
"""

import math
from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Floats, Ints

_SPACING = 3  # standard errors between the values that a parameter can take
_LEAST_SIGMA = 1 / 8  # in steps. The bell then has all but 1e-13 of its mass on one point.
_WIDE_SIGMA = 1.5  # from which Z is the bell's area, to a float's precision
_SQUARES = np.arange(1, 14) ** 2  # of the steps that a narrower bell reaches
_LN2 = math.log(2)


@dataclass(frozen=True, eq=False)
class Message:
    """The shortest message of one degree. Lengths of y are in steps."""

    total: int  # of y, which gives its centre
    span: int  # y's range, which gives its scale
    level: int  # s
    sigma: float
    multiples: tuple[int, ...]  # q, from degree 1 up
    data_bits: float  # given the curve and sigma that are sent
    exact_bits: float  # given the least-squares curve and its likeliest sigma

    @property
    def scale(self) -> float:
        """Return y's scale, from which the levels of sigma fall."""
        return _scale(self.span)

    @property
    def weights(self) -> Floats:
        """Return the (degree,) weights that are sent, which leave out the constant's."""
        return np.array([_SPACING * self.sigma * q for q in self.multiples])

    @property
    def fields(self) -> tuple[str, str, str, str]:
        """Return the model's bits: y's centre and scale, the degree, the noise and the weights."""
        return (
            signed_code(self.total) + elias_delta(self.span + 1),
            "1" * len(self.multiples) + "0",
            elias_delta(self.level + 1),
            "".join(map(signed_code, self.multiples)),
        )

    @property
    def model_bits(self) -> int:
        return sum(map(len, self.fields))

    @property
    def rounding_bits(self) -> float:
        """Return what the data cost more because the weights and sigma are rounded."""
        return max(self.data_bits - self.exact_bits, 0.0)

    @property
    def total_bits(self) -> float:
        return self.model_bits + self.data_bits


def elias_delta(number: int) -> str:
    digits = f"{number:b}"
    length = f"{len(digits):b}"
    return "0" * (len(length) - 1) + length + digits[1:]


def signed_code(number: int) -> str:
    """Return a code that is as long for a number as for its negative."""
    return elias_delta(2 * abs(number) + (number <= 0))


def shortest_messages(
    weights: Floats, sse: Floats, rows: int, total: int, span: int
) -> list[Message]:
    """Return a message for each degree, given (degrees,) least-squares weights and errors.

    The basis is orthonormal, so each weight is rounded alone and no row is looked at again.
    """
    scale, fall = _scale(span), _SPACING / math.sqrt(2 * rows)
    levels = np.arange(int(math.log(scale / _LEAST_SIGMA) / fall) + 1)
    sigmas = scale * np.exp(-fall * levels)
    sizes = np.abs(weights[1:]) / sigmas[:, None]  # in sigmas: (levels, degrees - 1)
    nearest = np.floor(sizes / _SPACING) + np.arange(2)[:, None, None]
    codes, misses = _elias_bits(2 * nearest + 1), (sizes - _SPACING * nearest) ** 2 / (2 * _LN2)
    up = codes[1] + misses[1] < codes[0] + misses[0]
    multiples = np.sign(weights[1:]) * (nearest[0] + up)
    sent, lost = (
        np.pad(np.where(up, each[1], each[0]), ((0, 0), (1, 0))).cumsum(axis=1)
        for each in (codes, misses)
    )
    data = data_bits(sse, rows, sigmas[:, None]) + lost
    best = (_elias_bits(levels + 1)[:, None] + sent + data).argmin(axis=0).tolist()
    return [
        Message(
            total,
            span,
            level,
            float(sigmas[level]),
            tuple(map(int, multiples[level, :degree])),
            float(data[level, degree]),
            exact,
        )
        for degree, (level, exact) in enumerate(zip(best, _exact_bits(sse, rows), strict=True))
    ]


def data_bits(sse: Floats, rows: int, sigmas: Floats) -> Floats:
    """Return the bits of rows with this squared error. The two arrays broadcast."""
    narrow = 1 + 2 * _bell(sigmas).sum(axis=-1)
    sums = np.where(sigmas < _WIDE_SIGMA, narrow, math.sqrt(2 * math.pi) * sigmas)
    bits: Floats = (rows * np.log(sums) + sse / (2 * sigmas**2)) / _LN2
    return bits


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


def _scale(span: int) -> float:
    return max(span / 2, _LEAST_SIGMA)


def _exact_bits(sse: Floats, rows: int) -> list[float]:
    """Return each degree's data bits at the likeliest sigma, which matches the errors' variance."""
    variances = sse / rows
    sigmas = np.sqrt(variances)
    if (narrow := sigmas < _WIDE_SIGMA).any():
        found, width = np.zeros(len(sse)), _WIDE_SIGMA
        for _ in range(30):  # bisection, which leaves an error of its square in the bits
            width /= 2
            bell = _bell(found + width)
            found += width * (2 * bell @ _SQUARES < variances * (1 + 2 * bell.sum(axis=1)))
        sigmas = np.where(narrow, found + width / 2, sigmas)
    bits: list[float] = data_bits(sse, rows, sigmas).tolist()
    return bits


def _bell(sigmas: Floats) -> Floats:
    """Return (..., steps) heights of each bell at 1, 2, ... steps from its peak of 1."""
    heights: Floats = np.exp(np.maximum(-_SQUARES / (2 * sigmas[..., None] ** 2), -700))
    return heights


def _elias_bits(numbers: Floats | Ints) -> Floats:
    digits = np.frexp(numbers)[1]
    bits: Floats = digits + 2.0 * np.frexp(digits)[1] - 2
    return bits
