"""The Bayes' rule tab's opening example, and things to try."""

from bayesgui.datasets.selection import Selection
from bayesgui.protocol.topic import Preset
from bayesgui.topics.bayes.spec import Action, BayesSpec, Hypothesis, Numeric, Test
from bayesgui.topics.bayes.story import TAXI

OPENING = BayesSpec(step=1)
SECOND_TEST = BayesSpec(results=(0, 0), step=2)
URNS = BayesSpec(mode="table", step=1)
DICE = BayesSpec(mode="table", likelihood="uniform", step=7)
FISH = BayesSpec(
    mode="table",
    outcomes=("light", "dark"),
    hypotheses=(
        Hypothesis("Salmon", 0.6, (0.75, 0.25)),
        Hypothesis("Bass", 0.4, (0.25, 0.75)),
    ),
    actions=(Action("salmon", (0, 10)), Action("bass", (5, 0)), Action("reject", (1, 1))),
    observations=(0, 0, 1, 0),
    step=1,
)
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
        "The taxi problem",
        "The witness is right 80% of the time, but blue cabs are few.",
        BayesSpec(prior=0.15, sensitivity=0.8, false_alarm=0.2, story=TAXI, step=1),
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
        "Two different tests",
        "A positive scan, then a negative biopsy. Each test has its own chances.",
        BayesSpec(
            mode="table",
            outcomes=("+", "-", "+", "-"),
            tests=(Test("Scan", 2), Test("Biopsy", 2)),
            hypotheses=(
                Hypothesis("Ill", 0.1, (0.9, 0.1, 0.8, 0.2)),
                Hypothesis("Healthy", 0.9, (0.2, 0.8, 0.05, 0.95)),
            ),
            observations=(0, 3),
            step=2,
        ),
    ),
    Preset(
        "Losses, and rejecting",
        "Step through. While neither fish is probable enough, it costs least to reject.",
        FISH,
    ),
    Preset(
        "Which die?",
        "h is the number of sides. The smallest die that allows every roll wins.",
        DICE,
    ),
    Preset(
        "The locomotive problem",
        "Locomotives are numbered 1 to h, and you see number 60. How many are there?",
        BayesSpec(
            mode="table",
            likelihood="uniform",
            numeric=Numeric("1 to 1000", observations=(60, 30, 90)),
            credible=0.9,
            step=1,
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
