"""The one rule behind all fourteen families: choose axes, then tie volumes and shapes along them.

It fits the covariances of many mixtures at once, their components stacked one after another. Where
a family has no closed form, it takes one step from the last covariances that never fits worse.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.maths.em.families import Family

_TINY = 1e-200  # stands for a variance of zero, whose logarithm is taken
_TURNS = (1, 0.4, 0.1, 0.02)  # parts of a rotation to try, until one fits better


@dataclass(frozen=True, eq=False)
class Stack:
    """The layout of r mixtures with c components in all."""

    sizes: Ints  # (r,) components of each
    letters: Ints  # (r, 3) of their families' names, as character codes

    @classmethod
    def of(cls, models: Sequence[tuple[int, Family]]) -> "Stack":
        letters = [[ord(letter) for letter in family.model] for _, family in models]
        return cls(np.array([k for k, _ in models]), np.array(letters))

    @cached_property
    def starts(self) -> Ints:
        starts: Ints = self.sizes.cumsum() - self.sizes
        return starts

    @cached_property
    def ties(self) -> tuple[Bools, Bools, Bools]:
        """Return which components have equal volumes, equal shapes, and are spheres: (c, 1)."""
        volume, shape, _ = self.repeat(self.letters).T[:, :, None]
        return volume == ord("E"), shape == ord("E"), shape == ord("I")

    @cached_property
    def by_axes(self) -> dict[str, tuple[Ints, "Stack"]]:
        """Return the components and the layout of the mixtures with each shape and orientation."""
        found: dict[str, tuple[Ints, Stack]] = {}
        for name in ("EE", "VE", "EV", "VV"):
            chosen = (self.letters[:, 1] == ord(name[0])) & (self.letters[:, 2] == ord(name[1]))
            if chosen.any():
                found[name] = np.flatnonzero(self.repeat(chosen)), self.take(chosen)
        return found

    def take(self, mixtures: Bools) -> "Stack":
        return Stack(self.sizes[mixtures], self.letters[mixtures])

    def total(self, values: Floats) -> Floats:
        """Sum (c, ...) values within each mixture, to (r, ...)."""
        return np.add.reduceat(values, self.starts)

    def repeat(self, values: np.ndarray) -> np.ndarray:
        """Give (r, ...) values to each mixture's components, as (c, ...)."""
        return values.repeat(self.sizes, axis=0)


def tied_variances(stack: Stack, weights: Floats, variances: Floats, volumes: Floats) -> Floats:
    """Return the likeliest (c, d) variances for the rows' own `variances` along the same axes.

    The (c,) `weights` sum to 1 in each mixture, and `volumes` are the geometric means of the last
    variances.
    """
    equal_volume, equal_shape, sphere = stack.ties
    variances, d = np.maximum(variances, _TINY), variances.shape[1]
    pooled = stack.repeat(stack.total(variances * (weights / volumes)[:, None]))
    shapes = np.where(equal_shape, pooled, np.where(sphere, 1, variances))
    shapes /= geometric_means(shapes)[:, None]
    own = np.einsum("cd,cd->c", variances, 1 / shapes) / d
    shapes *= np.where(equal_volume[:, 0], stack.repeat(stack.total(weights * own)), own)[:, None]
    return shapes


def tied_axes(
    stack: Stack, weights: Floats, scatter: Floats, axes: Floats, variances: Floats
) -> tuple[Floats, Floats]:
    """Return the likeliest axes and variances of tilted families for the (c, d, d) `scatter`.

    Axes are the rows of (c, d, d) maps of determinant ±1, after which the components are upright
    with (c, d) variances. The last `axes` and `variances` are of the same form. The scatter must be
    positive definite.
    """
    axes, volumes = axes.copy(), geometric_means(variances)
    for kind, (own, part) in stack.by_axes.items():
        if kind == "VV":
            axes[own] = _whitening(scatter[own])
        elif kind == "EE":
            pooled = part.total(scatter[own] * (weights / volumes)[own, None, None])
            axes[own] = part.repeat(_whitening(pooled))
        elif kind == "EV":
            axes[own] = np.linalg.eigh(scatter[own])[1].swapaxes(1, 2)
        else:
            axes[own] = _turned(part, weights[own], scatter[own], axes[own], volumes[own])
    return axes, tied_variances(stack, weights, _along(axes, scatter), volumes)


def geometric_means(variances: Floats) -> Floats:
    means: Floats = np.exp(np.einsum("cd->c", np.log(variances)) / variances.shape[1])
    return means


def _along(axes: Floats, scatter: Floats) -> Floats:
    variances: Floats = np.einsum("cij,cij->ci", axes @ scatter, axes)
    return variances


def _whitening(scatter: Floats) -> Floats:
    factors = np.linalg.cholesky(scatter)
    size = geometric_means(np.einsum("cii->ci", factors))
    whitening: Floats = np.linalg.inv(factors) * size[:, None, None]
    return whitening


def _turned(
    stack: Stack, weights: Floats, scatter: Floats, axes: Floats, volumes: Floats
) -> Floats:
    """Turn each mixture's shared, orthogonal axes towards those that best suit all its components.

    Each pair of axes has a best angle in closed form. All pairs turn at once, as far as helps.
    """
    turned = axes @ scatter @ axes.swapaxes(1, 2)
    own = np.einsum("cii->ci", turned)
    pulls = weights[:, None] / tied_variances(stack, weights, own, volumes)
    unlike = pulls[:, :, None] - pulls[:, None]
    slopes = stack.total(unlike * turned)
    curvatures = stack.total(unlike * (own[:, None] - own[:, :, None]))
    angles = np.triu(np.arctan2(2 * slopes, np.abs(curvatures))) / 4
    halves, eye = angles.swapaxes(1, 2) - angles, np.eye(axes.shape[1])
    misfit = stack.total(np.einsum("ci,ci->c", pulls, own))
    rotations, waiting = np.broadcast_to(eye, halves.shape).copy(), np.ones(len(halves), bool)
    for part in _TURNS:
        tried = 2 * np.linalg.inv(eye - part * halves) - eye  # Cayley's transform
        found = stack.total(np.einsum("ci,ci->c", pulls, _along(stack.repeat(tried), turned)))
        better = waiting & (found <= misfit * (1 + 1e-14))
        rotations[better] = tried[better]
        waiting &= ~better
        if not waiting.any():
            break
    turned_axes: Floats = stack.repeat(rotations) @ axes
    return turned_axes
