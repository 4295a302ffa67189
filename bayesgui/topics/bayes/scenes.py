"""The built-in lesson on Bayes' rule."""

from bayesgui.protocol.scene import Scene
from bayesgui.topics.bayes import presets

SCENES = (
    Scene(
        "A positive test",
        "bayes",
        presets.OPENING,
        "A test finds 98% of cancers, and wrongly flags 3% of healthy people. The cancer "
        "affects 0.8%. You test positive. How likely is cancer?\n\n---\n\n"
        "Only **20.9%**. Among the positives, **2,976** healthy people swamp the **784** who are "
        "ill.\n\nNow break it: raise the prior until MAP flips.",
        asking=0,
    ),
    Scene(
        "A second opinion",
        "bayes",
        presets.SECOND_TEST,
        "You take the test again, and it is positive again. Is cancer now more likely than "
        "not?\n\n---\n\nYes: **89.6%**. Each positive moves the log-odds by **+5.030** bits, "
        "provided that the two tests err independently.\n\n"
        "Now break it: make the second result negative, and see whether the two cancel.",
        asking=1,
    ),
    Scene(
        "MAP against ML",
        "bayes",
        presets.URNS,
        "Urn A is the likeliest beforehand, but urn C holds the most white balls. You draw one "
        "white ball. Which urn is now the most probable?\n\n---\n\n"
        "Neither: urn B, at **0.4286**. MAP weighs the likelihood by the prior, while ML looks at "
        "the likelihood alone.\n\nNow break it: make the priors equal, and MAP becomes ML.",
        asking=0,
    ),
    Scene(
        "Three heads in a row",
        "bayes",
        presets.THREE_HEADS,
        "You know nothing about a coin, and it lands heads three times. What is the chance of "
        "heads next?\n\n---\n\nML is certain of heads. Averaging over every bias gives **4/5**, "
        "and the credible interval reaches down to **0.3976**.\n\n"
        "Now break it: set $\\alpha$ and $\\beta$ to 50, and the tosses hardly count.",
        asking=0,
    ),
)
