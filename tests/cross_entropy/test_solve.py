"""Worked cases in each mode, their reports, and the fitted model."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from msgspec.structs import replace
from pytest import approx
from scipy.optimize import least_squares
from scipy.special import expit

from bayesgui.data.samples import sample_table
from bayesgui.data.table import Table, categories, numbers
from bayesgui.datasets.selection import Selection
from bayesgui.errors import InputError
from bayesgui.topics.cross_entropy import TOPIC, presets
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec
from bayesgui.writers.markdown import as_markdown
from bayesgui.writers.solution import worked_solution
from tests.cross_entropy.cases import as_table, drawn, example, fitted, oracle


@pytest.mark.parametrize(
    ("guess", "bits"),
    [(0.01, 19.946068139), (0.5, 4), (0.75, 3.245112498), (0.9, 3.777937375), (0.99, 6.687354899)],
)
def test_a_constant_guess(guess, bits):
    result = example(presets.CONSTANT, constant=guess)
    assert (result.proportion, result.entropy) == (0.75, approx(0.8112781244591328))
    assert 4 * result.loss == approx(bits, rel=1e-9) == 4 * (result.entropy + result.divergence)
    assert result.squared_error >= example(presets.CONSTANT, constant=0.75).squared_error


def test_cross_entropy_is_not_a_distance():
    result = example(presets.CONSTANT)
    assert (result.loss, result.swapped) == approx((1, 1.207518749639422), rel=1e-12)
    assert result.divergence == approx(0.18872187554086717, rel=1e-12)


def test_hours_of_study():
    result = example(presets.OPENING, guess=None)
    assert result.model.coefficients == approx([-4.077713431087631, 1.5046454283733335], abs=1e-9)
    assert result.fit.loss == approx(8.029878464344675, abs=1e-10)
    assert result.costs.sum() == approx(11.584665839451148) == result.bars.top[1].sum()


def test_separable_points_have_only_a_map_fit():
    result = example(presets.SEPARABLE)
    assert (result.best, result.model) == (None, None)
    assert "no finite ML fit" in result.notices[0].text
    result = example(presets.SEPARABLE, prior=True)
    assert result.model.coefficients == approx([0, 1.0065943148735454], abs=1e-9)
    assert (result.fit.loss, result.fit.separable()) == (approx(0.8737149243953111, abs=1e-9), True)


def test_partly_separable_rows_report_the_limit_of_the_loss():
    result = fitted([[1, 2, 3, 3, 4, 5]], [0, 0, 0, 1, 1, 1])
    assert "partly separable" in result.notices[0].text
    assert result.fit.loss == approx(2 * math.log(2), abs=1e-9)


def test_constant_and_dependent_columns_are_named():
    x, y = drawn(2, 100, 2)
    result = fitted([*x, x[0] - 2 * x[1] + 5, np.ones(100)], y)
    assert result.model.coefficients == approx(oracle(x, y), abs=1e-7)
    assert ["x2" in result.notices[0].text, "“x3” (constant)" in result.notices[1].text] == [1, 1]


def test_squared_loss_shrugs_off_a_confident_mistake():
    result = example(presets.MISTAKE)
    x, y = result.fit.features[0].values, result.fit.is_positive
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
    x, y = result.fit.features[0].values, result.fit.is_positive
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
    height = result.surface.mean_loss(*np.array([result.spec.start]).T)
    assert height[0, 0] * rows == approx(result.paths[0].losses[0], rel=1e-3)


def test_a_category_is_fitted_to_its_proportions_and_applied_by_name():
    spec = CrossEntropySpec(mode="map", data=Selection(inputs=("Temperature",)))
    model = pickle.loads(pickle.dumps(TOPIC.solve(spec, sample_table("sample:tennis")).fitted()))
    other = Table("new", (categories("temperature", ["Cool", "Hot", "Icy", None, "Mild"]),))
    found = model.apply(other)
    assert (found.classes, found.pooled) == (("No", "Yes"), 0)
    assert found.probabilities[1] == approx([3 / 4, 2 / 4, np.nan, np.nan, 4 / 6], nan_ok=True)
    assert found.ties.tolist() == [False, True, False, False, False]
    assert any("rows 3 and 4" in notice.text for notice in found.notices)
    with pytest.raises(InputError, match="Temperature"):
        model.apply(sample_table("sample:iris"))


def test_an_input_that_was_left_out_is_not_needed_to_predict():
    x, y = drawn(2, 100, 2)
    found = fitted([*x, x[0] + x[1]], y).model.apply(as_table(x, y))
    assert found.probabilities[1] == approx(expit(oracle(x, y) @ [np.ones(100), *x]))


def test_a_category_with_one_class_is_named_as_the_cause_of_separation():
    spec = CrossEntropySpec(mode="map", data=Selection(inputs=("Outlook",)))
    result = TOPIC.solve(spec, sample_table("sample:tennis"))
    assert "Values found in just one class: “Outlook = Overcast”" in result.notices[0].text
    assert "Outlook = Sunny" in result.report["Not finite"].text


def test_one_input_is_a_number_if_there_is_one_and_several_include_categories():
    x, y = drawn(3, 50, 1)
    table = Table("t", (categories("c", list("abc" * 17)[:50]), *as_table(x, y).columns))
    for mode, names in (("curve", ["x0"]), ("descent", ["x0"]), ("map", ["c = b", "c = c", "x0"])):
        terms = TOPIC.solve(CrossEntropySpec(mode=mode), table).model.terms
        assert [term.name for term in terms] == names
    assert TOPIC.solve(CrossEntropySpec(mode="map"), table).shown[0].term.name == "x0"
    assert TOPIC.with_table(presets.OPENING, "t", table).mode == "map"
    with pytest.raises(InputError, match="more than two categories"):
        TOPIC.solve(CrossEntropySpec(data=Selection(inputs=("c",))), table)


@pytest.mark.parametrize("mode", ["curve", "map", "constant", "descent"])
def test_a_count_is_that_many_rows(mode):
    (x, y), counts = drawn(4, 30, 2), np.arange(30) % 4
    counted = Table("t", (*as_table(x, y).columns, numbers("n", counts, "weight")))
    spec = CrossEntropySpec(mode=mode, prior=True, step=3)
    ours = TOPIC.solve(spec, counted)
    repeated = TOPIC.solve(spec, as_table(x.repeat(counts, axis=1), y.repeat(counts)))
    assert (ours.working, ours.report.answers) == (repeated.working, repeated.report.answers)


def test_a_change_of_view_does_not_refit():
    spec = replace(presets.OPENING, prior=True)
    assert example(spec).fit is example(spec, unit="nats", row=3, guess=None, squared=True).fit


def test_the_exports_keep_their_names_and_columns():
    result = example(presets.DESCENT, step=60)
    assert list(result.report.exports) == ["predictions", "coefficients", "paths"]
    *_, positive, predicted, cost = result.exported().columns
    assert (positive.name, cost.name) == ("P(pass)", "cost in bits")
    assert predicted.name == f"predicted {result.dataset.label.name}"
    assert positive.values == approx(expit(-4.0777134 + 1.5046454 * result.fit.features[0].values))
    assert cost.values.sum() == approx(11.584665839)


@pytest.mark.parametrize("preset", presets.PRESETS, ids=lambda preset: preset.title)
def test_a_worked_solution_is_whole_and_not_about_the_screen(preset):
    spec = replace(preset.spec, steps=2)
    text = as_markdown(worked_solution("", TOPIC, spec, sample_table(spec.table)))
    assert all(
        fact.text in text for fact in TOPIC.finished(spec, sample_table(spec.table)).report.answers
    )
    assert not any(word in text.lower() for word in ("click", "drag", "handout", "the map shows"))


@pytest.mark.parametrize("classes", [2, 3])
def test_the_map_of_a_partly_separable_table_is_the_fit_to_the_rows_in_doubt(classes):
    rng = np.random.default_rng(classes)
    x, settled = rng.normal(size=(3, 200)), rng.random(200) < 0.3
    y = np.where(settled, 1, (x[0] + rng.normal(size=200)).argsort().argsort() * classes // 200)
    axes = {"across": "x0", "up": "x1"}
    limit = fitted(np.vstack([x, settled]), y, **axes)
    finite = fitted(x[:, ~settled], y[~settled], **axes)
    assert (limit.fit.separation, finite.fit.separation) == ("partial", None)
    grid = np.linspace(-2, 2, 5)
    drawn_limit, drawn_finite = (
        each.plane.log_odds(grid, grid) if classes == 2 else each.regions.probabilities(grid, grid)
        for each in (limit, finite)
    )
    assert drawn_limit == approx(drawn_finite, abs=1e-6)
