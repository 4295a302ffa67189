"""The Version space scenes of the built-in lesson."""

from inspect import cleandoc

from msgspec.structs import replace

from bayesgui.protocol.pose import Guess
from bayesgui.protocol.scene import Scene
from bayesgui.topics.version_space import presets

_TOPIC = "version-space"
_SPORT, _NUMBERS = replace(presets.OPENING, step=4), replace(presets.NUMBERS, step=4)
_SHORTCUT = replace(presets.MISLABELLED, step=4, find_s=True)
_ASKED = (*presets.RECTANGLES.points, (5, 2, True))

SCENES: tuple[Scene, ...] = (
    Scene(
        "Learning a rule from examples",
        _TOPIC,
        presets.OPENING,
        cleandoc(r"""
        A friend enjoys sport on some days and not on others, by a rule that you do not know.
        **Which rules are still possible after a few days?** This is Bayes' rule with a likelihood
        of just 0 or 1.
        +++
        An **example** is one row: a day's weather, and a **label**, yes or no.

        A hypothesis is a **conjunction**, which requires some values and leaves the others free.
        (Sunny, ?, ?, Strong, ?, ?) says yes on sunny days with a strong wind.

        $H$ is the set of all these hypotheses. We assume that one of them is right, that they
        are equally likely at first, and that no label is wrong.

        A hypothesis is **consistent** if it gets every example right. Its likelihood is then 1,
        and otherwise 0.

        The **version space** $VS$ is the set of consistent hypotheses. They share the posterior
        equally, and the rest get none:

        $$P(h \mid D) = 1 / |VS|$$

        **S** is its most specific member, which says yes least often. **G** is the set of its
        most general members. All the others lie between them.
        """),
    ),
    Scene(
        "Four days of sport",
        _TOPIC,
        _SPORT,
        cleandoc(r"""
        Each tile is one of [[Size of H]] hypotheses, and each of the four days below removes those
        that get it wrong. About how many will be left?
        --- step 1
        Day 1 is a yes. S grows just enough to cover it, and so becomes that very day. In all,
        **[[Hypotheses left]]** hypotheses cover it.
        --- step 2
        Day 2 is a yes with another humidity, so S stops caring about humidity.
        **[[Hypotheses left]]** are left, and each one's posterior has risen to
        [[Posterior of each]].
        --- step 3
        Day 3 is a no, which S already rejects. G said yes to everything, so it narrows in each of
        the smallest ways that shut this day out. **[[Hypotheses left]]** are left.
        ---
        **[[Hypotheses left]]**, each with posterior **[[Posterior of each]]**. Day 4, a yes, frees
        two more of S's values, and removes the member of G that rejected it.
        ---
        **Now break it:** mislabel day 2 as a no. On which day does the mistake show? [[on screen:
        Click its label, press Home, and step with the right arrow.]]
        ---
        Not until day 4, which leaves no hypothesis at all. With a likelihood of 0 or 1, one wrong
        label removes the true rule for good.
        """),
        asking=0,
        guess=Guess("Hypotheses left after four days", "[[Hypotheses left]]"),
        after=replace(presets.MISLABELLED, step=4),
    ),
    Scene(
        "A shortcut: Find-S",
        _TOPIC,
        _SHORTCUT,
        cleandoc(r"""
        **Find-S** keeps just one hypothesis. It starts with ∅, which never says yes, frees whatever
        values it must to cover each yes, and skips every no. Here day 2 is mislabelled as a no.
        Will Find-S's rule get all four days right?
        --- step 1
        Day 1 is a yes, so Find-S takes that very day: **[[Find-S]]**.
        --- step 3
        Days 2 and 3 are both labelled no, so Find-S skips them. Its rule is still **[[Find-S]]**.
        ---
        No. It ends at **[[Find-S]]**, which says yes to [[Find-S wrongly covers]]. It never looks
        at a no, so it cannot notice.
        ---
        **Now break it:** keep both S and G again, on the same four days. [[on screen: Untick
        Find-S, under Other views.]]
        ---
        **[[Hypotheses left]]** hypotheses are left, since whatever covers days 1 and 4 covers day 2
        too. With good labels Find-S gives S, which is a MAP hypothesis, but it cannot tell when
        none fits.
        """),
        asking="data",
        guess=Guess("All four right?", "No", ("Yes", "No")),
        after=replace(_SHORTCUT, find_s=False),
    ),
    Scene(
        "Choosing the next question",
        _TOPIC,
        presets.RECTANGLES,
        cleandoc(r"""
        A hidden rectangle holds every + point and no − point. You may ask for the label of one more
        square $(x, y)$. Which would teach you the most: (5, 4), (5, 2) or (1, 9)?
        ---
        (5, 2). Of the **[[Hypotheses left]]** rectangles that still fit, all hold (5, 4) and none
        holds (1, 9), so you know those labels already. Each ringed square lies in exactly half.
        ---
        **Now break it:** ask about (5, 2), and suppose that it is a +. [[on screen: Click that
        ringed square.]]
        ---
        **[[Hypotheses left]]** are left, and a − would have left as many. Halving is the most that
        a yes-or-no question can promise: one bit.
        """),
        asking="data",
        guess=Guess("The square to ask about", "[[Best queries]]", ("(5, 4)", "(5, 2)", "(1, 9)")),
        after=replace(presets.RECTANGLES, points=_ASKED),
    ),
    Scene(
        "Guess the rule",
        _TOPIC,
        _NUMBERS,
        cleandoc(r"""
        I have a rule for numbers up to 100, and pick four at random from those that obey it:
        [[Examples]]. Both “even” and “powers of 2” fit, and “even” has the larger prior:
        [[the concepts; even; prior]] against [[the concepts; powers of 2; prior]]. Which do you
        believe?
        ---
        **[[MAP concept, size principle]]**. If the rule were “even”, four powers of 2 would be a
        coincidence. A rule with $k$ members gives each example the likelihood $1/k$: the **size
        principle**. A likelihood of 0 or 1 misses this, and stays with
        [[MAP concept, 0/1 likelihood]].
        ---
        **Now break it:** make contrived rules as likely as natural ones. [[on screen: Set Prior to
        uniform.]]
        ---
        The winner is now **[[MAP concept, size principle]]**, which nobody would propose. The
        likelihood favours the smallest rule, and only the prior keeps it sensible.
        """),
        asking="data",
        guess=Guess("The rule", "[[MAP concept, size principle]]", ("even", "powers of 2")),
        after=replace(_NUMBERS, uniform=True),
    ),
)
