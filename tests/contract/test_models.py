"""Every fitted model chooses, counts, matches and answers alike, by whichever door it is used."""

import json
import pickle
import warnings
from dataclasses import dataclass, field

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QComboBox

import bayesgui
from bayesgui import caches, catalogue
from bayesgui.data.reading import read_table
from bayesgui.documents import storage
from bayesgui.documents.document import Document
from bayesgui.writers.markdown import as_markdown
from bayesgui.writers.solution import worked_solution
from tests.contract.cases import TOPICS, each_example


@dataclass(frozen=True)
class Case:
    topic: str
    mode: str
    flags: str
    estimator: str = ""
    parameters: dict = field(default_factory=dict)
    spec: dict = field(default_factory=dict)  # what the flags set in the window

    @property
    def command(self):
        return self.topic, *self.flags.split()


CASES = {
    "mixture": Case("em", "gaussians", "-k 2", "Mixture"),
    "naive Bayes": Case("naive-bayes", "evaluate", "", "NaiveBayes"),
    "logistic": Case("cross-entropy", "map", "", "Logistic"),
    "line": Case("least-squares", "curve", "", "LeastSquares"),
    "tree": Case("mdl", "tree", "--label status", "MdlTree"),
    "MDL curve": Case("mdl", "polynomial", "--x Height --y span"),
    "concept": Case("version-space", "conjunctions", "--noise 0.2", spec={"noise": 0.2}),
}
each_model = pytest.mark.parametrize("case", [n for n, c in CASES.items() if c.topic in TOPICS])
HEADER = ["id", "Height", "span", "site", "flag", "status"]


def people(count=60, seed=0):
    rng = np.random.default_rng(seed)
    lost = rng.random(count) < 0.35
    height = (170 + 9 * lost + rng.normal(0, 5, count)).round(1)
    span = (height + rng.normal(0, 4, count)).round(1)
    site = np.where(rng.random(count) < 0.25 + 0.55 * lost, "north", "south")
    columns = range(1, count + 1), height, span, site, rng.integers(2, size=count)
    return [
        list(map(str, row)) for row in zip(*columns, np.where(lost, "lost", "kept"), strict=True)
    ]


def written(path, rows, header=HEADER):
    path.write_text("\n".join(map(",".join, [*([header] if header else []), *rows])) + "\n")
    return path


@pytest.fixture
def first_tab(request):
    return CASES[request.getfixturevalue("case")].topic if "case" in request.fixturenames else None


@pytest.fixture
def train(tmp_path):
    return written(tmp_path / "train.csv", people())


@pytest.fixture
def new(tmp_path):
    return written(tmp_path / "new.csv", people(12, 1))


def parameters(model):
    """EM wraps the mixture of the step on show afresh."""
    return getattr(model, "mixture", model)


def answers(found):
    """A number or a row of probabilities for each row, with the classes in one order."""
    if "values" in found:
        return np.array(found["values"], float)
    order = np.argsort(found["classes"]) if "classes" in found else slice(None)
    return np.array(found["probabilities"], float)[:, order]


def predicted(command, case, table, other, *flags):
    status, out, said = command(*CASES[case].command, table, "--predict", other, "--json", *flags)
    assert status == 0, said
    return answers(json.loads(out)), said


def in_the_window(app, case, path):
    app.go(CASES[case].topic).open(path)
    app.choose("Mode", next(m.title for m in app.model.topic.modes if m.key == CASES[case].mode))
    app.model.change("Flags", **CASES[case].spec)
    app.settle()
    if case == "mixture":
        for name in ("Start and stop", "Find best fit", "Start and stop"):
            app.push(name)


@each_model
@pytest.mark.parametrize("way", [1, -1])
def test_every_tab_makes_the_same_choices_in_any_order_of_rows(app, case, way, tmp_path):
    in_the_window(app, case, written(tmp_path / "a.csv", people()[::way]))
    dataset = app.result.dataset
    assert "id" not in dataset.keys and "status" not in dataset.keys
    if dataset.needs.label == "number":
        assert (dataset.keys, dataset.label.key) == (("Height",), "span")
    elif dataset.needs.label:
        assert (dataset.label.key, dataset.positive) == ("status", "lost")
        assert "site" in dataset.keys


