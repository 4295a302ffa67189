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
from bayesgui.maths.em.rows import Rows, log_densities, visit_rows
from bayesgui.maths.em.run import Stopping, Trace
from bayesgui.maths.em.search import RESTARTS, Search, models_up_to
from bayesgui.maths.em.starts import MOST_COVARIANCE_ENTRIES, Starts
from bayesgui.notices import Notice

NEEDS = Needs("EM", inputs=("number",), holes=True)
NEEDS_COMPLETE_ROWS = replace(NEEDS, holes=False)
MOST_COMPONENTS, MOST_ITERATIONS, MOST_RESTARTS = 64, 100_000, 1000
LOG_DENSITY = "log density"
_FURTHEST = 1e80  # standard deviations; a square beyond this could overflow


@dataclass(frozen=True)
class Options:
    k: int | None = 2  # None takes the lowest BIC, up to `most_k`
    covariance: FamilyName | None = None  # None is full, or every family if BIC chooses
    most_k: int = 9
    restarts: int = RESTARTS
    seed: int = 0
    tolerance: float = Stopping.tolerance
    most_iterations: int = Stopping.most_iterations

    @property
    def families(self) -> tuple[FamilyName, ...]:
        if self.covariance:
            return (self.covariance,)
        return tuple(FAMILIES) if self.k is None else ("full",)


@dataclass(frozen=True, eq=False)
class Memberships(Probabilities):
    """Responsibilities, whose classes are the components' numbers from 1."""

    def columns(self, label: Field | None) -> list[Column]:
        each = zip(self.classes, self.probabilities, strict=True)
        return [
            numbers("component", np.where(self.chosen < 0, np.nan, self.chosen + 1)),
            *(numbers(f"P(component {name})", row) for name, row in each),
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
        k = len(self.mixture.weights)
        found, logs = np.full((k, count), np.nan), np.full(count, np.nan)

        def visit(block: Rows, responsibilities: Floats, densities: Floats) -> None:
            found[:, rows[block]], logs[rows[block]] = responsibilities, densities

        visit_rows(data, self.mixture, visit)
        extra = {LOG_DENSITY: logs}
        if data.gaps is not None:
            completed = extra[f"{LOG_DENSITY} if complete"] = np.full(count, np.nan)
            completed[rows] = log_densities(data, self.mixture, completed=True)
        return Memberships(tuple(str(index + 1) for index in range(k)), found, extra=extra)


def fit(dataset: Dataset, options: Options) -> tuple[GaussianMixture, list[Notice]]:
    """Fit the best mixture that the search finds, and say what is doubtful about it."""
    data, stopping = observations(dataset), Stopping(options.tolerance, options.most_iterations)
    search = Search(Starts(data), stopping, options.restarts, options.seed)
    best, k, family = None, options.k or 1, FAMILIES[options.families[0]]
    if options.k is None:
        best = search.best_model(models_up_to(options.most_k, options.families))
    if best is None:
        check_model(search.starts, k, family)
        best = search.best_run(k, family)
    end = best.end
    notices = [*degeneracies(end, data.rows, True), why_stopped(stopping, end), *holes(data)]
    return model_at(end, dataset, data), notices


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
                "The columns' scales are too unlike to share one variance; choose another "
                "covariance."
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


def degeneracies(run: Trace[Mixture], rows: int, finished: bool) -> Iterator[Notice]:
    """Name the components that rest on the floor, have almost no rows, or are identical."""
    mixture, floored = run.mixture, run.mixture.shapes.floored
    if floored.any():
        text = (
            f"The variance floor is reached, or nearly, by {_components(floored)}: the rows there "
            "share a value or lie in a flat plane, so the likelihood flatters the fit. Try another "
            "start, fewer components, or leaving out a column."
        )
        yield Notice(text, "fit", warning=True)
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
