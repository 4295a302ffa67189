"""The one rule for the label, the positive class, the inputs and the rows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesgui.data import edits, levels
from bayesgui.data.reading import Source, read
from bayesgui.data.table import Table, categories, numbers
from bayesgui.datasets.dataset import prepare
from bayesgui.datasets.selection import Needs, Selection
from bayesgui.errors import InputError
from bayesgui.learners import polynomial

CLASSES = Needs(
    "It", "positive", ("number", "category"), categories_up_to=2, offers_categories=True
)
RNG = np.random.default_rng(0)


def table_of(header, rows):
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    return read(Source("t.csv", "\n".join(filter(None, lines)).encode())).table


def roles(table):
    return [column.role for column in table.columns]


TITANIC = [
    (place + 1, cabin, sex, age, survived, RNG.integers(200))
    for place, (survived, age, sex, cabin) in enumerate(
        (s, a, x, c)
        for s in ("No", "Yes")
        for a in ("Child", "Adult")
        for x in ("Male", "Female")
        for c in ("1st", "2nd", "3rd", "Crew")
    )
]
PURCHASES = [
    (15_600_000 + 977 * i, ("Male", "Female")[i % 2], 20 + i, 20_000 + 1700 * i, int(i > 17))
    for i in range(30)
]
BIOPSIES = [
    (1_000_025 + 3917 * i, i * 3 % 10 + 1, i * 7 % 10 + 1, 2 + 2 * (i % 3 == 0)) for i in range(40)
]
VISITS = [(f"u{i // 3}", round(RNG.normal(), 2), "ab"[i // 3 % 2]) for i in range(150)]
COUNTED = [(i + 1, round(RNG.normal(), 2), round(RNG.normal(), 2)) for i in range(20)]
GUESSES = {
    "R's Titanic": (
        ",Class,Sex,Age,Survived,Freq",
        TITANIC,
        "ignored input input input label weight",
    ),
    "a flag last": (
        "User ID,Gender,Age,Salary,Purchased",
        PURCHASES,
        "ignored input input input label",
    ),
    "no header": ("", BIOPSIES, "ignored input input label"),
    "a repeated id": ("customer,noise,class", VISITS, "ignored input label"),
    "serial codes": ("who,noise,class", VISITS, "ignored input label"),
    "a counter": ("obs,a,b", COUNTED, "ignored input input"),
    "a counter by any name": ("Sl.No,a,b", COUNTED, "ignored input input"),
    "amounts and flags": (
        "a,prepaid,Has ID,b",
        [(a, 37 * i + 5, i % 2, b) for i, a, b in COUNTED],
        "input input input input",
    ),
    "coded categories beside counts": (
        "Class,Sex,Age,Survived,Freq",
        [(c, x, a, int(s == "Yes"), n) for _, c, x, a, s, n in TITANIC],
        "input input input label weight",
    ),
    "R's header over categories": (
        ",a,b,use",
        [r[:4] for r in TITANIC],
        "ignored input input label",
    ),
    "days are data": ("day,a,b", COUNTED, "input input input"),
}


@pytest.mark.parametrize("name", GUESSES)
@pytest.mark.parametrize("seed", [None, 0, 1])
def test_roles_are_right_in_any_order_of_the_rows(name, seed):
    header, rows, expected = GUESSES[name]
    order = range(len(rows)) if seed is None else np.random.default_rng(seed).permutation(len(rows))
    assert roles(table_of(header, [rows[i] for i in order])) == expected.split()


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ("no yes yes", "yes"),
        ("FALSE TRUE TRUE", "TRUE"),
        ("0 1 1", "1"),
        ("-1 1 1", "1"),
        ("ham ham spam", "spam"),
        ("bad good good", "bad"),
        ("2 2 4", "4"),
        ("fail pass", "pass"),
        ("h h m l l", "m"),
    ],
)
@pytest.mark.parametrize("way", [1, -1])
def test_the_positive_class(labels, positive, way):
    cells = (labels.split() * 4)[::way]
    table = table_of("x,label", [(i / 7, cell) for i, cell in enumerate(cells)])
    assert prepare(table, Selection(), CLASSES).positive == positive


def test_class_codes_and_ids_are_no_part_of_a_curve():
    table = table_of("id,class,a,b", [(i + 1, i % 3 + 1, i / 7, i * i / 9) for i in range(30)])
    found = prepare(table, Selection(), polynomial.NEEDS)
    assert (found.keys, found.label.key) == (("a",), "b")
    assert prepare(table, Selection("class"), polynomial.NEEDS).label.key == "class"


def test_a_lone_measurement_is_y_beside_doses():
    found = prepare(
        table_of("dose,gain", [(i % 3 + 1, i / 7) for i in range(9)]), Selection(), polynomial.NEEDS
    )
    assert (found.keys, found.label.key) == (("dose",), "gain")


def test_two_values_are_a_category_and_a_few_more_are_offered():
    rows = [(i % 2, i % 5, i / 7, "ab"[i % 3 == 0]) for i in range(30)]
    table = table_of("flag,rating,size,label", rows)
    found = prepare(table, Selection(), CLASSES)
    assert [column.kind for column in found.inputs] == ["category", "number", "number"]
    offered = prepare(table, found.notices[-1].remedy.changes["data"], CLASSES)
    assert [column.kind for column in offered.inputs] == ["category", "category", "number"]
    assert not offered.notices
    assert (
        prepare(table, Selection(kinds=(("flag", "number"),)), CLASSES).inputs[0].kind == "number"
    )


def test_a_column_that_would_cost_most_rows_is_left_out_and_named():
    rows = [(i / 7, i / 3 if i < 5 else "", "ab"[i % 2]) for i in range(30)]
    found = prepare(table_of("a,b,label", rows), Selection(), CLASSES)
    assert (found.keys, len(found.rows)) == (("a",), 30)
    assert "“b” (mostly missing)" in found.notices[0].text


def weighted(counts):
    columns = (
        numbers("x", range(4)),
        categories("y", "abab", "label"),
        numbers("n", counts, "weight"),
    )
    return Table("t", columns)


def test_a_row_comes_as_often_as_it_counts():
    found = prepare(weighted([3, 0, np.nan, 1]), Selection(), CLASSES)
    assert found.rows.tolist() == found.values(found.inputs[0]).tolist() == [0, 0, 0, 3]
    assert found.positive == "b" and "row 3" in found.notices[0].text
    assert edits.with_rows(found.table, 1, {}).weight.cell(4) == "1"


@pytest.mark.parametrize(
    ("counts", "cause"),
    [
        ([1, 0.5, 1, 1], "whole"),
        ([1, -1, 1, 1], "whole"),
        ([1e30, 1, 1, 1], "limit"),
        ([0] * 4, "No row"),
    ],
)
def test_counts_that_cannot_be_are_refused(counts, cause):
    with pytest.raises(InputError, match=cause):
        prepare(weighted(counts), Selection(), CLASSES)


@pytest.mark.parametrize(
    "text",
    [
        "@relation r\n@attribute x numeric\n@attribute y {a,b}\n@data\n1,a,{3}\n2,b\n",
        "x\ty\tw\nc\td\tc\n\tclass\tweight\n1\ta\t3\n2\tb\t1\n",
    ],
)
def test_weights_that_a_file_declares_are_used(text):
    table = read(Source("t", text.encode())).table
    assert prepare(table, Selection(), CLASSES).rows.tolist() == [0, 0, 0, 1]


@given(st.integers(0, 2**32), st.integers(1, 40))
def test_distinct_values_are_those_of_numpy(seed, most):
    rng = np.random.default_rng(seed)
    values = np.sort(rng.integers(rng.integers(1, 45), size=3000)).astype(float)
    values[rng.random(3000) < 0.1] = np.nan
    expected, found = (
        np.unique(values[~np.isnan(values)]),
        levels.distinct(numbers("x", values), most),
    )
    assert found is None if len(expected) > most else found.tolist() == expected.tolist()
