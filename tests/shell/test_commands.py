import json

import pytest

from bayesgui.cli import COMMANDS


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("x;c;empty\n1,5;a;\n2,5;b;\nNA;a;\n")
    return path


def test_inspect(command, table):
    status, output, _ = command("inspect", table, "--json")
    found = json.loads(output)
    assert (status, found["rows"]) == (0, 3)
    x, c, empty = found["columns"]
    assert (x["kind"], x["missing"], x["mean"]) == ("number", 1, 2)
    assert (c["kind"], c["categories"], empty["mean"]) == ("category", ["a", "b"], None)
    assert "3 rows, 3 columns" in command("inspect", table)[1]


def test_every_override_is_a_flag(command, table):
    flags = "--encoding cp1250 --separator semicolon --decimal comma --quote none --rows 2:4 "
    flags += "--no-header --missing b --kind 1=text --role 2=ignored"
    first, second = json.loads(command("inspect", table, "--json", *flags.split())[1])["columns"]
    assert (first["kind"], first["missing"], second["missing"], second["role"]) == (
        "text",
        0,
        1,
        "ignored",
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("inspect absent.csv", "absent.csv could not be read"),
        ("inspect {} --rows 9", "not a range"),
        ("inspect {} --kind x=colour", "number|date|category|text"),
        ("em {} -k 0", "from 1 to 64"),
        ("em {} -k 2 --columns z", "no column “z”"),
        ("em {} -k 1 --save {}", "must end in .bayes"),
        ("export --topic em -o a.bmp", "must end in"),
        ("export {} --topic em -o a.png", "not a bayesgui document"),
        ("inpsect", "neither a file nor a command"),
    ],
)
def test_bad_input_is_one_sentence_and_status_2(command, table, arguments, words):
    status, output, errors = command(*(part.format(table) for part in arguments.split()))
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert words in errors


@pytest.mark.parametrize("name", COMMANDS)
def test_help(command, capsys, name):
    with pytest.raises(SystemExit):
        command(name, "--help")
    assert f"bayesgui {name}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("queries", "labels"),
    [
        ("win free cash, you\nsee you soon, win\n", ["spam", "ham"]),
        ("text\nwin free cash, you\n\nsee you 100\n", ["spam", "ham", "ham"]),
        ("win free cash\n", ["spam"]),
        ("ham\twin free cash\nspam\tsee you, soon\n", ["spam", "ham"]),
    ],
)
def test_each_line_of_messages_gets_one_prediction(command, tmp_path, queries, labels):
    rows = [f"spam\twin free cash now {n}" for n in "ab"] + [
        f"ham\tsee you soon {n}" for n in "cde"
    ]
    (tmp_path / "train").write_text("\n".join(rows))
    (tmp_path / "new").write_text(queries)
    output = command(
        "naive-bayes", tmp_path / "train", "--label", 1, "--predict", tmp_path / "new", "--json"
    )[1]
    assert json.loads(output)["labels"] == labels
