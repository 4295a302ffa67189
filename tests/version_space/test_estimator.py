"""The classifier that `load` gives can also be fitted afresh."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

from bayesgui.api.concept import VersionSpace

X = np.random.default_rng(0).integers(2, size=(90, 4))
Y = X[:, 0] & X[:, 2]


def test_it_learns_a_conjunction_in_scikit_learn():
    model = pickle.loads(pickle.dumps(clone(VersionSpace()).fit(X, Y)))
    assert model.size_ == 1 and np.array_equal(model.predict(X), Y)
    assert cross_val_score(make_pipeline(VersionSpace()), X, Y, cv=3).tolist() == [1, 1, 1]
    assert GridSearchCV(VersionSpace(), {"noise": [0, 0.1]}, cv=3).fit(X, Y).best_score_ == 1


def test_no_conjunction_and_too_much_noise_are_value_errors():
    with pytest.raises(ValueError, match="empty"):
        VersionSpace(positive=0).fit(X, Y)
    with pytest.raises(ValueError, match="noise"):
        VersionSpace(noise=0.7).fit(X, Y)
