"""The worked cases, locks, the lower bound and the surface."""

import numpy as np
import pytest
from msgspec.structs import replace
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import logsumexp, softmax
from scipy.stats import binom, multivariate_normal
from sklearn.cluster import KMeans

from bayesgui.errors import InputError
from bayesgui.maths.em.covariances import DiagonalCovariances
from bayesgui.maths.em.expectation import expect
from bayesgui.maths.em.families import FAMILIES
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import observe
from bayesgui.protocol.topic import NO_TABLE
from bayesgui.topics.em.spec import CoinsSpec, EmSpec, Placement, as_means
from tests.em.answers import CASES
from tests.em.cases import as_table, at, groups, log_joints, preset, responsibilities_of

MEANS_ONLY = {"lock_weights": True, "lock_covariances": True}
# Of three components in three columns, by mclust's nVarParams.
COVARIANCE_PARAMETERS = {
    "EII": 1, "VII": 3, "EEI": 3, "VEI": 5, "EVI": 7, "VVI": 9, "EEE": 6,
    "VEE": 8, "EVE": 10, "VVE": 12, "EEV": 12, "VEV": 14, "EVV": 16, "VVV": 18,
}  # fmt: skip


def from_means(means, **fields):
    keys = tuple(f"x{i}" for i in range(means.shape[1]))
    return EmSpec(k=len(means), start="hand", placement=Placement(keys, as_means(means)), **fields)


@pytest.mark.parametrize("name", CASES)
def test_worked_cases(name):
    given, steps = CASES[name]
    if "heads" in given:
        spec, table = EmSpec(mode="coins", coins=CoinsSpec(**given)), NO_TABLE
    else:
        start = np.array(given["start"], float)[:, None]
        spec, table = from_means(start, sigma=given["sigma"], **MEANS_ONLY), as_table(given["x"])
    for iteration, means, weights, score, first in steps:
        result = at(replace(spec, tolerance=0), table, 2 * iteration + 1)
        assert_allclose(result.run.mixture.means[:, 0], means, rtol=1e-9)
        assert_allclose(result.run.mixture.weights, weights, rtol=1e-9)
        assert result.run.log_likelihood == pytest.approx(score, abs=1e-9)
        found = result.responsibilities if "heads" in given else responsibilities_of(result)
        assert_allclose(found[0], first, rtol=1e-8)


def test_the_coins_first_expected_tosses_and_the_binomial_constant():
    result = preset("Two coins", 1)
    wanted = [[21.297481896347225, 8.572246614530176], [11.702518103652773, 8.427753385469824]]
    assert_allclose(result.totals, wanted)
    chances = binom.pmf([5, 9, 8, 4, 7], 10, [[0.6], [0.5]]).mean(axis=0)
    assert result.run.log_likelihood + 21.773275943775303 == pytest.approx(np.log(chances).sum())


@pytest.mark.parametrize("start", [(0.0, 1.0), (0.0, 0.0), (0.3, 0.9)])
@pytest.mark.parametrize("heads", [(0, 0), (0, 10**6), (5, 400_000, 600_000)])
def test_extreme_coins_stay_finite(start, heads):
    result = at(EmSpec(mode="coins", coins=CoinsSpec(heads, 10**6, start, True)), NO_TABLE)
    assert np.diff(result.run.log_likelihoods).min() > -1e-6
    assert_allclose(result.responsibilities.sum(axis=0), 1)


def test_the_likelihood_is_unbounded_as_a_component_narrows():
    data = observe([np.array([1.0, 2, 3, 5, 6, 8])])
    for sigma, wanted in (
        (1, -14.734566685163353),
        (1e-3, -8.380459404358634),
        (1e-6, -1.4727395919204844),
        (1e-12, 12.34277093054115),
    ):
        shapes = DiagonalCovariances.along_axes(np.array([[2], [sigma]]))
        mixture = Mixture(FAMILIES["diag"], np.full(2, 0.5), np.array([[3.4], [8]]), shapes)
        assert expect(data, mixture).log_likelihood == pytest.approx(wanted, abs=1e-9)


