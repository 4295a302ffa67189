"""Where height is short, what is being talked about or worked with stays in sight."""

from PySide6.QtWidgets import QAbstractButton, QComboBox

from bayesgui.documents.document import Document
from bayesgui.views.widgets.board import Board
from bayesgui.views.widgets.card import Overflow, settle_layouts
from bayesgui.views.widgets.grid import Grid
from tests.shell.test_small_screens import WINDOW, scenes_of, whole


def show(app, topic, title, beat):
    app.window.files.begin(Document(scenes=tuple(s for s in scenes_of(topic) if s.title == title)))
    app.press("PgDown", 1 + beat)


def scrolls(area):
    settle_layouts()
    return bool(area.verticalScrollBar().maximum() or area.horizontalScrollBar().maximum())


def test_the_transport_stays_in_sight_whatever_must_scroll(app):
    app.window.resize(WINDOW)
    show(app, "version-space", "Four days of sport", 0)
    pages, transport = app.tab.findChild(Overflow), app.tab.transport
    for _ in range(2):
        assert not scrolls(pages) and not scrolls(app.page.examples) and whole(transport)
        app.press("PgDown")
    app.push("Working")
    assert scrolls(pages) and whole(transport) and transport.height() > 20
    app.push("Working")
    assert not scrolls(pages) and whole(transport) and app.page.main.isAncestorOf(transport)


def test_side_cards_scroll_without_the_main_one(app):
    app.window.resize(WINDOW)
    app.go("naive-bayes")
    for panel in ("Details", "Working"):
        app.push(panel)
    assert scrolls(app.page.findChild(Overflow)) and whole(app.page.main)
    app.push("Controls")
    assert app.page.main.width() == app.page.width()


def test_a_board_takes_the_largest_type_that_fits(app):
    show(app, "bayes", "Learning from evidence", 0)
    board = app.find("Board", Board)
    assert not scrolls(board) and board.document().defaultFont().pixelSize() == 16
    app.window.resize(WINDOW)
    app.settle()
    assert not scrolls(board) and app.tab.transport.slider.width() > 80


def test_the_counts_in_use_come_first_when_not_all_fit(app):
    show(app, "naive-bayes", "Do we play today?", 1)
    counts = app.find("Counts", Grid)
    used = ["Outlook: Sunny", "Temperature: Cool", "Humidity: High", "Wind: Strong"]
    assert scrolls(counts) and [row[0] for row in counts.texts(5)[2:]] == used
    app.click_cell(counts, 4, 0)
    assert (app.model.selection + 1).tolist() == [2, 6, 7, 11, 12, 14]


def test_rows_close_up_only_if_that_saves_scrolling(qtbot):
    grid = Grid("Rows")
    qtbot.addWidget(grid)
    grid.resize(300, 140)
    grid.show()
    for rows, pitch, scrolled in ((5, 23, False), (6, 20, False), (7, 23, True)):
        grid.set(["row"], [[str(row)] for row in range(rows)])
        assert (grid.rowHeight(0), scrolls(grid)) == (pitch, scrolled)


def test_em_opens_on_few_controls_and_lists_principal_components_as_an_axis(app):
    controls = app.go("em").tab.controls
    menus = [box.accessibleName() for box in controls.findChildren(QComboBox) if box.isVisible()]
    assert sorted(menus) == ["Covariance", "Show", "Table"]
    assert whole(app.find("Find the groups", QAbstractButton))
    app.choose("Table", "Iris")
    up = app.find("Up", QComboBox)
    names = app.find("Across", QComboBox).currentText(), up.currentText()
    app.choose("Up", "Principal components")
    assert app.model.spec.principal and not up.isVisible()
    app.choose("Across", names[1])
    assert not app.model.spec.principal and up.currentText() == names[0]
