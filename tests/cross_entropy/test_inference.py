"""Standard errors, softmax and partial separation, against statsmodels and scikit-learn."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.optimize import linprog
from scipy.special import softmax as normalised
from sklearn.linear_model import LogisticRegression

import bayesgui
from bayesgui import Logistic, NoticeWarning
from bayesgui.data.samples import sample_table
from bayesgui.maths.cross_entropy import softmax
from bayesgui.maths.cross_entropy.design import dependent, design
from bayesgui.topics.cross_entropy import TOPIC
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec
from tests.cross_entropy.cases import drawn, fitted

KEYS = "coefficients", "standard_errors", "intervals", "p_values"


def cases(classes, rows=240):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, rows)).round(3)
    site = rng.choice(["west", "east", "north"], rows)
    scores = rng.normal(size=(len(classes), 3)) @ [a, b, site == "north"]
    y = np.array(list(classes))[(scores + rng.gumbel(size=scores.shape)).argmax(axis=0)]
    return pd.DataFrame({"a": a, "b": 10 * b + 50, "site": site, "y": y})


def terms(frame):
    found = pd.get_dummies(frame.drop(columns="y"), prefix_sep=" = ", drop_first=True)
    return sm.add_constant(found * 1.0)


def oracle(frame):
    """Return statsmodels' fit, and its numbers with a row for each class after the first."""
    peer = sm.MNLogit(frame.y.to_numpy(), terms(frame).to_numpy()).fit(disp=0, tol=1e-12)
    numbers = peer.params.T, peer.bse.T, peer.conf_int(), peer.pvalues.T
    return peer, [np.squeeze(each) for each in numbers]


def agree(ours, theirs):
    for one, other in zip(ours, theirs, strict=True):
        assert np.array(one, float).reshape(other.shape) == approx(other, rel=1e-6, nan_ok=True)


@pytest.fixture
def run(command, tmp_path):
    def answer(frame, *flags):
        frame.to_csv(tmp_path / "a.csv", index=False)
        flags = "--label", "y", "--json", *flags
        status, out, err = command("cross-entropy", tmp_path / "a.csv", *flags)
        assert status == 0, err
        return json.loads(out), err

    return answer


@pytest.mark.parametrize("classes", [("no", "yes"), ("cat", "ant", "dog", "bee")])
def test_window_command_and_python_match_statsmodels(app, run, tmp_path, classes):
    frame, path = cases(classes), tmp_path / "a.csv"
    (peer, expected), later = oracle(frame), slice(int(len(classes) > 2), None)
    found = run(frame, "--predict", path, "--save", tmp_path / "a.bayes")[0]
    agree([found[key] for key in KEYS], expected)
    agree([found["odds_ratios"], found["probabilities"]], [np.exp(expected[0]), peer.predict()])
    assert (found["classes"], found["loss_nats"]) == (sorted(classes), approx(-peer.llf))
    for each in (Logistic().fit(frame, "y"), bayesgui.load(tmp_path / "a.bayes")):
        ours = np.c_[each.intercept_, each.coef_], each.standard_errors_, each.intervals_
        agree([values[later] for values in (*ours, each.p_values_)], expected)
        assert each.predict_proba(frame) == approx(peer.predict())

    app.go("cross-entropy").open(path)
    assert app.result.report["Reference values"].text == "site = east"
    assert app.result.correct == np.trace(peer.pred_table())
    chances = app.result.exported().find(f"P({max(classes)})").values
    assert chances == approx(peer.predict()[:, -1])
    app.choose("Show", "Odds ratios")
    table = {c.name: c.values for c in app.result.exported("coefficients").columns}
    ends = np.c_[table["95% from"], table["95% to"]]
    agree([table["coefficient"], table["standard error"], ends, table["p-value"]], expected)
    ratio = app.page.intervals.table.texts(9)[2][-2]
    assert float(ratio) == approx(np.exp(expected[0].ravel()[1]), rel=1e-3)


def test_the_regions_are_the_models_and_follow_the_costs(app, run, tmp_path):
    frame = cases("pqr")[["a", "b", "y"]]
    x, y = np.linspace(-2, 2, 15), np.linspace(30, 70, 11)
    grid = np.c_[np.ones(165), np.tile(x, 11), y.repeat(15)]
    chances, costs = oracle(frame)[0].predict(grid), 1 - np.eye(3)
    for flags, costs[0, 1:] in (((), 1), (("--costs", "p=6"), 6)):
        run(frame, "--save", tmp_path / "a.bayes", *flags)
        app.open(tmp_path / "a.bayes")
        regions = app.result.regions
        assert approx(chances) == regions.probabilities(x, y).reshape(3, -1).T
        hues = [f"#{colour & 0xFFFFFF:06X}" for colour in regions.shade(x, y).ravel()]
        assert hues == [app.result.hues[k] for k in (chances @ costs).argmin(axis=1)]
    app.choose("Classes", "One against the rest")
    assert len(app.result.model.classes) == 2 and app.find("Positive").isVisible()


