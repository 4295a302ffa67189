"""The window on a 1080p screen at 200%: its panels fold, and each comes back on a click."""

import pytest
from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QFont, QScreen
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QMenu, QPushButton

from bayesgui import catalogue
from bayesgui.documents.document import Document
from bayesgui.views import theme
from bayesgui.views.widgets.card import Overflow, settle_layouts
from bayesgui.views.widgets.grid import Grid
from bayesgui.views.widgets.modes import Modes
from tests.contract.cases import each_topic

SCREEN, WINDOW = QSize(960, 540), QSize(960, 505)


def on_screen(monkeypatch, size):
    for name in ("size", "availableSize"):
        monkeypatch.setattr(QScreen, name, lambda _: size)


@pytest.fixture
def small(app, monkeypatch):
    on_screen(monkeypatch, SCREEN)
    app.window.resize(WINDOW)
    app.settle()
    return app


def whole(widget):
    """Whether it is all in view."""
    settle_layouts()
    return widget.isVisible() and widget.visibleRegion().boundingRect() == widget.rect()


def assert_fits(app, *shown):
    """The window has not grown, and only the page may scroll, and only up and down."""
    settle_layouts()
    assert app.window.size() == WINDOW
    assert not app.tab.findChild(Overflow).horizontalScrollBar().maximum()
    assert whole(app.find("Panels")) and app.page.main.width() >= 480
    assert all(widget.isVisible() for widget in shown)


def side_is_out(app):
    return app.page.side.parentWidget().isVisible()


def scenes_of(topic):
    return catalogue.module("topics", f"{topic}.scenes").SCENES


def reveal(app, title):
    app.window.files.begin(Document(scenes=tuple(s for s in scenes_of("em") if s.title == title)))
    for key in ("PgDown", "H"):
        app.press(key)


@each_topic
def test_every_mode_fits_with_each_panel_in_turn(small, topic):
    app = small.go(topic)
    for mode in app.model.topic.modes:
        app.choose("Mode", mode.title)
        assert_fits(app, app.tab.controls)
        assert whole(app.page.main) and not side_is_out(app)
        plots = app.tab.plots()
        app.push("Details")
        assert_fits(app, *plots)
        assert side_is_out(app) and app.tab.plots() == plots  # the export offers the same ones
        app.push("Working")
        assert_fits(app)
        assert whole(app.tab.working)
        for name in ("Working", "Controls"):
            app.push(name)
    app.press("H")
    assert_fits(app)
    assert whole(app.tab.guesses)


@each_topic
def test_a_lesson_fits_beside_the_data(small, topic):
    small.window.files.begin(Document(scenes=scenes_of(topic)[1:2]))
    for _ in range(2):
        small.press("PgDown")
        assert_fits(small)
        assert whole(small.window.lesson_strip)
        assert not small.tab.pose.hidden or whole(small.tab.guesses)
        if small.model.table_in_use.columns:
            small.do("data_panel")
            assert_fits(small)
            assert whole(small.window.data_panel)
            small.do("data_panel")


@pytest.mark.parametrize("panel", ["Controls", "Details"])
def test_the_data_makes_way_for_a_panel_that_is_asked_for(small, panel):
    small.go("em").do("data_panel")
    assert not small.tab.controls.isVisible() and not side_is_out(small)
    small.push(panel)
    assert not small.window.data_panel.isVisible()
    assert small.tab.controls.isVisible() == (panel == "Controls") != side_is_out(small)
    assert small.find(panel, QPushButton).isChecked()


def test_a_folded_warning_is_announced(small):
    reveal(small, "Three means for three pairs")
    labels = small.find("Panels").findChildren(QLabel)
    assert [label.text() for label in labels] == ["2 warnings in Details"]
    small.press("C")
    assert small.tab.notices.isVisible() and not labels[0].text()


def test_nothing_folds_with_room_and_zoom_folds_as_a_small_window_does(app, monkeypatch):
    def all_out():
        settle_layouts()
        return app.tab.controls.isVisible() and side_is_out(app) and app.tab.working.isVisible()

    on_screen(monkeypatch, QSize(1280, 720))
    app.go("em")
    assert all_out()
    app.window.presenting.set_zoom(1.5)
    app.flush()
    assert theme.zoom() == 1.5 and app.window.size() == QSize(1280, 720)
    assert whole(app.page.main) and whole(app.find("Panels")) and not side_is_out(app)
    status = app.window.status
    assert whole(status.summary) and status.summary.height() >= status.fontMetrics().height()
    app.do("normal")
    app.flush()
    assert all_out()
    with pytest.raises(LookupError):
        app.find("Panels")


@pytest.mark.parametrize(
    "action",
    ["open", "figure", "generate", "derive", "edit_lesson", "homework", "practise", "help"],
)
def test_a_dialog_fits_the_screen_with_its_title_bar(small, action, tmp_path):
    seen = []

    def measure(dialog):
        settle_layouts()
        seen.append(dialog.size().expandedTo(dialog.minimumSizeHint()))

    small.dialogs.operate, small.dialogs.path = measure, tmp_path / "table.csv"
    small.dialogs.path.write_text("a,b\n1,2\n3,5\n")
    small.window.files.begin(Document(scenes=scenes_of("em")[:1]))
    small.go("em").do(action)
    for dialog in filter(QDialog.isVisible, small.window.findChildren(QDialog)):
        measure(dialog)
    (size,) = seen
    assert QRect(0, 0, *WINDOW.toTuple()).contains(QRect(0, 0, *size.toTuple()))


@each_topic
def test_the_modes_take_at_most_two_lines(app, topic):
    assert len({each.y() for each in app.go(topic).find("Mode", Modes).buttons.values()}) <= 2


def test_the_desktops_own_fonts_are_not_used(app, monkeypatch):
    """As on GNOME, where each change of style sheet brings them back."""
    restyle = QApplication.setStyleSheet

    def with_desktop_fonts(application, sheet):
        for kind in ("QLabel", "QPushButton", "QMenu"):
            application.setFont(QFont("Serif", 9), kind)
        restyle(application, sheet)

    monkeypatch.setattr(QApplication, "setStyleSheet", with_desktop_fonts)
    on_screen(monkeypatch, QSize(1920, 1080))
    presenting = app.window.presenting
    for change in (lambda: presenting.set_zoom(1.3), presenting.switch_theme):
        change()
        app.flush()
        menu = app.window.menuBar().findChild(QMenu)
        for widget in (menu, app.find("Practice"), app.window.status.summary, app.page.main.hint):
            assert (widget.font().family(), widget.font().pixelSize()) == ("Inter", 17)


def test_a_scene_shows_all_three_of_its_components(app):
    reveal(app, "Three means for three pairs")
    assert whole(app.page.table.viewport()) and not app.page.table.verticalScrollBar().maximum()


def test_print_counts_the_rows_that_it_was_never_handed(app):
    app.go("em").choose("Mode", "Some labels")
    app.press("H")
    rows = app.find("The data", Grid)
    rows.drop_controls()
    printed = rows.viewport().height() // rows.rowHeight(0) - 1
    assert rows.left_out == f"{600 - printed} rows"


def test_the_buttons_can_be_worked_from_the_keyboard(small):
    small.go("em")
    for _ in range(60):
        small.press("Tab")
        if QApplication.focusWidget() is small.find("Working"):
            break
    small.press("Space")
    assert small.tab.working.isVisible()
