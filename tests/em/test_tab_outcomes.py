"""Categories, text and known labels in the window."""

import csv

import numpy as np
import pytest

from bayesgui.data.reading import read_table
from bayesgui.data.table import Table, numbers


def test_a_pattern_is_coloured_at_the_e_step_and_shows_its_product(app):
    app.go("em", "Two bags of sweets")
    before = app.page.profiles.x.copy()
    app.press("Right")
    assert np.array_equal(app.page.profiles.x, before)
    at = app.page.patterns.x.max(), app.page.patterns.y[app.page.patterns.x.argmax()]
    app.click(app.page.plot, at)
    assert "(lime, red, hole)" in app.result.working.text
    app.press("Right")
    assert app.page.profiles.x[0] == pytest.approx(0.6684, abs=5e-5)


def test_a_typical_text_shows_its_working(app):
    app.go("em", "Sorting texts")
    app.press("End")
    app.click_cell(app.page.documents, 0, 0)
    assert app.result.picked == app.result.subjects[0].documents[0]


def test_more_labels_are_shown_at_the_same_step(app):
    app.go("em", "Unlabelled rows help")
    app.press("Right", 4)
    app.type("Shown to EM", "300")
    assert (app.result.step, len(app.result.labels.withheld)) == (4, 300)
    assert app.result.right["naive Bayes"] > 270


def test_rows_that_share_a_spot_are_counted(app):
    x, y = np.repeat([[1, 2, 3, 5], [1, 4, 2, 5]], [7, 1, 2, 1], axis=1)
    app.go("em").use(Table("ratings", (numbers("x", x), numbers("y", y))))
    assert [app.page.canvas.stacks.size_at(point) for point in (0, 7, 8)] == [7, 1, 2]


@pytest.mark.parametrize(
    ("name", "agreement"),
    [("agaricus-lepiota.data", 0.55), ("house-votes-84.data", 0.5), ("SMSSpamCollection", 0.8)],
)
def test_public_tables_go_from_the_dialog_to_memberships(app, corpus, tmp_path, name, agreement):
    app.go("em").open(corpus / "text" / name)
    app.push("Start and stop")
    app.push("Find best fit")
    assert app.result.cross_table.rand > agreement
    app.dialogs.path = tmp_path / "out.csv"
    app.window.exports.save_results("memberships")
    app.settle()
    with app.dialogs.path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == read_table(corpus / "text" / name).rows
    assert {row["component"] for row in rows} - {""} == {"1", "2"}


@pytest.mark.parametrize(
    "title", ["Two bags of sweets", "Unlabelled rows help", "Unlabelled rows hurt"]
)
def test_every_side_view_can_be_shown(app, title):
    app.go("em", title)
    for side in app.result.sides:
        app.model.change("Change side view", side=side, step=3)
        app.settle()
        assert app.page.side_card.views.value == side
