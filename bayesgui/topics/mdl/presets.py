"""The MDL tab's opening example, and things to try."""

from bayesgui.datasets.selection import Selection
from bayesgui.protocol.topic import Preset
from bayesgui.topics.mdl.spec import MdlSpec, Question

_FULL_TREE = (Question((), "Outlook"), Question((0,), "Humidity"), Question((2,), "Wind"))

OPENING = MdlSpec()
TWENTY = MdlSpec(table="sample:cubic", mode="polynomial")
TENNIS = MdlSpec(table="sample:tennis", mode="tree", questions=_FULL_TREE)
DOUBLED = MdlSpec(table="sample:tennis", mode="tree", copies=2, questions=())
MESSAGE = MdlSpec(table="sample:tennis", mode="message", questions=(Question((), "Humidity"),))

PRESETS = (
    Preset(
        "Find the cubic",
        "Slide the noise up or the sample size down, and a simpler curve wins.",
        OPENING,
    ),
    Preset(
        "Too little to go on",
        "The truth is a cubic, but these points cannot pay for one. Add more.",
        MdlSpec(size=12, noise=0.8),
    ),
    Preset(
        "BIC is fooled",
        "BIC picks degree 18 for 20 points. Click its bar to see that curve.",
        TWENTY,
    ),
    Preset(
        "A perfect tree loses",
        "It makes no error, yet one leaf is shorter, and so are the raw labels.",
        TENNIS,
    ),
    Preset(
        "Greedy growth gets stuck",
        "Every first split lengthens the message. Split on Outlook anyway, and go on.",
        DOUBLED,
    ),
    Preset(
        "Thresholds cost bits",
        "A split on a number must say where. Select one and type another threshold.",
        MdlSpec(
            table="sample:penguins",
            mode="tree",
            data=Selection(inputs=("bill length (mm)", "flipper length (mm)")),
        ),
    ),
    Preset(
        "Read the message",
        "Step through the bits, and rebuild the tree and all 14 labels from them.",
        MESSAGE,
    ),
)
