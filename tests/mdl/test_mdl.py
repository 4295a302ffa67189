"""The command and the tab."""

import json

import numpy as np
import pytest
from PySide6.QtWidgets import QSlider

from bayesgui.data.table import Table, categories, numbers
from bayesgui.topics.mdl import solve
from bayesgui.topics.mdl.spec import MdlSpec, Question
from bayesgui.views.tabs.mdl import diagram


def click_node(app, path, on_button=False):
    plot = app.page.plot
    rect = diagram.area(plot.view(), next(box for box in app.result.boxes if box.path == path))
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
    assert app.result.contest.bic_winner == 18
    assert "67 + 126.43 = 193.43 bits" in app.hover(app.page.bits_plot, (18, 150))
    app.click(app.page.bits_plot, (18, 150))
    assert "31.39 bits more than degree 3" in app.result.working.title
    assert np.ptp(app.result.unrounded) > 100 * np.ptp(app.result.sent)
    app.push("Follow the winner")
    assert app.result.degree == 3


def test_splitting_past_a_loss_reaches_the_best_tree_and_pruning_returns(app):
    app.go("mdl", "Greedy growth gets stuck")
    assert all(offer.change > 0 for offer in app.result.offers[1:])
    texts = [offer.text for offer in app.result.offers]
    promised = app.result.bill.total_bits + app.result.offers[texts.index("Outlook")].change
    app.click_cell(app.page.offers, texts.index("Outlook"), 0)
    assert app.result.bill.total_bits == pytest.approx(promised)
    for path in ((0,), (2,)):
        click_node(app, path, on_button=True)
    assert app.result.bill.total_bits == pytest.approx(23.027905996569885)
    click_node(app, (), on_button=True)
    assert app.result.bill == app.result.leaf_bill
    app.push("Find best tree")
    assert app.result.bill.errors == 0 and "exact" in app.result.working.title


def test_a_threshold_can_be_typed(app):
    app.go("mdl", "Thresholds cost bits")
    best = app.result
    click_node(app, (0,))
    assert (app.result.selected, app.result.exact) == ((0,), False)
    app.type("Threshold", "39.05")
    assert app.result.threshold == 39 and app.result.bill.total_bits > best.bill.total_bits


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


def test_what_a_tree_cannot_use_is_named():
    columns = (
        categories("id", map(str, range(202))),
        categories("same", "a" * 202),
        categories("hue", ["red", None] * 101),
        categories("y", [*"pq" * 100, None, None], "label"),
    )
    questions = Question((), "hue"), Question((0,), "hue"), Question((7, 7), "gone")
    result = solve(MdlSpec(mode="tree", questions=questions), Table("t", columns))
    said = " ".join(notice.text for notice in result.notices)
    assert all(
        part in said for part in ("2 splits", "“id” (over 100", "“same” (constant", "rows 201")
    )
    assert [(box.answer, box.text) for box in result.boxes[1:]] == [("red", "p"), ("missing", "q")]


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
    assert "Degree 2 has the shortest" in command("mdl", path, "--x", "a", "--y", "b")[1]
    for flags in ((), ("--x", "a"), ("--label", "b", "--x", "a", "--y", "b")):
        status, _, err = command("mdl", path, *flags)
        assert status == 2 and "either --label" in err
