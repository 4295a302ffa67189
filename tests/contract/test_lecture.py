"""The built-in lesson and the help pages say what the tabs show."""

import re

import pytest

from bayesgui import catalogue
from bayesgui.documents.document import Document
from bayesgui.protocol import placeholders
from bayesgui.protocol.topic import checked
from bayesgui.resources import resource
from bayesgui.views.ancestors import enclosing
from bayesgui.views.widgets.card import Scroller
from bayesgui.views.widgets.prose import Prose
from tests.contract.cases import each_topic

GESTURE = re.compile(
    r"\b(drag|click|press|type|(un)?tick|switch|choose \S+ under)\b", re.IGNORECASE
)


@each_topic
@pytest.mark.parametrize("first_tab", [None])  # the lesson must turn to the tab itself
def test_each_scene_fits_the_window_and_takes_its_numbers_from_the_reports(app, topic):
    scenes = catalogue.module("topics", f"{topic}.scenes").SCENES
    app.window.files.begin(Document(scenes=scenes))
    assert scenes[0].beats[0].pose.board and not scenes[0].asks
    for scene in scenes:
        assert not scene.asks or "Now break it" in scene.beats[-1].passages[0].text
        assert not scene.asks or scene.after, "it says what should be seen, and does not show it"
        assert not GESTURE.search(scene.in_print.note), scene.title
        assert not re.search(r"\*\*[−+]?\d", scene.note), "a figure is typed into the note"
        for beat in scene.beats:
            app.press("PgDown")
            assert (app.window.tabs.name, app.model.spec) == (topic, checked(beat.spec))
            for prose in filter(Prose.isVisible, app.window.findChildren(Prose)):
                assert not re.search(r"\$|\[\[|\*\*|…", prose.toPlainText()), scene.title
                assert not prose.verticalScrollBar().isVisible(), scene.title
            panel = enclosing(app.tab.controls, Scroller)
            assert not panel.verticalScrollBar().isVisible(), scene.title
            assert app.window.size().toTuple() == (1280, 720) and app.tab.working_fits, scene.title
            if scene.guess and beat.pose.judged:
                assert "[[" not in placeholders.filled(scene.guess.answer, app.result.report)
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
