"""What the user has chosen on the MDL tab."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from bayesgui.evaluation.spec import EvaluatedSpec
from bayesgui.learners.tree import MOST_COPIES
from bayesgui.protocol.topic import Index, Seed
from bayesgui.topics.least_squares.spec import Degree, Positive

MOST_SIZE = 1_000_000
MOST_NOISE = 100
DEEPEST = 60

ModeKey = Literal["experiment", "polynomial", "tree", "message", "evaluate"]
Model = Literal["tree", "polynomial"]
Path = Annotated[tuple[Index, ...], Meta(max_length=DEEPEST)]


class Question(Struct, frozen=True, forbid_unknown_fields=True):
    """A split of the node at `path`, which lists the branches taken from the root."""

    path: Path
    column: str
    threshold: float = 0.0  # of a numeric column: values up to this take the first branch


class MdlSpec(EvaluatedSpec, frozen=True):
    """What is None, or an empty column key, follows the data."""

    mode: ModeKey = "experiment"
    tested: Model = "tree"  # under "evaluate"

    size: Annotated[int, Meta(ge=2, le=MOST_SIZE)] = 30
    noise: Annotated[float, Meta(ge=0, le=MOST_NOISE)] = 0.3
    seed: Seed = 0
    resolution: Positive | None = None
    degree: Degree | None = None  # the one to look at; None is the winner

    copies: Annotated[int, Meta(ge=1, le=MOST_COPIES)] = 1
    questions: tuple[Question, ...] | None = None  # None is the best tree that can be found
    node: Path = ()  # the selected one

    @property
    def problem(self) -> tuple[object, ...]:
        return *super().problem, self.size, self.noise, self.copies
