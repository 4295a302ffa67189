"""The Cross entropy tab's opening example, and things to try."""

from bayesgui.datasets.selection import Selection
from bayesgui.protocol.topic import Preset
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

OPENING = CrossEntropySpec(table="sample:hours", guess=(3.9, 1.2))
CONSTANT = CrossEntropySpec(table="sample:four-labels", mode="constant")
MISTAKE = CrossEntropySpec(table="sample:hours-mistake", guess=(2.7, 1.5), squared=True, row=20)
SEPARABLE = CrossEntropySpec(table="sample:parted", per_unit=True, guess=(0, 2))
DESCENT = CrossEntropySpec(table="sample:hours", mode="descent")
_MEASUREMENTS = ("bill length (mm)", "bill depth (mm)", "flipper length (mm)", "body mass (g)")

PRESETS = (
    Preset(
        "Who passes the exam?",
        "Drag the two handles, and see how close you can get to the ML curve's cost.",
        OPENING,
    ),
    Preset(
        "A constant guess",
        "Three labels in four are 1. Find the guess with no divergence; then try 0.99.",
        CONSTANT,
    ),
    Preset(
        "One confident mistake",
        "One point flattens the ML curve. Squared loss charges it 1 at most, and moves on.",
        MISTAKE,
    ),
    Preset(
        "Too good to fit",
        "Steepen the curve: the cost falls for ever. Then use the MAP fit.",
        SEPARABLE,
    ),
    Preset(
        "Two inputs",
        "Choose Move and drag a point far into the wrong side. The boundary follows it.",
        CrossEntropySpec(table="sample:moons", mode="map"),
    ),
    Preset(
        "Grams and millimetres",
        "Four inputs on very different scales need no rescaling. The map is a slice.",
        CrossEntropySpec(
            table="sample:penguins",
            mode="map",
            data=Selection(label="sex", positive="male", inputs=_MEASUREMENTS),
            across="bill depth (mm)",
            up="body mass (g)",
        ),
    ),
    Preset(
        "Three species",
        "Softmax gives each class a region, with straight borders. Hover for the probabilities.",
        CrossEntropySpec(
            table="sample:penguins",
            mode="map",
            data=Selection(inputs=("bill length (mm)", "flipper length (mm)")),
        ),
    ),
    Preset(
        "Odds ratios",
        "Each bar is a 95% interval. One that crosses 0 leaves the input's effect in doubt.",
        CrossEntropySpec(
            table="sample:penguins",
            mode="map",
            data=Selection(label="sex", positive="male", inputs=_MEASUREMENTS),
            show="coefficients",
        ),
    ),
    Preset(
        "Gradient against Newton",
        "Step. Newton arrives in a few steps, while the gradient slows as the ground levels.",
        DESCENT,
    ),
    Preset(
        "Squared loss stalls",
        "Play. From a confidently wrong start, squared loss has almost no slope to follow.",
        CrossEntropySpec(
            table="sample:hours",
            mode="descent",
            start=(6, -1.5),
            squared=True,
            squared_surface=True,
        ),
    ),
)
