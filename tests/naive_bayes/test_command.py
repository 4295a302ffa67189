import json
from pathlib import Path

import pytest

from bayesgui.data.samples import sample_table
from bayesgui.data.writing import write_csv
from bayesgui.documents import storage

FILES = Path(__file__).parent / "files"


@pytest.fixture
def tennis(command, tmp_path):
    write_csv(sample_table("sample:tennis"), tmp_path / "tennis.csv")
    return lambda *flags: command("naive-bayes", tmp_path / "tennis.csv", "--label", "5", *flags)


@pytest.mark.parametrize(
    ("smoothing", "p_no"),
    [("none", 0.795417), ("laplace", 0.720067), ("weka", 0.735314), ("m=3", 0.696203)],
)
def test_it_predicts_another_file(tennis, tmp_path, smoothing, p_no):
    days = tmp_path / "days.csv"
    days.write_text(
        "Wind,Humidity,Temperature,Outlook\nStrong,High,Cool,Sunny\nWeak,Normal,Hot,Fog\n"
    )
    status, out, err = tennis("--smoothing", smoothing, "--predict", days, "--json")
    found = json.loads(out)
    assert (status, found["correct"], found["rows"], found["labels"]) == (0, 13, 14, ["No", "Yes"])
    assert found["probabilities"][0][found["classes"].index("No")] == pytest.approx(p_no, abs=1e-6)
    assert "“Fog”" in err


def test_it_cross_validates_reports_and_saves(tennis, tmp_path):
    for folds in ("loo", "14"):
        found = json.loads(tennis("--folds", folds, "--smoothing", "none", "--json")[1])
        assert (found["cross_validation"]["correct"], found["cross_validation"]["log_loss"]) == (
            8,
            None,
        )
    status, out, _ = tennis("--folds", 3, "--priors", "Yes=1,No=3", "--save", tmp_path / "a.bayes")
    assert status == 0 and "3-fold cross-validation" in out and "0.7500" in out
    assert storage.load(tmp_path / "a.bayes").document.spec("naive-bayes").testing.folds == 3


def test_files_without_names_match_once_the_label_is_gone(command, tmp_path):
    (tmp_path / "a.csv").write_text("a,1.5,10.5\na,2.5,11.5\nb,8.5,1.5\nb,9.5,2.5\n")
    (tmp_path / "b.csv").write_text("9.1,2.1\n2.1,11.1\n")
    flags = "--label", 1, "--predict", tmp_path / "b.csv", "--json", "--no-header"
    assert json.loads(command("naive-bayes", tmp_path / "a.csv", *flags)[1])["labels"] == ["b", "a"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--smoothing", "lots"), "lots"),
        (("--smoothing", "m=-1"), "--smoothing"),
        (("--folds", "1"), "--folds"),
        (("--priors", "Maybe=1"), "each class once"),
        (("--priors", "Yes=0,No=0"), "prior of zero"),
        (("--columns", "Rain"), "no column “Rain”"),
        (("--columns", "5"), "needs a column of"),
    ],
)
def test_bad_input_gets_a_sentence(tennis, flags, cause):
    status, out, err = tennis(*flags)
    assert (status, out) == (2, "") and cause in err


def test_a_short_second_file_is_read_like_the_first(command, corpus, tmp_path):
    messages = corpus / "text/SMSSpamCollection"
    lines = messages.read_text("utf-8").splitlines()[:3]
    (tmp_path / "new.txt").write_text("\n".join(lines), "utf-8")
    flags = "--label", 1, "--predict", tmp_path / "new.txt", "--json"
    assert json.loads(command("naive-bayes", messages, *flags)[1])["labels"] == [
        "ham",
        "ham",
        "spam",
    ]


def answer(command, name, *flags):
    status, out, err = command("naive-bayes", name, *flags, "--json")
    assert status == 0, err
    return json.loads(out), err


def test_flags_score_as_they_do_when_spelt_out(command, tmp_path):
    flags = FILES / "rare-flags.csv"
    head, body = flags.read_text().split("\n", 1)
    (tmp_path / "words.csv").write_text(f"{head}\n{body.replace('0', 'no').replace('1', 'yes')}")
    ours, spelt = (
        answer(command, path, "--folds", 10)[0]["cross_validation"]
        for path in (flags, tmp_path / "words.csv")
    )
    assert ours["correct"] == spelt["correct"] == 408
    assert ours["log_loss"] == pytest.approx(spelt["log_loss"])
    kinds = [f"--kind=s{i}=number" for i in range(20)]
    assert answer(command, flags, "--folds", 10, *kinds)[0]["cross_validation"]["correct"] == 328


def test_the_binary_homework(command, tmp_path):
    (tmp_path / "query.csv").write_text("A,B,C\n0,1,0\n")
    flags = "--label", "Class", "--smoothing", "m=4", "--predict", tmp_path / "query.csv"
    found = answer(command, FILES / "binary-homework.csv", *flags)[0]
    assert found["labels"] == ["-"] and max(found["probabilities"][0]) == pytest.approx(10 / 19)
    found = answer(command, FILES / "binary-homework.csv", *flags, "--kind", "C=number")[0]
    assert found["labels"] == ["+"] and max(found["probabilities"][0]) == pytest.approx(1)


def test_unknown_labels_are_named(command):
    err = answer(command, FILES / "labels-train.csv", "--predict", FILES / "labels-test.csv")[1]
    assert "“fail.”" in err and "no known class" in err and "right about" not in err


@pytest.mark.parametrize(("folds", "count"), [(10, 10), ("loo", 200)])
def test_a_repeated_id_is_no_input_and_groups_the_folds(command, folds, count):
    found, err = answer(command, FILES / "repeated-rows.csv", "--label", "class", "--folds", folds)
    assert found["columns"] == ["noise"] and "“customer” are held out together" in err
    assert found["cross_validation"]["folds"] == count
    assert 0.45 < found["cross_validation"]["accuracy"] < 0.6


def test_a_vowel_mark_belongs_to_its_word(command):
    found = answer(command, FILES / "hindi.csv", "--predict", FILES / "hindi-queries.csv")[0]
    assert found["labels"] == ["good", "bad", "good", "bad"]


def test_the_text_is_about_the_fit_and_the_positive_class_can_be_named(tennis):
    _, out, err = tennis()
    assert "13 of 14" in out and "row 1" not in out and not err
    assert "Curves for: No" in " ".join(tennis("--folds", 3, "--positive", "no")[1].split())


def test_folds_need_not_keep_an_ids_rows_together(command, tmp_path):
    rows = (f"{i // 3},{i % 7 / 3},{'ab'[i // 3 % 2]}\n" for i in range(60))
    (tmp_path / "a.csv").write_text("customer_id,x,class\n" + "".join(rows))
    for flags, folds in (((), 20), (("--no-grouped",), 60)):
        out = command("naive-bayes", tmp_path / "a.csv", "--folds", "loo", "--json", *flags)[1]
        assert json.loads(out)["cross_validation"]["folds"] == folds
