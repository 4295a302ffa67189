"""Encodings, packed files, formats that are refused, and agreement with Weka and Orange."""

import bz2
import gzip
import io
import lzma
import pickle
import sqlite3
import tarfile
import tracemalloc
import zipfile
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest
from PIL import Image

from bayesgui.data.options import Options
from bayesgui.data.reading import Source, read, read_table
from bayesgui.errors import InputError
from tests.data.cells import cells, table_of

FAULTS = Path(__file__).with_name("faults")
CSV, TABLE = b"x,g\n1.5,a\n4,b\n", {"x": [1.5, 4], "g": ["a", "b"]}


def test_an_assumed_code_page_shows_a_word_as_read():
    path = FAULTS / "cp1251.csv"
    guessed, chosen = read_table(path), read_table(path, Options(encoding="cp1251"))
    garbled = chosen.columns[0].name.encode("cp1251").decode("cp1252")
    assert all(part in guessed.notes[0] for part in ("cp1252", f"“{garbled}”", "--encoding"))
    assert not any("encoding" in note for note in chosen.notes)


def test_an_unknown_encoding_is_named_as_the_cause():
    with pytest.raises(InputError, match="--encoding"):
        read_table(FAULTS / "shift-jis.csv")
    assert read_table(FAULTS / "shift-jis.csv", Options(encoding="shift_jis")).rows > 1


@pytest.mark.parametrize(("text", "encoding"), [("x\n1\n", "ascii"), ("é\n1\n", "utf-8")])
def test_unicode_needs_no_note(text, encoding):
    reading = read(Source("t", text.encode()))
    assert (reading.found.encoding, reading.table.notes) == (encoding, ())


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return stream.getvalue()


PACKERS = {
    "gzip": gzip.compress,
    "gzip in parts": lambda data: gzip.compress(data[:-4]) + gzip.compress(data[-4:]),
    "bzip2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
    "zip": lambda data: zipped({"t.csv": data}),
    "zip from a Mac": lambda data: zipped(
        {"d/": b"", "d/t.csv": data, "d/README.txt": b"Hi", "__MACOSX/d/._t.csv": b"\0"}
    ),
}


@pytest.mark.parametrize("name", PACKERS)
def test_a_packed_table_reads_as_the_table(name):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in (("x", "g"), (1.5, "a"), (4, "b")):
        book.active.append(row)
    book.save(stream)
    for data in (CSV, CSV.decode().encode("utf-16"), stream.getvalue()):
        assert cells(table_of(PACKERS[name](data))) == TABLE
    with pytest.raises(InputError, match="cut short"):
        table_of(PACKERS[name](CSV)[:-9])


def test_a_packed_table_has_its_own_name():
    assert read(Source("iris.csv.gz", gzip.compress(CSV))).table.name == "iris"


@pytest.mark.parametrize("name", ["gzip", "gzip in parts", "zip"])
def test_the_unpacked_size_is_checked_before_it_is_held(monkeypatch, name):
    data = PACKERS[name](b"1\n" * 15_000_000)
    monkeypatch.setattr("bayesgui.data.limits.MOST_BYTES", 20_000_000)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=r"Unpacked.*limit"):
            table_of(data)
        assert tracemalloc.get_traced_memory()[1] < 8_000_000
    finally:
        tracemalloc.stop()


def image(kind):
    stream = io.BytesIO()
    Image.new("RGB", (4, 4)).save(stream, kind)
    return stream.getvalue()


def database():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("create table t (x)")
        return connection.serialize()


def tar():
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("t.csv"))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ((FAULTS / "html-named.xls").read_bytes(), "is HTML"),
        ("\n<!DOCTYPE html>\n<p>Not found".encode("utf-16"), "is HTML"),
        (b'<?xml version="1.0"?>\n<Workbook/>', "is XML"),
        (b"<rows>\n <row x='1'/>\n</rows>", "is XML"),
        *((image(kind), f"is a {kind}") for kind in ("PDF", "PNG", "JPEG", "GIF", "TIFF", "BMP")),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "RData"),
        (gzip.compress(b"X\n\0\0\0\3\0\4"), "RDS"),
        (database(), "SQLite"),
        (pickle.dumps([1, 2]), "pickle"),
        (tar(), "tar archive"),
        (zipped({"a.csv": CSV, "b.csv": CSV}), "several files: “a.csv” and “b.csv”"),
        (zipped({"a.zip": zipped({"t.csv": CSV})}), "inside another"),
        (zipped({"[Content_Types].xml": b"", "word/document.xml": b""}), "Word"),
        (zipped({}), "no files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_read_is_refused_by_name(data, words):
    with pytest.raises(InputError, match=words):
        table_of(data)


@pytest.mark.parametrize("name", ["<5", "<b>x</b>", "BMI", "X", "<DATE>\t<OPEN>"])
def test_a_name_is_not_taken_for_a_signature(name):
    assert table_of(f"{name}\n1\t3\n2\t9\n").rows == 2


def test_arff_as_weka_reads_it():
    assert cells(read_table(FAULTS / "data-line.arff")) == {"x": [1, 2, 3], "c": ["a", "b", "a"]}
    assert cells(read_table(FAULTS / "quoted-spaces.arff"))["c"] == [" a", "a", "a "]
    escapes = read_table(FAULTS / "escapes.arff")
    assert cells(escapes) == {"s": ['café \\ "x"', "b"], "c": ["50%", "it's"]}
    assert escapes.label.levels == ("50%", "it's", "au001Eb")


@pytest.mark.parametrize(
    ("pattern", "written", "day"),
    [
        ("dd/MM/yyyy", "03/04/2020", "2020-04-03"),
        ("MM/dd/yyyy", "03/04/2020", "2020-03-04"),
        ("yyyy", "1999", "1999-01-01"),
        ("yyyy-MM-dd'T'HH:mm", "2001-04-03T12:30", "2001-04-03 12:30:00"),
    ],
)
def test_arff_dates_follow_their_pattern(pattern, written, day):
    table = table_of(f'@relation r\n@attribute d date "{pattern}"\n@data\n{written}\n?\n')
    assert (cells(table), table.notes) == ({"d": [day, None]}, ())


def declared(table):
    return [(column.name, column.kind, column.role) for column in table.columns]


def test_orange_as_orange_reads_it():
    categories = read_table(FAULTS / "orange-categories.tab")
    assert (categories.rows, categories.label.name) == (4, "play")
    assert declared(read_table(FAULTS / "orange-flags.tab"))[:4] == [
        ("k", "category", "label"),
        ("wt", "number", "weight"),
        ("g", "category", "ignored"),
        ("z", "number", "ignored"),
    ]
    missing = cells(read_table(FAULTS / "orange-missing.tab"))
    assert (missing["x"], missing["y"]) == ([1.5, None, 3.5, 4.5, 1], [None, "a", None, "b", "a"])
    assert table_of("a\tb\nx y\tp q\n\t\nx\tq\ny\tp\n").rows == 2


def test_what_only_resembles_orange_is_read_as_written():
    assert list(cells(read_table(FAULTS / "not-orange.csv"))) == ["C#/.NET", "D#4", "S#1", "k"]
    assert table_of("town,sky\nNew York,light rain\n,\nSan Jose,clear sky\n").rows == 2
    assert table_of("a,b\nc,d\nm,c\nd,d\n").rows == 3
