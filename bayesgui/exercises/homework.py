"""Numbered variants of a sheet of questions."""

from collections.abc import Sequence
from dataclasses import dataclass

from bayesgui import progress
from bayesgui.errors import InputError
from bayesgui.exercises.drawing import Kind
from bayesgui.exercises.problem import Problem

MOST_VARIANTS = 2000
MOST_QUESTIONS = 50
MOST_PROBLEMS = 10_000
MOST_SEED = 2**32 - 1

_REDRAWS = 20  # of a problem that an earlier variant has, after which it is repeated


@dataclass(frozen=True)
class Homework:
    title: str
    seed: int
    kinds: Sequence[Kind]  # of each question
    variants: Sequence[Sequence[Problem]]


def check_size(questions: int, count: int) -> None:
    if not 0 < questions <= MOST_QUESTIONS:
        raise InputError(f"A sheet needs from 1 to {MOST_QUESTIONS} questions.")
    if questions * count > MOST_PROBLEMS:
        raise InputError(
            f"That is {questions * count:,} problems in all, and the limit is {MOST_PROBLEMS:,}."
        )


def set_homework(title: str, kinds: Sequence[Kind], count: int, seed: int) -> Homework:
    """A variant does not depend on how many follow it, or on the sheet's other kinds."""
    check_size(len(kinds), count)
    seen: set[str] = set()

    def drawn(variant: int, place: int) -> Problem:
        kind = kinds[place]
        for attempt in range(_REDRAWS if kind.varies else 1):
            problem = kind.draw(f"{seed}/{variant}/{kinds[:place].count(kind)}/{attempt}")
            if (printed := f"{problem.question}{problem.data}") not in seen:
                break
        seen.add(printed)
        return problem

    variants = []
    for variant in range(count):
        progress.report("Drawing the problems", variant / count)
        with progress.quietly():
            variants.append([drawn(variant, place) for place in range(len(kinds))])
    return Homework(title, seed, kinds, variants)
