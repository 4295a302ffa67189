"""Homework as blocks, for question sheets and their key, and as JSON."""

from collections.abc import Iterable, Iterator, Mapping
from string import ascii_lowercase

import msgspec

from bayesgui import __version__, words
from bayesgui.exercises.homework import Homework
from bayesgui.exercises.problem import Part, Problem, as_number
from bayesgui.writers.blocks import (
    Block,
    Facts,
    Heading,
    NewPage,
    Note,
    Paragraph,
    Picture,
    Room,
    Rows,
    Together,
)
from bayesgui.writers.markdown import as_markdown

Pictures = Mapping[Problem, Picture]

ADVICE = "Keep four significant digits as you work."

_ACROSS, _LEAST_FOLDED = 96, 6  # characters on a line, and rows in each length of a narrow table


def lettered(problem: Problem) -> Iterator[tuple[str, Part]]:
    return zip((f"({letter})" for letter in ascii_lowercase), problem.parts, strict=False)


def stated(problem: Problem, pictures: Pictures) -> list[Block]:
    """Return the question with its data, and without what it asks for."""
    picture = [pictures[problem]] if problem in pictures else []
    return [Note(problem.question), *picture, *problem.data]


def sheets(homework: Homework, pictures: Pictures, only: int | None = None) -> Iterator[Block]:
    """Yield every variant's sheet, or `only` that of one number. They do not give the seed."""
    for number in [only] if only else range(1, len(homework.variants) + 1):
        yield from _opening(homework.title, number)
        yield from (Room(0, "Name"), Paragraph(ADVICE))
        for place, problem in enumerate(homework.variants[number - 1], 1):
            blanks = (
                Room(int(p.written), f"{n} {p.prompt}", p.choices) for n, p in lettered(problem)
            )
            shown = map(_folded, stated(problem, pictures))
            yield Together([_heading(place, problem), *shown, *blanks, Room(3)])


def key(homework: Homework) -> Iterator[Block]:
    """Yield each variant's answers at a glance, and then its working."""
    for number, problems in enumerate(homework.variants, 1):
        yield from _opening(f"{homework.title}: key", number)
        yield Paragraph(f"Drawn by bayesgui {__version__} from the seed {homework.seed}.")
        rows = [
            [f"{place} {letter}", part.name, part.shown, part.within.removeprefix("to within ")]
            for place, problem in enumerate(problems, 1)
            for letter, part in lettered(problem)
        ]
        yield Rows("The answers", [["part", "asks for", "answer", "within"], *rows], [False] * 4)
        for place, problem in enumerate(problems, 1):
            yield Together([_heading(place, problem), *map(Note, problem.working)])


def as_json(homework: Homework) -> bytes:
    entries = [
        {
            "variant": number,
            "number": place,
            "topic": kind.topic,
            "kind": kind.key,
            "question": as_markdown([*stated(problem, {}), *_asked(problem)]).strip(),
            "givens": {**problem.givens, **dict(_givens(problem.data))},
            "answers": {part.name: _plain(part.answer) for part in problem.parts},
            "tolerances": {
                p.name: p.margin for p in problem.parts if not isinstance(p.answer, str)
            },
            "choices": {part.name: part.choices for part in problem.parts if part.choices},
            "mistakes": {part.name: part.mistakes for part in problem.parts if part.mistakes},
            "solution": "\n\n".join(problem.working),
        }
        for number, problems in enumerate(homework.variants, 1)
        for place, (kind, problem) in enumerate(zip(homework.kinds, problems, strict=True), 1)
    ]
    return msgspec.json.format(msgspec.json.encode(entries)) + b"\n"


def _opening(title: str, number: int) -> tuple[Block, ...]:
    return NewPage(f"Variant {number}"), Heading(f"{title} · variant {number}", 1)


def _heading(place: int, problem: Problem) -> Heading:
    return Heading(f"{place}. {problem.scene.title}", 3)


def _folded(block: Block) -> Block:
    return block.folded(_ACROSS, _LEAST_FOLDED) if isinstance(block, Rows) else block


def _asked(problem: Problem) -> Iterator[Paragraph]:
    for letter, part in lettered(problem):
        among = f": {' / '.join(part.choices)}" if part.choices else ""
        yield Paragraph(f"{letter} {part.prompt}{among}")


def _givens(data: Iterable[Facts | Rows]) -> Iterator[tuple[str, object]]:
    """Yield each fact, and each table as its columns by name."""
    for block in data:
        if isinstance(block, Facts):
            for fact in block.facts:
                text = isinstance(fact.value, str)
                yield fact.name, fact.text if text else _plain(float(fact.value))
            continue
        columns = zip(zip(*block.cells, strict=True), block.numeric, strict=True)
        yield (
            block.caption,
            {
                name: [_plain(as_number(words.plain(cell))) for cell in cells] if numeric else cells
                for (name, *cells), numeric in columns
            },
        )


def _plain(value: float | str) -> float | str:
    return (
        int(value)
        if isinstance(value, float) and value.is_integer() and abs(value) < 1e15
        else value
    )
