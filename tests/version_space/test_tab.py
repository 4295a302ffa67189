"""The Version space tab, worked through its widgets."""

from pathlib import Path

import numpy as np
import pytest
from PySide6.QtWidgets import QSlider

from bayesgui.data import edits
from bayesgui.data.reading import read_table
from bayesgui.data.table import numbers
from bayesgui.topics import bayes_optimal
from bayesgui.topics.bayes_optimal import space
from tests.driver import pixels
from tests.version_space import oracle

FAULTS = Path(__file__).with_name("faults")
LABEL, UP, DOWN = 8, 9, 10  # columns of the EnjoySport grid


@pytest.fixture
def tab(app):
    return app.go("version-space")


def size(app):
    return app.page.sizes.figure.text()


def test_stepping_puts_tiles_out(tab):
    seen, lit = [size(tab)], [np.count_nonzero(pixels(tab.page.grid) == 0xFF1179BD)]
    for _ in range(4):
        tab.press("Right")
        seen.append(size(tab))
        lit.append(np.count_nonzero(pixels(tab.page.grid) == 0xFF1179BD))
    assert seen == ["973", "64", "32", "28", "6"]
    assert lit == sorted(set(lit), reverse=True) and lit[-1]
    assert [[node.boundary for node in row] for row in tab.page.lattice.rows] == [
        ["S"],
        ["", "", ""],
        ["G", "G"],
    ]
    tab.press("Left")
    assert size(tab) == "28"


def test_clicking_a_hypothesis_says_what_became_of_it(tab):
    tab.do("finish")
    page = tab.page
    everything = page.tiles.centre(tab.result.grid.place(0))
    assert tab.hover(page.grid, everything) == "?, ?, ?, ?, ?, ?\nremoved by example 3"
    tab.click(page.grid, everything)
    assert tab.result.working.text.startswith("Example 3 removed it")
    view = page.boundaries.view()
    tab.click(page.boundaries, view.data(page.lattice.boxes(view)[0][1].center()))
    assert tab.result.working.title == "h = Sunny, Warm, ?, Strong, ?, ?"
    assert tab.result.working.formula[1] == r"= \frac{1}{6}"


