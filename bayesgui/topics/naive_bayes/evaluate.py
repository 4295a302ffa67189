"""Naive Bayes in the shared evaluation."""

from dataclasses import replace
from typing import Any

from bayesgui.data.table import Table
from bayesgui.datasets.dataset import dataset_of
from bayesgui.evaluation import mode
from bayesgui.evaluation.learner import Learner
from bayesgui.learners.naive_bayes import NEEDS
from bayesgui.notices import Notice
from bayesgui.protocol.report import Report
from bayesgui.topics.naive_bayes.fitting import fit_of, fit_to
from bayesgui.topics.naive_bayes.result import class_listing, exports, settings
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.topics.naive_bayes.working import rule

_ZEROS = Notice("A row has no prediction when every class scores zero. Try smoothing.")


def evaluate(spec: NaiveSpec, table: Table) -> mode.Evaluation[Any]:
    """Test the model, and add its classes, its counts and its rule to the report."""
    dataset, fit = dataset_of(table, spec.data, NEEDS), fit_of(spec, table)
    learner = Learner(fit_to, spec.options, tuple(settings(spec, dataset)))
    found = mode.evaluate(spec, dataset, learner)

    def about() -> Report:
        tables = [class_listing(fit.model), *exports(fit)]
        return Report("", (), (), tables, lambda: rule(fit, range(len(dataset.inputs))))

    zeros = [_ZEROS] if found.scores.score.confusion.undefined else []
    return replace(found, notices=(*zeros, *found.notices), about=about)
