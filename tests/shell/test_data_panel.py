"""Seeing, editing and drawing data."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bayesgui.data.samples import sample_table
from bayesgui.data.table import Table, categories, numbers
from tests.data.cells import cells
from tests.driver import LEFT

TABLE = Table(
    "mine",
    (numbers("x", [3, 1, 2, 9]), numbers("y", [5, 8, 1, 4]), categories("c", "abab", "label")),
)


@pytest.fixture
def em(app):
    app.go("em").use(TABLE)
    app.press("Ctrl+T")
    return app


def sort_by(em, column):
    header = em.window.data_panel.view.horizontalHeader()
    at = header.rect().center()
    at.setX(header.sectionViewportPosition(column) + 20)
    QTest.mouseClick(header.viewport(), LEFT, pos=at)
    em.settle()


def test_it_docks_without_growing_the_window(em):
    assert em.window.data_panel.isVisible() and em.window.width() == 1280
    em.push("Close")
    assert em.tab.controls.isVisible() and em.window.width() == 1280


def test_it_steps_aside_for_a_view_with_no_table(em):
    em.go("bayes")
    assert em.tab.controls.isVisible() and not em.window.data_panel.isVisible()
    em.go("least-squares")
    assert em.window.data_panel.view.cells.table is em.model.table and em.window.width() == 1280


def test_edits_reach_the_right_row_when_sorted_and_all_undo(em):
    view, opening = em.window.data_panel.view, em.window.document.state
    sort_by(em, 0)
    assert [view.cells.index(row, 0).data() for row in range(4)] == ["1", "2", "3", "9"]
    view.cells.setData(view.cells.index(0, 1), "80")
    em.click_cell(view, 1, 0)
    em.push("Disable")
    assert "disabled" in " ".join(notice.text for notice in em.result.notices)
    em.click_cell(view, 3, 0)
    view.setFocus()
    em.press("Del")
    em.push("Add row")
    em.click_cell(view, 0, 2)
    em.type("Column name", "group")
    em.type("Declare values", "z, w")
    assert cells(em.model.table) == {
        "x": [3, 1, 2, None],
        "y": [5, 80, 1, None],
        "group": ["a", "b", "a", None],
    }
    assert em.model.table.label.levels == ("a", "b", "z", "w")
    assert em.model.table.enabled.tolist() == [True, True, False, True]
    em.press("Ctrl+Z", len(em.window.document.history) - 1)
    assert em.window.document.state is opening


def test_what_cannot_be_done_gets_a_sentence(em):
    panel = em.window.data_panel
    panel.view.cells.setData(panel.view.cells.index(0, 0), "many")
    assert "“many” is not a number" in panel.refusal.text()
    em.click_cell(panel.view, 0, 2)
    em.choose("Kind", "Number")
    assert "cannot be numbers" in panel.refusal.text()
    assert panel.editor.kind.currentText() == "Category"
    assert cells(em.model.table) == cells(TABLE)


def test_selection_is_shared_with_the_plot(em):
    view, canvas = em.window.data_panel.view, em.page.canvas
    em.click_cell(view, 3, 0)
    assert canvas.selected.x.tolist() == [9]
    em.drag(canvas.plot, (0.5, 9), (3.5, 3), keys=Qt.KeyboardModifier.ShiftModifier)
    assert np.flatnonzero(view.cells.selected).tolist() == [0, 1]
    view.setFocus()
    em.press("Ctrl+C")
    assert QApplication.clipboard().text() == "x\ty\tc\n3\t5\ta\n1\t8\tb\n"


def test_each_drawing_gesture_is_one_undoable_edit_that_the_model_follows(app):
    plot, history = app.go("em").page.canvas.plot, app.window.document.history
    app.push("Add")
    app.click(plot, (2, 95))
    assert app.model.table.name == "Old Faithful (edited)"
    assert [column.values[-1] for column in app.model.table.columns] == pytest.approx(
        [2, 95], rel=0.01
    )
    app.push("Move")
    app.drag(plot, (2, 95), (1.5, 97), (1.4, 99))
    assert app.model.table.columns[1].values[-1] == pytest.approx(99, rel=0.01)
    app.push("Erase")
    app.drag(plot, (1.3, 99), (1.4, 99))
    assert app.model.table.rows == 272
    app.push("Spray")
    app.drag(plot, (5, 45), (5.2, 45), (5.4, 45))
    assert len(app.result.dataset.rows) == app.model.table.rows == 281
    assert len(history) == 4
    assert sample_table("sample:faithful").rows == 272


def test_rows_that_no_longer_exist_are_not_selected(em):
    em.model.select(np.array([1, 40]))
    assert np.flatnonzero(em.window.data_panel.view.cells.selected).tolist() == [1]


def test_saving_as_csv(em, tmp_path):
    em.dialogs.path = tmp_path / "t.csv"
    em.push("Save CSV…")
    assert em.dialogs.path.read_text("utf-8-sig").splitlines()[:2] == ["x,y,c", "3,5,a"]
