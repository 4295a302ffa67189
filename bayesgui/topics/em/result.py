"""Solving a spec for Gaussians, and the edits that start from what is shown."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
from msgspec.structs import replace

from bayesgui.arrays import Floats
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset
from bayesgui.learners.mixture import GaussianMixture, at_limit, holes, model_at, outliers
from bayesgui.maths.em.assessment import Certainty, certainty
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.rows import responsibilities
from bayesgui.notices import Notice, Remedy
from bayesgui.protocol.report import Report
from bayesgui.protocol.topic import END
from bayesgui.topics.em import (
    components,
    diagnoses,
    fit,
    plot_data,
    ranking,
    reading,
    report,
    stepping,
    surfaces,
    sweep,
    working,
)
from bayesgui.topics.em.pairs import Pairs, grid
from bayesgui.topics.em.profiles import Profiles, profiles
from bayesgui.topics.em.spec import (
    EmSpec,
    Placement,
    Show,
    Side,
    Start,
    as_means,
    go_to,
    reset_run,
    restarted,
)


@dataclass(frozen=True, eq=False, kw_only=True)
class EmResult(stepping.Stepped[Mixture]):
    dataset: Dataset
    model: GaussianMixture
    data: Observations
    start: Placement
    show: Show  # the spec's, if it applies
    axes: plot_data.Axes
    places: plot_data.Places
    colouring: plot_data.Colouring
    curves: plot_data.Curves | None
    # As seen on the axes:
    means: Floats  # (k, axes)
    covariances: Floats  # (k, axes, axes)
    sigmas: Floats
    trail: Floats  # (iterations, k, axes)
    picked: int | None  # the point whose working is shown
    summary: components.Summary
    comparison: sweep.Comparison
    certainty: Certainty | None  # once the run is finished
    cross_table: reading.CrossTable | None  # the same, or while it is on show
    # Each only while it is on show:
    density: surfaces.ShadedSurface | None
    pairs: Pairs | None
    profiles: Profiles | None
    bic_lines: list[ranking.Line]
    unlikely: reading.Unlikely | None

    @property
    def icl(self) -> float | None:
        return self.model.bic + 2 * self.certainty.doubt if self.certainty else None

    def describe(self) -> Report:
        return report.describe(self)


def shows(columns: int) -> list[Show]:
    """Return the pictures that suit a fit of so many columns."""
    least = {"pairs": 3, "profiles": 2}
    return [show for show in get_args(Show) if columns >= least.get(show, 0)]


_certainty, _named_outliers = remembered()(certainty), remembered()(outliers)


def solve(spec: EmSpec, table: Table) -> EmResult:
    dataset = fit.dataset_for(spec, table)
    starts = fit.starts_for(dataset)
    data = starts.data
    run, moved = fit.trace(spec, dataset), tuple(sorted(fit.moves(spec, dataset)))
    timeline = stepping.timeline(spec, run, moved)
    step, mixture, behind = timeline.step, run.mixture, stepping.behind_e_step(run, timeline.step)
    axes = plot_data.axes_for(dataset, data, spec.across, spec.up, spec.principal)
    single = axes if len(axes.names) == 1 else None
    picked, labels = dataset.place_of(spec.row), reading.label_columns(table)
    offered: dict[Side, bool] = {
        "likelihood": True,
        "bound": True,
        "surface": single is not None and spec.k == 2 and not spec.noise,
        "bic": True,
        "labels": bool(labels),
        "unlikely": True,
    }
    side = spec.side if offered[spec.side] else None
    show = spec.show if spec.show in shows(data.columns) else "responsibilities"
    coloured = None if show in ("pairs", "profiles") else behind

    if side == "bound":
        steps = stepping.bound_working(run, step)
    elif step % 2:
        steps = working.e_step(run, dataset, data, picked)
    elif run.iteration in run.leapt:
        steps = stepping.leap_working(run)
    elif step == 0 or run.iteration in moved:
        steps = working.before_e_step(run, by_hand=step > 0)
    else:
        steps = working.m_step(
            run, dataset, data, dataset.keys.index(axes.keys[0]) if axes.keys else 0
        )

    trail = axes.projection.apply(run.trail)
    covariances = mixture.shapes.projected(axes.projection.basis)
    density = cross_table = surface = None
    if show == "density" and not single:
        density = surfaces.of_density(mixture.weights, trail[-1], covariances, axes.extents)
    if labels and (side == "labels" or timeline.finished):
        label = next((column for column in labels if column.key == spec.against), labels[0])
        if side == "labels" or reading.has_classes(label):
            cross_table = reading.cross_table(dataset, data, mixture, label)
    if side == "surface":
        surface = surfaces.of_means(axes.tally, axes.extents[0], mixture)
    sigmas = np.sqrt(np.diagonal(covariances, axis1=1, axis2=2))
    comparison, others = sweep.comparison(spec, dataset), _unplotted(dataset, axes)
    return EmResult(
        spec=spec,
        working=steps,
        notices=(
            *_outliers(spec, dataset, data, timeline.finished),
            *_at_limit(spec, comparison),
            *diagnoses.notices(spec, starts, run, moved, timeline.finished),
            *dataset.notices,
            *holes(data),
        ),
        timeline=timeline,
        run=run,
        step=step,
        moved=moved,
        sides=tuple(name for name, applies in offered.items() if applies),
        surface=surface,
        dataset=dataset,
        model=model_at(run, dataset, data),
        data=data,
        start=fit.placement(spec, dataset),
        show=show,
        axes=axes,
        places=plot_data.places(data, axes, None if data.gaps is None else behind),
        colouring=plot_data.colouring(data, coloured, single, show),
        curves=plot_data.curves(axes, mixture) if single else None,
        means=trail[-1],
        covariances=covariances,
        sigmas=sigmas,
        trail=trail,
        picked=picked,
        summary=components.Summary(
            (*axes.columns, *(dataset.inputs[index] for index in others)),
            np.hstack([trail[-1], mixture.means[:, others]]),
            np.hstack([sigmas, mixture.shapes.sigmas()[:, others]]),
        ),
        comparison=comparison,
        certainty=_certainty(data, mixture) if timeline.finished else None,
        density=density,
        pairs=grid(dataset, data, axes.keys, mixture, behind) if show == "pairs" else None,
        profiles=profiles(data, mixture) if show == "profiles" else None,
        bic_lines=ranking.lines(comparison, data.columns) if side == "bic" else [],
        cross_table=cross_table,
        unlikely=reading.unlikely(dataset, data, mixture) if side == "unlikely" else None,
    )


def _unplotted(dataset: Dataset, axes: plot_data.Axes) -> list[int]:
    return [index for index, key in enumerate(dataset.keys) if key not in axes.keys]


def _at_limit(spec: EmSpec, found: sweep.Comparison) -> Iterator[Notice]:
    """Warn while a search's winner is on show, if it has as many components as were allowed."""
    best, advice = found.best, "Clear “Up to k” and search again." if spec.most_k else ""
    if found.finished and best and (best.k, best.covariance) == (spec.k, spec.covariance):
        yield from (dataclasses.replace(n, advice=advice) for n in at_limit(spec.k, spec.most_k))


