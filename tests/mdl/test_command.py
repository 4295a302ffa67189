"""The mdl command."""

import json
from pathlib import Path

import numpy as np
import pytest

import bayesgui
from bayesgui.maths.mdl.degrees import compare_degrees

FAULTS = Path(__file__).with_name("faults")


def test_the_command_on_playtennis(command, corpus):
    path = corpus / "arff" / "weather.nominal.arff"
    found = json.loads(command("mdl", path, "--label", "play", "--json")[1])
    assert (found["tree"], found["model_bits"], found["message"]) == ("yes", 2, "01010110100110100")
    assert found["total_bits"] == pytest.approx(16.874116854444512)
    assert "sunny: humidity?" in command("mdl", path, "--label", "play", "--copies", 2)[1]


def test_the_command_on_a_curve(command, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("a,b\n" + "".join(f"{x},{x * x + x % 3}\n" for x in range(30)))
    found = json.loads(command("mdl", path, "--x", "a", "--y", "b", "--json")[1])
    assert (found["degree"], found["resolution"], len(found["by_degree"])) == (2, 1, 21)
    assert found["total_bits"] == found["model_bits"] + found["data_bits"]
    assert "MDL picks degree:  2" in command("mdl", path, "--x", "a", "--y", "b")[1]
    for flags in (
        ("--x", "a", "--copies", 2),
        ("--columns", "a", "--resolution", 1),
        ("--label", "b", "--x", "a", "--y", "b"),
    ):
        status, _, err = command("mdl", path, *flags)
        assert status == 2 and "either --label" in err


def test_without_a_models_flags_it_chooses_as_the_window_does(command, tmp_path):
    curve, classes = tmp_path / "curve.csv", tmp_path / "classes.csv"
    curve.write_text("a,b\n" + "".join(f"{x / 2},{x * x + x % 3}\n" for x in range(30)))
    classes.write_text("a,b,class\n" + "".join(f"{x / 2},{x % 7},{x > 9}\n" for x in range(30)))

    def found(*arguments):
        return json.loads(command("mdl", *arguments, "--json")[1])

    assert found(curve) == found(curve, "--y", "b") == found(curve, "--x", "a", "--y", "b")
    assert found(classes) == found(classes, "--copies", 1) == found(classes, "--label", "class")
    assert "degree" in found(classes, "--resolution", 1)


def test_a_tree_predicts_and_so_does_its_document(command, tmp_path):
    train, new, saved = (tmp_path / name for name in ("train.csv", "new.csv", "a.bayes"))
    train.write_text("size,kind\n" + "".join(f"{x / 2},{'pq'[x > 9]}\n" for x in range(40)))
    new.write_text("Size,other\n1,a\n15,b\n,c\n")
    found = json.loads(command("mdl", train, "--predict", new, "--save", saved, "--json")[1])
    assert found["labels"] == ["p", "q", "q"]
    assert found["probabilities"] == [[11 / 12, 1 / 12], [1 / 32, 31 / 32], [11 / 42, 31 / 42]]
    again = json.loads(command("predict", saved, new, "--json")[1])
    assert again["probabilities"] == found["probabilities"]


def test_a_curve_predicts(command, tmp_path):
    train, new = tmp_path / "train.csv", tmp_path / "new.csv"
    train.write_text("x,y\n" + "".join(f"{x / 2},{x * x}\n" for x in range(30)))
    new.write_text("x\n20\n-1\n")
    found = json.loads(command("mdl", train, "--predict", new, "--json")[1])
    assert found["values"] == pytest.approx([1600, 4])


def test_a_large_tree_is_printed_whole(command, corpus):
    flags = "mdl", corpus / "arff" / "soybean.arff", "--copies", 100
    text = command(*flags)[1]
    assert "the first" not in text and text.count("\n") > 150


def test_xor_takes_three_splits(command):
    found = json.loads(command("mdl", FAULTS / "xor.csv", "--label", "class", "--json")[1])
    assert (found["errors"], json.dumps(found["tree"]).count("<=")) == (0, 3)
    assert found["total_bits"] == pytest.approx(51.0, abs=0.05)


def test_inches_and_centimetres_give_one_answer(command):
    one, other = (
        json.loads(command("mdl", FAULTS / "inches.csv", "--x", "x", "--y", y, "--json")[1])
        for y in ("y", "converted")
    )
    assert other["resolution"] == pytest.approx(one["resolution"] / 2.54)
    for key in ("degree", "posterior", "total_bits", "exact_data_bits", "rounding_bits"):
        assert [each[key] for each in one["by_degree"]] == [d[key] for d in other["by_degree"]]
    assert one["degree"] == other["degree"]


@pytest.mark.filterwarnings("ignore:The true class had probability zero")
def test_folds_test_the_search_for_a_tree(command, tmp_path):
    flags = "--label", "class", "--folds", 5, "--save", tmp_path / "a.bayes", "--json"
    found = json.loads(command("mdl", FAULTS / "xor.csv", *flags)[1])["cross_validation"]
    assert found["accuracy"] > 0.97
    frame = bayesgui.read(FAULTS / "xor.csv")
    assert (
        bayesgui.MdlTree().cross_validate(frame, "class", folds=5)["accuracy"] == found["accuracy"]
    )
    assert bayesgui.load(tmp_path / "a.bayes").n_leaves_ == 4


def test_folds_choose_the_degree_without_the_rows_that_test_it(command, tmp_path):
    x, y = np.arange(12), np.array([0, 4, 1, 7, 2, 3, 9, 4, 6, 11, 6, 9])
    np.savetxt(tmp_path / "a.csv", np.c_[x, y], "%d", ",", header="x,y", comments="")
    misses, degrees = [], set()
    for row in range(len(x)):
        rest = np.delete(x, row), np.delete(y, row)
        degrees.add(degree := compare_degrees(*np.array(rest, float), None, 20).best)
        misses.append(y[row] - np.polyval(np.polyfit(*rest, degree), x[row]))
    flags = "--x", "x", "--y", "y", "--folds", "loo", "--json"
    found = json.loads(command("mdl", tmp_path / "a.csv", *flags)[1])["cross_validation"]
    assert len(degrees) > 1 and found["rmse"] == pytest.approx(np.sqrt(np.mean(np.square(misses))))


def test_a_fold_may_lack_a_class_and_have_nothing_to_ask(command, tmp_path):
    (tmp_path / "a.csv").write_text("a,class\n" + "u,p\n" * 5 + "v,q\n")
    found = json.loads(command("mdl", tmp_path / "a.csv", "--folds", "loo", "--json")[1])
    assert found["cross_validation"]["accuracy"] == pytest.approx(5 / 6)
