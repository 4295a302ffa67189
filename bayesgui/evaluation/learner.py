"""A way of fitting a model, as the evaluation sees it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

from bayesgui.arrays import Ints
from bayesgui.datasets.dataset import Dataset
from bayesgui.learners.model import FittedModel, Predictions
from bayesgui.notices import Notice
from bayesgui.protocol.report import Fact


class Fit(Protocol):
    @property
    def model(self) -> FittedModel: ...
    @property
    def notices(self) -> Sequence[Notice]: ...


@runtime_checkable
class QuickFit(Protocol):
    """A fit that can predict its dataset's rows sooner than a model for each fold would."""

    def own_rows(self) -> Predictions:
        """Predict each row from all of them."""

    def held_out(self, folds: Ints, count: int) -> Predictions:
        """Predict each row from the folds that it is not in."""


@dataclass(frozen=True)
class Learner:
    """All that is learnt from data is learnt inside `fit`, which must work on any subset of it."""

    fit: Callable[[Dataset, Any], Fit]  # a module's function, so that equal learners are one
    options: Hashable
    givens: tuple[Fact, ...] = field(default=(), compare=False)  # the options, in words
