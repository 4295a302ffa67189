"""Logistic regression of one class against the rest, by maximum likelihood or MAP."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from bayesgui import words
from bayesgui.arrays import Bools, Floats
from bayesgui.data.table import Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.learners.model import FittedModel, Probabilities
from bayesgui.maths.cross_entropy import newton
from bayesgui.maths.cross_entropy.design import Design, design, independent
from bayesgui.maths.cross_entropy.losses import sigmoid
from bayesgui.maths.cross_entropy.separation import Separation
from bayesgui.notices import Notice

MOST_TERMS = 500
SIGMAS = (1e-6, 1e6)
EVEN_ODDS = 1e-9  # log-odds nearer to 0 are within the fit's own error of it
_MOST_ENTRIES = 200_000_000

# Which value of a category has no term: the first by name, as in R, or the first in the file.
Reference = Literal["alphabetical", "first"]

NEEDS = Needs(
    "Logistic regression",
    "positive",
    ("number", "category"),
    most_classes=200,
    most_levels=MOST_TERMS + 1,
)


@dataclass(frozen=True)
class Options:
    """A Gaussian prior on each slope and a flat one on the constant; with no sigma, no prior."""

    prior_sigma: float | None = None
    per_unit: bool = False  # sigma is per unit of a term, not per standard deviation
    reference: Reference = "alphabetical"

    @property
    def method(self) -> str:
        return "ML" if self.prior_sigma is None else "MAP"


@dataclass(frozen=True)
class Term:
    """What a slope multiplies: a number, or 1 where a category has one value and 0 elsewhere."""

    key: str
    name: str
    column: str  # its key
    code: int | None = None  # of the category's value
    dated: bool = False  # so its slope is per day

    def values(self, cells: Floats) -> Floats:
        return cells if self.code is None else (cells == self.code) * 1.0


@dataclass(frozen=True, eq=False)
class LogisticModel(FittedModel):
    """The weights are for centred terms, which keeps every digit."""

    options: Options
    classes: tuple[str, str]  # the rest, and the positive class
    terms: tuple[Term, ...]
    centre: Floats  # (terms,)
    weights: Floats  # (1 + terms,) the log-odds at the centre, then the slopes

    @property
    def coefficients(self) -> Floats:
        """The constant, then the slopes, for uncentred terms: (1 + terms,)."""
        return np.append(self.weights[0] - self.weights[1:] @ self.centre, self.weights[1:])

    def predict(self, inputs: Sequence[Column]) -> Probabilities:
        cells = {f.key: c.values for f, c in zip(self.schema.inputs, inputs, strict=True)}
        log_odds = np.full(len(inputs[0].values), self.weights[0])
        for term, slope, centre in zip(self.terms, self.weights[1:], self.centre, strict=True):
            log_odds += slope * (term.values(cells[term.column]) - centre)
        for column in inputs:
            log_odds[column.missing] = np.nan
        return self.probabilities(log_odds)

    def probabilities(self, log_odds: Floats) -> Probabilities:
        """Return the predictions that have these (rows,) log-odds of the positive class."""
        log_odds = np.where(np.abs(log_odds) < EVEN_ODDS, 0, log_odds)
        return Probabilities(self.classes, sigmoid(np.array([-log_odds, log_odds])), pooled=0)


@dataclass(frozen=True, eq=False)
class Feature:
    """A term with its values in the fitted rows."""

    term: Term
    values: Floats  # (rows,)

    @cached_property
    def extent(self) -> tuple[float, float]:
        return float(self.values.min()), float(self.values.max())


@dataclass(frozen=True, eq=False)
class Fit:
    """The model and how it fits the rows. If they are separated, it only stands for a limit."""

    model: LogisticModel
    features: tuple[Feature, ...]
    is_positive: Bools  # (rows,)
    design: Design
    loss: float  # the summed cross entropy in nats, without the prior's term
    separation: Separation | None  # which leaves no finite fit; never with a prior
    converged: bool
    notices: tuple[Notice, ...]

    def separable(self) -> bool:
        """Say whether the rows are separable. With a prior, that takes a fit of its own."""
        if self.model.options.prior_sigma is None:
            return self.separation is not None
        return newton.fit(self.design.only(independent(self.design))).separation is not None


def fit(dataset: Dataset, options: Options) -> Fit:
    """Fit the probability of the dataset's positive class by Newton's method."""
    is_positive = positive_rows(dataset)
    if dataset.positive not in dataset.classes:
        raise InputError(
            f"No row in use has {words.quoted(dataset.label.name)} equal to "
            f"{words.quoted(dataset.positive)}, and a fit needs rows of both kinds."
        )
    features, notices = _features(dataset, options.reference), []
    data, precision = design([each.values for each in features], is_positive), None
    if options.prior_sigma is not None:
        variances = np.ones(len(features)) if options.per_unit else data.std**2
        precision = variances / options.prior_sigma**2
    elif len(kept := independent(data)) < len(features):
        names = [words.quoted(each.term.name) for i, each in enumerate(features) if i not in kept]
        text = f"Left out, as earlier inputs already determine them: {words.listed(names)}."
        data, features, notices = (
            data.only(kept),
            [features[i] for i in kept],
            [Notice(text, "data")],
        )
    found = newton.fit(data, precision)
    if found.separation:
        notices.insert(0, _separated(found.separation, dataset, is_positive))
    elif not found.converged:
        text = "The fit did not settle: some inputs are nearly the same. Leave one out, or use MAP."
        notices.insert(0, Notice(text, "convergence", warning=True))
    terms, schema = tuple(each.term for each in features), dataset.schema
    used = {term.column for term in terms}
    schema = replace(schema, inputs=tuple(field for field in schema.inputs if field.key in used))
    model = LogisticModel(schema, options, dataset.sides, terms, data.centre, found.weights)
    return Fit(
        model=model,
        features=tuple(features),
        is_positive=is_positive,
        design=data,
        loss=found.loss,
        separation=found.separation,
        converged=found.converged and not found.separation,
        notices=tuple(notices),
    )


def positive_rows(dataset: Dataset) -> Bools:
    """Say for each of the dataset's rows whether it is of the positive class: (rows,)."""
    if dataset.positive not in dataset.classes:
        return np.zeros(len(dataset.rows), bool)
    found: Bools = dataset.values(dataset.label) == dataset.label.levels.index(dataset.positive)
    return found


