"""Diagnoses, and reading and applying a fit."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import adjusted_rand_score

from bayesgui.data.table import Table, categories, numbers
from bayesgui.errors import InputError
from bayesgui.maths.em.agreement import adjusted_rand
from bayesgui.topics.em.spec import EmSpec, Placement
from tests.em.cases import (
    FAITHFUL,
    IRIS,
    as_table,
    at,
    best,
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
