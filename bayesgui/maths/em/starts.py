"""Where EM begins. Distances are in each column's own scale, so units do not matter."""

import math
from dataclasses import replace
from functools import lru_cache, partial
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bayesgui.arrays import Floats, Ints
from bayesgui.maths.em.covariances import DiagonalCovariances, FullCovariances
from bayesgui.maths.em.families import Family
from bayesgui.maths.em.mixture import Mixture, even_mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.outliers import gross_outliers
from bayesgui.maths.em.profiles import Profiles
from bayesgui.maths.em.run import Run
from bayesgui.maths.em.steps import MixtureSteps
from bayesgui.maths.floor import FRACTION

Method = Literal["k-means++", "k-means", "random"]
Obstacle = Literal["rows", "entries", "profiles", "scales"]

_SAMPLE, _PROFILED_ROWS = 10_000, 1000
_LLOYD_ROUNDS = 20
_QUANTILES = 33
_GAUSSIAN_WIDTH = math.sqrt(math.tau * math.e)  # exp(entropy) of the standard normal
_KEPT_DRAWS = 20
MOST_COVARIANCE_ENTRIES = 10_000_000
# In a column's standard deviations, so that squares neither overflow nor cancel:
FURTHEST = 1e9  # a centre's distance
WIDEST = 1e50  # a known or spherical width
_WIDEST_START = 100


class Draw(NamedTuple):
    """All that it takes to draw a start again."""

    k: int
    method: Method
    seed: int
    robust: bool = False  # gross outliers are left to the noise


class Starts:
    """The starts for some observations. Recent draws are kept, since the families share them."""

    def __init__(self, data: Observations) -> None:
        self.data = data
        self._distinct = lru_cache(None)(data.distinct)
        self.draw = lru_cache(_KEPT_DRAWS)(partial(_draw, data))
        self.draw_profiles = lru_cache(_KEPT_DRAWS)(partial(_draw_profiles, data))
        self._kept: Run[Mixture] | None = None

    def keep(self, run: Run[Mixture]) -> None:
        """Keep a search's winning run, so that showing it does not run it again."""
        self._kept = run

    def run(self, start: Mixture) -> Run[Mixture]:
        kept = self._kept
        if kept and _parts(kept.start) == _parts(start):
            return kept
        return Run(MixtureSteps(self.data), start)

    def obstacle(self, k: int, family: Family) -> Obstacle | None:
        """Say what rules a model out: too few distinct rows, its size, or the columns' scales."""
        data = self.data
        if len(self._distinct(k)) < k:
            return "rows"
        if family.tilted and k * data.columns**2 > MOST_COVARIANCE_ENTRIES:
            return "entries"
        if data.outcomes and k * len(data.outcomes.vocabulary.totals) > MOST_COVARIANCE_ENTRIES:
            return "profiles"
        widest, narrowest = data.spread.max(initial=0), data.spread.min(initial=np.inf)
        unlike = not family.unitless and widest > WIDEST * narrowest
        return "scales" if unlike else None

    def drawn_mixture(self, draw: Draw, family: Family, sigma: float | None = None) -> Mixture:
        draw = draw._replace(robust=family.noise)
        return self.mixture(*self.draw(draw), family, sigma, self.draw_profiles(draw))

    def mixture(
        self,
        means: ArrayLike,
        sigmas: ArrayLike | None,
        family: Family,
        sigma: float | None,
        profiles: Floats | None = None,
    ) -> Mixture:
        """Return the start at (k, d) `means`, with (k, folded outcomes) `profiles` if it has any.

        Its widths are the known `sigma`, or else the (d,) `sigmas`, or else the columns' own.
        """
        data = self.data
        widths = data.spread if sigmas is None else np.array(sigmas)
        widths = widths.clip(data.floor, _WIDEST_START * data.spread)
        if family.spherical and np.mean(widths**2) < data.floor.max() ** 2:
            widths = np.full(data.columns, data.floor.max())
        if sigma is not None:
            widths = np.full(data.columns, sigma)
        start = even_mixture(family, np.array(means, order="C"), widths)
        return replace(start, profiles=self._started(profiles))

    def shaped(
        self,
        family: Family,
        weights: Floats,
        means: Floats,
        factors: Floats,
        profiles: Floats | None,
    ) -> Mixture:
        """Return the start with these (k, d) means, and all its weights and covariance factors."""
        if family.spherical:
            factors = factors.clip(self.data.floor.max())
        shapes = (FullCovariances if family.tilted else DiagonalCovariances).of(factors)
        k, started = len(means), self._started(profiles)
        return Mixture(family, weights[:k], means, shapes, float(weights[k:].sum()), started)

    def respelled(self, mixture: Mixture) -> Mixture:
        """Return the mixture as a start that can be spelled out."""
        profiles = self._started(mixture.profiles.folded if mixture.profiles else None)
        shapes = mixture.shapes.of(mixture.shapes.factors)
        return replace(mixture, shapes=shapes, profiles=profiles)

    def _started(self, profiles: Floats | None) -> Profiles | None:
        if self.data.outcomes is None or profiles is None:
            return None
        return self.data.outcomes.vocabulary.started(profiles)


def candidate_draws(k: int, seed: int, count: int) -> list[Draw]:
    """Return starts to try, which take turns at k-means and k-means++."""
    methods: tuple[Method, ...] = ("k-means", "k-means++")
    return [Draw(k, methods[index % 2], (seed + index) % 2**32) for index in range(count)]


