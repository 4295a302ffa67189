import json
import re
from pathlib import Path

import pytest

import bayesgui
from bayesgui.documents import storage

SPORT = """Sky,AirTemp,Humidity,Wind,Water,Forecast,Enjoy
Sunny,Warm,Normal,Strong,Warm,Same,Yes
Sunny,Warm,High,Strong,Warm,Same,Yes
Rainy,Cold,High,Strong,Warm,Change,No
Sunny,Warm,High,Strong,Cool,Change,Yes
"""
FAULTS = Path(__file__).with_name("faults")
DECLARED = ("--declare", "Wind=Weak", "--declare", "Sky=Cloudy")


@pytest.fixture
def sport(command, tmp_path):
    path = tmp_path / "sport.csv"
    path.write_text(SPORT)
    return lambda *more: command("version-space", path, "--label", "Enjoy", "--positive", *more)


def test_json(sport):
    found = json.loads(sport("Yes", "--json")[1])
    assert (found["hypotheses"], found["sizes"]) == (244, [32, 16, 14, 3])
    assert found["specific"] == [["Sunny", "Warm", "?", "Strong", "?", "?"]]
    assert sorted(found["general"]) == [["?", "Warm", *"????"], ["Sunny", *"?????"]]


def test_declared_values_noise_and_a_query(sport):
    query = ("--query", "Sunny,Cold,Normal,Strong,Warm,Same")
    found = json.loads(sport("Yes", "--json", *DECLARED, *query)[1])
    assert (found["hypotheses"], found["sizes"], found["yes_votes"]) == (973, [64, 32, 28, 6], 2)
    found = json.loads(sport("Yes", "--json", "--noise", "10%", *DECLARED, *query)[1])
    assert (len(found["map"]), found["map_posterior"]) == (6, pytest.approx(6561 / 76597))
    assert found["probability"] == pytest.approx(23584 / 76597)


def test_the_report_and_the_document(sport, tmp_path):
    status, report, notices = sport("Yes", "--save", tmp_path / "a.bayes")
    assert (
        status == 0
        and re.search(r"Size of H: +244\n.*Hypotheses left: +3\n", report, re.DOTALL)
        and "“Wind”" in notices
    )
    saved = storage.load(tmp_path / "a.bayes")
    document, tab = saved.document, saved.tab
    assert document.spec(tab).data.positive == "Yes"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["Maybe"], "has no value “Maybe”"),
        (["Yes", "--noise", "0.7"], "from 0 to 0.5"),
        (["Yes", "--declare", "Wind"], "like Wind=Weak"),
        (["Yes", "--query", "Sunny"], "needs 6 values"),
        (["Yes", "--columns", "Wind"], "two or more values"),
    ],
)
def test_bad_input(sport, flags, cause):
    status, output, errors = sport(*flags)
    assert (status, output) == (2, "") and cause in errors


def test_columns_of_zeros_and_ones_are_categories(command, tmp_path):
    (tmp_path / "a.csv").write_text("a,b,y\n1,0,1\n1,1,1\n0,1,0\n")
    output = command("version-space", tmp_path / "a.csv", "--label", "y", "--positive", 1, "--json")
    assert json.loads(output[1])["general"] == [["1", "?"]]


@pytest.mark.parametrize("positive", "pe")
def test_mushroom(command, corpus, positive):
    path = corpus / "text/agaricus-lepiota.data"
    output = command("version-space", path, "--label", 1, "--positive", positive, "--json")[1]
    found = json.loads(output)
    assert len(found["sizes"]) == 8124 and None not in found["sizes"]
    assert (found["sizes"][-1], found["specific"], found["general"]) == (0, [], [])
    # One of the 22 attributes is constant.
    assert found["sizes"][0] == (2**21 if positive == "p" else found["hypotheses"] - 2**21)


