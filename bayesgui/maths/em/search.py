"""Choosing among starts, and among numbers of components and families."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from bayesgui import progress
from bayesgui.maths.em.families import FAMILIES, Family, FamilyName
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.run import Run, Stopping, Trace
from bayesgui.maths.em.starts import Draw, Method, Starts
from bayesgui.maths.em.steps import Gaussians

Model = tuple[int, FamilyName]  # a number of components, and their family

RESTARTS = 10
_TRIAL_ROWS = 20_000
_SHORT_RUN = Stopping(1e-4, 100)
_FULL_RUNS = 3  # sound ones among the trials
_CHECK_EVERY = 10  # iterations, for a run that may be given up
_SAMPLED_TOLERANCE = 1e-5


@dataclass(frozen=True, eq=False)
class BestRun:
    """The best start that was found for one model, and where its run ended."""

    draw: Draw
    end: Trace[Mixture]
    bic: float
    collapsed: bool


@dataclass(frozen=True, eq=False)
class Search:
    """A search of the rows behind `starts`. The same seed always gives the same winners."""

    starts: Starts
    stopping: Stopping
    restarts: int = RESTARTS
    seed: int = 0

    def best_run(
        self,
        k: int,
        family: Family,
        sigma: float | None = None,
        finish: Callable[[Draw, Mixture], Trace[Mixture]] | None = None,
        quiet: bool = False,
    ) -> BestRun:
        """Return the best restart of a model with no obstacle. Collapsed fits come last.

        `finish` runs a leading start on every row, for a caller that keeps its steps or cuts it
        short. `sigma` is a known standard deviation.
        """
        data, draws = self.starts.data, candidate_draws(k, self.seed, self.restarts)

        def started() -> Iterator[Mixture]:
            for done, draw in enumerate(draws):
                if not quiet:
                    progress.report(f"Trying start {done + 1} of {len(draws)}", done / len(draws))
                yield self.starts.drawn_mixture(draw, family, sigma)

        ranking = [(0, False)]
        if len(draws) > 1 and (k > 1 or family.locks.means):
            ranking = _rank_starts(data, started(), self.stopping, np.random.default_rng(self.seed))
        finished: list[BestRun] = []
        for index, collapsed_in_trial in ranking:
            if finished and collapsed_in_trial:
                break
            draw = draws[index]
            start = self.starts.drawn_mixture(draw, family, sigma)
            end = finish(draw, start) if finish else run_to_end(data, start, self.stopping)
            bic = end.mixture.bic(end.log_likelihood, data.rows)
            finished.append(BestRun(draw, end, bic, bool(end.mixture.collapsed(data.rows).any())))
            if not finished[-1].collapsed:
                return finished[-1]
        return finished[0]

    def compare(
        self, models: Sequence[Model], done: int = 0, lowest: float = math.inf
    ) -> Iterator[BestRun | None]:
        """Yield each model's best run in turn, or None if the rows cannot have that model.

        To resume a comparison, give the number of models `done` and their `lowest` sound BIC.
        """
        total = done + len(models)
        for place, (k, name) in enumerate(models, done):
            progress.report(f"Fitting k = {k}, {name} ({place + 1} of {total})", place / total)
            best, family = None, FAMILIES[name]
            if not self.starts.obstacle(k, family):
                finish = partial(self._run_or_give_up, lowest)
                best = self.best_run(k, family, finish=finish, quiet=True)
            if best and not best.collapsed:
                lowest = min(lowest, best.bic)
            yield best

    def best_model(self, models: Sequence[Model]) -> BestRun | None:
        """Return the run that BIC prefers, or None if the rows can have none of the models."""
        runs = filter(None, self.compare(models))
        return min(runs, key=lambda run: preference(run.collapsed, run.bic), default=None)

    def _run_or_give_up(self, lowest: float, _: Draw, start: Mixture) -> Trace[Mixture]:
        """Run to the end, unless the table is large and the run is crawling and hopeless.

        It is hopeless if keeping its pace for every iteration left would not beat the `lowest` BIC.
        """
        data, stopping = self.starts.data, self.stopping
        run, most = _frugal_run(data, start), stopping.most_iterations
        for iteration in range(_CHECK_EVERY, most, _CHECK_EVERY) if data.rows > _TRIAL_ROWS else ():
            now = run.trace(iteration, stopping)
            pace = now.log_likelihood - now.log_likelihoods[-2]
            hope = now.mixture.bic(now.log_likelihood + pace * (most - iteration), data.rows)
            if now.reason or (pace < _SAMPLED_TOLERANCE * data.rows and hope > lowest):
                return now
        return run.trace(most, stopping)


def models_up_to(most_k: int, families: Sequence[FamilyName]) -> list[Model]:
    """Return the models to compare, in the order in which they are fitted."""
    return [(k, name) for k in range(1, most_k + 1) for name in families]


def preference(collapsed: bool, bic: float) -> tuple[bool, float]:
    """Return a key that sorts sound fits first, then by BIC, and lets no rounding break a tie."""
    return collapsed, round(bic, 4)


def candidate_draws(k: int, seed: int, count: int) -> list[Draw]:
    """Return the starts to try, which take turns at k-means and k-means++."""
    methods: tuple[Method, ...] = ("k-means", "k-means++")
    return [Draw(k, methods[index % 2], (seed + index) % 2**32) for index in range(count)]


def run_to_end(data: Observations, start: Mixture, stopping: Stopping) -> Trace[Mixture]:
    """Run EM until it stops, keeping none of its steps."""
    return _frugal_run(data, start).trace(stopping.most_iterations, stopping)


def _frugal_run(data: Observations, start: Mixture) -> Run[Mixture]:
    return Run(Gaussians(data, bounded=False), start, frugal=True)


def _rank_starts(
    data: Observations, starts: Iterable[Mixture], stopping: Stopping, rng: np.random.Generator
) -> list[tuple[int, bool]]:
    """Return each start's index and whether it collapsed: sound fits first, then by likelihood.

    Every start gets a short run, and the leaders go on until a few have finished sound. Large
    tables are tried on a sample, to a looser tolerance.
    """
    trial = data.sample(_TRIAL_ROWS, rng)
    full_run = stopping if trial is data else stopping.within(Stopping(_SAMPLED_TOLERANCE))
    runs, scores, collapsed = list[Run[Mixture]](), dict[int, float](), dict[int, bool]()

    def run_to(index: int, rule: Stopping) -> None:
        end = runs[index].trace(rule.most_iterations, rule)
        scores[index] = end.log_likelihood / trial.rows
        collapsed[index] = bool(end.mixture.collapsed(trial.rows).any())

    def ranked() -> list[int]:
        # Starts that reach one optimum tie, and keep their order whatever the rounding.
        top = max(scores.values())
        return sorted(scores, key=lambda i: (collapsed[i], (top - scores[i]) // 1e-7))

    for index, start in enumerate(starts):
        runs.append(_frugal_run(trial, start))
        run_to(index, stopping.within(_SHORT_RUN))
    sound = 0
    for index in ranked():
        if sound < _FULL_RUNS and not collapsed[index]:
            run_to(index, full_run)
            sound += not collapsed[index]
    return [(index, collapsed[index]) for index in ranked()]
