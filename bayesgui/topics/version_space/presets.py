"""The Version space tab's opening example, and things to try."""

from msgspec.structs import replace

from bayesgui.protocol.topic import END, Preset
from bayesgui.topics.version_space.spec import VersionSpaceSpec

OPENING = VersionSpaceSpec(
    table="sample:enjoysport", query=("Sunny", "Cold", "Normal", "Strong", "Warm", "Same")
)
MISLABELLED = replace(OPENING, table="sample:enjoysport-mislabelled")
RECTANGLES = replace(OPENING, mode="rectangles", step=END)
NUMBERS = replace(OPENING, mode="numbers", step=1)

_TEACHING = (
    (3, 2, True),
    (5, 9, True),
    (2, 5, False),
    (6, 5, False),
    (4, 1, False),
    (4, 10, False),
)

PRESETS = (
    Preset(
        "Four days of sport",
        "Step, and watch 973 hypotheses become six. Would another order end elsewhere?",
        OPENING,
    ),
    Preset(
        "One wrong label",
        "Example 2 is mislabelled, yet nothing looks amiss until example 4.",
        MISLABELLED,
    ),
    Preset(
        "Noise forgives it",
        "The same wrong label, but any label may be wrong. Slide the noise towards 0.",
        replace(MISLABELLED, noise=0.1, step=END),
    ),
    Preset(
        "A target outside H",
        "Every label is right, but the rule needs an “or”. Step until nothing is left.",
        VersionSpaceSpec(table="sample:tennis"),
    ),
    Preset(
        "Rectangles",
        "Add a point on a ringed square: either label halves the version space.",
        RECTANGLES,
    ),
    Preset(
        "A perfect teacher",
        "Step on: six well-chosen points leave one rectangle of 4,356.",
        replace(RECTANGLES, points=_TEACHING, step=2),
    ),
    Preset(
        "A suspicious coincidence",
        "Step through 16, 8, 2 and 64. Only the size principle gives up on “even”.",
        NUMBERS,
    ),
    Preset(
        "The number game, no prior",
        "With every concept equally likely, the winner is one that nobody would propose.",
        replace(NUMBERS, uniform=True, step=END),
    ),
)
