import os
import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from bayesgui.models.runner import STOPPED
from bayesgui.notices import Notice
from bayesgui.protocol import palette
from bayesgui.shell import actions
from bayesgui.views import theme
from bayesgui.views.widgets.prose import Prose
from tests.data.cells import cells
from tests.driver import LEFT, PLAIN, Driver, pixels
from tests.shell.test_runner import endless


@pytest.fixture
def em(app):
    return app.go("em")


@pytest.fixture
def csv(tmp_path):
    path = tmp_path / ("R&D &lt;.csv" if sys.platform == "win32" else "R&D <b>.csv")
    path.write_text("Title\na;b;c\n1,5;2;x\n2,5;4;y\n3;-9;x\n7;1;y\n")
    return path


def test_one_enter_accepts_the_import(em, csv):
    def operate(dialog):
        assert cells(dialog.preview.cells.table)["a"] == [1.5, 2.5, 3, 7]
        assert "Skipped 1 line" in dialog.notes.text()
        dialog.activateWindow()
        em.settle()
        em.press("Return")
        return dialog.result()

    em.dialogs.operate = operate
    em.open(csv)
    assert (em.model.table.name, em.model.table.rows) == (csv.stem, 4)
    assert em.result is not None


def test_overrides_change_the_preview_and_the_table_alike(em, csv):
    def operate(dialog):
        em.type("Rows", "backwards", dialog)
        assert not dialog.accept_button.isEnabled() and "not a range" in dialog.notes.text()
        em.type("Rows", "2:5", dialog)
        em.type("Missing words", "-9", dialog)
        em.choose("Column", "a", dialog)
        em.choose("Kind", "Category", dialog)
        em.choose("Role", "Label", dialog)
        previewed.append(cells(dialog.preview.cells.table))
        return True

    previewed, em.dialogs.operate = [], operate
    em.open(csv)
    assert (
        [cells(em.model.table)]
        == previewed
        == [{"a": ["1,5", "2,5", "3"], "b": [2, 4, None], "c": ["x", "y", "x"]}]
    )
    assert em.model.table.label.name == "a"


def test_dropping_and_pasting(em, csv):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(csv))])
    em.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, LEFT, PLAIN))
    em.settle()
    QApplication.clipboard().setText("p\tq\n1\t2\n3\t5\n")
    em.press("Ctrl+V")
    assert cells(em.model.table) == {"p": [1, 3], "q": [2, 5]}
    assert len(em.model.own_tables()) == 2


def test_generating_a_table(em):
    def operate(dialog):
        em.choose("Shape", "Moons", dialog)
        em.find("Rows", QLineEdit, dialog).setText("1")
        dialog.accept()
        assert "from 2 to" in dialog.refusal.text()
        em.find("Rows", QLineEdit, dialog).setText("77")
        return True

    em.dialogs.operate = operate
    em.do("generate")
    assert (em.model.table.name, em.model.table.rows) == ("Moons", 77)


def test_a_crash_is_shown_and_the_work_survives(em):
    em.press("Right")
    em.model.run("Break", lambda *_: 1 / 0)
    em.settle()
    assert isinstance(em.errors.pop(), ZeroDivisionError)
    assert "Your work is intact" in em.dialogs.told[0]
    em.press("Right")
    assert em.result.spec.step == 2


def test_slow_work_shows_progress_and_can_be_cancelled(em, qtbot):
    topic, em.window.runner.synchronous = em.model.topic, False
    em.model.topic = replace(
        topic, modes=[replace(m, solve=lambda *_: endless()) for m in topic.modes]
    )
    em.tab.playback.forward()
    qtbot.waitUntil(em.window.status.cancel.isVisible)
    em.push("Cancel")
    assert em.model.problem == STOPPED and em.tab.problem.isVisible()
    em.model.topic = topic
    em.push("Try again")
    assert em.result.spec.step == 1


@pytest.mark.parametrize("action", ["new", "quit"])
def test_leaving_while_work_runs(em, action):
    started, em.window.runner.synchronous = threading.Event(), False
    em.press("Right")
    em.model.run("Slow", lambda *_: started.set() or endless())
    assert started.wait(10)
    em.do(action)
    assert not em.window.runner.busy()
    assert em.window.isVisible() == (action == "new")


def test_theme_tab_and_size_are_remembered(em):
    assert em.window.invitation.isVisible()
    em.press("Ctrl+D")
    em.window.close()
    again = Driver()
    assert (theme.current(), again.window.tabs.name) == (theme.DARK, "em")
    assert not again.window.invitation.isVisible()
    assert again.window.preferences.data("geometry").size() > 0
    again.close()


