"""Several inputs and the uncertainty of coefficients, against statsmodels and NIST."""

import json
import weakref

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from sklearn.linear_model import LinearRegression, QuantileRegressor

import bayesgui
from bayesgui import LeastSquares, NoticeWarning
from bayesgui.data.table import Table, categories, numbers
from bayesgui.maths.least_squares.linear import fit_linear
from bayesgui.topics.least_squares import TOPIC
from bayesgui.topics.least_squares.spec import LeastSquaresSpec
from tests.least_squares.points import said, table

# NIST's certified coefficients and standard deviations.
LONGLEY = np.array(
    [
        [-3482258.63459582, 890420.383607373],
        [15.0618722713733, 84.9149257747669],
        [-0.358191792925910e-01, 0.334910077722432e-01],
        [-2.02022980381683, 0.488399681651699],
        [-1.03322686717359, 0.214274163161675],
        [-0.511041056535807e-01, 0.226073200069370],
        [1829.15146461355, 455.478499142212],
    ]
)
NO_INT_1 = range(60, 71), range(130, 141), (2.07438016528926, 0.0165289256198347, 0.999365492298663)
NO_INT_2 = (4, 5, 6), (3, 4, 4), (0.727272727272727, 0.0420827318078432, 0.993348115299335)
KEYS = "coefficients", "standard_errors", "intervals", "p_values", "r_squared"


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 40)).round(3)
    site = rng.choice(["west", "east", "north"], 40)
    y = 3 + a - 0.2 * b + (site == "north") + rng.normal(size=40)
    return pd.DataFrame({"a": a, "b": b + 5, "site": site, "y": y})


@pytest.fixture
def run(command, tmp_path):
    def answer(frame, *flags):
        frame.to_csv(tmp_path / "a.csv", index=False)
        status, out, err = command("least-squares", tmp_path / "a.csv", "--json", *flags)
        assert status == 0, err
        return json.loads(out), err

    return answer


def terms(frame, intercept=True):
    found = pd.get_dummies(frame.drop(columns="y"), prefix_sep=" = ", drop_first=intercept) * 1.0
    return sm.add_constant(found) if intercept else found


def agree(ours, peer):
    theirs = peer.params, peer.bse, peer.conf_int(), peer.pvalues, peer.rsquared
    for one, other in zip(ours, theirs, strict=True):
        assert np.array(one) == approx(np.array(other), rel=1e-8)


def solved(y, **inputs):
    columns = (*(numbers(name, values) for name, values in inputs.items()), numbers("y", y))
    return TOPIC.solve(LeastSquaresSpec(mode="regression"), Table("t", columns))


@pytest.mark.parametrize("intercept", [True, False])
def test_window_command_and_python_match_statsmodels(app, run, frame, tmp_path, intercept):
    peer = sm.OLS(frame.y, terms(frame, intercept), hasconst=intercept).fit()
    flags = "--y", "y", "--columns", "a,b,site", "--save", tmp_path / "a.bayes"
    found = run(frame, *flags, *([] if intercept else ["--no-intercept"]))[0]
    agree([found[key] for key in KEYS], peer)
    assert found["columns"] == list(peer.params.index[intercept:])
    assert [found[key] for key in ("adjusted_r_squared", "f_p_value", "log_likelihood")] == approx(
        [peer.rsquared_adj, peer.f_pvalue, peer.llf]
    )
    fitted = LeastSquares(fit_intercept=intercept).fit(frame, "y")
    for each in (fitted, bayesgui.load(tmp_path / "a.bayes")):
        values = [each.intercept_, *each.coef_][not intercept :]
        agree(
            (values, each.standard_errors_, each.intervals_, each.p_values_, each.r_squared_), peer
        )
        assert each.predict(frame) == approx(peer.fittedvalues)
        assert each.fit_intercept is intercept

    app.go("least-squares").open(tmp_path / "a.csv")
    app.choose("Mode", "Several inputs")
    if not intercept:
        app.push("Columns")
        app.push("Intercept")
    values, errors, low, high, p = (c.values for c in app.result.exported().columns[1:])
    agree((values, errors, np.c_[low, high], p, app.result.report["R²"].value), peer)
    assert app.result.exported("residuals").columns[-1].values == approx(peer.resid)
    assert app.page.canvas.points.y == approx(peer.resid)
    shown = app.page.intervals.table.texts(9)[1 + intercept]
    assert shown[0] == "a" and float(shown[2]) == approx(peer.bse["a"], rel=1e-3)
    step = frame.a.std(ddof=0)
    assert app.result.effects.intervals[0, 0] == approx(peer.conf_int().loc["a"].values * step)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("degree", [1, 3])
