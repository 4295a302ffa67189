"""What every topic owes the user. A topic joins this suite by being in the catalogue."""

import dataclasses
import warnings
import weakref

import numpy as np
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QScrollBar,
    QSlider,
)

from bayesgui import caches, catalogue
from bayesgui.data import edits
from bayesgui.documents.document import Document
from bayesgui.protocol.topic import checked
from bayesgui.views import typesetting
from bayesgui.views.widgets.card import Card
from tests.contract.cases import TOPICS, each_example, each_topic
from tests.contract.tables import AWKWARD
from tests.driver import pixels


def assert_fits(app):
    window = app.window
    assert (window.width(), window.height()) == (1280, 720)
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


def fingerprint(value, seen=None):
    """Every number and text that a result holds, however deep."""
    seen = set() if seen is None else seen
    if isinstance(value, np.ndarray):
        return value.tobytes() if value.dtype != object else repr(value)
    if isinstance(value, list | tuple):
        return [fingerprint(each, seen) for each in value]
    if dataclasses.is_dataclass(value) and not isinstance(value, type) and id(value) not in seen:
        seen.add(id(value))
        return [fingerprint(getattr(value, f.name), seen) for f in dataclasses.fields(value)]
    return repr(value) if isinstance(value, str | int | float) else None


def view_of(app):
    """Everything the user can see of the result."""
    app.tab.setFocus()
    app.settle()
    return (
        app.result.working,
        app.result.notices,
        [pixels(plot).tobytes() for plot in app.tab.plots()],
    )


@each_example
def test_it_draws_fits_and_explains_itself_at_both_ends(app, topic, preset):
    app.go(topic, preset)
    for action in (None, "finish", "back", "reset", "forward"):
        if action:
            app.do(action)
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


@each_example
def test_solving_is_pure_and_specs_are_storable(topic, preset):
    found = catalogue.topic(topic)
    spec = next((p.applied() for p in found.presets if p.title == preset), found.opening)
    assert checked(spec) == spec
    table = Document().table(spec.table)
    runs = []
    for _ in range(2):
        caches.clear()
        runs.append([found.solve(spec, table), found.finished(spec, table)])
    assert runs[0][0].spec == spec
    assert fingerprint(runs[0]) == fingerprint(runs[1])


@each_example
def test_awkward_tables_get_an_answer_or_a_sentence(app, topic, preset):
    app.go(topic, preset)
    for name, table in AWKWARD.items():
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


@each_example
def test_renaming_columns_or_editing_rows_keeps_the_result(app, topic, preset):
    app.go(topic, preset)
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


@each_example
def test_every_control_can_be_used_and_undone_exactly(app, topic, preset):
    app.go(topic, preset)
    history, state, seen = app.window.document.history, app.window.document.state, view_of(app)
    start, used = history.place, set()

    def unused():
        kinds = (QAbstractButton, QComboBox, QLineEdit, QAbstractSlider)
        found = (widget for kind in kinds for widget in app.tab.controls.findChildren(kind))
        return next((w for w in found if w.isVisible() and w.isEnabled() and w not in used), None)

    while widget := unused():
        used.add(widget)
        if isinstance(widget, QScrollBar):
            continue
        assert widget.accessibleName() or widget.text()
        if isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, QComboBox):
            for index in range(min(widget.count(), 5)):
                widget.activated.emit(index)
                app.settle()
                app.window.document.go_to(start)
        elif isinstance(widget, QLineEdit):
            for text in ("nonsense", "0", "1", "-1e400"):
                widget.setText(text)
                widget.editingFinished.emit()
                app.settle()
                app.window.document.go_to(start)
        else:
            for value in (widget.minimum(), widget.maximum()):
                widget.setValue(value)
                app.settle()
        app.settle()
        assert not app.errors, widget.accessibleName() or widget.text()
        app.window.document.go_to(start)
    app.do("forward")
    app.window.document.go_to(start)
    assert app.window.document.state is state
    assert view_of(app) == seen


@each_example
def test_a_document_reopens_as_it_was(app, topic, preset, tmp_path):
    app.go(topic, preset)
    app.press("Right", 3)
    spec, seen = app.model.spec, view_of(app)
    app.dialogs.path = tmp_path / "work.bayes"
    app.do("save")
    app.do("new")
    app.go(TOPICS[TOPICS.index(topic) - 1])
    app.open(tmp_path / "work.bayes")
    assert (app.window.tabs.name, app.model.spec) == (topic, spec)
    assert view_of(app) == seen
    assert not app.window.document.modified


@each_topic
def test_tab_reaches_every_control_from_the_top(app, topic):
    app.go(topic)
    reached = []
    for _ in range(60):
        app.press("Tab")
        reached.append(QApplication.focusWidget())
    assert reached[0].parent().accessibleName() == "Mode"
    for kind in (QAbstractButton, QComboBox, QLineEdit, QSlider):
        for widget in app.tab.findChildren(kind):
            grouped = isinstance(widget, QAbstractButton) and widget.group()  # the arrows do these
            assert widget in reached or grouped or not (widget.isVisible() and widget.isEnabled())


@each_topic
def test_the_dark_theme_reaches_every_plot(app, topic):
    app.go(topic)
    light = view_of(app)
    app.do("theme")
    assert np.mean(pixels(app.window) & 0xFF < 0x60) > 0.5
    assert not any(np.mean(pixels(plot) == 0xFFFFFFFF) > 0.02 for plot in app.tab.plots())
    app.do("theme")
    assert view_of(app) == light


@each_example
def test_a_displaced_result_is_freed_without_the_collector(app, topic, preset):
    """In a cycle, every edit of a large table would keep its arrays until the next collection."""
    app.go(topic, preset)
    shown = weakref.ref(app.result)
    for step in range(1, 4):
        app.model.change("Step", step=(app.model.spec.step + step) % 1000)
        app.settle()
    assert shown() is None
