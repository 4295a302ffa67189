"""What every topic owes the user while its work is still running on real workers."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from bayesgui.data import edits
from bayesgui.data.reading import read_table
from bayesgui.data.table import Table, categories
from bayesgui.documents import storage
from bayesgui.models.topic import BEHIND
from bayesgui.views.widgets.grid import Grid
from tests.contract.cases import TOPICS, each_topic
from tests.contract.tables import OTHER
from tests.driver import NONE


@each_topic
def test_exports_wait_for_the_current_fit(app, topic, tmp_path):
    app.go(topic).use(OTHER)
    sheets = list(app.model.topic.finished(app.model.spec, app.model.table).report.exports)
    for name, sheet in ((f"{n}.csv", sheet) for n, sheet in enumerate(sheets)):
        paths = tmp_path / f"settled {name}", tmp_path / name
        app.dialogs.path = paths[0]
        app.window.exports.save_results(sheet)
        app.window.document.undo()
        app.dialogs.path = paths[1]
        with app.lagging():
            app.window.document.redo()
            app.window.exports.save_results(sheet)
            assert not paths[1].exists()
        assert paths[1].read_bytes() == paths[0].read_bytes()
    assert sheets and not app.dialogs.told


@pytest.mark.parametrize("topic", [t for t in TOPICS if t != "bayes"])
def test_apply_waits_for_the_current_fit(app, topic, tmp_path):
    (tmp_path / "new.csv").write_text("u,v,c\n0.5,1,r\n2.5,0,g\n")
    app.dialogs.path, app.dialogs.path_to_open = (
        tmp_path / "out.csv",
        lambda _: tmp_path / "new.csv",
    )
    app.go(topic)
    concept = categories("y", [("no", "yes")[code] for code in OTHER.column("c").values], "label")
    with app.lagging():
        app.use(
            edits.with_column(OTHER, concept) if "space" in topic or "optimal" in topic else OTHER
        )
        app.do("apply")
    assert not read_table(tmp_path / "out.csv").columns[-1].missing.any()


@each_topic
def test_saving_waits_for_an_edit(app, topic, tmp_path):
    app.go(topic).use(OTHER)
    app.dialogs.path = tmp_path / "a.bayes"
    with app.lagging("solve", "edit"):
        app.model.run_on_table("Edit", lambda t: edits.with_cell(t, 0, "u", "77"), pytest.fail)
        app.do("save")
    assert storage.load(app.dialogs.path).document.table("table:1").column("u").cell(0) == "77"
    assert not app.window.document.modified


def test_the_refusal_is_said_and_the_next_gesture_works(app):
    plot = app.go("em").page.canvas.plot
    with app.lagging():
        app.type("Components", "5")
        app.drag(plot, app.page.centres.places[0], (3, 70))
        assert app.tab.refusal.text() == BEHIND
    app.drag(plot, app.page.centres.places[0], (3, 70))
    assert app.model.spec.k == 5
    assert app.result.means[0] == pytest.approx((3, 70), abs=0.2)


def test_a_second_stroke_need_not_wait_for_the_first(app):
    app.go("em").use(OTHER)
    app.push("Add")
    with app.lagging():
        for at in ((0, 0), (1, 1)):
            app.click(app.page.canvas.plot, at)
    assert app.model.table.rows == OTHER.rows + 2


@each_topic
def test_a_covered_page_takes_no_keys(app, topic):
    app.go(topic)
    page = app.page
    for grid in page.findChildren(Grid):
        grid.setFocus()
    app.use(Table("nothing", (categories("t", [None], kind="text"),)))
    assert app.tab.problem.isVisible()
    for _ in range(40):
        assert not page.isAncestorOf(QApplication.focusWidget())
        app.press("Tab")
    app.do("undo")
    assert app.page.isEnabled()


def test_a_drag_into_a_refusal_can_come_back(app):
    plot = app.go("least-squares").page.canvas.plot
    at = app.result.handles[0]
    app.mouse(plot, QEvent.Type.MouseButtonPress, at)
    app.mouse(plot, QEvent.Type.MouseMove, np.add(at, (0, 0.1)))
    app.model.change("Move line", True, line=(1e200, 0.0))
    assert app.tab.problem.isVisible()
    app.mouse(plot, QEvent.Type.MouseMove, np.add(at, (0, 0.2)))
    app.mouse(plot, QEvent.Type.MouseButtonRelease, np.add(at, (0, 0.2)), NONE)
    assert app.result.handles[0] == pytest.approx(np.add(at, (0, 0.2)))


def test_a_drag_that_began_on_an_old_result_stays_dead(app):
    plot = app.go("em").page.canvas.plot
    app.type("Components", "5")
    with app.lagging():
        app.type("Components", "4")
        app.mouse(plot, QEvent.Type.MouseButtonPress, app.page.centres.places[4])
    spec = app.model.spec
    app.mouse(plot, QEvent.Type.MouseMove, (3, 70))
    app.mouse(plot, QEvent.Type.MouseButtonRelease, (3, 70), NONE)
    assert app.model.spec == spec


def test_cells_typed_faster_than_they_solve_are_all_kept_and_saved(app, tmp_path):
    app.go("em").dialogs.path = tmp_path / "a.bayes"
    with app.lagging():
        app.click_cell(app.page.table, 0, 2)
        for text in ("2", "55", "4"):
            QApplication.focusWidget().setText(text)
            app.press("Tab")
        QApplication.focusWidget().setText("80")
        app.press("Ctrl+S")
    means = storage.load(app.dialogs.path).document.spec("em").placement.means
    assert np.ravel(means) == pytest.approx([2, 55, 4, 80])


def test_quitting_waits_for_an_export_that_waits_for_the_fit(app, tmp_path):
    app.go("em").dialogs.path = tmp_path / "a.md"
    with app.lagging():
        app.type("Components", "1")
        app.do("solution")
        app.do("quit")
    app.settle()
    assert app.dialogs.path.exists() and not app.window.isVisible()


def test_a_drag_during_play_is_live_though_a_step_is_being_solved(app):
    plot = app.go("em").page.canvas.plot
    with app.lagging():
        app.do("play")
        app.drag(plot, app.page.centres.places[0], (3, 70))
    assert app.result.means[0] == pytest.approx((3, 70), abs=0.2)


def test_undo_takes_back_the_last_cell_typed_though_it_is_queued(app):
    last = app.go("em").result.means[1, 0]
    with app.lagging():
        app.click_cell(app.page.table, 0, 2)
        for text, key in (("2", "Tab"), ("55", "Tab"), ("4", "Return")):
            QApplication.focusWidget().setText(text)
            app.press(key)
        app.do("undo")
    assert app.result.means.ravel()[:3] == pytest.approx([2, 55, last])


def test_a_stroke_ends_when_another_table_arrives(app):
    plot = app.go("em").page.canvas.plot
    app.push("Spray")
    with app.lagging():
        app.use(OTHER)
        app.mouse(plot, QEvent.Type.MouseButtonPress, (3, 70))
    app.mouse(plot, QEvent.Type.MouseMove, (1, 0))
    app.mouse(plot, QEvent.Type.MouseButtonRelease, (1, 0), NONE)
    assert app.model.table.rows == OTHER.rows
