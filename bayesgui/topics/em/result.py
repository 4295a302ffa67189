"""Solving a spec for Gaussians, and the edits that start from what is shown."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset
from bayesgui.learners.mixture import GaussianMixture, holes, model_at
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.rows import responsibilities
from bayesgui.protocol.report import Fact, Listing, Report
from bayesgui.topics.em import (
    diagnoses,
    fit,
    plot_data,
    reading,
    stepping,
    surfaces,
    sweep,
    tables,
    working,
)
from bayesgui.topics.em.pairs import Pairs, grid
from bayesgui.topics.em.spec import (
    COVARIANCES,
    STARTS,
    EmSpec,
    Placement,
    Show,
    Side,
    Start,
    as_means,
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
    comparison: sweep.Comparison
    # Each only while it is on show:
    density: surfaces.ShadedSurface | None
    pairs: Pairs | None
    cross_table: reading.CrossTable | None
    unlikely: reading.Unlikely | None

    def describe(self) -> Report:
        mixture, bic = self.run.mixture, self.model.bic
        answers = [
            *self.run_answers(),
            Fact("Free parameters", mixture.free_parameters),
            Fact("BIC", bic, words.fixed(bic, 2)),
        ]
        if found := self.cross_table:
            answers.append(Fact("Checked against", found.column.name))
            answers.append(Fact("Adjusted Rand index", found.rand, words.number(found.rand, 3)))
        question = "Which group did each point come from?"
        return Report(
            "Which columns tell the groups apart?" if self.pairs else question,
            [*self._givens(), *self.run_givens()],
            answers,
            list(self._listings()),
            partial(working.method, mixture.family, self.data.gaps is not None),
        )

    def _givens(self) -> Iterator[Fact]:
        spec, start = self.spec, STARTS[self.spec.start].lower()
        yield Fact("Components", spec.k)
        yield Fact("Covariance", COVARIANCES[spec.covariance].lower())
        if self.start is not spec.placement:
            start = (
                f"{STARTS['random'].lower() if spec.start == 'hand' else start}, seed {spec.seed}"
            )
        yield Fact("Start", start)
        if locked := [part for part, held in vars(spec.family.locks).items() if held]:
            yield Fact("Locked", words.listed(locked))
        if spec.known_sigma is not None:
            yield Fact("Known σ", spec.known_sigma)

    def _listings(self) -> Iterator[Listing]:
        dataset, data, mixture = self.dataset, self.data, self.run.mixture
        names = [column.name for column in dataset.inputs]
        yield Listing("memberships", self._memberships, None, exported=True)
        yield Listing("parameters", partial(tables.parameters, dataset, mixture), None, True)
        if data.gaps is not None:
            filled = partial(tables.filled, dataset, data, mixture)
            yield Listing("filled-in table", filled, None, exported=True)
        plotted = partial(tables.plotted_components, mixture.weights, self.means, self.sigmas)
        yield Listing("plotted components", plotted, None)
        yield from tables.components(names, self.run.start, "starting", "problem")
        if self.has_new_parameters:
            yield from tables.components(names, mixture, "new", "step")
        elif self.step:
            digits = {f"component {index + 1}": words.number for index in range(self.spec.k)}
            e_step = partial(tables.e_step, dataset, data, mixture)
            yield Listing("responsibilities", e_step, "step", formats=digits)
        yield from tables.components(names, mixture, "fitted", "answer")
        if self.comparison.scored:
            yield tables.compared(self.comparison.scored)
        if self.cross_table:
            yield Listing(
                "rows by label and component", partial(tables.cross_table, self.cross_table)
            )
        if self.unlikely:
            yield Listing(
                "least likely rows", partial(tables.unlikely, dataset, data, self.unlikely)
            )

    def _memberships(self) -> Table:
        table = self.dataset.table
        found = self.model.memberships(self.data, self.dataset.rows, table.rows)
        return found.beside(table, self.model.schema, "memberships")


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
        "surface": single is not None and spec.k == 2,
        "bic": True,
        "labels": bool(labels),
        "unlikely": True,
    }
    side = spec.side if offered[spec.side] else None
    show = "responsibilities" if spec.show == "pairs" and len(dataset.keys) < 3 else spec.show

    if side == "bound":
        steps = stepping.bound_working(run, step)
    elif step % 2:
        steps = working.e_step(run, dataset, data, picked)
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
    if side == "labels":
        label = next((column for column in labels if column.key == spec.against), labels[0])
        cross_table = reading.cross_table(dataset, data, mixture, label)
    elif side == "surface":
        surface = surfaces.of_means(axes.tally, axes.extents[0], mixture)
    return EmResult(
        spec=spec,
        working=steps,
        notices=(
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
        colouring=plot_data.colouring(data, None if show == "pairs" else behind, single, show),
        curves=plot_data.curves(axes, mixture) if single else None,
        means=trail[-1],
        covariances=covariances,
        sigmas=np.sqrt(np.diagonal(covariances, axis1=1, axis2=2)),
        trail=trail,
        picked=picked,
        comparison=sweep.comparison(spec, dataset),
        density=density,
        pairs=grid(dataset, data, axes.keys, mixture, behind) if show == "pairs" else None,
        cross_table=cross_table,
        unlikely=reading.unlikely(dataset, data, mixture) if side == "unlikely" else None,
    )


def largest_responsibilities(
    result: EmResult, point: int, most: int = 3
) -> list[tuple[int, float]]:
    """Return the largest responsibilities behind a point's colour, with their components."""
    if result.behind_e_step is None:
        return []
    row = result.data.take(slice(point, point + 1))
    found = responsibilities(row, result.behind_e_step)[:, 0]
    return [(int(i), float(found[i])) for i in np.argsort(-found, kind="stable")[:most]]


def with_centre(result: EmResult, component: int, seen_at: dict[int, float]) -> EmSpec:
    """Put a component's centre at these places along the axes, and go on from there."""
    target = result.means[component].copy()
    target[list(seen_at)] = list(seen_at.values())
    means = result.run.mixture.means.copy()
    means[component] = result.axes.projection.slide(means[component], target)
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
