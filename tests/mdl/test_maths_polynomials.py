"""The polynomial code: a receiver written from its definition, and changes of unit and origin."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp
from scipy.stats import norm

from bayesgui.data.samples import sample_table
from bayesgui.data.table import Table, numbers
from bayesgui.maths.mdl.degrees import compare_degrees
from bayesgui.maths.mdl.grids import grid_of
from bayesgui.maths.mdl.polynomials import data_bits, elias_delta, signed_code
from bayesgui.topics.mdl import TOPIC
from bayesgui.topics.mdl.spec import MdlSpec

X, Y = (column.values for column in sample_table("sample:cubic").columns)
NOISE = np.random.default_rng(0).normal(size=len(X))
CURVES = {
    "recorded": Y,
    "unrounded": np.sin(X / 3) + NOISE / 3,
    "exact": X**2 - 3 * X,
    "exact and unrounded": (X / np.pi) ** 2 + X / np.e,
    "ratings": np.rint(X / 6 + NOISE / 2),
    "constant": 0 * X + 3,
}


def solved(x, y):
    return TOPIC.solve(MdlSpec(mode="polynomial"), Table("t", (numbers("x", x), numbers("y", y))))


@pytest.mark.parametrize("name", CURVES)
def test_no_unit_or_origin_changes_the_winner_or_the_posterior(name):
    y = CURVES[name]
    first = compare_degrees(X, y, None, 20)
    for unit, origin in ((1 / 2.54, 0), (1e-6, 0), (1, 1e7), (5 / 9, -160 / 9), (-np.pi, np.e)):
        for moved in ((X, unit * y + origin), (unit * X + origin, y)):
            found = compare_degrees(*moved, None, 20)
            assert found.best == first.best
            assert found.posterior == pytest.approx(first.posterior, abs=1e-6)


def test_a_finer_resolution_costs_every_degree_the_same():
    coarse, fine = (compare_degrees(X, Y, step, 20) for step in (None, 1e-5))
    assert (coarse.best, coarse.delta) == (3, 0.01)
    assert fine.data_bits - coarse.data_bits == pytest.approx([20 * math.log2(1000)] * 20)
    assert fine.posterior == pytest.approx(coarse.posterior)


def test_the_data_get_cheaper_with_every_degree_and_the_model_dearer():
    found = compare_degrees(X, Y, None, 20)
    model, rounding = np.array([(m.model_bits, m.rounding_bits) for m in found.messages]).T
    assert (np.diff(found.exact_bits) < 0).all() and (np.diff(model) > 0).all()
    assert (rounding > 0).all() and found.exact_bits[-1] == 0
    assert model + rounding + found.exact_bits == pytest.approx(found.total_bits)
    assert found.sse[[0, 3, 18]] == pytest.approx([14.94308, 0.4799364551, 0.0334397548])


def basis_of(x, degree):
    basis, upper = np.linalg.qr(np.vander(x, degree + 1, True))
    return (basis * np.sign(np.diag(upper)))[:, 1:]


def log_sum(sigma):
    reach = 10 * math.ceil(sigma)
    return logsumexp(-(np.arange(-reach, reach + 1) ** 2) / (2 * sigma**2))


def bits_of(misses, sigma):
    return np.sum(log_sum(sigma) + misses**2 / (2 * sigma**2)) / math.log(2)


def read_model(bits, x):
    """The curve's heights, sigma, y's range, and the bits that are left."""

    def number():
        nonlocal bits
        zeros = bits.index("1")
        start, digits = 2 * zeros + 1, int(bits[zeros : 2 * zeros + 1], 2)
        value, bits = int("1" + bits[start : start + digits - 1], 2), bits[start + digits - 1 :]
        return value

    def signed():
        code = number()
        return -(code // 2) if code % 2 else code // 2

    mean, span, degree = signed() / len(x), number() - 1, bits.index("0")
    bits = bits[degree + 1 :]
    sigma = max(span / 2, 1 / 8) * math.exp(-3 * (number() - 1) / math.sqrt(2 * len(x)))
    weights = [3 * sigma * signed() for _ in range(degree)]
    return mean + basis_of(x, degree) @ weights, sigma, span, bits


def slots(height, sigma, span):
    """Each whole y near a height, with its share of the unit interval."""
    values = np.arange(round(height) - 2 * span - 2, round(height) + 2 * span + 3)
    shares = np.exp(-((values - height) ** 2) / (2 * sigma**2) - log_sum(sigma)) * (1 - 1e-12)
    start = Fraction(0)
    for value, share in zip(values.tolist(), map(Fraction, shares), strict=True):
        yield value, start, share
        start += share


@pytest.mark.parametrize("name", ["recorded", "ratings", "exact", "constant"])
@pytest.mark.parametrize("degree", [0, 3])
def test_y_is_decoded_from_a_string_as_long_as_is_claimed(name, degree):
    """The data go by arithmetic coding, which takes under two bits more than their ideal length."""
    found = compare_degrees(X, CURVES[name], None, degree)
    y, message = np.rint(CURVES[name] / found.delta).tolist(), found.messages[degree]
    model = "".join(message.fields)
    heights, *spread, _ = read_model(model, X)
    low, width = Fraction(0), Fraction(1)
    for height, value in zip(heights, y, strict=True):
        start, share = next(slot[1:] for slot in slots(height, *spread) if slot[0] == value)
        low, width = low + width * start, width * share
    length = math.ceil(-math.log2(width)) + 1
    sent = model + f"{math.ceil(low * 2**length):0{length}b}"
    assert len(sent) == pytest.approx(message.total_bits + 1.5, abs=0.51)

    heights, *spread, rest = read_model(sent + "1101", X)
    point, decoded = Fraction(int(rest, 2), 2 ** len(rest)), []
    for height in heights:
        value, start, share = next(s for s in slots(height, *spread) if point < s[1] + s[2])
        point = (point - start) / share
        decoded.append(value)
    assert decoded == y


def brute_force(x, y, degree):
    """Whole y: every level of noise, and each weight's multiples near to it."""
    basis, centred, totals = basis_of(x, degree), y - y.mean(), []
    for level in range(999):
        sigma = max(np.ptp(y) / 2, 1 / 8) * math.exp(-3 * level / math.sqrt(2 * len(x)))
        if sigma < 1 / 8:
            break
        sizes = centred @ basis / (3 * sigma)
        multiples = [
            min(
                range(round(size) - 2, round(size) + 3),
                key=lambda q, size=size: len(signed_code(q)) + 4.5 * (q - size) ** 2 / math.log(2),
            )
            for size in sizes
        ]
        codes = elias_delta(level + 1) + "".join(map(signed_code, multiples))
        misses = centred - 3 * sigma * basis @ np.array(multiples, float)
        totals.append(degree + 1 + len(codes) + bits_of(misses, sigma))
    return min(totals) + len(signed_code(int(y.sum())) + elias_delta(int(np.ptp(y)) + 1))


