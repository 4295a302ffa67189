"""What every topic owes the user. A topic joins this suite by being in the catalogue."""

import dataclasses

import numpy as np
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QSlider,
)

from bayesgui import caches, catalogue
from bayesgui.documents.document import Document
from bayesgui.protocol.topic import checked
from tests.contract.cases import TOPICS, each_example, each_topic
from tests.driver import pixels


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


@each_topic
def test_a_document_reopens_on_its_tab(app, topic, tmp_path):
    app.go(topic)
    app.press("Right", 3)
    spec, seen = app.model.spec, app.view()
    app.dialogs.path = tmp_path / "work.bayes"
    app.do("save")
    app.do("new")
    app.go(TOPICS[TOPICS.index(topic) - 1])
    app.open(tmp_path / "work.bayes")
    assert (app.window.tabs.name, app.model.spec) == (topic, spec)
    assert app.view() == seen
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
    light = app.view()
    app.do("theme")
    assert np.mean(pixels(app.window) & 0xFF < 0x60) > 0.5
    assert not any(np.mean(pixels(plot) == 0xFFFFFFFF) > 0.02 for plot in app.tab.plots())
    app.do("theme")
    assert app.view() == light