def test_a_small_sigma_gives_k_means():
    points = groups(0, apart=1.5)
    result = at(from_means(points[:3], sigma=1e-4, **MEANS_ONLY), as_table(points))
    peer = KMeans(3, init=points[:3], n_init=1, tol=0).fit(points)
    assert_allclose(result.run.mixture.means, peer.cluster_centers_)


@pytest.mark.parametrize("fields", [{"sigma": 1e-50, **MEANS_ONLY}, {}])
def test_what_would_overflow_gets_a_sentence(fields):
    means = np.array([[0.0], [1.0 if fields else 1e99]])
    with pytest.raises(InputError):
        at(from_means(means, **fields), as_table([1, 2, 3]))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("part", ["weights", "means", "covariances"])
def test_a_lock_holds_its_part_and_the_bound_is_the_textbook_one(family, part):
    points = groups(1)
    table, spec = as_table(points), EmSpec(k=3, covariance=family, **{f"lock_{part}": True})
    start, run = at(spec, table, 0).run.mixture, at(spec, table, 4).run

    def parts(mixture):
        return {**vars(mixture), "covariances": mixture.covariances()}

    def joints(mixture):
        return log_joints(points, mixture.weights, mixture.means, mixture.covariances())

    for name in ("weights", "means", "covariances"):
        assert np.array_equal(parts(start)[name], parts(run.mixture)[name]) == (name == part)
    q, p = softmax(joints(run.previous), axis=0), softmax(joints(run.mixture), axis=0)
    assert run.bounds[2] == pytest.approx(np.sum(q * (joints(run.mixture) - np.log(q))))
    assert run.log_likelihood - run.bounds[2] == pytest.approx(np.sum(q * np.log(q / p)))
    end = at(spec, table)
    assert np.diff(end.bounds[~np.isnan(end.bounds)]).min() > -1e-9
    covariances = COVARIANCE_PARAMETERS[FAMILIES[family].model]
    free = {"weights": 2, "means": 9, "covariances": covariances}
    count = sum(free.values()) - free[part]
    assert end.model.bic == pytest.approx(-2 * end.run.log_likelihood + count * np.log(300))


def test_locked_means_have_their_covariance_about_the_lock():
    points = groups(2, k=1)
    result = at(from_means(np.zeros((1, 3)), lock_means=True), as_table(points))
    assert_allclose(result.run.mixture.covariances()[0], points.T @ points / len(points))


def test_the_coins_bound_touches_and_its_gap_is_the_divergence():
    before, after = preset("Two coins", 1), preset("Two coins", 3)
    assert_array_equal(after.bounds[1::2], after.run.log_likelihoods)
    divergence = np.sum(
        before.responsibilities * np.log(before.responsibilities / after.responsibilities)
    )
    assert after.bounds[3] - after.bounds[2] == pytest.approx(divergence)


@pytest.mark.parametrize("title", ["Two coins", "Mitchell's two means"])
def test_the_path_lies_on_the_surface(title):
    result = preset(title)
    heights = result.surface.heights(*result.run.trail[:, :, 0].T)
    assert_allclose(np.diagonal(heights), result.run.log_likelihoods)


def test_a_binned_surface_is_close_to_the_exact_one():
    result = at(EmSpec(side="surface"), as_table(groups(3, 20_000, 1, 2)), 4)
    height = result.surface.heights(*result.run.mixture.means)
    assert height[0, 0] == pytest.approx(result.run.log_likelihood, rel=1e-3)


def test_the_density_is_the_marginal_of_the_columns_shown():
    result = at(EmSpec(k=3, show="density", across="x2", up="x0"), as_table(groups(4)))
    mixture, seen = result.run.mixture, [2, 0]
    logs = [
        np.log(weight) + multivariate_normal(mean[seen], cov[np.ix_(seen, seen)]).logpdf([1, -2])
        for weight, mean, cov in zip(
            mixture.weights, mixture.means, mixture.covariances(), strict=True
        )
    ]
    assert_allclose(result.density.heights(np.array([1.0]), np.array([-2.0])), logsumexp(logs))
