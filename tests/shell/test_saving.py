"""Nothing that the user has typed, saved or asked for is dropped."""

import os
import signal
import subprocess
import sys
import weakref
import zipfile

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from bayesgui.data import edits
from bayesgui.data.reading import read_table
from bayesgui.data.table import Table, numbers
from bayesgui.documents import storage
from bayesgui.documents.document import Document
from bayesgui.files import replacing
from bayesgui.shell.dialogs import Dialogs
from bayesgui.views.widgets.grid import Grid
from tests.contract.cases import TOPICS
from tests.contract.tables import OTHER
from tests.driver import Driver

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and file locks")


@pytest.fixture
def saved(app, tmp_path):
    app.go("em").use(OTHER)
    app.dialogs.path = tmp_path / "a.bayes"
    app.do("save")
    return app.dialogs.path


def set_cell(app, text, row=0):
    app.model.edit_table("Edit", lambda table: edits.with_cell(table, row, "u", text))


def cell_in(path):
    return storage.load(path).document.table("table:1").column("u").cell(0)


def test_reopening_the_file_that_is_saved_on_the_way_shows_what_was_saved(app, saved):
    set_cell(app, "77")
    app.dialogs.unsaved = "save"
    app.open(saved)
    assert app.model.table.column("u").cell(0) == cell_in(saved) == "77"
    assert app.dialogs.asked == ["a.bayes"] and not app.window.document.modified


def begin_typing(app, where):
    if where == "field":
        editor = app.find("Components", QLineEdit)
        editor.setFocus()
    elif where == "grid":
        app.click_cell(app.page.table, 0, 2)
    else:
        app.do("data_panel")
        view = app.window.data_panel.view
        view.edit(view.model().index(0, 0))
    editor = QApplication.focusWidget()
    editor.selectAll()
    editor.insert("3")


@pytest.mark.parametrize("where", ["field", "grid", "table"])
@pytest.mark.parametrize("how", ["save", "close"])
def test_what_is_being_typed_is_saved(app, saved, where, how):
    begin_typing(app, where)
    app.dialogs.unsaved = "save"
    with app.lagging("edit"):
        app.press("Ctrl+S") if how == "save" else app.window.close()
    app.settle()
    spec = storage.load(saved).document.spec("em")
    found = {
        "field": lambda: spec.k,
        "grid": lambda: spec.placement.means[0][0],
        "table": lambda: float(cell_in(saved)),
    }
    assert found[where]() == pytest.approx(3)
    assert app.window.isVisible() == (how == "save")


@pytest.mark.parametrize(("answer", "kept"), [("cancel", "1"), ("replace", "2"), ("save as", "1")])
def test_a_file_changed_by_another_window_is_not_replaced_unasked(app, saved, answer, kept):
    other = Driver()
    other.open(saved)
    set_cell(other, "1")
    other.do("save")
    other.close()
    set_cell(app, "2")
    app.dialogs.changed_file, app.dialogs.path = answer, saved.with_name("b.bayes")
    app.do("save")
    assert (app.dialogs.asked, cell_in(saved)) == (["changed a.bayes"], kept)
    assert app.dialogs.path.exists() == (answer == "save as")


def test_its_own_saves_are_no_change_however_they_overlap(app, saved):
    with app.lagging("save"):
        for text in "123":
            set_cell(app, text)
            app.do("save")
    assert (app.dialogs.asked, cell_in(saved)) == ([], "3")


@pytest.mark.parametrize("typed", ["homework", "homework.1"])
def test_the_dialog_asks_about_the_name_with_its_ending(app, tmp_path, monkeypatch, typed):
    """A native dialog confirms only the name as typed, so Qt must add nothing to it."""
    (tmp_path / f"{typed}.bayes").touch()
    dialogs, asked = Dialogs(app.window), []

    def run(dialog):
        if isinstance(dialog, QFileDialog):
            dialog.selectFile(str(tmp_path / typed))
            return True
        asked.append(dialog.text())

    monkeypatch.setattr(dialogs, "run", run)
    assert dialogs.path_to_save("", tmp_path / "a", {".bayes": "document"}) is None
    assert asked == [f"{typed}.bayes already exists. Replace it?"]


@pytest.mark.parametrize("action", ["save", "save_as", "save_table", "solution"])
def test_a_read_only_file_is_left_alone(app, saved, action):
    before = saved.read_bytes()
    saved.chmod(0o444)
    set_cell(app, "77")
    app.do(action)
    assert "read-only" in app.dialogs.told[0] and saved.read_bytes() == before


def test_quitting_waits_for_an_export(app, saved):
    app.dialogs.path = saved.with_name("t.csv")
    with app.lagging("export"):
        app.do("save_table")
        app.do("quit")
        assert app.window.isVisible()
    app.settle()
    assert read_table(app.dialogs.path).rows == OTHER.rows and not app.window.isVisible()


