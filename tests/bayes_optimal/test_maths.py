"""The three rules against enumeration, and the Gibbs bound."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesgui.maths.bayes_optimal.concepts import compare, learning_curves
from bayesgui.maths.bayes_optimal.rules import BAYES, GIBBS, Ensemble, tight_bound
from bayesgui.maths.version_space.posterior import Posterior
from bayesgui.maths.version_space.spaces import Conjunctions
from tests.version_space import oracle

SEEDS = st.integers(0, 10**6)


def test_the_bound_on_every_distribution_in_twentieths():
    ratios = []
    for labels in range(2, 6):
        for bars in combinations(range(19 + labels), labels - 1):
            shares = (np.diff([-1, *bars, 19 + labels]) - 1) / 20
            errors = Ensemble(shares, shares, np.eye(labels)[None], np.ones(labels)).errors
            assert (
                errors[BAYES] - 1e-12 <= errors[GIBBS] <= tight_bound(errors[BAYES], labels) + 1e-12
            )
            ratios.append(errors[GIBBS] / errors[BAYES] if errors[BAYES] else 0)
    assert (len(ratios), max(ratios)) == (12649, pytest.approx(1.9))


@given(SEEDS, st.integers(1, 6), st.integers(2, 5), st.integers(1, 3))
def test_the_bound_holds_for_unsure_hypotheses(seed, hypotheses, labels, instances):
    rng = np.random.default_rng(seed)
    posterior = rng.dirichlet(np.ones(hypotheses))
    says = rng.dirichlet(np.full(labels, 0.3), (instances, hypotheses))
    ensemble = Ensemble(posterior, posterior, says, np.ones(labels))
    errors = ensemble.errors
    pairs = product(range(hypotheses), repeat=2)
    agree = sum(posterior[a] * posterior[b] * (says[:, a] * says[:, b]).sum() for a, b in pairs)
    assert errors[GIBBS] == pytest.approx(1 - agree / instances)
    assert errors[BAYES] <= errors.min() + 1e-12
    assert errors[GIBBS] <= tight_bound(errors[BAYES], labels) + 1e-12
    assert ensemble.simulate(10_000, rng)[:, -1] == pytest.approx(errors, abs=0.025)


def _says(shape):
    every = oracle.hypotheses(shape)
    return np.array([[oracle.covers(h, x) for x in oracle.instances(shape)] for h in every])


@given(SEEDS)
def test_errors_over_a_space_match_enumeration(seed):
    says = _says((2, 3, 2))
    posterior = np.random.default_rng(seed).dirichlet(np.full(len(says), 0.1))
    errors = compare(Posterior(Conjunctions((2, 3, 2)), posterior), "random").errors
    each = (says[:, None] != says).mean(axis=2) @ posterior
    vote = (says != (posterior @ says > 0.5)).mean(axis=1) @ posterior
    assert errors == pytest.approx([each[posterior.argmax()], vote, each @ posterior])
    assert errors[GIBBS] <= 2 * errors[BAYES] + 1e-12


@pytest.mark.parametrize("noise", [0, 0.2])
def test_learning_curves_match_the_exact_average_over_targets(noise):
    says, expected = _says((2, 2)), np.zeros(2)
    for asked, labels in product(product(range(4), repeat=2), product([False, True], repeat=2)):
        joint = np.where(says[:, asked] == labels, 1 - noise, noise).prod(axis=1) / len(says) / 16
        if joint.any():
            p = joint @ says / joint.sum()
            expected += joint.sum() * np.mean([np.minimum(p, 1 - p), 2 * p * (1 - p)], axis=1)
    rng, prior = np.random.default_rng(0), np.full(len(says), 1 / len(says))
    runs = [
        learning_curves(Conjunctions((2, 2)), prior, noise, "random", 2, rng) for _ in range(20)
    ]
    assert np.mean([run.errors[1:, 2] for run in runs], axis=0) == pytest.approx(
        expected, abs=0.006
    )
    assert all(np.all(run.errors[GIBBS] <= 2 * run.errors[BAYES] + 1e-12) for run in runs)