def require_two_classes(dataset: Dataset, setting: str) -> None:
    """Refuse to guess which of several classes is meant. `setting` is how the user names one."""
    if len(dataset.classes) > 2:
        raise InputError(
            f"{words.quoted(dataset.label.name)} has {len(dataset.classes):,} classes "
            f"({words.listed(map(words.quoted, dataset.classes))}); name the one to fit against "
            f"the rest with {setting}."
        )


def _features(dataset: Dataset, reference: Reference) -> list[Feature]:
    """Return a feature for each number, and for each value of a category but the reference."""
    terms = []
    for field in dataset.schema.inputs:
        if field.kind == "number":
            terms.append(Term(field.key, field.name, field.key, dated=field.dated))
        seen = [
            (code, level) for code, level in enumerate(field.levels) if code not in field.unseen
        ]
        if reference == "alphabetical":
            seen.sort(key=lambda pair: (pair[1].casefold(), pair[1]))
        terms += [
            Term(f"{field.key} = {level}", f"{field.name} = {level}", field.key, code)
            for code, level in seen[1:]
        ]
    count, rows = len(terms), len(dataset.rows)
    if count > MOST_TERMS or count * rows > _MOST_ENTRIES:
        raise InputError(
            f"These columns make {count:,} inputs on {rows:,} rows, and the limits are "
            f"{MOST_TERMS} inputs and {_MOST_ENTRIES:,} values. Choose fewer columns."
        )
    cells = {column.key: dataset.values(column) for column in dataset.inputs}
    return [Feature(term, term.values(cells[term.column])) for term in terms]


def _separated(kind: Separation, dataset: Dataset, is_positive: Bools) -> Notice:
    """Say that there is no finite fit, and name any values of categories that are the cause."""
    how = "separable" if kind == "complete" else "partly separable"
    text = f"The classes are {how}, so there is no finite ML fit: steeper is always better."
    pure = []
    for column in dataset.inputs if kind == "partial" else ():
        if column.kind == "category":
            codes = dataset.values(column)
            rows, positives = np.bincount(codes), np.bincount(codes, is_positive)
            alone = np.flatnonzero((rows > 0) & ((positives == 0) | (positives == rows)))
            pure += [words.quoted(f"{column.name} = {column.levels[code]}") for code in alone]
    if pure:
        text += f" Values found in just one class: {words.listed(pure, 2)}."
    return Notice(text, "fit", warning=True, advice="The MAP fit is finite: use that instead.")
