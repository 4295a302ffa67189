import csv
import io
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesgui.data import limits
from bayesgui.data.reading import Source, bits, read, read_table
from bayesgui.data.reading.body import Body
from bayesgui.data.reading.grammar import Grammar
from bayesgui.data.reading.parser import parse
from bayesgui.errors import InputError
from tests.data.cells import cells, table_of

CLEAN = "size,mass,kind\n1.5,10,café\n2.25,20,tea\n-3,,tea\n4,40,café\n"
EXPECTED = {
    "size": [1.5, 2.25, -3, 4],
    "mass": [10, 20, None, 40],
    "kind": ["café", "tea", "tea", "café"],
}
SAME_AS_CLEAN = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("2.25", '"2,25"'),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "runs of spaces": CLEAN.replace(",,", ",?,").replace(",", "   ").replace("\n4", "\n  4"),
    "spaces and tabs": CLEAN.replace(",,", ",NA,")
    .replace(",t", "\tt")
    .replace(",c", "\tc")
    .replace(",k", "\tk")
    .replace(",", "  "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "decomposed accents": CLEAN.replace("é", "e\u0301", 1),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "title": "Drinks of 2024\n\n" + CLEAN,
    "title with a comma": "Drinks sold, by size\n" + CLEAN,
    "padded title": "Drinks,,\n,,\n" + CLEAN,
    "facts above": "Site:,North\nDate:,2024-01-01\n\n" + CLEAN,
    "comments": '# made, with "care\n' + CLEAN.replace("-3", "# a, b, c, d\n-3") + "# end\n",
    "commented header": "# " + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank rows": CLEAN.replace("\n", "\n\n").replace("-3", ",,\n-3") + ",,\n,,\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "separator ending the rows": CLEAN.replace("é\n", "é,\n").replace("tea\n", "tea,\n"),
    "footnote": CLEAN + "\nSource: the till\n",
    "total": CLEAN + "Total,70,\n",
    "single quotes": CLEAN.replace("café", "'café'").replace("tea", "'tea'"),
    "typographic minus": CLEAN.replace("-", "\u2212"),
    **{
        f"missing as {word}": CLEAN.replace(",,", f",{word},")
        for word in ("NA", "?", "#DIV/0!", "#N/A", "-", "NaN")
    },
}


