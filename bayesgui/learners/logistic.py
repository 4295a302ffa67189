"""Logistic regression of one class against the rest, by maximum likelihood or MAP."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from bayesgui import words
from bayesgui.arrays import Bools, Floats
from bayesgui.data.table import Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.omissions import names
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.learners import terms
from bayesgui.learners.estimates import Estimates
from bayesgui.learners.model import Probabilities
from bayesgui.learners.terms import CONSTANT, MOST_TERMS, Feature, LinearModel, Reference
from bayesgui.maths.cross_entropy import newton, uncertainty
from bayesgui.maths.cross_entropy.design import (
    Design,
    dependent,
    derivatives,
    design,
    mean_in_doubt,
    overlap,
)
from bayesgui.maths.cross_entropy.losses import log_loss, sigmoid
from bayesgui.maths.cross_entropy.separation import Separation
from bayesgui.notices import Notice

SIGMAS = (1e-6, 1e6)
EVEN_ODDS = 1e-9  # log-odds nearer to 0 are within the fit's own error of it
_ROUNDING = 1e-12  # in log-odds: a coefficient that moves none by more is 0

NEEDS = Needs(
    "Logistic regression",
    "positive",
    ("number", "category"),
    most_classes=200,
    most_levels=MOST_TERMS + 1,
)

_UNSETTLED = Notice(
    "The fit did not settle: some inputs are nearly the same. Leave one out, or use MAP.",
    "convergence",
    warning=True,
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


@dataclass(frozen=True, eq=False)
class LogOddsModel(LinearModel):
    """The log-odds of each later class against the first are a weighted sum of the terms.

    If the rows were separated, the weights stand for the limit, and the estimates are NaN for the
    coefficients that have no finite value there.
    """

    options: Options
    classes: tuple[str, ...]
    weights: Floats  # (..., 1 + terms) the log-odds at the centre, then the slopes
    estimates: Estimates

    @property
    def coefficients(self) -> Floats:
        """The constant, then the slopes, for uncentred terms: (..., 1 + terms)."""
        return self.estimates.values

    @property
    def diverging(self) -> list[str]:
        """The constant and the terms that, for some class, have no finite coefficient."""
        by_term = zip(self.estimates.names, self.coefficients.T, strict=True)
        return [name for name, values in by_term if np.isnan(values).any()]


@dataclass(frozen=True, eq=False)
class LogisticModel(LogOddsModel):
    """The classes are the rest and the positive class, and the weights are (1 + terms,)."""

    def predict(self, inputs: Sequence[Column]) -> Probabilities:
        return self.probabilities(self.sums(inputs, self.weights))

    def probabilities(self, log_odds: Floats) -> Probabilities:
        """Return the predictions that have these (rows,) log-odds of the positive class."""
        log_odds = np.where(np.abs(log_odds) < EVEN_ODDS, 0, log_odds)
        both = np.array([-log_odds, log_odds])
        return Probabilities(self.classes, sigmoid(both), pooled=0, logs=-log_loss(both))


M = TypeVar("M", bound=LogOddsModel, covariant=True)


@dataclass(frozen=True, eq=False)
class LogOddsFit(Generic[M]):
    """The model and how it fits the rows."""

    model: M
    features: tuple[Feature, ...]
    design: Design
    loss: float  # the summed cross entropy in nats, without the prior's term
    separation: Separation | None  # which leaves no finite fit; never with a prior
    converged: bool
    notices: tuple[Notice, ...]

    @property
    def applicable(self) -> M | None:
        """The model, unless the separation is complete and so no one limit is the best."""
        return None if self.separation == "complete" else self.model

    @cached_property
    def typical(self) -> Floats:
        """The terms' means. Separated rows are left out: they would add an infinite log-odds."""
        data = self.design
        return mean_in_doubt(data, self.model.weights) if self.separation else data.mean

    def separable(self) -> bool:
        """Say whether the rows are separable. With a prior, that takes a fit of its own."""
        if self.model.options.prior_sigma is None:
            return self.separation is not None
        return self._by_likelihood(self.design.without(dependent(self.design))) is not None

    def _by_likelihood(self, data: Design) -> Separation | None:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Fit(LogOddsFit[LogisticModel]):
    is_positive: Bools  # (rows,)

    def _by_likelihood(self, data: Design) -> Separation | None:
        return newton.fit(data).separation


