"""The components' covariances, held as factors so that nothing is ever squared twice.

A factor maps between the columns' units and whitened coordinates, in which its component is the
standard normal. Full covariances may tilt; diagonal ones follow the axes and cost d, not d², a row.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.maths.blocks import scratch
from bayesgui.maths.em.constraints import Stack, geometric_means, tied_axes, tied_variances
from bayesgui.maths.em.families import Family
from bayesgui.maths.em.patterns import Tile
from bayesgui.maths.floor import SPIKE

# In many columns most rows belong to one component, and skipping the rest saves most of the sums.
_MANY_COLUMNS, _NEGLIGIBLE = 16, 1e-25
_INNER_ROUNDS = 2  # of an M step that has no closed form
_JITTER = 1e-13  # lifts a flat scatter clear of rounding


@dataclass(frozen=True, eq=False)
class Hidden:
    """What each component leaves unknown about the missing cells of a tile's patterns."""

    # The whitened directions that are not observed: (k, patterns, d, most missing) orthonormal
    # columns for full covariances, and a (patterns, d) mask for diagonal ones.
    directions: Floats
    log_volumes: Floats  # (k, patterns), of the conditional distributions
    cells: Ints  # missing from each pattern


@dataclass(frozen=True, eq=False)
class FullCovariances:
    factors: Floats  # (k, d, d); covariance = factor @ factor.T
    inverses: Floats
    log_volumes: Floats  # log |det factor|
    floored: Bools  # on the floor, or so near it along a column as to sit on one value

    @classmethod
    def of(cls, factors: Floats) -> Self:
        volumes = np.linalg.slogdet(factors).logabsdet
        inverses = np.linalg.inv(factors).astype(float, copy=False)
        return cls(factors, inverses, volumes, np.zeros(len(factors), bool))

    @classmethod
    def along_axes(cls, sigmas: Floats) -> Self:
        eye = np.eye(sigmas.shape[1])
        return cls(
            sigmas[:, None] * eye,
            eye / sigmas[:, None],
            np.log(sigmas).sum(axis=1),
            np.zeros(len(sigmas), bool),
        )

    def whitener(self, offsets: Floats, scale: float) -> Floats:
        """Return the (k, d, d + 1) maps to `scale` times z, for means at (k, d) `offsets`."""
        linear = self.inverses * scale
        return np.concatenate([linear, linear @ -offsets[:, :, None]], axis=2)

    @staticmethod
    def whiten(whitener: Floats, block: Floats, out: Floats) -> None:
        np.matmul(whitener.reshape(-1, len(block)), block, out=out.reshape(-1, block.shape[1]))

    @staticmethod
    def tally(whitened: Floats, responsibilities: Floats, block: Floats) -> Floats:
        """Return the (k, d, d + 1) sums of a block for `moments`. It overwrites `whitened`."""
        if len(block) > _MANY_COLUMNS:
            held = responsibilities > _NEGLIGIBLE * responsibilities.max(axis=1, keepdims=True)
            if 2 * np.count_nonzero(held) < held.size:
                each = zip(whitened, responsibilities, map(np.flatnonzero, held), strict=True)
                return np.array(
                    [(z.take(at, 1) * r[at]) @ block.take(at, 1).T for z, r, at in each]
                )
        whitened *= responsibilities[:, None]
        sums: Floats = np.dot(block, whitened.reshape(-1, block.shape[1]).T)
        return sums.T.reshape(*whitened.shape[:2], -1)

    @staticmethod
    def moments(tally: Floats, whitener: Floats) -> tuple[Floats, Floats]:
        """Return the weighted sums of whitened rows (k, d) and their outer products (k, d, d)."""
        return tally[:, :, -1], tally @ whitener.swapaxes(1, 2)

    def conditioned(self, whitened: Floats, tile: Tile) -> tuple[Floats, Hidden]:
        """Return a tile's (k, d, rows) whitened rows, missing cells at their conditional mean.

        Changing a missing cell moves a row along a column of the inverse factor. The conditional
        mean is the shortest row to be had that way, so those directions are projected out.
        """
        columns, used = tile.lacking
        basis, triangle = np.linalg.qr(self.inverses[:, :, columns].swapaxes(1, 2))
        basis *= used[:, None]
        lengths = np.abs(np.diagonal(triangle, axis1=2, axis2=3))
        log_volumes = -np.log(np.where(used, lengths, 1)).sum(axis=2)
        kept = scratch("conditioned", *whitened.shape)
        rows, out = (tile.split(part).swapaxes(1, 2) for part in (whitened, kept))
        if rows.shape[3] >= rows.shape[2]:
            np.matmul(self.unit() - basis @ basis.swapaxes(2, 3), rows, out=out)
        else:
            np.subtract(rows, basis @ (basis.swapaxes(2, 3) @ rows), out=out)
        return kept, Hidden(basis, log_volumes, used.sum(axis=1))

    @staticmethod
    def sums(whitened: Floats, responsibilities: Floats) -> tuple[Floats, Floats]:
        """Return the (k, d) and (k, d, d) weighted sums of (k, d, rows) whitened rows."""
        weighted = np.multiply(
            whitened, responsibilities[:, None], out=scratch("weighted", *whitened.shape)
        )
        return weighted.sum(axis=2), weighted @ whitened.swapaxes(1, 2)

    @staticmethod
    def hidden_sums(hidden: Hidden, counts: Floats) -> Floats:
        """Sum the whitened conditional covariances to (k, d, d), by (k, patterns) `counts`."""
        scaled = (hidden.directions * np.sqrt(counts)[:, :, None, None]).swapaxes(1, 2)
        flat: Floats = scaled.reshape(*scaled.shape[:2], -1)
        return flat @ flat.swapaxes(1, 2)

    def restored(
        self, whitened: Floats, hidden: Hidden, basis: Floats | None
    ) -> tuple[Floats, Floats]:
        """Return the rows' offsets from each mean, and the patterns' conditional variances.

        They are (k, axes, rows) and (k, axes, patterns), along the columns or along `basis`.
        """
        factors = self.factors if basis is None else basis @ self.factors
        variances = np.sum((factors[:, None] @ hidden.directions) ** 2, axis=3)
        return factors @ whitened, variances.swapaxes(1, 2)

    def mean_squares(self, offsets: Floats, scatter: Floats, factors: Floats) -> Floats:
        """Return the (k,) mean squared whitened lengths of some rows.

        The rows are centred (k, d) `offsets` from the mean, and their (k, d, d) `scatter` was
        whitened by other `factors`.
        """
        change = self.inverses @ factors
        squares: Floats = np.sum((change @ scatter) * change, axis=(1, 2))
        squares += np.square(self.inverses @ offsets[:, :, None]).sum(axis=(1, 2))
        return squares

    def tilt_between(self, one: int, other: int) -> float:
        """Return the largest difference between two components' correlations."""
        factors = self.factors[[one, other]] / self.sigmas()[[one, other], :, None]
        return float(np.ptp(factors @ factors.swapaxes(1, 2), axis=0).max())

    @staticmethod
    def outer(vectors: Floats) -> Floats:
        return vectors[:, :, None] * vectors[:, None]

    def unit(self) -> Floats:
        return np.eye(self.factors.shape[1])

    def unwhiten(self, whitened: Floats) -> Floats:
        return (self.factors @ whitened[:, :, None])[:, :, 0]

    def stretched(self, scatter: Floats, floor: Floats) -> Self:
        """Return the likeliest covariances for a whitened (k, d, d) `scatter`.

        None is thinner than the (d,) `floor`.
        """
        factors = self.factors / floor[:, None]  # in these units the floor is the unit sphere
        try:
            change = np.linalg.cholesky(scatter)
            fitted = factors @ change
            inverses = np.linalg.inv(fitted)
            clear = np.abs(inverses).max() * len(floor) <= 1  # bounds the largest singular value
        except np.linalg.LinAlgError:
            clear = False
        if clear:
            floored = np.zeros(len(factors), bool)
            log_volumes = self.log_volumes + np.log(change.diagonal(0, 1, 2)).sum(axis=1)
        else:
            variances, axes = np.linalg.eigh(scatter)
            axes, sigmas, _ = np.linalg.svd(factors @ (axes * np.sqrt(variances.clip(0))[:, None]))
            floored = sigmas[:, -1] < 1
            sigmas = sigmas.clip(1)[:, None]
            fitted, inverses = axes * sigmas, (axes / sigmas).swapaxes(1, 2)
            log_volumes = np.log(sigmas).sum(axis=(1, 2)) + np.log(floor).sum()
        floored |= np.square(fitted).sum(axis=2).min(axis=1) < SPIKE**2
        return type(self)(fitted * floor[:, None], inverses / floor, log_volumes, floored)

    def tied(self, family: Family, weights: Floats, scatter: Floats, floor: Floats) -> Self:
        """Return covariances of the family that suit a whitened (k, d, d) `scatter`, floor aside.

        Those below the (d,) `floor` are marked.
        """
        k, d, _ = scatter.shape
        # Any basis serves a unitless family, and this one keeps most digits.
        basis, undo = (self.factors[0], self.inverses[0]) if family.unitless else (np.eye(d),) * 2
        factors = undo @ self.factors
        sigmas = np.linalg.norm(factors, axis=1)
        axes = (factors / sigmas[:, None]).swapaxes(1, 2)
        scatter = factors @ (scatter + _JITTER * np.eye(d)) @ factors.swapaxes(1, 2)
        variances, stack = sigmas**2, Stack.of([(k, family)])
        if family.unitless:
            variances[:] = np.exp(2 * (self.log_volumes - self.log_volumes[0]) / d)[:, None]
        for _ in range(_INNER_ROUNDS if family.iterative else 1):
            axes, variances = tied_axes(stack, weights, scatter, axes, variances)
        sigmas = np.sqrt(variances)
        factors, inverses = basis @ np.linalg.inv(axes) * sigmas[:, None], axes @ undo
        inverses /= sigmas[:, :, None]
        log_volumes = np.log(sigmas).sum(axis=1) + (self.log_volumes[0] if family.unitless else 0)
        floored = np.square(inverses * floor).sum(axis=(1, 2)) > 1
        return type(self)(factors, inverses, log_volumes, floored)

    def whitened(self, other: Self) -> Floats:
        """Return the (k, d, d) covariances of `other` in these ones' whitened coordinates."""
        change = self.inverses @ other.factors
        return change @ change.swapaxes(1, 2)

    def whitened_offsets(self, offsets: Floats) -> Floats:
        return (self.inverses @ offsets[:, :, None])[:, :, 0]

    def sigmas(self) -> Floats:
        sigmas: Floats = np.linalg.norm(self.factors, axis=2)
        return sigmas

    def projected(self, basis: Floats) -> Floats:
        """Return the (k, axes, axes) covariances of `basis @ x`."""
        factors = basis @ self.factors
        return factors @ factors.swapaxes(1, 2)


