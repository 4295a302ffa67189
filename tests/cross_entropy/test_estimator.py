"""`bayesgui.Logistic`, against scikit-learn and within it."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import bayesgui
from tests.cross_entropy.cases import drawn, oracle


def test_it_matches_scikit_learn_through_a_pickle():
    x, y = drawn(0, 300, 3)
    ours = pickle.loads(pickle.dumps(bayesgui.Logistic(0.5, per_unit=True).fit(x.T, y)))
    peer = LogisticRegression(C=0.25, solver="newton-cholesky", tol=1e-12).fit(x.T, y)
    assert (ours.coef_, ours.intercept_) == (approx(peer.coef_), approx(peer.intercept_))
    assert ours.predict_proba(x.T) == approx(peer.predict_proba(x.T))
    assert ours.predict(x.T).tolist() == peer.predict(x.T).tolist()
    assert ours.score(x.T, y) == peer.score(x.T, y)


def test_the_coefficients_are_of_the_positive_class_wherever_it_sorts():
    x, y = drawn(0, 300, 2)
    names = np.where(y, "cat", "dog")
    ours = bayesgui.Logistic(positive="cat").fit(pd.DataFrame(x.T, columns=["u", "v"]), names)
    assert (ours.classes_.tolist(), ours.positive_, ours.terms_) == (
        ["cat", "dog"],
        "cat",
        ["u", "v"],
    )
    assert ours.coef_[0] == approx(oracle(x, y)[1:])
    assert ours.predict_proba(x.T)[:, 0] == approx(expit(oracle(x, y) @ [np.ones(300), *x]))


def test_it_works_in_pipelines_and_searches():
    x, y = drawn(1, 300, 3)
    ours = make_pipeline(StandardScaler(), clone(bayesgui.Logistic(1.0)))
    peer = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10))
    for scoring in (None, "neg_log_loss", "roc_auc"):
        scores = [cross_val_score(each, x.T, y, scoring=scoring) for each in (ours, peer)]
        assert scores[0] == approx(scores[1], abs=1e-6)
    grid = {"prior_sigma": [1e-3, None]}
    search = GridSearchCV(bayesgui.Logistic(), grid, scoring="neg_log_loss").fit(x.T, y)
    assert search.best_params_ == {"prior_sigma": None}


def test_the_classes_besides_a_positive_one_are_pooled():
    x, y = drawn(2, 300, 2)
    three = np.where(y, 2, np.arange(300) % 2)
    pooled, binary = bayesgui.Logistic(positive=2).fit(x.T, three), bayesgui.Logistic().fit(x.T, y)
    assert pooled.classes_.tolist() == ["2", "not 2"]
    assert pooled.coef_ == approx(binary.coef_)
    assert pooled.score(x.T, three) == binary.score(x.T, y)


@pytest.mark.parametrize(
    ("parameters", "said"),
    [
        ({}, "separable.*prior_sigma=1"),
        ({"prior_sigma": 0}, "prior_sigma"),
        ({"prior_sigma": 1, "per_unit": "yes"}, "per_unit"),
        ({"positive": 7}, "no value “7”"),
    ],
)
def test_what_cannot_be_fitted_is_a_value_error(parameters, said):
    with pytest.raises(ValueError, match=said):
        bayesgui.Logistic(**parameters).fit([[-2.0], [-1], [1], [2]], [0, 0, 1, 1])


def test_it_gives_the_commands_numbers_and_loads_its_document(command, tmp_path):
    (x, y), path, saved = drawn(3, 60, 1), tmp_path / "t.csv", tmp_path / "t.bayes"
    pd.DataFrame({"u": x[0], "c": list("pqr" * 20), "y": y * 1}).to_csv(path, index=False)
    answer = json.loads(command("cross-entropy", path, "--prior", 2, "--json", "--save", saved)[1])
    frame, loaded = bayesgui.read(path), bayesgui.load(saved)
    assert loaded.get_params() == {
        "prior_sigma": 2,
        "per_unit": False,
        "positive": "1",
        "costs": None,
    }
    for model in (bayesgui.Logistic(2).fit(frame), loaded, clone(loaded).fit(frame)):
        assert [*model.intercept_, *model.coef_[0]] == approx(answer["coefficients"], rel=1e-12)
        assert model.terms_ == answer["columns"] == ["u", "c = q", "c = r"]
