"""The Bayes optimal scenes of the built-in lesson."""

from inspect import cleandoc

from msgspec.structs import replace

from bayesgui.protocol.pose import Guess
from bayesgui.protocol.scene import Scene
from bayesgui.topics.bayes_optimal import presets
from bayesgui.topics.bayes_optimal.spec import NO, YES, voter

_TOPIC = "bayes-optimal"

SCENES: tuple[Scene, ...] = (
    Scene(
        "Predicting with many hypotheses",
        _TOPIC,
        presets.OPENING,
        cleandoc(r"""
        So far we have asked which hypothesis is best. Often we only want to predict the next case.
        **Which label is most probable**, when several hypotheses are still plausible and they
        disagree?
        +++
        An **instance** is a new case to label. Each bar is one hypothesis: its height is its
        posterior, and its colour is the label that it predicts.

        There are three rules to choose from.

        **MAP** asks only the most probable hypothesis.

        **Bayes optimal** holds a **vote** among all of them, each weighted by its posterior, and
        takes the label $v$ with the most:

        $$P(v \mid D) = \sum_h P(v \mid h)\,P(h \mid D)$$

        **Gibbs** draws one hypothesis at random, by its posterior, and asks that one. It is cheap
        when there are too many to sum over.

        A rule's **expected error** is its chance of being wrong, if the true hypothesis is itself
        drawn from the posterior.
        """),
        asking="data",
    ),
    Scene(
        "Three hypotheses disagree",
        _TOPIC,
        presets.OPENING,
        cleandoc(r"""
        The most probable hypothesis says +, and two less probable ones say −. Exactly one of the
        three is true. Which label would you bet on?
        ---
        On [[Bayes optimal says]], since together the two outweigh the one. The vote is wrong with
        probability **[[Expected error of Bayes optimal %]]**, Gibbs with
        **[[Expected error of Gibbs %]]**, and MAP with **[[Expected error of MAP %]]**.
        ---
        **Now break it:** raise h1's posterior above one half. [[on screen: Drag the top of its
        bar.]]
        ---
        Now h1 wins the vote alone, so MAP and Bayes optimal both say [[Bayes optimal says]]. MAP is
        safe when one hypothesis holds most of the posterior.
        """),
        asking="data",
        guess=Guess("Your bet", "[[Bayes optimal says]]", (YES, NO)),
        after=replace(presets.OPENING, voters=(voter(0.6, YES), *[voter(0.2, NO)] * 2)),
    ),
    Scene(
        "How bad can Gibbs be?",
        _TOPIC,
        presets.OPENING,
        cleandoc(r"""
        Gibbs asks a random hypothesis, which sounds reckless. Let $p$ be the losing label's share
        of the vote. Bayes optimal is wrong just when that label is the true one.
        +++
        $$e_{opt} = p \le 1/2$$

        Here that is **[[Expected error of Bayes optimal]]**.
        ---
        The truth and Gibbs's pick are two independent draws from the same posterior. Gibbs is wrong
        when they disagree: the truth is the loser and the pick the winner, or the other way round.
        +++
        $$e_{Gibbs} = p\,(1 - p) + (1 - p)\,p = 2p\,(1 - p)$$

        Here that is **[[Expected error of Gibbs]]**.
        ---
        Since $1 - p$ is at most 1, dropping it can only make the product larger.
        +++
        $$2p\,(1 - p) \le 2p$$
        ---
        So Gibbs errs at most twice as often as the best possible rule. That holds at every
        instance, and so on average. As h1's posterior nears 1, the ratio nears 2, and never passes
        it. [[on screen: Drag its bar to see.]]
        +++
        $$e_{Gibbs} \le 2\,e_{opt}$$

        Here the ratio is **[[Gibbs / optimal]]**.
        """),
    ),
    Scene(
        "When nature has another prior",
        _TOPIC,
        presets.WRONG_PRIOR,
        cleandoc(r"""
        Now nature picks the true hypothesis by the grey bars, so it is seldom h1. The learner does
        not know this, and Gibbs still draws by the coloured bars. Is Gibbs still within twice the
        vote's error?
        ---
        No. The vote is wrong **[[Expected error of Bayes optimal %]]** of the time, and Gibbs
        **[[Expected error of Gibbs %]]**. The proof needed the truth and the pick to come from the
        same distribution.
        ---
        **Now break it:** suppose that nature never picks h1. [[on screen: Drag its grey bar down to
        zero.]]
        ---
        The vote is now never wrong, while Gibbs still errs **[[Expected error of Gibbs %]]** of the
        time. With a wrong prior, no factor is large enough.
        """),
        asking="data",
        guess=Guess("Within twice the error?", "No, it is [[Gibbs / optimal]]", ("Yes", "No")),
        after=replace(
            presets.WRONG_PRIOR,
            voters=(voter(0.4, YES, nature=0), *[voter(0.3, NO, nature=0.5)] * 2),
        ),
    ),
)
