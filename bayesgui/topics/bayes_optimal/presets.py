"""The Bayes optimal tab's opening example, and things to try."""

from msgspec.structs import replace

from bayesgui.protocol.topic import END, Preset
from bayesgui.topics.bayes_optimal.space import taken
from bayesgui.topics.bayes_optimal.spec import NO, YES, BayesOptimalSpec, Voter, voter
from bayesgui.topics.version_space import presets as version_space

OPENING = BayesOptimalSpec()
SIMULATED = replace(OPENING, step=END)
WRONG_PRIOR = replace(
    SIMULATED,
    unlocked=True,
    voters=(voter(0.4, YES, nature=0.05), *[voter(0.3, NO, nature=0.475)] * 2),
)
SPORT = taken(OPENING, replace(version_space.OPENING, step=END))

_UNSURE = Voter(0.1, 0.1, (((YES, 0.51), (NO, 0.49)),))
_PAIRS = ((YES, YES, NO), (YES, NO, YES), (NO, YES, YES))

PRESETS = (
    Preset(
        "The best hypothesis loses",
        "The MAP hypothesis says +, and is outvoted. Simulate to see who is right more often.",
        OPENING,
    ),
    Preset(
        "Three labels",
        "Now nobody gangs up on h1, so MAP is optimal, and still wrong more often than not.",
        replace(SIMULATED, voters=(voter(0.4, "A"), voter(0.3, "B"), voter(0.3, "C"))),
    ),
    Preset(
        "The bound is nearly tight",
        "The surer the vote, the nearer Gibbs comes to twice the optimal error.",
        replace(SIMULATED, voters=(voter(0.99, YES), voter(0.01, NO))),
    ),
    Preset(
        "MAP has no bound",
        "One hypothesis at 0.02 against 98 at 0.01: MAP is wrong 49 times as often.",
        replace(SIMULATED, voters=(voter(0.02, YES), *[voter(0.01, NO)] * 98)),
    ),
    Preset(
        "Nature has another prior",
        "The target is seldom h1, but Gibbs keeps drawing it. Drag nature's bars.",
        WRONG_PRIOR,
    ),
    Preset(
        "Unequal costs",
        "Missing a + costs ten times as much. The best label changes, and the bound fails.",
        replace(SIMULATED, costs=((YES, 10.0),)),
    ),
    Preset(
        "An unsure hypothesis",
        "Gibbs takes h1's likeliest label and breaks the bound. Let it draw the label instead.",
        replace(SIMULATED, voters=(_UNSURE, voter(0.9, NO)), likeliest=True),
    ),
    Preset(
        "A vote outside H",
        "Each hypothesis says + twice. The vote says it three times, and beats them all.",
        replace(SIMULATED, voters=tuple(voter(1 / 3, *labels) for labels in _PAIRS)),
    ),
    Preset(
        "Six hypotheses about sport",
        "All six tie for MAP, but they are not equally good. Change which one is used.",
        SPORT,
    ),
    Preset(
        "Three maps of a rectangle",
        "Step back through the points. The vote's outline need not be a rectangle.",
        taken(OPENING, version_space.RECTANGLES),
    ),
)
