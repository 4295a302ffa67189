"""What the results and reports of every mode share."""

from dataclasses import dataclass

from bayesgui import words
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset
from bayesgui.learners.naive_bayes import NaiveBayesModel
from bayesgui.protocol.report import Fact, Listing, Report, Working, tabulated
from bayesgui.protocol.topic import Result
from bayesgui.topics.naive_bayes import counts
from bayesgui.topics.naive_bayes.fitting import Fit, fit_of, smoothing_name
from bayesgui.topics.naive_bayes.spec import NaiveSpec

_PRIORS = {"data": "from the data", "uniform": "uniform", "typed": "as given"}


@dataclass(frozen=True, eq=False, kw_only=True)
class NaiveResult(Result[NaiveSpec]):
    """On its own this reports the fit and nothing more, as the command does."""

    dataset: Dataset
    model: NaiveBayesModel
    fit: Fit

    def describe(self) -> Report:
        right = Fact("Training rows right", *out_of(self.fit.correct, len(self.dataset.rows)))
        tables = [self.classes(), *self.exports()]
        return Report("What did it learn?", self.settings(), [right], tables)

    def settings(self) -> list[Fact]:
        """Return the givens that say which model this is."""
        kinds, options = {column.kind for column in self.dataset.inputs}, self.model.options
        facts = [Fact("Priors", _PRIORS[self.spec.priors])]
        if kinds != {"number"} or options.smoothing == "weka":
            facts.append(Fact("Counts", f"with {smoothing_name(options)}"))
        if "number" in kinds:
            facts.append(Fact("Numbers", "a maximum-likelihood Gaussian for each class"))
        if "text" in kinds:
            facts.append(Fact("Text", options.text.replace("bernoulli", "Bernoulli")))
        return facts

    def classes(self) -> Listing:
        model = self.model
        columns = ("class", model.classes), ("rows", model.sizes), ("prior", model.priors)
        formats = {"prior": words.number}
        return Listing("classes", lambda: tabulated("classes", *columns), formats=formats)

    def exports(self, *more: Listing) -> list[Listing]:
        """Return the tables that are offered as CSV, with a mode's own in the middle."""

        def predictions() -> Table:
            return self.fit.predictions.beside(self.dataset.table, self.model.schema)

        return [
            Listing("predictions", predictions, None, exported=True),
            *more,
            Listing("counts", lambda: counts.exported(self.fit), None, exported=True),
        ]


def summarise(spec: NaiveSpec, table: Table) -> NaiveResult:
    """Fit the model and score it on its own rows, whatever the spec's mode."""
    fit = fit_of(spec, table)
    working = Working("The fit", f"{fit.correct:,} of the training rows are predicted right.")
    return NaiveResult(
        spec=spec,
        working=working,
        notices=fit.notices,
        dataset=fit.dataset,
        model=fit.model,
        fit=fit,
    )


def out_of(count: int, total: int) -> tuple[int, str]:
    """Return a count as a fact's value, and as it reads: "13 of 14 (92.9%)"."""
    return count, f"{count:,} of {total:,} ({words.percent(count / total)})"
