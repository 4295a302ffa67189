"""A posterior over a table of hypotheses, in logarithms, for sequences of any length."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bayesgui.arrays import Floats, Ints

_EVERY_STEP = 200  # a longer history is kept at steps that grow further apart
_TIE = 1e-14  # of a log-score's size: a few roundings


@dataclass(frozen=True, eq=False)
class Update:
    """Each array has the hypotheses along its last axis."""

    log_likelihoods: Floats
    log_joints: Floats
    log_evidence: Floats
    log_posteriors: Floats  # NaN where no hypothesis allows the data

    @property
    def posteriors(self) -> Floats:
        return np.exp(self.log_posteriors)


def update(priors: Floats, chances: Floats, counts: Ints) -> Update:
    """Apply Bayes' rule to `priors`, of shape (hypotheses,).

    `chances` is (hypotheses, outcomes), and `counts` is (outcomes,) or (times, outcomes).
    """
    impossible = chances == 0
    logs: Floats = counts.astype(float) @ np.log(np.where(impossible, 1, chances)).T
    logs[counts @ impossible.T > 0] = -np.inf
    return weighed(priors, logs)


def weighed(priors: Floats, logs: Floats) -> Update:
    """Apply Bayes' rule to (hypotheses,) priors and (..., hypotheses) log-likelihoods."""
    with np.errstate(divide="ignore", invalid="ignore"):
        joints = logs + np.log(priors)
        top = joints.max(axis=-1, keepdims=True)
        total = np.log(np.exp(joints - top).sum(axis=-1, keepdims=True))
        evidence = np.where(np.isfinite(top), top + total, -np.inf)[..., 0]
        return Update(logs, joints, evidence, joints - top - total)


def argmaxes(logs: Floats) -> tuple[int, ...]:
    """Return the places of the largest of `logs` (hypotheses,); none if every score is zero."""
    best = logs.max()
    if best == -np.inf:
        return ()
    return tuple(np.flatnonzero(logs >= best - _TIE * (1 + abs(best))).tolist())


def kept_steps(length: int) -> Ints:
    """Return the steps, from 0 to `length`, at which a history is kept."""
    if length <= _EVERY_STEP:
        return np.arange(length + 1)
    return np.union1d([0], np.geomspace(1, length, _EVERY_STEP).round().astype(np.intp))


def cumulative_counts(sequence: Ints, outcomes: int) -> tuple[Ints, Ints]:
    """Return steps from 0 to the end (steps,), and the counts by then (steps, outcomes)."""
    steps = kept_steps(len(sequence))
    parts = [np.bincount(sequence[a:b], minlength=outcomes) for a, b in pairwise([0, *steps])]
    return steps, np.cumsum(parts, axis=0)
