"""A mixture over any measurements, categories and text, fitted by EM."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayesgui import words
from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.data.table import Column, numbers
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.omissions import row_notices, which_rows
from bayesgui.datasets.schema import Field
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.learners.model import FittedModel, Probabilities
from bayesgui.maths.em.families import FAMILIES, Family, FamilyName
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations, Scales, observe
from bayesgui.maths.em.outcomes import Outcomes, tally
from bayesgui.maths.em.outliers import gross_outliers
from bayesgui.maths.em.profiles import IMPOSSIBLE
from bayesgui.maths.em.rows import Rows, log_densities, visit_rows
from bayesgui.maths.em.run import Stopping, Trace
from bayesgui.maths.em.search import MOST_COMPONENTS, RESTARTS, Scope, Search
from bayesgui.maths.em.starts import MOST_COVARIANCE_ENTRIES, Starts
from bayesgui.maths.naive_bayes.bags import Bags, bag
from bayesgui.maths.naive_bayes.features import Feature
from bayesgui.notices import Notice

NEEDS = Needs(
    "EM",
    inputs=("number", "category", "text"),
    preferred="number",
    categories_up_to=2,
    offers_categories=True,
    holes=True,
)
NEEDS_COMPLETE_ROWS = replace(NEEDS, holes=False)
MOST_ITERATIONS, MOST_RESTARTS = 100_000, 1000
NOISE = "0"  # its number among the components, as in mclust
LOG_DENSITY = "log density"
_FURTHEST = 1e80  # standard deviations; a square beyond this could overflow


@dataclass(frozen=True)
class Options:
    k: int | None = 2  # None takes the lowest BIC, up to `most_k`
    covariance: FamilyName | None = None  # None is full, or every family if BIC chooses
    noise: bool = False
    most_k: int | None = None  # None goes on while the largest k wins
    restarts: int = RESTARTS
    seed: int = 0
    tolerance: float = Stopping.tolerance
    most_iterations: int = Stopping.most_iterations

    @property
    def scope(self) -> Scope:
        names = [self.covariance or "full"] if self.covariance or self.k else FAMILIES
        families = tuple(replace(FAMILIES[name], noise=self.noise) for name in names)
        stopping = Stopping(self.tolerance, self.most_iterations)
        return Scope(families, self.k, self.most_k, stopping, self.restarts, self.seed)


@dataclass(frozen=True, eq=False)
class Memberships(Probabilities):
    """Responsibilities, whose classes are the components' numbers from 1. Noise is 0, and last."""

    def columns(self, label: Field | None) -> list[Column]:
        names = ["noise" if name == NOISE else f"component {name}" for name in self.classes]
        each = zip(names, self.probabilities, strict=True)
        return [
            numbers("component", np.array([*map(int, self.classes), np.nan])[self.chosen]),
            *(numbers(f"P({name})", row) for name, row in each),
        ]

    def plain(self) -> dict[str, object]:
        labels = np.array([*map(int, self.classes), None], object)[self.chosen]
        return {"labels": labels, "probabilities": self.probabilities.T}

    def remarks(self) -> list[Notice]:
        text = f"Components tie, and the first is given, in {which_rows(self.ties)}."
        return [Notice(text, "fit")] if self.ties.any() else []


@dataclass(frozen=True, eq=False)
class MixtureModel(FittedModel):
    """The parameters at one iteration of a run, and how well they fit the rows."""

    mixture: Mixture
    scales: Scales
    rows: int
    log_likelihood: float
    iterations: int
    converged: bool
    vocabularies: tuple[Mapping[str, int] | None, ...]  # of the categories and text, for the text

    @property
    def classes(self) -> tuple[str, ...]:
        """Return the label's classes, if some rows' were known."""
        return self.mixture.names

    @property
    def bic(self) -> float:
        return self.mixture.bic(self.log_likelihood, self.rows)

    def profiles(self) -> dict[str, dict[str, Floats]]:
        """Return, by column and then by value or word, its (k,) probabilities."""
        found, profiles = {}, self.mixture.profiles
        fields = (field for field in self.schema.inputs if field.kind != "number")
        parts = profiles.vocabulary.parts if profiles else ()
        for field, known, part in zip(fields, self.vocabularies, parts, strict=True):
            assert profiles is not None
            values = (
                known or field.levels,
                profiles.probabilities.T[part],
                profiles.vocabulary.seen[part],
            )
            found[field.name] = {value: p for value, p, seen in zip(*values, strict=True) if seen}
        return found

    def predict(self, inputs: Sequence[Column]) -> Probabilities:
        count, scales, profiles = len(inputs[0].values), self.scales, self.mixture.profiles
        values = np.reshape([column.values for column in measured(inputs)], (-1, count))
        blank = np.logical_and.reduce([column.missing for column in inputs])
        reach = _FURTHEST * scales.spread[:, None]
        far = (np.abs(values - scales.centre[:, None]) > reach).any(axis=0)
        rows, outcomes = np.flatnonzero(~blank & ~far), None
        if profiles:
            each = zip(counted(inputs), self.vocabularies, strict=True)
            features = tuple(
                _feature(column, rows, None if known is None else bag(column.levels, known))
                for column, known in each
            )
            outcomes = Outcomes(profiles.vocabulary, features, len(rows))
        data = scales.observe(values if len(rows) == count else values[:, rows], outcomes)
        found = self.memberships(data, rows, count)
        impossible = np.isnan(found.probabilities[0]) & ~blank & ~far
        notices = (
            *row_notices(blank, "no value in any fitted column", "match"),
            *row_notices(far, "too extreme to compute with", "match"),
            *row_notices(impossible, "impossible in every component", "match"),
        )
        return replace(found, notices=notices)

    def memberships(self, data: Observations, rows: Ints, count: int) -> Probabilities:
        """Answer for a table of `count` rows, of which `data` holds `rows`. The rest get NaN."""
        classes = [str(index + 1) for index in range(len(self.mixture.weights))]
        classes += [NOISE] if self.mixture.family.noise else []
        found, logs = np.full((len(classes), count), np.nan), np.full(count, np.nan)

        def visit(block: Rows, responsibilities: Floats, densities: Floats) -> None:
            found[:, rows[block]], logs[rows[block]] = responsibilities, densities

        visit_rows(data, self.mixture, visit)
        if data.outcomes:
            found[:, logs <= IMPOSSIBLE], logs[logs <= IMPOSSIBLE] = np.nan, -np.inf
        extra = {LOG_DENSITY: logs}
        if data.gaps is not None:
            completed = extra[f"{LOG_DENSITY} if complete"] = np.full(count, np.nan)
            completed[rows] = log_densities(data, self.mixture, completed=True)
        kind = Probabilities if self.classes else Memberships
        return kind(self.classes or tuple(classes), found, extra=extra)


