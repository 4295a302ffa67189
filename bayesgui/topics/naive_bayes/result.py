"""What the results and reports of every mode share."""

from dataclasses import dataclass

from bayesgui import words
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset
from bayesgui.evaluation import costs
from bayesgui.learners.naive_bayes import Fit, NaiveBayesModel
from bayesgui.protocol.report import Fact, Listing, Report, Working, out_of, tabulated
from bayesgui.protocol.topic import Result
from bayesgui.topics.naive_bayes import counts
from bayesgui.topics.naive_bayes.fitting import fit_of, smoothing_name
from bayesgui.topics.naive_bayes.spec import NaiveSpec

_PRIORS = {"data": "from the data", "uniform": "uniform", "typed": "as given"}


@dataclass(frozen=True, eq=False, kw_only=True)
class NaiveResult(Result[NaiveSpec]):
    """A fit, to which each mode adds. On its own it is what the command reports."""

    dataset: Dataset
    model: NaiveBayesModel
    fit: Fit

    def describe(self) -> Report:
        right = Fact("Training rows right", *out_of(self.fit.correct, len(self.dataset.rows)))
        tables = [class_listing(self.model), *exports(self.fit)]
        return Report("What did it learn?", self.settings(), [right], tables)

    def settings(self) -> list[Fact]:
        """Return the givens that say which model this is, and how it decides."""
        return [
            *settings(self.spec, self.dataset),
            *costs.givens(self.spec.class_costs, self.model.classes),
        ]


def exports(fit: Fit) -> list[Listing]:
    """Return the tables that are offered as CSV."""

    def predictions() -> Table:
        return fit.predictions.beside(fit.dataset.table, fit.model.schema)

    return [
        Listing("predictions", predictions, None, exported=True),
        Listing("counts", lambda: counts.exported(fit), None, exported=True),
    ]


def settings(spec: NaiveSpec, dataset: Dataset) -> list[Fact]:
    """Return the givens that say which model this is."""
    kinds = {column.kind for column in dataset.inputs}
    facts = [Fact("Priors", _PRIORS[spec.priors])]
    if kinds != {"number"} or spec.smoothing == "weka":
        facts.append(Fact("Counts", f"with {smoothing_name(spec.options)}"))
    if "number" in kinds:
        facts.append(Fact("Numbers", "a maximum-likelihood Gaussian for each class"))
    if "text" in kinds:
        parts = [spec.text.replace("bernoulli", "Bernoulli")]
        parts += ["without stop words"] if spec.stop_words else []
        parts += [f"words of {spec.least_count:,} texts or more"] if spec.least_count > 1 else []
        facts.append(Fact("Text", ", ".join(parts)))
    return facts


def class_listing(model: NaiveBayesModel) -> Listing:
    columns = ("class", model.classes), ("rows", model.sizes), ("prior", model.priors)
    return Listing(
        "classes", lambda: tabulated("classes", *columns), formats={"prior": words.number}
    )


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
