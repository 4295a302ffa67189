"""EM with some labels known."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from bayesgui.data.samples import sample_table
from bayesgui.data.table import Table, categories
from bayesgui.datasets.dataset import prepare
from bayesgui.datasets.selection import Selection
from bayesgui.learners import naive_bayes
from bayesgui.topics.em.spec import EmSpec
from tests.em.cases import at, preset, responsibilities_of


@pytest.mark.parametrize("sample", ["tennis", "programs", "iris", "penguins", "four-documents"])
def test_with_every_label_known_it_is_naive_bayes(sample):
    table = sample_table(f"sample:{sample}")
    dataset = prepare(table, Selection(), naive_bayes.NEEDS)
    wanted = naive_bayes.fit(dataset, naive_bayes.Options()).model.apply(table)
    for step in (0, 9):
        found = at(EmSpec(mode="labels"), table, step).model.apply(table)
        assert found.classes == wanted.classes
        assert_allclose(found.probabilities, wanted.probabilities, atol=1e-9)


def test_the_start_and_an_iteration_are_scikit_learns_naive_bayes():
    start, after = (preset("Unlabelled rows help", step) for step in (1, 2))
    texts = np.array([start.dataset.inputs[0].cell(row) for row in range(600)])
    shown, truth = start.labels.shown, start.labels.truth
    assert_array_equal(np.bincount(truth[shown]), [5, 5, 5])
    few = CountVectorizer().fit(texts[shown])
    held = MultinomialNB().fit(few.transform(texts[shown]), truth[shown])
    held = held.predict_proba(few.transform(texts))
    held[shown] = np.eye(3)[truth[shown]]
    assert_allclose(responsibilities_of(start), held.T)
    counts = CountVectorizer().fit_transform(texts)
    rows, classes = np.tile(np.arange(600), 3), np.repeat(np.arange(3), 600)
    peer = MultinomialNB().fit(counts[rows], classes, held.T.ravel()).predict_proba(counts)
    assert_allclose(after.model.apply(after.dataset.table).probabilities, peer.T)


@pytest.mark.parametrize(("title", "sign"), [("help", 1), ("hurt", -1)])
def test_unlabelled_rows_help_or_hurt_while_the_likelihood_climbs(title, sign):
    result = preset(f"Unlabelled rows {title}")
    gain = (result.right["EM"] - result.right["naive Bayes"]) / len(result.labels.withheld)
    assert sign * gain > 0.1
    assert np.diff(result.bounds[~np.isnan(result.bounds)]).min() > -1e-8


def test_the_command_fills_in_blank_labels(command, tmp_path):
    x = np.r_[np.linspace(0, 2, 20), np.linspace(9, 11, 20)].round(2)
    labels = {0: "low", 5: "low", 25: "high", 39: "high"}
    path = tmp_path / "some.csv"
    path.write_text("x,kind\n" + "".join(f"{v},{labels.get(i, '')}\n" for i, v in enumerate(x)))
    data = json.loads(command("em", path, "--known", "kind", "--predict", path, "--json")[1])
    assert (data["rows"], data["withheld"]) == (40, 0)
    assert data["labels"] == ["low"] * 20 + ["high"] * 20
    path.write_text(path.read_text() + "0.5,high\n")
    command("em", path, "--known", "kind", "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[-1].startswith("0.5,high,high,")
    for flags in (("--known", "kind", "--noise"), ("-k", 2, "--shown", 3)):
        status, out, errors = command("em", path, *flags)
        assert (status, out, errors.count("\n")) == (2, "", 1)


def test_a_value_that_is_declared_and_unused_is_smoothed_as_naive_bayes_does():
    sky = categories("sky", "aabbab", levels=("a", "never", "b"))
    table = Table("t", (sky, categories("class", "xxxyyy", "label")))
    found = at(EmSpec(mode="labels"), table).model.profiles()["sky"]
    assert_allclose(found["a"], [(2 + 1) / (3 + 3), (1 + 1) / (3 + 3)])
