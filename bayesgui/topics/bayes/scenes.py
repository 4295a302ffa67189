"""The built-in lesson on Bayes' rule."""

from inspect import cleandoc

from msgspec.structs import replace

from bayesgui.protocol.pose import Guess
from bayesgui.protocol.scene import Scene
from bayesgui.topics.bayes import presets

_TOPIC = "bayes"
_ONE_BALL = replace(presets.URNS, observations=presets.URNS.observations[:1])
_EQUAL_URNS = tuple(replace(urn, prior=1 / 3) for urn in _ONE_BALL.hypotheses)

SCENES = (
    Scene(
        "Learning from evidence",
        _TOPIC,
        replace(presets.OPENING, step=0),
        cleandoc(r"""
        Several explanations are possible, and then you see some data. **How much should you now
        believe each one?** One rule answers that, and every later topic is that rule at work.
        +++
        A **hypothesis** $h$ is one explanation, such as “has cancer”. The **data** $D$ is what
        you saw, such as a positive test.

        The **prior** $P(h)$ is how probable $h$ was before the data. The picture shows it as a
        share of all people.

        The **likelihood** $P(D \mid h)$ is how often you would see this data if $h$ were true.

        The **posterior** $P(h \mid D)$ is how probable $h$ is now. **Bayes' rule** gives it:

        $$P(h \mid D) = \frac{P(D \mid h)\,P(h)}{P(D)}$$

        The **evidence** $P(D)$ is the top line summed over every hypothesis, so that the
        posteriors add up to 1.

        **MAP** (maximum a posteriori) picks the hypothesis with the largest posterior. **ML**
        (maximum likelihood) picks the one with the largest likelihood, and ignores the prior.
        """),
    ),
    Scene(
        "A positive test",
        _TOPIC,
        presets.OPENING,
        cleandoc(r"""
        A cancer affects [[Prior of cancer %]] of people. A test finds
        [[Chance of a positive with cancer %]] of cancers, and wrongly flags
        [[Chance of a positive if healthy %]] of healthy people. You test positive. How likely is
        it that you have the cancer?
        ---
        Only **[[Posterior of cancer %]]**. Healthy people are so many that their few false alarms
        outnumber the true ones. ML says [[ML]], but MAP says [[MAP]].
        ---
        **Now break it:** drag the dot on the right to make the cancer commoner, until MAP changes
        its mind.
        ---
        MAP flips at a prior of [[Prior at which MAP flips %]]. At [[Prior of cancer %]], the same
        test gives **[[Posterior of cancer %]]**. What a result means depends on who is tested.
        """),
        asking="data",
        guess=Guess("The chance of cancer, in %", "[[Posterior of cancer %]]"),
        after=replace(presets.OPENING, prior=0.05),
    ),
    Scene(
        "A second opinion",
        _TOPIC,
        presets.SECOND_TEST,
        cleandoc(r"""
        You take the test again, and it is positive again. The two tests make their mistakes
        independently. Is cancer now more likely than not?
        ---
        Yes: **[[Posterior of cancer %]]**. The first posterior is the second test's prior. Each
        positive multiplies the odds of cancer by the same factor,
        **[[weight of evidence; #2; odds]]**.
        ---
        **Now break it:** under Test results, type + - so that the second is negative. Do the two
        cancel?
        ---
        They do not. The negative is the stronger evidence, [[weight of evidence; #3; odds]], so the
        posterior falls below the prior, to **[[Posterior of cancer %]]**.
        """),
        asking="data",
        guess=Guess(
            "Is cancer likelier than not?", "Yes, [[Posterior of cancer %]]", ("Yes", "No")
        ),
        after=replace(presets.SECOND_TEST, results=(0, 1)),
    ),
    Scene(
        "Which urn?",
        _TOPIC,
        _ONE_BALL,
        cleandoc(r"""
        One of three urns is picked in secret, with the priors shown. Urn A is picked most often,
        but urn C has the most white balls. You draw one ball, and it is white. Which urn is now
        the most probable?
        ---
        **[[MAP]]**, at **[[posterior; Urn B; posterior]]**. It leads in neither prior nor
        likelihood, but it has the largest product of the two. ML ignores the prior, and says
        [[ML]].
        ---
        **Now break it:** press Equal priors, as if each urn were picked as often.
        ---
        With equal priors the posterior is just the likelihood, rescaled. MAP and ML both say
        **[[MAP]]**.
        """),
        asking="data",
        guess=Guess("The most probable urn", "[[MAP]]", ("Urn A", "Urn B", "Urn C")),
        after=replace(_ONE_BALL, hypotheses=_EQUAL_URNS),
    ),
    Scene(
        "Three heads in a row",
        _TOPIC,
        presets.THREE_HEADS,
        cleandoc(r"""
        A bent coin lands heads with an unknown chance $\theta$. Every value from 0 to 1 is a
        hypothesis, and the flat prior favours none. The coin lands heads three times. What is the
        chance of heads next?
        --- step 1
        One head. Each $\theta$ is multiplied by its likelihood, which is $\theta$ itself, so the
        posterior tilts to the right.
        --- step 2
        Two heads. It is multiplied by $\theta$ again. Small values fade, but only 0 is ruled out.
        ---
        **[[Heads next %]]**, the average of $\theta$ over the posterior. ML takes the single best
        value, $\theta = [[ML]]$, and so claims that tails can never come.
        ---
        **Now break it:** under Beta prior, set Heads and Tails to 50, as if you had already seen
        about a hundred even tosses.
        ---
        Three more tosses now hardly count: heads next is **[[Heads next %]]**. A narrow prior takes
        much data to move.
        """),
        asking="data",
        guess=Guess("The chance of heads next, in %", "[[Heads next %]]"),
        after=replace(presets.THREE_HEADS, alpha=50, beta=50),
    ),
)
