import hashlib
import json
import re
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest

from bayesgui import catalogue, progress
from bayesgui.documents.document import Document
from bayesgui.exercises import sheets
from bayesgui.exercises.homework import set_homework
from bayesgui.exercises.kinds import kinds_of
from bayesgui.models.runner import Runner
from bayesgui.shell.exercises.handing_out import HomeworkJob
from bayesgui.writers.markdown import as_markdown
from tests.exercises import moodle
from tests.exercises.kinds import all_kinds

KINDS = all_kinds()
EVERY = "exercises", "--topic", "all", "--count", 2, "--seed", 7
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")


def text_of(path):
    return subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True).stdout.decode()


def problems(command, tmp_path, *flags):
    assert command("exercises", *flags, "-o", tmp_path / "p.json")[0] == 0
    return json.loads((tmp_path / "p.json").read_text("utf-8"))


def test_every_tab_has_two_kinds_or_more():
    assert min(len(kinds_of(topic)) for topic in catalogue.TITLES) >= 2
    assert len(KINDS) == sum(len(kinds_of(topic)) for topic in catalogue.TITLES)


def test_a_seed_gives_these_problems_on_any_machine():
    """If this must change, so do the problems of every seed, and the changelog has to say so."""
    homework = set_homework("", list(KINDS.values()), 3, 2024)
    answers = [p.shown for variant in homework.variants for each in variant for p in each.parts]
    assert hashlib.sha256("|".join(answers).encode()).hexdigest()[:16] == "e34dc6c1ea78d091"


def test_a_variant_depends_neither_on_the_count_nor_on_the_other_kinds(command, tmp_path):
    few = problems(command, tmp_path, "--kind", "coin", "--count", 2, "--seed", 5)
    many = problems(command, tmp_path, "--kind", "bits,coin", "--count", 4, "--seed", 5)
    other = problems(command, tmp_path, "--kind", "coin", "--count", 2, "--seed", 6)
    asked = [
        [each["question"] for each in made if each["kind"] == "coin"] for made in (few, many, other)
    ]
    assert asked[0] == asked[1][:2] != asked[2]


def test_no_two_students_share_a_problem_and_no_sheet_repeats_one(command, tmp_path):
    made = problems(command, tmp_path, "--kind", "bits", "--questions", 3, "--count", 100)
    assert len({each["question"] for each in made}) == 300
    assert [(each["variant"], each["number"]) for each in made[2:4]] == [(1, 3), (2, 1)]


def test_json_names_the_givens_and_the_answers(command, tmp_path):
    for each in problems(command, tmp_path, "--topic", "all"):
        assert each["givens"] and each["question"] and each["solution"]
        assert all(name in each["question"].replace("\\", "") for name in each["answers"])
    (line,) = problems(command, tmp_path, "--topic", "least-squares", "--kind", "ml-line")
    x, y = line["givens"]["The data"].values()
    answers = line["answers"]
    fitted = answers["Intercept of the ML line"] * len(x) + answers["Slope of the ML line"] * sum(x)
    assert fitted == pytest.approx(sum(y))


def test_a_sheet_is_made_without_its_answers_its_working_or_its_seed():
    homework = set_homework("Week 3", list(KINDS.values()), 1, 918273)

    def forgotten(problem):
        parts = [
            type(p)(p.name, type(p.answer)(), p.tolerance, p.relative, choices=p.choices)
            for p in problem.parts
        ]
        return type(problem)(problem.scene, problem.question, problem.data, {}, tuple(parts), ())

    blank = replace(homework, seed=0, variants=[list(map(forgotten, homework.variants[0]))])
    assert list(sheets.sheets(homework, {})) == list(sheets.sheets(blank, {}))
    assert "918273" in as_markdown(sheets.key(homework))


@needs_poppler
def test_sheets_and_key_in_pdf(qapp, command, tmp_path):
    flags = "--kind", "one-test,e-step", "--count", 3, "--title", "R&D <week> 3"
    made = problems(command, tmp_path, *flags)
    sheet, key, each = tmp_path / "s.pdf", tmp_path / "k.pdf", tmp_path / "each.zip"
    assert command("exercises", *flags, "-o", sheet, "--key", key) == (0, "", "")
    assert command("exercises", *flags, "-o", each)[0] == 0
    pages, answers = text_of(sheet).split("\f"), text_of(key)
    assert [re.findall(r"R&D <week> 3 · variant (\d)", page)[0] for page in pages[:-1]] == list(
        "123"
    )
    assert pages[2].split()[-3:] == ["Variant", "3", "3"]  # at the foot
    for problem in made:
        for value in problem["answers"].values():
            assert any(abs(float(n) - value) < 1e-4 for n in re.findall(r"\b0\.\d+", answers))
    with zipfile.ZipFile(each) as archive:
        assert archive.namelist() == [f"variant-00{number}.pdf" for number in (1, 2, 3)]
        second = text_of(archive.extract("variant-002.pdf", tmp_path))
    assert second.split()[:-1] == pages[1].split()[:-1]  # all but the page's number


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_every_kind_compiles_as_latex(command, tmp_path):
    assert command(*EVERY, "-o", tmp_path / "s.tex", "--key", tmp_path / "k.tex") == (0, "", "")
    for name in ("s.tex", "k.tex"):
        assert r"\texttt" not in (tmp_path / name).read_text()  # as a refused formula is set
        run = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", name]
        assert subprocess.run(run, cwd=tmp_path, capture_output=True).returncode == 0


