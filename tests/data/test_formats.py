import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pytest

from bayesgui.errors import InputError
from tests.data.cells import cells, table_of

ARFF = r"""% a comment
@RELATION 'odd one'
@attribute 'the size' REAL % after a declaration
@attribute colour { red , 'dark, blue', NA, unused}
@attribute note string
@attribute day date "yyyy-MM-dd HH:mm"
@attribute class {a,b}
@data
1.5, red, 'it\'s 5%', "2020-01-02 03:04", a
% between rows
?,'dark, blue',?,?,b
{1 NA, 2 hello}
{0 7, 4 b}, {2}
"""


def test_arff_dense_and_sparse():
    table = table_of(ARFF)
    assert cells(table) == {
        "the size": [1.5, None, 0, 7],
        "colour": ["red", "dark, blue", "NA", "red"],
        "note": ["it's 5%", None, "hello", None],
        "day": ["2020-01-02 03:04:00", None, None, None],
        "class": ["a", "b", "a", "b"],
        "weight": [1, 1, 1, 2],
    }
    assert table.find("colour").levels == ("red", "dark, blue", "NA", "unused")
    assert table.label.name == "class"
    assert table.weight.name == "weight"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (ARFF.split("@data")[0], "no @data"),
        (ARFF + "1,red", "Line 14 has 2 values"),
        (ARFF + "{9 1}", "Line 14 is not a sparse row"),
        (ARFF.replace("string", "relational"), "relational"),
    ],
)
def test_bad_arff(text, words):
    with pytest.raises(InputError, match=words):
        table_of(text)


def test_orange_types_roles_and_declared_values():
    table = table_of(
        "who\tlegs\tsize\tkind\nstring\td\tc\tcat dog sea\\ lion\nmeta\t\t\tclass\n"
        "x\t4\t1.5\tdog\ny\t2\t?\tcat\n"
    )
    assert [(c.kind, c.role) for c in table.columns] == [
        ("text", "ignored"),
        ("category", "input"),
        ("number", "input"),
        ("category", "label"),
    ]
    assert table.label.levels == ("cat", "dog", "sea lion")
    assert table_of("C#size\tcD#kind\n1\t0\n2\t1\n").label.levels == ("0", "1")


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def test_a_workbook_opens_on_its_first_table():
    rows = [
        ["A title"],
        [],
        [None, "x", "when", "ok"],
        [None, 1.5, datetime.date(2020, 1, 2), True],
        [],
        [None, "#DIV/0!", None, False],
        [None, "3", datetime.date(2021, 3, 4), True],
    ]
    data = workbook(one=rows, two=[["y"], [7]])
    assert cells(table_of(data)) == {
        "x": [1.5, None, 3],
        "when": ["2020-01-02", None, "2021-03-04"],
        "ok": ["TRUE", "FALSE", "TRUE"],
    }
    assert cells(table_of(data, sheet="two")) == {"y": [7]}
    with pytest.raises(InputError, match="no sheet “nine”"):
        table_of(data, sheet="nine")


def test_a_sheet_of_notes_is_passed_over():
    data = workbook(notes=[["Exported today"], ["By hand"]], data=[["x"], [1], [2]])
    assert cells(table_of(data)) == {"x": [1, 2]}


def test_stored_numbers_are_never_read_as_thousands():
    data = workbook(one=[["x"], [1.234], ["2,5"], [4.125], ["3,5"]])
    assert cells(table_of(data)) == {"x": [1.234, 2.5, 4.125, 3.5]}


def test_a_small_workbook_with_a_vast_sheet_is_refused():
    with pytest.raises(InputError, match="limit"):
        table_of(workbook(one=[["x"], *[[]] * 20_000, {"NTP": 1}]))


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("bayesgui.data.limits.MOST_BYTES", 100_000)
    stream = io.BytesIO(workbook(one=[["x"], [1]]))
    with zipfile.ZipFile(stream, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/filler.xml", b" " * 200_000)
    with pytest.raises(InputError, match="Unpacked"):
        table_of(stream.getvalue())


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def test_npy_of_any_layout():
    grid, expected = (
        np.array([[1.5, 2], [np.nan, 4]]),
        {"column 1": [1.5, None], "column 2": [2, 4]},
    )
    for array in (grid, np.asfortranarray(grid), grid.astype(">f4")):
        assert cells(table_of(npy(array))) == expected
    assert cells(table_of(npy(np.array([3, 5])))) == {"column 1": [3, 5]}
    records = np.array([(1.5, "a"), (2, "b")], [("x", "f8"), ("c", "U1")])
    assert cells(table_of(npy(records))) == {"x": [1.5, 2], "c": ["a", "b"]}


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (npy(np.array([{}], object)), "pickled"),
        (npy(np.zeros((2, 2, 2))), "3 dimensions"),
        (npy(np.zeros(9))[:-8], "cut short"),
        (npy(np.zeros(2, complex)), "not numbers or text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_npy(data, words):
    with pytest.raises(InputError, match=words):
        table_of(data)