@each_model
def test_window_command_document_and_python_give_one_number(app, command, case, train, new):
    document, out = train.with_name("a.bayes"), train.with_name("out.csv")
    expected = predicted(command, case, train, new, "--save", document, "-o", out)[0]
    assert len(expected) == 12 and np.isfinite(expected).all()
    assert answers(json.loads(command("predict", document, new, "--json")[1])) == pytest.approx(
        expected
    )

    in_the_window(app, case, train)
    app.dialogs.path, app.dialogs.path_to_open = train.with_name("applied.csv"), lambda _: new
    app.do("apply")
    for ours, theirs in zip(*(read_table(p).columns for p in (app.dialogs.path, out)), strict=True):
        assert (ours.name, ours.values) == (theirs.name, pytest.approx(theirs.values))

    with warnings.catch_warnings(action="ignore", category=bayesgui.NoticeWarning):
        estimators = [bayesgui.load(document)]
        if name := CASES[case].estimator:
            estimators.append(
                getattr(bayesgui, name)(**CASES[case].parameters).fit(bayesgui.read(train))
            )
        for estimator in map(pickle.loads, map(pickle.dumps, estimators)):
            answer = getattr(estimator, "predict_proba", estimator.predict)
            assert answer(bayesgui.read(new)) == pytest.approx(expected)


@each_model
def test_weight_three_is_three_rows(command, case, new, tmp_path):
    rows, counts = people(), np.random.default_rng(1).integers(4, size=60)
    counted = [[*row, str(count)] for row, count in zip(rows, counts, strict=True)]
    spelled = [row for row, count in zip(rows, counts, strict=True) for _ in range(count)]
    table = written(tmp_path / "counted.csv", counted, [*HEADER, "times"])
    ours = predicted(command, case, table, new, "--weights", "times", "--role", "status=label")[0]
    assert ours == pytest.approx(
        predicted(command, case, written(tmp_path / "b.csv", spelled), new)[0]
    )
    assert ours != pytest.approx(
        predicted(command, case, written(tmp_path / "c.csv", rows), new)[0]
    )


@each_model
def test_columns_match_by_name_whatever_their_case_and_order(command, case, train, new):
    rows = [[cell.upper() for cell in reversed(row)] for row in people(12, 1)]
    other = written(new.with_name("b.csv"), rows, [name.swapcase() for name in reversed(HEADER)])
    assert predicted(command, case, train, other)[0] == pytest.approx(
        predicted(command, case, train, new)[0]
    )


@each_model
def test_an_absent_column_is_named(command, case, train, new):
    gone = 3 if case == "concept" else 1
    rows = [row[:gone] + row[gone + 1 :] for row in people(12, 1)]
    written(new, rows, HEADER[:gone] + HEADER[gone + 1 :])
    status, _, said = command(*CASES[case].command, train, "--predict", new)
    assert f"lacks “{HEADER[gone]}”" in said and (status == 2 or "rest on" in said)


@each_model
def test_the_lack_of_a_header_is_named(command, case, train, new):
    status, _, said = command(
        *CASES[case].command, train, "--predict", written(new, people(12, 1), None)
    )
    assert status == 2 and "has no header" in said


@pytest.mark.parametrize("case", ["naive Bayes", "logistic", "tree", "concept"])
def test_unknown_labels_are_named_and_not_scored(command, case, train, new):
    written(new, [[*row[:-1], row[-1] + "."] for row in people(12, 1)])
    said = predicted(command, case, train, new)[1]
    assert "“kept.”" in said and "no known class" in said and "right about" not in said


@each_model
def test_a_missing_cell_is_pointed_out(command, case, train, new):
    rows = people(12, 1)
    rows[2][1] = rows[2][3] = ""
    assert "is missing: row 3." in predicted(command, case, train, written(new, rows))[1]


def test_a_column_called_1_is_a_name_and_not_a_place(command, tmp_path):
    train = written(tmp_path / "a.csv", [row[1:3] for row in people()], ["1", "y"])
    other = written(tmp_path / "b.csv", [row[1:3] for row in people()], ["age", "z"])
    status, _, said = command("least-squares", train, "--header", "--predict", other)
    assert status == 2 and "lacks “1”" in said


@each_model
def test_a_document_is_recognised_where_a_table_was_wanted(command, case, tmp_path):
    storage.save(Document(), "em", tmp_path / "a.bayes")
    status, _, said = command(*CASES[case].command, tmp_path / "a.bayes")
    assert status == 2 and "is a bayesgui document" in said


@each_model
def test_a_model_holds_no_rows(command, case, tmp_path):
    table, document = written(tmp_path / "a.csv", people(5000)), tmp_path / "a.bayes"
    assert command(*CASES[case].command, table, "--save", document)[0] == 0
    assert len(pickle.dumps(storage.load(document).finished().fitted())) < 5000


