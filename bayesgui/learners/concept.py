"""A concept as a conjunction of attribute values, predicted by the vote of its version space."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.data.table import MISSING, Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.omissions import which_rows
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.learners.attributes import Attributes, attributes_of
from bayesgui.learners.model import FittedModel, Probabilities
from bayesgui.maths.version_space import boundaries, elimination
from bayesgui.maths.version_space.elimination import MOST_LISTED, Sizes, TrainingSet
from bayesgui.maths.version_space.posterior import Mistakes, count_mistakes
from bayesgui.notices import Notice

NEEDS = Needs(
    "A version space",
    "positive",
    ("category", "number"),
    preferred="category",
    least_classes=1,
    most_levels=1000,
    categories_up_to=10,
    holes=True,
    constants=("category", "number"),
    empty=True,
    declared=True,
)
MOST_NOISE = 0.5


@dataclass(frozen=True)
class Options:
    noise: float = 0.0  # the probability that a label is wrong


@dataclass(frozen=True, eq=False)
class Concept(FittedModel):
    """The posterior over conjunctions. Without noise it is uniform on the version space."""

    attributes: Attributes
    classes: tuple[str, str]  # the rest, then the positive class
    noise: float
    size: int | None  # of the version space; None where it cannot be counted
    informative: TrainingSet  # the few examples that give the same version space as all do
    weights: Floats | None  # (hypotheses,) the posterior up to a factor; None if too many to list

    @property
    def why_no_vote(self) -> str:
        """Return the reason that it cannot predict, or "" if it can."""
        if self.size is None:
            return "Too many hypotheses are left to count their votes. Choose fewer attributes."
        if self.size or self.noise:
            return ""
        way = "Correct a label" if self.weights is None else "Allow some label noise"
        return f"The version space is empty, so no hypothesis is left to vote. {way}."

    def predict(self, inputs: Sequence[Column]) -> Probabilities:
        codes = self.attributes.encode([column.values for column in inputs])
        if self.weights is None:
            yes = boundaries.all_yes_votes(self.informative, codes) / (self.size or np.nan)
        else:
            votes = self.attributes.space.votes_at(self.weights, codes)
            yes = np.minimum(votes / (self.weights.sum() or np.nan), 1)
        notices = []
        if (codes == MISSING).any():
            notices.append(
                Notice("A missing value satisfies “?” and no other constraint.", "match")
            )
        if np.isnan(yes).any():
            text = f"The votes cannot be counted for {which_rows(np.isnan(yes))}."
            notices.append(Notice(text, "fit", warning=True))
        return Probabilities(self.classes, np.array([1 - yes, yes]), 0, notices=tuple(notices))


@dataclass(frozen=True, eq=False)
class Elimination:
    """The version space after each of a dataset's examples, from which any step's model is made."""

    dataset: Dataset
    attributes: Attributes
    examples: TrainingSet
    removals: Ints | None  # (hypotheses,) the example that removes each; None if too many to list
    sizes: Sizes
    notices: tuple[Notice, ...]

    def after(self, seen: int, options: Options) -> tuple[Concept, Mistakes | None]:
        """Return the model of the first examples and, with noise, each hypothesis's mistakes."""
        examples, noise, mistakes = self.examples, options.noise, None
        weights = None if self.removals is None else (self.removals >= seen).astype(float)
        if noise and weights is None:
            raise InputError(
                f"Label noise needs all {count(examples.space.count)} hypotheses listed, and the "
                f"limit is {MOST_LISTED:,}. Choose fewer attributes, or set the noise to 0."
            )
        if noise:
            instances, labels = examples.instances[:seen], examples.labels[:seen]
            mistakes = count_mistakes(examples.space, instances, labels, noise)
            weights = mistakes.posterior.weights
        dataset, informative = self.dataset, examples.take(self.sizes.informative(seen))
        size = self.sizes.at(seen)
        model = Concept(
            dataset.schema, self.attributes, dataset.sides, noise, size, informative, weights
        )
        return model, mistakes


def eliminate(dataset: Dataset) -> Elimination:
    """Go through the examples in order, listing the hypotheses if they are few enough."""
    attributes, levels = attributes_of(dataset), dataset.label.levels
    codes = attributes.encode([dataset.values(column) for column in dataset.inputs])
    positive = levels.index(dataset.positive) if dataset.positive in levels else MISSING
    examples = TrainingSet(attributes.space, codes, dataset.values(dataset.label) == positive)
    if examples.space.count <= MOST_LISTED:
        removals = elimination.removals(examples)
        sizes = elimination.listed_sizes(removals, len(examples))
    else:
        removals, sizes = None, elimination.counted_sizes(examples)
    return Elimination(dataset, attributes, examples, removals, sizes, tuple(attributes.notices()))


def fit(dataset: Dataset, options: Options) -> tuple[Concept, tuple[Notice, ...]]:
    """Fit to every example, or raise `InputError` if that leaves no vote."""
    run = eliminate(dataset)
    model = run.after(len(dataset.rows), options)[0]
    if model.why_no_vote:
        raise InputError(model.why_no_vote)
    return model, run.notices


def count(size: int | None) -> str:
    """Write a number of hypotheses."""
    if size is None:
        return "too many to count"
    return f"{size:,}" if size < 10**12 else words.number(size)
