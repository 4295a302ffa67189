"""bayesgui.Mixture"""

import doctest
import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import logsumexp, softmax
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import bayesgui
from bayesgui import Mixture
from bayesgui.api import mixture
from bayesgui.data.writing import write_csv
from tests.em.cases import FAITHFUL, IRIS, groups, log_joints, points_of

pytestmark = pytest.mark.filterwarnings("ignore::bayesgui.NoticeWarning")
GEYSER = points_of(FAITHFUL)


@pytest.mark.parametrize(
    ("parameters", "flags"),
    [
        ({}, "-k 2"),
        ({"n_components": "auto", "max_components": 3}, "-k auto --max-k 3"),
        (
            {"n_components": 4, "covariance_type": "diag", "random_state": 7, "n_init": 3},
            "-k 4 --covariance diag --seed 7 --restarts 3",
        ),
        ({"tol": 0, "max_iter": 3}, "-k 2 --tol 0 --max-iter 3"),
    ],
)
def test_the_estimator_the_command_and_its_document_agree(command, tmp_path, parameters, flags):
    path, saved = tmp_path / "iris.csv", tmp_path / "fit.bayes"
    write_csv(IRIS, path)
    flags = *flags.split(), "--json", "--predict", path, "--save", saved
    data, frame = json.loads(command("em", path, *flags)[1]), bayesgui.read(path)
    for model in (Mixture(**parameters).fit(frame), bayesgui.load(saved)):
        assert (model.n_components_, model.covariance_type_) == (data["k"], data["covariance"])
        assert (model.n_iter_, model.converged_) == (data["iterations"], data["converged"])
        for name in ("bic", "log_likelihood", "weights", "means", "covariances"):
            assert_array_equal(getattr(model, f"{name}_"), data[name])
        assert_array_equal(model.predict(frame) + 1, data["labels"])
        assert_array_equal(model.predict_proba(frame), data["probabilities"])


@pytest.mark.parametrize("family", ["full", "tied", "diag", "spherical"])
def test_predictions_are_scipys_after_pickling(family):
    points = groups(0)
    points[::7, 1] = np.nan
    model = pickle.loads(pickle.dumps(Mixture(3, covariance_type=family).fit(points)))
    logs = log_joints(points, model.weights_, model.means_, model.covariances_)
    assert_allclose(model.predict_proba(points), softmax(logs, axis=0).T)
    assert_allclose(model.score_samples(points), logsumexp(logs, axis=0))
    assert model.score(points) * len(points) == pytest.approx(model.log_likelihood_)
    assert_array_equal(clone(model).fit_predict(points), logs.argmax(axis=0))
    assert len(pickle.dumps(model)) < points.nbytes


def test_a_row_with_no_value_has_no_component():
    model, rows = Mixture().fit(GEYSER), np.array([[np.nan, np.nan], [2, 50]])
    with pytest.warns(bayesgui.NoticeWarning, match="no value in any fitted column"):
        assert model.predict(rows)[0] == model.predict(rows[:1])[0] == -1
    assert model.score(rows) == model.score_samples(rows)[1]


def test_it_works_in_scikit_learns_tools():
    piped = make_pipeline(StandardScaler(), Mixture()).fit(GEYSER)
    assert_array_equal(piped.predict(GEYSER), Mixture().fit_predict(GEYSER))
    assert cross_val_score(Mixture(), GEYSER, cv=3).mean() == pytest.approx(-4.2, abs=0.1)
    search = GridSearchCV(Mixture(n_init=2), {"n_components": [1, 2]}, cv=3).fit(GEYSER)
    assert search.best_params_ == {"n_components": 2}


def test_a_weight_of_three_is_three_rows():
    counts = np.arange(272) % 4
    weighted = Mixture().fit(GEYSER, sample_weight=counts)
    assert weighted.bic_ == Mixture().fit(GEYSER.repeat(counts, axis=0)).bic_


def test_a_run_that_is_cut_short_warns():
    with pytest.warns(bayesgui.NoticeWarning, match="Stopped at the limit") as caught:
        assert not Mixture(max_iter=1).fit(GEYSER).converged_
    assert caught[0].message.kind == "convergence"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("n_components", "many"),
        ("n_components", 0),
        ("n_components", 2.5),
        ("covariance_type", "round"),
        ("random_state", -1),
        ("n_init", 0),
        ("max_iter", None),
        ("tol", 2),
        ("max_components", 65),
    ],
)
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        Mixture(**{name: value}).fit(GEYSER)


def test_too_few_distinct_rows_are_refused_unless_bic_chooses():
    points = [[1.0, 2.0], [3.0, 5.0]] * 5
    with pytest.raises(ValueError, match="only 2 distinct rows"):
        Mixture(3).fit(points)
    assert Mixture("auto").fit(points).n_components_ <= 2


def test_the_example_runs():
    assert doctest.testmod(mixture) == (0, 4)