def test_examples_are_reordered_disabled_retyped_and_flipped(tab):
    grid = tab.page.examples
    tab.do("finish")
    tab.click_cell(grid, 2, UP)
    tab.click_cell(grid, 0, DOWN)
    assert tab.result.sizes.each(4) == [973, 909, 60, 28, 6]
    tab.click_cell(grid, 0, 0)
    assert size(tab) == "8"
    tab.click_cell(grid, 0, 0)
    tab.do("finish")
    tab.type_cell(grid, 3, 2, "Cloudy")
    assert size(tab) == "2"
    tab.do("undo")
    tab.click_cell(grid, 2, LABEL)
    assert size(tab) == "0" and "Examples 2, 3 and 4 conflict" in tab.result.notices[0].text
    slider = tab.find("Label noise", QSlider)
    slider.setValue(slider.maximum() // 5)
    tab.settle()
    assert tab.page.main.figure.text() == "best posterior 0.005778" and tab.page.masses.isVisible()


def test_a_new_instance_is_voted_on_suggested_and_added_in_one_undo_step(tab):
    tab.do("finish")
    figure = tab.page.query_card.figure
    assert figure.text() == "2 yes, 4 no"
    tab.click_cell(tab.page.query, 0, 3)
    assert figure.text() == "6 yes, 0 no"
    tab.push("Best query")
    assert figure.text() == "3 yes, 3 no"
    tab.push("Add as no")
    assert (size(tab), tab.model.table.rows) == ("3", 5)
    tab.do("undo")
    assert (size(tab), tab.model.spec.table) == ("6", "sample:enjoysport")


def test_a_value_is_declared(tab):
    tab.push("Columns")
    tab.type("Declare a value", "Wind=Gusty")
    assert size(tab) == "1,297"


def test_measurements_are_cut_into_thirds_when_there_is_nothing_else(tab):
    tab.choose("Table", "Iris")
    assert size(tab) == "257" and "at 5.500 and 6.700" in tab.result.notices[0].text
    tab.click_cell(tab.page.query, 0, 1)
    asked = tab.result.vote.instance
    tab.push("Add as no")
    assert tab.result.examples.instance(0) == asked and size(tab) == "241"


def test_a_wide_table_steps_without_tiles(tab):
    codes = np.random.default_rng(0).integers(3, size=(300, 22))
    tab.use(oracle.as_table(codes, codes[:, 4] == 1, 3))
    assert "past the limit" in tab.page.main.hint.text() and not tab.page.grid.isVisible()
    tab.press("Right", 3)
    assert not tab.page.examples.horizontalScrollBar().isVisible()
    tab.do("finish")
    assert [node.text for row in tab.page.lattice.rows for node in row] == ["a4 = 1"]


def test_rectangle_points_are_clicked_dragged_and_typed(tab):
    tab.choose("Mode", "Rectangles")
    plot = tab.page.plot
    assert tab.hover(plot, (8, 7)) == "(8, 7)\ninside 4 of 42 rectangles (9.52%)"
    tab.click(plot, (4, 2))
    assert (size(tab), tab.result.specific) == ("21", (4, 6, 2, 5))
    tab.click(plot, (4, 2))
    assert size(tab) == "42"
    tab.push("Add −")
    tab.click(plot, (5, 4))
    assert size(tab) == "0" and "negative point (5, 4)" in tab.result.working.text
    tab.drag(plot, (5, 4), (6, 4), (7, 4))
    assert size(tab) == "14"
    tab.type("Points", "(1, 1)+ 3,3-")
    assert tab.model.spec.points == ((1, 1, True), (3, 3, False))
    tab.type("Points", "11,1+")
    assert "off a grid" in tab.tab.refusal.text()


def test_numbers_are_clicked_and_typed(tab):
    tab.choose("Mode", "The number game")
    tab.click(tab.page.plot, tab.page.maps[1].centre((5, 9)))
    assert tab.result.working.title == "After 16 and 60"
    tab.type("Numbers", "16, 8, 2, 64")
    assert tab.page.concepts.texts(1)[1] == ["powers of 2", "0.9735", "0.1425"]
    tab.type("Numbers", "101")
    assert "from 1 to 100" in tab.tab.refusal.text()


def test_an_answer_follows_a_row_that_counts_several_times(tab):
    table = oracle.as_table(np.array([[0, 0], [1, 1]]), [1, 0], 2)
    tab.use(edits.beside(table, "counted", [numbers("n", [3, 2], "weight")]))
    tab.press("Right")
    tab.click_cell(tab.page.query, 0, 1)
    tab.push("Add as yes")
    assert (tab.result.step, tab.result.working.title) == (4, "Row 2 is positive")
    assert size(tab) == "2"


def test_an_attribute_that_shows_one_value_stays_on_screen_and_in_s(app):
    app.go("version-space").use(read_table(FAULTS / "pairs.csv"))
    app.do("finish")
    (specific,), _, (general,) = app.page.lattice.rows
    assert specific.text == "sex1 = male, hair1 = brown, sex2 = female, height2 = short"
    assert (specific.boundary, general.boundary, general.text) == ("S", "G", "sex1 = male")
    assert {"hair1", "sex2", "height2"} <= set(app.page.examples.cells.headers)
    assert "8 hypotheses remain" in app.result.notices[0].text
    app.push("Allow other values")
    assert [len(level) for level in app.page.lattice.rows] == [1, 3, 3, 1]


@pytest.mark.parametrize("noise", [0, 0.1])
def test_bayes_optimal_takes_a_space_with_blanks(app, noise):
    app.go("version-space").use(read_table(FAULTS / "one-blank-cell.csv"))
    app.type("Label noise", str(noise))
    app.do("finish")
    source, table = app.result, app.model.table
    assert source.size == 2 and len(source.seen()) == 4
    spec = space.taken(bayes_optimal.TOPIC.opening, source.spec)
    votes = bayes_optimal.TOPIC.solve(spec, table).comparison.answers[-1]
    assert votes == pytest.approx(source.posterior.predictive)


def test_bayes_optimal_can_allow_other_values(app):
    app.go("bayes-optimal").use(read_table(FAULTS / "pairs.csv"))
    app.do("finish")
    assert app.result.source.size == 1
    app.push("Allow other values")
    assert app.result.source.size == 8
