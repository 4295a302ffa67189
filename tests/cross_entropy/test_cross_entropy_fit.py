"""Worked cases, scikit-learn as an oracle, and separation against brute force."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from msgspec.structs import replace
from pytest import approx
from scipy.optimize import least_squares
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from bayesgui.data.samples import sample_table
from bayesgui.data.table import Table, categories, numbers
from bayesgui.errors import InputError
from bayesgui.maths.cross_entropy import costs, newton
from bayesgui.maths.cross_entropy.design import design, independent
from bayesgui.topics.cross_entropy import TOPIC, presets
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec


def example(spec, **changes):
    return TOPIC.solve(replace(spec, **changes), sample_table(spec.table))


def as_table(x, y):
    columns = (numbers(f"x{i}", values) for i, values in enumerate(x))
    return Table("t", (*columns, numbers("y", y, "label")))


def fitted(x, y, **fields):
    return TOPIC.solve(CrossEntropySpec(mode="map", **fields), as_table(x, y))


def drawn(seed, rows, columns):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(columns, columns)) @ rng.normal(size=(columns, rows)) / columns**0.5
    return x, rng.random(rows) < expit(rng.normal(size=columns) @ x / columns**0.5 + 0.5)


def oracle(x, y, strength=np.inf):
    peer = LogisticRegression(C=strength, solver="newton-cholesky", tol=1e-12).fit(x.T, y)
    return np.append(peer.intercept_, peer.coef_)


@pytest.mark.parametrize(
    ("guess", "bits"),
    [(0.01, 19.946068139), (0.5, 4), (0.75, 3.245112498), (0.9, 3.777937375), (0.99, 6.687354899)],
)
def test_a_constant_guess(guess, bits):
    result = example(presets.CONSTANT, constant=guess)
    assert (result.share, result.entropy) == (0.75, approx(0.8112781244591328))
    assert 4 * result.loss == approx(bits, rel=1e-9) == 4 * (result.entropy + result.divergence)
    assert result.squared_error >= example(presets.CONSTANT, constant=0.75).squared_error


def test_cross_entropy_is_not_a_distance():
    result = example(presets.CONSTANT)
    assert (result.loss, result.swapped) == approx((1, 1.207518749639422), rel=1e-12)
    assert result.divergence == approx(0.18872187554086717, rel=1e-12)
    assert "minus sign" in result.notices[-1].text


def test_hours_of_study():
    result = example(presets.OPENING, guess=None)
    assert result.model.coefficients == approx([-4.077713431087631, 1.5046454283733335], abs=1e-9)
    assert result.model.fit.loss == approx(8.029878464344675, abs=1e-10)
    assert result.costs.sum() == approx(11.584665839451148) == result.bill.top[1].sum()


def test_separable_points_have_only_a_map_fit():
    result = example(presets.PARTED)
    assert (result.best, result.model.coefficients) == (None, None)
    assert "no finite ML fit" in result.notices[0].text
    model = example(presets.PARTED, prior=True).model
    assert model.coefficients == approx([0, 1.0065943148735454], abs=1e-9)
    assert (model.fit.loss, model.separable) == (approx(0.8737149243953111, abs=1e-9), True)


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
    model = fitted(x, y).model
    assert model.coefficients == approx(oracle(x, y), abs=1e-7)
    log_odds = model.coefficients[0] + model.coefficients[1:] @ x
    assert model.fit.loss == approx(costs.cost(np.where(y, log_odds, -log_odds)).sum(), rel=1e-12)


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
        if 0 < labels.sum() < 9 and len(independent(data)) == 2:
            kinds.add(expected := separation_by_trial(points, labels))
            assert newton.fit(data).separation == expected
    assert kinds == {None, "partial", "complete"}


def test_partly_separable_rows_report_the_limit_of_the_loss():
    result = fitted([[1, 2, 3, 3, 4, 5]], [0, 0, 0, 1, 1, 1])
    assert "partly separable" in result.notices[0].text
    assert result.model.fit.loss == approx(2 * math.log(2), abs=1e-9)


@pytest.mark.parametrize("gap", [1e-6, -1e-6])
def test_a_hairs_breadth_decides_separation(gap):
    model = fitted([[1, 2, 3, 3 + gap, 4, 5]], [0, 0, 0, 1, 1, 1]).model
    assert (model.fit.separation, model.fit.converged) == ("complete" if gap > 0 else None, True)


def test_constant_and_dependent_columns_are_named():
    x, y = drawn(2, 100, 2)
    result = fitted([*x, x[0] - 2 * x[1] + 5, np.ones(100)], y)
    assert result.model.coefficients == approx(oracle(x, y), abs=1e-7)
    assert ["x2" in result.notices[0].text, "“x3” (constant)" in result.notices[1].text] == [1, 1]


def test_a_category_is_fitted_to_its_shares_and_applied_by_name():
    tennis = sample_table("sample:tennis")
    result = TOPIC.solve(CrossEntropySpec(mode="map", columns=("Temperature",)), tennis)
    other = Table("new", (categories("Temperature", ["Cool", "Hot", "Icy", None, "Mild"]),))
    predicted = TOPIC.apply(result, other)
    chances = predicted.column("P(Yes)").values
    assert chances == approx([3 / 4, 2 / 4, np.nan, np.nan, 4 / 6], nan_ok=True)
    assert predicted.columns[-1].cell(1) == "a tie" and "rows 3 and 4" in predicted.notes[0]
    with pytest.raises(InputError, match="Temperature"):
        TOPIC.apply(result, sample_table("sample:iris"))


def test_squared_loss_shrugs_off_a_confident_mistake():
    result = example(presets.MISTAKE)
    x, y = result.model.inputs[0].values, result.model.labelled.ones
    peer = least_squares(lambda w: expit(w[0] + w[1] * x) - y, [-4, 1.5], xtol=1e-14, ftol=1e-14)
    assert [result.least_squares.intercept, result.least_squares.slope] == approx(peer.x, abs=1e-4)
    assert result.least_squares.slope > 4 * result.best.slope


@given(st.floats(-100, 100), st.floats(-100, 100))
def test_newton_arrives_from_anywhere_and_never_climbs(level, slope):
    result = example(presets.DESCENT, start=(level, slope), step=60)
    path = result.paths[1]
    assert (np.diff(path.losses) < 1e-9).all()
    assert path.coefficients == approx(result.model.coefficients, abs=1e-6)


def test_gradient_descent_follows_the_textbook_update():
    result = example(presets.DESCENT, step=7, rate=0.7, squared=True)
    x, y = result.model.inputs[0].values, result.model.labelled.ones
    inputs = np.array([np.ones(20), (x - x.mean()) / x.std()])
    for path in (result.paths[0], result.paths[2]):
        weights = np.array(result.spec.start)
        for _ in range(7):
            h = expit(weights @ inputs)
            damping = 2 * h * (1 - h) if path.method == "squared" else 1
            weights = weights + 0.7 * inputs @ ((y - h) * damping) / 20
        assert path.weights[-1] == approx(weights)


@given(st.integers(0, 99), st.integers(20, 3000))
def test_the_surface_is_the_mean_loss(seed, rows):
    x, y = drawn(seed, rows, 1)
    assume(0 < y.sum() < rows)
    result = TOPIC.solve(CrossEntropySpec(mode="descent", unit="nats"), as_table(x, y))
    height = result.landscape.heights(*np.array([result.spec.start]).T)
    assert height[0, 0] * rows == approx(result.paths[0].losses[0], rel=1e-3)


@pytest.mark.parametrize("difference", [1e-3, 1e-6])
def test_nearly_equal_inputs_still_converge(difference):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 2000))
    y = rng.random(2000) < expit(a + b)
    result = fitted([a, a + difference * b], y)
    assert result.model.fit.converged
    assert result.margins == approx(fitted([a, b], y).margins, abs=1e-6)