def test_a_second_open_does_not_drop_the_first(app, tmp_path):
    with app.lagging("import"):
        for name in "ab":
            (tmp_path / f"{name}.csv").write_text("x,y\n1,2\n3,5\n")
            app.open(tmp_path / f"{name}.csv")
    assert sorted(table.name for table in app.model.own_tables().values()) == ["a", "b"]


def test_opening_a_document_during_an_import_asks_about_the_import(app, saved):
    saved.with_name("b.csv").write_text("x,y\n1,2\n3,5\n")
    app.dialogs.unsaved = "cancel"
    with app.lagging("import"):
        app.open(saved.with_name("b.csv"))
        app.open(saved)
    assert (app.dialogs.asked, app.model.table.name) == (["a.bayes"], "b")


def test_text_in_the_lesson_editor_is_in_the_document_until_it_is_cancelled(app, saved):
    def operate(editor):
        editor.note.setPlainText("Half a thought")
        app.window.recovery.keep_now()
        return False

    app.dialogs.operate = operate
    copy, copies = storage.save, []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(storage, "save", lambda d, *rest: copies.append(d) or copy(d, *rest))
        app.do("add_scene")
    assert copies[0].scenes[0].note == "Half a thought"
    assert not app.window.document.state.scenes and not app.window.document.modified


def test_recovered_work_keeps_its_name_and_its_guard(app, saved):
    dying = Driver()
    dying.open(saved)
    set_cell(dying, "77")
    dying.window.recovery.keep()
    dying.window.recovery._lock.unlock()
    dying.close()
    app.window.recovery.offer()
    assert (app.dialogs.asked, app.window.files.name) == (["recovery a.bayes"], "a.bayes")
    app.do("save")
    assert cell_in(saved) == "77" and len(app.dialogs.asked) == 1


@posix
def test_a_request_to_terminate_keeps_the_last_edit(tmp_path):
    script = """
import os, signal
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLineEdit
from bayesgui.shell.application import run_window
from bayesgui.shell.platform import start_qt
def edit():
    window = next(w for w in QApplication.topLevelWidgets() if hasattr(w, "tabs"))
    window.tabs.turn_to("em")
    field = next(f for f in window.findChildren(QLineEdit) if f.accessibleName() == "Components")
    field.setFocus()
    field.setText("7")
    os.kill(os.getpid(), signal.SIGTERM)
start_qt()
QTimer.singleShot(200, edit)
run_window(None)
"""
    homes = {"XDG_DATA_HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], env=os.environ | homes, timeout=60)
    (copy,) = tmp_path.rglob("*.bayes")
    assert (done.returncode, storage.load(copy).document.spec("em").k) == (-signal.SIGTERM, 7)


@posix
def test_a_draft_goes_when_its_writer_is_dead_and_not_before(tmp_path):
    with replacing(tmp_path / "slow") as stream:
        storage.save(Document(), "em", tmp_path / "a.bayes")
        stream.write(b"whole")
    (tmp_path / ".bayesgui-0123456789ab.part").write_bytes(b"half")
    storage.save(Document(), "em", tmp_path / "a.bayes")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.bayes", "slow"]


def test_scenes_a_cell_apart_share_their_columns_however_often_they_are_shown(app, tmp_path):
    rng = np.random.default_rng(0)
    app.go("em").use(Table("t", tuple(numbers(n, rng.normal(size=500)) for n in "uvwxyz")))
    for row in range(4):
        app.do("add_scene")
        set_cell(app, "9", row)
    app.dialogs.path, counts = tmp_path / "a.bayes", []
    for _ in range(3):
        app.do("save")
        app.open(app.dialogs.path)
        app.press("PgDown", 4)
        with zipfile.ZipFile(app.dialogs.path) as archive:
            counts.append((len(archive.namelist()) - 1, len(app.model.own_tables())))
    assert counts == [(6 + 4, 5)] * 3


def test_only_the_topics_in_use_are_saved(saved):
    assert list(storage.load(saved).document.specs) == ["em"]


def test_an_edited_table_says_so_and_no_drag_edits_it_unasked(app):
    for topic, mode in (("least-squares", "Polynomials"), ("cross-entropy", "One input")):
        app.go(topic).choose("Mode", mode)
        app.use(OTHER)
        app.choose("Mode", mode)
        table, points = app.model.table, app.page.canvas.points
        path = (points.x[0], points.y[0]), (points.x[0] + 1, points.y[0])
        app.drag(app.page.canvas.plot, *path)
        assert app.model.table is table
        app.push("Move" if topic == "least-squares" else "Edit")
        app.drag(app.page.canvas.plot, *path)
        assert app.model.table.name.startswith(f"{table.name} (edited)")


def test_tab_goes_round_a_grids_typed_cells_and_never_to_a_delete_button(app):
    app.go("bayes").choose("Mode", "Any problem")
    grid, hypotheses = app.find("Hypotheses", Grid), app.model.spec.hypotheses
    app.click_cell(grid, 0, 0)
    visited = []
    while isinstance(QApplication.focusWidget(), QLineEdit):
        visited.append((grid.currentIndex().row(), grid.currentIndex().column()))
        app.press("Tab")
    assert visited == [(row, column) for row in range(3) for column in range(5)]
    assert grid.hasFocus()
    app.press("Return", 2)
    assert app.model.spec.hypotheses == hypotheses


def test_new_lets_go_of_the_table(app):
    table = edits.taken(OTHER, np.arange(OTHER.rows))
    arrays = [weakref.ref(column.values) for column in table.columns]
    app.go("em").use(table)
    app.do("data_panel")
    for topic in TOPICS:
        app.go(topic).model.choose_table("table:1")
        set_cell(app, str(len(topic)))
    del table
    app.do("new")
    app.flush()
    assert [array() for array in arrays] == [None] * len(arrays)


@posix
def test_ctrl_c_during_an_export_ends_it_cleanly(tmp_path):
    """The interrupt comes from within a paint, where an exception would crash Qt."""
    script = """
import os, signal, sys
from bayesgui.cli import main
from bayesgui.views.plots.points import Points
paint = Points.paint
Points.paint = lambda *given: os.kill(os.getpid(), signal.SIGINT) or paint(*given)
sys.exit(main(["export", "--topic", "em", "--steps", "-o", sys.argv[1]]))
"""
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "a.pdf"], capture_output=True)
    assert (done.returncode, done.stderr, [*tmp_path.iterdir()]) == (130, b"", [])


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("redirect", [">&-", ">/dev/full"])
@pytest.mark.parametrize("arguments", ["--help", "inspect t.csv", "inspect t.csv --json"])
def test_a_closed_or_full_output_gets_a_sentence(tmp_path, redirect, arguments):
    (tmp_path / "t.csv").write_text("x,y\n1,2\n3,5\n")
    line = f"{sys.executable} -m bayesgui {arguments} {redirect}"
    done = subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2 and done.stderr.count("\n") == 1
    assert done.stderr.startswith("The answer could not be written")


