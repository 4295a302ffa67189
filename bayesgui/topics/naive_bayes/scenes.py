"""Naive Bayes in the built-in lesson."""

from inspect import cleandoc

from msgspec.structs import replace

from bayesgui.protocol.pose import Guess
from bayesgui.protocol.scene import Scene
from bayesgui.topics.naive_bayes import presets

_TOPIC = "naive-bayes"
_TENNIS, _DOCUMENTS = replace(presets.TENNIS, step=5), replace(presets.DOCUMENTS, step=4)
_OVERCAST = (("Outlook", "Overcast"), *(presets.TENNIS.query or ())[1:])

SCENES = (
    Scene(
        "Classifying from many clues",
        _TOPIC,
        presets.TENNIS,
        cleandoc(r"""
        These are fourteen days, and whether we played tennis. **Will we play on a kind of day that
        we have never seen?** There are 36 kinds, so we cannot just count the days that match.
        +++
        A **class** $v$ is a value of the label: here Yes or No. The classes are the hypotheses.

        The **attributes** $a_1, \dots, a_n$ are the other columns, and the **query** is the new
        row to classify.

        Bayes' rule needs $P(a_1, \dots, a_n \mid v)$, and counting that would take a vast table.

        **Naive Bayes** assumes that, within a class, the attributes are **independent**. The
        likelihood is then a product, with one **factor** for each column:

        $$\text{score}(v) = P(v) \prod_i P(a_i \mid v)$$

        Each factor is a simple count: of the rows of class $v$, the share that have the value
        $a_i$. Dividing the scores by their sum gives the posterior.

        **Smoothing** adds a little to every count, so that none is zero. Laplace smoothing adds 1.
        """),
        asking="data",
    ),
    Scene(
        "Do we play today?",
        _TOPIC,
        _TENNIS,
        cleandoc(r"""
        We played on most of these days. Today is sunny, cool and humid, with a strong wind, unlike
        any of them. Look down each column in turn. Do we play?
        --- step 0
        Start with the prior: [[factors; Prior; Yes]] of the days are Yes, and
        [[factors; Prior; No]] are No. Each bar is how far one factor pushes the odds.
        --- step 1
        It was sunny on [[factors; #2; Yes]] of the Yes days, and on [[factors; #2; No]] of the No
        days. Multiply each score by its own fraction. This pushes towards No.
        --- step 2
        It was cool on [[factors; #3; Yes]] of the Yes days and [[factors; #3; No]] of the No days,
        which pushes back to Yes.
        --- step 3
        It was humid on [[factors; #4; Yes]] of the Yes days and [[factors; #4; No]] of the No days:
        towards No again.
        --- step 4
        The wind was strong on [[factors; #5; Yes]] of the Yes days and [[factors; #5; No]] of the
        No days. That is the last factor.
        ---
        [[Prediction]]. The scores are **[[posterior; Yes; score]]** for Yes and
        **[[posterior; No; score]]** for No, so No has probability **[[P(No)]]**.
        ---
        **Now break it:** make today overcast. [[on screen: On the right, click Sunny and change
        it.]]
        ---
        No overcast day was a No, so that factor is [[factors; #2; No]], and it wipes out all the
        others: Yes gets **[[P(Yes)]]**. Smoothing is the cure for such false certainty.
        """),
        asking="data",
        guess=Guess("Do we play?", "[[Prediction]]", ("Yes", "No")),
        after=replace(_TENNIS, query=_OVERCAST),
    ),
    Scene(
        "Groups that slant",
        _TOPIC,
        presets.CORRELATED,
        cleandoc(r"""
        For a column of numbers, the factor is a Gaussian bell for each class. Independence then
        makes each class an upright ellipse, which cannot tilt. These three classes barely overlap.
        About what share of the points will naive Bayes get right?
        ---
        Only **[[points right; #1; share]]**, and the rings mark its mistakes. Within a class, $x$
        and $y$ rise together, so they are not independent. Ellipses that may tilt, whose borders
        are dashed, get **[[points right; #2; share]]**.
        ---
        **Now break it:** try two classes laid out like a chessboard, where neither column says
        anything alone. [[on screen: Choose XOR under Try this.]]
        ---
        Naive Bayes gets **[[points right; #1; share]]** right, no better than a coin, while tilted
        ellipses get [[points right; #2; share]]. It cannot see what lies only in a combination.
        """),
        asking="data",
        guess=Guess("The share that it gets right, in %", "[[points right; #1; share]]"),
        after=replace(presets.CORRELATED, table="sample:xor"),
    ),
    Scene(
        "Counting words",
        _TOPIC,
        _DOCUMENTS,
        cleandoc(r"""
        For text, every word is a factor: its share of all the words in that class. The new message
        says “Chinese” three times, then “Tokyo” and “Japan”, which no text about China has used.
        Which class does it get?
        ---
        [[Prediction]], with probability **[[P(China)]]**. Each repeat of “Chinese” is another
        factor, and smoothing gives the two unseen words **[[factors; #3; China]]** each, not zero.
        ---
        **Now break it:** use the Bernoulli model, which asks only whether each word is present.
        [[on screen: Switch Text to Bernoulli, and press End.]]
        ---
        “Chinese” now counts once, and the verdict flips to “[[Prediction]]”, at **[[P(other)]]**.
        The data is the same; only the assumed likelihood has changed.
        """),
        asking="data",
        walk=True,
        guess=Guess("Its class", "[[Prediction]]", ("China", "other")),
        after=replace(presets.DOCUMENTS, text="bernoulli"),
    ),
)
