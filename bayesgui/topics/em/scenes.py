"""The built-in lesson's scenes on EM."""

from inspect import cleandoc

from msgspec.structs import replace

from bayesgui.protocol.pose import Guess
from bayesgui.protocol.scene import Scene
from bayesgui.protocol.topic import END
from bayesgui.topics.em import presets
from bayesgui.topics.em.spec import EmSpec, Placement, go_to

_TOPIC = "em"
_COINS, _PLATEAU = replace(go_to(presets.COINS, 1), row=1), go_to(presets.PLATEAU, 61)
_TWINS = replace(presets.COINS, coins=replace(presets.COINS.coins, start=(0.5, 0.5)))
_THREE_BAGS = EmSpec(table=presets.SWEETS.table, k=3, row=0)
_CORNERED = Placement(("eruptions (min)", "waiting (min)"), ((5.5, 100.0), (4.5, 64.0)))
_FREED = replace(presets.STUCK, placement=Placement(("x",), ((0.5,), (10.5,), (15.5,)), (1.0,)))

SCENES: tuple[Scene, ...] = (
    Scene(
        "Learning without labels",
        _TOPIC,
        presets.OPENING,
        cleandoc(r"""
        Each point is one eruption of a geyser. There seem to be two kinds, but nobody has labelled
        them. **Which group did each point come from, and what is each group like?** Either answer
        would give us the other.
        +++
        A **mixture** says that each point came from one of several **components**. Here each is a
        Gaussian, with a **mean** (its centre), a **covariance** (its shape) and a **weight** (its
        share of the points).

        Which component made a point is a **hidden variable**: a label that we never see.

        **EM** (expectation–maximisation) guesses the components, and then repeats two steps.

        The **E step** holds the components still, and uses Bayes' rule to find each one's
        posterior for each point. That is its **responsibility** for the point.

        The **M step** holds the responsibilities still, and refits each component by ML, counting
        each point by its responsibility.

        One of each is an **iteration**. The run has **converged** when the log-likelihood stops
        rising.
        """),
        asking="data",
    ),
    Scene(
        "One run, step by step",
        _TOPIC,
        go_to(presets.OPENING, 33),
        cleandoc(r"""
        We start with a poor guess: both centres lie where there are hardly any points. The
        ellipses show each component's spread. Which group will centre 1 end up in?
        --- step 1
        **E step.** Each point is coloured by its responsibilities. One near centre 1 takes that
        colour, and one in between, like the ringed one, gets a blend. The components have not
        moved.
        --- step 2
        **M step.** Each centre moves to the average of the points, weighted by its own
        responsibilities, and its ellipse is refitted. The log-likelihood jumps to
        **[[Log-likelihood]]**.
        --- step 3
        **E step** again. The components have moved, so the points are shared out afresh.
        --- step 4
        **M step** again, to **[[Log-likelihood]]**. The two still overlap, but component 1 has a
        little more of the lower group, and each iteration builds on that lead.
        --- step 16
        After [[Iterations]] iterations they have pulled apart, and few points are still in doubt.
        The log-likelihood is **[[Log-likelihood]]**.
        ---
        The lower left. After **[[Iterations]]** iterations the log-likelihood has stopped at
        **[[Log-likelihood]]**, with groups of [[Class sizes]] points, and no label was ever seen.
        ---
        **Now break it:** start centre 1 far away, in the top right corner. [[on screen: Press Home,
        drag it there, and press Space to play.]]
        ---
        EM climbs from there too, to the same **[[Log-likelihood]]** and the same two groups. Only
        their numbers have swapped, and those mean nothing.
        """),
        asking=0,
        guess=Guess("Centre 1 ends in the", "lower left", ("lower left", "upper right")),
        after=go_to(replace(presets.OPENING, placement=_CORNERED), END),
    ),
    Scene(
        "One E step by hand",
        _TOPIC,
        _COINS,
        cleandoc(r"""
        Five sets of ten tosses were each made with coin A or coin B, picked evenly. The ring is
        our guess so far: A lands heads 60% of the time, and B 50%. The second set has nine heads,
        so its likelihoods are $0.6^9 \times 0.4$ and $0.5^{10}$. What share of it does A get?
        ---
        **[[the sets; 2; P(A) %]]**: A's likelihood over the sum of the two. The E step is just
        Bayes' rule, and it never picks a winner.
        ---
        **Now break it:** start both coins at 0.5. [[on screen: Type that as A's chance of heads in
        the table of coins, and press End.]]
        ---
        Two equal coins take half of every set each, so the M step refits both to
        **[[Coin A's chance of heads]]**, where they stay. EM needs a start that tells the
        components apart.
        """),
        asking=0,
        guess=Guess("Coin A's share of the set, in %", "[[the sets; 2; P(A) %]]"),
        after=go_to(_TWINS, END),
    ),
    Scene(
        "Why EM always climbs",
        _TOPIC,
        replace(go_to(presets.OPENING, 8), side="bound"),
        cleandoc(r"""
        Could a step make things worse? The M step does not work on the log-likelihood itself, but
        on a simpler **bound** $F$, which is never above it. An E step has just lifted the bound
        until the two touch. [[on screen: Both are drawn on the right.]]
        +++
        --- step 6
        The **M step** raises the bound as far as it can. The log-likelihood cannot be below the
        bound, so it is pushed up too, to **[[Log-likelihood]]**. A gap opens between them.
        --- step 7
        The **E step** closes the gap. The log-likelihood stays at [[Log-likelihood]], since no
        component has moved.
        ---
        Another M step, to **[[Log-likelihood]]**. So no step of EM's can go down. That promises a
        climb, but not a quick one, nor the highest peak, as the next two scenes show.
        """),
        asking=5,
    ),
    Scene(
        "Is it time to stop?",
        _TOPIC,
        _PLATEAU,
        cleandoc(r"""
        From another start, the third iteration has raised the log-likelihood by less than a
        thousandth per point. Many programs would stop here. Look at the ellipses. Would going on
        change them much?
        --- step 24
        After [[Iterations]] iterations the two have still barely moved, and the log-likelihood is
        only **[[Log-likelihood]]**. This is a **plateau**.
        ---
        Yes. Both components lay across both groups. Once they begin to slide apart it is quick, and
        the run ends at **[[Log-likelihood]]** after [[Iterations]] iterations.
        ---
        **Now break it:** stop as soon as an iteration gains less than 0.001 per point. [[on screen:
        Open Start and stop, and set Gain per row.]]
        ---
        EM now claims to have converged after [[Iterations]] iterations, at **[[Log-likelihood]]**,
        without finding the groups. A small gain does not prove that the top is near.
        """),
        asking=7,
        guess=Guess("Will they change much?", "Yes", ("Yes", "No")),
        after=replace(_PLATEAU, tolerance=1e-3),
    ),
    Scene(
        "Three means for three pairs",
        _TOPIC,
        go_to(presets.STUCK, 15),
        cleandoc(r"""
        Six points lie in three pairs, and only the three means are learned. Two of them start in
        the same pair. Will EM end with one mean in each pair?
        --- step 2
        After one iteration, means 1 and 2 share the left pair. The other four points are far
        closer to mean 3, so they exert almost no pull on those two.
        ---
        No. It converges at **[[Log-likelihood]]**, with mean 3 stranded between two pairs. This is
        a **local optimum**: EM climbs only the hill that it starts on.
        ---
        **Now break it:** move centre 2 over to the middle pair. [[on screen: Drag it there, and
        press End.]]
        ---
        Each mean now takes one pair, and the log-likelihood reaches **[[Log-likelihood]]**. In
        practice EM is run from many starts, and the best is kept.
        """),
        asking=0,
        guess=Guess("One mean in each pair?", "No", ("Yes", "No")),
        after=go_to(_FREED, END),
    ),
    Scene(
        "Naive Bayes without the label",
        _TOPIC,
        go_to(presets.SWEETS, 1),
        cleandoc(r"""
        Two bags of sweets were poured together. We guess that 60% came from bag 1, where cherry,
        red and a hole each have probability 0.6. In bag 2 each has 0.4. What share of a red cherry
        sweet with a hole does bag 1 get?
        ---
        **[[memberships; #1; P(component 1) %]]**, from naive Bayes's two scores,
        $0.6 \times 0.6^3$ and $0.4 \times 0.4^3$. The M step is naive Bayes's counting too, with
        each sweet split between the bags.
        ---
        **Now break it:** look for three bags. [[on screen: Set Components to 3, and press End.]]
        ---
        Three bags end at **[[Log-likelihood]]**, and so do two. Eight kinds of sweet cannot pin
        down [[Free parameters]] parameters, so many different answers tie.
        """),
        asking="data",
        guess=Guess("Bag 1's share, in %", "[[memberships; #1; P(component 1) %]]"),
        after=go_to(_THREE_BAGS, END),
    ),
    Scene(
        "Only a few labels",
        _TOPIC,
        go_to(presets.HELPED, 113),
        cleandoc(r"""
        These texts describe games, mail programs and fonts. You see every label, but the learner
        is shown only [[Labels shown]], and EM treats the others as hidden. Do the unlabelled texts
        help it to classify?
        --- step 0
        Naive Bayes on the few labelled texts gets **[[Right by naive Bayes]]** of the rest right.
        It knows only the words that those few happen to use.
        ---
        Yes: EM gets **[[Right by EM]]** right. A word that never had a label picks one up from the
        words that it appears with.
        ---
        **Now break it:** try the slanting groups that naive Bayes got wrong, with a few labels.
        [[on screen: Choose “Unlabelled rows hurt” under Try this, and press End.]]
        ---
        There naive Bayes gets **[[Right by naive Bayes]]** right, and EM only **[[Right by EM]]**.
        The model is wrong for slanting groups, and more rows pull it further astray. Every method
        in this lecture is only as good as its prior and its likelihood.
        """),
        asking="data",
        guess=Guess("Do they help?", "Yes, [[Right by EM]] right", ("They help", "They hurt")),
        after=go_to(presets.HURT, END),
    ),
)