def contrast(one, other):
    def luminance(name):
        channels = np.array(list(bytes.fromhex(name[1:]))) / 255
        linear = np.where(
            channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4
        )
        return linear @ [0.2126, 0.7152, 0.0722] + 0.05

    return max(luminance(one), luminance(other)) / min(luminance(one), luminance(other))


@pytest.mark.parametrize("look", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_contrast(look):
    for ground in (look.card, look.window, look.wash):
        assert (
            min(
                contrast(text, ground) for text in (look.ink, look.muted, look.accent, look.warning)
            )
            >= 4.5
        )
    assert min(contrast(hue, look.card) for hue in (*palette.COLOURS, palette.NEUTRAL)) >= 3
    assert contrast("#FFFFFF", look.primary) >= 4.5


def test_presenting_enlarges_tucks_away_and_comes_back(em, monkeypatch):
    monkeypatch.setattr("bayesgui.shell.presenting._LEAST_ROOM", (500, 400))
    em.press("Right")
    em.press("F5")
    assert em.window.isFullScreen() and theme.zoom() > 1.2
    assert not em.tab.controls.isVisible() and not em.window.menuBar().isVisible()
    em.drag(em.page.canvas.plot, em.result.means[0], (3, 60))
    assert em.result.means[0] == pytest.approx((3, 60), rel=0.01)
    em.press("C")
    assert em.tab.controls.isVisible()
    em.press("Esc")
    assert not em.window.isFullScreen() and theme.zoom() == 1
    assert em.window.minimumWidth() <= 1280


def test_a_table_can_be_filled_in_from_the_keyboard(em):
    em.page.table.setFocus()
    em.page.table.setCurrentIndex(em.page.table.model().index(0, 2))
    for keys in ("2", "Return", "Down", "4", "Return"):
        em.press(keys)
    assert em.result.means[:, 0].tolist() == [2, 4]


def test_one_key_hides_the_answers(em):
    before = pixels(em.tab)
    em.press("H")
    assert not em.tab.working.formula.latex
    assert (
        em.window.childAt(em.page.table.mapTo(em.window, em.page.table.rect().center()))
        is not em.page.table.viewport()
    )
    em.press("H")
    assert np.array_equal(pixels(em.tab), before)


def test_notices_that_come_back_are_readable(em):
    for text in ("First. " * 20, "", "Second. " * 12):
        em.tab.notices.show_notices([Notice(text)] * bool(text))
        em.settle()
    assert np.count_nonzero(pixels(em.tab.notices) & 0xFF < 0xA0) > 500


def test_copying(em):
    clipboard = QApplication.clipboard()
    em.press("Ctrl+C")
    assert clipboard.image().width() == 1800
    em.press("Ctrl+L")
    assert clipboard.text() == " ".join(em.result.working.formula)
    em.page.table.copy()
    assert clipboard.text().splitlines()[1].split("\t")[:2] == ["1", "0.5000"]


def test_exports_from_the_window_run_in_the_background(em, tmp_path):
    def operate(dialog):
        em.find("Width in pixels", QLineEdit, dialog).setText("500")
        em.find("Height in pixels", QLineEdit, dialog).setText("300")
        return True

    em.window.runner.synchronous, em.dialogs.operate = False, operate
    for action, name in (("figure", "a.png"), ("animation", "a.gif")):
        em.dialogs.path = tmp_path / name
        em.do(action)
        assert Image.open(tmp_path / name).size == (500, 300)
    em.dialogs.path = tmp_path / "cancelled.pdf"
    em.window.commands["animation"].trigger()
    em.do("cancel")
    assert not em.dialogs.path.exists() and not em.dialogs.told


def test_no_key_has_two_jobs_and_all_are_on_the_sheet(app):
    entries = [
        entry
        for menu in actions.MENUS.values()
        for entry in menu
        if isinstance(entry, actions.Action)
    ]
    keys = [key.toString() for entry in entries for key in entry.sequences()]
    assert len(keys) == len(set(keys))
    app.do("shortcuts")
    pages = app.window.findChildren(Prose)
    text = " ".join(page.toPlainText() for page in pages)
    assert all(entry.sequences()[0].toString() in text for entry in entries if entry.keys)
    pages[0].window().close()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
@pytest.mark.parametrize(
    ("settings", "words"),
    [({}, "no display"), ({"QT_QPA_PLATFORM": "absent"}, "could not be opened")],
)
def test_without_a_display_there_is_a_sentence(settings, words):
    bare = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and not k.startswith("QT_")}
    done = subprocess.run(
        [sys.executable, "main.py"], env=bare | settings, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert words in done.stderr


def test_a_tab_out_of_sight_keeps_its_work_through_a_change_of_theme(app):
    app.go("em").press("Right", 3)
    spec = app.model.spec
    app.go("mdl").do("theme")
    assert theme.current() is theme.DARK
    assert app.go("em").result.spec == spec
