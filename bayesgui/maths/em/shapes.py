"""The components' covariances, held as square roots so that nothing is ever squared twice.

A shape maps between a column's units and whitened coordinates, in which its component is the
standard normal. `Ellipsoids` may tilt; `Upright` ones follow the axes and cost d, not d², per row.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bayesgui.arrays import Bools, Floats

# Here a product per component is faster than one for all: BLAS has kernels for small matrices.
_BATCHED_COLUMNS = range(6, 17)


@dataclass(frozen=True, eq=False)
class Ellipsoids:
    roots: Floats  # (k, d, d); covariance = root @ root.T
    inverses: Floats
    log_volumes: Floats  # log |det root|
    floored: Bools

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
        """What `whiten` needs for components centred on `offsets`, to give `scale` times z."""
        linear = self.inverses * scale
        return np.concatenate([linear, linear @ -offsets[:, :, None]], axis=2)

    @staticmethod
    def whiten(whitener: Floats, block: Floats, out: Floats) -> None:
        np.matmul(whitener.reshape(-1, len(block)), block, out=out.reshape(-1, block.shape[1]))

    @staticmethod
    def tally(whitened: Floats, shares: Floats, block: Floats) -> Floats:
        """Sums over a block from which `moments` follow. It may overwrite `whitened`."""
        whitened *= shares[:, None]
        if len(block) in _BATCHED_COLUMNS:
            return whitened @ block.T
        sums: Floats = np.dot(block, whitened.reshape(-1, block.shape[1]).T)
        return sums.T.reshape(*whitened.shape[:2], -1)

    @staticmethod
    def moments(tally: Floats, whitener: Floats) -> tuple[Floats, Floats]:
        """The weighted sums of the whitened rows and of their outer products."""
        return tally[:, :, -1], tally @ whitener.swapaxes(1, 2)

    @staticmethod
    def outer(vectors: Floats) -> Floats:
        return vectors[:, :, None] * vectors[:, None]

    def unit(self) -> Floats:
        return np.eye(self.roots.shape[1])

    def unwhiten(self, whitened: Floats) -> Floats:
        return (self.roots @ whitened[:, :, None])[:, :, 0]

    def stretched(self, scatter: Floats, floor: Floats) -> Self:
        """The likeliest shapes for a whitened `scatter`, among those no thinner than `floor`."""
        roots = self.roots / floor[:, None]  # in these units the floor is the unit sphere
        try:
            fitted = roots @ np.linalg.cholesky(scatter)
            inverses = np.linalg.inv(fitted)
            clear = np.abs(inverses).max() * len(floor) <= 1  # bounds the largest singular value
        except np.linalg.LinAlgError:
            clear = False
        floored = np.zeros(len(roots), bool)
        if not clear:
            variances, axes = np.linalg.eigh(scatter)
            axes, sigmas, _ = np.linalg.svd(roots @ (axes * np.sqrt(variances.clip(0))[:, None]))
            floored = sigmas[:, -1] < 1
            sigmas = sigmas.clip(1)[:, None]
            fitted, inverses = axes * sigmas, (axes / sigmas).swapaxes(1, 2)
        log_volumes = np.linalg.slogdet(fitted).logabsdet + np.log(floor).sum()
        return type(self)(fitted * floor[:, None], inverses / floor, log_volumes, floored)

    def sigmas(self) -> Floats:
        sigmas: Floats = np.linalg.norm(self.roots, axis=2)
        return sigmas

    def projected(self, basis: Floats) -> Floats:
        """The covariances of `basis @ x`."""
        roots = basis @ self.roots
        return roots @ roots.swapaxes(1, 2)


@dataclass(frozen=True, eq=False)
class Upright:
    roots: Floats  # (k, d) standard deviations
    log_volumes: Floats
    floored: Bools

    @classmethod
    def along_axes(cls, sigmas: Floats) -> Self:
        return cls(sigmas, np.log(sigmas).sum(axis=1), np.zeros(len(sigmas), bool))

    def whitener(self, offsets: Floats, scale: float) -> Floats:
        return np.stack([offsets, scale / self.roots])[..., None]

    @staticmethod
    def whiten(whitener: Floats, block: Floats, out: Floats) -> None:
        np.subtract(block[:-1], whitener[0], out=out)
        out *= whitener[1]

    @staticmethod
    def tally(whitened: Floats, shares: Floats, block: Floats) -> Floats:
        firsts = np.einsum("kdn,kn->kd", whitened, shares)
        whitened *= whitened
        return np.stack([firsts, np.einsum("kdn,kn->kd", whitened, shares)])

    @staticmethod
    def moments(tally: Floats, whitener: Floats) -> tuple[Floats, Floats]:
        return tally[0], tally[1]

    @staticmethod
    def outer(vectors: Floats) -> Floats:
        return vectors * vectors

    def unit(self) -> Floats:
        return np.ones(self.roots.shape[1])

    def unwhiten(self, whitened: Floats) -> Floats:
        return self.roots * whitened

    def stretched(self, scatter: Floats, floor: Floats) -> Self:
        fitted = self.roots * np.sqrt(scatter.clip(0))
        sigmas = np.maximum(fitted, floor)
        return type(self)(sigmas, np.log(sigmas).sum(axis=1), np.any(fitted < floor, axis=1))

    def sigmas(self) -> Floats:
        return self.roots

    def projected(self, basis: Floats) -> Floats:
        roots = basis * self.roots[:, None]
        return roots @ roots.swapaxes(1, 2)


Shapes = Ellipsoids | Upright
