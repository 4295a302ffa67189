"""The lesson's scenes on description length."""

from inspect import cleandoc

from msgspec.structs import replace

from bayesgui.protocol.pose import Guess
from bayesgui.protocol.scene import Scene
from bayesgui.topics.mdl import presets

_TOPIC = "mdl"
_MESSAGE = replace(presets.MESSAGE, step=8)

SCENES: tuple[Scene, ...] = (
    Scene(
        "Learning as compression",
        _TOPIC,
        presets.OPENING,
        cleandoc(r"""
        A more complex model always fits the data better, even when it is only fitting noise.
        **How complex should a model be?** Imagine having to send the data to a friend in as few
        bits as you can.
        +++
        Your friend knows each $x$, and needs each $y$. You send a **message** in two parts.

        First comes the **model** $h$, such as a curve's coefficients. Its length in bits is
        $L(h)$. A complex model is long.

        Then comes the **data given the model**: only what the model gets wrong. Its length is
        $L(D \mid h)$. A poor fit is long.

        **MDL**, the principle of minimum description length, picks the model with the shortest
        whole message. A coefficient is worth sending only if it saves more bits than it takes.

        A **code** turns things into bits. The best code spends $-\log_2 p$ bits on something of
        probability $p$, so lengths and probabilities are two views of one thing.
        """),
        asking="data",
    ),
    Scene(
        "From MAP to MDL",
        _TOPIC,
        presets.OPENING,
        cleandoc(r"""
        MDL is no new principle. Start from MAP. The evidence $P(D)$ is the same for every
        hypothesis, so it can be left out.
        +++
        $$h_{MAP} = \arg\max_h P(D \mid h)\,P(h)$$
        ---
        Take $-\log_2$. The product becomes a sum, and the largest becomes the smallest.
        +++
        $$= \arg\min_h \left[ -\log_2 P(h) - \log_2 P(D \mid h) \right]$$
        ---
        The first term is the length of $h$ in the best code for the prior. Simple curves are
        likelier beforehand, and so they are shorter.
        +++
        $L(h) = -\log_2 P(h)$, here **[[Model]]**
        ---
        The second is the length of the data for someone who already has $h$. Small residuals are
        likelier, and so they are shorter.
        +++
        $L(D \mid h) = -\log_2 P(D \mid h)$, here **[[Data]]**
        ---
        So the most probable hypothesis is the one with the shortest message: each extra bit halves
        the posterior. [[on screen: Click along the small Posterior plot to try other degrees.]]
        +++
        $$h_{MAP} = \arg\min_h \left[ L(h) + L(D \mid h) \right]$$

        This curve takes **[[Total]]**, and has posterior **[[Posterior]]**.
        """),
    ),
    Scene(
        "Paying for a curve",
        _TOPIC,
        presets.TWENTY,
        cleandoc(r"""
        Here are the twenty noisy points again. A line has degree 1, a curve with one bend 2, with
        two bends 3, and so on. Which degree gives the shortest message?
        ---
        Degree **[[MDL picks degree]]**, with **[[Model]]** of model and **[[Data]]** of data.
        Lower degrees leave large residuals to send, and higher ones cost more than they save.
        ---
        **Now break it:** try degree 18, which is the pick of BIC, a common shortcut for MDL.
        [[on screen: Click its bar.]]
        ---
        The dashed wiggles would cost more bits than they save, so they are rounded away, and the
        message still grows to **[[Total]]**. BIC assumes many more points than coefficients, and is
        fooled here.
        """),
        asking="data",
        guess=Guess("The degree with the shortest message", "[[MDL picks degree]]"),
        after=replace(presets.TWENTY, degree=18),
    ),
    Scene(
        "Is a perfect tree worth sending?",
        _TOPIC,
        presets.TENNIS,
        cleandoc(r"""
        This **decision tree** gets every day right. Sending it takes one bit per box, one more for
        each end box's label, and one or two to name each question. Or you could send the raw
        labels, at one bit a day. Which is shorter?
        ---
        The raw labels, at **[[Raw labels]]**. The tree takes [[Model]], and saying that it makes no
        mistakes brings that to **[[Total]]**. So few days are too little evidence for it.
        ---
        **Now break it:** suppose that the same fortnight happens again. [[on screen: Raise Row
        copies to 2.]]
        ---
        The raw labels double to [[Raw labels]], while the tree is sent only once, and wins at
        **[[Total]]**. More data pays for a larger model.
        """),
        guess=Guess("The shorter message", "The raw labels", ("The tree", "The raw labels")),
        after=replace(presets.TENNIS, copies=2),
    ),
    Scene(
        "Reading a message",
        _TOPIC,
        _MESSAGE,
        cleandoc(r"""
        These bits hold a small tree, and then a list of the days that it gets wrong. Your friend
        knows each day's weather, and gets only this string. How many of the 14 labels can they
        recover?
        ---
        **[[Labels recovered]]**. They run the tree on every day, and flip the
        **[[Errors corrected]]** that are listed. The lengths in MDL are those of real messages:
        this one is **[[Length]]**.
        ---
        **Now break it:** send the tree that asks nothing. [[on screen: Press One leaf, and then
        End.]]
        ---
        The model shrinks to two bits, and the list grows to [[Errors corrected]] days. The whole is
        only **[[Length]]**, so the question about humidity did not pay for itself.
        """),
        asking=0,
        walk=True,
        guess=Guess("Labels recovered", "[[Labels recovered]]"),
        after=replace(_MESSAGE, questions=()),
    ),
)
