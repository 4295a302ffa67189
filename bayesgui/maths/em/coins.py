"""Two coins: sets of tosses, each made with one of them, and no record of which."""

from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.em.maximisation import NO_ROWS
from bayesgui.maths.em.scoring import normalise

_EDGE = 1e-12  # biases stay this far inside 0 and 1, where the logarithms are finite


@dataclass(frozen=True, eq=False)
class Coins:
    weights: Floats
    means: Floats  # (coins, 1): each one's chance of heads

    @property
    def nbytes(self) -> int:
        return self.weights.nbytes + self.means.nbytes


@dataclass(frozen=True, eq=False)
class Tosses:
    """The steps as a `Run` takes them. Likelihoods are of sequences: no binomial coefficients."""

    counts: Floats  # (sets, 2) heads and tails
    learn_weights: bool

    @property
    def rows(self) -> int:
        return len(self.counts)

    def log_chances(self, biases: Floats) -> Floats:
        """Return the log probability of each set under each bias, as (biases, sets)."""
        heads = biases.reshape(-1, 1).clip(_EDGE, 1 - _EDGE)
        logs: Floats = np.log(np.hstack([heads, 1 - heads])) @ self.counts.T
        return logs

    def log_joints(self, coins: Coins) -> Floats:
        priors: Floats = np.log(coins.weights.clip(NO_ROWS))[:, None]
        return priors + self.log_chances(coins.means)

    def responsibilities(self, coins: Coins) -> Floats:
        return normalise(self.log_joints(coins))[0].copy()

    def iterate(self, coins: Coins) -> tuple[float, Coins, float]:
        logs = self.log_joints(coins)
        responsibilities, evidence = normalise(logs)
        credited = responsibilities @ self.counts
        tosses = credited.sum(axis=1, keepdims=True)
        biases = np.divide(credited[:, :1], tosses, out=coins.means.copy(), where=tosses > NO_ROWS)
        following = Coins(
            responsibilities.mean(axis=1) if self.learn_weights else coins.weights, biases
        )
        rise = np.sum(responsibilities * (self.log_joints(following) - logs))
        return float(evidence.sum()), following, float(rise)

    def moved(self, coins: Coins, means: Floats, start: Coins) -> Coins:
        return Coins(coins.weights, means)

    def leap(self, path: tuple[Coins, ...], longest: float) -> tuple[Coins, float]:
        """Take no leap: the coins' steps cost too little to be worth saving."""
        return path[-1], 1
