"""A figure is for print: a title, a legend, and nothing for the mouse unless it is asked for."""

import re
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, QSize, QSizeF
from PySide6.QtWidgets import QScrollBar

from bayesgui import catalogue
from bayesgui.documents import notes
from bayesgui.documents.document import Document
from bayesgui.shell.export import figures
from bayesgui.shell.export.stage import Stage
from bayesgui.views.widgets.grid import ROW_HEIGHT, Grid

pytestmark = pytest.mark.usefixtures("qapp")
MOUSE = re.compile(r"\b(click|drag|scroll|hover|copy latex|add \+|best query)\b", re.IGNORECASE)


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@pytest.fixture
def drawn(command, tmp_path):
    def draw(topic, *flags):
        assert command("export", "--topic", topic, "-o", tmp_path / "a.svg", *flags)[0] == 0
        return (tmp_path / "a.svg").read_bytes()

    return draw


@pytest.mark.parametrize("name", catalogue.TITLES)
def test_no_mode_prints_an_instruction(name):
    topic, document = catalogue.topic(name), Document()
    stage = Stage(document, name)
    stage.fit_tab(QSize(1280, 720))
    specs = {each.spec.mode: each.spec for each in reversed(topic.presets)}
    for spec in (specs | {topic.opening.mode: topic.opening}).values():
        stage.show(topic.solve(spec, document.table(spec.table)))
        found = texts(figures.svg(figures.of_part(stage.tab, stage.tab, "")))
        assert len(found) > 10 and not list(filter(MOUSE.search, found))
    stage.close()


def test_the_title_and_the_legend_can_be_changed(drawn):
    usual = texts(drawn("em", "--plot", 1))
    assert "".join(usual).startswith("Which group did each point come from?Ellipses at 1σ")
    assert {"component 1", "component 2"} < set(usual)
    assert texts(drawn("em", "--plot", 1, "--title", "a < b & c"))[0] == "a < b & c"
    bare = texts(drawn("em", "--plot", 1, "--title", "", "--no-legend"))
    assert [text for text in bare if text[0].isalpha()] == ["eruptions (min)", "waiting (min)"]


def test_handles_hints_and_controls_come_when_asked_for(drawn):
    bare, handled = (
        set(texts(drawn("cross-entropy", "--plot", 1, *flags)))
        for flags in ([], ["--with", "handles"])
    )
    assert handled - bare == {"m", "s"}
    found = texts(drawn("em", "--with", "all"))
    assert "Try this" in found and any(map(MOUSE.search, found))


def test_the_window_asks_for_a_title_and_for_trails(app, tmp_path):
    app.go("em")
    app.tab.playback.finish()
    app.dialogs.path, lines = tmp_path / "a.svg", []
    for trails in (False, True):

        def operate(dialog, trails=trails):
            dialog.title.setText("Old Faithful")
            dialog.aids["trails"].setChecked(trails)
            return True

        app.dialogs.operate = operate
        app.do("figure")
        assert texts(app.dialogs.path.read_bytes())[0] == "Old Faithful"
        lines.append(
            app.dialogs.path.read_bytes().count(b"<ellipse")
            + app.dialogs.path.read_bytes().count(b"<circle")
        )
    assert lines[1] - lines[0] == 2 * len(app.result.trail)  # a dot for each centre at each step


def test_a_table_that_does_not_fit_says_what_it_leaves_out():
    grid = Grid("Long and wide")
    grid.set(list("abcdefgh"), [[f"{row}{c}: wide" for c in "abcdefgh"] for row in range(30)])
    grid.setFixedSize(300, 6 * ROW_HEIGHT + 12)
    grid.show()
    grid.drop_controls()
    grid.reveal(19)

    def draw(painter, *_):
        grid.render(painter, QPoint())

    found = texts(figures.svg(figures.Figure("", QSizeF(grid.size()), draw)))
    assert [text for text in found if "a:" in text] == [f"{n}a: wide" for n in range(16, 20)]
    assert "Not shown: 26 rows and 4 columns" in found
    assert not any(bar.isVisible() for bar in grid.findChildren(QScrollBar))
    grid.close()


def test_no_slide_has_a_scroll_bar_and_a_cut_given_is_noticed():
    document = Document(scenes=catalogue.lecture())
    for scene in (each for each in document.scenes if each.asks and each.topic == "mdl"):
        result = notes.solved(document, scene, scene.beats[0].spec)
        stage = Stage(document, scene.topic)
        stage.show(result, scene.beats[0].pose)
        page = stage.isolate("page", QSize(1000, 420))
        assert not any(bar.isVisible() for bar in page.findChildren(QScrollBar))
        assert stage.cuts_givens() == (result.dataset.table.name == "PlayTennis")
        stage.close()


@pytest.mark.parametrize("part", ["card", "plots"])
def test_a_figure_of_the_main_card_draws_no_side_plot(part):
    document = Document(scenes=catalogue.lecture())
    scene = next(each for each in document.scenes if each.topic == "em")
    stage = Stage(document, scene.topic)
    stage.show(notes.solved(document, scene, scene.beats[0].spec))

    def written(part):
        page = stage.isolate(part, QSize(1000, 420))
        return set(texts(figures.svg(figures.of_part(stage.tab, page, ""))))

    assert "iteration" in written("page")
    assert "iteration" not in written(part)
    stage.close()


def test_a_figure_of_an_unfinished_run_names_its_step(command, qapp, tmp_path):
    assert command("export", "--topic", "em", "--plot", 1, "-o", tmp_path / "a.svg")[0] == 0
    assert "Iteration 0" in (tmp_path / "a.svg").read_text("utf-8")
