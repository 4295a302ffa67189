"""The Least squares tab's opening example, and things to try."""

from bayesgui.datasets.selection import Selection
from bayesgui.protocol.topic import Preset
from bayesgui.topics.least_squares.spec import LeastSquaresSpec as Spec

OPENING = Spec(table="sample:five-points", line=(3.0, 0.2), sigma=1.0)
OUTLIER = Spec(table="sample:outlier", mode="curve", noise="laplace")
WIGGLES = Spec(table="sample:cubic", mode="curve", degree=14)
SHRUNK = Spec(table="sample:five-points", mode="prior", sigma=1.0, slope_sd=0.1**0.5)
_PENGUINS = Selection(
    "body mass (g)", inputs=("flipper length (mm)", "bill depth (mm)", "species", "sex")
)

PRESETS = (
    Preset(
        "Beat the ML line",
        "Drag your line. Each drop in squared error is a rise in likelihood.",
        OPENING,
    ),
    Preset(
        "σ does not move the curve",
        "Slide σ. The bells widen and the likelihood changes, but the curve stays.",
        Spec(table="sample:cubic", mode="curve", degree=3, sigma=0.3),
    ),
    Preset(
        "One outlier",
        "Drag the high point. Least squares follows it; the Laplace line does not.",
        OUTLIER,
    ),
    Preset(
        "Too many coefficients",
        "Raise the degree. The error falls to 0 at 19; at 20 no one curve is best.",
        WIGGLES,
    ),
    Preset(
        "Years as x",
        "The fourth power of a year has 14 digits, and the fit loses none of its own.",
        Spec(table="sample:census", mode="curve", degree=4),
    ),
    Preset(
        "A prior halves the slope",
        "Widen the prior, and the MAP line swings back to the ML one.",
        SHRUNK,
    ),
    Preset(
        "Points arrive",
        "Play. The band narrows first where the points have landed.",
        Spec(table="sample:cubic", mode="prior", degree=5, sigma=0.25, step=2),
    ),
    Preset(
        "What makes a penguin heavy?",
        "Under Columns, keep only bill depth. Its slope changes sign once species is gone.",
        Spec(table="sample:penguins", mode="regression", tested="regression", data=_PENGUINS),
    ),
)
