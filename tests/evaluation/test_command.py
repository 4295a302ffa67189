"""The commands and the estimators against scikit-learn, on the folds that were dealt."""

import json

import numpy as np
import pytest
from sklearn import metrics
from sklearn.base import clone
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut, PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB

import bayesgui
from bayesgui.documents import storage
from tests.evaluation.tables import INPUTS, assert_scores, heights, patients, written

pytestmark = pytest.mark.filterwarnings("ignore::bayesgui.NoticeWarning")

CHOSEN = "--label", "outcome", "--columns", "a,b"
PEERS = {
    "naive-bayes": (GaussianNB(var_smoothing=0), "NaiveBayes"),
    "cross-entropy": (LogisticRegression(C=np.inf, tol=1e-10, max_iter=1000), "Logistic"),
    "mdl": (bayesgui.MdlTree(), "MdlTree"),  # no peer grows this tree, but one can drive it
}


@pytest.fixture
def run(command, tmp_path):
    def answer(name, frame, *flags):
        status, out, err = command(name, written(frame, tmp_path / "t.csv"), *flags, "--json")
        assert status == 0, err
        return json.loads(out)

    return answer


def folds_of(document):
    return PredefinedSplit(storage.load(document).finished().scores.trial.folds.of_rows)


def numbers(scores):
    return {key: value for key, value in scores.items() if isinstance(value, float | int)}


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", PEERS)
def test_cross_validation_equals_scikit_learns(run, tmp_path, name, classes):
    frame, (peer, ours) = patients(classes=classes), PEERS[name]
    X, y, saved = frame[INPUTS], frame.outcome, tmp_path / "a.bayes"
    found = run(name, frame, *CHOSEN, "--folds", 4, "--seed", 3, "--save", saved)
    found = found["cross_validation"]
    held = cross_val_predict(peer, X, y, cv=folds_of(saved), method="predict_proba")
    if found["log_loss"] is None:  # a pure leaf was wrong, which scikit-learn clips
        found["log_loss"] = metrics.log_loss(y, held)
    assert_scores(found, y, held, sorted(set(y)))
    assert found["baseline_accuracy"] == (y == found["baseline"]).mean() == (y == "well").mean()
    scores = getattr(bayesgui, ours)().cross_validate(X, y, folds=4, random_state=3)
    assert (scores["kappa"], scores["auc"]) == pytest.approx((found["kappa"], found["auc"]))


def test_the_three_are_compared_on_the_same_folds(run):
    frame = patients(80)
    flags = *CHOSEN, "--folds", 3, "--costs", "ill=3"
    alone = [run(name, frame, *flags)["cross_validation"] for name in PEERS]
    for name in PEERS:
        compared = run(name, frame, *flags, "--compare")["cross_validation"]["compared"]
        for title, own in zip(
            ("Naive Bayes", "Logistic regression", "MDL tree"), alone, strict=True
        ):
            assert compared[title] == pytest.approx({key: own[key] for key in compared[title]})


def test_rivals_of_one_class_against_the_rest_are_pooled_alike(run):
    frame = patients(90, 3)
    flags = *CHOSEN, "--folds", 3, "--positive", "ill"
    found = run("cross-entropy", frame, *flags, "--compare")["cross_validation"]
    alone = run("naive-bayes", frame, *flags)["cross_validation"]
    assert found["compared"]["Naive Bayes"]["auc"] == pytest.approx(alone["auc"])


def test_folds_are_grouped_by_a_chosen_column(run):
    frame = patients()
    X, y = frame[INPUTS], frame.outcome
    found = run("naive-bayes", frame, *CHOSEN, "--folds", "loo", "--group", "ward")
    held = cross_val_predict(
        PEERS["naive-bayes"][0],
        X,
        y,
        groups=frame.ward,
        cv=LeaveOneGroupOut(),
        method="predict_proba",
    )
    assert_scores(found["cross_validation"], y, held, ["ill", "well"])
    scores = bayesgui.NaiveBayes().cross_validate(X, y, folds="loo", groups=frame.ward)
    assert_scores(scores, y, held, ["ill", "well"])


