"""The Bayes optimal scenes of the built-in lesson."""

from bayesgui.protocol.scene import Scene
from bayesgui.topics.bayes_optimal import presets

SCENES: tuple[Scene, ...] = (
    Scene(
        "The best hypothesis is outvoted",
        "bayes-optimal",
        presets.OPENING,
        "The most probable hypothesis, at 0.4, says +. Two others, at 0.3 each, say −. Which would "
        "you bet on?"
        "\n\n---\n\n"
        "On −. MAP errs with probability **0.6000**, the vote with **0.4000**, and Gibbs, which "
        "asks one hypothesis at random, with **0.4800**.\n\n"
        "Now break it: drag h1 above one half.",
        asking="covered",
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
        asking=0,
    ),
)
