"""LeastSquares against numpy, scipy and scikit-learn."""

import doctest
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.base import clone
from sklearn.linear_model import LinearRegression, QuantileRegressor
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import bayesgui
from bayesgui import LeastSquares, NoticeWarning
from bayesgui.api import polynomial
from bayesgui.learners.polynomial import Polynomial

RNG = np.random.default_rng(0)
X = RNG.uniform(-2, 2, (60, 1))
Y = 1 - X[:, 0] + X[:, 0] ** 2 + RNG.normal(0, 0.2, 60)


@pytest.fixture
def path(tmp_path):
    pd.DataFrame({"a": X[:, 0], "b": Y, "c": Y**2}).to_csv(tmp_path / "a.csv", index=False)
    return tmp_path / "a.csv"


def test_the_documented_example_holds():
    assert doctest.testmod(polynomial) == (0, 4)


@pytest.mark.filterwarnings("error")
def test_a_line_matches_scipy():
    line, peer = LeastSquares().fit(X, Y), stats.linregress(X[:, 0], Y)
    assert [line.intercept_, *line.coef_] == pytest.approx([peer.intercept, peer.slope])
    assert line.standard_errors_ == pytest.approx([peer.intercept_stderr, peer.stderr])
    assert line.sigma_ == pytest.approx(np.std(Y - line.predict(X)))
    assert line.score(X, Y) == pytest.approx(peer.rvalue**2)


def test_laplace_noise_and_counts_match_scikit_learn():
    counts = np.arange(60) % 4
    for noise, peer in (("gaussian", LinearRegression()), ("laplace", QuantileRegressor(alpha=0))):
        with pytest.warns(NoticeWarning, match="Each row counts"):
            ours = LeastSquares(noise=noise).fit(X, Y, counts)
        assert ours.predict(X) == pytest.approx(peer.fit(X, Y, counts).predict(X))
    assert ours.standard_errors_ is None


def test_it_works_in_scikit_learn_and_through_pickle():
    search = GridSearchCV(LeastSquares(), {"degree": np.arange(3)}).fit(X, Y)
    assert search.best_params_ == {"degree": 2}
    assert cross_val_score(LeastSquares(), X, Y) == pytest.approx(
        cross_val_score(LinearRegression(), X, Y)
    )
    scaled = make_pipeline(StandardScaler(), clone(search.best_estimator_)).fit(X, Y)
    peer = np.polyval(np.polyfit(X[:, 0], Y, 2), X[:, 0])
    assert pickle.loads(pickle.dumps(scaled)).predict(X) == pytest.approx(peer)


def test_a_polynomial_refuses_several_inputs_and_never_chooses_from_them(path):
    read, sparse = bayesgui.read(path), np.where(Y > 4, Y, np.nan)
    for arguments in (
        (np.hstack([X, X**2]), Y),
        (np.column_stack([X, sparse]), Y),
        (read, "b"),
        (read[["a", "c"]], Y),
    ):
        with pytest.raises(ValueError, match="takes one input"):
            LeastSquares(2).fit(*arguments)
    with pytest.raises(ValueError, match="needs y"):
        LeastSquares().fit(pd.read_csv(path))


def test_columns_that_cannot_be_x_are_named():
    frame = pd.DataFrame({"id": range(60), "kind": ["p", "q"] * 30, "a": X[:, 0], "b": Y})
    with pytest.warns(NoticeWarning, match="“id”.*“kind”"):
        line = LeastSquares(2).fit(frame, "b")
    assert line.inputs_ == ["a"]
    assert line.predict(frame) == pytest.approx(LeastSquares(2).fit(X, Y).predict(X))


def test_a_read_frame_and_a_saved_fit_give_the_commands_numbers(command, path, tmp_path):
    flags = "--degree", 2, "--noise", "laplace", "--save", tmp_path / "a.bayes", "--json"
    found = json.loads(command("least-squares", path, *flags)[1])
    with pytest.warns(NoticeWarning, match="Chose “a” as x and “b” as y"):
        fitted = LeastSquares(2, noise="laplace").fit(bayesgui.read(path))
    for each in (fitted, bayesgui.load(tmp_path / "a.bayes")):
        assert [each.intercept_, *each.coef_] == found["coefficients"]
        assert each.sigma_ == found["sigma"]
        assert each.get_params() == {"degree": 2, "noise": "laplace", "fit_intercept": True}


def test_a_bare_polynomial_is_wrapped_without_the_noises_estimates():
    model = LeastSquares(4).fit(X, Y).model_
    bare = polynomial.loaded(Polynomial(model.schema, model.basis, model.weights[:3]), ())
    assert (bare.degree, bare.sigma_, bare.standard_errors_) == (2, None, None)
    assert [*bare.coef_[::-1], bare.intercept_] == pytest.approx(np.polyfit(X[:, 0], Y, 2))
    assert bare.predict(X) == pytest.approx(LeastSquares(2).fit(X, Y).predict(X))


def test_an_underdetermined_fit_warns_and_keeps_its_shape():
    with pytest.warns(NoticeWarning, match="Underdetermined"):
        curve = LeastSquares(3).fit([0, 0, 1], [0, 2, 3])
    assert curve.coef_ == pytest.approx([2, 0, 0]) and curve.standard_errors_ is None


@pytest.mark.parametrize("bad", [{"degree": 21}, {"degree": 1.5}, {"degree": "2"}, {"noise": "t"}])
def test_bad_parameters_are_value_errors(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        LeastSquares(**bad).fit(X, Y)
    assert not hasattr(LeastSquares(), "coef_")


def test_an_input_called_y_is_dropped_only_if_it_is_the_answer():
    places = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 2)), columns=["x", "y"])
    heights = places.to_numpy() @ [1, 2] + np.cos(np.arange(20))
    assert LeastSquares().fit(places, heights).terms_ == ["x", "y"]
    for answer in (places.y.to_numpy(), np.exp(places.y)):
        with pytest.warns(UserWarning, match="left out: “y”"):
            assert LeastSquares().fit(places, answer).inputs_ == ["x"]
