"""Whole fits: reference values, invariance and degenerate tables."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bayesgui.data.cells import Cells
from bayesgui.data.table import Table, categories, numbers
from bayesgui.errors import InputError
from bayesgui.maths.em.families import FAMILIES, PLAIN
from bayesgui.topics.em.spec import EmSpec, Placement, as_means
from tests.em.cases import (
    FAITHFUL,
    IRIS,
    as_table,
    at,
    best,
    groups,
    log_densities,
    points_of,
    preset,
    responsibilities_of,
    said,
)

each_family = pytest.mark.parametrize("family", FAMILIES)


@pytest.mark.parametrize(
    ("table", "k", "family", "expected"),
    [
        (FAITHFUL, 2, "full", -1130.26396),
        (FAITHFUL, 2, "tied", -1140.18676),
        (FAITHFUL, 2, "diag", -1147.80635),
        (FAITHFUL, 2, "spherical", -1709.52928),
        (FAITHFUL, 3, "tied", -1126.31593),
        (IRIS, 2, "full", -214.35470),
        (IRIS, 2, "tied", -296.44757),
        (IRIS, 2, "diag", -386.18535),
        (IRIS, 2, "spherical", -478.55910),
        (IRIS, 3, "full", -180.18548),
    ],
)
def test_reference_likelihoods(table, k, family, expected):
    result = best(table, k=k, covariance=family)
    assert result.run.log_likelihood == pytest.approx(expected, abs=5e-5)
    assert "Converged" in said(result) and "floor" not in said(result)


def test_old_faithful_parameters():
    result = best(FAITHFUL)
    mixture = result.run.mixture
    order = mixture.weights.argsort()
    assert_allclose(mixture.weights[order], [0.355873, 0.644127], atol=1e-5)
    assert_allclose(mixture.means[order], [[2.036389, 54.478516], [4.289662, 79.968115]], atol=1e-4)
    assert result.model.bic == pytest.approx(2 * 1130.26396 + 11 * np.log(272))


def test_the_default_tolerance_crosses_the_plateau():
    scores = preset("A long plateau").run.log_likelihoods
    assert np.all(abs(scores[1:13] + 1287) < 3)
    assert np.diff(scores[:13]).min() < 272e-3  # where scikit-learn's default stops
    assert scores[-1] == pytest.approx(-1130.26396, abs=1e-5)


@each_family
@pytest.mark.parametrize("source", ["faithful", "iris", "drawn"])
def test_units_and_offsets_change_nothing(family, source):
    points = {"faithful": points_of(FAITHFUL), "iris": points_of(IRIS), "drawn": groups(7)}[source]
    scaled, shifted = points.copy(), points.copy()
    scaled[:, 0 if FAMILIES[family].unitless else slice(None)] *= 1e-6
    shifted[:, 0] += 1e7
    k = 2 if source == "faithful" else 3
    one, *others = (
        responsibilities_of(best(as_table(p), k=k, covariance=family))
        for p in (points, scaled, shifted)
    )
    for other in others:
        assert_array_equal(one.argmax(axis=0), other.argmax(axis=0))
        assert_allclose(one, other, atol=1e-6)


@pytest.mark.parametrize("family", ["diag", "spherical"])
def test_two_thousand_columns(family):
    truth = np.arange(60) % 2
    points = np.random.default_rng(0).normal(size=(60, 2000)) + truth[:, None]
    found = responsibilities_of(best(as_table(points), covariance=family))
    assert_allclose(found.sum(axis=0), 1)
    assert_array_equal(found[found[:, 1].argmax()].round(), truth)


def test_more_columns_than_rows_rest_on_the_floor():
    result = at(EmSpec(), as_table(np.random.default_rng(0).normal(size=(30, 200))))
    assert_allclose(responsibilities_of(result).sum(axis=0), 1)
    assert "variance floor" in said(result)


def test_too_many_covariance_entries_are_refused():
    with pytest.raises(InputError, match="choose diagonal"):
        at(EmSpec(k=3), as_table(np.random.default_rng(0).normal(size=(9, 2000))))


@pytest.mark.parametrize("family", PLAIN)
@pytest.mark.parametrize("columns", [1, 2])
def test_tight_groups_far_apart_keep_their_widths(family, columns):
    noise = np.random.default_rng(1).normal(size=(2, 200, columns))
    result = best(as_table(np.vstack([noise[0], noise[1] + 1e6])), covariance=family)
    mixture, variances = result.run.mixture, noise.var(axis=1)
    pooled = {"tied": 0, "spherical": 1}.get(family, ())
    wanted = np.broadcast_to(variances.mean(axis=pooled, keepdims=True), variances.shape)
    assert_allclose(mixture.shapes.sigmas()[mixture.means[:, 0].argsort()] ** 2, wanted, rtol=1e-7)
    assert "floor" not in said(result)


@pytest.mark.parametrize("family", ["full", "tied"])
def test_collinear_columns_find_the_same_groups_and_say_so(family):
    points = points_of(FAITHFUL)
    result = best(as_table(np.c_[points, points @ [2, 0.5]]), covariance=family)
    plain = best(FAITHFUL, covariance=family)
    assert_allclose(
        np.sort(responsibilities_of(result), axis=0),
        np.sort(responsibilities_of(plain), axis=0),
        atol=1e-3,
    )
    assert np.diff(result.run.log_likelihoods).min() > -1e-7
    assert "variance floor" in said(result)


def test_a_collapsed_fit_never_beats_a_sound_one():
    table = as_table(np.r_[np.random.default_rng(4).normal(size=60).round(2), [2.6] * 3])
    singles = [at(EmSpec(k=3, seed=seed), table) for seed in range(10)]
    collapsed = [r.run.log_likelihood for r in singles if "variance floor" in said(r)]
    winner = best(table, k=3)
    assert len(collapsed) < 10 and max(collapsed) > winner.run.log_likelihood
    assert not winner.run.mixture.collapsed(63).any()
    density = log_densities(points_of(table), winner.run.mixture)
    assert winner.run.log_likelihood == pytest.approx(density.sum())


@pytest.mark.parametrize(
    ("points", "k", "sentence"),
    [
        ([[1, 2]], 1, "Every row has the same"),
        ([[1, 2]] * 5, 1, "Every row has the same"),
        ([[1, 2], [3, 5]] * 5, 3, "only 2 distinct rows"),
        ([[np.nan]] * 3, 1, "column of numbers"),
    ],
)
def test_degenerate_tables_get_a_sentence(points, k, sentence):
    with pytest.raises(InputError, match=sentence):
        best(as_table(points), k=k)


def test_one_component_is_the_sample_mean_and_covariance():
    points = np.tile(groups(8, 50), (3, 1))
    mixture = best(as_table(points), k=1).run.mixture
    assert_allclose(mixture.means[0], points.mean(axis=0))
    assert_allclose(mixture.covariances()[0], np.cov(points.T, bias=True))


def test_what_is_left_out_is_named():
    x = groups(9, 20, 1)[:, 0]
    x[4] = np.nan
    columns = [numbers(*pair) for pair in (("x", x), ("flat", [1] * 20), ("none", [np.nan] * 20))]
    table = Table("t", (*columns, categories("kind", "ab" * 10)), Cells(np.arange(20) == 7))
    result = best(table, k=1)
    assert len(result.dataset.rows) == 18
    for part in ("“flat” (constant)", "“none” (empty)", "“kind” (categories)", "row 5", "row 8"):
        assert part in said(result)


@pytest.mark.parametrize("seed", range(3))
def test_columns_of_noise_do_not_hide_the_one_that_parts_the_groups(seed):
    points, truth = np.random.default_rng(seed).normal(size=(600, 5)), np.arange(600) % 4
    points[:, 0] += np.array([0, 100, 120, 400])[truth]
    means = best(as_table(points), k=4).run.mixture.means
    assert_allclose(np.sort(means[:, 0]), [0, 100, 120, 400], atol=0.5)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@each_family
@pytest.mark.parametrize("sigma", [1e-120, 1e120])
def test_extreme_scales_and_starts_climb_or_get_a_sentence(family, sigma):
    points = groups(10, 40) * [1e-90, 1, 1e90]
    start = Placement(("x0", "x1", "x2"), as_means(points[:2]), (sigma,) * 3)
    spec = EmSpec(covariance=family, placement=start, principal=True)
    if not FAMILIES[family].unitless:
        with pytest.raises(InputError, match="too unlike"):
            at(spec, as_table(points))
    else:
        assert np.diff(at(spec, as_table(points)).run.log_likelihoods).min() > -1e-8
