"""Iterations and runs, against scikit-learn and scipy."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.mixture import GaussianMixture

from bayesgui.maths import blocks
from bayesgui.maths.em import run
from bayesgui.maths.em.families import FAMILIES, PLAIN
from bayesgui.maths.em.mixture import even_mixture
from bayesgui.maths.em.observations import observe
from bayesgui.maths.em.rows import responsibilities
from bayesgui.maths.em.run import Run, Stopping
from bayesgui.maths.em.steps import MixtureSteps
from bayesgui.maths.floor import sigma_floor
from bayesgui.maths.projection import principal
from tests.em.cases import as_table, best, groups, log_densities

each_family = pytest.mark.parametrize("family", FAMILIES)
FOREVER = Stopping(0, 10_000)


def started(points, family, k=3):
    data = observe(list(points.T))
    return data, even_mixture(FAMILIES[family], points[:k].copy(), data.spread)


def run_of(data, start):
    return Run(MixtureSteps(data), start)


def as_peer(matrices, family):
    diagonals = np.diagonal(matrices, axis1=1, axis2=2)
    forms = {"tied": matrices[0], "diag": diagonals, "spherical": diagonals[:, 0]}
    return forms.get(family, matrices)


@pytest.mark.parametrize("family", PLAIN)
@pytest.mark.parametrize(("rows", "columns"), [(200, 1), (300, 3), (900, 8), (40_000, 4)])
def test_each_iteration_matches_scikit_learn(family, rows, columns):
    points = groups(rows, rows, columns)
    data, start = started(points, family)
    peer = GaussianMixture(
        3,
        covariance_type=family,
        reg_covar=0,
        max_iter=1,
        warm_start=True,
        init_params="random",
        weights_init=start.weights,
        means_init=start.means,
        precisions_init=as_peer(np.linalg.inv(start.covariances()), family),
    )
    ours = run_of(data, start)
    for iteration in range(1, 9 if rows < 1000 else 3):
        with warnings.catch_warnings(action="ignore"):
            peer.fit(points)
        trace = ours.trace(iteration, FOREVER)
        mixture = trace.mixture
        for found, wanted in (
            (mixture.weights, peer.weights_),
            (mixture.means, peer.means_),
            (as_peer(mixture.covariances(), family), peer.covariances_),
            (responsibilities(data, mixture).T, peer.predict_proba(points)),
            (trace.log_likelihood / rows, peer.score(points)),
            (mixture.bic(trace.log_likelihood, rows) / rows, peer.bic(points) / rows),
        ):
            assert_allclose(found, wanted, rtol=0, atol=1e-8)


@each_family
@pytest.mark.parametrize("seed", range(6))
def test_the_likelihood_never_falls_even_on_the_floor(family, seed):
    points = groups(seed, 40, 1 + seed % 3).round(seed % 2)
    scores = run_of(*started(points, family, 6)).trace(60, FOREVER).log_likelihoods
    assert np.diff(scores).min() > -1e-9


@each_family
def test_a_score_belongs_to_the_parameters_beside_it(family):
    points = groups(1)
    ours = run_of(*started(points, family))
    for iteration in (5, 0, 3):
        trace = ours.trace(iteration, FOREVER, reach=8)
        assert trace.log_likelihood == pytest.approx(log_densities(points, trace.mixture).sum())


def test_thinning_the_kept_parameters_changes_no_answer(monkeypatch):
    points = groups(2)
    moves = {7: points[3:6], 8: points[6:9], 21: points[9:12]}
    whole = run_of(*started(points, "full"))
    monkeypatch.setattr(run, "_KEPT_BYTES", 6000)
    thinned = run_of(*started(points, "full"))
    for iteration, used in ((60, {}), (13, {}), (50, moves), (8, moves), (22, moves), (37, {})):
        one, other = (r.trace(iteration, FOREVER, used) for r in (whole, thinned))
        assert_array_equal(one.log_likelihoods, other.log_likelihoods)
        assert_array_equal(one.mixture.covariances(), other.mixture.covariances())
        assert_array_equal(one.previous.means, other.previous.means)
        assert len(other.trail) < len(one.trail)


def test_any_number_of_cores_gives_the_same_bits(monkeypatch):
    points, found = groups(3, 70_000, 4, apart=6), []
    for cores in (1, 5):
        with ThreadPoolExecutor(cores) as pool:
            monkeypatch.setattr(blocks, "_pool", lambda _, pool=pool: pool)
            result = best(as_table(points), k=3)
        found.append((result.run.log_likelihood, result.run.mixture.covariances().tobytes()))
    assert found[0] == found[1]


def test_a_component_with_no_weight_keeps_exactly_none():
    points = groups(4)
    data, start = started(points, "full")
    start.means[2] = 1e6
    mixture = run_of(data, start).trace(5, FOREVER).mixture
    assert mixture.weights[2] == 0
    assert not responsibilities(data, mixture)[2].any()
    assert np.isfinite(mixture.covariances()).all()


def test_the_floor_follows_the_unit_and_the_resolution():
    values = np.random.default_rng(0).normal(size=500).round(1)
    assert sigma_floor(values, values.std()) == pytest.approx(0.005)
    assert sigma_floor(values * 1e-6, values.std() * 1e-6) == pytest.approx(5e-9)


@pytest.mark.parametrize("rows", [4, 200])
def test_the_principal_view_matches_an_svd_and_slides_within_its_plane(rows):
    points = groups(5, rows, 6) * np.arange(1, 7)
    centred, spread = points - points.mean(axis=0), points.std(axis=0)
    view, shares = principal(centred.T, points.mean(axis=0), spread)
    scores, sigmas, _ = np.linalg.svd(centred / spread, full_matrices=False)
    assert_allclose(abs(view.apply(points)), abs(scores * sigmas)[:, :2], atol=1e-9)
    assert_allclose(shares, sigmas[:2] ** 2 / np.sum(sigmas**2))
    assert_allclose(view.apply(view.slide(points[0], np.array([1.0, 2.0]))), [1, 2])


def test_a_slow_climb_over_many_rows_goes_on_until_little_is_left():
    scores = -(0.975 ** np.arange(400))  # so each is also what remains to be gained

    def left(rule, rows):
        return next(
            -scores[i] for i in range(2, 400) if rule.converged(scores[i - 2 : i + 1], rows)
        )

    assert 0.009 < left(Stopping(), 1_000_000) < 0.01
    assert 0.38 < left(Stopping(1e-6), 10_000) < 0.39  # a looser tolerance is taken at its word
