"""As a library: scikit-learn's conventions, and good manners."""

import pickle
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import bayesgui

pytestmark = pytest.mark.filterwarnings("ignore::bayesgui.NoticeWarning")

RNG = np.random.default_rng(0)
CLASSES = RNG.integers(2, size=120)
POINTS = RNG.normal(size=(120, 2)) + 2 * CLASSES[:, None]
LINE = 3 * POINTS[:, 0] + RNG.normal(size=120)
CASES = {
    "Mixture": (POINTS, None, {"n_components": [1, 2]}),
    "NaiveBayes": (POINTS, CLASSES, {"smoothing": ["none", "laplace"]}),
    "Logistic": (POINTS, CLASSES, {"prior_sigma": [0.1, 1.0]}),
    "MdlTree": (POINTS, CLASSES, {"copies": [1, 2]}),
    "LeastSquares": (POINTS[:, :1], LINE, {"degree": [0, 1]}),
}
each_estimator = pytest.mark.parametrize("name", CASES)


@each_estimator
def test_it_works_within_scikit_learn(name):
    (X, y, grid), estimator = CASES[name], getattr(bayesgui, name)()
    assert is_classifier(estimator) == (y is CLASSES) and is_regressor(estimator) == (y is LINE)
    assert clone(estimator).get_params() == estimator.get_params()
    scores = cross_val_score(make_pipeline(StandardScaler(), estimator), X, y, error_score="raise")
    assert np.isfinite(scores).all() and (y is None or scores.mean() > 0.8)
    search = GridSearchCV(estimator, grid, error_score="raise").fit(X, y)
    again = pickle.loads(pickle.dumps(search.best_estimator_))
    assert again.predict(X).tolist() == search.predict(X).tolist()


@pytest.mark.parametrize("name", ["NaiveBayes", "Logistic", "MdlTree"])
@pytest.mark.parametrize("labels", [(10, 9), ("b", "a"), (True, False), (0.5, -1.0)])
def test_classes_come_back_sorted_and_of_their_own_type(name, labels):
    y = np.array(labels)[CLASSES]
    model = getattr(bayesgui, name)().fit(POINTS, y)
    assert model.classes_.tolist() == sorted(labels)
    assert (
        model.classes_[model.predict_proba(POINTS).argmax(axis=1)] == model.predict(POINTS)
    ).all()
    assert model.score(POINTS, y) == np.mean(model.predict(POINTS) == y) > 0.8
    assert cross_val_score(model, POINTS, y.astype(str), scoring="roc_auc").mean() > 0.8


@each_estimator
def test_frames_arrays_and_counts_agree(name):
    X, y, _ = CASES[name]
    make, frame = getattr(bayesgui, name), pd.DataFrame(X).add_prefix("m")
    counts = np.arange(120) % 3
    counted = make().fit(frame.set_index(np.arange(120)[::-1]), y, sample_weight=counts)
    spelled = make().fit(X.repeat(counts, axis=0), None if y is None else y.repeat(counts))
    assert counted.predict(frame[frame.columns[::-1]]) == pytest.approx(spelled.predict(X))
    assert counted.predict(X) == pytest.approx(spelled.predict(X))


@each_estimator
@pytest.mark.parametrize(
    "X", [None, [], "text", np.zeros((2, 2, 2)), [[np.inf]], [[1, 2], [3]], [[{}]]]
)
def test_bad_input_is_a_value_error(name, X):
    with pytest.raises(ValueError):
        getattr(bayesgui, name)().fit(X, [0])


@each_estimator
def test_misuse_is_a_value_error_that_names_the_cause(name):
    (X, y, grid), make = CASES[name], getattr(bayesgui, name)
    with pytest.raises(ValueError, match="not fitted"):
        make().predict(X)
    with pytest.raises(ValueError, match=next(iter(grid))):
        make(**dict.fromkeys(grid, "nonsense")).fit(X, y)
    with pytest.raises(ValueError, match="sample_weight"):
        make().fit(X, y, sample_weight=[1, 2])
    with pytest.raises(ValueError, match="5"):
        make().fit(X, y).predict(np.zeros((3, 5)))


def test_notices_are_warnings_with_a_kind_from_the_callers_line():
    frame = pd.DataFrame({"id": range(120), "a": POINTS[:, 0]})
    with pytest.warns(bayesgui.NoticeWarning, match="“id”") as caught:
        bayesgui.NaiveBayes().fit(frame, CLASSES)
    assert (caught[0].message.kind, caught[0].filename) == ("data", __file__)


def test_a_frame_from_read_has_the_readers_kinds(tmp_path):
    (tmp_path / "a.csv").write_text("size;colour\n1,5;red\nNA;blue\n2,5;red\n")
    frame = bayesgui.read(tmp_path / "a.csv")
    np.testing.assert_array_equal(frame["size"], [1.5, np.nan, 2.5])
    assert frame["colour"].cat.categories.tolist() == ["red", "blue"]


def test_it_changes_nothing_in_the_process_and_survives_a_fork(tmp_path):
    (tmp_path / "a.csv").write_text("a,b\n1,x\n2,y\n")
    script = """
import csv, gc, multiprocessing, signal, sys, warnings
import bayesgui
assert not {"numpy", "PySide6"} & set(sys.modules)
import numpy as np, pandas, scipy.linalg, threadpoolctl
threadpoolctl.threadpool_limits(2, "blas")
def state():
    threads = [each["num_threads"] for each in threadpoolctl.threadpool_info()]
    return threads, csv.field_size_limit(), np.geterr(), gc.isenabled(), signal.getsignal(2)
X = np.random.default_rng(0).normal(size=(300_000, 2))
def fit(_=None):
    with warnings.catch_warnings(action="ignore"):
        return bayesgui.Mixture(n_components=2, n_init=1, max_iter=2).fit(X).bic_
before = state()
bayesgui.read(sys.argv[1])
bic = fit()
assert state() == before and "PySide6" not in sys.modules
if "fork" in multiprocessing.get_all_start_methods():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map(fit, [0]) == [bic]
"""
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "a.csv"], timeout=120)
    assert done.returncode == 0


def test_labels_are_scored_however_they_are_written(command, tmp_path):
    frame = pd.DataFrame({"a": POINTS[:, 0], "sick": CLASSES, "when": pd.Timestamp(0)})
    frame[["a", "sick"]].to_csv(tmp_path / "a.csv", index=False)
    assert command("naive-bayes", tmp_path / "a.csv", "--save", tmp_path / "a.bayes")[0] == 0
    model = bayesgui.load(tmp_path / "a.bayes")
    right = np.mean(model.predict(frame) == CLASSES)
    assert model.score(frame, "sick") == model.score(frame, CLASSES == 1) == pytest.approx(right)
    assert right > 0.8


@pytest.mark.parametrize("held_as", [str, Decimal, lambda value: pd.NA if value > 3 else value])
def test_numbers_held_as_objects_are_numbers(held_as):
    X = np.array([[held_as(round(value, 3))] for value in POINTS[:, 0].tolist()], object)
    assert bayesgui.NaiveBayes().fit(X, CLASSES).numeric_inputs_ == ["column 1"]


def test_a_contingency_table_is_fitted_and_scored_by_its_counts():
    frame = pd.DataFrame({"a": list("xxyy"), "b": list("pqpq"), "Freq": [8, 2, 1, 9]})
    assert bayesgui.NaiveBayes().fit(frame, "b").score(frame, "b") == 17 / 20