@pytest.mark.parametrize("costs", ["yes=5", "no=3", "yes=-1,no=-2", "yes=0"])
def test_two_classes_boundary_follows_the_costs(app, run, tmp_path, costs):
    frame = cases(("no", "yes"))[["a", "b", "y"]]
    flags = f"--costs={costs}", "--predict", tmp_path / "a.csv", "--save", tmp_path / "a.bayes"
    found = run(frame, *flags)[0]
    app.open(tmp_path / "a.bayes")
    leans = app.result.plane.towards_positive(frame.a.values, frame.b.values).diagonal()
    assert np.where(leans > 0, "yes", "no").tolist() == found["labels"]
    assert app.result.correct == (frame.y == found["labels"]).sum()
    assert np.array(found["probabilities"]) == approx(oracle(frame)[0].predict())


def test_a_prior_matches_scikit_learn_and_gives_the_posteriors_spread():
    frame = cases("pqr")
    x = terms(frame).to_numpy()
    ours = Logistic(0.5, per_unit=True).fit(frame, "y")
    peer = LogisticRegression(C=0.25, solver="newton-cholesky", tol=1e-12).fit(x[:, 1:], frame.y)
    assert ours.coef_ == approx(peer.coef_ - peer.coef_[0])
    two = Logistic(0.5, per_unit=True).fit(frame.assign(y=frame.y == "p"), "y")
    curvature = -sm.Logit(frame.y == "p", x).hessian(np.append(two.intercept_, two.coef_))
    covariance = np.linalg.inv(curvature + np.diag([0, 4, 4, 4, 4]))
    assert two.standard_errors_ == approx(covariance.diagonal() ** 0.5)
    assert np.isnan(two.p_values_).all()


@pytest.mark.parametrize("flag", [0, 1, 1e6])
def test_partial_separation_blames_its_column_and_reports_the_rest(run, flag):
    """The limit is the fit to the rows that the flag does not settle."""
    frame = cases(("no", "yes"))
    settled = (frame.y == "no") & (frame.index % 9 == 0)
    expected = oracle(frame[~settled])[1]
    found, err = run(frame.assign(ht=flag + settled * 1))
    assert "partly separable by “ht”," in err and found["separable"]
    assert found["diverging"] == (["constant", "ht"] if flag else ["ht"])
    assert found["coefficients"][-1] is found["standard_errors"][-1] is None
    first = int(flag > 0)
    agree([found[key][first:-1] for key in KEYS], [each[first:] for each in expected])


def test_a_settled_reference_value_takes_the_constant_with_it():
    frame = cases(("no", "yes"))
    frame.loc[frame.site == "east", "y"] = "no"
    with pytest.warns(NoticeWarning, match="by “site”.*“site = east”"):
        ours = Logistic().fit(frame, "y")
    peer, expected = oracle(frame[frame.site != "east"])
    assert ours.coef_[0] == approx([*expected[0][1:3], np.nan, np.nan], nan_ok=True)
    assert ours.standard_errors_[1:3] == approx(expected[1][1:3])
    assert ours.predict_proba(frame[frame.site != "east"]) == approx(peer.predict())
    assert ours.predict_proba(frame[frame.site == "east"])[:, 1].max() < 1e-9


def test_a_class_that_stands_apart_is_named_and_the_others_are_still_fitted(run):
    frame = cases("pq").drop(columns="site")
    apart = pd.concat([frame, frame[:30].assign(a=frame.a[:30] + 20, y="r")])
    found, err = run(apart)
    assert "without error: “r” (by “a” alone)" in err and found["coefficients"][1] == [None] * 3
    agree([found[key][0] for key in KEYS], oracle(frame)[1])
    iris = TOPIC.solve(CrossEntropySpec(mode="map"), sample_table("sample:iris"))
    assert (iris.fit.separation, iris.correct) == ("partial", 148)
    # R's glm on the last two species gives these.
    assert iris.fit.loss == approx(5.949273396)
    assert iris.model.classes == ("versicolor", "setosa", "virginica")
    assert iris.model.coefficients[1] == approx([-42.638, -2.465, -6.681, 9.429, 18.286], abs=1e-3)


def test_a_column_that_separates_alone_is_named():
    x, y = drawn(0, 80, 2)
    assert "separable by “x2” alone," in fitted([*x, y + x[0] / 100], y).notices[0].text


