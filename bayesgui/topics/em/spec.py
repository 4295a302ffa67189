"""What the user has chosen on the EM tab, and the edits that need no table.

Step 2t shows the parameters of iteration t, before their E step; step 2t + 1 shows them after it.
"""

import dataclasses
from typing import Annotated, Any, Literal, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from bayesgui.arrays import Floats
from bayesgui.learners.mixture import MOST_ITERATIONS
from bayesgui.maths.em.families import FAMILIES, Family, FamilyName, Locks
from bayesgui.maths.em.run import TEXTBOOK_ITERATIONS, Stopping
from bayesgui.maths.em.search import MOST_COMPONENTS
from bayesgui.maths.em.starts import Method
from bayesgui.protocol.topic import END, Index, Seed, Spec

MOST_SETS, MOST_TOSSES = 200, 1_000_000
SIGMAS = (1e-100, 1e100)
_PLAIN_TITLES: dict[FamilyName, str] = {
    "full": "Full",
    "tied": "Tied",
    "diag": "Diagonal",
    "spherical": "Spherical",
}
COVARIANCES = {name: _PLAIN_TITLES.get(name, name) for name in FAMILIES}

ModeKey = Literal["gaussians", "labels", "coins"]
Start = Method | Literal["hand", "found"]
STARTS: dict[Start, str] = {
    "k-means++": "k-means++",
    "k-means": "k-means",
    "random": "Random rows",
    "hand": "Placed by hand",
    "found": "Found by search",
}
Show = Literal[
    "responsibilities", "hard", "uncertainty", "density", "pairs", "profiles", "categories", "words"
]
Side = Literal["likelihood", "bound", "surface", "bic", "labels", "unlikely", "accuracy"]
Components = Annotated[int, Meta(ge=1, le=MOST_COMPONENTS)]
_Bias = Annotated[float, Meta(ge=0, le=1)]
_Score = Annotated[float, Meta(ge=-1e300, le=1e300)]
Means = tuple[tuple[Annotated[float, Meta(ge=-1e100, le=1e100)], ...], ...]


class Shaped(Struct, frozen=True, forbid_unknown_fields=True):
    """The rest of a start that a search found. It holds only for the family that it was made in."""

    covariance: FamilyName
    weights: tuple[_Bias, ...]  # with that of the noise last
    factors: tuple[Annotated[float, Meta(ge=-1e120, le=1e120)], ...]  # of the covariances, flat


class Placement(Struct, frozen=True, forbid_unknown_fields=True):
    """A start that is spelled out. It holds only while the same columns are fitted."""

    columns: tuple[str, ...]
    means: Means
    # By default, the columns' own standard deviations.
    sigmas: tuple[Annotated[float, Meta(ge=1e-120, le=1e120)], ...] | None = None
    shaped: Shaped | None = None
    # By component, the probabilities of the categories' values and the commonest words.
    profiles: tuple[tuple[_Bias, ...], ...] = ()


class Move(Struct, frozen=True, forbid_unknown_fields=True):
    """Means set by hand in place of an iteration's M step."""

    iteration: Annotated[int, Meta(ge=1, le=END)]
    means: Means


class Earlier(Struct, frozen=True, forbid_unknown_fields=True):
    """The run that a move by hand cut short, for comparison."""

    log_likelihoods: Annotated[tuple[_Score, ...], Meta(min_length=1)]
    moved: tuple[Index, ...] = ()


class Candidate(Struct, frozen=True, forbid_unknown_fields=True):
    """How well one model scored in a search."""

    k: Components
    covariance: FamilyName
    bic: _Score
    icl: _Score | None = None
    collapsed: bool = False  # it cannot win, whatever its BIC
    finished: bool = True  # or left early, since it could not have won


class Sweep(Struct, frozen=True, forbid_unknown_fields=True):
    """Models compared so far. It holds only while the same cells are fitted by the same rule."""

    columns: tuple[str, ...]
    incomplete: bool
    noise: bool
    tolerance: float
    most_iterations: int
    most_k: Components | None
    seed: Seed = 0
    rounds: Index | None = 0  # of the search that are done; None once it is over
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
    leaps: tuple[Index, ...] = ()  # iterations from which the run leaps, until a move by hand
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
    noise: bool = False
    most_k: Components | None = None  # by default the search goes on while its largest k wins
    sweep: Sweep | None = None
    labels_shown: Index | None = None  # to EM, in the mode that has some; by default, all

    @property
    def problem(self) -> tuple[object, ...]:
        return *super().problem, self.coins.heads, self.coins.tosses

    def back_at(self, step: int) -> Self:
        return replace(self, step=step, reached=step)

    @property
    def labelled(self) -> bool:
        return self.mode == "labels"

    @property
    def family(self) -> Family:
        locks = Locks(self.lock_weights, self.lock_means, self.lock_covariances)
        return dataclasses.replace(FAMILIES[self.covariance], locks=locks, noise=self.noise)

    @property
    def drawn_by(self) -> Method:
        """Return how a start is drawn, when none is spelled out for the fitted columns."""
        if self.start == "hand":
            return "random"
        return "k-means++" if self.start == "found" else self.start

    @property
    def known_sigma(self) -> float | None:
        return self.sigma if self.lock_covariances else None

    @property
    def stopping(self) -> Stopping:
        return Stopping(self.tolerance, self.most_iterations)


def as_means(means: Floats) -> Means:
    return tuple(map(tuple, means.tolist()))


def go_to(spec: EmSpec, step: int) -> EmSpec:
    """Go to a step. A run may leap on its way to END, but single steps are textbook EM."""
    origin = max((move.iteration for move in spec.moves), default=0)
    leaping = any(first >= origin for first in spec.leaps)
    if step == END:
        if not leaping and (seen := max(spec.reached, spec.step)) < END:
            first = min(max(seen // 2, origin + TEXTBOOK_ITERATIONS), END)
            spec = replace(spec, leaps=(*spec.leaps, first))
        return replace(spec, step=END)
    if leaping and step == spec.step + 1 == 2 * (spec.leaps[-1] + 2):  # in place of its first leap
        return replace(spec, step=step, reached=step, leaps=spec.leaps[:-1])
    return replace(spec, step=step, reached=max(spec.reached, step))


def reset_run(spec: EmSpec, **changes: Any) -> EmSpec:
    """Return the spec for a new run from the same start."""
    return replace(spec, step=0, reached=0, moves=(), leaps=(), earlier=None, **changes)


def change_model(spec: EmSpec, **changes: Any) -> EmSpec:
    """Return another model at the same step, so that a slider shows its effect as it moves."""
    return replace(spec, reached=spec.step, leaps=(), earlier=None, **changes)


def restarted(spec: EmSpec, **changes: Any) -> EmSpec:
    """Return the spec for a new run from a start drawn afresh."""
    start = "k-means++" if spec.start in ("hand", "found") else spec.start
    return reset_run(spec, **{"start": start, "placement": None, **changes})


def unlocked(spec: EmSpec) -> EmSpec:
    return replace(spec, lock_weights=False, lock_means=False, lock_covariances=False, sigma=None)


def reseeded(spec: EmSpec) -> EmSpec:
    return restarted(spec, seed=(spec.seed + 1) % 2**32)
