"""The EM tab's opening example, and things to try."""

from bayesgui.topics.em.spec import EmSpec, Placement
from bayesgui.topics.topic import Preset

_GEYSER = ("eruptions (min)", "waiting (min)")


def _faithful(*means: tuple[float, float]) -> EmSpec:
    placement = Placement(_GEYSER, means)
    return EmSpec(table="sample:faithful", start="hand", placement=placement, row=154)


OPENING = _faithful((2.3, 79.0), (4.5, 64.0))

PRESETS = (
    Preset(
        "Two kinds of eruption",
        "Both centres start where there are no points. Step, and watch them find the groups.",
        OPENING,
    ),
    Preset(
        "A long plateau",
        "Play. The likelihood barely moves for 15 iterations; stopping there would be wrong.",
        _faithful((2.6, 80.0), (4.2, 58.0)),
    ),
    Preset(
        "One column",
        "Waiting times alone: each bar is split between the components by responsibility.",
        EmSpec(
            table="sample:faithful",
            columns=_GEYSER[1:],
            start="hand",
            placement=Placement(_GEYSER[1:], ((46.0,), (64.0,))),
        ),
    ),
    Preset(
        "Four columns at once",
        "Iris is fitted in four columns and seen in two, so a point's colour may surprise you.",
        EmSpec(table="sample:iris", k=3, principal=True),
    ),
)
