"""The fits against exact fractions, linear programming and the textbook's normal equations."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.optimize import linprog

from bayesgui.maths.least_squares.absolute import least_absolute
from bayesgui.maths.least_squares.lines import error_surface
from bayesgui.maths.least_squares.noise import NOISES
from bayesgui.maths.least_squares.polynomials import fit_degrees, in_powers, squared_errors
from bayesgui.maths.least_squares.posterior import posterior, sufficient_statistics

seeds = st.integers(0, 10_000)


def exact_fit(x, y, degree):
    """Return the coefficients and squared error from the normal equations, in fractions."""
    powers = np.array([[Fraction(value) ** k for k in range(degree + 1)] for value in x])
    targets = np.array([Fraction(value) for value in y])
    system = powers.T @ np.column_stack([powers, targets])
    for k in range(degree + 1):
        system[k] /= system[k, k]
        for other in set(range(degree + 1)) - {k}:
            system[other] -= system[other, k] * system[k]
    residuals = targets - powers @ system[:, -1]
    return system[:, -1].astype(float), float(residuals @ residuals)


@pytest.mark.parametrize(
    ("x", "degree"),
    [
        (np.arange(1900.0, 2021, 5), 8),
        (1.7e9 + 3600 * np.arange(30.0), 6),
        (1.7e12 + np.arange(30.0) ** 2, 4),
        (np.arange(24.0), 20),
        (np.append(np.arange(20.0), 1e7), 5),
        (2.0 ** np.arange(22), 6),
        (np.repeat(np.arange(7.0), 3) * 2.0**-40, 6),
    ],
    ids=["years", "seconds", "milliseconds", "degree 20", "far x", "doubling", "tiny repeats"],
)
def test_coefficients_keep_their_digits_in_the_users_units(x, degree):
    y = np.random.default_rng(0).normal(size=len(x)).round(2)
    coefficients, sse = exact_fit(x, y, degree)
    fits = fit_degrees(x, y, degree)
    assert fits.coefficients(fits.weights) == pytest.approx(coefficients, rel=1e-8, abs=0)
    assert fits.sse[-1] == pytest.approx(sse, rel=1e-9)


@pytest.mark.parametrize("draw", ["uniform", "lognormal", "standard_cauchy"])
def test_the_basis_stays_orthonormal_over_many_blocks(draw):
    rng = np.random.default_rng(1)
    x, y = getattr(rng, draw)(size=150_000), rng.normal(size=150_000)
    fits = fit_degrees(x, y, 20)
    assert np.abs(fits.values @ fits.values.T - np.eye(21)).max() < 1e-11
    assert fits.sse[2] == pytest.approx(np.polynomial.Polynomial.fit(x, y, 2, full=True)[1][0][0])


@given(seeds, st.integers(0, 6))
def test_every_degree_matches_numpy_on_old_and_new_points(seed, top):
    x, y, new_x, new_y = np.random.default_rng(seed).normal(size=(4, 25))
    fits = fit_degrees(x, y, top)
    for degree, held_out in enumerate(squared_errors(fits, new_x, new_y)):
        peer, weights = np.polynomial.Polynomial.fit(x, y, degree), fits.weights[: degree + 1]
        assert fits.residuals_of(weights) == pytest.approx(y - peer(x), abs=1e-9)
        assert held_out == pytest.approx(np.sum((new_y - peer(new_x)) ** 2), rel=1e-7)


def test_the_degree_stops_at_what_the_distinct_x_determine():
    fits = fit_degrees(np.array([1.0, 1, 2, 2, 5]), np.array([0.0, 2, 4, 6, 1]), 9)
    assert (fits.degree, fits.sse[-1]) == (2, pytest.approx(4))


@given(seeds)
def test_the_error_surface_gives_any_lines_squared_error(seed):
    rng = np.random.default_rng(seed)
    (x, y), (anchor, height, slope) = rng.normal(3, 2, (2, 9)), rng.normal(size=3)
    lines = error_surface(fit_degrees(x, y, 1))
    direct = np.sum((y - height - slope * (x - anchor)) ** 2)
    assert lines.sse + lines.excess(anchor, height, slope) == pytest.approx(direct)
    assert lines.standard_errors(0, (lines.sse / 7) ** 0.5) == pytest.approx(
        (stats.linregress(x, y).intercept_stderr, stats.linregress(x, y).stderr)
    )


@pytest.mark.parametrize(
    ("name", "peer"),
    [("gaussian", stats.norm(0, 1.7)), ("laplace", stats.laplace(0, 1.7 / 2**0.5))],
)
def test_both_noises_have_standard_deviation_sigma(name, peer):
    noise, residuals = NOISES[name], np.array([0.3, -2, 5])
    loss = np.sum(np.abs(residuals) ** noise.power)
    assert peer.std() == pytest.approx(1.7)
    assert noise.log_likelihood(loss, 3, 1.7) == pytest.approx(peer.logpdf(residuals).sum())
    near = noise.ml_sigma(loss, 3) * np.array([0.999, 1, 1.001])
    assert noise.log_likelihood(loss, 3, near).argmax() == 1


def least_absolute_error(values, y):
    """Solve the dual linear programme."""
    return -linprog(-y, A_eq=values, b_eq=np.zeros(len(values)), bounds=(-1, 1)).fun


@given(seeds, st.integers(1, 40), st.integers(0, 8), st.booleans())
def test_laplace_fits_reach_the_linear_programmes_optimum(seed, rows, degree, whole):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(0, 6, (2, rows)) * 1.0 if whole else rng.standard_t(2, (2, rows))
    values = fit_degrees(x, y, degree).values
    found = least_absolute(values, y)
    assert found.loss == pytest.approx(least_absolute_error(values, y), abs=1e-6)
    assert found.loss == pytest.approx(np.abs(y - found.weights @ values).sum(), abs=1e-8)


@pytest.mark.parametrize(("degree", "decimals"), [(1, 9), (4, 9), (3, 0)])
def test_lumping_far_rows_leaves_the_laplace_fit_exact(degree, decimals):
    rng = np.random.default_rng(degree)
    x = rng.lognormal(size=6000).round(decimals)
    y = (np.sin(x) + rng.laplace(size=6000)).round(decimals)
    values = fit_degrees(x, y, degree).values
    assert least_absolute(values, y).loss == pytest.approx(least_absolute_error(values, y), 1e-8)


@pytest.mark.parametrize("seed", range(3))
def test_repeated_points_and_a_wild_one_do_not_stall_the_laplace_fit(seed):
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 30, 20_000) * 1.0
    y = np.append(1e8, (50 * np.sin(3 * x) + rng.normal(size=len(x))).round()[1:])
    values = fit_degrees(x, y, 17).values
    found = least_absolute(values, y)
    y[0] = 1000  # how far above the curve a point lies makes no difference to the fit
    _, first, counts = np.unique(x + 1j * y, return_index=True, return_counts=True)
    least = least_absolute_error(values[:, first] * counts, y[first] * counts)
    assert found.loss - (1e8 - 1000) == pytest.approx(least, abs=1e-3)


def test_a_median_between_two_points_is_a_tie():
    for y, tied in (([1.0, 2, 5, 9], True), ([1.0, 2, 9], False), ([1.0, 2, 2, 9], False)):
        values = np.full((1, len(y)), len(y) ** -0.5)
        assert least_absolute(values, np.array(y)).tied == tied


@given(seeds, st.integers(1, 12), st.integers(0, 7))
def test_the_posterior_matches_the_normal_equations(seed, rows, degree):
    rng = np.random.default_rng(seed)
    x, y, new = rng.uniform(1, 5, rows), rng.normal(size=rows), rng.uniform(0, 6, 5)
    found = posterior(sufficient_statistics(fit_degrees(x, y, degree), x, degree, 3, 2), 0.4, 1.5)
    old_z, new_z = (np.vander((each - 3) / 2, degree + 1, True) for each in (x, new))
    covariance = np.linalg.inv(old_z.T @ old_z / 0.4**2 + np.diag([0] + [1.5**-2] * degree))
    mean = covariance @ old_z.T @ y / 0.4**2
    assert found.mean @ found.basis.at(new) == pytest.approx(new_z @ mean, abs=1e-8)
    assert found.spread(new) ** 2 == pytest.approx(np.diag(new_z @ covariance @ new_z.T))
    assert found.sse == pytest.approx(np.sum((y - old_z @ mean) ** 2), abs=1e-9)
    coefficients = in_powers(found.mean, found.basis.powers())
    assert np.polyval(coefficients[::-1], new) == pytest.approx(new_z @ mean, abs=1e-7)
    drawn = found.samples(new, 4000, rng)
    assert drawn.std(axis=0) == pytest.approx(found.spread(new), rel=0.08)
