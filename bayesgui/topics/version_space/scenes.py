"""The Version space scenes of the built-in lesson."""

from msgspec.structs import replace

from bayesgui.protocol.scene import Scene
from bayesgui.protocol.topic import END
from bayesgui.topics.version_space import presets

SCENES: tuple[Scene, ...] = (
    Scene(
        "Learning by elimination",
        "version-space",
        replace(presets.OPENING, step=4),
        "Every conjunction starts out equally likely, and each example removes those that get it "
        "wrong. How many can survive four days?\n\n---\n\n"
        "Only **6** of **973**, each with posterior **1/6**. They all lie between S and G.\n\n"
        "Now break it: flip the second label, and see how late the trouble shows.",
        asking=0,
    ),
    Scene(
        "The best question to ask",
        "version-space",
        presets.RECTANGLES,
        "A hidden rectangle holds the blue points and none of the orange. Why are the ringed "
        "squares the best to ask about next?\n\n---\n\n"
        "Of **4,356** rectangles, **42** still fit. Each ringed square lies in exactly half of "
        "them, so either answer halves the doubt.\n\n"
        "Now break it: drag a negative point inside S.",
    ),
    Scene(
        "A suspicious coincidence",
        "version-space",
        replace(presets.NUMBERS, step=END),
        "A rule accepts 16, 8, 2 and 64. Both “even” and “powers of 2” fit. Which do you believe, "
        "and would the lecture's likelihood agree?\n\n---\n\n"
        "If examples are drawn from the concept, “powers of 2” reaches **0.9735**. A likelihood "
        "of 0 or 1 stays with “even”, at **0.7123**.\n\n"
        "Now break it: make the prior uniform.",
        asking=0,
    ),
)
