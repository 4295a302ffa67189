"""What the user has chosen on the EM tab, and the edits that need no table.

Step 2t shows the parameters of iteration t, before their E step; step 2t + 1 shows them after it.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from bayesgui.maths.em.mixture import FamilyName
from bayesgui.maths.em.run import Stopping
from bayesgui.maths.em.starts import Method
from bayesgui.topics.topic import END, Index, Seed, Spec

MOST_COMPONENTS = 64
MOST_ITERATIONS = 100_000

Start = Method | Literal["hand"]
Means = tuple[tuple[Annotated[float, Meta(ge=-1e100, le=1e100)], ...], ...]


class Placement(Struct, frozen=True, forbid_unknown_fields=True):
    """A start that is spelled out. It holds only while the same columns are fitted."""

    columns: tuple[str, ...]
    means: Means
    # By default, the columns' own standard deviations.
    sigmas: tuple[Annotated[float, Meta(ge=1e-120, le=1e120)], ...] | None = None


class Move(Struct, frozen=True, forbid_unknown_fields=True):
    """Means set by hand in place of an iteration's M step."""

    iteration: Annotated[int, Meta(ge=1, le=END)]
    means: Means


class EmSpec(Spec, frozen=True):
    columns: tuple[str, ...] | None = None  # None is every usable one
    k: Annotated[int, Meta(ge=1, le=MOST_COMPONENTS)] = 2
    covariance: FamilyName = "full"
    start: Start = "k-means++"
    seed: Seed = 0
    placement: Placement | None = None
    moves: tuple[Move, ...] = ()
    tolerance: Annotated[float, Meta(ge=0, le=1)] = Stopping.tolerance
    most_iterations: Annotated[int, Meta(ge=1, le=MOST_ITERATIONS)] = Stopping.most_iterations
    reached: Index = 0  # the furthest step visited, so that the curve survives a rewind
    across: str = ""
    up: str = ""
    principal: bool = False
    row: Index | None = None  # the table row whose working is shown

    @property
    def stopping(self) -> Stopping:
        return Stopping(self.tolerance, self.most_iterations)


def go_to(spec: EmSpec, step: int) -> EmSpec:
    return replace(spec, step=step, reached=max(spec.reached, step))


def rewound(spec: EmSpec, **changes: Any) -> EmSpec:
    """A new run from the same start."""
    return replace(spec, step=0, reached=0, moves=(), **changes)


def restarted(spec: EmSpec, **changes: Any) -> EmSpec:
    """A new run from a start drawn afresh."""
    start = "k-means++" if spec.start == "hand" else spec.start
    return rewound(spec, **{"start": start, "placement": None, **changes})


def reseeded(spec: EmSpec) -> EmSpec:
    return restarted(spec, seed=(spec.seed + 1) % 2**32)
