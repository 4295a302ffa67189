"""Tables to fit, and scikit-learn as an oracle."""

import numpy as np
from msgspec.structs import replace
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from bayesgui.data.samples import sample_table
from bayesgui.data.table import Table, numbers
from bayesgui.topics.cross_entropy import TOPIC
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec


def example(spec, **changes):
    return TOPIC.solve(replace(spec, **changes), sample_table(spec.table))


def as_table(x, y):
    columns = (numbers(f"x{i}", values) for i, values in enumerate(x))
    return Table("t", (*columns, numbers("y", y, "label")))


def fitted(x, y, **fields):
    return TOPIC.solve(CrossEntropySpec(mode="map", **fields), as_table(x, y))


def drawn(seed, rows, columns):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(columns, columns)) @ rng.normal(size=(columns, rows)) / columns**0.5
    return x, rng.random(rows) < expit(rng.normal(size=columns) @ x / columns**0.5 + 0.5)


def oracle(x, y, strength=np.inf):
    peer = LogisticRegression(C=strength, solver="newton-cholesky", tol=1e-12).fit(x.T, y)
    return np.append(peer.intercept_, peer.coef_)
