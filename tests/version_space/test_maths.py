"""The maths against enumeration, and its limits."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesgui.errors import InputError
from bayesgui.maths.version_space import boundaries, elimination, subsets
from bayesgui.maths.version_space.posterior import Mistakes
from bayesgui.protocol.topic import END, NO_TABLE
from bayesgui.topics.version_space import TOPIC, edits
from bayesgui.topics.version_space.spec import VersionSpaceSpec
from tests.version_space import oracle


@st.composite
def training_sets(draw):
    """Labelled by a conjunction, with flipped labels, blanks, and often the negatives first."""
    shape = tuple(draw(st.lists(st.integers(2, 3), min_size=1, max_size=4)))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    target = tuple(int(rng.integers(width)) if rng.random() < 0.4 else -1 for width in shape)
    drawn = [tuple(rng.integers(shape).tolist()) for _ in range(draw(st.integers(1, 9)))]
    rows = [(x, oracle.covers(target, x) != (rng.random() < 0.1)) for x in drawn]
    blank = draw(st.sampled_from([0, 0.15, 0.5])), draw(st.sampled_from([0, 0.15]))
    rows = [(tuple(-1 if rng.random() < blank[not y] else v for v in x), y) for x, y in rows]
    return shape, sorted(rows, key=lambda row: row[1]) if draw(st.booleans()) else rows


@settings(max_examples=150)
@given(training_sets())
def test_sizes_boundaries_and_votes_match_enumeration(drawn):
    shape, rows = drawn
    examples = oracle.as_examples(shape, rows)
    counted = elimination.counted_sizes(examples)
    listed = elimination.listed_sizes(elimination.removals(examples), len(rows))
    assert (counted.steps, counted.sizes) == (listed.steps, listed.sizes)
    for step in range(len(rows) + 1):
        members = oracle.consistent(shape, rows[:step])
        assert counted.at(step) == len(members)
        if not members:
            positives, negatives = boundaries.conflict(examples.take(slice(step)))
            clash = [rows[index] for index in (*positives, *negatives)]
            assert not oracle.consistent(shape, clash)
            assert all(
                oracle.consistent(shape, clash[:i] + clash[i + 1 :]) for i in range(len(clash))
            )
            break
        informative = examples.take(counted.informative(step))
        specific, general = oracle.boundaries(shape, members)
        found = boundaries.general(informative, 1000)
        least = boundaries.specific(informative, 1000)
        assert (set(least.members), least.count) == (specific, len(specific))
        assert all(boundaries.first_mistake(informative, h) == (None, 0) for h in members)
        assert (set(found.members), found.count) == (general, len(general))
        votes = {x: sum(oracle.covers(h, x) for h in members) for x in oracle.instances(shape)}
        assert all(boundaries.yes_votes(informative, x) == votes[x] for x in list(votes)[::5])
        if informative.generalisations:
            levels, links = boundaries.lattice(informative, 1000)
            nodes = [h for level in levels for h in level]
            assert sorted(nodes) == sorted(members)
            assert all(np.not_equal(nodes[a], nodes[b]).sum() == 1 for a, b in links)
            lean = {x: abs(2 * yes - len(members)) for x, yes in votes.items()}
            if not informative.generalisations[-1].open:
                assert lean[boundaries.best_query(informative)] == min(lean.values())


@given(training_sets(), st.floats(0.001, 0.5))
def test_the_soft_posterior_matches_bayes_rule(drawn, noise):
    shape, rows = drawn
    examples, every = oracle.as_examples(shape, rows), oracle.hypotheses(shape)
    found = Mistakes(examples.space, elimination.mistakes(examples), len(rows), noise)
    joint = np.array(
        [
            np.prod([1 - noise if oracle.fits(shape, h, x, d) else noise for x, d in rows])
            for h in every
        ]
    )
    says = np.array([[oracle.covers(h, x) for x in oracle.instances(shape)] for h in every])
    assert [examples.space.hypothesis(i) for i in range(len(every))] == every
    assert found.posterior.weights / found.posterior.total == pytest.approx(joint / joint.sum())
    assert found.posterior.predictive == pytest.approx(joint @ says / joint.sum())
    assert np.exp(found.log_evidence) == pytest.approx(joint.mean())


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.booleans()), max_size=6))
def test_rectangles_match_enumeration(points):
    spec = VersionSpaceSpec(mode="rectangles", grid=3, points=tuple(points), step=END)
    result = TOPIC.solve(spec, NO_TABLE)
    cells = {
        (a, b, c, d): set(product(range(a, b + 1), range(c, d + 1)))
        for a, b, c, d in product(range(4), repeat=4)
        if a <= b and c <= d
    }

    def fitting(some):
        return [h for h in cells if all(((x, y) in cells[h]) == label for x, y, label in some)]

    members = fitting(points)
    assert result.sizes.at(len(points)) == len(members)
    assert set(result.general) == {
        h for h in members if not any(cells[g] > cells[h] for g in members)
    }
    votes = [sum(at in cells[h] for h in members) for at in product(range(4), repeat=2)]
    assert result.posterior.votes.tolist() == votes
    assert bool(result.conflict) == (not members)
    assert not result.conflict or not fitting([points[index] for index in result.conflict])


def test_a_space_too_large_to_list_is_counted_exactly():
    rng = np.random.default_rng(0)
    codes = rng.integers(2, size=(60, 16))
    codes[:3, 0], codes[5::20, :3] = 0, 1
    labels = codes[:, :3].all(axis=1)
    first = int(labels.argmax())
    table = oracle.as_table(codes, labels, 2)
    result = TOPIC.solve(VersionSpaceSpec(step=END), table)
    assert result.posterior is None and first > 0
    masks, alive = (codes == codes[first]) @ (1 << np.arange(16)), np.arange(1 << 16)
    for index, (mask, label) in enumerate(zip(masks, labels, strict=True)):
        alive = alive[(alive & mask == alive) == label]
        assert index < first or result.sizes.at(index + 1) == len(alive)
    assert result.sizes.at(1) == 3**16 + 1 - 2**16


@given(training_sets(), st.integers(1, 12))
def test_inclusion_and_exclusion_is_right_as_far_as_it_goes(drawn, budget):
    shape, rows = drawn
    examples = oracle.as_examples(shape, sorted(rows, key=lambda row: not row[1])[:1] + rows)
    exact = elimination.counted_sizes(examples)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subsets, "MOST_GROUPS", 0)
        whole = elimination.counted_sizes(examples)
        patch.setattr(subsets, "_MOST_TERMS", budget)
        partial = elimination.counted_sizes(examples)
    for step in range(len(examples) + 1):
        assert partial.at(step) in (exact.at(step), None)
        assert whole.at(step) == exact.at(step) or not examples.generalisations


@given(training_sets())
def test_candidate_elimination_finds_the_same_g_as_the_table(drawn):
    shape, rows = drawn
    if members := oracle.consistent(shape, rows):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(subsets, "MOST_GROUPS", 0)
            found = boundaries.general(oracle.as_examples(shape, rows), 1000)
        assert set(found.members) == oracle.boundaries(shape, members)[1]


def test_many_attributes_and_few_negatives_are_counted_in_whole_numbers():
    codes = np.zeros((3, 50), int)
    codes[1, :20] = codes[2, 20:] = 1
    result = TOPIC.solve(VersionSpaceSpec(step=END), oracle.as_table(codes, [1, 0, 0], 2))
    assert result.sizes.sizes == [3**50 + 1, 2**50, (2**20 - 1) * 2**30, (2**20 - 1) * (2**30 - 1)]
    assert result.boundaries.general.count == 20 * 30


def test_past_the_limits_it_says_what_it_cannot_do_and_recovers():
    rng = np.random.default_rng(1)
    codes = rng.integers(2, size=(404, 50))
    codes[:, 0] = labels = np.arange(404) >= 400
    table = oracle.as_table(codes, labels, 2)
    for step, words in ((400, "until there is a positive"), (401, "S is still exact")):
        result = TOPIC.solve(VersionSpaceSpec(step=step), table)
        assert result.size is None and result.vote.summary == "not counted"
        assert words in result.notices[0].text
        with pytest.raises(InputError, match="Step on first"):
            edits.with_best_query(result.spec, table)
    assert TOPIC.solve(VersionSpaceSpec(step=END), table).size > 0
    with pytest.raises(InputError, match="the limit is 500,000"):
        TOPIC.solve(VersionSpaceSpec(noise=0.1), table)
    with pytest.raises(InputError, match="the limit is 52"):
        TOPIC.solve(VersionSpaceSpec(), oracle.as_table(np.eye(53, dtype=int), [1] * 53, 2))


def test_many_noisy_examples_do_not_underflow():
    rng = np.random.default_rng(2)
    codes = rng.integers(3, size=(50_000, 4))
    labels = (codes[:, 1] == 2) ^ (rng.random(len(codes)) < 0.2)
    result = TOPIC.solve(VersionSpaceSpec(step=END, noise=0.2), oracle.as_table(codes, labels, 3))
    assert result.examples.space.hypothesis(result.posterior.weights.argmax()) == (-1, 2, -1, -1)
    assert result.mistakes.highest == pytest.approx(1)


@given(training_sets(), st.booleans())
def test_predictions_match_enumeration_whether_or_not_the_space_is_listed(drawn, listed):
    """A blank, coded -1, is any of the three values alike; a fourth satisfies only "?"."""
    shape, rows = drawn
    shape = (3,) * len(shape)
    rows = [((0,) * len(shape), rows[0][1]), *rows]  # a column of blanks alone is left out
    if members := oracle.consistent(shape, rows):
        table = oracle.as_table(np.array([x for x, _ in rows]), [label for _, label in rows], 3)
        asked = list(product(range(-1, 4), repeat=len(shape)))[::7]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("bayesgui.learners.concept.MOST_LISTED", 10**6 if listed else 0)
            model = TOPIC.solve(VersionSpaceSpec(step=END), table).fitted()
        found = model.apply(oracle.as_table(np.array(asked), [0] * len(asked), 4))
        votes = [
            np.mean([oracle.covers(h, x) for h in members for x in oracle.fillings(shape, a)])
            for a in asked
        ]
        assert (model.weights is not None) == listed
        assert found.probabilities[1] == pytest.approx(votes)
