"""Diagnoses, the sweep, and reading and applying a fit."""

import pickle

import numpy as np
import pytest
from msgspec.structs import replace
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import adjusted_rand_score

from bayesgui.data.table import Table, categories, numbers
from bayesgui.datasets.selection import Selection
from bayesgui.errors import InputError
from bayesgui.maths.em.agreement import adjusted_rand
from bayesgui.topics.em import TOPIC, sweep
from bayesgui.topics.em.spec import EmSpec, Placement
from tests.em.cases import (
    FAITHFUL,
    IRIS,
    as_table,
    at,
    best,
    groups,
    log_densities,
    points_of,
    preset,
    responsibilities_of,
    said,
)

DIAGNOSES = {
    "A local optimum": "local optimum",
    "A long plateau": "plateau",
    "Identical starts": "identical",
    "A collapsing component": "variance floor",
    "The wrong covariance": "does not suit",
}


@pytest.mark.parametrize("title", DIAGNOSES)
def test_each_failure_is_named_and_a_sound_fit_is_not_accused(title):
    assert DIAGNOSES[title] in said(preset(title))
    assert DIAGNOSES[title] not in said(preset("Two kinds of eruption"))


def test_a_plateau_is_named_while_on_it():
    assert "Keep going" in said(preset("A long plateau", 16))


def test_diagnoses_reach_a_large_table_of_the_users():
    rng = np.random.default_rng(0)
    slanted = rng.normal(size=(9000, 2)) @ [[1, 0.9], [0, 0.4]]
    table = as_table(slanted + np.array([[0, 0], [100, 0], [120, 0]])[np.arange(9000) % 3])
    poor = Placement(("x0", "x1"), ((-1.0, -1.0), (1.0, 1.0), (110.0, 0.0)), (1.0, 1.0))
    told = said(at(EmSpec(k=3, covariance="diag", start="hand", placement=poor), table))
    assert "local optimum" in told and "does not suit" in told
    assert not any(notice.warning for notice in best(table, k=3).notices)


def test_a_sweep_in_batches_gives_the_fits_of_find_best_fit():
    table, spec = as_table(groups(0, 150, 2, 2)), EmSpec(most_k=2)
    for done in range(1, 9):
        spec = sweep.advance(spec, table, seconds=0)
        assert TOPIC.solve(spec, table).comparison.pending == 8 - done
    assert sweep.advance(spec, table) == spec
    for found in spec.sweep.candidates:
        loaded = TOPIC.solve(sweep.loaded(spec, found), table)
        assert loaded.timeline.finished
        assert (
            loaded.model.bic
            == found.bic
            == best(table, k=found.k, covariance=found.covariance).model.bic
        )
    for stale in (replace(spec, data=Selection(inputs=("x0",))), replace(spec, tolerance=0.1)):
        assert not TOPIC.solve(stale, table).comparison.scored
    assert TOPIC.before_table_edit(spec, None).sweep is None


def test_a_sweep_skips_impossible_models_and_never_picks_a_collapsed_one():
    table = as_table([1, 2, 3, 5, 6, 8])
    found = TOPIC.solve(sweep.choose(EmSpec(), table), table).comparison
    assert (max(c.k for c in found.scored), found.pending) == (6, 0)
    assert not found.best.collapsed
    assert min(c.bic for c in found.scored) < found.best.bic


@pytest.mark.parametrize(("rows", "kinds"), [(2, 1), (9, 3), (500, 40), (200_000, 2)])
def test_the_adjusted_rand_index_is_scikit_learns(rows, kinds):
    one, noise = np.random.default_rng(rows).integers(kinds, size=(2, rows))
    other = np.where(np.arange(rows) % 3, one, noise)
    assert adjusted_rand(one, other) == pytest.approx(adjusted_rand_score(one, other))


def test_the_cross_table_of_iris():
    found = best(IRIS, k=3, side="labels").cross_table
    assert np.sort(found.counts).tolist() == [[0, 0, 50], [0, 5, 45], [0, 0, 50]]
    assert found.rand == pytest.approx(0.9038742)


def test_the_least_likely_rows_are_scipys():
    result = best(FAITHFUL, side="unlikely")
    logs = log_densities(points_of(FAITHFUL), result.run.mixture)
    assert_array_equal(result.unlikely.places, logs.argsort(kind="stable")[:20])
    assert_allclose(result.unlikely.log_densities, np.sort(logs)[:20])


def test_applying_matches_columns_by_name_and_names_what_it_leaves_out():
    result, points = best(FAITHFUL), points_of(FAITHFUL)
    first, second = (column.name for column in FAITHFUL.columns)
    other = Table(
        "other",
        (
            numbers(second, [*points[:3, 1], 70, np.nan, 1e99]),
            categories("note", "abcdef"),
            numbers(first, [*points[:3, 0], np.nan, np.nan, 2]),
        ),
    )
    model = pickle.loads(pickle.dumps(result.fitted()))
    applied = model.apply(other)
    scored = applied.beside(other, model.schema)
    found = scored.find("P(component 1)").values
    assert_allclose(found[:3], responsibilities_of(result)[0, :3])
    wanted = log_densities(np.array([[np.nan, 70]]), result.run.mixture)
    assert_allclose(scored.find("log density").values[3:], [*wanted, np.nan, np.nan])
    blank, far = (notice.text for notice in applied.notices[-2:])
    assert "row 5" in blank and "row 6" in far
    assert applied.plain()["labels"].tolist() == [*scored.find("component").values[:4], None, None]
    assert first in model.apply(Table("one", other.columns[:2])).notices[0].text
    with pytest.raises(InputError, match="lacks “eruptions"):
        model.apply(IRIS)
    total = result.exported().find("log density").values.sum()
    assert total == pytest.approx(result.run.log_likelihood)


def test_a_sweep_of_many_rows_gives_up_only_losers():
    table = as_table(np.random.default_rng(0).normal(size=21_000) + 5 * (np.arange(21_000) % 2))
    spec = sweep.choose(EmSpec(most_k=3), table, ["diag"], restarts=1)
    assert spec.k == 2
    assert [found.finished for found in spec.sweep.candidates] == [True, True, False]
    loser = spec.sweep.candidates[2]
    assert TOPIC.solve(sweep.loaded(spec, loser), table).model.bic == loser.bic
