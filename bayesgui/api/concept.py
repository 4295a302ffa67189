"""The vote of a version space as a classifier, which `load` gives for that tab."""

from collections.abc import Iterable
from typing import Any

from bayesgui.api import frames
from bayesgui.api.estimator import Classifier, within
from bayesgui.data.table import Table
from bayesgui.datasets import defaults
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.schema import class_named
from bayesgui.datasets.selection import Needs, Selection
from bayesgui.learners import concept
from bayesgui.learners.concept import MOST_NOISE, NEEDS, Concept, Options
from bayesgui.notices import Notice


class VersionSpace(Classifier[Concept]):
    """Classify by the vote of the conjunctions that fit, one class against the rest.

    Fitting examples that no conjunction fits is a ValueError, unless there is noise.

    Parameters
    ----------
    positive : the label of the positive examples; by default, chosen as the window would.
    noise : the probability that a label is wrong, from 0 to 0.5. Above 0, every conjunction votes
        with its posterior.

    Attributes
    ----------
    classes_ : the positive class and the other, which is "not …" if it stands for several.
    size_ : how many conjunctions fit every example.

    Examples
    --------
    >>> model = bayesgui.load("sport.bayes", topic="version-space")
    >>> model.predict_proba(bayesgui.read("next-week.csv"))
    """

    def __init__(self, positive: Any = None, noise: float = 0.0) -> None:
        self.positive = positive
        self.noise = noise

    @property
    def size_(self) -> int | None:
        return self._model().size

    def _needs(self) -> Needs:
        return NEEDS

    def _selection(self, table: Table, label: str) -> Selection:
        column = defaults.label_of(table, Selection(label), NEEDS)
        if column is None or self.positive is None:
            return Selection(label)
        return Selection(label, class_named(column, frames.text_of(self.positive)))

    def _fit(self, dataset: Dataset) -> tuple[Concept, Iterable[Notice]]:
        return concept.fit(dataset, Options(within("noise", self.noise, 0, MOST_NOISE)))

    def _classes(self, model: Concept) -> tuple[str, ...]:
        return model.classes


def loaded(model: Concept, notices: Iterable[Notice]) -> VersionSpace:
    return VersionSpace.of(model, notices, positive=model.classes[1], noise=model.noise)