@pytest.mark.parametrize("name", ["naive-bayes", "cross-entropy"])
@pytest.mark.parametrize("flags", [("--costs", "ill:well=4"), ("--threshold", "0.2")])
def test_a_labelled_file_is_a_test_under_the_costs(run, command, tmp_path, name, flags):
    frame, other, (peer, ours) = patients(), patients(90, seed=1), PEERS[name]
    path, saved = written(other, tmp_path / "new.csv"), tmp_path / "a.bayes"
    found = run(name, frame, *CHOSEN, *flags, "--predict", path, "--save", saved)
    chances = clone(peer).fit(frame[INPUTS], frame.outcome).predict_proba(other[INPUTS])
    answers = np.where(chances[:, 0] > 0.2, "ill", "well")
    test, ill = found["test"], other.outcome == "ill"
    assert found["labels"] == answers.tolist()
    assert_scores(test, other.outcome, chances, ["ill", "well"], answers)
    assert test["cost"] == pytest.approx(np.mean((answers != other.outcome) * np.where(ill, 4, 1)))
    assert (test["baseline"], test["baseline_cost"]) == ("ill", pytest.approx((~ill).mean()))
    assert json.loads(command("predict", saved, path, "--json")[1])["test"] == test
    model = getattr(bayesgui, ours)(costs={"ill": 4}).fit(frame[INPUTS], frame.outcome)
    for estimator in (model, bayesgui.load(saved)):
        assert estimator.predict(other[INPUTS]).tolist() == found["labels"]
        np.testing.assert_allclose(estimator.predict_proba(other[INPUTS]), chances, atol=1e-6)
        scores = estimator.evaluate(other[INPUTS], other.outcome)
        assert numbers(scores) == pytest.approx(numbers(test))


def test_the_area_does_not_depend_on_which_class_is_positive(run):
    frame = patients()
    copies = frame[["outcome"]].assign(**{f"a{i}": frame.a for i in range(60)})
    ill, well = (
        run("naive-bayes", copies, "--folds", 5, "--positive", name)["cross_validation"]["auc"]
        for name in ("ill", "well")
    )
    assert ill == well


def test_ties_are_marked(run, tmp_path):
    frame = patients(8).assign(a=[*"xxyyzzzz"], outcome=["ill", "well"] * 3 + ["ill"] * 2)
    path = written(frame, tmp_path / "new.csv")
    flags = "--label", "outcome", "--columns", "a", "--smoothing", "none", "--predict", path
    found = run("naive-bayes", frame, *flags)
    assert found["ties"] == [True] * 4 + [False] * 4 and found["test"]["ties"] == 4


def assert_errors(found, truth, predicted, prefix=""):
    assert [found[prefix + key] for key in ("rmse", "mae", "r_squared")] == pytest.approx(
        [
            metrics.root_mean_squared_error(truth, predicted),
            metrics.mean_absolute_error(truth, predicted),
            metrics.r2_score(truth, predicted),
        ]
    )


@pytest.mark.parametrize("name", ["least-squares", "mdl"])
def test_a_regression_has_held_out_errors_beside_the_means(run, tmp_path, name):
    frame, other, saved = heights(), heights(30, 1), tmp_path / "a.bayes"
    path, X, y = written(other, tmp_path / "new.csv"), frame[["x"]], frame.y
    found = run(
        name, frame, "--x", "x", "--y", "y", "--folds", 5, "--predict", path, "--save", saved
    )
    peers = {"baseline_": DummyRegressor()} | ({"": LinearRegression()} if name != "mdl" else {})
    for prefix, peer in peers.items():
        held = cross_val_predict(peer, X, y, cv=folds_of(saved))
        assert_errors(found["cross_validation"], y, held, prefix)
        assert_errors(found["test"], other.y, peer.fit(X, y).predict(other[["x"]]), prefix)
    assert_errors(found["test"], other.y, found["values"])
    if name == "mdl":
        assert found["cross_validation"]["rmse"] == pytest.approx(1, abs=0.2)  # the noise
    else:
        model = bayesgui.LeastSquares()
        assert model.cross_validate(X, y, folds=5) == pytest.approx(found["cross_validation"])
        assert model.fit(X, y).evaluate(other) == pytest.approx(found["test"])


def test_the_text_sets_a_file_beside_the_baseline(command, tmp_path):
    train, other = written(patients(), tmp_path / "a.csv"), patients(90, seed=1)
    _, out, err = command("naive-bayes", train, "--predict", written(other, tmp_path / "b.csv"))
    assert f"Always answering “well” gets {(other.outcome == 'well').sum()}." in err
    assert "Confusion matrix" in out and "Always “well”" in out


def test_costs_of_five_to_one_on_credit_are_near_wekas(command, corpus):
    flags = "--folds", 10, "--costs", "bad=5", "--json"
    found = json.loads(command("naive-bayes", corpus / "arff/credit-g.arff", *flags)[1])
    assert (
        np.abs(np.subtract(found["cross_validation"]["confusion"], [[448, 252], [53, 247]])).max()
        < 10
    )


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--costs", "sick=2"), "the classes are"),
        (("--costs", "ill"), "CLASS=COST"),
        (("--threshold", "0.3"), "two classes"),
        (("--group", "ward"), "needs --folds"),
        (("--compare",), "needs --folds"),
        (("--folds", 3, "--group", "outcome"), "cannot group"),
        (("--folds", 101), "at most 100"),
    ],
)
def test_bad_flags_get_a_sentence(command, tmp_path, flags, cause):
    path = written(patients(classes=3), tmp_path / "a.csv")
    status, out, err = command("naive-bayes", path, *CHOSEN, *flags)
    assert (status, out) == (2, "") and cause in err
