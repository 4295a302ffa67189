"""The side views, the other pictures and the coins, in the real window."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtWidgets import QComboBox

from bayesgui.data import edits
from bayesgui.data.writing import write_csv
from bayesgui.protocol import palette
from tests.contract.tables import AWKWARD
from tests.driver import pixels
from tests.em.cases import FAITHFUL, responsibilities_of, said


def test_the_earlier_run_stays_after_a_rewind_and_a_drag(app):
    app.go("em", "A local optimum")
    app.press("End")
    stuck = tuple(app.result.run.log_likelihoods)
    app.tab.transport.slider.setValue(3)
    app.settle()
    app.drag(app.page.canvas.plot, (app.result.means[1, 0], 0), (5, 0), (9, 0))
    app.press("End")
    assert app.result.spec.earlier.log_likelihoods == stuck
    assert app.result.run.log_likelihood == pytest.approx(-12.8553049)
    app.model.edit_table("Delete", lambda table: edits.taken(table, np.arange(5)))
    assert app.result.spec.earlier is None


@pytest.mark.parametrize(
    ("preset", "start"), [("Mitchell's two means", (7, 1.5)), ("Two coins", (0.2, 0.7))]
)
def test_a_click_on_the_surface_starts_there(app, preset, start):
    app.go("em", preset)
    app.press("End")
    end = app.result.run.mixture.means
    app.click(next(p for p in app.tab.plots() if p.accessibleName() == "Likelihood surface"), start)
    assert app.result.step == 0
    assert_allclose(app.result.run.mixture.means[:, 0], start)
    app.press("End")
    assert_allclose(app.result.run.mixture.means, end[::-1], atol=1e-3)


def test_the_coins_table_can_be_read_and_typed_in(app):
    app.go("em")
    app.choose("Mode", "Two coins")
    app.click_cell(app.page.sets, 1, 0)
    assert "Set 2, with 9 heads, belongs 80.5%" in app.result.working.text
    assert app.page.sets.model().index(5, 3).data() == "21.3, 8.6"
    app.press("Right")
    app.type_cell(app.page.table, 1, 2, "1/4")
    assert_allclose(app.result.run.mixture.means[:, 0], [0.7130122354, 0.25])
    app.type("Heads", "3, 11")
    assert "cannot have 11 heads" in app.tab.refusal.text()
    app.type("Heads", "3 9")
    assert app.result.counts.tolist() == [[3, 7], [9, 1]]
    app.type_cell(app.page.table, 0, 2, "0.5")
    assert "identical" in said(app.result)
    app.choose("Mode", "Mixture")
    assert app.result.means.tolist() == [[2.3, 79], [4.5, 64]]


def test_locks_and_sigma_harden_the_responsibilities(app):
    app.go("em", "One column")
    for name in ("Noise and locks", "Lock weights", "Lock covariances", "One known σ"):
        app.push(name)
    app.press("Right", 3)
    assert responsibilities_of(app.result).max(axis=0).min() < 0.6
    app.type("Sigma", "0.01")
    assert app.result.step == 3
    assert set(responsibilities_of(app.result).ravel()) == {0, 1}


def test_the_views_colour_the_points_as_they_say(app):
    app.go("em")
    app.press("Right", 7)
    found, pictures = responsibilities_of(app.result), set()
    for view in ("Responsibility", "Density", "Assignment", "Uncertainty"):
        app.choose("Show", view)
        pictures.add(pixels(app.page.canvas.plot).tobytes())
        if view == "Assignment":
            assert_array_equal(app.result.colouring.colours, palette.packed(found.argmax(axis=0)))
    reds = (app.result.colouring.colours >> 16 & 0xFF).astype(int)
    assert np.all(np.diff(reds[found.max(axis=0).argsort()]) <= 0) and np.ptp(reds) > 50
    assert len(pictures) == 4


def test_a_pair_opens_from_the_grid(app):
    app.go("em", "Does it find the species?")
    app.press("End")
    assert app.page.side_card.figure.text().startswith("adjusted Rand 0.9")
    app.choose("Label column", "sex")
    assert "9 rows with no label" in app.page.side_card.left_out.text()
    app.click(app.page.plot, (1.5, 0.5))
    assert app.result.axes.names == ("bill depth (mm)", "body mass (g)")


def test_an_unlikely_row_can_be_picked_and_a_hole_is_explained(app):
    app.go("em", "Rows with holes")
    app.press("End")
    app.choose("Side view", "Least likely")
    app.click_cell(app.page.side_card.grid, 0, 0)
    assert app.result.picked == app.result.unlikely.places[0]
    places = app.result.places
    point = max(np.transpose(places.points)[places.unsure], key=lambda place: place[1])
    assert "is expected at" in app.hover(app.page.canvas.plot, point)
    app.click(app.page.canvas.plot, point)
    assert "Its missing" in app.result.working.text


def test_the_fit_applies_to_a_second_file(app, tmp_path):
    write_csv(edits.taken(FAITHFUL, np.arange(5)), tmp_path / "new.csv")
    app.go("em")
    app.dialogs.path = tmp_path / "new.csv"
    app.dialogs.path_to_save = lambda *_: tmp_path / "out.csv"
    app.do("apply")
    lines = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()
    assert len(lines) == 6 and "P(component 2)" in lines[0]


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_every_view_takes_awkward_tables(app):
    app.go("em")
    for name in ("two rows", "collinear", "holes", "no labels", "one number", "hostile names"):
        app.use(AWKWARD[name])
        app.press("Right", 3)
        for chooser in ("Show", "Side view")[len(app.result.shows) == 1 :]:
            box = app.find(chooser, QComboBox)
            for text in [box.itemText(index) for index in range(box.count())]:
                app.choose(chooser, text)
                assert app.result is not None, (name, text)
