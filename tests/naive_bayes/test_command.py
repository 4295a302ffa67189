import json

import pytest

from bayesgui.data.samples import sample_table
from bayesgui.data.writing import write_csv
from bayesgui.documents import storage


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
    assert storage.load(tmp_path / "a.bayes").document.spec("naive-bayes").folds == 3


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
        (("--columns", "5"), "No column is left"),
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