def test_polynomials_match_statsmodels(run, frame, degree, intercept):
    powers = np.vander(frame.b, degree + 1, increasing=True)[:, int(not intercept) :]
    flags = "--x", "b", "--y", "y", "--degree", degree, *([] if intercept else ["--no-intercept"])
    found = run(frame, *flags)[0]
    agree([found[key] for key in KEYS], sm.OLS(frame.y, powers).fit())
    assert found["columns"] == ["b", "b²", "b³"][:degree]


def test_the_polynomials_table_turns_to_intervals(app, frame):
    peer = sm.OLS(frame.y, sm.add_constant(frame.a)).fit()
    app.go("least-squares").use(table(frame.a, frame.y))
    app.choose("Mode", "Polynomials")
    app.push("Intervals")
    _, interval, p_value = (text.replace("−", "-") for text in app.page.table.texts(2)[2])
    assert list(map(float, interval.split(" to "))) == approx(peer.conf_int().values[1], rel=1e-3)
    assert float(p_value) == approx(peer.pvalues["a"], rel=1e-2)


def test_a_displaced_result_is_freed_without_the_collector(frame):
    result = TOPIC.solve(LeastSquaresSpec(), table(frame.a, frame.y))
    assert result.report.tables
    kept = weakref.ref(result)
    del result
    assert kept() is None


def test_a_curve_through_the_origin_needs_one_point_fewer_and_takes_laplace_noise(frame):
    assert LeastSquares(fit_intercept=False).fit([[2], [2]], [1, 5]).coef_ == approx([1.5])
    with pytest.warns(NoticeWarning, match="exact"):
        assert LeastSquares(2, fit_intercept=False).fit([1, 2], [2, 6]).coef_ == approx([1, 1])
    with pytest.raises(ValueError, match="nothing to fit"):
        LeastSquares(0, fit_intercept=False).fit([1, 2], [2, 6])
    ours = LeastSquares(2, noise="laplace", fit_intercept=False).fit(frame[["b"]], frame.y)
    peer = QuantileRegressor(alpha=0, fit_intercept=False).fit(np.c_[frame.b, frame.b**2], frame.y)
    assert (ours.intercept_, ours.coef_) == (0, approx(peer.coef_))


def test_an_underdetermined_curve_derives_the_line_that_it_is():
    result = TOPIC.solve(LeastSquaresSpec(mode="curve", degree=3), table([0, 0, 1], [0, 2, 3]))
    assert "The slope and the intercept" in [step.title for step in result.report.derivation()]


def test_longley_holds_to_eleven_digits(run):
    data = sm.datasets.longley.load_pandas().data
    found, err = run(data, "--y", "TOTEMP", "--columns", ",".join(data.columns[1:]))
    assert np.c_[found["coefficients"], found["standard_errors"]] == approx(LONGLEY, 1e-11, 0)
    assert found["r_squared"] == approx(0.995479004577296, 1e-12)
    assert "Nearly collinear: “GNPDEFL”, “GNP”, “POP” and “YEAR”" in err


@pytest.mark.parametrize("flag", ["--x", "--columns"])
@pytest.mark.parametrize(("x", "y", "certified"), [NO_INT_1, NO_INT_2])
def test_no_int_holds_to_twelve_digits(run, x, y, certified, flag):
    found = run(pd.DataFrame({"y": y, "x": x}), "--y", "y", flag, "x", "--no-intercept")[0]
    ours = *found["coefficients"], *found["standard_errors"], found["r_squared"]
    assert ours == approx(certified, 1e-12, 0)


