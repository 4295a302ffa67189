"""Naive Bayes over any mix of numbers, categories and text, with missing cells."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.data.table import Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.omissions import names
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.learners.model import FittedModel, Probabilities
from bayesgui.maths.naive_bayes import classifier as maths
from bayesgui.maths.naive_bayes.bags import Bags, bag
from bayesgui.maths.naive_bayes.classifier import Classifier, Factor, Prior
from bayesgui.maths.naive_bayes.features import Feature, Rows, Smoothing, Split
from bayesgui.maths.naive_bayes.gaussian import Gaussians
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
_MOST_VALUES = 50_000_000  # in the table of probabilities, and in that of counts
_GAUSSIAN_VALUES = 20  # what a numeric column takes while it is tallied, per class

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
        found = maths.posteriors(self.classifier, self.features(inputs))
        undefined = int(np.count_nonzero(np.isnan(found[0])))
        text = (
            f"Every class scored zero for {words.counted(undefined, 'row')}, so the prediction "
            "there is undefined. Try smoothing."
        )
        notices = (Notice(text, "fit", warning=True),) if undefined else ()
        return Probabilities(self.classes, found, notices=notices)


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


def fit(dataset: Dataset, options: Options) -> tuple[NaiveBayesModel, list[Notice]]:
    """Fit the model, and say where the data could not decide it."""
    return fit_encoded(encode(dataset), options)


def encode(dataset: Dataset, count_words: Callable[[tuple[str, ...]], Bags] = bag) -> Encoded:
    """Turn the inputs into features. `count_words` lets a caller remember that slow part."""
    table, rows, classes = dataset.table, dataset.rows, len(dataset.classes)
    features = whole = tuple(
        _feature(column, count_words(column.levels) if column.kind == "text" else None)
        for column in dataset.inputs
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


def fit_encoded(encoded: Encoded, options: Options) -> tuple[NaiveBayesModel, list[Notice]]:
    """Fit the model to a dataset that is already encoded."""
    dataset, split = encoded.dataset, encoded.split
    vocabularies = tuple(f.bags.vocabulary if f.bags else None for f in encoded.whole)
    wordless = [c for c, known in zip(dataset.inputs, vocabularies, strict=True) if known == {}]
    text = f"There is no word of two letters in {names(wordless, 'or')}"
    if len(wordless) == len(dataset.inputs):
        raise InputError(f"{text}, so nothing can be fitted.")
    encoded.check_size()
    with np.errstate(over="ignore", invalid="ignore"):
        bernoulli = options.text == "bernoulli"
        (factors,) = maths.fit(encoded.features, split, options.pseudocounts, bernoulli)
    sizes = split.sizes[0]
    classifier = Classifier(
        options.prior(dataset.classes, sizes).logs(sizes[:, None])[:, 0], factors
    )
    model = NaiveBayesModel(
        dataset.schema, options, dataset.classes, sizes, classifier, vocabularies
    )
    notices = [Notice(f"{text}, which gives no factor.", "data")] if wordless else []
    return model, [*_degenerate_gaussians(model), *notices]


def check_weights(name: str, weights: Weights, classes: Sequence[str]) -> None:
    """Refuse the priors of the flag or parameter `name` unless they give each class once."""
    if sorted(each for each, _ in weights) != sorted(classes):
        listed = words.listed(map(words.quoted, classes), 8)
        raise InputError(f"{name} must give each class once; the classes are {listed}.")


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
