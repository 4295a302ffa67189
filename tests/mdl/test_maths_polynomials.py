"""The polynomial code against its worked case and a search that follows its definition."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm

from bayesgui.data.samples import sample_table
from bayesgui.data.table import Table, numbers
from bayesgui.maths.least_squares.polynomials import fit_degrees
from bayesgui.maths.mdl.polynomials import elias_delta, log_masses, resolution, shortest_messages
from bayesgui.topics.mdl import TOPIC
from bayesgui.topics.mdl.spec import MdlSpec

# By degree: s, model bits, data bits and the least squared error.
WORKED = [
    (13, 14, 170.86649682382438, 14.943079999999997),
    (13, 16, 170.86649682382438, 13.620199398496236),
    (13, 18, 170.86649682382438, 13.486434782410571),
    (8, 39, 123.04245305121684, 0.4799364551345813),
    (8, 41, 123.04245305121684, 0.4777808116620892),
    (8, 43, 123.04245305121684, 0.45766872489465926),
    (8, 45, 123.04245305121684, 0.4495690288610972),
    (8, 47, 123.04245305121684, 0.4399435365337316),
    (8, 49, 123.04245305121684, 0.41571011300950583),
    (8, 51, 123.04245305121684, 0.41499076033080323),
    (8, 53, 123.04245305121684, 0.3682242452593918),
    (9, 53, 126.42759665894361, 0.2789159895364127),
    (9, 55, 126.42759665894361, 0.2780571235284601),
    (9, 57, 126.42759665894361, 0.2293631272127738),
    (9, 59, 126.42759665894361, 0.21050738836381333),
    (9, 61, 126.42759665894361, 0.1753642136007161),
    (9, 63, 126.42759665894361, 0.17412477740994647),
    (9, 65, 126.42759665894361, 0.10374581960068509),
    (9, 67, 126.42759665894361, 0.033439754835728884),
    (9, 69, 126.42759665894361, 3.6142482818856965e-30),
]
MULTIPLES = {13: (2,), 8: (9, -2, 1, 8), 9: (6, -2, 1, 5)}  # by s; zeros follow


def compared(x, y):
    table = Table("t", (numbers("x", x), numbers("y", y)))
    return TOPIC.solve(MdlSpec(mode="polynomial"), table).comparison


@pytest.mark.parametrize(("stretch", "shift", "unit"), [(1, 0, 1), (1e-6, 0, 1e-6), (3, 1e7, 1e3)])
def test_the_worked_case_in_any_units(stretch, shift, unit):
    x, y = (column.values for column in sample_table("sample:cubic").columns)
    found = compared(x * stretch + shift, y * unit)
    assert (found.best, found.delta) == (3, pytest.approx(0.01 * unit))
    for degree, (message, row) in enumerate(zip(found.messages, WORKED, strict=True)):
        got = message.level, message.model_bits, message.data_bits, found.sse[degree] / unit**2
        assert got == pytest.approx(row, abs=1e-8)
        assert message.multiples == (*MULTIPLES[row[0]], *[0] * 20)[: degree + 1]
    odds = np.array([2 ** -(model + data) for _, model, data, _ in WORKED])
    assert found.posterior == pytest.approx(odds / odds.sum())


def read_model(bits):
    """The degree, s and q, and what is left over."""

    def number(bits):
        zeros = bits.index("1")
        start, digits = 2 * zeros + 1, int(bits[zeros : 2 * zeros + 1], 2)
        return int("1" + bits[start : start + digits - 1], 2), bits[start + digits - 1 :]

    degree = bits.index("0")
    level, bits = number(bits[degree + 1 :])
    multiples = []
    for _ in range(degree + 1):
        code, bits = number(bits)
        multiples.append(-(code // 2) if code % 2 else code // 2)
    return level - 1, tuple(multiples), bits


def brute_force(x, y, degree):
    """Whole y, every s."""
    basis, upper = np.linalg.qr(np.vander(x, degree + 1, True))
    basis, totals = basis * np.sign(np.diag(upper)), []
    for s in range(61):
        sigma = 2 ** (s / 2)
        q = np.rint(y @ basis / (3 * sigma)).astype(int)
        gap = np.abs(y - basis @ q * 3 * sigma)
        inner, outer = norm.logsf((gap - 0.5) / sigma), norm.logsf((gap + 0.5) / sigma)
        data = -np.sum(inner + np.log(-np.expm1(outer - inner))) / np.log(2)
        codes = [s + 1, *(2 * abs(q) + (q <= 0))]
        totals.append(degree + 1 + sum(len(elias_delta(int(code))) for code in codes) + data)
    return min(totals)


@settings(max_examples=25)
@given(st.integers(0, 10_000), st.sampled_from([0, 0.3, 2, 300]), st.sampled_from([6, 40, 400]))
def test_messages_are_the_shortest_and_decode(seed, noise, rows):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, rows)
    y = np.rint(np.polyval(50 * rng.normal(size=3), x) + noise * rng.standard_t(2, rows))
    for degree, message in enumerate(shortest_messages(fit_degrees(x, y, 3), 1.0)):
        assert message.total_bits == pytest.approx(brute_force(x, y, degree), abs=1e-6)
        assert read_model("".join(message.fields) + "101") == (
            message.level,
            message.multiples,
            "101",
        )


def test_kraft_sums():
    assert 0.9 < sum(2.0 ** -len(elias_delta(number)) for number in range(1, 1 << 15)) < 1
    for cell in (1, 0.25, 0.01):
        assert np.exp(log_masses(0.3 + cell * np.arange(-5000, 5000), cell)).sum() == pytest.approx(
            1, 1e-12
        )


@pytest.mark.parametrize(
    ("y", "step"),
    [
        ([1.5, 2.25], 0.75),
        ([3750, 3800, 3225], 25),
        ([1e7 + 0.1, 1e7 + 0.2], 0.1),
        ([0, 0], 1),
        ([0.1, np.pi], 1e-7),
    ],
)
def test_the_resolution_is_the_one_that_y_was_recorded_to(y, step):
    assert resolution(np.array(y, float)) == pytest.approx(step)


def test_bic_and_held_out_error_match_numpy():
    x, y = np.random.default_rng(0).normal(size=(2, 5)).round(2)
    found = compared(x, y)  # with five rows, each fold is one of them
    misses = [
        y[i] - np.polyval(np.polyfit(np.delete(x, i), np.delete(y, i), 2), x[i]) for i in range(5)
    ]
    assert found.held_out[2] == pytest.approx(np.sqrt(np.mean(np.square(misses))))
    residuals = y - np.polyval(np.polyfit(x, y, 2), x)
    score = norm.logpdf(residuals, scale=residuals.std()).sum()
    assert found.bic[2] == pytest.approx(-2 * score + 4 * np.log(5))
    assert np.isnan([found.held_out[4], found.bic[4]]).all()
