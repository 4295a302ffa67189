"""Categories, text and mixed tables, against poLCA, a textbook and a general-purpose optimiser."""

import json
import pickle
from dataclasses import replace as altered

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from scipy.special import expit, logsumexp, softmax
from scipy.stats import norm
from sklearn.metrics import adjusted_rand_score

import bayesgui
from bayesgui.data.samples import sample_table
from bayesgui.data.table import Table, categories, numbers
from bayesgui.datasets.selection import Selection
from bayesgui.maths.em import outcomes
from bayesgui.topics.em import TOPIC, sweep
from bayesgui.topics.em.spec import EmSpec
from tests.em.cases import at, best, preset, responsibilities_of, said

pytestmark = pytest.mark.filterwarnings("ignore::bayesgui.NoticeWarning")
SURVEYS, PROGRAMS = sample_table("sample:surveys"), sample_table("sample:programs")


def survey(seed, rows=300, items=5, levels=3, k=2, missing=0.1):
    """Codes from k latent classes, with -1 for missing, and each row's class."""
    rng = np.random.default_rng(seed)
    truth, chances = rng.integers(k, size=rows), rng.dirichlet(np.full(levels, 0.7), (k, items))
    codes = (rng.random((rows, items, 1)) > chances[truth].cumsum(axis=2)).sum(axis=2)
    gaps = rng.random(codes.shape) < missing
    gaps[:, 0] = False
    return np.where(gaps, -1, codes), truth


def worded(codes, *more):
    cells = np.array([*"abcdefgh", None], object)[codes]
    return Table("survey", (*(categories(f"q{i}", c) for i, c in enumerate(cells.T)), *more))


def everything(table, **fields):
    return EmSpec(data=Selection(inputs=tuple(table.by_key)), **fields)


def test_the_sweets_first_iteration_is_russell_and_norvigs():
    first, second = preset("Two bags of sweets", 1), preset("Two bags of sweets", 2)
    assert r"\frac{81}{97}" in first.working.formula[-1]
    assert_allclose(second.run.log_likelihoods, [-2044, -2021], atol=0.5)
    assert second.run.mixture.weights[0] == pytest.approx(0.6124, abs=5e-5)
    wanted = [[0.6684, 0.6483, 0.6558], [0.3887, 0.3817, 0.3827]]
    assert_allclose(second.run.mixture.profiles.probabilities[:, ::2], wanted, atol=5e-5)


@pytest.mark.parametrize(("k", "wanted"), [(2, -2783.268), (3, -2754.545), (4, -2746.621)])
def test_the_survey_has_polcas_likelihoods(k, wanted):
    assert best(SURVEYS, k=k).run.log_likelihood == pytest.approx(wanted, abs=2e-3)


@pytest.mark.parametrize(
    ("name", "k", "wanted"),
    [
        ("carcinoma", 2, -317.2568),
        ("carcinoma", "auto", -293.7050),
        ("carcinoma", 4, -289.2858),
        ("values", 2, -504.4677),
    ],
)
def test_polcas_examples(command, corpus, name, k, wanted):
    data = json.loads(command("em", corpus / "classes" / f"{name}.csv", "-k", k, "--json")[1])
    assert data["log_likelihood"] == pytest.approx(wanted, abs=2e-4)
    assert_allclose(np.sum(list(data["profiles"]["A"].values()), axis=0), np.ones(data["k"]))
    if k == "auto":
        assert (data["k"], data["bic"]) == (3, pytest.approx(697.136, abs=1e-3))
        assert all(each["finished"] for each in data["candidates"] if each["k"] <= 4)


