import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from bayesgui import catalogue
from bayesgui.data.table import Table, categories, numbers
from bayesgui.datasets.selection import Selection
from bayesgui.documents import notes, storage
from bayesgui.documents.document import Document
from bayesgui.exercises.marking import mark
from bayesgui.exercises.scenes import askable, problem_of
from bayesgui.protocol.pose import ASKING
from bayesgui.protocol.scene import MOST_ASKED, Exercise, Scene
from bayesgui.protocol.topic import END
from bayesgui.topics.least_squares.spec import LeastSquaresSpec
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from tests.exercises import moodle

ODD = "{1:NUMERICAL:=1} a*b #~ <i>&amp; \\(x\\) 雨"


def saved(tmp_path, *scenes):
    storage.save(Document(scenes=scenes), "bayes", path := tmp_path / "lesson.bayes")
    return path


def cancer(*names, note="Is [[Prior of cancer %]] enough? It is [[Posterior of cancer]]."):
    spec = catalogue.topic("bayes").opening
    return Scene("Cancer", "bayes", spec, note, exercise=Exercise(names))


@pytest.mark.parametrize("topic", catalogue.TITLES)
def test_whatever_a_scene_offers_is_marked_right_as_the_key_shows_it(topic):
    for scene in (each for each in catalogue.lecture() if each.topic == topic and each.asks):
        names = tuple(askable(notes.solved(Document(), scene, scene.spec).report))[:MOST_ASKED]
        problem = problem_of(Document(), replace(scene, exercise=Exercise(names)))
        assert problem.working and "[[" not in problem.question + "".join(problem.working)
        assert [mark(part, part.shown).right for part in problem.parts] == [True] * len(names)


def test_a_scene_is_made_an_exercise_in_the_editor_and_practised(app, tmp_path):
    def tick(editor):
        app.settle()
        answers = app.find("Answers to ask for", within=editor)
        answers.findItems("Posterior of cancer:", Qt.MatchFlag.MatchStartsWith)[0].setCheckState(
            Qt.CheckState.Checked
        )
        app.type("Tolerance, in percent", "5%", editor)
        return True

    app.dialogs.operate, app.dialogs.path = tick, tmp_path / "mine.bayes"
    app.do("add_scene")
    app.do("save")
    (scene,) = storage.load(app.dialogs.path).document.scenes
    assert scene.exercise == Exercise(("Posterior of cancer",), 5)
    app.push("Practice")
    practice = app.window.practice
    app.type("Posterior of cancer", "20%", practice)
    assert practice.attempt.solved


def test_a_question_has_blanks_for_the_answers_that_its_note_quotes(qapp, command, tmp_path):
    document = saved(tmp_path, cancer("Posterior of cancer", "MAP"))
    sheet, key = tmp_path / "s.md", tmp_path / "k.md"
    assert command("exercises", document, "--count", 2, "-o", sheet, "--key", key) == (0, "", "")
    text = sheet.read_text("utf-8")
    assert text.count("Is 0.8% enough? It is \\_") == 2 and "2085" not in text
    assert [each.name for each in (tmp_path / "s-figures").iterdir()] == ["figure-001.png"]
    assert "| 1 (a) | Posterior of cancer | 0.2085 | 1% |" in key.read_text("utf-8")


def test_users_text_stays_text_in_moodle(qapp, command, tmp_path):
    columns = categories(ODD, "ppq"), categories("class", [ODD, ODD, "no\x01"], "label")
    spec = NaiveSpec(table="table:1", mode="explain", step=END)
    asked = Exercise(("Prediction", "posterior; #1; posterior"))
    scene = Scene(f"/{ODD}", "naive-bayes", spec, ODD, Table("t", columns), exercise=asked)
    flags = "exercises", saved(tmp_path, scene), "--count", 3
    assert command(*flags, "-o", tmp_path / "b.xml")[0] == 0
    ((question,),) = moodle.bank(tmp_path / "b.xml").values()
    text = question.findtext("questiontext/text")
    assert "<i>" not in text and "\\(x" not in text.partition("{1:SHORTANSWER")[0]
    prediction, posterior = moodle.fields(question)
    assert moodle.graded(prediction, ODD)[0]
    assert not moodle.graded(prediction, ODD.replace("*", "xx"))[0]
    assert moodle.graded(posterior, 9 / 11)[0]
    assert command(*flags, "-o", tmp_path / "p.json")[0] == 0
    assert json.loads((tmp_path / "p.json").read_bytes())[2]["answers"]["Prediction"] == ODD


def test_an_answer_that_is_gone_or_a_lesson_with_no_exercise_gets_a_sentence(command, tmp_path):
    for scene, said in (
        (cancer("Slope"), "asks for “Slope”, which its view no longer gives"),
        (replace(cancer("MAP"), exercise=None), "None of the document's scenes is an exercise"),
    ):
        status, _, error = command("exercises", saved(tmp_path, scene), "-o", tmp_path / "s.json")
        assert status == 2 and said in error


def test_a_note_that_becomes_a_question_hides_the_fit(app):
    app.go("least-squares")
    app.dialogs.operate = lambda editor: editor.note.setPlainText("Which line?\n---\nThis.") or True
    app.do("add_scene")
    assert app.window.lesson.scenes[0].asking == "data"


def test_a_sheet_has_neither_the_fit_nor_a_line_that_was_moved_onto_it():
    def problem(line):
        spec = LeastSquaresSpec(table="sample:five-points", line=line)
        scene = Scene(
            "Line", "least-squares", spec, "Which?\n---\nSo.", exercise=Exercise(("Slope",))
        )
        made = problem_of(Document(), scene)
        return "Your slope" in [fact.name for fact in made.data[0].facts], made.plot and made.plot[
            1
        ]

    assert problem((3, 0.2)) == (True, ASKING)
    assert problem((1.4, 0.8)) == (False, None)


def test_the_lecturer_is_told_when_a_table_is_too_long_to_print(command, tmp_path):
    for rows, told in ((500, False), (501, True)):
        table = Table(
            "Long", (numbers("x", range(rows)), numbers("y", np.arange(rows) % 7, "label"))
        )
        spec = LeastSquaresSpec(table="table:1", data=Selection("y", "", ("x",)))
        scene = Scene("Line", "least-squares", spec, "", table, exercise=Exercise(("Slope",)))
        _, _, error = command("exercises", saved(tmp_path, scene), "-o", tmp_path / "p.json")
        (made,) = json.loads((tmp_path / "p.json").read_bytes())
        assert ("as a file" in error, "The data" not in made["givens"]) == (told, told)
