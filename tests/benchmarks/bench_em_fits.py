"""Whole fits against scikit-learn's."""

import os
import time
import warnings

import numpy as np
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from bayesgui.maths.em.search import RESTARTS
from bayesgui.topics.em import TOPIC, fit
from bayesgui.topics.em.spec import EmSpec
from tests.benchmarks.bench_em import as_table, blobs
from tests.benchmarks.harness import Row, once


class Impatient(GaussianMixture):
    """Left to finish, scikit-learn would take hours over fits that converge slowly."""

    deadline, highest = np.inf, -np.inf

    def _e_step(self, *arguments, **options):
        per_row, responsibilities = super()._e_step(*arguments, **options)
        self.highest = max(self.highest, per_row)
        if time.perf_counter() > self.deadline:
            raise TimeoutError
        return per_row, responsibilities


def peer_fit(peer, points):
    with warnings.catch_warnings(action="ignore"), threadpool_limits(os.cpu_count()):
        return peer.fit(points)


def whole_fit(rows, columns, tolerance, patience=np.inf):
    """The peer has as many starts and the same tolerance, and `patience` times our time."""
    points, spec = blobs(rows, columns, 5, seed=7)[0], EmSpec(k=5, tolerance=tolerance)
    table, found = as_table(points), []
    ours = once(lambda: found.append(TOPIC.solve(fit.best_fit(spec, table), table)))
    peer = Impatient(
        5, random_state=0, n_init=RESTARTS, tol=tolerance, max_iter=spec.most_iterations
    )
    start, stopped = time.perf_counter(), ""
    peer.deadline = start + patience * ours
    try:
        peer_fit(peer, points)
    except TimeoutError:
        stopped = "at least, since it was stopped; "
    seconds, lead = time.perf_counter() - start, found[0].run.log_likelihood - peer.highest * rows
    work = f"a whole fit: {rows:,} rows, {columns} columns, k = 5, tolerance {tolerance:g}"
    note = f"{stopped}our log-likelihood less its highest: {lead:+.3f}"
    return Row(work, ours, seconds, "scikit-learn", 10, note)


def drawn_mixture(seed):
    """Tilted groups of unequal size and width that overlap, in columns of unequal units."""
    rng = np.random.default_rng(seed)
    k, columns, rows = rng.integers(2, 9), rng.integers(1, 9), round(10 ** rng.uniform(2.7, 4))
    which = rng.choice(k, rows, p=rng.dirichlet(np.full(k, 3)))
    roots = np.eye(columns) + rng.normal(size=(k, columns, columns)) / (2 * columns**0.5)
    roots *= rng.uniform(0.5, 1.5, (k, 1, 1))
    noise = np.einsum("nij,nj->ni", roots[which], rng.normal(size=(rows, columns)))
    points = rng.uniform(1.5, 4) * rng.normal(size=(k, columns))[which] + noise
    return points * 2 ** rng.uniform(-1, 1, columns), int(k)


def leads(seeds):
    found = []
    for points, k in map(drawn_mixture, seeds):
        table = as_table(points)
        ours = TOPIC.solve(fit.best_fit(EmSpec(k=k), table), table).run.log_likelihood
        found.append(
            ours - peer_fit(GaussianMixture(k, random_state=0), points).score(points) * len(points)
        )
    return np.array(found)


def quality(seeds):
    found = leads(seeds)
    below = np.count_nonzero(found < -1e-6)
    return (
        f"default fits of {len(found)} mixtures: below scikit-learn's log-likelihood on {below} "
        f"(target 0{', SHORT' * bool(below)}), above it by more than 1 on {np.sum(found > 1)}"
    )


def run():
    yield quality(range(9000, 9030))
    # At its own tolerance scikit-learn can be left to finish; at ours it cannot.
    yield whole_fit(1_000_000, 5, 1e-3)
    yield whole_fit(1_000_000, 5, EmSpec().tolerance, patience=11)
