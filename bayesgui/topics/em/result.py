"""Solving a spec for a mixture, and the edits that start from what is shown."""

import dataclasses
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace

from bayesgui.arrays import Floats
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset
from bayesgui.learners.mixture import measured
from bayesgui.maths.em.rows import responsibilities
from bayesgui.topics.em import (
    components,
    fit,
    fit_result,
    outcomes,
    plot_data,
    stepping,
    surfaces,
    sweep,
)
from bayesgui.topics.em.fit_result import FitResult
from bayesgui.topics.em.pairs import Pairs, grid
from bayesgui.topics.em.profiles import MeanProfiles, profiles
from bayesgui.topics.em.spec import EmSpec, Start, as_means, reset_run, restarted


@dataclass(frozen=True, eq=False, kw_only=True)
class EmResult(FitResult):
    """A fit that is shown by its measurements."""

    axes: plot_data.Axes
    places: plot_data.Places
    colouring: plot_data.Colouring
    curves: plot_data.Curves | None
    # As seen on the axes:
    means: Floats  # (k, axes)
    covariances: Floats  # (k, axes, axes)
    sigmas: Floats
    trail: Floats  # (iterations, k, axes)
    # Each only while it is on show:
    density: surfaces.ShadedSurface | None
    pairs: Pairs | None
    profiles: MeanProfiles | None


@dataclass(frozen=True, eq=False, kw_only=True)
class CategoriesResult(FitResult):
    answers: outcomes.Answers


@dataclass(frozen=True, eq=False, kw_only=True)
class WordsResult(FitResult):
    subjects: list[outcomes.Subject]


def solve(spec: EmSpec, table: Table) -> FitResult:
    """Fit, and add what the picture on show needs."""
    found = fit_result.solve(spec, table)
    if found.show == "categories":
        answers = outcomes.answers(found.names, found.run.mixture, found.behind_e_step)
        return CategoriesResult(**vars(found), answers=answers)
    if found.show == "words":
        return WordsResult(
            **vars(found), subjects=outcomes.subjects(found.names, found.run.mixture)
        )
    return _on_axes(found)


def _on_axes(found: FitResult) -> EmResult:
    spec, dataset, data, run, show = found.spec, found.dataset, found.data, found.run, found.show
    mixture, behind, inputs = run.mixture, found.behind_e_step, measured(dataset.inputs)
    axes = plot_data.axes_for(dataset, data, spec.across, spec.up, spec.principal)
    single = axes if len(axes.names) == 1 else None
    trail = axes.projection.apply(run.trail)
    covariances = mixture.shapes.projected(axes.projection.basis)
    sigmas = np.sqrt(np.diagonal(covariances, axis1=1, axis2=2))
    others, density, surface = _unplotted(dataset, axes), None, None
    if show == "density" and not single:
        density = surfaces.of_density(mixture.weights, trail[-1], covariances, axes.extents)
    if found.side == "surface":
        surface = surfaces.of_means(axes.tally, axes.extents[0], mixture)
    summary = components.Summary(
        (*axes.columns, *(inputs[index] for index in others)),
        np.hstack([trail[-1], mixture.means[:, others]]),
        np.hstack([sigmas, mixture.shapes.sigmas()[:, others]]),
    )
    coloured = None if show in ("pairs", "profiles") else behind
    return EmResult(
        **vars(dataclasses.replace(found, summary=summary, surface=surface)),
        axes=axes,
        places=plot_data.places(data, axes, None if data.gaps is None else behind),
        colouring=plot_data.colouring(data, coloured, single, show),
        curves=plot_data.curves(axes, mixture) if single else None,
        means=trail[-1],
        covariances=covariances,
        sigmas=sigmas,
        trail=trail,
        density=density,
        pairs=grid(dataset, data, axes.keys, mixture, behind) if show == "pairs" else None,
        profiles=profiles(data, mixture) if show == "profiles" else None,
    )


def _unplotted(dataset: Dataset, axes: plot_data.Axes) -> list[int]:
    return [i for i, column in enumerate(measured(dataset.inputs)) if column.key not in axes.keys]


def largest_responsibilities(
    result: FitResult, point: int, most: int = 3
) -> list[tuple[str, float]]:
    """Return the largest responsibilities behind a point's colour, by their components' names."""
    mixture = result.behind_e_step
    if mixture is None:
        return []
    found = responsibilities(result.data.take(slice(point, point + 1)), mixture)[:, 0]
    names = components.names(mixture)
    return [(names[i], float(found[i])) for i in np.argsort(-found, kind="stable")[:most]]


def with_centre(result: EmResult, component: int, seen_at: dict[int, float]) -> EmSpec:
    """Put a component's centre at these places along the axes, and go on from there."""
    target = result.means[component].copy()
    target[list(seen_at)] = list(seen_at.values())
    means = result.run.mixture.means.copy()
    means[component] = result.axes.projection.slide(means[component], target)
    return _with_means(result, means)


def with_mean(result: FitResult, component: int, place: int, typed: str) -> EmSpec:
    """Set a component's mean in one of the summary's columns, and go on from there."""
    column, inputs = result.summary.columns[place], measured(result.dataset.inputs)
    if isinstance(result, EmResult) and place < len(result.axes.columns):
        return with_centre(result, component, {place: column.parse(typed)})
    means = result.run.mixture.means.copy()
    means[component, inputs.index(column)] = column.parse(typed)
    return _with_means(result, means)


def _with_means(result: FitResult, means: Floats) -> EmSpec:
    fit.within_reach(as_means(means), result.data)
    if result.run.iteration == 0 and not result.labels:
        return started_at(result, means, result.step)
    return replace(stepping.moved_to(result, means), placement=result.start)


def started_at(result: FitResult, means: Floats, step: int = 0) -> EmSpec:
    placed = replace(result.start, means=as_means(means))
    return stepping.begun_again(result, step, start="hand", placement=placed)


def with_row(result: stepping.Stepped[Any], spec: EmSpec, row: int | None) -> EmSpec:
    """Show a row's working. Responsibilities come from an E step, so one that is due is taken."""
    if row is None or result.step % 2:
        return replace(spec, row=row)
    return replace(spec, row=row, step=result.step + 1, reached=max(spec.reached, result.step + 1))


def with_start(spec: EmSpec, shown: FitResult | None, start: Start) -> EmSpec:
    """Choose how to start. Starting by hand begins from the centres now shown."""
    if start != "hand" or shown is None:
        return restarted(spec, start=start)
    placed = replace(shown.start, means=as_means(shown.run.mixture.means))
    return reset_run(spec, start=start, placement=placed)


def with_one_sigma(spec: EmSpec, shown: FitResult | None, wanted: bool) -> EmSpec:
    """Turn one known sigma on, at about the width of the components now shown, or off."""
    typical = np.sqrt(np.mean(shown.run.mixture.shapes.sigmas() ** 2)) if shown else 1.0
    return reset_run(spec, sigma=float(f"{typical:.2g}") if wanted else None)


def find_groups(spec: EmSpec, table: Table) -> EmSpec:
    """Turn to the BIC plot or, once it is on show, take the search a round further."""
    return sweep.advance(spec, table) if spec.side == "bic" else replace(spec, side="bic")
