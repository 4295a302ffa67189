"""The worked cases, the choice of columns, the models and the worked solutions."""

import pickle

import numpy as np
import pytest
from msgspec.structs import replace
from scipy import stats

from bayesgui.data.table import Table, numbers
from bayesgui.datasets.selection import Selection
from bayesgui.errors import InputError
from bayesgui.protocol.report import Listing
from bayesgui.topics.least_squares import TOPIC
from bayesgui.topics.least_squares.result import term
from bayesgui.topics.least_squares.spec import LeastSquaresSpec as Spec
from bayesgui.writers.markdown import as_markdown
from bayesgui.writers.solution import worked_solution
from tests.least_squares.points import said, table

solve = TOPIC.solve
FIVE = table(range(5), [1, 3, 2, 5, 4])
each_fit = pytest.mark.parametrize(
    "spec",
    [
        Spec(),
        Spec(mode="curve", degree=2),
        Spec(mode="curve", noise="laplace"),
        Spec(mode="prior", degree=3),
    ],
    ids=["line", "curve", "laplace", "prior"],
)


def solution(spec, points):
    return as_markdown(worked_solution("Least squares", TOPIC, spec, points))


def derived(result, name):
    """Return the numbers in a table of the derivation, a column to a row."""
    parts = result.report.derivation()
    made = next(p for p in parts if isinstance(p, Listing) and p.name.startswith(name)).make()
    return np.array([column.values for column in made.columns if column.kind == "number"])


@pytest.mark.parametrize(
    ("y", "line", "sse", "log_likelihood", "shrunk", "laplace", "absolute"),
    [
        ([1, 3, 2, 5, 4], (1.4, 0.8), 3.6, -6.394692666023363, (2.2, 0.4), (1, 0.75), 3.5),
        ([1, 2, 3, 4, 5], (1, 1), 0, -4.594692666023363, (2, 0.5), (1, 1), 0),
        ([1, 2, 3, 4, 25], (-3, 5), 160, -84.59469266602336, (2, 2.5), (1, 1), 20),
    ],
    ids=["clean", "collinear", "outlier"],
)
def test_worked_lines(y, line, sse, log_likelihood, shrunk, laplace, absolute):
    points, spec = table(range(5), y), Spec(mode="curve", sigma=1.0)
    fit, own = solve(spec, points), solve(replace(spec, mode="line"), points)
    for result in (fit, own):
        assert [*result.coefficients, result.model.sse] == pytest.approx(
            [*line, sse], rel=1e-12, abs=0
        )
        assert ("without bound" in said(result)) == (sse == 0)
    assert (fit.log_likelihood, own.best.log_likelihood) == pytest.approx([log_likelihood] * 2)
    assert (fit.model.sigma**2, fit.model.unbiased_variance) == pytest.approx((sse / 5, sse / 3))
    with_prior = solve(replace(spec, mode="prior", slope_sd=0.1**0.5), points)
    assert with_prior.coefficients == pytest.approx(shrunk)
    robust = solve(replace(spec, noise="laplace"), points)
    assert [*robust.coefficients, robust.model.loss] == pytest.approx([*laplace, absolute])
    assert "tie" not in said(robust)


@pytest.mark.parametrize(
    "spec",
    [
        Spec(mode="curve", degree=4),
        Spec(mode="curve", noise="laplace", degree=2),
        Spec(mode="prior", degree=6),
        Spec(),
    ],
)
def test_units_and_offsets_leave_the_curve_alone(spec):
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    plain, moved = solve(spec, table(x, y)), solve(spec, table(x + 1e7, y * 1e-6))
    assert moved.curve * 1e6 == pytest.approx(plain.curve, rel=1e-5, abs=1e-6)


def test_an_underdetermined_fit_says_so_and_a_prior_settles_it():
    points = table([1, 1, 2, 4], [1, 3, 0, 5])
    fit = solve(Spec(mode="curve", degree=5), points)
    assert "6 coefficients, but only 3 distinct x" in said(fit) and fit.notices[0].warning
    assert fit.model.at(np.array([1.0, 2, 4])) == pytest.approx([2, 0, 5], abs=1e-12)
    assert np.isfinite(solve(Spec(mode="prior", degree=5), points).band).all()
    assert "Underdetermined" in said(solve(Spec(), table([2, 2], [1, 3])))


