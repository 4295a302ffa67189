"""The EM tab's opening example, and things to try."""

from typing import Any

from msgspec.structs import replace

from bayesgui.datasets.selection import Selection
from bayesgui.protocol.topic import Preset
from bayesgui.topics.em.spec import EmSpec, Placement, Shaped

_GEYSER = ("eruptions (min)", "waiting (min)")


def _faithful(*means: tuple[float, float], table: str = "sample:faithful") -> EmSpec:
    return EmSpec(table=table, start="hand", placement=Placement(_GEYSER, means), row=154)


def _on_a_line(sample: str, *means: float, **fields: Any) -> EmSpec:
    placement = Placement(("x",), tuple((mean,) for mean in means), (1.0,))
    return EmSpec(
        table=f"sample:{sample}", k=len(means), start="hand", placement=placement, **fields
    )


def _means_only(sample: str, *means: float, sigma: float = 1.0, **fields: Any) -> EmSpec:
    return _on_a_line(
        sample, *means, lock_weights=True, lock_covariances=True, sigma=sigma, **fields
    )


OPENING = _faithful((2.3, 79.0), (4.5, 64.0))
PLATEAU = _faithful((2.6, 80.0), (4.2, 58.0))
COINS = EmSpec(mode="coins")
MEANS_ONLY = _means_only("six-points", 2.0, 3.0, side="surface")
STUCK = _means_only("three-pairs", 0.0, 1.0, 15.0)
SWEETS = EmSpec(
    table="sample:sweets",
    start="hand",
    placement=Placement(
        ("flavour", "wrapper", "middle"),
        ((), ()),
        shaped=Shaped("diag", (0.6, 0.4), ()),
        profiles=((0.6, 0.4) * 3, (0.4, 0.6) * 3),
    ),
    row=0,
)
PROGRAMS = EmSpec(table="sample:programs", k=3, start="k-means")
HELPED = EmSpec(table="sample:programs", mode="labels", labels_shown=15, side="accuracy")
HURT = EmSpec(table="sample:stretched", mode="labels", labels_shown=30, side="accuracy")

PRESETS = (
    Preset(
        "Two kinds of eruption",
        "Both centres start where there are no points. Step, and watch them find the groups.",
        OPENING,
    ),
    Preset(
        "A long plateau",
        "Play. The likelihood barely moves for 15 iterations; stopping there would be wrong.",
        PLATEAU,
    ),
    Preset(
        "One column",
        "Waiting times alone: each bar is split between the components by responsibility.",
        EmSpec(
            table="sample:faithful",
            data=Selection(inputs=_GEYSER[1:]),
            start="hand",
            placement=Placement(_GEYSER[1:], ((46.0,), (64.0,))),
        ),
    ),
    Preset(
        "Four columns at once",
        "Iris is fitted in four columns and seen in two, so a point's colour may surprise you.",
        EmSpec(table="sample:iris", k=3, principal=True),
    ),
    Preset(
        "Two coins",
        "Step, and watch the table share each set out. Click the surface to start elsewhere.",
        COINS,
    ),
    Preset(
        "Mitchell's two means",
        "Only the means are learned. Step, then click the surface to start elsewhere.",
        MEANS_ONLY,
    ),
    Preset(
        "Nearly k-means",
        "With σ = 0.1 each point goes wholly to its nearest mean. Raise σ under Noise and locks.",
        _means_only("six-points", 2.0, 3.0, sigma=0.1),
    ),
    Preset(
        "Why it never falls",
        "Step. E lifts the bound until it touches; M lifts the bound, and the curve with it.",
        replace(OPENING, side="bound"),
    ),
    Preset(
        "A local optimum",
        "Run to the end: two means share a pair. Rewind, drag one across, and compare.",
        STUCK,
    ),
    Preset(
        "Identical starts",
        "Twins share every point equally, and stay twins. Drag one a little and play.",
        _faithful((3.0, 60.0), (3.0, 60.0)),
    ),
    Preset(
        "A collapsing component",
        "Play. One component shrinks onto a point, and only the floor stops the likelihood.",
        _on_a_line("six-points", 4.0, 10.0),
    ),
    Preset(
        "The wrong covariance",
        "Upright ellipses cut across the groups. Run, then try Tied.",
        EmSpec(table="sample:stretched", k=3, covariance="diag", seed=1),
    ),
    Preset(
        "How many components?",
        "Press Find the groups, then click a point of the BIC plot to load that fit.",
        EmSpec(table="sample:faithful", side="bic"),
    ),
    Preset(
        "Rows with holes",
        "Play. A row with a missing cell slides to its expected place, with a ±1σ whisker.",
        replace(_faithful((2.3, 79.0), (4.5, 64.0), table="sample:faithful-holes"), row=None),
    ),
    Preset(
        "Does it find the species?",
        "Run to the end. EM never sees the species; the cross-table checks it against them.",
        EmSpec(table="sample:penguins", k=3, start="k-means", show="pairs", side="labels"),
    ),
    Preset(
        "Two bags of sweets",
        "A mixture is naive Bayes with the label hidden. Step, and check the product by hand.",
        SWEETS,
    ),
    Preset(
        "Kinds of respondent",
        "Press Find the groups. Who trusts surveys, and who merely puts up with them?",
        EmSpec(table="sample:surveys", side="bic"),
    ),
    Preset(
        "Sorting texts",
        "Play. EM has never seen a label, yet each component finds a subject.",
        PROGRAMS,
    ),
    Preset(
        "Unlabelled rows help",
        "Play. Words that keep company with the few labelled ones pick up their class.",
        HELPED,
    ),
    Preset(
        "Unlabelled rows hurt",
        "Play. Upright Gaussians are the wrong model here, and more rows pull them further off.",
        HURT,
    ),
)
