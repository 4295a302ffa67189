"""What Gaussians and coins share: a place in a run, its timeline, its bound, and moves by hand."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic

import numpy as np
from msgspec.structs import replace

from bayesgui import progress, words
from bayesgui.arrays import Floats
from bayesgui.maths.em.run import M, Run, Trace
from bayesgui.protocol import latex
from bayesgui.protocol.report import Fact, Working
from bayesgui.protocol.topic import END, Result, Timeline
from bayesgui.topics.em.spec import Earlier, EmSpec, Move, Side, as_means, go_to
from bayesgui.topics.em.surfaces import ShadedSurface

LEAP_FORMULA = (
    r"\theta = \theta_0 + 2s\,(\theta_1 - \theta_0) + s^2 (\theta_2 - 2\theta_1 + \theta_0)"
)
_FIRST_REACH = 61  # steps that the timeline offers before the run's length is known


@dataclass(frozen=True, eq=False, kw_only=True)
class Stepped(Result[EmSpec], Generic[M]):
    """A run of EM at one step."""

    run: Trace[M]
    step: int
    moved: tuple[int, ...]  # iterations made by hand
    sides: tuple[Side, ...]  # the side views that apply
    surface: ShadedSurface | None  # over the two means, while it is on show

    @property
    def side(self) -> Side:
        return self.spec.side if self.spec.side in self.sides else "likelihood"

    @property
    def gain(self) -> float | None:
        """Return the log-likelihood's gain over the iteration before."""
        scores, now = self.run.log_likelihoods, self.run.iteration
        return float(scores[now] - scores[now - 1]) if now else None

    @property
    def behind_e_step(self) -> M | None:
        """Return the mixture behind the last E step."""
        return behind_e_step(self.run, self.step)

    @property
    def has_new_parameters(self) -> bool:
        """Say whether this step is an M step, or a leap or a move by hand in place of one."""
        return self.step > 0 and not self.step % 2

    def run_givens(self) -> list[Fact]:
        """Return the stopping rule, and the iterations that were made by hand."""
        spec, rule = self.spec, f"after {words.counted(self.spec.most_iterations, 'iteration')}"
        if spec.tolerance:
            gain = f"{spec.tolerance:g}".replace("e-0", "e-").replace("-", words.MINUS)
            rule = f"on gaining less than {gain} per row, or {rule}"
        by_hand = Fact("Iterations made by hand", words.listed(self.moved, 30))
        return [Fact("Stops", rule, incidental=True), *([by_hand] if self.moved else [])]

    def run_answers(self) -> list[Fact]:
        score = self.run.log_likelihood
        now = self.run.iteration
        leaps = sum(iteration <= now for iteration in self.run.leapt)
        return [
            Fact("Iterations", now),
            *([Fact("Leaps among them", leaps)] if leaps else []),
            Fact("Log-likelihood", score, words.fixed(score, 2)),
        ]

    @property
    def bounds(self) -> Floats:
        """Return the lower bound at every step so far; step s belongs to iteration s // 2."""
        run = self.run
        return np.column_stack([run.bounds, run.log_likelihoods]).ravel()[: self.step + 1]


