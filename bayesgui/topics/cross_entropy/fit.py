"""The fit behind every mode that has inputs, remembered so that a change of view never refits."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayesgui import words
from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset, dataset_of
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.learners import logistic, softmax
from bayesgui.learners.logistic import Fit, LogisticModel, LogOddsFit, LogOddsModel
from bayesgui.learners.model import FittedModel
from bayesgui.protocol.axes import plotted
from bayesgui.protocol.coefficients import Effects, effects_of
from bayesgui.protocol.topic import Result
from bayesgui.topics.cross_entropy.labels import BinaryLabels
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

ONE_INPUT = replace(logistic.NEEDS, single=True, preferred="number")
BINS = 20  # of a histogram of probabilities
DEEPEST = 0.22  # the opacity of certainty on a map


@dataclass(frozen=True, eq=False, kw_only=True)
class LogOddsResult(Result[CrossEntropySpec]):
    """A logistic or softmax fit, whichever picture shows it."""

    dataset: Dataset
    model: LogOddsModel | None  # None if the classes are wholly separable
    fit: LogOddsFit[LogOddsModel]

    def fitted(self) -> FittedModel:
        if self.model is None:
            raise InputError("There is no finite ML fit to apply. Use the MAP fit.")
        return super().fitted()

    @cached_property
    def effects(self) -> Effects:
        return effects_of(self.fit.model.estimates, self.fit.features)

    def reading(self) -> list[str]:
        """Say in words what the surest slope's odds ratio means, and what the intervals are."""
        model, estimates = self.fit.model, self.fit.model.estimates
        ratios = np.atleast_2d(estimates.odds_ratios)[:, 1:]
        z_scores = np.atleast_2d(np.abs(estimates.values) / estimates.standard_errors)[:, 1:]
        if np.isnan(z_scores).all():
            return ["No slope has a finite value and a standard error. A prior gives both."]
        row, place = np.unravel_index(np.nanargmax(z_scores), z_scores.shape)
        term, (first, *later) = model.terms[place], map(words.quoted, model.classes)
        unit = "day" if term.dated else "unit"
        change = f"One more {unit} of" if term.code is None else "Having"
        example = (
            f"{change} {words.quoted(term.name)} multiplies the odds of {later[row]} against "
            f"{first} by {words.number(ratios[row, place])}, with any other inputs held still."
        )
        if not estimates.tested:
            return [
                example,
                "The intervals are those of a Gaussian fitted at the posterior's peak.",
            ]
        return [example, "An odds ratio whose interval holds 1 may be no effect at all."]


@dataclass(frozen=True, eq=False, kw_only=True)
class FitResult(LogOddsResult):
    """A logistic fit, which sets one class against the rest."""

    model: LogisticModel | None
    fit: Fit
    labels: BinaryLabels


def several_inputs(spec: CrossEntropySpec) -> Needs:
    return logistic.NEEDS if spec.pooled else softmax.NEEDS


def axis_choices(fit: LogOddsFit[LogOddsModel]) -> dict[str, str]:
    """Return the terms' names by key, numbers first, since a 0/1 axis piles the points up.

    Under softmax the two that move the scores most lead, so that the regions show in the slice.
    """
    terms = list(fit.model.terms)
    if fit.model.estimates.classes and len(terms) > 2:
        slopes = np.insert(fit.model.weights[:, 1:], 0, 0, axis=0)
        reach = np.ptp(slopes, axis=0) * fit.design.std * [term.code is None for term in terms]
        leading = {terms[place] for place in np.argsort(-reach, kind="stable")[:2]}
        terms.sort(key=lambda term: term not in leading)
    terms.sort(key=lambda term: term.code is not None)
    return {term.key: term.name for term in terms}


def sliced(spec: CrossEntropySpec, fit: LogOddsFit[LogOddsModel]) -> tuple[list[int], Floats]:
    """Return the places of the plotted terms, and the (...) log-odds at their centre.

    The other terms are held at their means.
    """
    keys, weights = [term.key for term in fit.model.terms], fit.model.weights
    places = [keys.index(key) for key in plotted(tuple(axis_choices(fit)), spec.across, spec.up)]
    held = fit.typical - fit.design.centre
    held[places] = 0
    return places, weights @ np.append(1, held)


def histogram(probabilities: Floats, labels: Ints | Bools, classes: int) -> Ints:
    """Count the rows by their (rows,) labels and probabilities, as (classes, BINS)."""
    bins = (probabilities * BINS).astype(np.intp).clip(max=BINS - 1)
    bins += BINS * labels.astype(np.intp)
    return np.bincount(bins, minlength=classes * BINS).reshape(classes, BINS)


@remembered()
def fit_of(dataset: Dataset, options: logistic.Options) -> tuple[Fit, BinaryLabels]:
    """Return the fit, and its labels as they are drawn."""
    fit = logistic.fit(dataset, options)
    return fit, BinaryLabels(dataset, fit.is_positive)


def fit_one_input(spec: CrossEntropySpec, table: Table) -> tuple[Fit, BinaryLabels]:
    """Return the fit and its labels for a mode that takes one term, or refuse a wider input."""
    dataset = dataset_of(table, spec.data, ONE_INPUT)
    (field,) = dataset.schema.inputs
    if len(field.levels) - len(field.unseen) > 2:
        raise InputError(
            f"{words.quoted(field.name)} has more than two categories, so it is more than one "
            "input. Choose the mode for several inputs."
        )
    return fit_of(dataset, spec.options)
