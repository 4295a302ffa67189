"""From a spec and a table to a run. Each stage remembers its last answer, so a step costs one."""

import math

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset, dataset_of
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.learners import mixture, semi_supervised
from bayesgui.learners.semi_supervised import PartlyLabelled
from bayesgui.maths.em.families import Family
from bayesgui.maths.em.finals import Finalist
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.run import Run, Trace
from bayesgui.maths.em.search import RESTARTS, Scope, Search
from bayesgui.maths.em.starts import FURTHEST, WIDEST, Draw, Starts
from bayesgui.maths.em.steps import MixtureSteps
from bayesgui.topics.em import components, stepping
from bayesgui.topics.em.spec import EmSpec, Means, Placement, Shaped, as_means, reset_run


def needs(spec: EmSpec) -> Needs:
    if spec.labelled:
        return semi_supervised.NEEDS
    return mixture.NEEDS if spec.incomplete else mixture.NEEDS_COMPLETE_ROWS


def dataset_for(spec: EmSpec, table: Table) -> Dataset:
    return dataset_of(table, spec.data, needs(spec))


@remembered()
def starts_for(dataset: Dataset) -> Starts:
    """Return the dataset's observations, with the starts lately drawn from them."""
    return Starts(mixture.observations(dataset))


_partly_labelled = remembered()(semi_supervised.partly_labelled)


def labels(spec: EmSpec, dataset: Dataset) -> PartlyLabelled | None:
    """Return the rows with the labels that EM is shown, in the mode that shows it some."""
    return _partly_labelled(dataset, spec.labels_shown, spec.seed) if spec.labelled else None


def observed(spec: EmSpec, dataset: Dataset) -> Observations:
    return (labels(spec, dataset) or starts_for(dataset)).data


def placement(spec: EmSpec, dataset: Dataset) -> Placement:
    """Return the spec's start, spelled out. With some labels known, they decide it."""
    if known := labels(spec, dataset):
        return Placement(dataset.keys, as_means(known.start.means))
    starts, given = starts_for(dataset), spec.placement
    _check(spec, starts)
    data = starts.data
    folded = len(data.outcomes.vocabulary.folded.totals) if data.outcomes else 0
    if (
        given
        and given.columns == dataset.keys
        and _has_shape(given.means, spec.k, data.columns)
        and (given.sigmas is None or len(given.sigmas) == data.columns)
        and _has_shape(given.profiles, spec.k if folded else 0, folded)
    ):
        return given
    return _drawn(dataset, Draw(spec.k, spec.drawn_by, spec.seed, spec.noise))


@remembered()
def _drawn(dataset: Dataset, draw: Draw) -> Placement:
    starts = starts_for(dataset)
    (means, sigmas), profiles = starts.draw(draw), starts.draw_profiles(draw)
    return Placement(
        dataset.keys, as_means(means), tuple(sigmas.tolist()), None, _spelled(profiles)
    )


def moves(spec: EmSpec, dataset: Dataset) -> dict[int, Floats]:
    """Return the spec's moves by iteration, unless the fitted columns have changed under them."""
    if not spec.placement or spec.placement.columns != dataset.keys:
        return {}
    data, k = observed(spec, dataset), len(dataset.classes) if spec.labelled else spec.k
    return {
        move.iteration: within_reach(move.means, data)
        for move in spec.moves
        if _has_shape(move.means, k, data.columns)
    }


def trace(spec: EmSpec, dataset: Dataset) -> Trace[Mixture]:
    """Return the spec's run at its step."""
    if known := labels(spec, dataset):
        return stepping.trace(spec, _labelled_run(known), moves(spec, dataset))
    starts = starts_for(dataset)
    family = spec.family.within(starts.data.columns)
    run = _run(starts, placement(spec, dataset), family, spec.known_sigma)
    return stepping.trace(spec, run, moves(spec, dataset))


