"""The fit against scikit-learn, and separation against brute force."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.special import expit

from bayesgui.maths.cross_entropy import losses, newton
from bayesgui.maths.cross_entropy.design import dependent, design
from tests.cross_entropy.cases import drawn, fitted, oracle


@given(st.integers(0, 999), st.integers(150, 600), st.integers(1, 8))
def test_fits_match_scikit_learn(seed, rows, columns):
    x, y = drawn(seed, rows, columns)
    assert fitted(x, y).model.coefficients == approx(oracle(x, y), abs=1e-7, rel=1e-7)
    with_prior = fitted(x, y, prior=True, sigma=0.5, per_unit=True).model.coefficients
    assert with_prior == approx(oracle(x, y, 0.25), abs=1e-7)


def test_a_large_fit_with_a_rare_input_matches_scikit_learn():
    x, y = drawn(0, 150_000, 4)
    x[3] = 0
    x[3, [*np.flatnonzero(y)[:2], np.flatnonzero(~y)[0]]] = 1
    result = fitted(x, y)
    model, fit = result.model, result.fit
    assert model.coefficients == approx(oracle(x, y), abs=1e-7)
    log_odds = model.coefficients[0] + model.coefficients[1:] @ x
    assert fit.loss == approx(losses.log_loss(np.where(y, log_odds, -log_odds)).sum(), rel=1e-12)


@pytest.mark.parametrize("prior", [False, True])
@pytest.mark.parametrize(("scale", "offset"), [(1e-6, 0), (1, 1e7), (1e60, 0), (3600, 1.7e9)])
def test_units_and_offsets_change_no_probability(scale, offset, prior):
    x, y = drawn(1, 200, 3)
    moved = np.vstack([x[0] * scale + offset, x[1:]])
    margins = fitted(moved, y, prior=prior).margins
    assert margins == approx(fitted(x, y, prior=prior).margins, abs=1e-7)


@pytest.mark.parametrize("far", [1e3, 1e9, 1e15])
def test_a_far_point_on_its_own_side_changes_nothing(far):
    x, y = np.array([[1.0, 2, 3, 4, 5, 6]]), [0, 0, 1, 0, 1, 1]
    assert fitted([[*x[0], far]], [*y, 1]).model.coefficients == approx(oracle(x, y), abs=1e-7)


def separation_by_trial(points, labels):
    """On a 4 by 4 grid, any line that parts the points has small whole coefficients."""
    planes = np.array(list(itertools.product(range(-40, 41), range(-7, 8), range(-7, 8))))
    margins = planes @ (np.vstack([np.ones(len(labels)), points]) * (2 * labels - 1))
    allowed = margins[margins.min(axis=1) >= 0]
    return "complete" if (allowed > 0).all(axis=1).any() else "partial" if allowed.any() else None


def test_separation_matches_brute_force():
    rng, kinds = np.random.default_rng(0), set()
    for _ in range(120):
        points = rng.integers(4, size=(2, 9)).astype(float)
        labels = rng.random(9) < expit(1.5 * (points[0] - points[1]))
        data = design(list(points), labels)
        if 0 < labels.sum() < 9 and not dependent(data):
            kinds.add(expected := separation_by_trial(points, labels))
            assert newton.fit(data).separation == expected
    assert kinds == {None, "partial", "complete"}


@pytest.mark.parametrize("gap", [1e-6, -1e-6])
def test_a_hairs_breadth_decides_separation(gap):
    x, labels = np.array([1, 2, 3, 3 + gap, 4, 5]), np.array([0, 0, 0, 1, 1, 1], bool)
    fit = newton.fit(design([x], labels))
    assert (fit.separation, fit.converged) == ("complete" if gap > 0 else None, True)


@pytest.mark.parametrize("difference", [1e-3, 1e-6])
def test_nearly_equal_inputs_still_converge(difference):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 2000))
    y = rng.random(2000) < expit(a + b)
    result = fitted([a, a + difference * b], y)
    assert result.fit.converged
    assert result.margins == approx(fitted([a, b], y).margins, abs=1e-6)
