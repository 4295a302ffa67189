"""MdlTree, alone and among scikit-learn's tools."""

import doctest
import gc
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import bayesgui
from bayesgui import MdlTree, caches
from bayesgui.maths.mdl.subsets import Subset

pytestmark = pytest.mark.filterwarnings("ignore::bayesgui.NoticeWarning")
X, Y = load_iris(return_X_y=True)


def test_the_example_in_its_docstring():
    (example,) = doctest.DocTestFinder(recurse=False).find(MdlTree)
    assert doctest.DocTestRunner().run(example) == (0, 4)


@pytest.mark.parametrize(
    "name", ["arff/vote.arff", "text/penguins.csv", "arff/weather.numeric.arff"]
)
def test_it_gives_the_commands_numbers(command, corpus, name, tmp_path):
    path, saved = corpus / name, tmp_path / "a.bayes"
    flags = "--copies", 2, "--predict", path, "--save", saved, "--json"
    found, frame = json.loads(command("mdl", path, *flags)[1]), bayesgui.read(path)
    for model in (MdlTree(copies=2).fit(frame), bayesgui.load(saved)):
        assert model.get_params() == {"copies": 2, "costs": None}
        assert (model.tree_, model.n_errors_) == (found["tree"], found["errors"])
        for part in ("model", "data", "total"):
            assert getattr(model, f"{part}_bits_") == found[f"{part}_bits"]
        assert model.predict(frame).tolist() == found["labels"]
        assert model.predict_proba(frame).tolist() == found["probabilities"]


def test_it_works_with_scikit_learn_and_pickle():
    assert cross_val_score(make_pipeline(StandardScaler(), MdlTree()), X, Y).mean() > 0.9
    search = GridSearchCV(clone(MdlTree(3)), {"copies": [1, 20]}, cv=3).fit(X, Y)
    model = pickle.loads(pickle.dumps(search.best_estimator_))
    assert np.array_equal(model.predict_proba(X), search.predict_proba(X))
    assert MdlTree(20).fit(X, Y).n_leaves_ > MdlTree().fit(X, Y).n_leaves_
    assert model.n_leaves_ == str(model.tree_).count("<=") + 1


def test_probabilities_follow_laplaces_rule_in_the_order_of_the_classes():
    labels = np.array([10, 9, 100])[Y]
    model = MdlTree().fit(X, labels)
    found = model.predict_proba(X)
    assert model.classes_.tolist() == [9, 10, 100]
    for leaf in np.unique(found, axis=0):
        here = labels[(found == leaf).all(axis=1)]
        counts = np.array([np.sum(here == each) for each in model.classes_])
        assert leaf == pytest.approx((counts + 1) / (len(here) + 3))
    assert np.array_equal(model.predict(X), model.classes_[found.argmax(axis=1)])


def test_a_weight_is_so_many_rows():
    frame = pd.DataFrame(X, columns=list("abcd"))
    weighted = MdlTree().fit(frame, Y, sample_weight=np.full(len(Y), 3))
    copied = MdlTree(copies=3).fit(frame, Y)
    assert (weighted.tree_, weighted.total_bits_) == (copied.tree_, copied.total_bits_)


def test_a_fit_keeps_no_rows_alive():
    def alive():
        gc.collect()
        return sum(isinstance(each, Subset) for each in gc.get_objects())

    caches.clear()
    before = alive()
    model = MdlTree().fit(X, Y)
    assert alive() <= before and model.exact_ is False


@pytest.mark.parametrize("copies", [0, 1.5, 1001, "2", None])
def test_bad_copies_are_a_value_error(copies):
    with pytest.raises(ValueError, match="copies must be"):
        MdlTree(copies).fit(X, Y)
