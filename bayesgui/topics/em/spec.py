"""What the user has chosen on the EM tab, and the edits that need no table.

Step 2t shows the parameters of iteration t, before their E step; step 2t + 1 shows them after it.
"""

import dataclasses
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from bayesgui.arrays import Floats
from bayesgui.learners.mixture import MOST_COMPONENTS, MOST_ITERATIONS, Options
from bayesgui.maths.em.mixture import FAMILIES, Family, FamilyName, Locks
from bayesgui.maths.em.run import Stopping
from bayesgui.maths.em.starts import Method
from bayesgui.protocol.topic import END, Index, Seed, Spec

MOST_SETS, MOST_TOSSES = 200, 1_000_000
SIGMAS = (1e-100, 1e100)
COVARIANCES: dict[FamilyName, str] = {
    "full": "Full",
    "tied": "Tied",
    "diag": "Diagonal",
    "spherical": "Spherical",
}

ModeKey = Literal["gaussians", "coins"]
Start = Method | Literal["hand"]
STARTS: dict[Start, str] = {
    "k-means++": "k-means++",
    "k-means": "k-means",
    "random": "Random rows",
    "hand": "Placed by hand",
}
Show = Literal["responsibilities", "hard", "uncertainty", "density", "pairs"]
Side = Literal["likelihood", "bound", "surface", "bic", "labels", "unlikely"]
Components = Annotated[int, Meta(ge=1, le=MOST_COMPONENTS)]
_Bias = Annotated[float, Meta(ge=0, le=1)]
_Score = Annotated[float, Meta(ge=-1e300, le=1e300)]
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


class Earlier(Struct, frozen=True, forbid_unknown_fields=True):
    """The run that a move by hand cut short, for comparison."""

    log_likelihoods: Annotated[tuple[_Score, ...], Meta(min_length=1)]
    moved: tuple[Index, ...] = ()


class Candidate(Struct, frozen=True, forbid_unknown_fields=True):
    """The best fit found for one model, as what it takes to run it again."""

    k: Components
    covariance: FamilyName
    bic: _Score | None = None  # None where the table cannot have this model
    collapsed: bool = False
    start: Start = "k-means"
    seed: Seed = 0
    step: Index = 0
    finished: bool = True  # or given up, since it could not have won


class Sweep(Struct, frozen=True, forbid_unknown_fields=True):
    """Models compared so far. It holds only while the same cells are fitted by the same rule."""

    columns: tuple[str, ...]
    incomplete: bool
    tolerance: float
    most_iterations: int
    candidates: tuple[Candidate, ...] = ()


class CoinsSpec(Struct, frozen=True, forbid_unknown_fields=True):
    heads: Annotated[tuple[Index, ...], Meta(min_length=1, max_length=MOST_SETS)] = (5, 9, 8, 4, 7)
    tosses: Annotated[int, Meta(ge=1, le=MOST_TOSSES)] = 10  # in each set
    start: tuple[_Bias, _Bias] = (0.6, 0.5)
    learn_weights: bool = False


class EmSpec(Spec, frozen=True):
    k: Components = 2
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
    mode: ModeKey = "gaussians"
    coins: CoinsSpec = CoinsSpec()
    incomplete: bool = True  # rows with missing cells stay in the fit
    lock_weights: bool = False
    lock_means: bool = False
    lock_covariances: bool = False
    # What locked covariances are, in every column; by default, the start's.
    sigma: Annotated[float, Meta(ge=SIGMAS[0], le=SIGMAS[1])] | None = None
    show: Show = "responsibilities"
    side: Side = "likelihood"
    against: str = ""  # the cross-table's column; by default, the table's label
    earlier: Earlier | None = None
    most_k: Components = Options.most_k  # how far the sweep goes
    sweep: Sweep | None = None

    @property
    def family(self) -> Family:
        locks = Locks(self.lock_weights, self.lock_means, self.lock_covariances)
        return dataclasses.replace(FAMILIES[self.covariance], locks=locks)

    @property
    def known_sigma(self) -> float | None:
        return self.sigma if self.lock_covariances else None

    @property
    def stopping(self) -> Stopping:
        return Stopping(self.tolerance, self.most_iterations)


def as_means(means: Floats) -> Means:
    return tuple(map(tuple, means.tolist()))


def go_to(spec: EmSpec, step: int) -> EmSpec:
    return replace(spec, step=step, reached=max(spec.reached, step))


def reset_run(spec: EmSpec, **changes: Any) -> EmSpec:
    """Return the spec for a new run from the same start."""
    return replace(spec, step=0, reached=0, moves=(), earlier=None, **changes)


def change_model(spec: EmSpec, **changes: Any) -> EmSpec:
    """Return another model at the same step, so that a slider shows its effect as it moves."""
    return replace(spec, reached=spec.step, earlier=None, **changes)


def restarted(spec: EmSpec, **changes: Any) -> EmSpec:
    """Return the spec for a new run from a start drawn afresh."""
    start = "k-means++" if spec.start == "hand" else spec.start
    return reset_run(spec, **{"start": start, "placement": None, **changes})


def unlocked(spec: EmSpec) -> EmSpec:
    return replace(spec, lock_weights=False, lock_means=False, lock_covariances=False, sigma=None)


def reseeded(spec: EmSpec) -> EmSpec:
    return restarted(spec, seed=(spec.seed + 1) % 2**32)
