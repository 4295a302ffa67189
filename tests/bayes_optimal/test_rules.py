"""Worked cases with independently computed answers, and the Gibbs bound."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bayesgui.data.samples import sample_table
from bayesgui.errors import InputError
from bayesgui.maths.bayes_optimal.concepts import compare, learning_curves
from bayesgui.maths.bayes_optimal.rules import BAYES, GIBBS, MAP, Contest, tight_bound
from bayesgui.maths.version_space.belief import Belief
from bayesgui.maths.version_space.spaces import Conjunctions
from bayesgui.protocol.topic import END, NO_TABLE
from bayesgui.topics.bayes_optimal import TOPIC, presets
from bayesgui.topics.bayes_optimal.spec import NO, YES, voter
from tests.version_space import oracle

SPECS = {preset.title: preset.spec for preset in TOPIC.presets}
SPECS["A fixed target"] = replace(
    presets.WRONG_PRIOR,
    voters=(voter(0.4, YES, nature=0), voter(0.3, NO, nature=1), voter(0.3, NO, nature=0)),
)
SPECS["Drawing the label"] = replace(SPECS["An unsure hypothesis"], likeliest=False)
SEEDS = st.integers(0, 10**6)


@pytest.mark.parametrize(
    ("title", "votes", "answers", "errors", "ratio"),
    [
        ("The best hypothesis loses", [0.4, 0.6], (YES, NO), [0.6, 0.4, 0.48], 1.2),
        ("Three labels", [0.4, 0.3, 0.3], ("A", "A"), [0.6, 0.6, 0.66], 1.1),
        ("The bound is nearly tight", [0.99, 0.01], (YES, YES), [0.01, 0.01, 0.0198], 1.98),
        ("Nature has another prior", [0.4, 0.6], (YES, NO), [0.95, 0.05, 0.41], 8.2),
        ("A fixed target", [0.4, 0.6], (YES, NO), [1, 0, 0.4], np.inf),
        ("MAP has no bound", [0.02, 0.98], (YES, NO), [0.98, 0.02, 0.0392], 1.96),
        ("Drawing the label", [0.051, 0.949], (NO, NO), [0.051, 0.051, 0.096798], 1.898),
        ("An unsure hypothesis", [0.051, 0.949], (NO, NO), [0.051, 0.051, 0.1408], 704 / 255),
        ("Unequal costs", [0.4, 0.6], (YES, YES), [0.6, 0.6, 2.64], 4.4),
        ("A vote outside H", [2 / 3, 1 / 3], ("tie", "+, +, +"), [4 / 9, 1 / 3, 4 / 9], 4 / 3),
    ],
)
def test_worked_cases(title, votes, answers, errors, ratio):
    result = TOPIC.solve(replace(SPECS[title], step=END), NO_TABLE)
    assert result.contest.votes[0] == pytest.approx(votes)
    assert (result.answer(MAP), result.answer(BAYES)) == answers
    assert result.contest.errors == pytest.approx(errors, abs=0, rel=1e-10)
    assert result.ratios[GIBBS] == pytest.approx(ratio)
    assert result.simulated == pytest.approx(errors, abs=0.02 * result.contest.costs.max())
    assert any(notice.warning for notice in result.notices) == (ratio > 2)
    assert result.contest.outside == (title == "A vote outside H")


def test_the_bound_on_every_distribution_in_twentieths():
    ratios = []
    for labels in range(2, 6):
        for bars in combinations(range(19 + labels), labels - 1):
            shares = (np.diff([-1, *bars, 19 + labels]) - 1) / 20
            errors = Contest(shares, shares, np.eye(labels)[None], np.ones(labels)).errors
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
    contest = Contest(posterior, posterior, says, np.ones(labels))
    errors = contest.errors
    pairs = product(range(hypotheses), repeat=2)
    agree = sum(posterior[a] * posterior[b] * (says[:, a] * says[:, b]).sum() for a, b in pairs)
    assert errors[GIBBS] == pytest.approx(1 - agree / instances)
    assert errors[BAYES] <= errors.min() + 1e-12
    assert errors[GIBBS] <= tight_bound(errors[BAYES], labels) + 1e-12
    assert contest.simulate(10_000, rng)[:, -1] == pytest.approx(errors, abs=0.025)


def test_the_seed_decides_the_simulation():
    first, again, other = (
        TOPIC.solve(replace(presets.SIMULATED, seed=seed), NO_TABLE).running for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_weights_that_are_all_zero_are_refused():
    with pytest.raises(InputError, match="Every posterior is zero"):
        TOPIC.solve(replace(presets.OPENING, voters=(voter(0, YES),)), NO_TABLE)


@pytest.mark.parametrize(
    ("ties", "error"), [("specific", 1 / 6), ("general", 1 / 3), ("random", 2 / 9)]
)
def test_enjoysport(ties, error):
    found = TOPIC.solve(replace(presets.SPORT, ties=ties), sample_table("sample:enjoysport"))
    assert found.comparison.errors == pytest.approx([error, 1 / 6, 2 / 9])
    assert sorted(found.comparison.tied) == pytest.approx(
        [1 / 6, 1 / 6, 7 / 36, 2 / 9, 1 / 4, 1 / 3]
    )


def _says(shape):
    every = oracle.hypotheses(shape)
    return np.array([[oracle.covers(h, x) for x in oracle.instances(shape)] for h in every])


@given(SEEDS)
def test_errors_over_a_space_match_enumeration(seed):
    says = _says((2, 3, 2))
    posterior = np.random.default_rng(seed).dirichlet(np.full(len(says), 0.1))
    errors = compare(Belief(Conjunctions((2, 3, 2)), posterior), "random").errors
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
