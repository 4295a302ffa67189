"""Bayes' rule in fractions and in logarithms, against each other and against scipy."""

from fractions import Fraction as F

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from bayesgui.maths.bayes import discrete, exact
from bayesgui.maths.bayes.coin import Beta, log_binomial


def test_monty_hall():
    update = exact.Update(exact.proportions([1 / 3] * 3), (F(1, 2), F(1), F(0)))
    assert (update.joints, update.evidence) == ((F(1, 6), F(1, 3), 0), F(1, 2))
    assert update.posteriors == (F(1, 3), F(2, 3), 0)


def test_impossible_data_have_no_posterior():
    assert exact.Update((F(1), F(0)), (F(0), F(1))).posteriors is None
    update = discrete.update(np.array([1.0, 0.0]), np.eye(2), np.array([0, 1]))
    assert np.isnan(update.posteriors).all() and discrete.argmaxes(update.log_joints) == ()


@given(st.lists(st.integers(0, 2), max_size=500))
def test_cumulative_counts_are_those_of_each_prefix(codes):
    steps, counts = discrete.cumulative_counts(np.array(codes, np.intp), 3)
    assert (steps[0], steps[-1]) == (0, len(codes))
    assert counts.tolist() == [[codes[:step].count(code) for code in range(3)] for step in steps]


@given(st.integers(1, 50), st.integers(1, 50), st.integers(0, 200), st.integers(0, 200))
def test_the_evidence_is_beta_binomial(a, b, heads, tails):
    ours = Beta(F(a), F(b)).log_evidence(heads, tails) + log_binomial(heads, tails)
    assert ours == approx(stats.betabinom.logpmf(heads, heads + tails, a, b), abs=1e-9)
