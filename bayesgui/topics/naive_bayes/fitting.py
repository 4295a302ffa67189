"""From a spec and a table to a fitted classifier. Each stage remembers its last answer."""

import dataclasses
import math

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset, dataset_of
from bayesgui.errors import InputError
from bayesgui.learners import naive_bayes as learner
from bayesgui.learners.costs import Costs
from bayesgui.learners.naive_bayes import Fit, NaiveBayesModel, Options
from bayesgui.maths.naive_bayes.bags import bag
from bayesgui.maths.naive_bayes.categorical import CategoryCounts
from bayesgui.topics.naive_bayes.spec import NaiveSpec

_bags = remembered(4)(bag)


def fit_of(spec: NaiveSpec, table: Table) -> Fit:
    """Return the spec's fit: the same object while only the view changes."""
    return _with_costs(dataset_of(table, spec.data, learner.NEEDS), spec.options, spec.class_costs)


@remembered()
def fit_to(dataset: Dataset, options: Options) -> Fit:
    """Fit to a dataset. The priors go on last, so that dragging one counts no row again."""
    fit = _fit_likelihoods(dataset, dataclasses.replace(options, priors="data"))
    return dataclasses.replace(fit, model=fit.model.with_priors(options.priors))


def smoothing_name(options: Options) -> str:
    names = {"none": "no smoothing", "laplace": "Laplace smoothing", "weka": "Weka's smoothing"}
    return names.get(options.smoothing, f"the m-estimate (m = {words.exact(options.m)})")


def with_prior(spec: NaiveSpec, model: NaiveBayesModel, index: int, prior: float) -> NaiveSpec:
    """Give a class this prior. The others share the rest in the proportions they had."""
    if not 0 <= prior <= 1:
        raise InputError("A prior must be from 0 to 1.")
    others = np.delete(model.priors, index)
    others = others / others.sum() if others.any() else np.full(len(others), 1 / len(others))
    priors = (float(f"{p:.12g}") for p in np.insert(others * (1 - prior), index, prior))
    return replace(spec, priors="typed", weights=tuple(zip(model.classes, priors, strict=True)))


def parameters(model: NaiveBayesModel) -> tuple[int, int] | None:
    """Count the free parameters of a model of categories alone, and those of a full joint table."""
    sizes = [factor.values for factor in model.factors if isinstance(factor, CategoryCounts)]
    if len(sizes) < len(model.factors):
        return None
    classes = len(model.classes)
    return classes - 1 + classes * (sum(sizes) - len(sizes)), classes * math.prod(sizes) - 1


@remembered()
def _with_costs(dataset: Dataset, options: Options, costs: Costs) -> Fit:
    fit = fit_to(dataset, options)
    return dataclasses.replace(fit, model=fit.model.with_costs(costs)) if costs else fit


@remembered()
def _fit_likelihoods(dataset: Dataset, options: Options) -> Fit:
    fit = learner.fit_encoded(learner.encode(dataset, options.stop_words, _bags), options)
    return dataclasses.replace(fit, notices=(*fit.notices, *dataset.notices))
