"""The built-in lesson's scenes on EM."""

from msgspec.structs import replace

from bayesgui.protocol.scene import Scene
from bayesgui.topics.em import presets
from bayesgui.topics.em.spec import go_to

SCENES: tuple[Scene, ...] = (
    Scene(
        "Which coin was it?",
        "em",
        replace(go_to(presets.COINS, 1), row=1),
        "We guess that coin A shows heads 60% of the time, and coin B 50%. One set has nine heads "
        "in ten tosses. How much of it should A get?\n\n---\n\n"
        "Only **80.5%**. The E step shares each set out by Bayes' rule, and never picks a "
        "winner.\n\nNow break it: give both coins the same chance of heads, and step.",
        asking=0,
    ),
    Scene(
        "Why the likelihood never falls",
        "em",
        replace(go_to(presets.OPENING, 8), side="bound"),
        "The last E step made the bound $F$ touch the log-likelihood. Then this M step raised $F$. "
        "Could the log-likelihood have gone down?\n\n---\n\n"
        "No. The bound rose by **13.32**, and the log-likelihood always lies on or above it.\n\n"
        "Now break it: drag a centre away, which is no step of EM's, and watch the curve drop.",
    ),
    Scene(
        "Flat is not finished",
        "em",
        go_to(presets.PLATEAU, 61),
        "From this start, the third iteration gains less than a thousandth per row. How much "
        "log-likelihood would stopping there have cost?\n\n---\n\n"
        "It would have cost **157.9**. Both components lay across both groups, and took a dozen "
        "more iterations to slide apart.\n\n"
        "Now break it: under When to stop, set the gain per row to 0.001.",
        asking=7,
    ),
    Scene(
        "Converged, and wrong",
        "em",
        go_to(presets.STUCK, 15),
        "Only the three means are learned, for three pairs of points. Two means start in the same "
        "pair. Will EM sort them out?\n\n---\n\n"
        "No. It converges at **−61.47**, while another start reaches **−12.86**. EM climbs only "
        "the hill that it starts on.\n\n"
        "Now break it: rewind, and find the shortest drag that frees a mean.",
        asking=0,
    ),
    Scene(
        "Naive Bayes without the label",
        "em",
        go_to(presets.SWEETS, 1),
        "Two bags of sweets were poured together. We guess that 60% came from bag 1, where each of "
        "cherry, red and a hole has probability 0.6; in bag 2 each has 0.4. How much of a cherry "
        "sweet, wrapped in red and with a hole, should bag 1 get?\n\n---\n\n"
        "It gets **83.5%**, by naive Bayes's product. The M step is naive Bayes's counting too, "
        "with each sweet split between the bags.\n\n"
        "Now break it: set the components to 3. Eight patterns cannot fix eleven parameters.",
        asking=0,
    ),
    Scene(
        "Fifteen labels",
        "em",
        go_to(presets.HELPED, 117),
        "Of 600 descriptions, only 15 have their label shown. Can the other 585, with no labels at "
        "all, improve on naive Bayes?\n\n---\n\n"
        "Yes, by **17.8** points. A word that never had a label picks one up from the "
        "words beside it.\n\n"
        "Now break it: try “Unlabelled rows hurt”, where the model is wrong.",
        asking=0,
    ),
)