def _parts(mixture: Mixture) -> tuple[object, ...]:
    arrays = mixture.all_weights, mixture.means, *vars(mixture.shapes).values()
    profiles = mixture.profiles and mixture.profiles.probabilities.tobytes()
    return mixture.family, profiles, *(part.tobytes() for part in arrays)


def _draw(data: Observations, draw: Draw) -> tuple[Floats, Floats]:
    """Return (k, d) distinct means and the columns' (d,) sigmas. It needs k distinct rows."""
    k, method, rng = draw.k, draw.method, np.random.default_rng(draw.seed)
    if not data.columns:
        return np.empty((k, 0)), np.empty(0)
    sample = data.sample(_SAMPLE, rng)
    if draw.robust and (strays := [row for row, _ in gross_outliers(sample)]):
        sample = sample.take(np.delete(np.arange(sample.rows), strays))
        data = replace(data, spread=np.maximum(sample.matrix[:-1].std(axis=1), data.floor))
    # A missing cell sits at its column's mean, where it could pass for a group of its own.
    if sample.gaps is not None:
        complete = np.flatnonzero(~sample.gaps.any(axis=0))
        if 2 * len(complete) >= sample.rows:
            sample = sample.take(complete)
    matrix = sample.matrix
    if len(sample.distinct(k)) < k:
        matrix = np.hstack([matrix, data.matrix[:, data.distinct(k)]])
    # Either scale suits some tables better, so the starts differ in which they use.
    scale = local_scale(matrix[:-1], data) if rng.random() < 0.5 else data.spread
    points = matrix[:-1] / scale[:, None]
    centres = points[:, seeds(points, k, rng, spread_out=method != "random")].T
    sigmas = data.spread
    if method != "random":
        if method == "k-means":
            centres = lloyd(points, centres)
        residuals = points - centres.T[:, nearest(points, centres)]
        within = np.sqrt(np.mean(residuals**2, axis=1)) * scale
        sigmas = np.where(within > data.floor, within, data.spread)
    return centres * scale + data.centre, sigmas


def _draw_profiles(data: Observations, draw: Draw) -> Floats | None:
    """Return (k, folded outcomes) probabilities: halfway from the table's to some rows' own.

    Beside measurements they are all the table's, and the means tell the components apart.
    """
    if data.outcomes is None:
        return None
    k, rng, vocabulary = draw.k, np.random.default_rng(draw.seed), data.outcomes.vocabulary.folded
    if data.columns:
        return np.tile(vocabulary.pooled, (k, 1))
    sample = data.sample(_PROFILED_ROWS, rng)
    if len(sample.distinct(k)) < k:
        sample = data.take(data.outcomes.patterns.firsts[:_PROFILED_ROWS])
    assert sample.outcomes is not None
    points = sample.outcomes.embedding
    centres = points[:, seeds(points, k, rng, spread_out=draw.method != "random")].T
    labels = nearest(points, lloyd(points, centres) if draw.method == "k-means" else centres)
    counts = (labels == np.arange(k)[:, None]) @ sample.outcomes.folded.T + vocabulary.pooled
    halfway: Floats = (counts / vocabulary.column_sums(counts) + vocabulary.pooled) / 2
    return halfway


def local_scale(values: Floats, data: Observations) -> Floats:
    """Return the (d,) sigmas of Gaussians with the entropies of (d, rows) values, from spacings.

    Gaps between groups inflate a column's spread, so that standardising hides the very column that
    parts them behind columns of noise. They hardly change this.
    """
    ranks = np.linspace(0, values.shape[1] - 1, _QUANTILES).astype(np.intp)
    spacings = np.maximum(np.diff(np.sort(values)[:, ranks]), data.floor[:, None] / FRACTION)
    widths = np.exp(np.log(spacings).mean(axis=1)) * (_QUANTILES - 1)
    scale: Floats = np.minimum(widths / _GAUSSIAN_WIDTH, data.spread)
    return scale


def seeds(points: Floats, k: int, rng: np.random.Generator, spread_out: bool) -> list[int]:
    """Pick k of (d, rows) points: at random, or by greedy k-means++ (Arthur and Vassilvitskii)."""
    chosen = [int(rng.random() * points.shape[1])]
    distances = _distances(points, chosen[0])
    trials = 2 + int(math.log(k)) if spread_out else 1
    while len(chosen) < k:
        odds = np.cumsum(distances if spread_out else distances > 0)
        rows = np.searchsorted(odds, rng.random(trials) * odds[-1], side="right")
        rows = rows.clip(max=len(odds) - 1)
        outcomes = [np.minimum(distances, _distances(points, row)) for row in rows]
        best = _first_least(np.sum(outcomes, axis=1))
        chosen.append(int(rows[best]))
        distances = outcomes[best]
    return chosen


def _distances(points: Floats, row: int) -> Floats:
    offsets = points - points[:, row, None]
    squares: Floats = np.einsum("dn,dn->n", offsets, offsets)
    return squares


def nearest(points: Floats, centres: Floats) -> Ints:
    return _first_least(np.sum(centres**2, axis=1)[:, None] - 2 * centres @ points)


def _first_least(values: Floats) -> Ints:
    """Return argmin down the rows, with near ties to the first, so that rounding never decides."""
    first: Ints = np.argmax(values <= values.min(axis=0) + 1e-7, axis=0)
    return first


def lloyd(points: Floats, centres: Floats) -> Floats:
    for _ in range(_LLOYD_ROUNDS):
        members = nearest(points, centres) == np.arange(len(centres))[:, None]
        counts = members.sum(axis=1, keepdims=True)
        updated = np.where(counts > 0, members @ points.T / counts.clip(1), centres)
        if np.array_equal(updated, centres):
            break
        centres = updated
    return centres
