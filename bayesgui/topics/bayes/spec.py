"""What the user has chosen on the Bayes' rule tab. Step t has seen the first t observations.

With a table, its label takes the place of `observations` and `tosses`, and its positive class is
heads.
"""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from bayesgui.protocol.topic import Spec

MOST_RESULTS = 30
MOST_TYPED = 5_000
MOST_HYPOTHESES = 24
MOST_OUTCOMES = 20
PSEUDO_COUNTS = (0.001, 1_000_000)

ModeKey = Literal["test", "table", "coin"]
Chance = Annotated[float, Meta(ge=0, le=1)]
PseudoCount = Annotated[float, Meta(ge=PSEUDO_COUNTS[0], le=PSEUDO_COUNTS[1])]
_Side = Annotated[int, Meta(ge=0, le=1)]

RESULTS = ("+", "-")
SIDES = ("H", "T")


class Hypothesis(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    prior: Chance
    chances: tuple[Chance, ...]  # of each outcome


class Notation(NamedTuple):
    """A mode's observations are typed in this way."""

    field: str  # of the spec, which holds them as places in `names`
    names: tuple[str, ...]
    separator: str
    most: int
    limit: str  # the refusal of more than `most`


class BayesSpec(Spec, frozen=True):
    mode: ModeKey = "test"

    prior: Chance = 0.008
    sensitivity: Chance = 0.98
    false_alarm: Chance = 0.03
    results: Annotated[tuple[_Side, ...], Meta(max_length=MOST_RESULTS)] = (0,)  # into RESULTS

    outcomes: Annotated[tuple[str, ...], Meta(min_length=2, max_length=MOST_OUTCOMES)] = (
        "black",
        "grey",
        "white",
    )
    hypotheses: Annotated[
        tuple[Hypothesis, ...], Meta(min_length=1, max_length=MOST_HYPOTHESES)
    ] = (
        Hypothesis("Urn A", 0.6, (0.6, 0.3, 0.1)),
        Hypothesis("Urn B", 0.3, (0.3, 0.4, 0.3)),
        Hypothesis("Urn C", 0.1, (0.1, 0.3, 0.6)),
    )
    observations: Annotated[
        tuple[Annotated[int, Meta(ge=0, lt=MOST_OUTCOMES)], ...], Meta(max_length=MOST_TYPED)
    ] = (2, 1, 2, 0, 2, 2, 1, 2)  # into `outcomes`

    alpha: PseudoCount = 2.0
    beta: PseudoCount = 2.0
    tosses: Annotated[tuple[_Side, ...], Meta(max_length=MOST_TYPED)] = (
        *(0, 0, 0, 1, 0),
        *(1, 0, 0, 1, 0),
    )  # into SIDES
    credible: Annotated[float, Meta(ge=0.01, le=0.9999)] = 0.95

    @property
    def notation(self) -> Notation:
        if self.mode == "test":
            limit = f"The limit is {MOST_RESULTS} test results."
            return Notation("results", RESULTS, " ", MOST_RESULTS, limit)
        limit = f"The limit is {MOST_TYPED:,} typed observations; use a table for more."
        if self.mode == "coin":
            return Notation("tosses", SIDES, " ", MOST_TYPED, limit)
        return Notation("observations", self.outcomes, ", ", MOST_TYPED, limit)