@pytest.mark.parametrize("mode", ["line", "curve", "prior"])
@pytest.mark.parametrize("scales", [(1, 1), (1e99, 1e-99), (1e-99, 1e99)])
@pytest.mark.parametrize(
    "fields",
    [{}, {"sigma": 1e-300}, {"sigma": 1e300}, {"slope_sd": 1e308}, {"line": (1e308, -1e308)}],
)
@pytest.mark.filterwarnings("error")
def test_extreme_choices_get_an_answer_or_a_sentence(mode, scales, fields):
    x, y = np.random.default_rng(0).normal(size=(2, 25)) * np.array(scales)[:, None]
    try:
        result = solve(Spec(mode=mode, degree=20, **fields), table(x, y))
    except InputError as error:
        assert fields and "proportion" in str(error)
    else:
        assert np.isfinite(result.curve).all() and np.isfinite(result.report["Squared error"].value)


@pytest.mark.parametrize("mode", ["line", "curve"])
def test_an_exact_fit_names_its_stand_in_sigma(mode):
    exact = table([0, 1, 2, 3, 4], [1, 2, 3, 4, 5])
    assert "0.1414 stands in" in said(solve(Spec(mode=mode, degree=1, sigma=None), exact))
    assert "stands in" not in said(solve(Spec(mode=mode, degree=1, sigma=1), exact))


def test_terms_are_named_after_the_column():
    assert [term(power, "times") for power in range(3)] == ["constant", "times", "times²"]
    assert term(2, "mass (g)") == "(mass (g))²"


@pytest.mark.parametrize(
    ("spec", "height"),
    [
        (Spec(), 9.4),
        (Spec(mode="curve", degree=0), 3),
        (Spec(mode="prior", sigma=1.0, slope_sd=0.1**0.5), 6.2),
    ],
)
def test_predictions_follow_the_column_of_the_same_name(spec, height):
    model = pickle.loads(pickle.dumps(solve(spec, FIVE).fitted()))
    other = Table("new", (numbers("id", [7, 8]), numbers("X", [10, np.nan])))
    assert model.apply(other).values == pytest.approx([height, np.nan], nan_ok=True)


def test_a_second_table_that_lacks_x_is_refused_even_when_x_is_called_1():
    model = solve(Spec(), Table("a", (numbers("1", [0, 1, 2.5]), numbers("y", [1, 3, 6])))).fitted()
    with pytest.raises(InputError, match="lacks “1”"):
        model.apply(Table("new", (numbers("age", [30, 40]),)))


@pytest.mark.parametrize("role", ["label", "input"])
def test_class_codes_are_a_y_only_when_chosen(role):
    a, b = np.random.default_rng(0).normal(size=(2, 12))
    codes = numbers("class", [1, 2, 3] * 4, role)
    points = Table("wine", (numbers("a", a), codes, numbers("b", b)))
    assert solve(Spec(), points).points.names == ("a", "b")
    assert solve(Spec(data=Selection(label="class")), points).points.names == ("a", "class")


def test_a_few_doses_are_x_and_the_measurement_is_y():
    points = Table("trial", (numbers("dose", [1, 2, 3] * 3), numbers("mass", np.arange(9) ** 0.5)))
    assert solve(Spec(), points).points.names == ("dose", "mass")


@each_fit
def test_a_count_of_three_is_three_rows(spec):
    (x, y), counts = np.random.default_rng(0).normal(size=(2, 7)), [3, 0, 1, 2, 1, 0, 0]
    counted = Table("points", (*table(x, y).columns, numbers("n", counts, "weight")))
    one, other = solve(spec, counted), solve(spec, table(x.repeat(counts), y.repeat(counts)))
    assert one.report.answers == other.report.answers and np.array_equal(one.curve, other.curve)
    assert one.exported("residuals").rows == 7