@pytest.mark.parametrize("name", SAME_AS_CLEAN)
def test_files_as_people_save_them(name):
    assert cells(table_of(SAME_AS_CLEAN[name])) == EXPECTED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2.5\n3,4.5\n", {"column 1": [1, 3], "column 2": [2.5, 4.5]}),
        ("g,s\nctl,\nctl,3.4\ntrt,5\n", {"g": ["ctl", "ctl", "trt"], "s": [None, 3.4, 5]}),
        (
            "A name,A score\nAnn Lee,NA\nBo Ray,34\n",
            {"A name": ["Ann Lee", "Bo Ray"], "A score": [None, 34]},
        ),
        ("a,NA\nb,3.4\nc,5\n", {"column 1": ["a", "b", "c"], "column 2": [None, 3.4, 5]}),
        (",0\n0,172.8\n1,168.5\n", {"column 1": [0, 1], "0": [172.8, 168.5]}),
        ("0,1\n0.1,0.9\n0.2,0.8\n", {"column 1": [0, 0.1, 0.2], "column 2": [1, 0.9, 0.8]}),
        ("c,400,410\na,.6,.2\na,.5,.1\n", {"c": ["a", "a"], "400": [0.6, 0.5], "410": [0.2, 0.1]}),
        ("text,spam\nwin it,spam\nhi,ham\n", {"text": ["win it", "hi"], "spam": ["spam", "ham"]}),
        ("r,o\ny,l\nr,o\n", {"column 1": ["r", "y", "r"], "column 2": ["o", "l", "o"]}),
        ("t,c\nhi,a\n# 1 fan,b\nyo,a\n", {"t": ["hi", "# 1 fan", "yo"], "c": ["a", "b", "a"]}),
        (
            "c,g\nPeru,2\nMali,1\nSri Lanka,\n",
            {"c": ["Peru", "Mali", "Sri Lanka"], "g": [2, 1, None]},
        ),
        ("h,w\ncm,kg\n1,2\n3,4\n", {"h cm": [1, 3], "w kg": [2, 4]}),
        ("h,w\n---,-\n1,2\n3,4\n", {"h": [1, 3], "w": [2, 4]}),
        ('"a" "b"\n"Lee, A" 1\n"Roy, B" 3\n', {"a": ["Lee, A", "Roy, B"], "b": [1, 3]}),
        ("at,y\n10 20,1\n30 40,3\n", {"at": ["10 20", "30 40"], "y": [1, 3]}),
        ("d,y\n5. 1. 2023,1\n16. 1. 2023,3\n", {"d": ["2023-01-05", "2023-01-16"], "y": [1, 3]}),
        ("x\n1.5\n2\n", {"x": [1.5, 2]}),
        ("1.5\n2\n", {"column 1": [1.5, 2]}),
        ("x\n3,6\n1,8\n", {"x": [3.6, 1.8]}),
        ("city\nNew York\nRome\nOslo\n", {"city": ["New York", "Rome", "Oslo"]}),
        (
            "a,b\nNone,yes\nMild,no\nNone,TRUE\n",
            {"a": ["None", "Mild", "None"], "b": ["yes", "no", "TRUE"]},
        ),
        ("x,c\n1,+\n2,-\n", {"x": [1, 2], "c": ["+", "-"]}),
        ("x,y\n1,2\nNA,NA\n3,4\n", {"x": [1, None, 3], "y": [2, None, 4]}),
        ("x,y\n1,\n2,3\n4,5\n", {"x": [1, 2, 4], "y": [None, 3, 5]}),
        ("n,y\nann,1\nbo,2\ncy,\n", {"n": ["ann", "bo", "cy"], "y": [1, 2, None]}),
        ("zip,y\n01234,1\n90210,2\n", {"zip": ["01234", "90210"], "y": [1, 2]}),
        ("c,y\n#ff0000,1\n#00ff00,2\n", {"c": ["#ff0000", "#00ff00"], "y": [1, 2]}),
        ("#,y\n7,1\n9,2\n", {"#": [7, 9], "y": [1, 2]}),
        ("0,1\n4.5,1.5\n2.5,3.5\n", {"0": [4.5, 2.5], "1": [1.5, 3.5]}),
        ("land,2019,2020\na,1,2\nb,3,4\n", {"land": ["a", "b"], "2019": [1, 3], "2020": [2, 4]}),
        ("a,a,\n1,2,3\n", {"a": [1], "a (2)": [2], "column 3": [3]}),
        ("h,w\n(cm),(kg)\n1,2\n3,4\n", {"h (cm)": [1, 3], "w (kg)": [2, 4]}),
        ('x,y\n"1,234.5",1\n"12,345,678",2\n', {"x": [1234.5, 12345678], "y": [1, 2]}),
        ("x;y\n1.234,5;1\n2,5;2\n", {"x": [1234.5, 2.5], "y": [1, 2]}),
        ("p,m\n12%,$5\n7.5%,$6\n", {"p": [12, 7.5], "m": [5, 6]}),
        ('"t" "n"\n"a \\"b\\"" 1\n"c" 2\n', {"t": ['a "b"', "c"], "n": [1, 2]}),
        ('t,n\n"open,1\nb,2\n"c, d",3\n', {"t": ['"open', "b", "c, d"], "n": [1, 2, 3]}),
        ("h,n\n5'11\",1\n6'0\",2\n", {"h": ["5'11\"", "6'0\""], "n": [1, 2]}),
        ('t,n\n"a\n# b\nc",1\nd,2\n', {"t": ["a\n# b\nc", "d"], "n": [1, 2]}),
    ],
)
def test_cells_mean_what_they_say(text, expected):
    assert cells(table_of(text)) == expected


@pytest.mark.parametrize("header", ["x,y", '"","x","y"', "id,x,y", "Unnamed: 0,x,y"])
def test_row_numbers_are_left_out_of_models(header):
    table = table_of(f"{header}\n1,0.5,7\n2,0.7,9\n3,0.1,4\n")
    assert [column.role for column in table.columns] == ["ignored", "input", "input"]
    assert table.find("y").values.tolist() == [7, 9, 4]


@pytest.mark.parametrize("name", ["x", "x1", "experience"])
def test_an_x_that_counts_is_not_a_row_number(name):
    table = table_of(f"{name},y,z\n" + "".join(f"{i},{i * 1.5},{i / 7}\n" for i in range(30)))
    assert {column.role for column in table.columns} == {"input"}


