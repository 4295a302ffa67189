"""The Bayes' rule tab's opening example, and things to try."""

from bayesgui.datasets.selection import Selection
from bayesgui.protocol.topic import Preset
from bayesgui.topics.bayes.spec import BayesSpec, Hypothesis

OPENING = BayesSpec(step=1)
SECOND_TEST = BayesSpec(results=(0, 0), step=2)
URNS = BayesSpec(mode="table", step=1)
THREE_HEADS = BayesSpec(mode="coin", alpha=1, beta=1, tosses=(0, 0, 0), step=3)

PRESETS = (
    Preset(
        "The cancer test",
        "The test finds 98% of cancers, yet most people who test positive are healthy.",
        OPENING,
    ),
    Preset(
        "A second opinion",
        "The same test again flips MAP, but only if its errors are independent.",
        SECOND_TEST,
    ),
    Preset(
        "A test that never misses",
        "Finding every cancer barely helps. Now lower the false alarms instead.",
        BayesSpec(sensitivity=1, step=1),
    ),
    Preset(
        "Which urn?",
        "Balls are drawn and put back. MAP and ML differ until the draws outweigh the prior.",
        URNS,
    ),
    Preset(
        "A prior of zero",
        "The loaded die explains every six, but no evidence can lift a prior of 0.",
        BayesSpec(
            mode="table",
            outcomes=("six", "other"),
            hypotheses=(
                Hypothesis("Fair", 0.9, (1 / 6, 5 / 6)),
                Hypothesis("Chipped", 0.1, (0.2, 0.8)),
                Hypothesis("Loaded", 0, (0.9, 0.1)),
            ),
            observations=(0,) * 15,
            step=3,
        ),
    ),
    Preset(
        "Seven heads in ten",
        "Reset and toss. The posterior lies between the prior and the likelihood.",
        BayesSpec(mode="coin", step=10),
    ),
    Preset(
        "Three heads in a row",
        "ML says that tails can never come. The posterior's mean is less sure.",
        THREE_HEADS,
    ),
    Preset(
        "Tosses from a table",
        "Each day is a toss. Open your own table to estimate any proportion.",
        BayesSpec(
            mode="coin",
            table="sample:tennis",
            data=Selection(label="PlayTennis", positive="Yes"),
            alpha=1,
            beta=1,
            step=14,
        ),
    ),
)
