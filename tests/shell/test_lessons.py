import pytest
from msgspec.structs import replace
from PySide6.QtGui import QImage, QTextCursor, QTextFormat

from bayesgui import catalogue
from bayesgui.data import edits
from bayesgui.documents import storage
from bayesgui.documents.migrations import from_2
from bayesgui.protocol.placeholders import filled
from bayesgui.protocol.report import Fact, Report
from bayesgui.protocol.scene import Scene
from bayesgui.views.widgets.prose import Prose
from tests.data.cells import cells
from tests.documents.make import FOLDER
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


def test_the_lecture_goes_through_every_tab(app):
    app.push("New here? Take the lecture")
    lesson = app.window.lesson
    assert lesson.place == 0 and not app.window.document.modified
    assert list(dict.fromkeys(scene.topic for scene in lesson.scenes)) == list(catalogue.TITLES)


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


def open_scene(app, title):
    app.do("lecture")
    lesson = app.window.lesson
    lesson.go_to([scene.title for scene in lesson.scenes].index(title))
    app.settle()
    return lesson


def test_a_guess_stands_beside_the_answer_once_it_is_out(app):
    open_scene(app, "Four days of sport")
    app.tab.guesses.entry.insert("40")  # and no Enter
    app.press("PgDown")
    verdict = app.tab.guesses.verdict
    assert (verdict.text(), app.result.spec.step) == ("Your guess: 40", 1)
    app.press("PgDown", 3)
    assert verdict.text().split() == ["Your", "guess:", "40", "·", "The", "answer:", "6"]
    assert verdict.isVisible() and app.window.height() == 720
    open_scene(app, "Which urn?")
    app.push("Urn C")
    app.press("PgDown")
    assert app.tab.guesses.verdict.text().split("   ·   ") == [
        "Your guess: Urn C",
        "The answer: Urn B",
    ]


def test_a_dragged_line_is_a_guess_and_no_edit(app):
    open_scene(app, "One point far from the rest")
    plot = app.page.canvas.plot
    (left, level), (right, _) = plot.layers[-1].places.tolist()
    app.drag(plot, (left, level), (left, 2 * left))
    app.drag(plot, (right, level), (right, 2 * right))
    app.press("PgDown")
    guessed, answer = app.tab.guesses.verdict.text().split("   ·   ")
    assert float(guessed.split()[-1]) == pytest.approx(2, abs=0.05)
    assert answer == "The answer: slope 5"
    assert plot.layers[-1].visible and not app.window.document.modified


def test_a_derivation_adds_a_line_at_a_time_with_live_numbers(app):
    open_scene(app, "From Gaussian noise to squared error")
    board = app.find("Board")
    for lines in (1, 2, 3):
        assert board.toPlainText().count("\ufffc") == lines
        app.press("PgDown")
    assert "is 8.000, and the least is 3.600" in board.toPlainText()
    app.model.change("Move line", line=(1.0, 1.0))
    assert "is 4.000, and" in board.toPlainText()
    app.press("PgUp")
    assert board.toPlainText().count("\ufffc") == 3


def test_a_lecturer_makes_a_scene_that_walks_guesses_and_breaks(app, tmp_path):
    app.go("bayes", "A second opinion")

    def write(editor):
        editor.note.setPlainText("How likely?\n---\nIt is ")
        editor.note.moveCursor(QTextCursor.MoveOperation.End)
        app.choose("Insert a number", "MAP: cancer", editor)
        editor.note.insertPlainText(".\n---\nBreak it.\n---\nNow [[Posterior of cancer %]].")
        app.choose("While asking", "While asking, show the data without the fit", editor)
        app.push("Walk through the steps", editor)
        app.choose("Guess", "Choose", editor)
        for name, text in (("Choices", "ill; well"), ("Right answer", "[[MAP]]")):
            app.find(name, within=editor).insert(text)
        assert "It is cancer." in app.find("Preview", Prose, editor).toPlainText()
        return True

    app.dialogs.operate = write
    app.do("add_scene")
    app.model.change("Break", prior=0.5)
    app.dialogs.operate = lambda editor: app.push("End on the current view", editor) or True
    app.do("edit_lesson")
    app.dialogs.path = tmp_path / "a.bayes"
    app.do("save")
    app.do("new")
    app.open(tmp_path / "a.bayes")
    lesson, seen = app.window.lesson, []
    lesson.go_to(0)
    app.push("well")
    while not lesson.at_end:
        lesson.next()
        seen.append((app.model.spec.step, lesson.note.split("\n")[-1]))
        if lesson.beat == 2:
            assert app.tab.guesses.verdict.text().endswith("well   ·   The answer: cancer")
    assert seen == [(1, "How likely?"), (2, "It is cancer."), (2, "Break it."), (2, "Now 99.9%.")]


def test_a_long_run_is_walked_in_growing_strides():
    spec = replace(catalogue.topic("em").opening, step=61)
    scene = Scene("", "em", spec, "Where?\n---\nThere.", asking=0, walk=True)
    assert [beat.spec.step for beat in scene.beats] == [0, 1, 2, 3, 4, 5, 6, 8, 16, 32, 61]


def test_a_placeholder_keeps_text_as_text_and_an_unknown_one_stays():
    report = Report("", [Fact("Name", "*a* $b$")], [Fact("P", 0.25)])
    text = "[[Name]] [[P %]] [[Name %]] [[nothing]] [[no; such; cell]]"
    assert filled(text, report) == r"\*a\* \$b\$ 25% [[Name %]] [[nothing]] [[no; such; cell]]"


@pytest.mark.parametrize("version", [1, 2])
def test_an_old_lesson_still_takes_two_presses_a_scene(version):
    document = storage.load(FOLDER / f"version-{version}.bayes").document
    assert document.bookmark.place is None
    for scene in (scene for scene in document.scenes if scene.answer):
        asked, answered = scene.beats
        step = scene.asking if isinstance(scene.asking, int) else scene.spec.step
        assert (asked.spec.step, asked.pose.hidden) == (step, True)
        assert (answered.spec, answered.pose.hidden) == (scene.spec, False)


def test_what_now_cuts_a_note_does_not_cut_an_old_one():
    old = {"note": "Q\n+++\n--- step 1\n---\nA\n\n---\n\nmore", "asking": "covered"}
    from_2._scene(old)
    scene = Scene("", "em", catalogue.topic("em").opening, old["note"], asking=old["asking"])
    assert len(scene.beats) == 2 and scene.answer.endswith("more") and scene.beats[0].pose.bare