@pytest.mark.parametrize("dense_cells", [0, 1 << 20])
def test_an_iteration_is_the_textbook_one(dense_cells, monkeypatch):
    monkeypatch.setattr(outcomes, "_MOST_DENSE_CELLS", dense_cells)
    codes = survey(0)[0]
    result = at(EmSpec(k=3), worded(codes), 4)
    before = altered(result.model, mixture=result.run.previous).profiles()
    joints = np.tile(result.run.previous.weights, (len(codes), 1))
    for row, item in np.argwhere(codes >= 0):
        joints[row] *= before[f"q{item}"]["abc"[codes[row, item]]]
    assert result.run.log_likelihoods[1] == pytest.approx(np.log(joints.sum(axis=1)).sum())
    held = joints / joints.sum(axis=1, keepdims=True)
    for item, column in enumerate(codes.T):
        for code, value in enumerate("abc"):
            wanted = held[column == code].sum(axis=0) / held[column >= 0].sum(axis=0)
            assert_allclose(result.model.profiles()[f"q{item}"][value], wanted)


@pytest.mark.parametrize("leaps", [(), (1,)])
@pytest.mark.parametrize("kinds", ["categories", "text", "mixed", "noisy"])
def test_the_likelihood_and_its_bound_never_fall(kinds, leaps):
    codes, truth = survey(1, 90)
    rng = np.random.default_rng(2)
    x = np.where(rng.random((2, 90)) < 0.1, np.nan, rng.normal(2 * truth, 1, (2, 90)))
    text = categories("text", [PROGRAMS.columns[0].cell(row) for row in range(90)], kind="text")
    measured = [numbers("x", x[0]), numbers("y", x[1]), text]
    table = worded(codes, *{"categories": [], "text": [text]}.get(kinds, measured))
    spec = everything(table, k=3, noise=kinds == "noisy", leaps=leaps, most_iterations=40)
    result = at(spec, table, 81)
    assert np.diff(result.run.log_likelihoods).min() > -1e-8
    assert np.diff(result.bounds[~np.isnan(result.bounds)]).min() > -1e-8
    applied = pickle.loads(pickle.dumps(result.model)).apply(table)
    assert_allclose(applied.probabilities, responsibilities_of(result))
    assert applied.extra["log density"].sum() == pytest.approx(result.run.log_likelihood)


def test_a_mixed_optimum_is_a_general_optimisers():
    codes, truth = survey(3, 150, 3, 2)
    x = np.random.default_rng(4).normal(2.5 * truth, 1 + truth / 2)
    x[::11] = np.nan
    table = worded(codes, numbers("x", x))

    def minus_log_likelihood(p):
        logs = np.log(softmax([0, p[0]]))[:, None] + np.nan_to_num(
            norm.logpdf(x, p[1:3, None], np.exp(p[3:5, None]))
        )
        yes = expit(p[5:].reshape(2, 1, 3))
        logs += np.log(np.where(codes < 0, 1, np.where(codes == 1, yes, 1 - yes))).sum(axis=2)
        return -logsumexp(logs, axis=0).sum()

    peer = minimize(minus_log_likelihood, np.r_[0, 0, 2.5, np.zeros(8)])
    result = best(table, data=everything(table).data)
    assert result.run.log_likelihood == pytest.approx(-peer.fun, abs=1e-3)
    assert result.run.mixture.free_parameters == 11


def test_flags_and_words_give_one_fit():
    codes = survey(5, items=6, levels=2)[0]
    flags = pd.DataFrame(np.where(codes < 0, np.nan, codes)).add_prefix("q")
    one, other = (bayesgui.Mixture().fit(X) for X in (flags, flags.map({0: "no", 1: "yes"}.get)))
    assert one.log_likelihood_ == pytest.approx(other.log_likelihood_, abs=1e-5)
    assert_allclose(one.profiles_["q0"]["1"], other.profiles_["q0"]["yes"], atol=1e-3)


def test_ratings_are_offered_as_categories_which_finds_their_classes():
    codes, truth = survey(6, 900, 8, 5, 3, missing=0)
    table = Table("ratings", tuple(numbers(f"q{i}", 1 + c) for i, c in enumerate(codes.T)))
    (remedy,) = (n.remedy for n in TOPIC.solve(EmSpec(), table).notices if n.remedy)
    result = TOPIC.solve(sweep.choose(replace(EmSpec(), **remedy.changes), table), table)
    assert result.k == 3
    assert adjusted_rand_score(truth, responsibilities_of(result).argmax(axis=0)) > 0.8