def fit(dataset: Dataset, options: Options) -> Fit:
    """Fit the probability of the dataset's positive class by Newton's method."""
    is_positive = positive_rows(dataset)
    if dataset.positive not in dataset.classes:
        raise InputError(
            f"No row in use has {words.quoted(dataset.label.name)} equal to "
            f"{words.quoted(dataset.positive)}, and a fit needs rows of both kinds."
        )
    features, data, precision, notices = design_for(dataset, options, is_positive)
    found = newton.fit(data, precision)
    hessian = derivatives(data, found.weights).hessian if found.hessian is None else found.hessian
    assert hessian is not None
    if precision is not None:
        hessian = hessian + np.diag(np.append(0, precision))
    gram = overlap(data, found.weights) if found.separation else None
    used = tuple(each.term for each in features)
    model = LogisticModel(
        schema=terms.schema_for(dataset, used),
        terms=used,
        centre=data.centre,
        options=options,
        classes=dataset.sides,
        weights=found.weights,
        estimates=estimates_of(features, data, found.weights, hessian, gram, precision is None),
    )
    if found.separation:
        whole = found.separation == "complete"
        cause = alone(features, is_positive) if whole else _one_sided(dataset, is_positive)
        notices.insert(0, separated(model, found.separation, cause))
    return Fit(
        model=model,
        features=tuple(features),
        design=data,
        loss=found.loss,
        separation=found.separation,
        converged=found.converged and not found.separation,
        notices=(*unsettled(found), *notices),
        is_positive=is_positive,
    )


def positive_rows(dataset: Dataset) -> Bools:
    """Say for each of the dataset's rows whether it is of the positive class: (rows,)."""
    if dataset.positive not in dataset.classes:
        return np.zeros(len(dataset.rows), bool)
    found: Bools = dataset.values(dataset.label) == dataset.label.levels.index(dataset.positive)
    return found


def design_for(
    dataset: Dataset, options: Options, signs: Bools
) -> tuple[list[Feature], Design, Floats | None, list[Notice]]:
    """Return the features, their design, any prior's (terms,) precisions, and what is left out."""
    features = terms.features_of(dataset, options.reference)
    data = design([each.values for each in features], signs)
    if options.prior_sigma is not None:
        variances = np.ones(len(features)) if options.per_unit else data.std**2
        return features, data, variances / options.prior_sigma**2, []
    collinear = dependent(data)
    features, notices = terms.without_collinear(features, collinear)
    return features, data.without(collinear), None, notices


def estimates_of(
    features: Sequence[Feature],
    data: Design,
    weights: Floats,
    hessian: Floats | None,
    gram: Floats | None,
    tested: bool,
    classes: tuple[str, ...] = (),
) -> Estimates:
    """Return the coefficients of (..., 1 + terms) weights. `gram` is the overlap's, at a limit.

    Without a Hessian they have no standard errors.
    """
    uncentring = uncertainty.uncentring(data.centre, len(classes) or 1)
    errors, finite = np.full(weights.size, np.nan), np.ones(weights.size, bool)
    if hessian is not None:
        errors, finite = uncertainty.standard_errors(hessian, uncentring, gram)
    values = np.where(finite, uncentring @ weights.ravel(), np.nan).reshape(weights.shape)
    values[np.abs(values) * data.max_abs < _ROUNDING] = 0
    titles = (CONSTANT, *(each.term.name for each in features))
    return Estimates(titles, values, errors.reshape(weights.shape), tested=tested, classes=classes)


def unsettled(found: newton.Fit) -> list[Notice]:
    return [] if found.converged or found.separation else [_UNSETTLED]


def separated(model: LogOddsModel, kind: Separation, cause: str) -> Notice:
    """Say that there is no finite fit, which columns are to blame, and what still holds.

    `cause` is a sentence for partial separation; for complete, it is what `alone` gives.
    """
    by = f" {cause}" if cause else ""
    text = f"The classes are separable{by}, so there is no finite ML fit: steeper is always better."
    if kind == "partial":
        lost = np.isnan(model.coefficients)
        keys = {t.column for t, gone in zip(model.terms, lost.T[1:], strict=True) if gone.any()}
        blamed = [field for field in model.schema.inputs if field.key in keys]
        every = len(blamed) == len(model.schema.inputs) > 1  # which singles none out
        by = f" by {names(blamed)}" if blamed and not (every and cause) else ""
        rest = " The coefficients that are given are finite, and hold in the limit."
        text = (
            f"The classes are partly separable{by}, so there is no finite ML fit: steeper is "
            f"always better.{cause}{'' if lost.all() else rest}"
        )
    return Notice(text, "fit", warning=True, advice="The MAP fit is finite: use that instead.")


def alone(features: Sequence[Feature], marked: Bools) -> str:
    """Name, as "by … alone", any terms that each part the marked (rows,) from the rest."""

    def parts(values: Floats) -> bool:
        inside, outside = values[marked], values[~marked]
        return bool(inside.min() > outside.max() or inside.max() < outside.min())

    both = marked.any() and not marked.all()  # a fold may lack one side
    found = [each.term for each in features if both and parts(each.values)]
    return f"by {names(found, 'or')} alone" if found else ""


def _one_sided(dataset: Dataset, is_positive: Bools) -> str:
    """Name any values of categories whose rows are all on one side."""
    pure = []
    for column in dataset.inputs:
        if column.kind == "category":
            codes = dataset.values(column)
            rows, positives = np.bincount(codes), np.bincount(codes, is_positive)
            alone = np.flatnonzero((rows > 0) & ((positives == 0) | (positives == rows)))
            pure += [words.quoted(f"{column.name} = {column.levels[code]}") for code in alone]
    return f" Values found in just one class: {words.listed(pure, 2)}." if pure else ""
