"""The search among too many trees, against planted trees and the search of them all."""

import numpy as np
import pytest

from bayesgui import progress
from bayesgui.data.table import Table, coded, numbers
from bayesgui.datasets.dataset import prepare
from bayesgui.datasets.selection import Selection
from bayesgui.learners import tree as learner
from bayesgui.learners.tree import GivenSplit, Options
from bayesgui.maths.mdl import frontiers, search
from bayesgui.maths.mdl.message import decode, encode
from bayesgui.maths.mdl.subsets import Attribute, TrainingSet
from bayesgui.maths.mdl.trees import code_length


def dataset(values, labels, make=numbers):
    columns = [make(f"c{i}", each) for i, each in enumerate(values)]
    table = Table("t", (*columns, coded("y", labels, "pq", "label")))
    return prepare(table, Selection(), learner.NEEDS)


def as_short_as_planted(data, *splits):
    found = learner.fit(data, Options()).model
    planted = learner.fit(data, Options(splits=tuple(GivenSplit(*each) for each in splits))).model
    assert found.exact is False and found.length.total_bits < planted.length.total_bits + 1
    return found


@pytest.mark.parametrize(
    ("rows", "columns", "noise", "at"),
    [(150, 6, 0, 0), (500, 30, 0.1, 0), (500, 6, 0.1, 0.3), (3000, 8, 0.3, 0), (30_000, 6, 0.1, 0)],
)
def test_xor_of_numbers_is_found_among_other_columns_and_noise(rows, columns, noise, at):
    rng = np.random.default_rng(rows)
    values = rng.normal(size=(columns, rows))
    labels = (values[2] > at) ^ (values[5] > 0) ^ (rng.random(rows) < noise)
    planted = ((), "c2", at), ((0,), "c5", 0), ((1,), "c5", 0)
    assert as_short_as_planted(dataset(values, labels), *planted).root.leaves == 4


def test_xor_of_categories_is_found_among_twenty():
    rng = np.random.default_rng(0)
    values = rng.integers(2, size=(20, 400))
    labels = values[3] ^ values[9] ^ (rng.random(400) < 0.1)
    data = dataset(values, labels, lambda name, codes: coded(name, codes, "ab"))
    assert (
        as_short_as_planted(data, ((), "c3", 0), ((0,), "c9", 0), ((1,), "c9", 0)).root.leaves == 4
    )


def test_xor_is_found_below_another_split_and_beside_missing_cells():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(6, 1500))
    labels = (values[0] > 0) & ((values[1] > 0) ^ (values[2] > 0))
    values[[1, 4], rng.integers(1500, size=(30, 2))] = np.nan
    planted = ((), "c0", 0), ((1,), "c1", 0), ((1, 0), "c2", 0), ((1, 1), "c2", 0)
    as_short_as_planted(dataset(values, labels), *planted)


def test_it_is_within_a_bit_on_average_of_the_best_of_all_trees():
    gaps = []
    for seed in range(30):
        rng = np.random.default_rng(seed)
        attributes = Attribute(5, True, seed % 2 == 0), Attribute(4, True), Attribute(3)
        a, b, c = codes = np.array([rng.integers(each.size, size=120) for each in attributes])
        rule = [(a > 1) ^ (b > 1), (a > 2) + c * (b > 1), (a + b > 3) ^ (c == 0)][seed % 3]
        classes = int(rng.integers(2, 4))
        labels = (1 * rule + (rng.random(120) < 0.1)) % classes
        root = TrainingSet(attributes, codes, labels, classes).root()
        exact = frontiers.exact_frontier(root)
        found, best = (search.best_tree(root, 1, each) for each in (None, exact))
        assert exact and np.array_equal(decode(encode(found), root).labels, labels)
        gaps.append(code_length(found).total_bits - code_length(best).total_bits)
    assert min(gaps) > -1e-9 and np.mean(gaps) < 1 and np.median(gaps) < 1e-9


@pytest.mark.parametrize("stage", ["Growing", "Revising"])
def test_it_can_be_cancelled_at_either_stage(stage):
    class Impatient(progress.Watch):
        def update(self, text, fraction):
            if text.startswith(stage):
                self.cancel()

    values = np.random.default_rng(0).normal(size=(3, 300))
    with progress.watched(Impatient()), pytest.raises(progress.Cancelled):
        learner.fit(dataset(values, values.sum(axis=0) > 0), Options())


@pytest.mark.parametrize("seed", [13, 16, 27, 31, 36, 43])
def test_a_threshold_that_is_slightly_out_is_moved_and_not_patched(seed):
    values = np.random.default_rng(seed).normal(size=(700 if seed % 3 else 200, 8)).T
    data = dataset(values, (values[2] > 0.3) ^ (values[5] > -0.2))
    planted = ((), "c2", 0.3), ((0,), "c5", -0.2), ((1,), "c5", -0.2)
    assert as_short_as_planted(data, *planted).root.leaves == 4
