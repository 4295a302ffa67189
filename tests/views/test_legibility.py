"""What must be read whole at 1280x720 and on a small screen."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu

from bayesgui.data.samples import samples
from bayesgui.data.table import Table, categories, numbers
from bayesgui.views.plots.labels import Legend
from bayesgui.views.tabs.mdl import diagram
from bayesgui.views.text import face
from bayesgui.views.widgets.card import settle_layouts
from bayesgui.views.widgets.checklist import Checklist


def whole(widget):
    settle_layouts()
    return widget.isVisible() and widget.visibleRegion().boundingRect() == widget.rect()


@pytest.mark.parametrize("number", ["97032", "−0.14772", "1,250.5", "1.5e-07", "12%"])
def test_a_number_is_shown_whole_or_not_at_all(app, number):
    shown = {face(12).elided(f"x ≤ {number} or so", room) for room in range(120)}
    assert {"x ≤ …", f"x ≤ {number} or so"} <= shown
    assert all(number in text or "x ≤ ".startswith(text.rstrip("…")) for text in shown)


def pay_bands(leaves):
    """A table whose best tree has a leaf for each band of salary."""
    band = np.repeat(np.arange(leaves), 60)
    salary = 90_000 + 1_000 * band + np.tile(np.arange(60), leaves)
    ranks = [f"Prof {'ABCDEFGHIJKLMNOPQRST'[each]}" for each in band]
    return Table("pay", (numbers("salary", salary), categories("rank", ranks, "label")))


@pytest.mark.parametrize("leaves", [6, 10, 15, 20])
def test_a_tree_is_written_whole_and_each_box_can_be_clicked(app, monkeypatch, leaves):
    app.go("mdl").use(pay_bands(leaves))
    boxes, plot = app.result.boxes, app.page.plot
    assert app.result.model.root.leaves == leaves
    written = set()
    monkeypatch.setattr(QPainter, "drawText", lambda *arguments: written.add(arguments[-1]))
    plot.grab()
    assert {text for box in boxes[1:] for text in (box.answer, box.text)} <= written
    if leaves <= 10:
        assert {box.detail for box in boxes if box.symbol} <= written

    view = plot.view()
    areas = [app.page.diagram.area(view, box) for box in boxes]
    assert all(map(view.rect.contains, areas))
    assert not any(one.intersects(other) for one, other in combinations(areas, 2))
    for box, area in zip(boxes, areas, strict=True):
        assert app.page.diagram.hover(view, area.center()).text.endswith(box.detail)
    app.click(plot, view.data(diagram.button(areas[-1])))
    assert app.result.model.root.leaves == leaves + 1


def test_the_bic_plot_and_the_components_share_the_side(app):
    rng = np.random.default_rng(0)
    rows = np.repeat(12 * np.eye(5), 30, axis=0) + rng.normal(size=(150, 5))
    columns = [numbers(f"x{index}", column) for index, column in enumerate(rows.T)]
    app.window.resize(1260, 686)  # within a title bar and borders
    app.go("em").use(Table("five", (*columns, categories("note", ["a", "b"] * 75))))
    app.push("Find the groups")
    settle_layouts()
    plot, table = app.page.side_card.plot, app.page.table
    assert app.model.spec.k == 5
    assert table.rowViewportPosition(5) + table.rowHeight(5) <= table.viewport().height()
    assert not any(isinstance(layer, Legend) for layer in plot.layers)
    for k in ("5", "26"):
        app.type("Components", k)
        assert all(
            map(whole, (plot.viewport(), table.viewport(), app.tab.notices, app.tab.working))
        )
        assert plot.view().rect.height() >= 85


def test_the_topics_names_come_before_the_buttons_beside_them(app):
    window = app.window
    bar, invitation, practise = window.tabs.bar, window.invitation, app.find("Practice")
    for width, beside in ((960, [practise]), (850, []), (1280, [invitation, practise])):
        window.resize(width, 540)
        app.settle()
        assert whole(invitation) and whole(practise)
        assert [each for each in (invitation, practise) if each.parent() is window.tabs] == beside
        assert bar.width() >= bar.sizeHint().width()
    app.push("Dismiss")
    window.resize(960, 540)
    app.settle()
    assert not invitation.isVisible()


def test_every_sample_is_in_a_short_menu(app):
    menu = QMenu(app.window)
    app.window.tables.fill_samples(menu)
    shelves = menu.findChildren(QMenu)
    names = [action.text().split("\t")[0] for shelf in shelves for action in shelf.actions()]
    assert sorted(names) == sorted(sample.name for sample in samples().values())
    for each in (menu, *shelves):
        assert QRect(0, 0, 640, 360).contains(QRect(0, 0, *each.sizeHint().toTuple()))


def test_a_handful_of_columns_is_one_whole_list(app):
    rng = np.random.default_rng(0)
    columns = [numbers(f"x{index}", rng.normal(size=30)) for index in range(7)]
    app.go("em").use(Table("eight", (*columns, numbers("year", [2007, 2008, 2009] * 10))))
    app.push("Columns")
    (shown,) = filter(Checklist.isVisible, app.tab.findChildren(Checklist))
    assert whole(shown) and shown.count() == 8 and not shown.verticalScrollBar().maximum()
    app.push("Read as categories")
    assert app.find("Columns to read as categories").item(0).text() == "year"
