"""The built-in lesson on cross entropy."""

from msgspec.structs import replace

from bayesgui.protocol.scene import Scene
from bayesgui.topics.cross_entropy import presets

SCENES = (
    Scene(
        "The price of a guess",
        "cross-entropy",
        presets.CONSTANT,
        "Three labels in four are 1, and you code each as a fair coin toss, at one bit. How much "
        "of that bit is wasted?\n\n---\n\nThe divergence, **0.1887** bits. The other **0.8113** "
        "is the labels' entropy, which no guess avoids.\n\n"
        "Now break it: guess 0.99, and see what the single 0 costs.",
        asking="covered",
    ),
    Scene(
        "One confident mistake",
        "cross-entropy",
        presets.MISTAKE,
        "One student studied for 11 hours and failed, though your curve was all but sure of a "
        "pass. What does that one label cost?\n\n---\n\n**17.96** bits, more than all the others "
        "together. Its squared error is just **1.000**, so only the ML curve bends to it.\n\n"
        "Now break it: click the point to flip its label.",
        asking="covered",
    ),
    Scene(
        "Two ways down",
        "cross-entropy",
        replace(presets.DESCENT, step=5),
        "Gradient descent follows the slope. Newton's method also uses the curvature. After five "
        "steps from the same start, how far has each come?\n\n---\n\nNewton's method has reached "
        "the minimum, **11.58** bits. Gradient descent is still at **17.65** bits.\n\n"
        "Now break it: raise the learning rate until gradient descent overshoots.",
        asking=0,
    ),
)
