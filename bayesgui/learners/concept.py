"""A concept as a conjunction of attribute values, predicted by the vote of its version space."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints, sorted_set
from bayesgui.data.table import MISSING, Column, Table
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.omissions import names, which_rows
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.learners.attributes import Attributes, attributes_of
from bayesgui.learners.model import FittedModel, Predictions, Probabilities
from bayesgui.maths.version_space import boundaries, elimination
from bayesgui.maths.version_space.elimination import MOST_LISTED, Sizes, TrainingSet
from bayesgui.maths.version_space.posterior import Mistakes
from bayesgui.maths.version_space.spaces import UNKNOWN
from bayesgui.notices import Notice, Remedy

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
    other_values: bool = False  # whether an attribute that shows one value can take another


@dataclass(frozen=True, eq=False)
class Concept(FittedModel):
    """The posterior over conjunctions. Without noise it is uniform on the version space."""

    attributes: Attributes
    classes: tuple[str, str]  # the rest, then the positive class
    options: Options
    size: int | None  # of the version space; None where it cannot be counted
    informative: TrainingSet  # the few examples that give the same version space as all do
    weights: Floats | None  # (hypotheses,) the posterior up to a factor; None if too many to list

    @property
    def why_no_vote(self) -> str:
        """Return the reason that it cannot predict, or "" if it can."""
        if self.size is None:
            return "Too many hypotheses are left to count their votes. Choose fewer attributes."
        if self.size or self.options.noise:
            return ""
        way = "Correct a label" if self.weights is None else "Allow some label noise"
        return f"The version space is empty, so no hypothesis is left to vote. {way}."

    def apply(self, table: Table) -> Predictions:
        """Tell a new value, which is known to be none of ours, from a blank, which may be any."""
        theirs, fields, widened = self.schema.counterparts(table), [], []
        for field in self.schema.inputs:
            given, levels = theirs.get(field.key), field.levels
            if given is not None and field.kind == "category":
                given = given.as_category
                new = sorted_set(given.values[field.read(given).missing & ~given.missing])
                levels += tuple(given.levels[code] for code in new)
            fields.append(replace(field, levels=levels))
            widened += [field] if levels != field.levels else []
        schema = replace(self.schema, inputs=tuple(fields))
        found = FittedModel.apply(replace(self, schema=schema), table)
        text = f"New values of {names(widened)} satisfy none of the known values’ constraints."
        notices = [Notice(text, "match", warning=True)] if widened else []
        return replace(found, notices=(*notices, *found.notices))

    def predict(self, inputs: Sequence[Column]) -> Probabilities:
        codes = self.attributes.encode([column.values for column in inputs])
        if self.weights is None:
            yes = boundaries.all_yes_votes(self.informative, codes) / (self.size or np.nan)
        else:
            votes = self.attributes.space.votes_at(self.weights, codes)
            yes = np.minimum(votes / (self.weights.sum() or np.nan), 1)
        notices = []
        if (codes == UNKNOWN).any():
            text = "The vote is averaged over the values that a blank cell may hold."
            notices.append(Notice(text, "match"))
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
            each = elimination.mistakes(examples.take(slice(seen)))
            mistakes = Mistakes(examples.space, each, seen, noise)
            weights = mistakes.posterior.weights
        dataset, informative = self.dataset, examples.take(self.sizes.informative(seen))
        size = self.sizes.at(seen)
        model = Concept(
            dataset.schema, self.attributes, dataset.sides, options, size, informative, weights
        )
        return model, mistakes


def eliminate(dataset: Dataset, other_values: bool) -> Elimination:
    """Go through the examples in order, listing the hypotheses if they are few enough."""
    attributes, levels = attributes_of(dataset, other_values), dataset.label.levels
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
    run = eliminate(dataset, options.other_values)
    model = run.after(len(dataset.rows), options)[0]
    if model.why_no_vote:
        raise InputError(model.why_no_vote)
    return model, (*one_value_notices(run.attributes, None), *run.notices)


def one_value_notices(attributes: Attributes, otherwise: int | None) -> list[Notice]:
    """Name the attributes that show one value. The size is `otherwise` if each can take another."""
    if not (constant := attributes.constant):
        return []
    text = f"Only one value is known for {names(constant)}, so it and “?” count as one."
    if otherwise is not None:
        each = "each" if len(constant) > 1 else "it"
        left = "hypothesis remains" if otherwise == 1 else "hypotheses remain"
        text += f" If {each} can take another, {count(otherwise)} {left}."
    remedy = Remedy(
        "Allow other values", {"other_values": True}, "Add --other-values to allow that."
    )
    return [Notice(text, "data", remedy=remedy)]


def count(size: int | None) -> str:
    """Write a number of hypotheses."""
    if size is None:
        return "too many to count"
    return f"{size:,}" if size < 10**12 else words.number(size)
