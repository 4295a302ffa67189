"""The built-in lesson and the help pages say what the tabs show."""

import re

from PySide6.QtWidgets import QLabel

from bayesgui import catalogue
from bayesgui.documents.document import Document
from bayesgui.protocol.topic import checked
from bayesgui.resources import resource
from bayesgui.views.widgets.grid import Grid
from bayesgui.views.widgets.prose import Prose
from tests.contract.cases import each_topic


def shown_text(tab):
    labels = [label.text() for label in tab.findChildren(QLabel) if label.isVisible()]
    grids = [grid.texts(200) for grid in tab.findChildren(Grid) if grid.isVisible()]
    return " ".join(
        [
            *labels,
            *(cell for rows in grids for row in rows for cell in row),
            tab.working.formula.latex,
        ]
    )


@each_topic
def test_each_scene_asks_then_answers_with_the_numbers_on_screen(app, topic):
    scenes = catalogue.module("topics", f"{topic}.scenes").SCENES
    app.window.files.begin(Document(scenes=scenes))
    for scene in scenes:
        app.press("PgDown", 2)
        assert (app.window.tabs.name, app.model.spec) == (topic, checked(scene.spec))
        assert scene.question and "Now break it" in scene.answer
        shown, figures = shown_text(app.tab), re.findall(r"\*\*(.+?)\*\*", scene.answer)
        assert figures, scene.title
        for figure in figures:
            assert re.search(rf"(?<![\d.]){re.escape(figure)}(?!\.?\d)", shown), figure
        note = app.window.lesson_strip.note
        assert "$" not in note.toPlainText()
        assert not note.verticalScrollBar().isVisible(), scene.title
        assert app.window.height() == 720, scene.title
    assert not app.window.document.modified


@each_topic
def test_help_fits_one_page_and_its_formulas_are_typeset(app, topic):
    app.go(topic)
    app.press("F1")
    pages = [page for page in app.window.findChildren(Prose) if page.isVisible()]
    text = " ".join(page.toPlainText() for page in pages)
    for heading in ("The idea", "Formulas", "Gestures", "Where the handout is wrong"):
        assert heading in text
    assert "$$" in resource(f"help/{topic}.md").read_text("utf-8")
    assert "$" not in text
    assert not any(page.verticalScrollBar().isVisible() for page in pages)
    pages[0].window().close()
