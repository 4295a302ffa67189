"""The built-in lesson on cross entropy."""

from inspect import cleandoc

from msgspec.structs import replace

from bayesgui.protocol.pose import Guess
from bayesgui.protocol.scene import Scene
from bayesgui.topics.cross_entropy import presets

_TOPIC = "cross-entropy"
_FIVE_STEPS = replace(presets.DESCENT, step=5)

SCENES = (
    Scene(
        "Predicting a probability",
        _TOPIC,
        presets.OPENING,
        cleandoc(r"""
        Twenty students studied for some hours, and each passed or failed. We want the chance of a
        pass for any number of hours. **Which curve makes these results likeliest?**
        +++
        Each **label** $d_i$ is 1 for a pass and 0 for a fail. The points sit at those heights.

        A hypothesis $h$ is a curve, and $h(x)$ is the probability that it gives to a pass. The
        S-shaped curve here is a **sigmoid**, set by its midpoint and its slope. [[on screen: They
        have the handles m and s.]]

        A label that is 1 with probability $h$, like a bent coin, is called **Bernoulli**.

        The **cost** of a label is $-\log_2$ of the probability given to it, in **bits**. A
        probability of 1 costs nothing, 1/2 costs one bit, and 1/8 costs three. An ideal code
        would spend that many bits to send it.

        **Cross entropy** is the cost of the labels under $h$.

        **Entropy** is the cost under the true probabilities, which is the least possible.
        The **divergence** is whatever you pay above that.
        """),
        asking="data",
    ),
    Scene(
        "From Bernoulli to cross entropy",
        _TOPIC,
        presets.OPENING,
        cleandoc(r"""
        What takes the place of squared error, when the labels are 0 or 1? The curve gives a pass
        the probability $h(x_i)$, and a fail the rest. A long stem marks a label that it thought
        unlikely.
        +++
        $$P(1 \mid h) = h(x_i), \quad P(0 \mid h) = 1 - h(x_i)$$
        ---
        One formula covers both cases, since anything to the power 0 is 1.
        +++
        $$P(d_i \mid h) = h(x_i)^{d_i}\,(1 - h(x_i))^{1 - d_i}$$
        ---
        The students are independent, so the likelihood of all the labels is a product.
        +++
        $$P(D \mid h) = \prod_i P(d_i \mid h)$$
        ---
        Take $-\log_2$. The product becomes a sum of costs, and the number beside each point is its
        own. This sum is the cross entropy.
        +++
        $$C(h) = -\sum_i \left[ d_i \log_2 h(x_i) + (1 - d_i) \log_2 (1 - h(x_i)) \right]$$
        ---
        The minus sign turns the largest likelihood into the smallest cost.
        [[on screen: Drag the handles m and s to bring your curve's cost down to the ML curve's.]]
        +++
        $$h_{ML} = \arg\min_h C(h)$$

        Your curve costs **[[Your cross entropy]]**, and the least is **[[Cross entropy]]**.
        """),
    ),
    Scene(
        "The price of a guess",
        _TOPIC,
        presets.CONSTANT,
        cleandoc(r"""
        Three of these four labels are 1. You guess $h = [[Guess, h]]$ for every row, so each label
        costs one bit. Could another guess make the four cheaper? Which is the cheapest?
        ---
        The true share, **[[Best guess, p]]**. It costs the entropy,
        **[[losses; Entropy H(p); per label]]** bits per label. The other
        **[[losses; Divergence; per label]]** of your one bit is the divergence.
        ---
        **Now break it:** guess 0.99. Most labels are 1, so why not be sure of it? [[on screen: Drag
        h there.]]
        ---
        The three 1s are almost free, but the single 0 costs
        **[[each label's cost, in bits; 0; cost of one]]** bits, more than all four did before.
        """),
        asking="data",
        guess=Guess("The cheapest guess", "[[Best guess, p]]", ("0.5", "0.75", "0.99")),
        after=replace(presets.CONSTANT, constant=0.99),
    ),
    Scene(
        "One surprising student",
        _TOPIC,
        presets.MISTAKE,
        cleandoc(r"""
        The ringed student studied for 11 hours and failed, where your curve was all but sure of a
        pass. Which costs more bits: that one label, or the other twenty together?
        ---
        That one. The number under it is its share of your **[[Your cross entropy]]**. Cost has no
        ceiling, so the ML curve flattens to allow for it. A squared error is at most 1, so the
        Squared curve hardly moves.
        ---
        **Now break it:** take that one student away. [[on screen: Under Data, choose the table
        Study hours.]]
        ---
        The ML curve springs back to where yours was, and the other twenty cost only
        **[[Cross entropy]]** in all. Cross entropy punishes being sure and wrong above all else.
        """),
        asking="data",
        guess=Guess("Which costs more?", "That one", ("That one", "The other twenty")),
        after=replace(presets.MISTAKE, table=presets.OPENING.table, row=None, guess=None),
    ),
    Scene(
        "Two ways down",
        _TOPIC,
        _FIVE_STEPS,
        cleandoc(r"""
        No formula gives the ML curve, so we search. Each place on this map is one curve, and
        stronger blue is a lower cost. **Gradient descent** steps straight downhill. **Newton's
        method** also measures how the ground bends, and jumps to where the bottom seems to be.
        Which is lower after five steps?
        ---
        Newton's method has reached the bottom, where the ML curve is. Gradient descent only takes
        short steps, and still costs **[[Gradient, at step 5]]**.
        ---
        **Now break it:** raise the learning rate, which scales the gradient's steps, from
        [[Learning rate]] to 50.
        ---
        Gradient descent now overshoots, right off the map, and is worse off than before, at
        **[[Gradient, at step 5]]**. Its rate must be tuned, while Newton's method has none to tune.
        """),
        asking=0,
        walk=True,
        guess=Guess(
            "Lower after five steps", "Newton's method", ("Gradient descent", "Newton's method")
        ),
        after=replace(_FIVE_STEPS, rate=50),
    ),
)
