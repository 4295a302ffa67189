"""The Bayes optimal tab, worked through its widgets."""

import pytest


@pytest.fixture
def tab(app):
    return app.go("bayes-optimal")


def column(app, index):
    return [row[index] for row in app.page.scores.grid.texts(3)[1:]]


def test_it_opens_on_the_lecture_and_simulates(tab):
    assert column(tab, 1) == ["+", "−", "drawn"]
    assert column(tab, 2) == ["0.6000", "0.4000", "0.4800"]
    tab.do("finish")
    assert list(map(float, column(tab, 3))) == pytest.approx([0.6, 0.4, 0.48], abs=0.02)


def test_weights_are_dragged_and_typed(tab):
    tab.drag(tab.page.weights, (0, 0.4), (0, 0.6), (0, 0.8))
    assert tab.result.ensemble.posterior == pytest.approx([0.8, 0.1, 0.1], abs=0.011)
    tab.do("undo")
    tab.type_cell(tab.page.table, 0, 1, "3/5")
    assert column(tab, 1)[1] == "tie" and "add up to 1.200" in tab.result.notices[-1].text
    tab.type_cell(tab.page.table, 0, 1, "-1")
    assert "is not a number from 0" in tab.tab.refusal.text()


def test_predictions_take_any_labels(tab):
    table = tab.page.table
    tab.type_cell(table, 2, 2, "R&D <b>")
    assert tab.result.labels == ("+", "−", "R&D <b>") and column(tab, 2)[2] == "0.6600"
    tab.type_cell(table, 2, 2, "+: 0.5, -: 50%")
    assert tab.result.ensemble.votes[0] == pytest.approx([0.55, 0.45])
    tab.type_cell(table, 2, 2, "+: 0.5, -: 0.2")
    assert "add up to 0.7000" in tab.tab.refusal.text()
    tab.click_cell(table, 2, 3)
    tab.push("Hypotheses up")
    assert tab.result.ensemble.votes[0] == pytest.approx([0.4, 0.6])


def test_unlocking_nature_breaks_the_bound(tab):
    tab.push("Nature has its own prior")
    tab.type_cell(tab.page.table, 0, 2, "0")
    assert tab.page.scores.figure.text() == "Gibbs / optimal: ∞" and tab.result.notices[0].warning


def test_costs_are_typed(tab):
    tab.push("Instances, costs and Gibbs")
    tab.type("Miss costs", "+: 10")
    assert column(tab, 2) == ["0.6000", "0.6000", "2.640"]
    working = tab.result.working
    assert "“+”, with 4.000" in working.text and working.formula[-1] == "= 4.000"
    assert r"10.00 \times 0.4000 , 1.000 \times 0.6000" in working.formula[1]
    assert tab.page.simulation.accessibleName() == "Simulated cost"


def test_it_takes_a_copy_of_the_version_space_tabs_posterior(app):
    app.go("version-space").do("finish")
    app.go("bayes-optimal").choose("Mode", "The Version space tab's")
    assert column(app, 1) == ["0.1667", "0.1667", "0.2222"]
    app.go("version-space").choose("Mode", "Rectangles")
    assert column(app.go("bayes-optimal"), 1)[2] == "0.2222"
    app.push("Take it again")
    said = app.hover(app.page.maps, app.page.answers[2].centre((8, 4)))
    assert said == "(4, 2)\nGibbs says yes: 50%\nand is wrong: 50%"
    app.go("version-space").choose("Mode", "The number game")
    app.go("bayes-optimal").push("Take it again")
    assert app.result.comparison.answers[2, 3] == pytest.approx(7911 / 9836)


def test_it_stops_before_the_version_space_empties(app):
    app.go("version-space", "One wrong label").do("finish")
    app.go("bayes-optimal").choose("Mode", "The Version space tab's")
    assert app.result.timeline.step == 3 and "empties" in app.result.notices[0].text
    app.press("Left")
    assert app.result.timeline.step == 2
    app.type("Label noise", "0.1")
    app.do("finish")
    assert app.result.timeline.step == 4


def test_only_conjunctions_have_data_controls_and_they_edit_this_tab_alone(app):
    app.go("bayes-optimal", "Six hypotheses about sport").choose("Positive", "No")
    assert (app.model.spec.data.positive, app.model.spec.source.data.positive) == ("No", "")
    assert app.result.dataset.positive == "No"
    assert not app.model.spec_of("version-space").data.positive
    for preset in ("Three maps of a rectangle", "Three labels"):
        app.go("bayes-optimal", preset)
        with pytest.raises(LookupError):
            app.find("Positive")
