"""Seeded tables as frames and files, and scikit-learn's scores of predictions."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

INPUTS = ["a", "b"]


def patients(rows=150, classes=2, seed=0):
    """Two overlapping measurements, a ward that says nothing, and an outcome."""
    rng = np.random.default_rng(seed)
    y = rng.choice(classes, rows, p=np.arange(classes, 0, -1) / sum(range(classes + 1)))
    return pd.DataFrame(
        {
            "a": (y + rng.normal(size=rows)).round(5),
            "b": (rng.normal(size=rows) * (1 + 0.3 * y) - 0.5 * y).round(5),
            "ward": [f"w{i}" for i in rng.integers(9, size=rows)],
            "outcome": np.array(["well", "ill", "gone"])[y],
        }
    )


def heights(rows=60, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, rows).round(3)
    return pd.DataFrame({"x": x, "y": (3 + 2 * x + rng.normal(size=rows)).round(3)})


def written(frame, path):
    frame.to_csv(path, index=False)
    return path


def assert_scores(found, truth, probabilities, classes, answers=None):
    """Check our scores against scikit-learn's of (rows, classes) probabilities."""
    truth, classes, positive = np.asarray(truth), list(classes), found.get("positive", "ill")
    answers = np.array(classes)[probabilities.argmax(axis=1)] if answers is None else answers
    each = metrics.precision_recall_fscore_support(truth, answers, labels=[positive])
    expected = {
        "correct": (truth == answers).sum(),
        "accuracy": metrics.accuracy_score(truth, answers),
        "kappa": metrics.cohen_kappa_score(truth, answers),
        "precision": each[0][0],
        "recall": each[1][0],
        "f1": each[2][0],
        "auc": metrics.roc_auc_score(truth == positive, probabilities[:, classes.index(positive)]),
        "log_loss": metrics.log_loss(truth, probabilities),
    }
    assert {key: found[key] for key in expected} == pytest.approx(expected, abs=1e-5)
    if "confusion" in found:
        expected = metrics.confusion_matrix(truth, answers, labels=found["classes"])
        assert np.array_equal(found["confusion"], expected)
