"""What the user has chosen on the Least squares tab."""

from dataclasses import replace
from typing import Annotated, Literal

from msgspec import Meta

from bayesgui.datasets.selection import Needs
from bayesgui.evaluation.spec import EvaluatedSpec
from bayesgui.learners import polynomial, regression
from bayesgui.learners.terms import Reference
from bayesgui.maths.least_squares.noise import NoiseName
from bayesgui.maths.least_squares.polynomials import MOST_DEGREE
from bayesgui.protocol.topic import END, Index, Seed

MOST_SAMPLES = 50

ModeKey = Literal["line", "curve", "prior", "regression", "evaluate"]
Degree = Annotated[int, Meta(ge=0, le=MOST_DEGREE)]
Positive = Annotated[float, Meta(gt=0)]


class LeastSquaresSpec(EvaluatedSpec, frozen=True):
    """What is None follows the data."""

    step: Index = END  # under a prior, how far the points have arrived
    mode: ModeKey = "line"
    line: tuple[float, float] | None = None  # the user's intercept and slope
    degree: Degree = 1
    noise: NoiseName = "gaussian"
    intercept: bool = True  # the user's line and the prior always have one
    reference: Reference = "alphabetical"
    groups: bool = True  # by default the table's label of classes is among several inputs
    tested: Literal["curve", "regression"] = "curve"  # the mode whose model is evaluated
    sigma: Positive | None = None
    slope_sd: Positive | None = None  # the prior's
    samples: Annotated[int, Meta(ge=0, le=MOST_SAMPLES)] = 8
    seed: Seed = 0

    @property
    def several(self) -> bool:
        """Whether the model is the one of several inputs."""
        return (self.tested if self.mode == "evaluate" else self.mode) == "regression"

    @property
    def regression_needs(self) -> Needs:
        return replace(regression.NEEDS, groups=self.groups)

    @property
    def curve_options(self) -> polynomial.Options:
        return polynomial.Options(self.degree, self.noise, self.intercept)

    @property
    def regression_options(self) -> regression.Options:
        return regression.Options(self.intercept, self.reference)
