"""Naive Bayes in the built-in lesson."""

from msgspec.structs import replace

from bayesgui.protocol.scene import Scene
from bayesgui.protocol.topic import END
from bayesgui.topics.naive_bayes import presets

_TOPIC = "naive-bayes"

SCENES = (
    Scene(
        "One factor for each column",
        _TOPIC,
        replace(presets.TENNIS, step=END),
        "We played on nine days of fourteen. Today is sunny, cool, humid and windy, unlike any "
        "day in the table. Do we play?\n\n---\n\n"
        "No. The prior times four fractions gives **0.005291** for Yes and **0.02057** for No, "
        "so No has probability **0.7954**.\n\n"
        "Now break it: change Outlook to Overcast, and watch one zero decide everything.",
        asking=0,
    ),
    Scene(
        "What being naive costs",
        _TOPIC,
        presets.CORRELATED,
        "These groups slant, but a naive Gaussian has one spread for each axis and cannot tilt. "
        "How many of the 300 points will that cost?\n\n---\n\n"
        "Naive Bayes gets **239** right. Gaussians with full covariances, whose boundary is "
        "dashed, get **298**.\n\n"
        "Now break it: choose the XOR table, where neither column says anything alone.",
    ),
    Scene(
        "Counting words",
        _TOPIC,
        presets.DOCUMENTS,
        "The message says “Chinese” three times, then “Tokyo” and “Japan”, which no text about "
        "China has used. Is it about China?\n\n---\n\n"
        "Yes, with probability **0.6898**. Every repeat is another factor, and smoothing gives "
        "the two unused words **1/14** each in place of zero.\n\n"
        "Now break it: switch Text to Bernoulli, which counts each word once.",
        asking=0,
    ),
)
