"""The MDL tab, worked as a user would."""

import numpy as np
import pytest
from PySide6.QtWidgets import QSlider

from bayesgui.data.table import Table, numbers
from bayesgui.datasets.selection import Selection
from bayesgui.topics.mdl import TOPIC
from bayesgui.views.tabs.mdl import diagram


def click_node(app, path, on_button=False):
    plot = app.page.plot
    box = next(box for box in app.result.boxes if box.path == path)
    rect = app.page.diagram.area(plot.view(), box)
    app.click(plot, plot.view().data(diagram.button(rect) if on_button else rect.center()))


def test_the_sliders_move_the_winner(app):
    app.go("mdl")
    assert app.result.degree == 3
    app.find("Noise σ", QSlider).setValue(750)
    assert app.result.degree < 3
    app.find("Sample size", QSlider).setValue(1000)
    assert app.result.degree == 3
    app.choose("Try this", "Too little to go on")
    assert app.result.degree < 3


def test_a_bar_shows_its_degree_overfitting_before_rounding(app):
    app.go("mdl", "BIC is fooled")
    assert app.result.comparison.best_by_bic == 18
    assert "model 86 + rounding 42.60 + data 81.58 = 210.17 bits" in app.hover(
        app.page.bits_plot, (18, 150)
    )
    app.click(app.page.bits_plot, (18, 150))
    assert "30.00 bits more than degree 3" in app.result.working.title
    assert np.ptp(app.result.unrounded) > 100 * np.ptp(app.result.sent)
    app.push("Follow the winner")
    assert app.result.degree == 3


def test_splitting_past_a_loss_reaches_the_best_tree_and_pruning_returns(app):
    app.go("mdl", "Greedy growth gets stuck")
    assert all(each.change > 0 for each in app.result.candidates[1:])
    texts = [each.text for each in app.result.candidates]
    promised = (
        app.result.model.length.total_bits + app.result.candidates[texts.index("Outlook")].change
    )
    app.click_cell(app.page.candidates, texts.index("Outlook"), 0)
    assert app.result.model.length.total_bits == pytest.approx(promised)
    for path in ((0,), (2,)):
        click_node(app, path, on_button=True)
    assert app.result.model.length.total_bits == pytest.approx(23.027905996569885)
    click_node(app, (), on_button=True)
    assert app.result.model.length == app.result.leaf_length
    app.push("Find best tree")
    assert app.result.model.length.errors == 0 and "exact" in app.result.working.title


def test_a_threshold_can_be_typed(app):
    app.go("mdl", "Thresholds cost bits")
    best = app.result
    click_node(app, (0,))
    assert (app.result.selected, app.result.model.exact) == ((0,), False)
    app.type("Threshold", "39.05")
    assert (
        app.result.threshold == 39
        and app.result.model.length.total_bits > best.model.length.total_bits
    )


def test_the_message_is_read_field_by_field(app):
    app.go("mdl", "Read the message")
    assert [box.text for box in app.result.shown] == ["?"]
    app.press("Right", 4)
    assert [box.text for box in app.result.shown] == ["Humidity?", "No", "?"]
    app.do("finish")
    assert app.result.meanings[-2:] == ("4 rows wrong", "rows 3, 4, 6 and 12")
    assert "14 of 14" in app.result.notices[0].text
    app.type("Row copies", "50")
    assert "200 rows" in app.model.problem


def test_an_opened_table_picks_its_mode(app):
    x = np.arange(30.0)
    app.go("mdl").use(Table("curve", (numbers("a", x), numbers("b", x * x, "label"))))
    assert (app.model.spec.mode, app.result.degree) == ("polynomial", 2)
    app.go("mdl", "Find the cubic").use(
        Table("classes", (numbers("a", x), numbers("b", x > 11, "label")))
    )
    assert [box.answer for box in app.result.boxes] == ["", "≤ 11", "> 11"]


def test_a_threshold_of_zero_has_no_sign(app):
    x = -np.arange(-15.0, 15)
    app.go("mdl").use(Table("classes", (numbers("a", x), numbers("b", x > 0, "label"))))
    assert [box.answer for box in app.result.boxes] == ["", "≤ 0", "> 0"]


def test_a_tree_built_by_hand_survives_a_change_of_columns_but_not_of_label(app):
    app.go("mdl", "A perfect tree loses")
    assert app.page.costs.texts(9)[1:] == [
        ["Leaf or split", "8"],
        ["Attributes", "5.17"],
        ["Leaves’ classes", "5"],
        ["How many are wrong", "3.91"],
    ]
    app.model.edit(
        "Untick",
        lambda spec: TOPIC.with_selection(
            spec, Selection(inputs=("Outlook", "Humidity")), app.model.table
        ),
    )
    assert app.result.model.root.leaves == 4 and "1 split" in app.result.notices[0].text
    app.choose("Label", "Wind")
    assert app.model.spec.questions is None and app.result.model.classes == ("Strong", "Weak")


def test_a_typed_resolution_belongs_to_its_y(app):
    app.go("mdl", "BIC is fooled")
    app.push("Columns")
    app.type("Resolution", "0.5")
    assert app.result.comparison.delta == 0.5
    app.choose("Predict, y", app.result.dataset.inputs[0].name)
    assert app.model.spec.resolution is None


def test_each_mode_keeps_a_table_that_suits_it_or_turns_to_a_sample(app):
    app.go("mdl")
    for mode, table in (
        ("Trees", "sample:tennis"),
        ("Decode a tree", "sample:tennis"),
        ("Polynomials", "sample:cubic"),
        ("Noisy cubic", ""),
    ):
        app.choose("Mode", mode)
        assert app.model.spec.table == table and app.result
    app.go("mdl", "Thresholds cost bits").choose("Mode", "Polynomials")
    assert app.model.spec.table == "sample:penguins" and app.result


def test_the_model_that_was_on_show_is_the_one_that_is_tested(app):
    app.go("mdl", "A perfect tree loses").choose("Mode", "Is it any good?")
    assert app.result.model.root.leaves == 5 and "flatters" in app.result.notices[0].text
    app.push("Test the search instead")
    assert app.result.model.root.leaves == 1
    app.choose("Model", "Polynomial")
    winner = app.result
    assert (app.model.spec.table, len(winner.model.weights)) == ("sample:cubic", 4)
    app.choose("Degree", "1")
    assert app.result.scores.score.rmse > 3 * winner.scores.score.rmse
    app.go("mdl", "Find the cubic").choose("Mode", "Is it any good?")
    assert len(app.result.model.weights) == 4
