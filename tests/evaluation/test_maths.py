"""Folds, scores, curves and decisions, against scikit-learn and against brute force."""

import numpy as np
import pytest
from scipy.special import log_softmax
from sklearn import metrics
from sklearn.calibration import calibration_curve

from bayesgui.evaluation import costs
from bayesgui.learners.costs import matrix
from bayesgui.maths import decisions
from bayesgui.maths.evaluation import curves, folds
from bayesgui.maths.evaluation.confusion import confusion
from bayesgui.maths.evaluation.errors import errors

RNG = np.random.default_rng


def test_folds_are_even_in_size_and_mix_and_keep_groups_whole():
    labels, ids = RNG(0).integers(3, size=203), np.arange(203) % 41
    dealt = folds.stratified(labels, 10, RNG(0))
    assert all(np.ptp(np.bincount(dealt[at])) <= 1 for at in (labels >= 0, labels == 1))
    assert (dealt != folds.stratified(labels, 10, RNG(1))).any()
    dealt = folds.grouped(labels, ids, 10, RNG(0))
    assert len(set(zip(ids, dealt, strict=True))) == 41 and len(set(dealt)) == 10


def test_scores_of_a_confusion_matrix_with_a_class_never_predicted():
    truth, chosen = RNG(0).integers(4, size=300), RNG(1).integers(-1, 3, size=300)
    found = confusion(truth, chosen, 4)
    expected = metrics.precision_recall_fscore_support(
        truth, chosen, labels=range(4), zero_division=np.nan
    )
    np.testing.assert_allclose([found.precision, found.recall, found.f1], expected[:3])
    assert found.kappa == pytest.approx(metrics.cohen_kappa_score(truth, chosen))


def test_curves_with_ties():
    chances = RNG(0).random(3000).round(2) * 0.998 + 0.0007
    positive = RNG(1).random(3000) < chances
    roc, bins = curves.roc(chances, positive), curves.calibration(chances, positive)
    assert roc.area == pytest.approx(metrics.roc_auc_score(positive, chances))
    assert np.trapezoid(roc.true_positive_rate, roc.false_positive_rate) == pytest.approx(
        roc.area, abs=1e-3
    )
    expected = calibration_curve(positive, chances, n_bins=10)
    np.testing.assert_allclose([bins.observed, bins.predicted], expected)


def test_log_odds_rank_rows_whose_probabilities_round_to_one():
    scores = np.array([[0, 0, 0], [900.0, 901, -5], [-np.inf, 1, -5]])
    odds = curves.log_odds(log_softmax(scores, axis=0), 1)
    np.testing.assert_allclose(odds, [900, 901 - np.logaddexp(0, 1), -5 - np.logaddexp(0, -5)])


def test_the_cheapest_class_has_the_least_expected_cost():
    chances, table = RNG(0).dirichlet([1] * 4, 500).T, RNG(1).normal(size=(4, 4))
    expected = [min(range(4), key=lambda a: row @ table[:, a]) for row in chances.T]
    assert decisions.cheapest(chances, table).tolist() == expected
    slight = np.array([[1, 1, np.nan], [1e-40, 1e-60, np.nan]])
    assert decisions.cheapest(slight, np.array([[0, 1], [1e50, 0]])).tolist() == [1, 0, -1]


@pytest.mark.parametrize("positive", [0, 1])
def test_a_dragged_threshold_gives_every_point_of_the_curve(positive):
    odds = RNG(0).normal(size=60) * 30
    truth = RNG(1).normal(size=60) * 30 < odds
    roc = curves.roc(odds, truth)
    chances = np.exp(log_softmax([0 * odds, odds], axis=0))[:: 1 if positive else -1]
    for point in zip(roc.false_positive_rate, roc.true_positive_rate, strict=True):
        table = matrix(costs.between("ab", positive, *roc.thresholds_near(*point)), "ab")
        called = decisions.cheapest(chances, table) == positive
        assert (called[~truth].mean(), called[truth].mean()) == pytest.approx(point)


def test_errors_survive_a_wild_prediction():
    found = errors(np.array([1.0, 2.0]), np.array([1.0, 1e200]))
    assert (found.rmse, found.mae) == pytest.approx((1e200 / 2**0.5, 5e199))