@settings(max_examples=12)
@given(st.integers(0, 10_000), st.sampled_from([0, 0.3, 2, 30]), st.sampled_from([6, 40, 200]))
def test_messages_are_the_shortest_and_the_exact_fit_is_the_likeliest(seed, noise, rows):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, rows)
    y = np.rint(np.polyval(20 * rng.normal(size=3), x) + noise * rng.standard_t(3, rows))
    for degree, message in enumerate(compare_degrees(x, y, 1.0, 3).messages):
        assert message.total_bits == pytest.approx(brute_force(x, y, degree), abs=1e-6)
        misses = y - np.polyval(np.polyfit(x, y, degree), x)
        least = minimize_scalar(lambda s, r=misses: bits_of(r, s), bounds=(0.05, np.ptp(y) + 1))
        assert message.exact_bits == pytest.approx(least.fun, abs=1e-4)


def test_kraft_sums():
    assert 0.9 < sum(2.0 ** -len(signed_code(number)) for number in range(-16383, 16384)) < 1
    for sigma in (1 / 8, 0.4, 1, 1.49, 1.5, 30):
        for peak in (0, 0.3, 0.5):
            squares = (np.arange(-400, 400) - peak) ** 2
            kraft = np.exp2(-data_bits(squares, 1, np.array(sigma))).sum()
            assert kraft <= 1 + 1e-12
            assert kraft == pytest.approx(1) or (sigma < 1 and peak)


@pytest.mark.parametrize(
    ("y", "step", "rounded"),
    [
        ([1.5, 2.25, 3.75], 0.75, False),
        ([3751, 3801, 3226], 25, False),
        ([1e7 + 0.1, 1e7 + 0.2, 1e7 + 0.5], 0.1, False),
        (np.array([0, 7, 300, 1201]) / 2.54 + np.pi, 1 / 2.54, False),
        (1.7e9 + np.array([0, 1, 7_654_321]), 1, False),
        ([4, 4], 1, False),
        (np.sqrt(np.arange(17)), 4e-7, True),
    ],
)
def test_the_resolution_is_the_one_that_y_was_recorded_to(y, step, rounded):
    grid = grid_of(np.array(y, float))
    assert (grid.step, grid.rounded) == (pytest.approx(step), rounded)


def test_bic_and_held_out_error_match_numpy():
    x, y = np.random.default_rng(0).normal(size=(2, 5)).round(2)
    result = solved(x, y)  # with five rows, each fold is one of them
    found, held_out = result.comparison, result.held_out.errors
    misses = [
        y[i] - np.polyval(np.polyfit(np.delete(x, i), np.delete(y, i), 2), x[i]) for i in range(5)
    ]
    assert held_out[2] == pytest.approx(np.sqrt(np.mean(np.square(misses))))
    residuals = y - np.polyval(np.polyfit(x, y, 2), x)
    score = norm.logpdf(residuals, scale=residuals.std()).sum()
    assert found.bic[2] == pytest.approx(-2 * score + 4 * np.log(5))
    assert np.isnan([held_out[4], found.bic[4]]).all()
