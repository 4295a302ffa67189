"""A mixture of Gaussians, fitted by EM."""

from collections.abc import Iterator, Sequence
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
from bayesgui.maths.em.outliers import gross_outliers
from bayesgui.maths.em.rows import Rows, log_densities, visit_rows
from bayesgui.maths.em.run import Stopping, Trace
from bayesgui.maths.em.search import MOST_COMPONENTS, RESTARTS, Scope, Search
from bayesgui.maths.em.starts import MOST_COVARIANCE_ENTRIES, Starts
from bayesgui.notices import Notice

NEEDS = Needs("EM", inputs=("number",), holes=True)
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
class GaussianMixture(FittedModel):
    """The parameters at one iteration of a run, and how well they fit the rows."""

    mixture: Mixture
    scales: Scales
    rows: int
    log_likelihood: float
    iterations: int
    converged: bool

    @property
    def bic(self) -> float:
        return self.mixture.bic(self.log_likelihood, self.rows)

    def predict(self, inputs: Sequence[Column]) -> Memberships:
        values, scales = np.array([column.values for column in inputs]), self.scales
        blank = np.isnan(values).all(axis=0)
        reach = _FURTHEST * scales.spread[:, None]
        far = (np.abs(values - scales.centre[:, None]) > reach).any(axis=0)
        rows = np.flatnonzero(~blank & ~far)
        data = scales.observe(values if len(rows) == len(blank) else values[:, rows])
        notices = (
            *row_notices(blank, "no value in any fitted column", "match"),
            *row_notices(far, "too extreme to compute with", "match"),
        )
        return replace(self.memberships(data, rows, len(blank)), notices=notices)

    def memberships(self, data: Observations, rows: Ints, count: int) -> Memberships:
        """Answer for a table of `count` rows, of which `data` holds `rows`. The rest get NaN."""
        classes = [str(index + 1) for index in range(len(self.mixture.weights))]
        classes += [NOISE] if self.mixture.family.noise else []
        found, logs = np.full((len(classes), count), np.nan), np.full(count, np.nan)

        def visit(block: Rows, responsibilities: Floats, densities: Floats) -> None:
            found[:, rows[block]], logs[rows[block]] = responsibilities, densities

        visit_rows(data, self.mixture, visit)
        extra = {LOG_DENSITY: logs}
        if data.gaps is not None:
            completed = extra[f"{LOG_DENSITY} if complete"] = np.full(count, np.nan)
            completed[rows] = log_densities(data, self.mixture, completed=True)
        return Memberships(tuple(classes), found, extra=extra)


def fit(dataset: Dataset, options: Options) -> tuple[GaussianMixture, list[Notice]]:
    """Fit the best mixture that the search finds, and say what is doubtful about it."""
    data, scope = observations(dataset), options.scope
    end = search(Starts(data), scope).best()[0].end
    notices = [
        *degeneracies(end, data.rows, finished=True, searched=True),
        *at_limit(len(end.mixture.weights), None if options.k else options.most_k),
        why_stopped(scope.stopping, end),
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
    return observe([dataset.values(column) for column in dataset.inputs])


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
        case "scales":
            raise InputError(
                "The columns' scales are too unlike for this covariance; choose full, tied or "
                "diagonal."
            )


def model_at(run: Trace[Mixture], dataset: Dataset, data: Observations) -> GaussianMixture:
    """Return the model of the run's iteration. It predicts incomplete rows, whatever it saw."""
    converged = run.reason == "converged" and run.iteration == len(run.log_likelihoods) - 1
    schema = replace(dataset.schema, holes=True)
    return GaussianMixture(
        schema, run.mixture, data.scales, data.rows, run.log_likelihood, run.iteration, converged
    )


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
    cells = dict.fromkeys((int(dataset.rows[place]), column) for place, column in found)
    named = (
        f"row {row + 1:,} ({words.quoted(dataset.inputs[column].name)} is "
        f"{dataset.inputs[column].cell(row)})"
        for row, column in cells
    )
    text = (
        f"Far from all the other rows, and bending the fit: {words.listed(named, 3, len(cells))}."
    )
    return Notice(text, "fit", warning=True), np.unique([row for row, _ in cells])


def at_limit(k: int, most_k: int | None) -> Iterator[Notice]:
    """Say so if a search's winner has as many components as it was allowed."""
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
        if searched:
            sequel = "The search allowed for that."
        text = (
            f"The variance floor is reached, or nearly, by {_components(floored)}: the rows there "
            f"share a value or lie in a flat plane, so the likelihood flatters the fit. {sequel}"
        )
        yield Notice(text, "fit", warning=not searched)
    if run.iteration and (starved := mixture.collapsed(rows) & ~floored).any():
        text = f"Almost no rows belong to {_components(starved)}."
        yield Notice(text, "fit", warning=True, advice="Drag the centre to some points.")
    if (twins := mixture.twins(0.01 if finished else 1e-9)).any():
        yield identical(_components(twins).capitalize())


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
