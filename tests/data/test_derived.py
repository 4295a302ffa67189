"""Derived columns follow every edit, at the cost of the edit, and are saved as formulas."""

import json
import tracemalloc
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesgui.data import derived, edits
from bayesgui.data.reading.meaning import with_kind
from bayesgui.data.table import Table, categories, numbers
from bayesgui.documents import storage
from bayesgui.documents.document import Document
from bayesgui.errors import InputError

PLAIN = Table("t", (numbers("x", [1, 0, 4, 9]), categories("c", "abab")))
TABLE = edits.with_definitions(PLAIN, ["log(x)", "z=standardise([log(x)])", "a=c=='a'"])


@given(st.integers(0, 10_000))
def test_they_follow_any_edits_and_earlier_states_stay_as_they_were(seed):
    rng = np.random.default_rng(seed)
    plain = Table("t", (numbers("x", rng.integers(1, 99, 40)), categories("c", "ab" * 20)))
    states = [edits.with_definitions(plain, ["l=log(x)", "z=standardise(l)", "a=c=='a'"])]
    for _ in range(12):
        table = states[-1]
        row, other = rng.integers(table.rows, size=2)
        moves = (
            (edits.with_cell, row, "x", str(rng.choice(["0", "", "7", "1e3"]))),
            (edits.with_cell, row, "c", str(rng.choice(["a", "", "new"]))),
            (edits.with_rows, 2, {"x": [3, 5]}),
            (edits.without_rows, np.array([row, other])),
            (edits.with_enabled, np.array([row]), bool(other % 3 == 0)),
            (edits.moved, row, other),
            (edits.renamed, "x", f"x {row}"),
        )
        edit, *arguments = moves[rng.integers(len(moves))]
        states.append(edit(table, *arguments))
    for place in rng.permutation(len(states)):
        table = states[place]
        x, c, logs, z, a = table.columns
        expected = np.log(np.where(x.values > 0, x.values, np.nan))
        used = expected[table.enabled]
        np.testing.assert_allclose(logs.values, expected)
        scores = (expected - np.nanmean(used)) / np.nanstd(used, ddof=1)
        np.testing.assert_allclose(z.values, scores, atol=1e-12)
        np.testing.assert_array_equal(a.values, np.where(c.missing, np.nan, c.values == 0))


def test_a_history_of_edits_keeps_no_copies_of_derived_columns():
    rows = 200_000
    table = Table("t", (numbers("x", np.arange(1, rows + 1)),))
    history = [edits.with_definitions(table, ["log(x)", "standardise(x)", "bins(x)"])]
    tracemalloc.start()
    for row in range(30):
        history.append(edits.with_cell(history[-1], row, "x", "1e6"))
        assert all(len(column.values) == rows for column in history[-1].columns)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 8 * 8 * rows  # two revisions of each column


def test_names_that_are_formulas_stay_true():
    table = edits.renamed(TABLE, "x", "mass (g)")
    assert [c.name for c in table.columns] == ["mass (g)", "c", "log(mass (g))", "z", "a"]
    assert derived.shown(table, table.columns[2]) == "log([mass (g)])"
    table = edits.with_formula(table, "log(x)", "sqrt([mass (g)])")
    assert table.columns[2].name == "sqrt(mass (g))"
    assert table.column("z").values * np.std([1, 0, 2, 3], ddof=1) + 1.5 == pytest.approx(
        [1, 0, 2, 3]
    )


def test_cells_with_no_value_are_counted_and_named():
    assert TABLE.notes == ("“log(x)” has no value in 1 cell: row 2, where “x” is 0.",)
    table = edits.with_cell(edits.with_cell(TABLE, 3, "x", "-1"), 0, "x", "")
    assert derived.undefined(table.columns[2], table.by_key) == (
        "“log(x)” has no value in 2 cells: rows 2 and 4. In row 2, “x” is 0."
    )


@pytest.mark.parametrize(
    ("edit", "sentence"),
    [
        (lambda t: edits.with_cell(t, 0, "z", "5"), "is worked out by the formula standardise"),
        (lambda t: edits.with_values(t, 0, {"z": 5}), "is worked out by"),
        (lambda t: edits.with_rows(t, 1, {"z": 5}), "is worked out by"),
        (lambda t: with_kind(t, "a", "category"), "is worked out by"),
        (lambda t: with_kind(t, "x", "category"), "would break the formula of “log(x)”"),
        (lambda t: edits.without_column(t, "x"), "“x” is needed for “log(x)”"),
        (lambda t: edits.with_formula(t, "log(x)", "z"), "only the columns before its own"),
        (lambda t: edits.with_formula(t, "z", "z + 1"), "only the columns before its own"),
        (lambda t: edits.with_derived(t, "c", "x"), "already called “c”"),
        (lambda t: edits.disabled_where(t, "x + 1"), "true or false"),
        (lambda t: edits.disabled_where(t, "x > 99"), "true of no row"),
        (lambda t: edits.without_column(edits.without_column(PLAIN, "x"), "c"), "at least one"),
    ],
)
def test_what_would_lose_something_is_refused(edit, sentence):
    with pytest.raises(InputError) as refusal:
        edit(TABLE)
    assert sentence in str(refusal.value)


def test_a_cleared_formula_leaves_cells_that_can_be_edited():
    table = edits.without_column(edits.with_formula(TABLE, "log(x)", " "), "x")
    table = edits.with_cell(table, 1, "log(x)", "2")
    assert table.column("log(x)").values == pytest.approx([0, 2, np.log(4), np.log(9)])
    assert table.column("z").values.mean() == pytest.approx(0)


def test_a_condition_disables_only_the_rows_where_it_is_known_to_hold():
    table = edits.disabled_where(TABLE, "log(x) < 1 or x > 5")
    assert table.enabled.tolist() == [False, True, True, False]


def test_the_longest_chain_can_be_worked_out():
    table = Table("t", (numbers("c0", [0, 1]),))
    steps = [f"c{n + 1}=(c{n} + c{n}) / 2 + 1" for n in range(derived.MOST_DERIVED)]
    table = edits.with_cell(edits.with_definitions(table, steps), 0, "c0", "5")
    assert table.columns[-1].values.tolist() == [105, 101]
    with pytest.raises(InputError, match="at most 100"):
        edits.with_derived(table, "more", "c0")


@pytest.fixture
def path(tmp_path):
    document, key = Document().with_table(edits.renamed(TABLE, "x", "mass"))
    storage.save(document.showing("least-squares", key), "least-squares", tmp_path / "t.bayes")
    return tmp_path / "t.bayes"


def test_they_still_follow_in_a_reopened_document(path):
    table = edits.with_cell(storage.load(path).document.table("table:1"), 1, "x", "2")
    assert derived.shown(table, table.columns[2]) == "log(mass)"
    assert table.columns[2].values == pytest.approx(np.log([1, 2, 4, 9]))


@pytest.mark.parametrize("formula", ["z", "[log(x)]", "gone", "log(", "(" * 5000])
def test_a_document_with_an_impossible_formula_is_damaged(path, formula):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["document.json"])
    manifest["columns"][2]["formula"] = formula
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (members | {"document.json": json.dumps(manifest)}).items():
            archive.writestr(name, data)
    with pytest.raises(InputError, match="is damaged"):
        storage.load(path)
