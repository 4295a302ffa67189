"""Naive Bayes over any mix of numbers, categories and text, with missing cells."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.data.table import Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.omissions import names
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.learners import costs
from bayesgui.learners.model import FittedModel, Probabilities
from bayesgui.maths.naive_bayes import classifier as maths
from bayesgui.maths.naive_bayes import validation
from bayesgui.maths.naive_bayes.bags import Bags, bag
from bayesgui.maths.naive_bayes.classifier import Classifier, Factor, Prior
from bayesgui.maths.naive_bayes.features import Feature, Rows, Smoothing, Split
from bayesgui.maths.naive_bayes.gaussian import Gaussians
from bayesgui.maths.naive_bayes.text import WordCounts
from bayesgui.maths.naive_bayes.vocabulary import without
from bayesgui.notices import Notice

NEEDS = Needs(
    "Naive Bayes",
    "classes",
    ("number", "category", "text"),
    categories_up_to=2,
    offers_categories=True,
    constants=("category", "text"),
    holes=True,
)
LEAST_M, MOST_M, MOST_WEIGHT = 1e-9, 1e9, 1e12
MOST_LEAST_COUNT = 1_000_000
_MOST_VALUES = 50_000_000  # in the table of probabilities, and in that of counts
_GAUSSIAN_VALUES = 20  # what a numeric column takes while it is tallied, per class
_MOST_MODELS = 1000  # that leave out one group or row each
_MOST_POOLED = 10_000_000  # classes × folds², as each fold's Gaussians pool all the others

SmoothingName = Literal["none", "laplace", "weka", "m"]
TextModel = Literal["multinomial", "bernoulli"]
Weights = tuple[tuple[str, float], ...]
Priors = Literal["data", "uniform"] | Weights


@dataclass(frozen=True)
class Options:
    smoothing: SmoothingName = "laplace"
    m: float = 3.0  # of the m-estimate
    text: TextModel = "multinomial"
    priors: Priors = "data"  # a class that weights do not name keeps its share of the rows
    stop_words: frozenset[str] = frozenset()
    least_count: int = 1  # a word is known only if this many texts use it

    @property
    def pseudocounts(self) -> Smoothing:
        each = float(self.smoothing in ("laplace", "weka"))
        return Smoothing(each, self.m if self.smoothing == "m" else 0.0)

    def prior(self, classes: Sequence[str], sizes: Floats) -> Prior:
        """Return the prior over classes that have these (classes,) numbers of rows."""
        if self.priors == "data":
            return Prior(added=float(self.smoothing == "weka"))
        if self.priors == "uniform":
            return Prior(weights=(1.0,) * len(classes))
        typed, usual = dict(self.priors), (sizes / sizes.sum()).tolist()
        weights = tuple(typed.get(name, share) for name, share in zip(classes, usual, strict=True))
        if not any(weights):
            raise InputError(
                "Every class has a prior of zero. Take the priors from the data instead."
            )
        return Prior(weights=weights)


@dataclass(frozen=True, eq=False)
class NaiveBayesModel(FittedModel):
    """Factors and vocabularies are in the order of the schema's inputs."""

    options: Options
    classes: tuple[str, ...]
    sizes: Floats  # (classes,) rows learnt from
    classifier: Classifier
    vocabularies: tuple[Mapping[str, int] | None, ...]  # for columns of text

    @property
    def factors(self) -> tuple[Factor, ...]:
        return self.classifier.factors

    @property
    def prior(self) -> Prior:
        return self.options.prior(self.classes, self.sizes)

    @property
    def cost_matrix(self) -> Floats | None:
        return costs.matrix(self.costs, self.classes)

    @property
    def priors(self) -> Floats:
        return np.exp(self.classifier.log_priors)

    def with_priors(self, priors: Priors) -> "NaiveBayesModel":
        """Return the model under other priors, which needs no pass over the rows."""
        options = replace(self.options, priors=priors)
        logs = options.prior(self.classes, self.sizes).logs(self.sizes[:, None])[:, 0]
        return replace(self, options=options, classifier=Classifier(logs, self.factors))

    def features(self, inputs: Sequence[Column]) -> tuple[Feature, ...]:
        """Encode columns that are in the schema's terms. Unknown words are dropped."""
        return tuple(
            _feature(column, None if vocabulary is None else bag(column.levels, vocabulary))
            for column, vocabulary in zip(inputs, self.vocabularies, strict=True)
        )

    def predict(self, inputs: Sequence[Column]) -> Probabilities:
        found, logs = maths.posteriors(self.classifier, self.features(inputs))
        undefined = int(np.count_nonzero(np.isnan(found[0])))
        text = (
            f"Every class scored zero for {words.counted(undefined, 'row')}, so the prediction "
            "there is undefined. Try smoothing."
        )
        notices = (Notice(text, "fit", warning=True),) if undefined else ()
        return Probabilities(self.classes, found, logs=logs, notices=notices)


