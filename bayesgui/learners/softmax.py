"""Logistic regression of more than two classes, by maximum likelihood or MAP."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.data.table import Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.errors import InputError
from bayesgui.learners import logistic, terms
from bayesgui.learners.logistic import EVEN_ODDS, LogOddsFit, LogOddsModel, Options
from bayesgui.learners.model import Probabilities
from bayesgui.learners.terms import Reference
from bayesgui.maths.cross_entropy import softmax
from bayesgui.maths.cross_entropy.design import Design
from bayesgui.maths.cross_entropy.separation import Separation
from bayesgui.maths.cross_entropy.softmax import Labelled, log_softmax
from bayesgui.maths.cross_entropy.uncertainty import RULED_OUT
from bayesgui.notices import Notice

MOST_COEFFICIENTS = 2000
NEEDS = replace(logistic.NEEDS, label="classes")
STAND_IN = 1.0  # the sigma of the prior that is tested where maximum likelihood has no answer
STOOD_IN = Notice(
    f"The classes are separable, so the MAP fit with σ = {STAND_IN:g} per standard deviation is "
    "tested in place of ML.",
    "fit",
    warning=True,
)


@dataclass(frozen=True, eq=False)
class SoftmaxModel(LogOddsModel):
    """The weights are (classes - 1, 1 + terms): a row for each class after the first."""

    def predict(self, inputs: Sequence[Column]) -> Probabilities:
        log_odds = self.sums(inputs, self.weights)
        return self.probabilities(np.vstack([0 * log_odds[:1], log_odds]))

    def probabilities(self, scores: Floats) -> Probabilities:
        """Return the predictions that have these (classes, rows) scores."""
        best = scores.max(axis=0)
        logs = log_softmax(np.where(best - scores < EVEN_ODDS, best, scores))
        return Probabilities(self.classes, np.exp(logs), logs=logs)


@dataclass(frozen=True, eq=False)
class Fit(LogOddsFit[SoftmaxModel]):
    labels: Ints  # (rows,) places in the model's classes
    codes: Ints  # (classes,) theirs in the label, and so in the palette

    def predictions(self) -> Probabilities:
        """Return those for the fitted rows."""
        data = Labelled(self.design, self.labels, len(self.codes))
        return self.model.probabilities(data.scores(self.model.weights))

    def _by_likelihood(self, data: Design) -> Separation | None:
        return softmax.fit(Labelled(data, self.labels, len(self.codes))).separation


def keeps_apart(dataset: Dataset) -> bool:
    """Say whether the dataset has over two classes, and does not set one against the rest."""
    return dataset.needs.label == "classes" and len(dataset.classes) > 2


def fit_any(dataset: Dataset, options: Options) -> Fit | logistic.Fit:
    """Fit by softmax if the dataset keeps its classes apart, and otherwise by the sigmoid."""
    return fit(dataset, options) if keeps_apart(dataset) else logistic.fit(dataset, options)


def fit_to_test(dataset: Dataset, options: Options) -> Fit | logistic.Fit:
    """As `fit_any`, but by MAP for separable classes, which give ML no one boundary."""
    found = fit_any(dataset, options)
    if found.applicable:
        return found
    found = fit_any(dataset, with_prior(options))
    return replace(found, notices=(STOOD_IN, *found.notices))


def with_prior(options: Options) -> Options:
    return replace(options, prior_sigma=STAND_IN, per_unit=False)


def lacks_a_pairing(dataset: Dataset) -> bool:
    """Say whether a category with no gaps has a value that some class never has.

    That proves the classes separable, at least in part, without a fit.
    """
    count = len(dataset.classes)
    for column in dataset.inputs:
        if column.kind == "category" and (codes := dataset.values(column)).min() >= 0:
            pairs = codes.astype(np.intp) * count + dataset.labels
            seen = np.bincount(pairs, minlength=len(column.levels) * count).reshape(-1, count) > 0
            if (seen.any(axis=1) != seen.all(axis=1)).any():
                return True
    return False


def fit(dataset: Dataset, options: Options) -> Fit:
    """Fit the probabilities of all the dataset's classes by Newton's method."""
    codes, classes = _in_order(dataset, options.reference)
    places = np.zeros(len(dataset.label.levels), np.uint8)
    places[codes] = np.arange(len(codes))
    labels = places.take(dataset.values(dataset.label))
    unsigned = np.ones(len(labels), bool)
    features, design, precision, notices = logistic.design_for(dataset, options, unsigned)
    if (count := (len(codes) - 1) * len(design.matrix)) > MOST_COEFFICIENTS:
        raise InputError(
            f"{len(codes):,} classes and {words.counted(len(features), 'input')} make {count:,} "
            f"coefficients, and the limit is {MOST_COEFFICIENTS:,}. Choose fewer columns, or fit "
            "one positive class against the rest."
        )
    data = Labelled(design, labels, len(codes))
    found = softmax.fit(data, precision)
    apart = _apart(data, found.weights) if found.separation == "partial" else []
    if 0 in apart and len(apart) < len(codes):
        # Against a class that stands apart no coefficient is finite, so another is the reference.
        first = min({*range(len(codes))} - {*apart})
        order = np.append(first, np.delete(np.arange(len(codes)), first))
        every = np.insert(found.weights.reshape(len(codes) - 1, -1), 0, 0, axis=0)
        found = replace(found, weights=(every[order[1:]] - every[first]).ravel())
        codes, classes = codes[order], tuple(classes[place] for place in order)
        data = Labelled(design, order.argsort().astype(np.uint8)[labels], len(codes))
        apart = order.argsort()[apart].tolist()
    hessian = None
    if found.separation or not dataset.whole:  # nobody reads a fold's standard errors
        hessian = softmax.derivatives(data, found.weights).hessian
    if hessian is not None and precision is not None:
        hessian += softmax.prior_of(data, precision)
    gram = softmax.overlap(data, found.weights) if found.separation else None
    weights, used = found.weights.reshape(len(codes) - 1, -1), tuple(f.term for f in features)
    model = SoftmaxModel(
        schema=terms.schema_for(dataset, used),
        terms=used,
        centre=design.centre,
        options=options,
        classes=classes,
        weights=weights,
        estimates=logistic.estimates_of(
            features, design, weights, hessian, gram, precision is None, classes[1:]
        ),
    )
    if found.separation:
        told = (_told(classes[k], logistic.alone(features, data.labels == k)) for k in apart[:3])
        cause = f" Told from all the others without error: {words.listed(told, 3, len(apart))}."
        notices.insert(0, logistic.separated(model, found.separation, cause if apart else ""))
    return Fit(
        model=model,
        features=tuple(features),
        design=design,
        loss=found.loss,
        separation=found.separation,
        converged=found.converged and not found.separation,
        notices=(*logistic.unsettled(found), *notices),
        labels=data.labels,
        codes=codes,
    )


def _in_order(dataset: Dataset, reference: Reference) -> tuple[Ints, tuple[str, ...]]:
    """Return the codes and names of the classes that have rows. Numerals sort as numbers."""
    assert dataset.schema.label is not None
    sizes = np.bincount(dataset.values(dataset.label), minlength=len(dataset.label.levels))
    pairs = [pair for pair in terms.in_order(dataset.schema.label, reference) if sizes[pair[0]]]
    if len(pairs) < 2:
        raise InputError(f"Every row is of the class {words.quoted(pairs[0][1])}.")
    if reference == "alphabetical":
        with suppress(ValueError):
            pairs = sorted(pairs, key=lambda pair: float(pair[1]))
    codes, classes = zip(*pairs, strict=True)
    return np.array(codes), classes


def _apart(data: Labelled, weights: Floats) -> list[int]:
    """Return the classes that, in the limit, no row confuses with another."""
    possible = log_softmax(data.scores(weights)) > np.log(RULED_OUT)
    confused = possible[:, possible.sum(axis=0) > 1].any(axis=1)
    return [int(place) for place in np.flatnonzero(~confused)]


def _told(name: str, how: str) -> str:
    return words.quoted(name) + (f" ({how})" if how else "")
