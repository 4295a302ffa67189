"""The lecture's plots show what its notes speak of, and no more than its questions give."""

import pytest
from msgspec.structs import replace

from bayesgui.views.widgets.card import Scroller
from tests.driver import pixels


def at(app, title, beat=0):
    app.do("lecture")
    lesson = app.window.lesson
    lesson.go_to([scene.title for scene in lesson.scenes].index(title))
    app.press("PgDown", beat)
    return app


def test_the_icon_array_asks_with_nothing_but_the_prior(app):
    at(app, "A positive test").settle()
    before = pixels(app.page.plot)
    app.model.edit("Change", lambda spec: replace(spec, sensitivity=0.5, false_alarm=0.4))
    app.settle()
    assert app.tab.pose.hidden and (pixels(app.page.plot) == before).all()


def test_a_guess_can_be_typed_without_a_click(app):
    at(app, "A positive test").settle()
    for key in ("8", "0", "Return", "PgDown"):
        app.press(key)
    assert app.tab.guesses.verdict.text() == "Your guess: 80   ·   The answer: 20.9%"


@pytest.mark.parametrize("day", [1, 2])
def test_s_and_g_are_named_however_deep_the_lattice(app, day):
    page = at(app, "Four days of sport", day).page
    first, *_, last = (text for *_, text in page.lattice.boxes(page.boundaries.view()))
    assert first.startswith("S:  Sunny, Warm") and last == "G:  ?, ?, ?, ?, ?, ?"


def test_the_gap_under_the_log_likelihood_can_be_seen(app):
    at(app, "Why EM always climbs", 1)
    view = app.find("Log-likelihood", type(app.tab.plots()[0])).view()
    top, bound = app.result.run.log_likelihoods[3], app.result.bounds[6]
    assert view.point(3, bound).y() - view.point(3, top).y() > 15


@pytest.mark.parametrize(
    ("topic", "preset"),
    [("em", "The wrong covariance"), ("naive-bayes", "When mistakes differ in cost")],
)
def test_a_blurb_leaves_the_controls_room(app, topic, preset):
    app.go(topic, preset).settle()
    panel = next(s for s in app.tab.findChildren(Scroller) if s.isAncestorOf(app.tab.controls))
    assert not panel.verticalScrollBar().maximum()
