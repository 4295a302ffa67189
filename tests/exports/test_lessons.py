"""A lesson leaves the app as a handout, a key or slides."""

import re
from dataclasses import replace

import pytest
from msgspec import structs
from PIL import Image

from bayesgui import catalogue, progress
from bayesgui.data import edits
from bayesgui.data.table import Table
from bayesgui.data.table import numbers as column
from bayesgui.datasets.selection import Selection
from bayesgui.documents import notes, storage
from bayesgui.documents.document import Document
from bayesgui.models.runner import Runner
from bayesgui.protocol import placeholders
from bayesgui.protocol.pose import Guess
from bayesgui.protocol.scene import Bookmark, Scene
from bayesgui.shell.export.lesson import LessonJob
from bayesgui.topics.bayes.pasting import with_pasted
from bayesgui.topics.bayes.presets import FISH
from bayesgui.views import theme
from bayesgui.writers import solution
from bayesgui.writers.markdown import as_markdown
from tests.contract.test_exports import compiled
from tests.exports.tools import pages_of

pytestmark = pytest.mark.usefixtures("qapp")

# Mitchell's cancer test, whose posterior is 0.00784 / (0.00784 + 0.02976).
SPEC, SECRETS = catalogue.topic("bayes").opening, ("20.9", "0.2085", "784", "2,976", "Zebra")
LESSON = Document(
    scenes=(
        Scene("Rule", "bayes", SPEC, "Multiply.\n+++\n$P(h)$ becomes [[Posterior of cancer]]."),
        Scene(
            "Ill?",
            "bayes",
            SPEC,
            "Is age<30 **R&D** $x^2$?\n---\nZebra, [[Posterior of cancer %]].\n---\nBreak it.",
            asking=0,
            guess=Guess("Your bet", "No", ("Yes", "No")),
        ),
    )
)


def export(edition, path, document=LESSON):
    return LessonJob(document, edition, "Week 1", path, Runner(synchronous=True), "a4").write()


def numbers(text):
    return set(re.findall(r"\d[\d,]*\.\d\d+|\d+\.\d%", text))


def test_the_lectures_handout_has_every_question_and_no_answer(command, tmp_path):
    assert command("export", "--lesson", "handout", "-o", tmp_path / "a.pdf")[0] == 0
    text, document = " ".join(pages_of(tmp_path / "a.pdf")), Document(scenes=catalogue.lecture())
    questions = [scene for scene in document.scenes if scene.asks]
    starts = [text.index(f"{document.scenes.index(s) + 1}. {s.title}") for s in questions]
    assert starts == sorted(starts)
    checked = 0
    for scene in questions:
        asked = notes.solved(document, scene, scene.beats[0].spec)
        answer = scene.beats[scene.answered]
        report = notes.solved(document, scene, answer.spec).report
        quoted = placeholders.names(answer.passages[-1].text)
        secret = numbers(" ".join(placeholders.looked_up(name, report) for name in quoted))
        tables = solution.listings(asked, "problem", 100)
        stated = [fact.text for fact in asked.report.givens]
        stated += [cell for table in tables for row in table.cells for cell in row]
        secret -= numbers(" ".join(stated))
        assert not secret & numbers(text), scene.title
        checked += len(secret)
    assert checked > 15
    assert not re.search(r"\b([Dd]rag|[Cc]lick|on screen)\b", text)


@pytest.mark.parametrize("ending", ["pdf", "md", "tex"])
def test_a_handout_hides_what_its_key_tells(tmp_path, ending):
    read = {
        "pdf": lambda path: " ".join(pages_of(path)),
        "md": lambda path: path.read_text("utf-8").replace("\\", ""),
        "tex": compiled,
    }[ending]
    found = {}
    for edition in ("handout", "key"):
        assert export(edition, tmp_path / f"{edition}.{ending}") == []
        found[edition] = read(tmp_path / f"{edition}.{ending}")
        assert all(part in found[edition] for part in ("2. Ill?", "R&D", "0.008", "Multiply"))
    assert "Your bet" in found["handout"] and "Break it" in found["key"]
    assert all(secret in found["key"] and secret not in found["handout"] for secret in SECRETS)


def test_slides_have_a_page_for_each_beat(tmp_path):
    export("slides", tmp_path / "a.pdf")
    title, _, question, answer, further = pages_of(tmp_path / "a.pdf")
    assert "Week 1" in title and "age<30" in question and "Break it" in further
    assert not any(secret in question for secret in SECRETS)
    assert all(secret in answer for secret in SECRETS)  # so the figure's digits are text too
    export("slides", tmp_path / "b.tex")
    assert compiled(tmp_path / "b.tex").count("\f") == 5


