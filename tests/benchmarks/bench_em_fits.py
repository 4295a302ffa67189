"""Whole fits and the sweep against scikit-learn's. Waiting for it takes several minutes."""

import os
import time
import warnings

import numpy as np
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from bayesgui.maths.em.families import FAMILIES
from bayesgui.maths.em.search import RESTARTS
from bayesgui.topics.em import TOPIC, fit, sweep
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


def side_by_side(work, points, spec, search, models, patience):
    """The peer has as many starts and the same tolerance, and `patience` times our time."""
    table, found = as_table(points), []
    ours = once(lambda: found.append(TOPIC.solve(search(spec, table), table)))
    alike = {"n_init": RESTARTS, "tol": spec.tolerance, "max_iter": spec.most_iterations}
    peers = {(k, f): Impatient(k, covariance_type=f, random_state=0, **alike) for k, f in models}
    start, notes = time.perf_counter(), []
    try:
        for peer in peers.values():
            peer.deadline = start + patience * ours
            peer_fit(peer, points)
    except TimeoutError:
        notes.append("at least, since it was stopped")
    seconds, chosen = time.perf_counter() - start, found[0]
    theirs = peers[chosen.spec.k, chosen.spec.covariance].highest * len(points)
    if np.isfinite(theirs):
        notes.append(
            f"our log-likelihood less its highest: {chosen.run.log_likelihood - theirs:+.3f}"
        )
    return Row(work, ours, seconds, "scikit-learn", 10, "; ".join(notes))


def whole_fit(rows, columns, tolerance, patience=np.inf):
    points, spec = blobs(rows, columns, 5, seed=7)[0], EmSpec(k=5, tolerance=tolerance)
    work = f"a whole fit: {rows:,} rows, {columns} columns, k = 5, tolerance {tolerance:g}"
    return side_by_side(work, points, spec, fit.best_fit, [(5, "full")], patience)


def whole_sweep(rows, tolerance, patience=np.inf):
    points, spec = blobs(rows, 2, 5, seed=7)[0], EmSpec(tolerance=tolerance)
    models = [(k, family) for k in range(1, spec.most_k + 1) for family in FAMILIES]
    work = f"the sweep of {len(models)} models: {rows:,} rows, tolerance {tolerance:g}"
    return side_by_side(work, points, spec, sweep.choose, models, patience)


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
    yield whole_sweep(100_000, 1e-3)
    yield whole_fit(1_000_000, 5, EmSpec().tolerance, patience=11)
    yield whole_sweep(100_000, EmSpec().tolerance, patience=11)
