"""Public files, as users bring them, read to their published shapes without any setting."""

import json

import numpy as np
import pytest

from bayesgui.data.options import Options
from bayesgui.data.reading import Source, read, read_table

# rows, columns, the label's place from 0, missing cells
FILES = {
    "arff/airline.arff": (144, 2, None, 0),
    "arff/credit-g.arff": (1000, 21, 20, 0),
    "arff/glass.arff": (214, 10, 9, 0),
    "arff/soybean.arff": (683, 36, 35, 2337),
    "arff/vote.arff": (435, 17, 16, 392),
    "arff/weather.nominal.arff": (14, 5, 4, 0),
    "arff/weather.numeric.arff": (14, 5, 4, 0),
    "nist/Filip.dat": (82, 2, None, 0),
    "nist/Norris.dat": (36, 2, None, 0),
    "nist/Pontius.dat": (40, 2, None, 0),
    "nist/Wampler1.dat": (21, 2, None, 0),
    "nist/Wampler3.dat": (21, 2, None, 0),
    "orange/iris.tab": (150, 5, 4, 0),
    "orange/zoo.tab": (101, 18, 17, 0),
    "sheets/Concrete_Data.xls": (1030, 9, None, 0),
    "sheets/datasets.xlsx": (32, 11, None, 0),
    "sheets/deaths.xlsx": (10, 6, ..., 0),
    "sheets/geometry.xlsx": (3, 3, ..., 0),
    "sheets/starwars.ods": (10, 3, 2, 0),
    "text/SMSSpamCollection": (5574, 2, 0, 0),
    "text/adult_first2000.data": (2000, 15, 14, 285),
    "text/agaricus-lepiota.data": (8124, 23, 0, 2480),
    "text/auto-mpg.data": (398, 9, None, 6),
    "text/faithful_bishop.txt": (272, 2, None, 0),
    "text/faithful_rdatasets.csv": (272, 3, None, 0),
    "text/faithful_short_header.dat": (272, 3, None, 0),
    "text/faithful_write_csv.csv": (272, 3, None, 0),
    "text/galaxies.csv": (82, 2, None, 0),
    "text/house-votes-84.data": (435, 17, 0, 392),
    "text/iris.csv": (150, 5, 4, 0),
    "text/iris.data": (150, 5, 4, 0),
    "text/mcycle.csv": (133, 3, None, 0),
    "text/orings.csv": (23, 5, None, 0),
    "text/penguins.csv": (344, 8, 0, 19),
    "text/titanic_kaggle.csv": (891, 12, 1, 866),
    "text/wine.data": (178, 14, 0, 0),
    "text/winequality-red.csv": (1599, 12, 11, 0),
}


@pytest.mark.parametrize("name", FILES)
def test_shape_label_and_missing_cells(corpus, name):
    rows, columns, label, missing = FILES[name]
    table = read_table(corpus / name)
    assert (table.rows, len(table.columns)) == (rows, columns)
    assert sum(column.missing.sum() for column in table.columns) == missing
    if label is not ...:
        assert table.label is (None if label is None else table.columns[label])


@pytest.mark.parametrize("name", FILES)
def test_the_preview_is_the_start_of_the_table(corpus, name):
    source = Source.from_path(corpus / name)
    whole, preview = read(source).table, read(source, preview=True).table
    for full, part in zip(whole.columns, preview.columns, strict=True):
        assert (full.name, full.kind, full.role) == (part.name, part.kind, part.role)
        assert all(full.cell(row) == part.cell(row) for row in range(preview.rows))


@pytest.mark.parametrize("name", [name for name in FILES if "faithful" in name])
def test_every_old_faithful_has_the_same_inputs(corpus, name):
    inputs = [column for column in read_table(corpus / name).columns if column.role == "input"]
    assert [column.values.sum() for column in inputs] == pytest.approx([948.677, 19284])


def test_sheets_and_row_ranges(corpus):
    for name, sheet, shape in (
        ("datasets.xlsx", "2", (71, 2)),
        ("datasets.xlsx", "quakes", (1000, 5)),
        ("starwars.ods", "2", (10, 8)),
    ):
        table = read_table(corpus / "sheets" / name, Options(sheet=sheet))
        assert (table.rows, len(table.columns)) == shape
    deaths = read_table(corpus / "sheets/deaths.xlsx", Options(rows=(5, 15), sheet="2"))
    assert (deaths.rows, deaths.columns[2].name, deaths.columns[2].kind) == (10, "Age", "number")
    assert read_table(corpus / "nist/Filip.dat", Options(rows=(61, 142))).rows == 82
    pontius = read_table(corpus / "nist/Pontius.dat", Options(rows=(61, 100)))
    assert [column.name for column in pontius.columns] == ["y", "x"]


@pytest.mark.parametrize("name", [name for name in FILES if name.startswith("nist/")])
def test_nist_files_need_no_row_range(corpus, name):
    table, expected = read_table(corpus / name), np.loadtxt(corpus / name, skiprows=60)
    assert [column.name for column in table.columns] == ["y", "x"]
    assert [column.values.tolist() for column in table.columns] == expected.T.tolist()


def test_quirks(corpus):
    messages = read_table(corpus / "text/SMSSpamCollection").columns[1]
    assert sum(messages.cell(row).startswith('"') for row in range(5574)) == 54
    assert len(read_table(corpus / "arff/glass.arff").label.levels) == 7
    assert (
        read_table(corpus / "text/auto-mpg.data").columns[8].cell(0) == "chevrolet chevelle malibu"
    )
    assert read_table(corpus / "orange/zoo.tab").find("hair").kind == "category"
    assert read_table(corpus / "text/titanic_kaggle.csv").columns[0].role == "ignored"


def test_csv_spectrum(corpus):
    paths = sorted((corpus / "csv-spectrum").glob("*.csv"))
    assert len(paths) == 11
    for path in paths:
        data = path.read_bytes()
        if "crlf" in path.name and b"\r" not in data:  # some checkouts have lost them
            data = data.replace(b"\n", b"\r\n")
        table = read(Source(path.name, data)).table
        rows = [{c.name: c.cell(row) for c in table.columns} for row in range(table.rows)]
        assert rows == json.loads(path.with_suffix(".json").read_bytes()), path.name