@pytest.mark.parametrize("at", [0, 7, 4999])
def test_a_few_odd_cells_are_named_wherever_they_are(at):
    values = [f"{row / 8}" for row in range(5000)]
    values[at] = "broken"
    table = table_of("x,y\n" + "".join(f"{value},1\n" for value in values))
    assert table.columns[0].kind == "number"
    assert np.flatnonzero(table.columns[0].missing).tolist() == [at]
    assert f"“broken” in row {at + 1:,}" in table.notes[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('x,y\n"1,234",1\n"5,678",2\n', "read as 1234"),
        ("x;y\n1,234;1\n5,678;2\n", "read as 1.234"),
        ("3,6\n1,8\n", "two columns"),
        ("t,sick\nhigh,sick\nlow,well\nhigh,sick\nlow,well\n", "read as column names"),
        ("h\n1.7\n\n1.6\n", "1 empty row"),
        ("a,b\n1,2\n,\n3,4\n,\n", "1 empty row"),
        ("n,y\n" + "0,1\n1,1\n2,1\n3+,1\n" * 9, "not read as numbers"),
        ("s,y\nmale,1\nMale,2\nmale,3\n", "“male” and “Male”"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "fewer than 3 cells"),
        ("x,y\n1,2\ninf,3\n", "“inf” in row 2"),
    ],
)
def test_doubts_are_pointed_out(text, words):
    assert words in " ".join(table_of(text).notes)


