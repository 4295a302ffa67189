"""A sample's rows expanded to (1, x, xx', outcomes), so that one product scores any components.

A second product gives all their moments. Squares of uncentred values lose digits, so this serves
only to scout: what it finds is finished by the exact steps.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.em.constraints import Stack, geometric_means, tied_axes, tied_variances
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.scoring import LOG_ROOT_TAU

_KEPT_FEATURES = 1 << 23
_ROUNDING = 100  # machine epsilons of a second moment, added to cover what its sum has lost
_IMAGINARY_DRAWS, _FIRST_SOFTNESS = 0.02, 0.2
_FINEST = 1e-6  # of a column's spread; a thinner cell would be lost in rounding


class Components(NamedTuple):
    """The parameters of c stacked components, in the columns' own units."""

    weights: Floats  # (c,)
    means: Floats  # (c, d) from the centre
    axes: Floats  # (c, d, d) as `tied_axes` has them; (c, 0, 0) if upright
    variances: Floats  # (c, d) along them
    blur: Floats  # (c,) the greatest variance that rounding added, in the expansion's units
    profiles: Floats  # (c, folded outcomes)


@dataclass(frozen=True, eq=False)
class Upright:
    """The expansion for diagonal covariances. Its last feature counts the table's own rows."""

    sample: Observations  # complete and weighted
    own_rows: Floats  # (rows,) of the table that each really is
    dtype: type[np.floating]

    @cached_property
    def weights(self) -> Floats:
        assert self.sample.weights is not None
        return self.sample.weights.astype(self.dtype)

    @cached_property
    def points(self) -> Floats:
        return self.sample.matrix[:-1] / self.sample.spread[:, None]

    @cached_property
    def places(self) -> Floats:
        """Return the rows as points by all their columns, for cutting a component in two."""
        outcomes = self.sample.outcomes
        return np.vstack([self.points, 2 * outcomes.embedding]) if outcomes else self.points

    @cached_property
    def counts(self) -> Floats:
        """Return the (folded outcomes, rows) draws of values and words."""
        outcomes = self.sample.outcomes
        return outcomes.folded if outcomes else np.empty((0, self.sample.rows))

    @cached_property
    def offset(self) -> float:
        """Return what the expansion's log-likelihood lacks: the units, and the folded outcomes."""
        offset = -self.sample.total * np.log(self.sample.spread).sum()
        if self.sample.outcomes:
            whole = self.sample.outcomes.vocabulary
            shares = whole.totals[whole.seen] / whole.folded.totals[whole.folds[whole.seen]]
            offset += whole.totals[whole.seen] @ np.log(shares)
        return float(offset)

    @cached_property
    def noise(self) -> Floats:
        """Return the (rows,) log densities of the noise, or one for all."""
        logs: Floats = np.full(1, -np.log(self.sample.span / self.sample.spread).sum())
        if self.sample.outcomes:
            logs = logs + self._logs(self.sample.outcomes.vocabulary.folded.pooled) @ self.counts
        return logs

    @property
    def features(self) -> int:
        return 2 * self.sample.columns + len(self.counts) + 2

    def blocks(self) -> Iterator[tuple[slice, Floats]]:
        """Yield slices of the rows, with their (features, rows) expansions."""
        rows, size = self.sample.rows, max(_KEPT_FEATURES // self.features, 16)
        if rows <= size:
            yield slice(None), self._whole
            return
        for start in range(0, rows, size):
            yield slice(start, start + size), self._expanded(slice(start, start + size))

    def fit(self, stack: Stack, moments: Floats, last: Components | None) -> Components:
        """Take the M step from (c, features) moments."""
        weights, means, seconds = self._unpacked(moments)
        axes, profiles = np.empty((len(weights), 0, 0)), self._profiles(moments, last)
        if not self.sample.columns:
            return Components(weights, means, axes, means, np.zeros(len(weights)), profiles)
        blur = self._rounding * seconds
        scatter = (seconds - means**2 + blur) * self.sample.spread**2 + self._cell**2
        volumes = geometric_means(last.variances) if last else np.ones(len(weights))
        variances = tied_variances(stack, _within(stack, weights), scatter, volumes)
        means = means * self.sample.spread
        return Components(weights, means, axes, variances, blur.max(axis=1), profiles)

    def coefficients(self, found: Components) -> Floats:
        """Return the (c, features) whose products with the expanded rows are the log joints.

        They are densities of the standardised columns, so that rounding does not depend on units.
        """
        pulls = found.means / found.variances
        constants = self._peaks(found) - np.einsum("cd,cd->c", pulls, found.means) / 2
        spread = self.sample.spread
        return self._packed(found, constants, pulls * spread, -0.5 * spread**2 / found.variances)

    def conditional_variances(self, found: Components) -> Floats:
        """Return the (c, d) variances of each column given those before it."""
        return found.variances

    def blurred(self, found: Components) -> Floats:
        """Return the (c,) greatest part of a component's variance that rounding may have added."""
        parts: Floats = found.blur * (self.sample.spread**2 / found.variances).max(
            axis=1, initial=0
        )
        return parts

    @cached_property
    def _whole(self) -> Floats:
        return self._expanded(slice(None))

    @cached_property
    def _cell(self) -> Floats:
        """Return the (d,) sigmas of a value within its cell, which widen every component."""
        return np.maximum(self.sample.resolution / math.sqrt(12), _FINEST * self.sample.spread)

    @cached_property
    def _rounding(self) -> float:
        return _ROUNDING * float(np.finfo(self.dtype).eps)

    def _peaks(self, found: Components) -> Floats:
        logs = np.einsum("cd->c", np.log(found.variances / self.sample.spread**2))
        peaks: Floats = np.log(found.weights) - logs / 2 - found.means.shape[1] * LOG_ROOT_TAU
        return peaks

    def _products(self, points: Floats) -> list[Floats]:
        return [points * points]

    def _expanded(self, rows: slice) -> Floats:
        points, own = self.points[:, rows], self.own_rows[rows] / self.weights[rows]
        parts = [
            np.ones((1, len(own))),
            points,
            *self._products(points),
            self.counts[:, rows],
            own[None],
        ]
        return np.concatenate(parts, dtype=self.dtype)

    def _unpacked(self, moments: Floats) -> tuple[Floats, Floats, Floats]:
        counts, d = np.maximum(moments[:, 0], 1e-20, dtype=float), self.sample.columns
        averages = moments[:, 1 : -1 - len(self.counts)] / counts[:, None]
        return counts / self.sample.total, averages[:, :d], averages[:, d:]

    def _profiles(self, moments: Floats, last: Components | None) -> Floats:
        """Return the probabilities, softened so that a start's hard partition does not stick."""
        counts = moments[:, -1 - len(self.counts) : -1].astype(float)
        if not self.sample.outcomes:
            return counts
        vocabulary = self.sample.outcomes.vocabulary.folded
        counts += vocabulary.pooled * _IMAGINARY_DRAWS
        counts /= vocabulary.column_sums(counts)
        return (
            counts if last else (1 - _FIRST_SOFTNESS) * counts + _FIRST_SOFTNESS * vocabulary.pooled
        )

    @staticmethod
    def _logs(probabilities: Floats) -> Floats:
        return np.log(np.maximum(probabilities, 1e-30))

    def _packed(self, found: Components, constants: Floats, *terms: Floats) -> Floats:
        parts = [
            constants[:, None],
            *terms,
            self._logs(found.profiles),
            np.zeros((len(constants), 1)),
        ]
        return np.concatenate(parts, axis=1, dtype=self.dtype)


class Tilted(Upright):
    """The expansion for any family. The rows are whitened as a whole, which keeps most digits."""

    @cached_property
    def points(self) -> Floats:
        return np.linalg.solve(self._basis, self.sample.matrix[:-1]).astype(float, copy=False)

    @property
    def features(self) -> int:
        d = self.sample.columns
        return d * (d + 3) // 2 + len(self.counts) + 2

    def fit(self, stack: Stack, moments: Floats, last: Components | None) -> Components:
        weights, means, seconds = self._unpacked(moments)
        basis, within = self._basis, _within(stack, weights)
        scatter = seconds.take(self._places, axis=1)
        blur = self._rounding * np.einsum("cii->c", scatter)
        scatter -= means[:, :, None] * means[:, None]
        np.einsum("cii->ci", scatter)[:] += blur[:, None]
        scatter = _times(_times(scatter, basis.T).swapaxes(1, 2), basis.T)
        np.einsum("cii->ci", scatter)[:] += self._cell**2
        axes, variances = (last.axes, last.variances) if last else _first(stack, within, scatter)
        axes, variances = tied_axes(stack, within, scatter, axes, variances)
        profiles = self._profiles(moments, last)
        return Components(weights, means @ basis.T, axes, variances, blur, profiles)

    def coefficients(self, found: Components) -> Floats:
        whiteners = found.axes / np.sqrt(found.variances)[:, :, None]
        centres = np.einsum("cij,cj->ci", whiteners, found.means)
        whiteners = _times(whiteners, self._basis)
        precisions = (whiteners.swapaxes(1, 2).copy() @ whiteners).reshape(len(centres), -1)
        entries, halves = self._entries
        return self._packed(
            found,
            self._peaks(found) - np.einsum("cd,cd->c", centres, centres) / 2,
            np.einsum("ci,cij->cj", centres, whiteners),
            precisions.take(entries, axis=1) * halves,
        )

    def conditional_variances(self, found: Components) -> Floats:
        whiteners = found.axes / np.sqrt(found.variances)[:, :, None]
        triangles = np.linalg.qr(whiteners[:, :, ::-1], mode="r")
        variances: Floats = np.einsum("cii->ci", triangles)[:, ::-1] ** -2
        return variances

    def blurred(self, found: Components) -> Floats:
        lengths = np.square(found.axes @ self._basis).sum(axis=2)
        parts: Floats = found.blur * (lengths / found.variances).max(axis=1)
        return parts

    @cached_property
    def _basis(self) -> Floats:
        assert self.sample.weights is not None
        values = self.sample.matrix[:-1]
        scatter = (values * self.sample.weights) @ values.T / self.sample.total
        return np.linalg.cholesky(scatter + np.diag(self._cell**2)).astype(float, copy=False)

    @cached_property
    def _entries(self) -> tuple[np.ndarray, Floats]:
        """Return the upper triangle's flat places, and their factors in a log density."""
        one, other = np.triu_indices(self.sample.columns)
        return one * self.sample.columns + other, np.where(one == other, -0.5, -1.0)

    @cached_property
    def _places(self) -> np.ndarray:
        """Return where each entry of a symmetric matrix is among those of its upper triangle."""
        d, entries = self.sample.columns, self._entries[0]
        places = np.zeros((d, d), np.intp)
        places.flat[entries] = np.arange(len(entries))
        return np.maximum(places, places.T)

    def _products(self, points: Floats) -> list[Floats]:
        return [points[index] * points[index:] for index in range(len(points))]


def _within(stack: Stack, weights: Floats) -> Floats:
    """Return the weights without the noise's."""
    shares: Floats = weights / stack.repeat(stack.total(weights))
    return shares


def _times(matrices: Floats, one: Floats) -> Floats:
    """Multiply each of (c, d, d) matrices by one, in a single product."""
    return (matrices.reshape(-1, len(one)) @ one).reshape(matrices.shape)


def _first(stack: Stack, weights: Floats, scatter: Floats) -> tuple[Floats, Floats]:
    """Return axes and variances to step from. Shared axes begin as the pooled scatter's."""
    axes = np.broadcast_to(np.eye(scatter.shape[1]), scatter.shape).copy()
    if "VE" in stack.by_axes:
        own, part = stack.by_axes["VE"]
        pooled = part.total(scatter[own] * weights[own, None, None])
        axes[own] = part.repeat(np.linalg.eigh(pooled)[1].swapaxes(1, 2))
    return axes, np.ones(scatter.shape[:2])
