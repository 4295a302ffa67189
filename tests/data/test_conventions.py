"""A column is read by one convention, and no number changes in silence."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest

from bayesgui.data.reading import read_table
from bayesgui.data.reading.meaning import with_kind
from bayesgui.datasets import defaults
from bayesgui.datasets.selection import Selection
from bayesgui.errors import InputError
from bayesgui.learners import concept
from tests.data.cells import cells, table_of

FAULTS = Path(__file__).parent / "faults"


def column(texts, separator=",", name="v", **options):
    """The cells of a column that is saved beside another, and the notes."""
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(
        [("site", name), *(("ab"[row % 2], text) for row, text in enumerate(texts))]
    )
    table = table_of(stream.getvalue(), **options)
    return cells(table)[name], " ".join(table.notes)


@pytest.mark.parametrize(
    ("file", "name", "row", "value", "note"),
    [
        ("point-thousands.csv", "Einwohner", 1, 12400, "read as 12400"),
        ("multiple-choice.csv", "pets", 3, "1,2", "list of choices"),
        ("accounting.csv", "profit", 1, -35.2, "negative"),
        ("lakh.csv", "price", 10, 112000, ""),
        ("zero-padded.csv", "RH", 0, 24, "“024” is read as 24"),
        ("minus-999.csv", "temp", 4, None, "-999 in 2 cells"),
        ("region-na.csv", "region", 0, None, "“NA” is taken as missing"),
    ],
)
def test_reported_files(file, name, row, value, note):
    table = read_table(FAULTS / file)
    assert cells(table)[name][row] == value
    assert note in " ".join(table.notes)
    assert value is None or not table.find(name).missing.any()


@pytest.mark.parametrize("flags", [(), ("--missing", "-999,NA")])
def test_a_code_for_missing_does_not_bend_the_line(command, flags):
    _, out, _ = command("least-squares", FAULTS / "minus-999.csv", "--json", *flags)
    assert json.loads(out)["coefficients"][1] == pytest.approx(0.490, abs=5e-4)


def western(value):
    return f"{value:,.2f}"


def european(value):
    return western(value).translate(str.maketrans(",.", ".,"))


def lakhs(value):
    whole, part = f"{abs(value):.2f}".split(".")
    groups = [whole[max(end - 2, 0) : end] for end in range(len(whole) - 3, 0, -2)]
    return f"{'-' if value < 0 else ''}{','.join([*groups[::-1], whole[-3:]])}.{part}"


WRITERS = {
    "commas": western,
    "points": european,
    "lakhs": lakhs,
    "rupees": lambda v: f"₹ {lakhs(v)}",
    "apostrophes": lambda v: western(v).replace(",", "’"),
    "thin spaces": lambda v: european(v).replace(".", "\u202f"),
    "euros": lambda v: f"{european(v)}\u00a0€",
    "reais": lambda v: f"{'-' if v < 0 else ''}R$ {european(abs(v))}",
    "currency": lambda v: f"(${western(-v)})" if v < 0 else f"${western(v)} ",
    "accounting": lambda v: f" $({western(-v)})" if v < 0 else f" ${western(v) if v else '-  '} ",
    "brackets": lambda v: f"({european(-v)})" if v < 0 else european(v),
    "trailing minus": lambda v: european(abs(v)) + ("-" if v < 0 else ""),
    "padding": lambda v: f"{v:+013.2f}",
}


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("convention", WRITERS)
def test_amounts_read_back_in_every_convention(convention, separator):
    for seed in range(8):
        rng = np.random.default_rng(seed)
        values = (rng.choice([-1, 1, 1, 1], 30) * 10 ** rng.uniform(0, 8, 30)).round(2).tolist()
        values[seed] = 0.0
        assert column(map(WRITERS[convention], values), separator)[0] == values


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("mark", ",. '")
def test_whole_numbers_read_back_however_they_are_grouped(mark, separator):
    for seed in range(8):
        values = [950, 12400, *np.random.default_rng(seed).integers(10 ** (3 + seed), size=20)]
        texts = [f"{value:,}".replace(",", mark) for value in values]
        assert column(texts, separator)[0] == values


def test_the_convention_is_chosen_from_cells_far_down():
    values = [*(100 + row % 800 for row in range(30_000)), 12400, 8300]
    assert column([f"{v:,}".replace(",", ".") for v in values], ";")[0] == values
    texts = [f"{row % 90 + 1},{row % 900 + 100}" for row in range(5000)]
    assert column([*texts, "7,5"], "\t")[0][0] == 1.1


@pytest.mark.parametrize(
    ("texts", "separator", "values", "note"),
    [
        (["1.250", "2.125"], ",", [1.25, 2.125], ""),
        (["1.250", "0.125"], ";", [1.25, 0.125], ""),
        (["5", "2.125"], ",", [5, 2.125], ""),
        (["1.250", "2.125"], ";", [1.25, 2.125], "read as 1.25."),
        (["950", "12.437"], ";", [950, 12437], "read as 12437"),
        (["1.250 €", "950 €"], "\t", [1250, 950], "read as 1250"),
        (["120", "(35)", "(1,200.5)"], ",", [120, -35, -1200.5], "“(35)” are negative"),
        (["\u20105", "\u20143.5", "2"], ",", [-5, -3.5, 2], ""),
        (["(1)", "(2)"], ",", ["(1)", "(2)"], ""),
        (["1", "2,3", "1,2,4"], ",", ["1", "2,3", "1,2,4"], "list of choices"),
        (["4", "2,5", "3"], ",", [4, 2.5, 3], "decimal comma"),
        (["0930", "1015"], ",", [930, 1015], "“0930” is read as 930"),
        (["02134", "90210"], ",", ["02134", "90210"], "kept as codes"),
        (["007", "7", "12"], ",", ["007", "7", "12"], "kept as codes"),
        (["NA", "yes", "no"], ",", [None, "yes", "no"], ""),
        (["NA", "DE", "ZA"], ",", [None, "DE", "ZA"], "a value like “DE”"),
    ],
)
def test_two_readings_are_pointed_out(texts, separator, values, note):
    found, notes = column(texts, separator)
    assert found == values
    assert note in notes if note else not notes


def test_a_mark_that_other_columns_show_leaves_no_doubt():
    table = table_of("a;b\n88,5;60,323\n83;61,122\n")
    assert (cells(table)["b"], table.notes) == ([60.323, 61.122], ())


def test_long_ids_stay_apart():
    ids = [str(10**17 + n) for n in range(3)]
    assert column(ids, name="tweet_id")[0] == ids


def test_the_name_and_the_user_settle_what_the_cells_cannot():
    assert column(["0800", "2600"], name="postcode") == (["0800", "2600"], "")
    assert column(["024", "028"], kinds={"v": "category"}) == (["024", "028"], "")
    assert column(["950", "12.400"], ";", decimal=".") == ([950, 12.4], "")
    assert column(["NA", "EU"], missing=()) == (["NA", "EU"], "")
    assert column(["1", "2", "1,2"], decimal=",")[0] == [1, 2, 1.2]


@pytest.mark.parametrize(
    "odd", [("1.2K", "3M"), ("<0.5", "<0.5"), ("35 CR", "8 CR"), ("1,5", "2,5")]
)
def test_a_notation_for_some_values_does_not_make_them_missing(odd):
    texts = [*(f"{n}.5" for n in range(100, 130)), *odd]
    found, notes = column(texts)
    assert found == texts
    assert f"“{odd[0]}” in row 31" in notes
    assert column(texts, kinds={"v": "number"})[0][-3:] == [129.5, None, None]


@pytest.mark.parametrize(
    ("rest", "extra", "missing", "note"),
    [
        (range(-5, 30), [-9999, -9999], True, "taken as missing"),
        (range(0, 5000, 99), [-99, -99], True, "taken as missing"),
        (range(990, 1030), [9999, 9999], True, "taken as missing"),
        (range(1, 6), [99, 99, -999.9, -999.9], True, "-999.9 in 2 cells"),
        (range(1, 30), [-999], False, "If it means no value"),
        (range(0, 360, 9), [999, 999], False, "If it means no value"),
        (range(149, 300, 10), [999, 999], False, "If it means no value"),
        (range(5, 90), [99, 99], False, ""),
        ([99.2, 99.3, 99.25], [99.9, 99.9], False, ""),
        (range(9100, 9200, 7), [9999, 9999], False, ""),
        (range(-900, 900, 50), [-999, -999], False, ""),
        (range(1, 30), [5000, 5000], False, ""),
    ],
)
def test_nines_far_from_the_rest(rest, extra, missing, note):
    values = [*extra, *rest]
    found, notes = column(values)
    assert found == ([None] * len(extra) + [*rest] if missing else values)
    assert note in notes if note else not notes
    assert column(values, missing=("NA",)) == (values, "")


def test_a_change_of_kind_keeps_every_cell_or_refuses():
    table = table_of("a,b\n-999,x\n-999,y\n1,2\n2,3\n", kinds={"a": "category"})
    assert cells(with_kind(table, "a", "number"))["a"] == [-999, -999, 1, 2]
    with pytest.raises(InputError, match="“x” in row 1"):
        with_kind(table, "b", "number")


@pytest.mark.parametrize("remark", ["none", "", "0", "checked by hand"])
def test_a_constant_last_column_does_not_move_the_label(remark):
    rows = [f"{'ab'[n % 2]},{n * 1.5},{'pq'[n % 3 > 0]}" for n in range(12)]
    table = table_of("sex,age,bought,Remarks\n" + "".join(f"{row},{remark}\n" for row in rows))
    assert table.label.name == "bought"


def test_a_table_of_positive_examples_keeps_its_label():
    table = table_of("sky,wind,enjoy\nsun,low,Yes\nsun,high,Yes\nrain,low,Yes\nsun,low,Yes\n")
    assert defaults.label_of(table, Selection(), concept.NEEDS).name == "enjoy"


def test_a_second_file_is_read_in_the_kinds_of_the_first(command, tmp_path):
    (tmp_path / "new.csv").write_text('age,pets\n23,"1,2"\n')
    flags = "--label", "group", "--predict", tmp_path / "new.csv"
    status, _, notes = command("naive-bayes", FAULTS / "multiple-choice.csv", *flags)
    assert status == 0
    assert "“pets” is a category" in notes and "does not know" not in notes
