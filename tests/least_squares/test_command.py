"""The command, on the certified files and on small ones."""

import json
import re

import numpy as np
import pytest


@pytest.mark.parametrize("name", ["Norris", "Pontius", "Wampler1", "Wampler3", "Filip"])
def test_nist_certified_values_have_eight_digits(command, corpus, name):
    path = corpus / "nist" / f"{name}.dat"
    certified = np.array(re.findall(r"^\s+B\d+\s+(\S+)\s+(\S+)", path.read_text(), re.M), float)
    last = re.search(r"lines 61 to (\d+)", path.read_text())[1]
    flags = "--x", 2, "--y", 1, "--degree", len(certified) - 1, "--rows", f"61:{last}", "--json"
    found = json.loads(command("least-squares", path, *flags)[1])
    assert found["coefficients"] == pytest.approx(certified[:, 0], rel=1e-8, abs=0)
    assert found["standard_errors"] == pytest.approx(certified[:, 1], rel=1e-8, abs=0)


def test_the_command_reports_saves_and_refuses(command, tmp_path, app):
    path, saved = tmp_path / "a.csv", tmp_path / "a.bayes"
    path.write_text("a,b,c\n0,1,p\n1,3,q\n2,2,p\n3,5,q\n4,4,p\n5,,q\n")
    status, out, err = command("least-squares", path, "--x", "a", "--y", "b", "--save", saved)
    assert status == 0 and re.search(r"Squared error: +3.600", out) and "row 6" in err
    app.open(saved)
    assert app.result.coefficients == pytest.approx([1.4, 0.8])
    for y, cause in (("c", "not a column of numbers"), ("a", "both"), ("z", "no column")):
        status, _, err = command("least-squares", path, "--x", "a", "--y", y)
        assert status == 2 and cause in err


def test_it_chooses_columns_counts_rows_and_predicts(command, tmp_path):
    path, new, out = (tmp_path / name for name in ("a.csv", "new.csv", "out.csv"))
    path.write_text("Height,mass,n\n0.5,1.5,3\n1.5,3.1,1\n2.5,2.2,2\n3.5,5.4,1\n")
    new.write_text("height\n10\n")
    flags = "--weights", "n", "--predict", new, "-o", out, "--json"
    found = json.loads(command("least-squares", path, *flags)[1])
    peer = np.polyfit([0.5, 1.5, 2.5, 3.5], [1.5, 3.1, 2.2, 5.4], 1, w=np.sqrt([3, 1, 2, 1]))
    assert (found["x"], found["y"], found["rows"]) == ("Height", "mass", 7)
    assert found["coefficients"] == pytest.approx(peer[::-1])
    assert found["values"] == pytest.approx([np.polyval(peer, 10)])
    assert out.read_text("utf-8-sig").splitlines()[0] == "height,predicted mass"


def test_a_second_table_that_lacks_x_is_refused_by_name(command, tmp_path):
    path, new = tmp_path / "a.csv", tmp_path / "new.csv"
    path.write_text("1,y\n0.5,1\n1.5,3\n2.5,2.5\n")
    new.write_text("age\n30\n40\n")
    status, _, err = command("least-squares", path, "--header", "--predict", new)
    assert status == 2 and "lacks “1”" in err


def test_the_text_has_digits_enough_to_compute_with(command, tmp_path):
    (path := tmp_path / "a.csv").write_text("x,y\n0,0\n3,1\n")
    assert "0.333333333333" in command("least-squares", path)[1]
