"""Every kind of exercise, against a solver that sees only the printed sheet."""

import json
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from bayesgui.exercises import sheets
from bayesgui.exercises.homework import set_homework
from bayesgui.writers.markdown import as_markdown
from tests.exercises import solvers
from tests.exercises.kinds import all_kinds
from tests.exercises.solvers import SOLVERS, rounding
from tests.exercises.solvers.page import Choice, table

VARIANTS = 200
SEED = 1
KINDS = all_kinds()
REMARKS = {
    "prior_ignored": r"prior,? (was|were) ignored",
    "not_normalised": r"not been normalised",
    "reversed": r"conditional is reversed",
    "no_smoothing": r"no smoothing",
    "nats": r"in nats",
    "variance_for_sigma": r"That is the variance",
    "sigma_for_variance": r"σ was used where the formula has the variance",
}


class Asked(NamedTuple):
    """One part of one variant: as printed, as the JSON has it, and as solved here."""

    question: str
    prompt: str
    printed: str
    within: str
    answer: object
    tolerance: float
    choices: list
    mistakes: list
    solved: object


class Drawn(NamedTuple):
    kind: str
    questions: list
    parts: list


def questions_of(markdown):
    return re.findall(r"^### .*?\n\n(.*?)(?=^#|\Z)", markdown, re.DOTALL | re.MULTILINE)


def parts_of(kind, question, key, problem):
    rows = table(key.split("\n### ")[0].replace("\\|", "¦"))
    answers = problem["answers"].items()
    for row, (prompt, answer), solved in zip(rows, answers, SOLVERS[kind](question), strict=True):
        yield Asked(
            question,
            prompt,
            row["answer"].replace("−", "-"),
            row["within"],
            answer,
            problem["tolerances"].get(prompt, 0),
            problem["choices"].get(prompt, []),
            problem["mistakes"].get(prompt, []),
            solved,
        )


@pytest.fixture(scope="module", params=KINDS)
def drawn(request):
    kind = request.param
    homework = set_homework("Homework", [KINDS[kind]], VARIANTS, SEED)
    questions = questions_of(as_markdown(sheets.sheets(homework, {})))
    keys = re.split(r"^# ", as_markdown(sheets.key(homework)), flags=re.MULTILINE)[1:]
    variants = zip(questions, keys, json.loads(sheets.as_json(homework)), strict=True)
    return Drawn(kind, questions, [part for each in variants for part in parts_of(kind, *each)])


def hypotheses(text):
    return {tuple(each.strip(" ()").split(", ")) for each in text.split(";")}


def agree(ours, theirs, within):
    if isinstance(ours, set):
        return ours == hypotheses(theirs)
    if isinstance(ours, str):
        return ours == theirs
    return abs(float(ours) - float(theirs)) <= within


def closeness(kind):
    """The M step prints responsibilities to three places, and its key uses them in full."""
    return 0.001 if kind == "m-step" else 1e-8


def four_digits(value):
    """The most that rounding to four significant digits can move a value."""
    return 0 if isinstance(value, str) else 5e-4 * abs(value)


def test_every_kind_has_a_solver(command):
    status, listing, _ = command("exercises", "--list")
    assert status == 0
    assert {line.split()[1] for line in listing.splitlines()[1:]} == set(KINDS) == set(SOLVERS)


def test_the_solvers_borrow_nothing_from_the_application():
    for path in Path(solvers.__file__).parent.glob("*.py"):
        source = path.read_text(encoding="utf-8")
        assert not re.search(r"^\s*(from|import) bayesgui", source, re.MULTILINE), path


def test_the_command_prints_the_questions_that_are_solved_here(command, tmp_path):
    sheet = tmp_path / "sheet.md"
    status, _, _ = command("exercises", "--kind", "coin", "--count", 5, "--seed", SEED, "-o", sheet)
    homework = set_homework("Homework", [KINDS["coin"]], 5, SEED)
    assert status == 0
    assert sheet.read_text(encoding="utf-8") == as_markdown(sheets.sheets(homework, {}))


def test_the_solver_reaches_the_answers(drawn):
    assert len(drawn.questions) == VARIANTS
    for part in drawn.parts:
        assert agree(part.solved.answer, part.answer, closeness(drawn.kind)), part


def test_the_solver_reaches_the_printed_key_to_four_digits(drawn):
    for part in drawn.parts:
        within = four_digits(part.answer) + 1e-8
        assert agree(part.solved.answer, part.printed, within), part


def test_the_sheet_and_the_key_state_the_tolerance(drawn):
    for part in drawn.parts:
        scale = abs(part.answer) / 100 if part.within.endswith("%") else 1
        assert float(part.within.rstrip("%") or 0) * scale == pytest.approx(part.tolerance), part
        stated = f", to within {part.within}" if part.within else ""
        assert f") {part.prompt}{stated}**" in part.question.replace("\\", ""), part


def test_at_least_a_hundred_differ(drawn):
    assert len(set(drawn.questions)) >= 100


def test_a_neighbours_answers_are_seldom_right(drawn):
    each = len(drawn.parts) // VARIANTS
    numbers = [at for at in range(each) if not isinstance(drawn.parts[at].answer, str)]
    for at in numbers[drawn.kind == "smoothing" :]:  # its first answer is always 0 or 1
        answers, margins = np.array([(p.answer, p.tolerance) for p in drawn.parts[at::each]]).T
        right = abs(answers[:, None] - answers) <= margins
        assert right.mean() < 0.13 and right.mean(axis=1).max() < 0.2, drawn.parts[at].prompt


def test_three_digits_at_every_step_are_enough(drawn):
    if drawn.kind in rounding.STUDENTS:
        found = (value for each in drawn.questions for value in rounding.worked(drawn.kind, each))
        for part, value in zip((p for p in drawn.parts if not p.choices), found, strict=True):
            assert agree(value, part.answer, part.tolerance), (value, part)


def test_no_listed_mistake_would_be_marked_right(drawn):
    for part in drawn.parts:
        for mistake in part.mistakes:
            assert not agree(part.solved.answer, mistake["value"], part.tolerance), (mistake, part)


def test_each_classic_mistake_is_marked_wrong_and_named(drawn):
    for part in drawn.parts:
        for name, value in part.solved.mistakes.items():
            assert not agree(value, part.answer, part.tolerance), (name, part)
            named = [m["value"] for m in part.mistakes if re.search(REMARKS[name], m["remark"])]
            within = four_digits(value) + closeness(drawn.kind) * 10  # a variance magnifies it
            assert any(agree(value, listed, within) for listed in named), (name, value, part)


def test_no_choice_is_a_tie(drawn):
    for part in drawn.parts:
        assert isinstance(part.solved, Choice) == bool(part.choices), part
        if part.choices:
            assert part.solved.lead > 1e-6, part
            assert f"- [ ] {part.solved.answer}\n" in part.question, part
