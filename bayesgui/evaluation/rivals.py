"""The other classifiers, with their usual options, on the same rows and the same folds."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayesgui.arrays import Bools
from bayesgui.datasets.dataset import Dataset, prepare
from bayesgui.datasets.omissions import names
from bayesgui.datasets.selection import Needs, Selection
from bayesgui.errors import InputError
from bayesgui.evaluation import trials
from bayesgui.evaluation.learner import Fit, Learner
from bayesgui.evaluation.trials import Trial
from bayesgui.learners import logistic, naive_bayes, softmax, tree
from bayesgui.learners.model import FittedModel, Probabilities
from bayesgui.notices import Notice


class _Classifier(NamedTuple):
    kind: type  # of its fitted models
    needs: Needs
    learner: Learner


_CLASSIFIERS = {
    "Naive Bayes": _Classifier(
        naive_bayes.NaiveBayesModel,
        naive_bayes.NEEDS,
        Learner(naive_bayes.fit, naive_bayes.Options()),
    ),
    "Logistic regression": _Classifier(
        logistic.LogOddsModel,
        replace(softmax.NEEDS, holes=True),
        Learner(softmax.fit_to_test, logistic.Options()),
    ),
    "MDL tree": _Classifier(tree.DecisionTree, tree.NEEDS, Learner(tree.fit, tree.Options())),
}


_FILLED = Notice("A missing cell is taken to be its column's mean, or its mix of values.")


def compare(
    dataset: Dataset, selection: Selection, kind: type[FittedModel], trial: Trial
) -> tuple[str, list[tuple[str, Trial]], list[Notice]]:
    """Name this `kind` of model, and put each of the other classifiers through its trial."""
    chosen = Selection(dataset.label.key, selection.positive, dataset.keys, selection.kinds)
    ours, found, notices = "This model", [], []
    for name, rival in _CLASSIFIERS.items():
        if issubclass(kind, rival.kind):
            ours = name
            continue
        try:
            theirs = prepare(dataset.table, chosen, rival.needs)
            tried = _tried(rival.learner, theirs, dataset, trial)
        except InputError as error:
            notices.append(Notice(f"{name} is not compared. {error}"))
            continue
        found.append((name, tried))
        notices += [replace(n, text=f"{name}: {n.text}") for n in tried.notices]
        if unused := [column for column in dataset.inputs if column.key not in theirs.keys]:
            notices.append(Notice(f"{name} cannot use {names(unused, 'or')}."))
    return ours, found, notices


def _tried(learner: Learner, theirs: Dataset, ours: Dataset, trial: Trial) -> Trial:
    """Every rival takes rows with gaps, so its dataset has all of our rows."""
    shared = _among(theirs, ours)
    if not shared.all():
        theirs = theirs.subset(np.flatnonzero(shared))
    if isinstance(learner.options, logistic.Options):
        learner, fit, notices = _finite(learner, learner.options, theirs)
    else:
        fit = learner.fit(theirs, learner.options)
        notices = [notice for notice in fit.notices if notice.warning][:1]
    if trial.folds:
        tried = trials.cross_validate(theirs, learner, fit, trial.folds)
        found, notices = tried.predictions, [*notices, *tried.notices]
    else:
        found = trials.taken(fit.model.apply(trial.table), trial.rows)
    assert isinstance(found, Probabilities) and isinstance(trial.predictions, Probabilities)
    return replace(trial, predictions=_alike(found, trial.predictions), notices=tuple(notices))


def _finite(
    learner: Learner, options: logistic.Options, dataset: Dataset
) -> tuple[Learner, Fit, list[Notice]]:
    """Fit logistic regression by ML if that is finite, and otherwise by MAP, here and in folds."""
    notices = [_FILLED] if any(c.missing[dataset.rows].any() for c in dataset.inputs) else []
    fit = None if softmax.lacks_a_pairing(dataset) else softmax.fit_any(dataset, options)
    if fit is None or fit.separation:
        options, notices = softmax.with_prior(options), [softmax.STOOD_IN, *notices]
        fit = softmax.fit_any(dataset, options)
    return replace(learner, options=options), fit, notices


def _among(one: Dataset, other: Dataset) -> Bools:
    """Say which of one dataset's rows the other has too."""
    marked = np.zeros(one.table.rows, bool)
    marked[other.rows] = True
    return marked[one.rows]


def _alike(found: Probabilities, ours: Probabilities) -> Probabilities:
    """Pool a rival's classes as ours are pooled. Otherwise it keeps its order, for its ties."""
    if set(found.classes) == set(ours.classes):
        return found
    classes = ours.classes
    places = {name: place for place, name in enumerate(classes)}
    logs = np.full((len(classes), found.probabilities.shape[1]), -np.inf)
    for name, row in zip(found.classes, found.log_probabilities, strict=True):
        if (place := places.get(name, ours.pooled)) is not None:
            logs[place] = np.logaddexp(logs[place], row)
    return Probabilities(classes, np.exp(logs), ours.pooled, logs=logs)
