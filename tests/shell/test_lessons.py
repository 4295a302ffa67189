import pytest
from PySide6.QtGui import QImage, QTextFormat

from bayesgui import catalogue
from bayesgui.data import edits
from bayesgui.views.widgets.prose import Prose
from tests.data.cells import cells
from tests.shell.test_data_panel import TABLE


def add_scene(app, title, note=""):
    def operate(editor):
        editor.title.insert(title)
        editor.note.setPlainText(note)
        return True

    app.dialogs.operate = operate
    app.do("add_scene")


@pytest.fixture
def taught(app):
    app.go("em")
    add_scene(app, "Start", "Where will they go?\n---\nTo the groups.")
    app.use(TABLE)
    app.press("Right", 3)
    add_scene(app, "Mine")
    return app


def titles(app):
    return [scene.title for scene in app.window.lesson.scenes]


def test_a_clicker_goes_through_questions_and_answers(taught):
    note = taught.window.lesson_strip.note
    taught.press("PgUp")
    assert (taught.model.table.name, "To the groups" in note.toPlainText()) == (
        "Old Faithful",
        True,
    )
    taught.choose("Scene", "1. Start")
    assert note.toPlainText() == "Where will they go?"
    taught.press("PgDown")
    assert "To the groups" in note.toPlainText()
    taught.press("PgDown", 2)
    assert (taught.model.table.name, taught.model.spec.step) == ("mine", 3)


def test_a_scene_keeps_its_table_through_edits_and_saving(taught, tmp_path):
    taught.model.edit_table("Edit", lambda table: edits.with_cell(table, 0, "x", "100"))
    taught.dialogs.path = tmp_path / "a.bayes"
    taught.do("save")
    taught.do("new")
    assert not taught.window.lesson_strip.isVisible()
    taught.open(tmp_path / "a.bayes")
    taught.choose("Scene", "2. Mine")
    taught.press("Right")
    taught.push("Put back")
    assert (cells(taught.model.table), taught.model.spec.step) == (cells(TABLE), 3)
    assert [table.columns[0].values[0] for table in taught.model.own_tables().values()] == [100, 3]


def test_a_scene_can_ask_from_the_start_of_its_run(app):
    app.go("em").press("Right", 5)

    def operate(editor):
        editor.note.setPlainText("Where?\n---\nThere.")
        app.choose("While asking", "While asking, go back to the first step", editor)
        return True

    app.dialogs.operate = operate
    app.do("add_scene")
    app.choose("Scene", "1. EM mixture")
    assert app.result.spec.step == 0
    app.press("PgDown")
    assert app.result.spec.step == 5


def test_the_lecture_goes_through_every_tab_and_keeps_each_answer_back(app):
    app.push("New here? Take the lecture")
    lesson, visited = app.window.lesson, []
    for scene in lesson.scenes:
        visited.append(app.window.tabs.name)
        for beat in scene.beats:
            assert lesson.scene is scene and app.model.spec.step == beat.spec.step
            assert bool(app.tab.working.formula.latex) != beat.pose.hidden
            lesson.next()
    assert list(dict.fromkeys(visited)) == list(catalogue.TITLES)
    assert not app.window.document.modified


def test_reordering_and_deleting_are_undoable(taught):
    for buttons, expected in ((["Move up"], ["Mine", "Start"]), (["Delete"] * 3, [])):
        taught.dialogs.operate = lambda editor, buttons=buttons: [
            taught.push(b, editor) for b in buttons
        ]
        taught.do("edit_lesson")
        assert titles(taught) == expected
    taught.press("Ctrl+Z", 2)
    assert titles(taught) == ["Start", "Mine"]


def test_a_note_loads_nothing_and_survives_bad_formulas(qtbot, tmp_path):
    QImage(40, 40, QImage.Format.Format_RGB32).save(str(tmp_path / "secret.png"))
    prose, secret = Prose("note"), tmp_path / "secret.png"
    qtbot.addWidget(prose)
    deep = "$" + "{" * 40 + "x" + "}" * 40 + "$"
    prose.show_markdown(f'![a]({secret}) <img src="{secret}"> $x^2$ $\\frac{{$ {deep} $5 and $6')
    images = [
        form.toImageFormat().name()
        for form in prose.document().allFormats()
        if form.objectType() == QTextFormat.ObjectTypes.ImageObject
    ]
    assert images == ["formula:0"]
    assert all(text in prose.toPlainText() for text in ("<img", "$\\frac{$", deep, "$5 and $6"))
