"""The lesson's scenes on least squares."""

from inspect import cleandoc

from msgspec.structs import replace

from bayesgui.protocol.pose import Guess
from bayesgui.protocol.scene import Scene
from bayesgui.topics.least_squares import presets

_TOPIC = "least-squares"
_WILD = replace(presets.WIGGLES, degree=19, sigma=0.2)

SCENES: tuple[Scene, ...] = (
    Scene(
        "Fitting a line to noisy points",
        _TOPIC,
        presets.OPENING,
        cleandoc(r"""
        Measurements are noisy, so no line passes through them all, and being consistent is too
        much to ask. **Which line makes the points likeliest?**
        +++
        A hypothesis $h$ is now a line or a curve. At each $x$ it predicts a value $h(x)$.

        We assume that each measured $y_i$ is the true curve plus **noise**, drawn afresh for every
        point.

        A **residual** is how far a point lies above the curve: $y_i - h(x_i)$. Each upright
        orange stem is one.

        **Gaussian** noise follows the bell drawn at each point. Small errors are common, and
        large ones very rare. The bell's width is $\sigma$.

        The **squared error** is the sum of the squared residuals. **Least squares** picks the
        curve that makes it smallest.

        The **log-likelihood** is the logarithm of $P(D \mid h)$. It rises and falls with the
        likelihood, and turns products into sums.
        """),
        asking="data",
    ),
    Scene(
        "From Gaussian noise to squared error",
        _TOPIC,
        presets.OPENING,
        cleandoc(r"""
        Why square the errors? Start with one point. Its likelihood is the height of the bell at
        that point, drawn as a short thick stroke.
        [[on screen: Drag your line, and watch the strokes change.]]
        +++
        $$p(y_i \mid h) = \frac{1}{\sqrt{2\pi}\,\sigma}\, e^{-(y_i - h(x_i))^2 / 2\sigma^2}$$
        ---
        The points' errors are independent, so the likelihood of all $n$ of them is the product of
        those heights.
        +++
        $$p(D \mid h) = \prod_i p(y_i \mid h)$$
        ---
        Take the logarithm, which does not change which line is best. The product becomes a sum, and
        each exponent comes down.
        +++
        $$\ln p(D \mid h) = -n \ln(\sqrt{2\pi}\,\sigma)
        - \frac{1}{2\sigma^2} \sum_i (y_i - h(x_i))^2$$

        For your line, this is **[[the two lines; log-likelihood; your line]]**.
        ---
        Only the last sum depends on the line, and it is subtracted. So the likeliest line has the
        least squared error, whatever $\sigma$ is.
        [[on screen: Drag your line onto the dashed one, and watch the two numbers move together.]]
        +++
        $$h_{ML} = \arg\min_h \sum_i (y_i - h(x_i))^2$$

        Your squared error is **[[the two lines; squared error; your line]]**, and the least is
        **[[Squared error]]**.
        """),
    ),
    Scene(
        "One point far from the rest",
        _TOPIC,
        replace(presets.OUTLIER, noise="gaussian"),
        cleandoc(r"""
        Four points lie on a line of slope 1, and the fifth is far above it. Where will the least
        squares line go?
        ---
        It is pulled up to a slope of **[[coefficients by term; x; coefficient]]**, which suits
        neither the four nor the fifth. Gaussian noise finds one large error almost impossible, and
        prefers several middling ones.
        ---
        **Now break it:** assume Laplace noise, which expects the odd large error. [[on screen:
        Switch Noise to Laplace, and then drag the high point up and down.]]
        ---
        Laplace noise leads to absolute errors in place of squares. Its line keeps the slope
        **[[coefficients by term; x; coefficient]]** however high the point goes, while least
        squares (dashed) follows it. Choosing a loss is choosing a noise.
        """),
        asking="data",
        guess=Guess(
            "Draw the least squares line",
            "slope [[coefficients by term; x; coefficient]]",
            line=True,
        ),
        after=presets.OUTLIER,
    ),
    Scene(
        "A prior on the slope",
        _TOPIC,
        presets.SHRUNK,
        cleandoc(r"""
        Before seeing these points, you believed that the slope was near 0, and you were exactly as
        sure of that as the five points are of their own slope. Where is the MAP line?
        ---
        Halfway. The points alone say **[[coefficients by term; x; ML]]**, and MAP says
        **[[coefficients by term; x; MAP]]**. The logarithm of a Gaussian prior is one more square
        to keep small: a penalty on steep lines.
        ---
        **Now break it:** lower the noise σ to 0.2, so that the points are more trustworthy.
        ---
        The points outvote the prior, and the MAP slope rises to
        **[[coefficients; 1; coefficient]]**. Good data, or much data, brings MAP close to ML.
        """),
        asking="data",
        guess=Guess("Draw the MAP line", "slope [[coefficients by term; x; MAP]]", line=True),
        after=replace(presets.SHRUNK, sigma=0.2),
    ),
    Scene(
        "A very flexible curve",
        _TOPIC,
        _WILD,
        cleandoc(r"""
        A polynomial of degree [[Degree]] has twenty coefficients to adjust, and here are twenty
        noisy points. What will the least squares curve do between them?
        ---
        It swings wildly. Its squared error is **[[Squared error]]**, because it passes through
        every point, noise and all. This is **overfitting**: perfect on the data, and useless on
        new points.
        ---
        **Now break it:** lower the degree until you would trust the curve.
        ---
        At degree [[Degree]] the error is larger, **[[Squared error]]**, and the curve is far
        better. Likelihood alone always prefers the higher degree. MDL, two topics on, will not.
        """),
        asking="data",
        guess=Guess("Between the points it will", "swing wildly", ("run smoothly", "swing wildly")),
        after=replace(_WILD, degree=3),
    ),
)
