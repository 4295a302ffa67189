"""Missing cells, against scipy's densities and a general-purpose optimiser."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from bayesgui.maths.em import patterns
from bayesgui.maths.em.families import FAMILIES, PLAIN
from bayesgui.topics.em.spec import EmSpec
from tests.em.cases import (
    as_table,
    at,
    best,
    groups,
    log_densities,
    log_joints,
    points_of,
    responsibilities_of,
    said,
)

each_family = pytest.mark.parametrize("family", FAMILIES)


def holed(points, share=0.2, seed=0):
    gaps = np.random.default_rng(seed).random(points.shape) < share
    gaps[gaps.all(axis=1), 0] = False
    return np.where(gaps, np.nan, points)


def conditionals(points, mixture):
    """By the textbook's formulas: responsibilities, and each row's mean and covariance under each
    component."""
    covariances = mixture.covariances()
    found = softmax(log_joints(points, mixture.weights, mixture.means, covariances), axis=0)
    means = np.empty((*found.shape, points.shape[1]))
    spreads = np.empty((*means.shape, points.shape[1]))
    for j, i in np.ndindex(found.shape):
        seen, cov, mean = ~np.isnan(points[i]), covariances[j], mixture.means[j]
        slope = cov[:, seen] @ np.linalg.inv(cov[np.ix_(seen, seen)])
        means[j, i], spreads[j, i] = (
            mean + slope @ (points[i] - mean)[seen],
            cov - slope @ cov[seen],
        )
    return found, means, spreads


@pytest.mark.parametrize("family", PLAIN)
@pytest.mark.parametrize(("columns", "share"), [(2, 0.2), (5, 0.1), (9, 0.5)])
def test_an_iteration_is_the_textbook_one(family, columns, share, monkeypatch):
    monkeypatch.setattr(patterns, "_TILE_CELLS", 16)
    monkeypatch.setattr(patterns, "_FEWEST_ROWS", 16)
    points = holed(groups(columns, 120, columns, 2), share)
    run = at(EmSpec(covariance=family), as_table(points), 4).run
    found, means, spreads = conditionals(points, run.previous)
    counts = found.sum(axis=1)
    centres = np.einsum("kn,knd->kd", found, means) / counts[:, None]
    offsets = means - centres[:, None]
    scatter = np.einsum("kn,knde->kde", found, spreads + offsets[..., None] * offsets[:, :, None])
    full, eye = scatter / counts[:, None, None], np.eye(columns)
    wanted = {
        "full": full,
        "tied": [scatter.sum(axis=0) / 120] * 2,
        "diag": full * eye,
        "spherical": np.trace(full, axis1=1, axis2=2)[:, None, None] * eye / columns,
    }
    assert_allclose(run.mixture.means, centres, atol=1e-10)
    assert_allclose(run.mixture.covariances(), wanted[family], atol=1e-10)
    assert run.log_likelihood == pytest.approx(log_densities(points, run.mixture).sum())


@each_family
@pytest.mark.parametrize("seed", range(4))
def test_the_observed_likelihood_and_its_bound_never_fall(family, seed):
    points = holed(groups(seed, 60, 2 + seed).round(1), 0.15 * (seed + 1), seed)
    result = at(EmSpec(k=3, covariance=family, tolerance=0, most_iterations=40), as_table(points))
    assert np.diff(result.bounds[1:]).min() > -1e-8


@pytest.mark.parametrize("family", ["full", "diag"])
def test_the_optimum_is_a_general_optimisers(family):
    points = holed(groups(5, 80, 2, 1) + 3 * (np.arange(80) % 2)[:, None])
    table, spec = as_table(points), EmSpec(covariance=family, start="k-means", tolerance=1e-13)

    def unpacked(x):
        roots = [
            [[np.exp(a), 0], [b * (family == "full"), np.exp(c)]] for a, b, c in (x[5:8], x[8:])
        ]
        return softmax([0, x[0]]), x[1:5].reshape(2, 2), roots @ np.swapaxes(roots, 1, 2)

    start = np.r_[0, at(spec, table, 0).run.mixture.means.ravel(), np.zeros(6)]
    peer = minimize(lambda x: -logsumexp(log_joints(points, *unpacked(x)), axis=0).sum(), start)
    run = at(spec, table).run
    assert run.log_likelihood == pytest.approx(-peer.fun, abs=1e-7)
    assert_allclose(run.mixture.means, unpacked(peer.x)[1], atol=1e-4)
    assert_allclose(run.mixture.covariances(), unpacked(peer.x)[2], atol=1e-4)


@each_family
def test_the_plot_and_the_filled_table_hold_the_conditional_moments(family):
    points = holed(groups(6, 90))
    table = as_table(points)
    result = at(EmSpec(covariance=family, principal=True), table, 7)
    found, means, spreads = conditionals(points, result.run.mixture)
    mean = np.einsum("kn,knd->nd", found, means)
    offsets = means - mean
    cov = np.einsum("kn,knde->nde", found, spreads + offsets[..., None] * offsets[:, :, None])
    filled, gaps = points_of(result.exported("filled-in table")), np.isnan(points)
    assert_array_equal(filled[:, :3][~gaps], points[~gaps])
    assert_allclose(filled[:, :3], mean)
    assert_allclose(filled[:, 3:6] ** 2, np.where(gaps, np.einsum("ndd->nd", cov), np.nan))
    view, places = result.axes.projection, result.places
    assert_allclose(np.transpose(places.points), view.apply(mean), atol=1e-10)
    assert_array_equal(places.unsure, np.flatnonzero(gaps.any(axis=1)))
    seen = np.einsum("ad,nde,ae->an", view.basis, cov[places.unsure], view.basis)
    assert_allclose(places.sigmas**2, seen)


@pytest.mark.parametrize("family", ["full", "diag"])
@pytest.mark.parametrize(("scale", "offset"), [(1e-6, 0), (1e90, 0), (1, 1e7)])
def test_units_change_no_share_and_no_rank(family, scale, offset):
    points = holed(groups(7, 150, 6, 2), 0.3)
    changed = points * ([scale] * 5 + [1]) + offset
    one, other = (best(as_table(p), covariance=family, side="unlikely") for p in (points, changed))
    assert_allclose(responsibilities_of(one), responsibilities_of(other), atol=1e-6)
    assert_array_equal(one.unlikely.places, other.unlikely.places)


def test_many_rows_with_no_complete_one():
    points = groups(8, 60_000, 4, 3)
    points[np.arange(60_000), np.arange(60_000) % 4] = np.nan
    result = at(EmSpec(k=3), as_table(points), 5)
    assert result.run.log_likelihood == pytest.approx(
        log_densities(points, result.run.mixture).sum()
    )
    assert_allclose(responsibilities_of(result).sum(axis=0), 1)


def test_only_blank_rows_are_left_out_unless_asked():
    points = groups(9, 30, 2)
    points[3], points[5, 1] = np.nan, np.nan
    kept, dropped = (at(EmSpec(incomplete=keep), as_table(points), 0) for keep in (True, False))
    assert (len(kept.dataset.rows), len(dropped.dataset.rows)) == (29, 28)
    assert "row 4." in said(kept) and "1 incomplete row kept" in said(kept)
    assert "rows 4 and 6" in said(dropped)
