"""Whole MDL answers on large tables, and a dragged point against matplotlib."""

from dataclasses import replace

import numpy as np

from bayesgui.data.table import Table, coded, numbers
from bayesgui.topics.mdl import TOPIC
from bayesgui.topics.mdl.spec import MdlSpec
from tests.benchmarks.bench_least_squares import as_table, dragged_point, noisy_curve
from tests.benchmarks.harness import Row, timed


def labelled(rows):
    """Five numbers and five categories, three of which decide the label, with a tenth flipped."""
    rng = np.random.default_rng(0)
    amounts, kinds = rng.normal(size=(5, rows)), rng.integers(4, size=(5, rows))
    label = np.where(kinds[0] < 2, amounts[0] > 0.5, amounts[1] < -0.2) ^ (rng.random(rows) < 0.1)
    columns = (
        *(numbers(f"n{i}", values) for i, values in enumerate(amounts)),
        *(coded(f"c{i}", codes, "abcd") for i, codes in enumerate(kinds)),
        coded("y", label, "pq", "label"),
    )
    return Table("labelled", columns)


def xor(rows):
    """Ten numbers, two of whose signs decide the label, with a tenth flipped."""
    rng = np.random.default_rng(0)
    amounts = rng.normal(size=(10, rows))
    label = (amounts[2] > 0) ^ (amounts[7] > 0) ^ (rng.random(rows) < 0.1)
    columns = (numbers(f"n{i}", values) for i, values in enumerate(amounts))
    return Table("xor", (*columns, coded("y", label, "pq", "label")))


def afresh(mode, table):
    """A copy of the table is new to every cache."""
    return timed(lambda: TOPIC.solve(MdlSpec(mode=mode), replace(table)), least=1)


def run():
    for rows in (200, 100_000):
        yield Row(f"find XOR among 10 columns: {rows:,} rows", afresh("tree", xor(rows)))
    for rows in (100_000, 1_000_000):
        curve = afresh("polynomial", as_table(*noisy_curve(rows)))
        yield Row(f"bits and held-out error of degrees 0 to 20: {rows:,} rows", curve)
        yield Row(f"search for a tree: {rows:,} rows, 10 columns", afresh("tree", labelled(rows)))
    yield dragged_point("mdl", "every degree's bits", mode="polynomial")