def test_each_override_wins():
    chosen = table_of("o,p\nsun,no\nrain,yes\nfog,no\nsun,yes\n", rows=(3, 5))
    assert cells(chosen)["o"] == ["rain", "fog", "sun"]
    assert cells(table_of("b\n-999\nx\n4\n-999.0\n6\n7\n", missing=("-999",)))["b"][3] is None
    assert cells(table_of("3,6\n1,8\n", separator="")) == {"column 1": [3.6, 1.8]}
    assert cells(table_of('x\t\n"1,234"\t\n', decimal=",")) == {"x": [1.234]}
    assert cells(table_of('t,n\n"a",1\n', quote=""))["t"] == ['"a"']
    assert cells(table_of("t,n\nř,1\n".encode("cp1250"), encoding="cp1250"))["t"] == ["ř"]
    assert cells(table_of("1,2\n3,4\n", header=True)) == {"1": [3], "2": [4]}
    assert table_of("a,b\nc,d\n", header=False).rows == 2
    assert cells(table_of(CLEAN, rows=(3, 4))) == {
        name: values[1:3] for name, values in EXPECTED.items()
    }
    assert cells(table_of("c,n\nNA,-999\nDE,1\n", missing=("-999",))) == {
        "c": ["NA", "DE"],
        "n": [None, 1],
    }
    table = table_of("a,b\n1.50,x\n2,y\n", kinds={"a": "category"}, roles={"1": "label"})
    assert (table.label.name, table.label.levels, table.columns[1].role) == (
        "a",
        ("1.50", "2"),
        "input",
    )


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (b"", {}, "is empty"),
        (b"a,b\n", {}, "no rows"),
        (bytes(range(256)) * 9, {}, "binary"),
        (b"a,b,c\n1,2,3\n4,5,6\n7,8", {}, "cut short"),
        (b'a,b\n1,"x"\n2,"y', {}, "cut short"),
        (b"a,b\n" + b"1,2\n" * 2000 + b"1,2,3\n" + b"1,2\n" * 20, {}, "Line 2,002 has 3 cells"),
        (b"a,b\n" + b"1,2\n" * 9 + b"1,2,3,4,5,6\n" + b"1,2\n" * 20, {}, "Line 11 has 6 cells"),
        (b"PK\x03\x04 not a workbook", {}, "cut short"),
        (b"a\n1\n", {"rows": (9, 12)}, "nothing in the chosen rows"),
        (b"a\n1\n", {"encoding": "klingon"}, "not the name of an encoding"),
        (b"a\n\xff\n", {"encoding": "utf-8"}, "another encoding"),
        (b"a\n1\n", {"kinds": {"b": "text"}}, "no column “b”"),
        (b"1," * 10_001 + b"\n", {}, "limit is 10,000"),
        (b"1\n" * 10_000_001, {}, "limit is 10,000,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_a_sentence(data, options, words):
    with pytest.raises(InputError, match=words):
        table_of(data, **options)


@pytest.mark.parametrize("at", range(12))
def test_a_long_row_is_refused_wherever_a_piece_begins(monkeypatch, at):
    monkeypatch.setattr("bayesgui.data.reading.body._PIECE_BYTES", 20)
    monkeypatch.setattr("bayesgui.data.reading.grammar._RUN_CELLS", 4)
    rows = ["x,1\n"] * 60
    rows[at + 1] = '"y\nz",2,3\n'
    with pytest.raises(InputError, match=f"Line {at + 4} has 3 cells"):
        table_of("t,n\n" + "".join(rows))


@pytest.mark.parametrize("separator", [",", "\t", " ", ""])
def test_whatever_is_vouched_for_is_split_as_the_grammar_splits_it(separator):
    rng, grammar = random.Random(0), Grammar(separator, '"')
    parts = ["a", "1", "1", '"', '"b"', '""', " ", "\r", "\n", *[separator] * 3]
    width, vouched = 2 if separator else 1, 0
    regular = grammar.regular(width, False, b"")
    drawn = {"".join(rng.choices(parts, k=rng.randint(1, 7))) + "\n" for _ in range(6000)}
    for text in map(str.encode, sorted(drawn)):
        if grammar.is_plain(text, width) or regular.match(text).end() == len(text):
            vouched += 1
            body = Body(text, 0, len(text), 1, grammar, None, False, width)
            found = zip(*parse(body, ["strings"] * width, ".", ()), strict=True)
            rows = [record.row[:width] for record in grammar.records(text) if any(record.row)]
            assert [[cell.strip() for cell in row] for row in found] == rows, text
    assert vouched > 100


def test_bits_agree_with_bytes_across_words():
    marked = np.random.default_rng(0).random(1000) < 0.3
    packed, places = bits.packed(marked), np.flatnonzero(marked)
    assert bits.places(bits.after(packed)).tolist() == (places + 1).tolist()
    assert bits.counts(packed, np.arange(1000)).tolist() == marked.cumsum().tolist()
    inside = bits.places(bits.between_pairs(packed))
    assert inside[inside < 1000].tolist() == np.flatnonzero(marked.cumsum() % 2).tolist()


def test_short_rows_count_as_whole_ones_before_memory_is_spent(monkeypatch):
    monkeypatch.setattr("bayesgui.data.limits.MOST_CELLS", 100_000)
    monkeypatch.setattr("bayesgui.data.reading.body._PIECE_CELLS", 50_000)
    with pytest.raises(InputError, match=r"has 1\d\d,\d{3} cells"):
        table_of(("1," * 99 + "1\n") * 400 + "1\n" * 100_000)


def test_a_file_past_the_limit_is_never_read(tmp_path):
    path = tmp_path / "huge.csv"
    with path.open("wb") as stream:
        stream.truncate(limits.MOST_BYTES + 1)
    with pytest.raises(InputError, match="limit is 1 GB"):
        read_table(path)


def test_cells_of_several_lines_survive_being_parsed_in_pieces(monkeypatch):
    monkeypatch.setattr("bayesgui.data.reading.grammar._RUN_CELLS", 4)
    monkeypatch.setattr("bayesgui.data.reading.body._PIECE_BYTES", 50)
    texts = [f"a,{row}\n1,2\nz" if row % 3 else f"plain {row % 2}" for row in range(200)]
    table = table_of("n,t\n" + "".join(f'{row / 4},"{text}"\n' for row, text in enumerate(texts)))
    assert cells(table) == {"n": [row / 4 for row in range(200)], "t": texts}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_an_accent_far_down_a_file_decides_its_encoding(encoding):
    table = table_of(("n,t\n" + "1,plain\n" * 700_000 + "2,naïve\n").encode(encoding))
    assert table.columns[1].levels == ("plain", "naïve")


def test_the_preview_of_a_long_file_stops_early():
    reading = read(Source("t", b"n,t\n" + b'1,"a\nb"\n' * 700_000), preview=True)
    assert reading.partial
    assert set(reading.table.columns[1].levels) == {"a\nb"}


_WORDS = st.sampled_from(["red", "dark blue", 'a "b"', "x,y", "p;q", "Ünï", "it's", "two\nlines"])
# Less those that could have a thousands separator, or be a code for missing.
_NUMBERS = (st.floats(-1e9, 1e9) | st.integers(-999, 999)).filter(
    lambda value: repr(value)[-4:-3] != "." and not repr(abs(value)).startswith("99")
)


@settings(max_examples=150, derandomize=True)
@given(
    rows=st.lists(
        st.tuples(_NUMBERS, _WORDS, st.none() | _NUMBERS, _NUMBERS), min_size=2, max_size=25
    ),
    marks=st.sampled_from(
        [(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), ("|", ".")]
    ),
    ending=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    blank=st.sampled_from(["", "NA", "?"]),
    title=st.sampled_from(["", "Survey results\n", "# exported\n\n"]),
)
def test_a_table_written_in_any_dialect_reads_back(
    rows, marks, ending, encoding, quoting, blank, title
):
    names, stream = ["first", "second", "third", "fourth"], io.StringIO(newline="")
    writer = csv.writer(stream, delimiter=marks[0], lineterminator=ending, quoting=quoting)
    writer.writerow(names)
    for row in rows:
        writer.writerow(
            blank if c is None else c if isinstance(c, str) else repr(c).replace(".", marks[1])
            for c in row
        )
    table = table_of((title + stream.getvalue()).encode(encoding))
    assert cells(table) == dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