@dataclass(frozen=True, eq=False)
class DiagonalCovariances:
    factors: Floats  # (k, d) standard deviations
    log_volumes: Floats
    floored: Bools

    @classmethod
    def along_axes(cls, sigmas: Floats) -> Self:
        return cls(sigmas, np.log(sigmas).sum(axis=1), np.zeros(len(sigmas), bool))

    @classmethod
    def of(cls, factors: Floats) -> Self:
        return cls.along_axes(factors)

    def whitener(self, offsets: Floats, scale: float) -> Floats:
        return np.array([offsets, scale / self.factors])[..., None]

    @staticmethod
    def whiten(whitener: Floats, block: Floats, out: Floats) -> None:
        np.subtract(block[:-1], whitener[0], out=out)
        out *= whitener[1]

    @staticmethod
    def tally(whitened: Floats, responsibilities: Floats, block: Floats) -> Floats:
        return np.array(DiagonalCovariances.sums(whitened, responsibilities))

    @staticmethod
    def moments(tally: Floats, whitener: Floats) -> tuple[Floats, Floats]:
        return tally[0], tally[1]

    def conditioned(self, whitened: Floats, tile: Tile) -> tuple[Floats, Hidden]:
        gaps = tile.gaps.astype(float)
        tile.split(whitened)[:] *= 1 - gaps.T[:, :, None]
        return whitened, Hidden(gaps, np.log(self.factors) @ gaps.T, tile.gaps.sum(axis=1))

    @staticmethod
    def sums(whitened: Floats, responsibilities: Floats) -> tuple[Floats, Floats]:
        firsts = np.matmul(whitened, responsibilities[:, :, None])
        whitened *= whitened
        return firsts[:, :, 0], np.matmul(whitened, responsibilities[:, :, None])[:, :, 0]

    @staticmethod
    def hidden_sums(hidden: Hidden, counts: Floats) -> Floats:
        return counts @ hidden.directions

    def restored(
        self, whitened: Floats, hidden: Hidden, basis: Floats | None
    ) -> tuple[Floats, Floats]:
        factors = self.factors[:, :, None]
        offsets, variances = factors * whitened, factors**2 * hidden.directions.T
        return (offsets, variances) if basis is None else (basis @ offsets, basis**2 @ variances)

    def mean_squares(self, offsets: Floats, scatter: Floats, factors: Floats) -> Floats:
        squares: Floats = np.sum((offsets**2 + scatter * factors**2) / self.factors**2, axis=1)
        return squares

    def tilt_between(self, one: int, other: int) -> float:
        return 0.0

    @staticmethod
    def outer(vectors: Floats) -> Floats:
        return vectors * vectors

    def unit(self) -> Floats:
        return np.ones(self.factors.shape[1])

    def unwhiten(self, whitened: Floats) -> Floats:
        return self.factors * whitened

    def stretched(self, scatter: Floats, floor: Floats) -> Self:
        fitted = self.factors * np.sqrt(scatter.clip(0))
        sigmas = np.maximum(fitted, floor)
        floored = np.any(fitted < SPIKE * floor, axis=1)
        return type(self)(sigmas, np.log(sigmas).sum(axis=1), floored)

    def tied(self, family: Family, weights: Floats, scatter: Floats, floor: Floats) -> Self:
        variances, stack = self.factors**2, Stack.of([(len(scatter), family)])
        scatter = variances * scatter
        for _ in range(_INNER_ROUNDS if family.iterative else 1):
            variances = tied_variances(stack, weights, scatter, geometric_means(variances))
        sigmas = np.sqrt(variances)
        return type(self)(sigmas, np.log(sigmas).sum(axis=1), np.any(sigmas < floor, axis=1))

    def whitened(self, other: Self) -> Floats:
        return (other.factors / self.factors) ** 2

    def whitened_offsets(self, offsets: Floats) -> Floats:
        return offsets / self.factors

    def sigmas(self) -> Floats:
        return self.factors

    def projected(self, basis: Floats) -> Floats:
        factors = basis * self.factors[:, None]
        return factors @ factors.swapaxes(1, 2)


Shapes = FullCovariances | DiagonalCovariances