def fit(dataset: Dataset, options: Options) -> tuple[MixtureModel, list[Notice]]:
    """Fit the best mixture that the search finds, and say what is doubtful about it."""
    data, scope = observations(dataset), options.scope
    end = search(Starts(data), scope).best()[0].end
    notices = [
        *degeneracies(end, data.rows, finished=True, searched=True),
        *(() if options.k else of_search(data, len(end.mixture.weights), options.most_k)),
        why_stopped(scope.stopping, end),
        *unidentified(data, end.mixture),
        *holes(data),
    ]
    if not options.noise and (found := outliers(dataset, data)):
        notices.append(found[0])
    return model_at(end, dataset, data), notices


def search(starts: Starts, scope: Scope) -> Search:
    """Begin a search, unless the rows can have none of its models."""
    if all(starts.obstacle(scope.k or 1, family) for family in scope.families):
        check_model(starts, scope.k or 1, scope.families[0])
    return Search(starts, scope)


def observations(dataset: Dataset) -> Observations:
    """Lay the dataset's inputs out for the E step."""
    features = features_of(dataset)
    outcomes = tally(features, len(dataset.rows)) if features else None
    return observe([dataset.values(column) for column in measured(dataset.inputs)], outcomes)


def measured(inputs: Sequence[Column]) -> tuple[Column, ...]:
    """Return the inputs that the Gaussians cover."""
    return tuple(column for column in inputs if column.kind == "number")


def counted(inputs: Sequence[Column]) -> tuple[Column, ...]:
    """Return the inputs that the profiles cover."""
    return tuple(column for column in inputs if column.kind != "number")


def features_of(dataset: Dataset) -> list[Feature]:
    """Encode the categories and text of the dataset's rows."""
    found = []
    for column in counted(dataset.inputs):
        bags = bag(column.levels) if column.kind == "text" else None
        found.append(_feature(column, dataset.rows, bags))
        if bags and not np.append(np.diff(bags.starts), 0)[found[-1].values].any():
            name = words.quoted(column.name)
            raise InputError(f"There is no word of two letters in {name}. Leave it out.")
    return found


def _feature(column: Column, rows: Ints, bags: Bags | None) -> Feature:
    return Feature(column.values[rows], 0 if bags else len(column.levels), bags)


def check_model(starts: Starts, k: int, family: Family) -> None:
    """Refuse a model that the rows cannot have, and say what to try."""
    match starts.obstacle(k, family):
        case "rows":
            distinct = len(starts.data.distinct(k))
            raise InputError(
                f"There are only {distinct} distinct rows, too few for {k} components; "
                f"choose {distinct} or fewer."
            )
        case "entries":
            raise InputError(
                f"{words.counted(k, 'covariance')} of {starts.data.columns:,} columns would pass "
                f"the limit of {MOST_COVARIANCE_ENTRIES:,} entries; choose diagonal covariance or "
                "fewer columns."
            )
        case "profiles":
            raise InputError(
                f"{words.counted(k, 'component')} would have more than {MOST_COVARIANCE_ENTRIES:,} "
                "probabilities of values and words; choose fewer components or columns."
            )
        case "scales":
            raise InputError(
                "The columns' scales are too unlike for this covariance; choose full, tied or "
                "diagonal."
            )


