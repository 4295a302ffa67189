"""Dates are one kind, however they are written, from the file to the plot."""

import datetime
import io
import json
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import bayesgui
from bayesgui.data import dates, edits
from bayesgui.data.reading import read_table
from bayesgui.data.reading.meaning import with_kind
from bayesgui.data.table import Table, categories, dated, numbers
from bayesgui.data.writing import delimited
from bayesgui.datasets.dataset import prepare
from bayesgui.datasets.selection import Selection
from bayesgui.errors import InputError
from bayesgui.learners import logistic, mixture, naive_bayes, polynomial, tree
from bayesgui.views.plots.axes import Axis
from tests.data.cells import cells, table_of
from tests.data.test_conventions import column

FAULTS = Path(__file__).parent / "faults"
EPOCH = datetime.datetime(1970, 1, 1)
DAYS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m/%d/%y"),
    *("%d.%m.%y", "%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%d%b%Y", "%a, %d %b %Y", "%Y年%m月%d日"),
]
TIMES = [" %H:%M:%S", "T%H:%M:%SZ", " %I:%M:%S %p", ", %H:%M:%S", " %H:%M:%S.000+00:00"]


def moments(seed, step):
    counts = np.random.default_rng(seed).integers(50 * 365 * 86400 // step, size=30)
    return [EPOCH + datetime.timedelta(seconds=int(count) * step) for count in counts]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("form", [*DAYS, "%Y%m%d"])
def test_days_read_back_in_every_form(form, separator):
    for seed in range(3):
        days = moments(seed, 86400)
        # A code at a time, since Windows formats only what its code page has.
        texts = [re.sub("%-?.", lambda code, day=day: day.strftime(code[0]), form) for day in days]
        assert column([*texts, "NA"], separator)[0] == [*(str(d.date()) for d in days), None]


@pytest.mark.parametrize("time", TIMES)
@pytest.mark.parametrize("form", DAYS[:5])
def test_times_read_back_in_every_form(form, time):
    times = moments(0, 1)
    found, notes = column([*(each.strftime(form + time) for each in times), ""])
    assert (found, notes) == ([*map(str, times), None], "")


def test_a_workbook_gives_the_same_days_as_text():
    times, book, stream = moments(1, 60), openpyxl.Workbook(), io.BytesIO()
    for row in [("when", "day"), *((each, each.date()) for each in times)]:
        book.active.append(row)
    book.save(stream)
    text = table_of("when,day\n" + "".join(f"{each},{each.date()}\n" for each in times))
    for ours, theirs in zip(table_of(stream.getvalue()).columns, text.columns, strict=True):
        assert ours.dated and ours.values.tolist() == theirs.values.tolist()


@pytest.mark.parametrize(
    ("texts", "first", "note"),
    [
        (["03/04/2024", "03/05/2024", "03/06/2024"], "2024-03-04", "day-first or month-first"),
        (["03/04/2024", "04/04/2024", "05/04/2024"], "2024-04-03", "day-first or month-first"),
        ([f"01/{m}/{y}" for y in (2020, 2021) for m in range(2, 13)], "2020-02-01", "date order"),
        (["3/4/2024", "25/4/2024"], "2024-04-03", ""),
        (["25/04/2024", "04/25/2024"], "25/04/2024", "“04/25/2024” in row 2 cannot be"),
        (["25/04/68", "26/04/69"], "2068-04-25", "from 1969-04-26 to 2068-04-25"),
        (["2024-03-01T00:30+01:00", "2024-07-01T00:30+02:00"], "2024-02-29 23:30:00", "UTC"),
        (["2024-02-30", *["2024-03-01"] * 9], None, "“2024-02-30” in row 1"),
        (["2024-11", "2024-12"], "2024-11-01", ""),
        (["2009-10", "2010-11"], "2009-10", ""),
        (["1.2.10", "1.3.11"], "1.2.10", ""),
        (["10:30", "11:45"], "10:30", ""),
        (["20240131", "20240132"], 20240131, ""),
    ],
)
def test_what_is_doubtful_is_pointed_out(texts, first, note):
    found, notes = column(texts)
    assert found[0] == first
    assert note in notes if note else not notes


def test_another_column_or_the_user_settles_the_order():
    table = table_of("a,b\n03/04/2024,25/04/2024\n03/05/2024,26/04/2024\n")
    assert (cells(table)["a"][0], table.notes) == ("2024-04-03", ())
    for order, day in (("day-first", "2024-04-03"), ("month-first", "2024-03-04")):
        assert column(["03/04/2024"] * 2, dates=order) == ([day] * 2, "")


def test_the_kind_can_be_chosen():
    compact = ["20240125", "20240126"]
    assert column(compact, kinds={"v": "number"}) == ([20240125, 20240126], "")
    assert column(compact, name="order_id")[0][0] == 20240125
    assert column(["1970-01-03"] * 2, kinds={"v": "number"})[0] == [2, 2]
    assert column(["25/01/2024"] * 2, kinds={"v": "category"})[0][0] == "25/01/2024"
    assert "not read as dates" in column(["soon", "later"], kinds={"v": "date"})[1]


def test_serial_days_are_dates_under_a_name_that_says_so():
    found, notes = column([45294, 45299.5], name="Order date")
    assert found == ["2024-01-03", "2024-01-08 12:00:00"] and "45294 for 2024-01-03" in notes
    assert column([1672876800000, 1675728000000], name="date")[0] == ["2023-01-05", "2023-02-07"]
    assert column([45294, 45299], name="update") == ([45294, 45299], "")


def test_changing_the_kind_in_a_table():
    table = table_of("d,n\n2024-01-25,20240125\n,5\n")
    as_words = with_kind(table, "d", "category")
    assert as_words.column("d").levels == ("2024-01-25",)
    assert cells(with_kind(as_words, "d", "date")) == cells(table)
    assert cells(with_kind(table, "d", "number"))["d"] == [19747, None]
    with pytest.raises(InputError, match="cannot be dates"):
        with_kind(table, "n", "date")
    with pytest.raises(InputError, match="day-first or month-first"):
        with_kind(Table("t", (categories("d", ["03/04/2024"]),)), "d", "date")


def test_typed_and_exported_dates_come_back_exactly():
    table = edits.with_cell(
        table_of("d,n\n2024-01-25,1\n,2\n1899-03-01,3\n"), 0, "d", "2024-02-01 10:30:00.25"
    )
    assert table.columns[0].cell(0) == "2024-02-01 10:30:00.250"
    again = table_of("".join(delimited(table, ","))).columns[0]
    np.testing.assert_array_equal(again.values, table.columns[0].values)
    with pytest.raises(InputError, match="not a date"):
        edits.with_cell(table, 0, "d", "03/04/2024")


@pytest.mark.parametrize("file", ["dates.csv", "dates-compact.csv"])
def test_the_slope_is_per_day(command, tmp_path, file):
    assert "1.306 per day" in command("least-squares", FAULTS / file)[1]
    (when, _) = json.loads(command("inspect", FAULTS / file, "--json")[1])["columns"]
    assert (when["kind"], when["first"], when["last"]) == ("date", "2024-01-25", "2024-02-07")
    (tmp_path / "next.csv").write_text("date\n20/02/2024\n21/02/2024\n")
    _, out, _ = command(
        "least-squares", FAULTS / file, "--predict", tmp_path / "next.csv", "--json"
    )
    assert np.diff(json.loads(out)["values"]) == pytest.approx([1.306], abs=1e-3)


def test_frames_hold_dates_as_datetime64():
    frame = bayesgui.read(FAULTS / "dates.csv")
    assert frame["date"][0] == pd.Timestamp("2024-01-25")
    model = bayesgui.LeastSquares().fit(frame[["date"]], frame["usage"])
    days = pd.date_range("2024-03-01", periods=2)
    for given in (days, days.tz_localize("UTC").tz_convert("Asia/Tokyo"), days.date):
        heights = model.predict(pd.DataFrame({"date": given}))
        assert heights == pytest.approx([53.36, 54.67], abs=0.01)


def trend():
    rng = np.random.default_rng(0)
    days = 19000 + np.arange(0, 400, 10)
    won = np.where(days + 60 * rng.normal(size=40) > 19200, "yes", "no")
    columns = (
        numbers("level", rng.normal(size=40)),
        dated("when", days),
        categories("won", won, "label"),
    )
    return Table("t", columns)


@pytest.mark.parametrize("learner", [logistic, mixture, naive_bayes, tree])
def test_a_date_is_an_input_only_by_choice_or_alone(learner):
    table = trend()
    assert prepare(table, Selection(), learner.NEEDS).keys == ("level",)
    assert prepare(table, Selection(inputs=("when",)), learner.NEEDS).inputs[0].dated
    assert prepare(Table("t", table.columns[1:]), Selection(), learner.NEEDS).keys == ("when",)


def test_a_date_is_the_x_of_a_curve_and_never_the_label():
    curve = prepare(trend(), Selection(), polynomial.NEEDS)
    assert (curve.keys, curve.label.key) == (("when",), "level")
    table = table_of("x,when\n" + "1.5,2024-01-01\n2.5,2024-01-02\n" * 9)
    assert table.label is None
    with pytest.raises(InputError, match="needs a column of classes"):
        prepare(Table("t", (trend().columns[0], dated("d", [1, 2] * 20))), Selection(), tree.NEEDS)


@pytest.mark.parametrize(
    ("first", "last", "labels"),
    [
        ("1949-03-01", "1960-11-01", ["1950", "1952", "1954", "1956", "1958", "1960"]),
        ("2023-09-20", "2024-02-10", ["Oct 2023", "Nov", "Dec", "Jan 2024", "Feb"]),
        ("2024-01-20", "2024-02-14", ["22 Jan 2024", "29 Jan", "5 Feb", "12 Feb"]),
        ("2024-01-25 17:00", "2024-01-26 09:00", ["25 Jan 2024 18:00", "26 Jan 00:00", "06:00"]),
    ],
)
def test_ticks_follow_the_calendar(first, last, labels):
    span = dates.parse(first), dates.parse(last)
    ticks = Axis(dated=True).ticks(span, 600, lambda label: 7 * len(label) + 45)
    assert [label for _, label in ticks] == labels


def test_any_zoom_has_ticks_in_order_and_in_view():
    rng = np.random.default_rng(0)
    for low, width in zip(rng.normal(0, 1e5, 300), 10 ** rng.uniform(-6, 8, 300), strict=True):
        places = [at for at, _ in Axis(dated=True).ticks((low, low + width), 600, lambda _: 70)]
        assert places and all(a <= b for a, b in pairwise([low, *places, low + width]))


@pytest.mark.parametrize(
    ("topic", "mode", "inputs"),
    [
        ("least-squares", "line", None),
        ("least-squares", "prior", None),
        ("mdl", "polynomial", None),
        ("cross-entropy", "curve", ("when",)),
        ("naive-bayes", "regions", ("when", "level")),
    ],
)
def test_every_plot_of_a_date_has_a_calendar(app, topic, mode, inputs):
    app.go(topic).use(trend())
    app.model.change("Choose", mode=mode, data=Selection(inputs=inputs))
    app.settle()
    assert app.page.canvas.plot._axes[0] == Axis("when", dated=True)


def test_a_point_drawn_among_days_falls_on_a_day(app):
    app.go("least-squares").use(read_table(FAULTS / "dates.csv"))
    app.push("Add")
    app.click(app.page.canvas.plot, (dates.parse("2024-01-27 07:00"), 22))
    assert app.result.dataset.inputs[0].cell(14) == "2024-01-27"


def test_a_tree_asks_about_a_date(app):
    app.go("mdl").use(trend())
    app.model.change("Choose", mode="tree", data=Selection(inputs=("when",)), questions=None)
    app.settle()
    app.type("Last date", "2022-06-01")
    assert app.result.boxes[1].answer.startswith("≤ 2022-0")
    assert app.result.threshold == pytest.approx(dates.parse("2022-06-01"), abs=10)
