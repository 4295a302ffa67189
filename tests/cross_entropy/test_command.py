"""The cross-entropy command."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit

from tests.cross_entropy.cases import oracle


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "points.csv"
    path.write_text("x,z,y\n-2,0,0\n-1,1,0\n1,0,1\n2,1,1\n")
    return path


def test_the_command_reports_separation_and_the_map_fit(command, table):
    usual = "cross-entropy", table, "--label", "y", "--positive", "1.0", "--columns", "x"
    status, output, errors = command(*usual, "--json")
    answer = json.loads(output)
    assert (status, answer["coefficients"], answer["separable"]) == (0, None, True)
    assert (
        "no finite ML fit" in errors
        and "--prior" in errors
        and "no finite ML fit" in command(*usual)[1]
    )
    answer = json.loads(command(*usual, "--prior", "1", "--per-unit", "--json")[1])
    assert answer["coefficients"] == approx([0, 1.0065943148735454], abs=1e-9)
    assert answer["loss_nats"] == approx(0.8737149243953111)


@pytest.mark.parametrize(("label", "positive"), [("y", "7"), ("w", "1")])
def test_the_command_names_what_is_wrong(command, table, label, positive):
    status, _, errors = command("cross-entropy", table, "--label", label, "--positive", positive)
    assert status == 2 and len(errors.splitlines()) == 1


def test_the_commands_document_opens_on_the_same_fit(app, command, table, tmp_path):
    saved = tmp_path / "fit.bayes"
    arguments = "--label", "z", "--positive", "1", "--prior", "2", "--json", "--save", saved
    answer = json.loads(command("cross-entropy", table, *arguments)[1])
    app.open(saved)
    assert app.result.model.coefficients.tolist() == answer["coefficients"]


def test_the_titanic_is_fitted_with_its_categories(command, corpus):
    path = corpus / "text" / "titanic_kaggle.csv"
    answer = json.loads(command("cross-entropy", path, "--json")[1])
    assert (answer["label"], answer["positive"], answer["rows"]) == ("Survived", "1", 712)
    assert "Sex = male" in answer["columns"]
    frame = pd.read_csv(path).dropna(subset=["Age", "Embarked"])
    terms = pd.get_dummies(frame, prefix_sep=" = ", columns=["Sex", "Embarked"])[answer["columns"]]
    assert answer["coefficients"] == approx(oracle(terms.to_numpy(float).T, frame.Survived))


def test_the_classes_besides_a_positive_one_are_pooled(command, tmp_path):
    path = tmp_path / "three.csv"
    path.write_text("x,kind\n1.5,a\n2.5,b\n3.5,c\n4.5,a\n5.5,c\n6.5,b\n7.5,c\n")
    _, output, errors = command(
        "cross-entropy", path, "--positive", "c", "--predict", path, "--json"
    )
    answer, x = json.loads(output), np.arange(7) + 1.5
    constant, slope = oracle(x[None], [0, 0, 1, 0, 1, 0, 1])
    assert answer["classes"] == ["not c", "c"]
    assert np.array(answer["probabilities"])[:, 1] == approx(expit(constant + slope * x))
    right = np.count_nonzero((constant + slope * x > 0) == [0, 0, 1, 0, 1, 0, 1])
    assert f"right about {right} of its 7" in errors


def test_nothing_is_predicted_without_a_finite_fit(command, table, tmp_path):
    status, _, errors = command("cross-entropy", table, "--label", "y", "-o", tmp_path / "out.csv")
    assert status == 2 and "--prior" in errors and not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize("flags", [(), ("--positive", "1")])
def test_the_report_says_once_whose_odds_it_gives(command, table, flags):
    lines = command("cross-entropy", table, "--label", "y", "--columns", "z", *flags)[1].split("\n")
    assert [line.split()[-1] for line in lines if line.startswith("Positive:")] == ["1"]
