"""Edits, ordering, summaries, samples and writing."""

import csv

import numpy as np
import pytest

from bayesgui.data import edits
from bayesgui.data.generators import GENERATORS
from bayesgui.data.ordering import ordering
from bayesgui.data.reading import read_table
from bayesgui.data.reading.meaning import with_kind
from bayesgui.data.samples import sample_table, samples
from bayesgui.data.summary import summarise
from bayesgui.data.table import Table, categories, numbers
from bayesgui.data.writing import write_csv
from bayesgui.errors import InputError
from tests.data.cells import cells

TABLE = Table("t", (numbers("x", [2, np.nan, 1, 2]), categories("c", ["b", "A", None, "c"])))


def test_edits_leave_the_original_alone():
    before = cells(TABLE)
    table = edits.with_cell(edits.with_cell(TABLE, 1, "x", "1/8"), 0, "c", "new")
    table = edits.with_enabled(edits.with_rows(table, 1, {"x": [9]}), np.array([3]), False)
    table = edits.renamed(edits.without_rows(table, np.array([2])), "x", "size")
    assert cells(table) == {"size": [2, 0.125, 2, 9], "c": ["new", "A", "c", None]}
    assert table.enabled.tolist() == [True, True, False, True]
    assert cells(TABLE) == before


def test_a_change_of_kind_loses_nothing():
    there = with_kind(TABLE, "x", "category")
    assert cells(there)["x"] == ["2", None, "1", "2"]
    assert cells(with_kind(there, "x", "number")) == cells(TABLE)
    with pytest.raises(InputError, match="“b” in row 1"):
        with_kind(TABLE, "c", "number")


def test_sorting_is_stable_with_missing_last():
    x, c = TABLE.columns
    assert [ordering(x, down).tolist() for down in (False, True)] == [[2, 0, 3, 1], [0, 3, 2, 1]]
    assert [ordering(c, down).tolist() for down in (False, True)] == [[1, 0, 3, 2], [3, 0, 1, 2]]


def test_summaries():
    x, c = map(summarise, TABLE.columns)
    assert (x.missing, x.mean, x.counts.sum()) == (1, pytest.approx(5 / 3), 3)
    assert (c.missing, c.counts.tolist()) == (1, [1, 1, 1])
    assert summarise(numbers("huge", [1e308, 1.6e308])).mean == pytest.approx(1.3e308)


@pytest.mark.parametrize("key", samples())
def test_samples_say_what_they_show_and_survive_csv(key, tmp_path):
    table = sample_table(key)
    assert samples()[key].shows and table.rows
    write_csv(table, tmp_path / "t.csv")
    back = read_table(tmp_path / "t.csv")
    assert [c.name for c in back.columns] == [c.name for c in table.columns]
    for one, other in zip(table.columns, back.columns, strict=True):
        assert all(one.cell(row) == other.cell(row) for row in range(table.rows))


@pytest.mark.parametrize("key", GENERATORS)
def test_generators_follow_their_seed(key):
    one, same, other = (cells(GENERATORS[key].table(50, seed)) for seed in (1, 1, 2))
    assert one == same != other


def test_text_that_a_spreadsheet_would_run_stays_text(tmp_path):
    texts = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "'=x", "-", "a,b", "'plain"]
    values = [-1.5, 1e-300, 100, 0.1 + 0.2, 1e22, np.nan, 10.05, 0]
    table = Table("t", (categories("=name", texts), numbers("n", values)))
    write_csv(table, tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as stream:
        written = [row[0] for row in csv.reader(stream)]
    assert written == [
        "'=name",
        "'=1+1",
        "'+cmd",
        "'-2+3",
        "'@SUM(A1)",
        "''=x",
        "-",
        "a,b",
        "'plain",
    ]
    assert cells(read_table(tmp_path / "t.csv")) == cells(table)
