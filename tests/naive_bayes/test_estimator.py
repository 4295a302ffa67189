"""The estimator against scikit-learn's, and inside scikit-learn's tools."""

import doctest
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import naive_bayes
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import bayesgui
from bayesgui import NaiveBayes
from bayesgui.api import naive_bayes as module
from bayesgui.data.writing import write_csv
from tests.naive_bayes.tables import mixed

pytestmark = pytest.mark.filterwarnings("ignore::bayesgui.errors.NoticeWarning")
close = np.testing.assert_allclose


def drawn():
    rng = np.random.default_rng(0)
    codes = rng.integers(3, size=150)
    return rng.normal(size=(150, 4)) + codes[:, None], np.array(["z", "a", "m"])[codes]


def test_the_example_in_its_docstring():
    assert doctest.testmod(module) == (0, 6)


def test_its_gaussians_are_scikit_learns():
    x, y = drawn()
    ours = NaiveBayes(priors={"z": 5, "a": 2, "m": 3}).fit(x, y)
    theirs = naive_bayes.GaussianNB(priors=[0.2, 0.3, 0.5], var_smoothing=0).fit(x, y)
    assert ours.classes_.tolist() == theirs.classes_.tolist()
    for name in ("class_count_", "class_prior_", "theta_", "var_"):
        close(getattr(ours, name), getattr(theirs, name))
    close(ours.predict_proba(x), theirs.predict_proba(x))


def test_flags_and_words_are_counted_as_scikit_learn_counts_them():
    x, y = drawn()
    flags = pd.DataFrame((x > 1).astype(int), columns=list("pqrs"))
    ours, theirs = NaiveBayes().fit(flags, y), naive_bayes.CategoricalNB().fit(flags, y)
    assert ours.categories_["q"] == ["0", "1"] and ours.theta_.shape == (3, 0)
    close(ours.category_count_["q"], theirs.category_count_[1])
    close(ours.feature_log_prob_["q"], theirs.feature_log_prob_[1])
    close(ours.predict_proba(flags), theirs.predict_proba(flags))

    texts = [" ".join(f"word{value:.0f}" for value in abs(3 * row)) + " and so on" for row in x]
    ours, words = NaiveBayes().fit(pd.DataFrame({"t": texts}), y), CountVectorizer().fit(texts)
    theirs = naive_bayes.MultinomialNB().fit(words.transform(texts), y)
    order = [words.vocabulary_[word] for word in ours.categories_["t"]]
    close(ours.feature_log_prob_["t"], theirs.feature_log_prob_[:, order])


def test_it_works_in_scikit_learns_tools_and_pickles():
    x, y = drawn()
    theirs = cross_val_score(naive_bayes.GaussianNB(var_smoothing=0), x, y)
    close(cross_val_score(make_pipeline(StandardScaler(), NaiveBayes()), x, y), theirs)
    search = GridSearchCV(NaiveBayes(), {"priors": ["data", "uniform"]}).fit(x, y)
    close(search.cv_results_["mean_test_score"][0], theirs.mean())
    assert repr(clone(NaiveBayes("m", 2))) == "NaiveBayes(smoothing='m', m=2)"
    close(
        pickle.loads(pickle.dumps(search.best_estimator_)).predict_proba(x), search.predict_proba(x)
    )


def test_the_command_a_document_and_the_estimator_agree(command, tmp_path):
    path, document = tmp_path / "mixed.csv", tmp_path / "a.bayes"
    write_csv(mixed(1), path)
    flags = "--label", "y", "--kind", "t=text", "--priors", "k0=1,k1=1,k2=2", "--save", document
    found = json.loads(command("naive-bayes", path, *flags, "--predict", path, "--json")[1])
    expected = np.array(found["probabilities"])[:, np.argsort(found["classes"])]
    frame, loaded = bayesgui.read(path, kinds={"t": "text"}), bayesgui.load(document)
    assert loaded.priors == pytest.approx({"k0": 0.25, "k1": 0.25, "k2": 0.5})
    for model in (loaded, clone(loaded).fit(frame, "y"), pickle.loads(pickle.dumps(loaded))):
        close(model.predict_proba(frame), expected)


@pytest.mark.parametrize(
    "parameters",
    [{"smoothing": 1}, {"m": 0}, {"text": "words"}, {"priors": [1, 1, 1]}, {"priors": {"a": 1}}],
)
def test_bad_parameters_are_value_errors(parameters):
    with pytest.raises(ValueError, match=f"(?i)^{next(iter(parameters))} must"):
        NaiveBayes(**parameters).fit(*drawn())