def test_the_label_and_the_positive_class_are_optional(command, sport, tmp_path):
    assert command("version-space", tmp_path / "sport.csv", "--json") == sport("Yes", "--json")


def test_the_command_the_document_and_the_estimator_give_one_vote(command, sport, tmp_path):
    new, saved = tmp_path / "new.csv", tmp_path / "a.bayes"
    new.write_text(
        "sky,airtemp,humidity,wind,water,forecast\n"
        "Sunny,Cold,Normal,Strong,Warm,Same\nSunny,Warm,Normal,Weak,Warm,Same\n"
    )
    direct = json.loads(sport("Yes", *DECLARED, "--json", "--predict", new, "--save", saved)[1])
    later = json.loads(command("predict", saved, new, "--json")[1])
    model = bayesgui.load(saved)
    with pytest.warns(bayesgui.NoticeWarning, match="tie"):
        loaded = model.predict_proba(bayesgui.read(new)).tolist()
    for found in (direct["probabilities"], later["probabilities"], loaded):
        assert found == [pytest.approx([2 / 3, 1 / 3]), pytest.approx([1 / 2, 1 / 2])]
    assert (model.classes_.tolist(), model.size_, model.positive) == (["No", "Yes"], 6, "Yes")


def test_an_empty_version_space_predicts_only_with_noise(sport, tmp_path):
    flags = "No", "--columns", "Humidity", "-o", tmp_path / "out.csv"
    status, _, errors = sport(*flags)
    assert status == 2 and "The version space is empty" in errors
    assert sport(*flags, "--noise", "0.1")[0] == 0
    assert "predicted Enjoy,P(Yes),P(No)" in (tmp_path / "out.csv").read_text("utf-8-sig")


def fault(command, name, *flags):
    status, output, said = command("version-space", FAULTS / name, "--json", *flags)
    assert status == 0
    return json.loads(output), said


def test_a_blank_cell_blames_no_label(command):
    found, said = fault(command, "one-blank-cell.csv", "--label", "Enjoy", "--positive", "Yes")
    assert found["specific"] == [["Sunny", "Warm", "?", "Strong", "?", "?"]]
    assert (found["general"], found["conflict"]) == ([["Sunny", *"?????"]], [])
    assert "A blank “Sky” is unknown" in said


def test_attributes_that_show_one_value_stay_in_s(command):
    (closed, said), (opened, _) = (
        fault(command, "pairs.csv", *f) for f in ((), ["--other-values"])
    )
    for found in (closed, opened):
        assert found["specific"] == [["male", "brown", "?", "?", "female", "?", "short", "?"]]
        assert found["general"] == [["male", *"???????"]]
    assert (closed["sizes"][-1], opened["sizes"][-1]) == (1, 8)
    assert "8 hypotheses remain" in said and "--other-values" in said


@pytest.mark.parametrize(
    ("rows", "specific", "conflict"),
    [
        (",p,yes x,q,no y,q,no", [["x", "p"], ["y", "p"]], []),
        (",p,yes x,p,no y,q,no", [["y", "p"]], []),
        (",p,yes x,p,no y,p,no y,q,no", [], [1, 2, 3]),
        ("x,p,yes ,p,no x,q,no", [["x", "p"]], []),  # the blank need not be the only value shown
    ],
)
def test_s_has_a_member_for_each_value_that_a_blank_may_hold(
    command, tmp_path, rows, specific, conflict
):
    path = tmp_path / "a.csv"
    path.write_text("\n".join(["a,b,class", *rows.split()]))
    found = json.loads(command("version-space", path, "--header", "--json")[1])
    assert (found["specific"], found["conflict"]) == (specific, conflict)
    assert ("Whatever the blank" in command("version-space", path, "--header")[1]) == bool(conflict)


def test_under_noise_other_values_are_offered_without_a_count(command):
    said = fault(command, "pairs.csv", "--noise", "0.1")[1]
    assert "--other-values" in said and "remain" not in said
