"""The vote of a version space as a classifier, which `load` gives for that tab."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from bayesgui.api.estimator import within
from bayesgui.api.supervised import OneAgainstRest
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.selection import Needs
from bayesgui.learners import concept
from bayesgui.learners.concept import MOST_NOISE, NEEDS, Concept, Options
from bayesgui.notices import Notice


class VersionSpace(OneAgainstRest[Concept]):
    """Classify by the vote of the conjunctions that fit, one class against the rest.

    Fitting examples that no conjunction fits is a ValueError, unless there is noise. A missing
    cell is unknown: it rules out no conjunction that some value of it would allow.

    Parameters
    ----------
    positive : the label of the positive examples; by default, chosen as the window would.
    noise : the probability that a label is wrong, from 0 to 0.5. Above 0, every conjunction votes
        with its posterior.
    other_values : whether an attribute that shows only one value can take another.
    costs : what a mistake costs, by its true label or by a (true, predicted) pair; the rest cost 1.

    Attributes
    ----------
    classes_ : the positive class and the other, which is "not …" if it stands for several.
    size_ : how many conjunctions fit every example.

    Examples
    --------
    >>> model = bayesgui.load("sport.bayes", topic="version-space")
    >>> model.predict_proba(bayesgui.read("next-week.csv"))
    """

    def __init__(
        self,
        positive: Any = None,
        noise: float = 0.0,
        other_values: bool = False,
        costs: Mapping[Any, float] | None = None,
    ) -> None:
        self.positive = positive
        self.noise = noise
        self.other_values = other_values
        self.costs = costs

    @property
    def size_(self) -> int | None:
        return self._model().size

    def _needs(self) -> Needs:
        return NEEDS

    def _fit(self, dataset: Dataset) -> tuple[Concept, Iterable[Notice]]:
        noise = within("noise", self.noise, 0, MOST_NOISE)
        return concept.fit(dataset, Options(noise, bool(self.other_values)))

    def _classes(self, model: Concept) -> tuple[str, ...]:
        return model.classes


def loaded(model: Concept, notices: Iterable[Notice]) -> VersionSpace:
    return VersionSpace.of(model, notices, positive=model.classes[1], **asdict(model.options))
