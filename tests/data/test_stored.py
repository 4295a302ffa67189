"""Formats that store typed columns give the table that the same cells give as text."""

import datetime
import io
import json
import re
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from arro3.core import Array, DataType
from arro3.core import Table as ArrowTable
from arro3.io import write_parquet

from bayesgui.data.reading import Source, read, read_table
from bayesgui.errors import InputError
from tests.data.cells import cells, table_of

FAULTS = Path(__file__).parent / "faults"


def saved(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def rows_of(columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def spss(columns, folder, **settings):
    pyreadstat.write_sav(pd.DataFrame(columns), folder / "t.sav", **settings)
    return (folder / "t.sav").read_bytes()


def stata(columns, **settings):
    frame = pd.DataFrame(columns)
    if "day" in frame:
        frame["day"] = pd.to_datetime(frame["day"])
    return saved(lambda stream: frame.to_stata(stream, write_index=False, **settings))


def parquet(columns):
    arrays = {
        name: Array([None if v is None else str(v) for v in values], DataType.string()).cast(
            {"size": DataType.float64, "n": DataType.int32, "day": DataType.date32}.get(
                name, DataType.string
            )()
        )
        for name, values in columns.items()
    }
    return saved(lambda s: write_parquet(ArrowTable.from_pydict(arrays), s, compression="zstd(3)"))


def workbook(rows, merges=(), **placed):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for span in merges:
        book.active.merge_cells(span)
    for place, value in placed.items():
        book.active[place] = value
    return saved(book.save)


def npy(columns):
    kinds = {"size": "f8", "n": "i4", "kind": "U9", "day": "M8[D]"}
    array = np.array(list(zip(*columns.values(), strict=True)), list(kinds.items()))
    return saved(lambda stream: np.save(stream, array))


WRITERS = {
    "spss": spss,
    "spss, compressed": lambda columns, folder: spss(columns, folder, compress=True),
    "stata 114": lambda columns, _: stata(columns, version=114),
    "stata 118": lambda columns, _: stata(columns, version=118),
    "parquet": lambda columns, _: parquet(columns),
    "npy": lambda columns, _: npy(columns),
    "xlsx": lambda columns, _: workbook([list(columns), *zip(*columns.values(), strict=True)]),
    "json": lambda columns, _: json.dumps(rows_of(columns), default=str, indent=1),
    "json in utf-16": lambda c, _: json.dumps(rows_of(c), default=str).encode("utf-16"),
    "json lines": lambda c, _: "".join(json.dumps(r, default=str) + "\r\n" for r in rows_of(c)),
    "json from a service": lambda c, _: json.dumps({"page": 1, "data": rows_of(c)}, default=str),
    "json columns": lambda columns, _: json.dumps(columns, default=str),
    "json from pandas": lambda columns, _: pd.DataFrame(columns).to_json(date_format="iso"),
}


def drawn(seed, rows=40):
    rng = np.random.default_rng(seed)
    first = datetime.date(1950, 1, 1)
    return {
        "size": [None if rng.random() < 0.1 else round(rng.normal(), 6) for _ in range(rows)],
        "n": rng.integers(-50, 50, rows).tolist(),
        "kind": rng.choice(["red", "dark blue", "café"], rows).tolist(),
        "day": [first + datetime.timedelta(int(n)) for n in rng.integers(30_000, size=rows)],
    }


@pytest.mark.parametrize("name", WRITERS)
def test_one_table_reads_back_from_every_format(name, tmp_path):
    for seed in range(3):
        columns = drawn(seed)
        table = table_of(WRITERS[name](columns, tmp_path))
        assert cells(table) == columns | {"day": list(map(str, columns["day"]))}
        assert [c.shown_kind for c in table.columns] == ["number", "number", "category", "date"]


@pytest.mark.parametrize("name", ["spss", "stata 118", "parquet", "npy", "json lines"])
def test_previews_row_ranges_limits_and_damage(name, tmp_path, monkeypatch):
    columns = drawn(0, 2100)
    data = WRITERS[name](columns, tmp_path)
    data = data.encode() if isinstance(data, str) else data
    preview = read(Source("t", data), preview=True)
    assert (preview.table.rows, preview.partial) == (1000, True)
    assert cells(table_of(data, rows=(1500, 1502)))["n"] == columns["n"][1499:1502]
    with pytest.raises(InputError, match="cut short"):
        table_of(data[: len(data) // 2 + 3])
    monkeypatch.setattr("bayesgui.data.limits.MOST_ROWS", 2000)
    with pytest.raises(InputError, match="limit is 2,000"):
        table_of(data)


def test_the_limit_on_bytes_is_on_what_is_unpacked(tmp_path, monkeypatch):
    columns = {"kind": ["long " * 40] * 3000}
    packed = parquet(columns), spss(columns, tmp_path, compress=True)
    monkeypatch.setattr("bayesgui.data.limits.MOST_BYTES", 100_000)
    for data in packed:
        with pytest.raises(InputError, match="Unpacked"):
            table_of(data)


def test_spss_labels_and_declared_missing_values(tmp_path):
    data = spss(
        {"view": [3, 1, 9, 3], "age": [30, 41, 97, 98], "scale": [1, 2, 5, 4], "sex": [*"fmxf"]},
        tmp_path,
        variable_value_labels={
            "view": {1: "agree", 2: "NA", 3: "disagree", 9: "refused"},
            "age": {97: "refused"},
            "scale": {1: "never", 5: "always"},
            "sex": {"f": "female", "m": "male", "x": "unknown"},
        },
        missing_ranges={"view": [9], "age": [{"lo": 97, "hi": 99}], "sex": ["x"]},
    )
    table = table_of(data)
    assert cells(table) == {
        "view": ["disagree", "agree", None, "disagree"],
        "age": [30, 41, None, None],
        "scale": [1, 2, 5, 4],
        "sex": ["female", "male", None, "female"],
    }
    assert table.find("view").levels == ("agree", "NA", "disagree")
    assert "1 is “never”" in table.notes[0] and "declares missing" in table.notes[1]
    assert cells(table_of(data, kinds={"view": "number"}))["view"] == [3, 1, None, 3]


def test_stata_labels_and_lettered_missing_values(tmp_path):
    pyreadstat.write_dta(
        pd.DataFrame({"vote": [1, "a", 2, 1]}, dtype=object),
        tmp_path / "t.dta",
        variable_value_labels={"vote": {1: "same", 2: "same", "a": "refused"}},
        missing_user_values={"vote": ["a"]},
    )
    assert cells(read_table(tmp_path / "t.dta")) == {"vote": ["same", None, "same (2)", "same"]}


@pytest.mark.parametrize("unit", ["tc", "td", "tw", "tm", "tq", "th"])
def test_stata_dates_are_those_that_pandas_reads(unit):
    days = ["1947-11-30", None, "2020-04-01", "2021-12-31"]
    data = stata({"day": days}, convert_dates={"day": unit})
    expected = pd.read_stata(io.BytesIO(data))["day"]
    assert cells(table_of(data))["day"] == [None if d is pd.NaT else f"{d:%F}" for d in expected]


def test_dates_are_dates_however_they_are_displayed(tmp_path):
    frame, path = pd.DataFrame({"d": [21915.0]}), tmp_path / "t.dta"
    pyreadstat.write_dta(frame, path, variable_format={"d": "%tdnn/dd/CCYY"})
    assert cells(read_table(path)) == {"d": ["2020-01-01"]}
    data = spss({"d": [datetime.date(2020, 1, 1)]}, tmp_path, variable_format={"d": "MOYR8"})
    assert cells(table_of(data)) == {"d": ["2020-01-01"]}


def test_json_in_a_code_page_says_so():
    assert "--encoding" in table_of('[{"рост": 150}]'.encode("cp1251")).notes[0]


def test_json_as_programs_write_it():
    text = '{"a": NaN, "b": {"c": 1, "d": true}, "e": [1, "x"]}\n\n{"a": 2, "b": null, "f": "7"}'
    assert cells(table_of(text)) == {
        "a": [None, 2],
        "b.c": [1, None],
        "b.d": ["true", None],
        "e": ["[1, x]", None],
        "f": [None, 7],
    }
    assert cells(table_of("[a],{b}\n1,2\n")) == {"[a]": [1], "{b}": [2]}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"a": 1}\n{"a": }\n', "line 2"),
        ('{"a": [{"x": 1}], "b": [{"x": 2}]}', "not one list of records"),
        ("[[1, 2], [3, 4]]", "not one list of records"),
        ("[" * 100_000, "nested too deeply"),
        ("[{}]", "no rows"),
    ],
    ids=lambda text: text[:20],
)
def test_json_that_is_no_table(text, words):
    with pytest.raises(InputError, match=words):
        table_of(text)


def test_npy_names_are_those_of_numpy():
    path = FAULTS / "utf8-fields.npy"
    assert tuple(cells(read_table(path))) == np.load(path).dtype.names


def test_npy_text_that_is_no_text_is_refused():
    data = saved(lambda stream: np.save(stream, np.array(["ab", "cd"])))
    with pytest.raises(InputError, match="damaged"):
        table_of(data[:-1] + b"\x01")


def test_merged_cells_fill_their_rows():
    assert cells(read_table(FAULTS / "merged.xlsx"))["species"] == ["cat"] * 3 + ["dog"] * 3
    rows = [
        ["Doses"],
        ["arm", "mg", "y"],
        ["a", 5, 1.5],
        [None, None, 2.5],
        ["b", 9, 3.5],
        [None, None, 7],
    ]
    table = table_of(workbook(rows, ["A1:C1", "A3:A4", "B3:B4", "B5:B6"]))
    assert cells(table) == {
        "arm": ["a", "a", "b", None],
        "mg": [5, 5, 9, 9],
        "y": [1.5, 2.5, 3.5, 7],
    }


@pytest.mark.parametrize(
    ("value", "note"),
    [(b"<v />", "No value is stored for 5"), (b"<v>0</v>", "stored value 0"), (b"<v>2</v>", "")],
)
def test_formulas_that_were_never_worked_out(value, note):
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(FAULTS / "uncached-formulas.xlsx") as old,
        zipfile.ZipFile(stream, "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, re.sub(rb"<v />", value, old.read(name)))
    notes = " ".join(table_of(stream.getvalue()).notes)
    assert note in notes and "C2" in notes if note else not notes


def test_a_far_stray_cell_costs_no_memory():
    tracemalloc.start()
    table = read_table(FAULTS / "far-stray-cell.xlsx")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (table.rows, len(table.columns)) == (20, 2)
    assert peak < 50e6 and "CA1048576" in table.notes[0]


@pytest.mark.parametrize("places", [["XFD1048576"], ["XFD3"], ["A900"], ["Z40", "B70000"]])
def test_stray_cells_are_left_out_and_named(places):
    rows = [["x", "y"], *([n, n * n] for n in range(8))]
    table = table_of(workbook(rows, **dict.fromkeys(places, 7)))
    assert cells(table) == cells(table_of(workbook(rows)))
    assert all(place in " ".join(table.notes) for place in places)


def test_a_far_row_of_the_tables_shape_is_data():
    assert table_of(workbook([["x", "y"], [1, 2], [3, 4]], A500=5, B500=6)).rows == 3


def test_typed_numbers_follow_the_sheets_mark_and_stored_ones_never_change():
    typed = workbook([["a", "b"], ["2,5", "48.845"], ["3,25", "6.710"]])
    assert cells(table_of(typed))["b"] == [48845, 6710]
    stored = workbook([["a", "b"], *[["2,5", 1.234]] * 5, ["3,25", "n.d."]])
    assert cells(table_of(stored))["b"][0] == 1.234


@pytest.mark.parametrize("suffix", ["json", "parquet"])
def test_long_ids_keep_their_digits(tmp_path, suffix):
    ids, path = [1234567890123456780 + i for i in range(4)], tmp_path / f"ids.{suffix}"
    if suffix == "json":
        path.write_text(json.dumps([{"user_id": each, "x": each % 7} for each in ids]))
    else:
        write_parquet(ArrowTable.from_pydict({"user_id": Array(ids, DataType.int64())}), path)
    column = read_table(path).find("user_id")
    assert [column.cell(row) for row in range(4)] == list(map(str, ids))