def test_cancelling_leaves_nothing(tmp_path):
    class Impatient(progress.Watch):
        def update(self, text, fraction):
            if fraction and text != "Working through the scenes":
                self.cancel()

    for name in ("a.pdf", "a.md"):
        with pytest.raises(progress.Cancelled), progress.watched(Impatient()):
            export("key", tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_dark_window_exports_a_light_lesson_from_its_worker(app, tmp_path):
    app.window.files.begin(LESSON)
    app.window.presenting.use_theme("dark")
    app.window.runner.synchronous = False

    def operate(dialog):
        dialog.edition.setCurrentIndex(1)
        return True

    app.dialogs.path, app.dialogs.operate = tmp_path / "a.md", operate
    app.do("lesson")
    assert theme.current() == theme.DARK and not app.dialogs.told
    app.window.presenting.use_theme("light")
    export("key", tmp_path / "b.md")
    dark, light = (Image.open(tmp_path / f"{name}-figures/figure-002.png") for name in "ab")
    assert dark.tobytes() == light.tobytes()


def test_hidden_answers_stay_hidden_in_every_export(command, tmp_path):
    scene = LESSON.scenes[1]
    asking = replace(LESSON.at_scene(scene, scene.beats[0].spec), bookmark=Bookmark(1, 0, True))
    storage.save(asking, "bayes", tmp_path / "a.bayes")
    start = "export", tmp_path / "a.bayes", "--topic", "bayes", "-o"
    for flags in ([], ["--plot", 1], ["--solution"]):
        assert command(*start, tmp_path / "a.pdf", *flags)[0] == 0
        text = " ".join(pages_of(tmp_path / "a.pdf"))
        assert "age<30" in text and not any(secret in text for secret in SECRETS)
    for name in ("a.csv", "a.gif"):
        assert "answers are hidden" in command(*start, tmp_path / name)[2]


def test_a_worked_solution_is_a_pdf_too(command, tmp_path):
    assert command("export", "--topic", "bayes", "--solution", "-o", tmp_path / "a.pdf")[0] == 0
    assert re.search(
        "The problem.*The working.*The answer.*0.2085", pages_of(tmp_path / "a.pdf")[0]
    )


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("-o a.pdf", "Say what to export"),
        ("--lesson key -o a.png", "must end in .pdf, .md or .tex"),
        ("--lesson key --plot 1 -o a.pdf", "--plot does not go with --lesson"),
        ("{} --lesson key -o a.pdf", "has no lesson"),
    ],
)
def test_bad_flags_get_a_sentence(command, tmp_path, monkeypatch, flags, said):
    monkeypatch.chdir(tmp_path)
    storage.save(Document(), "bayes", tmp_path / "a.bayes")
    status, _, errors = command("export", *flags.format("a.bayes").split())
    assert status == 2 and said in errors and not list(tmp_path.glob("a.p*"))


def test_a_key_states_the_tables_and_works_every_step_and_loss(tmp_path):
    scene = Scene("Fish", "bayes", structs.replace(FISH, step=3), "?\n---\n!", asking="data")
    export("key", tmp_path / "a.md", Document(scenes=(scene,)))
    text = (tmp_path / "a.md").read_text("utf-8")
    assert "loss of reject" in text and "0 × 9/11 + 10 × 2/11" in text
    assert all(f"Observation {step} of 4" in text for step in (1, 2, 3))


def test_words_for_the_screen_stay_there_and_rows_can_be_quoted(tmp_path):
    note = "[[Rows]] points. [[on screen: Drag all\n[[Rows]].]]\n---\nDone."
    scene = Scene("Line", "least-squares", catalogue.topic("least-squares").opening, note)
    document = Document(scenes=(replace(scene, guess=Guess("Draw it", "", line=True)),))
    assert notes.told(document, scene, scene.beats[0]) == "5 points. Drag all\n5."
    export("handout", tmp_path / "a.md", document)
    text = (tmp_path / "a.md").read_text("utf-8")
    assert "5 points.\n" in text and "Draw it" in text and "Drag" not in text


def test_a_solution_gives_a_derived_columns_formula_and_rounds_its_cells():
    plain = Table("t", (column("x", [2, 3, 5]), column("y", [1.23456789, 2, 4])))
    table, topic = edits.with_definitions(plain, ["l=log(x)"]), catalogue.topic("least-squares")
    chosen = Selection(label="y", inputs=(table.columns[-1].key,))
    spec = structs.replace(topic.opening, data=chosen)
    text = as_markdown(solution.set_problem("Line", topic.solve(spec, table)))
    assert "Formula of l: log(x)" in text and "| 0.693147 | 1.23456789 |" in text


def test_a_key_has_the_data_and_shows_what_breaking_it_does(tmp_path):
    spec = catalogue.topic("least-squares").opening
    note, after = "?\n---\n!\n---\nBreak it.\n---\nSee.", structs.replace(spec, sigma=2.0)
    scene = Scene("Line", "least-squares", spec, note, asking="data", after=after)
    export("key", tmp_path / "a.md", Document(scenes=(scene,)))
    text = (tmp_path / "a.md").read_text("utf-8")
    assert re.search(r"The data.*Answer.*figure-001.*See\..*figure-002", text, re.DOTALL)


def test_a_handout_blanks_only_the_explanation_that_answers_a_question(tmp_path):
    scenes = tuple(s for s in catalogue.lecture() if s.topic in ("mdl", "bayes-optimal"))
    export("handout", tmp_path / "a.pdf", Document(scenes=scenes))
    text = " ".join(pages_of(tmp_path / "a.pdf"))
    assert "This curve takes 268.61 bits" in text and "Here the ratio is ____" in text


def test_a_slide_explains_a_line_just_above_it(tmp_path):
    scene = Scene("Proof", "bayes", SPEC, "First.\n+++\nLine 1\n---\nSecond.\n+++\nLine 2")
    export("slides", tmp_path / "a.md", Document(scenes=(scene,)))
    assert re.search(r"Line 1\s+Second\.\s+Line 2", (tmp_path / "a.md").read_text("utf-8"))


@pytest.mark.parametrize("ending", ["pdf", "tex"])
def test_tables_that_a_question_slide_cuts_follow_it_whole(tmp_path, ending):
    rows = (f"Illness {n},{n},0.1,0.2,0.{n}7" for n in range(1, 10))
    spec = with_pasted(FISH, "\n".join(["h,prior,Fever,Cough,Rash", *rows]))
    scene = Scene("Ill", "bayes", spec, "Which?\n---\nThat.", asking="data")
    export("slides", path := tmp_path / f"a.{ending}", Document(scenes=(scene,)))
    text = " ".join(pages_of(path)) if ending == "pdf" else compiled(path)
    assert re.search(r"Which\?.*Rash=yes.*0\.97.*That\.", text, re.DOTALL)
