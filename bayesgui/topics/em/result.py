"""Solving an EM spec, and the edits that start from what is shown."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from bayesgui.arrays import Floats
from bayesgui.data.table import Table
from bayesgui.maths.em.run import Trace
from bayesgui.maths.em.steps import responsibilities
from bayesgui.topics.em import fit, scene, working
from bayesgui.topics.em.spec import EmSpec, Move, Start, restarted, rewound
from bayesgui.topics.topic import Result, Timeline

_FIRST_REACH = 61  # steps that the timeline offers before the run's length is known


@dataclass(frozen=True, eq=False, kw_only=True)
class EmResult(Result[EmSpec]):
    fitted: fit.Fitted
    run: Trace
    step: int
    moved: tuple[int, ...]  # iterations made by hand
    gain: float | None  # over the iteration before
    bic: float
    axes: scene.Axes
    colouring: scene.Colouring
    curves: scene.Curves | None
    # As seen on the axes:
    means: Floats  # (k, axes)
    covariances: Floats  # (k, axes, axes)
    sigmas: Floats
    trail: Floats  # (iterations, k, axes)
    marked: int | None  # the point whose working is shown


def solve(spec: EmSpec, table: Table) -> EmResult:
    fitted = fit.prepare(table, spec.columns)
    run = fit.trace(spec, fitted)
    step = min(spec.step, 2 * run.iteration + 1)
    last = 2 * len(run.log_likelihoods) - 1
    finished = run.reason is not None and step == last
    moved = tuple(sorted(fit.moves(spec, fitted)))
    axes = scene.axes_for(fitted, spec.across, spec.up, spec.principal)
    single = axes if len(axes.names) == 1 else None
    marked = fitted.place(spec.row)

    if step % 2:
        phase, steps = "after the E step", working.e_step(run, fitted, marked)
    elif step == 0 or run.iteration in moved:
        phase = "moved by hand" if step else "the start"
        steps = working.before_e_step(run, by_hand=step > 0)
    else:
        column = fitted.keys.index(axes.keys[0]) if axes.keys else 0
        phase, steps = "after the M step", working.m_step(run, fitted, column)

    trail = axes.projection.apply(run.trail)
    covariances = run.mixture.shapes.projected(axes.projection.basis)
    scores = run.log_likelihoods
    return EmResult(
        spec=spec,
        working=steps,
        notices=(*working.notices(spec, run, len(fitted.rows), finished), *fitted.notices),
        timeline=Timeline(
            step,
            last if run.reason else max(last, _FIRST_REACH),
            finished,
            f"Iteration {run.iteration:,} · {'finished' if finished else phase}",
            "M step" if step % 2 else "E step",
        ),
        fitted=fitted,
        run=run,
        step=step,
        moved=moved,
        gain=run.log_likelihood - float(scores[run.iteration - 1]) if run.iteration else None,
        bic=run.mixture.bic(run.log_likelihood, len(fitted.rows)),
        axes=axes,
        colouring=scene.colouring(fitted, run.mixture if step % 2 else run.previous, single),
        curves=scene.curves(axes, run.mixture) if single else None,
        means=trail[-1],
        covariances=covariances,
        sigmas=np.sqrt(np.diagonal(covariances, axis1=1, axis2=2)),
        trail=trail,
        marked=marked,
    )


def shares_of(result: EmResult, point: int, most: int = 3) -> list[tuple[int, float]]:
    """The largest responsibilities behind a point's colour, by component."""
    mixture = result.run.mixture if result.step % 2 else result.run.previous
    if mixture is None:
        return []
    shares = responsibilities(result.fitted.data.take(slice(point, point + 1)), mixture)[:, 0]
    return [(int(i), float(shares[i])) for i in np.argsort(-shares, kind="stable")[:most]]


def with_centre(result: EmResult, component: int, seen_at: dict[int, float]) -> EmSpec:
    """Put a component's centre at these places along the axes, and go on from there."""
    spec, run = result.spec, result.run
    target = result.means[component].copy()
    target[list(seen_at)] = list(seen_at.values())
    means = run.mixture.means.copy()
    means[component] = result.axes.projection.slide(means[component], target)
    start = fit.placement(spec, result.fitted)
    if run.iteration == 0:
        placed = rewound(spec, start="hand", placement=replace(start, means=fit.as_means(means)))
        return replace(placed, step=result.step, reached=result.step)
    # Moving again before EM has gone on corrects the move; it does not make another.
    iteration = run.iteration + (run.iteration not in result.moved)
    earlier = [m for m in spec.moves if m.iteration < iteration and m.iteration in result.moved]
    moves = (*earlier, Move(iteration, fit.as_means(means)))
    step = 2 * iteration + 1
    return replace(spec, placement=start, moves=moves, step=step, reached=step)


def with_row(result: EmResult, spec: EmSpec, row: int | None) -> EmSpec:
    """Show a row's working. Responsibilities come from an E step, so one that is due is taken."""
    if row is None or result.step % 2:
        return replace(spec, row=row)
    return replace(spec, row=row, step=result.step + 1, reached=max(spec.reached, result.step + 1))


def with_start(spec: EmSpec, shown: EmResult | None, start: Start) -> EmSpec:
    """Starting by hand begins from the centres now shown."""
    if start != "hand" or shown is None:
        return restarted(spec, start=start)
    placed = replace(fit.placement(spec, shown.fitted), means=fit.as_means(shown.run.mixture.means))
    return rewound(spec, start=start, placement=placed)
