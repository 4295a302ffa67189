"""The fit behind every mode that has inputs, remembered so that a change of view never refits."""

from dataclasses import dataclass, replace

from bayesgui import words
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset, dataset_of
from bayesgui.errors import InputError
from bayesgui.learners import logistic
from bayesgui.learners.logistic import Fit, LogisticModel
from bayesgui.protocol.topic import Result
from bayesgui.topics.cross_entropy.labels import BinaryLabels
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

ONE_INPUT = replace(logistic.NEEDS, single=True, preferred="number")


@dataclass(frozen=True, eq=False, kw_only=True)
class FitResult(Result[CrossEntropySpec]):
    dataset: Dataset
    model: LogisticModel | None  # None if there is no finite fit
    fit: Fit
    labels: BinaryLabels

    def fitted(self) -> LogisticModel:
        if self.model is None:
            raise InputError("There is no finite ML fit to apply. Use the MAP fit.")
        return self.model


@remembered()
def fit_of(dataset: Dataset, options: logistic.Options) -> tuple[Fit, BinaryLabels]:
    """Return the fit, and its labels as they are drawn."""
    fit = logistic.fit(dataset, options)
    return fit, BinaryLabels(dataset, fit.is_positive)


def fit_one_input(spec: CrossEntropySpec, table: Table) -> tuple[Fit, BinaryLabels]:
    """Return the same for a mode that takes one term."""
    dataset = dataset_of(table, spec.data, ONE_INPUT)
    (field,) = dataset.schema.inputs
    if len(field.levels) - len(field.unseen) > 2:
        raise InputError(
            f"{words.quoted(field.name)} has more than two categories, so it is more than one "
            "input. Choose the mode for several inputs."
        )
    return fit_of(dataset, spec.options)
