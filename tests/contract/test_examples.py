"""What every example owes the user. A window is slow to open, so one serves for all the checks."""

import csv
import warnings
import weakref
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QComboBox,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QScrollBar,
)

from bayesgui.data import edits
from bayesgui.views import typesetting
from bayesgui.views.plots.handles import Handles
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Grid
from tests.contract.cases import each_example
from tests.contract.tables import AWKWARD, OTHER
from tests.driver import pixels


@pytest.fixture
def first_tab(topic, preset):
    """Each opening example is turned to from a first launch."""
    return topic if preset else None


@each_example
def test_it_keeps_every_promise(app, topic, preset, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # where the checks write their files
    document = app.go(topic, preset).window.document
    example = document.state
    assert_draws_fits_and_explains_itself(app)
    for check in (
        a_displaced_result_is_freed_without_the_collector,
        it_draws_fits_and_explains_itself_at_both_ends,
        results_export_as_tables,
        an_exported_table_holds_the_reports_numbers,
        renaming_columns_or_editing_rows_keeps_the_result,
        awkward_tables_get_an_answer_or_a_sentence,
        every_control_can_be_used_and_undone_exactly,
        a_document_reopens_as_it_was,
        a_drag_goes_on_while_its_own_solves_lag,
        a_gesture_behind_a_newer_edit_changes_nothing,
        a_gesture_behind_a_newer_table_changes_nothing,
    ):
        if document.state is not example:
            document.commit("Start again", example)
        app.settle()
        app.dialogs.path = None
        check(app)
        assert not app.errors, check.__name__


def a_displaced_result_is_freed_without_the_collector(app):
    """In a cycle, every edit of a large table would keep its arrays until the next collection."""
    shown = weakref.ref(app.result)
    for step in range(1, 4):
        app.model.change("Step", step=(app.model.spec.step + step) % 1000)
        app.settle()
    assert shown() is None


def it_draws_fits_and_explains_itself_at_both_ends(app):
    for action in ("finish", "back", "reset", "forward"):
        app.do(action)
        assert_draws_fits_and_explains_itself(app)


def results_export_as_tables(app):
    for name in app.result.report.exports:
        for at_step in (False, True):
            app.dialogs.path = Path(f"{name} {at_step}.csv")
            app.window.exports.save_results(name, at_step)
            assert len(app.dialogs.path.read_text("utf-8-sig").splitlines()) > 1
    assert not app.dialogs.told


def an_exported_table_holds_the_reports_numbers(app):
    app.do("finish")
    for name, listing in app.result.report.exports.items():
        app.dialogs.path = Path("a.csv")
        app.window.exports.save_results(name)
        head, *rows = csv.reader(app.dialogs.path.read_text("utf-8-sig").splitlines())
        made = listing.make()
        assert len(head) == len(made.columns) and len(rows) == made.rows
        for place, column in enumerate(made.columns):
            if column.kind == "number":
                cells = [float(row[place] or "nan") for row in rows]
                finite = np.where(np.isfinite(column.values), column.values, np.nan)
                np.testing.assert_array_equal(cells, finite)


def renaming_columns_or_editing_rows_keeps_the_result(app):
    for place, column in enumerate(app.model.table.columns):
        app.model.edit_table(
            "Rename", lambda t, c=column, i=place: edits.renamed(t, c.key, f"new {i}")
        )
        assert app.result is not None, app.model.problem
    if app.model.table.rows:
        app.model.edit_table("Add", lambda t: edits.with_rows(t, 1, {}))
        app.model.edit_table("Delete", lambda t: edits.taken(t, np.arange(t.rows // 2)))
        app.settle()
    assert app.result is not None or app.model.problem.endswith(".")


def awkward_tables_get_an_answer_or_a_sentence(app):
    for name, table in new_to(app.model.topic, app.model.spec).items():
        with warnings.catch_warnings(action="error", category=RuntimeWarning):
            app.use(table)
            assert not app.errors, name
            if app.result is None:
                assert app.model.problem.endswith(".") and app.tab.problem.isVisible(), name
            else:
                app.do("finish")
                assert not app.errors, name
                said = " ".join([app.result.working.text, *app.result.working.formula])
                assert "nan" not in said.split(), name
                assert not any(
                    "<b>" in part or "<img" in part for part in app.result.working.formula
                )
                assert (app.window.width(), app.window.height()) == (1280, 720), name
        while app.window.document.state.own_tables():
            app.window.document.undo()


def every_control_can_be_used_and_undone_exactly(app):
    history, state, seen = app.window.document.history, app.window.document.state, app.view()
    start, used = history.place, set()

    def unused():
        kinds = (QAbstractButton, QComboBox, QLineEdit, QAbstractSlider)
        found = (widget for kind in kinds for widget in app.tab.controls.findChildren(kind))
        return next((w for w in found if w.isVisible() and w.isEnabled() and w not in used), None)

    def paint_and_undo():
        if app.window.document.state is not state:
            app.settle()
            app.window.document.go_to(start)

    while widget := unused():
        used.add(widget)
        if isinstance(widget, QScrollBar):
            continue
        assert widget.accessibleName() or widget.text()
        if isinstance(widget, QAbstractButton):
            widget.click()
            app.settle()
        elif isinstance(widget, QComboBox):
            for index in range(min(widget.count(), 5)):
                widget.activated.emit(index)
                paint_and_undo()
        elif isinstance(widget, QLineEdit):
            for text in ("nonsense", "0", "1", "-1e400"):
                widget.setText(text)
                widget.editingFinished.emit()
                paint_and_undo()
        else:
            for value in (widget.minimum(), widget.maximum()):
                widget.setValue(value)
                app.settle()
        assert not app.errors, widget.accessibleName() or widget.text()
        app.window.document.go_to(start)
    app.do("forward")
    app.window.document.go_to(start)
    assert app.window.document.state is state
    assert app.view() == seen


def a_document_reopens_as_it_was(app):
    app.press("Right", 3)
    topic, spec, seen = app.window.tabs.name, app.model.spec, app.view()
    app.dialogs.path = Path("work.bayes").absolute()
    app.do("save")
    app.model.change("Not saved", preset="other")
    app.do("open")
    assert (app.window.tabs.name, app.model.spec) == (topic, spec)
    assert app.view() == seen
    assert not app.window.document.modified


def a_drag_goes_on_while_its_own_solves_lag(app):
    document = app.window.document
    start = document.history.place
    for plot in app.tab.plots():
        handles = [h for h in plot.layers if isinstance(h, Handles) and h.visible and len(h.places)]
        for at in [layer.places[-1] for layer in handles]:
            view = plot.view()
            path = [
                (np.interp(t, (0, 1), view.x), np.interp(t, (0, 1), view.y)) for t in (0.3, 0.6)
            ]
            app.drag(plot, at, *path)
            settled = app.model.spec
            document.go_to(start)
            with app.lagging():
                app.drag(plot, at, *path)
            assert close(app.model.spec, settled)
            assert document.history.place <= start + 1
            document.go_to(start)
            app.settle()


def a_gesture_behind_a_newer_edit_changes_nothing(app):
    with app.lagging():
        app.model.change("A newer edit", preset="newer")
        assert_gestures_change_nothing(app)
    assert app.model.up_to_date


def a_gesture_behind_a_newer_table_changes_nothing(app):
    with app.lagging():
        app.use(OTHER)
        assert_gestures_change_nothing(app)
    assert app.model.up_to_date


def assert_draws_fits_and_explains_itself(app):
    assert app.result is not None, app.model.problem
    assert_fits(app)
    working = app.result.working
    assert working.title and working.text
    assert "handout" not in f"{working} {app.result.notices}"  # few classes have it
    for part in working.formula:
        assert not typesetting.outline(part).path.isEmpty()
    plot = app.tab.plots()[0]
    area = plot.view().rect.toRect().adjusted(2, 2, -2, -2)
    drawn = pixels(plot.grab(area).toImage())
    assert np.count_nonzero(drawn != 0xFFFFFFFF) > 200


def assert_fits(app):
    window = app.window
    assert (window.width(), window.height()) == (1280, 720) and app.tab.working_fits
    for area in app.tab.findChildren(QAbstractScrollArea):
        if area.isVisible():
            assert not area.horizontalScrollBar().isVisible(), area.accessibleName()
            if isinstance(area, QScrollArea):
                assert area.widget().width() <= area.viewport().width()
    for button in app.tab.findChildren(QPushButton):
        if button.isVisible():
            assert button.fontMetrics().horizontalAdvance(button.text()) + 4 <= button.width(), (
                button.text()
            )
    for card in app.tab.findChildren(Card):
        if card.title.isVisible():
            title = card.title
            assert title.fontMetrics().horizontalAdvance(title.text()) <= title.width() + 1, (
                title.text()
            )


def assert_gestures_change_nothing(app):
    state = app.window.document.state
    for plot in app.tab.plots():
        view = plot.view()
        middle = sum(view.x) / 2, sum(view.y) / 2
        for at in [*(at for layer in plot.layers for at in getattr(layer, "places", ())), middle]:
            app.drag(plot, at, middle)
            app.click(plot, at)
    for grid in app.page.findChildren(Grid):
        for column in range(len(grid.cells.headers) if grid.isVisible() and grid.cells.rows else 0):
            app.click_cell(grid, 0, column)
            if editor := grid.indexWidget(grid.model().index(0, column)):
                app.enter(editor, "0.25")
    assert app.window.document.state is state


def new_to(topic, spec):
    """The awkward tables, but for those on which an earlier example becomes the very same spec."""
    examples = [topic.opening, *(preset.applied() for preset in topic.presets)]
    earlier = examples[: examples.index(spec)]
    return {
        name: table
        for name, table in AWKWARD.items()
        if topic.with_table(spec, "", table)
        not in [topic.with_table(e, "", table) for e in earlier]
    }


def close(one, other):
    """Equal but for rounding, which may differ with the result that a drag builds on."""
    if hasattr(one, "__struct_fields__"):
        return all(close(getattr(one, f), getattr(other, f)) for f in one.__struct_fields__)
    if isinstance(one, tuple):
        return len(one) == len(other) and all(map(close, one, other))
    return one == (pytest.approx(other) if isinstance(one, float) else other)
