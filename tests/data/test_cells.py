"""Revisions against the same edits made to a plain list."""

import tracemalloc

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bayesgui.data import edits
from bayesgui.data.cells import Cells
from bayesgui.data.table import Table, categories, numbers


@given(st.integers(0, 2**32))
def test_every_revision_reads_as_the_list_did(seed):
    rng = np.random.default_rng(seed)
    plain = list(map(float, range(300)))
    history = [(Cells(np.array(plain)), plain)]
    for _ in range(40):
        cells, plain = history[-1] if rng.random() < 0.8 else history[rng.integers(len(history))]
        rows = np.unique(rng.integers(len(plain), size=rng.choice([0, 1, 3, 9])))
        new, plain = rng.random(len(rows)), list(plain)
        match rng.integers(3):
            case 0:
                cells = cells.with_values(rows, new)
                for row, value in zip(rows, new, strict=True):
                    plain[row] = value
            case 1:
                cells, plain = cells.appended(len(new), new), [*plain, *new]
            case 2:
                cells = cells.without(rows)
                plain = [value for row, value in enumerate(plain) if row not in rows]
        history.append((cells, plain))
    for place in rng.permutation(len(history)):
        cells, plain = history[place]
        assert (len(cells), cells.array.tolist()) == (len(plain), plain)
        assert not cells.array.flags.writeable


def test_a_long_history_costs_a_few_columns():
    rows = 100_000
    texts = categories("t", map(str, range(rows)), kind="text")
    history = [Table("t", (numbers("x", np.arange(rows) % 7), texts))]
    tracemalloc.start()
    for step in range(20):
        for edit in (
            lambda t, n=step: edits.with_cell(t, n, "x", "-1"),
            lambda t, n=step: edits.with_cell(t, n, "t", f"new {n}"),
            lambda t, n=step: edits.with_enabled(t, np.array([n]), False),
            lambda t, n=step: edits.without_rows(t, np.array([500 + n])),
            lambda t: edits.with_rows(t, 2, {}),
        ):
            history.append(table := edit(history[-1]))
            assert table.enabled.any() and not table.columns[0].as_category.missing[0]
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 16 * 8 * rows  # a copy for each edit would take over 200 columns
    assert [history[n].columns[1].cell(3) for n in (0, -1)] == ["3", "new 3"]


def test_small_edits_after_a_large_one_stay_small():
    rows = 200_000
    history = [Cells(np.arange(rows, dtype=float)).without(np.arange(0, rows, 4))]
    tracemalloc.start()
    for row in range(100):
        history.append(history[-1].without(np.array([row])))
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < rows  # an eighth of one copy
    assert history[-1].array[:3].tolist() == [2, 5, 7]
