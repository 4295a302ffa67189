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
        Day 1 is a yes. S grows just enough to cover it, and so becomes that very day.
        **[[Hypotheses left]]** hypotheses cover it too.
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
        **Now break it:** click day 2's label to make it a no. Press Home, then step with the right
        arrow. When does the mistake show?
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
        **Find-S** keeps just one hypothesis. It starts with “never”, frees whatever values it must
        to cover each yes, and skips every no. Day 2 is still mislabelled here. Will Find-S's rule
        get all four days right?
        ---
        No. It ends at **[[Find-S]]**, which says yes to [[Find-S wrongly covers]]. It never looks
        at a no, so it cannot notice.
        ---
        **Now break it:** untick Find-S, to keep both S and G again.
        ---
        **[[Hypotheses left]]** hypotheses are left, and the examples that conflict are named. With
        good labels Find-S gives S, which is a MAP hypothesis, but it cannot tell when none fits.
        """),
        asking="data",
        walk=True,
        guess=Guess("All four right?", "No", ("Yes", "No")),
        after=replace(_SHORTCUT, find_s=False),
    ),
    Scene(
        "Choosing the next question",
        _TOPIC,
        presets.RECTANGLES,
        cleandoc(r"""
        A hidden rectangle holds every + point and no − point. You may ask for the label of one
        more square $(x, y)$. Which of the three below would teach you the most?
        ---
        (5, 2). Of the **[[Hypotheses left]]** rectangles that still fit, all hold (5, 4) and none
        holds (1, 9), so you know those labels already. Each ringed square lies in exactly half.
        ---
        **Now break it:** click the ringed square (5, 2) to label it +.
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
        [[Examples]]. Both “even” and “powers of 2” fit, and “even” has the larger prior. Which do
        you believe?
        ---
        **[[MAP concept, size principle]]**. If the rule were “even”, four powers of 2 would be a
        coincidence. A rule with $k$ members gives each example the likelihood $1/k$: the **size
        principle**. A likelihood of 0 or 1 misses this, and stays with
        [[MAP concept, 0/1 likelihood]].
        ---
        **Now break it:** set Prior to uniform, so that contrived rules are as likely as natural
        ones.
        ---
        The winner is now **[[MAP concept, size principle]]**, which nobody would propose. The
        likelihood favours the smallest rule, and only the prior keeps it sensible.
        """),
        asking="data",
        guess=Guess("The rule", "[[MAP concept, size principle]]", ("even", "powers of 2")),
        after=replace(_NUMBERS, uniform=True),
    ),
)