def test_a_second_x_is_an_input_and_flags_that_clash_are_refused(run, command, frame, tmp_path):
    assert run(frame, "--x", "a", "--x", "b")[0] == run(frame, "--columns", "a,b")[0]
    for name, *flags, cause in (
        ("least-squares", "--x", "a", "--x", "b", "--degree", 2, "one column of numbers"),
        ("least-squares", "--columns", "a,b", "--noise", "laplace", "one column of numbers"),
        ("least-squares", "--x", "a", "--columns", "b", "not with both"),
        ("least-squares", "--y", "y", "--columns", "a,y", "cannot be an input"),
        ("mdl", "--x", "a", "--x", "b", "give --x once"),
    ):
        status, _, err = command(name, tmp_path / "a.csv", *flags)
        assert status == 2 and cause in err


@pytest.mark.parametrize("offset", [0, 1e11])
def test_collinear_inputs_are_named_with_their_sources(frame, offset):
    a, b, other = frame.a + offset, frame.b + offset, frame.a**2
    result = solved(frame.y, a=a, other=other, b=b, gap=frame.a - frame.b, same=0 * a + 0.1)
    assert "“gap” follows from “a” and “b”; “same” never varies" in said(result)
    peer = LinearRegression().fit(np.c_[a - offset, other, b - offset], frame.y)
    assert result.model.coefficients()[1:] == approx(peer.coef_)
    assert [field.name for field in result.model.schema.inputs] == ["a", "other", "b"]


def test_units_and_origins_change_no_test(frame):
    plain = solved(frame.y, a=frame.a, b=frame.b).model
    moved = solved(frame.y * 1e80, a=frame.a * 1e-80, b=frame.b + 1e7).model
    assert moved.estimates.p_values[1:] == approx(plain.estimates.p_values[1:])
    assert moved.anova.r_squared == approx(plain.anova.r_squared)


def test_exact_and_saturated_fits_say_so(frame):
    exact = solved(0.1 + 0.3 * frame.a, a=frame.a, b=frame.b)
    assert exact.model.coefficients().tolist() == [approx(0.1), approx(0.3), 0]
    assert "exact" in said(exact) and np.isnan(exact.model.estimates.p_values).all()
    full = solved([1.5, 4, 2], a=[1.5, 2, 4], b=[3.5, 1, 2], c=[1, 7, 2.5])
    assert "nothing is left" in said(full) and "“c” follows from" in said(full)
    assert full.model.estimates.plain()["standard_errors"] is None


@pytest.mark.parametrize("gap", [1, 1e-6])
def test_many_rows_keep_their_digits_however_close_the_inputs(gap):
    a, b, noise = np.random.default_rng(1).normal(size=(3, 40_000))
    inputs = [a, a + gap * b]
    found = fit_linear(inputs, a + noise, True)
    peer = sm.OLS(a + noise, sm.add_constant(np.transpose(inputs))).fit()
    assert found.coefficients == approx(peer.params, rel=1e-7)
    assert found.standard_errors == approx(peer.bse, rel=1e-7)


def test_an_unseen_category_gets_no_prediction_and_the_reference_is_stated(frame):
    columns = categories("site", frame.site), numbers("a", frame.a), numbers("y", frame.y)
    result = TOPIC.solve(LeastSquaresSpec(mode="regression"), Table("t", columns))
    assert result.report["Reference values"].text == "site = east"
    found = result.model.apply(
        Table("new", (categories("site", ["east", "south"]), numbers("a", [0, 0])))
    )
    assert found.values == approx([result.model.coefficients()[0], np.nan], nan_ok=True)