def test_moodle_marks_as_the_key_does(command, tmp_path):
    assert command(*EVERY, "--title", "A/B", "-o", tmp_path / "bank.xml")[0] == 0
    bank, made = moodle.bank(tmp_path / "bank.xml"), problems(command, tmp_path, *EVERY[1:])
    assert next(iter(bank)) == "$course$/top/A//B/01. The posterior after one test"
    assert [len(questions) for questions in bank.values()] == [2] * len(KINDS)
    for problem in made:
        question = list(bank.values())[problem["number"] - 1][problem["variant"] - 1]
        assert "<code>" not in question.findtext("generalfeedback/text")
        assert not re.search(r"\((h|y|n|yes|no)\)", "".join(question.itertext()))  # emoticons
        fields = moodle.fields(question)
        for field, (name, answer) in zip(fields, problem["answers"].items(), strict=True):
            assert moodle.graded(field, answer) == (True, "")
            if margin := problem["tolerances"].get(name):
                tried = [
                    moodle.graded(field, answer + by * margin)[0] for by in (-0.99, 0.99, 1.01)
                ]
                assert tried == [True, True, False]
            for mistake in problem["mistakes"].get(name, []):
                assert moodle.graded(field, mistake["value"]) == (False, mistake["remark"])


@pytest.mark.parametrize("doing", ["Drawing the problems", "Setting the sheets", "Setting the key"])
def test_cancelling_leaves_both_earlier_files(qapp, tmp_path, doing):
    class Impatient(progress.Watch):
        def update(self, text, fraction):
            if text == doing and fraction > 0.4:
                self.cancel()

    paths = tmp_path / "s.pdf", tmp_path / "k.pdf"
    for path in paths:
        path.write_text("earlier")
    runner = Runner(synchronous=True)
    job = HomeworkJob("T", [KINDS["coin"]], 2, 0, *paths, "a4", Document(), lambda: runner)
    with pytest.raises(progress.Cancelled), progress.watched(Impatient()):
        job.write()
    assert [path.read_text() for path in sorted(tmp_path.iterdir())] == ["earlier"] * 2


def test_sheets_stay_as_they_were_if_their_key_cannot_be_written(command, tmp_path):
    (sheet := tmp_path / "s.md").write_text("earlier")
    (key := tmp_path / "k.md").mkdir()
    status, _, error = command("exercises", "--kind", "coin", "-o", sheet, "--key", key)
    assert (status, sheet.read_text()) == (2, "earlier") and "k.md" in error


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("-o s.md", "Say what to ask"),
        ("--topic bayes", "Name the file"),
        ("--topic bays -o s.md", "no topic “bays”"),
        ("--topic em --kind coin -o s.md", "the kinds are e-step, m-step and two-coins"),
        ("--topic em -o s.docx", "must end in"),
        ("--topic em -o s.md --key s.md", "a name of its own"),
        ("--topic em -o none/s.md", "no folder"),
        ("--topic em --count 0 -o s.md", "from 1 to 2,000"),
        ("--topic all --count 2000 -o s.md", "the limit is 10,000"),
    ],
)
def test_bad_flags_get_a_sentence(command, tmp_path, monkeypatch, flags, said):
    monkeypatch.chdir(tmp_path)
    status, _, error = command("exercises", *flags.split())
    assert status == 2 and said in error and not list(tmp_path.iterdir())


def test_the_kinds_are_listed(command):
    assert [line.split()[1] for line in command("exercises", "--list")[1].splitlines()[1:]] == [
        *KINDS
    ]


def test_only_a_pdf_needs_qt(tmp_path):
    script = (
        "import sys; from bayesgui.cli import main;"
        "main(['exercises', '--kind', 'coin', '-o', sys.argv[1]]);"
        "sys.exit('PySide6' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "b.xml"]).returncode == 0
    assert (tmp_path / "b.xml").exists()


def test_the_dialog_writes_what_the_command_does(app, command, tmp_path):
    def fill(dialog):
        app.push("The three rules' answers and errors", dialog)
        app.choose("Format", "Markdown, and a key", dialog)
        for name, text in (("Variants", "3"), ("Seed", "11")):
            app.find(name, within=dialog).setText(text)
        return True

    app.go("mdl")
    app.dialogs.operate, app.dialogs.path = fill, tmp_path / "week.md"
    app.do("homework")
    flags = "--kind", "two-trees,tree-bits,three-rules", "--count", 3, "--seed", 11
    command("exercises", *flags, "-o", tmp_path / "s.md", "--key", tmp_path / "k.md")
    for ours, theirs in (("week.md", "s.md"), ("week key.md", "k.md")):
        assert (tmp_path / ours).read_bytes() == (tmp_path / theirs).read_bytes()

    (tmp_path / "week key.md").write_text("mine")
    app.dialogs.confirmed, app.dialogs.operate = False, lambda dialog: dialog.value()[2] == 11
    app.do("homework")
    assert app.dialogs.asked == ["week key.md already exists. Replace it?"]
    assert (tmp_path / "week key.md").read_text() == "mine"
