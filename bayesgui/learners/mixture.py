"""A mixture over any measurements, categories and text, fitted by EM."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.data.table import Column, numbers
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.omissions import row_notices, which_rows
from bayesgui.datasets.schema import Field
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.learners.mixture_notices import (
    degeneracies,
    holes,
    of_search,
    outliers,
    unidentified,
    why_stopped,
)
from bayesgui.learners.model import FittedModel, Probabilities
from bayesgui.maths.em.families import FAMILIES, Family, FamilyName
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations, Scales, observe
from bayesgui.maths.em.outcomes import Outcomes, tally
from bayesgui.maths.em.profiles import IMPOSSIBLE
from bayesgui.maths.em.rows import Rows, log_densities, visit_rows
from bayesgui.maths.em.run import Stopping, Trace
from bayesgui.maths.em.search import RESTARTS, Scope, Search
from bayesgui.maths.em.starts import MOST_COVARIANCE_ENTRIES, Starts
from bayesgui.maths.naive_bayes.bags import Bags, bag
from bayesgui.maths.naive_bayes.features import Feature
from bayesgui.notices import Notice

NEEDS = Needs(
    "EM",
    inputs=("number", "category", "text"),
    preferred="number",
    categories_up_to=2,
    lone_numbers=True,  # since one category is never a mixture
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
        far = np.logical_or.reduce(np.abs(values - scales.centre[:, None]) > reach)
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
        notices = [
            *row_notices(blank, "no value in any fitted column", "match"),
            *row_notices(far, "too extreme to compute with", "match"),
        ]
        if profiles and (impossible := np.isnan(found.probabilities[0]) & ~blank & ~far).any():
            smoothed = profiles.smoothed(self.rows * self.mixture.weights)
            lenient = replace(self, mixture=replace(self.mixture, profiles=smoothed))
            answers = lenient.memberships(data, rows, count).probabilities
            found = replace(found, probabilities=np.where(impossible, answers, found.probabilities))
            text = (
                f"Every component rules out a value of {which_rows(impossible)}, so there each "
                "count is raised by one, by Laplace's rule."
            )
            notices.append(Notice(text, "match"))
        return replace(found, notices=tuple(notices))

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
    check_measured(data, options.covariance, options.noise)
    winner, standings = search(Starts(data), scope).best()
    end, tried = winner.end, max((standing.k for standing in standings), default=0)
    notices = [
        *degeneracies(end, data.rows, finished=True, searched=True),
        *(() if options.k else of_search(dataset, data, winner.k, tried, options.most_k)),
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
    features, levels = features_of(dataset), [column.levels for column in counted(dataset.inputs)]
    outcomes = tally(features, levels, len(dataset.rows)) if features else None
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


def check_measured(data: Observations, covariance: FamilyName | None, noise: bool) -> None:
    """Refuse a family or noise that was asked for, if there is no measurement for it."""
    if not data.columns and (covariance or noise):
        raise InputError(
            f"{'Noise' if noise else 'A covariance'} needs a measurement, and only categories or "
            "text are fitted."
        )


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
