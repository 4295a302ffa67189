"""The tree code against its worked training, Kraft's equality and a search of every tree."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesgui.data.samples import sample_table
from bayesgui.data.table import Table, categories, numbers
from bayesgui.datasets.dataset import prepare
from bayesgui.datasets.selection import Selection
from bayesgui.learners import tree as learner
from bayesgui.maths.mdl import frontiers, search
from bayesgui.maths.mdl.message import decode, encode
from bayesgui.maths.mdl.subsets import Attribute, Split, TrainingSet
from bayesgui.maths.mdl.trees import (
    Node,
    build,
    code_length,
    error_bits,
    false_kraft_sums,
    node_bits,
)
from bayesgui.topics.mdl import TOPIC
from bayesgui.topics.mdl.spec import MdlSpec, Question

TENNIS = sample_table("sample:tennis")
HUMIDITY = Question((), "Humidity")
FULL = (Question((), "Outlook"), Question((0,), "Humidity"), Question((2,), "Wind"))
ID3 = {
    "Outlook": {
        "Sunny": {"Humidity": {"High": "No", "Normal": "Yes"}},
        "Overcast": "Yes",
        "Rain": {"Wind": {"Weak": "Yes", "Strong": "No"}},
    }
}
seeds = st.integers(0, 10_000)


def tennis(*inputs):
    return learner.encode(prepare(TENNIS, Selection(inputs=inputs or None), learner.NEEDS))


@pytest.mark.parametrize(
    ("questions", "odds", "errors", "totals", "bits"),
    [
        (
            (),
            4,
            5,
            (16.874116854444512, 30.503587319072683, 70.63504016892728),
            "01010110100110100",
        ),
        (
            (HUMIDITY,),
            128,
            4,
            (20.874116854444512, 33.42558480707141, 70.31749051455049),
            "110000101000101011001",
        ),
        (
            FULL[:1],
            512,
            4,
            (22.874116854444512, 35.42558480707141, 72.31749051455049),
            "10000010101001101100100",
        ),
        (
            FULL[:2],
            12288,
            2,
            (23.999647736528374, 32.76451932726446, 58.26398351477672),
            "1001010001010100101010011",
        ),
        (
            FULL,
            294912,
            0,
            (22.07681559705083, 23.027905996569885, 24.319672120946993),
            "10010100010111001000000",
        ),
    ],
)
def test_worked_trees(questions, odds, errors, totals, bits):
    lengths = [
        TOPIC.solve(MdlSpec(mode="tree", questions=questions, copies=copies), TENNIS).model.length
        for copies in (1, 2, 5)
    ]
    assert (lengths[0].errors, 2 ** lengths[0].model_bits) == (errors, pytest.approx(odds, 1e-12))
    assert [each.total_bits for each in lengths] == pytest.approx(totals, abs=1e-9)
    assert TOPIC.solve(MdlSpec(mode="message", questions=questions), TENNIS).bits == bits


@pytest.mark.parametrize(
    ("copies", "tree", "total"),
    [
        (1, "Yes", 16.874116854444512),
        (2, ID3, 23.027905996569885),
        (3, ID3, 23.596189756144412),
        (5, ID3, 24.319672120946993),
    ],
)
def test_the_best_tree_for_playtennis(copies, tree, total):
    found = TOPIC.solve(MdlSpec(mode="tree", copies=copies), TENNIS)
    assert (found.model.exact, found.model.nested()) == (True, tree)
    assert (found.model.length.total_bits, found.raw_bits) == pytest.approx((total, 14 * copies))


def test_the_cheapest_models_by_errors():
    frontier = frontiers.exact_frontier(tennis().root)
    assert [2 ** frontier[errors][0] for errors in range(6)] == pytest.approx(
        [294912, 196608, 12288, 12288, 128, 4]
    )


def splits(subset):
    return [Split(each, int(cut)) for each in subset.available for cut in subset.cuts(each)]


def census(subset):
    """How many trees there are, and the sum of 2^-bits over them."""
    classes = subset.training.classes
    count, kraft = classes, classes * 2 ** -sum(node_bits(subset, None))
    for split in splits(subset):
        counts, sums = zip(*map(census, subset.branches(split)), strict=True)
        count += math.prod(counts)
        kraft += math.prod(sums) * 2 ** -sum(node_bits(subset, split))
    return count, kraft


def every_tree(subset, any_label=False):
    labels = range(subset.training.classes) if any_label else [int(subset.counts.argmax())]
    found = [Node(subset, label) for label in labels]
    for split in splits(subset):
        below = (every_tree(branch, any_label) for branch in subset.branches(split))
        found += [Node(subset, 0, split, children) for children in product(*below)]
    return found


def test_the_codes_are_complete_and_the_tempting_ones_are_not():
    assert census(tennis().root) == (457681802569058650, pytest.approx(1))
    for rows, classes in ((14, 2), (9, 4), (450, 3)):
        masses = (
            math.log2(math.comb(rows, k) * (classes - 1) ** k) - sum(error_bits(rows, k, classes))
            for k in range(rows + 1)
        )
        assert sum(2**mass for mass in masses) == pytest.approx(1)
    assert false_kraft_sums(14) == pytest.approx((15, 2.6271515563008694, 5.382029424383519))


def test_every_tree_on_two_attributes_has_its_own_message():
    root = tennis("Outlook", "Humidity").training.root()
    trees = every_tree(root, any_label=True)
    assert len(trees) == 318
    assert sum(2 ** -code_length(tree).model_bits for tree in trees) == pytest.approx(1)
    messages = sorted(map(encode, trees))
    assert not any(map(str.startswith, messages[1:], messages))
    assert all(np.array_equal(decode(bits, root).labels, root.training.labels) for bits in messages)


def random_training_set(rng, rows, *attributes):
    codes = np.array([rng.integers(each.size, size=rows) for each in attributes])
    classes = int(rng.integers(2, 5))
    labels = (codes[0] + (codes[-1] > 0) + (rng.random(rows) < 0.15)) % classes
    return TrainingSet(attributes, codes, labels, classes)


@given(seeds, st.booleans(), st.sampled_from([1, 4, 30]))
def test_the_exact_search_beats_every_tree_with_thresholds_and_gaps(seed, has_missing, copies):
    training = random_training_set(
        np.random.default_rng(seed), 14, Attribute(3, True, has_missing), Attribute(2)
    )
    root = training.merged().root()
    exact = frontiers.exact_frontier(root)
    found = search.best_tree(root, copies, exact)
    least = min(code_length(tree, copies).total_bits for tree in every_tree(training.root()))
    assert exact and code_length(found, copies).total_bits == pytest.approx(least)
    assert census(training.root())[1] == pytest.approx(1)


@given(seeds)
def test_random_trees_decode_without_the_labels(seed):
    rng = np.random.default_rng(seed)
    training = random_training_set(
        rng, 60, Attribute(20, True, True), Attribute(3, has_missing=True), Attribute(5, True)
    )

    def choose(path, subset):
        options = splits(subset)
        return (
            options[rng.integers(len(options))]
            if options and rng.random() > len(path) / 4
            else None
        )

    tree = build(training.root(), choose)
    bits = encode(tree)
    decoded = decode(bits + "0110", replace(training, labels=0 * training.labels).root())
    assert np.array_equal(decoded.labels, training.labels)
    assert "".join(field.bits for field in decoded.fields) == bits
    assert sum(math.log2(field.choices) for field in decoded.fields) == pytest.approx(
        code_length(tree).total_bits
    )


@pytest.mark.parametrize("seed", range(4))
def test_keeping_only_the_hull_loses_no_pruning(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    training = random_training_set(rng, 600, Attribute(12, True), Attribute(90, True), Attribute(3))
    found = search.best_tree(training.root(), 2, None)
    monkeypatch.setattr(frontiers, "_SMALL_FRONTIER", 10**6)
    whole = search.best_tree(training.root(), 2, None)
    assert frontiers.exact_frontier(training.root()) is None
    assert code_length(found, 2).total_bits == pytest.approx(code_length(whole, 2).total_bits)


def test_growing_and_pruning_finds_a_planted_tree_and_nothing_in_noise():
    rng = np.random.default_rng(0)
    a, b, c = rng.random((3, 20_000))
    a[:500] = np.nan
    truth = np.isnan(a) | ((a > 0.3) & (b <= 0.6))

    def best(labels):
        columns = (
            numbers("a", a),
            numbers("b", b),
            numbers("c", c),
            categories("y", map(str, labels), "label"),
        )
        return TOPIC.solve(MdlSpec(mode="tree"), Table("planted", columns))

    found = best(truth)
    assert (found.model.exact, found.model.length.errors) == (
        False,
        0,
    ) and "pruning" in found.working.title
    assert len(found.boxes) <= 9 and "missing" in [box.answer for box in found.boxes]
    assert found.model.length.thresholds > 20
    assert len(best(rng.random(20_000) < 0.5).boxes) == 1
