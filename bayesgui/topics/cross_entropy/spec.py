"""What the user has chosen on the Cross entropy tab. Only the descent has steps."""

import math
from typing import Annotated, Literal

from msgspec import Meta

from bayesgui.evaluation.spec import EvaluatedSpec
from bayesgui.learners.logistic import SIGMAS, Options
from bayesgui.learners.terms import Reference
from bayesgui.protocol.topic import Index

MOST_STEPS = 1000
RATES = (1e-4, 1000)
GUESSES = (1e-9, 1 - 1e-9)
FURTHEST_START = 100
LARGEST = 1e120

ModeKey = Literal["curve", "map", "constant", "descent", "evaluate"]
Unit = Literal["bits", "nats"]
_Real = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
_Start = Annotated[float, Meta(ge=-FURTHEST_START, le=FURTHEST_START)]


class CrossEntropySpec(EvaluatedSpec, frozen=True):
    mode: ModeKey = "curve"
    pooled: bool = False  # with several inputs, the positive class is set against all the rest
    show: Literal["map", "coefficients"] = "map"
    across: str = ""  # the map's axes
    up: str = ""
    unit: Unit = "bits"

    # MAP, with a Gaussian prior on each slope and a flat one on the constant.
    prior: bool = False
    sigma: Annotated[float, Meta(ge=SIGMAS[0], le=SIGMAS[1])] = 1.0
    per_unit: bool = False  # sigma is per unit of the input, not per standard deviation
    reference: Reference = "alphabetical"

    guess: tuple[_Real, _Real] | None = None  # midpoint and slope; None follows the fit
    squared: bool = False  # compare with squared loss
    row: Index | None = None  # the table row whose working is shown

    constant: Annotated[float, Meta(ge=GUESSES[0], le=GUESSES[1])] = 0.5

    start: tuple[_Start, _Start] = (-3.0, 3.0)  # for the standardised input
    rate: Annotated[float, Meta(ge=RATES[0], le=RATES[1])] = 1.0
    steps: Annotated[int, Meta(ge=1, le=MOST_STEPS)] = 60
    squared_surface: bool = False

    @property
    def options(self) -> Options:
        """Return the fit's options. The descent uses no prior."""
        with_prior = self.prior and self.mode != "descent"
        sigma = self.sigma if with_prior else None
        return Options(sigma, with_prior and self.per_unit, self.reference)

    @property
    def shows_coefficients(self) -> bool:
        return self.mode == "map" and self.show == "coefficients"

    @property
    def per_nat(self) -> float:
        return 1 / math.log(2) if self.unit == "bits" else 1.0

    @property
    def log(self) -> str:
        """Return the unit's logarithm, in LaTeX."""
        return r"\log_2" if self.unit == "bits" else r"\ln"
