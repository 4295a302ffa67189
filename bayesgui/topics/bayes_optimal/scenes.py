"""The Bayes optimal scenes of the built-in lesson."""

from bayesgui.topics.bayes_optimal import presets
from bayesgui.topics.lesson import Scene

SCENES: tuple[Scene, ...] = (
    Scene(
        "The best hypothesis is outvoted",
        "bayes-optimal",
        presets.OPENING,
        "The most probable hypothesis says +, and two others say −. Which would you bet on?"
        "\n\n---\n\n"
        "On −. MAP errs with probability **0.6000**, the vote with **0.4000**, and Gibbs, which "
        "asks one hypothesis at random, with **0.4800**.\n\n"
        "Now break it: drag h1 above one half.",
    ),
    Scene(
        "When the factor of two fails",
        "bayes-optimal",
        presets.WRONG_PRIOR,
        "Gibbs is said to err at most twice as often as the vote. Here nature seldom picks h1, "
        "though the learner still trusts it. Does the promise hold?\n\n---\n\n"
        "No. The vote's error is **0.05000** and Gibbs's is **0.4100**. The bound needs the "
        "learner's prior to be right.\n\n"
        "Now break it: set nature's weight for h1 to zero.",
    ),
    Scene(
        "Six hypotheses, three rules",
        "bayes-optimal",
        presets.SPORT,
        "Six hypotheses about sport remain, and all tie for MAP. Over every possible day, does it "
        "matter which one you use?\n\n---\n\n"
        "It does: their errors run from **0.1667** to **0.3333**. None beats the vote, and Gibbs "
        "gets their average, **0.2222**.\n\n"
        "Now break it: let the most general hypothesis win the tie.",
    ),
)
