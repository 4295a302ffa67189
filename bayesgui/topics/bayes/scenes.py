"""The built-in lesson on Bayes' rule."""

from inspect import cleandoc

from msgspec.structs import replace

from bayesgui.protocol.pose import Guess
from bayesgui.protocol.scene import Scene
from bayesgui.topics.bayes import presets

_TOPIC = "bayes"
_ONE_BALL = replace(presets.URNS, observations=presets.URNS.observations[:1])
_EQUAL_URNS = tuple(replace(urn, prior=1 / 3) for urn in _ONE_BALL.hypotheses)
_ROLLS = presets.DICE.numeric
_THIRTEEN = replace(_ROLLS, observations=(*_ROLLS.observations, 13))
_ONE_FISH = replace(presets.FISH, observations=(0,))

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
        **Now break it:** make the cancer commoner, until MAP changes its mind. [[on screen: Drag
        the Prior slider.]]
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
        positive multiplies the **odds**, P(cancer) over P(healthy), by the same factor:
        **[[weight of evidence; #2; odds]]**.
        ---
        **Now break it:** let the second test be negative. Do the two cancel? [[on screen: Under
        Test results, type + -]]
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
        **Now break it:** suppose that each urn is picked as often. [[on screen: Press Equal
        priors.]]
        ---
        With equal priors the posterior is just the likelihood, rescaled. MAP and ML both say
        **[[MAP]]**.
        """),
        asking="data",
        guess=Guess("The most probable urn", "[[MAP]]", ("Urn A", "Urn B", "Urn C")),
        after=replace(_ONE_BALL, hypotheses=_EQUAL_URNS),
    ),
    Scene(
        "Which die?",
        _TOPIC,
        presets.DICE,
        cleandoc(r"""
        A box holds five fair dice, with [[Values of h]] sides. I pick one at random and roll
        [[Observations]]. The hypothesis $h$ is its number of sides. How probable is the
        eight-sided die?
        --- step 1
        The first 6 rules out the four-sided die. Each other die gives a 6 the likelihood $1/h$, so
        the smallest of them leads.
        --- step 3
        The 8 rules out the six-sided die, however well it was doing. Three dice are left.
        ---
        **[[Posterior of the MAP hypothesis %]]**. The larger dice allow every roll too, but they
        spread their probability over faces that never came, and each roll costs them again.
        ---
        **Now break it:** roll once more, and get a 13. [[on screen: Add it under Observations.]]
        ---
        Only **[[MAP]]** can roll a 13, so it takes the whole posterior. One likelihood of 0
        outweighs any amount of earlier evidence.
        """),
        asking="data",
        guess=Guess("The chance of eight sides, in %", "[[Posterior of the MAP hypothesis %]]"),
        after=replace(presets.DICE, numeric=_THIRTEEN, step=8),
    ),
    Scene(
        "Salmon or bass?",
        _TOPIC,
        _ONE_FISH,
        cleandoc(r"""
        A machine sorts fish, and this one looks light. It may label the fish salmon or bass, or
        reject it for a person to check. Each action has a column of **losses**, or costs, with a
        row for what the fish really is. Which action loses least on average?
        ---
        To **[[Best action]]** it, although MAP says [[MAP]], at
        [[Posterior of the MAP hypothesis %]]. An action's **expected loss** is each of its losses
        times that fish's posterior, summed.
        ---
        **Now break it:** take a second look, which agrees with the first. [[on screen: Click
        “light” on the right.]]
        ---
        At [[Posterior of the MAP hypothesis %]], the label **[[Best action]]** is worth its risk:
        it loses [[Its expected loss]]. The posterior says what to believe, and the losses what to
        do.
        """),
        asking="data",
        guess=Guess("The best action", "[[Best action]]", ("salmon", "bass", "reject")),
        after=replace(_ONE_FISH, observations=(0, 0), step=2),
    ),
    Scene(
        "Three heads in a row",
        _TOPIC,
        presets.THREE_HEADS,
        cleandoc(r"""
        A bent coin lands heads with an unknown chance $\theta$. Every value from 0 to 1 is a
        hypothesis, and the flat prior, called Beta(1, 1), favours none. The coin lands heads three
        times. What is the chance of heads next?
        --- step 1
        One head. The prior of each $\theta$ is multiplied by its likelihood, which is $\theta$
        itself, so the posterior tilts to the right. With a flat prior, it has the likelihood's
        shape.
        --- step 2
        Two heads. It is multiplied by $\theta$ again. Small values fade, but only 0 is ruled out.
        ---
        **[[Heads next %]]**, the average of $\theta$ over the posterior. ML takes the single best
        value, $\theta = [[ML]]$, and so claims that tails can never come.
        ---
        **Now break it:** start from the prior Beta(50, 50), as if you had already seen about a
        hundred even tosses. [[on screen: Under Beta prior, set Heads and Tails to 50.]]
        ---
        Three more tosses now hardly count: heads next is **[[Heads next %]]**. A narrow prior takes
        much data to move.
        """),
        asking="data",
        guess=Guess("The chance of heads next, in %", "[[Heads next %]]"),
        after=replace(presets.THREE_HEADS, alpha=50, beta=50),
    ),
)
