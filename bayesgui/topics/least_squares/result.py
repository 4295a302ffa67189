"""What the three modes' results share."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.maths.least_squares.noise import Noise
from bayesgui.maths.least_squares.polynomials import Fits
from bayesgui.notices import Notice
from bayesgui.protocol.topic import Result
from bayesgui.topics.least_squares.points import Points, round_centre
from bayesgui.topics.least_squares.spec import LeastSquaresSpec

_MOST_BELLS = 24
_MOST_STEMS = 200
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

Path = tuple[Floats, Floats]  # x and y; NaN breaks the line


@dataclass(frozen=True, eq=False)
class Residuals:
    """Drawn while the points are few."""

    stems: Path  # from the curve to each point
    bells: Path  # the noise's density around the curve, on its side
    bases: Floats  # the lower end of each bell, to fill it from
    heights: Path  # the density at each point


@dataclass(frozen=True, eq=False, kw_only=True)
class FitResult(Result[LeastSquaresSpec]):
    points: Points
    sigma: float
    coefficients: Floats  # constant first, in the user's units
    centred: Floats  # the same, in powers of x - `round_centre`
    sse: float
    predict: Callable[[Floats], Floats]

    @property
    def curve(self) -> Floats:
        """Along the points' grid."""
        return self.points.drawable(self.predict(self.points.grid))


def sigma_for(spec: LeastSquaresSpec, points: Points, likeliest: float) -> float:
    """The user's, or else the `likeliest`; a perfect fit has none, and gets a tenth of y's."""
    if spec.sigma is None:
        return likeliest or points.spread / 10
    points.check_scale("σ", spec.sigma)
    return spec.sigma


def residuals(points: Points, misses: Floats | None, noise: Noise, sigma: float) -> Residuals:
    """`misses` is None where there are too many to draw."""
    misses = np.empty(0) if misses is None else misses
    x, y = points.x[: len(misses), None], points.y[: len(misses), None]
    centres = y - misses[:, None]
    stems = _joined(x, np.hstack([centres, y]))
    if len(x) > _MOST_BELLS:
        x, y, centres = x[:0], y[:0], centres[:0]
    z, width = np.linspace(-3.2, 3.2, 41), points.reach * min(0.14, 1.4 / len(points.x))
    bells = _joined(x + width * noise.shape(z), centres + sigma * z)
    ends = x + width * noise.shape((y - centres) / sigma) * np.arange(2)
    bases = np.repeat(centres + sigma * z[0], len(z) + 1)
    return Residuals(stems, bells, bases, _joined(ends, y))


def few(points: Points) -> bool:
    return len(points.x) <= _MOST_STEMS


def padded_to(degree: int, coefficients: Floats) -> Floats:
    return np.pad(coefficients, (0, degree + 1 - len(coefficients)))


def term(power: int, name: str = "x") -> str:
    name = words.clipped(name, 14)
    if power < 2:
        return ("constant", name)[power]
    return (name if name.isidentifier() else f"({name})") + str(power).translate(_SUPERSCRIPTS)


def fit_notices(
    spec: LeastSquaresSpec, points: Points, fits: Fits, degree: int, loss: float
) -> list[Notice]:
    notices = []
    if fits.degree < degree:
        text = (
            f"Underdetermined: {degree + 1} coefficients, but only "
            f"{words.counted(fits.degree + 1, 'distinct x', 'distinct x')}. Endless curves fit "
            "equally well; shown is the one of lowest degree. Add points, or a prior."
        )
        notices.append(Notice(text, warning=True))
    if not loss:
        text = "The fit is exact, so the likelihood grows without bound as σ shrinks: no σ is ML."
        if spec.sigma is None:
            text += f" Until one is set, {words.number(sigma_for(spec, points, 0))} stands in."
        notices.append(Notice(text))
    return [*notices, *points.notices]


def coefficient_notices(points: Points, coefficients: Floats) -> list[Notice]:
    centred = f"the exported coefficients are also given around x = {round_centre(points):.15g}."
    if not all(map(math.isfinite, coefficients)):
        text = f"Some coefficients are too large or small to write. The curve is right; {centred}"
        return [Notice(text, warning=True)]
    if points.far_from_zero and len(coefficients) > 2:
        return [Notice(f"With x so far from 0 the terms nearly cancel; {centred}")]
    return []


def _joined(x: Floats, y: Floats) -> Path:
    """A piece for each row."""
    x, y = np.broadcast_arrays(x, y)
    gaps = np.full((len(x), 1), np.nan)
    return np.hstack([x, gaps]).ravel(), np.hstack([y, gaps]).ravel()
