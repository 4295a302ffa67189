"""How the user has chosen to test a model, and what its mistakes cost."""

from typing import Annotated, Literal, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from bayesgui.learners.costs import MOST_COST, Costs
from bayesgui.protocol.topic import Seed, Spec

KEY, TITLE = "evaluate", "Is it any good?"  # of the mode
MOST_FOLDS = 100

Method = Literal["folds", "leave-one-out", "file"]  # the file is the table's second one
_Cost = Annotated[float, Meta(ge=-MOST_COST, le=MOST_COST)]


class Testing(Struct, frozen=True, forbid_unknown_fields=True):
    method: Method = "folds"
    folds: Annotated[int, Meta(ge=2, le=MOST_FOLDS)] = 10
    seed: Seed = 0
    # The key of a column whose equal values stay in one fold. None is any id that repeats.
    group: str | None = None
    compare: bool = False  # with the other classifiers
    focus: str = ""  # the class of the curves; empty for the positive one
    costs: tuple[tuple[str, str, _Cost], ...] = ()


class EvaluatedSpec(Spec, frozen=True):
    """The spec of a topic whose model can be tested."""

    testing: Testing = Testing()

    @property
    def class_costs(self) -> Costs:
        return self.testing.costs

    def with_testing(self, **changes: object) -> Self:
        return replace(self, testing=replace(self.testing, **changes))

    def for_another_label(self) -> Self:
        return self.with_testing(focus="", costs=())

    def for_another_table(self) -> Self:
        kept = Testing(folds=self.testing.folds, seed=self.testing.seed)
        return replace(super().for_another_table(), testing=kept)