def _outliers(
    spec: EmSpec, dataset: Dataset, data: Observations, finished: bool
) -> Iterator[Notice]:
    """Name gross outliers while there is no noise to take them, with two ways out.

    Either begins the run again, since a start that was drawn may have a centre on one.
    """
    if spec.noise or not (found := _named_outliers(dataset, data)):
        return
    notice, rows = found
    fresh = reset_run(spec) if spec.start == "hand" else restarted(spec)
    fresh = go_to(fresh, END) if finished else fresh
    run = ("start", "placement", "step", "reached", "moves", "leaps", "earlier")
    changes = {name: getattr(fresh, name) for name in run}
    noisy = Remedy("Add noise", changes | {"noise": True}, "Add --noise to set such rows apart.")
    disable = f"Disable the {'row' if len(rows) == 1 else 'rows'}"
    without = Remedy(disable, changes, disables=tuple(map(int, rows)))
    yield dataclasses.replace(notice, remedy=noisy, alternative=without)


def largest_responsibilities(
    result: EmResult, point: int, most: int = 3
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


def with_mean(result: EmResult, component: int, place: int, typed: str) -> EmSpec:
    """Set a component's mean in one of the summary's columns, and go on from there."""
    value, plotted = result.summary.columns[place].parse(typed), len(result.axes.columns)
    if place < plotted:
        return with_centre(result, component, {place: value})
    means = result.run.mixture.means.copy()
    means[component, _unplotted(result.dataset, result.axes)[place - plotted]] = value
    return _with_means(result, means)


def _with_means(result: EmResult, means: Floats) -> EmSpec:
    fit.within_reach(as_means(means), result.data)
    if result.run.iteration == 0:
        return started_at(result, means, result.step)
    return replace(stepping.moved_to(result, means), placement=result.start)


def started_at(result: EmResult, means: Floats, step: int = 0) -> EmSpec:
    placed = replace(result.start, means=as_means(means))
    return stepping.begun_again(result, step, start="hand", placement=placed)


def with_row(result: stepping.Stepped[Any], spec: EmSpec, row: int | None) -> EmSpec:
    """Show a row's working. Responsibilities come from an E step, so one that is due is taken."""
    if row is None or result.step % 2:
        return replace(spec, row=row)
    return replace(spec, row=row, step=result.step + 1, reached=max(spec.reached, result.step + 1))


def with_start(spec: EmSpec, shown: EmResult | None, start: Start) -> EmSpec:
    """Choose how to start. Starting by hand begins from the centres now shown."""
    if start != "hand" or shown is None:
        return restarted(spec, start=start)
    placed = replace(shown.start, means=as_means(shown.run.mixture.means))
    return reset_run(spec, start=start, placement=placed)


def with_one_sigma(spec: EmSpec, shown: EmResult | None, wanted: bool) -> EmSpec:
    """Turn one known sigma on, at about the width of the components now shown, or off."""
    typical = np.sqrt(np.mean(shown.run.mixture.shapes.sigmas() ** 2)) if shown else 1.0
    return reset_run(spec, sigma=float(f"{typical:.2g}") if wanted else None)


def find_groups(spec: EmSpec, table: Table) -> EmSpec:
    """Turn to the BIC plot or, once it is on show, take the search a round further."""
    return sweep.advance(spec, table) if spec.side == "bic" else replace(spec, side="bic")
