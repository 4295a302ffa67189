"""Finding the best mixture: among starts, families and numbers of components."""

import math
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats, Ints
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
SCOUTED_ROWS = 1500
_GROWN_FAMILIES = 3  # that go on to larger ks, once the finals have ranked them all
_ROWS_PER_COLUMN = 4  # for each component, in a sample of a wide table
_FEWEST_ROWS = 5  # of an average upright component, however wide the table
_PROFILE_EFFORT = 3  # times the rows and the starts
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


class _Entrant(NamedTuple):
    start: Mixture
    doubt: float  # its scout's, which stands until the run is finished


class Search:
    """A search of the rows behind `starts`, worked out as far as it is asked for and remembered.

    The rows must be able to have one of its models, at least with one component.
    """

    def __init__(self, starts: Starts, scope: Scope) -> None:
        families = tuple({family.within(starts.data.columns): 0 for family in scope.families})
        self._starts, self._scope = starts, replace(scope, families=families)
        self._sampler = Sampler(starts.data)
        self._finals = Finals(starts, self._sampler, scope.stopping)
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
        winner, model = self.best()[0], (model[0], model[1].within(self._starts.data.columns))
        if (winner.k, winner.mixture.family) != model:
            if model not in self._survey.bests:
                scope = replace(self._scope, k=model[0], families=model[1:])
                winner = Search(self._starts, scope).best()[0]
            else:
                winner = self._watchable(self._held(self._survey, model))
        self._starts.keep(winner.run)
        return winner, _standing(winner, winner.doubt)

    @cached_property
    def _outcome(self) -> tuple[Finalist, list[Standing]]:
        return self._decide()

    def _decide(self) -> tuple[Finalist, list[Standing]]:
        scope = self._scope
        if scope.families[0].locks != Locks():  # which the scouts do not know
            draws = candidate_draws(scope.k or 1, scope.seed, scope.restarts)
            starts = [self._starts.drawn_mixture(d, scope.families[0], scope.sigma) for d in draws]
            winner = self._finals.hold(starts)[0]
            self._starts.keep(winner.run)
            return winner, []
        return self._contest([], [])

    def _contest(
        self, survivors: list[_Entrant], earlier: list[Standing]
    ) -> tuple[Finalist, list[Standing]]:
        """Hold the finals. Once larger ks are added, only the `earlier` survivors run again."""
        survey = self._survey
        whole = self._seen_whole(survey)
        settled = 0 if whole else max((standing.k for standing in earlier), default=0)

        def entered(best: float) -> list[_Entrant]:
            scouts = [scout for scout in self._entrants(survey, best) if scout.k > settled]
            return [*(_Entrant(self._mixture(s), s.doubt) for s in scouts), *survivors]

        entrants = entered(survey.contenders[0].score)
        stages = self._finals.stages([entrant.start for entrant in entrants])
        winner, ends = next(stages)
        # If the leaders fell short of their promise, others may now be in reach.
        if whole and len(more := entered(winner.score if winner.eligible else -math.inf)) > len(
            entrants
        ):
            entrants = more
            stages = self._finals.stages([entrant.start for entrant in entrants])
            winner, ends = next(stages)
        for stage in chain([(winner, ends)], stages):
            winner, ends = stage
            growing = winner.k == survey.top and self._supported(survey, ends, winner.k)
            if growing and (further := self._further(survey, winner.k, _leading_families(ends))):
                self._surveys, self._surveyed = [*self._surveys, further], False
                left = [
                    _Entrant(self._starts.respelled(end.mixture), entrant.doubt)
                    for end, entrant in zip(ends, entrants, strict=True)
                    if end is winner or end.may_beat(winner)
                ]
                return self._contest(left, [*earlier, *_judged(ends, entrants)])
        winner = self._watchable(self._pruned(survey, winner))
        self._starts.keep(winner.run)
        if self._scope.k:
            return winner, []
        exact = [*earlier, *_judged(ends, entrants)]
        if not self._starts.data.columns:
            exact += self._neighbours(survey, winner)
        exact.sort(key=lambda s: (s.eligible, s.finished, -s.bic))
        standings = [*self._standings(survey), *exact, _standing(winner, winner.doubt)]
        return winner, list({(s.k, s.family): s for s in standings}.values())

    def _pruned(self, survey: Survey, winner: Finalist) -> Finalist:
        """Join components while that fits better: a spare one may have been only a lucky start."""
        for scout in survey.merged(winner.mixture) if survey.scouts.sample.unseen else ():
            progress.report(f"Trying {scout.k} components in place of {winner.k}")
            fewer = self._finals.chase(self._mixture(scout), winner, 1)
            if fewer.finished and fewer.eligible and fewer.score > winner.score:
                return self._pruned(survey, fewer)
        return winner

    def _neighbours(self, survey: Survey, winner: Finalist) -> list[Standing]:
        """Finish the models with fewer classes, and one more, which a paper would list.

        A class too many converges slowly, so on many patterns that one waits for a click.
        """
        k, patterns = winner.k, len(self._starts.data.distinct(_WATCHED_ROWS))
        models = [
            model for model in survey.bests if k != model[0] <= k + (patterns < _WATCHED_ROWS)
        ]
        return [_standing(end, end.doubt) for end in (self._held(survey, m) for m in models)]

    def _held(self, survey: Survey, model: Model) -> Finalist:
        return self._finals.hold([self._mixture(s) for s in survey.best_of(model, _RUNNERS_UP)])[0]

    @property
    def _survey(self) -> Survey:
        self.after(MOST_COMPONENTS**2)
        return self._surveys[-1]

    def _first(self, dtype: type[np.floating] = np.float32, reached: int = 0) -> Survey | None:
        scope, columns = self._scope, self._starts.data.columns
        top = scope.k or scope.most_k or max(USUAL_MOST_K, reached)
        # Profiles have far more local optima than Gaussians, and only one family to scout.
        effort = 1 if columns else _PROFILE_EFFORT
        rows = max(effort * SCOUTED_ROWS, _ROWS_PER_COLUMN * top * (columns + 2))
        sample = self._sampler.sample(rows)
        sample = replace(sample, data=filled(sample.data))
        partitions = Partitions(sample.data, scope.seed)
        survey = Survey(Scouts(sample, dtype), partitions, scope.families, effort * scope.restarts)
        return self._next(survey.including(self._models(survey, range(scope.k or 1, top + 1))))

    def _next(self, survey: Survey) -> Survey | None:
        """Run a round. If its leader is too narrow for single precision, begin again in double."""
        if survey.over:
            return None
        single = survey.scouts.dtype is np.float32
        try:
            following = survey.next_round() or self._further(survey, self._surest(survey))
        except np.linalg.LinAlgError:
            if not single:
                raise
            return self._first(np.float64, survey.top)
        if following is None:
            compared = not self._scope.k and self._seen_whole(survey)
            return survey.completed() if compared else None
        if single and (following.leader is None or following.leader.blurred):
            return self._first(np.float64, survey.top)
        return following

    def _further(self, survey: Survey, k: int, only: Sequence[Family] = ()) -> Survey | None:
        """Add larger ks, of all families or `only` some, if the winning `k` is the largest."""
        top, outcomes = survey.top, self._starts.data.outcomes
        if self._scope.k or self._scope.most_k or k < top:
            return None
        if outcomes and outcomes.vocabulary.has_text:  # the scouts do not charge for rare words
            return None
        models = self._models(survey, range(top + 1, min(_grown(top), MOST_COMPONENTS) + 1))
        models = [model for model in models if not only or model[1] in only]
        return replace(survey, over=False).including(models).next_round() if models else None

    def _supported(self, survey: Survey, ends: list[Finalist], k: int) -> bool:
        """Say whether `k` is within a step of what the sample's own rows, or the ICL, support.

        Given rows enough, BIC buys ever more components to follow any group that is not quite
        Gaussian. Those overlap and gain little for each row, so neither measure counts them.
        """
        if not survey.scouts.sample.unseen or k < _grown(max(USUAL_MOST_K, self._surest(survey))):
            return True
        return k < _grown(min(ends, key=lambda end: (not end.eligible, end.icl)).k)

    def _surest(self, survey: Survey) -> int:
        """Return the k that the sample's own rows support, since weights magnify chance finds."""
        sample = survey.scouts.sample

        def merit(scout: Scout) -> tuple[bool, float]:
            parameters = sample.data.parameters(scout.k, scout.family)
            return scout.eligible, scout.score - sample.caution(parameters)

        return max(survey.bests.values(), key=merit).k if survey.bests else 0

    def _models(self, survey: Survey, ks: Iterable[int]) -> list[Model]:
        """Return the distinct models that the rows can have and, if k is free, that could win."""
        data, models = self._starts.data, dict[tuple[int, str], Model]()
        for k in ks:
            for family in (*self._scope.families, *survey.stepping_stones()):
                # With fewer rows for each, even a shared covariance finds groups in any noise.
                each = data.columns + 2 if family.tilted else min(data.columns + 2, _FEWEST_ROWS)
                least = k * max(family.rows_to_win(data.columns, data.rows), each)
                given = family is self._scope.families[0] and k == self._scope.k
                sound = data.rows >= least and (k == 1 or data.identifies(k, family))
                if given or (sound and not self._starts.obstacle(k, family)):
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
        data = self._starts.data
        # Scouts soften the profiles and fold the rare words.
        plain = data.outcomes is None or (data.columns and not data.outcomes.vocabulary.has_text)
        return sharp and bool(plain) and data.gaps is None and not survey.scouts.sample.unseen

    def _standings(self, survey: Survey) -> list[Standing]:
        whole, data, found = self._seen_whole(survey), self._starts.data, []
        for k, family in survey.models:
            if scout := survey.bests.get((k, family)):
                penalty = data.parameters(k, family) * math.log(data.rows)
                bic, finished = (
                    penalty - 2 * scout.log_likelihood,
                    whole and scout.converged and not scout.coarse,
                )
                icl = bic + 2 * scout.doubt
                found.append(Standing(k, family, bic, icl, scout.eligible, finished))
        return found

    def _mixture(self, scout: Scout) -> Mixture:
        """Return where a scout ended, its components in order."""
        weights, means, axes, variances, _, profiles = scout.components
        order, factors = _order(means, weights), np.sqrt(variances)
        if scout.family.tilted:
            factors = np.linalg.inv(axes) * factors[:, None]
        weights = weights[order]
        if scout.family.noise:
            weights = np.append(weights, max(1 - weights.sum(), 1e-6))
        means = means[order] + self._starts.data.centre
        weights = weights / weights.sum()
        return self._starts.shaped(scout.family, weights, means, factors[order], profiles[order])

    def _watchable(self, winner: Finalist) -> Finalist:
        """Prefer a run from an ordinary start that ends as well, since it has more to show."""
        k, family, data = winner.k, winner.mixture.family, self._starts.data
        if data.rows > _WATCHED_ROWS:
            return winner
        draw = Draw(k, "k-means++", self._scope.seed, family.noise)
        (means, sigmas), profiles = self._starts.draw(draw), self._starts.draw_profiles(draw)
        start = self._starts.mixture(
            means[_order(means, np.ones(k))], sigmas, family, None, profiles
        )
        plain = self._finals.chase(start, winner, TEXTBOOK_ITERATIONS)
        same = abs(plain.bic - winner.bic) < 0.01 and plain.eligible == winner.eligible
        return (
            replace(plain, sigmas=sigmas)
            if same and plain.end.reason == winner.end.reason
            else winner
        )


def _grown(k: int) -> int:
    return k + k // 2


def _leading_families(ends: list[Finalist]) -> list[Family]:
    ranked = sorted(ends, key=lambda end: (not end.eligible, end.bic))
    return list(dict.fromkeys(end.mixture.family for end in ranked))[:_GROWN_FAMILIES]


def _judged(ends: list[Finalist], entrants: list[_Entrant]) -> list[Standing]:
    pairs = zip(ends, entrants, strict=True)
    return [_standing(end, end.doubt if end.finished else entrant.doubt) for end, entrant in pairs]


def _standing(end: Finalist, doubt: float) -> Standing:
    family = end.mixture.family
    return Standing(end.k, family, end.bic, end.bic + 2 * doubt, end.eligible, end.finished)


def _order(means: Floats, weights: Floats) -> Ints:
    """Order components by their first column's means or, if there are none, the largest first."""
    return np.argsort(means[:, 0] if means.size else -weights, kind="stable")