def test_the_band_covers_95_percent_of_new_points_at_five_rows():
    """Each run adds the exact chance that a new point is in its band. With 1.96 it is 0.87."""
    from scipy.special import ndtr

    rng, x, chances = np.random.default_rng(0), np.arange(5.0), []
    for noise in rng.normal(size=(800, 5)):
        result = TOPIC.solve(LeastSquaresSpec(mode="prior", samples=0), table(x, 1 + 2 * x + noise))
        low, high = (ndtr(end - 1 - 2 * result.points.grid) for end in result.band)
        chances.append((high - low)[[0, 180, -1]])
    assert np.mean(chances, axis=0) == approx([0.95] * 3, abs=0.012)


def test_the_band_is_the_classical_one_under_a_wide_prior_and_normal_for_a_known_sigma(frame):
    points, peer = table(frame.a, frame.y), sm.OLS(frame.y, sm.add_constant(frame.a.values)).fit()
    result = TOPIC.solve(LeastSquaresSpec(mode="prior", slope_sd=1e6), points)
    expected = peer.get_prediction(sm.add_constant(result.points.grid))
    assert np.transpose(result.band) == approx(expected.conf_int(obs=True))
    known = TOPIC.solve(LeastSquaresSpec(mode="prior", slope_sd=1e6, sigma=peer.scale**0.5), points)
    assert known.band[1] - known.band[0] == approx(2 * 1.959964 * expected.se_obs)


def test_the_evaluation_tests_the_model_that_was_on_show(app, run, frame, tmp_path):
    peer = sm.OLS(frame.y, terms(frame)).fit().get_influence()
    expected = np.sqrt(np.mean(peer.resid_press**2))
    found = run(frame, "--columns", "a,b,site", "--folds", "loo")[0]["cross_validation"]
    assert found["rmse"] == approx(expected)
    assert LeastSquares().cross_validate(frame, "y", folds="loo")["rmse"] == approx(expected)
    app.go("least-squares").open(tmp_path / "a.csv")
    for mode in ("Several inputs", "Is it any good?"):
        app.choose("Mode", mode)
    app.choose("Method", "Leave-one-out")
    assert app.result.scores.plain()["rmse"] == approx(expected)
    app.choose("Fit", "A polynomial")
    line = sm.OLS(frame.y, sm.add_constant(frame.a)).fit().get_influence()
    assert app.result.scores.plain()["rmse"] == approx(np.sqrt(np.mean(line.resid_press**2)))


def test_the_plot_of_many_terms_keeps_those_that_matter_and_their_values():
    rng = np.random.default_rng(0)
    makers, power = np.r_[np.zeros(160, int), np.arange(1, 21).repeat(2)], rng.normal(size=200)
    y = 2 * power + 3 * (makers > 0) + rng.normal(size=200) / 10
    maker = categories("The manufacturer of the car", [f"Firm {each:02}" for each in makers])
    cars = Table("cars", (maker, numbers("power", power), numbers("y", y, "label")))
    names = TOPIC.solve(LeastSquaresSpec(mode="regression"), cars).effects.names
    assert names[-1] == "power" and len(set(names)) == 14
    assert all(name.startswith("The manufacturer of… = Firm ") for name in names[:-1])


def test_a_crowded_plot_keeps_the_terms_of_least_p_and_has_a_line_for_each(app):
    rng = np.random.default_rng(1)
    sites, spent = rng.integers(30, size=150), rng.normal(size=150)
    site = categories("site", [f"s{each:02}" for each in sites])
    y = numbers("y", 0.3 * spent + rng.normal(size=150), "label")
    app.go("least-squares").use(Table("schools", (site, numbers("spent", spent), y)))
    dummies = np.eye(30)[sites][:, np.unique(sites)[1:]]
    p_values = sm.OLS(y.values, sm.add_constant(np.c_[dummies, spent])).fit().pvalues[1:]
    names = [*(f"site = s{each:02}" for each in np.unique(sites)[1:]), "spent"]
    assert set(app.result.effects.names) == {names[place] for place in p_values.argsort()[:14]}
    app.window.resize(960, 540)
    app.settle()
    assert 1 / app.page.intervals.plot.view().pixel[1] >= 12
