"""The Cross entropy tab and its command, worked as a user would."""

import json

import pytest
from pytest import approx

from bayesgui.topics.cross_entropy.curve import GRIP


def test_the_curve_is_dragged_and_typed(app):
    plot = app.go("cross-entropy").page.canvas.plot
    app.drag(plot, (3.9, 0.5), (3, 0.5), (2.5, 0.4))
    app.drag(plot, (app.result.yours.grip, GRIP), (3.5, GRIP))
    assert app.model.spec.guess == approx((2.5, 1.73), abs=0.01)
    app.type_cell(app.page.table, 0, 1, "2.7101")
    app.type_cell(app.page.table, 1, 1, "1.5046")
    assert app.page.bill_card.figure.text() == "11.58 bits"
    app.choose("Unit", "Nats")
    assert app.page.bill_card.figure.text() == "8.030 nats"
    assert "fail, costing" in app.hover(plot, (3.5, 0))


def test_points_are_flipped_moved_and_added(app):
    plot = app.go("cross-entropy", "Too good to fit").page.canvas.plot
    app.click(plot, (2, 1))
    assert app.model.table.column("label").values.tolist() == [0, 0, 1, 0]
    assert app.result.best is not None
    app.drag(plot, (2, 0), (1, 0), (0, 0))
    assert app.result.best is None
    app.click(plot, (-1.5, 1))
    assert [c.values[-2:].tolist() for c in app.model.table.columns] == [[0, -1.5], [0, 1]]
    for _ in range(3):
        app.do("undo")
    assert app.model.spec.table == "sample:parted"


def test_the_map_fit_is_offered_for_separable_points(app):
    app.go("cross-entropy", "Too good to fit").push("Use the MAP fit")
    assert ["slope", "1.007", "1.007"] in app.page.table.texts(9)


def test_the_map_follows_a_dragged_point(app):
    app.go("cross-entropy", "Two inputs").push("Move")
    before = app.result.model
    x, y = (each.values[0] for each in before.inputs)
    app.drag(app.page.canvas.plot, (x, y), (2, -0.7))
    assert app.result.model.fit.loss > before.fit.loss + 3
    app.choose("Across", "y")
    assert [each.name for each in app.result.shown] == ["y", "x"]


def test_the_constant_is_dragged_and_snapped(app):
    app.go("cross-entropy", "A constant guess").drag(app.page.plot, (0.5, 1), (0.9, 1))
    assert app.page.main.figure.text() == "3.778 bits"
    app.push("Snap to the best guess")
    assert app.result.divergence == 0


def test_the_descent_steps_and_restarts_from_a_drag(app):
    app.go("cross-entropy", "Gradient against Newton").press("Right", 8)
    gradient, newton = app.result.paths
    assert gradient.losses[-1] > newton.losses[-1] == approx(11.584665839)
    app.drag(app.page.plot, app.model.spec.start, (1, 0))
    assert [path.weights[0].tolist() for path in app.result.paths] == [[1, 0]] * 2
    app.type("Learning rate", "100")
    assert "overshot" in app.result.notices[0].text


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
    assert "no finite ML fit" in errors and "--prior" in command(*usual)[1]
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


def test_a_gentle_curve_keeps_its_slope_handle_on_it_and_in_view(app):
    page = app.go("cross-entropy", "Too good to fit").page
    app.push("Use the MAP fit")
    app.choose("Per", "Standard deviation")
    x, y = page.handles.places[1]
    assert x < page.canvas.plot.view().x[1] < app.result.yours.grip
    assert y == approx(app.result.yours.at(x))
    app.drag(page.canvas.plot, (x, y), (x, 0.7), (x, 0.6))
    assert app.result.yours.at(x) == approx(0.6, abs=0.005)
