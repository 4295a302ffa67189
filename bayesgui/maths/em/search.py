"""Finding the best mixture: among starts, families and numbers of components."""

import math
import threading
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bayesgui import progress
from bayesgui.maths.blocks import ONE_BLAS_THREAD
from bayesgui.maths.em.families import Family, Locks
from bayesgui.maths.em.finals import Finalist, Finals
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.partitions import Partitions
from bayesgui.maths.em.run import TEXTBOOK_ITERATIONS, Stopping
from bayesgui.maths.em.sampling import Sampler, filled
from bayesgui.maths.em.scouts import SLACK, Scout, Scouts
from bayesgui.maths.em.starts import Draw, Starts, candidate_draws
from bayesgui.maths.em.survey import Model, Survey

RESTARTS = 10
USUAL_MOST_K, MOST_COMPONENTS = 9, 64
_SCOUTED_ROWS = 1500
_ROWS_PER_COLUMN = 4  # for each component, in a sample of a wide table
_RUNNERS_UP = 3  # distinct fits of one model that may reach the finals
_WATCHED_ROWS = 5000  # up to here, one more run costs little


@dataclass(frozen=True)
class Scope:
    """What to search. The families are alike in their noise and locks."""

    families: tuple[Family, ...]
    k: int | None  # None lets BIC choose
    most_k: int | None  # None goes on while the largest k wins
    stopping: Stopping
    restarts: int
    seed: int
    sigma: float | None = None  # a known standard deviation


class Standing(NamedTuple):
    """The best that has been found for one model."""

    k: int
    family: Family
    bic: float
    icl: float
    eligible: bool
    finished: bool