def trace(spec: EmSpec, run: Run[M], moves: Mapping[int, Floats]) -> Trace[M]:
    """Take a run to the spec's step, with (k, d) means set by hand at the `moves`' iterations."""
    goal = max(spec.step, spec.reached) // 2

    def announce(iteration: int) -> None:
        progress.report(
            f"EM iteration {iteration:,}", iteration / goal if goal < END // 2 and goal else None
        )

    return run.trace(spec.step // 2, spec.stopping, moves, goal, announce, spec.leaps)


def behind_e_step(run: Trace[M], step: int) -> M | None:
    return run.mixture if step % 2 else run.previous


def timeline(spec: EmSpec, run: Trace[Any], moved: tuple[int, ...]) -> Timeline:
    step, last = min(spec.step, 2 * run.iteration + 1), 2 * len(run.log_likelihoods) - 1
    finished = run.reason is not None and step == last
    if step % 2:
        phase = "finished" if finished else "after the E step"
    elif run.iteration in moved:
        phase = "moved by hand"
    elif run.iteration in run.leapt:
        phase = "after a leap"
    else:
        phase = "after the M step" if step else "the start"
    return Timeline(
        step,
        last if run.reason else max(last, _FIRST_REACH),
        finished,
        f"Iteration {run.iteration:,} · {phase}",
        _forward(spec, run, step),
        tuple(2 * iteration for iteration in run.leapt),
    )


def _forward(spec: EmSpec, run: Trace[Any], step: int) -> str:
    """Name the step that follows. Stepping into a run's first leap makes it an M step again."""
    if not step % 2:
        return "E step"
    if go_to(replace(spec, step=step), step + 1).leaps != spec.leaps:
        return "M step"
    if run.iteration + 1 in run.leapt:
        return "Leap"
    unknown = run.leapt and not run.reason and run.iteration + 1 == len(run.log_likelihoods)
    return "Step" if unknown else "M step"


def leap_working(run: Trace[Any]) -> Working:
    before, score = run.log_likelihoods[run.iteration - 1 : run.iteration + 1]
    return Working(
        "Leap",
        "To save time, the parameters θ leapt ahead along the path of their last steps "
        f"(SQUAREM). That raised the log-likelihood by {words.number(score - before)}.",
        (f"{LEAP_FORMULA},", rf"\quad \log L = {latex.fixed(score, 2)}"),
    )


def bound_working(run: Trace[Any], step: int) -> Working:
    """Explain a step by the lower bound, which the E step tightens and the M step raises."""
    score, bound = run.log_likelihood, float(run.bounds[run.iteration])
    formula = r"\log L = F + \mathrm{KL}(q \,\|\, p)"
    total = f"= {latex.fixed(score, 2)}"

    def summed(lower: float) -> tuple[str, ...]:
        gap = latex.number(max(score - lower, 0))
        return formula, f"= {latex.fixed(lower, 2)} + {gap}", total

    if step % 2:
        gap = "" if math.isnan(bound) else f" of {words.number(max(score - bound, 0))}"
        return Working(
            "E step",
            f"The responsibilities q become the posterior p, which closes the gap{gap}: the "
            "bound F touches the log-likelihood, which has not moved.",
            summed(score),
        )
    if run.iteration in run.leapt:
        return leap_working(run)
    if math.isnan(bound):
        return Working(
            "The lower bound",
            "Any responsibilities q give a bound F under the log-likelihood. The gap is their "
            "KL divergence from the posterior p, and the E step will close it.",
            (formula, total),
        )
    rise = max(bound - float(run.log_likelihoods[run.iteration - 1]), 0)
    return Working(
        "M step",
        f"With the responsibilities q held, the new parameters lift the bound F by "
        f"{words.number(rise)}. A KL divergence is never negative, so the log-likelihood rises at "
        "least as far.",
        summed(bound),
    )


def moved_to(result: Stepped[Any], means: Floats) -> EmSpec:
    """Put (k, d) `means` in the place of the next M step, after the first iteration."""
    spec, now = result.spec, result.run.iteration
    # Moving again before EM has gone on corrects the move; it does not make another.
    iteration = now + (now not in result.moved)
    before = [m for m in spec.moves if m.iteration < iteration and m.iteration in result.moved]
    moves, step = (*before, Move(iteration, as_means(means))), 2 * iteration + 1
    earlier = _as_earlier(result) if len(result.run.log_likelihoods) > now + 1 else spec.earlier
    leaps = tuple(first for first in spec.leaps if first < iteration)
    return replace(spec, moves=moves, leaps=leaps, step=step, reached=step, earlier=earlier)


def begun_again(result: Stepped[Any], step: int, **changes: Any) -> EmSpec:
    """Begin a run from another start, and keep the one that it replaces for comparison."""
    spec = result.spec
    earlier = _as_earlier(result) if len(result.run.log_likelihoods) > 1 else spec.earlier
    return replace(spec, moves=(), leaps=(), step=step, reached=step, earlier=earlier, **changes)


def _as_earlier(result: Stepped[Any]) -> Earlier:
    return Earlier(tuple(result.run.log_likelihoods.tolist()), result.moved)
