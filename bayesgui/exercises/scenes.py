"""A lesson's scenes as exercises. Their numbers are the scene's own, in every variant."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

import numpy as np

from bayesgui import words
from bayesgui.documents import notes
from bayesgui.documents.document import Document
from bayesgui.errors import InputError
from bayesgui.exercises.drawing import Kind
from bayesgui.exercises.marking import is_near
from bayesgui.exercises.problem import Part, Problem, as_number, steady
from bayesgui.protocol import placeholders
from bayesgui.protocol.pose import Pose
from bayesgui.protocol.report import Fact, Report, Working
from bayesgui.protocol.scene import Scene
from bayesgui.protocol.topic import AnyResult
from bayesgui.writers import markup, solution
from bayesgui.writers.blocks import Facts, Rows

MOST_ROWS = 500  # that a question prints
_MOST_STEPS = 8  # before the last, which the working goes through
_LONGEST = 80  # characters of an answer that is written out
_OWN = "Your "
_UNIT = re.compile(r" (bits|nats)$")


def kinds_in(document: Document) -> list[Kind]:
    """Return a kind for each scene that is an exercise. It is solved when it is first drawn."""

    def kind(number: int, scene: Scene) -> Kind:
        problem = cache(partial(problem_of, document, scene))
        return Kind(f"scene-{number}", scene.topic, scene.title, lambda _: problem(), varies=False)

    return [kind(number, each) for number, each in enumerate(document.scenes, 1) if each.exercise]


def askable(report: Report) -> dict[str, str]:
    """Return the answers and cells that can be marked, by name, each as a line with its value."""
    givens = {fact.name for fact in report.givens}
    names = (name for name in placeholders.offered(report) if name not in givens)
    parts = ((name, _part(name, report, 1)) for name in names)
    return {name: f"{part.name}:  {words.clipped(part.shown)}" for name, part in parts if part}


def problem_of(document: Document, scene: Scene) -> Problem:
    scene = scene.in_print
    assert scene.exercise
    try:
        asked = notes.solved(document, scene, scene.beats[0].spec)
        result = notes.solved(document, scene, scene.spec)
    except InputError as error:
        raise InputError(f"The scene {words.quoted(scene.title)} has no answer. {error}") from None
    parts = []
    for name in scene.exercise.answers:
        if not (part := _part(name, result.report, scene.exercise.percent)):
            raise InputError(
                f"The scene {words.quoted(scene.title)} asks for {words.quoted(name)}, which its "
                "view no longer gives. Choose its answers again in Lessons > Edit the lesson."
            )
        parts.append(part)
    stop = (
        [Fact("Stop at", result.timeline.caption)] if result.timeline and result.unfinished else []
    )
    givens = [fact for fact in asked.report.givens if fact not in _attempt(asked.report, parts)]
    data: tuple[Facts | Rows, ...] = (
        Facts([*solution.about(asked.dataset), *givens, *stop]),
        *solution.listings(asked, "problem", MOST_ROWS),
        *(solution.data_rows(asked.dataset, MOST_ROWS) if asked.dataset else ()),
    )
    question = placeholders.blanked(scene.question, asked.stated)
    working = [*map(_line, _steps(document, scene, result))]
    working += [placeholders.filled(scene.answer, result.stated)] if scene.answer else []
    question = question or placeholders.literal(result.report.question)
    # Only a step on the way to the answer is drawn with its fit.
    pose = Pose(True, asked.spec.step >= result.spec.step)
    plot = (asked, pose) if len(givens) == len(asked.report.givens) else None
    lines = tuple(dict.fromkeys(working))
    return Problem(scene, question, data, {}, tuple(parts), lines, plot, _caveat(scene, asked))


def _caveat(scene: Scene, asked: AnyResult) -> str:
    if not asked.dataset or len(np.unique(asked.dataset.rows)) <= MOST_ROWS:
        return ""
    return (
        f"{words.quoted(scene.title)} has over {MOST_ROWS} rows, too many to print. Give the "
        f"students the table {words.quoted(asked.dataset.table.name)} as a file too."
    )


def _attempt(report: Report, parts: Sequence[Part]) -> list[Fact]:
    """Return the givens of the lecturer's own line or curve, if it has been moved to the answer."""
    own = [fact for fact in report.givens if fact.name.startswith(_OWN)]
    found = (
        is_near(as_number(fact.value), part.answer, part.margin)
        for fact in own
        for part in parts
        if not isinstance(part.answer, str)
        and fact.name.removeprefix(_OWN).casefold() == part.name.casefold()
    )
    return own if any(found) else []


def _part(name: str, report: Report, percent: float) -> Part | None:
    """Return None for an answer that is missing, undefined, or text with rounded numbers in it."""
    try:
        fact = placeholders.fact(name, report)
    except LookupError:
        return None
    listing, *cell = (piece.strip() for piece in name.split(";", 2))
    title = f"{': '.join(cell)} ({listing})" if cell else name
    value, text = as_number(fact.value), fact.text
    if math.isfinite(value):
        counted = not cell and isinstance(fact.value, int | str) and "." not in text
        unit = f", in {found[1]}" if (found := _UNIT.search(text)) else ""
        exact = counted and value.is_integer()
        return Part(
            title + unit, value if exact else steady(value), 0 if exact else percent / 100, True
        )
    plain = isinstance(fact.value, str) and not re.search(r"\d\.\d|%|…", text)
    return Part(title, text.strip("“”")) if plain and 0 < len(text) <= _LONGEST else None


def _steps(document: Document, scene: Scene, result: AnyResult) -> Iterator[Working]:
    yield from (part for part in result.report.derivation() if isinstance(part, Working))
    last = result.timeline.step if result.timeline else 0
    for step in range(1, min(last, _MOST_STEPS + 1)):
        yield notes.solved(document, scene, scene.spec.back_at(step)).working
    yield result.working


def _line(working: Working) -> str:
    title, text = map(placeholders.literal, (working.title, working.text))
    # A name that runs leftwards would take a number that follows it on the line along.
    apart = "\n\n" if any(map(markup.runs_leftwards, title)) else " "
    formula = (f"${{}}{part.strip()}$" for part in working.formula)
    return " ".join([f"**{title}.**{apart}{text}", *formula])