def test_a_command_replaces_its_own_output_and_nothing_else(app, command, saved):
    table, mine = saved.with_name("t.csv"), saved.with_name("mine.bayes")
    table.write_text("x,y\n1,2\n3,5\n4,4\n")
    lesson, disguised, locked = (saved.with_name(f"{n}.bayes") for n in ("lesson", "t", "locked"))
    document = Document()
    storage.save(Document(scenes=(document.scene_of("em"),)), "em", lesson, "command")
    (disguised.symlink_to if os.name == "posix" else disguised.hardlink_to)(table)
    for _ in range(2):
        assert command("em", table, "-k", 1, "--save", mine)[0] == 0
    locked.write_bytes(mine.read_bytes())
    locked.chmod(0o444)
    refusals = {lesson: "lesson", saved: "window", locked: "read-only", disguised: "own input"}
    for path, why in refusals.items():
        before = path.read_bytes()
        status, _, said = command("em", table, "-k", 1, "--save", path)
        assert (status, path.read_bytes()) == (2, before) and why in said and "--force" in said
        assert command("em", table, "-k", 1, "--save", path, "--force")[0] == 0
        assert storage.load(path).author == "command"


def test_results_are_of_the_finished_run_unless_the_step_is_asked_for(app, tmp_path):
    app.go("em").dialogs.path = tmp_path / "a.csv"
    app.window.exports.save_results("parameters")
    weights = read_table(app.dialogs.path).column("weight").values
    assert sorted(weights) == pytest.approx([0.355873, 0.644127], abs=1e-4)
    app.window.exports.save_results("parameters", at_step=True)
    start = read_table(app.dialogs.path)
    assert start.column("weight").values.tolist() == [0.5, 0.5]
    assert start.column("unfinished run, at").cell(0) == "Iteration 0 · the start"


def test_the_search_loads_its_winner(app):
    app.go("em").choose("Side view", "Choose by BIC")
    app.type("Up to k", "3")
    app.push("Find the groups")
    assert (app.model.spec.k, app.model.spec.covariance) == (3, "tied")
    assert app.result.run.log_likelihood == pytest.approx(-1126.316, abs=0.01)


def test_a_save_that_another_overtakes_replaces_nothing(app, saved):
    other = Driver()
    other.open(saved)
    set_cell(app, "2")
    with app.lagging("save"):
        app.do("save")
        set_cell(other, "1")
        other.do("save")
    other.close()
    assert cell_in(saved) == "1" and app.window.document.modified
    assert "during the save" in app.dialogs.told[0]


def test_browsing_and_cancelling_leave_the_history_as_it_was(app, saved):
    app.do("add_scene")
    set_cell(app, "77")
    app.do("save")
    app.window.lesson.go_to(0)
    app.do("undo")
    assert not app.window.document.modified
    app.dialogs.operate = lambda editor: False
    app.do("add_scene")
    assert app.window.document.history.redo_text == "Show scene"
