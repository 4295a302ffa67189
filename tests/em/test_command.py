"""bayesgui em"""

import json
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax

from bayesgui.data.samples import sample_table
from bayesgui.data.writing import write_csv
from tests.em.cases import FAITHFUL, log_joints, points_of


@pytest.fixture
def geyser(tmp_path):
    write_csv(FAITHFUL, tmp_path / "geyser.csv")
    return tmp_path / "geyser.csv"


def test_the_report_and_the_json_agree(command, geyser):
    status, out, errors = command("em", geyser, "-k", 2, "--covariance", "diag", "--json")
    data = json.loads(out)
    assert (status, data["rows"], data["converged"]) == (0, 272, True)
    assert data["log_likelihood"] == pytest.approx(-1147.80635, abs=1e-5)
    assert np.shape(data["covariances"]) == (2, 2, 2)
    assert "Converged" in errors
    assert "-1,147.81" in command("em", geyser, "-k", 2, "--covariance", "diag")[1]


@pytest.mark.parametrize("restarts", [1, 3])
def test_no_tolerance_runs_exactly_the_limit(command, geyser, restarts):
    flags = "--tol", 0, "--max-iter", 70, "--restarts", restarts, "--json"
    data = json.loads(command("em", geyser, "-k", 2, *flags)[1])
    assert (data["iterations"], data["converged"]) == (70, False)


def test_a_saved_fit_opens_in_the_window(app, command, geyser, tmp_path):
    out = command("em", geyser, "-k", 3, "--json", "--save", tmp_path / "fit.bayes")[1]
    app.open(tmp_path / "fit.bayes")
    assert app.result.timeline.finished
    assert app.result.run.log_likelihood == json.loads(out)["log_likelihood"]
    assert app.result.run.mixture.means.tolist() == json.loads(out)["means"]


@pytest.mark.parametrize("flags", [("-k", 0), ("-k", "many"), ("-k", 2, "--columns", "depth")])
def test_bad_input_gets_one_sentence(command, geyser, flags):
    status, out, errors = command("em", geyser, *flags)
    assert (status, out, errors.count("\n")) == (2, "", 1)


def test_auto_picks_three_tied_components_for_old_faithful(command, geyser):
    data = json.loads(command("em", geyser, "-k", "auto", "--json")[1])
    assert (data["k"], data["covariance"], len(data["candidates"])) == (3, "tied", 3 + 8 * 14)
    assert data["log_likelihood"] == pytest.approx(-1126.31593, abs=5e-5)


def test_auto_keeps_to_a_given_family(command, geyser):
    out = command("em", geyser, "-k", "auto", "--covariance", "full", "--max-k", 3)[1]
    assert re.search(r"^Components: +2\nCovariance: +full$", out, re.MULTILINE)
    assert re.search(r"^ *3 +full \(VVV\) +17 ", out, re.MULTILINE) and "tied" not in out


def test_incomplete_rows_stay_unless_asked(command, tmp_path):
    write_csv(sample_table("sample:faithful-holes"), tmp_path / "holes.csv")
    for flags, rows in (((), 272), (("--complete-rows",), 232)):
        out = command("em", tmp_path / "holes.csv", "-k", 2, "--json", *flags)[1]
        assert json.loads(out)["rows"] == rows


def test_one_bell_of_whole_numbers_is_one_component(command, tmp_path):
    """A stray row lifts a spike on each value just off the floor."""
    path, counts = tmp_path / "ratings.csv", (1, 18, 73, 115, 73, 18, 2)
    path.write_text("rating\n" + "".join(f"{value}\n" * n for value, n in enumerate(counts)))
    found = json.loads(command("em", path, "-k", "auto", "--json")[1])
    assert len(found["weights"]) == 1 and found["bic"] == pytest.approx(879.3, abs=0.05)


def test_predictions_are_bayes_rule_with_components_from_one(command, geyser, tmp_path):
    other, output = tmp_path / "other.csv", tmp_path / "out.csv"
    other.write_text("Waiting (min),eruptions (min)\n50,2\n67,\n,\n85,4.5\n")
    flags = "-k", 2, "--complete-rows", "--predict", other, "-o", output, "--json"
    data = json.loads(command("em", geyser, *flags)[1])
    fitted = (np.array(data[key]) for key in ("weights", "means", "covariances"))
    wanted = softmax(log_joints(np.array([[2, 50], [np.nan, 67], [4.5, 85]]), *fitted), axis=0)
    assert (data["labels"].pop(2), data["probabilities"].pop(2)) == (None, [None, None])
    assert_allclose(data["probabilities"], wanted.T)
    assert data["labels"] == (wanted.argmax(axis=0) + 1).tolist()
    head, first = (line.split(",") for line in output.read_text("utf-8-sig").splitlines()[:2])
    assert head[2:6] == ["component", "P(component 1)", "P(component 2)", "log density"]
    assert int(first[2]) == data["labels"][0]


def test_a_weight_of_three_is_three_rows(command, tmp_path):
    rows = [(f"{x},{y}", i % 4) for i, (x, y) in enumerate(points_of(FAITHFUL)[:80])]
    (tmp_path / "a.csv").write_text("x,y,n\n" + "".join(f"{row},{n}\n" for row, n in rows))
    (tmp_path / "b.csv").write_text("x,y\n" + "".join(f"{row}\n" * n for row, n in rows))
    weighted = command("em", tmp_path / "a.csv", "-k", 2, "--weights", "n", "--json")[1]
    assert weighted == command("em", tmp_path / "b.csv", "-k", 2, "--json")[1]