def test_a_mixed_search_finds_what_neither_kind_shows_alone():
    rng = np.random.default_rng(7)
    side, kind = rng.integers(2, size=(2, 800))
    codes = np.where(rng.random((800, 5)) < 0.9, kind[:, None], 1 - kind[:, None])
    frame = pd.DataFrame(np.array(["a", "b"])[codes]).add_prefix("q")
    frame["x"] = rng.normal(7 * side, 1)
    assert bayesgui.Mixture("auto").fit(frame).n_components_ == 2
    assert bayesgui.Mixture("auto", mixed=True).fit(frame).n_components_ == 4


def test_too_many_parameters_for_the_patterns_are_pointed_out():
    sweets = sample_table("sample:sweets")
    assert "can identify only 7" in said(best(sweets, k=3))
    assert "identify" not in said(best(sweets, k=2))
    assert max(c.k for c in sweep.choose(EmSpec(), sweets).sweep.candidates) == 2


def test_texts_are_sorted_by_subject_and_new_words_drop_out():
    result = best(PROGRAMS, k=3)
    assert result.cross_table.rand > 0.5
    firsts = {result.names.of(subject.words[0])[1] for subject in result.subjects}
    assert firsts == {"game", "mail", "font"}
    new = categories("description", ["puzzle game", "puzzle zzyzx game", "zzyzx"], kind="text")
    found = result.model.apply(Table("new", (new,))).probabilities
    assert_allclose(found[:, 0], found[:, 1])
    assert_allclose(found[:, 2], result.run.mixture.weights)


def test_a_row_that_no_component_can_have_is_answered_by_laplaces_rule():
    table = worded(np.repeat([[0, 0, 0], [1, 1, 1]], 10, axis=0))
    model = at(EmSpec(tolerance=0, most_iterations=30), table).model
    found = model.apply(worded(np.array([[0, 1, 0], [1, 1, -1]])))
    assert_allclose(np.sort(found.probabilities[:, 0]), [1 / 12, 11 / 12])  # 11·1·11 to 1·11·1
    assert "Laplace" in found.notices[-1].text and found.extra["log density"][0] == -np.inf
    assert_array_equal(np.sort(found.probabilities[:, 1]), [0, 1])


def test_a_survey_keeps_its_last_question_and_a_guessed_label_is_offered(command, tmp_path):
    frame = pd.DataFrame(np.array(["no", "yes"])[survey(8, levels=2, missing=0)[0]]).add_prefix("q")
    frame.to_csv(tmp_path / "a.csv", index=False)
    assert len(json.loads(command("em", tmp_path / "a.csv", "-k", 2, "--json")[1])["columns"]) == 5
    assert command("em", tmp_path / "a.csv", "-k", 2, "--noise")[0] == 2
    tennis = sample_table("sample:tennis")
    (remedy,) = (n.remedy for n in TOPIC.solve(EmSpec(), tennis).notices if n.remedy)
    assert len(TOPIC.solve(replace(EmSpec(), **remedy.changes), tennis).dataset.inputs) == 5


def test_the_order_of_the_rows_changes_no_fit():
    codes = survey(9, 400, 8, 4, 6)[0]
    one, other = (best(worded(rows), k=8).run.log_likelihood for rows in (codes, codes[::-1]))
    assert one == pytest.approx(other, abs=1e-3)


def test_a_sample_of_many_rows_does_not_invent_classes():
    table = worded(survey(10, 60_000, 12, 4, 3, missing=0)[0])
    spec = sweep.choose(EmSpec(), table)
    assert (spec.k, max(each.k for each in spec.sweep.candidates)) == (3, 9)
