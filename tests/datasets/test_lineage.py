"""Which derived columns a model takes by default, and working them out on a second table."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest

import bayesgui
from bayesgui import catalogue
from bayesgui.data import edits
from bayesgui.data.table import Table, categories, dated, numbers
from bayesgui.datasets.dataset import prepare
from bayesgui.datasets.selection import Needs, Selection
from bayesgui.learners import naive_bayes, polynomial
from bayesgui.writers.solution import worked_solution
from tests.contract.cases import TOPICS

RNG = np.random.default_rng(0)
BODY = RNG.lognormal(1, 2, 60).round(3) + 0.001
BRAIN = (BODY**0.75 * RNG.lognormal(2, 0.5, 60)).round(3)
DIET = np.where(np.log(BODY) + RNG.normal(size=60) > 1, "meat", "plants")
TABLE = Table(
    "t", (numbers("body", BODY), numbers("brain", BRAIN), categories("diet", DIET, "label"))
)
NUMBERS, CLASSES, CURVE = Needs("", inputs=("number",)), naive_bayes.NEEDS, polynomial.NEEDS


@pytest.mark.parametrize(
    ("needs", "derive", "chosen", "label", "inputs"),
    [
        (NUMBERS, "log(brain);log(body)", "", None, "log(body) log(brain)"),
        (NUMBERS, "l=log(body + 1);z=standardise(l)", "", None, "z brain"),
        (NUMBERS, "b=bins(body);r=brain/body", "", None, "body brain r"),
        (NUMBERS, "m=diet=='meat'", "", None, "body brain"),
        (CLASSES, "b=bins(body);m=diet=='meat';n=m*brain", "", "diet", "b brain"),
        (CLASSES, "big=body>3;log(body)", "big", "big", "brain diet"),
        (CURVE, "log(brain);log(body)", "", "log(brain)", "log(body)"),
        (CURVE, "log(body)", "", "brain", "log(body)"),
        (CURVE, "log(body)", "body", "body", "brain"),
        (CURVE, "log(body)", "log(body)", "log(body)", "brain"),
        (CURVE, "r=brain/body", "r", "r", "body"),
    ],
)
def test_defaults(needs, derive, chosen, label, inputs):
    table = edits.with_definitions(TABLE, derive.split(";"))
    dataset = prepare(table, Selection(label=chosen), needs)
    assert (dataset.target and dataset.target.key, dataset.keys) == (label, tuple(inputs.split()))


def test_a_choice_or_a_role_overrules_the_stand_in():
    table = edits.with_derived(TABLE, "size", "log(body)")
    assert prepare(table, Selection(inputs=("body", "size")), NUMBERS).keys == ("body", "size")
    ignored = edits.with_role(table, "size", "ignored")
    assert prepare(ignored, Selection(), NUMBERS).keys == ("body", "brain")


def test_a_date_matches_only_a_date():
    table = Table("t", (dated("day", [0, 1, 3]), numbers("y", [1, 2, 4])))
    (field,) = prepare(table, Selection(), CURVE).schema.inputs
    assert field.read(categories("day", ["1970-01-03", "5"])).values[0] == 2
    assert field.read(numbers("day", [2])).missing.all()


@pytest.fixture
def files(tmp_path):
    frame = pd.DataFrame({"body mass": BODY, "brain": BRAIN, "diet": DIET})
    frame.to_csv(tmp_path / "train.csv", index=False)
    (tmp_path / "new.csv").write_text("Body_Mass\n500\n900\n0\n")
    return tmp_path / "train.csv", tmp_path / "new.csv"


DERIVE = ["z=standardise(log(body mass))", "log(brain)"]
FLAGS = [word for definition in DERIVE for word in ("--derive", definition)]
EXPECTED = [*np.polyval(np.polyfit(np.log(BODY), np.log(BRAIN), 1), np.log([500, 900]))]


@pytest.mark.filterwarnings("ignore::bayesgui.NoticeWarning")
def test_every_way_of_predicting_uses_the_training_constants(command, files, tmp_path):
    train, new = files
    saved = tmp_path / "fit.bayes"
    for arguments in (
        ("least-squares", train, *FLAGS, "--predict", new, "--save", saved),
        ("predict", saved, new),
    ):
        _, out, said = command(*arguments, "--json")
        *values, none = json.loads(out)["values"]
        assert values == pytest.approx(EXPECTED) and none is None
        assert "“z” has no value in 1 cell: row 3" in said
    fitted = bayesgui.LeastSquares().fit(bayesgui.read(train, derive=DERIVE))
    rescaled = bayesgui.read(new, derive={"z": "standardise(Body_Mass)"})
    for model in (bayesgui.load(saved), pickle.loads(pickle.dumps(fitted))):
        for other in (pd.read_csv(new), rescaled):
            assert model.predict(other)[:2] == pytest.approx(EXPECTED)


def test_bins_keep_their_edges(command, files):
    train, new = files
    flags = "--derive", "b=bins(body mass, 3)", "--columns", "b", "--predict", new, "--json"
    found = json.loads(command("naive-bayes", train, *flags)[1])
    bins = pd.qcut(BODY, 3, labels=False)
    rows = {name: bins[name == DIET] for name in found["classes"]}
    for probabilities, place in zip(found["probabilities"], (2, 2, 0), strict=True):
        joint = np.array([len(r) * (sum(r == place) + 1) / (len(r) + 3) for r in rows.values()])
        assert probabilities == pytest.approx(joint / joint.sum())


def test_a_second_table_is_asked_for_the_source(command, files):
    train, new = files
    new.write_text("weight\n500\n900\n")
    status, _, said = command("least-squares", train, *FLAGS, "--predict", new)
    assert status == 2 and "lacks “body mass”" in said
    new.write_text("z\n0\n1\n")
    said = command("least-squares", train, *FLAGS, "--predict", new)[2]
    assert "its own “z” is taken to be derived already" in said
    new.write_text("weight\n500\n900\n")
    saved = train.with_suffix(".bayes")
    command("least-squares", train, *FLAGS, "--save", saved)
    out = command("predict", saved, new, "--derive", "body mass=weight", "--json")[1]
    assert json.loads(out)["values"] == pytest.approx(EXPECTED)


def test_tables_without_headers_match_by_the_places_of_their_sources(command, files):
    train, new = files
    np.savetxt(train, np.c_[BODY, BRAIN], delimiter=",")
    new.write_text("500\n900\n")
    flags = "--derive", "log(column 1)", "--derive", "log(column 2)", "--predict", new, "--json"
    assert json.loads(command("least-squares", train, *flags)[1])["values"] == pytest.approx(
        EXPECTED
    )


def test_the_other_flags_know_derived_columns(command, files):
    flags = "--derive", "big=brain>9", "--derive", "w=log(brain-1)", "--role", "big=label"
    _, out, said = command("inspect", files[0], *flags, "--json")
    big, logs = json.loads(out)["columns"][-2:]
    assert (big["role"], big["mean"]) == ("label", pytest.approx(np.mean(BRAIN > 9)))
    assert f"“w” has no value in {logs['missing']} cells" in said
    assert command("naive-bayes", files[0], "--derive", "w=log(brain-1)")[2].count("“w” has") == 1
    status, _, said = command("inspect", files[0], "--derive", "w=log(tail)")
    assert status == 2 and "“w=log(tail)” cannot be derived. There is no column “tail”" in said


@pytest.mark.filterwarnings("ignore::bayesgui.NoticeWarning")
def test_a_frames_column_is_derived_for_as_long_as_its_formula_holds(files):
    frame = bayesgui.read(files[0], derive="z=standardise(brain)")
    assert frame["z"].to_numpy() == pytest.approx((BRAIN - BRAIN.mean()) / BRAIN.std(ddof=1))
    assert bayesgui.NaiveBayes().fit(frame[:40]).inputs_ == ["body mass", "z"]
    frame["z"] *= 2
    assert bayesgui.NaiveBayes().fit(frame).inputs_ == ["body mass", "brain", "z"]


@pytest.mark.parametrize("name", TOPICS)
def test_every_mode_reports_and_applies_with_derived_columns(name):
    definitions = ["a<b> &$=log(body - 1)", "bins(brain, 3)", "standardise(brain)", "brain / body"]
    topic, table = catalogue.topic(name), edits.with_definitions(TABLE, definitions)
    chosen, solved = topic.with_table(topic.opening, "table", table), 0
    for mode in topic.modes:
        spec = topic.with_mode(chosen, mode.key, table)
        if spec.table != "table" or not topic.needs(spec):
            continue
        result = topic.finished(spec, table)
        assert worked_solution(name, topic, spec, table)
        assert all(result.exported(export).columns for export in result.report.exports)
        if result.model:
            ours, raw = (result.model.apply(each).plain() for each in (table, TABLE))
            np.testing.assert_equal(ours, raw)
        solved += 1
    assert solved