def separation_by_programme(x, labels):
    """Maximise the number of margins, of a row's own class over another, that can reach 1."""
    own = np.eye(3)[:, 1:]
    rows = zip(np.c_[np.ones(len(labels)), x.T], labels, strict=True)
    margins = np.array([np.kron(own[y] - own[k], v) for v, y in rows for k in range(3) if k != y])
    count, size = margins.shape
    bounds = [(None, None)] * size + [(0, 1)] * count
    gains = np.r_[np.zeros(size), -np.ones(count)]
    solved = linprog(gains, np.c_[-margins, np.eye(count)], np.zeros(count), bounds=bounds)
    return {0: None, count: "complete"}.get(round(-solved.fun), "partial")


def test_softmax_finds_the_separation_that_a_linear_programme_does():
    rng, kinds = np.random.default_rng(0), set()
    for _ in range(80):
        x = rng.integers(5, size=(2, 12)) * 1.0
        labels = (rng.normal(size=(3, 2)) @ (x - 2) + rng.gumbel(size=(3, 12))).argmax(axis=0)
        data = design(list(x), np.ones(12, bool))
        if len(set(labels)) == 3 and not dependent(data):
            found = softmax.fit(softmax.Labelled(data, labels, 3))
            kinds.add(expected := separation_by_programme(x, labels))
            assert (found.separation, found.converged) == (expected, True)
    assert kinds == {None, "partial", "complete"}


def test_a_large_softmax_fit_reaches_a_zero_gradient():
    frame = cases("pqr", 70_000).drop(columns="site")
    ours, x = Logistic().fit(frame, "y"), terms(frame).to_numpy()
    chances = normalised(x @ np.c_[ours.intercept_, ours.coef_].T, axis=1)
    assert np.abs(x.T @ (pd.get_dummies(frame.y).to_numpy() - chances) / len(x)).max() < 1e-6


def test_log_probabilities_stay_exact_where_probabilities_round():
    model = Logistic().fit(cases("pqr")[["a", "y"]], "y").model_
    found = model.probabilities(np.array([[0.0], [-900], [-50]]))
    assert found.log_probabilities[:, 0] == approx([-np.exp(-50), -900, -50], rel=1e-12, abs=0)
    found = fitted(*drawn(0, 50, 2)).model.probabilities(np.array([900.0, 50]))
    assert found.log_probabilities.ravel() == approx([-900, -50, 0, -np.exp(-50)], abs=0, rel=1e-12)


def test_collinear_inputs_are_named_with_their_sources():
    x, y = drawn(0, 80, 3)
    (notice,) = fitted([*x, x[0] - 2 * x[2]], y).notices
    assert "“x3” follows from “x0” and “x2”" in notice.text


@pytest.mark.parametrize("classes", [("no", "yes"), "pqr"])
def test_the_evaluation_matches_scikit_learn_on_the_same_folds(app, run, tmp_path, classes):
    frame = cases(classes)
    found = run(frame, "--folds", 4, "--save", tmp_path / "a.bayes")[0]["cross_validation"]
    app.open(tmp_path / "a.bayes")
    folds, x, losses = app.result.scores.trial.folds.of_rows, terms(frame).to_numpy(), []
    for fold in range(4):
        peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
        logs = peer.fit(x[folds != fold, 1:], frame.y[folds != fold]).predict_log_proba(x[:, 1:])
        losses += list(-logs[pd.get_dummies(frame.y).to_numpy()][folds == fold])
    estimator = Logistic().cross_validate(frame, "y", folds=4)
    for each in (found, app.result.scores.plain(), estimator):
        assert each["log_loss"] == approx(np.mean(losses))


def test_a_fold_may_lack_the_positive_class(run):
    found, err = run(cases("pq", 12).assign(y=["p"] + ["q"] * 11), "--columns", "a", "--folds", 3)
    assert found["cross_validation"]["confusion"][1] == [1, 0] and "Only one row is “p”" in err


@pytest.mark.parametrize("flags", [(), ("--prior", 1)])
def test_a_fold_may_lack_a_class_and_a_category(run, flags):
    frame = cases("pqr", 60)
    frame.loc[0, "y"], frame.loc[1, "site"] = "s", "south"
    found, err = run(frame, "--folds", 3, *flags)
    assert np.sum(found["cross_validation"]["confusion"]) == 60 and "no model" not in err


def test_a_wide_fit_under_a_prior_is_scikit_learns():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(150, 40)) * np.logspace(-1, 1, 40) + rng.normal(size=(150, 1))
    y = (x[:, -7:] + rng.gumbel(size=(150, 7))).argmax(axis=1)
    ours = Logistic(2, per_unit=True).fit(x, y)
    peer = LogisticRegression(C=4, solver="newton-cholesky", tol=1e-12).fit(x, y)
    assert ours.coef_ == approx(peer.coef_ - peer.coef_[0], abs=1e-6)
    assert ours.predict_proba(x) == approx(peer.predict_proba(x), abs=1e-7)
