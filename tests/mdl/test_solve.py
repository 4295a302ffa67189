"""The fitted models and the reports of the MDL tab."""

import pickle

import numpy as np
import pytest
from msgspec.structs import replace

from bayesgui.data.samples import sample_table
from bayesgui.data.table import Table, categories, numbers
from bayesgui.protocol.topic import NO_TABLE
from bayesgui.topics.mdl import TOPIC, presets
from bayesgui.topics.mdl.spec import MdlSpec, Question
from bayesgui.writers.markdown import as_markdown
from bayesgui.writers.solution import worked_solution

TENNIS, CUBIC = sample_table("sample:tennis"), sample_table("sample:cubic")


def by_hand(table, *questions):
    return TOPIC.solve(MdlSpec(mode="tree", questions=questions), table)


def test_what_a_tree_cannot_use_is_named():
    columns = (
        categories("id", map(str, range(202))),
        categories("same", "a" * 202),
        categories("hue", ["red", None] * 101),
        categories("y", [*"pq" * 100, None, None], "label"),
    )
    questions = Question((), "hue"), Question((0,), "hue"), Question((7, 7), "gone")
    result = TOPIC.solve(MdlSpec(mode="tree", questions=questions), Table("t", columns))
    said = " ".join(notice.text for notice in result.notices)
    assert all(
        part in said for part in ("2 splits", "“id” (over 100", "“same” (constant", "rows 201")
    )
    assert [(box.answer, box.text) for box in result.boxes[1:]] == [("red", "p"), ("missing", "q")]


def test_one_value_with_gaps_can_be_asked_about():
    columns = categories("tick", ["x", None] * 20), categories("y", "pq" * 20, "label")
    found = TOPIC.solve(MdlSpec(mode="tree"), Table("t", columns))
    assert found.model.nested() == {"tick": {"x": "p", "missing": "q"}}


def test_a_row_with_no_branch_is_answered_by_the_node_that_it_reached():
    model = TOPIC.solve(presets.TENNIS, TENNIS).fitted()
    days = (
        categories("Outlook", ["Sunny", "Sunny", "Rain", "Foggy", None]),
        categories("Humidity", ["High", None, "High", "High", "High"]),
        categories("Wind", ["Weak", "Weak", "Gale", "Weak", "Weak"]),
    )
    found = pickle.loads(pickle.dumps(model)).apply(Table("days", days))
    assert found.classes == ("No", "Yes")
    assert found.probabilities[1] == pytest.approx([1 / 5, 3 / 7, 4 / 7, 10 / 16, 10 / 16])


def test_missing_takes_its_own_branch_and_a_threshold_belongs_to_the_first():
    columns = numbers("a", [1, 2, 5, 6, np.nan]), categories("y", "ppqqr", "label")
    model = by_hand(Table("t", columns), Question((), "a", 2)).model
    found = model.apply(Table("new", (numbers("a", [-9, 2, 2.01, np.nan]),)))
    assert found.plain()["labels"].tolist() == ["p", "p", "q", "r"]


def test_ties_and_empty_leaves_predict_the_class_that_is_drawn():
    columns = categories("a", "uuuvv"), categories("b", "sstww"), categories("y", "zmzmm", "label")
    result = by_hand(Table("t", columns), Question((), "a"), Question((0,), "b"))
    drawn = {box.answer: box.text for box in result.boxes if len(box.path) == 2}
    assert drawn == {"s": "m", "t": "z", "w": "z"} == result.model.nested()["a"]["u"]["b"]
    found = result.model.apply(Table("new", (categories("a", "uuu"), categories("b", "stw"))))
    assert found.plain()["labels"].tolist() == list(drawn.values())
    assert found.probabilities[0] == pytest.approx([2 / 4, 1 / 3, 2 / 5])


@pytest.mark.parametrize("copies", [1, 30])
def test_the_model_makes_the_errors_that_are_paid_for_and_holds_no_rows(copies):
    table = sample_table("sample:penguins")
    result = TOPIC.solve(MdlSpec(mode="tree", copies=copies), table)
    labels, label = result.model.apply(table).plain()["labels"], result.dataset.label
    wrong = sum(labels[row] != label.cell(row) for row in result.dataset.rows)
    assert copies * wrong == result.model.length.errors
    assert b"numpy" not in pickle.dumps(result.model)


def test_the_curve_on_show_is_the_model():
    x, y = (column.values for column in CUBIC.columns)
    for degree, shown in ((None, 3), (1, 1), (0, 0)):
        model = TOPIC.solve(replace(presets.TWENTY, degree=degree), CUBIC).fitted()
        assert model.apply(CUBIC).values == pytest.approx(np.polyval(np.polyfit(x, y, shown), x))


def test_the_experiment_has_a_model_of_its_own_points():
    result = TOPIC.solve(presets.OPENING, NO_TABLE)
    expected = np.polyfit(result.points.x, result.points.y, 3)[::-1]
    assert result.fitted().coefficients() == pytest.approx(expected)


@pytest.mark.parametrize("mode", ["tree", "message", "polynomial"])
def test_a_weight_is_so_many_rows(mode):
    a, counts = np.arange(12.0), np.arange(12) % 4
    y = (a > 5) + (a == 2) if mode != "polynomial" else a * a + a % 3
    weighted = numbers("a", a), numbers("y", y, "label"), numbers("n", counts, "weight")
    repeated = numbers("a", a.repeat(counts)), numbers("y", y.repeat(counts), "label")
    one, other = (TOPIC.finished(MdlSpec(mode=mode), Table("t", c)) for c in (weighted, repeated))
    assert one.report.answers == other.report.answers


def test_a_change_of_view_does_not_refit():
    best = MdlSpec(mode="tree", copies=2)
    model = TOPIC.solve(best, TENNIS).model
    by_hand(TENNIS)
    for spec in (replace(best, node=(0,)), replace(best, mode="message", step=3)):
        assert TOPIC.solve(spec, TENNIS).model is model
    one, other = (TOPIC.solve(replace(presets.TWENTY, degree=d), CUBIC) for d in (1, 2))
    assert one.comparison is other.comparison


def test_the_nodes_bits_add_up_to_the_models():
    result = TOPIC.solve(MdlSpec(mode="tree"), sample_table("sample:penguins"))
    columns = result.report.derivation()[1].make().columns[1:]
    total = sum(np.nansum(column.values) for column in columns)
    assert total == pytest.approx(result.report["Model"].value)


@pytest.mark.parametrize(
    ("spec", "table", "parts"),
    [
        (presets.TENNIS, TENNIS, ("Sunny, Overcast, Rain", "8 + 5.17 + 0 + 5 = 18.17", "22.08")),
        (presets.MESSAGE, TENNIS, ("110000101000101011001", "rows 3, 4, 6 and 12", "14 of 14")),
        (presets.TWENTY, CUBIC, ("s = 4", "01101", "120.01 + 4.16", "180.17 bits")),
    ],
)
def test_a_solution_states_the_problem_and_the_answer(spec, table, parts):
    text = as_markdown(worked_solution("MDL", TOPIC, spec, table))
    assert all(part in text for part in parts)
    assert not any(word in text.lower() for word in ("click", "drag", "handout"))
