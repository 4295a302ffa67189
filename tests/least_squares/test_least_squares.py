"""The worked cases, the certified files, the command and the tab."""

import json
import re

import numpy as np
import pytest
from msgspec.structs import replace

from bayesgui.data.table import Table, numbers
from bayesgui.errors import InputError
from bayesgui.topics.least_squares import TOPIC, solve
from bayesgui.topics.least_squares.result import term
from bayesgui.topics.least_squares.spec import LeastSquaresSpec as Spec


def table(x, y):
    return Table("points", (numbers("x", x), numbers("y", y)))


def said(result):
    return " ".join(notice.text for notice in result.notices)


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
        assert [*result.coefficients, result.sse] == pytest.approx([*line, sse], rel=1e-12, abs=0)
        assert ("without bound" in said(result)) == (sse == 0)
    assert (fit.log_likelihood, own.best.log_likelihood) == pytest.approx([log_likelihood] * 2)
    assert (fit.likeliest_sigma**2, fit.unbiased_variance) == pytest.approx((sse / 5, sse / 3))
    with_prior = solve(replace(spec, mode="prior", slope_sd=0.1**0.5), points)
    assert with_prior.coefficients == pytest.approx(shrunk)
    robust = solve(replace(spec, noise="laplace"), points)
    assert [*robust.coefficients, robust.loss] == pytest.approx([*laplace, absolute])
    assert "tie" not in said(robust)


@pytest.mark.parametrize("name", ["Norris", "Pontius", "Wampler1", "Wampler3", "Filip"])
def test_nist_certified_values_have_eight_digits(command, corpus, name):
    path = corpus / "nist" / f"{name}.dat"
    certified = np.array(re.findall(r"^\s+B\d+\s+(\S+)\s+(\S+)", path.read_text(), re.M), float)
    last = re.search(r"lines 61 to (\d+)", path.read_text())[1]
    flags = "--x", 2, "--y", 1, "--degree", len(certified) - 1, "--rows", f"61:{last}", "--json"
    found = json.loads(command("least-squares", path, *flags)[1])
    assert found["coefficients"] == pytest.approx(certified[:, 0], rel=1e-8, abs=0)
    assert found["standard_errors"] == pytest.approx(certified[:, 1], rel=1e-8, abs=0)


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
    assert fit.predict(np.array([1.0, 2, 4])) == pytest.approx([2, 0, 5], abs=1e-12)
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
        assert np.isfinite(result.curve).all() and np.isfinite(result.sse)


def test_predictions_follow_the_column_of_the_same_name():
    result = solve(Spec(), table([0, 1], [1, 3]))
    other = Table("new", (numbers("id", [7, 8]), numbers("x", [10, np.nan])))
    assert TOPIC.apply(result, other).columns[-1].values == pytest.approx([21, np.nan], nan_ok=True)


def test_the_command_reports_saves_and_refuses(command, tmp_path, app):
    path, saved = tmp_path / "a.csv", tmp_path / "a.bayes"
    path.write_text("a,b,c\n0,1,p\n1,3,q\n2,2,p\n3,5,q\n4,4,p\n5,,q\n")
    status, out, err = command("least-squares", path, "--x", "a", "--y", "b", "--save", saved)
    assert status == 0 and "squared error 3.600" in out and "row 6" in err
    app.open(saved)
    assert app.result.coefficients == pytest.approx([1.4, 0.8])
    for y, cause in (("c", "not a column of numbers"), ("a", "both"), ("z", "no column")):
        status, _, err = command("least-squares", path, "--x", "a", "--y", y)
        assert status == 2 and cause in err


def test_dragging_the_line_trades_error_for_likelihood(app):
    app.go("least-squares")
    before, (grip, pivot) = app.result.yours, app.result.handles
    app.drag(app.page.canvas.plot, grip, (grip[0], 2.5), (grip[0], 2.0))
    after = app.result.yours
    assert app.result.handles == pytest.approx(np.array([(grip[0], 2.0), pivot]), abs=1e-6)
    assert after.sse < before.sse
    assert after.log_likelihood - before.log_likelihood == pytest.approx(
        (before.sse - after.sse) / 2
    )
    app.do("undo")
    assert app.result.yours == before


def test_the_map_the_grid_and_the_button_all_place_the_line(app):
    app.go("least-squares")
    app.drag(app.page.map, (3, 0.2), (2, 1))
    assert app.model.spec.line == pytest.approx((2, 1))
    app.click(app.page.map, (0, 1.5))
    assert app.model.spec.line == pytest.approx((0, 1.5), abs=1e-9)
    app.type_cell(app.page.table, 1, 1, "1/2")
    assert app.result.yours.sse == pytest.approx(1 + 2.5**2 + 1 + 3.5**2 + 4)
    app.push("Snap your line to ML")
    assert app.result.yours == app.result.best and "as good as any" in app.result.working.text


def test_sigma_moves_the_likelihood_and_not_the_curve(app):
    app.go("least-squares", "σ does not move the curve")
    before = app.result
    app.drag(app.page.profile_plot, (0.3, before.log_likelihood), (0.2, 0))
    assert app.result.sigma == 0.2 and app.result.log_likelihood > before.log_likelihood
    assert np.array_equal(app.result.curve, before.curve)


def test_an_outlier_drags_least_squares_but_not_laplace(app):
    app.go("least-squares", "One outlier")
    app.drag(app.page.canvas.plot, (4, 25), (4, 15))
    assert app.result.coefficients == pytest.approx([1, 1])
    assert app.result.squares_coefficients == pytest.approx([-1, 3])


def test_the_band_narrows_as_points_arrive_and_takes_in_new_ones(app):
    app.go("least-squares", "Points arrive")
    widths = []
    while not app.result.timeline.finished:
        widths.append(app.result.band_width)
        app.press("Right")
    assert len(widths) == 17 and np.all(np.diff(widths) < 0)
    app.push("Add")
    app.click(app.page.canvas.plot, (10, 2))
    assert app.result.seen == 21


def test_the_users_line_holds_still_while_points_move(app):
    app.go("least-squares").use(table([1990, 2000, 2010, 2020], [1, 3, 2, 5]))
    before = app.result
    app.push("Move")
    app.drag(app.page.canvas.plot, (2010, 2), (2010, 4))
    assert app.result.best.slope > before.best.slope
    assert app.result.your_curve == pytest.approx(before.your_curve)
    assert 1990 <= app.result.map.anchor <= 2020


@pytest.mark.parametrize("mode", ["line", "curve"])
def test_an_exact_fit_names_its_stand_in_sigma(mode):
    exact = table([0, 1, 2, 3, 4], [1, 2, 3, 4, 5])
    assert "0.1414 stands in" in said(solve(Spec(mode=mode, degree=1, sigma=None), exact))
    assert "stands in" not in said(solve(Spec(mode=mode, degree=1, sigma=1), exact))


def test_terms_are_named_after_the_column():
    assert [term(power, "times") for power in range(3)] == ["constant", "times", "times²"]
    assert term(2, "mass (g)") == "(mass (g))²"
