"""The lesson's scenes on description length."""

from msgspec.structs import replace

from bayesgui.protocol.scene import Scene
from bayesgui.protocol.topic import END
from bayesgui.topics.mdl import presets

SCENES: tuple[Scene, ...] = (
    Scene(
        "Paying for a curve",
        "mdl",
        presets.TWENTY,
        "Send a curve, then only its errors. Every degree fits better than the last; which gives "
        "the shortest message?\n\n---\n\n"
        "The cubic: **56** bits of model and **124.17** of data. Higher terms cost more than "
        "they save.\n\nNow break it: drag one point far from the curve.",
        asking="covered",
    ),
    Scene(
        "A perfect tree loses",
        "mdl",
        presets.TENNIS,
        "A tree of five leaves gets all 14 days right, so no error has to be listed. Is it a "
        "shorter message than simply sending each label?\n\n---\n\n"
        "No. It takes **22.08** bits, which is **8.08** more than the raw labels. So few rows are "
        "too little evidence for it.\n\nNow break it: raise the row copies to two.",
        asking="covered",
    ),
    Scene(
        "The bits are real",
        "mdl",
        replace(presets.MESSAGE, step=END),
        "The receiver knows each day’s weather, and gets only this string. Can it recover every "
        "label, even those that the tree gets wrong?\n\n---\n\n"
        "Yes. These **21** bits hold the tree and a list of its **4** errors, and all **14** "
        "labels come back.\n\nNow break it: press One leaf, and see where the bits go instead.",
        asking=0,
    ),
)