def test_sigma_and_the_users_line_never_refit():
    model = solve(Spec(), FIVE).model
    assert solve(Spec(sigma=2.0, line=(0.0, 1.0)), FIVE).model is model
    assert solve(Spec(mode="curve", sigma=3.0), FIVE).model is model


def test_the_exports_keep_their_columns():
    result = solve(Spec(mode="curve"), FIVE)
    peer, found = stats.linregress(range(5), [1, 3, 2, 5, 4]), result.exported()
    assert [column.name for column in found.columns[4:]] == ["95% from", "95% to", "p-value"]
    assert {column.name: list(column.values) for column in found.columns[:4]} == {
        "power": [0, 1],
        "coefficient": pytest.approx([1.4, 0.8]),
        "around x = 2": pytest.approx([3, 0.8]),
        "standard error": pytest.approx([peer.intercept_stderr, peer.stderr]),
    }
    rows = result.exported("residuals")
    assert [column.name for column in rows.columns] == ["x", "y", "fitted", "residual"]
    assert rows.columns[-1].values == pytest.approx([-0.4, 0.8, -1, 1.2, -0.6])


@pytest.mark.parametrize("mode", ["line", "curve"])
def test_the_solution_derives_the_slope_the_intercept_and_sigma(mode):
    text = solution(Spec(mode=mode), FIVE)
    for part in (
        r"\frac{10}{5} = 2",
        r"\frac{15}{5} = 3",
        r"\frac{S_{xy}}{S_{xx}} = \frac{8}{10} = 0.8",
        r"3 - 0.8 \times 2 = 1.4",
        r"\sqrt{\frac{3.6}{5}} = 0.848528",
        r"\frac{3.6}{3} = 1.2",
    ):
        assert part in text
    result = solve(Spec(mode=mode), FIVE)
    assert derived(result, "terms")[-2:].tolist() == [[4, 1, 0, 1, 4], [4, 0, 0, 2, 2]]
    assert derived(result, "residual")[-2] == pytest.approx([-0.4, 0.8, -1, 1.2, -0.6])
    assert "handout" not in text


def test_the_solution_under_a_prior_adds_the_penalty_and_lists_every_step():
    text = solution(Spec(mode="prior", sigma=1.0, slope_sd=0.1**0.5), FIVE)
    assert r"\frac{8}{10 + 10} = 0.4" in text and text.count("Residual of each row") == 5


@pytest.mark.parametrize("offset", [0, 2000])
def test_the_written_normal_equations_solve_to_the_curve(offset):
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    points = table(x + offset, y)
    result = solve(Spec(mode="curve", degree=3), points)
    *matrix, right = derived(result, "the normal")
    assert np.linalg.solve(matrix, right) == pytest.approx(np.polyfit(x, y, 3)[::-1])
    assert derived(result, "residual")[-2] == pytest.approx(y - np.polyval(np.polyfit(x, y, 3), x))
    result = solve(Spec(mode="prior", degree=3, slope_sd=0.1), points)
    *matrix, right = derived(result, "the normal")
    assert np.linalg.solve(matrix, right) == pytest.approx(result.model.weights)


def test_a_long_table_is_derived_without_its_rows():
    text = solution(Spec(), table(*np.random.default_rng(0).normal(size=(2, 500))))
    assert "S_{xy}" in text and "each row" not in text


@pytest.mark.parametrize("degree", [0, 1, 20])
@pytest.mark.parametrize(
    "points",
    [
        table([2], [3]),
        table([2, 2, 2], [1, 3, 4]),
        table([1, 2, 4], [5, 5, 5]),
        table(np.arange(25) * 1e98, np.sin(np.arange(25)) * 1e-98),
        table(np.arange(25) * 1e-98, np.sin(np.arange(25)) * 1e98),
    ],
    ids=["one point", "one x", "one y", "huge x", "tiny x"],
)
@pytest.mark.filterwarnings("error")
@each_fit
def test_awkward_points_have_a_solution(spec, points, degree):
    assert "nan" not in solution(replace(spec, degree=degree), points).split()
