"""Solving a spec for Gaussians, and the edits that start from what is shown."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace

from bayesgui.arrays import Floats
from bayesgui.data.table import Table
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.rows import responsibilities
from bayesgui.topics import inputs
from bayesgui.topics.em import diagnoses, fit, reading, relief, scene, stepping, sweep, working
from bayesgui.topics.em.pairs import Pairs, grid
from bayesgui.topics.em.spec import (
    EmSpec,
    Placement,
    Show,
    Side,
    Start,
    as_means,
    restarted,
    rewound,
)


@dataclass(frozen=True, eq=False, kw_only=True)
class EmResult(stepping.Stepped[Mixture]):
    fitted: fit.Fitted
    start: Placement
    bic: float
    show: Show  # the spec's, if it applies
    axes: scene.Axes
    places: scene.Places
    colouring: scene.Colouring
    curves: scene.Curves | None
    # As seen on the axes:
    means: Floats  # (k, axes)
    covariances: Floats  # (k, axes, axes)
    sigmas: Floats
    trail: Floats  # (iterations, k, axes)
    marked: int | None  # the point whose working is shown
    comparison: sweep.Comparison
    # Each only while it is on show:
    density: relief.Relief | None
    pairs: Pairs | None
    cross_table: reading.CrossTable | None
    unlikely: reading.Unlikely | None


def solve(spec: EmSpec, table: Table) -> EmResult:
    fitted = fit.prepare(spec, table)
    run, moved = fit.trace(spec, fitted), tuple(sorted(fit.moves(spec, fitted)))
    timeline = stepping.timeline(spec, run, moved)
    step, mixture, behind = timeline.step, run.mixture, stepping.shared_by(run, timeline.step)
    axes = scene.axes_for(fitted, spec.across, spec.up, spec.principal)
    single = axes if len(axes.names) == 1 else None
    marked, labels = inputs.place_of(spec.row, fitted.rows), reading.label_columns(table)
    offered: dict[Side, bool] = {
        "likelihood": True,
        "bound": True,
        "surface": single is not None and spec.k == 2,
        "bic": True,
        "labels": bool(labels),
        "unlikely": True,
    }
    side = spec.side if offered[spec.side] else None
    show = "shares" if spec.show == "pairs" and len(fitted.keys) < 3 else spec.show

    if side == "bound":
        steps = stepping.bound_working(run, step)
    elif step % 2:
        steps = working.e_step(run, fitted, marked)
    elif step == 0 or run.iteration in moved:
        steps = working.before_e_step(run, by_hand=step > 0)
    else:
        steps = working.m_step(run, fitted, fitted.keys.index(axes.keys[0]) if axes.keys else 0)

    trail = axes.projection.apply(run.trail)
    covariances = mixture.shapes.projected(axes.projection.basis)
    density = cross_table = surface = None
    if show == "density" and not single:
        density = relief.of_density(mixture.weights, trail[-1], covariances, axes.extents)
    if side == "labels":
        label = next((column for column in labels if column.key == spec.label), labels[0])
        cross_table = reading.cross_table(fitted, mixture, label)
    elif side == "surface":
        surface = relief.of_means(axes.tally, axes.extents[0], mixture)
    return EmResult(
        spec=spec,
        working=steps,
        notices=(*diagnoses.notices(spec, fitted, run, moved, timeline.finished), *fitted.notices),
        timeline=timeline,
        run=run,
        step=step,
        moved=moved,
        sides=tuple(name for name, applies in offered.items() if applies),
        surface=surface,
        fitted=fitted,
        start=fit.placement(spec, fitted),
        bic=mixture.bic(run.log_likelihood, len(fitted.rows)),
        show=show,
        axes=axes,
        places=scene.places(fitted, axes, None if fitted.data.gaps is None else behind),
        colouring=scene.colouring(fitted.data, None if show == "pairs" else behind, single, show),
        curves=scene.curves(axes, mixture) if single else None,
        means=trail[-1],
        covariances=covariances,
        sigmas=np.sqrt(np.diagonal(covariances, axis1=1, axis2=2)),
        trail=trail,
        marked=marked,
        comparison=sweep.comparison(spec, fitted),
        density=density,
        pairs=grid(fitted, axes.keys, mixture, behind) if show == "pairs" else None,
        cross_table=cross_table,
        unlikely=reading.unlikely(fitted, mixture) if side == "unlikely" else None,
    )


def shares_of(result: EmResult, point: int, most: int = 3) -> list[tuple[int, float]]:
    """The largest responsibilities behind a point's colour, by component."""
    if result.shared_by is None:
        return []
    row = result.fitted.data.take(slice(point, point + 1))
    shares = responsibilities(row, result.shared_by)[:, 0]
    return [(int(i), float(shares[i])) for i in np.argsort(-shares, kind="stable")[:most]]


def with_centre(result: EmResult, component: int, seen_at: dict[int, float]) -> EmSpec:
    """Put a component's centre at these places along the axes, and go on from there."""
    target = result.means[component].copy()
    target[list(seen_at)] = list(seen_at.values())
    means = result.run.mixture.means.copy()
    means[component] = result.axes.projection.slide(means[component], target)
    fit.within_reach(as_means(means), result.fitted.data)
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
    """Starting by hand begins from the centres now shown."""
    if start != "hand" or shown is None:
        return restarted(spec, start=start)
    placed = replace(shown.start, means=as_means(shown.run.mixture.means))
    return rewound(spec, start=start, placement=placed)


def with_one_sigma(spec: EmSpec, shown: EmResult | None, wanted: bool) -> EmSpec:
    """One known sigma begins at about the width of the components now shown."""
    typical = np.sqrt(np.mean(shown.run.mixture.shapes.sigmas() ** 2)) if shown else 1.0
    return rewound(spec, sigma=float(f"{typical:.2g}") if wanted else None)
