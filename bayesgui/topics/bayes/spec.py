"""What the user has chosen on the Bayes' rule tab. Step t has seen the first t observations.

With a table, its label takes the place of `observations` and `tosses`, and its positive class is
heads.
"""

from itertools import accumulate, pairwise
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from bayesgui.learners.costs import MOST_COST
from bayesgui.protocol.topic import Spec

MOST_RESULTS = 30
MOST_TYPED = 5_000
MOST_HYPOTHESES = 24
MOST_OUTCOMES = 20  # in a column
MOST_OUTCOMES_IN_ALL = 60
MOST_ACTIONS = MOST_HYPOTHESES + 1
MOST_VALUES = 10_000  # hypotheses that are numbers
MOST_TRIALS = 1_000_000
LARGEST = 10**12  # of those numbers, and of what is observed
SIGMAS = (1e-9, LARGEST)
LONGEST_PHRASE = 40
PSEUDO_COUNTS = (0.001, 1_000_000)

ModeKey = Literal["test", "table", "coin"]
Likelihood = Literal["table", "uniform", "binomial", "poisson", "gaussian"]
Chance = Annotated[float, Meta(ge=0, le=1)]
PseudoCount = Annotated[float, Meta(ge=PSEUDO_COUNTS[0], le=PSEUDO_COUNTS[1])]
_Side = Annotated[int, Meta(ge=0, le=1)]
_Phrase = Annotated[str, Meta(min_length=1, max_length=LONGEST_PHRASE)]
_Outcome = Annotated[int, Meta(ge=0, lt=MOST_OUTCOMES_IN_ALL)]
_Reading = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]

_MOST_ABREAST = 4  # columns of several tests' outcomes and of losses that fit in one table

RESULTS = ("+", "-")
SIDES = ("H", "T")


class Hypothesis(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    prior: Chance
    chances: tuple[Chance, ...]  # of each outcome


class Test(Struct, frozen=True, forbid_unknown_fields=True):
    """A test or a feature has the next `size` outcomes, whose chances add up to 1."""

    name: str
    size: Annotated[int, Meta(ge=2, le=MOST_OUTCOMES_IN_ALL)]


class Action(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    losses: tuple[Annotated[float, Meta(ge=-MOST_COST, le=MOST_COST)], ...]  # by hypothesis


class Numeric(Struct, frozen=True, forbid_unknown_fields=True):
    """Hypotheses that are numbers. Their values and priors are kept as they were typed."""

    values: str = "4, 6, 8, 12, 20"
    priors: str = "equal"
    observations: Annotated[tuple[_Reading, ...], Meta(max_length=MOST_TYPED)] = (
        *(6, 6, 8, 7),
        *(7, 5, 4),
    )
    trials: Annotated[int, Meta(ge=1, le=MOST_TRIALS)] = 10  # behind each binomial count
    sigma: Annotated[float, Meta(ge=SIGMAS[0], le=SIGMAS[1])] = 1.0  # the Gaussian's


class Story(Struct, frozen=True, forbid_unknown_fields=True):
    """One test's problem is told in these words. Each pair has the hypothesis in question first."""

    things: _Phrase = "people"
    source: _Phrase = "test"  # of the results
    names: tuple[_Phrase, _Phrase] = ("cancer", "healthy")
    states: tuple[_Phrase, _Phrase] = ("have cancer", "are healthy")  # as in "800 have cancer"
    results: tuple[_Phrase, _Phrase] = ("test positive", "test negative")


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
    story: Story = Story()

    likelihood: Likelihood = "table"  # any other has `numeric` in place of the table below
    numeric: Numeric = Numeric()
    actions: Annotated[tuple[Action, ...], Meta(max_length=MOST_ACTIONS)] = ()

    outcomes: Annotated[tuple[str, ...], Meta(min_length=2, max_length=MOST_OUTCOMES_IN_ALL)] = (
        "black",
        "grey",
        "white",
    )
    tests: tuple[Test, ...] = ()  # none if all the outcomes are of one
    test: _Outcome = 0  # the one on show, where they do not all fit
    hypotheses: Annotated[
        tuple[Hypothesis, ...], Meta(min_length=1, max_length=MOST_HYPOTHESES)
    ] = (
        Hypothesis("Urn A", 0.6, (0.6, 0.3, 0.1)),
        Hypothesis("Urn B", 0.3, (0.3, 0.4, 0.3)),
        Hypothesis("Urn C", 0.1, (0.1, 0.3, 0.6)),
    )
    observations: Annotated[tuple[_Outcome, ...], Meta(max_length=MOST_TYPED)] = (
        2,
        1,
        2,
        0,
        2,
        2,
        1,
        2,
    )  # into `outcomes`

    alpha: PseudoCount = 2.0
    beta: PseudoCount = 2.0
    tosses: Annotated[tuple[_Side, ...], Meta(max_length=MOST_TYPED)] = (
        *(0, 0, 0, 1, 0),
        *(1, 0, 0, 1, 0),
    )  # into SIDES
    credible: Annotated[float, Meta(ge=0.01, le=0.9999)] = 0.95

    @property
    def problem(self) -> tuple[object, ...]:
        test = self.prior, self.sensitivity, self.false_alarm, self.story
        table = self.outcomes, self.tests, self.hypotheses, self.actions
        seen = self.results, self.observations, self.tosses
        coin = self.alpha, self.beta
        return *super().problem, test, table, self.likelihood, self.numeric, coin, seen

    @property
    def is_numeric(self) -> bool:
        return self.mode == "table" and self.likelihood != "table"

    @property
    def spans(self) -> list[range]:
        """Each test's places in `outcomes`."""
        sizes = [test.size for test in self.tests] or [len(self.outcomes)]
        return [range(*ends) for ends in pairwise(accumulate(sizes, initial=0))]

    @property
    def labels(self) -> tuple[str, ...]:
        """The outcomes, each after its test's name if there are several: "X-ray=positive"."""
        names = [f"{test.name}=" for test in self.tests for _ in range(test.size)]
        return tuple(map(str.__add__, names, self.outcomes)) or self.outcomes

    @property
    def tests_on_show(self) -> range:
        count = len(self.spans)
        if len(self.outcomes) + len(self.actions) <= _MOST_ABREAST:
            return range(count)
        return range(min(self.test, count - 1), min(self.test + 1, count))

    @property
    def notation(self) -> Notation:
        if self.mode == "test":
            limit = f"The limit is {MOST_RESULTS} test results."
            return Notation("results", RESULTS, " ", MOST_RESULTS, limit)
        limit = f"The limit is {MOST_TYPED:,} typed observations; use a table for more."
        if self.mode == "coin":
            return Notation("tosses", SIDES, " ", MOST_TYPED, limit)
        return Notation("observations", self.labels, ", ", MOST_TYPED, limit)
