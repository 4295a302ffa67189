import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from bayesgui import catalogue
from bayesgui.exercises.kinds import kinds_of
from bayesgui.views import theme
from tests.driver import pixels
from tests.exercises.kinds import all_kinds

KINDS = all_kinds()


def practising(app, key, seed="test"):
    app.push("Practice")
    practice = app.window.practice
    practice.ask(KINDS[key], seed)
    app.settle()
    return practice, practice.attempt.problem


def said(practice):
    labels = [label.text() for label in practice.findChildren(QLabel) if label.isVisible()]
    return " ".join(labels)


def answer(app, part, text):
    practice = app.window.practice
    if part.choices:
        app.choose(part.name, text, practice)
    else:
        app.find(part.name, within=practice).clear()
        QTest.keyClicks(app.find(part.name, within=practice), text.replace("\u2212", "-"))


@pytest.mark.parametrize("topic", catalogue.TITLES)
def test_each_kind_is_answered_and_opens_live_in_its_tab(app, topic):
    app.go(topic)
    for kind in kinds_of(topic):
        practice, problem = practising(app, kind.key)
        assert "The answer is" not in said(practice)
        for part in problem.parts:
            answer(app, part, part.shown)
        app.push("Check", practice)
        assert said(practice).count("✓ Right.") == len(problem.parts)
        app.push("Open in its tab", practice)
        spec = app.result.spec
        assert not practice.isVisible() and not app.model.problem and not app.tab.pose.hidden
        assert (spec.mode, spec.problem[1:]) == (
            problem.scene.spec.mode,
            problem.scene.spec.problem[1:],
        )
        assert len(app.window.document.state.own_tables()) == (problem.scene.table is not None)
    assert not app.window.document.modified
    app.push("Practice")
    assert said(practice).count("1 of 1 solved") == len(kinds_of(topic))


def test_a_mistake_is_named_and_a_hint_gives_the_next_line(app):
    practice, problem = practising(app, "one-test")
    posterior, working = problem.parts[1], app.window.practice.answers
    answer(app, posterior, f"{100 * problem.givens['sensitivity']:g}%")
    app.push("Check", practice)
    assert "The conditional is reversed" in said(practice) and "0 of 1 solved" in said(practice)
    answer(app, posterior, "0.5")
    assert "reversed" not in said(practice)
    for count in (1, 2):
        app.push("Hint", practice)
        shown = app.find("The working", within=working).accessibleDescription()
        assert shown == "\n\n".join(problem.working[:count])
    app.push("Solution", practice)
    assert f"The answer is {posterior.shown}." in said(practice)
    assert "0 of 1 solved" in said(practice)
    app.push("Next question", practice)
    assert practice.attempt.problem is not problem and "The answer is" not in said(practice)


def test_progress_is_remembered_until_it_is_cleared(app):
    practice, problem = practising(app, "one-test")
    for part in problem.parts:
        answer(app, part, part.shown)
    app.push("Check", practice)
    app.window.practice = None  # as at the next launch
    practice.hide()
    app.push("Practice")
    practice = app.window.practice
    assert "1 of 1 solved" in said(practice) and practice.attempt.kind.key == "two-tests"
    app.push("Clear my progress…", practice)
    assert "solved" not in said(practice)


def test_practice_leaves_the_users_work_and_undo_brings_it_back(app):
    app.go("least-squares")
    app.choose("Mode", catalogue.topic("least-squares").modes[1].title)
    mine = app.window.document.state
    app.do("answers")
    practice, _ = practising(app, "ml-line")
    app.push("Solution", practice)
    assert app.window.document.state is mine
    app.push("Open in its tab", practice)
    assert app.model.table.name == "Exercise" and not app.tab.pose.hidden
    app.do("undo")
    assert app.window.document.state is mine


def test_the_plot_shows_the_data_in_the_theme_and_a_zoom_keeps_what_is_typed(app, qtbot):
    app.go("least-squares")
    practice, problem = practising(app, "ml-line")
    answer(app, problem.parts[0], "1,5")
    plot = app.find("Plot of the data", within=practice)
    qtbot.waitUntil(lambda: len(set(pixels(plot).ravel())) > 50)
    app.do("theme")
    qtbot.waitUntil(lambda: pixels(plot)[20, 20] & 0xFFFFFF == int(theme.DARK.card[1:], 16))
    theme.apply(theme.current(), 1.2)
    app.do("practise")
    assert app.window.practice is not practice and app.window.practice.answers.typed[0] == "1,5"


def test_a_half_answered_question_waits_while_others_are_looked_at(app):
    practice, problem = practising(app, "bits")
    answer(app, problem.parts[0], "3.5")
    practice.reject()
    app.push("Practice")
    assert practice.attempt.problem is problem
    for title in ("MDL", "Cross entropy"):
        app.choose("Topic", title, practice)
    assert practice.attempt.problem is problem and practice.answers.typed[0] == "3.5"
