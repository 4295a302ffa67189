"""The Bayes' rule tab, worked as a user would."""

import math
from fractions import Fraction as F

import numpy as np
import pytest

from bayesgui.data.table import Table, categories, numbers
from bayesgui.views.tabs.bayes.icon_array import COLOURS
from tests.driver import pixels


@pytest.mark.parametrize("typed", ["0.008", "0.8%", "1/125"])
def test_the_prior_can_be_typed_three_ways(app, typed):
    app.go("bayes").type("Prior", "0.5")
    app.type("Prior", typed)
    assert app.result.frequencies.posterior == F(49, 235)
    assert app.page.main.figure.text() == "MAP: healthy  ·  ML: cancer"


def test_the_close_up_draws_people_in_proportion(app):
    close_up = pixels(app.go("bayes").page.plot)[60:-60, 240:]
    sick, healthy = (np.count_nonzero(close_up & 0xFFFFFF == int(c[1:], 16)) for c in COLOURS)
    assert sick / healthy == pytest.approx(784 / 2976, rel=0.01)


def test_results_are_added_and_removed(app):
    app.go("bayes").push("Add negative")
    app.push("Add positive")
    app.click_cell(app.page.stages, 2, 4)
    assert app.result.frequencies.posterior == F(2401, 2680)
    app.push("Remove last")
    assert app.result.frequencies.posterior == F(49, 235)


def test_dragging_the_prior_flips_map_and_is_one_undo(app):
    app.go("bayes").drag(app.page.prior_plot, (math.log10(0.008), 0.2085), (-1.8, 0), (-1, 0.5))
    assert (app.model.spec.prior, app.result.map) == (0.1, (0,))
    app.do("undo")
    assert app.model.spec.prior == 0.008


def test_impossible_results_are_called_undefined(app):
    app.go("bayes").type("With cancer", "0")
    app.type("If healthy", "0")
    assert "undefined" in app.page.main.figure.text() and app.result.notices[0].warning


def test_a_problem_is_typed_in_and_stepped_through(app):
    app.go("bayes", "Which urn?").type("Outcomes", "pos, neg")
    table = app.page.table
    app.click_cell(table, 2, 4)
    for cell in ((0, 0, "cancer"), (0, 1, "0.8%"), (0, 2, "0.98"), (1, 2, "0.03")):
        app.type_cell(table, *cell)
    app.type("Observations", "pos")
    assert app.result.working.formula[-1] == r"= \frac{186}{235} = 0.7915"  # the MAP one
    app.click_cell(app.page.next, 0, 0)
    assert app.result.update.posteriors[0] == pytest.approx(2401 / 2680)
    app.click(app.page.history.plot, (0, 0.5))
    app.push("Equal priors")
    assert app.result.map == (0, 1) and "tie" in app.result.working.text


def test_observations_come_from_a_column_and_back(app):
    app.go("bayes", "Which urn?").choose("Table", "PlayTennis")
    app.choose("Column", "Outlook")
    assert app.result.counts.tolist() == [5, 4, 5]
    app.choose("Mode", "A coin")
    app.choose("Heads", "Overcast")
    assert (app.result.heads, app.result.tails) == (4, 10)
    app.choose("Table", "Typed below")
    assert (app.result.heads, app.result.tails) == (7, 3)


def test_the_coin_moves_with_each_toss(app):
    before = pixels(app.go("bayes", "Three heads in a row").page.plot)
    app.push("Add tails")
    assert ["MAP", "3/4 = 0.75"] in app.page.estimates.texts(9)
    assert (pixels(app.page.plot) != before).any()
    app.do("reset")
    assert ["ML", "undefined"] in app.page.estimates.texts(9)
    assert ["MAP", "every value ties"] in app.page.estimates.texts(9)


def test_hiding_the_answers_hides_the_close_up(app):
    app.go("bayes")
    assert app.hover(app.page.plot, (0.7, 0.4)) == "2,976 are healthy and test positive"
    app.tab.hide_answers(True)
    app.settle()
    assert app.hover(app.page.plot, (0.7, 0.41)) == ""


def test_monty_hall_is_typed_in_and_its_solution_is_whole(app, tmp_path):
    app.go("bayes", "Which urn?").type("Outcomes", "opens 2, opens 3")
    app.push("Equal priors")
    for row, chance in enumerate(("1/2", "0", "1")):
        app.type_cell(app.page.table, row, 0, f"Door {row + 1}")
        app.type_cell(app.page.table, row, 2, chance)
    app.type("Observations", "opens 3")
    app.dialogs.path = tmp_path / "monty.md"
    app.do("solution")
    lines = app.dialogs.path.read_text("utf-8").splitlines()
    assert {
        "- Observations: opens 3",
        "| Door 1 | 1/3 | 0.5 | 0.5 |",
        "| Door 3 | 1/3 | 1 | 0 |",
        "| Door 1 | 1/3 = 0.3333 | 1/2 = 0.5 | 1/6 = 0.1667 | 1/3 = 0.3333 |",
        "| Door 2 | 1/3 = 0.3333 | 1 | 1/3 = 0.3333 | 2/3 = 0.6667 |",
        "| Door 3 | 1/3 = 0.3333 | 0 | 0 | 0 |",
        "| Total | 1 |  | 1/2 = 0.5 | 1 |",
        "- MAP: Door 2",
        "- ML: Door 2",
    } <= set(lines)
    assert not any("×" in line for line in lines)


def test_a_column_of_counts_repeats_the_tosses(app):
    app.go("bayes").use(Table("t", (categories("side", "HT"), numbers("n", [70, 30]))))
    app.choose("Column", "side")
    app.push("Columns")
    app.choose("Counts", "n")
    assert app.page.main.figure.text() == "70 “H”, 30 “T”"