@dataclass(frozen=True, eq=False)
class Encoded:
    """A dataset is encoded with the rows that it leaves out, which `split` marks as such.

    No column is then copied to skip a row, and a category that only such rows have is not taken
    for one that was declared. Only counts make `features` differ from `whole`.
    """

    dataset: Dataset
    whole: tuple[Feature, ...]  # with a value for each row of the table
    features: tuple[Feature, ...]
    split: Split
    used: Rows  # where the dataset's rows are in `features`

    def check_size(self, models: int = 1) -> None:
        """Refuse to fit this many models if they would take too much memory."""
        values = sum(
            len(f.bags.vocabulary) if f.bags else f.levels or _GAUSSIAN_VALUES for f in self.whole
        )
        classes = self.split.classes
        needed = classes * max(models * values, len(self.split.labels))
        if needed > _MOST_VALUES:
            raise InputError(
                f"{classes:,} classes need {needed:,} numbers here, and the limit is "
                f"{_MOST_VALUES:,}. Use fewer classes, rows, columns or folds."
            )


@dataclass(frozen=True, eq=False)
class Fit:
    """A fit keeps the model beside the rows that it learnt from."""

    encoded: Encoded
    model: NaiveBayesModel
    notices: tuple[Notice, ...]

    @property
    def dataset(self) -> Dataset:
        return self.encoded.dataset

    @cached_property
    def predictions(self) -> Probabilities:
        """Every row of the table is predicted, whether it was learnt from or not."""
        model = self.model
        found, logs = maths.posteriors(model.classifier, self.encoded.whole)
        return Probabilities(model.classes, found, logs=logs, costs=model.cost_matrix)

    @cached_property
    def chosen(self) -> Ints:
        """The predictions' classes alone, which are quicker to find."""
        return maths.choices(self.model.classifier, self.encoded.whole, self.model.cost_matrix)

    @cached_property
    def correct(self) -> int:
        """This many of the dataset's rows are predicted right."""
        return int(np.count_nonzero(self.chosen[self._rows] == self.dataset.labels))

    def named(self, index: int) -> str:
        return words.quoted(self.model.classes[index])

    def own_rows(self) -> Probabilities:
        """Predict each of the dataset's rows from all of them."""
        return Probabilities(self.model.classes, self.predictions.probabilities[:, self._rows])

    def held_out(self, folds: Ints, count: int) -> Probabilities:
        """Predict each of the dataset's rows from the other folds, all counted in one pass."""
        encoded, model = self.encoded, self.model
        features, split = encoded.features, encoded.split
        # A row that leaves can take a word below the least count, and so change the vocabulary.
        steady = model.options.least_count == 1 or not any(model.vocabularies)
        if count == len(folds) and steady:
            found, logs = validation.leave_one_out(features, split, model.factors, model.prior)
        else:
            if count > (most := min(_MOST_MODELS, math.isqrt(_MOST_POOLED // split.classes))):
                raise InputError(
                    f"Leaving one out takes {count:,} models here, and the limit is {most:,}. Use "
                    "k-fold instead."
                )
            encoded.check_size(count)
            dealt = np.zeros(len(split.labels), np.min_scalar_type(count))
            dealt[encoded.used] = folds
            split = Split(split.labels, split.classes, dealt, count)
            factors = _factors(features, split, model.options)
            found, logs = validation.k_fold(features, split, factors, model.prior)
        return Probabilities(model.classes, found[:, encoded.used], logs=logs[:, encoded.used])

    @property
    def _rows(self) -> Rows:
        return self.dataset.rows if self.dataset.table.weight else self.encoded.used


def fit(dataset: Dataset, options: Options) -> Fit:
    """Fit the model, and say where the data could not decide it."""
    return fit_encoded(encode(dataset, options.stop_words), options)


def encode(
    dataset: Dataset,
    stop_words: frozenset[str] = frozenset(),
    count_words: Callable[[tuple[str, ...]], Bags] = bag,
) -> Encoded:
    """Turn the inputs into features. `count_words` lets a caller remember that slow part."""
    table, rows, classes = dataset.table, dataset.rows, len(dataset.classes)
    features = whole = tuple(
        _feature(c, without(count_words(c.levels), stop_words) if c.kind == "text" else None)
        for c in dataset.inputs
    )
    if table.weight is None and len(rows) == table.rows:
        return Encoded(dataset, whole, whole, Split(dataset.labels, classes), slice(None))
    used: Rows = rows
    if table.weight:
        unused: Ints = np.flatnonzero(np.bincount(rows, minlength=table.rows) == 0)
        order, used = np.append(rows, unused), slice(len(rows))
        features = tuple(replace(feature, values=feature.values[order]) for feature in whole)
    labels = np.full(len(features[0].values), classes, dataset.labels.dtype)
    labels[used] = dataset.labels
    return Encoded(dataset, whole, features, Split(labels, classes), used)


def fit_encoded(encoded: Encoded, options: Options) -> Fit:
    """Fit the model to a dataset that is already encoded."""
    dataset, split = encoded.dataset, encoded.split
    vocabularies = tuple(f.bags.vocabulary if f.bags else None for f in encoded.whole)
    encoded.check_size()
    (factors,) = _factors(encoded.features, split, options)
    pairs = zip(dataset.inputs, factors, strict=True)
    wordless = [c for c, factor in pairs if isinstance(factor, WordCounts) and not factor.size]
    filtered = options.stop_words or options.least_count > 1
    lacking = "left by the stop words and the least count" if filtered else "of two letters"
    text = f"There is no word {lacking} in {names(wordless, 'or')}"
    if len(wordless) == len(dataset.inputs):
        raise InputError(f"{text}, so nothing can be fitted.")
    sizes = split.sizes[0]
    classifier = Classifier(
        options.prior(dataset.classes, sizes).logs(sizes[:, None])[:, 0], factors
    )
    model = NaiveBayesModel(
        dataset.schema, options, dataset.classes, sizes, classifier, vocabularies
    )
    notices = [Notice(f"{text}, which gives no factor.", "data")] if wordless else []
    return Fit(encoded, model, (*_degenerate_gaussians(model), *notices))


def check_weights(name: str, weights: Weights, classes: Sequence[str]) -> None:
    """Refuse the priors of the flag or parameter `name` unless they give each class once."""
    if sorted(each for each, _ in weights) != sorted(classes):
        listed = words.listed(map(words.quoted, classes), 8)
        raise InputError(f"{name} must give each class once; the classes are {listed}.")


def _factors(
    features: Sequence[Feature], split: Split, options: Options
) -> list[tuple[Factor, ...]]:
    bernoulli = options.text == "bernoulli"
    with np.errstate(over="ignore", invalid="ignore"):
        return maths.fit(features, split, options.pseudocounts, bernoulli, options.least_count)


def _feature(column: Column, bags: Bags | None) -> Feature:
    return Feature(column.values, 0 if bags else len(column.levels), bags)


def _degenerate_gaussians(model: NaiveBayesModel) -> list[Notice]:
    pairs = zip(model.schema.inputs, model.factors, strict=True)
    numeric = {field: factor for field, factor in pairs if isinstance(factor, Gaussians)}
    found = []
    for flags, sentence in (
        (
            {field: factor.floored for field, factor in numeric.items()},
            "Within {classes} there is no spread in {columns}, so the variance floor stands in "
            "and any other value counts heavily against the class.",
        ),
        (
            {field: factor.moments.size == 0 for field, factor in numeric.items()},
            "{classes} has no values for {columns}, so it borrows the whole column's Gaussian.",
        ),
    ):
        if fields := [field for field, flag in flags.items() if flag.any()]:
            which = np.flatnonzero(np.any([flags[field] for field in fields], axis=0))
            quoted = (words.quoted(model.classes[index]) for index in which)
            classes = words.listed(quoted, 3).replace("” and “", "” or “")
            text = sentence.format(classes=classes, columns=names(fields, "or"))
            found.append(Notice(text, "fit", warning=True))
    return found