class Search:
    """A search of the rows behind `starts`, worked out as far as it is asked for and remembered.

    The rows must be able to have one of its models, at least with one component.
    """

    def __init__(self, starts: Starts, scope: Scope) -> None:
        self._starts, self._scope, self._sampler = starts, scope, Sampler(starts.data)
        self._finals = Finals(self._sampler, scope.stopping)
        self._surveys: list[Survey] = []
        self._surveyed = False
        self._lock = threading.RLock()

    def after(self, rounds: int) -> list[Standing] | None:
        """Return the standings after some rounds of scouts, or None if there are fewer."""
        with self._lock, ONE_BLAS_THREAD:
            ONE_BLAS_THREAD.need()
            while len(self._surveys) < rounds and not self._surveyed:
                progress.report(f"Searching, round {len(self._surveys) + 1}")
                following = self._next(self._surveys[-1]) if self._surveys else self._first()
                self._surveys += [following] if following else []
                self._surveyed = following is None
        return self._standings(self._surveys[rounds - 1]) if rounds <= len(self._surveys) else None

    def best(self) -> tuple[Finalist, list[Standing]]:
        """Return the winner, run to its end on every row, and the standings of every model."""
        with self._lock, ONE_BLAS_THREAD:
            return self._outcome

    def finish(self, model: Model) -> tuple[Finalist, Standing]:
        """Return the best fit of any one model that was searched."""
        winner = self.best()[0]
        if (len(winner.mixture.weights), winner.mixture.family) != model:
            scouts = self._survey.best_of(model, _RUNNERS_UP)
            if not scouts:
                return Search(
                    self._starts, replace(self._scope, k=model[0], families=model[1:])
                ).alone()
            winner = self._watchable(self._finals.hold([self._mixture(s) for s in scouts])[0])
        self._starts.keep(winner.run)
        return winner, _standing(winner, winner.doubt)

    def alone(self) -> tuple[Finalist, Standing]:
        winner = self.best()[0]
        return winner, _standing(winner, winner.doubt)

    @cached_property
    def _outcome(self) -> tuple[Finalist, list[Standing]]:
        scope = self._scope
        if scope.families[0].locks != Locks():  # which the scouts do not know
            draws = candidate_draws(scope.k or 1, scope.seed, scope.restarts)
            starts = [self._starts.drawn_mixture(d, scope.families[0], scope.sigma) for d in draws]
            winner = self._finals.hold(starts)[0]
            self._starts.keep(winner.run)
            return winner, []
        survey = self._survey
        entrants = self._entrants(survey, survey.contenders[0].score)
        winner, ends = self._finals.hold([self._mixture(scout) for scout in entrants])
        # If the leaders fell short of their promise, others may now be in reach.
        more = self._entrants(survey, winner.score if winner.eligible else -math.inf)
        if self._seen_whole(survey) and len(more) > len(entrants):
            entrants = more
            winner, ends = self._finals.hold([self._mixture(scout) for scout in entrants])
        winner = self._watchable(winner)
        self._starts.keep(winner.run)
        if scope.k:
            return winner, []
        exact = [
            _standing(end, end.doubt if end.finished else scout.doubt)
            for end, scout in zip(ends, entrants, strict=True)
        ]
        exact.sort(key=lambda s: (s.eligible, s.finished, -s.bic))
        standings = [*self._standings(survey), *exact, _standing(winner, winner.doubt)]
        return winner, list({(s.k, s.family): s for s in standings}.values())

    @property
    def _survey(self) -> Survey:
        self.after(MOST_COMPONENTS**2)
        return self._surveys[-1]

    def _first(self, dtype: type[np.floating] = np.float32) -> Survey | None:
        scope, columns = self._scope, self._starts.data.columns
        top = scope.k or scope.most_k or USUAL_MOST_K
        sample = self._sampler.sample(max(_SCOUTED_ROWS, _ROWS_PER_COLUMN * top * (columns + 2)))
        sample = replace(sample, data=filled(sample.data))
        partitions = Partitions(sample.data, scope.seed)
        survey = Survey(Scouts(sample, dtype), partitions, scope.families, scope.restarts)
        return self._next(survey.including(self._models(survey, range(scope.k or 1, top + 1))))

    def _next(self, survey: Survey) -> Survey | None:
        """Run a round. If its leader is too narrow for single precision, begin again in double."""
        if survey.over:
            return None
        single = survey.scouts.dtype is np.float32
        try:
            following = survey.next_round() or self._further(survey)
        except np.linalg.LinAlgError:
            if not single:
                raise
            return self._first(np.float64)
        if following is None:
            compared = not self._scope.k and self._seen_whole(survey)
            return survey.completed() if compared else None
        if single and (following.leader is None or following.leader.blurred):
            return self._first(np.float64)
        return following

    def _further(self, survey: Survey) -> Survey | None:
        """Add larger ks if no limit was set and the largest is winning."""
        top = max(k for k, _ in survey.models)
        if self._scope.k or self._scope.most_k or not survey.leader or survey.leader.k < top:
            return None
        models = self._models(survey, range(top + 1, min(top + top // 2, MOST_COMPONENTS) + 1))
        return survey.including(models).next_round() if models else None

    def _models(self, survey: Survey, ks: Iterable[int]) -> list[Model]:
        """Return the distinct models that the rows can have and, if k is free, that could win."""
        data, models = self._starts.data, dict[tuple[int, str], Model]()
        for k in ks:
            for family in (*self._scope.families, *survey.stepping_stones()):
                least = k * max(family.rows_to_win(data.columns, data.rows), 2)
                if family.tilted:
                    least = max(least, data.columns + k + 1)
                given = family is self._scope.families[0] and k == self._scope.k
                if given or (data.rows >= least and not self._starts.obstacle(k, family)):
                    models.setdefault((k, family.simplest(k, data.columns).name), (k, family))
        if not any(family in self._scope.families for _, family in models.values()) and 1 in ks:
            families = [f for f in self._scope.families if not self._starts.obstacle(1, f)]
            return [(1, families[0])]
        return list(models.values())

    def _entrants(self, survey: Survey, best: float) -> list[Scout]:
        """Return the scouts that may beat a score.

        Unless the scouts saw the table as it is, each model's best enters too.
        """
        every = not self._seen_whole(survey)

        def in_reach(scout: Scout) -> bool:
            return scout.eligible and scout.score + scout.hope + SLACK > best

        models = dict.fromkeys((s.k, s.family) for s in survey.contenders if every or in_reach(s))
        found = [
            scout
            for model in models
            for place, scout in enumerate(survey.best_of(model, _RUNNERS_UP))
            if not place or in_reach(scout)
        ]
        return sorted(found, key=lambda s: (not s.eligible, -s.score)) or survey.contenders[:1]

    def _seen_whole(self, survey: Survey) -> bool:
        sharp = not any(scout.blurred or scout.coarse for scout in survey.contenders[:1])
        return sharp and self._starts.data.gaps is None and not survey.scouts.sample.unseen

    def _standings(self, survey: Survey) -> list[Standing]:
        whole, data, found = self._seen_whole(survey), self._starts.data, []
        for k, family in survey.models:
            if scout := survey.bests.get((k, family)):
                penalty = family.parameters(k, data.columns) * math.log(data.rows)
                bic, finished = (
                    penalty - 2 * scout.log_likelihood,
                    whole and scout.converged and not scout.coarse,
                )
                icl = bic + 2 * scout.doubt
                found.append(Standing(k, family, bic, icl, scout.eligible, finished))
        return found

    def _mixture(self, scout: Scout) -> Mixture:
        """Return where a scout ended, its components in the order of their first column's means."""
        weights, means, axes, variances, _ = scout.components
        order, factors = np.argsort(means[:, 0], kind="stable"), np.sqrt(variances)
        if scout.family.tilted:
            factors = np.linalg.inv(axes) * factors[:, None]
        weights = weights[order]
        if scout.family.noise:
            weights = np.append(weights, max(1 - weights.sum(), 1e-6))
        means = means[order] + self._starts.data.centre
        return self._starts.shaped(scout.family, weights / weights.sum(), means, factors[order])

    def _watchable(self, winner: Finalist) -> Finalist:
        """Prefer a run from an ordinary start that ends as well, since it has more to show."""
        k, family, data = len(winner.mixture.weights), winner.mixture.family, self._starts.data
        if data.rows > _WATCHED_ROWS:
            return winner
        means, sigmas = self._starts.draw(Draw(k, "k-means++", self._scope.seed))
        start = self._starts.mixture(means[np.argsort(means[:, 0])], sigmas, family, None)
        plain = self._finals.chase(start, winner, TEXTBOOK_ITERATIONS)
        same = abs(plain.bic - winner.bic) < 0.01 and plain.eligible == winner.eligible
        return (
            replace(plain, sigmas=sigmas)
            if same and plain.end.reason == winner.end.reason
            else winner
        )


def _standing(end: Finalist, doubt: float) -> Standing:
    k, family = len(end.mixture.weights), end.mixture.family
    return Standing(k, family, end.bic, end.bic + 2 * doubt, end.eligible, end.finished)
