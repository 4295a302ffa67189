"""What the user has chosen on the Least squares tab."""

from typing import Annotated, Literal

from msgspec import Meta

from bayesgui.maths.least_squares.noise import NoiseName
from bayesgui.maths.least_squares.polynomials import MOST_DEGREE
from bayesgui.protocol.topic import END, Index, Seed, Spec

MOST_SAMPLES = 50

ModeKey = Literal["line", "curve", "prior"]
Degree = Annotated[int, Meta(ge=0, le=MOST_DEGREE)]
Positive = Annotated[float, Meta(gt=0)]


class LeastSquaresSpec(Spec, frozen=True):
    """What is None follows the data."""

    step: Index = END  # under a prior, how far the points have arrived
    mode: ModeKey = "line"
    line: tuple[float, float] | None = None  # the user's intercept and slope
    degree: Degree = 1
    noise: NoiseName = "gaussian"
    sigma: Positive | None = None
    slope_sd: Positive | None = None  # the prior's
    samples: Annotated[int, Meta(ge=0, le=MOST_SAMPLES)] = 8
    seed: Seed = 0
