"""What the user has chosen on the Bayes optimal tab."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from bayesgui import words
from bayesgui.maths.bayes_optimal.concepts import Ties
from bayesgui.protocol.topic import Seed, Spec
from bayesgui.topics.version_space.spec import VersionSpaceSpec

MOST_HYPOTHESES = 200
MOST_INSTANCES = 4
MOST_LABELS = 50
MOST_WEIGHT = 1e9
MOST_EXAMPLES = 200

YES, NO = "+", words.MINUS

ModeKey = Literal["vote", "space"]
Weight = Annotated[float, Meta(ge=0, le=MOST_WEIGHT)]
Prediction = Annotated[tuple[tuple[str, Weight], ...], Meta(min_length=1)]  # labels, and shares


class Voter(Struct, frozen=True, forbid_unknown_fields=True):
    """A hypothesis, with a prediction per instance. Each weight is divided by the voters' total."""

    posterior: Weight
    nature: Weight
    says: Annotated[tuple[Prediction, ...], Meta(min_length=1, max_length=MOST_INSTANCES)]


def voter(weight: float, *labels: str, nature: float | None = None) -> Voter:
    """Return a hypothesis that is sure of its label at each instance."""
    says = tuple(((label, 1.0),) for label in labels)
    return Voter(weight, weight if nature is None else nature, says)


class BayesOptimalSpec(Spec, frozen=True):
    """In a vote, steps run ever more trials. Over a space, they are the source's examples."""

    mode: ModeKey = "vote"
    seed: Seed = 0

    voters: Annotated[tuple[Voter, ...], Meta(min_length=1, max_length=MOST_HYPOTHESES)] = (
        voter(0.4, YES),
        voter(0.3, NO),
        voter(0.3, NO),
    )
    unlocked: bool = False  # nature has weights of its own
    likeliest: bool = False  # Gibbs takes its hypothesis's likeliest label, and does not draw one
    costs: tuple[tuple[str, Weight], ...] = ()  # of missing a label, where that is not 1

    source: VersionSpaceSpec = VersionSpaceSpec()  # its table, data and step are this spec's
    ties: Ties = "specific"
    examples: Annotated[int, Meta(ge=1, le=MOST_EXAMPLES)] = 30  # how far the curves reach

    @property
    def problem(self) -> tuple[object, ...]:
        return *super().problem, self.voters, self.costs, self.source.problem
