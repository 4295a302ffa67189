"""Terms explain themselves wherever they are written, modes are in view, and blurbs keep true."""

import re

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from bayesgui import catalogue, glossary
from bayesgui.views.widgets.prose import Prose


@pytest.fixture
def rest(monkeypatch):
    """Rests the pointer on a widget, and returns the tooltip."""

    def rest(widget, x, y):
        shown = []
        monkeypatch.setattr(QToolTip, "showText", lambda _, text, *__: shown.append(text))
        at = QPoint(round(x), round(y))
        QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, at, widget.mapToGlobal(at)))
        return "".join(shown)

    return rest


def names(text, section=""):
    return [use.term.name for use in glossary.uses(text, section)]


def test_every_form_finds_its_own_term():
    for term in glossary.terms():
        for form in term.forms:
            assert names(f"So, {form}.", term.section) == [term.name]
    assert set(catalogue.TITLES.values()) <= {term.section for term in glossary.terms()}


def test_the_terms_that_the_lecture_defines_are_in_the_glossary():
    everyday = {"data", "example", "label", "noise", "cost", "message", "model", "code", "class"}
    everyday |= {"factor", "mean", "weight", "bound", "data given the model"}
    for scene in catalogue.lecture():
        for bold in (" ".join(each.split()) for each in scene.note.split("**")[1::2]):
            if re.fullmatch(r"[\w' -]+", bold) and len(bold.split()) < 5 and bold not in everyday:
                assert names(bold, catalogue.TITLES[scene.topic]), bold


def test_terms_are_whole_words_and_the_longest():
    assert names("Priors on the map, a priority, Log-odds and MAP") == ["prior", "log-odds", "MAP"]
    assert names("S and G", "Naive Bayes") == []
    assert names("S, Find-S and G", "Version space") == ["S", "Find-S", "G"]


def test_labels_tables_and_plots_explain_the_term_under_the_pointer(app, rest):
    title = app.go("bayes").page.prior_plot.parent().title  # "Posterior against prior"
    width, y = title.fontMetrics().horizontalAdvance, title.height() / 2
    assert "after the data" in rest(title, 20, y)
    assert rest(title, width("Posterior aga"), y) == ""
    assert "before the data" in rest(title, width("Posterior against pr"), y)
    assert "before the data" in rest(app.page.stages.viewport(), 15, 10)
    heading = app.page.stages.cells.headerData(2, Qt.Orientation.Horizontal, Qt.ToolTipRole)
    assert "fair toss" in heading
    plot = app.page.prior_plot
    x = plot.view().rect.center().x()
    assert "before the data" in rest(plot.viewport(), x, plot.height() - 8)
    assert rest(plot.viewport(), x, 10) == ""


def test_wrapped_text_and_the_help_explain_their_terms(app, rest):
    text = app.go("bayes").tab.working.text
    tips = {rest(text, x, y) for x in range(0, text.width(), 8) for y in (8, 24, 40)}
    assert {"MAP", "ML"} <= {tip.split("<b>")[1].split("<")[0] for tip in tips if tip}
    app.do("glossary")
    pages = [page for page in app.window.findChildren(Prose) if page.isVisible()]
    written = " ".join(page.toPlainText() for page in pages)
    assert all(term.meaning in written for term in glossary.terms())
    assert "divided by the evidence" in rest(pages[0].viewport(), 20, 10)
    pages[0].window().close()


def test_a_blurb_lasts_as_long_as_its_problem(app):
    app.go("version-space").choose("Mode", "The number game")
    assert all(each.isVisible() for each in app.find("Mode").buttons.values())
    title = next(p.title for p in app.model.topic.presets if p.spec.mode == "numbers")
    app.choose("Try this", title)
    app.do("forward")
    assert app.tab.presets.currentText() == title
    app.type("Numbers", "3 9")
    assert app.tab.presets.currentText() == ""
    app.do("undo")
    assert app.tab.presets.currentText() == title