@pytest.mark.parametrize(
    ("topic", "view"),
    [
        ("em", {"across": "span", "side": "bound", "show": "density", "row": 3}),
        ("naive-bayes", {"across": "span", "row": 3, "hold": True}),
        ("cross-entropy", {"across": "span", "unit": "nats"}),
        ("mdl", {"node": (0,)}),
    ],
)
def test_a_change_of_view_never_refits(topic, view, train):
    found, table = catalogue.topic(topic), read_table(train)
    spec = found.with_table(found.opening, "table:1", table)
    first, second = (found.solve(each, table) for each in (spec, replace(spec, **view)))
    assert first.dataset is second.dataset
    assert parameters(first.model) is parameters(second.model)


@each_example
def test_a_solution_states_the_problem_and_the_answer_and_no_gesture(topic, preset):
    found = catalogue.topic(topic)
    spec = next((p.applied() for p in found.presets if p.title == preset), found.opening)
    table = Document().table(spec.table)
    caches.clear()
    text = as_markdown(worked_solution("Topic", found, spec, table)).replace("\\", "")
    report = found.finished(spec, table).report
    problem, answer = text.partition("## The working")[0], text.partition("## The answer")[2]
    assert report.answers and (report.givens or table.columns)
    assert all(" ".join(fact.text.split()) in problem for fact in report.givens)
    assert all(" ".join(fact.text.split()) in answer for fact in report.answers)
    assert not {"click", "drag", "hover", "press", "scroll"} & set(text.lower().split())
    assert "| × |" not in text


@pytest.mark.parametrize("flags", [(), ("--prior", 0.1), ("--prior", 1, "--per-unit")])
def test_a_logistic_fit_does_not_depend_on_the_order_of_rows(command, flags, tmp_path):
    rows = [[*row[:3], "abc"[i % 3], *row[4:]] for i, row in enumerate(people(59))]
    tables = written(tmp_path / "a.csv", rows), written(tmp_path / "b.csv", rows[::-1])
    one, other = (json.loads(command("cross-entropy", t, "--json", *flags)[1]) for t in tables)
    assert one["columns"] == other["columns"]
    assert one["coefficients"] == pytest.approx(other["coefficients"])


def test_a_second_tables_score_counts_its_rows_and_skips_those_without_an_answer(command, train):
    rows = [
        ["1", "190", "190", "north", "0", "lost", "5"],
        ["2", "190", "190", "north", "0", "kept", "2"],
    ]
    rows.append(["3", "", "190", "north", "0", "kept", "9"])
    counted = written(
        train.with_name("a.csv"), [[*row, "1"] for row in people()], [*HEADER, "times"]
    )
    other = written(train.with_name("b.csv"), rows, [*HEADER, "times"])
    said = predicted(command, "logistic", counted, other, "--weights", "times")[1]
    assert "right about 5 of its 7 labelled rows that have a prediction" in said


@pytest.mark.parametrize("lines", [1, 2])
def test_a_few_lines_of_categories_without_a_header_are_told_so(command, train, new, lines):
    new.write_text("north,0\n" * lines)
    assert "has no header" in command("naive-bayes", train, "--predict", new)[2]


def test_a_header_is_never_predicted_as_a_row(command, tmp_path):
    rows = [row[1:3] for row in people()]
    first, second = written(tmp_path / "a.csv", rows, None), written(tmp_path / "b.csv", rows, "uv")
    status, _, said = command("least-squares", first, "--predict", second)
    assert status == 2 and "has a header and the first table has none" in said


@pytest.mark.parametrize("topic", ["naive-bayes", "cross-entropy", "version-space"])
def test_a_solution_lists_a_counted_row_once_with_its_count(topic, tmp_path):
    rows = [["a", "yes", "500"], ["a", "no", "20"], ["b", "yes", "7"], ["b", "no", "300"]]
    table, found = (
        read_table(written(tmp_path / "a.csv", rows, ["x", "y", "Freq"])),
        catalogue.topic(topic),
    )
    spec = found.with_table(found.opening, "table:1", table)
    assert "| 4 | b | no | 300 |" in as_markdown(worked_solution("", found, spec, table))


def test_the_counts_control_offers_only_what_can_count_and_gives_the_column_back(app, tmp_path):
    counted = [[*row, str(i % 4)] for i, row in enumerate(people())]
    in_the_window(app, "naive Bayes", written(tmp_path / "a.csv", counted, [*HEADER, "times"]))
    app.push("Columns")
    box, keys = app.find("Counts", QComboBox), app.result.dataset.keys
    assert [box.itemText(i) for i in range(1, box.count())] == ["flag", "times"]
    app.choose("Counts", "times")
    assert len(app.result.dataset.rows) == 90
    app.choose("Counts", "One for each row")
    assert (app.result.dataset.keys, len(app.result.dataset.rows)) == (keys, 60)
