"""The lesson's scenes on least squares."""

from msgspec.structs import replace

from bayesgui.protocol.scene import Scene
from bayesgui.topics.least_squares import presets

SCENES: tuple[Scene, ...] = (
    Scene(
        "Squared error is likelihood",
        "least-squares",
        presets.OPENING,
        "Each point is the line plus Gaussian noise with $\\sigma = 1$. If you drag your line onto "
        "the dashed one, how much log-likelihood will you gain?\n\n---\n\n"
        "Squared error falls by **4.400**, and the log-likelihood rises by exactly half of that, "
        "**2.200**.\n\nNow break it: change σ, and try to make a different line win.",
    ),
    Scene(
        "An outlier, under two kinds of noise",
        "least-squares",
        presets.OUTLIER,
        "Four points lie on a line of slope one, and the fifth is far above it. Which slope is "
        "likeliest under Gaussian noise, and which under Laplace noise?\n\n---\n\n"
        "Least squares is pulled up to **5.000**. Laplace noise expects the odd large error, and "
        "keeps **1.000**.\n\nNow break it: drag the outlier far to the right.",
        asking="covered",
    ),
    Scene(
        "A prior is a penalty",
        "least-squares",
        presets.SHRUNK,
        "This prior on the slope is centred on zero, and is exactly as sure as the five points "
        "are. Where will the MAP slope land?\n\n---\n\n"
        "Halfway: the ML slope is **0.8000**, and the MAP slope is **0.4000**.\n\n"
        "Now break it: lower the noise σ, and watch the points outvote the prior.",
        asking=0,
    ),
    Scene(
        "More coefficients than points",
        "least-squares",
        replace(presets.WIGGLES, degree=20),
        "A polynomial of degree 20 is fitted to twenty noisy points. How small is its error, and "
        "would you trust it between the points?\n\n---\n\n"
        "The error is zero, but with **21** coefficients and **20** points endless curves manage "
        "that, and they swing wildly.\n\nNow break it: switch the mode to Gaussian prior.",
    ),
)