def model_at(run: Trace[Mixture], dataset: Dataset, data: Observations) -> MixtureModel:
    """Return the model of the run's iteration. It predicts incomplete rows, whatever it saw."""
    converged = run.reason == "converged" and run.iteration == len(run.log_likelihoods) - 1
    schema = replace(dataset.schema, holes=True)
    features = data.outcomes.features if data.outcomes else ()
    vocabularies = tuple(each.bags.vocabulary if each.bags else None for each in features)
    figures = data.rows, run.log_likelihood, run.iteration, converged
    return MixtureModel(schema, run.mixture, data.scales, *figures, vocabularies)


def unidentified(data: Observations, mixture: Mixture) -> Iterator[Notice]:
    """Say so if the categories cannot tell this model's parameters apart."""
    k = len(mixture.weights)
    if data.outcomes and k > 1 and not mixture.names and not data.identifies(k, mixture.family):
        cells = int(data.outcomes.vocabulary.cells)
        text = (
            f"The model has {mixture.free_parameters:,} parameters, but a table of {cells:,} "
            f"patterns can identify only {cells - 1:,}, so other profiles fit just as well."
        )
        yield Notice(text, "fit", warning=True, advice="Use fewer components or more columns.")


def holes(data: Observations) -> Iterator[Notice]:
    """Say how many incomplete rows are in the fit, if any are."""
    if data.patterns is not None:
        rows = words.counted(data.rows - len(data.patterns.complete_rows), "incomplete row")
        cells = words.counted(data.missing_cells, "missing cell")
        yield Notice(f"{rows} kept, with {cells} as hidden variables.", "data")


def outliers(dataset: Dataset, data: Observations) -> tuple[Notice, Ints] | None:
    """Name the gross outliers, if there are any, and return their rows in the table."""
    found = gross_outliers(data)
    if not found:
        return None
    columns = measured(dataset.inputs)
    cells = dict.fromkeys((int(dataset.rows[place]), columns[index]) for place, index in found)
    named = (
        f"row {row + 1:,} ({words.quoted(column.name)} is {column.cell(row)})"
        for row, column in cells
    )
    text = (
        f"Far from all the other rows, and bending the fit: {words.listed(named, 3, len(cells))}."
    )
    return Notice(text, "fit", warning=True), np.unique([row for row, _ in cells])


def of_search(data: Observations, k: int, most_k: int | None) -> Iterator[Notice]:
    """Say what is doubtful about the number of components that BIC chose."""
    if data.outcomes and data.outcomes.vocabulary.has_text:
        text = (
            "BIC charges each component for every word, so on text it keeps few. Choose the "
            "number yourself to see finer subjects."
        )
        yield Notice(text, "fit")
    if k > 1 and k == (most_k or MOST_COMPONENTS):
        text = f"The largest k allowed, {k}, has won, so more components may fit better."
        yield Notice(text, "fit", warning=True)


def degeneracies(
    run: Trace[Mixture], rows: int, finished: bool, searched: bool
) -> Iterator[Notice]:
    """Name the components that rest on the floor, have almost no rows, or are identical."""
    mixture, floored = run.mixture, run.mixture.shapes.floored
    if floored.any():
        sequel = "Try another start, fewer components, or leaving out a column."
        if mixture.names:
            sequel = "Show more labels, or leave out a column."
        elif searched:
            sequel = "The search allowed for that."
        text = (
            f"The variance floor is reached, or nearly, by {_components(floored)}: the rows there "
            f"share a value or lie in a flat plane, so the likelihood flatters the fit. {sequel}"
        )
        yield Notice(text, "fit", warning=not searched)
    if run.iteration and (starved := mixture.collapsed(rows) & ~floored).any():
        text = f"Almost no rows belong to {_components(starved)}."
        advice = "Drag the centre to some points." if mixture.means.size else "Try a new start."
        yield Notice(text, "fit", warning=True, advice=advice)
    if not mixture.names and (twins := mixture.twins(0.01 if finished else 1e-9)).any():
        notice = identical(_components(twins).capitalize())
        yield notice if mixture.means.size else replace(notice, advice="Try a new start.")


def identical(which: str) -> Notice:
    text = f"{which} are identical, so they share every row alike and EM cannot part them."
    return Notice(text, "fit", warning=True, advice="Move one of them.")


def why_stopped(stopping: Stopping, run: Trace[Any]) -> Notice:
    if run.reason == "converged":
        text = (
            f"Converged at iteration {run.iteration:,}: the log-likelihood gained less than "
            f"{words.number(stopping.tolerance, 1)} per row."
        )
        return Notice(text, "convergence")
    scores = run.log_likelihoods
    text = (
        f"Stopped at the limit of {words.counted(stopping.most_iterations, 'iteration')}; the last "
        f"gained {words.number(scores[-1] - scores[-2])}. Raise the limit to go on."
    )
    return Notice(text, "convergence", warning=stopping.tolerance > 0)


def _components(which: Bools) -> str:
    indices = (np.flatnonzero(which) + 1).tolist()
    return f"{'components' if len(indices) > 1 else 'component'} {words.listed(indices)}"