@remembered()
def _labelled_run(known: PartlyLabelled) -> Run[Mixture]:
    return Run(MixtureSteps(known.data), known.start)


@remembered()
def _run(starts: Starts, start: Placement, family: Family, sigma: float | None) -> Run[Mixture]:
    means, shaped = within_reach(start.means, starts.data), start.shaped
    profiles = np.array(start.profiles) if start.profiles else None
    initial = starts.mixture(means, start.sigmas, family, sigma, profiles)
    if shaped and (shaped.covariance, len(shaped.weights)) == (
        family.name,
        len(initial.all_weights),
    ):
        factors = initial.shapes.factors if sigma else _factors(shaped, initial, starts.data)
        initial = starts.shaped(family, np.array(shaped.weights), means, factors, profiles)
    return starts.run(initial)


def _factors(shaped: Shaped, like: Mixture, data: Observations) -> Floats:
    """Return the start's covariance factors, unless the table has changed too much for them."""
    usual, factors = like.shapes.factors, np.array(shaped.factors)
    if factors.size != usual.size or not math.isclose(sum(shaped.weights), 1):
        raise InputError("The saved start is not a mixture. Choose a new start.")
    factors = factors.reshape(usual.shape)
    scaled = factors / (data.floor[:, None] if like.family.tilted else data.floor)
    widths = np.linalg.svd(scaled, compute_uv=False) if like.family.tilted else scaled
    return factors if np.all((widths > 0.5) & (widths < WIDEST)) else usual


def best_fit(spec: EmSpec, table: Table, restarts: int = RESTARTS) -> EmSpec:
    """Return the spec with the best start that a search finds, at the end of its run."""
    dataset = dataset_for(spec, table)
    starts = starts_for(dataset)
    _check(spec, starts)
    scope = Scope(
        (spec.family,), spec.k, None, spec.stopping, restarts, spec.seed, spec.known_sigma
    )
    return loaded(spec, dataset, Search(starts, scope).best()[0])


def loaded(spec: EmSpec, dataset: Dataset, fit: Finalist) -> EmSpec:
    """Return the spec that replays a search's run, at its end."""
    start, shaped, sigmas = fit.end.start, None, fit.sigmas
    if sigmas is None:
        sigmas = components.pooled_sigmas(start)
        factors = tuple(start.shapes.factors.ravel().tolist())
        shaped = Shaped(start.family.name, tuple(start.all_weights.tolist()), factors)
    profiles = _spelled(start.profiles.spelling if start.profiles else None)
    placed = Placement(
        dataset.keys, as_means(start.means), tuple(sigmas.tolist()), shaped, profiles
    )
    spec = reset_run(spec, k=len(start.means), covariance=start.family.name, placement=placed)
    step, leaps = 2 * fit.end.iteration + 1, fit.leaps if fit.end.iteration > fit.leaps[0] else ()
    return replace(spec, start="found", step=step, reached=step, leaps=leaps)


def within_reach(means: Means, data: Observations) -> Floats:
    """Return the means as a (k, d) array, unless one is too far from the rows to compute with."""
    found = np.array(means)
    if np.any(np.abs(found - data.centre) > FURTHEST * data.spread):
        raise InputError("A centre is too far from the rows to compute with. Choose a new start.")
    return found


def _check(spec: EmSpec, starts: Starts) -> None:
    mixture.check_model(starts, spec.k, spec.family.within(starts.data.columns))
    sigma, spread = spec.known_sigma, starts.data.spread
    least, most = spread.max(initial=0) / FURTHEST, spread.min(initial=np.inf) * WIDEST
    if sigma is not None and not least <= sigma <= most:
        size = "small" if sigma < least else "large"
        raise InputError(f"A sigma of {words.number(sigma)} is too {size} for these columns.")


def _spelled(profiles: Floats | None) -> Means:
    return () if profiles is None else as_means(profiles)


def _has_shape(means: Means, k: int, columns: int) -> bool:
    return len(means) == k and all(len(mean) == columns for mean in means)
