"""While a tab asks, every given is on show, and no answer is drawn, hovered or exported."""

import html
import re
from unittest.mock import patch

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from bayesgui import catalogue
from bayesgui.documents import notes, storage
from bayesgui.documents.document import Document
from bayesgui.shell.export import figures
from bayesgui.views.plots.rulers import Rulers
from bayesgui.views.widgets.grid import Grid
from tests.contract.cases import each_topic
from tests.driver import pixels

NUMBER = re.compile(r"\d[\d,]*\.\d{2,}|\d+\.\d+%|\d+/\d\d+|\d+/[2-9]|\d+ of \d+")


def figures_in(text):
    """The numbers that are too particular to be a tick or a count."""
    return set(NUMBER.findall(text))


def text_of(svg):
    return html.unescape(" ".join(re.findall(r"<text[^>]*>([^<]*)</text>", svg)))


def drawn(tab):
    return text_of(figures.svg(figures.of_part(tab, tab, "")).decode())


def secrets(result, asked):
    """The figures of the answers and their tables, less those that the problem itself states."""
    report, stated = result.report, [fact.text for fact in asked.report.givens]
    answers = [fact.text for fact in report.answers]
    for listing in report.tables:
        if listing.part in ("problem", "answer"):
            cells = str(listing.texts(listing.make(), 40))
            (stated if listing.part == "problem" else answers).append(cells)
    if result.dataset:
        columns = result.dataset.table.columns
        stated += [str(value) for column in columns for value in column.values[:200].tolist()]

    def value(figure):
        return float(figure.replace(",", "")) if re.fullmatch(r"[\d,.]+", figure) else figure

    known = {value(each) for each in re.findall(rf"{NUMBER.pattern}|\d+\.?\d*", " ".join(stated))}
    ticks = {n / 20 for n in range(21)}
    return {each for each in figures_in(" ".join(answers)) if value(each) not in known | ticks}


def tokens(text):
    return set(re.findall(r"\d[\d,./]*\d|\w+", text.casefold()))


def stated_by(asked):
    """The words and numbers of the problem, with its rows' numbers and all of a stated range."""
    report = asked.stated
    texts = [report.question, *(f"{fact.name} {fact.text}" for fact in report.givens)]
    for listing in (each for each in report.tables if each.part == "problem"):
        texts += [listing.title, str(listing.texts(listing.make(), 200))]
    ranges = re.findall(r"from (\d+) to (\d+)", " ".join(texts))
    if asked.dataset:
        table = asked.dataset.table
        ranges.append((1, min(table.rows, 20)))
        texts += [column.cell(row) for column in table.columns for row in range(table.rows)]
        texts += [column.name for column in table.columns]
    texts += [str(n) for low, high in ranges for n in range(int(low), int(high) + 1)]
    return tokens(" ".join(texts))


def told(tab, finished, asked):
    """The answers that a page names, or gives in words or whole numbers. Ticks give none."""
    with patch.object(Rulers, "paint"):
        shown = text_of(figures.svg(figures.of_part(tab, tab.page, "")).decode())
    fresh = tokens(shown) - stated_by(asked)
    answers = finished.report.answers
    named = {f.name for f in answers if re.search(rf"\b{re.escape(f.name)}\b", shown)}
    return {name for name in named if tokens(name) & fresh} | {
        f"{fact.name}: {fact.text}" for fact in answers if tokens(fact.text) & fresh
    }


def check_asking(app, finished, besides=""):
    tab, report = app.tab, app.result.report
    hidden = secrets(finished, app.result) | (
        secrets(app.result, app.result) if tab.page.bare else set()
    )
    assert not hidden & figures_in(f"{drawn(tab)} {besides}")
    assert not (tab.page.bare and told(tab, finished, app.result))
    assert not tab.working.isVisible() and not tab.notices.isVisible()
    assert not tab.controls.isVisible()
    for plot in tab.plots():
        view = plot.view()
        for share in (0.2, 0.5, 0.8):
            assert not app.hover(plot, [np.interp(share, [0, 1], s) for s in (view.x, view.y)])
    labels = [label.text() for label in tab.findChildren(QLabel) if label.isVisible()]
    assert report.question in labels
    assert all(fact.name in labels and fact.text[:300] in str(labels) for fact in report.essentials)
    assert not any(fact.name in labels for fact in report.givens if fact.incidental)
    grids = [grid.texts(200) for grid in tab.findChildren(Grid) if grid.isVisible()]
    for listing in report.tables:
        if listing.part == "problem" and listing.name not in tab.page.own_tables:
            assert listing.texts(listing.make(), 200) in grids
    main = tab.page.main
    assert tab.plots() or any(g.isVisible() for g in main.findChildren(Grid)) or report.givens
    return hidden


@each_topic
def test_every_scene_shows_its_problem_and_none_of_its_answer(app, topic):
    scenes = [s for s in catalogue.module("topics", f"{topic}.scenes").SCENES if s.asks]
    app.window.files.begin(Document(scenes=tuple(scenes)))
    lesson, caught, worded = app.window.lesson, set(), set()
    for place, scene in enumerate(scenes):
        lesson.go_to(place)
        app.settle()
        assert scene.guess, scene.title
        finished = notes.solved(Document(), scene, scene.spec)
        hidden = check_asking(app, finished, f"{scene.title} {lesson.note}")
        app.press("H")
        caught |= hidden & figures_in(drawn(app.tab))
        worded |= told(app.tab, finished, finished)
    assert caught and worded, "the test cannot see answers even when they are revealed"


@each_topic
def test_every_mode_can_ask_and_comes_back_as_it_was(app, topic):
    app.go(topic)
    for mode in app.model.topic.modes:
        app.choose("Mode", mode.title)
        if app.result:
            before = pixels(app.page)
            app.press("H")
            check_asking(app, app.result)
            app.press("H")
            assert np.array_equal(pixels(app.page), before), mode.title
    assert app.window.height() == 720


@pytest.mark.parametrize(
    ("topic", "preset"),
    [("em", None), ("em", "One column"), ("em", "Two coins"), ("mdl", "Read the message")],
)
def test_the_data_looks_the_same_however_far_the_fit_has_got(app, topic, preset):
    app.go(topic, preset).press("H")
    before = pixels(app.page.main)
    app.press("Right", 4)
    assert app.result.spec.step == 4
    assert np.array_equal(pixels(app.page.main), before)


def test_a_lesson_saved_while_asking_reopens_and_exports_as_a_question(app, command, tmp_path):
    app.do("lecture")
    app.press("PgDown")
    app.dialogs.path = saved = tmp_path / "asked.bayes"
    app.do("save")
    app.do("new")
    app.open(saved)
    assert app.window.lesson.scene.title == "A positive test" and app.page.bare
    assert storage.load(saved).document.bookmark.hidden
    for name in ("figure.svg", "solution.md"):
        assert command("export", saved, "--topic", "bayes", "-o", tmp_path / name)[::2] == (0, "")
        text = (tmp_path / name).read_text("utf-8")
        text = text_of(text) if name.endswith("svg") else text
        assert "You test positive" in text and "0.008" in text
        assert not re.search(r"20\.9|0\.2085|49/235|2,976", text)
    status, _, error = command("export", saved, "--topic", "bayes", "-o", tmp_path / "results.csv")
    assert status and "hidden" in error and not (tmp_path / "results.csv").exists()
    app.press("PgDown")
    assert "20.9%" in app.window.lesson_strip.note.toPlainText()
