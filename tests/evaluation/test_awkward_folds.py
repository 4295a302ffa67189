"""Gaps, values that a fold never saw, and classes that leave maximum likelihood no answer."""

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import bayesgui
from bayesgui.evaluation import trials
from tests.evaluation.tables import INPUTS, assert_scores, patients, written

pytestmark = pytest.mark.filterwarnings("ignore::bayesgui.NoticeWarning")

RIVAL = "Logistic regression"


def left_out(peer, X, y):
    return cross_val_predict(peer, X, y, cv=LeaveOneOut(), method="predict_proba")


def by_map():
    return make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cholesky", tol=1e-12))


def test_the_logistic_rival_fills_gaps_from_the_training_folds():
    frame = patients(40)
    frame.loc[:9, "a"] = np.nan
    X, y = frame[INPUTS], frame.outcome
    with pytest.warns(bayesgui.NoticeWarning, match="column's mean"):
        found = bayesgui.NaiveBayes().cross_validate(X, y, folds="loo", compare=True)
    peer = make_pipeline(SimpleImputer(), LogisticRegression(C=np.inf, tol=1e-10))
    assert_scores(found["compared"][RIVAL], y, left_out(peer, X, y), ["ill", "well"])


def test_separable_classes_are_tested_by_map_and_not_by_a_chance_boundary():
    X = patients(24)[INPUTS]
    y = np.where(X.a + X.b > 0.3, "ill", "well")
    expected = y, left_out(by_map(), X, y), ["ill", "well"]
    with pytest.warns(bayesgui.NoticeWarning, match="in place of ML"):
        assert_scores(
            bayesgui.Logistic(positive="ill").cross_validate(X, y, folds="loo"), *expected
        )
    found = bayesgui.NaiveBayes().cross_validate(X, y, folds="loo", compare=True)
    assert_scores(found["compared"][RIVAL] | {"positive": found["positive"]}, *expected)


@pytest.mark.parametrize("lacking", [False, True])
def test_the_rival_has_a_prior_just_when_a_class_lacks_a_value(lacking):
    frame = patients(120, 3)
    frame["side"] = np.where(frame.ward < "w4", "east", "west")
    frame.loc[(frame.outcome == "gone") & lacking, "side"] = "east"
    X, y = frame[["a", "side"]], frame.outcome
    found = bayesgui.NaiveBayes().cross_validate(X, y, folds=3, compare=True)["compared"][RIVAL]
    alone = bayesgui.Logistic(1.0 if lacking else None).cross_validate(X, y, folds=3)
    assert found["log_loss"] == pytest.approx(alone["log_loss"], rel=1e-9)


@pytest.mark.parametrize("first", ["a", "z"])
def test_a_value_that_a_fold_lacks_is_the_average_whichever_is_the_reference(first):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.normal(size=21), "site": ["lone", *[first, "m"] * 10]})
    y = X.x + 5.0 * (X.site == "m") + rng.normal(size=21)
    terms = pd.get_dummies(X, dtype=float)
    held = cross_val_predict(LinearRegression(), terms, y, cv=LeaveOneOut())
    average = terms[1:].mean().to_frame().T.assign(x=X.x[0])
    held[0] = LinearRegression().fit(terms[1:], y[1:]).predict(average)[0]
    with pytest.warns(bayesgui.NoticeWarning, match="In 1 held-out row, “site” has a value"):
        found = bayesgui.LeastSquares().cross_validate(X, y, folds="loo")
    assert found["rmse"] == pytest.approx(np.sqrt(np.mean((y - held) ** 2)))


def test_an_infinite_log_loss_is_explained():
    X, y = np.repeat(["p", "q"], 20)[:, None], np.arange(40) >= 20
    y[3] = True
    with pytest.warns(bayesgui.NoticeWarning, match="zero for . rows?, .* On the others it is"):
        bayesgui.NaiveBayes(smoothing="none").cross_validate(X, y, folds=4)
    with pytest.warns(bayesgui.NoticeWarning) as caught:
        bayesgui.NaiveBayes().cross_validate(X, np.r_[2, y[1:]], folds=4, compare=True)
    assert any("Logistic regression gave some true class" in str(w.message) for w in caught)


def test_a_pure_leaf_that_is_wrong_costs_a_tree_a_finite_log_loss():
    X, y = np.arange(40.0)[:, None], np.arange(40) >= 20
    y[3] = True
    assert 0.1 < bayesgui.MdlTree().cross_validate(X, y, folds=4)["log_loss"] < 0.5


def test_counted_rows_are_left_out_a_copy_at_a_time(monkeypatch):
    X, y = patients(8)[["a"]], patients(8).b
    counts = np.arange(8) % 3 + 1
    rows = np.arange(8).repeat(counts)
    held = cross_val_predict(LinearRegression(), X.iloc[rows], y[rows], cv=LeaveOneOut())
    monkeypatch.setattr(trials, "MOST_FITS", 8)
    found = bayesgui.LeastSquares().cross_validate(X, y, counts, folds="loo")
    assert (found["folds"], found["mae"]) == (15, pytest.approx(np.abs(y[rows] - held).mean()))


def test_the_report_names_the_column_that_groups_the_folds(command, tmp_path):
    path = written(patients(), tmp_path / "t.csv")
    out = command("naive-bayes", path, "--label", "outcome", "--folds", 3, "--group", "ward")[1]
    assert "Grouped by: ward" in " ".join(out.split())
